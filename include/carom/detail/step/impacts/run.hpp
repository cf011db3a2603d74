// Runs the impacts of a slice in order of time, as an event-driven simulation does.
//
// The first impacts are found from the listed pairs. A bounce can send a sim anywhere, so after one the sim searches
// the broadphase instead. Nothing is kept for a pair, and no event is ever removed: one whose sim has since had another
// impact is skipped when its turn comes.
#pragma once

#include <carom/detail/step/impacts/resolve.hpp>
#include <carom/detail/step/impacts/resolve_hinge.hpp>
#include <carom/detail/step/impacts/resolve_rig.hpp>
#include <carom/detail/step/pairs/phase.hpp>

namespace carom::detail::inline CAROM_ABI {

/// What the earlier phases found out about the slice.
template <Scalar T> struct ImpactInput {
    const Plan<T>& plan;
    const PairUpdate& pairs;
    const NarrowPhase<T>& narrow;
    const ArcContacts<T>& arc_contacts;
    RigRecords<T>& rigs; // an impact flies its rigs again
};

template <Scalar T> CAROM_INLINE void find_initial_impacts(ImpactPhase<T>& phase, const ImpactInput<T>& input) {
    const State<T>& state = phase.state;
    phase.work.diverted.clear();
    if (!input.arc_contacts.empty()) follow_arcs(phase, phase.work.diverted);
    if (!input.rigs.loaded.empty()) follow_rigs(phase, phase.work.diverted);
    if (state.features.hinges > 0) start_hinge_paths(phase);
    for (const u32 body : input.plan.stopping) {
        const u32 slot = state.registry[body].where;
        if (!phase.solution.is_constrained(slot)) launch(phase, slot, state.sims[slot].velocity);
    }
    // Two uncovered sims may meet each other, so all their proxies are grown before any of them searches.
    const std::span<const u32> uncovered[] = {input.pairs.uncovered, phase.solution.uncovered,
                                              phase.work.diverted.view()};
    for (const std::span<const u32> list : uncovered)
        for (const u32 slot : list) cover_trajectory(phase, slot);
    for (const std::span<const u32> list : uncovered)
        for (const u32 slot : list) find_impacts_around(phase, slot, none);
    find_listed_ball_impacts(phase, input.narrow.balls.classes);
    find_listed_wall_impacts(phase, input.narrow.walls.classes);
    if (state.features.one_way_lines > 0) find_stray_wall_impacts(phase);
    if (state.features.hinges > 0) find_unlisted_hinge_impacts(phase);
}

/// Leaves each sim at the start of the last segment of its trajectory. It may wake sleepers.
template <Scalar T>
CAROM_NOINLINE Impacts<T> run_impacts(const StepContext<T>& step, State<T>& state, const ImpactInput<T>& input,
                                      Solution<T>& solution, OneWayTracker<T>& one_way, Projectiles<T>& projectiles,
                                      ContactTracker<T>& contacts, ImpactWorkspace<T>& work) {
    work.queue.begin_slice(step.inverse_dt,
                           clamp(state.sims.awake / tuning::sims_per_queue_window, 1, tuning::most_queue_windows));
    work.roamers.clear();
    work.pinches.clear();
    if (step.logs_paths) work.paths.reset(state.sims.size());
    ImpactPhase<T> phase{step,
                         state,
                         solution,
                         one_way,
                         projectiles,
                         contacts,
                         input.arc_contacts,
                         input.rigs,
                         work,
                         {state.settings.impact_budget, state.sims.awake}};
    find_initial_impacts(phase, input);
    CAROM_STAGE_DONE("impacts: search");

    const bool prefetches = state.sims.size() > tuning::cached_impact_bodies;
    const bool has_joints = state.joints.live > 0;
    const auto is_out_of_date = [&](const ToiEvent<T>& event) { return event.is_out_of_date(state.sims); };
    while (work.queue.has_next(is_out_of_date)) {
        if (prefetches) prefetch_impacts(state, work.queue);
        const auto [time, event] = work.queue.pop();
        if (is_out_of_date(event)) continue;
        if (has_joints && (event.kind == ToiKind::ball || event.kind == ToiKind::wall) &&
            try_resolve_rig_impact(phase, event, time)) [[unlikely]]
            continue;
        switch (event.kind) {
        case ToiKind::ball: resolve_ball_impact(phase, event, time); break;
        case ToiKind::wall:
            state.geometry.colliders[event.b].is(collider_hinged) ? resolve_hinge_impact(phase, event, time)
                                                                  : resolve_wall_impact(phase, event, time);
            break;
        case ToiKind::stall: resolve_stall(phase, event, time); break;
        case ToiKind::stop: resolve_stop(phase, event, time); break;
        case ToiKind::look: look_further(phase, event, time); break;
        case ToiKind::leg: resolve_leg(phase, event, time); break;
        case ToiKind::knot: resolve_knot(phase, event, time); break;
        case ToiKind::hinge_stop: resolve_hinge_stop(phase, event, time); break;
        }
    }
    if (!work.rides.empty()) end_rides(phase);
    if (!work.roamers.empty()) restore_proxies(phase);
    phase.result.paths = &work.paths;
    return phase.result;
}

} // namespace carom::detail::inline CAROM_ABI
