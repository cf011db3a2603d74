// Where two segments meet, a ball must feel one surface, and not catch on the end of the next segment. Other engines
// call such an end an internal edge or a ghost vertex. No topology is kept, so loose segments work as chains do.
//
// A seam only puts a touch off, and no deeper than `deepest_seam`. So this rule decides how smooth a wall is, and never
// whether it holds: step/impacts/rulings.hpp has that argument.
#pragma once

#include <carom/detail/rules/surface.hpp>
#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A circle at one end of a segment, or at the round end of an arc.
template <Scalar T> struct EndTouch {
    Disc<T> circle;
    u32 collider;
    T beyond; // as in Separation: it tells which end
    T time;   // seconds into the slice
};

/// True for a wall whose face stays where it is: a static one, or a platform that slides along its own length.
template <Scalar T> bool keeps_its_face(const SweptCapsule<T>& wall) {
    return wall.spin == 0 &&
           magnitude(cross(wall.direction, wall.velocity)) <= mul(tuning::rigid_tolerance<T>, taxicab(wall.velocity));
}

/// A length: how far rounding may have moved an end of a capsule.
template <Scalar T> T rounding_of_end(const SweptCapsule<T>& capsule, Vec2<T> end) {
    return mul(tuning::rounding_error<T>, taxicab(end) + capsule.high);
}

/// True if `holds(collider, wall then as the circle sees it, separation of the circle)` for some other segment of these
/// `categories` that the touched end lies on.
template <Scalar T>
CAROM_NOINLINE bool
any_segment_at_end(const State<T>& state, u32 categories, const EndTouch<T>& touch,
                   FunctionRef<bool(u32, const SweptCapsule<Exactly<T>>&, const Separation<Exactly<T>>&)> holds) {
    const SweptCapsule<T> capsule = state.geometry.colliders[touch.collider].wall.capsule.after(touch.time);
    const Vec2<T> end = capsule.end(touch.beyond);
    const T slop = mul(tuning::seam_slop<T>, touch.circle.radius) + rounding_of_end(capsule, end);
    return !state.solid_colliders.search(QueryVolume<T>({end, end, slop}, solid_bits(categories)), [&](u32 index) {
        const Collider<T>& other = state.geometry.colliders[index];
        if (index == touch.collider || other.is(collider_round) ||
            (state.collider_filter(index).category & categories) == 0)
            return true;
        const Wall<T> there = other.wall.after(touch.time);
        if (there.separation(end, 0).gap + capsule.radius > slop) return true;
        return !holds(index, there.straightened_at(touch.circle.center),
                      there.separation(touch.circle.center, touch.circle.radius));
    });
}

/// True if the touched end is a seam, and so no obstacle: it lies on another segment, which covers it in one of two
/// ways.
///
///   - The circle is beside the other's face, and no more than `step_height` farther from it.
///   - The other leads on from the end toward the circle, and its far end is closer.
///
/// A face is never a seam and an end gives way only to a closer one, so however short the segments are, they cannot
/// all cover each other. At a convex corner both ends stand. Only segments of these `categories` for which
/// `counts(collider)` is true can cover an end.
template <Scalar T>
CAROM_NOINLINE bool is_seam_among(const State<T>& state, u32 categories, FunctionRef<bool(u32)> counts,
                                  const EndTouch<T>& touch, T step_height) {
    const Collider<T>& own = state.geometry.colliders[touch.collider];
    const Disc<T>& circle = touch.circle;
    const SweptCapsule<T> capsule = own.wall.capsule.after(touch.time);
    const T own_gap = capsule.separation(circle.center, circle.radius).gap;
    if (own.is(collider_round | collider_arc_face) || own_gap < mul(-tuning::deepest_seam<T>, circle.radius))
        return false;
    const Vec2<T> end = capsule.end(touch.beyond);
    const T rounding = rounding_of_end(capsule, end);
    const T slop = mul(tuning::seam_slop<T>, circle.radius) + rounding;

    return any_segment_at_end(
        state, categories, touch, [&](u32 index, const SweptCapsule<T>& there, const Separation<T>& apart) {
            // A wall that is only passing over a static end is no part of its surface.
            if (!counts(index) || (!capsule.moves() && !keeps_its_face(there))) return false;
            const Collider<T>& other = state.geometry.colliders[index];
            // A one-way line may let the circle through, so it covers only another one-way line, and only from its
            // front.
            const auto clearance = [&] {
                return Clearance<T>{there.direction, apart.normal, own.is(collider_one_way)};
            };
            if (surface_verdict({.one_way = other.is(collider_one_way)}, clearance) == Verdict::passes) return false;
            if (apart.beyond == 0 && !there.axis_is_point()) return apart.gap <= own_gap + step_height + rounding;
            // Each of two ends that meet may be off by the slop, but not by half the length of its segment.
            // The far end of an arc may lie across a gap.
            const bool leads_on = !other.is(collider_arc_face) &&
                                  length(there.end(apart.beyond) - end) > lesser(twice(slop), half(there.high));
            return leads_on && apart.gap < own_gap;
        });
}

/// True if the touched end of a one-way line is a ridge that the circle has cleared: another one-way line goes on from
/// it, and the circle is on the outside of their corner, no more than `depth` deep in either. Over a ridge a circle is
/// lower than its radius above either line, and beside the tip of a sharp one it is even behind one of them.
template <Scalar T>
CAROM_NOINLINE bool is_over_ridge(const State<T>& state, u32 categories, const EndTouch<T>& touch, T depth) {
    const Disc<T>& circle = touch.circle;
    const SweptCapsule<T> capsule = state.geometry.colliders[touch.collider].wall.capsule.after(touch.time);
    if (touch.beyond == 0 || state.geometry.colliders[touch.collider].is(collider_arc_face) ||
        capsule.separation(circle.center, circle.radius).gap < -depth)
        return false;
    return any_segment_at_end(
        state, categories, touch, [&](u32 index, const SweptCapsule<T>& there, const Separation<T>& apart) {
            const T sides = mul(apart.beyond, touch.beyond); // negative if the circle is between the two faces
            if (!state.geometry.colliders[index].is(collider_one_way) || sides > 0 || apart.gap < -depth) return false;
            const T fold = dot(capsule.direction, there.direction) < 0 ? tuning::parallel_slop<T> : T(0);
            const T turn = cross(capsule.direction, there.direction);
            const bool is_convex = (touch.beyond > 0 ? turn : -turn) < fold; // a line that doubles back makes a tip
            return (sides < 0 && is_convex) || cross(there.direction, apart.normal) < 0;
        });
}

/// `is_seam_among` for a sim, among the segments that it collides with.
template <Scalar T> bool is_seam(const State<T>& state, u32 slot, const EndTouch<T>& touch) {
    if (touch.beyond == 0) return false;
    const auto collides_with = [&](u32 other) { return state.sim_collides_with(slot, other); };
    return is_seam_among(state, state.sim_filter(slot).struck(), collides_with, touch,
                         mul(tuning::seam_slop<T>, touch.circle.radius));
}

/// True if a circle is past the span of an arc's face. It then meets one of the arc's ends instead.
template <Scalar T> CAROM_INLINE bool is_off_face(const Collider<T>& collider, const Separation<T>& apart) {
    return collider.is(collider_arc_face) && apart.beyond != 0;
}

} // namespace carom::detail::inline CAROM_ABI
