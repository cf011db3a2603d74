// The turns that rotate_to orders. They are of two kinds.
//
// A stroke, such as a flipper's, runs at full speed until it arrives. Within a slice every wall is in steady motion, so
// the slice is cut short where a stroke arrives.
//
// But a game may also give a new angle on every frame, to rock a tray or to follow the pointer. It means a smooth
// motion through those angles, and not a jerk to each. So such a turn is spread over its step, if its top speed allows.
#pragma once

#include <carom/detail/edit/bodies.hpp>
#include <carom/detail/step/hinges/paths.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Calls `visit(body, target, pose)` for each active body that is under rotate_to. A hinge has a motor for that.
template <Scalar T> void each_turn(State<T>& state, FunctionRef<void(u32, KinematicTarget<T>&, Pose<T>)> visit) {
    for (const u32 body : state.registry.lists[driven_list])
        if (has_target(state, body) && state.targets[body].turns && state.registry[body].mass == 0 &&
            state.active(state.registry[body]) && !is_hinge(state, state.registry[body]))
            visit(body, state.targets[body], read_pose(state, state.registry[body]));
}

/// The spin of a circle is felt only through friction.
template <Scalar T> bool is_turn_felt(const State<T>& state, u32 body) {
    return state.registry[body].storage == StorageKind::line || state.features.with_friction > 0 ||
           read_circle(state, body).friction > 0;
}

/// The turns of one step.
template <Scalar T> class Turns {
public:
    /// Tells the strokes from the other turns. Call it before the driven list is pruned.
    CAROM_NOINLINE static void begin_step(State<T>& state) {
        each_turn<T>(state, [&](u32 body, KinematicTarget<T>& target, const Pose<T>& pose) {
            const T angle = target.angle - pose.angle;
            const bool follows = state.registry[body].has_new_angle && state.registry[body].had_new_angle;
            const bool is_under_way = pose.angular_velocity == (angle < 0 ? -target.max_spin : target.max_spin);
            const bool is_long = magnitude(angle) >= mul(target.max_spin, tuning::shortest_stroke<T>);
            target.is_stroke = !follows && (is_under_way || is_long);
        });
        for (const u32 body : state.registry.lists[driven_list]) {
            Entry<T>& entry = state.registry[body];
            entry.had_new_angle = entry.has_new_angle;
            entry.has_new_angle = false;
        }
    }

    /// Returns the length of the next slice, which is at most `longest`, and gives each turning body its spin for it.
    /// `later` is the time that the step has left after `longest`. A stroke that arrives before the slice ends, because
    /// the step has no cuts left, is spread over the slice.
    CAROM_NOINLINE T begin_slice(State<T>& state, T longest, T later) {
        const u32 moving = state.sims.awake + state.registry.lists[driven_list].size();
        const u32 most_cuts = clamp(tuning::cut_allowance / (moving + 1), tuning::least_cuts, tuning::most_cuts);
        const T allowed =
            state.features.hinges > 0 && state.sims.awake > 0 ? cut_for_hinges(state, longest, moving) : longest;
        const T length = cuts_ < most_cuts ? first_arrival(state, allowed) : allowed;
        if (length < allowed) ++cuts_;
        each_turn<T>(state, [&](u32 body, KinematicTarget<T>& target, Pose<T> pose) {
            const T span = target.is_stroke ? length : longest + later;
            const T spin = (target.angle - pose.angle) / span;
            target.arriving = span == length && magnitude(spin) <= mul(target.max_spin, 1 + tuning::time_tolerance<T>);
            pose.angular_velocity = clamp(spin, -target.max_spin, target.max_spin);
            write_pose(state, body, pose);
        });
        return length;
    }

    /// A body that has arrived is put exactly at its angle, and stops.
    CAROM_NOINLINE static void end_slice(State<T>& state) {
        each_turn<T>(state, [&](u32 body, KinematicTarget<T>& target, Pose<T> pose) {
            if (!target.arriving) return;
            target.arriving = target.turns = false;
            pose.angle = target.angle;
            pose.angular_velocity = 0;
            write_arrival(state, body, pose);
        });
    }

private:
    static T first_arrival(State<T>& state, T longest) {
        T first = longest;
        each_turn<T>(state, [&](u32 body, const KinematicTarget<T>& target, const Pose<T>& pose) {
            const T time = magnitude(target.angle - pose.angle) / target.max_spin;
            if (target.is_stroke && time > 0 && time < first && is_turn_felt(state, body)) first = time;
        });
        first = greater(first, tuning::shortest_cut<T>);
        return first + tuning::shortest_cut<T> <= longest ? first : longest;
    }

    // A spring may swing for ever, so a large world makes no cuts for hinges.
    T cut_for_hinges(const State<T>& state, T longest, u32 moving) {
        const u32 most_cuts = lesser(tuning::cut_allowance / (moving + 1), tuning::most_cuts);
        if (hinge_cuts_ >= most_cuts) return longest;
        const T wanted = lesser(slices_for_hinges(state, longest), longest / tuning::shortest_cut<T> - 1);
        const auto cuts = static_cast<u32>(clamp(wanted, 0, static_cast<T>(most_cuts - hinge_cuts_)));
        if (cuts > 0) ++hinge_cuts_;
        return longest / static_cast<T>(cuts + 1);
    }

    u32 cuts_ = 0, hinge_cuts_ = 0;
};

} // namespace carom::detail::inline CAROM_ABI
