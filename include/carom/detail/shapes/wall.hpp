// A wall is any one shape that a circle can meet, in world space and in steady motion: a swept capsule, or the face of
// an arc. Code that asks a Wall need not know which. What does depend on the shape has a function for each, and one
// that chooses: `approach_wall` for times of impact, and likewise for crossings and casts.
#pragma once

#include <carom/detail/shapes/swept_capsule.hpp>

namespace carom::detail::inline CAROM_ABI {

/// What makes a wall an arc.
template <Scalar T> struct Bend {
    T radius = 0;         // to the middle of the wall; 0 if it is straight
    Vec2<T> half_sweep{}; // the rotation from its middle to its last end; (-1, 0) for a closed ring

    [[nodiscard]] CAROM_INLINE bool is_closed() const { return half_sweep.y == 0 && half_sweep.x < 0; }
};

template <Scalar T> bool is_closed(const Arc<T>& arc) {
    return arc.sweep == 0 || arc.sweep >= mul(full_turn<T>, 1 - tuning::rounding_error<T>);
}

template <Scalar T> struct Wall {
    Bend<T> bend{};
    /// A straight wall is this capsule. An arc takes its thickness and its motion from it, has its centre at the
    /// origin, and is symmetric about the direction.
    SweptCapsule<T> capsule{};

    [[nodiscard]] CAROM_INLINE bool is_arc() const { return bend.radius > 0; }
    [[nodiscard]] CAROM_INLINE bool infinite() const { return capsule.infinite(); }
    [[nodiscard]] CAROM_INLINE bool moves() const { return capsule.moves(); }
    /// False also for an arc that only turns, since its face then slides along itself.
    [[nodiscard]] CAROM_INLINE bool face_moves() const {
        return capsule.velocity != Vec2<T>{} || (capsule.spin != 0 && !is_arc());
    }
    [[nodiscard]] CAROM_INLINE Vec2<T> velocity_at(Vec2<T> point) const { return capsule.velocity_at(point); }
    /// As for a SweptCapsule.
    [[nodiscard]] CAROM_INLINE T travel(T time, T arm) const { return capsule.travel(time, arm); }

    /// Where it is after `time` seconds.
    [[nodiscard]] CAROM_INLINE Wall after(T time) const { return moves() ? Wall{bend, capsule.after(time)} : *this; }

    /// Of an arc, `beyond` is along the tangent at the nearer end, and is negative before the first.
    [[nodiscard]] CAROM_INLINE Separation<T> separation(Vec2<T> center, T circle_radius) const {
        if (is_arc()) [[unlikely]]
            return arc_separation(center - capsule.origin, circle_radius);
        return capsule.separation(center, circle_radius);
    }

    /// True if a point is no farther than `distance` from its surface.
    [[nodiscard]] CAROM_INLINE bool is_within(Vec2<T> point, T distance) const {
        if (is_arc()) [[unlikely]]
            return arc_separation(point - capsule.origin, distance).gap <= 0;
        return capsule.distance_squared(capsule.in_frame(point - capsule.origin)) <= square(distance + capsule.radius);
    }

    /// True if it is an arc, and a region is well inside its ring for `time` seconds. An arc's bounds hold all that it
    /// surrounds, so this is the first test of whatever they find.
    [[nodiscard]] CAROM_INLINE bool surrounds(const Capsule<T>& region, T time) const {
        if (!is_arc()) [[likely]]
            return false;
        const T room = mul(bend.radius, 1 - tuning::rounding_error<T>) - capsule.radius -
                       mul(taxicab(capsule.velocity), time) - mul(region.radius, 1 + tuning::reach_margin<T>);
        return greater(length_squared(region.a - capsule.origin), length_squared(region.b - capsule.origin)) <
               mul(room, magnitude(room));
    }

    /// A quick test for what a search has found. True only if a region stays clear of it for `time` seconds.
    [[nodiscard]] CAROM_INLINE bool misses(const Capsule<T>& region, T time) const {
        if (is_arc() || moves()) return surrounds(region, time);
        const Vec2<T> from = region.a - capsule.origin;
        const Vec2<T> to = region.b - capsule.origin;
        const T from_side = cross(capsule.direction, from);
        const T to_side = cross(capsule.direction, to);
        const T rounding = mul(taxicab(from) + taxicab(to) + taxicab(region.b), twice(tuning::rounding_error<T>));
        return greater(lesser(from_side, to_side), -greater(from_side, to_side)) >
               mul(region.radius, 1 + tuning::reach_margin<T>) + capsule.radius + rounding;
    }

    /// The straight wall that a circle at `center` cannot tell from this one, at this instant. It runs the way of an
    /// arc's sweep, so its front is the inside. Beside the face it is the tangent, and moves as the surface there does.
    [[nodiscard]] CAROM_INLINE SweptCapsule<T> straightened_at(Vec2<T> center) const {
        if (is_arc()) [[unlikely]]
            return tangent_at(center - capsule.origin);
        return capsule;
    }

    /// How fast the wall bends into a circle at `center` that passes along it at this relative velocity: v^2 / d inside
    /// an arc, and the negative of that outside, where d is the distance from its centre. It is 0 for a straight wall.
    [[nodiscard]] CAROM_INLINE T centrifugal(Vec2<T> center, Vec2<T> velocity) const {
        if (!is_arc()) [[likely]]
            return 0;
        const Vec2<T> offset = center - capsule.origin;
        const T distance = greater(length(offset), Limits<T>::least_radius);
        const T acceleration = square(cross(offset / distance, velocity - capsule.velocity)) / distance;
        return distance < bend.radius ? acceleration : -acceleration;
    }

    /// What it sweeps in `time` seconds. An infinite line is cut to the part that can reach `region`.
    [[nodiscard]] Capsule<T> swept(T time, const Box<T>& region) const {
        return is_arc() ? arc_bounds(time) : capsule.swept(time, region);
    }

    /// A box round all that it sweeps.
    [[nodiscard]] Box<T> swept_box(T time) const { return is_arc() ? arc_bounds(time).box() : capsule.swept_box(time); }

    /// Likewise a slab, if that is the better bound.
    [[nodiscard]] Slab<T> swept_slab(T time) const { return is_arc() ? Slab<T>{} : capsule.swept_slab(time); }

    // The rest is for arcs only. An offset is from the centre.

    /// How far an offset lies past the radius through the nearer end. It is 0 or less within the span.
    [[nodiscard]] CAROM_INLINE T past_end(Vec2<T> offset) const {
        const Vec2<T> local = capsule.in_frame(offset);
        return cross(bend.half_sweep, {local.x, magnitude(local.y)});
    }

    /// The direction from the centre to the last end, or with a negative `side` to the first.
    [[nodiscard]] CAROM_INLINE Vec2<T> toward_end(T side) const {
        return rotate(capsule.direction, {bend.half_sweep.x, side < 0 ? -bend.half_sweep.y : bend.half_sweep.y});
    }

    /// The direction from the centre to an offset. At the centre itself it leads to the middle of the arc.
    [[nodiscard]] CAROM_INLINE Vec2<T> outward(Vec2<T> offset, T distance) const {
        return distance > 0 ? offset / distance : capsule.direction;
    }

    /// How a circle stands to the whole ring that the arc is part of. A centre right on it counts as inside.
    [[nodiscard]] CAROM_INLINE Separation<T> ring_separation(Vec2<T> offset, T circle_radius) const {
        const T distance = length(offset);
        const Vec2<T> out = outward(offset, distance);
        return {distance <= bend.radius ? out : -out,
                magnitude(distance - bend.radius) - (circle_radius + capsule.radius), 0};
    }

private:
    [[nodiscard]] CAROM_NOINLINE Separation<T> arc_separation(Vec2<T> offset, T circle_radius) const {
        const T past = past_end(offset);
        if (past <= 0) return ring_separation(offset, circle_radius);
        const T side = cross(capsule.direction, offset);
        Separation<T> apart =
            separation_of_circles(toward_end(side) * bend.radius - offset, circle_radius + capsule.radius);
        apart.beyond = side < 0 ? -past : past;
        return apart;
    }

    [[nodiscard]] CAROM_NOINLINE SweptCapsule<T> tangent_at(Vec2<T> offset) const {
        SweptCapsule<T> tangent = capsule;
        if (past_end(offset) > 0) {
            // A segment that runs from the nearer end along the arc, and is about as long as half of it.
            const T side = cross(capsule.direction, offset);
            tangent.direction = perp(toward_end(side));
            tangent.high = mul(bend.radius, length(bend.half_sweep - Vec2<T>{1, 0}));
            tangent.origin += toward_end(side) * bend.radius - tangent.direction * (side < 0 ? 0 : tangent.high);
            return tangent;
        }
        const T distance = length(offset);
        const Vec2<T> out = outward(offset, distance);
        const T surface = distance <= bend.radius ? bend.radius - capsule.radius : bend.radius + capsule.radius;
        tangent.origin += out * bend.radius;
        tangent.direction = perp(out);
        tangent.low = -Limits<T>::huge;
        tangent.high = Limits<T>::huge;
        tangent.velocity += perp(out) * mul(capsule.spin, surface);
        tangent.spin = 0;
        return tangent;
    }

    // Up to a half turn lies within half its sagitta of the chord, once that is moved out by as much.
    [[nodiscard]] CAROM_NOINLINE Capsule<T> arc_bounds(T time) const {
        const T margin = capsule.radius + travel(time, 0) + mul(tuning::rounding_error<T>, bend.radius);
        if (bend.half_sweep.x < 0 || capsule.spin != 0) return {capsule.origin, capsule.origin, bend.radius + margin};
        const T half_sagitta = half(mul(bend.radius, 1 - bend.half_sweep.x));
        const Vec2<T> base = capsule.origin + capsule.direction * half_sagitta;
        return {base + toward_end(-1) * bend.radius, base + toward_end(1) * bend.radius, half_sagitta + margin};
    }
};

template <Scalar T> CAROM_INLINE Wall<T> wall_of(const Disc<T>& disc) { return {{}, capsule_of(disc)}; }

/// The face of an arc. `turn` is the rotation of the body's angle.
template <Scalar T> Wall<T> face_of(const LineBody<T>& line, const Arc<T>& arc, Vec2<T> turn) {
    Wall<T> face{{arc.radius, is_closed(arc) ? Vec2<T>{-1, 0} : rotation(half(arc.sweep))},
                 capsule_of(line, {}, {}, turn)};
    face.capsule.direction = rotate(rotate(rotation(arc.from), face.bend.half_sweep), turn);
    return face;
}

/// One round end of an arc, as a capsule with no length that points the way of the sweep. `side` is as for
/// `toward_end`.
template <Scalar T> Wall<T> end_of(const Wall<T>& face, T side) {
    Wall<T> end{{}, face.capsule};
    end.capsule.origin += face.toward_end(side) * face.bend.radius;
    end.capsule.direction = perp(face.toward_end(side));
    return end;
}

} // namespace carom::detail::inline CAROM_ABI
