// When a sim is at rest, which means that it will stay where it is. Sleep and `at_rest` both go by this.
//
// A free sim's future is known, so one look at it is enough. One in lasting contact may be slow only because it is
// turning round, or setting off down a gentle slope. So the step checks it at intervals, and looks at what happened
// between them.
#pragma once

#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The speed below which a sim's position no longer changes, as it is lost in rounding.
template <Scalar T> T speed_resolution(const State<T>& state, const BodySim<T>& sim) {
    return mul(Limits<T>::epsilon, taxicab(sim.position)) / greater(state.uncut_slice, Limits<T>::shortest_step);
}

template <Scalar T> T still_speed(const State<T>& state, const BodySim<T>& sim) {
    return mul(tuning::still_speed<T>, sim.radius) + speed_resolution(state, sim);
}

/// What one look can tell. A sim in lasting contact must be slow. A free one must be unable to get anywhere.
template <Scalar T> bool is_still(const State<T>& state, u32 slot) {
    constexpr T slow = tuning::still_speed<T>;
    const BodySim<T>& sim = state.sims[slot];
    const T speed = length(sim.velocity);
    const T spin = magnitude(sim.spin);
    if (sim.is(sim_massless)) return speed == 0 && spin == 0;

    const Traits<T> traits = state.traits_of(state.sims.bodies[slot]);
    if (traits.force != Vec2<T>{} || traits.torque != 0 || spin > slow) return false;
    if (sim.contact_dv > 0) return speed <= still_speed(state, sim);
    // Damping stops a body after a distance of speed / damping.
    constexpr T distance = tuning::coasting_distance<T>;
    return length(state.pull_on(traits, sim.inverse_mass)) <= traits.deceleration &&
           speed <= mul(lesser(mul(distance, traits.linear_damping), slow), sim.radius) &&
           spin <= mul(distance, traits.angular_damping);
}

template <Scalar T> RestSample<T> rest_sample(const State<T>& state, const BodySim<T>& sim) {
    return {sim.position, cross(normalized(state.settings.gravity), sim.velocity)};
}

/// True if a still sim has only crept in the `span` seconds since it was at `place`. That goes by how far it has got,
/// since the velocity of a sim in a pile jitters though it gets nowhere.
template <Scalar T> bool only_creeps(const State<T>& state, u32 slot, Vec2<T> place, T span) {
    const BodySim<T>& sim = state.sims[slot];
    if (sim.contact_dv == 0) return true;
    const Traits<T> traits = state.traits_of(state.sims.bodies[slot]);
    const bool never_stops = sim.external_dv == 0 && traits.linear_damping == 0 && traits.deceleration == 0;
    const T creep_speed = mul(never_stops ? tuning::weightless_creep_speed<T> : tuning::creep_speed<T>, sim.radius);
    return length(sim.position - place) <= mul(creep_speed + speed_resolution(state, sim), span);
}

/// What is known of the forces on a sim that only creeps, `span` seconds after the sample `before`, by when it was
/// `known`.
///
/// None may be left over to speed it up. A slope shows in the sideways speed, which rounding leaves alone even where a
/// position is too coarse to change. That speed must keep steady, or change both ways, as jitter does.
template <Scalar T>
Balance balance_of(const State<T>& state, u32 slot, Balance known, const RestSample<T>& before, T span) {
    const BodySim<T>& sim = state.sims[slot];
    if (sim.contact_dv == 0 || sim.external_dv == 0) return Balance::held;
    const T gain = rest_sample(state, sim).sideways_speed - before.sideways_speed;
    if (magnitude(gain) <= mul(tuning::level_slope<T>, sim.external_dv / state.last_slice, span)) return Balance::held;
    const Balance trend = gain > 0 ? Balance::rising : Balance::falling;
    return known == Balance::unknown || known == trend ? trend : Balance::held;
}

/// True if a sim was still at the last two checks, and did not get far between them.
template <Scalar T> bool is_calm(const State<T>& state, u32 slot) {
    return state.registry[state.sims.bodies[slot]].calm_checks >= tuning::calm_checks;
}

template <Scalar T> bool has_settled(const State<T>& state, u32 slot) {
    return is_calm(state, slot) && state.registry[state.sims.bodies[slot]].balance == Balance::held;
}

} // namespace carom::detail::inline CAROM_ABI
