// The part of store/validate/safety.hpp that checks one set of the broadphase.
#pragma once

#include <carom/detail/broadphase/spatial_index.hpp>
#include <carom/detail/store/validate/checklist.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> bool is_between(T value, Exactly<T> low, Exactly<T> high) {
    return is_finite(value) && low <= value && value <= high;
}
template <Scalar T> bool is_amount(T value) { return is_finite(value) && value >= 0; }
template <Scalar T> bool is_finite_vector(Vec2<T> vector) { return is_finite(vector.x) && is_finite(vector.y); }

/// An item's bounds become the region of a search, which would run off the end of a grid if it were inside out. An
/// overflow may leave them infinite or NaN, which is harmless.
template <Scalar T> bool is_inside_out(const Box<T>& box) { return box.low.x > box.high.x || box.low.y > box.high.y; }

/// A search needs cell numbers that rise with the coordinates, and that are exact in T.
template <Scalar T> bool has_safe_shape(const GridLayer<T>& layer) {
    constexpr u32 most = 1U << 24U;
    constexpr GridLayer<T> one_cell;
    return is_finite_vector(layer.origin) && is_amount(layer.thickness) && is_amount(twice(layer.per_strip)) &&
           is_amount(layer.reach) && layer.columns >= one_cell.columns && layer.columns <= most && layer.strips >= 1 &&
           layer.strips <= most && (layer.per_strip > 0 || (layer.columns == one_cell.columns && layer.strips == 1));
}

/// Returns true if the layers and their cells share out the ranks in order. It does not read `cells`.
template <Scalar T> bool is_safe_grid(const StripGrid<T>& grid) {
    const u32 ranks = grid.items.size();
    if (grid.discs.x.size() != ranks || grid.discs.y.size() != ranks || grid.discs.radius.size() != ranks) return false;
    u32 rank = 0;
    u64 last_cell = 0;
    for (const GridLayer<T>& layer : grid.layers) {
        if (!has_safe_shape(layer) || layer.first_cell < last_cell) return false;
        last_cell = layer.first_cell + u64{layer.columns} * (layer.strips + 1);
        if (last_cell >= grid.starts.size()) return false;
        const u32* const starts = &grid.starts[layer.first_cell];
        if (layer.begin != rank || starts[0] != rank) return false;
        for (u32 cell = 0; cell < layer.cells(); ++cell) {
            if (starts[cell + 1] < rank || starts[cell + 1] > ranks) return false;
            rank = starts[cell + 1];
        }
        if (layer.end != rank || layer.end == layer.begin) return false;
    }
    for (const T radius : grid.discs.radius)
        if (radius < 0) return false;
    return rank == ranks;
}

/// A search goes into any lane that has filter bits, so the lanes past the last child must have none.
template <Scalar T> bool has_safe_branches(const BoxForest<T>& forest, const BoxTree& tree) {
    u32 children = tree.leaves;
    for (u32 level = 0; level < tree.levels; ++level) {
        for (u32 child = children; child % width != 0; ++child)
            if (forest.branches[tree.first_branch[level] + child / width].filter_bits[child % width] != 0) return false;
        children = tree.first_branch[level + 1] - tree.first_branch[level];
    }
    return true;
}

/// Returns true if the trees fit the leaves and the branches, and no search can find a removed entry. Of each tree it
/// reads only `leaves`.
template <Scalar T> bool is_safe_forest(const BoxForest<T>& forest) {
    const u32 entries = forest.items.size();
    if (entries >= in_forest || forest.leaves.size() != (entries + width - 1) / width) return false;
    u32 leaves = 0;
    u32 branches = 0;
    for (const BoxTree& given : forest.trees) {
        if (given.leaves == 0 || given.leaves > entries / width - leaves) return false;
        const BoxTree tree = BoxTree::shaped(leaves, given.leaves, branches);
        leaves += tree.leaves;
        branches = tree.first_branch[tree.levels];
        if (branches > forest.branches.size() || !has_safe_branches(forest, tree)) return false;
    }
    for (u32 entry = 0; entry < forest.leaves.size() * width; ++entry) {
        const bool live = entry < entries && forest.items[entry] != none;
        if (live ? is_inside_out(forest.box(entry)) : forest.leaves[entry / width].filter_bits[entry % width] != 0)
            return false;
    }
    return branches == forest.branches.size();
}

/// The grid and the forest together must hold each item of the set once. It reads `places` only to learn which items
/// those are.
template <Scalar T> bool is_safe_index(const SpatialIndex<T>& index) {
    if (!is_safe_grid(index.grid) || !is_safe_forest(index.forest) || index.grid.items.size() >= in_forest)
        return false;
    for (const T edge : {index.bounds.low.x, index.bounds.low.y, index.bounds.high.x, index.bounds.high.y})
        if (!is_finite(edge) && !is_finite(1 / edge)) return false; // a NaN here would never go away
    Checklist seen(index.places.size());
    for (const Buffer<u32>* items : {&index.grid.items, &index.forest.items})
        for (const u32 item : *items)
            if (item != none && !(index.has(item) && seen.tick(item))) return false;
    return seen.count() == index.size && (index.size == 0 || !is_inside_out(index.bounds));
}

} // namespace carom::detail::inline CAROM_ABI
