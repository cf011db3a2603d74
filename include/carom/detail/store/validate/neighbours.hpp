// The invariants of the broadphase, the pair lists and the overlaps. Each function returns true if its invariant holds,
// and may rely on those that come before it in the list of store/validate/invariants.hpp.
#pragma once

#include <carom/detail/store/validate/safety.hpp>
#include <carom/detail/store/validate/storage.hpp>

namespace carom::detail::inline CAROM_ABI {

/// `marked` lists every index that has a mark, and `kinds` is the union of the marks.
template <Scalar T> bool marks_are_listed(const State<T>& state) {
    for (const Marks* marks : {&state.sims.marks, &state.geometry.marks}) {
        u32 count = 0;
        u32 kinds = 0;
        for (const u8 mark : marks->of) {
            if (mark != 0) ++count;
            kinds |= mark;
        }
        if (count != marks->marked.size() || kinds != marks->kinds) return false;
    }
    return true;
}

template <Scalar T> bool cells_match(const StripGrid<T>& grid) {
    if (grid.cells.size() != grid.items.size()) return false;
    for (const GridLayer<T>& layer : grid.layers)
        for (u32 rank = layer.begin; rank < layer.end; ++rank) {
            const u32 cell = grid.cells[rank];
            const u32* const starts = &grid.starts[layer.first_cell];
            if (cell >= layer.cells() || rank < starts[cell] || rank >= starts[cell + 1]) return false;
        }
    return true;
}

template <Scalar T> bool trees_match(const BoxForest<T>& forest) {
    u32 leaves = 0;
    u32 branches = 0;
    for (const BoxTree& tree : forest.trees) {
        const BoxTree expected = BoxTree::shaped(leaves, tree.leaves, branches);
        if (tree.first_leaf != expected.first_leaf || tree.levels != expected.levels) return false;
        for (u32 level = 0; level <= tree.levels; ++level)
            if (tree.first_branch[level] != expected.first_branch[level]) return false;
        leaves += tree.leaves;
        branches = tree.first_branch[tree.levels];
    }
    u32 live = 0;
    for (const u32 item : forest.items) live += item != none ? 1 : 0;
    return forest.planted == leaves * width && forest.live == live && forest.merging.empty() && forest.keys.empty();
}

template <Scalar T> bool places_match(const SpatialIndex<T>& index) {
    for (u32 item = 0; item < index.places.size(); ++item) {
        const u32 place = index.places[item];
        if (place == none) continue;
        const Buffer<u32>& items = place < in_forest ? index.grid.items : index.forest.items;
        const u32 position = place < in_forest ? place : place - in_forest;
        if (position >= items.size() || items[position] != item) return false;
    }
    return true;
}

/// The fields of each set that a cache leaves out agree with those that it holds.
template <Scalar T> bool broadphase_lookups_match(const State<T>& state) {
    for (const SpatialIndex<T>* index : {&state.sim_proxies, &state.solid_colliders, &state.sensor_colliders})
        if (!cells_match(index->grid) || !trees_match(index->forest) || !places_match(*index)) return false;
    return true;
}

/// Each sim and each active collider has a proxy in the sets that its filter asks for, and nothing else has one.
template <Scalar T> bool proxies_are_in_their_sets(const State<T>& state) {
    for (u32 slot = 0; slot < state.sims.size(); ++slot)
        if (state.sim_proxies.has(slot) == state.sims[slot].is(sim_vacant)) return false;
    u32 solids = 0;
    u32 sensors = 0;
    for (u32 index = 0; index < state.geometry.colliders.size(); ++index) {
        const bool active = state.geometry.colliders[index].is(collider_active);
        const CollisionFilter filter = active ? state.collider_filter(index) : CollisionFilter{};
        const bool is_solid = active && !filter.sensor;
        const bool is_sensor = active && (filter.sensor || filter.sense_mask != 0);
        if (state.solid_colliders.has(index) != is_solid || state.sensor_colliders.has(index) != is_sensor)
            return false;
        if (is_solid) ++solids;
        if (is_sensor) ++sensors;
    }
    return state.sim_proxies.size == state.sims.awake + state.sims.asleep && state.solid_colliders.size == solids &&
           state.sensor_colliders.size == sensors;
}

/// Returns true if an item's proxy holds a shape to within `margin`, and a search at the shape finds the item.
template <Scalar T>
bool proxy_holds(const SpatialIndex<T>& index, u32 item, const Capsule<T>& shape, T margin, FilterBits filter_bits) {
    // A proxy is fitted to a predicted path, which rounds differently from the motion itself.
    constexpr T rounding = 32 * Limits<T>::epsilon;
    const T slack = margin + mul(rounding, taxicab(shape.a) + taxicab(shape.b) + shape.radius);
    if (!index.covers(item, shape, slack)) return false;
    bool found = false;
    index.each(shape.widened(slack), filter_bits, [&](u32 other) { found = found || other == item; });
    return found || filter_bits == 0; // a body with no category is never searched for
}

template <Scalar T> bool proxies_hold_bodies(const State<T>& state) {
    for (u32 index = 0; index < state.geometry.colliders.size(); ++index)
        for (const SpatialIndex<T>* set : {&state.solid_colliders, &state.sensor_colliders}) {
            if (!set->has(index)) continue;
            // An infinite line is tested at its origin alone, and an arc at its middle.
            const Wall<T>& wall = state.geometry.colliders[index].wall;
            const SweptCapsule<T> capsule =
                wall.straightened_at(wall.capsule.origin + wall.capsule.direction * wall.bend.radius);
            const Capsule<T> shape{capsule.origin, capsule.infinite() ? capsule.origin : capsule.end(1),
                                   capsule.radius};
            if (!proxy_holds(*set, index, shape, T(0), state.collider_filter(index).bits())) return false;
        }
    return all_sims(state, [&](u32, const Entry<T>& entry, const BodySim<T>& sim) {
        return proxy_holds(state.sim_proxies, entry.where, capsule_around(sim.disc()), state.pair_status.query_margin,
                           entry.filter.bits());
    });
}

template <Scalar T> bool ball_pair_count_matches(const State<T>& state) {
    u32 count = 0;
    for (const Batch<T>& batch : state.ball_pairs.batches)
        for (u32 lane = 0; lane < width; ++lane)
            if (has_lane(batch.template live_lanes<PairKind::ball>(), lane)) ++count;
    return count == state.pair_status.ball_pairs;
}

/// Returns true if `holds(batch, a, b)` is true for every listed pair whose two sides are still there.
template <PairKind Kind, Scalar T, class Holds> bool all_pairs(const State<T>& state, const Holds& holds) {
    const PairList<T>& list = state.template pairs<Kind>();
    for (u32 index = 0; index < list.batches.size(); ++index) {
        const Batch<T>& batch = list.batches[index];
        for (const u32 lane : EachBit{batch.template live_lanes<Kind>()}) {
            const u32 a = batch.a[lane];
            const u32 b = batch.b[lane];
            if (!is_replaced_pair<Kind>(state, a, b) && !holds(index, a, b)) return false;
        }
    }
    return true;
}

template <PairKind Kind, Scalar T> bool pairs_are_distinct(const State<T>& state) {
    PairTable<bool> seen;
    return all_pairs<Kind>(state, [&](u32, u32 a, u32 b) { return seen.add_if_new(pair_key<Kind>(a, b), true); });
}

/// Unless it is stale, `PairList::awake` has every patch, and every batch with a pair that holds an awake sim.
template <PairKind Kind, Scalar T> bool awake_batches_are_listed(const State<T>& state) {
    if (state.awake_batches_stale) return true;
    const PairList<T>& list = state.template pairs<Kind>();
    Checklist listed(list.batches.size());
    if (!listed.tick_each(list.awake)) return false;
    for (u32 index = list.built; index < list.batches.size(); ++index)
        if (!listed.has(index)) return false;
    return all_pairs<Kind>(state, [&](u32 batch, u32 a, u32 b) {
        return listed.has(batch) || !(state.sims.is_awake(a) || (Kind == PairKind::ball && state.sims.is_awake(b)));
    });
}

/// `State::has_contact_dv` is false only if no awake sim has any.
template <Scalar T> bool contact_dv_is_flagged(const State<T>& state) {
    return state.has_contact_dv || all_sims(state, [](u32, const Entry<T>&, const BodySim<T>& sim) {
               return sim.is(sim_asleep) || sim.contact_dv == 0;
           });
}

/// The overlaps are sorted with no repeats, and each is of two different indices that have been issued.
template <Scalar T> bool overlaps_are_sorted(const State<T>& state) {
    u64 previous = 0;
    for (const u64 pair : state.overlaps) {
        if (pair <= previous || first_of(pair) == second_of(pair)) return false;
        if (greater(first_of(pair), second_of(pair)) >= state.registry.entries.size()) return false;
        previous = pair;
    }
    return true;
}

/// `Entry::overlapped` keeps an index from being reused while a SensorExit may still name it. So it is set for every
/// index that is in an overlap or retired, and for none that is free.
template <Scalar T> bool overlaps_pin_their_ids(const State<T>& state) {
    const Registry<T>& registry = state.registry;
    for (const u64 pair : state.overlaps)
        if (!registry[first_of(pair)].overlapped || !registry[second_of(pair)].overlapped) return false;
    for (const u32 body : registry.retired)
        if (!registry[body].overlapped) return false;
    for (const u32 body : registry.vacant)
        if (registry[body].overlapped) return false;
    return true;
}

template <Scalar T> bool delivery_is_in_range(const State<T>& state) {
    return state.events.delivered <= state.events.queue.size();
}

} // namespace carom::detail::inline CAROM_ABI
