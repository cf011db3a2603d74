// The thresholds of joints and dragging. See ../tuning.hpp.
#pragma once

#include <carom/detail/math/scalar.hpp>

namespace carom::detail::tuning {

/// Radii. A rigid joint that is no longer is a pin. A rod that short would turn round many times in a substep.
template <Scalar T> inline constexpr T longest_pin = T(0.001);

} // namespace carom::detail::tuning
