// Where two segments meet, a ball must feel one surface, and not catch on the end of the next segment. Other engines
// call such an end an internal edge or a ghost vertex. No topology is kept, so loose segments work as chains do.
#pragma once

#include <carom/detail/rules/surface.hpp>
#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A circle at one end of a segment.
template <Scalar T> struct EndTouch {
    Disc<T> circle;
    u32 collider;
    T beyond; // as in Separation: it tells which end
    T time;   // seconds into the slice
};

/// True if the touched end is a seam, and so no obstacle: it lies on another segment, which is at least as close to the
/// circle. Only segments of these `categories` for which `counts(collider)` is true can cover an end.
template <Scalar T>
CAROM_NOINLINE bool is_seam_among(const State<T>& state, u32 categories, FunctionRef<bool(u32)> counts,
                                  const EndTouch<T>& touch) {
    const Collider<T>& own = state.geometry.colliders[touch.collider];
    if (own.is(collider_round)) return false;
    const Disc<T>& circle = touch.circle;
    const SweptCapsule<T> capsule = own.capsule.after(touch.time);
    const Vec2<T> end = capsule.end(touch.beyond);
    const T slop = mul(tuning::seam_slop<T>, circle.radius) + mul(tuning::rounding_error<T>, taxicab(end));
    const T own_gap = length(circle.center - end) - capsule.radius - circle.radius;

    const auto covers = [&](u32 index) {
        const Collider<T>& other = state.geometry.colliders[index];
        if (index == touch.collider || other.is(collider_round) || !counts(index)) return false;
        const SweptCapsule<T> there = other.capsule.after(touch.time);
        if (there.separation(end, 0).gap + capsule.radius > slop) return false;
        const Separation<T> apart = there.separation(circle.center, circle.radius);
        // A one-way line may let the circle through, so it covers only another one-way line, and only from its front.
        const auto clearance = [&] { return Clearance<T>{there.direction, apart.normal, own.is(collider_one_way)}; };
        if (surface_verdict({.one_way = other.is(collider_one_way)}, clearance) == Verdict::passes) return false;
        // At a shared end each segment would cover the other, so the one with the lower index keeps its end. Each of
        // the two ends may be off by the slop.
        const bool shares_end = apart.beyond != 0 && !(length(there.end(apart.beyond) - end) > twice(slop));
        return shares_end ? index < touch.collider : !(apart.gap > own_gap + slop);
    };
    const QueryVolume<T> around_end({end, end, slop}, solid_bits(categories));
    return !state.solid_colliders.search(around_end, [&](u32 index) { return !covers(index); });
}

/// The same for a circle with this filter, among the segments that it collides with.
template <Scalar T> bool is_seam(const State<T>& state, const CollisionFilter& filter, const EndTouch<T>& touch) {
    if (touch.beyond == 0) return false;
    const auto collides_with = [&](u32 other) { return collides(filter, state.collider_filter(other)); };
    return is_seam_among(state, filter.struck(), collides_with, touch);
}

} // namespace carom::detail::inline CAROM_ABI
