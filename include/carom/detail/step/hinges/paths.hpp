// The paths of hinges through a slice.
//
// A hinge's path is a steady spin, so to every search it is a line that turns like any other. As with a sim on a chord,
// that is a mean, and its true spin is kept apart, in its HingeSlice. In order:
//
//   1. It is planned as if it met nothing, and its pairs are listed for that.
//   2. The narrow phase sees its true spin.
//   3. If a contact pushes it, the solver gives it another path: hinges/contacts.hpp.
//   4. Each impact gives it a new path from there on: impacts/redirect_hinge.hpp. Its line is then posed at the angle
//      from which that path would have started the slice.
//   5. The sensors see one steady turn from its first angle to its last.
#pragma once

#include <carom/detail/edit/lines.hpp>
#include <carom/detail/rules/hinges.hpp>
#include <carom/detail/step/context.hpp>
#include <carom/detail/step/solver/soft_constraint.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Calls `visit(body, line)` for each active hinge that is awake or bears a load. `visit` may wake others.
template <class AnyState, class Visit> void each_hinge(AnyState& state, const Visit& visit) {
    for (u32 nth = 0; nth < state.registry.lists[driven_list].size(); ++nth)
        if (const u32 body = state.registry.lists[driven_list][nth]; is_hinge(state, state.registry[body]))
            visit(body, state.line_of(body));
}

/// The sim that a hinge wakes with, or `none` if it is no longer one.
template <Scalar T> u32 slot_of_load(const State<T>& state, const HingeState<T>& hinge) {
    const Entry<T>* const entry = state.registry.find(hinge.load);
    return entry != nullptr && entry->storage == StorageKind::sim ? entry->where : none;
}

template <Scalar T> bool is_load_asleep(const State<T>& state, const HingeState<T>& hinge) {
    const u32 slot = slot_of_load(state, hinge);
    return slot != none && state.sims[slot].is(sim_asleep);
}

/// `span` seconds with no contacts. It minds only a stop that it lies on, since reaching one is an event.
template <Scalar T> CAROM_NOINLINE HingeMotion fly_hinge(HingeDrive drive, T spin, T span) {
    const u32 substeps = SoftStep<T>::of(tuning::tier_substeps[0], span).substeps;
    if (drive.least_turn < 0) drive.least_turn = -HingeDrive::no_limit;
    if (drive.most_turn > 0) drive.most_turn = HingeDrive::no_limit;
    HingeMotion motion{0, precise(spin)};
    for (u32 substep = 0; substep < substeps; ++substep) motion = drive.fly(motion, precise(span) / substeps);
    return motion;
}

/// A spin that a setter would accept.
template <Scalar T> T bounded_spin(double spin) {
    return within_range(static_cast<T>(clamp(spin, -precise(Limits<T>::range), precise(Limits<T>::range))));
}

/// Poses a hinge's line for a steady spin from an angle at the start of the slice.
template <Scalar T> CAROM_NOINLINE void set_hinge_path(State<T>& state, u32 body, T angle, T spin) {
    LineBody<T>& line = state.line_of(body).body;
    if (line.angle == angle && line.angular_velocity == spin) return;
    line.angle = angle;
    line.angular_velocity = spin;
    pose_colliders(state, state.registry[body]);
}

/// Likewise, once the pairs have been listed. It wakes the sleepers in its way.
template <Scalar T> CAROM_NOINLINE void sweep_hinge_path(State<T>& state, u32 body, T angle, T spin, T dt) {
    set_hinge_path(state, body, angle, spin);
    sweep_line(state, state.registry[body], dt);
    settle_collider_proxies(state);
}

/// The seconds from the start of the slice to when a path reaches a stop, or `huge`.
template <Scalar T> T time_of_stop(const Hinge<T>& hinge, T angle, T spin) {
    if (!has_stops(hinge) || spin == 0) return Limits<T>::huge;
    return ((spin > 0 ? hinge.max_angle : hinge.min_angle) - angle) / spin;
}

/// Wakes a hinge, and fills its HingeSlice as if it met nothing. It does nothing to one that is planned already.
template <Scalar T> CAROM_NOINLINE void plan_hinge(State<T>& state, u32 body, T dt) {
    Line<T>& line = state.line_of(body);
    const Hinge<T>& hinge = line.body.hinge;
    if (line.hinge.slice.is_planned) return;
    wake_hinge(state, body);
    const T angle = line.body.angle;
    const T spin = is_on_stop(hinge, angle, line.body.angular_velocity) ? 0 : line.body.angular_velocity;
    const HingeMotion free = fly_hinge(drive_of(state, body, angle), spin, dt);
    T reach2 = 0;
    state.each_collider(state.registry[body], [&](u32 index) {
        const Collider<T>& segment = state.geometry.colliders[index];
        reach2 = greater(reach2, greater(length_squared(segment.a), length_squared(segment.b)));
    });
    line.hinge.slice = {.is_planned = true,
                        .reach = root(reach2) + line.body.radius,
                        .start_angle = angle,
                        .spin = spin,
                        .end_spin = bounded_spin<T>(free.spin),
                        .mean_spin = bounded_spin<T>(free.turn / precise(dt))};
}

