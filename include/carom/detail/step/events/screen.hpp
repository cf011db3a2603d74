// Sorts the sims that a sensor's search has found, eight at a time, into three kinds: those that stay clear of it for
// the whole slice, those that stay deep inside it, and those near its outline. Only the last need a sweep.
#pragma once

#include <carom/detail/shapes/wall.hpp>
#include <carom/detail/step/events/path_bounds.hpp>

namespace carom::detail::inline CAROM_ABI {

/// One part of a sensor through a whole slice, by distance from a skeleton that stands still: the segment from a to b,
/// or the circle of radius `ring` about a.
template <Scalar T> struct SensorReach {
    Vec2<T> a, b;
    T most;  // its surface is never farther from the skeleton
    T least; // and never nearer. It is negative if the sensor moves by more than its thickness.
    T ring = 0;
    T rounding = 0; // a length that the sensor's own coordinates may be off by

    /// A circle that sweeps `region`, and never strays from that one's axis by more than the two radii differ.
    static SensorReach of_circle(T radius, const Capsule<T>& region) {
        return {region.a, region.b, region.radius, twice(radius) - region.radius - taxicab(region.b - region.a)};
    }

    /// A wall that sweeps `region` in `dt` seconds.
    static SensorReach of_wall(const Wall<T>& wall, const Capsule<T>& region, T dt) {
        const SweptCapsule<T>& capsule = wall.capsule;
        const T rounding = mul(tuning::screen_rounding<T>, taxicab(capsule.origin) + taxicab(capsule.pivot));
        if (!wall.is_arc())
            return {region.a, region.b, region.radius, twice(capsule.radius) - region.radius, 0, rounding};
        const T travel = wall.travel(dt, 0);
        const T least = wall.bend.is_closed() ? capsule.radius - travel : -Limits<T>::huge;
        return {capsule.origin, capsule.origin, capsule.radius + travel, least, wall.bend.radius, rounding};
    }
};

/// Positions in a list of slots, in order.
struct Screened {
    Buffer<u32> near_outline, deep_inside;
};

/// `sim_slots` must be padded. A sim whose numbers are not finite counts as near the outline.
template <Scalar T>
CAROM_NOINLINE void screen_sims(const SensorReach<T>& sensor, PathBounds<T>& paths, const Buffer<u32>& sim_slots,
                                Screened& screened) {
    const Vec2<T> middle = (sensor.a + sensor.b) * T(0.5);
    const Vec2<T> half_axis = (sensor.b - sensor.a) * T(0.5);
    const Vec2<T> per_half_axis = half_axis * (1 / (length_squared(half_axis) + Limits<T>::tiny));
    const T extent = taxicab(half_axis) + sensor.ring + sensor.most; // from the middle
    const T rounding = sensor.rounding + mul(tuning::screen_rounding<T>, taxicab(middle) + extent);

    paths.prepare();
    const u32 count = sim_slots.size();
    screened.near_outline.resize(count);
    screened.deep_inside.resize(count);
    u32* near_outline = screened.near_outline.data();
    u32* deep_inside = screened.deep_inside.data();
    for (u32 first = 0; first < count; first += width) {
        const PathLanes<T> path = paths.of(sim_slots.data() + first, count - first);
        const WideVec<T> half_travel = path.travel * T(0.5);
        const WideVec<T> offset = path.start + half_travel - middle;
        const WideVec<T> away = offset - WideVec<T>(half_axis) * clamp(dot(offset, per_half_axis), T(-1), T(1));
        const Wide<T> distance = magnitude(length(away) - sensor.ring);
        const Wide<T> half_length = length(half_travel);
        // The sweep follows chords, which may stray from the path.
        const Wide<T> doubt = path.stray + path.radius * twice(tuning::sensor_chord_error<T>) +
                              (distance + half_length + path.stray) * tuning::screen_rounding<T> + rounding;
        const Wide<T> thickness = path.radius + doubt;
        // A fast sim's path is long and thin, and may pass by a sensor that is near its middle.
        const LaneMask<T> passes_by =
            (half_length > thickness) & (magnitude(cross(half_travel, offset)) > half_length * (thickness + extent));
        const LaneMask<T> clear = passes_by | (distance > half_length + thickness + sensor.most);
        const u32 deep = (distance + half_length + doubt < path.radius + sensor.least).bits();
        const u32 lanes = first_lanes(count - first);
        near_outline += list_lanes(near_outline, lanes & ~(clear.bits() | deep), first);
        deep_inside += list_lanes(deep_inside, lanes & deep, first);
    }
    screened.near_outline.resize(static_cast<u32>(near_outline - screened.near_outline.data()));
    screened.deep_inside.resize(static_cast<u32>(deep_inside - screened.deep_inside.data()));
}

} // namespace carom::detail::inline CAROM_ABI
