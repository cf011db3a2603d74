// The impacts of hinges: on a sim, and on a stop. hinges/paths.hpp has the plan.
//
// After either, the hinge's path takes its true spin. What its motor and its spring would add in the rest of the slice
// is kept out of the path, and is given to it as the slice ends. Otherwise the path would run into a sim that the hinge
// has just parted from.
#pragma once

#include <carom/detail/step/hinges/paths.hpp>
#include <carom/detail/step/impacts/resolve_wall.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Searches a hinge against every sim near the rest of its path, but for the sim `except`.
template <Scalar T> void find_impacts_on_hinge(ImpactPhase<T>& phase, u32 body, T time, u32 except) {
    const State<T>& state = phase.state;
    const T dt = phase.step.dt;
    const FilterBits wanted = solid_bits(state.registry[body].filter.struck());
    state.each_collider(state.registry[body], [&](u32 index) {
        phase.budget.spend_pair_tests(tuning::hinge_test_cost);
        const Capsule<T> region = state.geometry.colliders[index].wall.after(time).swept(dt - time, {});
        state.each_sim_near(region, wanted, [&](u32 slot) {
            phase.budget.spend_pair_tests(tuning::hinge_test_cost);
            const T clock = state.sims[slot].clock;
            if (slot != except) find_wall_impact(phase, slot, index, dt - clock, time - clock);
        });
    });
}

template <Scalar T> void schedule_stop(ImpactPhase<T>& phase, u32 body, T now) {
    const Line<T>& line = phase.state.line_of(body);
    const T time = time_of_stop(line.body.hinge, line.body.angle, line.body.angular_velocity);
    if (time <= phase.step.dt)
        phase.work.queue.push(greater(time, now), {0, body, 0, line.hinge.slice.segment, {}, 0, ToiKind::hinge_stop});
}

/// Gives a hinge that stands at `angle` a new steady spin from `time` on.
template <Scalar T>
CAROM_NOINLINE void redirect_hinge(ImpactPhase<T>& phase, u32 body, T time, T angle, T spin, u32 except) {
    ++phase.state.line_of(body).hinge.slice.segment;
    sweep_hinge_path(phase.state, body, angle - mul(spin, time), spin, phase.step.dt);
    schedule_stop(phase, body, time);
    find_impacts_on_hinge(phase, body, time, except);
}

/// As the phase begins: puts every hinge on the path of its plan or of the solver.
template <Scalar T> CAROM_NOINLINE void start_hinge_paths(ImpactPhase<T>& phase) {
    each_hinge(phase.state, [&](u32 body, Line<T>& line) {
        const HingeSlice<T>& slice = line.hinge.slice;
        if (!slice.is_planned) return;
        if (slice.mean_spin == slice.swept_spin) {
            set_hinge_path(phase.state, body, slice.start_angle, slice.mean_spin);
        } else {
            sweep_hinge_path(phase.state, body, slice.start_angle, slice.mean_spin, phase.step.dt);
        }
        schedule_stop(phase, body, T(0));
    });
}

/// Then, once every sim has its path: searches round the hinges whose listed pairs may not cover theirs.
template <Scalar T> CAROM_NOINLINE void find_unlisted_hinge_impacts(ImpactPhase<T>& phase) {
    each_hinge(phase.state, [&](u32 body, const Line<T>& line) {
        const HingeSlice<T>& slice = line.hinge.slice;
        const T excess = mul(magnitude(slice.mean_spin) - magnitude(slice.swept_spin), slice.reach, phase.step.dt);
        if (excess > phase.state.pair_status.query_margin) find_impacts_on_hinge(phase, body, T(0), none);
    });
}

/// Its true spin changes steadily.
template <Scalar T> T true_spin(const HingeSlice<T>& slice, T time, T dt) {
    return slice.clock < dt ? slice.spin + mul(slice.end_spin - slice.spin, (time - slice.clock) / (dt - slice.clock))
                            : slice.spin;
}

