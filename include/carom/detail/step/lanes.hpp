// The geometry of the eight pairs of a batch.
#pragma once

#include <carom/detail/step/slice.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The lane-wise twin of Rail::separation, with the velocity of the rail there.
template <Scalar T> struct WallLanes {
    WideVec<T> normal;    // from the circle to the rail
    WideVec<T> direction; // of the rail
    WideVec<T> velocity;
    Wide<T> distance; // from the centre to the rail's axis
    Wide<T> gap;
    Wide<T> beyond;
    Which<T> turning;

    CAROM_INLINE WallLanes(const Records<T>& pieces, const Quads<T>& shape) {
        const Quads<T> axis = pieces.load(axis_record);
        const Quads<T> extent = pieces.load(extent_record);
        const Quads<T> drive = pieces.load(drive_record);
        const WideVec<T> center(shape);
        const WideVec<T> offset = center - WideVec<T>(axis);
        direction = {axis.c, axis.d};
        const Wide<T> along = dot(direction, offset);
        const Wide<T> side = cross(direction, offset);
        beyond = along - clamp(along, extent.a, extent.b);
        distance = root(square(beyond) + square(side));
        const Which<T> off_axis = distance > T(0);
        normal =
            direction * keep(off_axis, -beyond / distance) - perp(direction) * select(off_axis, side / distance, T(1));
        gap = distance - (shape.c + extent.c);
        turning = magnitude(extent.d) > T(0);
        velocity =
            WideVec<T>(drive) + perp(center + normal * (shape.c + gap) - WideVec<T>{drive.c, drive.d}) * extent.d;
    }
};

/// How far each mover of a batch can go toward the tangent plane of its wall in `dt` seconds.
template <Scalar T> struct WallReach {
    Wide<T> radius, gap, travel;
    u32 turning; // the lanes for which that plane is no bound
    u32 clear;

    CAROM_INLINE WallReach(const State<T>& state, const Batch<T>& batch, T dt) {
        const Records<T> movers = state.movers.records(batch.a);
        const Quads<T> shape = movers.load(shape_record);
        const WallLanes<T> wall(state.fixtures.records(batch.b), shape);
        const Wide<T> closing = dot(WideVec<T>(movers.load(motion_record)) - wall.velocity, wall.normal);
        const Wide<T> press = greater(dot(WideVec<T>(movers.load(path_record)), wall.normal), T(0));
        radius = shape.c;
        gap = wall.gap;
        travel = greater((closing + press * half(dt)) * dt, T(0));
        turning = wall.turning.bits();
        clear = (gap - travel > radius * T(0.001)).bits() & ~turning;
    }
};

/// The lanes of a batch of ball pairs that touch, or may within `time` seconds.
template <Scalar T> CAROM_INLINE u32 near_lanes(const Movers<T>& movers, const Batch<T>& batch, T time) {
    const Records<T> a = movers.records(batch.a);
    const Records<T> b = movers.records(batch.b);
    const Quads<T> a_shape = a.load(shape_record);
    const Quads<T> b_shape = b.load(shape_record);
    const WideVec<T> offset = WideVec<T>(b_shape) - WideVec<T>(a_shape);
    const Wide<T> distance2 = length_squared(offset);
    const Wide<T> reach = a_shape.c + b_shape.c + lesser(a_shape.c, b_shape.c) * contact_margin<T>;
    // The least distance along the present normal, times the present distance, which spares a root and a division.
    Wide<T> least = distance2;
    if (time > 0) {
        const Wide<T> closing = dot(WideVec<T>(a.load(motion_record)) - WideVec<T>(b.load(motion_record)), offset);
        const Wide<T> press = dot(WideVec<T>(a.load(path_record)) - WideVec<T>(b.load(path_record)), offset);
        least = greater(least - greater(closing + greater(press, T(0)) * time, T(0)) * time, T(0));
    }
    return (square(least) <= square(reach) * distance2).bits() & batch.template live_lanes<PairKind::ball>();
}

} // namespace carom::detail::inline CAROM_ABI
