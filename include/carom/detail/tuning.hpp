// Every threshold of the simulation, with its unit and its reason. The ranges of valid input are in math/scalar.hpp.
//
// "Radii" means a share of the circle's radius, or of the smaller radius in a pair of circles. No threshold is a plain
// length, which is why carom needs no setting for the scale of a game.
//
// Changing a value changes trajectories, and so needs a new simulation_version. The exceptions are in the last section.
#pragma once

#include <carom/detail/math/scalar.hpp>

#include <cstddef>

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

/// Radii. A circle this near to being clear of a one-way line has cleared it, so one that is placed on it stays there.
template <Scalar T> inline constexpr T clearance_slop = T(0.01);

/// Radii. A circle rolls from one one-way line on to the next if its depths in the two differ by no more than this.
template <Scalar T> inline constexpr T one_way_handover = 5 * clearance_slop<T>;

/// Radii. An edit that moves a circle farther than this has put it among other neighbours, so it drops its impulses.
template <Scalar T> inline constexpr T teleport_distance = T(0.5);

/// Ratio. A circle whose mass is divided by more than this drops its impulses, which would now throw it.
template <Scalar T> inline constexpr T mass_drop = T(2);

// Slices

/// Seconds. A longer step is cut into equal slices, since a contact keeps its direction for a whole slice.
template <Scalar T> inline constexpr T longest_slice = T(0.04);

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

/// Slices. A circle that will pass another within this time is kept from the solver, whose tangent plane would kick it.
/// At 1, a near miss still passed on 2.5% of the speed.
template <Scalar T> inline constexpr T near_miss_horizon = T(1.25);

/// Radii a slice. A slower near miss is left to the solver, since the normal hardly turns in a slice.
template <Scalar T> inline constexpr T near_miss_speed = T(0.1);

// The solver. step/solver/soft_constraint.hpp has the equations.

/// Hertz. The tiers and `Settings::substep_budget` count substeps in one frame at this rate.
template <Scalar T> inline constexpr T frame_rate = T(60);

/// Substeps a frame, for each tier. With 4 in the first, a pile overlaps half as much again; 6 cost about 15% more
/// time. Each tier is about twice as stiff as the one before, so that one tier up or down hardly moves a pile.
inline constexpr u32 tier_substeps[] = {5, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024};
inline constexpr u32 tier_count = sizeof tier_substeps / sizeof(u32);

/// Substeps in a slice, however short it is. The second lets a contact answer what the others did in the first.
inline constexpr u32 least_substeps = 2;

/// Substeps. A slice that asks for this little over a whole number is not given one more, since a clock is never exact.
template <Scalar T> inline constexpr T substep_slack = T(0.1);

/// Share of its overlap that a contact asks to undo in one substep. With `softness` it sets the contact's stiffness.
template <Scalar T> inline constexpr T bias_factor = T(0.02);

/// 1/s. The cap on that share a second. A contact that undid more than its overlap in a frame would overshoot.
template <Scalar T> inline constexpr T most_bias_rate = T(60);

/// Share of its impulse that a contact forgets in one substep. Less gives less overlap, but stacks ring for longer.
template <Scalar T> inline constexpr T softness = T(0.03);

/// Radii. A firm contact's spring yields at this overlap, or a crush would store up an explosion.
template <Scalar T> inline constexpr T yield_overlap = T(0.15);

/// Ratio. A contact's spring acts on up to this many times the overlap that its impulse explains, so that the impulse
/// can grow when the load does.
template <Scalar T> inline constexpr T spring_headroom = T(1.5);

/// Share of the overlap beyond that which one slice moves out. A body has several contacts, and their corrections add
/// up, so more overshoots.
template <Scalar T> inline constexpr T correction_share = T(0.4);

/// Radii. The most that one slice moves a body to undo overlap, so that a body with many deep contacts is not thrown
/// far.
template <Scalar T> inline constexpr T most_correction = T(1);

/// An impulse too small to matter. A body that is only moved out of overlap is told of it, so that it counts as
/// constrained.
template <Scalar T> inline constexpr T token_impulse = Limits<T>::tiny;

/// Radii times substeps a frame. A chord that ends farther from where its sim was heading than this over its tier's
/// substeps, or than one radius, may meet pairs that the narrow phase dismissed. So a low tier, which is softer and has
/// more sims, searches round fewer of them.
template <Scalar T> inline constexpr T jolt_distance_substeps = T(20);

