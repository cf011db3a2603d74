#include <carom/vec2.hpp>

namespace carom::detail {

template <class T> Vec2<T> normalized_in_library(Vec2<T> a) { return normalized(a); }

template Vec2<float> normalized_in_library(Vec2<float>);
template Vec2<double> normalized_in_library(Vec2<double>);

} // namespace carom::detail
