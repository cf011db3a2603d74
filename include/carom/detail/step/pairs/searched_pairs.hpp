// Finds pairs by searching round one body at a time: for big and fast sims, for walls, and for patches.
#pragma once

#include <carom/detail/broadphase/grid_join.hpp>
#include <carom/detail/step/pairs/phase.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_INLINE bool is_ball_pair(const State<T>& state, u32 a, u32 b) {
    return state.sims.fat_bounds[a].meets(state.sims.fat_bounds[b]) && state.sims_collide(a, b);
}

template <Scalar T> CAROM_NOINLINE bool is_wall_pair(const State<T>& state, u32 slot, u32 index, T dt) {
    const Collider<T>& collider = state.geometry.colliders[index];
    return collider.is(collider_active) && reaches(collider.wall, state.sims.fat_bounds[slot], dt) &&
           state.sim_collides_with(slot, index);
}

/// True if a circle's centre lies inside another circle that is not much smaller.
template <Scalar T> CAROM_INLINE bool is_buried_in(const Disc<T>& own, const Disc<T>& other) {
    return length_squared(own.center - other.center) < square(other.radius) &&
           mul(other.radius, tuning::clump_radius_ratio<T>) >= own.radius;
}

/// Calls `found(other)` for a sim's partners of a rank below `rank_end` or from forest entry `first_entry` on. It stops
/// short if the list is full, or if the sim proves to be in a clump, where it would have as many partners as there are
/// sims.
template <Scalar T>
void find_partners(PairPhase<T>& phase, u32 slot, u32 rank_end, u32 first_entry, FunctionRef<void(u32)> found) {
    const State<T>& state = phase.state;
    if (state.features.shared_bits == 0 && !state.features.may_meet(state.sim_filter(slot))) return;
    const QueryVolume<T> volume(capsule_around(state.sims.fat_bounds[slot]), state.struck_bits(slot));
    u32 buried_in = 0;
    const auto visit = [&](u32 other) {
        if (other == slot || !is_ball_pair(state, slot, other)) return true;
        if (state.pair_status.ball_pairs >= state.settings.max_pairs) return false;
        found(other);
        if (is_buried_in(state.sims[slot].disc(), state.sims[other].disc())) ++buried_in;
        return buried_in < tuning::clump_depth;
    };
    const StripGrid<T>& grid = state.sim_proxies.grid;
    const bool whole = grid.search(volume, [&](u32 rank) { return rank >= rank_end || visit(grid.items[rank]); }) &&
                       state.sim_proxies.forest.search(volume, visit, first_entry);
    if (!whole) phase.refuse(1);
}

/// Calls `found(slot)` for each sim that a collider is paired with.
template <Scalar T, class Found> void find_sims_at(const State<T>& state, u32 collider, T dt, const Found& found) {
    const Capsule<T> region = state.geometry.colliders[collider].wall.swept(dt, state.sim_proxies.bounds);
    state.sim_proxies.each(region, solid_bits(state.collider_filter(collider).struck()), [&](u32 slot) {
        if (is_wall_pair(state, slot, collider, dt)) found(slot);
    });
}

/// Calls `found(collider)` for each collider of the solid colliders, or of their forest, that a sim is paired with.
template <Scalar T, class Set, class Found>
void find_colliders_at(const State<T>& state, u32 slot, T dt, const Set& among, const Found& found) {
    among.search(QueryVolume<T>(capsule_around(state.sims.fat_bounds[slot]), solid_bits(~0U)), [&](u32 collider) {
        if (is_wall_pair(state, slot, collider, dt)) found(collider);
        return true;
    });
}

/// The pairs with a sim outside the grid's first layer. A forest entry looks only at those after it, so a clump
/// becomes a chain of neighbours, and no body is everyone's partner.
template <Scalar T> void find_tail_ball_pairs(PairPhase<T>& phase, PairColumns& pairs) {
    const SpatialIndex<T>& index = phase.state.sim_proxies;
    const auto search = [&](u32 slot, u32 rank_end, u32 first_entry) {
        find_partners(phase, slot, rank_end, first_entry, [&](u32 other) {
            pairs.add(slot, other);
            ++phase.state.pair_status.ball_pairs;
        });
    };
    pairs.clear();
    for (u32 rank = index.grid.layers.empty() ? 0 : index.grid.layers[0].end; rank < index.grid.items.size(); ++rank)
        search(index.grid.items[rank], rank, none);
    for (u32 entry = 0; entry < index.forest.items.size(); ++entry)
        if (index.forest.items[entry] != none) search(index.forest.items[entry], none, entry + 1);
}

/// The pairs of the sims' grid with the grid of the solid colliders.
template <Scalar T> void join_grids(const State<T>& state, T dt, PairColumns& pairs) {
    const StripGrid<T>& moving = state.sim_proxies.grid;
    const StripGrid<T>& fixed = state.solid_colliders.grid;
    for (const GridLayer<T>& layer : fixed.layers) join_layer(fixed, layer, moving.discs, pairs.a, pairs.b);
    // The join gives ranks. This turns them into slots and colliders, and keeps the true pairs.
    const u32 count = pairs.a.size();
    for (u32 index = 0; index < count; ++index) {
        pairs.a[index] = moving.items[pairs.a[index]];
        pairs.b[index] = fixed.items[pairs.b[index]];
    }
    u32 kept = 0;
    for (u32 index = 0; index < count; ++index) {
        if (const u32 later = pairs.b[lesser(index + tuning::disc_prefetch_lead, count - 1)]; later != none) {
            CAROM_PREFETCH(&state.geometry.colliders[later]);
            CAROM_PREFETCH(&state.geometry.colliders[later].flags);
        }
        const u32 slot = pairs.a[kept] = pairs.a[index];
        const u32 collider = pairs.b[kept] = pairs.b[index];
        kept += collider != none && is_wall_pair(state, slot, collider, dt) ? 1U : 0U;
    }
    pairs.a.resize(kept), pairs.b.resize(kept);
}

/// All the wall pairs. A few colliders search for their sims. With many, the two grids are joined, and each forest is
/// searched from whichever side has fewer.
template <Scalar T> CAROM_NOINLINE void find_wall_pairs(const PairPhase<T>& phase, PairColumns& pairs) {
    const State<T>& state = phase.state;
    const T dt = phase.step.dt;
    const SpatialIndex<T>& fixed = state.solid_colliders;
    const u32 worthwhile = state.sim_proxies.size / tuning::sims_per_wall_search;
    Buffer<u32>& colliders = phase.work.nearby_colliders;
    const auto search_from_sims = [&](const Buffer<u32>& items, const auto& among) {
        for (const u32 slot : items)
            if (slot != none)
                find_colliders_at(state, slot, dt, among, [&](u32 collider) { pairs.add(slot, collider); });
    };
    pairs.clear();
    if (state.list_colliders_among_sims(fixed, worthwhile, colliders)) {
        for (const u32 collider : colliders)
            find_sims_at(state, collider, dt, [&](u32 slot) { pairs.add(slot, collider); });
        return;
    }
    join_grids(state, dt, pairs);
    search_from_sims(state.sim_proxies.forest.items, fixed);
    if (!state.list_colliders_among_sims(fixed.forest, worthwhile, colliders)) {
        search_from_sims(state.sim_proxies.grid.items, fixed.forest);
        return;
    }
    for (const u32 collider : colliders)
        find_sims_at(state, collider, dt, [&](u32 slot) {
            if (state.sim_proxies.places[slot] < in_forest) pairs.add(slot, collider);
        });
}

} // namespace carom::detail::inline CAROM_ABI
