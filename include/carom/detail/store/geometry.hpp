// The walls: lines, chains and arcs, and the circles that are not sims because they are static or inactive.
#pragma once

#include <carom/bodies.hpp>
#include <carom/detail/broadphase/spatial_index.hpp>
#include <carom/detail/shapes/wall.hpp>
#include <carom/detail/store/marks.hpp>
#include <carom/id.hpp>

namespace carom::detail::inline CAROM_ABI {

inline constexpr u32 default_category = CircleBody<float>{}.category;

enum ColliderFlag : u32 {
    collider_active = 1,
    collider_round = 2, // a circle
    collider_one_way = 4,
    collider_projectile = 8,
    collider_consumed = 16, // a projectile that has ended in this slice
    collider_kicks = 32,
    collider_hinged = 64,
    collider_filled = 128,
    collider_arc_face = 256,
    collider_arc_end = 512,
    collider_ordinary = 1024, // it is a solid that senses nothing, with `default_category` in its category and its mask
};

/// One segment of a line, the face or an end of an arc, or a static circle, as collisions see it.
/// store/collider_lanes.hpp relies on the order of the fields up to `flags`.
template <Scalar T> struct Collider {
    Wall<T> wall; // at the start of the slice

    T restitution = 0;
    T friction = 0;
    T surface_speed = 0;
    alignas(sizeof(T)) u32 flags = 0;

    Vec2<T> a{}, b{}; // in the line's frame; of an arc, its two ends
    u32 body = none;  // the index of its id
    u32 next = none;  // of a chain

    [[nodiscard]] CAROM_INLINE bool is(u32 any_of) const { return (flags & any_of) != 0; }

    /// False if it can give a circle no energy.
    [[nodiscard]] bool does_work() const {
        return wall.moves() || surface_speed != 0 || is(collider_kicks | collider_hinged);
    }

    /// Of the material at a point of its surface, given the wall as it stands then, straightened there.
    [[nodiscard]] Vec2<T> surface_velocity(const SweptCapsule<T>& now, Vec2<T> point, Vec2<T> normal) const {
        return now.velocity_at(point) + perp(normal) * mul(surface_speed, cross(normal, now.direction));
    }
};

/// A hinge within one slice, outside which it holds these defaults. step/hinges/paths.hpp has the plan.
template <Scalar T> struct HingeSlice {
    bool is_planned = false; // it is awake
    bool is_stalled = false; // its path stands still until the slice ends
    u32 segment = 0;         // counts the changes of its path
    u32 first_slot = none;   // of the sims in its solver contacts
    T reach = 0;             // from the pivot to its farthest point
    T start_angle = 0;
    T clock = 0, spin = 0; // its true spin, at that many seconds into the slice
    T end_angle = 0, end_spin = 0;
    T mean_spin = 0;  // of the plan, and then of the solver
    T swept_spin = 0; // for which its pairs were listed
};

/// What a hinged line keeps from one slice to the next.
template <Scalar T> struct HingeState {
    T torque = 0;      // from apply_torque
    T load_torque = 0; // that the solver's contacts put on it as the last slice ended
    BodyId load{};     // a circle that touched it in that slice, or null. If the hinge sleeps, it wakes with this one.
    bool is_pushed = false; // by some contact in that slice
    bool asleep = false;
    HingeSlice<T> slice{};
};

template <Scalar T> struct Line {
    LineBody<T> body;          // of a chain, a and b are those of its first segment
    Vec2<T> start;             // its position when the last step began
    T start_angle = 0;         // likewise
    u32 first_collider = none; // of an arc, its face; its ends follow unless it is closed
    bool chain = false;        // it keeps its own points, and may have several colliders; true of an arc too
    bool is_arc = false;
    Arc<T> arc{};
    HingeState<T> hinge{};
    u32 outline = none; // of a filled chain: the root of its tree
};

/// A run of the edges of a filled chain. See store/outline.hpp.
template <Scalar T> struct OutlineNode {
    Box<T> box{};                   // in the chain's frame
    u32 first = none, last = none;  // colliders
    u32 children[2] = {none, none}; // its two halves

    [[nodiscard]] bool is_leaf() const { return children[0] == none; }
};

template <Scalar T> CAROM_INLINE bool is_hinged(const LineBody<T>& line) { return line.hinge.inertia > 0; }

/// It spares most pairs the look-up of two filters.
template <class Body> u32 ordinary_flag(const Body& body) {
    return (body.category & body.mask & default_category) != 0 && !body.sensor ? u32{collider_ordinary} : 0;
}

/// The flags that all the colliders of a line have.
template <Scalar T> u32 collider_flags_of(const LineBody<T>& line) {
    const auto flag = [](bool is_set, u32 bit) { return is_set ? bit : 0; };
    return flag(line.active, collider_active) | flag(line.one_way, collider_one_way) |
           flag(line.kick > 0, collider_kicks) | flag(is_hinged(line), collider_hinged) |
           flag(line.filled, collider_filled) | ordinary_flag(line);
}

template <Scalar T> u32 collider_flags_of(const CircleBody<T>& circle) {
    return collider_active | collider_round | (circle.remove_on_hit ? u32{collider_projectile} : 0) |
           (circle.kick > 0 ? u32{collider_kicks} : 0) | (circle.sense_mask == 0 ? ordinary_flag(circle) : 0);
}

/// Brings the `nth` collider of a line to its present pose and material. `turn` is the rotation of its angle.
template <Scalar T> void pose_collider(Collider<T>& collider, const Line<T>& line, u32 nth, Vec2<T> turn) {
    collider.restitution = line.body.restitution;
    collider.friction = line.body.friction;
    collider.surface_speed = line.body.surface_speed;
    collider.flags = collider_flags_of(line.body);
    if (!line.is_arc) {
        collider.wall = {{}, capsule_of(line.body, collider.a, collider.b, turn)};
        return;
    }
    const Wall<T> face = face_of(line.body, line.arc, turn);
    collider.wall = nth == 0 ? face : end_of(face, nth == 1 ? T(-1) : T(1));
    collider.flags |= nth == 0 ? collider_arc_face : collider_arc_end;
}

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
    Pool<OutlineNode<T>> outlines;
    SpatialIndex<T> filled; // the active filled chains, by line

    /// Calls `visit(index, collider)` for each edge of a run.
    template <class Visit> void each_edge(const OutlineNode<T>& run, const Visit& visit) const {
        for (u32 index = run.first, end = colliders[run.last].next; index != end; index = colliders[index].next)
            visit(index, colliders[index]);
    }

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
