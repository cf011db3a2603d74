// Carries sims round arcs. shapes/ride.hpp has the motion, and solver/arc_contacts.hpp says who rides.
//
// A rider flies legs. Each is the parabola through the start, the middle and the end of a short piece of its ride, so
// no other search or sweep needs to know of arcs. A leg ends in an event that is no hit, and counts as a glance. The
// Solution holds the rider's true velocity, as it does for a sim on a chord.
#pragma once

#include <carom/detail/step/impacts/around.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A ride with nothing but its arc, on which the sim is eased toward just touching.
template <Scalar T>
RideForces lone_ride_forces(const ImpactPhase<T>& phase, u32 slot, const Collider<T>& arc, const ArcMotion<T>& motion) {
    const State<T>& state = phase.state;
    const BodySim<T>& sim = state.sims[slot];
    const Traits<T> traits = state.traits_of(state.sims.bodies[slot]);
    const T surface_radius = arc.wall.bend.radius - mul(static_cast<T>(motion.side), arc.wall.capsule.radius);
    RideForces forces = motion.forces();
    forces.radial_drift = mul(precise(motion.running_radius) - motion.point.distance,
                              precise(mul(tuning::correction_share<T>, phase.step.inverse_dt)));
    forces.friction = precise(mix(state.settings.friction_mix, sim.friction, arc.friction));
    forces.inverse_inertia_factor = precise(state.inverse_inertia_factor(slot));
    forces.surface_speed = precise(mul(arc.wall.capsule.spin, surface_radius) + arc.surface_speed);
    forces.damping = precise(traits.linear_damping);
    forces.deceleration = precise(traits.deceleration);
    forces.rolling_resistance = precise(traits.rolling_resistance);
    forces.rim_deceleration = precise(mul(traits.angular_deceleration, sim.radius));
    return forces;
}

/// What would end a leg that has come to `point`, `span` seconds after it began at `clock`.
template <Scalar T> LegEnd ending_at(const Ride<T>& ride, const Wall<T>& arc, const RidePoint& point, T clock, T span) {
    if (!arc.bend.is_closed()) {
        const Wall<T> then = arc.after(clock + span);
        const Vec2<T> from = arc.after(clock).capsule.in_frame(rounded<T>(ride.start.outward));
        const Vec2<T> to = then.capsule.in_frame(rounded<T>(point.outward));
        const bool has_leapt_the_gap = to.x < 0 && mul(from.y, to.y) < 0;
        if (has_leapt_the_gap || then.past_end(rounded<T>(point.outward)) > 0) return LegEnd::runs_out;
    }
    return ride.forces.press(point) > 0 ? LegEnd::rides_on : LegEnd::lifts_off;
}

/// Sets the end of the leg that begins at the sim's clock.
template <Scalar T> void plan_leg(Ride<T>& ride, const Wall<T>& arc, const BodySim<T>& sim, T dt) {
    const auto distance = static_cast<T>(ride.start.distance);
    const T angle = lesser(tuning::longest_leg<T>, root(sim.radius / distance));
    // Radians a second, with a share for what the pull may add.
    const T rate = static_cast<T>(magnitude(ride.start.speed + ride.forces.drift)) / distance +
                   root(static_cast<T>(length(ride.forces.pull) + magnitude(ride.forces.push)) / distance) +
                   (arc.bend.is_closed() ? 0 : magnitude(arc.capsule.spin));
    const T full = lesser(angle / greater(rate, Limits<T>::tiny), dt);
    const auto end_at = [&](T until) {
        ride.until = lesser(until, dt);
        ride.end = ride.forces.after(ride.start, precise(ride.until) - precise(sim.clock));
        ride.ending = ending_at(ride, arc, ride.end, sim.clock, ride.until - sim.clock);
        return ride.ending;
    };
    if (end_at(sim.clock + full) == LegEnd::rides_on) return;

    T early = sim.clock;
    T late = ride.until;
    for (int halving = 0; halving < tuning::leg_halvings; ++halving) {
        const T middle = half(early + late);
        (end_at(middle) == LegEnd::rides_on ? early : late) = middle;
    }
    end_at(greater(late, sim.clock + mul(tuning::shortest_leg<T>, full)));
}

