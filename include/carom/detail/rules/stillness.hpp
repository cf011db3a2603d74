// When a mover counts as being at rest.
#pragma once

#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The speed below which a mover's position no longer changes, as it is lost in rounding.
template <Scalar T> T speed_resolution(const State<T>& state, const Mover<T>& mover) {
    return mul(Limits<T>::epsilon, taxicab(mover.position)) / greater(state.last_slice, Limits<T>::shortest_step);
}

/// A body in contact is still when it is slow. A free one is still only if it will never get anywhere.
template <Scalar T> bool is_still(const State<T>& state, u32 slot) {
    constexpr T slow = T(0.05);     // radii a second
    constexpr T nowhere = T(0.001); // radii
    const Mover<T>& mover = state.movers[slot];
    const T speed = length(mover.velocity);
    const T spin = magnitude(mover.spin);
    if (mover.is(mover_massless)) return speed == 0 && spin == 0;

    const Traits<T> traits = state.traits_of(state.movers.bodies[slot]);
    if (traits.force != Vec2<T>{}) return false;
    if (mover.load > 0) {
        const T limit = mul(slow, mover.radius) + speed_resolution(state, mover);
        const T pushed_speed = twice(speed + speed_resolution(state, mover)) + mul(T(0.4), slow, mover.radius);
        const bool pushed_out = length(mover.position - state.movers.start(slot)) > mul(pushed_speed, state.last_slice);
        return speed <= limit && spin <= slow && !pushed_out;
    }
    return length(state.pull_on(traits, mover.inverse_mass)) <= traits.deceleration &&
           speed <= mul(lesser(mul(nowhere, traits.linear_damping), slow), mover.radius) &&
           spin <= lesser(mul(nowhere, traits.angular_damping), slow);
}

} // namespace carom::detail::inline CAROM_ABI
