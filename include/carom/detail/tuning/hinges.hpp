// The thresholds of hinges. See ../tuning.hpp.
#pragma once

#include <carom/detail/math/scalar.hpp>

namespace carom::detail::tuning {

/// Radians. A hinge that is this near to a stop, or to the angle that rotate_to holds, is there.
template <Scalar T> inline constexpr T hinge_tolerance = T(1e-6);

/// Share of its turn. A motion that falls short of a stop by less has arrived there, but for rounding.
template <Scalar T> inline constexpr T stop_shortfall = T(1e-9);

/// Radians. Slices are cut so that a motor or a spring turns its hinge no farther in each. At 0.1 a flipper's shot is
/// 8% too weak.
template <Scalar T> inline constexpr T most_powered_turn = T(0.04);

/// Radians. As `most_wall_lead`. With less lead than half a slice's turn, a ball on a swing sinks in and is lifted out
/// again, which pumps the swing.
template <Scalar T> inline constexpr T most_hinge_lead = T(0.25);

/// Share of its torque with which a motor plans to brake for the angle of rotate_to. The rest is for a load.
template <Scalar T> inline constexpr T servo_braking = T(0.9);

/// Passes over a hinge's contacts in a substep. It takes two as a rule, and one more for each that starts or stops.
inline constexpr int most_hinge_passes = 32;

/// Share of the impulses on a hinge. If they balance to within this, its substep is solved.
template <Scalar T> inline constexpr T hinge_imbalance = T(1e-9);

/// Radii a slice. A hit that changes a hinge's speed by less, at its far end, leaves it on its path for the rest of the
/// slice. That spares a heavy hinge the search round all its circles after every hit.
template <Scalar T> inline constexpr T hinge_path_slop = T(0.002);

/// Share of its turn to within which it is found how far a hinge can go against its spring.
template <Scalar T> inline constexpr T hinge_reach_tolerance = T(1e-4);

/// Impacts of a sim in a slice, after which a hinge that presses on it holds it: one on the hinge, one on whatever is
/// behind the sim, and one on the hinge again.
inline constexpr u32 held_impacts = 3;

/// Pair tests that one search of a sim against a hinge counts for, since a turning wall takes many rounds.
inline constexpr u32 hinge_test_cost = 4;

/// Changes of path that a hinge has in a slice even if the pair tests are spent. It then stands still until the slice
/// ends.
inline constexpr u32 last_hinge_paths = 8;

/// Radians a second. A hinge that is slower is still, if the circles that it bears have settled.
template <Scalar T> inline constexpr T borne_still_spin = T(0.01);

} // namespace carom::detail::tuning
