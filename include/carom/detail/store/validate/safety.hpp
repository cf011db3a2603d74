// Checks the parts of a state that a save's cache can set, for all that stepping, editing and querying need in order to
// stay in bounds, to end, and to be free of races. `load` and the validator of store/validate/invariants.hpp share
// these functions. They assume that the registry and the storage agree, and read nothing that `load` derives later.
//
// `contact_dv`, accelerations and impulses need not be finite. They never become an index, and an overflow in a real
// world leaves them so: the step deactivates any body that they spoil.
#pragma once

#include <carom/detail/store/state.hpp>
#include <carom/detail/store/validate/index_safety.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> bool has_safe_body_lists(const State<T>& state) {
    const Registry<T>& registry = state.registry;
    for (const Buffer<u32>& list : registry.lists)
        if (!Checklist(registry.entries.size()).tick_each(list)) return false;
    return registry.lists[forced_list].empty() || !state.traits.empty();
}

inline bool are_safe_marks(const Marks& marks, u32 allowed) {
    if (!Checklist(marks.of.size()).tick_each(marks.marked)) return false;
    for (const u32 index : marks.marked)
        if (marks.of[index] == 0 || (marks.of[index] & ~allowed) != 0) return false;
    return true;
}

/// A sim is marked as moved only within a step.
template <Scalar T> bool has_safe_marks(const State<T>& state) {
    return are_safe_marks(state.sims.marks, mark_replaced | mark_impulses_stale) &&
           are_safe_marks(state.geometry.marks, mark_replaced | mark_moved);
}

template <Scalar T> bool has_safe_sims(const State<T>& state) {
    const BodySims<T>& sims = state.sims;
    const DiscColumns<T>& fat_bounds = sims.fat_bounds;
    if (fat_bounds.x.size() != sims.size() || fat_bounds.y.size() != sims.size() ||
        fat_bounds.radius.size() != sims.size())
        return false;
    for (u32 slot = 0; slot < sims.size(); ++slot) {
        const BodySim<T>& sim = sims[slot];
        if (sim.contact_dv < 0 || sim.external_dv < 0 || !is_finite(sims.start_angles[slot])) return false;
        if (sims.tiers[slot] >= tuning::tier_count && sims.tiers[slot] != in_bulk) return false;
        if (sim.is(sim_asleep | sim_vacant) && sim.acceleration != Vec2<T>{}) return false;
        if (!is_finite_vector(fat_bounds[slot].center) || !is_finite(fat_bounds[slot].radius)) return false;
    }
    return true;
}

template <Scalar T> bool has_safe_broadphase(const State<T>& state) {
    return is_safe_index(state.sim_proxies) && is_safe_index(state.solid_colliders) &&
           is_safe_index(state.sensor_colliders);
}

/// Returns true if either side of a pair has been removed. The next step empties its lane before it reads anything else
/// of it.
template <PairKind Kind, Scalar T> bool is_replaced_pair(const State<T>& state, u32 a, u32 b) {
    const Marks& b_marks = Kind == PairKind::ball ? state.sims.marks : state.geometry.marks;
    return ((state.sims.marks.of[a] | b_marks.of[b]) & mark_replaced) != 0;
}

/// Returns true if no two lanes would write one sim, except in the way that `Batch` allows an empty lane.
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

template <PairKind Kind, Scalar T> bool is_safe_batch(const State<T>& state, const Batch<T>& batch) {
    constexpr bool balls = Kind == PairKind::ball;
    const BodySims<T>& sims = state.sims;
    const u32 live = batch.template live_lanes<Kind>();
    for (u32 lane = 0; lane < width; ++lane) {
        const u32 a = batch.a[lane];
        const u32 b = batch.b[lane];
        if ((batch.a.doubled[lane] | batch.b.doubled[lane]) % 2 != 0) return false;
        if (a >= sims.size() || b >= (balls ? sims.size() : state.geometry.colliders.size())) return false;
        if (!has_lane(live, lane)) {
            if (bits_of(batch.normal_force[lane]) != 0) return false;
            continue;
        }
        if (is_replaced_pair<Kind>(state, a, b)) continue;
        const bool b_is_vacant = balls ? sims[b].is(sim_vacant) : state.geometry.colliders[b].body == none;
        if (sims[a].is(sim_vacant) || b_is_vacant) return false;
    }
    return has_independent_lanes<Kind>(batch);
}

