// Keeps a sim that runs along a finely cut curve from gaining energy.
//
// The impacts follow the corners of a curve one by one, but they merge those that are too shallow or too many. The sim
// then sinks in a little, with the speed for that lower place, and the next solve lifts it out for nothing. Still walls
// do no work, so a sim that touches nothing else is slowed until
//
//     v^2 + u^2 / k  <=  v0^2 + u0^2 / k + 2 a . x,
//
// where u is its rim speed, k its inverse inertia factor, a its planned acceleration and x its displacement.
#pragma once

#include <carom/detail/step/context.hpp>
#include <carom/detail/step/solver/solution.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> T twice_energy_per_mass(const State<T>& state, u32 slot, Vec2<T> velocity) {
    const T rim_speed = mul(state.sims[slot].spin, state.sims[slot].radius);
    const T factor = state.inverse_inertia_factor(slot);
    return length_squared(velocity) + (factor > 0 ? square(rim_speed) / factor : 0);
}

/// The sim must still be on its planned parabola.
template <Scalar T> CurveRider<T> curve_rider(const State<T>& state, u32 slot) {
    const BodySim<T>& sim = state.sims[slot];
    return {slot, sim.acceleration, twice_energy_per_mass(state, slot, sim.velocity)};
}

/// The sims must be on their chords.
template <Scalar T>
CAROM_NOINLINE void limit_energy(State<T>& state, std::span<const CurveRider<T>> riders, Solution<T>& solution, T dt) {
    for (const CurveRider<T>& rider : riders) {
        if (!solution.is_constrained(rider.slot)) continue;
        BodySim<T>& sim = state.sims[rider.slot];
        Vec2<T>& velocity = solution.motions[rider.slot].end_velocity;
        const T most = greater(rider.twice_energy + mul(twice(dot(rider.acceleration, sim.velocity)), dt), 0);
        const T present = twice_energy_per_mass(state, rider.slot, velocity);
        if (!(present > most)) continue;
        const T scale = root(most / present);
        velocity *= scale;
        if (state.inverse_inertia_factor(rider.slot) > 0) sim.spin = mul(sim.spin, scale);
    }
}

} // namespace carom::detail::inline CAROM_ABI
