// The search that every query starts from: it spans all three sets of the broadphase, and changes nothing.
#pragma once

#include <carom/detail/core/small_list.hpp>
#include <carom/detail/store/outline.hpp>
#include <carom/query.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A sim or a collider, as a query sees it.
template <Scalar T> struct Found {
    u32 body;
    u32 collider; // `none` for a sim
    const Entry<T>& entry;
    const Wall<T>& wall;
};

/// `collider` may be `none`.
template <Scalar T> CAROM_INLINE bool is_one_way(const State<T>& state, u32 collider) {
    return collider != none && state.geometry.colliders[collider].is(collider_one_way);
}

/// Calls `visit(Found)` for each shape that passes the filter and may meet the region.
template <Scalar T>
CAROM_NOINLINE void each_shape_near(const State<T>& state, const Capsule<T>& region, const QueryFilter& filter,
                                    FunctionRef<void(const Found<Exactly<T>>&)> visit) {
    const FilterBits filter_bits = filter.sensors ? solid_and_sensor_bits(filter.mask) : solid_bits(filter.mask);
    const u32 ignored = state.registry.find(filter.ignore) != nullptr ? filter.ignore.index() : none;
    const auto passes = [&](u32 body) {
        return (state.registry[body].filter.bits() & filter_bits) != 0 && body != ignored;
    };

    state.sim_proxies.search_inline(QueryVolume<T>(region.widened(state.pair_status.query_margin), filter_bits),
                                    [&](u32 slot) {
                                        const u32 body = state.sims.bodies[slot];
                                        if (passes(body))
                                            visit({body, none, state.registry[body], wall_of(state.sims[slot].disc())});
                                        return true;
                                    });
    const QueryVolume<T> volume(region, filter_bits);
    for (const SpatialIndex<T>* set : {&state.solid_colliders, &state.sensor_colliders}) {
        const bool sensors = set == &state.sensor_colliders;
        if (sensors && !filter.sensors) return;
        set->search_inline(volume, [&](u32 index) {
            const Collider<T>& collider = state.geometry.colliders[index];
            // A solid that senses some categories is in both sets.
            if (passes(collider.body) && state.registry[collider.body].filter.sensor == sensors)
                visit({collider.body, index, state.registry[collider.body], collider.wall});
            return true;
        });
    }
}

/// Calls `visit(body)` for each filled chain that passes the filter and has the point inside it or on an edge, in the
/// order of their indices.
template <Scalar T>
CAROM_NOINLINE void each_filled_at(const State<T>& state, Vec2<T> point, const QueryFilter& filter,
                                   FunctionRef<void(u32)> visit) {
    SmallList<u32> found;
    const FilterBits filter_bits = filter.sensors ? solid_and_sensor_bits(filter.mask) : solid_bits(filter.mask);
    each_filled_near(state, {point, point, 0}, filter_bits, [&](u32 body) {
        if (state.registry.id_at(body) != filter.ignore && Outline<T>(state, body).place_of(point) != Place::outside)
            found.push_back(body);
    });
    found.sort([](u32 a, u32 b) { return a < b; });
    for (const u32 body : found) visit(body);
}

/// A box round everything that a query can find, cut to the range of coordinates.
template <Scalar T> Box<T> searchable_bounds(const State<T>& state) {
    constexpr T range = 4 * Limits<T>::range;
    Box<T> all = state.sim_proxies.bounds.widened(state.pair_status.query_margin);
    all.include(state.solid_colliders.bounds);
    all.include(state.sensor_colliders.bounds);
    return {{greater(all.low.x, -range), greater(all.low.y, -range)},
            {lesser(all.high.x, range), lesser(all.high.y, range)}};
}

/// A length in which a search may expect to find a few bodies, or `huge` if the world is too small to search in stages.
template <Scalar T> T typical_spacing(const State<T>& state) {
    T spacing = Limits<T>::huge;
    for (const SpatialIndex<T>* set : {&state.sim_proxies, &state.solid_colliders}) {
        if (!set->grid.layers.empty() && !set->grid.layers[0].flat())
            spacing = lesser(spacing, set->grid.layers[0].thickness);
        if (set->forest.live > 2 * tuning::flat_grid_size)
            spacing = lesser(spacing,
                             lesser(taxicab(set->bounds.size()), Limits<T>::range) / static_cast<T>(set->forest.live));
    }
    return greater(spacing, Limits<T>::least_radius);
}

} // namespace carom::detail::inline CAROM_ABI
