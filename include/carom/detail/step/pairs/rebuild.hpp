// Builds the sims' broadphase and both pair lists afresh, and carries over the forces and the contacts.
#pragma once

#include <carom/detail/step/pairs/carry.hpp>
#include <carom/detail/step/pairs/review.hpp>
#include <carom/detail/step/pairs/searched_pairs.hpp>
#include <carom/detail/step/pairs/sort_sims.hpp>

namespace carom::detail::inline CAROM_ABI {

/// If most sims are very fast, the grid would suit their fat bounds, and each would be paired with all along its path.
template <Scalar T> void uncover_roamers(PairPhase<T>& phase) {
    const State<T>& state = phase.state;
    const T least_radius = half(mul(state.pair_status.spacing, tuning::stretch_spacings<T>));
    for (u32 group = 0; group < state.sims.groups(); ++group)
        for (const u32 lane : EachBit{(state.sims.fat_bounds.radii(group * width) > least_radius).bits()}) {
            const BodySim<T>& sim = state.sims[group * width + lane];
            if (mul(length(sim.velocity), phase.step.dt) > state.stretch_length(sim.radius))
                phase.uncover(group * width + lane);
        }
}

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
    if (style.fattening.is_for_flight && phase.state.lets_sims_roam()) uncover_roamers(phase);
    phase.state.sim_proxies.build(sims.fat_bounds, phase.work.grid_builder, [&](u32 slot) {
        if (!sims[slot].is(sim_vacant)) phase.put_sim_proxy(slot);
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

/// Colours the pairs that were found by searching, and appends them to their list with what is waiting for them.
template <PairKind Kind, Scalar T>
void append_tail(PairPhase<T>& phase, const PairColumns& tail, OldContacts<T>& old, Arena& arena) {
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

    carry_into_tail<Kind>(phase, pairs, old);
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
    carry_into_grid_pairs(phase, pairs, old, memory);
    CAROM_STAGE_DONE("pairs: batches");
    find_tail_ball_pairs(phase, phase.work.tail);
    append_tail<PairKind::ball>(phase, phase.work.tail, old, arena);
    detach_unlisted(phase, old);
}

template <Scalar T> void rebuild_wall_pairs(PairPhase<T>& phase, Arena& arena) {
    Arena::Scope memory(arena);
    OldContacts<T> old(phase.state.wall_pairs, memory);
    phase.state.wall_pairs.batches.clear();
    phase.state.wall_pairs.contacts.clear();
    find_wall_pairs(phase, phase.work.tail);
    append_tail<PairKind::wall>(phase, phase.work.tail, old, arena);
}

template <Scalar T>
CAROM_NOINLINE void rebuild_lists(PairPhase<T>& phase, const FatBoundsStyle<T>& style, Arena& arena) {
    State<T>& state = phase.state;
    // The forces of removed and teleported bodies must not be carried over.
    if (((state.sims.marks.kinds | state.geometry.marks.kinds) & (mark_replaced | mark_impulses_stale)) != 0) {
        const auto keep_all = [](u32, u32) { return true; };
        review_pairs<PairKind::ball>(phase, keep_all);
        review_pairs<PairKind::wall>(phase, keep_all);
    }
    state.sims.marks.clear();
    phase.departed.forget_slots();
    state.pair_status.missing_pairs = false;
    state.awake_batches_stale = true;

    index_fat_bounds(phase, style);
    if (sorting_pays(state)) {
        sort_sims(state, arena);
        index_fat_bounds(phase, style);
    }
    state.pair_status.spacing = state.sim_proxies.grid.spacing();
    CAROM_STAGE_DONE("pairs: index");
    rebuild_ball_pairs(phase, arena);
    rebuild_wall_pairs(phase, arena);
    CAROM_STAGE_DONE("pairs: walls and big bodies");
}

} // namespace carom::detail::inline CAROM_ABI