/// Puts a rider on the parabola of its next leg, and queues the end of it.
template <Scalar T> CAROM_NOINLINE void begin_leg(ImpactPhase<T>& phase, u32 slot, Ride<T>& ride) {
    BodySim<T>& sim = phase.state.sims[slot];
    const Wall<T>& arc = phase.state.geometry.colliders[ride.collider].wall;
    const Vec2<double> carried = precise(arc.capsule.velocity);
    if (follows_corners(phase, sim)) {
        plan_leg(ride, arc, sim, phase.step.dt);
    } else {
        ride = {ride.collider, ride.forces, ride.start, ride.start, phase.step.dt, LegEnd::waits};
        ++phase.result.over_budget;
    }

    // With m and e for the displacements to the middle and the end: a = 4 (e - 2 m) / t^2, and v = e / t - a t / 2.
    const double span = precise(ride.until) - precise(sim.clock);
    Vec2<double> velocity = ride.ending == LegEnd::waits ? Vec2<double>{} : ride.start.velocity();
    Vec2<double> acceleration{};
    const Vec2<double> end = ride.end.offset() - ride.start.offset();
    if (ride.ending != LegEnd::waits &&
        span > precise(mul(tuning::shortest_leg<T>, tuning::shortest_leg<T>, phase.step.dt))) {
        const Vec2<double> middle = ride.forces.after(ride.start, half(span)).offset() - ride.start.offset();
        acceleration = (end - middle * 2) * (4 / square(span));
        velocity = end / span - acceleration * half(span);
    } else if (length(end) > mul(tuning::least_bend_angle<double>, ride.start.distance)) {
        // That acceleration could overflow, so the leg is straight. The tangent would lead into the wall.
        velocity = end / span;
    }
    sim.position = rounded<T>(precise(arc.capsule.origin) + carried * precise(sim.clock) + ride.start.offset());
    sim.velocity = rounded<T>(velocity + carried);
    sim.acceleration = rounded<T>(acceleration);
    set_rim_speed(phase.state, slot, static_cast<T>(ride.end.rim_speed));
    phase.solution.motions[slot] = {rounded<T>(ride.end.velocity() + carried), {}};
    if (ride.until < phase.step.dt || ride.ending == LegEnd::runs_out)
        phase.work.queue.push(ride.until,
                              {slot, slot, sim.segment, sim.segment, {}, ride.until - sim.clock, ToiKind::leg});
}

/// Starts a ride at the sim's clock. The caller must cover its trajectory, and search round it.
template <Scalar T>
void mount(ImpactPhase<T>& phase, u32 slot, u32 collider, const RideForces& forces, const RidePoint& start) {
    if (!phase.solution.is_constrained(slot)) phase.solution.constrain(slot, {});
    phase.state.sims[slot].flags |= sim_riding;
    phase.work.rides.set(slot, {collider, forces, start, start});
    begin_leg(phase, slot, *phase.work.rides.find(slot));
}

template <Scalar T> CAROM_NOINLINE void resolve_leg(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    const u32 slot = event.a;
    BodySim<T>& sim = phase.state.sims[slot];
    CAROM_ASSERT(sim.is(sim_riding), "whatever ends a ride ends its segment too");
    Ride<T>& ride = *phase.work.rides.find(slot);
    if (phase.step.logs_paths) phase.work.paths.add(slot, sim);
    sim.position = sim.trajectory().position_at(event.delay);
    sim.clock = time;
    sim.segment += BodySim<T>::one_glance;
    ride.start = ride.end;
    if (ride.ending == LegEnd::rides_on) {
        begin_leg(phase, slot, ride);
    } else {
        if (ride.ending == LegEnd::runs_out) {
            // The leg has gone a little past the end. Along a straight that follows, that much of a turn would add up.
            const Wall<T> arc = phase.state.geometry.colliders[ride.collider].wall.after(time);
            const bool is_last_end = ride.end.speed > mul(precise(arc.capsule.spin), ride.end.distance);
            const Vec2<double> toward_end = precise(arc.toward_end(is_last_end ? T(1) : T(-1)));
            if (dot(toward_end, ride.end.outward) > precise(tuning::handover_cosine<T>))
                ride.end.outward = normalized(toward_end);
        }
        launch(phase, slot, dismount(phase, slot, ride.end));
    }
    cover_trajectory(phase, slot);
    find_impacts_around(phase, slot, none);
}

