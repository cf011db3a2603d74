// Puts islands to sleep once they have been still for a while. An island is a set of awake sims that constraints link,
// directly or through each other. It is found by union-find, and only when some sim is ready to sleep.
#pragma once

#include <carom/detail/rules/stillness.hpp>
#include <carom/detail/step/islands/awake.hpp>
#include <carom/detail/step/islands/union_find.hpp>
#include <carom/detail/step/solver/constraint_set.hpp>
#include <carom/detail/step/solver/solution.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The sums of one island, which are kept at its root.
template <Scalar T> struct IslandNode {
    u32 size = 0;
    u32 last_asleep = none; // the body that joined its ring last
    bool restless = false;  // one of its sims has not been still for long enough
    Vec2<T> velocity{};     // the sum of its velocities, each over the speed at which that sim counts as creeping
    Vec2<T> acceleration{}; // likewise
};

template <Scalar T> struct SleepWorkspace {
    SimGroups groups;
    Buffer<u32> parents;         // by slot
    Buffer<IslandNode<T>> nodes; // by slot
};

template <Scalar T> bool is_ready_to_sleep(const State<T>& state, u32 slot) {
    return state.registry[state.sims.bodies[slot]].calm_checks >= tuning::checks_to_sleep;
}

/// Counts one more calm check for each sim that is still, and starts the others afresh. Returns how many are ready.
template <Scalar T> u32 count_calm_checks(State<T>& state, const SimGroups& awake) {
    u32 ready = 0;
    each_awake(state.sims, awake, [&](u32 slot) {
        const bool still =
            !state.sims[slot].is(sim_massless) && state.sims.fat_bounds.radius[slot] > 0 && is_still(state, slot);
        u8& checks = state.registry[state.sims.bodies[slot]].calm_checks;
        checks = still ? static_cast<u8>(lesser(checks + 1, int{tuning::checks_to_sleep})) : 0;
        ready += checks == tuning::checks_to_sleep ? 1 : 0;
    });
    return ready;
}

/// Each sim may be slow while the island as a whole creeps down a slope. Noise cancels in these sums, and creep does
/// not.
template <Scalar T>
void add_to_island(const StepContext<T>& step, const State<T>& state, const Solution<T>& solution, u32 slot,
                   IslandNode<T>& island) {
    const BodySim<T>& sim = state.sims[slot];
    ++island.size;
    island.restless |= !is_ready_to_sleep(state, slot);

    const T resolution = speed_resolution(state, sim);
    const bool never_stops = sim.external_dv == 0 && state.traits_of(state.sims.bodies[slot]).linear_damping == 0;
    const T creep_speed = never_stops ? mul(tuning::weightless_creep_speed<T>, sim.radius)
                                      : mul(tuning::creep_speed<T>, sim.radius) + resolution;
    if (sim.contact_dv > 0) island.velocity += sim.velocity / creep_speed;

    const Vec2<T> acceleration = solution.is_constrained(slot) ? solution.steady_acceleration(step, slot) : Vec2<T>{};
    const T noise = mul(tuning::noise_share<T>, sim.external_dv) + mul(tuning::noise_resolutions<T>, resolution);
    if (mul(length(acceleration), step.dt) > noise) island.acceleration += acceleration / creep_speed;
}

template <Scalar T> bool may_sleep(const IslandNode<T>& island) {
    const auto limit = static_cast<T>(island.size); // for a sum, where the limit on a mean is 1
    const bool gathers_speed = dot(island.velocity, island.acceleration) > 0 &&
                               mul(length(island.acceleration), tuning::creep_foresight<T>) > limit;
    return !island.restless && length(island.velocity) <= limit && !gathers_speed;
}

/// Stops a sim, and adds it to its island's ring in `State::next_in_island`.
template <Scalar T> void put_to_sleep(State<T>& state, u32 slot, IslandNode<T>& island) {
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
CAROM_NOINLINE void sleep_still_islands(const StepContext<T>& step, State<T>& state, const SetList<T, Sets...>& sets,
                                        const Solution<T>& solution, SleepWorkspace<T>& work) {
    const BodySims<T>& sims = state.sims;
    // Removing a projectile may have woken more sims since the slice last listed them, and each needs a node.
    list_awake_groups(sims, work.groups);
    work.nodes.resize(sims.size());
    work.parents.resize(sims.size());
    IslandNode<T>* const nodes = work.nodes.data();
    u32* const parents = work.parents.data();
    each_awake(sims, work.groups, [&](u32 slot) {
        nodes[slot] = {};
        parents[slot] = slot;
    });

    const auto link = [&](u32 a, u32 b) {
        if (sims.is_awake(a) && sims.is_awake(b)) unite(parents, a, b);
    };
    each_set(sets, [&](const auto& set) { set.each_link(state, link); });

    each_awake(sims, work.groups,
               [&](u32 slot) { add_to_island(step, state, solution, slot, nodes[find_root(parents, slot)]); });
    state.next_in_island.extend(state.registry.entries.size(), none);
    each_awake(sims, work.groups, [&](u32 slot) {
        IslandNode<T>& island = nodes[find_root(parents, slot)];
        if (may_sleep(island)) put_to_sleep(state, slot, island);
    });
}

/// The last phase of a slice. `awake` holds at least the sims that the slice moved.
template <Scalar T, class... Sets>
void update_sleep(const StepContext<T>& step, State<T>& state, const SimGroups& awake, const SetList<T, Sets...>& sets,
                  const Solution<T>& solution, SleepWorkspace<T>& work) {
    if (!state.settings.sleep) return;
    state.since_sleep_check += step.dt;
    if (state.since_sleep_check < tuning::sleep_check_interval<T>) return;
    state.since_sleep_check = 0;
    if (state.pair_status.missing_pairs) return; // an island would lack some of its links
    const u32 ready = count_calm_checks(state, awake);
    if (ready > 0) sleep_still_islands(step, state, sets, solution, work);
}

} // namespace carom::detail::inline CAROM_ABI
