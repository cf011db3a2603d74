// What drives a hinge, and when it is still. The step and `at_rest` both go by this.
#pragma once

#include <carom/detail/shapes/hinge.hpp>
#include <carom/detail/store/read.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> bool has_stops(const Hinge<T>& hinge) { return hinge.min_angle < hinge.max_angle; }

/// Radians. Two angles near this one that differ by no more are the same.
template <Scalar T> T angle_tolerance(T angle) {
    return tuning::hinge_tolerance<T> + mul(tuning::rounding_error<T>, magnitude(angle));
}

/// True if a hinge at this angle lies on the stop that a turn of this sign leads to.
template <Scalar T> bool is_on_stop(const Hinge<T>& hinge, T angle, Exactly<T> turn) {
    if (!has_stops(hinge) || turn == 0) return false;
    return (turn > 0 ? hinge.max_angle - angle : angle - hinge.min_angle) <= angle_tolerance(angle);
}

/// The drive of a hinged line that stands at `angle`.
template <Scalar T> CAROM_NOINLINE HingeDrive drive_of(const State<T>& state, u32 body, T angle) {
    const Line<T>& line = state.line_of(body);
    const Hinge<T>& hinge = line.body.hinge;
    const auto turn_to = [&](T other) { return precise(other) - precise(angle); };
    HingeDrive drive{.inertia = precise(hinge.inertia),
                     .damping = precise(hinge.damping),
                     .stiffness = precise(hinge.stiffness),
                     .rest_turn = turn_to(hinge.rest_angle),
                     .torque = precise(line.hinge.torque),
                     .gravity = precise(state.settings.gravity),
                     .max_torque = precise(hinge.max_torque),
                     .motor_speed = precise(hinge.motor_speed)};
    if (hinge.imbalance != Vec2<T>{}) drive.imbalance = rotate(precise(hinge.imbalance), rotation(precise(angle)));
    if (has_stops(hinge)) {
        drive.least_turn = is_on_stop(hinge, angle, -1) ? 0 : turn_to(hinge.min_angle);
        drive.most_turn = is_on_stop(hinge, angle, 1) ? 0 : turn_to(hinge.max_angle);
    }
    if (body >= state.targets.size() || !state.targets[body].turns) return drive;

    // For a goal at a stop the motor need not brake: a flipper's stroke runs at full speed to the end.
    const KinematicTarget<T>& target = state.targets[body];
    drive.holds = !is_on_stop(hinge, target.angle, 1) && !is_on_stop(hinge, target.angle, -1);
    drive.motor_speed = precise(is_on_stop(hinge, target.angle, -1) ? -target.max_spin : target.max_spin);
    drive.goal_turn = turn_to(target.angle);
    return drive;
}

/// The sign of the way that the motor is trying to turn, or 0.
template <Scalar T> double motor_direction(const HingeDrive& drive, T angle) {
    const double wish = drive.holds ? toward_zero(drive.goal_turn, precise(angle_tolerance(angle))) : drive.motor_speed;
    return wish == 0 || drive.max_torque == 0 ? 0 : wish < 0 ? -1 : 1;
}

/// True if an awake hinge will stay where it is. One that circles push must only be slow, since they have their own
/// checks for rest. A free one must be unable to get farther than `coasting_distance`.
template <Scalar T> CAROM_NOINLINE bool is_hinge_still(const State<T>& state, u32 body) {
    const Line<T>& line = state.line_of(body);
    const T angle = line.body.angle;
    const double spin = precise(magnitude(line.body.angular_velocity));
    if (line.body.velocity != Vec2<T>{} || line.hinge.torque != 0) return false;
    if (has_stops(line.body.hinge) && angle != clamp(angle, line.body.hinge.min_angle, line.body.hinge.max_angle))
        return false;
    if (line.hinge.is_pushed) return spin <= tuning::borne_still_spin<double>;

    constexpr double distance = tuning::coasting_distance<double>;
    const HingeDrive drive = drive_of(state, body, angle);
    const double direction = motor_direction(drive, angle);
    const double torque = direction != 0 ? drive.torque_at(0) + mul(direction, drive.max_torque)
                                         : toward_zero(drive.torque_at(0), drive.max_torque);
    // The torque that each radian of turning would take away again.
    const double restoring = greater(drive.stiffness + dot(drive.imbalance, drive.gravity), 0);
    const bool is_held =
        magnitude(torque) <= mul(restoring, distance) || (torque > 0 ? drive.most_turn : drive.least_turn) == 0;
    return is_held &&
           spin <= lesser(mul(distance, drive.damping + root(restoring / drive.inertia)), tuning::still_speed<double>);
}

} // namespace carom::detail::inline CAROM_ABI
