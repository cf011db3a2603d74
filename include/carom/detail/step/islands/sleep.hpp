// Puts to sleep the islands that have settled. An island is a set of awake sims that constraints link, directly or
// through each other. It is found by union-find, and only when some sim has settled.
#pragma once

#include <carom/detail/step/islands/awake.hpp>
#include <carom/detail/step/islands/rest_checks.hpp>
#include <carom/detail/step/islands/union_find.hpp>
#include <carom/detail/step/solver/constraint_set.hpp>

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
    state.sims.start_angles[slot] = state.sims.angles[slot];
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

/// The last phase of a slice. `awake` holds at least the sims that the slice moved.
template <Scalar T, class... Sets>
void update_sleep(const StepContext<T>& step, State<T>& state, const SimGroups& awake, const SetList<T, Sets...>& sets,
                  SleepWorkspace& work) {
    state.since_rest_check += step.dt;
    if (!is_check_due(state, awake)) return;
    const T span = state.since_rest_check;
    state.since_rest_check = 0;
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
