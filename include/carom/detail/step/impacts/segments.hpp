// A sim's trajectory in a slice is a series of parabolic segments. An impact ends one, and begins the next.
#pragma once

#include <carom/detail/step/impacts/phase.hpp>
#include <carom/detail/step/motion/plan.hpp>

namespace carom::detail::inline CAROM_ABI {

/// What must be added to the velocity of a sim's trajectory to give its true velocity. A chord includes the undoing of
/// overlap, which moves a sim but must not make it bounce.
template <Scalar T> CAROM_INLINE Vec2<T> true_velocity_offset(const ImpactPhase<T>& phase, u32 slot) {
    if (!phase.solution.is_constrained(slot)) return {};
    return phase.solution.motions[slot].end_velocity - phase.state.sims[slot].velocity;
}

/// Flies a sim for `elapsed` seconds, to `time`, and returns its true velocity there. The caller must begin its next
/// segment.
template <Scalar T> CAROM_INLINE Vec2<T> end_segment(ImpactPhase<T>& phase, u32 slot, T elapsed, T time) {
    State<T>& state = phase.state;
    BodySim<T>& sim = state.sims[slot];
    CAROM_ASSERT(state.sims.is_awake(slot), "a sleeper must be woken before an impact");
    if (phase.step.has_sensors) phase.work.paths.add(slot, sim);
    const Trajectory<T> trajectory = sim.trajectory();
    const T planned_span = phase.step.dt - sim.clock;
    sim.position = trajectory.position_at(elapsed);
    sim.clock = time;
    ++sim.segment;
    if (phase.solution.is_constrained(slot)) return phase.solution.true_velocity(phase.step, slot, time);
    if (state.features.damped == 0 || sim.is(sim_massless)) return trajectory.velocity_at(elapsed);
    return true_velocity(trajectory, state.traits[state.sims.bodies[slot]].linear_damping,
                         lesser(elapsed, planned_span), greater(planned_span, Limits<T>::tiny));
}

/// Puts a dynamic sim on a parabola for the rest of the slice, from its true velocity. A constrained one is released
/// from its chord. Returns the seconds until table friction stops it, or `huge`.
template <Scalar T> CAROM_INLINE T begin_segment(ImpactPhase<T>& phase, u32 slot, Vec2<T> velocity) {
    const State<T>& state = phase.state;
    BodySim<T>& sim = phase.state.sims[slot];
    const T remaining = phase.step.dt - sim.clock;
    const Traits<T> traits = flight_traits(state, slot);
    Vec2<T> pull = free_pull(state, sim, traits);

    // A ball that is struck while it rests on a table must not fall into the table for the rest of the slice. So what
    // held it up still does, unless it was knocked away from that too fast to come back in time.
    const bool constrained = phase.solution.is_constrained(slot);
    if (constrained || (sim.contact_dv > 0 && sim.segment > 0)) {
        Vec2<T> supported = constrained ? phase.solution.steady_acceleration(phase.step, slot) : sim.acceleration;
        if (traits.linear_damping > 0 || traits.deceleration > 0)
            supported = {}; // it holds their effect, which is added again below
        const Vec2<T> from_contacts = supported - pull;
        if (dot(velocity, from_contacts) <= mul(length_squared(from_contacts), remaining)) pull = supported;
        if (constrained) phase.solution.release(slot);
    }
    plan_segment(state, sim, velocity, pull, traits, remaining);
    return state.flies_plainly() ? Limits<T>::huge : time_to_stop(sim.trajectory(), traits.deceleration);
}

/// The same, and queues the stop if it comes within the slice.
template <Scalar T> CAROM_INLINE void launch(ImpactPhase<T>& phase, u32 slot, Vec2<T> velocity) {
    const T stop = begin_segment(phase, slot, velocity);
    const BodySim<T>& sim = phase.state.sims[slot];
    if (stop <= phase.step.dt - sim.clock)
        phase.schedule(sim.clock, {slot, slot, sim.segment, sim.segment, {}, stop, ToiKind::stop, false});
}

/// After a hit on a wall that did not bounce: the rest of the sim's trajectory runs along the wall. A constrained sim
/// stays on its chord, less the part that leads into the wall.
template <Scalar T>
void slide_along(ImpactPhase<T>& phase, u32 slot, Vec2<T> normal, Vec2<T> wall_velocity, Vec2<T> velocity) {
    BodySim<T>& sim = phase.state.sims[slot];
    if (phase.solution.is_constrained(slot)) {
        Vec2<T> change = phase.solution.steady_acceleration(phase.step, slot) * phase.step.dt;
        change -= normal * greater(dot(change, normal), 0);
        phase.solution.motions[slot] = {velocity + change * (1 - mul(sim.clock, phase.step.inverse_dt)), change};
    } else {
        launch(phase, slot, velocity);
    }
    sim.velocity -= normal * greater(dot(sim.velocity - wall_velocity, normal), 0);
    sim.acceleration -= normal * greater(dot(sim.acceleration, normal), 0);
}

/// Makes sure that the broadphase finds a sim all along the rest of its trajectory.
template <Scalar T> CAROM_INLINE void cover_trajectory(const ImpactPhase<T>& phase, u32 slot) {
    State<T>& state = phase.state;
    const BodySim<T>& sim = state.sims[slot];
    const Capsule<T> path = sim.trajectory().swept(sim.radius, phase.step.dt - sim.clock);
    if (!state.sim_proxies.covers(slot, path, state.pair_status.query_margin))
        state.sim_proxies.grow(slot, path, state.sim_filter(slot).bits());
}

} // namespace carom::detail::inline CAROM_ABI
