// The step, as a list of phases. docs/architecture.md has a picture of it.
//
// Exact impacts need to know every path in advance, and a pile cannot be run as impacts, since it would need infinitely
// many. So the solver runs first, for the whole slice, which gives every sim a known trajectory: its exact parabola if
// it felt no constraint, and otherwise a straight chord. The impacts then run along those trajectories, and have the
// last word.
//
// Each phase reads and writes the State, works in its own workspace, and returns what later phases need. A result
// points into that workspace or into the arena, and unless it says otherwise it lasts until the slice ends. Two results
// are completed by the phase after: the solver adds to the NarrowPhase the contacts that close, and the impacts take
// out of the Solution the sims that they knock free. Two things gather over several phases: the OneWayTracker and the
// Projectiles.
#pragma once

#include <carom/detail/step/events/delivery.hpp>
#include <carom/detail/step/impacts/run.hpp>
#include <carom/detail/step/islands/wake.hpp>
#include <carom/detail/step/motion/drive.hpp>
#include <carom/detail/step/pairs/update.hpp>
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
    if (state.sims.asleep > 0) wake_linked_sleepers(step, state, work.sets);
    relist_awake(state, work.awake);
    NarrowPhase<T> narrow = classify_pairs(step, state, plan.damping_sag, work.one_way, memory);
    CAROM_STAGE_DONE("narrow phase");

    const std::optional<Solved<T>> solved =
        solve_constraints<T>({step, state, work.awake, narrow}, work.sets, work.solver, memory);
    const Touches touches = report_touches(step, state, narrow, work.hits);
    Solution<T> solution = apply_solution(step, state, work.awake, solved, work.chords, memory);
    CAROM_STAGE_DONE("solver: chords");

    const Impacts<T> impacts =
        run_impacts<T>(step, state, {plan, pairs, narrow}, solution, work.one_way, work.projectiles, work.impacts);
    finish_hits(step, state, touches, impacts.new_contacts, work.hits);
    relist_awake(state, work.awake);
    CAROM_STAGE_DONE("impacts: resolve");
    return {solution, impacts, touches.count, solved ? solved->most_substeps : 0};
}

/// One slice. It replaces `awake` and `contacts` in the step's stats, and adds to the other fields.
template <Scalar T, class Sets>
void run_slice(const StepContext<T>& step, State<T>& state, StepWorkspace<T, Sets>& work, StepStats& stats) {
    const u32 moving_lines = sweep_lines(step, state);
    list_awake(state, work.awake);
    rescale_contact_dv(step, state, work.awake);
    work.one_way.begin_slice(state);
    work.projectiles.begin_slice();
    const Plan<T> plan = plan_trajectories(step, state, work.awake, work.plan);
    CAROM_STAGE_DONE("plan");

    const PairUpdate pairs = update_pairs(step, state, plan.escaped, work.pairs, work.arena);
    relist_awake(state, work.awake);

    Arena::Scope memory(work.arena);
    const bool free_flight = is_free_flight(step, state, plan, pairs, work.sets);
    if (free_flight) state.previous_contacts.clear();
    const Collisions<T> collisions =
        free_flight ? Collisions<T>{} : collide_sims(step, state, plan, pairs, work, memory);

    const u32 overlaps_refused =
        sense_overlaps(step, state, work.awake, collisions.impacts.paths, work.projectiles, work.sensors);
    CAROM_STAGE_DONE("sensors");

    stats.awake = state.sims.awake + moving_lines;
    const u32 runaway_sims = integrate_sims(step, state, work.awake, plan.damping, collisions.solution, work.integrate);
    const u32 runaway_lines = integrate_lines(step, state);
    work.projectiles.end_slice(state);
    update_sleep(step, state, work.awake, work.sets, collisions.solution, work.sleep);
    CAROM_STAGE_DONE("integrate and sleep");

    stats.contacts = collisions.contacts;
    stats.substeps += collisions.substeps;
    stats.impacts += collisions.impacts.count;
    stats.impacts_over_budget += collisions.impacts.over_budget;
    stats.pairs_refused += pairs.refused + overlaps_refused;
    stats.bodies_out_of_range += runaway_sims + runaway_lines;
}

/// A step of no time moves nothing, but reports the overlaps that edits have begun and ended.
template <Scalar T, class Sets>
void run_instant(const StepContext<T>& step, State<T>& state, StepWorkspace<T, Sets>& work, StepStats& stats) {
    list_awake(state, work.awake);
    each_awake(state.sims, work.awake, [&](u32 slot) {
        state.sims[slot].clock = 0;
        state.sims[slot].segment = 0;
    });
    work.projectiles.begin_slice();
    stats.pairs_refused = sense_overlaps<T>(step, state, work.awake, nullptr, work.projectiles, work.sensors);
    work.projectiles.end_slice(state);
    stats.awake = state.sims.awake;
}

/// Threads pay only in a large world that has pairs to share out.
template <Scalar T> bool threads_pay(const State<T>& state) {
    return state.sims.awake >= tuning::least_sims_for_threads && state.features.sims_may_meet();
}

/// A force lasts for one step.
template <Scalar T> void clear_forces(State<T>& state) {
    for (const u32 body : state.registry.lists[forced_list]) state.traits[body].force = {};
    state.registry.prune(forced_list, [](u32) { return false; });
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

/// Advances the state by `dt` seconds, and leaves the events in `state.events`.
template <Scalar T, class Sets>
StepStats run_step(State<T>& state, StepWorkspace<T, Sets>& work, T dt, Executor executor, Listeners listeners) {
    CAROM_ASSERT(dt >= 0 && dt <= Limits<T>::longest_step, "the caller checks dt");
    if (!state.events.queue.empty() || !state.events.dropped.empty()) keep_undelivered(state);
    const u32 first_event = state.events.queue.size();
    const u32 bodies_before = state.registry.live;
    const bool instant = dt < Limits<T>::shortest_step;
    const bool driving = !instant && !state.registry.lists[driven_list].empty();
    if (driving) start_driving(state, dt);

    StepStats stats{};
    const u32 slices = dt <= tuning::longest_slice<T> ? 1 : static_cast<u32>(dt / tuning::longest_slice<T>) + 1;
    const T slice_dt = instant ? 0 : dt / static_cast<T>(slices);
    for (u32 slice = 0; slice < slices; ++slice) {
        prune_sensing_list(state);
        const StepContext<T> step{.dt = slice_dt,
                                  .inverse_dt = instant ? 0 : 1 / slice_dt,
                                  .start_time = mul(slice_dt, static_cast<T>(slice)),
                                  .first_slice = slice == 0,
                                  .has_sensors = has_sensors(state),
                                  .listeners = listeners,
                                  .executor = threads_pay(state) ? executor : Executor()};
        instant ? run_instant(step, state, work, stats) : run_slice(step, state, work, stats);
    }

    if (driving) finish_driving(state);
    if (!instant) {
        clear_forces(state);
        if (state.has_steering) age_steering(state);
        state.disturbed = false;
    }
    const bool any_ended = state.registry.live != bodies_before || stats.bodies_out_of_range > 0;
    if (!state.events.queue.empty()) sort_events(state, first_event, dt, any_ended);
    return stats;
}

} // namespace carom::detail::inline CAROM_ABI
