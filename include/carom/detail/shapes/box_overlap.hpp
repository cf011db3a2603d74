// Whether a wall overlaps a box that is aligned with the axes.
#pragma once

#include <carom/detail/shapes/crossing.hpp>
#include <carom/detail/shapes/wall.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A disc of radius 0 overlaps a box that it lies on.
template <Scalar T> bool disc_overlaps_box(const Disc<T>& disc, const Box<T>& box) {
    const Vec2<T> closest{clamp(disc.center.x, box.low.x, box.high.x), clamp(disc.center.y, box.low.y, box.high.y)};
    return disc.center == closest || length_squared(disc.center - closest) < square(disc.radius);
}

template <Scalar T> bool capsule_overlaps_box(const SweptCapsule<T>& capsule, const Box<T>& box) {
    const auto near_box = [&](Vec2<T> point) { return disc_overlaps_box<T>({point, capsule.radius}, box); };
    if (capsule.axis_is_point()) return near_box(capsule.origin);
    const Crossing<T> axis = cross_slab(capsule.origin.x, capsule.direction.x, box.low.x, box.high.x)
                                 .within(cross_slab(capsule.origin.y, capsule.direction.y, box.low.y, box.high.y))
                                 .within({capsule.low, capsule.high});
    if (!axis.empty() || (!capsule.infinite() &&
                          (near_box(capsule.origin) || near_box(capsule.origin + capsule.direction * capsule.high))))
        return true;
    for (const Vec2<T> corner : {box.low, box.high, Vec2<T>{box.low.x, box.high.y}, Vec2<T>{box.high.x, box.low.y}})
        if (capsule.separation(corner, 0).gap < 0) return true;
    return false;
}

/// Unless an arc crosses a side of the box, the two are closest at an end of the arc, at a corner of the box, or where
/// the arc runs along an axis.
template <Scalar T> CAROM_NOINLINE bool arc_overlaps_box(const Wall<T>& arc, const Box<T>& box) {
    const Vec2<T> center = arc.capsule.origin;
    const auto near_box = [&](Vec2<T> direction) {
        return disc_overlaps_box<T>({center + direction * arc.bend.radius, arc.capsule.radius}, box);
    };
    if (near_box(arc.toward_end(-1)) || near_box(arc.toward_end(1))) return true;
    const Vec2<T> corners[] = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
    Vec2<T> axis{1, 0};
    for (u32 side = 0; side < 4; ++side, axis = perp(axis)) {
        if ((arc.past_end(axis) <= 0 && near_box(axis)) || arc.separation(corners[side], 0).gap < 0) return true;
        const Vec2<T> start = corners[side] - center;
        const Vec2<T> travel = corners[(side + 1) % 4] - corners[side];
        const Crossing<T> crossing = cross_disc(start, travel, arc.bend.radius);
        for (const T fraction : {crossing.enter, crossing.leave})
            if (0 <= fraction && fraction <= 1 && arc.past_end(start + travel * fraction) <= 0) return true;
    }
    return false;
}

template <Scalar T> CAROM_INLINE bool overlaps_box(const Wall<T>& wall, const Box<T>& box) {
    if (wall.is_arc()) [[unlikely]]
        return arc_overlaps_box(wall, box);
    return capsule_overlaps_box(wall.capsule, box);
}

} // namespace carom::detail::inline CAROM_ABI
