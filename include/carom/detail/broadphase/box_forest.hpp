// The part of the broadphase that takes anything: big, long, far-off, crowded or newly edited items.
//
// New boxes wait in a short flat list. When that fills, it merges with the smaller trees into one new tree, like a
// carry in counting. A tree is built once, perfectly balanced and eight wide, and removal only blanks an entry. So
// nothing is ever rebalanced, no order of edits is a bad one, and a copy is a few flat arrays.
#pragma once

#include <carom/detail/broadphase/query_volume.hpp>
#include <carom/detail/core/function_ref.hpp>
#include <carom/detail/core/sort.hpp>
#include <carom/detail/simd/lane_bits.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Eight boxes.
template <Scalar T> struct BoxNode {
    T low_x[width], low_y[width], high_x[width], high_y[width];
    FilterBits filter_bits[width];

    [[nodiscard]] Box<T> box(u32 lane) const { return {{low_x[lane], low_y[lane]}, {high_x[lane], high_y[lane]}}; }
    void set(u32 lane, const Box<T>& bounds, FilterBits of) {
        low_x[lane] = bounds.low.x, low_y[lane] = bounds.low.y;
        high_x[lane] = bounds.high.x, high_y[lane] = bounds.high.y;
        filter_bits[lane] = of;
    }
    static BoxNode blank() {
        BoxNode node;
        for (u32 lane = 0; lane < width; ++lane) node.set(lane, {}, 0);
        return node;
    }

    [[nodiscard]] CAROM_INLINE u32 lanes_meeting(const QueryVolume<T>& volume) const {
        const WideVec<T> low{Wide<T>::load(low_x), Wide<T>::load(low_y)};
        const WideVec<T> high{Wide<T>::load(high_x), Wide<T>::load(high_y)};
        const u32 hits = ((low.x <= volume.box.high.x) & (low.y <= volume.box.high.y) & (high.x >= volume.box.low.x) &
                          (high.y >= volume.box.low.y))
                             .bits();
        if (hits == 0 || !volume.slanted()) return hits;
        const WideVec<T> extent = (high - low) * T(0.5) + Vec2<T>{volume.radius, volume.radius};
        const Wide<T> off_line = magnitude(cross((low + high) * T(0.5) - volume.start, volume.travel));
        return hits & (off_line <= dot(extent, Vec2<T>{magnitude(volume.travel.y), magnitude(volume.travel.x)}) *
                                       tuning::slanted_box_margin<T>)
                          .bits();
    }
};

/// A further bound on each of the eight entries of a leaf.
template <Scalar T> struct SlabNode {
    T normal_x[width], normal_y[width], offset[width], reach[width];

    [[nodiscard]] Slab<T> slab(u32 lane) const { return {{normal_x[lane], normal_y[lane]}, offset[lane], reach[lane]}; }
    void set(u32 lane, const Slab<T>& to) {
        normal_x[lane] = to.normal.x, normal_y[lane] = to.normal.y;
        offset[lane] = to.offset, reach[lane] = to.reach;
    }

    /// The lanes in which both ends of the volume lie to one side.
    [[nodiscard]] CAROM_INLINE u32 lanes_missing(const QueryVolume<T>& volume) const {
        const WideVec<T> normal{Wide<T>::load(normal_x), Wide<T>::load(normal_y)};
        const Wide<T> from = dot(normal, volume.start) - Wide<T>::load(offset);
        const Wide<T> to = from + dot(normal, volume.travel);
        const Wide<T> room =
            Wide<T>::load(reach) + (volume.radius + mul(taxicab(volume.start), twice(tuning::rounding_error<T>)));
        return (greater(lesser(from, to), -greater(from, to)) > room).bits();
    }
};

/// A run of leaves and the branches above them. The children of node n on a level are nodes 8n to 8n + 7 of the next.
struct BoxTree {
    static constexpr u32 most_levels = 11;

    u32 first_leaf = 0;
    u32 leaves = 0;
    u32 levels = 0;                     // of branches
    u32 first_branch[most_levels] = {}; // of each level, from the bottom; the entry after the root's ends the tree

