// Waking sleepers. A sleeper keeps its slot, its pairs and their impulses, so waking changes nothing that can be seen.
#pragma once

#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Wakes a mover's whole island, if it sleeps, and calls `woken(slot)` for each.
template <Scalar T, class Woken> void wake_island(State<T>& state, u32 slot, const Woken& woken) {
    while (state.movers[slot].is(mover_asleep)) {
        const u32 body = state.movers.bodies[slot];
        Mover<T>& mover = state.movers[slot];
        mover.flags &= ~u32{mover_asleep};
        mover.inverse_mass = 1 / state.registry[body].mass;
        state.registry[body].calm_checks = 0;
        state.movers.count_awake(slot, true);
        --state.movers.asleep;
        state.sleep_changed = state.disturbed = state.loaded = true;
        woken(slot);
        slot = state.registry[state.next_in_island[body]].where;
    }
}

template <Scalar T> CAROM_NOINLINE void wake(State<T>& state, u32 slot) {
    wake_island(state, slot, [](u32) {});
}

/// Before an edit that may end a mover's balance, or that of what rests on it.
template <Scalar T> CAROM_INLINE void disturb(State<T>& state, u32 slot) {
    if (state.movers[slot].is(mover_asleep)) wake(state, slot);
    state.disturbed |= state.movers[slot].load > 0;
}

template <Scalar T> void wake_all(State<T>& state) {
    for (u32 slot = 0; state.movers.asleep > 0 && slot < state.movers.size(); ++slot) wake(state, slot);
    state.disturbed = true;
}

/// Disturbs the movers that a piece touches, or may touch in the next `time` seconds.
template <Scalar T> void wake_round_piece(State<T>& state, u32 piece, T time) {
    const bool awake_too = time == 0 && state.loaded && !state.disturbed;
    if ((state.movers.asleep == 0 && !awake_too) || !state.fixtures.pieces[piece].is(piece_active)) return;
    const Rail<T> rail = state.fixtures.pieces[piece].rail;
    const Role& role = state.piece_role(piece);
    state.each_mover_near(rail.swept(time, state.moving.bounds), solid_groups(role.struck()), [&](u32 slot) {
        const Mover<T>& mover = state.movers[slot];
        if (!(awake_too || mover.is(mover_asleep)) || !collides(state.mover_role(slot), role)) return;
        const T travel = rail.travel(time, length(mover.position - rail.pivot) + mover.radius);
        if (rail.separation(mover.position, mover.radius).gap <= travel + mul(contact_margin<T>, mover.radius))
            disturb(state, slot);
    });
}

} // namespace carom::detail::inline CAROM_ABI
