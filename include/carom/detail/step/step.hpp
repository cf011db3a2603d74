// The step, as a list of phases. docs/architecture.md has a picture of it.
//
// Exact impacts need to know every path in advance, and a pile cannot be run as impacts, since it would need infinitely
// many. So the solver runs first, for the whole slice, which gives every sim a known trajectory: its exact parabola if
// it felt no constraint, and otherwise a straight chord. The impacts then run along those trajectories, and have the
// last word.
//
// Each phase reads and writes the State, works in its own workspace, and returns what later phases need. A result
// points into that workspace or into the arena, and unless it says otherwise it lasts until the slice ends. Two results
// are completed by the phase after: the solver adds to the NarrowPhase the pairs that it pushes, and the impacts take
// out of the Solution the sims that they knock free. Three things gather over several phases: the ContactTracker, the
// OneWayTracker and the Projectiles.
#pragma once

#include <carom/detail/step/contacts/slice_end.hpp>
#include <carom/detail/step/contacts/slice_start.hpp>
#include <carom/detail/step/events/delivery.hpp>
#include <carom/detail/step/impacts/run.hpp>
#include <carom/detail/step/islands/standstill.hpp>
#include <carom/detail/step/islands/wake.hpp>
#include <carom/detail/step/motion/coast.hpp>
#include <carom/detail/step/motion/drive.hpp>
#include <carom/detail/step/motion/turns.hpp>
#include <carom/detail/step/pairs/update.hpp>
#include <carom/detail/step/rigs/ledger.hpp>
#include <carom/detail/step/workspace.hpp>

