// Checks the sims for rest, and puts to sleep the islands that have settled. An island is a set of awake sims
// that constraints link, directly or through each other. It is found by union-find, and only when some sim has settled.
#pragma once

#include <carom/detail/rules/stillness.hpp>
#include <carom/detail/step/islands/awake.hpp>
#include <carom/detail/step/islands/union_find.hpp>
#include <carom/detail/step/solver/constraint_set.hpp>

#include <bit>

namespace carom::detail::inline CAROM_ABI {

/// What is known of one island, which is kept at its root.
struct IslandNode {
    u32 last_asleep = none; // the body that joined its ring last
    u32 size = 0;
    u32 unsettled = 0;
    bool restless = false; // one of its sims is not even calm

    /// A large pile nearly always has a rattler: a ball that bears no load, and rolls to and fro in its hollow.
    [[nodiscard]] bool may_sleep() const { return !restless && unsettled <= size / tuning::sims_per_rattler; }
};

struct SleepWorkspace {
    SimGroups groups;
    Buffer<u32> parents;      // by slot
    Buffer<IslandNode> nodes; // by slot
};

CAROM_INLINE u8 one_more_check(u8 checks) { return static_cast<u8>(lesser(checks + 1, int{tuning::calm_checks})); }

/// A sim that has got a little too far may be settling, or only buzzing on the spot. So the span over which it is
/// judged is doubled again and again: it gets a new sample at the 1st, 2nd, 4th and so on of its doubtful checks in a
/// row.
template <Scalar T> void check_still_sim(State<T>& state, u32 slot, T span) {
    const BodySim<T>& sim = state.sims[slot];
    Entry<T>& entry = state.registry[state.sims.bodies[slot]];
    state.rest_samples.extend(state.registry.entries.size(), {});
    RestSample<T>& sample = state.rest_samples[state.sims.bodies[slot]];
    const T distance = length(sim.position - sample.position);
    const T age = mul(span, static_cast<T>(entry.doubtful_checks - std::bit_floor(entry.doubtful_checks) + 1));
    // Undoing overlap moves a sim and gives it no velocity.
    const bool stayed_calm = entry.calm_checks > 0 && distance <= mul(still_speed(state, sim), age);
    entry.calm_checks = one_more_check(stayed_calm ? entry.calm_checks : 0);
    const bool creeps = stayed_calm && only_creeps(state, slot, sample.position, age);
    const bool is_doubtful = stayed_calm && !creeps && distance <= mul(tuning::buzz_distance<T>, sim.radius) &&
                             entry.doubtful_checks < tuning::most_doubtful_checks;
    entry.doubtful_checks = is_doubtful ? static_cast<u8>(entry.doubtful_checks + 1) : u8{0};
    if (!is_doubtful) entry.balance = creeps ? balance_of(state, slot, entry.balance, sample, age) : Balance::unknown;
    if (!is_doubtful || std::has_single_bit(entry.doubtful_checks)) sample = rest_sample(state, sim);
}

/// Counts one more check for each sim that is still, `span` seconds after the last, and starts the others afresh.
/// Returns how many have settled.
template <Scalar T> CAROM_NOINLINE u32 check_for_rest(State<T>& state, const SimGroups& awake, T span) {
    // With sleep off, the checks stop while anything moves, and nothing wakes a sim that has lost its support.
    const bool starts_afresh = !state.settings.sleep && state.undisturbed_checks == 0;
    u32 settled = 0;
    each_awake(state.sims, awake, [&](u32 slot) {
        const BodySim<T>& sim = state.sims[slot];
        Entry<T>& entry = state.registry[state.sims.bodies[slot]];
        if (sim.is(sim_massless) || !(state.sims.fat_bounds.radius[slot] > 0) || !is_still(state, slot)) {
            entry.calm_checks = 0;
            return;
        }
        if (starts_afresh) entry.calm_checks = 0;
        check_still_sim(state, slot, span);
        settled += has_settled(state, slot) ? 1U : 0U;
    });
    state.undisturbed_checks = one_more_check(state.undisturbed_checks);
    return settled;
}

/// Stops a sim, and adds it to its island's ring in `State::next_in_island`.
template <Scalar T> void put_to_sleep(State<T>& state, u32 slot, IslandNode& island) {
    const u32 body = state.sims.bodies[slot];
    const u32 last = std::exchange(island.last_asleep, body);
    state.next_in_island[body] = last == none ? body : state.next_in_island[last];
    if (last != none) state.next_in_island[last] = body;

    BodySim<T>& sim = state.sims[slot];
    sim.velocity = sim.acceleration = {};
    sim.spin = sim.inverse_mass = sim.clock = 0;
    sim.segment = 0;
    sim.flags = (sim.flags & ~u32{sim_steering}) | sim_asleep;
    // It may wake in a slice of another length, so until then this is for one frame.
    sim.contact_dv /= mul(state.last_slice, tuning::frame_rate<T>);
    state.sims.set_start(slot, sim.position);
    state.sims.count_awake(slot, false);
    ++state.sims.asleep;
    state.awake_batches_stale = true;
}

template <Scalar T, class... Sets>
CAROM_NOINLINE void sleep_settled_islands(State<T>& state, const SetList<T, Sets...>& sets, SleepWorkspace& work) {
    const BodySims<T>& sims = state.sims;
    // Removing a projectile may have woken more sims since the slice last listed them, and each needs a node.
    list_awake_groups(sims, work.groups);
    work.nodes.resize(sims.size());
    work.parents.resize(sims.size());
    IslandNode* const nodes = work.nodes.data();
    u32* const parents = work.parents.data();
    each_awake(sims, work.groups, [&](u32 slot) {
        nodes[slot] = {};
        parents[slot] = slot;
    });

    const auto link = [&](u32 a, u32 b) {
        if (sims.is_awake(a) && sims.is_awake(b)) unite(parents, a, b);
    };
    each_set(sets, [&](const auto& set) { set.each_link(state, link); });

    each_awake(sims, work.groups, [&](u32 slot) {
        IslandNode& island = nodes[find_root(parents, slot)];
        ++island.size;
        island.unsettled += has_settled(state, slot) ? 0U : 1U;
        island.restless |= !is_calm(state, slot);
    });
    state.next_in_island.extend(state.registry.entries.size(), none);
    each_awake(sims, work.groups, [&](u32 slot) {
        IslandNode& island = nodes[find_root(parents, slot)];
        if (island.may_sleep()) put_to_sleep(state, slot, island);
    });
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

/// The last phase of a slice. `awake` holds at least the sims that the slice moved.
template <Scalar T, class... Sets>
void update_sleep(const StepContext<T>& step, State<T>& state, const SimGroups& awake, const SetList<T, Sets...>& sets,
                  SleepWorkspace& work) {
    state.since_rest_check += step.dt;
    if (!is_check_due(state, awake)) return;
    const T span = std::exchange(state.since_rest_check, T(0));
    // With sleep off only `at_rest` needs the checks, and one sim that moves answers that for all.
    if (!state.settings.sleep && !all_awake(state.sims, awake, [&](u32 slot) { return is_still(state, slot); })) {
        state.undisturbed_checks = 0;
        return;
    }
    const u32 settled = check_for_rest(state, awake, span);
    // With pairs missing, an island would lack some of its links.
    if (settled > 0 && state.settings.sleep && !state.pair_status.missing_pairs)
        sleep_settled_islands(state, sets, work);
}

} // namespace carom::detail::inline CAROM_ABI
