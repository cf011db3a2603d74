// The last stage of reading a cache: checking that the state is safe, and then deriving what the cache leaves out.
#pragma once

#include <carom/detail/store/read.hpp>
#include <carom/detail/store/validate/joints.hpp>
#include <carom/detail/store/validate/safety.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Returns the first part that is not safe, or null. The words end up in the message of `load`, which games may match,
/// so "rosters" stands for the body lists and "movers" for the sims.
template <Scalar T> const char* first_unsafe_part(const State<T>& state) {
    if (!has_safe_body_lists(state)) return "rosters";
    if (!has_safe_sims(state)) return "movers";
    if (!has_safe_marks(state)) return "marks";
    if (!has_safe_broadphase(state)) return "broadphase sets";
    if (!has_safe_pair_lists(state)) return "pair lists";
    if (!has_safe_contacts(state)) return "contacts";
    if (!has_safe_measures(state)) return "times and margins";
    if (!has_safe_rig_islands(state)) return "islands for its joints and drags";
    return nullptr;
}

/// The lists come from the cache, but each entry's bits still say which lists its restored body needs. A body ends up
/// on a list if either of them puts it there.
template <Scalar T> void merge_body_lists(Registry<T>& registry) {
    for (u8 number = 0; number < body_list_count; ++number) {
        const auto list = static_cast<BodyList>(number);
        Checklist listed(registry.entries.size());
        static_cast<void>(listed.tick_each(registry.lists[list]));
        for (u32 body = 0; body < registry.entries.size(); ++body) {
            if (registry.is_on(list, body) && !listed.has(body)) registry.lists[list].push_back(body);
            if (listed.has(body)) registry[body].lists |= static_cast<u8>(1U << number);
        }
    }
}

template <Scalar T> void derive_cells(StripGrid<T>& grid) {
    grid.cells.resize(grid.items.size());
    for (const GridLayer<T>& layer : grid.layers) {
        const u32* const starts = &grid.starts[layer.first_cell];
        for (u32 cell = 0; cell < layer.cells(); ++cell)
            for (u32 rank = starts[cell]; rank < starts[cell + 1]; ++rank) grid.cells[rank] = cell;
    }
}

template <Scalar T> void derive_trees(BoxForest<T>& forest) {
    u32 leaves = 0;
    u32 branches = 0;
    for (BoxTree& tree : forest.trees) {
        tree = BoxTree::shaped(leaves, tree.leaves, branches);
        leaves += tree.leaves;
        branches = tree.first_branch[tree.levels];
    }
    forest.planted = leaves * width;
    forest.live = 0;
    for (const u32 item : forest.items) forest.live += item != none ? 1 : 0;
}

template <Scalar T> void derive_places(SpatialIndex<T>& index) {
    for (u32 rank = 0; rank < index.grid.items.size(); ++rank)
        if (const u32 item = index.grid.items[rank]; item != none) index.places[item] = rank;
    for (u32 entry = 0; entry < index.forest.items.size(); ++entry)
        if (const u32 item = index.forest.items[entry]; item != none) index.places[item] = in_forest + entry;
}

/// Fills in the fields that the cache leaves out. The state must have no unsafe part.
template <Scalar T> void derive_uncached(State<T>& state) {
    // Adding a hinge woke it, but the cache may have put it back to sleep.
    for (u32 body = 0; state.features.hinges > 0 && body < state.registry.entries.size(); ++body)
        if (is_hinge(state, state.registry[body]) && !needs_driving(state, body))
            state.registry[body].lists &= static_cast<u8>(~(1U << driven_list));
    merge_body_lists(state.registry);
    for (u32 slot = 0; slot < state.sims.size(); ++slot)
        if (!state.sims[slot].is(sim_vacant)) state.features.admit(state.sim_filter(slot));
    for (Marks* marks : {&state.sims.marks, &state.geometry.marks})
        for (const u32 index : marks->marked) marks->kinds |= marks->of[index];
    for (SpatialIndex<T>* index : {&state.sim_proxies, &state.solid_colliders, &state.sensor_colliders}) {
        derive_cells(index->grid);
        derive_trees(index->forest);
        derive_places(*index);
    }
}

} // namespace carom::detail::inline CAROM_ABI
