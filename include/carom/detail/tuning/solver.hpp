// The thresholds of the solver and its tiers. See ../tuning.hpp.
#pragma once

#include <carom/detail/math/scalar.hpp>

namespace carom::detail::tuning {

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

/// A body's crowding is a count of its contacts, in which one that is not past `yield_overlap` counts for
/// `shallow_crowding`, since it may never act. Six is what equal discs can have. Each one beyond `most_crowding` adds
/// `crowding_softening` to the ratio by which the body's contacts are softened. These are found by trial: with
/// `shallow_crowding` at a third, one hard crash in 500 still explodes.
template <Scalar T> inline constexpr T most_crowding = T(6);
template <Scalar T> inline constexpr T shallow_crowding = T(0.6);
template <Scalar T> inline constexpr T crowding_softening = T(0.5);

/// Ratio. A contact's spring acts on up to this many times the overlap that its impulse explains, so that the impulse
/// can grow when the load does.
template <Scalar T> inline constexpr T spring_headroom = T(1.5);

/// Share of the overlap beyond that which one slice moves out. A body has several contacts, and their corrections add
/// up, so more overshoots.
template <Scalar T> inline constexpr T correction_share = T(0.4);

/// Ratio. A bouncy pair whose approach in a slice is within this factor of its correction goes without that for the
/// slice, and so bounces. So does any slower pair that is not steered. It is wide enough for the corrections of two or
/// three walls, which add up.
template <Scalar T> inline constexpr T correction_balance = T(3.5);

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

/// Ratio. A need gets the highest tier within this many times it. The margin is for a pile that is still landing: at
/// 1.25 a pit of 5,000 is crushed so far that it rebounds with twice the energy.
template <Scalar T> inline constexpr T tier_rounding = T(1.75);

/// Substeps a frame. Need alone gives an island at most `most_need`. It holds for any number of bodies, so it sets the
/// cost of the hardest large pile. A share of the allowance is at most `most_share`, but a jolt may take that many in
/// a slice, since it must ring out within one. Both grow in proportion to a budget above the default.
inline constexpr u32 most_need = 128;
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

/// Sims that an island costs beyond its own, for its anchors and its search. It keeps the hundreds of short columns in
/// a landing heap nearer to the time that the allowance stands for.
inline constexpr u32 island_overhead = 4;

/// Substeps a frame. A smaller share of the allowance would not pay for the search for islands.
inline constexpr u32 least_allowance = 16;

/// Tiers that an island may keep above the one that it asks for. Without this band, a pile would pulse.
inline constexpr u32 tier_band = 2;

/// Seconds between two reviews, at which the load of the bulk is measured and a loaded island may go down a tier.
template <Scalar T> inline constexpr T review_interval = T(0.249);

/// Sims in lasting contact. An island of more has no share of the allowance, and in the first tier it is in the bulk.
inline constexpr u32 least_bulk = substep_allowance / least_allowance;

/// Slots at which the load of the bulk is sampled in each slice between reviews.
inline constexpr u32 bulk_samples = 64;

/// Reviews after which the bulk is split into its islands again, whatever its load.
inline constexpr u32 reviews_per_bulk = 8;

} // namespace carom::detail::tuning
