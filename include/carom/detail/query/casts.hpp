// Rays and moving circles. A cast ignores a shape that it starts inside, and passes through the back of a one-way line.
#pragma once

#include <carom/detail/core/small_list.hpp>
#include <carom/detail/core/unshared.hpp>
#include <carom/detail/query/shapes_near.hpp>
#include <carom/detail/rules/seams.hpp>
#include <carom/detail/shapes/crossing.hpp>

#include <optional>

namespace carom::detail::inline CAROM_ABI {

/// A circle of `cast.radius` that goes from `cast.a` to `cast.b`, against one shape, before the fraction `limit`.
template <Scalar T>
std::optional<CastHit<T>> cast_at(const State<T>& state, const Capsule<T>& cast, const Found<T>& shape, T limit) {
    const SweptCapsule<T>& capsule = shape.capsule;
    const Vec2<T> start = capsule.in_frame(cast.a - capsule.origin);
    const Vec2<T> travel = capsule.in_frame(cast.b - cast.a);
    Crossing<T> crossing = cross_capsule(capsule, start, travel, cast.radius);
    if (crossing.empty() && !capsule.axis_is_point() && capsule.radius + cast.radius == 0) {
        // Each segment rounds in its own frame, so without this margin a ray could slip through a seam.
        const T margin = mul(tuning::rounding_error<T>, taxicab(capsule.origin) + capsule.high + taxicab(start));
        crossing = cross_slab(start.y, travel.y, T(0), T(0))
                       .within(cross_slab(start.x, travel.x, -margin, capsule.high + margin));
    }
    if (crossing.empty() || crossing.enter < 0 || crossing.enter > limit || crossing.leave <= 0) return std::nullopt;

    const Vec2<T> center = start + travel * crossing.enter;
    const Vec2<T> axis{clamp(center.x, capsule.low, capsule.high), 0};
    const bool on_face = !capsule.axis_is_point() && (axis.x == center.x || capsule.radius + cast.radius == 0);
    const Vec2<T> outward = on_face ? (travel.y != 0 ? Vec2<T>{0, travel.y < 0 ? T(1) : T(-1)} : -normalized(travel))
                                    : normalized(center - axis);
    const Vec2<T> normal = rotate(outward, capsule.direction);
    const auto clearance = [&] {
        return Clearance<T>{capsule.direction, -normal, starts_clear(capsule, cast.a, cast.radius)};
    };
    if (surface_verdict({.one_way = is_one_way(state, shape.collider)}, clearance) == Verdict::passes)
        return std::nullopt;
    const Disc<T> circle{cast.a + (cast.b - cast.a) * crossing.enter, cast.radius};
    // A circle that starts sunk in a floor must not catch on its seams.
    const auto started_in = [&](u32 other) {
        return state.geometry.colliders[other].capsule.separation(cast.a, cast.radius).gap < 0;
    };
    if (!on_face && !capsule.axis_is_point() && cast.radius > 0 && !shape.entry.filter.sensor &&
        is_seam_among(state, shape.entry.filter.category, started_in,
                      {circle, shape.collider, center.x - axis.x, T(0)}))
        return std::nullopt;
    const Vec2<T> point = circle.center - normal * cast.radius;
    return optional_of(CastHit<T>{state.registry.id_at(shape.body), shape.entry.tag, point, normal, crossing.enter});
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
        each_shape_near(
            state, {cast.a + travel * from, cast.a + travel * to, cast.radius}, filter, [&](const Found<T>& shape) {
                if (const std::optional<CastHit<T>> hit = cast_at(state, cast, shape, first ? first->fraction : 1))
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
        if (const std::optional<CastHit<T>> hit = cast_at(state, cast, shape, T(1))) hits.push_back(*hit);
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