    static BoxTree shaped(u32 first_leaf, u32 leaves, u32 first_branch) {
        BoxTree tree{first_leaf, leaves, 0, {first_branch}};
        for (u32 nodes = leaves; nodes > 1; ++tree.levels) {
            nodes = (nodes + width - 1) / width;
            tree.first_branch[tree.levels + 1] = tree.first_branch[tree.levels] + nodes;
        }
        return tree;
    }
};

/// Marks a place, the index's record of where an item is, as an entry of the forest.
inline constexpr u32 in_forest = 1U << 31U;

template <Scalar T> struct BoxForest {
    struct Entry {
        Box<T> box;
        FilterBits filter_bits;
        u32 item;
        Slab<T> slab{};
    };

    Buffer<BoxNode<T>> leaves, branches;
    Buffer<SlabNode<T>> slabs; // by leaf, as far as the last that has any
    Buffer<u32> items;         // by entry, which is 8 * leaf + lane; `none` once removed
    Buffer<BoxTree> trees;
    u32 planted = 0; // entries in trees; the rest wait
    u32 live = 0;
    Buffer<Entry> merging; // both are empty between calls
    Buffer<u64> keys;

    [[nodiscard]] Box<T> box(u32 entry) const { return leaves[entry / width].box(entry % width); }

    [[nodiscard]] Slab<T> slab(u32 entry) const {
        return entry / width < slabs.size() ? slabs[entry / width].slab(entry % width) : Slab<T>{};
    }

    [[nodiscard]] CAROM_NOINLINE bool covers(u32 entry, const Capsule<T>& shape, T margin) const {
        return box(entry).widened(margin).holds(shape.box()) && slab(entry).holds({shape.a, shape.radius - margin}) &&
               slab(entry).holds({shape.b, shape.radius - margin});
    }

    void clear() {
        leaves.clear(), branches.clear(), slabs.clear(), items.clear(), trees.clear();
        planted = live = 0;
    }

    /// Call `settle` after any number of these.
    void add(const Entry& entry, Buffer<u32>& places) {
        if (items.size() % width == 0) leaves.push_back(BoxNode<T>::blank());
        write(items.size(), entry);
        places[entry.item] = in_forest | items.size();
        items.push_back(entry.item);
        ++live;
    }

    void remove(u32 entry) {
        CAROM_ASSERT(items[entry] != none, "the entry was removed already");
        leaves[entry / width].set(entry % width, {}, 0);
        items[entry] = none;
        --live;
    }

    /// Changes an entry where it is, which only a waiting one allows.
    bool rewrite(u32 entry, const Entry& to) {
        if (entry >= planted) write(entry, to);
        return entry >= planted;
    }

    CAROM_INLINE void settle(Buffer<u32>& places, u32 most_waiting = tuning::most_waiting_boxes) {
        if (items.size() - planted > most_waiting || (planted > 0 && items.size() > 2 * live + most_waiting))
            merge(places);
    }

    /// Calls `visit(item)` for entries from `from` on, until it returns false.
    template <class Visit>
    CAROM_INLINE bool search(const QueryVolume<T>& volume, const Visit& visit, u32 from = 0) const {
        for (const BoxTree& tree : trees)
            if (!descend(tree, tree.levels, 0, volume, from, visit)) return false;
        for (u32 leaf = planted / width; leaf < leaves.size(); ++leaf)
            if (const u32 hits = entries_meeting(leaf, volume); hits != 0 && !report(leaf, hits, volume, from, visit))
                return false;
        return true;
    }

private:
    using Visitor = FunctionRef<bool(u32)>;

    void write(u32 entry, const Entry& to) {
        const u32 leaf = entry / width;
        leaves[leaf].set(entry % width, to.box, to.filter_bits);
        if (to.slab.normal != Vec2<T>{}) slabs.extend(leaf + 1, {});
        if (leaf < slabs.size()) slabs[leaf].set(entry % width, to.slab);
    }

    [[nodiscard]] CAROM_INLINE u32 entries_meeting(u32 leaf, const QueryVolume<T>& volume) const {
        const u32 hits = leaves[leaf].lanes_meeting(volume);
        return leaf < slabs.size() ? hits & ~slabs[leaf].lanes_missing(volume) : hits;
    }

    [[nodiscard]] bool report(u32 leaf, u32 hits, const QueryVolume<T>& volume, u32 from, Visitor visit) const {
        for (const u32 lane : EachBit{hits}) {
            const u32 entry = leaf * width + lane;
            if (entry >= from && (leaves[leaf].filter_bits[lane] & volume.filter_bits) != 0 && !visit(items[entry]))
                return false;
        }
        return true;
    }

    [[nodiscard]] bool descend(const BoxTree& tree, u32 level, u32 node, const QueryVolume<T>& volume, u32 from,
                               Visitor visit) const {
        if (level == 0)
            return report(tree.first_leaf + node, entries_meeting(tree.first_leaf + node, volume), volume, from, visit);
        const BoxNode<T>& branch = branches[tree.first_branch[level - 1] + node];
        for (const u32 lane : EachBit{branch.lanes_meeting(volume)}) {
            const u32 child = node * width + lane;
            const u64 end = u64{tree.first_leaf} * width + (u64{child + 1} << (3 * level));
            if (end > from && (branch.filter_bits[lane] & volume.filter_bits) != 0 &&
                !descend(tree, level - 1, child, volume, from, visit))
                return false;
        }
        return true;
    }

    CAROM_NOINLINE void merge(Buffer<u32>& places) {
        const bool mostly_blank = items.size() > 2 * live;
        while (!trees.empty() &&
               (mostly_blank || trees.back().leaves * width <= tuning::tree_merge_ratio * (items.size() - planted))) {
            const BoxTree tree = trees.pop_back();
            planted = tree.first_leaf * width;
            branches.resize(tree.first_branch[0]);
        }
        for (u32 entry = planted; entry < items.size(); ++entry)
            if (items[entry] != none)
                merging.push_back(
                    {box(entry), leaves[entry / width].filter_bits[entry % width], items[entry], slab(entry)});

        keys.resize(merging.size());
        for (u32 index = 0; index < keys.size(); ++index) keys[index] = index;
        order(keys.data(), keys.size());
        leaves.resize(planted / width);
        slabs.resize(lesser(slabs.size(), leaves.size()));
        items.resize(planted);
        live -= keys.size();
        for (const u64 key : keys) add(merging[static_cast<u32>(key)], places);
        if (keys.size() > width) plant();
        merging.clear(), keys.clear();
    }

    // Splits across the longer side, always between two whole subtrees.
    void order(u64* range, u32 count) {
        if (count <= width) return;
        Box<T> centers;
        for (u32 index = 0; index < count; ++index) {
            const Vec2<T> center = merging[static_cast<u32>(range[index])].box.center();
            centers.include({center, center});
        }
        const bool across_x = centers.size().x >= centers.size().y;
        for (u32 index = 0; index < count; ++index) {
            const auto entry = static_cast<u32>(range[index]);
            const Vec2<T> offset = merging[entry].box.center() - centers.low;
            const T distance = clamp(across_x ? offset.x : offset.y, 0, T(1e30));
            range[index] = u64{bits_of(static_cast<float>(distance))} << 32U | entry;
        }
        u32 subtree = width;
        while (u64{subtree} * width < count) subtree *= width;
        const u32 lower = ((count - 1) / subtree + 1) / 2 * subtree;
        partition_lowest(range, count, lower);
        order(range, lower);
        order(range + lower, count - lower);
    }

    void plant() {
        const BoxTree tree = BoxTree::shaped(planted / width, leaves.size() - planted / width, branches.size());
        branches.extend(tree.first_branch[tree.levels], BoxNode<T>::blank());
        const BoxNode<T>* children = &leaves[tree.first_leaf];
        u32 child_count = tree.leaves;
        for (u32 level = 0; level < tree.levels; ++level) {
            BoxNode<T>* const parents = &branches[tree.first_branch[level]];
            for (u32 child = 0; child < child_count; ++child) {
                Box<T> bounds;
                FilterBits filter_bits = 0;
                for (u32 lane = 0; lane < width; ++lane)
                    bounds.include(children[child].box(lane)), filter_bits |= children[child].filter_bits[lane];
                parents[child / width].set(child % width, bounds, filter_bits);
            }
            children = parents;
            child_count = tree.first_branch[level + 1] - tree.first_branch[level];
        }
        trees.push_back(tree);
        items.extend(leaves.size() * width, none);
        planted = items.size();
    }
};

} // namespace carom::detail::inline CAROM_ABI
