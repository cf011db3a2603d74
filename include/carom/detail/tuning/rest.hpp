// The thresholds of rest and sleep. See ../tuning.hpp.
#pragma once

#include <carom/detail/math/scalar.hpp>

namespace carom::detail::tuning {

/// Radii a second, and radians a second. A faster body is not still.
template <Scalar T> inline constexpr T still_speed = T(0.05);

/// Radii, and radians. A free body is still if damping will stop it within this.
template <Scalar T> inline constexpr T coasting_distance = T(0.001);

/// Seconds between two checks for rest. It is just under 0.2, so that rounding cannot make 12 frames into 13.
template <Scalar T> inline constexpr T rest_check_interval = T(0.199);

/// Slices. No two checks are closer than this, so that they cost little.
template <Scalar T> inline constexpr T least_rest_check_slices = T(11.9);

/// Checks in a row at which a body must be still, so that there is a whole span between them.
inline constexpr u8 calm_checks = 2;

/// Radii a second. A body in lasting contact that gets no farther than this is held. It would take 50 s to go
/// 0.05 radii.
template <Scalar T> inline constexpr T creep_speed = T(0.001);

/// Radii a second. The same for a body with no weight and no damping, which nothing will ever stop.
template <Scalar T> inline constexpr T weightless_creep_speed = T(1e-6);

/// Radii, and checks. A body that stays this near to one place may be buzzing, as one does between two faces of a fine
/// curve. It is given this long to show that it is not creeping.
template <Scalar T> inline constexpr T buzz_distance = T(0.004);
inline constexpr u8 most_doubtful_checks = 63;

/// An island may sleep with one sim in this many that is still but not held. Without that, a pit of 5,000 can take over
/// half a minute to sleep.
inline constexpr u32 sims_per_rattler = 64;

/// Radii a step. A world at rest stands still once no sim moves farther. In float that means not by a single bit, as a
/// rule.
template <Scalar T> inline constexpr T standstill_distance = T(1e-9);

/// Tangent. A gentler slope counts as level, since the noise in a settled pile is as large as the pull down it.
template <Scalar T> inline constexpr T level_slope = T(5e-5);

} // namespace carom::detail::tuning
