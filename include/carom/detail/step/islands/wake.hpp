// Wakes the sleepers that are about to be disturbed, before the solver runs, so that it sees their true masses.
#pragma once

#include <carom/detail/edit/waking.hpp>
#include <carom/detail/step/motion/plan.hpp>
#include <carom/detail/step/solver/constraint_set.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Wakes every island that a constraint may link to an awake sim in this slice, and plans its sims' trajectories.
template <Scalar T, class... Sets>
CAROM_NOINLINE void wake_linked_sleepers(const StepContext<T>& step, State<T>& state, const SetList<T, Sets...>& sets) {
    const auto set_off = [&](u32 slot) {
        BodySim<T>& sim = state.sims[slot];
        const Traits<T> traits = flight_traits(state, slot);
        plan_segment(state, sim, Vec2<T>{}, free_pull(state, sim, traits), traits, step.dt - sim.clock);
        // The plan takes the pull alone here. The two differ only by table friction and damping, and only for this
        // slice.
        sim.external_dv = mul(length(sim.acceleration), step.dt);
    };
    const auto wake_both = [&](u32 a, u32 b) {
        wake_island(state, a, set_off);
        wake_island(state, b, set_off);
    };
    each_set(sets, [&](const auto& set) { set.each_link_to_sleeper(step, state, wake_both); });
}

} // namespace carom::detail::inline CAROM_ABI
