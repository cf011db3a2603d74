// Checks a state whose cache was read from a save, for all that stepping, editing and querying need in order to stay in
// bounds, to end, and to be free of races. It also works out the fields that the cache leaves out.
//
// Loads, accelerations and impulses need not be finite. They never become an index, and an overflow in a real world
// leaves them so: the step deactivates any body that they spoil.
#pragma once

#include <carom/detail/save/audit_index.hpp>
#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Each entry's bits still tell which lists the restored body needs, and it is kept on those.
template <Scalar T> bool audit_body_lists(State<T>& state) {
    Registry<T>& registry = state.registry;
    for (u8 number = 0; number < body_list_count; ++number) {
        const auto list = static_cast<BodyList>(number);
        Checklist listed(registry.entries.size());
        if (!listed.tick_each(registry.lists[list])) return false;
        for (u32 body = 0; body < registry.entries.size(); ++body) {
            if (registry.is_on(list, body) && !listed.has(body)) registry.lists[list].push_back(body);
            if (listed.has(body)) registry[body].lists |= static_cast<u8>(1U << number);
        }
    }
    return registry.lists[forced_list].empty() || !state.traits.empty();
}

/// Also works out `kinds`.
inline bool audit_marks(Marks& marks, u32 allowed) {
    for (const u32 index : marks.marked) {
        if (marks.of[index] == 0 || (marks.of[index] & ~allowed) != 0) return false;
        marks.kinds |= marks.of[index];
    }
    return Checklist(marks.of.size()).tick_each(marks.marked);
}

template <Scalar T> bool audit_sims(State<T>& state) {
    BodySims<T>& sims = state.sims;
    const DiscColumns<T>& fat_bounds = sims.fat_bounds;
    if (fat_bounds.x.size() != sims.size() || fat_bounds.y.size() != sims.size() ||
        fat_bounds.radius.size() != sims.size())
        return false;
    for (u32 slot = 0; slot < sims.size(); ++slot) {
        const BodySim<T>& sim = sims[slot];
        if (sim.contact_dv < 0 || sim.external_dv < 0) return false;
        if (sim.is(sim_asleep | sim_vacant) && sim.acceleration != Vec2<T>{}) return false;
        if (sim.is(sim_vacant)) continue;
        const Entry<T>& entry = state.registry[sims.bodies[slot]];
        // The margins are for fast-math builds, whose quotients may differ.
        if (entry.mass > 0
                ? !is_between(sims.solver_inverse_masses[slot], half(1 / Limits<T>::most_mass), 2 / entry.mass)
                : magnitude_bits(sims.solver_inverse_masses[slot]) != 0)
            return false;
        if (!is_finite_vector(fat_bounds[slot].center) || !is_finite(fat_bounds[slot].radius)) return false;
        state.features.admit(entry.filter);
    }
    return true;
}

/// True if no two lanes would write one sim, but as `Batch` allows.
template <PairKind Kind, Scalar T> bool has_independent_lanes(const Batch<T>& batch) {
    constexpr bool balls = Kind == PairKind::ball;
    const u32 live = batch.template live_lanes<Kind>();
    const auto lanes_of = [&](u32 slot) { return batch.a.lanes_of(slot) | (balls ? batch.b.lanes_of(slot) : 0); };
    for (const u32 lane : EachBit{live}) {
        if ((lanes_of(batch.a[lane]) & (lane == 0 ? live : all_lanes)) != 1U << lane) return false;
        if (balls && lanes_of(batch.b[lane]) != 1U << lane) return false;
    }
    return true;
}

template <PairKind Kind, Scalar T> bool audit_batch(const State<T>& state, const Batch<T>& batch) {
    constexpr bool balls = Kind == PairKind::ball;
    const BodySims<T>& sims = state.sims;
    const u32 live = batch.template live_lanes<Kind>();
    for (u32 lane = 0; lane < width; ++lane) {
        const u32 a = batch.a[lane];
        const u32 b = batch.b[lane];
        if ((batch.a.doubled[lane] | batch.b.doubled[lane]) % 2 != 0) return false;
        if (a >= sims.size() || b >= (balls ? sims.size() : state.geometry.colliders.size())) return false;
        if (!has_lane(live, lane)) {
            if (bits_of(batch.normal_impulse[lane]) != bits_of(Batch<T>::not_touching)) return false;
            continue;
        }
        // The next step empties such a lane before it reads anything else of it.
        if (((sims.marks.of[a] | (balls ? sims.marks : state.geometry.marks).of[b]) & mark_replaced) != 0) continue;
        const bool b_is_vacant = balls ? sims[b].is(sim_vacant) : state.geometry.colliders[b].body == none;
        if (sims[a].is(sim_vacant) || b_is_vacant) return false;
    }
    return has_independent_lanes<Kind>(batch);
}

/// True if blocks that may be solved at the same time share no sim.
template <Scalar T> bool has_independent_blocks(const PairList<T>& list, u32 by_slot) {
    Buffer<u32> owners[2]; // by slot: the even and the odd block that uses it
    for (Buffer<u32>& of_parity : owners) of_parity.assign(by_slot, none);
    u32 index = 0;
    for (u32 block = 0; block < list.block_ends.size(); ++block) {
        if (list.block_ends[block] < index || list.block_ends[block] > list.built) return false;
        for (; index < list.block_ends[block]; ++index)
            for (u32 lane = 0; lane < width; ++lane)
                for (const u32 slot : {list.batches[index].a[lane], list.batches[index].b[lane]}) {
                    const u32 owner = std::exchange(owners[block % 2][slot], block);
                    if (owner != none && owner != block) return false;
                }
    }
    return true;
}

template <PairKind Kind, Scalar T> bool audit_pairs(const State<T>& state, const PairList<T>& list) {
    for (const Batch<T>& batch : list.batches)
        if (!audit_batch<Kind>(state, batch)) return false;
    u32 least = 0;
    for (const u32 index : list.awake)
        if (index >= list.batches.size() || index < std::exchange(least, index + 1)) return false;
    return list.built <= list.batches.size() &&
           (Kind == PairKind::ball ? has_independent_blocks(list, state.sims.size()) : list.block_ends.empty());
}

template <Scalar T> bool audit_measures(const State<T>& state) {
    return is_between(state.pair_status.skin, 0, 1) &&
           is_between(state.pair_status.query_margin, 0, Limits<T>::range) &&
           is_between(state.last_slice, 0, Limits<T>::longest_step) &&
           is_between(state.since_sleep_check, 0, Limits<T>::longest_step);
}

/// The name of the first part that is unsound, or null.
template <Scalar T> const char* audit(State<T>& state) {
    if (!audit_body_lists(state)) return "rosters";
    if (!audit_sims(state)) return "movers";
    // A sim is marked as moved only within a step.
    if (!audit_marks(state.sims.marks, mark_replaced | mark_impulses_stale) ||
        !audit_marks(state.geometry.marks, mark_replaced | mark_moved))
        return "marks";
    if (!audit_index(state.moving) || !audit_index(state.fixed_solids) || !audit_index(state.fixed_sensors))
        return "broadphase sets";
    if (!audit_pairs<PairKind::ball>(state, state.ball_pairs) || !audit_pairs<PairKind::wall>(state, state.wall_pairs))
        return "pair lists";
    return audit_measures(state) ? nullptr : "times and margins";
}

} // namespace carom::detail::inline CAROM_ABI