/// As a slice begins. A hinge that an edit has left past a stop is put on it.
template <Scalar T> CAROM_NOINLINE void plan_hinges(State<T>& state, T dt) {
    each_hinge(state, [&](u32 body, Line<T>& line) {
        if (line.hinge.asleep && (!line.hinge.load || is_load_asleep(state, line.hinge))) return;
        const Hinge<T>& hinge = line.body.hinge;
        if (const T angle =
                has_stops(hinge) ? clamp(line.body.angle, hinge.min_angle, hinge.max_angle) : line.body.angle;
            angle != line.body.angle) {
            line.body.angle = line.start_angle = angle;
            update_line_proxies(state, body);
        }
        plan_hinge(state, body, dt);
        // Under a load, its free motion is no guide to where it will go.
        HingeSlice<T>& slice = line.hinge.slice;
        slice.swept_spin = line.hinge.is_pushed ? slice.spin : slice.mean_spin;
        set_hinge_path(state, body, slice.start_angle, slice.swept_spin);
    });
}

/// After the impacts.
template <Scalar T> CAROM_NOINLINE void straighten_hinge_paths(State<T>& state, T dt) {
    each_hinge(state, [&](u32 body, Line<T>& line) {
        HingeSlice<T>& slice = line.hinge.slice;
        const Hinge<T>& hinge = line.body.hinge;
        if (!slice.is_planned) return;
        slice.end_angle = line.body.angle + mul(line.body.angular_velocity, dt);
        if (has_stops(hinge)) slice.end_angle = clamp(slice.end_angle, hinge.min_angle, hinge.max_angle);
        if (slice.segment > 0)
            sweep_hinge_path(state, body, slice.start_angle, (slice.end_angle - slice.start_angle) / dt, dt);
    });
}

/// After the lines have been moved to the end of the slice.
template <Scalar T> CAROM_NOINLINE void finish_hinges(State<T>& state) {
    each_hinge(state, [&](u32 body, Line<T>& line) {
        const HingeSlice<T> slice = line.hinge.slice;
        line.hinge.slice = {};
        if (!slice.is_planned) return;
        set_hinge_path(state, body, slice.end_angle,
                       is_on_stop(line.body.hinge, slice.end_angle, slice.end_spin) ? 0 : slice.end_spin);
        if (line.body.filled) list_covered_sims(state, body);
    });
}

/// After the sims have gone to sleep. A hinge that circles push sleeps with them, or it would lose their weight.
template <Scalar T> CAROM_NOINLINE void sleep_still_hinges(State<T>& state) {
    each_hinge(state, [&](u32 body, Line<T>& line) {
        if (line.hinge.asleep || !state.settings.sleep || (body < state.targets.size() && state.targets[body].moves))
            return;
        if ((line.hinge.load || line.hinge.is_pushed) && !is_load_asleep(state, line.hinge)) return;
        if (!is_hinge_still(state, body)) return;
        line.hinge.asleep = true;
        set_hinge_path(state, body, line.body.angle, T(0));
    });
}

/// How many equal slices `span` seconds need, so that no motor or spring turns its hinge too far in one. Within a slice
/// a path is steady, and a motor cannot answer a hit. A motor that goes round and round has no cuts, since it would
/// need them for ever.
template <Scalar T> CAROM_NOINLINE T slices_for_hinges(const State<T>& state, T span) {
    T slices = 0;
    each_hinge(state, [&](u32 body, const Line<T>& line) {
        if (line.hinge.asleep) return;
        HingeDrive drive = drive_of(state, body, line.body.angle);
        const bool has_stroke =
            motor_direction(drive, line.body.angle) != 0 && (drive.holds || has_stops(line.body.hinge));
        if (!has_stroke && drive.stiffness == 0) return;
        drive.torque += precise(line.hinge.load_torque);
        // A stop that lies ahead is left out, or the last of a stroke would be spread over the rest of the span.
        const double turn = fly_hinge(drive, line.body.angular_velocity, span).turn;
        slices = greater(slices, bounded_spin<T>(magnitude(turn)) / tuning::most_powered_turn<T>);
    });
    return slices;
}

} // namespace carom::detail::inline CAROM_ABI
