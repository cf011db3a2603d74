// The thresholds of joints and dragging. See ../tuning.hpp.
//
// A link's "span" is the longest of the length that it should have, the length that it has, and `least_span` radii.
#pragma once

#include <carom/detail/math/scalar.hpp>

namespace carom::detail::tuning {

// The model of a rig. step/rigs/model.hpp and midpoint.hpp have the equations.

/// Radii. A rigid joint that is no longer is a pin. A rod that short would turn round many times in a substep.
template <Scalar T> inline constexpr T longest_pin = T(0.001);

/// Ratio. The two rods of a pin are this many times as long as its circle's radius, or as the gap between its ends.
inline constexpr double pin_rod_length = 16;

/// Radii. See above: it gives a spring of no length something to measure its tolerances by.
inline constexpr double least_span = 0.1;

/// Masses of the whole rig. A rod gives way as a body this heavy would. More leaves too few digits for the members.
inline constexpr double rod_hardness = 1e6;

/// Share of its last tension that a rod keeps with no growth. At 1, rods that brace each other would build up a stress
/// from rounding.
inline constexpr double rod_memory = 0.98;

/// Share of the rig's mass. A lighter member is taken to be this heavy, for the same reason.
inline constexpr double least_mass_share = 1e-7;

/// A length or a speed that keeps a division finite, and whose square is still a number.
inline constexpr double least_distance = 1e-100;

/// Spans. A rope that is shorter than its length by no more than this is taut. It is well over the rounding of a float.
inline constexpr double rope_slack = 1e-4;

/// Share of its squared length. A slack rope tightens once it would pass its length by this, which is over rounding.
inline constexpr double rope_overrun = 1e-9;

/// Share of the speed that table friction takes in a substep. A member that is slower creeps as if in treacle, too
/// slowly to keep it awake.
inline constexpr double least_sliding_share = 1e-3;

/// 1/s. How fast a spring forgets its misfit: in about three frames.
inline constexpr double misfit_rate = 24;

/// Seconds. A joint breaks if its mean force over this long passes its limit. The interface promises this value.
inline constexpr double break_window = 1.0 / 60;

/// Radii. A backstop lets a member sink `backstop_depth` into a wall, which leaves an ordinary load to the contact and
/// its friction. It draws a deeper one out by `backstop_recovery` a slice. Its rope is long enough to count as a plane.
inline constexpr double backstop_depth = 0.1;
inline constexpr double backstop_recovery = 0.01;
inline constexpr double backstop_length = 100;

/// Masses of the whole rig. A backstop is far softer than a rod, or a driven rod that pulled a member nearly straight
/// at a wall would fling it along that wall.
inline constexpr double backstop_hardness = 100;

// Solving it

/// Spans. Newton's method ends once it has missed no length by more. A rig that costs up to `cheap_rig` takes the fine
/// tolerance, with which a pendulum swings for hours. A longer one loses more to its own vibration than to the coarse
/// one, which halves its rounds. The error in the direction of a force does less harm, and may be `coarse_turn`.
inline constexpr double fine_tolerance = 1e-8;
inline constexpr double coarse_tolerance = 1e-4;
inline constexpr double coarse_turn = 1e-3;

/// Masses of the lightest member. A rig with a member this heavy takes the fine tolerance at any size, since a small
/// error in so large a tension throws the light ones about.
inline constexpr double heavy_load = 2000;

/// The last round has a tolerance this many times as wide. If that is missed too the substep is halved, up to
/// `most_halvings` deep, or once for a rig that costs more than a chain of `costly_rig` members.
inline constexpr double last_round_leniency = 10;
inline constexpr u32 most_newton_rounds = 6;
inline constexpr u32 most_halvings = 3;
inline constexpr u32 costly_rig = 16384;

/// Radians. A rig that costs no more than a chain of `tiny_rig` members halves a substep in which a link would turn
/// farther. That keeps the period of a pendulum of a few centimetres to one part in ten thousand.
inline constexpr double fine_turn = 0.02;
inline constexpr u32 tiny_rig = 4;

/// Ratio. The tolerance for the work of a change in tension is this much wider, since it changes sign and adds up less.
inline constexpr double pull_tolerance_ratio = 100;

/// Rounds of Newton's method in which a rope may still go slack, and a link's lean may still grow.
inline constexpr u32 settling_rounds = 3;

/// Spans. One round swings no link farther sideways than this, beyond which its linear model is no guide.
inline constexpr double most_newton_swing = 0.3;

/// Spans a substep. Less velocity along a rod is not worth a projection.
inline constexpr double rod_drift = 1e-3;

/// Solves for one projection or one impulse, each of which lets go of the ropes that the last would have made push.
inline constexpr u32 most_release_rounds = 4;

/// Times that a substep or an impact is worked out again after a link has broken in it.
inline constexpr u32 most_break_rounds = 4;

/// Spans. No rod is mended while all are within `length_slop`, which keeps rounding from being chased. An error of up
/// to `slight_error` is put right at once, and a larger one at `mend_rate` a second, which is half of it in a frame. No
/// link is swung sideways by more than `most_mend_swing` in a slice.
inline constexpr double length_slop = 4e-5;
inline constexpr double slight_error = 1e-3;
inline constexpr double mend_rate = 60;
inline constexpr double most_mend_swing = 0.2;

// Bounds on work

/// Updates of a block in one factorisation, for each link and in all. A cloth of 60 by 60 takes about 150 a link. Past
/// either bound the newest joints that close loops are softened.
inline constexpr u64 most_updates_per_link = 256;
inline constexpr u64 most_updates = u64{1} << 26U;

/// Updates that take about as long as one member of a chain does.
inline constexpr u32 updates_per_member = 12;

/// Rigs. Fewer of one shape are quicker one at a time than in eight lanes.
inline constexpr u32 least_wide_rigs = 3;

/// Joints. Fewer are not worth sharing out over threads.
inline constexpr u32 least_joints_for_threads = 512;

/// Batches of rigs that are flown at once by the threads, each in memory of its own.
inline constexpr u32 rig_batches_at_once = 64;

/// Sims. A substep costs a member of a rig about as much as it costs this many sims of a pile.
inline constexpr u32 member_cost = 16;

/// Members times substeps a frame, which is about 0.1 ms. No island's need gives its rigs more.
inline constexpr u32 member_substep_allowance = 1024;

// Paths and impacts

/// A speed too small to matter, whose square is still a normal float. It is the `contact_dv` of a member that has no
/// contact.
template <Scalar T> inline constexpr T held_dv = T(1e-15);

/// Radii. A member flies one parabola to the end of the slice if that passes this near to where each substep left it.
inline constexpr double knot_tolerance = 0.2;

/// Share of a slice. For less time a rig goes straight on, and is not flown.
inline constexpr double shortest_flight = 1e-3;

/// Glances after which a member's new paths count as impacts, before their count overflows.
inline constexpr u32 most_path_glances = 200;

/// Each impact on a rig flies all of it again. One that costs up to `cheap_rig` pays for that with
/// `pair_tests_per_member`, out of the budget of all impacts. The others share
/// `rig_work_per_impact` times `Settings::impact_budget` in a slice, and a dead hit, which the next slice's solver
/// can take as well, may use only one part in `dead_hit_work_divisor` of that.
inline constexpr u32 cheap_rig = 12;
inline constexpr u32 pair_tests_per_member = 8;
inline constexpr u32 rig_work_per_impact = 8;
inline constexpr u32 dead_hit_work_divisor = 64;

/// Impacts in a slice after which a member no longer bounces off a wall, and after which the wall wins over its joints.
inline constexpr u32 most_rig_bounces = 16;
inline constexpr u32 most_rig_hits = 32;

/// Inverse masses of the rig. A member that gives way less than this to a hit is braced by its joints, and an impulse
/// through them would have no bound.
inline constexpr double least_rig_give = 1e-4;

/// Radii. A member and another circle that have no impact stall if they would sink deeper in the rest of the slice.
template <Scalar T> inline constexpr T rig_stall_depth = T(0.1);

// The ledger of energy. See step/rigs/ledger.hpp.

/// Share of its kinetic and elastic energy that a rig may owe. The error of a sound rig is less, and goes both
/// ways, so a tighter bound would only run it down.
inline constexpr double most_debt_share = 1e-4;

// Dragging

/// Shares of its force. A drag plans to brake with the first, less the weight, but with no less than the second.
inline constexpr double drag_braking_share = 0.8;
inline constexpr double least_drag_braking_share = 0.1;

/// Impacts that a dragged circle and another have each had in a slice, after which the pair collapses. A puck that
/// comes back to a mallet so soon is pinned, and would only rattle.
inline constexpr u32 dragged_collapse = 1;

/// Inverse masses of the rig. A drag takes a member to give way at least this much, so that it does not strain with all
/// its force against a rod.
inline constexpr double least_drag_give = 0.02;

/// Rounds of the search for the impulse of a drag that is at its limit.
inline constexpr u32 most_drag_rounds = 8;

/// Drags on one rig that see its joints. Each costs three solves a substep, so later ones see only their own circle.
inline constexpr u32 most_rig_drags = 8;

} // namespace carom::detail::tuning
