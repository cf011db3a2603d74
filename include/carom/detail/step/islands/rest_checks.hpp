// The checks for rest, which run at intervals whether sleep is on or off. rules/stillness.hpp has what they ask.
#pragma once

#include <carom/detail/rules/stillness.hpp>
#include <carom/detail/step/passes.hpp>

#include <bit>
#include <concepts>

namespace carom::detail::inline CAROM_ABI {

CAROM_INLINE u8 one_more_check(u8 checks) { return static_cast<u8>(lesser(checks + 1, int{tuning::calm_checks})); }

/// Of a row of doubtful checks, how many came after the last power of two.
CAROM_INLINE u32 checks_since_sample(u32 checks) { return checks - (1U << std::bit_width(checks) >> 1U); }

/// A sim that has got a little too far may be settling, or only buzzing on the spot. So the span over which it is
/// judged is doubled again and again: it gets a new sample at the 1st, 2nd, 4th and so on of its doubtful checks in a
/// row.
template <Scalar T> void check_still_sim(State<T>& state, u32 slot, T span) {
    const BodySim<T>& sim = state.sims[slot];
    Entry<T>& entry = state.registry[state.sims.bodies[slot]];
    RestSample<T>& sample = state.rest_samples[state.sims.bodies[slot]];
    const T distance = length(sim.position - sample.position);
    const T age = mul(span, static_cast<T>(checks_since_sample(entry.doubtful_checks) + 1));
    // Undoing overlap moves a sim and gives it no velocity.
    const bool stayed_calm = entry.calm_checks > 0 && distance <= mul(still_speed(state, sim), age);
    static_assert(tuning::calm_checks <= 3, "an Entry has two bits for them");
    entry.calm_checks = one_more_check(stayed_calm ? entry.calm_checks : 0) & 3U;
    const bool creeps = stayed_calm && only_creeps(state, slot, sample.position, age);
    const bool is_doubtful = stayed_calm && !creeps && distance <= mul(tuning::buzz_distance<T>, sim.radius) &&
                             entry.doubtful_checks < tuning::most_doubtful_checks;
    entry.doubtful_checks = is_doubtful ? static_cast<u8>(entry.doubtful_checks + 1) : u8{0};
    if (!is_doubtful) entry.balance = creeps ? balance_of(state, slot, entry.balance, sample, age) : Balance::unknown;
    if (!is_doubtful || checks_since_sample(entry.doubtful_checks) == 0) sample = rest_sample(state, sim);
}

/// Counts one more check for each sim that is still, `span` seconds after the last, and starts the others afresh.
/// Returns how many have settled.
template <Scalar T> CAROM_NOINLINE u32 check_for_rest(State<T>& state, const SimGroups& awake, T span) {
    // With sleep off, the checks stop while anything moves, and nothing wakes a sim that has lost its support.
    const bool starts_afresh = !state.settings.sleep && state.undisturbed_checks == 0;
    u32 settled = 0;
    each_awake(state.sims, awake, [&](u32 slot) {
        const BodySim<T>& sim = state.sims[slot];
        const u32 later = state.sims.bodies[lesser(slot + tuning::disc_prefetch_lead, state.sims.size() - 1)];
        CAROM_PREFETCH(&state.registry[later].mass);
        if (later < state.rest_samples.size()) CAROM_PREFETCH(&state.rest_samples[later]);
        Entry<T>& entry = state.registry[state.sims.bodies[slot]];
        if (sim.is(sim_massless) || !(state.sims.fat_bounds.radius[slot] > 0) || !is_still(state, slot)) {
            entry.calm_checks = 0;
            return;
        }
        if (starts_afresh) entry.calm_checks = 0;
        if (state.rest_samples.size() <= state.sims.bodies[slot])
            state.rest_samples.extend(state.registry.entries.size(), {});
        check_still_sim(state, slot, span);
        settled += has_settled(state, slot) ? 1U : 0U;
    });
    state.undisturbed_checks = one_more_check(state.undisturbed_checks);
    return settled;
}

template <Scalar T, std::predicate<u32> Holds>
bool all_awake(const BodySims<T>& sims, const SimGroups& awake, const Holds& holds) {
    for (const u32 group : awake)
        for (const u32 lane : EachBit{sims.awake_lanes[group]})
            if (!holds(group * width + lane)) return false;
    return true;
}

/// A world of short steps is checked sooner if all its sims are quick, in that their pull g would move them by half
/// their radius r in the time t since the last check: g t^2 >= r.
template <Scalar T> CAROM_INLINE bool is_check_due(const State<T>& state, const SimGroups& awake) {
    const T span = state.since_rest_check;
    if (span >= tuning::rest_check_interval<T>) return true;
    return span >= mul(tuning::least_rest_check_slices<T>, state.uncut_slice) &&
           all_awake(state.sims, awake, [&](u32 slot) {
               return mul(state.sims[slot].external_dv, square(span)) >= mul(state.sims[slot].radius, state.last_slice);
           });
}

} // namespace carom::detail::inline CAROM_ABI
