// Puts the movers in the order of the broadphase, so that neighbours in space are neighbours in memory.
#pragma once

#include <carom/detail/step/slice.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Order matters only to movers that meet each other or overflow the cache. Otherwise it is enough to keep most slots
/// in use.
template <Scalar T> bool sorting_pays(const State<T>& state) {
    const u32 slots = state.movers.size();
    const bool matters = slots > cached_bodies || state.census.movers_may_meet();
    return slots > flat_grid_size &&
           ((matters && state.list.disorder >= slots / 4 * 3) || state.movers.vacant.size() > slots / 2);
}

/// Also drops vacant slots. The broadphase must be built again afterward, and the pair lists only keep their impulses.
template <Scalar T> CAROM_NOINLINE void sort_movers(State<T>& state, Arena& arena) {
    Movers<T>& movers = state.movers;
    u32* old_slots = nullptr;
    u32* new_slots = nullptr;
    Mover<T>* spare = nullptr;
    arena.carve(slice(spare, movers.size()), slice(old_slots, movers.size()), slice(new_slots, movers.size()));
    std::memset(new_slots, 0, movers.size() * sizeof(u32));
    u32 count = 0;
    for (const Buffer<u32>* items : {&state.moving.grid.items, &state.moving.forest.items})
        for (const u32 slot : *items)
            if (slot != none) new_slots[slot] = count, old_slots[count++] = slot;

    const u32 padded = (count + width - 1) / width * width;
    movers.each_column([&]<class Element>(Buffer<Element>& column, const Element& blank) {
        auto* const sorted = reinterpret_cast<Element*>(spare);
        const Element* const unsorted = column.data();
        for (u32 slot = 0; slot < count; ++slot)
            std::memcpy(sorted + slot, unsorted + old_slots[slot], sizeof(Element));
        std::memcpy(column.data(), sorted, count * sizeof(Element));
        column.resize(count);
        column.extend(padded, blank);
    });

    movers.vacant.clear();
    for (u32 slot = padded; slot > count; --slot) movers.vacant.push_back(slot - 1);
    movers.awake_lanes.assign(padded / width, 0);
    movers.awake = 0;
    state.census.solid_categories = state.census.solid_masks = 0;
    state.census.shared_bits = ~0U;
    for (u32 slot = 0; slot < count; ++slot) {
        Entry<T>& entry = state.registry[movers.bodies[slot]];
        entry.where = slot;
        state.census.admit(entry.role);
        if (!movers[slot].is(mover_asleep)) movers.count_awake(slot, true);
    }

    const auto renumber = [&](Side& side) {
        for (u32 lane = 0; lane < width; ++lane) side.set(lane, new_slots[side[lane]]);
    };
    for (Batch<T>& batch : state.ball_pairs.batches) renumber(batch.a), renumber(batch.b);
    for (Batch<T>& batch : state.wall_pairs.batches) renumber(batch.a);
    state.list.disorder = 0;
}

} // namespace carom::detail::inline CAROM_ABI
