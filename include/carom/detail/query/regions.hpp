// Queries about a region or a point.
#pragma once

#include <carom/detail/core/small_list.hpp>
#include <carom/detail/core/unshared.hpp>
#include <carom/detail/query/shapes_near.hpp>
#include <carom/detail/shapes/box_overlap.hpp>
#include <carom/detail/shapes/crossing_arc.hpp>

#include <optional>

namespace carom::detail::inline CAROM_ABI {

/// Calls `visit(id)` once for each body near `region` whose wall `overlaps`, or whose inside holds the middle of
/// `region`. It gathers them first, so `visit` may change the world.
template <Scalar T, class Overlaps>
void each_overlapping(const State<T>& state, const Capsule<T>& region, const QueryFilter& filter,
                      const Overlaps& overlaps, FunctionRef<void(BodyId)> visit) {
    SmallList<BodyId> found;
    bool any_line = false;
    each_shape_near(state, region, filter, [&](const Found<T>& shape) {
        if (!overlaps(shape.wall)) return;
        found.push_back(state.registry.id_at(shape.body));
        any_line |= shape.entry.storage == StorageKind::line;
    });
    if (state.features.filled_chains > 0)
        each_filled_at(state, (region.a + region.b) * T(0.5), filter, [&](u32 body) {
            found.push_back(state.registry.id_at(body));
            any_line = true;
        });
    if (any_line && state.features.chains > 0) {
        found.sort([](BodyId a, BodyId b) { return a < b; });
        found.unique([](BodyId a, BodyId b) { return a == b; });
    }
    for (const BodyId id : found)
        if (state.is_present(id)) visit(id);
}

template <Scalar T>
void each_in_disc(const State<T>& state, const Disc<T>& disc, const QueryFilter& filter,
                  FunctionRef<void(BodyId)> visit) {
    each_overlapping(
        state, capsule_around(disc), filter,
        [&](const Wall<T>& wall) {
            return overlaps_wall(wall, wall.capsule.in_frame(disc.center - wall.capsule.origin), disc.radius);
        },
        visit);
}

template <Scalar T>
void each_in_box(const State<T>& state, const Box<T>& box, const QueryFilter& filter, FunctionRef<void(BodyId)> visit) {
    const Capsule<T> region = capsule_around(box);
    each_overlapping(
        state, region.widened(mul(tuning::box_query_margin<T>, region.radius)), filter,
        [&](const Wall<T>& wall) { return overlaps_box(wall, box); }, visit);
}

/// Searches a growing disc, so that a generous `max_distance` costs nothing.
template <Scalar T>
std::optional<Nearest<T>> find_nearest(const State<T>& state, Vec2<T> point, T max_distance,
                                       const QueryFilter& filter) {
    std::optional<Nearest<T>> best;
    if (state.features.filled_chains > 0) {
        each_filled_at(state, point, filter, [&](u32 body) {
            if (!best) best = optional_of(Nearest<T>{state.registry.id_at(body), state.registry[body].tag, point, 0});
        });
        if (best) return best;
    }
    for (T radius = lesser(half(typical_spacing(state)), max_distance);;
         radius = lesser(best ? best->distance : mul(tuning::nearest_growth<T>, radius), max_distance)) {
        each_shape_near(state, {point, point, radius}, filter, [&](const Found<T>& shape) {
            const Separation<T> apart = shape.wall.separation(point, 0);
            const T distance = greater(apart.gap, 0);
            if (best ? distance < best->distance : distance <= max_distance)
                best = optional_of(Nearest<T>{state.registry.id_at(shape.body), shape.entry.tag,
                                              point + apart.normal * distance, distance});
        });
        if (radius >= (best ? best->distance : max_distance)) return best;
    }
}

} // namespace carom::detail::inline CAROM_ABI
