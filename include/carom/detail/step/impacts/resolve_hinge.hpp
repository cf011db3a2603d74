// Carries out one impact of a sim on a hinge. The two share the impulse, or once they are over budget the sim stalls.
#pragma once

#include <carom/detail/step/impacts/redirect_hinge.hpp>
#include <carom/detail/step/impacts/resolve_wall.hpp>

namespace carom::detail::inline CAROM_ABI {

/// One side of an impact that is a hinge.
template <Scalar T> struct HingeBody {
    const Hinge<T>& hinge;
    T angle;
    double spin;
    Vec2<double> arm;      // from the pivot to the point of contact
    Vec2<double> velocity; // of the surface there, but for the spin

    /// Changes the speed at which a circle closes along a direction by up to `change`, with an impulse of at most
    /// `limit`. `ease` is the circle's inverse mass for it. A hinge that the impulse presses on to its stop does not
    /// give way.
    double stop(ImpactBody<T>& circle, Vec2<double> direction, double change, double ease, double limit) {
        const double lever = cross(arm, direction);
        const T pressed = mul(lever, change) < 0 ? -1 : 1;
        const bool is_braced = is_on_stop(hinge, angle, pressed) && mul(spin, precise(pressed)) >= 0;
        const double give = is_braced ? 0 : lever / precise(hinge.inertia);
        const double impulse = clamp(change / (ease + mul(give, lever)), -limit, limit);
        circle.velocity = rounded<T>(precise(circle.velocity) - direction * mul(impulse, precise(circle.inverse_mass)));
        spin += mul(give, impulse);
        return impulse;
    }

    [[nodiscard]] Vec2<double> surface_velocity() const { return velocity + perp(arm) * spin; }
};

/// The twin of `exchange_impulse`, in which a hinge has the inverse mass (arm x direction)^2 / inertia. The lever ties
/// the two directions together, so friction goes by the velocities after the bounce. Neither can then add energy.
template <Scalar T>
T exchange_impulse(ImpactBody<T>& circle, HingeBody<T>& hinge, Vec2<T> direction, T restitution, T friction, T kick) {
    const Vec2<double> normal = normalized(precise(direction));
    const double inverse_mass = precise(circle.inverse_mass);
    const double change =
        bounce_change(dot(precise(circle.velocity) - hinge.surface_velocity(), normal), restitution, kick);
    const double impulse = hinge.stop(circle, normal, change, inverse_mass, Limits<double>::huge);
    if (friction > 0) {
        const double turns = mul(inverse_mass, precise(circle.inverse_inertia_factor));
        const double slip =
            cross(normal, precise(circle.velocity) - hinge.surface_velocity()) + precise(circle.rim_speed);
        circle.rim_speed -= static_cast<T>(
            mul(turns, hinge.stop(circle, perp(normal), slip, inverse_mass + turns, mul(precise(friction), impulse))));
    }
    return static_cast<T>(impulse);
}

/// Each new path costs a search round every sim on the hinge, so the pair tests bound them.
template <Scalar T> bool has_no_paths_left(const ImpactPhase<T>& phase, const HingeSlice<T>& slice) {
    return !phase.budget.has_pair_tests() && slice.segment >= tuning::last_hinge_paths;
}

/// A pair that is over budget has no impulse, and both keep their true velocities for the next slice's solver. The sim
/// keeps pace with the hinge's path. That path stands still if the sim has nowhere to go, or if it would reach a stop,
/// which would take the momentum that the pair has yet to share.
template <Scalar T>
void stall_on_hinge(ImpactPhase<T>& phase, const ToiEvent<T>& event, const WallHit<T>& hit, T closing, T time) {
    State<T>& state = phase.state;
    BodySim<T>& sim = state.sims[hit.slot];
    const u32 body = state.geometry.colliders[hit.collider].body;
    Line<T>& line = state.line_of(body);
    ++phase.result.over_budget;
    report_impact(phase, event, {closing, greater(closing, 0) / sim.inverse_mass, false}, time);
    note_jam(state, sim, closing);
    const T travel_speed = length(sim.velocity - hit.surface.velocity_at(sim.position));
    const bool is_wedged = phase.work.pinches.note_dead_hit(state, hit.slot, hit.collider, hit.normal, travel_speed) ||
                           phase.budget.is_wedged(sim.impacts());
    const bool is_near_stop =
        time_of_stop(line.body.hinge, line.body.angle, line.body.angular_velocity) <= phase.step.dt;
    if ((is_wedged || is_near_stop || has_no_paths_left(phase, line.hinge.slice) ||
         phase.work.pinches.is_crushed(hit.slot, hit.pair, phase.budget)) &&
        !line.hinge.slice.is_stalled) {
        line.hinge.slice.is_stalled = true;
        redirect_hinge(phase, body, time, line.body.angle + mul(line.body.angular_velocity, time), T(0), hit.slot);
    }
    const Wall<T> wall = state.geometry.colliders[hit.collider].wall.after(time);
    if (phase.budget.is_wedged(sim.impacts())) return ride_to_the_end(phase, hit.slot, wall);
    const Vec2<T> lift = hit.normal * lift_from_curving(wall, sim, sim.velocity, hit.apart);
    keep_pace(phase, hit.slot, hit.velocity, {{}, wall.velocity_at(sim.position) - lift, {}}, hit.normal);
    cover_trajectory(phase, hit.slot);
    find_impacts_around(phase, hit.slot, none);
}

template <Scalar T> CAROM_NOINLINE void resolve_hinge_impact(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    State<T>& state = phase.state;
    const T dt = phase.step.dt;
    const u32 slot = event.a;
    BodySim<T>& sim = state.sims[slot];
    const Collider<T>& collider = state.geometry.colliders[event.b];
    const Line<T>& line = state.line_of(collider.body);
    if (event.b_segment != line.hinge.slice.segment || !is_still_due(phase, event, time)) return;
    if (!line.hinge.slice.is_planned) {
        plan_hinge(state, collider.body, dt);
        set_true_spin(phase, collider.body, time, line.body.angle, T(0), T(0));
    }

    const WallHit<T> hit(phase, event, time);
    const Vec2<T> point = sim.position + hit.normal * sim.radius;
    const T path_spin = line.body.angular_velocity;
    SweptCapsule<T> unturning = hit.surface;
    unturning.spin = 0;
    HingeBody<T> hinge{line.body.hinge, line.body.angle + mul(path_spin, time),
                       precise(true_spin(line.hinge.slice, time, dt)), precise(point - hit.surface.pivot),
                       precise(collider.surface_velocity(unturning, point, hit.normal))};
    const T closing = dot(hit.velocity - rounded<T>(hinge.surface_velocity()), hit.normal);
    const bool is_over = line.hinge.slice.is_stalled || has_no_paths_left(phase, line.hinge.slice) ||
                         phase.budget.is_over(hit.pair, PairKind::wall);
    if (is_over && !is_projectile(sim)) return stall_on_hinge(phase, event, hit, closing, time);

    ImpactBody<T> circle = impact_body(state, slot, hit.velocity);
    const bool bounces = hit.pair.bounces(phase.step, closing);
    const T impulse = exchange_impulse(circle, hinge, hit.normal, bounces ? hit.pair.restitution : 0, hit.friction,
                                       bounces ? hit.pair.kick : 0);
    ++phase.result.count;
    report_impact(phase, event, {closing, impulse, bounces || is_projectile(sim)}, time);

    const T spin = bounded_spin<T>(hinge.spin);
    const T new_path_spin = path_spin_after(phase, collider.body, time, hinge.angle, spin);
    const bool keeps_path = line.hinge.slice.is_stalled ||
                            (impulse > 0 && mul(magnitude(new_path_spin - path_spin), line.hinge.slice.reach, dt) <=
                                                mul(tuning::hinge_path_slop<T>, sim.radius));
    set_true_spin(phase, collider.body, time, hinge.angle, spin, keeps_path ? path_spin : new_path_spin);
    if (!keeps_path && new_path_spin != path_spin)
        redirect_hinge(phase, collider.body, time, hinge.angle, new_path_spin, slot);
    if (is_projectile(sim)) return phase.projectiles.consume(state, {slot, PartKind::sim});

    // A sim that comes back again and again is held, so the speed that the drive wins back is a load on it.
    const T regained = mul(line.hinge.slice.end_spin - spin, cross(hit.normal, rounded<T>(hinge.arm)));
    if (sim.impacts() >= tuning::held_impacts && regained > sim.external_dv) note_jam(state, sim, regained);

    set_rim_speed(state, slot, circle.rim_speed);
    if (bounces) {
        launch(phase, slot, circle.velocity, hit.normal);
    } else {
        const Wall<T> wall = collider.wall.after(time);
        const Vec2<T> lift = hit.normal * lift_from_curving(wall, sim, circle.velocity, hit.apart);
        const Vec2<T> wall_velocity = wall.velocity_at(point) - lift;
        phase.work.pinches.note_dead_hit(state, slot, event.b, hit.normal, length(hit.velocity - wall_velocity));
        slide_along(phase, slot, {hit.normal, wall_velocity, hit.velocity, circle.velocity}, true);
    }
    cover_trajectory(phase, slot);
    find_impacts_around(phase, slot, none);
}

} // namespace carom::detail::inline CAROM_ABI
