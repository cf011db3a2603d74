// Most slices of a small game are far from any touch. Such a world coasts: its sims fly with the same arithmetic as
// ever, but in one pass, and the pair lists are left to go stale.
#pragma once

#include <carom/detail/step/motion/clear_time.hpp>
#include <carom/detail/step/motion/integrate.hpp>
#include <carom/detail/step/motion/plan.hpp>

namespace carom::detail::inline CAROM_ABI {

/// False if the game has added, removed or edited anything since the last slice, or is driving anything.
template <Scalar T> CAROM_INLINE bool is_left_alone(const State<T>& state) {
    const Registry<T>& registry = state.registry;
    u32 busy = u32{state.sims.marks.kinds} | state.geometry.marks.kinds | registry.retired.size() | state.joints.live |
               state.joints.drags.size() | u32{state.pair_status.missing_pairs} |
               u32{state.pair_status.has_edited_sims};
    for (const BodyList list : {edited_list, driven_list, forced_list, buried_list})
        busy |= registry.lists[list].size();
    return busy == 0;
}

template <Scalar T> CAROM_INLINE bool may_coast(const State<T>& state) {
    return state.sims.size() <= tuning::flat_grid_size && !state.has_contact_dv && !state.has_steering &&
           state.sims.awake > 0 &&
           state.geometry.colliders.size() <= tuning::most_coast_wall_tests / state.sims.groups() &&
           state.features.arcs + state.one_way_contacts.size() == 0 && is_left_alone(state);
}

/// The proxies stay where they are, so every search is widened by as far as the sims can go.
template <Scalar T> CAROM_NOINLINE void renew_coast(State<T>& state, T dt) {
    ClearTime<T> clear(state);
    Coast<T>& coast = state.pair_status.coast;
    // A short coast would not pay for the rebuild that follows it.
    coast.seconds = clear.seconds(coast.has_left_lists ? dt : mul(dt, tuning::least_coast_slices<T>));
    coast.slices = tuning::most_coast_slices;
    if (coast.seconds == 0) return;
    coast.has_left_lists = true;
    state.pair_status.query_margin =
        lesser(state.pair_status.query_margin + mul(clear.top_speed(), coast.seconds), Limits<T>::range);
    for (BodySim<T>& sim : state.sims.by_slot) sim.clock = 0, sim.segment = 0; // as a plan would
}

/// True if the world coasts through this slice, whose time is then spent.
template <Scalar T> CAROM_INLINE bool try_coast(State<T>& state, T dt) {
    Coast<T>& coast = state.pair_status.coast;
    if (!may_coast(state)) {
        coast.seconds = 0;
        return false;
    }
    if (coast.seconds < dt || coast.slices == 0) renew_coast(state, dt);
    if (coast.seconds == 0) return false;
    coast.seconds = greater(coast.seconds - dt, 0);
    --coast.slices;
    return true;
}

/// Plans and integrates a group at once.
template <bool Damped, Scalar T>
CAROM_INLINE void coast_group(const StepContext<T>& step, State<T>& state, const CommonDamping<T>& damping, u32 group) {
    const T dt = step.dt;
    const SimLanes<T> lanes(state.sims, group);
    const ShapeLanes<T> shape = lanes.shape();
    MotionLanes<T> motion = lanes.motion();
    WideVec<T> acceleration = keep(motion.dynamic(), WideVec<T>(state.settings.gravity));
    Wide<T> gained_span = dt;
    Turning<T> turning{motion.spin * dt, motion.spin};
    if constexpr (Damped) {
        const FlightLanes<T> flight = TraitLanes<T>(state.traits, state.sims, group).flight();
        const DampingFit<Wide<T>> fit = damping.fit(motion.dynamic(), flight.linear_damping, dt);
        plan_damped(motion, acceleration, acceleration * flight.gravity_scale, flight, fit, dt);
        gained_span = fit.gain * dt;
        turning = braked_turning<T>(state, {}, group, motion, flight, dt);
    }
    if (step.first_slice) note_start(state.sims, group, shape.position);
    const WideVec<T> position = shape.position + (motion.velocity + acceleration * half(dt)) * dt;
    lanes.store(ShapeLanes<T>{position, shape.radius, shape.friction});
    lanes.store(MotionLanes<T>{motion.velocity + acceleration * gained_span, turning.spin, motion.inverse_mass});
    T* const angles = &state.sims.angles[group * width];
    (Wide<T>::load(angles) + turning.angle).store(angles);
}

template <Scalar T>
CAROM_NOINLINE void coast_sims(const StepContext<T>& step, State<T>& state, const SimGroups& awake,
                               CommonDamping<T>& damping) {
    const StepContext<T> own = step; // a copy, so that the compiler need not read it again after every store
    if (state.features.damped == 0) {
        for (const u32 group : awake) coast_group<false>(own, state, damping, group);
        return;
    }
    choose_common_damping(state, awake, step.dt, damping);
    for (const u32 group : awake) coast_group<true>(own, state, damping, group);
}

} // namespace carom::detail::inline CAROM_ABI