/// A firm tier passes corrections on through its islands, once for every `substeps_per_spread` of its substeps, and at
/// most `most_spreads` times. One shove for each pair would leave overlap in a deep pile for seconds.
inline constexpr u32 substeps_per_spread = 4;
inline constexpr u32 most_spreads = 16;

/// A sim that bears over `heavy_load_weights` times its own weight is taken to be no lighter than its island's heaviest
/// by more than a ratio. It is the one at which their contact overlaps by `heavy_overlap` radii, but high enough that
/// all the mass which is added stays under `added_mass_share` of the heaviest's, and at most `most_mass_ratio`.
template <Scalar T> inline constexpr T heavy_load_weights = T(30);
template <Scalar T> inline constexpr T heavy_overlap = T(0.004);
template <Scalar T> inline constexpr T added_mass_share = T(0.01);
template <Scalar T> inline constexpr T most_mass_ratio = T(4000);

/// A firm tier stops after `quiet_substeps`, or a power of two times that, if no sim is faster than `quiet_speed` radii
/// a second, which is about a tenth of what counts as still. Their root mean square acceleration must also be under
/// `quiet_change_rate` times that speed a second, or a gentle push would be cut short on every slice.
inline constexpr u32 quiet_substeps = 6;
template <Scalar T> inline constexpr T quiet_speed = T(0.004);
template <Scalar T> inline constexpr T quiet_change_rate = T(4);

/// Ratio. A change of velocity up to this many times `external_dv` is a steady acceleration. More is a jolt.
template <Scalar T> inline constexpr T steady_dv_ratio = T(1.05);

// Which tier an island is solved in. step/solver/tiers.hpp has the rules.

/// Radii. An island needs the substeps at which a typical sim's strongest contact overlaps by this much.
template <Scalar T> inline constexpr T aimed_overlap = T(0.05);

/// Radii. A small island that bears only its own weight is given the substeps for this overlap, if that is cheap.
template <Scalar T> inline constexpr T fine_overlap = T(0.001);

/// Share of a steered sim's strain that counts. The game drives it into its neighbours afresh on every frame, and a
/// horde is better soft and fast than firm and several times as slow.
template <Scalar T> inline constexpr T steered_strain_share = T(0.08);

/// Substeps a frame. A smaller need is left to the first tier, which is much the cheapest. An island that has left that
/// tier returns only below the second number, so that its own sagging does not send it back.
template <Scalar T> inline constexpr T least_need = T(8);
template <Scalar T> inline constexpr T least_lasting_need = T(5.5);

/// Ratio. A need is rounded up to a tier that is within this of it, and otherwise down.
template <Scalar T> inline constexpr T tier_rounding = T(1.25);

/// Substeps a frame. Need alone gives an island at most `most_need`. It holds for any number of bodies, so it sets the
/// cost of the hardest large pile. A share of the allowance is at most `most_share`, but a jolt may take that many in
/// a slice, since it must ring out within one. Both grow in proportion to a budget above the default.
inline constexpr u32 most_need = 64;
inline constexpr u32 most_share = 256;
inline constexpr u32 default_substep_budget = 1024;

/// A sim is strained if it bears over `strained_weights` times its own weight, and over `least_strain` radii/s^2, at
/// which the first tier overlaps by 0.002 radii. Half of that keeps a firm island strained.
template <Scalar T> inline constexpr T strained_weights = T(1.5);
template <Scalar T> inline constexpr T least_strain = T(60);

/// Sims times substeps a frame, which is about 0.1 ms. Islands are sorted into pools by their size, in steps of four,
/// and by their need, in steps of two, so that neither large islands nor many easy ones can starve a small hard one.
/// The allowance is split evenly between the pools that ask for it.
inline constexpr u32 substep_allowance = 16000;
inline constexpr u32 size_classes = 6;
inline constexpr u32 need_classes = 4;

/// Substeps a frame. A smaller share of the allowance would not pay for the search for islands.
inline constexpr u32 least_allowance = 16;

/// Tiers that an island may keep above the one that it asks for. Without this band, a pile would pulse.
inline constexpr u32 tier_band = 2;

/// Seconds between two reviews, at which the load of the bulk is measured and a loaded island may go down a tier.
template <Scalar T> inline constexpr T review_interval = T(0.249);

/// Reviews after which the bulk is split into its islands again, whatever its load.
inline constexpr u32 reviews_per_bulk = 8;

// Times of impact

/// Rounds. The error squares in each, so only a graze gets this far, and it then counts as a touch.
inline constexpr int most_circle_rounds = 24;
inline constexpr int most_capsule_rounds = 32;

