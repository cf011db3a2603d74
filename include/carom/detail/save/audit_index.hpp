// Checks a set of the broadphase that was read from a cache, and works out the fields that the cache leaves out.
#pragma once

#include <carom/detail/broadphase/spatial_index.hpp>
#include <carom/detail/save/checklist.hpp>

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
template <Scalar T> bool has_sound_shape(const GridLayer<T>& layer) {
    constexpr u32 most = 1U << 24U;
    constexpr GridLayer<T> one_cell;
    return is_finite_vector(layer.origin) && is_amount(layer.thickness) && is_amount(twice(layer.per_strip)) &&
           is_amount(layer.reach) && layer.columns >= one_cell.columns && layer.columns <= most && layer.strips >= 1 &&
           layer.strips <= most && (layer.per_strip > 0 || (layer.columns == one_cell.columns && layer.strips == 1));
}

/// Also fills `cells`.
template <Scalar T> bool audit_grid(StripGrid<T>& grid) {
    const u32 ranks = grid.items.size();
    if (grid.discs.x.size() != ranks || grid.discs.y.size() != ranks || grid.discs.radius.size() != ranks) return false;
    grid.cells.resize(ranks);
    u32 rank = 0;
    u64 last_cell = 0;
    for (const GridLayer<T>& layer : grid.layers) {
        if (!has_sound_shape(layer) || layer.first_cell < last_cell) return false;
        last_cell = layer.first_cell + u64{layer.columns} * (layer.strips + 1);
        if (last_cell >= grid.starts.size()) return false;
        const u32* const starts = &grid.starts[layer.first_cell];
        if (layer.begin != rank || starts[0] != rank) return false;
        for (u32 cell = 0; cell < layer.cells(); ++cell) {
            if (starts[cell + 1] < rank || starts[cell + 1] > ranks) return false;
            while (rank < starts[cell + 1]) grid.cells[rank++] = cell;
        }
        if (layer.end != rank || layer.end == layer.begin) return false;
    }
    for (const T radius : grid.discs.radius)
        if (radius < 0) return false;
    return rank == ranks;
}

/// A search goes into any lane that has a group, so the lanes past the last child must have none.
template <Scalar T> bool has_sound_branches(const BoxForest<T>& forest, const BoxTree& tree) {
    u32 children = tree.leaves;
    for (u32 level = 0; level < tree.levels; ++level) {
        for (u32 child = children; child % width != 0; ++child)
            if (forest.branches[tree.first_branch[level] + child / width].filter_bits[child % width] != 0) return false;
        children = tree.first_branch[level + 1] - tree.first_branch[level];
    }
    return true;
}

/// Also works out the shapes of the trees, `planted` and `live`.
template <Scalar T> bool audit_forest(BoxForest<T>& forest) {
    const u32 entries = forest.items.size();
    if (entries >= in_forest || forest.leaves.size() != (entries + width - 1) / width) return false;
    u32 leaves = 0;
    u32 branches = 0;
    for (BoxTree& tree : forest.trees) {
        if (tree.leaves == 0 || tree.leaves > entries / width - leaves) return false;
        tree = BoxTree::shaped(leaves, tree.leaves, branches);
        leaves += tree.leaves;
        branches = tree.first_branch[tree.levels];
        if (branches > forest.branches.size() || !has_sound_branches(forest, tree)) return false;
    }
    forest.planted = leaves * width;
    forest.live = 0;
    for (u32 entry = 0; entry < forest.leaves.size() * width; ++entry) {
        const bool live = entry < entries && forest.items[entry] != none;
        if (live ? is_inside_out(forest.box(entry)) : forest.leaves[entry / width].filter_bits[entry % width] != 0)
            return false;
        forest.live += live ? 1 : 0;
    }
    return branches == forest.branches.size();
}

/// `places` and `size` still tell which items the restored bodies need. The cache must hold each of them once.
template <Scalar T> bool audit_index(SpatialIndex<T>& index) {
    if (!audit_grid(index.grid) || !audit_forest(index.forest) || index.grid.items.size() >= in_forest) return false;
    for (const T edge : {index.bounds.low.x, index.bounds.low.y, index.bounds.high.x, index.bounds.high.y})
        if (!is_finite(edge) && !is_finite(1 / edge)) return false; // a NaN here would never go away
    Checklist seen(index.places.size());
    u32 count = 0;
    const auto place_each = [&](const Buffer<u32>& items, u32 first_place) {
        for (u32 position = 0; position < items.size(); ++position) {
            const u32 item = items[position];
            if (item == none) continue;
            if (!index.has(item) || !seen.tick(item)) return false;
            index.places[item] = first_place + position;
            ++count;
        }
        return true;
    };
    return place_each(index.grid.items, 0) && place_each(index.forest.items, in_forest) && count == index.size &&
           (count == 0 || !is_inside_out(index.bounds));
}

} // namespace carom::detail::inline CAROM_ABI
