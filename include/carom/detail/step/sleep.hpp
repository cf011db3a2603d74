// Puts islands of touching bodies to sleep once they have been still for a while, and wakes those that are approached.
#pragma once

#include <carom/detail/edit/waking.hpp>
#include <carom/detail/rules/stillness.hpp>
#include <carom/detail/step/awake.hpp>
#include <carom/detail/step/lanes.hpp>
#include <carom/detail/step/legs.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Wakes every sleeper that an awake mover may touch in this slice, before the solver runs.
template <Scalar T> CAROM_NOINLINE void wake_approached(const Slice<T>& slice) {
    State<T>& state = slice.state;
    Movers<T>& movers = state.movers;
    const auto set_off = [&](u32 slot) {
        begin_leg(slice, slot, Vec2<T>{});
        movers[slot].fall = mul(length(movers[slot].acceleration), slice.dt);
    };
    for (const u32 index : state.ball_pairs.awake) {
        const Batch<T>& batch = state.ball_pairs.batches[index];
        u32 border = 0;
        for (u32 lane = 0; lane < width; ++lane)
            border |=
                ((movers[batch.a[lane]].flags ^ movers[batch.b[lane]].flags) & mover_asleep) != 0 ? 1U << lane : 0;
        if (border == 0) continue;
        for (const u32 lane : EachBit{border & near_lanes(movers, batch, slice.dt)})
            wake_island(state, batch.a[lane], set_off), wake_island(state, batch.b[lane], set_off);
    }
    if (state.sleep_changed) list_all_awake(slice);
}

template <Scalar T> u32 island_root(Island<T>* islands, u32 slot) {
    while (islands[slot].parent != slot) slot = islands[slot].parent = islands[islands[slot].parent].parent;
    return slot;
}

/// Adds a mover to its island's ring of sleepers.
template <Scalar T> void put_to_sleep(State<T>& state, u32 slot, Island<T>& island) {
    const u32 body = state.movers.bodies[slot];
    const u32 last = std::exchange(island.ring, body);
    state.next_in_island[body] = last == none ? body : std::exchange(state.next_in_island[last], body);
    Mover<T>& mover = state.movers[slot];
    mover.velocity = mover.acceleration = {};
    mover.spin = mover.inverse_mass = mover.clock = 0;
    mover.hits = 0;
    mover.flags |= mover_asleep;
    state.movers.start_x[slot] = mover.position.x;
    state.movers.start_y[slot] = mover.position.y;
    state.movers.count_awake(slot, false);
    ++state.movers.asleep;
    state.sleep_changed = true;
}

template <Scalar T> CAROM_NOINLINE void sleep_still_islands(const Slice<T>& slice) {
    constexpr u8 checks_to_sleep = 5;
    constexpr T foresight = 30;   // seconds
    constexpr T creep = T(0.001); // radii a second: an island that drifts as a whole must be slower than this
    State<T>& state = slice.state;
    Movers<T>& movers = state.movers;
    const auto calm_checks = [&](u32 slot) -> u8& { return state.registry[movers.bodies[slot]].calm_checks; };
    bool any_ready = false;
    slice.each_awake([&](u32 slot) {
        const bool still = !movers[slot].is(mover_massless) && movers.leashes.radius[slot] > 0 && is_still(state, slot);
        calm_checks(slot) = still ? static_cast<u8>(lesser(calm_checks(slot) + 1, int{checks_to_sleep})) : 0;
        any_ready |= calm_checks(slot) == checks_to_sleep;
    });
    if (!any_ready) return;

    slice.scratch.islands.resize(movers.size());
    Island<T>* const islands = slice.scratch.islands.data();
    slice.each_awake([&](u32 slot) { islands[slot] = {slot, 0, none, false, {}, {}}; });
    for (const u32 index : state.ball_pairs.awake) {
        const Batch<T>& batch = state.ball_pairs.batches[index];
        for (const u32 lane : EachBit{near_lanes(movers, batch, T(0))}) {
            if (((movers[batch.a[lane]].flags | movers[batch.b[lane]].flags) & (mover_asleep | mover_vacant)) != 0)
                continue;
            const u32 a = island_root(islands, batch.a[lane]);
            const u32 b = island_root(islands, batch.b[lane]);
            islands[greater(a, b)].parent = lesser(a, b);
        }
    }
    slice.each_awake([&](u32 slot) {
        const Mover<T>& mover = movers[slot];
        Island<T>& island = islands[island_root(islands, slot)];
        ++island.size;
        island.restless |= calm_checks(slot) < checks_to_sleep;
        // Weightless bodies that drift on together are as free as a single one.
        const bool free = mover.fall == 0 && state.traits_of(movers.bodies[slot]).linear_damping == 0;
        const T still_speed =
            free ? mul(T(1e-6), mover.radius) : mul(creep, mover.radius) + speed_resolution(state, mover);
        if (mover.load > 0) island.drift += mover.velocity / still_speed;
        const Vec2<T> acceleration = slice.held(slot) ? held_acceleration(slice, slot) : Vec2<T>{};
        if (mul(length(acceleration), slice.dt) > mul(T(1e-5), mover.fall) + mul(T(4), speed_resolution(state, mover)))
            island.surge += acceleration / still_speed;
    });
    state.next_in_island.extend(state.registry.entries.size(), none);
    slice.each_awake([&](u32 slot) {
        Island<T>& island = islands[island_root(islands, slot)];
        const auto limit = static_cast<T>(island.size);
        const bool gathers_speed = dot(island.drift, island.surge) > 0 && mul(length(island.surge), foresight) > limit;
        if (!island.restless && length(island.drift) <= limit && !gathers_speed) put_to_sleep(state, slot, island);
    });
}

template <Scalar T> void update_sleep(const Slice<T>& slice) {
    constexpr T check_interval = T(0.099); // seconds
    State<T>& state = slice.state;
    if (!state.settings.sleep || (state.since_sleep_check += slice.dt) < check_interval) return;
    state.since_sleep_check = 0;
    if (!state.list.incomplete) sleep_still_islands(slice);
}

} // namespace carom::detail::inline CAROM_ABI
