// Waking sleepers. A sleeper keeps its slot, its pairs and their forces, so waking changes nothing that can be
// seen.
#pragma once

#include <carom/detail/store/read.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Wakes a sim's whole island, if it sleeps, and calls `woken(slot)` for each.
template <Scalar T, class Woken> void wake_island(State<T>& state, u32 slot, const Woken& woken) {
    while (state.sims[slot].is(sim_asleep)) {
        const u32 body = state.sims.bodies[slot];
        BodySim<T>& sim = state.sims[slot];
        CAROM_ASSERT(state.registry[body].mass > 0, "only a body with mass sleeps");
        sim.flags &= ~u32{sim_asleep};
        sim.inverse_mass = 1 / state.registry[body].mass;
        sim.contact_dv = mul(sim.contact_dv, state.last_slice, tuning::frame_rate<T>);
        state.registry[body].calm_checks = 0;
        state.sims.count_awake(slot, true);
        --state.sims.asleep;
        state.awake_batches_stale = true;
        state.undisturbed_checks = 0;
        state.contacts.any_woke = true;
        state.has_contact_dv = true; // a sleeper keeps its `contact_dv`
        woken(slot);
        slot = state.registry[state.next_in_island[body]].where;
    }
}

template <Scalar T> CAROM_NOINLINE void wake(State<T>& state, u32 slot) {
    wake_island(state, slot, [](u32) {});
}

/// Before an edit that may end a sim's balance, or that of what rests on it.
template <Scalar T> CAROM_INLINE void disturb(State<T>& state, u32 slot) {
    if (state.sims[slot].is(sim_asleep)) wake(state, slot);
    state.registry[state.sims.bodies[slot]].calm_checks = 0;
    state.pair_status.has_edited_sims = true;
    if (state.sims[slot].contact_dv > 0) state.undisturbed_checks = 0;
}

/// The body must be a hinged line.
template <Scalar T> void wake_hinge(State<T>& state, u32 body) {
    state.line_of(body).hinge.asleep = false;
    state.registry.add_to(driven_list, body);
}

/// After an edit or an order, which may have ended its balance with the circles that it bears.
template <Scalar T> void disturb_hinge(State<T>& state, u32 body) {
    wake_hinge(state, body);
    state.line_of(body).hinge.is_pushed = false;
}

template <Scalar T> void wake_all(State<T>& state) {
    for (u32 slot = 0; state.sims.asleep > 0 && slot < state.sims.size(); ++slot) wake(state, slot);
    for (u32 body = 0; state.features.hinges > 0 && body < state.registry.entries.size(); ++body)
        if (is_hinge(state, state.registry[body])) disturb_hinge(state, body);
    state.undisturbed_checks = 0;
    state.pair_status.coast.seconds = 0;
}

/// Disturbs the sims that a collider touches, or may touch in the next `time` seconds. After an edit, when `time` is 0,
/// that includes the awake ones, so that `at_rest` knows that they may have lost their footing.
template <Scalar T> void disturb_sims_near(State<T>& state, u32 collider, T time) {
    const bool awake_too = time == 0 && state.has_contact_dv && state.undisturbed_checks > 0;
    if ((state.sims.asleep == 0 && !awake_too) || !state.geometry.colliders[collider].is(collider_active)) return;
    const Wall<T> wall = state.geometry.colliders[collider].wall;
    const CollisionFilter& filter = state.collider_filter(collider);
    state.each_sim_near(wall.swept(time, state.sim_proxies.bounds), solid_bits(filter.struck()), [&](u32 slot) {
        const BodySim<T>& sim = state.sims[slot];
        if (!(awake_too || sim.is(sim_asleep)) || !state.sim_collides_with(slot, collider)) return;
        const T travel = wall.travel(time, length(sim.position - wall.capsule.pivot) + sim.radius);
        if (wall.separation(sim.position, sim.radius).gap <= travel + mul(tuning::contact_margin<T>, sim.radius))
            disturb(state, slot);
    });
}

} // namespace carom::detail::inline CAROM_ABI
