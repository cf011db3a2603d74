// Rays and moving circles. A cast ignores a shape that it starts inside, and passes through the back of a one-way line.
//
// A cast can start where the last one stopped. A hit is placed so that rounding leaves it outside the shape, and a
// start that is no deeper than `cast_skin` only touches: from there a cast hits at once if it leads inward.
#pragma once

#include <carom/detail/core/small_list.hpp>
#include <carom/detail/core/unshared.hpp>
#include <carom/detail/query/shapes_near.hpp>
#include <carom/detail/rules/seams.hpp>
#include <carom/detail/shapes/cast_arc.hpp>

#include <optional>

namespace carom::detail::inline CAROM_ABI {

/// True if a circle that is sliding along one segment has met the end of the next, and must not catch on it.
template <Scalar T>
bool is_cast_seam(const State<T>& state, const Disc<T>& circle, const QueryFilter& filter, const Found<T>& shape) {
    if (shape.collider == none || shape.entry.filter.sensor || circle.radius == 0) return false;
    const T beyond = shape.wall.separation(circle.center, circle.radius).beyond;
    const auto is_seen = [&](u32 other) { return state.collider_id(other) != filter.ignore; };
    // The step rolls over a tiny step. A cast must not, or the next one would start inside it.
    return beyond != 0 && is_seam_among(state, filter.mask, is_seen, {circle, shape.collider, beyond, T(0)}, T(0));
}

/// For a cast that touches a one-way wall with its centre at `center`: true if it has been clear of the front. Unless
/// it came in over an end, one that touches the inside of an arc has come out of the hole.
template <Scalar T> bool was_clear(const Capsule<T>& cast, const Wall<T>& wall, Vec2<T> center) {
    if (!wall.is_arc()) return starts_clear(wall.capsule, cast.a, cast.radius);
    const T slop = mul(tuning::clearance_slop<T>, cast.radius) + CapsuleCast<T>(cast, wall.capsule).skin();
    return cast.radius + wall.capsule.radius == 0 || wall.separation(center, cast.radius).gap >= -slop;
}

/// True if a cast starts inside a filled chain, or in the thickness of its edges. `stop` is where it meets one of
/// those.
template <Scalar T> bool starts_inside_filled(const State<T>& state, const Capsule<T>& cast, u32 body, Vec2<T> stop) {
    const Outline<T> outline(state, body);
    const Place place = outline.place_of(cast.a);
    if (place == Place::inside) return true;
    if (place == Place::on_edge) {
        // A ray that starts on a thin edge is on the side that it goes on in.
        const T ahead = lesser(half(length(stop - cast.a)), mul(tuning::edge_probe<T>, outline.rounding()));
        if (outline.place_of(cast.a + normalized(stop - cast.a) * ahead) == Place::inside) return true;
    }
    const u32 edge = outline.edge_within(cast.a, cast.radius);
    return edge != none && starts_inside(cast, state.geometry.colliders[edge].wall);
}

/// True if a cast starts inside the shape that a collider is only a part of: an arc or a filled chain.
template <Scalar T>
CAROM_NOINLINE bool starts_inside_whole(const State<T>& state, const Capsule<T>& cast, u32 body, Vec2<T> stop) {
    const Line<T>& line = state.line_of(body);
    return line.is_arc ? starts_inside(cast, state.geometry.colliders[line.first_collider].wall)
                       : starts_inside_filled(state, cast, body, stop);
}

/// A circle of `cast.radius` that goes from `cast.a` to `cast.b`, against one shape, before the fraction `limit`.
template <Scalar T>
std::optional<CastHit<T>> cast_at(const State<T>& state, const Capsule<T>& cast, const QueryFilter& filter,
                                  const Found<T>& shape, T limit) {
    const bool one_way = is_one_way(state, shape.collider);
    const auto center_at = [&](T fraction) { return cast.a + (cast.b - cast.a) * fraction; };
    std::optional<CastTouch<T>> touch = cast_at_wall(cast, shape.wall, limit, one_way);
    if (touch && is_cast_seam(state, {center_at(touch->fraction), cast.radius}, filter, shape))
        touch = CapsuleCast<T>(cast, shape.wall.capsule).first_touch_on_face(limit);
    if (!touch) return std::nullopt;
    if (shape.collider != none && state.geometry.colliders[shape.collider].is(collider_arc_end | collider_filled) &&
        starts_inside_whole(state, cast, shape.body, center_at(touch->fraction)))
        return std::nullopt;
    const auto clearance = [&] {
        // One that starts in touch with an end of the line has been stopped there.
        const Disc<T> circle{center_at(touch->fraction), cast.radius};
        const T beyond = shape.wall.separation(circle.center, circle.radius).beyond;
        const T slop = mul(tuning::clearance_slop<T>, cast.radius + shape.wall.capsule.radius);
        const bool cleared = touch->fraction == 0 || was_clear(cast, shape.wall, circle.center) ||
                             is_over_ridge(state, filter.mask, {circle, shape.collider, beyond, T(0)}, slop);
        return Clearance<T>{shape.wall.straightened_at(circle.center).direction, -touch->normal, cleared};
    };
    if (surface_verdict({.one_way = one_way}, clearance) == Verdict::passes) return std::nullopt;
    return optional_of(
        CastHit<T>{state.registry.id_at(shape.body), shape.entry.tag, touch->point, touch->normal, touch->fraction});
}

/// Searches in stretches that double in length, so that a long ray pays only as far as its first hit.
template <Scalar T>
std::optional<CastHit<T>> cast_first(const State<T>& state, const Capsule<T>& cast, const QueryFilter& filter) {
    std::optional<CastHit<T>> first;
    const Vec2<T> travel = cast.b - cast.a;
    T stretch = greater(twice(typical_spacing(state)) / (length(travel) + Limits<T>::least_radius),
                        tuning::least_cast_stretch<T>);
    for (T from = 0; from < (first ? first->fraction : 1); stretch = twice(stretch)) {
        const T to = lesser(from + stretch, first ? first->fraction : 1);
        each_shape_near(state, {cast.a + travel * from, cast.a + travel * to, cast.radius}, filter,
                        [&](const Found<T>& shape) {
                            if (const std::optional<CastHit<T>> hit =
                                    cast_at(state, cast, filter, shape, first ? first->fraction : 1))
                                first = hit;
                        });
        from = to;
    }
    return first;
}

/// Each body once, nearest first. The hits are gathered first, so `visit` may change the world.
template <Scalar T>
void cast_all(const State<T>& state, const Capsule<T>& cast, const QueryFilter& filter,
              FunctionRef<void(const CastHit<Exactly<T>>&)> visit) {
    SmallList<CastHit<T>> hits;
    each_shape_near(state, cast, filter, [&](const Found<T>& shape) {
        if (const std::optional<CastHit<T>> hit = cast_at(state, cast, filter, shape, T(1))) hits.push_back(*hit);
    });
    if (state.features.chains > 0) {
        hits.sort([](const CastHit<T>& a, const CastHit<T>& b) {
            return a.body != b.body ? a.body < b.body : a.fraction < b.fraction;
        });
        hits.unique([](const CastHit<T>& a, const CastHit<T>& b) { return a.body == b.body; });
    }
    hits.sort([](const CastHit<T>& a, const CastHit<T>& b) { return a.fraction < b.fraction; });
    for (const CastHit<T>& hit : hits)
        if (state.is_present(hit.body)) visit(hit);
}

} // namespace carom::detail::inline CAROM_ABI
