// Carries out one impact: flies its sims to that instant, applies the impulse, and searches for their next impacts.
#pragma once

#include <carom/detail/edit/waking.hpp>
#include <carom/detail/step/impacts/around.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_INLINE ImpactBody<T> impact_body(const State<T>& state, u32 slot, Vec2<T> velocity) {
    const BodySim<T>& sim = state.sims[slot];
    return {velocity, mul(sim.spin, sim.radius), sim.inverse_mass, state.inverse_inertia_factor(slot)};
}

/// What one impact did.
template <Scalar T> struct ImpactOutcome {
    T speed, impulse;
    bool ends_touch; // the two bounced, or one was consumed; otherwise they stay in contact
};

/// Tells the contact tracker of an impact or a stall, which has taken its sims to `time`.
template <Scalar T>
CAROM_INLINE void report_impact(ImpactPhase<T>& phase, const ToiEvent<T>& event, const ImpactOutcome<T>& outcome,
                                T time) {
    if (outcome.ends_touch && !phase.step.listeners.touches()) return;
    State<T>& state = phase.state;
    const BodySim<T>& sim = state.sims[event.a];
    const bool on_wall = event.kind == ToiKind::wall;
    const Meeting<T> meeting{state.sims.bodies[event.a],
                             on_wall ? state.geometry.colliders[event.b].body : state.sims.bodies[event.b],
                             {.point = sim.trajectory_from(time).position + event.normal * sim.radius,
                              .normal = event.normal,
                              .speed = greater(outcome.speed, 0),
                              .impulse = outcome.impulse,
                              .time = time}};
    if (outcome.ends_touch) {
        phase.contacts.reporter.bounce(phase.step, state, meeting, event.delay == 0);
    } else {
        phase.contacts.meet(phase.step, state, meeting, on_wall ? event.b : none);
    }
}

/// A projectile that entered a sensor on its way to an impact is gone by then. This halts the first such side of the
/// event, and returns true if there was one, so that the impact is off.
template <Scalar T> CAROM_NOINLINE bool try_intercept(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    State<T>& state = phase.state;
    const Part sides[] = {{event.a, PartKind::sim},
                          {event.b, event.kind == ToiKind::ball ? PartKind::sim : PartKind::collider}};
    for (const Part side : sides) {
        if (!phase.projectiles.enters_sensor_before(phase.step, state, phase.work.paths, side, time)) continue;
        Vec2<T> velocity{};
        if (side.kind == PartKind::sim) {
            wake(state, side.index);
            velocity = end_segment_outlined(phase, side.index, time - state.sims[side.index].clock, time);
        }
        phase.projectiles.intercept(state, side, velocity);
        return true;
    }
    return false;
}

template <Scalar T> CAROM_INLINE void resolve_ball_impact(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    State<T>& state = phase.state;
    const u32 sides[] = {event.a, event.b};
    const BodySim<T>& a = state.sims[event.a];
    const BodySim<T>& b = state.sims[event.b];
    const bool consumes = ball_verdict(a, b) == Verdict::consumed;
    if (consumes && try_intercept(phase, event, time)) [[unlikely]]
        return;
    if (((a.flags | b.flags) & sim_asleep) != 0) [[unlikely]] {
        wake(state, event.a);
        wake(state, event.b);
    }
    const auto pair = ImpactPair<T>::of(state, event.a, event.b);
    if (pair.is_pressed()) phase.budget.spend_pressed_impact();

    // A kinematic circle goes on as it was, so it stays on its segment, and the events that were found for it stand.
    const auto is_affected = [&](u32 slot) {
        return !state.sims[slot].is(sim_massless) || is_projectile(state.sims[slot]);
    };
    ImpactBody<T> bodies[2];
    for (u32 side = 0; side < 2; ++side) {
        const u32 slot = sides[side];
        const Vec2<T> velocity = is_affected(slot) ? end_segment(phase, slot, time - state.sims[slot].clock, time)
                                                   : state.sims[slot].velocity;
        bodies[side] = impact_body(state, slot, velocity);
    }
    const T closing = dot(bodies[0].velocity - bodies[1].velocity, event.normal);
    const bool bounces = pair.bounces(phase.step, closing);
    const T impulse =
        exchange_impulse(bodies[0], bodies[1], event.normal, bounces ? pair.restitution : 0,
                         mix(state.settings.friction_mix, a.friction, b.friction), bounces ? pair.kick : 0);

    for (u32 side = 0; side < 2; ++side) {
        const u32 slot = sides[side];
        if (is_projectile(state.sims[slot])) {
            phase.projectiles.consume(state, {slot, PartKind::sim});
        } else if (is_affected(slot)) {
            set_rim_speed(state, slot, bodies[side].rim_speed);
            launch(phase, slot, bodies[side].velocity);
            cover_trajectory(phase, slot);
        }
    }
    ++phase.result.count;
    report_impact(phase, event, {closing, impulse, bounces || consumes}, time);

    // With equal accelerations the two can only part. Otherwise they may meet again, and one of the two searches for
    // that.
    const auto searches = [](const BodySim<T>& sim) { return !sim.is(sim_massless) && !is_consumed(sim); };
    const Seeker first{event.a, a.acceleration == b.acceleration ? event.b : none};
    const Seeker second{event.b, a.is(sim_massless) ? none : event.a};
    if (searches(a) && searches(b)) return find_impacts_around_both(phase, first, second);
    for (const Seeker seeker : {first, second})
        if (searches(state.sims[seeker.slot])) find_impacts_around(phase, seeker.slot, seeker.except);
}

