// The narrow phase. It measures each listed pair, and gives it to the solver, to the impacts or to neither.
//
// A pair goes to the impacts if it will bounce, if it is fast, or if it is a near miss. Any other is a solver contact.
// That need not touch: with a gap it is a speculative contact, which acts if the pair closes fast enough to use up the
// gap in about a slice. It can act a little early, since it goes by the speed at the end of the slice.
//
// A pair that is out of reach goes to neither, unless one sim follows the other closely and would not bounce off it.
#pragma once

#include <carom/detail/core/arena.hpp>
#include <carom/detail/rules/bounce.hpp>
#include <carom/detail/rules/seams.hpp>
#include <carom/detail/rules/touching.hpp>
#include <carom/detail/step/narrow/handover.hpp>
#include <carom/detail/step/narrow/kicks.hpp>
#include <carom/detail/step/narrow/one_way.hpp>
#include <carom/detail/step/narrow/reach.hpp>
#include <carom/detail/step/passes.hpp>
#include <carom/detail/step/projectiles.hpp>

namespace carom::detail::inline CAROM_ABI {

/// What the contact tracker is told of one batch, as sets of lanes.
struct LaneTouches {
    u8 meets = 0;  // in touch as the slice begins
    u8 close = 0;  // within `contact_margin`
    u8 due = 0;    // close, or planned to touch within the slice
    u8 pushed = 0; // set by the solver

