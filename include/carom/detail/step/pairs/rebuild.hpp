// Builds the sims' broadphase and both pair lists afresh, and carries over the forces of the pairs that touch.
#pragma once

#include <carom/detail/step/pairs/grid_pairs.hpp>
#include <carom/detail/step/pairs/review.hpp>
#include <carom/detail/step/pairs/searched_pairs.hpp>
#include <carom/detail/step/pairs/sort_sims.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Gives every sim new fat bounds, and builds the broadphase from them.
template <Scalar T> void index_fat_bounds(PairPhase<T>& phase, const FatBoundsStyle<T>& style) {
    BodySims<T>& sims = phase.state.sims;
    in_chunks(phase.step.executor, sims.groups(), [&sims, style](u32 begin, u32 end, u32) {
        for (u32 group = begin; group < end; ++group) {
            sims.prefetch_beyond(group);
            const SimLanes<T> lanes(sims, group);
            ShapeLanes<T> bounds = lanes.shape();
            style.fatten(bounds.position, bounds.radius, lanes.motion().velocity, lanes.segment().acceleration);
            bounds.position.x.store(&sims.fat_bounds.x[group * width]);
            bounds.position.y.store(&sims.fat_bounds.y[group * width]);
            bounds.radius.store(&sims.fat_bounds.radius[group * width]);
        }
    });
    for (const u32 slot : sims.vacant) sims.fat_bounds.radius[slot] = no_fat_bounds<T>;
    phase.work.uncovered.clear();
    phase.state.sim_proxies.build(sims.fat_bounds, phase.work.grid_builder, [&](u32 slot) {
        if (!sims[slot].is(sim_vacant)) phase.put_sim_proxy(slot);
    });
}

/// Copies of a list's batches that hold a touching pair, kept while the list is written afresh.
template <Scalar T> struct OldContacts {
    Batch<T>* batches;
    u8* waiting; // for each batch, the touching lanes whose forces have not found their new place yet
    u32 count = 0;

    OldContacts(const PairList<T>& list, Arena::Scope& memory)
        : batches(memory.borrow<Batch<T>>(list.batches.size())), waiting(memory.borrow<u8>(list.batches.size())) {
        for (const Batch<T>& batch : list.batches) {
            const u32 touching = batch.touching_lanes();
            if (touching == 0) continue;
            batches[count] = batch;
            waiting[count++] = static_cast<u8>(touching);
        }
    }

    [[nodiscard]] CAROM_INLINE CachedForces<T> forces(u32 index, u32 lane) const {
        return {batches[index].normal_force[lane], batches[index].tangent_force[lane]};
    }
};

/// `lane` counts from the start of the list, and may be `none`.
template <Scalar T> CAROM_INLINE void set_forces(Batch<T>* batches, u32 lane, CachedForces<T> forces) {
    if (lane == none) return;
    batches[lane / width].normal_force[lane % width] = forces.normal;
    batches[lane / width].tangent_force[lane % width] = forces.tangent;
}

/// Leaves waiting only the contacts with a sim outside the grid's first layer.
template <Scalar T>
void carry_into_grid_pairs(const PairPhase<T>& phase, const GridPairs<T>& found, OldContacts<T>& old) {
    in_chunks(phase.step.executor, old.count, [&](u32 begin, u32 end, u32) {
        const GridPairs<T> pairs = found;
        const u32* const ranks = phase.state.sim_proxies.places.data();
        Batch<T>* const batches = phase.state.ball_pairs.batches.data();
        for (u32 index = begin; index < end; ++index) {
            const Batch<T>& batch = old.batches[index];
            u32 left = 0;
            for (const u32 lane : EachBit{old.waiting[index]}) {
                const u32 lower = lesser(ranks[batch.a[lane]], ranks[batch.b[lane]]);
                const u32 higher = ranks[batch.a[lane]] ^ ranks[batch.b[lane]] ^ lower;
                if (higher >= pairs.ranks) {
                    left |= 1U << lane;
                } else {
                    set_forces(batches, pairs.lane_of(lower, higher), old.forces(index, lane));
                }
            }
            old.waiting[index] = static_cast<u8>(left);
        }
    });
}

/// Leaves side a of each pair that got no batch uncovered. `slot_of` turns an index in the pairs into a slot.
template <Scalar T, class SlotOf> void note_refused(PairPhase<T>& phase, PairRange pairs, u32 refused, SlotOf slot_of) {
    phase.refuse(refused);
    phase.state.pair_status.ball_pairs -= refused;
    u32 last = none;
    for (u32 pair = 0; pair < pairs.count; ++pair) {
        if (pairs.lanes[pair] != none || pairs.a[pair] == last) continue;
        last = pairs.a[pair];
        phase.work.uncovered.push_back(slot_of(last));
    }
}

