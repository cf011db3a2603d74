// When a sim counts as being at rest.
#pragma once

#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The speed below which a sim's position no longer changes, as it is lost in rounding.
template <Scalar T> T speed_resolution(const State<T>& state, const BodySim<T>& sim) {
    return mul(Limits<T>::epsilon, taxicab(sim.position)) / greater(state.last_slice, Limits<T>::shortest_step);
}

/// A body in lasting contact is still when it is slow. A free one is still only if it will never get anywhere.
template <Scalar T> bool is_still(const State<T>& state, u32 slot) {
    constexpr T slow = tuning::still_speed<T>;
    const BodySim<T>& sim = state.sims[slot];
    const T speed = length(sim.velocity);
    const T spin = magnitude(sim.spin);
    if (sim.is(sim_massless)) return speed == 0 && spin == 0;

    const Traits<T> traits = state.traits_of(state.sims.bodies[slot]);
    if (traits.force != Vec2<T>{}) return false;
    if (sim.contact_dv > 0) {
        const T resolution = speed_resolution(state, sim);
        // Undoing overlap moves a body without giving it a velocity, so the distance that it went counts too.
        const T explained_speed =
            mul(speed + resolution, tuning::push_out_ratio<T>) + mul(tuning::push_out_share<T>, slow, sim.radius);
        // That distance is since the start of the step, so a body that has moved in an earlier slice of it is not
        // still.
        const bool pushed_out = length(sim.position - state.sims.start(slot)) > mul(explained_speed, state.last_slice);
        return speed <= mul(slow, sim.radius) + resolution && spin <= slow && !pushed_out;
    }
    // Damping stops a body after a distance of speed / damping.
    constexpr T distance = tuning::coasting_distance<T>;
    return length(state.pull_on(traits, sim.inverse_mass)) <= traits.deceleration &&
           speed <= mul(lesser(mul(distance, traits.linear_damping), slow), sim.radius) &&
           spin <= lesser(mul(distance, traits.angular_damping), slow);
}

} // namespace carom::detail::inline CAROM_ABI
