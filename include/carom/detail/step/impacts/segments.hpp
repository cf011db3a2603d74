// A sim's trajectory in a slice is a series of parabolic segments. An impact ends one, and begins the next.
#pragma once

#include <carom/detail/step/impacts/phase.hpp>
#include <carom/detail/step/motion/plan.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_NOINLINE Vec2<T> leg_start_velocity(const ImpactPhase<T>& phase, u32 slot) {
    const Ride<T>& ride = *phase.work.rides.find(slot);
    return rounded<T>(ride.start.velocity()) + phase.state.geometry.colliders[ride.collider].wall.capsule.velocity;
}

/// The sim must have the flag `sim_in_rig`.
template <Scalar T> CAROM_NOINLINE MemberRecord<T>& member_record(const ImpactPhase<T>& phase, u32 slot) {
    return phase.rigs.members[phase.rigs.member_at(phase.state, slot)];
}

/// What must be added to the velocity of a sim's trajectory to give its true velocity. A chord includes the undoing of
/// overlap, which moves a sim but must not make it bounce. A leg is only a fit to its ride, and is compared with it
/// where it starts.
template <Scalar T> CAROM_INLINE Vec2<T> true_velocity_offset(const ImpactPhase<T>& phase, u32 slot) {
    if (!phase.solution.is_constrained(slot)) return {};
    const BodySim<T>& sim = phase.state.sims[slot];
    if (sim.is(sim_in_rig)) return member_record(phase, slot).velocity_offset;
    return (sim.is(sim_riding) ? leg_start_velocity(phase, slot) : phase.solution.motions[slot].end_velocity) -
           sim.velocity;
}

/// Integration turns each sim at its final spin for the whole slice, so the angle makes up here for the time before the
/// change.
template <Scalar T> CAROM_INLINE void set_rim_speed(State<T>& state, u32 slot, T rim_speed) {
    BodySim<T>& sim = state.sims[slot];
    const T change = rim_speed - mul(sim.spin, sim.radius);
    if (change == 0) return;
    sim.spin += change / sim.radius;
    state.sims.angles[slot] -= mul(change / sim.radius, sim.clock);
}

/// The seconds for which a sim's present segment is planned.
template <Scalar T> CAROM_INLINE T segment_span(const ImpactPhase<T>& phase, u32 slot) {
    const BodySim<T>& sim = phase.state.sims[slot];
    if (!sim.is(sim_riding | sim_in_rig)) [[likely]]
        return phase.step.dt - sim.clock;
    return (sim.is(sim_riding) ? phase.work.rides.find(slot)->until : member_record(phase, slot).until) - sim.clock;
}

/// Ends a ride at a point of it, and returns the sim's true velocity there. The sim is then free.
template <Scalar T> CAROM_NOINLINE Vec2<T> dismount(ImpactPhase<T>& phase, u32 slot, const RidePoint& point) {
    State<T>& state = phase.state;
    BodySim<T>& sim = state.sims[slot];
    const Wall<T>& arc = state.geometry.colliders[phase.work.rides.find(slot)->collider].wall;
    sim.flags &= ~u32{sim_riding};
    phase.solution.release(slot);
    set_rim_speed(state, slot, static_cast<T>(point.rim_speed));
    sim.velocity = rounded<T>(point.velocity() + precise(arc.capsule.velocity));
    sim.acceleration = free_pull(state, sim, flight_traits(state, slot));
    return sim.velocity;
}

/// The same, `elapsed` seconds into a leg.
template <Scalar T> CAROM_NOINLINE Vec2<T> dismount_after(ImpactPhase<T>& phase, u32 slot, T elapsed) {
    const Ride<T>& ride = *phase.work.rides.find(slot);
    return dismount(phase, slot,
                    ride.ending == LegEnd::waits ? ride.start : ride.forces.after(ride.start, precise(elapsed)));
}

/// The velocity that takes a member from its clock straight to its last knot, or its present one if there is no time.
template <Scalar T> CAROM_NOINLINE Vec2<T> chord_to_last_knot(const ImpactPhase<T>& phase, u32 slot) {
    const BodySim<T>& sim = phase.state.sims[slot];
    const double remaining = precise(phase.step.dt - sim.clock);
    if (!(remaining > mul(tuning::shortest_flight, precise(phase.step.dt)))) return sim.velocity;
    const u32 member = phase.rigs.member_at(phase.state, slot);
    const u32 index = phase.rigs.layout.members[member].rig;
    const Rig& rig = phase.rigs.layout.rigs[index];
    const Vec2<double> end =
        phase.rigs.motions(rig, phase.rigs.rigs[index].knots - 1)[member - rig.first_member].position;
    const Vec2<double> chord = (end - precise(sim.position)) / remaining;
    return is_within(taxicab(chord), precise(Limits<T>::huge)) ? rounded<T>(chord) : sim.velocity;
}

/// A member whose segment has just ended leaves its knots for that chord. Returns its true velocity.
template <Scalar T> CAROM_NOINLINE Vec2<T> leave_rig(ImpactPhase<T>& phase, u32 slot) {
    BodySim<T>& sim = phase.state.sims[slot];
    MemberRecord<T>& member = member_record(phase, slot);
    const Vec2<T> velocity = sim.velocity + member.velocity_offset;
    member.is_loose = true;
    sim.flags &= ~u32{sim_in_rig};
    sim.velocity = chord_to_last_knot(phase, slot);
    sim.acceleration = {};
    const T share_left = greater(1 - mul(sim.clock, phase.step.inverse_dt), static_cast<T>(tuning::shortest_flight));
    TrueMotion<T>& motion = phase.solution.motions[slot];
    motion.steady_change = (motion.end_velocity - velocity) / share_left;
    return velocity;
}

