// Moving lines, and the bodies under move_to and rotate_to.
#pragma once

#include <carom/detail/edit/bodies.hpp>
#include <carom/detail/step/slice.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Gives a body the velocities that carry out its order in a step of `dt` seconds.
template <Scalar T> void start_order(State<T>& state, u32 body, T dt) {
    constexpr T range = Limits<T>::range;
    Order<T>& order = state.orders[body];
    order.arriving = false;
    Pose<T> pose = read_pose(state, state.registry[body]);
    if (state.registry[body].mass > 0) return static_cast<void>(order = {});
    if (!pose.active) return;
    if (order.moves) {
        const Vec2<T> velocity = (order.position - pose.position) / dt;
        pose.velocity = {clamp(velocity.x, -range, range), clamp(velocity.y, -range, range)};
    }
    if (order.turns) {
        const T spin = (order.angle - pose.angle) / dt;
        order.arriving = magnitude(spin) <= mul(order.max_spin, 1 + Limits<T>::touch);
        pose.angular_velocity =
            order.arriving ? clamp(spin, -range, range) : clamp(spin, -order.max_spin, order.max_spin);
    }
    write_pose(state, body, pose);
}

/// Before a step: starts the orders, and parks the kinematic circles that have stopped.
template <Scalar T> CAROM_NOINLINE void start_driving(State<T>& state, T dt) {
    state.registry.review(roster_driven, [&](u32 body) {
        const Entry<T>& entry = state.registry[body];
        if (entry.home == Home::vacant) return false;
        if (has_order(state, body)) start_order(state, body, dt);
        if (entry.home == Home::line) {
            Line<T>& line = state.fixtures.lines[entry.where];
            line.start = line.body.position;
            return moves(line.body) || has_order(state, body);
        }
        if (has_order(state, body)) return true;
        if (const CircleBody<T> circle = read_circle(state, body); entry.home == Home::mover && !moves(circle))
            rehouse_circle(state, body, circle);
        return false;
    });
}

/// After a step: a body that has arrived is put exactly on its goal, and stops.
template <Scalar T> CAROM_NOINLINE void finish_driving(State<T>& state) {
    for (const u32 body : state.registry.rosters[roster_driven]) {
        const Entry<T>& entry = state.registry[body];
        if (!has_order(state, body) || !state.active(entry)) continue;
        Order<T>& order = state.orders[body];
        Pose<T> pose = read_pose(state, entry);
        if (std::exchange(order.moves, false)) pose.position = order.position, pose.velocity = {};
        if (std::exchange(order.arriving, false))
            pose.angle = order.angle, pose.angular_velocity = 0, order.turns = false;
        const Vec2<T> start = start_position(state, entry);
        write_pose(state, body, pose);
        if (entry.home == Home::line) state.fixtures.lines[entry.where].start = start;
        if (entry.home == Home::mover)
            state.movers.start_x[entry.where] = start.x, state.movers.start_y[entry.where] = start.y;
    }
}

template <Scalar T, class Visit> void each_moving_line(State<T>& state, const Visit& visit) {
    for (const u32 body : state.registry.rosters[roster_driven]) {
        const Entry<T>& entry = state.registry[body];
        if (entry.home == Home::line && moves(state.fixtures.lines[entry.where].body)) visit(body, entry);
    }
}

/// Files each moving line under all that it sweeps in the slice, and returns how many there are.
template <Scalar T> u32 sweep_lines(const Slice<T>& slice) {
    State<T>& state = slice.state;
    u32 count = 0;
    each_moving_line(state, [&](u32, const Entry<T>& entry) {
        state.each_piece(entry, [&](u32 piece) { file_piece(state, piece, slice.dt); });
        ++count;
    });
    if (count > 0) settle_pieces(state);
    return count;
}

/// One that would leave the range of coordinates is deactivated where it is.
template <Scalar T> void move_lines(const Slice<T>& slice) {
    State<T>& state = slice.state;
    each_moving_line(state, [&](u32 body, const Entry<T>& entry) {
        LineBody<T>& line = state.fixtures.lines[entry.where].body;
        const Vec2<T> position = line.position + line.velocity * slice.dt;
        if (is_within(position.x, Limits<T>::range) && is_within(position.y, Limits<T>::range)) {
            line.position = position;
            line.angle += mul(line.angular_velocity, slice.dt);
            return pose_pieces(state, entry);
        }
        LineBody<T> retired = read_line(state, entry);
        retired.active = false;
        write_line(state, body, retired);
        ++slice.stats.bodies_out_of_range;
    });
}

} // namespace carom::detail::inline CAROM_ABI
