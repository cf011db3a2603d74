// The torques of apply_torque on sims. The solver turns the sims that it constrains, so that friction can answer in
// each substep: see solver/rolling_resistance.hpp.
#pragma once

#include <carom/detail/step/solver/solution.hpp>

namespace carom::detail::inline CAROM_ABI {

/// torque * radius / inertia: the acceleration of the rim.
template <Scalar T> T rim_acceleration(const State<T>& state, u32 slot) {
    const BodySim<T>& sim = state.sims[slot];
    const T force = state.traits[state.sims.bodies[slot]].torque / sim.radius;
    return mul(force, sim.inverse_mass, state.inverse_inertia_factor(slot));
}

/// Calls `visit(slot)` for each sim that is under a torque.
template <Scalar T, class Visit> void each_torqued(const State<T>& state, const Visit& visit) {
    for (const u32 body : state.registry.lists[forced_list])
        if (state.traits[body].torque != 0) visit(state.registry[body].where);
}

/// A free sim gets the whole slice's spin at once. Integration turns it at that spin, so the angle makes up for it.
template <Scalar T> CAROM_NOINLINE void spin_up_free_sims(State<T>& state, const Solution<T>& solution, T dt) {
    each_torqued(state, [&](u32 slot) {
        if (solution.is_constrained(slot)) return;
        const T change = mul(rim_acceleration(state, slot), dt) / state.sims[slot].radius;
        state.sims[slot].spin += change;
        state.sims.angles[slot] -= half(mul(change, dt));
    });
}

} // namespace carom::detail::inline CAROM_ABI
