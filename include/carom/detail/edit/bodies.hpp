// What circles and lines have in common. The caller has checked the values.
#pragma once

#include <carom/detail/edit/circles.hpp>
#include <carom/detail/edit/lines.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A new id, with no home yet.
template <Scalar T> u32 claim_body(State<T>& state) {
    const u32 body = state.registry.claim();
    if (!state.traits.empty()) state.traits.extend(body + 1, {});
    return body;
}

template <Scalar T> void remove_body(State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    entry.home == Home::line ? evict_line(state, entry) : evict_circle(state, body);
    if (body < state.orders.size()) state.orders[body] = {};
    if (entry.overlapped) state.registry.enrol(roster_edited, body);
    state.registry.release(body);
}

/// Calls `visit(id, entry)` for each body that is there at the start and still there at its turn.
template <Scalar T, class Visit> void each_body(const State<T>& state, const Visit& visit) {
    const u32 visit_began = state.registry.claims;
    const u32 end = state.registry.entries.size();
    for (u32 body = 0; body < lesser(end, state.registry.entries.size()); ++body) {
        const Entry<T>& entry = state.registry[body];
        const bool added_since = entry.claim - visit_began < state.registry.claims - visit_began;
        if (entry.home != Home::vacant && !added_since) visit(state.registry.id_at(body), entry);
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
    if (entry.home == Home::mover) [[likely]] {
        const Mover<T>& mover = state.movers[entry.where];
        return {mover.position, mover.velocity, state.movers.angles[entry.where], mover.spin, mover.radius, true};
    }
    if (entry.home == Home::line) return Pose<T>::of(state.fixtures.lines[entry.where].body);
    return Pose<T>::of(state.fixtures.circles[entry.where].body);
}

template <Scalar T> CAROM_NOINLINE void write_pose(State<T>& state, u32 body, const Pose<T>& pose) {
    const Entry<T>& entry = state.registry[body];
    if (entry.home == Home::line) return write_line(state, body, pose.onto(read_line(state, entry)));
    write_circle(state, body, pose.onto(read_circle(state, body)));
}

/// Where the body was when the last step began.
template <Scalar T> Vec2<T> start_position(const State<T>& state, const Entry<T>& entry) {
    if (entry.home == Home::mover) return state.movers.start(entry.where);
    return entry.home == Home::line ? state.fixtures.lines[entry.where].start : read_pose(state, entry).position;
}

template <Scalar T> bool has_order(const State<T>& state, u32 body) {
    return body < state.orders.size() && (state.orders[body].moves || state.orders[body].turns);
}

template <Scalar T> Order<T>& order_for(State<T>& state, u32 body) {
    state.orders.extend(body + 1, {});
    state.registry.enrol(roster_driven, body);
    return state.orders[body];
}

/// A change by hand ends the order that drives the same field, and the spin that the order gave.
template <Scalar T> Pose<T> overrule_order(State<T>& state, u32 body, Pose<T> wanted, Written field = Written::other) {
    if (body >= state.orders.size()) return wanted;
    Order<T>& order = state.orders[body];
    const Pose<T> present = read_pose(state, state.registry[body]);
    if (field == Written::place || wanted.position != present.position || wanted.velocity != present.velocity)
        order.moves = false;
    if (field == Written::spin || wanted.angular_velocity != present.angular_velocity) order.turns = false;
    if ((field == Written::angle || wanted.angle != present.angle) && std::exchange(order.turns, false))
        wanted.angular_velocity = 0;
    return wanted;
}

template <Scalar T> void add_force(State<T>& state, u32 body, Vec2<T> force) {
    state.traits.extend(state.registry.entries.size(), {});
    state.registry.enrol(roster_forced, body);
    state.traits[body].force += force;
    state.registry[body].calm_checks = 0;
    wake(state, state.registry[body].where);
}

} // namespace carom::detail::inline CAROM_ABI
