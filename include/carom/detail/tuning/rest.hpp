// The thresholds of rest and sleep. See ../tuning.hpp.
#pragma once

#include <carom/detail/math/scalar.hpp>

namespace carom::detail::tuning {

/// Radii a second, and radians a second. A body in lasting contact that is slower is still.
template <Scalar T> inline constexpr T still_speed = T(0.05);

/// A body that moved faster than `push_out_ratio` times its speed, plus `push_out_share` of `still_speed`, is being
/// pushed out of overlap.
template <Scalar T> inline constexpr T push_out_share = T(0.4);
template <Scalar T> inline constexpr T push_out_ratio = T(2);

/// Radii, and radians. A free body is still if damping will stop it within this.
template <Scalar T> inline constexpr T coasting_distance = T(0.001);

/// Seconds between two checks for sleep. It is just under 0.1, so that rounding cannot make six frames into seven.
template <Scalar T> inline constexpr T sleep_check_interval = T(0.099);

/// Checks in a row at which all of an island must be still. They span 0.4 s, which outlasts the turning point of a
/// wobble.
inline constexpr u8 checks_to_sleep = 5;

/// Radii a second. An island whose mean velocity is higher is creeping somewhere, and stays awake.
template <Scalar T> inline constexpr T creep_speed = T(0.001);

/// Radii a second. The same for bodies with no weight and no damping, which nothing will ever stop.
template <Scalar T> inline constexpr T weightless_creep_speed = T(1e-6);

/// Seconds. An island that will reach `creep_speed` within this time, as on a very gentle slope, stays awake.
template <Scalar T> inline constexpr T creep_foresight = T(30);

/// A body's acceleration is the solver's noise if its effect in a slice is under `noise_share` of `external_dv` plus
/// `noise_resolutions` times the speed that is lost in rounding.
template <Scalar T> inline constexpr T noise_share = T(1e-5);
template <Scalar T> inline constexpr T noise_resolutions = T(4);

} // namespace carom::detail::tuning
