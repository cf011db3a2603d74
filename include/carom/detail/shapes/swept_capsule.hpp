// A swept capsule is any shape that a circle can meet, in world space and in steady motion: a segment, a capsule, an
// infinite line, or with no length a circle.
#pragma once

#include <carom/bodies.hpp>
#include <carom/detail/math/rotation.hpp>
#include <carom/detail/shapes/trajectory.hpp>

namespace carom::detail::inline CAROM_ABI {

/// How a circle stands to a capsule.
template <Scalar T> struct Separation {
    Vec2<T> normal; // from the circle to the capsule
    T gap;          // negative in overlap
    T beyond;       // how far the centre lies past an end, along the capsule: 0 beside its face

    /// Midway between the two surfaces.
    [[nodiscard]] CAROM_INLINE Vec2<T> point(Vec2<T> center, T radius) const {
        return center + normal * (radius + half(gap));
    }
};

/// The same for two circles, given the offset from the first centre to the second and the sum of their radii.
template <Scalar T> CAROM_INLINE Separation<T> separation_of_circles(Vec2<T> offset, T reach) {
    const T distance = length(offset);
    return {distance > 0 ? offset / distance : Vec2<T>{1, 0}, distance - reach, 0};
}

/// The points within `radius` of an axis. store/collider_lanes.hpp relies on the order of its fields.
template <Scalar T> struct SweptCapsule {
    Vec2<T> origin{};
    Vec2<T> direction{1, 0}; // of length 1
    T low = 0, high = 0;     // the ends of the axis, as distances from the origin: 0 and its length, or -huge and huge
    T radius = 0;
    T spin = 0; // radians a second, about the pivot
    Vec2<T> velocity{};
    Vec2<T> pivot{};

    [[nodiscard]] bool infinite() const { return low < 0; }
    /// True for a circle, and for a segment whose ends coincide.
    [[nodiscard]] CAROM_INLINE bool axis_is_point() const { return high == 0; }
    /// The end of the axis that a circle lies past, given its `Separation::beyond`.
    [[nodiscard]] Vec2<T> end(T beyond) const { return beyond < 0 ? origin : origin + direction * high; }
    [[nodiscard]] CAROM_INLINE bool moves() const { return spin != 0 || velocity != Vec2<T>{}; }

    /// An offset from the origin as (along, to the front).
    [[nodiscard]] CAROM_INLINE Vec2<T> in_frame(Vec2<T> offset) const {
        return {dot(direction, offset), cross(direction, offset)};
    }

    /// From a point in its frame to its axis.
    [[nodiscard]] CAROM_INLINE T distance_squared(Vec2<T> local) const {
        return square(local.x - clamp(local.x, low, high)) + square(local.y);
    }

    /// For a circle whose centre lies at `offset` from the origin. A centre right on the capsule counts as in front.
    [[nodiscard]] CAROM_INLINE Separation<T> separation_at(Vec2<T> offset, T circle_radius) const {
        const Vec2<T> local = in_frame(offset);
        const Vec2<T> away{local.x - clamp(local.x, low, high), local.y};
        const T distance = length(away);
        const Vec2<T> outward = distance > 0 ? away / distance : Vec2<T>{0, 1};
        return {-rotate(outward, direction), distance - (circle_radius + radius), away.x};
    }
    [[nodiscard]] CAROM_INLINE Separation<T> separation(Vec2<T> center, T circle_radius) const {
        return separation_at(center - origin, circle_radius);
    }

    [[nodiscard]] CAROM_INLINE Vec2<T> velocity_at(Vec2<T> point) const {
        return velocity + perp(point - pivot) * spin;
    }

    /// Where it is after `time` seconds.
    [[nodiscard]] CAROM_NOINLINE SweptCapsule after(T time) const {
        SweptCapsule later = *this;
        later.pivot += velocity * time;
        later.origin += velocity * time;
        if (spin != 0 && time != 0) {
            const Vec2<T> turn = rotation(mul(spin, time));
            later.origin = later.pivot + rotate(origin - pivot, turn);
            later.direction = rotate(direction, turn);
        }
        return later;
    }

    /// How far its points move in `time` seconds, at most, for those no farther than `arm` from the pivot. However
    /// far it turns, a point moves at most a diameter.
    [[nodiscard]] CAROM_INLINE T travel(T time, T arm) const {
        return mul(length(velocity), time) + mul(lesser(mul(magnitude(spin), time), T(2)), arm);
    }

    /// What it sweeps in `time` seconds. An infinite line is cut to the part that can reach `region`.
    [[nodiscard]] Capsule<T> swept(T time, const Box<T>& region) const {
        T from = low;
        T to = high;
        if (infinite()) {
            const T middle = dot(direction, region.center() - origin);
            const T reach =
                half(taxicab(region.size())) + travel(time, taxicab(region.center() - pivot) + taxicab(region.size()));
            from = middle - reach;
            to = middle + reach;
        }
        const Vec2<T> a = origin + direction * from;
        const Vec2<T> b = origin + direction * to;
        if (!moves()) return {a, b, radius};
        return {a, b, radius + travel(time, greater(length(a - pivot), length(b - pivot)))};
    }

    /// A box round all that it sweeps.
    [[nodiscard]] Box<T> swept_box(T time) const {
        if (!infinite()) return swept(time, {}).box();
        constexpr T huge = Limits<T>::huge;
        const bool level = spin == 0 && direction.y == 0;
        const bool plumb = spin == 0 && direction.x == 0;
        return Box<T>{{plumb ? origin.x : -huge, level ? origin.y : -huge},
                      {plumb ? origin.x : huge, level ? origin.y : huge}}
            .widened(radius + travel(time, 0));
    }

    /// Likewise a slab, if its axis is slanted and does not turn.
    [[nodiscard]] Slab<T> swept_slab(T time) const {
        if (spin != 0 || direction.x == 0 || direction.y == 0) return {};
        const T rounding = mul(taxicab(origin) + radius, twice(tuning::rounding_error<T>));
        return {perp(direction), cross(direction, origin), radius + travel(time, 0) + rounding};
    }
};

/// The capsule of one segment of a line body, with ends in the body's frame. `turn` is the rotation of the body's
/// angle.
template <Scalar T> SweptCapsule<T> capsule_of(const LineBody<T>& line, Vec2<T> a, Vec2<T> b, Vec2<T> turn) {
    const Vec2<T> along = a == b ? Vec2<T>{1, 0} : normalized(b - a);
    return {.origin = line.position + rotate(a, turn),
            .direction = rotate(along, turn),
            .low = line.infinite ? -Limits<T>::huge : 0,
            .high = line.infinite ? Limits<T>::huge : dot(along, b - a),
            .radius = line.radius,
            .spin = line.angular_velocity,
            .velocity = line.velocity,
            .pivot = line.position};
}

template <Scalar T> SweptCapsule<T> capsule_of(const LineBody<T>& line) {
    return capsule_of(line, line.a, line.b, rotation(line.angle));
}

template <Scalar T> CAROM_INLINE SweptCapsule<T> capsule_of(const Disc<T>& disc, Vec2<T> velocity = {}) {
    return {.origin = disc.center, .radius = disc.radius, .velocity = velocity, .pivot = disc.center};
}

} // namespace carom::detail::inline CAROM_ABI