/// Colours the pairs that were found by searching, and appends them to their list with the forces that are waiting.
template <PairKind Kind, Scalar T>
void append_tail(PairPhase<T>& phase, const PairColumns& tail, const OldContacts<T>& old, Arena& arena) {
    PairList<T>& list = phase.state.template pairs<Kind>();
    const u32 first_batch = list.batches.size();
    list.built = first_batch;
    if (tail.a.empty()) return;

    Arena::Scope memory(arena);
    const u32 count = tail.a.size();
    const u32 slot_count = phase.state.sims.size();
    const PairRange pairs{tail.a.data(), tail.b.data(), memory.borrow<PairPlace>(count), memory.borrow<u32>(count),
                          count};
    u32* const masks = memory.borrow<u32>(slot_count);
    std::memset(masks, 0, slot_count * sizeof(u32));
    // A wall pair is never refused, since static solids must hold.
    const u32 most_overflow =
        Kind == PairKind::wall ? none : tuning::tail_overflow_per_slot * slot_count + tuning::overflow_pairs;
    const Colouring colouring = colour_pairs<Kind>(pairs, masks, 0, most_overflow);
    list.built += colouring.batches;
    list.batches.resize(list.built);
    const auto itself = [](u32 index) { return index; };
    lay_out_pairs<Kind>(pairs, colouring, list.batches.data(), first_batch, itself);
    if (colouring.refused > 0) note_refused(phase, pairs, colouring.refused, itself);

    PairTable<CachedForces<T>>& forces = phase.work.tail_forces;
    forces.clear();
    for (u32 index = 0; index < old.count; ++index)
        for (const u32 lane : EachBit{old.waiting[index]})
            forces.set(pair_key<Kind>(old.batches[index].a[lane], old.batches[index].b[lane]), old.forces(index, lane));
    for (u32 pair = 0; !forces.empty() && pair < count; ++pair)
        if (const CachedForces<T>* kept = forces.find(pair_key<Kind>(pairs.a[pair], pairs.b[pair])))
            set_forces(list.batches.data(), pairs.lanes[pair], *kept);
}

/// Starts the list of ball pairs afresh with the pairs of the blocks.
template <Scalar T> void lay_out_blocks(PairPhase<T>& phase, const GridPairs<T>& pairs) {
    State<T>& state = phase.state;
    PairList<T>& list = state.ball_pairs;
    Buffer<Block>& blocks = phase.work.blocks;
    u32 batches = 0;
    list.block_ends.clear();
    state.pair_status.ball_pairs = 0;
    for (Block& block : blocks) {
        block.first_batch = batches;
        batches += block.colouring.batches;
        list.block_ends.push_back(batches);
        state.pair_status.ball_pairs += block.kept();
        if (block.found > block.kept()) phase.refuse(block.found - block.kept());
    }
    list.batches.clear(); // so that growing copies nothing
    list.batches.resize(batches);
    const auto slot_of = [items = state.sim_proxies.grid.items.data()](u32 rank) { return items[rank]; };
    in_parallel(phase.step.executor, blocks.size(), [&](u32 index) {
        const Block& block = blocks[index];
        lay_out_pairs<PairKind::ball>(pairs.of(block), block.colouring, list.batches.data(), block.first_batch,
                                      slot_of);
    });
    for (const Block& block : blocks)
        if (block.colouring.refused > 0) note_refused(phase, pairs.of(block), block.colouring.refused, slot_of);
}

template <Scalar T> void rebuild_ball_pairs(PairPhase<T>& phase, Arena& arena) {
    Arena::Scope memory(arena);
    const GridPairs<T> pairs = find_grid_pairs(phase, memory);
    CAROM_STAGE_DONE("pairs: search");
    OldContacts<T> old(phase.state.ball_pairs, memory);
    lay_out_blocks(phase, pairs);
    carry_into_grid_pairs(phase, pairs, old);
    CAROM_STAGE_DONE("pairs: batches");
    find_tail_ball_pairs(phase, phase.work.tail);
    append_tail<PairKind::ball>(phase, phase.work.tail, old, arena);
}

template <Scalar T> void rebuild_wall_pairs(PairPhase<T>& phase, Arena& arena) {
    Arena::Scope memory(arena);
    const OldContacts<T> old(phase.state.wall_pairs, memory);
    phase.state.wall_pairs.batches.clear();
    find_wall_pairs(phase, phase.work.tail);
    append_tail<PairKind::wall>(phase, phase.work.tail, old, arena);
}

template <Scalar T>
CAROM_NOINLINE void rebuild_lists(PairPhase<T>& phase, const FatBoundsStyle<T>& style, Arena& arena) {
    State<T>& state = phase.state;
    // The forces of removed and teleported bodies must not be carried over.
    if (((state.sims.marks.kinds | state.geometry.marks.kinds) & (mark_replaced | mark_impulses_stale)) != 0) {
        const auto keep_all = [](u32, u32) { return true; };
        review_pairs<PairKind::ball>(state, keep_all);
        review_pairs<PairKind::wall>(state, keep_all);
    }
    state.sims.marks.clear();
    state.pair_status.missing_pairs = false;
    state.awake_batches_stale = true;

    index_fat_bounds(phase, style);
    if (sorting_pays(state)) {
        sort_sims(state, arena);
        index_fat_bounds(phase, style);
    }
    CAROM_STAGE_DONE("pairs: index");
    rebuild_ball_pairs(phase, arena);
    rebuild_wall_pairs(phase, arena);
    CAROM_STAGE_DONE("pairs: walls and big bodies");
}

} // namespace carom::detail::inline CAROM_ABI
