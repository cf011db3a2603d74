// The static and kinematic geometry: lines, and the circles that are not sims because they are static or inactive.
#pragma once

#include <carom/bodies.hpp>
#include <carom/detail/shapes/swept_capsule.hpp>
#include <carom/detail/store/marks.hpp>

namespace carom::detail::inline CAROM_ABI {

enum ColliderFlag : u32 {
    collider_active = 1,
    collider_round = 2, // a circle
    collider_one_way = 4,
    collider_projectile = 8,
    collider_consumed = 16, // a projectile that has ended in this slice
};

/// A wall: one segment of a line, or a static circle, as collisions see it. store/collider_lanes.hpp relies on the
/// order of the fields up to `flags`.
template <Scalar T> struct Collider {
    SweptCapsule<T> capsule; // at the start of the slice

    T restitution = 0;
    T friction = 0;
    T surface_speed = 0;
    alignas(sizeof(T)) u32 flags = 0;

    Vec2<T> a{}, b{}; // in the line's frame
    u32 body = none;  // the index of its id
    u32 next = none;  // of a chain

    [[nodiscard]] CAROM_INLINE bool is(u32 any_of) const { return (flags & any_of) != 0; }

    /// Of the material at a point of its surface, as it stands in `now`.
    [[nodiscard]] Vec2<T> surface_velocity(const SweptCapsule<T>& now, Vec2<T> point, Vec2<T> normal) const {
        return now.velocity_at(point) + perp(normal) * mul(surface_speed, cross(normal, now.direction));
    }
};

template <Scalar T> struct Line {
    LineBody<T> body; // of a chain, a and b are those of its first segment
    Vec2<T> start;    // its position when the last step began
    u32 first_collider = none;
    bool chain = false;
};

/// A circle that is static or inactive.
template <Scalar T> struct StaticCircle {
    CircleBody<T> body;
    u32 collider = none; // if it is active
};

/// What move_to and rotate_to asked for, by the index of the id.
template <Scalar T> struct KinematicTarget {
    Vec2<T> position;
    T angle = 0;
    T max_spin = 0; // radians a second
    bool moves = false;
    bool turns = false;
    bool is_stroke = false; // in the step that is under way; see step/motion/turns.hpp
    bool arriving = false;  // it reaches the angle in the slice that is under way
};

template <Scalar T> struct Geometry {
    Pool<Line<T>> lines;
    Pool<StaticCircle<T>> circles;
    Pool<Collider<T>> colliders; // number 0 is never used, so that an empty lane can name it
    Marks marks;                 // by collider

    u32 add_collider(const Collider<T>& collider) {
        if (colliders.size() == 0) colliders.add({});
        marks.of.extend(colliders.size() + 1, 0);
        return colliders.add(collider);
    }

    void remove_collider(u32 index) {
        CAROM_ASSERT(index != 0 && colliders[index].body != none, "the collider is not in use");
        colliders.remove(index);
        marks.add(index, mark_replaced);
        colliders[index] = {};
    }
};

} // namespace carom::detail::inline CAROM_ABI