/// Which of two sims stalls. The event was found after an impact or a jolt of a, which has therefore just been stopped
/// by whatever is behind it, so as a rule b does. But a light sim that is being driven must not shove a heavy one
/// along.
template <Scalar T> bool second_stalls(const ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    const BodySim<T>& a = phase.state.sims[event.a];
    const BodySim<T>& b = phase.state.sims[event.b];
    if (!can_stall(phase.budget, a) || !can_stall(phase.budget, b)) return can_stall(phase.budget, b);
    const T middle = half(time + phase.step.dt);
    const bool a_drives =
        dot(a.trajectory_from(middle).velocity + b.trajectory_from(middle).velocity, event.normal) > 0;
    return !(a_drives && a.inverse_mass > mul(tuning::shoving_mass_ratio<T>, b.inverse_mass));
}

/// For the rest of the slice a sim gains no more on what blocks it, and its true `velocity` waits for the next slice's
/// solver. It is not given the speed for a fall that it now does not make. Its segment must have just ended.
template <Scalar T>
CAROM_NOINLINE void keep_pace(ImpactPhase<T>& phase, u32 slot, Vec2<T> velocity, const Trajectory<T>& blocker,
                              Vec2<T> normal) {
    BodySim<T>& sim = phase.state.sims[slot];
    const T remaining = phase.step.dt - sim.clock;
    if (!phase.solution.is_constrained(slot))
        phase.solution.constrain(slot, {velocity + sim.acceleration * remaining, sim.acceleration * phase.step.dt});
    const Vec2<T> planned_end = sim.trajectory().position_at(remaining);
    sim.velocity = without_approach(sim.velocity, blocker.velocity, normal);
    sim.acceleration = without_approach(sim.acceleration, blocker.acceleration, normal);

    const Vec2<T> gravity = phase.state.settings.gravity * flight_traits(phase.state, slot).gravity_scale;
    const T work = twice(dot(gravity, sim.trajectory().position_at(remaining) - planned_end));
    Vec2<T>& end_velocity = phase.solution.motions[slot].end_velocity;
    if (work < 0) end_velocity *= root(greater(1 + work / (length_squared(end_velocity) + Limits<T>::tiny), 0));
}

/// Two sims meet, and an impact would not part them. Rather than sink in for the rest of the slice, one keeps pace with
/// the other.
template <Scalar T> CAROM_NOINLINE void resolve_stall(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    BodySims<T>& sims = phase.state.sims;
    const bool b_stalls = second_stalls(phase, event, time);
    const u32 slot = b_stalls ? event.b : event.a;
    const Vec2<T> normal = b_stalls ? -event.normal : event.normal;
    const u32 other = b_stalls ? event.a : event.b;
    const Trajectory<T> blocker = sims[other].trajectory_from(time);
    BodySim<T>& sim = sims[slot];
    const Vec2<T> velocity = end_segment_outlined(phase, slot, time - sim.clock, time);
    phase.budget.spend_pressed_impact();
    const T closing = greater(dot(velocity - blocker.velocity - true_velocity_offset(phase, other), normal), 0);
    report_impact(phase, event, {closing, closing / (sim.inverse_mass + sims[other].inverse_mass), false}, time);

    keep_pace(phase, slot, velocity, blocker, normal);
    cover_trajectory(phase, slot);
    find_impacts_around(phase, slot, none);
}

/// Table friction has used up a sim's speed.
template <Scalar T> CAROM_NOINLINE void resolve_stop(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    const State<T>& state = phase.state;
    const BodySim<T>& sim = state.sims[event.a];
    const Traits<T>& traits = state.traits[state.sims.bodies[event.a]];
    const Vec2<T> velocity = velocity_after_stop(sim.trajectory(), state.pull_on(traits, sim.inverse_mass),
                                                 traits.deceleration, event.delay, sim.segment);
    end_segment_outlined(phase, event.a, event.delay, time);
    launch(phase, event.a, velocity);
    cover_trajectory(phase, event.a);
    find_impacts_around(phase, event.a, none);
}

} // namespace carom::detail::inline CAROM_ABI
