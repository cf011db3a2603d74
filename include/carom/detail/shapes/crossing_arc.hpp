// Where a straight path enters and leaves an arc, with its round ends. An arc is not convex, so that may happen several
// times.
#pragma once

#include <carom/detail/core/function_ref.hpp>
#include <carom/detail/core/sort.hpp>
#include <carom/detail/shapes/crossing.hpp>
#include <carom/detail/shapes/wall.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_NOINLINE bool overlaps_arc(const Wall<T>& arc, Vec2<T> local, T radius) {
    return Wall<T>{arc.bend, {.radius = arc.capsule.radius}}.separation(local, radius).gap < 0;
}

/// True if a circle overlaps a wall of any shape. Its centre is given in the wall's frame.
template <Scalar T> CAROM_INLINE bool overlaps_wall(const Wall<T>& wall, Vec2<T> local, T radius) {
    if (wall.is_arc()) [[unlikely]]
        return overlaps_arc(wall, local, radius);
    return wall.capsule.distance_squared(local) < square(radius + wall.capsule.radius);
}

/// The straight path of a circle's centre, in a wall's frame, and whether the circle overlaps the wall at each end.
template <Scalar T> struct Chord {
    Vec2<T> start, travel;
    bool starts_inside, ends_inside;
};

/// The outline of an arc is made of four circles: its two faces and its two ends. They cut the chord into pieces, each
/// of which lies wholly inside or wholly outside.
template <Scalar T>
CAROM_NOINLINE void cross_arc(const Wall<T>& arc, const Chord<T>& chord, T radius,
                              FunctionRef<void(Exactly<T>, bool)> visit) {
    const T reach = arc.capsule.radius + radius;
    T cuts[9];
    u32 count = 0;
    const auto cut_at_circle = [&](Vec2<T> center, T circle_radius) {
        const Crossing<T> crossing = cross_disc(chord.start - center, chord.travel, circle_radius);
        for (const T fraction : {crossing.enter, crossing.leave})
            if (0 < fraction && fraction < 1) cuts[count++] = fraction;
    };
    cut_at_circle({}, arc.bend.radius + reach);
    if (reach < arc.bend.radius) cut_at_circle({}, arc.bend.radius - reach);
    if (!arc.bend.is_closed()) {
        const Vec2<T> end = arc.bend.half_sweep * arc.bend.radius;
        cut_at_circle(end, reach);
        cut_at_circle({end.x, -end.y}, reach);
    }
    if (count == 0 && chord.starts_inside == chord.ends_inside) return;
    insertion_sort(cuts, count, [](T a, T b) { return a < b; });
    cuts[count] = 1;

    bool inside = chord.starts_inside;
    T from = 0;
    for (u32 piece = 0; piece <= count; ++piece) {
        const Vec2<T> middle = chord.start + chord.travel * half(from + cuts[piece]);
        if (overlaps_arc(arc, middle, radius) != inside) {
            inside = !inside;
            visit(from, inside);
        }
        from = cuts[piece];
    }
    if (inside != chord.ends_inside) visit(1, chord.ends_inside);
}

/// Calls `visit(fraction, enters)` in order, for each place at which a circle enters or leaves a wall of any shape. The
/// calls agree with the two ends of the chord, whatever rounding does.
template <Scalar T, class Visit>
CAROM_INLINE void cross_wall(const Wall<T>& wall, const Chord<T>& chord, T radius, const Visit& visit) {
    if (wall.is_arc()) [[unlikely]]
        return cross_arc<T>(wall, chord, radius, visit);
    if (chord.starts_inside && chord.ends_inside) return; // a capsule is convex
    const Crossing<T> crossing = cross_capsule(wall.capsule, chord.start, chord.travel, radius);
    const bool passes_through = 0 < crossing.enter && crossing.enter < crossing.leave && crossing.leave < 1;
    if (!chord.starts_inside && !chord.ends_inside && !passes_through) return;
    if (!chord.starts_inside) visit(clamp(crossing.enter, 0, 1), true);
    if (!chord.ends_inside) visit(clamp(crossing.leave, 0, 1), false);
}

} // namespace carom::detail::inline CAROM_ABI