/// Flies a sim for `elapsed` seconds, to `time`, and returns its true velocity there. The caller must begin its next
/// segment.
template <Scalar T> CAROM_INLINE Vec2<T> end_segment(ImpactPhase<T>& phase, u32 slot, T elapsed, T time) {
    State<T>& state = phase.state;
    BodySim<T>& sim = state.sims[slot];
    CAROM_ASSERT(state.sims.is_awake(slot), "a sleeper must be woken before an impact");
    if (phase.step.logs_paths) phase.work.paths.add(slot, sim);
    const Trajectory<T> trajectory = sim.trajectory();
    const T planned_span = phase.step.dt - sim.clock;
    sim.position = trajectory.position_at(elapsed);
    sim.velocity = trajectory.velocity_at(elapsed);
    sim.clock = time;
    ++sim.segment;
    if (phase.solution.is_constrained(slot)) {
        if (sim.is(sim_in_rig)) return leave_rig(phase, slot);
        return sim.is(sim_riding) ? dismount_after(phase, slot, elapsed)
                                  : phase.solution.true_velocity(phase.step, slot, time);
    }
    if (state.features.damped == 0 || sim.is(sim_massless)) return sim.velocity;
    return true_velocity(trajectory, state.traits[state.sims.bodies[slot]].linear_damping,
                         lesser(elapsed, planned_span), greater(planned_span, Limits<T>::tiny));
}

/// The same, compiled once, for the rarer kinds of impact.
template <Scalar T> CAROM_NOINLINE Vec2<T> end_segment_outlined(ImpactPhase<T>& phase, u32 slot, T elapsed, T time) {
    return end_segment(phase, slot, elapsed, time);
}

/// A ball that is struck while it rests on a table must not fall into the table for the rest of the slice. So what held
/// it up still does, in part. This returns the share that is kept of `support`, the acceleration that its contacts
/// gave.
///
/// A sim that leaves at speed v along the support S comes back as the slice ends if v t = (1 - share) S t^2 / 2. The
/// support then does no work. A wall that the sim has just hit from the same side takes over, and leaves none.
template <Scalar T> T kept_support(Vec2<T> support, Vec2<T> velocity, Vec2<T> wall_normal, T remaining) {
    const T strength2 = length_squared(support);
    if (-dot(wall_normal, support) > mul(tuning::support_cosine<T>, root(strength2))) return 0;
    return clamp(1 - twice(dot(velocity, support)) / (mul(strength2, remaining) + Limits<T>::tiny), 0, 1);
}

/// Returns the pull on a sim that was in lasting contact, with what is kept of its support. A constrained sim is
/// released from its chord.
template <Scalar T>
CAROM_NOINLINE Vec2<T> supported_pull(ImpactPhase<T>& phase, u32 slot, const Traits<T>& traits, Vec2<T> velocity,
                                      Vec2<T> wall_normal) {
    BodySim<T>& sim = phase.state.sims[slot];
    const T remaining = phase.step.dt - sim.clock;
    const Vec2<T> pull = free_pull(phase.state, sim, traits);
    const bool constrained = phase.solution.is_constrained(slot);
    Vec2<T> supported = constrained ? phase.solution.steady_acceleration(phase.step, slot) : sim.acceleration;
    if (traits.linear_damping > 0 || traits.deceleration > 0)
        supported = {}; // it holds their effect, which the plan adds again
    const T kept = kept_support(supported - pull, velocity, wall_normal, remaining);
    if (constrained) {
        sim.spin -= mul(phase.solution.spin_changes[slot], 1 - kept, mul(remaining, phase.step.inverse_dt));
        phase.solution.release(slot);
    }
    return supported + (pull - supported) * (1 - kept);
}

/// Puts a dynamic sim on a parabola for the rest of the slice, from its true velocity. `wall_normal` leads to the wall
/// that it has hit, or is zero. Returns the seconds until table friction stops it, or `huge`.
template <Scalar T>
CAROM_INLINE T begin_segment(ImpactPhase<T>& phase, u32 slot, Vec2<T> velocity, Vec2<T> wall_normal = {}) {
    const State<T>& state = phase.state;
    BodySim<T>& sim = phase.state.sims[slot];
    const Traits<T> traits = flight_traits(state, slot);
    const bool supported = phase.solution.is_constrained(slot) || (sim.contact_dv > 0 && sim.segment > 0);
    const Vec2<T> pull =
        supported ? supported_pull(phase, slot, traits, velocity, wall_normal) : free_pull(state, sim, traits);
    plan_segment(state, sim, velocity, pull, traits, phase.step.dt - sim.clock);
    return state.flies_plainly() ? Limits<T>::huge : time_to_stop(sim.trajectory(), traits.deceleration);
}

/// The same, and queues the stop if it comes within the slice.
template <Scalar T>
CAROM_NOINLINE void launch(ImpactPhase<T>& phase, u32 slot, Vec2<T> velocity, Vec2<T> wall_normal = {}) {
    const T stop = begin_segment(phase, slot, velocity, wall_normal);
    const BodySim<T>& sim = phase.state.sims[slot];
    if (stop <= phase.step.dt - sim.clock)
        phase.schedule(sim.clock, {slot, slot, sim.segment, sim.segment, {}, stop, ToiKind::stop});
}

/// A velocity or an acceleration, less any part by which it gains on another along the normal.
template <Scalar T> CAROM_INLINE Vec2<T> without_approach(Vec2<T> own, Vec2<T> other, Vec2<T> normal) {
    return own - normal * greater(dot(own - other, normal), 0);
}

} // namespace carom::detail::inline CAROM_ABI
