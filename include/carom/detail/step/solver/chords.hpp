// Turns the solver bodies into a Solution, and puts the constrained sims on their chords.
#pragma once

#include <carom/detail/step/pairs/fat_bounds.hpp>
#include <carom/detail/step/solver/curve_energy.hpp>

#include <optional>

namespace carom::detail::inline CAROM_ABI {

struct ChordWorkspace {
    Buffer<u8> uncovered_lanes; // by position in the solved members
    Buffer<u32> uncovered;
};

/// Sets `contact_dv` for some sims of a group.
template <Scalar T>
CAROM_INLINE void store_contact_dv(BodySims<T>& sims, GroupLanes chosen, const Wide<T>& contact_dv) {
    T each_dv[width];
    contact_dv.store(each_dv);
    BodySim<T>* const group_sims = &sims[chosen.group * width];
    if (chosen.lanes == all_lanes) {
        CAROM_UNROLL
        for (u32 lane = 0; lane < width; ++lane) group_sims[lane].contact_dv = each_dv[lane];
    } else {
        for (const u32 lane : EachBit{chosen.lanes}) group_sims[lane].contact_dv = each_dv[lane];
    }
}

/// A free sim belongs to no island, and so forgets its tier.
template <Scalar T> CAROM_INLINE void forget_tiers(BodySims<T>& sims, GroupLanes freed) {
    for (const u32 lane : EachBit{sims.eight_tiers(freed.group) != 0 ? freed.lanes : 0})
        sims.tiers[freed.group * width + lane] = 0;
}

/// What is steady in the `change` of a jolted sim's velocity. A jolt acts across the motion that it leaves, as when a
/// falling ball is stopped by a wall beside it, and along that motion the planned acceleration a still acts all slice.
/// With d for the direction of the final velocity, this is
///
///     d (change . d), where change . d is kept between 0 and a dt . d.
template <Scalar T>
CAROM_INLINE WideVec<T> steady_part(const WideVec<T>& change, const WideVec<T>& planned_change,
                                    const WideVec<T>& end_velocity) {
    const Wide<T> planned = dot(planned_change, end_velocity);
    const Wide<T> along = clamp(dot(change, end_velocity), lesser(planned, T(0)), greater(planned, T(0)));
    return end_velocity * (along / (length_squared(end_velocity) + Limits<T>::tiny));
}

/// Returns the lanes that are left uncovered.
template <Scalar T>
CAROM_INLINE u32 follow_chords(BodySims<T>& sims, const SolverBodies<T>& bodies, Solution<T>& solution,
                               GroupLanes members, const SolvedTier<T>& tier, T dt, T inverse_dt, T query_margin) {
    const SoftStep<T>& soft = tier.soft;
    const u32 group = members.group;
    const auto substeps = static_cast<T>(soft.substeps);
    sims.prefetch_beyond(group);
    const auto biased = SolverMotionLanes<T>::load(gather_group<T>(bodies.biased_velocity, group));
    const auto effects = SolverEffectLanes<T>::load(gather_group<T>(bodies.effects, group));
    const LaneMask<T> constrained =
        LaneMask<T>::from_bits(members.lanes) & (effects.strongest_impulse > T(0)) & (biased.inverse_mass > T(0));
    const SimLanes<T> lanes(sims, group);
    const Wide<T> external_dv = lanes.contact().external_dv; // read before its record is written in parts
    const MotionLanes<T> motion = lanes.motion();
    // The largest impulse counts, as if it lasted all slice. A body that is hit in the last substep is then in contact
    // as much as one that was hit in the first.
    store_contact_dv(sims, members, effects.strongest_impulse * motion.inverse_mass * substeps);
    forget_tiers(sims, {group, members.lanes & ~constrained.bits()});
    if (!any(constrained)) return 0;

    const ShapeLanes<T> shape = lanes.shape();
    const auto moved = SolverMotionLanes<T>::load(gather_group<T>(bodies.scaled_displacement, group));
    const WideVec<T> end_velocity = biased.linear - moved.linear;
    const WideVec<T> change = end_velocity - motion.velocity;
    const LaneMask<T> steady = length_squared(change) <= square(external_dv * tuning::steady_dv_ratio<T>);
    const WideVec<T> planned_acceleration = lanes.segment().acceleration;
    const WideVec<T> steady_change =
        select(steady, change, steady_part(change, planned_acceleration * dt, end_velocity));

    // The chord's velocity is the whole displacement over dt: (b x + b h v) / (b dt), with the last substep's move
    // added. Each substep moves at its final velocity, which under a steady acceleration runs ahead by half a substep,
    // so that is taken off. Last comes the correction of overlap, which is capped.
    const WideVec<T> correction =
        effects.correction *
        lesser(shape.radius * tuning::most_correction<T> / (taxicab(effects.correction) + Limits<T>::tiny), T(1));
    const WideVec<T> chord = (moved.linear + end_velocity * soft.bias_factor) * (inverse_dt / soft.bias_rate) -
                             steady_change * (T(0.5) / substeps) + correction * inverse_dt;
    // The angle has no chord: integration turns a sim at its final spin.
    const Wide<T> spin_change = keep(constrained, (biased.rim - moved.rim - motion.spin * shape.radius) / shape.radius);
    solution.store_motions(group, constrained, end_velocity, steady_change, keep(steady, spin_change));
    const WideVec<T> acceleration = select(constrained, WideVec<T>(Vec2<T>{}), planned_acceleration);
    lanes.store(
        MotionLanes<T>{select(constrained, chord, motion.velocity), motion.spin + spin_change, motion.inverse_mass});
    lanes.start_first_segment(acceleration);

    // The pairs were listed and classified for the planned path. They do not cover a chord that ends far from where its
    // first velocity led, or that leaves the fat bounds by more than the query margin.
    const u32 jolted =
        (length_squared((chord - motion.velocity) * dt) > square(shape.radius * tier.jolt_distance)).bits();
    const Wide<T> reach = shape.radius - lesser(shape.radius * tuning::query_margin_share<T>, query_margin);
    return (jolted | lanes_escaping(sims, group, shape.position, chord * dt, reach)) & constrained.bits();
}

/// An awake sim that no tier has solved is not in lasting contact. A sleeper keeps what it will wake with.
template <Scalar T> void free_unsolved_sims(BodySims<T>& sims, const SimGroups& awake, const u8* solved_lanes) {
    for (const u32 group : awake) {
        const GroupLanes freed{group, sims.awake_lanes[group] & ~(solved_lanes != nullptr ? solved_lanes[group] : 0U)};
        if (freed.lanes == 0) continue;
        store_contact_dv(sims, freed, Wide<T>(0));
        forget_tiers(sims, freed);
    }
}

/// `solved` is empty if the solver had nothing to do. The result lives in `memory` and in `work`.
template <Scalar T>
CAROM_NOINLINE Solution<T> apply_solution(const StepContext<T>& step, State<T>& state, const SimGroups& awake,
                                          const std::optional<Solved<T>>& solved, ChordWorkspace& work,
                                          Arena::Scope& memory) {
    BodySims<T>& sims = state.sims;
    if (std::exchange(state.has_contact_dv, solved.has_value()))
        free_unsolved_sims(sims, awake, solved ? solved->lanes : nullptr);
    Solution<T> solution{memory.borrow<u8>(sims.groups()), memory.borrow<TrueMotion<T>>(sims.size()),
                         memory.borrow<T>(sims.size())};
    std::memset(solution.constrained, 0, sims.groups());
    if (!solved) return solution;

    const std::span<const GroupLanes> members = solved->members;
    work.uncovered_lanes.resize(static_cast<u32>(members.size()));
    u32 first = 0;
    for (const SolvedTier<T>& tier : solved->tiers) {
        in_chunks(step.executor, tier.members_end - first, [&](u32 begin, u32 end, u32) {
            // Copies, so that the compiler need not read them again after every store.
            const SolverBodies<T> bodies = solved->bodies;
            const SolvedTier<T> own = tier;
            const T dt = step.dt, inverse_dt = step.inverse_dt, margin = state.pair_status.query_margin;
            u8* const uncovered = work.uncovered_lanes.data();
            for (u32 nth = first + begin, last = first + end; nth < last; ++nth)
                uncovered[nth] =
                    static_cast<u8>(follow_chords(sims, bodies, solution, members[nth], own, dt, inverse_dt, margin));
        });
        first = tier.members_end;
    }
    if (!solved->curve_riders.empty()) limit_energy(state, solved->curve_riders, solution, step.dt);
    work.uncovered.clear();
    for (u32 nth = 0; nth < members.size(); ++nth)
        for (const u32 lane : EachBit{work.uncovered_lanes[nth]})
            work.uncovered.push_back(members[nth].group * width + lane);
    solution.uncovered = work.uncovered.view();
    return solution;
}

} // namespace carom::detail::inline CAROM_ABI