namespace carom::detail::inline CAROM_ABI {

/// What happened to the sims in a slice. By default nothing did, and each flew its plan.
template <Scalar T> struct Collisions {
    Solution<T> solution{};
    Impacts<T> impacts{};
    u32 contacts = 0;
    u32 substeps = 0;
};

/// True if every sim can fly its planned parabola to the end of the slice, with no constraint and no impact.
template <Scalar T, class Sets>
bool is_free_flight(const StepContext<T>& step, const State<T>& state, const Plan<T>& plan, const PairUpdate& pairs,
                    const Sets& sets) {
    if (state.has_contact_dv || !plan.stopping.empty() || !pairs.uncovered.empty()) return false;
    return !any_set(sets, [&](const auto& set) { return set.may_act(step, state, plan); });
}

/// The phases that a slice of free flight skips: waking, the narrow phase, the solver and the impacts.
template <Scalar T, class Sets>
CAROM_NOINLINE Collisions<T> collide_sims(const StepContext<T>& step, State<T>& state, const Plan<T>& plan,
                                          const PairUpdate& pairs, StepWorkspace<T, Sets>& work, Arena::Scope& memory) {
    const bool has_hinges = state.features.hinges > 0;
    if (has_hinges) present_hinges(state, step.dt);
    if (state.sims.asleep > 0) wake_linked_sleepers(step, state, work.sets);
    relist_awake(state, work.awake);
    NarrowPhase<T> narrow = classify_pairs(step, state, plan.damping_sag, work.one_way, work.handover, memory);
    work.arc_contacts.clear();
    if (state.features.arcs > 0) work.arc_contacts.prepare(state, narrow.walls, step.dt);
    if (has_hinges) set_hinge_pairs_aside(state, narrow.walls, step.dt);
    CAROM_STAGE_DONE("narrow phase");

    RigSet<T>& rigs = work.sets;
    if (state.joints.live > 0) {
        rigs.fly_untouched(step, state, narrow, pairs.uncovered, work.arena);
        CAROM_STAGE_DONE("rigs with no contact");
    }

    const std::optional<Solved<T>> solved =
        solve_constraints<T>({step, state, work.awake, narrow}, work.sets, work.solver, memory);
    if (!work.arc_contacts.empty()) work.arc_contacts.conclude(state, narrow, solved->bodies, memory);
    const u32 contacts = track_solved_pairs(step, state, narrow, work.contacts);
    Solution<T> solution = apply_solution(step, state, work.awake, solved, work.chords, memory);
    CAROM_STAGE_DONE("solver: chords");
    if (!state.registry.lists[forced_list].empty()) spin_up_free_sims(state, solution, step.dt);

    const Impacts<T> impacts = run_impacts<T>(step, state, {plan, pairs, narrow, work.arc_contacts, rigs.records},
                                              solution, work.one_way, work.projectiles, work.contacts, work.impacts);
    relist_awake(state, work.awake);
    CAROM_STAGE_DONE("impacts: resolve");
    const u32 rig_substeps = rigs.records.loaded.empty() ? 0 : rigs.records.substeps;
    return {solution, impacts, contacts, greater(solved ? solved->most_substeps : 0, rig_substeps)};
}

/// One slice. It replaces `awake`, `contacts` and the counts of joints in the step's stats, and adds to the other
/// fields.
template <Scalar T, class Sets>
CAROM_NOINLINE void run_slice(const StepContext<T>& step, State<T>& state, StepWorkspace<T, Sets>& work,
                              StepStats& stats) {
    const bool has_hinges = state.features.hinges > 0;
    if (has_hinges) plan_hinges(state, step.dt);
    const u32 moving_lines = sweep_lines(step, state);
    RigSet<T>& rigs = work.sets;
    const bool has_drags = !state.joints.drags.empty();
    if (state.joints.live > 0) rigs.begin_slice(step, state);
    if (has_drags) work.drags.apply(state, step.dt, [&](u32 body) { return rigs.has_member(state, body); });
    work.one_way.burials.begin_slice(state);
    list_awake(state, work.awake);
    rescale_contact_dv(step, state, work.awake);
    work.one_way.begin_slice(state);
    work.projectiles.begin_slice();
    const Plan<T> plan = plan_trajectories(step, state, work.awake, work.plan);
    CAROM_STAGE_DONE("plan");

    prepare_tracking(state, step.listeners.touches(), work.contacts);
    const PairUpdate pairs = update_pairs(step, state, plan.escaped, work.contacts.departed, work.pairs, work.arena);
    relist_awake(state, work.awake);
    begin_tracking(step, state, work.contacts);

    Arena::Scope memory(work.arena);
    const bool free_flight = is_free_flight(step, state, plan, pairs, work.sets);
    if (free_flight) {
        track_free_flight(step, state, work.contacts);
        if (!state.registry.lists[forced_list].empty()) spin_up_free_sims<T>(state, {}, step.dt);
    }
    const Collisions<T> collisions =
        free_flight ? Collisions<T>{} : collide_sims(step, state, plan, pairs, work, memory);
    if (has_hinges) {
        straighten_hinge_paths(state, step.dt);
        relist_awake(state, work.awake);
    }

    const u32 overlaps_refused =
        sense_overlaps(step, state, work.awake, collisions.impacts.paths, work.projectiles, work.sensors);
    CAROM_STAGE_DONE("sensors");

    stats.awake = state.sims.awake + moving_lines;
    const u32 runaway_sims = integrate_sims(step, state, work.awake, plan.damping, collisions.solution, work.integrate);
    const u32 runaway_lines = integrate_lines(step, state);
    if (has_hinges) finish_hinges(state);
    work.one_way.burials.end_slice(state);
    finish_tracking<T>({step, state, work.one_way, work.contacts}, work.awake, collisions.solution);
    stats.joints = stats.joints_softened = 0;
    if (!rigs.records.loaded.empty()) close_rigs(step, state, rigs.records, stats);
    if (has_drags) work.drags.withdraw(state);
    work.projectiles.end_slice(state);
    update_sleep(step, state, work.awake, work.sets, work.sleep);
    if (has_hinges) sleep_still_hinges(state);
    CAROM_STAGE_DONE("integrate and sleep");

    state.pair_status.count_impacts(collisions.impacts.count);
    stats.contacts = collisions.contacts;
    stats.substeps += collisions.substeps;
    stats.impacts += collisions.impacts.count;
    stats.impacts_over_budget += collisions.impacts.over_budget;
    stats.pairs_refused += pairs.refused + overlaps_refused;
    stats.bodies_out_of_range += runaway_sims + runaway_lines;
}

/// A slice in which nothing is near enough to touch, or to enter a sensor. Contacts may still end in it.
template <Scalar T, class Sets>
CAROM_INLINE void run_coasting_slice(const StepContext<T>& step, State<T>& state, StepWorkspace<T, Sets>& work,
                                     StepStats& stats) {
    list_awake(state, work.awake);
    prepare_tracking(state, step.listeners.touches(), work.contacts);
    begin_tracking(step, state, work.contacts);
    track_free_flight(step, state, work.contacts);
    stats.awake = state.sims.awake;
    stats.contacts = 0;
    coast_sims(step, state, work.awake, work.plan.damping);
    finish_tracking<T>({step, state, work.one_way, work.contacts}, work.awake, {});
    update_sleep(step, state, work.awake, work.sets, work.sleep);
    CAROM_STAGE_DONE("coast");
}

/// A step of no time moves nothing, but reports the overlaps that edits have begun and ended, and the contacts that
/// they have ended.
template <Scalar T, class Sets>
void run_instant(const StepContext<T>& step, State<T>& state, StepWorkspace<T, Sets>& work, StepStats& stats) {
    list_awake(state, work.awake);
    each_awake(state.sims, work.awake, [&](u32 slot) {
        state.sims[slot].clock = 0;
        state.sims[slot].segment = 0;
    });
    track_instant(step, state, work.contacts);
    work.projectiles.begin_slice();
    stats.pairs_refused = sense_overlaps<T>(step, state, work.awake, nullptr, work.projectiles, work.sensors);
    work.projectiles.end_slice(state);
    stats.awake = state.sims.awake;
}

/// Threads pay only in a large world that has pairs or joints to share out.
template <Scalar T> bool threads_pay(const State<T>& state) {
    return (state.sims.awake >= tuning::least_sims_for_threads && state.features.sims_may_meet()) ||
           lesser(state.sims.awake, state.joints.live) >= tuning::least_joints_for_threads;
}

/// A force, a torque or a drag lasts for one step.
template <Scalar T> void clear_forces(State<T>& state) {
    for (const u32 body : state.registry.lists[forced_list]) {
        state.traits[body].force = {};
        state.traits[body].torque = 0;
    }
    state.registry.prune(forced_list, [](u32) { return false; });
    while (!state.joints.drags.empty()) drop_drag(state.joints, state.joints.drags.back().body.index());
    if (state.features.hinges > 0) each_hinge(state, [](u32, Line<T>& line) { line.hinge.torque = 0; });
}

/// A sim counts as steered only while its velocity is set before every step.
template <Scalar T> CAROM_NOINLINE void age_steering(State<T>& state) {
    u32 all_flags = 0;
    for (BodySim<T>& sim : state.sims.by_slot) {
        sim.flags = (sim.flags & ~u32{sim_steering}) | (sim.is(sim_velocity_set) ? u32{sim_velocity_was_set} : 0);
        all_flags |= sim.flags;
    }
    state.has_steering = (all_flags & sim_steering) != 0;
}

template <Scalar T>
CAROM_INLINE StepContext<T> context_of(const State<T>& state, T start_time, T end_time, T dt, T step_length,
                                       Executor executor, Listeners listeners) {
    const bool senses = state.has_sensors();
    return {.dt = dt,
            .inverse_dt = dt > 0 ? 1 / dt : 0,
            .start_time = start_time,
            .end_time = end_time,
            .step_length = step_length,
            .first_slice = start_time == 0,
            .has_sensors = senses,
            .logs_paths = senses || listeners.paths,
            .listeners = listeners,
            .executor = threads_pay(state) ? executor : Executor()};
}

/// A step of some length is cut into equal slices, and those are cut again where a stroke of rotate_to arrives,
/// and for a hinge that is driven fast.
template <Scalar T, class Sets>
CAROM_INLINE void run_slices(State<T>& state, StepWorkspace<T, Sets>& work, T dt, Executor executor,
                             Listeners listeners, StepStats& stats) {
    const bool driving = !state.registry.lists[driven_list].empty();
    Turns<T> turns;
    if (driving) {
        turns.begin_step(state);
        start_driving(state, dt);
    }
    const u32 slices = dt <= tuning::longest_slice<T> ? 1 : static_cast<u32>(dt / tuning::longest_slice<T>) + 1;
    state.uncut_slice = dt / static_cast<T>(slices);
    T start_time = 0;
    for (u32 slice = 0; slice < slices; ++slice) {
        const T later = mul(state.uncut_slice, static_cast<T>(slices - 1 - slice));
        for (T left = state.uncut_slice; left > 0;) {
            const T length = driving ? turns.begin_slice(state, left, later) : left;
            left -= length;
            const T end_time =
                greater(mul(state.uncut_slice, static_cast<T>(slice + 1)) - left, start_time + half(length));
            prune_sensing_list(state);
            const StepContext<T> step = context_of(state, start_time, end_time, length, dt, executor, listeners);
            try_coast(state, length) ? run_coasting_slice(step, state, work, stats)
                                     : run_slice(step, state, work, stats);
            if (driving) turns.end_slice(state);
            start_time = end_time;
        }
    }
    if (driving) finish_driving(state);
    clear_forces(state);
    if (state.has_steering) age_steering(state);
}

/// Advances the state by `dt` seconds, and leaves the events in `state.events`.
template <Scalar T, class Sets>
StepStats run_step(State<T>& state, StepWorkspace<T, Sets>& work, T dt, Executor executor, Listeners listeners) {
    CAROM_ASSERT(dt >= 0 && dt <= Limits<T>::longest_step, "the caller checks dt");
    if (!state.events.queue.empty() || !state.events.dropped_enters.empty()) keep_undelivered(state);
    if (!state.events.dropped_begins.empty()) close_dropped_contacts(state, work.contacts);
    state.contacts.ever_heard |= listeners.contacts;
    const u32 first_event = state.events.queue.size();
    const u32 bodies_before = state.registry.live;
    StepStats stats{};
    if (dt < Limits<T>::shortest_step) {
        prune_sensing_list(state);
        run_instant(context_of(state, T(0), T(0), T(0), T(0), executor, listeners), state, work, stats);
    } else if (stands_still(state)) {
        stats.awake = state.sims.awake;
        stats.contacts = state.last_contacts;
    } else {
        run_slices(state, work, dt, executor, listeners, stats);
        state.last_contacts = stats.contacts;
    }
    const bool any_ended = state.registry.live != bodies_before || stats.bodies_out_of_range > 0;
    if (!state.events.queue.empty()) sort_events(state, first_event, dt, any_ended);
    return stats;
}

} // namespace carom::detail::inline CAROM_ABI
