// One set of the broadphase: a strip grid for the bulk of its items, and a forest of boxes for the rest.
#pragma once

#include <carom/detail/broadphase/box_forest.hpp>
#include <carom/detail/broadphase/grid_builder.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Items are small integers. It is right after every edit, and searching never changes it.
template <Scalar T> struct SpatialIndex {
    StripGrid<T> grid;
    BoxForest<T> forest;
    Buffer<u32> places; // by item: its rank, or `in_forest` plus its entry, or `none`
    Box<T> bounds;      // of every item since the last build
    u32 size = 0;
    u32 built_forest = 0; // items that the last build left to the forest

    /// Starts afresh with disc i as item i. `place_rest(item)` may `put` each one that the grid does not take.
    template <class PlaceRest>
    void build(const DiscColumns<T>& discs, GridBuilder<T>& builder, const PlaceRest& place_rest) {
        size = builder.build(grid, discs, places);
        // Items that were added in bulk have waited in the forest, which does not need that much memory again.
        if (forest.live > 1024 && forest.live > size / 2 + 4 * built_forest) forest = {};
        forest.clear();
        places.resize(discs.size());
        bounds = {};
        for (const GridLayer<T>& layer : grid.layers) bounds.include(layer.bounds);
        const u32 ranks = size;
        const u32* const items = grid.items.data();
        u32* const place = places.data();
        for (u32 rank = 0; rank < ranks; ++rank) place[items[rank]] = rank;
        for (u32 left = ranks; left < discs.size(); ++left) {
            place[items[left]] = none;
            place_rest(items[left]);
        }
        grid.items.resize(ranks), grid.cells.resize(ranks), grid.discs.resize(ranks);
        settle();
        built_forest = forest.live;
    }

    [[nodiscard]] bool has(u32 item) const { return item < places.size() && places[item] != none; }

    void remove(u32 item) {
        if (!has(item)) return;
        const u32 place = std::exchange(places[item], none);
        place < in_forest ? grid.remove(place) : forest.remove(place - in_forest);
        --size;
    }

    /// Adds or moves an item that lies within both the disc and the box. Call `settle` after any number of these.
    void put(u32 item, const Disc<T>& disc, const Box<T>& box, FilterBits filter_bits) {
        bounds.include(box);
        if (has(item)) {
            const u32 place = places[item];
            if (place < in_forest ? grid.rewrite(place, disc) : forest.rewrite(place - in_forest, box, filter_bits))
                return;
            remove(item);
        }
        places.extend(item + 1, none);
        forest.add({box, filter_bits, item}, places);
        ++size;
    }
    void put(u32 item, const Capsule<T>& shape, FilterBits filter_bits) {
        put(item, shape.disc(), shape.box(), filter_bits);
    }

    CAROM_INLINE void settle() { forest.settle(places); }

    /// True if the item's bounds, widened by `margin`, hold the shape.
    [[nodiscard]] CAROM_INLINE bool covers(u32 item, const Capsule<T>& shape, T margin) const {
        CAROM_ASSERT(has(item), "the item is not in this set");
        const u32 place = places[item];
        if (place >= in_forest) return forest.box(place - in_forest).widened(margin).holds(shape.box());
        const Disc<T> disc = grid.discs[place];
        const T room = disc.radius + margin - shape.radius;
        return greater(length_squared(shape.a - disc.center), length_squared(shape.b - disc.center)) <=
               mul(room, magnitude(room));
    }

    /// Grows the item's bounds to hold the shape too.
    CAROM_NOINLINE void grow(u32 item, const Capsule<T>& shape, FilterBits filter_bits) {
        const u32 place = places[item];
        Box<T> box = place < in_forest ? grid.discs[place].box() : forest.box(place - in_forest);
        box.include(shape.box());
        put(item, place < in_forest ? enclosing(grid.discs[place], shape.disc()) : Disc<T>{}, box, filter_bits);
        settle();
    }

    /// A capsule round the item's bounds.
    [[nodiscard]] Capsule<T> extent(u32 item) const {
        CAROM_ASSERT(has(item), "the item is not in this set");
        const u32 place = places[item];
        return place < in_forest ? capsule_around(grid.discs[place]) : capsule_around(forest.box(place - in_forest));
    }

    /// Calls `visit(item)` once for each item found, until it returns false.
    template <class Visit> CAROM_INLINE bool search_inline(const QueryVolume<T>& volume, const Visit& visit) const {
        return grid.search(volume, [&](u32 rank) CAROM_INLINE_LAMBDA { return visit(grid.items[rank]); }) &&
               forest.search(volume, visit);
    }

    /// Lists the items found, with no branch on each.
    CAROM_INLINE void collect(const QueryVolume<T>& volume, Buffer<u32>& found) const {
        found.resize(size + 1);
        u32* const items = found.data();
        u32 count = 0;
        grid.scan(volume, [&](u32 first, u32 hits) CAROM_INLINE_LAMBDA {
            count += list_lanes(items + count, hits, first);
            return true;
        });
        for (u32 index = 0; index < count; ++index) items[index] = grid.items[items[index]];
        found.resize(count);
        forest.search(volume, [&found](u32 item) {
            found.push_back(item);
            return true;
        });
    }

    /// The same as `search_inline`, compiled once.
    CAROM_NOINLINE bool search(const QueryVolume<T>& volume, FunctionRef<bool(u32)> visit) const {
        return search_inline(volume, visit);
    }

    /// The same, for a visitor that wants them all.
    template <class Visit> void each(const Capsule<T>& region, FilterBits filter_bits, const Visit& visit) const {
        if (size == 0) return;
        search(QueryVolume<T>(region, filter_bits), [&](u32 item) {
            visit(item);
            return true;
        });
    }
};

} // namespace carom::detail::inline CAROM_ABI
