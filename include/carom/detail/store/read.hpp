// Reading a body out of a state in the form that the game gave it, and the inverse of that for a sim.
#pragma once

#include <carom/detail/store/fields.hpp>
#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// True if the circle belongs among the sims.
template <Scalar T> bool moves(const CircleBody<T>& circle) {
    return circle.active && (circle.mass > 0 || circle.velocity != Vec2<T>{} || circle.angular_velocity != 0);
}

template <Scalar T> constexpr CollisionFilter filter_of(const CircleBody<T>& circle) {
    return {circle.category, circle.mask,      circle.sense_mask,    circle.group,
            circle.sensor,   circle.mass == 0, circle.remove_on_hit, circle.fixed_rotation};
}

/// Spreads a circle over the records of a sim. The caller writes the position and the tag.
template <Scalar T>
CAROM_INLINE constexpr void store_circle(const CircleBody<T>& circle, Entry<T>& entry, BodySim<T>& sim,
                                         Traits<T>& traits, T& angle) {
    traits.inertia_factor = circle.inertia_factor;
    traits.rolling_resistance = circle.rolling_resistance;
    traits.gravity_scale = circle.gravity_scale;
    traits.linear_damping = circle.linear_damping;
    traits.angular_damping = circle.angular_damping;
    traits.deceleration = circle.deceleration;
    traits.angular_deceleration = circle.angular_deceleration;
    traits.kick = circle.kick;
    sim.radius = circle.radius;
    sim.friction = circle.friction;
    sim.velocity = circle.velocity;
    sim.spin = circle.angular_velocity;
    sim.restitution = circle.restitution;
    angle = circle.angle;
    entry.filter = filter_of(circle);
    entry.mass = circle.mass;
}

/// Gathers a circle from the records of a sim.
template <Scalar T>
CAROM_INLINE constexpr CircleBody<T> circle_of(const Entry<T>& entry, const BodySim<T>& sim, const Traits<T>& traits,
                                               T angle) {
    return {.position = sim.position,
            .radius = sim.radius,
            .angle = angle,
            .velocity = sim.velocity,
            .angular_velocity = sim.spin,
            .mass = entry.mass,
            .inertia_factor = traits.inertia_factor,
            .restitution = sim.restitution,
            .friction = sim.friction,
            .rolling_resistance = traits.rolling_resistance,
            .gravity_scale = traits.gravity_scale,
            .linear_damping = traits.linear_damping,
            .angular_damping = traits.angular_damping,
            .deceleration = traits.deceleration,
            .sensor = entry.filter.sensor,
            .active = true,
            .fixed_rotation = entry.filter.fixed_rotation,
            .remove_on_hit = entry.filter.projectile,
            .category = entry.filter.category,
            .mask = entry.filter.mask,
            .sense_mask = entry.filter.sense_mask,
            .tag = entry.tag,
            .group = entry.filter.group,
            .kick = traits.kick,
            .angular_deceleration = traits.angular_deceleration};
}

/// Returns some other value of the same type.
template <class Value> constexpr Value other_than(Value value) {
    if constexpr (requires { value.x; }) {
        return {value.x + 1, value.y + 2};
    } else if constexpr (std::is_same_v<Value, Tag>) {
        return value.template as<u64>() + 1;
    } else {
        return value == Value{} ? Value(1) : Value{};
    }
}

/// Changes each field of a circle in turn, and returns true if `circle_of` always gives back what `store_circle` took.
template <Scalar T> constexpr bool sim_keeps_every_field() {
    bool keeps_all = true;
    each_field<CircleBody<T>>([&](const auto& field) {
        CircleBody<T> circle;
        circle.*field.member = other_than(circle.*field.member);
        circle.active = true; // an inactive circle is never a sim
        Entry<T> entry{};
        BodySim<T> sim;
        Traits<T> traits;
        T angle = 0;
        entry.tag = circle.tag;
        sim.position = circle.position;
        store_circle(circle, entry, sim, traits, angle);
        keeps_all = keeps_all && circle_of(entry, sim, traits, angle).*field.member == circle.*field.member;
    });
    return keeps_all;
}

template <Scalar T> CircleBody<T> read_circle(const State<T>& state, u32 body) {
    static_assert(sim_keeps_every_field<T>(), "store_circle and circle_of must both handle every field of a circle");
    const Entry<T>& entry = state.registry[body];
    CAROM_ASSERT(entry.storage == StorageKind::sim || entry.storage == StorageKind::static_circle, "it is no circle");
    if (entry.storage == StorageKind::static_circle) {
        CircleBody<T> circle = state.geometry.circles[entry.where].body;
        circle.tag = entry.tag;
        return circle;
    }
    return circle_of(entry, state.sims[entry.where], state.traits_of(body), state.sims.angles[entry.where]);
}

template <Scalar T> bool moves(const LineBody<T>& line) {
    return line.active && (line.velocity != Vec2<T>{} || line.angular_velocity != 0);
}

template <Scalar T> bool is_moving_line(const State<T>& state, const Entry<T>& entry) {
    return entry.storage == StorageKind::line && moves(state.geometry.lines[entry.where].body);
}

