// Kinematic motion: moving lines, and the bodies that move_to has given a target. turns.hpp has rotate_to.
#pragma once

#include <carom/detail/edit/bodies.hpp>
#include <carom/detail/step/context.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Gives a body the velocity that takes it to the place of its target in a step of `dt` seconds.
template <Scalar T> void head_for_target(State<T>& state, u32 body, T dt) {
    constexpr T range = Limits<T>::range;
    KinematicTarget<T>& target = state.targets[body];
    if (state.registry[body].mass > 0) target = {}; // it has been given a mass since
    Pose<T> pose = read_pose(state, state.registry[body]);
    if (!pose.active || !target.moves) return;
    const Vec2<T> velocity = (target.position - pose.position) / dt;
    pose.velocity = {clamp(velocity.x, -range, range), clamp(velocity.y, -range, range)};
    write_pose(state, body, pose);
}

template <Scalar T> void start_driving_body(State<T>& state, u32 body, T dt) {
    const Entry<T>& entry = state.registry[body];
    if (has_target(state, body)) head_for_target(state, body, dt);
    if (entry.storage == StorageKind::line) {
        Line<T>& line = state.geometry.lines[entry.where];
        line.start = line.body.position;
        line.start_angle = line.body.angle;
    } else if (entry.storage == StorageKind::sim && !has_target(state, body)) {
        const CircleBody<T> circle = read_circle(state, body);
        if (!moves(circle)) reinsert_circle(state, body, circle);
    }
}

/// Before a step: turns each move_to into a velocity, and makes static circles of the kinematic ones that have stopped.
template <Scalar T> CAROM_NOINLINE void start_driving(State<T>& state, T dt) {
    for (const u32 body : state.registry.lists[driven_list])
        if (state.registry[body].storage != StorageKind::vacant) start_driving_body(state, body, dt);
    state.registry.prune(driven_list, [&](u32 body) {
        return state.registry[body].storage != StorageKind::vacant && needs_driving(state, body);
    });
}

/// After a step: a body under move_to is put exactly on its target, and stops.
template <Scalar T> CAROM_NOINLINE void finish_driving(State<T>& state) {
    for (const u32 body : state.registry.lists[driven_list]) {
        const Entry<T>& entry = state.registry[body];
        if (!has_target(state, body) || !state.targets[body].moves || !state.active(entry)) continue;
        Pose<T> pose = read_pose(state, entry);
        pose.position = state.targets[body].position;
        pose.velocity = {};
        state.targets[body].moves = false;
        write_arrival(state, body, pose);
    }
}

/// Makes the proxies of each moving line hold all that it sweeps in the slice. Returns how many such lines there are.
template <Scalar T> CAROM_INLINE u32 sweep_lines(const StepContext<T>& step, State<T>& state) {
    u32 count = 0;
    for (const u32 body : state.registry.lists[driven_list]) {
        const Entry<T>& entry = state.registry[body];
        if (!is_moving_line(state, entry)) continue;
        sweep_line(state, entry, step.dt);
        ++count;
    }
    if (count > 0) settle_collider_proxies(state);
    return count;
}

/// Moves each moving line to the end of the slice. One that would leave the range of coordinates is deactivated where
/// it is. Returns how many were.
template <Scalar T> CAROM_INLINE u32 integrate_lines(const StepContext<T>& step, State<T>& state) {
    u32 out_of_range = 0;
    for (const u32 body : state.registry.lists[driven_list]) {
        const Entry<T>& entry = state.registry[body];
        if (!is_moving_line(state, entry)) continue;
        LineBody<T>& line = state.geometry.lines[entry.where].body;
        const Vec2<T> position = line.position + line.velocity * step.dt;
        if (is_within(position.x, Limits<T>::range) && is_within(position.y, Limits<T>::range)) {
            line.position = position;
            line.angle += mul(line.angular_velocity, step.dt);
            pose_colliders(state, entry);
        } else {
            LineBody<T> stopped = read_line(state, entry);
            stopped.active = false;
            write_line(state, body, stopped);
            ++out_of_range;
        }
    }
    return out_of_range;
}

} // namespace carom::detail::inline CAROM_ABI
