// The thresholds of riding an arc. See ../tuning.hpp.
#pragma once

#include <carom/detail/math/scalar.hpp>

namespace carom::detail::tuning {

/// Radians round the arc in a slice. A sim that goes less far is solved as if on the tangent.
template <Scalar T> inline constexpr T least_bend_angle = T(1e-6);

/// Radians in a slice. A slower sim does not ride, since only the solver can bring it to rest.
template <Scalar T> inline constexpr T least_ride_angle = T(0.001);

/// Radii, and radii a slice. A sim that is no farther from an arc, and that comes or goes no faster, lies on it.
template <Scalar T> inline constexpr T ride_gap = T(0.001);

/// Radii. If the centrifugal acceleration times dt^2 is more, the solver's soft contact could not hold the sim.
template <Scalar T> inline constexpr T fast_ride_depth = T(0.25);

/// Impacts in a slice. A slow sim that has had so many starts no more rides in it, since two riders that lean on each
/// other would knock each other off again and again.
inline constexpr u32 crowded_impacts = 8;

/// Radians. A leg is no longer than this, nor than the root of the sim's radius over the radius that it runs on. Its
/// parabola is then within 0.008 radii of the arc.
template <Scalar T> inline constexpr T longest_leg = T(0.25);

/// Share of a full leg. None is shorter, so that rounding cannot keep a ride at its last point for ever.
template <Scalar T> inline constexpr T shortest_leg = T(0.001);

/// Rounds in which the speed and the angle of a leg are fitted to each other. Each cuts the error about sixtyfold.
inline constexpr int leg_rounds = 4;

/// Halvings of a leg that find where its ride ends, to a few roundings of a float.
inline constexpr int leg_halvings = 20;

/// Radii. A bounce that would hop lower from the inside of an arc starts a ride instead. Without that a grazing ball
/// would bounce thousands of times in a slice.
template <Scalar T> inline constexpr T least_hop = T(0.01);

} // namespace carom::detail::tuning
