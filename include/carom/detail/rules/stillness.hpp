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
    if (traits.force != Vec2<T>{} || spin > slow) return false;
    if (sim.contact_dv > 0) return speed <= still_speed(state, sim);
    // Damping stops a body after a distance of speed / damping.
    constexpr T distance = tuning::coasting_distance<T>;
    return length(state.pull_on(traits, sim.inverse_mass)) <= traits.deceleration &&
           speed <= mul(lesser(mul(distance, traits.linear_damping), slow), sim.radius) &&
           spin <= mul(distance, traits.angular_damping);
}

/// How well a span has shown a sim to be held in place. It has settled once these add up to `held`.
enum Holding : u8 { not_held = 0, maybe_held = 1, held = 2 };

/// For a still sim, over the `span` seconds since it was at `place`. It goes by its mean velocity u over that time,
/// since the velocity v of a sim in a pile jitters though it gets nowhere.
///
/// It may creep, but no force may be left over to speed it up. A steady acceleration a gives
///
///     v - u = a span / 2,
///
/// and then |u| is at least as large as that in one of any two spans in a row. So if |u| is much smaller in both, it is
/// jitter.
template <Scalar T> Holding holding_of(const State<T>& state, u32 slot, Vec2<T> place, T span) {
    const BodySim<T>& sim = state.sims[slot];
    if (sim.contact_dv == 0) return held;
    const Traits<T> traits = state.traits_of(state.sims.bodies[slot]);
    const bool never_stops = sim.external_dv == 0 && traits.linear_damping == 0 && traits.deceleration == 0;
    const T creep_speed = mul(never_stops ? tuning::weightless_creep_speed<T> : tuning::creep_speed<T>, sim.radius);
    const T resolution = speed_resolution(state, sim);
    const Vec2<T> mean_velocity = (sim.position - place) / span;
    if (length(mean_velocity) > creep_speed + resolution) return not_held;

    // Against damping, a force that is no stronger than this cannot take it past the creep speed.
    const T most_acceleration = mul(tuning::level_slope<T>, sim.external_dv / state.last_slice) +
                                mul(creep_speed, traits.linear_damping + traits.angular_damping);
    const T gained = length(sim.velocity - mean_velocity);
    if (gained <= mul(most_acceleration, half(span)) + resolution) return held;
    return length(mean_velocity) <= half(gained) ? maybe_held : not_held;
}

/// True if a sim was still at the last two checks, and did not get far between them.
template <Scalar T> bool is_calm(const State<T>& state, u32 slot) {
    return state.registry[state.sims.bodies[slot]].calm_checks >= tuning::calm_checks;
}

template <Scalar T> bool has_settled(const State<T>& state, u32 slot) {
    return is_calm(state, slot) && state.registry[state.sims.bodies[slot]].holding >= held;
}

} // namespace carom::detail::inline CAROM_ABI