/// Rounds. Against a turning wall each round advances by a bound on the motion, not by the motion, so it takes many.
inline constexpr int most_turning_rounds = 4096;

/// Radii. After an ignored touch of a turning wall, the search goes on from where the circle may be this much deeper.
template <Scalar T> inline constexpr T turning_search_step = T(0.02);

/// Radii. After a touch at a seam, the search goes on from this far along the segment's face, to be clear of rounding.
/// A ball in a curve sinks by this times the bend at every corner.
template <Scalar T> inline constexpr T seam_search_step = T(0.001);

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

// Budgets of impacts. B is `Settings::impact_budget`, whose default is 1,024.

/// Impacts. B is cut to this, so that a sim's count of them does not overflow.
inline constexpr u32 most_impact_budget = 1U << 23U;

/// A slice may test B / `pair_test_divisor` * (awake bodies + `pair_test_base`) pairs, which keeps its cost linear.
/// The base, in bodies, gives a small world room for a break shot.
inline constexpr u32 pair_test_divisor = 4;
inline constexpr u32 pair_test_base = 64;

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

/// Radii. A pair that has no impact stalls if it would sink deeper in the rest of the slice than `least_stall_depth`,
/// plus `stall_depth_growth` times the square of the share of the pressed impacts that is spent.
template <Scalar T> inline constexpr T least_stall_depth = T(0.005);
template <Scalar T> inline constexpr T stall_depth_growth = T(0.03);

/// Ratio. A sim that drives into one that is heavier by more than this is the one that stalls.
template <Scalar T> inline constexpr T shoving_mass_ratio = T(4);

/// Impacts in a slice after which a sim stalls no more, so that stalls cannot go round a ring for ever.
inline constexpr u32 most_stall_impacts = 48;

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

/// Share of their speed. Two walls that close on each other more slowly move as one, but for rounding.
template <Scalar T> inline constexpr T rigid_tolerance = T(0.001);

/// Radii. A circle that goes no farther than this between dead hits on two walls that face each other is wedged.
template <Scalar T> inline constexpr T wedge_travel = T(0.001);

/// Bodies. A search round one circle stops at this many once the pair tests are used up, or in a clump.
inline constexpr u32 most_hurried_neighbours = 32;

/// Radii a slice. A sim in a clump that is truly slower than this is only being pushed about, and gets that short
/// search.
template <Scalar T> inline constexpr T clump_idle_travel = T(1);

// Events

/// Radii. Two bounces on one chain with less travel between them are the two sides of a corner, and make one Hit.
template <Scalar T> inline constexpr T corner_travel = T(0.01);

/// Cosine. Bounces whose normals are farther apart than this stay two Hits, since their sum has no direction.
template <Scalar T> inline constexpr T opposite_cosine = T(-0.99);

/// Radii. A sensor sweep follows a curved path by chords that stray from it by no more than this.
template <Scalar T> inline constexpr T sensor_chord_error = T(0.001);

/// Chords to one segment of a path, which bounds the cost of a sensor that spins very fast.
inline constexpr u32 most_sensor_chords = 256;

/// Candidates that the search for sensor overlaps may visit for each overlap that `max_pairs` allows.
inline constexpr u32 sensor_visits_per_pair = 2;

// Rest and sleep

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

// The pair lists. These trade one cost for another, but they also decide the order of the pairs, and so the last bits.

/// How fat bounds are fitted: see `FatBoundsStyle`. Larger bounds last longer, but make more pairs.
template <Scalar T> struct Fattening {
    T skin;      // radii on every side
    T slices;    // of travel that the bounds should hold
    T most_lead; // radii; the cap on that travel
};

/// A world of up to `flat_grid_size` sims has few pairs whatever its bounds, so they are made to last.
template <Scalar T> inline constexpr Fattening<T> small_world_fattening{T(0.25), 10, 24};

/// A fast world rebuilds on every slice, so its bounds are tight.
template <Scalar T> inline constexpr Fattening<T> fast_world_fattening{T(0.03), 1, 3};

/// A slow world's skin is `slow_skin_slices` of the travel of its faster bodies, from `least_slow_skin` up to this one.
template <Scalar T> inline constexpr Fattening<T> slow_world_fattening{T(0.12), 4, T(0.5)};
template <Scalar T> inline constexpr T slow_skin_slices = T(6);
template <Scalar T> inline constexpr T least_slow_skin = T(0.025);

/// A body that escaped its bounds is likely to again, and a patch is dear, so it gets at least this.
template <Scalar T> inline constexpr Fattening<T> patch_fattening{T(0.15), 6, 3};

