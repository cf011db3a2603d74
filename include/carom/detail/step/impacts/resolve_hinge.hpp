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

    /// The change of spin for a unit impulse along a direction. `sign` is that of the impulse that is to come. A hinge
    /// that it presses on to its stop does not give way.
    [[nodiscard]] double give(Vec2<double> direction, double sign) const {
        const double lever = cross(arm, direction);
        const T pressed = mul(lever, sign) < 0 ? -1 : 1;
        const bool is_braced = is_on_stop(hinge, angle, pressed) && mul(spin, precise(pressed)) >= 0;
        return is_braced ? 0 : lever / precise(hinge.inertia);
    }

    /// Changes the speed at which a circle closes along a direction by up to `change`, with an impulse of at most
    /// `limit`. `ease` is the circle's inverse mass for it.
    double stop(ImpactBody<T>& circle, Vec2<double> direction, double change, double ease, double limit) {
        const double turn = give(direction, change);
        const double impulse = clamp(change / (ease + mul(turn, cross(arm, direction))), -limit, limit);
        circle.velocity = rounded<T>(precise(circle.velocity) - direction * mul(impulse, precise(circle.inverse_mass)));
        spin += mul(turn, impulse);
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

/// False if the hinge has changed its path, or a projectile has ended. A hinge that slept is woken.
template <Scalar T> bool is_hinge_impact_due(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    const u32 body = phase.state.geometry.colliders[event.b].body;
    const Line<T>& line = phase.state.line_of(body);
    if (event.b_segment != line.hinge.slice.segment || !is_still_due(phase, event, time)) return false;
    if (!line.hinge.slice.is_planned) {
        plan_hinge(phase.state, body, phase.step.dt);
        set_true_spin(phase, body, time, line.body.angle, T(0), T(0));
    }
    return true;
}

/// True if a hinge takes no more impulses in this slice.
template <Scalar T> bool is_hinge_over(const ImpactPhase<T>& phase, const HingeSlice<T>& slice) {
    return slice.is_stalled || has_no_paths_left(phase, slice);
}

/// The hinge of a collider, which stands as `surface` at `time` and is touched at `point`.
template <Scalar T>
HingeBody<T> hinge_body(const ImpactPhase<T>& phase, const Collider<T>& collider, SweptCapsule<T> surface,
                        Vec2<T> point, Vec2<T> normal, T time) {
    const Line<T>& line = phase.state.line_of(collider.body);
    surface.spin = 0;
    return {line.body.hinge, line.body.angle + mul(line.body.angular_velocity, time),
            precise(true_spin(line.hinge.slice, time, phase.step.dt)), precise(point - surface.pivot),
            precise(collider.surface_velocity(surface, point, normal))};
}

/// Gives a hinge the spin that an impulse from the sim in `slot` has left it with, and a new path if that matters.
template <Scalar T>
CAROM_NOINLINE void take_hinge_spin(ImpactPhase<T>& phase, u32 body, const HingeBody<T>& hinge, u32 slot, T impulse,
                                    T time) {
    const Line<T>& line = phase.state.line_of(body);
    const T path_spin = line.body.angular_velocity;
    const T spin = bounded_spin<T>(hinge.spin);
    const T new_path_spin = path_spin_after(phase, body, time, hinge.angle, spin);
    const bool keeps_path =
        line.hinge.slice.is_stalled ||
        (impulse > 0 && mul(magnitude(new_path_spin - path_spin), line.hinge.slice.reach, phase.step.dt) <=
                            mul(tuning::hinge_path_slop<T>, phase.state.sims[slot].radius));
    set_true_spin(phase, body, time, hinge.angle, spin, keeps_path ? path_spin : new_path_spin);
    if (!keeps_path && new_path_spin != path_spin) redirect_hinge(phase, body, time, hinge.angle, new_path_spin, slot);
}

template <Scalar T> CAROM_NOINLINE void resolve_hinge_impact(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    if (!is_hinge_impact_due(phase, event, time)) return;
    State<T>& state = phase.state;
    const u32 slot = event.a;
    BodySim<T>& sim = state.sims[slot];
    const Collider<T>& collider = state.geometry.colliders[event.b];
    const Line<T>& line = state.line_of(collider.body);

    const WallHit<T> hit(phase, event, time);
    const Vec2<T> point = sim.position + hit.normal * sim.radius;
    HingeBody<T> hinge = hinge_body(phase, collider, hit.surface, point, hit.normal, time);
    const T closing = dot(hit.velocity - rounded<T>(hinge.surface_velocity()), hit.normal);
    const bool is_over = is_hinge_over(phase, line.hinge.slice) || phase.budget.is_over(hit.pair, PairKind::wall);
    if (is_over && !is_projectile(sim)) return stall_on_hinge(phase, event, hit, closing, time);

    ImpactBody<T> circle = impact_body(state, slot, hit.velocity);
    const bool bounces = hit.pair.bounces(phase.step, closing);
    const T impulse = exchange_impulse(circle, hinge, hit.normal, bounces ? hit.pair.restitution : 0, hit.friction,
                                       bounces ? hit.pair.kick : 0);
    ++phase.result.count;
    report_impact(phase, event, {closing, impulse, bounces || is_projectile(sim)}, time);

    take_hinge_spin(phase, collider.body, hinge, slot, impulse, time);
    if (is_projectile(sim)) return phase.projectiles.consume(state, {slot, PartKind::sim});

    // A sim that comes back again and again is held, so the speed that the drive wins back is a load on it.
    const T regained =
        mul(line.hinge.slice.end_spin - bounded_spin<T>(hinge.spin), cross(hit.normal, rounded<T>(hinge.arm)));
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
