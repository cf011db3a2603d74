// Puts the sims in the order of the broadphase, so that neighbours in space are neighbours in memory.
#pragma once

#include <carom/detail/core/arena.hpp>
#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Order matters only to sims that meet each other or overflow the cache. Otherwise it is enough to keep most slots
/// in use.
template <Scalar T> bool sorting_pays(const State<T>& state) {
    const u32 slot_count = state.sims.size();
    const bool matters = slot_count > tuning::cached_bodies || state.features.sims_may_meet();
    return slot_count > tuning::flat_grid_size &&
           ((matters && state.pair_status.disorder >= slot_count / 4 * tuning::quarters_to_sort) ||
            state.sims.vacant.size() > slot_count / tuning::slots_per_vacancy);
}

/// Also drops vacant slots. The broadphase must be built again afterward, and the pair lists only keep their impulses.
template <Scalar T> CAROM_NOINLINE void sort_sims(State<T>& state, Arena& arena) {
    BodySims<T>& sims = state.sims;
    Arena::Scope memory(arena);
    u32* const old_slots = memory.borrow<u32>(sims.size()); // by new slot
    u32* const new_slots = memory.borrow<u32>(sims.size()); // by old slot
    std::memset(new_slots, 0, sims.size() * sizeof(u32));
    u32 count = 0;
    for (const Buffer<u32>* items : {&state.sim_proxies.grid.items, &state.sim_proxies.forest.items})
        for (const u32 slot : *items)
            if (slot != none) {
                new_slots[slot] = count;
                old_slots[count++] = slot;
            }
    CAROM_ASSERT(count == sims.awake + sims.asleep, "the broadphase must hold every sim");

    const u32 padded = (count + width - 1) / width * width;
    sims.each_column([&]<class Element>(Buffer<Element>& column, const Element& blank) {
        Arena::Scope column_memory(arena);
        auto* const sorted = column_memory.borrow<Element>(count);
        const Element* const unsorted = column.data();
        for (u32 slot = 0; slot < count; ++slot)
            std::memcpy(sorted + slot, unsorted + old_slots[slot], sizeof(Element));
        std::memcpy(column.data(), sorted, count * sizeof(Element));
        column.resize(count);
        column.extend(padded, blank);
    });

    sims.vacant.clear();
    for (u32 slot = padded; slot > count; --slot) sims.vacant.push_back(slot - 1);
    sims.awake_lanes.assign(padded / width, 0);
    sims.awake = 0;
    state.features.solid_categories = state.features.solid_masks = 0;
    state.features.shared_bits = ~0U;
    for (u32 slot = 0; slot < count; ++slot) {
        Entry<T>& entry = state.registry[sims.bodies[slot]];
        entry.where = slot;
        state.features.admit(entry.filter);
        if (!sims[slot].is(sim_asleep)) sims.count_awake(slot, true);
    }

    const auto renumber = [&](Side& side) {
        for (u32 lane = 0; lane < width; ++lane) side.set(lane, new_slots[side[lane]]);
    };
    for (Batch<T>& batch : state.ball_pairs.batches) renumber(batch.a), renumber(batch.b);
    for (Batch<T>& batch : state.wall_pairs.batches) renumber(batch.a);
    state.pair_status.disorder = 0;
}

} // namespace carom::detail::inline CAROM_ABI