/// Radii a slice. A world whose median body is faster is a fast world.
template <Scalar T> inline constexpr T fast_world_travel = T(0.1);

/// Every `skin_check_slices` slices the lists are rebuilt if the skin could shrink to under this share of itself.
template <Scalar T> inline constexpr T calmed_skin_share = T(0.7);
inline constexpr u32 skin_check_slices = 16;

/// Radii. How far the solver may move a sim out of its fat bounds unnoticed. Every search is widened by this share of
/// a small radius to make up for it.
template <Scalar T> inline constexpr T query_margin_share = T(0.25);

/// Radii a slice. A faster sim that does not fit the grid would be paired with all along its path. It is paired only
/// with what lies within `fast_sim_reach` radii of its centre now, and searches for its own impacts.
template <Scalar T> inline constexpr T fast_sim_travel = T(4);
template <Scalar T> inline constexpr T fast_sim_reach = T(1.25);

/// Circles. A centre that lies inside this many others is in a clump, since no real packing does that.
inline constexpr u32 clump_depth = 8;

/// Ratio. A circle that is smaller by more than this does not count toward a clump, as dust may lie inside a big one.
template <Scalar T> inline constexpr T clump_radius_ratio = T(2);

/// Nanoseconds, roughly; only their ratios matter. They decide whether the lists are patched or rebuilt.
inline constexpr u64 rebuild_cost = 200;
inline constexpr u64 rebuild_cost_per_slot = 18;
inline constexpr u64 rebuild_cost_per_batch = 60;
inline constexpr u64 patch_cost_per_escape = 250;
inline constexpr u64 patch_cost_per_collider = 100;
inline constexpr u64 patch_cost_per_batch = 100;

/// Slots. If more than one in this many has escaped, a rebuild is cheaper whatever the history.
inline constexpr u32 slots_per_escape = 20;

/// Slices, and sims. `PairListStatus::age` and `disorder` stop here, so that they and their products cannot overflow.
inline constexpr u32 most_list_age = 1U << 20U;
inline constexpr u32 most_disorder = 1U << 30U;

/// Slices in which an awake sim is taken to drift out of its place in the sorted order. A world of fewer sims than this
/// never drifts.
inline constexpr u32 slices_to_disorder = 64;

/// Quarters of the sims that must be out of place before sorting them pays.
inline constexpr u32 quarters_to_sort = 3;

/// Slots. If more than one in this many is vacant, the sims are sorted too, which closes the gaps.
inline constexpr u32 slots_per_vacancy = 2;

/// A static set is sorted into a grid again once one in this many of its colliders has been edited.
inline constexpr u32 colliders_per_edit = 4;

/// Sims that can search for their colliders in the time that one collider searches for its sims: for walls, where the
/// sims search in bulk, and for sensors. Up to `few_colliders` more always do their own searching.
inline constexpr u32 sims_per_wall_search = 16;
inline constexpr u32 sims_per_sensor_search = 4;
inline constexpr u32 few_colliders = 6;

/// Strips and sims in a block, at least. Thin blocks make the solver less stable, and small ones waste lanes.
inline constexpr u32 least_block_strips = 8;
inline constexpr u32 least_block_sims = 768;
inline constexpr u32 least_last_block_sims = least_block_sims / 2;

/// Pairs that find no colour each take a batch of their own, so their number is bounded: this many, plus one for every
/// `sims_per_block_overflow` sims of a block, or `tail_overflow_per_slot` for each slot in the tail, where a big circle
/// has many partners.
inline constexpr u32 overflow_pairs = 1024;
inline constexpr u32 sims_per_block_overflow = 2;
inline constexpr u32 tail_overflow_per_slot = 2;

/// Batches with an empty lane that a patch tries before it starts a new one.
inline constexpr u32 patch_window = 12;

// The broadphase

/// Discs. Up to this many are one flat run, which is quicker to scan than to sort. A world of no more sims also counts
/// as small for its pair lists, since rebuilding them is that cheap.
inline constexpr u32 flat_grid_size = 32;

/// Bodies that stay in a processor's cache from step to step. Larger worlds prefetch, and keep their sims sorted.
inline constexpr u32 cached_bodies = 50000;

/// Layers in a grid, and the discs that must be left over to be worth another. Each layer adds to every search.
inline constexpr u32 most_grid_layers = 4;
inline constexpr u32 least_layer_discs = 128;

/// A layer that would take fewer than one in this many of the discs is not built.
inline constexpr u32 discs_per_layer_disc = 8;

/// Discs in one cell at which a tree does better.
inline constexpr u32 crowded_cell = 64;

