// Solves all the constraints, for the whole slice. soft_constraint.hpp has the equations.
#pragma once

#include <carom/detail/step/solver/constraint_set.hpp>
#include <carom/detail/step/solver/contacts.hpp>
#include <carom/detail/step/solver/rolling_resistance.hpp>

#include <optional>

namespace carom::detail::inline CAROM_ABI {

/// Every kind of constraint. A new set is added here, and nowhere else in the step.
template <Scalar T> using ConstraintSets = SetList<T, ContactSet<T>, RollingResistanceSet<T>>;

/// Kept impulses and `contact_dv` are amounts for one slice, so they are scaled when the length of the slice changes.
/// It also records that length.
template <Scalar T, class... Sets>
CAROM_INLINE void rescale_warm_start(const StepContext<T>& step, State<T>& state, const SimGroups& awake,
                                     SetList<T, Sets...>& sets) {
    const T before = state.last_slice;
    state.last_slice = step.dt;
    if (before == step.dt || before == 0) return;
    const T scale = lesser(step.dt / before, tuning::most_warm_start_scale<T>);
    each_set(sets, [&](auto& set) { set.rescale_impulses(state, scale); });
    if (state.has_contact_dv)
        each_awake(state.sims, awake,
                   [&](u32 slot) { state.sims[slot].contact_dv = mul(state.sims[slot].contact_dv, scale); });
}

/// Returns the bodies as the last substep left them, or nothing if no set had work. They live in `memory`. The sims'
/// positions and velocities are not changed: `apply_solution` does that.
template <Scalar T, class... Sets>
CAROM_NOINLINE std::optional<SolverBodies<T>> solve_constraints(const SolverInput<T>& input, SetList<T, Sets...>& sets,
                                                                SolverGroups& groups, Arena::Scope& memory) {
    if (!any_set(sets, [&](const auto& set) { return set.has_work(input); })) return std::nullopt;
    BodySims<T>& sims = input.state.sims;
    groups.reset(sims, input.awake);
    each_set(sets, [&](auto& set) { set.gather(input, groups); });

    const SolverBodies<T> bodies(sims.size(), memory);
    Arena::Scope solve_memory(memory.arena());
    auto* const previous_velocity = solve_memory.borrow<SolverMotion<T>>(sims.size());
    begin_bodies(input.step, sims, groups.list(), bodies, previous_velocity);
    each_set(sets, [&](auto& set) { set.prepare(input, bodies, solve_memory); });
    CAROM_STAGE_DONE("solver: prepare");

    for (u32 substep = 0; substep < tuning::substeps; ++substep) {
        if (substep > 0) advance_bodies(input.step, groups.list(), bodies, previous_velocity);
        each_set(sets, [&](auto& set) { set.solve(input, bodies, Substep{substep}); });
    }
    each_set(sets, [&](auto& set) { set.finish(input, bodies); });
    CAROM_STAGE_DONE("solver: substeps");
    return bodies;
}

} // namespace carom::detail::inline CAROM_ABI