template <Scalar T> CollisionFilter filter_of(const LineBody<T>& line) {
    return {.category = line.category, .mask = line.mask, .group = line.group, .sensor = line.sensor, .massless = true};
}

template <Scalar T> LineBody<T> read_line(const State<T>& state, const Entry<T>& entry) {
    CAROM_ASSERT(entry.storage == StorageKind::line, "it is no line");
    LineBody<T> line = state.geometry.lines[entry.where].body;
    line.tag = entry.tag;
    return line;
}

/// True if a chain has at least three segments, and the last ends where the first begins.
template <Scalar T> bool is_closed_chain(const State<T>& state, const Line<T>& line) {
    u32 last = line.first_collider;
    u32 segments = 1;
    for (; state.geometry.colliders[last].next != none; ++segments) last = state.geometry.colliders[last].next;
    return !line.is_arc && segments >= 3 && state.geometry.colliders[last].b == line.body.a;
}

/// Calls `visit(id, entry)` for each body that is there at the start and still there at its turn.
template <Scalar T, class Visit> void each_body(const State<T>& state, const Visit& visit) {
    const u32 visit_began = state.registry.claims;
    const u32 end = state.registry.entries.size();
    for (u32 body = 0; body < lesser(end, state.registry.entries.size()); ++body) {
        const Entry<T>& entry = state.registry[body];
        const bool added_since = entry.claim - visit_began < state.registry.claims - visit_began;
        if (entry.storage != StorageKind::vacant && !added_since) visit(state.registry.id_at(body), entry);
    }
}

/// The fields that both shapes have.
template <Scalar T> struct Pose {
    Vec2<T> position, velocity;
    T angle = 0, angular_velocity = 0, radius = 0;
    bool active = false;

    template <class Body> static Pose of(const Body& body) {
        return {body.position, body.velocity, body.angle, body.angular_velocity, body.radius, body.active};
    }
    template <class Body> [[nodiscard]] Body onto(Body body) const {
        body.position = position, body.velocity = velocity, body.radius = radius, body.active = active;
        body.angle = angle, body.angular_velocity = angular_velocity;
        return body;
    }
};

template <Scalar T> CAROM_INLINE Pose<T> read_pose(const State<T>& state, const Entry<T>& entry) {
    if (entry.storage == StorageKind::sim) [[likely]] {
        const BodySim<T>& sim = state.sims[entry.where];
        return {sim.position, sim.velocity, state.sims.angles[entry.where], sim.spin, sim.radius, true};
    }
    if (entry.storage == StorageKind::line) return Pose<T>::of(state.geometry.lines[entry.where].body);
    return Pose<T>::of(state.geometry.circles[entry.where].body);
}

/// Where the body was when the last step began.
template <Scalar T> Vec2<T> start_position(const State<T>& state, const Entry<T>& entry) {
    if (entry.storage == StorageKind::sim) return state.sims.start(entry.where);
    return entry.storage == StorageKind::line ? state.geometry.lines[entry.where].start
                                              : read_pose(state, entry).position;
}

template <Scalar T> T start_angle(const State<T>& state, const Entry<T>& entry) {
    if (entry.storage == StorageKind::sim) return state.sims.start_angles[entry.where];
    return entry.storage == StorageKind::line ? state.geometry.lines[entry.where].start_angle
                                              : read_pose(state, entry).angle;
}

template <Scalar T> bool is_arc(const State<T>& state, const Entry<T>& entry) {
    return entry.storage == StorageKind::line && state.geometry.lines[entry.where].is_arc;
}

/// True for an active line with a hinge.
template <Scalar T> CAROM_INLINE bool is_hinge(const State<T>& state, const Entry<T>& entry) {
    if (entry.storage != StorageKind::line) return false;
    const LineBody<T>& line = state.geometry.lines[entry.where].body;
    return line.active && is_hinged(line);
}

/// What apply_torque has put on a body for the next step.
template <Scalar T> T torque_on(const State<T>& state, u32 body) {
    return state.registry[body].storage == StorageKind::line ? state.line_of(body).hinge.torque
                                                             : state.traits_of(body).torque;
}

/// Two bodies in the order that the events of their contact give them, whichever of them moves: a circle before a line,
/// and two circles by index.
template <Scalar T> TrackedPair<T> tracked_pair(const State<T>& state, u32 a, u32 b) {
    const auto is_line = [&](u32 body) { return state.registry[body].storage == StorageKind::line; };
    if (is_line(a) || (!is_line(b) && b < a)) std::swap(a, b);
    return {state.registry.id_at(a), state.registry.id_at(b)};
}

/// True while move_to or rotate_to is driving the body.
template <Scalar T> bool has_target(const State<T>& state, u32 body) {
    return body < state.targets.size() && (state.targets[body].moves || state.targets[body].turns);
}

/// True if a body belongs on the driven list. A hinge that sleeps under a load stays there, to wake with it.
template <Scalar T> bool needs_driving(const State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    if (has_target(state, body) || is_moving_line(state, entry)) return true;
    return is_hinge(state, entry) && (!state.line_of(body).hinge.asleep || state.line_of(body).hinge.load);
}

} // namespace carom::detail::inline CAROM_ABI
