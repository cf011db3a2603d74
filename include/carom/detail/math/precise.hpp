// To double and back, for the few sums whose rounding would add up over a game in float.
#pragma once

#include <carom/vec2.hpp>

namespace carom::detail {

/// The vectoriser of g++ 12 takes a pair of doubles that went to float and back for the same pair, and drops the
/// rounding. So the compiler is not shown where the number came from.
template <Scalar T> CAROM_ALWAYS_INLINE double precise(T number) {
    CAROM_KEEP_UNFUSED(number);
    return static_cast<double>(number);
}

template <Scalar T> CAROM_ALWAYS_INLINE Vec2<double> precise(Vec2<T> vector) {
    return {precise(vector.x), precise(vector.y)};
}

template <Scalar T> CAROM_ALWAYS_INLINE Vec2<T> rounded(Vec2<double> vector) {
    return {static_cast<T>(vector.x), static_cast<T>(vector.y)};
}

/// A number that is up to `amount` nearer to 0, as after dry friction.
template <Scalar T> CAROM_ALWAYS_INLINE T toward_zero(T number, Exactly<T> amount) {
    return number - clamp(number, -amount, amount);
}

} // namespace carom::detail
