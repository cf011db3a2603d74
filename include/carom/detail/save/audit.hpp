// Checks a state whose cache was read from a save, for all that stepping, editing and querying need in order to stay in
// bounds, to end, and to be free of races. It also works out the fields that the cache leaves out.
//
// Loads, accelerations and impulses need not be finite. They never become an index, and an overflow in a real world
// leaves them so: the step deactivates any body that they spoil.
#pragma once

#include <carom/detail/save/audit_index.hpp>
#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Each entry's bits still tell which rosters the restored body needs, and it is kept on those.
template <Scalar T> bool audit_rosters(State<T>& state) {
    Registry<T>& registry = state.registry;
    for (u8 number = 0; number < roster_count; ++number) {
        const auto roster = static_cast<Roster>(number);
        Checklist listed(registry.entries.size());
        if (!listed.tick_each(registry.rosters[roster])) return false;
        for (u32 body = 0; body < registry.entries.size(); ++body) {
            if (registry.on(roster, body) && !listed.has(body)) registry.rosters[roster].push_back(body);
            if (listed.has(body)) registry[body].rosters |= static_cast<u8>(1U << number);
        }
    }
    return registry.rosters[roster_forced].empty() || !state.traits.empty();
}

/// Also works out `kinds`.
inline bool audit_marks(Marks& marks, u32 allowed) {
    for (const u32 index : marks.marked) {
        if (marks.of[index] == 0 || (marks.of[index] & ~allowed) != 0) return false;
        marks.kinds |= marks.of[index];
    }
    return Checklist(marks.of.size()).tick_each(marks.marked);
}

template <Scalar T> bool audit_movers(State<T>& state) {
    Movers<T>& movers = state.movers;
    const DiscColumns<T>& leashes = movers.leashes;
    if (leashes.x.size() != movers.size() || leashes.y.size() != movers.size() ||
        leashes.radius.size() != movers.size())
        return false;
    for (u32 slot = 0; slot < movers.size(); ++slot) {
        const Mover<T>& mover = movers[slot];
        if (mover.load < 0 || mover.fall < 0) return false;
        if (mover.is(mover_asleep | mover_vacant) && mover.acceleration != Vec2<T>{}) return false;
        if (mover.is(mover_vacant)) continue;
        const Entry<T>& entry = state.registry[movers.bodies[slot]];
        // The margins are for fast-math builds, whose quotients may differ.
        if (entry.mass > 0 ? !is_between(movers.gives[slot], half(1 / Limits<T>::most_mass), 2 / entry.mass)
                           : magnitude_bits(movers.gives[slot]) != 0)
            return false;
        if (!is_finite_vector(leashes[slot].center) || !is_finite(leashes[slot].radius)) return false;
        state.census.admit(entry.role);
    }
    return true;
}

/// True if no two lanes would write one mover, but as `Batch` allows.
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
    const Movers<T>& movers = state.movers;
    const u32 live = batch.template live_lanes<Kind>();
    for (u32 lane = 0; lane < width; ++lane) {
        const u32 a = batch.a[lane];
        const u32 b = batch.b[lane];
        if ((batch.a.doubled[lane] | batch.b.doubled[lane]) % 2 != 0) return false;
        if (a >= movers.size() || b >= (balls ? movers.size() : state.fixtures.pieces.size())) return false;
        if (!has_lane(live, lane)) {
            if (bits_of(batch.normal[lane]) != bits_of(Batch<T>::apart)) return false;
            continue;
        }
        // The next step empties such a lane before it reads anything else of it.
        if (((movers.marks.of[a] | (balls ? movers.marks : state.fixtures.marks).of[b]) & mark_replaced) != 0) continue;
        const bool b_is_vacant = balls ? movers[b].is(mover_vacant) : state.fixtures.pieces[b].body == none;
        if (movers[a].is(mover_vacant) || b_is_vacant) return false;
    }
    return has_independent_lanes<Kind>(batch);
}

/// True if blocks that may be solved at the same time share no mover.
template <Scalar T> bool has_independent_blocks(const PairList<T>& list, u32 slots) {
    Buffer<u32> owners[2]; // by slot: the even and the odd block that uses it
    for (Buffer<u32>& of_parity : owners) of_parity.assign(slots, none);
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
           (Kind == PairKind::ball ? has_independent_blocks(list, state.movers.size()) : list.block_ends.empty());
}

template <Scalar T> bool audit_measures(const State<T>& state) {
    return is_between(state.list.room, 0, 1) && is_between(state.list.slack, 0, Limits<T>::range) &&
           is_between(state.last_slice, 0, Limits<T>::longest_step) &&
           is_between(state.since_sleep_check, 0, Limits<T>::longest_step);
}

/// The name of the first part that is unsound, or null.
template <Scalar T> const char* audit(State<T>& state) {
    if (!audit_rosters(state)) return "rosters";
    if (!audit_movers(state)) return "movers";
    // A mover is marked as moved only within a step.
    if (!audit_marks(state.movers.marks, mark_replaced | mark_unloaded) ||
        !audit_marks(state.fixtures.marks, mark_replaced | mark_moved))
        return "marks";
    if (!audit_index(state.moving) || !audit_index(state.fixed_solids) || !audit_index(state.fixed_sensors))
        return "broadphase sets";
    if (!audit_pairs<PairKind::ball>(state, state.ball_pairs) || !audit_pairs<PairKind::wall>(state, state.wall_pairs))
        return "pair lists";
    return audit_measures(state) ? nullptr : "times and margins";
}

} // namespace carom::detail::inline CAROM_ABI