    /// A push across a gap that is not due to close only passes a load on, and is no touch.
    [[nodiscard]] CAROM_INLINE u32 touched() const { return u32{pushed} & due; }
};

/// What became of the pairs of one batch, as sets of lanes.
struct PairClasses {
    u8 solver = 0;       // solver contacts
    u8 toi = 0;          // their time of impact is to be searched for
    u8 overlapped = 0;   // the solver is to push them apart, whichever of the two they are
    u8 needs_solver = 0; // either of those two; a batch with none is not solved
    u8 jolts = 0;        // solver contacts of two sims in which a dead hit is landing
    u8 on_curve = 0;     // wall pairs whose segment is still, and shorter than the radius
    u8 may_be_firm = 0;  // set by the solver: those that need it, and are not within the bulk
    u8 hinged = 0;       // wall pairs on a hinge that need the solver; they are not in `needs_solver`
    LaneTouches touches{};
};

/// Eight contacts: all that a substep reads of them, but for their forces. The two halves are one struct because the
/// solver took 7% longer when it read them from two arrays.
template <Scalar T> struct ContactRows {
    // Set by the narrow phase.
    WideVec<T> normal; // from a to b
    Wide<T> friction;

    // Set by the solver, in the notation of solver/soft_constraint.hpp.
    Wide<T> bias;              // a speed: b C0 for an overlap, and C0 / dt for a gap
    Wide<T> effective_mass;    // m; 0 in a lane that is not a solver contact, which therefore gets no impulse
    Wide<T> strongest_impulse; // the largest P so far; in a firm tier, the mean P, once it has ended
};

/// What the solver needs of eight contacts only to prepare them.
template <Scalar T> struct ContactGaps { Wide<T> gap, radius; };

/// One pair list. Each array is by position in the list's awake batches.
template <Scalar T> struct ClassifiedPairs {
    std::span<PairClasses> classes;
    ContactRows<T>* rows; // these two are set only for a batch that needs the solver
    ContactGaps<T>* gaps;

    ClassifiedPairs(const PairList<T>& list, Arena::Scope& memory)
        : classes(memory.borrow<PairClasses>(list.awake.size()), list.awake.size()),
          rows(memory.borrow<ContactRows<T>>(list.awake.size())),
          gaps(memory.borrow<ContactGaps<T>>(list.awake.size())) {}
};

template <Scalar T> struct NarrowPhase {
    ClassifiedPairs<T> balls, walls;
    WallSpeeds<T>* wall_speeds; // by position, as for `walls`
};

/// The rule that sorts eight pairs into their classes.
template <Scalar T> struct Classifier {
    T dt, inverse_dt, damping_sag;
    const BodySim<T>* sims;

    /// It also drops the cached forces of the pairs that are not solver contacts.
    template <PairKind Kind> CAROM_INLINE PairClasses classify(const ContactGeometry<T>& pair, Batch<T>& batch) const {
        const Wide<T> closing = dot(pair.velocity, pair.normal);
        const Wide<T> travel = closing * dt;
        LaneMask<T> overlapped = pair.solid & (pair.gap < pair.radius * -tuning::overlap_slop<T>);
        const LaneMask<T> in_reach = pair.solid & within_reach(pair, travel, dt, damping_sag);
        const LaneMask<T> bouncy = bounces(pair, closing);
        const LaneMask<T> for_impacts = bouncy | is_fast<Kind>(pair, closing) | is_near_miss(pair, travel);
        LaneMask<T> for_solver = without(in_reach | overlapped, for_impacts);
        if constexpr (Kind == PairKind::ball)
            for_solver =
                for_solver | without(pair.solid & follows_closely(pair, travel, dt), in_reach | overlapped | bouncy);

        if (any(overlapped & bouncy))
            overlapped = without(overlapped, bounces_first<Kind>(pair, batch, overlapped & bouncy, travel));

        // The lanes that are not solid keep what they hold, which for sleepers is the forces that they will wake with.
        const LaneMask<T> loses_forces = without(pair.solid, for_solver);
        select(loses_forces, Wide<T>(0), Wide<T>::load(batch.normal_force)).store(batch.normal_force);
        select(loses_forces, Wide<T>(0), Wide<T>::load(batch.tangent_force)).store(batch.tangent_force);

        const u32 close = is_close<T>(pair.gap, pair.radius).bits();
        const u32 due = close | (pair.gap <= travel + pair.external_dv * half(dt)).bits();
        return {.solver = static_cast<u8>(for_solver.bits()),
                .toi = static_cast<u8>((in_reach & for_impacts).bits()),
                .overlapped = static_cast<u8>(overlapped.bits()),
                .needs_solver = static_cast<u8>((for_solver | overlapped).bits()),
                .jolts = static_cast<u8>(Kind == PairKind::ball ? (for_solver & is_jolt(pair, closing)).bits() : 0),
                .touches = {.meets = static_cast<u8>((pair.solid & meets<T>(pair.gap, pair.radius, travel)).bits()),
                            .close = static_cast<u8>(close),
                            .due = static_cast<u8>(due)}};
    }

private:
    // ImpactPair::bounces is the same test at the instant of a touch. This one looks ahead from the start of the slice.
    [[nodiscard]] CAROM_INLINE LaneMask<T> bounces(const ContactGeometry<T>& pair, const Wide<T>& closing) const {
        // A free body that has a gap still to fall will arrive faster than it is now.
        const LaneMask<T> falls = (pair.contact_dv <= T(0)) & (pair.gap > pair.radius * tuning::touch_tolerance<T>);
        // A pair that is parting fast counts too, since it has just bounced, and may be knocked together again.
        const Wide<T> speed = magnitude(closing) + keep(falls, pair.external_dv);
        return pair.restitution * speed > rest_speed(pair.external_dv, pair.contact_dv, pair.radius, inverse_dt);
    }

    // A path includes the undoing of overlap, and only paths that close have an impact. So a pair that travels inward
    // as fast as it is moved out would neither part nor bounce, for ever. One near that balance goes without its
    // correction, and bounces first. Other contacts can cancel most of a correction, as in a wedge, so any slower
    // approach may be in balance too. But a steered sim approaches again after each bounce, and would then never be
    // moved out.
    template <PairKind Kind>
    [[nodiscard]] CAROM_INLINE LaneMask<T> bounces_first(const ContactGeometry<T>& pair, const Batch<T>& batch,
                                                         const LaneMask<T>& candidates, const Wide<T>& travel) const {
        const Wide<T> correction = pair.gap * -tuning::correction_share<T>;
        const LaneMask<T> slow_enough =
            candidates & (travel > T(0)) & (travel < correction * tuning::correction_balance<T>);
        const LaneMask<T> far_slower = slow_enough & (travel * tuning::correction_balance<T> <= correction);
        if (!any(far_slower)) return slow_enough;
        u32 steered = lanes_with_flags(sims, batch.a, sim_steering);
        if constexpr (Kind == PairKind::ball) steered |= lanes_with_flags(sims, batch.b, sim_steering);
        return without(slow_enough, far_slower & LaneMask<T>::from_bits(steered));
    }

    // A hit that is not much faster than what its contacts already bear is part of that load, however far it travels.
    // That holds only for a near pair, since another body may lie between the two of a far one.
    template <PairKind Kind>
    [[nodiscard]] CAROM_INLINE LaneMask<T> is_fast(const ContactGeometry<T>& pair, const Wide<T>& closing) const {
        const T free_depth = Kind == PairKind::ball ? tuning::free_ball_soft_depth<T> : tuning::free_soft_depth<T>;
        const LaneMask<T> is_near = pair.gap <= pair.radius * tuning::loaded_gap<T>;
        return closing > greater(soft_depth<T>(pair.contact_dv, pair.radius, free_depth) * inverse_dt,
                                 keep(is_near, pair.contact_dv * tuning::contact_dv_weight<T>));
    }

    [[nodiscard]] CAROM_INLINE LaneMask<T> is_jolt(const ContactGeometry<T>& pair, const Wide<T>& closing) const {
        const Wide<T> least_travel = greater(pair.gap, pair.radius * tuning::jolt_travel<T>);
        return closing > greater(least_travel * inverse_dt, pair.external_dv * tuning::jolt_dv_ratio<T>);
    }

    // The solver sees a round surface as its tangent plane, so it would kick a circle that is only passing. With v the
    // velocity, d the offset and R the sum of the radii, a straight path misses if |v x d| > R |v|. Inside a pile,
    // a pair that is slower than the load on both stays in the solver, which may well turn it into a hit.
    [[nodiscard]] CAROM_INLINE LaneMask<T> is_near_miss(const ContactGeometry<T>& pair, const Wide<T>& travel) const {
        const Wide<T> speed2 = length_squared(pair.velocity);
        const LaneMask<T> misses =
            square(cross(pair.velocity, pair.normal) * pair.distance) > square(pair.distance - pair.gap) * speed2;
        const Wide<T> least_speed = greater(pair.radius * mul(tuning::near_miss_speed<T>, inverse_dt),
                                            (pair.common_contact_dv - pair.external_dv) * tuning::contact_dv_weight<T>);
        const LaneMask<T> passes_soon = pair.gap < travel * tuning::speculative_horizon<T>;
        return pair.curved & misses & passes_soon & (speed2 > square(least_speed));
    }
};

template <Scalar T>
CAROM_INLINE void record_pairs(const ClassifiedPairs<T>& result, u32 nth, const ContactGeometry<T>& pair,
                               PairClasses classes) {
    result.classes[nth] = classes;
    if (classes.needs_solver == 0) return;
    result.rows[nth].normal = pair.normal;
    result.rows[nth].friction = pair.friction;
    result.gaps[nth] = {pair.gap, pair.radius};
}

template <Scalar T>
CAROM_NOINLINE void classify_balls(State<T>& state, const Classifier<T> classifier, const ClassifiedPairs<T> result,
                                   u32 begin, u32 end) {
    const MixRules rules(state.settings);
    Batch<T>* const batches = state.ball_pairs.batches.data();
    const u32* const awake = state.ball_pairs.awake.data();
    for (u32 nth = begin; nth < end; ++nth) {
        Batch<T>& batch = batches[awake[nth]];
        const u32 live = batch.template live_lanes<PairKind::ball>();
        u32 exact = live & projectile_lanes<PairKind::ball>(state, batch);
        if (state.features.kickers > 0) [[unlikely]] {
            exact |= kicking_lanes<PairKind::ball>(state, batch, live, classifier.inverse_dt);
            for (const u32 lane : EachBit{exact}) batch.drop_forces(lane);
        }
        const ContactGeometry<T> pair = ball_geometry(state.sims, batch, live & ~exact, rules);
        PairClasses classes = classifier.template classify<PairKind::ball>(pair, batch);
        classes.toi |= static_cast<u8>(exact);
        record_pairs(result, nth, pair, classes);
    }
}

/// Takes from the solid lanes the wall pairs that the solver must leave alone: projectiles, kicks, seams, and one-way
/// lines that let the sim pass, and drops their forces. Only a lane with a one-way line or the end of a segment is
/// looked at on its own.
template <Scalar T>
CAROM_INLINE void exclude_walls(State<T>& state, OneWayTracker<T>& one_way, ForceHandover<T>& handover, Batch<T>& batch,
                                WallGeometry<T>& walls, const Classifier<T>& classifier) {
    ContactGeometry<T>& pair = walls.pair;
    const u32 solid = pair.solid.bits();
    const u32 segment_ends = solid & pair.curved.bits() & walls.has_length;
    u32 doubtful = segment_ends;
    const u32 kicks =
        state.features.kickers > 0 ? kicking_lanes<PairKind::wall>(state, batch, solid, classifier.inverse_dt) : 0;
    u32 exact = 0;
    if (state.features.one_way_lines > 0 || state.features.projectiles > 0) {
        exact |= solid & projectile_lanes<PairKind::wall>(state, batch);
        doubtful |= solid & collider_lanes_with(state, batch, collider_one_way);
    }
    if (one_way.burials.any()) doubtful |= solid & collider_lanes_with(state, batch, collider_filled);
    if ((doubtful | exact | kicks | walls.off_faces) == 0) return;

    // An end that is out of reach is left to the impacts, which saves the search for a seam.
    const Wide<T> reach = (greater(dot(pair.velocity, pair.normal), T(0)) + pair.external_dv) * classifier.dt +
                          pair.radius * tuning::contact_margin<T>;
    const u32 distant = (pair.gap > reach).bits() & segment_ends;
    u32 excluded = distant | exact | (solid & walls.off_faces);
    for (const u32 lane : EachBit{doubtful & ~excluded}) {
        const u32 slot = batch.a[lane];
        const u32 index = batch.b[lane];
        const BodySim<T>& sim = state.sims[slot];
        const Verdict verdict =
            one_way.judge_and_confirm(state, slot, index, state.geometry.colliders[index].wall, sim.trajectory(), T(0));
        if (verdict != Verdict::solid || is_seam(state, slot, {sim.disc(), index, walls.beyond[lane], T(0)}))
            excluded |= 1U << lane;
    }
    excluded |= kicks; // only now, since a one-way line with a kick must still remember who has cleared it
    for (const u32 lane : EachBit{excluded & segment_ends & batch.pushing_lanes()}) handover.take(state, batch, lane);
    for (const u32 lane : EachBit{excluded}) batch.drop_forces(lane);
    pair.solid = LaneMask<T>::from_bits(solid & ~excluded);
}

template <Scalar T>
CAROM_NOINLINE void hand_over_forces(State<T>& state, const ClassifiedPairs<T>& walls, ForceHandover<T>& handover) {
    for (u32 nth = 0; nth < walls.classes.size(); ++nth)
        for (const u32 lane : EachBit{u32{walls.classes[nth].solver} & walls.classes[nth].touches.close}) {
            const WideVec<T>& normal = walls.rows[nth].normal;
            handover.give(state.wall_pairs.awake_batch(nth), lane, {normal.x[lane], normal.y[lane]});
        }
}

/// It runs on one thread, since the tracker writes to the state.
template <Scalar T>
CAROM_NOINLINE void classify_walls(State<T>& state, const Classifier<T> classifier, OneWayTracker<T>& one_way,
                                   ForceHandover<T>& handover, const NarrowPhase<T>& result) {
    handover.begin_slice();
    const MixRules rules(state.settings);
    for (u32 nth = 0; nth < state.wall_pairs.awake.size(); ++nth) {
        Batch<T>& batch = state.wall_pairs.awake_batch(nth);
        prefetch_walls_beyond(state, nth);
        WallGeometry<T> walls(state, batch, rules);
        exclude_walls(state, one_way, handover, batch, walls, classifier);
        PairClasses classes = classifier.template classify<PairKind::wall>(walls.pair, batch);
        classes.on_curve = static_cast<u8>(walls.is_short & walls.is_still());
        if (walls.turns) walls.lead_turning_walls(state, batch, classifier.dt);
        record_pairs(result.walls, nth, walls.pair, classes);
        result.wall_speeds[nth] = walls.speeds;
    }
    if (!handover.is_empty()) hand_over_forces(state, result.walls, handover);
}

/// The result lives in `memory`. `damping_sag` is the plan's.
template <Scalar T>
NarrowPhase<T> classify_pairs(const StepContext<T>& step, State<T>& state, T damping_sag, OneWayTracker<T>& one_way,
                              ForceHandover<T>& handover, Arena::Scope& memory) {
    CAROM_ASSERT(!state.awake_batches_stale, "the awake batches must be listed first");
    const NarrowPhase<T> result{{state.ball_pairs, memory},
                                {state.wall_pairs, memory},
                                memory.borrow<WallSpeeds<T>>(state.wall_pairs.awake.size())};
    const Classifier<T> classifier{step.dt, step.inverse_dt, damping_sag, state.sims.by_slot.data()};
    in_chunks(step.executor, state.ball_pairs.awake.size(),
              [&](u32 begin, u32 end, u32) { classify_balls(state, classifier, result.balls, begin, end); });
    if (!state.wall_pairs.awake.empty()) classify_walls(state, classifier, one_way, handover, result);
    return result;
}

} // namespace carom::detail::inline CAROM_ABI
