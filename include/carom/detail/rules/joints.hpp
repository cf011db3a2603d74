// Where the ends of a joint are, and whether it acts.
#pragma once

#include <carom/detail/math/precise.hpp>
#include <carom/detail/store/read.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A point that is carried by a body or by the world, as it moves if nothing pushes it.
struct Anchor {
    Vec2<double> pivot{}, velocity{};
    Vec2<double> arm{}; // from the pivot
    double spin = 0;

    [[nodiscard]] bool moves() const { return velocity != Vec2<double>{} || (spin != 0 && arm != Vec2<double>{}); }
    [[nodiscard]] Vec2<double> arm_at(double time) const {
        return spin == 0 ? arm : rotate(arm, rotation(mul(spin, time)));
    }
    [[nodiscard]] Vec2<double> position_at(double time) const { return pivot + velocity * time + arm_at(time); }
    [[nodiscard]] Vec2<double> velocity_at(double time) const { return velocity + perp(arm_at(time)) * spin; }
};

/// The end of a joint on `body`, which is its a or its b.
template <Scalar T> Anchor end_on(const State<T>& state, const Joint<T>& joint, BodyId body) {
    if (!body) return {precise(joint.anchor)};
    const Entry<T>& entry = state.registry[body.index()];
    const Pose<T> pose = read_pose(state, entry);
    if (entry.storage != StorageKind::line) return {precise(pose.position), precise(pose.velocity)};
    return {precise(pose.position), precise(pose.velocity),
            rotate(precise(joint.anchor), rotation(precise(pose.angle))), precise(pose.angular_velocity)};
}

template <Scalar T> T distance_between_ends(const State<T>& state, const Joint<T>& joint) {
    return static_cast<T>(
        length(end_on(state, joint, joint.b).position_at(0) - end_on(state, joint, joint.a).position_at(0)));
}

/// A joint does nothing while an end is inactive, or while neither end has mass.
template <Scalar T> bool is_idle(const State<T>& state, const Joint<T>& joint) {
    const Entry<T>& a = state.registry[joint.a.index()];
    if (!joint.b) return !is_dynamic(a);
    const Entry<T>& b = state.registry[joint.b.index()];
    return !(is_dynamic(a) && state.active(b)) && !(is_dynamic(b) && state.active(a));
}

/// A rigid joint of next to no length has no direction, so it holds its ends together both ways.
template <Scalar T> bool is_pin(const State<T>& state, const Joint<T>& joint) {
    const T radius = read_pose(state, state.registry[joint.a.index()]).radius;
    return is_rigid(joint) && joint.length <= mul(tuning::longest_pin<T>, radius);
}

} // namespace carom::detail::inline CAROM_ABI
