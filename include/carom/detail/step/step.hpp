// The step. Lasting contacts are solved first, which gives every body a known path: its exact parabola if it felt none,
// else a straight chord. Exact impacts then run along those paths, and have the last word.
#pragma once

#include <carom/detail/step/contacts/screen.hpp>
#include <carom/detail/step/contacts/solve.hpp>
#include <carom/detail/step/delivery.hpp>
#include <carom/detail/step/drive.hpp>
#include <carom/detail/step/impacts/resolve.hpp>
#include <carom/detail/step/list/update.hpp>
#include <carom/detail/step/move.hpp>
#include <carom/detail/step/plan.hpp>
#include <carom/detail/step/quiet.hpp>
#include <carom/detail/step/sensors/sense.hpp>
#include <carom/detail/step/sleep.hpp>
#include <carom/detail/step/touches.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Seconds. A longer step is cut into equal slices, since contacts get softer with the square of their length.
template <Scalar T> inline constexpr T longest_slice = T(0.04);

/// In a small world, or one with no pairs, moving the bodies between the cores' caches costs more than it saves.
template <Scalar T> bool threads_pay(const State<T>& state) {
    constexpr u32 least_awake = 12000;
    return state.movers.awake >= least_awake && state.census.movers_may_meet();
}

template <Scalar T> CAROM_NOINLINE void run_collisions(Slice<T>& slice) {
    if (slice.state.movers.asleep > 0) wake_approached(slice);
    screen_pairs(slice);
    CAROM_STAGE_DONE("screen");
    solve_contacts(slice);
    note_touches(slice);
    const u32 touches = slice.state.notices.queue.size() - slice.first_notice;
    take_solution(slice);
    CAROM_STAGE_DONE("finish");
    run_impacts(slice);
    if (slice.audience.hits) drop_repeated_hits(slice, touches);
    if (slice.state.sleep_changed) list_all_awake(slice);
    CAROM_STAGE_DONE("impacts");
}

template <Scalar T> void run_slice(Slice<T>& slice) {
    State<T>& state = slice.state;
    const u32 moving_lines = sweep_lines(slice);
    list_all_awake(slice);
    rescale_impulses(state, slice.dt);
    if (state.census.one_ways > 0 || !state.supports.empty()) slice.scratch.supports.begin(state);
    plan_paths(slice);
    CAROM_STAGE_DONE("plan");
    update_lists(slice);
    slice.stats.contacts = 0;
    if (!is_quiet(slice)) run_collisions(slice);
    state.joined = slice.scratch.joined;
    sense_overlaps(slice);
    CAROM_STAGE_DONE("sensors");
    slice.stats.awake = state.movers.awake + moving_lines;
    move_bodies(slice);
    move_lines(slice);
    remove_spent_projectiles(slice);
    update_sleep(slice);
    CAROM_STAGE_DONE("move");
}

/// A step of no time moves nothing, but reports the overlaps that edits have begun and ended.
template <Scalar T> void run_instant(const Slice<T>& slice) {
    list_all_awake(slice);
    slice.each_awake([&](u32 slot) { slice.state.movers[slot].clock = 0, slice.state.movers[slot].hits = 0; });
    sense_overlaps(slice);
    remove_spent_projectiles(slice);
    slice.stats.awake = slice.state.movers.awake;
}

/// Leaves the events in `state.notices`.
template <Scalar T>
StepStats run_step(State<T>& state, Scratch<T>& scratch, T dt, Executor executor, Audience audience) {
    StepStats stats;
    if (!state.notices.queue.empty() || !state.notices.dropped.empty()) keep_undelivered(state);
    const u32 undelivered = state.notices.queue.size();
    const u32 bodies = state.registry.live;
    const bool instant = dt < Limits<T>::shortest_step;
    const bool driving = !instant && !state.registry.rosters[roster_driven].empty();
    if (driving) start_driving(state, dt);

    const u32 slices = dt <= longest_slice<T> ? 1 : static_cast<u32>(dt / longest_slice<T>) + 1;
    const T each = instant ? 0 : dt / static_cast<T>(slices);
    for (u32 index = 0; index < slices; ++index) {
        Slice<T> slice{state,
                       scratch,
                       stats,
                       threads_pay(state) ? executor : Executor(),
                       audience,
                       each,
                       instant ? 0 : 1 / each,
                       mul(each, static_cast<T>(index)),
                       index == 0};
        slice.sensing = has_sensors(state);
        slice.first_notice = state.notices.queue.size();
        scratch.joined.clear(), scratch.spent_bodies.clear(), scratch.interceptions.clear();
        instant ? run_instant(slice) : run_slice(slice);
    }

    if (driving) finish_driving(state);
    if (!instant) {
        state.registry.review(roster_forced, [&](u32 body) { return state.traits[body].force = {}, false; });
        state.disturbed = false;
    }
    if (!state.notices.queue.empty())
        order_notices(state, undelivered, dt, state.registry.live != bodies || stats.bodies_out_of_range > 0);
    return stats;
}

} // namespace carom::detail::inline CAROM_ABI