/// Sets a hinge's true spin after an impact, and the one that it will end the slice with. Its spring and its weight
/// change that by just the work that they do along its path: w^2 gains 2 torque turn / inertia.
template <Scalar T>
CAROM_NOINLINE void set_true_spin(ImpactPhase<T>& phase, u32 body, T time, T angle, T spin, T path_spin) {
    HingeSlice<T>& slice = phase.state.line_of(body).hinge.slice;
    const T remaining = phase.step.dt - time;
    slice.clock = time;
    slice.spin = slice.end_spin = spin;
    if (!(remaining > mul(tuning::time_tolerance<T>, phase.step.dt))) return;

    HingeDrive drive = drive_of(phase.state, body, angle);
    const double turn = precise(mul(path_spin, remaining));
    const double work = mul(drive.torque_at(half(turn)) - drive.torque, turn);
    const double speed = root(greater(square(precise(spin)) + twice(work) / drive.inertia, 0));
    drive.stiffness = 0;
    drive.imbalance = {};
    slice.end_spin = bounded_spin<T>(fly_hinge(drive, bounded_spin<T>(spin < 0 ? -speed : speed), remaining).spin);
}

template <Scalar T> CAROM_NOINLINE void resolve_hinge_stop(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    const Line<T>& line = phase.state.line_of(event.b);
    if (event.b_segment != line.hinge.slice.segment) return;
    const T angle = line.body.angular_velocity > 0 ? line.body.hinge.max_angle : line.body.hinge.min_angle;
    const T spin = true_spin(line.hinge.slice, time, phase.step.dt);
    set_true_spin(phase, event.b, time, angle, is_on_stop(line.body.hinge, angle, spin) ? 0 : spin, T(0));
    redirect_hinge(phase, event.b, time, angle, T(0), none);
}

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

/// A pair that is over budget has no impulse, and both keep their true velocities for the next slice's solver. The sim
/// keeps pace with the hinge's path. If it has nowhere to go, that path stands still.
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
    if ((is_wedged || phase.work.pinches.is_crushed(hit.slot, hit.pair, phase.budget)) &&
        !line.hinge.slice.is_stalled) {
        line.hinge.slice.is_stalled = true;
        redirect_hinge(phase, body, time, line.body.angle + mul(line.body.angular_velocity, time), T(0), hit.slot);
    }
    const Wall<T> wall = state.geometry.colliders[hit.collider].wall.after(time);
    if (phase.budget.is_wedged(sim.impacts())) return ride_to_the_end(phase, hit.slot, wall.capsule);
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
    const bool is_over = line.hinge.slice.is_stalled || phase.budget.is_over(hit.pair, PairKind::wall);
    if (is_over && !is_projectile(sim)) return stall_on_hinge(phase, event, hit, closing, time);

    ImpactBody<T> circle = impact_body(state, slot, hit.velocity);
    const bool bounces = hit.pair.bounces(phase.step, closing);
    const T impulse = exchange_impulse(circle, hinge, hit.normal, bounces ? hit.pair.restitution : 0, hit.friction,
                                       bounces ? hit.pair.kick : 0);
    ++phase.result.count;
    report_impact(phase, event, {closing, impulse, bounces || is_projectile(sim)}, time);

    const T spin = bounded_spin<T>(hinge.spin);
    const bool keeps_path =
        line.hinge.slice.is_stalled || (impulse > 0 && mul(magnitude(spin - path_spin), line.hinge.slice.reach, dt) <=
                                                           mul(tuning::hinge_path_slop<T>, sim.radius));
    set_true_spin(phase, collider.body, time, hinge.angle, spin, keeps_path ? path_spin : spin);
    if (!keeps_path && spin != path_spin) redirect_hinge(phase, collider.body, time, hinge.angle, spin, slot);
    if (is_projectile(sim)) return phase.projectiles.consume(state, {slot, PartKind::sim});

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
