// The path of a hinge during the impacts, and its own impacts on its stops. hinges/paths.hpp has the plan.
//
// After an impact, the path takes the hinge's true spin. What its motor and its spring would add in the rest of the
// slice is kept out of the path, and is given to it as the slice ends. Otherwise the path would run into a sim that the
// hinge has just parted from.
#pragma once

#include <carom/detail/step/hinges/paths.hpp>
#include <carom/detail/step/impacts/around.hpp>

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
            if (slot != except && state.sim_collides_with(slot, index))
                find_wall_impact(phase, slot, index, dt - clock, time - clock);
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

/// A hinge turns steadily along its path, so the work that is done on it, and with that the square of its true spin,
/// grows steadily too. A spin that changed steadily instead would lose some of a spring's energy at every hit.
template <Scalar T> T true_spin(const HingeSlice<T>& slice, T time, T dt) {
    if (!(slice.clock < dt) || slice.spin == slice.end_spin) return slice.spin;
    const T share = clamp((time - slice.clock) / (dt - slice.clock), 0, 1);
    const T speed = root(mul(1 - share, square(slice.spin)) + mul(share, square(slice.end_spin)));
    return slice.spin + mul(slice.end_spin - slice.spin, share) < 0 ? -speed : speed;
}

/// That of its spring and its weight, over a turn.
inline double work_along(const HingeDrive& drive, double turn) {
    return mul(drive.torque_at(half(turn)) - drive.torque, turn);
}

/// The spin of a hinge's path after an impact. That is its true spin, unless it would then go farther against its
/// spring or its weight than its energy and its motor can take it.
template <Scalar T> CAROM_NOINLINE T path_spin_after(const ImpactPhase<T>& phase, u32 body, T time, T angle, T spin) {
    const HingeDrive drive = drive_of(phase.state, body, angle);
    const double turn = precise(mul(spin, phase.step.dt - time));
    const double energy = half(mul(drive.inertia, square(precise(spin))));
    const double motor = mul(greater(mul(motor_direction(drive, angle), turn), 0), drive.max_torque);
    const auto is_affordable = [&](double share) {
        return energy + mul(motor, share) + work_along(drive, mul(turn, share)) >= 0;
    };
    if (is_affordable(1)) return spin;
    double share = 0;
    for (double step = 0.5; step > tuning::hinge_reach_tolerance<double>; step = half(step))
        if (is_affordable(share + step)) share += step;
    return mul(spin, static_cast<T>(share));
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
    const double work = work_along(drive, precise(mul(path_spin, remaining)));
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

} // namespace carom::detail::inline CAROM_ABI
