// The thresholds of the impacts, their budgets and the events. See ../tuning.hpp.
#pragma once

#include <carom/detail/math/scalar.hpp>

namespace carom::detail::tuning {

// Times of impact

/// Rounds. The error squares in each, so only a graze gets this far, and it then counts as a touch.
inline constexpr int most_circle_rounds = 24;
inline constexpr int most_capsule_rounds = 32;

/// Rounds. Against a turning wall each round advances by a bound on the motion, not by the motion, so it takes many.
inline constexpr int most_turning_rounds = 4096;

/// Rounds. Inside an arc the same holds. It takes five as a rule, and about a hundred for the worst graze.
inline constexpr int most_arc_rounds = 4096;

/// Radii. A circle that comes along a line into the span of an arc meets its face no farther in than this.
template <Scalar T> inline constexpr T arc_entry_step = T(0.0001);

/// Radii. After an ignored touch of a turning wall or an arc, the search goes on from where the circle may be this
/// much deeper.
template <Scalar T> inline constexpr T turning_search_step = T(0.02);

/// Radii. After a touch at a seam, the search goes on from this far along the segment's face, to be clear of rounding.
/// A ball in a curve sinks by this times the bend at every corner.
template <Scalar T> inline constexpr T seam_search_step = T(0.001);

/// Radii. An end that a circle has sunk deeper into than `deepest_seam` is no seam. That is past `max_penetration`, so
/// that a loaded ball still rolls smoothly. After a touch at a seam the search looks again by `seam_search_depth`,
/// which is deeper, so that it ends, and under 1, so that the centre is still outside.
template <Scalar T> inline constexpr T deepest_seam = T(0.6);
template <Scalar T> inline constexpr T seam_search_depth = T(0.7);

/// Ratio. The cap on how much faster the true velocity changes than its parabola's, at the start of a damped flight.
/// Under heavy damping the true ratio has no bound, and would make the velocity turn round.
template <Scalar T> inline constexpr T most_start_gain = T(1.6);

/// Radii. However hard it is pressed, a circle sinks no deeper into a wall. It is under 1, so the centre stays outside.
template <Scalar T> inline constexpr T max_penetration = T(0.5);

/// Radii. The same for a steered circle, which would otherwise be driven through a gap that is too narrow for it.
template <Scalar T> inline constexpr T steered_penetration = T(0.04);

/// Tangent. A dead hit on a wall at a shallower angle is a glance, such as at a corner of a curved chain.
template <Scalar T> inline constexpr T glance_slope = T(0.25);

/// Glances in a slice. Each is an exact impact that no budget of impacts counts. The second number holds once the slice
/// has used up its pair tests.
inline constexpr u32 most_glances = 250;
inline constexpr u32 last_glances = 64;

/// Radii a slice, times the square of the share of its glances that a sim has spent ahead of time.
template <Scalar T> inline constexpr T corner_merging = T(1);

/// Ratio. The search for the next corner first looks this many times as far as the corners so far have been apart.
template <Scalar T> inline constexpr T corner_foresight = T(3);

/// Cosine. A wall whose normal is within about 45 degrees of what holds a sim up takes over holding it.
template <Scalar T> inline constexpr T support_cosine = T(0.7);

/// Ratio. The most that a sim's speed is raised to match the height that a wall has cost it. A sim that has almost
/// stopped has no direction to trust.
template <Scalar T> inline constexpr T most_speed_refund = T(2);

/// Radii a slice. A solver contact that goes no faster into its wall rests on it.
template <Scalar T> inline constexpr T resting_travel = T(0.0002);

/// Radii. A circle that rests on a wall is searched for an impact once it is this near to `max_penetration`.
template <Scalar T> inline constexpr T penetration_margin = T(0.01);

/// Radii. The most depth past `max_penetration` that one hit on a turning wall wins back: two `turning_search_step`s.
template <Scalar T> inline constexpr T most_turning_lift = T(0.04);

/// Segments in a slice. With a sideways pull the stops of table friction come ever closer, so after this many the body
/// stops dead.
inline constexpr u32 most_sideways_stops = 4;

/// Ratio. The most that the plan eases table friction by, in units of the body's `deceleration`, to stop it evenly.
template <Scalar T> inline constexpr T most_stop_easing = T(2);

/// The queue of impacts cuts a slice into one window for this many awake sims, up to the second number. Fewer windows
/// leave more events to its heap. They decide the order of impacts that come at the very same time.
inline constexpr u32 sims_per_queue_window = 1024;
inline constexpr u32 most_queue_windows = 32;

/// Radii. Two sims that have hit each other share one search if each stays within this many radii of the smaller
/// from the middle of its path.
template <Scalar T> inline constexpr T shared_search_reach = T(2);

/// Spacings of the sims. The stretches of a long path are no shorter than this.
template <Scalar T> inline constexpr T stretch_spacings = T(2);

/// Share of a path. Its first stretch is at least this long, so that it has at most 17.
template <Scalar T> inline constexpr T least_stretch_share = T(1) / 65536;

// Budgets of impacts. B is `Settings::impact_budget`, whose default is 1,024.

/// Impacts. B is cut to this, so that a sim's count of them does not overflow.
inline constexpr u32 most_impact_budget = 1U << 23U;

/// A slice may test B / `pair_test_divisor` * (awake bodies + `pair_test_base`) pairs, which keeps its cost linear.
/// The base, in bodies, gives a small world room for a break shot.
inline constexpr u32 pair_test_divisor = 4;
inline constexpr u32 pair_test_base = 64;

/// Bodies past the first number count as one in the second. A large world cannot afford as much for each, and its tests
/// also miss the cache. By default that leaves each of them about ten bounces in a slice.
inline constexpr u32 fully_tested_bodies = 8192;
inline constexpr u32 further_body_divisor = 4;

/// Pair tests that each stretch of a long path counts as, for moving its proxy.
inline constexpr u32 stretch_tests = 32;

/// A slice may have B + B * awake bodies / `pressed_body_divisor` impacts of bodies in lasting
/// contact. By default that is one for every two bodies: a shot may shake a pile, but not boil it.
inline constexpr u32 pressed_body_divisor = 2048;

/// A pair is in inelastic collapse once impacts * (1 - restitution) reaches B / `collapse_divisor`, or at least
/// `least_collapse`. By default a dead ball gets 8 impacts in a slice, by when little of its speed is left.
inline constexpr u32 collapse_divisor = 128;
inline constexpr u32 least_collapse = 2;

/// Impacts after which a pair with a steered circle collapses, whatever its restitution. The game will overwrite the
/// velocity that more would give.
inline constexpr u32 steered_collapse = 4;

/// Tangent. A velocity that the game has made smaller, and turned by no more than this, was only scaled and rounded.
template <Scalar T> inline constexpr T braking_slope = T(1e-5);

/// (Lengths/s)^2. Far more than flush-to-zero can take from a product of two speeds that are in range.
template <Scalar T> inline constexpr T flushed_speed2 = T(1e-20);

/// Radii. A pair that has no impact stalls if it would sink deeper in the rest of the slice than `least_stall_depth`,
/// plus `stall_depth_growth` times the square of the share of the pressed impacts that is spent.
template <Scalar T> inline constexpr T least_stall_depth = T(0.005);
template <Scalar T> inline constexpr T stall_depth_growth = T(0.03);

/// Ratio. A sim that drives into one that is heavier by more than this is the one that stalls.
template <Scalar T> inline constexpr T shoving_mass_ratio = T(4);

/// Impacts in a slice after which a sim stalls no more, so that stalls cannot go round a ring for ever.
inline constexpr u32 most_stall_impacts = 64;

/// Impacts after which a pair stalls only if it would sink deeper than `late_stall_depth` radii. Otherwise the balls
/// under a pour spend all their stalls on shallow touches, and have none left for the next ball that lands.
inline constexpr u32 late_stall_impacts = 48;
template <Scalar T> inline constexpr T late_stall_depth = T(0.25);

/// Impacts that a body still gets once the slice has used up its pair tests. Those on walls are cheap, and losing one
/// loses energy, so it gets more of them.
inline constexpr u32 last_ball_impacts = 4;
inline constexpr u32 last_wall_impacts = 16;

/// Impacts past its budget after which a circle is wedged between static walls, and stops.
inline constexpr u32 wedge_impacts = 32;

/// Dead hits that a crushed circle takes before a moving wall passes over it. They remove the speed that the crush
/// gave.
inline constexpr u32 crush_impacts = 4;

/// Cosine. Two walls whose normals are farther apart than this, about 96 degrees, face each other and can crush.
template <Scalar T> inline constexpr T crush_cosine = T(-0.1);

/// Share of their speed. Two walls that close on each other more slowly move as one, but for rounding. A wall that
/// crosses its own length more slowly only slides along it.
template <Scalar T> inline constexpr T rigid_tolerance = T(0.001);

/// Radii. A circle that goes no farther than this between dead hits on two walls that face each other is wedged.
template <Scalar T> inline constexpr T wedge_travel = T(0.001);

/// Bodies. A search round one circle stops at this many once the pair tests are used up, or in a clump.
inline constexpr u32 most_hurried_neighbours = 32;

/// Radii a slice. A sim in a clump that is truly slower than this is only being pushed about, and gets that short
/// search.
template <Scalar T> inline constexpr T clump_idle_travel = T(1);

// Events

/// Cosine. Two touches of a chain whose normals are within 35 degrees are on one side of it, and so make one Hit. That
/// is more than the bend of a bowl, and less than that of a ramp that a ball would thud into.
template <Scalar T> inline constexpr T same_side_cosine = T(0.82);

/// Radii. A sensor sweep follows a curved path by chords that stray from it by no more than this.
template <Scalar T> inline constexpr T sensor_chord_error = T(0.001);

/// Chords to one segment of a path, which bounds the cost of a sensor that spins very fast.
inline constexpr u32 most_sensor_chords = 256;

/// Candidates that the search for sensor overlaps may visit for each overlap that `max_pairs` allows.
inline constexpr u32 sensor_visits_per_pair = 2;

} // namespace carom::detail::tuning