/// Returns true if blocks that may be solved at the same time share no sim.
template <Scalar T> bool has_independent_blocks(const PairList<T>& list, u32 slot_count) {
    Buffer<u32> owners[2]; // by slot: the even and the odd block that uses it
    for (Buffer<u32>& of_parity : owners) of_parity.assign(slot_count, none);
    u32 index = 0;
    for (u32 block = 0; block < list.block_ends.size(); ++block) {
        if (list.block_ends[block] < index || list.block_ends[block] > list.built) return false;
        for (; index < list.block_ends[block]; ++index)
            for (u32 lane = 0; lane < width; ++lane)
                for (const u32 slot : {list.batches[index].a[lane], list.batches[index].b[lane]}) {
                    u32& owner = owners[block % 2][slot];
                    if (owner != none && owner != block) return false;
                    owner = block;
                }
    }
    return true;
}

template <PairKind Kind, Scalar T> bool is_safe_pair_list(const State<T>& state, const PairList<T>& list) {
    for (const Batch<T>& batch : list.batches)
        if (!is_safe_batch<Kind>(state, batch)) return false;
    u32 least = 0;
    for (const u32 index : list.awake) {
        if (index < least || index >= list.batches.size()) return false;
        least = index + 1;
    }
    return list.built <= list.batches.size() &&
           (Kind == PairKind::ball ? has_independent_blocks(list, state.sims.size()) : list.block_ends.empty());
}

template <Scalar T> bool has_safe_pair_lists(const State<T>& state) {
    return is_safe_pair_list<PairKind::ball>(state, state.ball_pairs) &&
           is_safe_pair_list<PairKind::wall>(state, state.wall_pairs);
}

template <PairKind Kind, Scalar T> bool has_safe_lane_contacts(const PairList<T>& list) {
    if (list.contacts.size() != list.batches.size()) return false;
    for (u32 index = 0; index < list.contacts.size(); ++index) {
        const LaneContacts lanes = list.contacts[index];
        if ((lanes.met & ~list.batches[index].template live_lanes<Kind>()) != 0) return false;
        if (((u32{lanes.open} | lanes.fresh) & ~u32{lanes.met}) != 0) return false;
    }
    return true;
}

/// The ids of a tracked pair are always looked up before they are used, so they may be anything.
template <Scalar T> bool has_safe_contacts(const State<T>& state) {
    const Contacts<T>& contacts = state.contacts;
    if (!has_safe_lane_contacts<PairKind::ball>(state.ball_pairs) ||
        !has_safe_lane_contacts<PairKind::wall>(state.wall_pairs))
        return false;
    for (const Buffer<TrackedPair<T>>* pairs : {&contacts.pairs, &contacts.dormant})
        for (const TrackedPair<T>& pair : *pairs)
            if (pair.side_count > pair.most_sides) return false;
    return true;
}

template <Scalar T> bool has_safe_measures(const State<T>& state) {
    const tuning::Fattening<T>& fattening = state.pair_status.fattening;
    return is_between(fattening.skin, 0, 1) &&
           is_between(fattening.slices, 1, tuning::small_world_fattening<T>.slices) && is_amount(fattening.most_lead) &&
           is_amount(state.pair_status.spacing) &&
           is_between(state.pair_status.coast.seconds, 0, tuning::longest_coast<T>) &&
           state.pair_status.coast.slices <= tuning::most_coast_slices &&
           is_between(state.pair_status.query_margin, 0, Limits<T>::range) &&
           is_between(state.last_slice, 0, Limits<T>::longest_step) &&
           is_between(state.uncut_slice, 0, Limits<T>::longest_step) &&
           is_between(state.since_rest_check, 0, Limits<T>::longest_step) &&
           is_between(state.review_clock, 0, Limits<T>::longest_step);
}

} // namespace carom::detail::inline CAROM_ABI
