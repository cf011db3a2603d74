// What circles and lines have in common. The caller has checked the values.
#pragma once

#include <carom/detail/edit/circles.hpp>
#include <carom/detail/edit/lines.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A new id, with no storage yet.
template <Scalar T> u32 claim_body(State<T>& state) {
    const u32 body = state.registry.claim();
    if (!state.traits.empty()) state.traits.extend(body + 1, {});
    return body;
}

template <Scalar T> void remove_body(State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    note_departure(state, body);
    if (state.joints.holds(body)) erase_joints_of(state, body);
    if (state.joints.drag_of(body) != nullptr) drop_drag(state.joints, body);
    entry.storage == StorageKind::line ? erase_line(state, entry) : erase_circle(state, body);
    if (body < state.targets.size()) state.targets[body] = {};
    if (entry.overlapped) state.registry.add_to(edited_list, body);
    state.registry.release(body);
}

template <Scalar T> CAROM_NOINLINE void write_pose(State<T>& state, u32 body, const Pose<T>& pose) {
    const Entry<T>& entry = state.registry[body];
    if (entry.storage == StorageKind::line) return write_line(state, body, pose.onto(read_line(state, entry)));
    write_circle(state, body, pose.onto(read_circle(state, body)));
}

/// Puts a driven body exactly on its target. `write_pose` alone is a teleport, which would leave nothing to
/// interpolate.
template <Scalar T> void write_arrival(State<T>& state, u32 body, const Pose<T>& pose) {
    const Entry<T>& entry = state.registry[body];
    const Vec2<T> position = start_position(state, entry);
    const T angle = start_angle(state, entry);
    write_pose(state, body, pose);
    if (entry.storage == StorageKind::line) {
        state.line_of(body).start = position;
        state.line_of(body).start_angle = angle;
    } else if (entry.storage == StorageKind::sim) {
        state.sims.set_start(entry.where, position);
        state.sims.start_angles[entry.where] = angle;
    }
}

template <Scalar T> KinematicTarget<T>& target_for(State<T>& state, u32 body) {
    state.targets.extend(body + 1, {});
    state.registry.add_to(driven_list, body);
    return state.targets[body];
}

/// Which field a setter writes. It overrules the target that drives that field, even with the value that was there.
enum class Written : u8 { other, place, angle, spin };

/// A change by hand ends the target that drives the same field, and the spin that the target gave.
template <Scalar T> Pose<T> overrule_target(State<T>& state, u32 body, Pose<T> wanted, Written field = Written::other) {
    if (body >= state.targets.size()) return wanted;
    KinematicTarget<T>& target = state.targets[body];
    const Pose<T> present = read_pose(state, state.registry[body]);
    if (field == Written::place || wanted.position != present.position || wanted.velocity != present.velocity)
        target.moves = false;
    if (field == Written::spin || wanted.angular_velocity != present.angular_velocity) target.turns = false;
    if ((field == Written::angle || wanted.angle != present.angle) && std::exchange(target.turns, false))
        wanted.angular_velocity = 0;
    return wanted;
}

/// A new motor speed is the next order to a hinge that rotate_to holds. Losing the hinge ends the hold too.
template <Scalar T> void overrule_motor(State<T>& state, u32 body, const Hinge<T>& wanted) {
    const LineBody<T>& present = state.line_of(body).body;
    const bool is_new_order = wanted.motor_speed != present.hinge.motor_speed || wanted.inertia == 0;
    if (body < state.targets.size() && is_hinged(present) && is_new_order) state.targets[body].turns = false;
}

template <Scalar T> void add_force(State<T>& state, u32 body, Vec2<T> force) {
    state.traits.extend(state.registry.entries.size(), {});
    state.registry.add_to(forced_list, body);
    state.traits[body].force += force;
    state.registry[body].calm_checks = 0;
    wake(state, state.registry[body].where);
}

/// The body must be a sim, or an active hinged line.
template <Scalar T> void add_torque(State<T>& state, u32 body, T torque) {
    if (state.registry[body].storage == StorageKind::line) {
        state.line_of(body).hinge.torque += torque;
        return disturb_hinge(state, body);
    }
    add_force<T>(state, body, {});
    state.traits[body].torque += torque;
}

} // namespace carom::detail::inline CAROM_ABI
