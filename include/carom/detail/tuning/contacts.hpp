// The thresholds of what touches, and which contacts are the solver's. See ../tuning.hpp.
#pragma once

#include <carom/detail/math/scalar.hpp>

namespace carom::detail::tuning {

// Touching

/// Radii. A smaller gap is no gap. It is about a hundred roundings of a float, so that a search for a touch ends.
template <Scalar T> inline constexpr T touch_tolerance = Limits<T>::single ? T(1e-5) : T(1e-10);

/// Share of a step or a slice. Two times that differ by less are the same time, but for rounding.
template <Scalar T> inline constexpr T time_tolerance = touch_tolerance<T>;

/// Share of a coordinate. It bounds the error that a few operations on that coordinate leave.
template <Scalar T> inline constexpr T rounding_error = 4 * Limits<T>::epsilon;

/// Radii. A pair that has touched still touches within this gap, so that a contact that jitters is reported once.
template <Scalar T> inline constexpr T contact_margin = T(0.02);

/// Radii. Less overlap is left alone, so that a resting pair is not pushed apart and dropped again on every step.
template <Scalar T> inline constexpr T overlap_slop = T(0.0005);

/// Radii. A pair that stays farther apart than this for a whole slice needs neither the solver nor an impact.
template <Scalar T> inline constexpr T reach_margin = T(0.001);

/// Radii. The end of one segment that is this near to another segment lies on it, so hand-placed ends make a seam.
template <Scalar T> inline constexpr T seam_slop = T(0.005);

/// Cosine. The force of a contact passes over a seam that bends by less than this, about 14 degrees.
template <Scalar T> inline constexpr T handover_cosine = T(0.97);

/// Radii. A cast that starts no deeper than this in a shape is touching it, and not inside it. It is well over one
/// rounding, so that a slide along a wall has time to climb out again.
template <Scalar T> inline constexpr T cast_skin = T(0.001);

/// Share of that skin. From this depth a cast that leads in at all is stopped.
template <Scalar T> inline constexpr T cast_skin_share = T(0.75);

/// Tangent. The most that the normal of such a cast leans back. Only a slide of a few roundings needs it all.
template <Scalar T> inline constexpr T most_cast_lean = T(0.02);

/// Roundings. A ray that starts on the edge of a filled chain is followed this far to see which side it takes, which
/// tells for any ray that is steeper than about a degree.
template <Scalar T> inline constexpr T edge_probe = T(64);

/// Radii. A circle this near to being clear of a one-way line has cleared it, so one that is placed on it stays there.
template <Scalar T> inline constexpr T clearance_slop = T(0.01);

/// Radii. A circle rolls from one one-way line on to the next if it is no more than this much deeper in the next.
template <Scalar T> inline constexpr T one_way_handover = 5 * clearance_slop<T>;

/// Sine. A path or another line that is this near to parallel to a one-way line is parallel, but for rounding and the
/// solver's noise.
template <Scalar T> inline constexpr T parallel_slop = T(0.01);

/// Edges of a filled solid that a buried circle tries, nearest first, before it counts as walled in. Each costs a ray,
/// and this is enough for every side of a tile.
inline constexpr u32 most_exits = 8;

/// Radii. An edit that moves a circle farther than this has put it among other neighbours, so it drops its impulses.
template <Scalar T> inline constexpr T teleport_distance = T(0.5);

/// Ratio. A circle whose mass is divided by more than this drops its impulses, which would now throw it.
template <Scalar T> inline constexpr T mass_drop = T(2);

// Slices

/// Seconds. A longer step is cut into equal slices, since a contact keeps its direction for a whole slice.
template <Scalar T> inline constexpr T longest_slice = T(0.04);

/// Seconds. A turn that would be over sooner at its top speed is no stroke. It is the start of a motion that the game
/// gives frame by frame, and a flipper's takes ten times as long.
template <Scalar T> inline constexpr T shortest_stroke = T(0.002);

/// A slice is cut short where a stroke of rotate_to arrives. Each cut costs up to a slice, so a step has
/// `cut_allowance` over its number of moving bodies. Every world has enough for two flippers.
inline constexpr u32 cut_allowance = 2048;
inline constexpr u32 least_cuts = 2;
inline constexpr u32 most_cuts = 32;

/// Seconds. No cut leaves a shorter slice than this, in which a flipper turns by under a thousandth of a radian.
template <Scalar T> inline constexpr T shortest_cut = T(1e-5);

// Which pairs are impacts, and which are the solver's

/// Ratio. What presses a pair beyond gravity counts this many times toward the speed that a bounce needs. With gravity
/// alone, a shot into a bouncy pile sets off impacts that never die down.
template <Scalar T> inline constexpr T contact_dv_weight = T(2);

/// Radii. A fast pair with a wider gap has an impact whatever its load, since a circle of its size fits between the
/// two.
template <Scalar T> inline constexpr T loaded_gap = T(1.9);

/// Radii a slice. A free circle that closes faster on a wall has an impact even if it does not bounce, or it would sink
/// visibly.
template <Scalar T> inline constexpr T free_soft_depth = T(0.1);

/// Radii a slice. The same for two free circles. It is lower, since their normal turns as they close.
template <Scalar T> inline constexpr T free_ball_soft_depth = T(0.01);

/// Radii a slice. The same for a circle in lasting contact. It is higher, since an impact cannot see the pile behind
/// the circle, and the solver can.
template <Scalar T> inline constexpr T pressed_soft_depth = T(0.5);

/// Radii a slice. Once the solver has run, nothing else will stop a pair in this slice, so outside the bulk even a
/// pressed pair has an impact from this speed.
template <Scalar T> inline constexpr T unsolved_soft_depth = T(0.05);

/// Radii. A sim follows another closely if it would sink deeper into it in one slice, were that one to stop. At 0.5 a
/// landing pit overlaps by a whole radius, and at 0 every falling pile is solved on its way down.
template <Scalar T> inline constexpr T following_depth = T(0.25);

/// A solver contact is a jolt if it closes at over `jolt_dv_ratio` times `external_dv`, which settling does not reach,
/// and by over `jolt_travel` radii a slice.
template <Scalar T> inline constexpr T jolt_dv_ratio = T(3);
template <Scalar T> inline constexpr T jolt_travel = T(0.002);

/// Tangent. In a slice of at least `least_delay_substeps`, a jolt at a wider angle waits for its time. It keeps
/// `ringing_substeps`, in which a hit on one ball dies out.
template <Scalar T> inline constexpr T oblique_slope = T(0.05);
inline constexpr u32 least_delay_substeps = 64;
inline constexpr u32 ringing_substeps = 24;

/// Radians. The solver takes a turning wall as it stands in the middle of the slice, but turned by at most this.
template <Scalar T> inline constexpr T most_wall_lead = T(0.02);

/// Slices. A speculative contact can push a pair that would use up its gap within this time, which for a firm tier in
/// the longest slice is 1.55. So a circle that will pass another by then is kept from the solver.
template <Scalar T> inline constexpr T speculative_horizon = T(1.6);

/// Radii a slice. A slower near miss is left to the solver, since the normal hardly turns in a slice.
template <Scalar T> inline constexpr T near_miss_speed = T(0.1);

} // namespace carom::detail::tuning