/// Radii of the largest disc. A strip is a little thicker than that disc, so rounding cannot hide a neighbour.
template <Scalar T> inline constexpr T strip_thickness = T(2.002);

/// Ratios. A layer takes radii up to the first times the seventh octile, and up to the second times the median, so that
/// a few giants do not coarsen it.
template <Scalar T> inline constexpr T layer_radius_over_octile = T(1.2);
template <Scalar T> inline constexpr T layer_radius_over_median = T(4);

/// A sparse layer has a square for each disc and `spare_squares` more. A long, thin one has at most one for every
/// `discs_per_edge_square` along its edges. Both keep the table in proportion to the discs.
inline constexpr u32 spare_squares = 64;
template <Scalar T> inline constexpr T discs_per_edge_square = T(4);

/// Width over height from which strips run along y. Many short strips make more blocks for threads to share.
template <Scalar T> inline constexpr T upright_aspect = T(1.5);

/// Radii of the query. One that travels farther along both axes is poorly bounded by its box.
template <Scalar T> inline constexpr T slanted_travel = T(4);

/// Margins for rounding in a search along a slanted query: a ratio for boxes, and a share of the thickness for strips.
template <Scalar T> inline constexpr T slanted_box_margin = T(1.001);
template <Scalar T> inline constexpr T slanted_strip_margin = T(0.01);

/// Boxes that wait in the forest's flat list before they become a tree: three tests of eight.
inline constexpr u32 most_waiting_boxes = 24;

/// Ratio. A new tree absorbs the trees that are up to this many times its size, which keeps their number logarithmic.
inline constexpr u32 tree_merge_ratio = 4;

// Queries

/// Cosine. Touches of one chain whose normals are over 60 degrees apart are the separate sides of a corner.
template <Scalar T> inline constexpr T corner_cosine = T(0.499);

/// Share of a cast. Its first stretch is at least this long, so about twenty doublings reach the end.
template <Scalar T> inline constexpr T least_cast_stretch = T(1e-6);

/// Share of its thickness by which the search for `overlap_box` is widened, to cover rounding.
template <Scalar T> inline constexpr T box_query_margin = T(0.001);

/// Ratio by which `nearest` widens an empty search.
template <Scalar T> inline constexpr T nearest_growth = T(3);

/// Seconds. `predict` flies in slices like the last one, or at 60 Hz if that was so short that it would take too many.
template <Scalar T> inline constexpr T least_predict_slice = T(0.001);
template <Scalar T> inline constexpr T default_predict_slice = T(1) / 60;

/// Segments in one slice of `predict` after which the ball counts as wedged, however high the impact budget is.
inline constexpr u32 most_predict_segments = 4096;

// Speed alone. No result depends on these.

/// Awake sims. With fewer, moving them between the cores' caches costs more than threads save.
inline constexpr u32 least_sims_for_threads = 12000;

/// A pass is cut into at most `most_chunks` tasks of at least `least_chunk` groups or batches, to outweigh a dispatch.
inline constexpr u32 most_chunks = 32;
inline constexpr u32 least_chunk = 256;

/// How far ahead a large world prefetches, in groups of sims, in batches and in discs. Each covers a miss to memory.
inline constexpr u32 group_prefetch_lead = 8;
inline constexpr u32 batch_prefetch_lead = 12;
inline constexpr u32 disc_prefetch_lead = 16;

/// Impacts. A chain of three dependent misses leads to an impact's neighbours, and each link is fetched this far ahead
/// of the next.
inline constexpr u32 impact_prefetch_lead = 4;

/// Impacts. From the first number up to the second, which a float still counts exactly, they are dealt into buckets
/// before they are sorted. If a bucket gets the first number of them, insertion sort would be too slow to finish.
inline constexpr u32 least_bucket_sort = 32;
inline constexpr u32 most_bucket_sort = 1U << 22U;

/// Pairs for each 16 sims that a block makes room for: at first, which suits a pile, and at most. A block that
/// overflows is scanned again, and next time gets `pair_room_growth` sixteenths of what it needed.
inline constexpr u32 first_pair_room = 56;
inline constexpr u32 most_pair_room = 256;
inline constexpr u32 pair_room_growth = 18;
inline constexpr u32 spare_block_pairs = 64;

/// Sims. With fewer than one pair for this many, testing eight sims at once for any partner spares most their own scan.
inline constexpr u32 sims_per_sparse_pair = 2;

/// Bytes in a cache line.
inline constexpr std::size_t cache_line = 64;

} // namespace carom::detail::tuning