/// Adds to a ride what the solver's contacts did along the tangent: all of the change of speed that the pull does not
/// explain, and all of the travel that the speed does not.
template <Scalar T>
void take_push_from_solver(const ImpactPhase<T>& phase, u32 slot, const ArcContact<T>& contact, RideForces& forces) {
    const RidePoint& start = contact.motion.point;
    const Vec2<double> carried = precise(phase.state.geometry.colliders[contact.collider].wall.capsule.velocity);
    const double end_speed = cross(start.outward, precise(phase.solution.motions[slot].end_velocity) - carried);
    forces.push = (end_speed - start.speed) / precise(phase.step.dt) - cross(start.outward, forces.pull);
    forces.drift =
        cross(start.outward, precise(phase.state.sims[slot].velocity) - carried) - half(start.speed + end_speed);
    forces.damping = forces.deceleration = forces.rolling_resistance = forces.rim_deceleration = 0;
}

/// Wraps the solver's result round the arc, for a sim that is slow enough to stay on one chord.
template <Scalar T> void wrap_chord(ImpactPhase<T>& phase, u32 slot, const ArcContact<T>& contact) {
    BodySim<T>& sim = phase.state.sims[slot];
    const RidePoint& start = contact.motion.point;
    const Vec2<double> carried = precise(phase.state.geometry.colliders[contact.collider].wall.capsule.velocity);
    const double dt = precise(phase.step.dt);
    RideForces forces = contact.motion.forces();
    take_push_from_solver(phase, slot, contact, forces);
    forces.radial_drift = greater(dot(start.outward, precise(sim.velocity) - carried), -half(start.distance) / dt);
    const RidePoint end = forces.after(start, dt);

    // Across a gap the centrifugal force does work, which the speed pays for by keeping its angular momentum.
    const auto free_distance = [&](const RidePoint& at) {
        const double touching = precise(contact.motion.running_radius);
        return forces.side < 0 ? greater(at.distance, touching) : touching > 0 ? lesser(at.distance, touching) : 1;
    };
    TrueMotion<T>& motion = phase.solution.motions[slot];
    const double radial_speed = dot(start.outward, precise(motion.end_velocity) - carried);
    const Vec2<T> end_velocity =
        rounded<T>(end.velocity() * (free_distance(start) / free_distance(end)) + end.outward * radial_speed + carried);
    motion.steady_change += end_velocity - motion.end_velocity;
    motion.end_velocity = end_velocity;
    sim.velocity = rounded<T>((end.offset() - start.offset()) / dt + carried);
}

/// As the phase begins: puts the sims of the solver's arc contacts on their paths. It appends to `uncovered` those
/// whose listed pairs may not be all that they meet.
template <Scalar T> CAROM_NOINLINE void follow_arcs(ImpactPhase<T>& phase, Buffer<u32>& uncovered) {
    const State<T>& state = phase.state;
    phase.arc_contacts.each([&](u32 slot, const ArcContact<T>& contact) {
        const BodySim<T>& sim = state.sims[slot];
        if (contact.takes_legs()) {
            RideForces forces =
                lone_ride_forces(phase, slot, state.geometry.colliders[contact.collider], contact.motion);
            if (phase.solution.is_constrained(slot)) take_push_from_solver(phase, slot, contact, forces);
            RidePoint start = contact.motion.point;
            start.rim_speed = precise(mul(sim.spin, sim.radius));
            mount(phase, slot, contact.collider, forces, start);
            uncovered.push_back(slot);
        } else if (phase.solution.is_constrained(slot)) {
            wrap_chord(phase, slot, contact);
            const Disc<T> bounds = state.sims.fat_bounds[slot];
            const T reach = length(sim.trajectory().position_at(phase.step.dt) - bounds.center) + sim.radius;
            const T margin = lesser(mul(tuning::query_margin_share<T>, sim.radius), state.pair_status.query_margin);
            if (reach > bounds.radius + margin) uncovered.push_back(slot);
        }
    });
}

/// As the phase ends. Integration then flies each rider's last leg.
template <Scalar T> CAROM_NOINLINE void end_rides(ImpactPhase<T>& phase) {
    phase.work.rides.each(
        [&](u64 slot, const Ride<T>&) { phase.state.sims[static_cast<u32>(slot)].flags &= ~u32{sim_riding}; });
    phase.work.rides.clear();
}

} // namespace carom::detail::inline CAROM_ABI
