// Solves all the constraints, for the whole slice. soft_constraint.hpp has the equations.
#pragma once

#include <carom/detail/rules/stillness.hpp>
#include <carom/detail/step/hinges/contacts.hpp>
#include <carom/detail/step/rigs/rig_set.hpp>
#include <carom/detail/step/solver/constraint_set.hpp>
#include <carom/detail/step/solver/contacts.hpp>
#include <carom/detail/step/solver/ejection.hpp>
#include <carom/detail/step/solver/rolling_resistance.hpp>
#include <carom/detail/step/solver/solution.hpp>
#include <carom/detail/step/solver/tiers.hpp>

#include <optional>

namespace carom::detail::inline CAROM_ABI {

/// Every kind of constraint. The rigs come last, since they spread what all the others have done.
template <Scalar T>
using ConstraintSets = SetList<T, ContactSet<T>, HingeSet<T>, RollingResistanceSet<T>, EjectionSet<T>, RigSet<T>>;

template <Scalar T> struct SolverWorkspace {
    TierWorkspace<T> tiers;
    SolverGroups groups;
    Buffer<SolvedTier<T>> solved_tiers;
    Buffer<GroupLanes> members;
};

/// `contact_dv` is an amount for one slice, so it is scaled when the length of the slice changes. It also records that
/// length.
template <Scalar T>
CAROM_INLINE void rescale_contact_dv(const StepContext<T>& step, State<T>& state, const SimGroups& awake) {
    const T before = state.last_slice;
    state.last_slice = step.dt;
    if (before == step.dt || before == 0 || !state.has_contact_dv) return;
    const T scale = step.dt / before;
    each_awake(state.sims, awake,
               [&](u32 slot) { state.sims[slot].contact_dv = mul(state.sims[slot].contact_dv, scale); });
}

/// True if no sim of the tier has moved to speak of, at the start of the slice or since, and the last substep did not
/// speed them up. More substeps would then only confirm its balance.
template <Scalar T>
CAROM_NOINLINE bool is_quiet(const SolverInput<T>& input, const SimGroups& groups, const BodyPass<T>& pass) {
    const T most_squared_change = square(mul(tuning::quiet_change_rate<T>, input.tier.soft.h));
    T excess = 0; // summed, since in a large pile the noise of some sim is always over
    for (const u32 group : groups)
        for (const u32 lane : EachBit{input.state.sims.awake_lanes[group]}) {
            const u32 slot = group * width + lane;
            if (!input.tier.holds(slot)) continue;
            const BodySim<T>& sim = input.state.sims[slot];
            const SolverBody<T> body = pass.bodies[slot];
            const T limit2 = square(mul(tuning::quiet_speed<T>, sim.radius) + speed_resolution(input.state, sim));
            const T fastest2 = greater(length_squared(sim.velocity), length_squared(body.velocity()));
            if (!(greater(fastest2, square(body.biased_rim_speed())) <= limit2)) return false;
            excess +=
                length_squared(body.velocity() - pass.previous_velocity[slot].linear) / limit2 - most_squared_change;
        }
    return excess <= 0;
}

/// Returns the substeps that it took, or 0 if the tier has no constraint.
template <Scalar T, class... Sets>
u32 solve_tier(const SolverInput<T>& input, SetList<T, Sets...>& sets, const Tiers<T>& tiers, const BodyPass<T>& pass,
               SolverGroups& groups, Arena& arena) {
    const Executor& executor = input.step.executor;
    const SoftStep<T>& soft = input.tier.soft;
    groups.reset(input.state.sims.groups());
    each_set(sets, [&](auto& set) { set.gather(input, groups); });
    if (groups.moved().empty()) return 0;

    Arena::Scope memory(arena);
    begin_bodies(executor, input.state.sims, groups.read(), pass, soft.h);
    for (const auto [slot, inverse_mass] : tiers.mass_floors)
        if (input.tier.holds(slot)) make_heavier(input.state.sims[slot], slot, inverse_mass, pass, soft.h);
    each_set(sets, [&](auto& set) { set.prepare(input, pass.bodies, memory); });
    CAROM_STAGE_DONE("solver: prepare");

    bool may_stop_early = input.tier.is_firm();
    each_leading_set(sets, [&](const auto& set) { may_stop_early = may_stop_early && !set.needs_every_substep(); });
    u32 substep = 0;
    for (u32 next_check = tuning::quiet_substeps; substep < soft.substeps; ++substep) {
        if (substep == next_check && may_stop_early) {
            if (is_quiet(input, groups.moved(), pass)) break;
            next_check *= 2;
        }
        if (substep > 0) advance_bodies(executor, groups.moved(), pass, soft.bias_factor);
        each_leading_set(sets, [&](auto& set) { set.lead(input, pass.bodies, substep); });
        each_set(sets, [&](auto& set) { set.solve(input, pass.bodies, substep); });
    }
    each_set(sets, [&](auto& set) { set.finish(input, pass.bodies, substep); });
    CAROM_STAGE_DONE("solver: substeps");
    return substep;
}

/// Appends the awake sims of a tier that has been solved to `work.members`, and adds them to `solved_lanes`.
template <Scalar T>
void list_members(const BodySims<T>& sims, const Tier<T>& tier, u8* solved_lanes, SolverWorkspace<T>& work) {
    for (const u32 group : work.groups.moved()) {
        u32 lanes = sims.awake_lanes[group];
        for (const u32 lane : EachBit{tier.of_slot != nullptr ? lanes : 0})
            if (!tier.holds(group * width + lane)) lanes ^= 1U << lane;
        if (lanes != 0) work.members.push_back({group, lanes});
        solved_lanes[group] |= static_cast<u8>(lanes);
    }
    const T jolt_distance =
        lesser(tuning::jolt_distance_substeps<T> / static_cast<T>(tuning::tier_substeps[tier.index]), 1);
    work.solved_tiers.push_back({tier.soft, jolt_distance, work.members.size()});
}

/// Returns nothing if no set had work. The result lives in `memory` and in `work`. The sims' positions and velocities
/// are not changed: `apply_solution` does that.
template <Scalar T, class... Sets>
CAROM_NOINLINE std::optional<Solved<T>> solve_constraints(SolverInput<T> input, SetList<T, Sets...>& sets,
                                                          SolverWorkspace<T>& work, Arena::Scope& memory) {
    if (!any_set(sets, [&](const auto& set) { return set.has_work(input); })) return std::nullopt;
    const BodySims<T>& sims = input.state.sims;
    const Tiers<T> tiers = choose_tiers(input, sets, work.tiers, memory.arena());
    CAROM_STAGE_DONE("solver: tiers");

    const SolverBodies<T> bodies(sims.size(), memory);
    u8* const solved_lanes = memory.borrow<u8>(sims.groups());
    std::memset(solved_lanes, 0, sims.groups());
    Arena::Scope solve_memory(memory.arena());
    const BodyPass<T> pass{bodies, solve_memory.borrow<SolverMotion<T>>(sims.size()), solved_lanes};
    work.solved_tiers.clear();
    work.members.clear();

    // The highest tier goes first, since it passes over its bodies most often, and so has no others to spare. The first
    // goes last, since it counts the kinematic sims as its own, and every tier must move those.
    const TierLadder ladder{input.state.settings.substep_budget};
    u32 most_substeps = 0;
    for (auto end = static_cast<u32>(std::bit_width(tiers.used)); end > 0; --end) {
        const u32 index = end - 1;
        if (!has_lane(tiers.used, index)) continue;
        input.tier = {index, tiers.of_slot, SoftStep<T>::of(ladder.substeps(index), input.step.dt)};
        const u32 substeps = solve_tier(input, sets, tiers, pass, work.groups, memory.arena());
        most_substeps = greater(most_substeps, substeps);
        list_members(sims, input.tier, solved_lanes, work);
    }
    return Solved<T>{bodies,       work.solved_tiers.view(), work.members.view(),
                     solved_lanes, tiers.curve_riders,       most_substeps};
}

} // namespace carom::detail::inline CAROM_ABI
