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
        adopt_ranks(0, size, [&](u32 rank) { place_rest(grid.items[rank]); });
        built_forest = forest.live;
    }

    /// True if the grid's first layer has discs as large as this.
    [[nodiscard]] bool suits_grid(T radius) const {
        return !grid.layers.empty() && twice(radius) <= grid.layers[0].thickness;
    }

    /// Moves an item to a disc, if the grid has it and can keep it where it is.
    bool try_rewrite(u32 item, const Disc<T>& disc) {
        bounds.include(disc.box());
        return places[item] < in_forest && grid.rewrite(places[item], disc);
    }

    /// Moves items that it has to their `discs`, which suit the grid. A few go to the forest. If there are many, it is
    /// quicker to sort them into the grid's later layers, and those are also quicker to search.
    void put_many(const Buffer<u32>& items, const DiscColumns<T>& discs, GridBuilder<T>& builder,
                  FunctionRef<FilterBits(u32)> filter_bits) {
        const auto plant = [&](u32 item, const Disc<T>& disc) { put(item, disc, disc.box(), filter_bits(item)); };
        if (items.empty() || !are_worth_a_layer(items.size())) {
            for (const u32 item : items) plant(item, discs[item]);
            return settle();
        }
        for (const u32 item : items) {
            CAROM_ASSERT(has(item), "the item is not in this set");
            remove(item);
        }
        grid.dissolve_later_layers();
        u32 rank = grid.items.size();
        grid.resize(rank + items.size());
        for (const u32 item : items) {
            grid.discs.set(rank, discs[item]);
            grid.items[rank++] = item;
        }
        const u32 begin = grid.layers[0].end;
        const u32 end = builder.add_layers(grid, begin);
        size = size + items.size() - (rank - end);
        adopt_ranks(begin, end, [&](u32 left) { plant(grid.items[left], grid.discs[left]); });
    }

    [[nodiscard]] bool has(u32 item) const { return item < places.size() && places[item] != none; }

    void remove(u32 item) {
        if (!has(item)) return;
        const u32 place = std::exchange(places[item], none);
        place < in_forest ? grid.remove(place) : forest.remove(place - in_forest);
        --size;
    }

    /// Adds or moves an item that lies within the disc, the box and the slab. Call `settle` after any number of these.
    void put(u32 item, const Disc<T>& disc, const Box<T>& box, FilterBits filter_bits, const Slab<T>& slab = {}) {
        const typename BoxForest<T>::Entry entry{box, filter_bits, item, slab};
        bounds.include(box);
        if (has(item)) {
            const u32 place = places[item];
            if (place < in_forest ? grid.rewrite(place, disc) : forest.rewrite(place - in_forest, entry)) return;
            remove(item);
        }
        places.extend(item + 1, none);
        forest.add(entry, places);
        ++size;
    }
    void put(u32 item, const Capsule<T>& shape, FilterBits filter_bits) {
        put(item, shape.disc(), shape.box(), filter_bits);
    }

    CAROM_INLINE void settle() { forest.settle(places); }

    /// The same, for items that the next step will move anyway. It lets more of them wait.
    CAROM_INLINE void settle_for_now() {
        forest.settle(places, greater(tuning::most_waiting_boxes, size / tuning::items_per_waiting_box));
    }

    /// True if the item's bounds, widened by `margin`, hold the shape.
    [[nodiscard]] CAROM_INLINE bool covers(u32 item, const Capsule<T>& shape, T margin) const {
        CAROM_ASSERT(has(item), "the item is not in this set");
        const u32 place = places[item];
        if (place >= in_forest) return forest.covers(place - in_forest, shape, margin);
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

private:
    [[nodiscard]] bool are_worth_a_layer(u32 items) const {
        const u32 resorted = grid.items.size() - grid.layers[0].end + items;
        return resorted >= tuning::least_layer_discs && resorted / tuning::sorted_discs_per_planted <= items;
    }

    // Notes the places of the ranks from `begin` to `end`, which the builder has just sorted. It calls
    // `place_rest(rank)` for those after them, and then drops those.
    template <class PlaceRest> void adopt_ranks(u32 begin, u32 end, const PlaceRest& place_rest) {
        for (const GridLayer<T>& layer : grid.layers) bounds.include(layer.bounds);
        const u32* const items = grid.items.data();
        u32* const place = places.data();
        for (u32 rank = begin; rank < end; ++rank) place[items[rank]] = rank;
        for (u32 rank = end; rank < grid.items.size(); ++rank) {
            place[items[rank]] = none;
            place_rest(rank);
        }
        grid.resize(end);
        settle();
    }
};

} // namespace carom::detail::inline CAROM_ABI
