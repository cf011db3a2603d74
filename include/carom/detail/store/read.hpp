// Reading a body out of a state, in the form that the game gave it.
#pragma once

#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// True if the circle belongs among the sims.
template <Scalar T> bool moves(const CircleBody<T>& circle) {
    return circle.active && (circle.mass > 0 || circle.velocity != Vec2<T>{} || circle.angular_velocity != 0);
}

template <Scalar T> CollisionFilter filter_of(const CircleBody<T>& circle) {
    return {circle.category,  circle.mask,          circle.sense_mask,    circle.sensor,
            circle.mass == 0, circle.remove_on_hit, circle.fixed_rotation};
}

template <Scalar T> CircleBody<T> read_circle(const State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    CAROM_ASSERT(entry.storage == StorageKind::sim || entry.storage == StorageKind::static_circle, "it is no circle");
    if (entry.storage == StorageKind::static_circle) {
        CircleBody<T> circle = state.geometry.circles[entry.where].body;
        circle.tag = entry.tag;
        return circle;
    }
    const BodySim<T>& sim = state.sims[entry.where];
    const Traits<T> traits = state.traits_of(body);
    return {.position = sim.position,
            .radius = sim.radius,
            .angle = state.sims.angles[entry.where],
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
            .tag = entry.tag};
}

template <Scalar T> bool moves(const LineBody<T>& line) {
    return line.active && (line.velocity != Vec2<T>{} || line.angular_velocity != 0);
}

template <Scalar T> CollisionFilter filter_of(const LineBody<T>& line) {
    return {.category = line.category, .mask = line.mask, .sensor = line.sensor, .massless = true};
}

template <Scalar T> LineBody<T> read_line(const State<T>& state, const Entry<T>& entry) {
    CAROM_ASSERT(entry.storage == StorageKind::line, "it is no line");
    LineBody<T> line = state.geometry.lines[entry.where].body;
    line.tag = entry.tag;
    return line;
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

/// True while move_to or rotate_to is driving the body.
template <Scalar T> bool has_target(const State<T>& state, u32 body) {
    return body < state.targets.size() && (state.targets[body].moves || state.targets[body].turns);
}

} // namespace carom::detail::inline CAROM_ABI
