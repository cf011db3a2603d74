// Builds the movers' broadphase and both pair lists afresh, and carries over what each contact remembers.
#pragma once

#include <carom/detail/step/list/grid_pairs.hpp>
#include <carom/detail/step/list/review.hpp>
#include <carom/detail/step/list/sort_movers.hpp>
#include <carom/detail/step/list/tail_pairs.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> void index_leashes(const Slice<T>& slice, const LeashStyle<T>& style) {
    State<T>& state = slice.state;
    Movers<T>& movers = state.movers;
    slice.in_chunks(movers.groups(), [&movers, style](u32 begin, u32 end, u32) {
        for (u32 group = begin; group < end; ++group) {
            movers.fetch_beyond(group);
            const Records<T> records = movers.group_records(group);
            const Quads<T> shape = records.load(shape_record);
            WideVec<T> center(shape);
            Wide<T> radius = shape.c;
            style.cut(center, radius, WideVec<T>(records.load(motion_record)), WideVec<T>(records.load(path_record)));
            center.x.store(&movers.leashes.x[group * width]);
            center.y.store(&movers.leashes.y[group * width]);
            radius.store(&movers.leashes.radius[group * width]);
        }
    });
    for (const u32 slot : movers.vacant) movers.leashes.radius[slot] = -1;
    slice.scratch.off_course.clear();
    state.moving.build(movers.leashes, slice.scratch.builder, [&](u32 slot) {
        if (!movers[slot].is(mover_vacant)) file_leash(slice, slot);
    });
}

/// The old batches that hold a touching pair, and the lanes of each that have not found their new place yet.
template <Scalar T> struct Memory {
    Batch<T>* batches = nullptr;
    u8* waiting = nullptr;
    u32 count = 0;

    void take(const Buffer<Batch<T>>& old) {
        count = 0;
        for (const Batch<T>& batch : old) {
            const u32 touching = batch.touching_lanes();
            if (touching != 0) batches[count] = batch, waiting[count++] = static_cast<u8>(touching);
        }
    }
};

template <Scalar T> CAROM_INLINE void set_impulses(Batch<T>* batches, u32 lane, Vec2<T> impulses) {
    if (lane == none) return;
    batches[lane / width].normal[lane % width] = impulses.x;
    batches[lane / width].tangent[lane % width] = impulses.y;
}

template <Scalar T>
void carry_into_grid_pairs(const Slice<T>& slice, const GridPairs<T>& found, const Memory<T>& memory) {
    slice.in_chunks(memory.count, [&](u32 begin, u32 end, u32) {
        const GridPairs<T> pairs = found;
        const u32* const ranks = slice.state.moving.places.data();
        Batch<T>* const batches = slice.state.ball_pairs.batches.data();
        for (u32 index = begin; index < end; ++index) {
            const Batch<T>& old = memory.batches[index];
            u32 left = 0;
            for (const u32 lane : EachBit{memory.waiting[index]}) {
                const u32 lower = lesser(ranks[old.a[lane]], ranks[old.b[lane]]);
                const u32 higher = ranks[old.a[lane]] ^ ranks[old.b[lane]] ^ lower;
                if (higher >= pairs.ranks) {
                    left |= 1U << lane;
                } else {
                    set_impulses(batches, pairs.lane_of(lower, higher), Vec2<T>{old.normal[lane], old.tangent[lane]});
                }
            }
            memory.waiting[index] = static_cast<u8>(left);
        }
    });
}

/// A mover with a refused pair finds its impacts itself. `slots` turns the indices of the pairs into slots, if not
/// null.
template <Scalar T>
void note_refused(const Slice<T>& slice, PairRange pairs, const Colouring& colouring, const u32* slots) {
    slice.stats.pairs_refused += colouring.refused;
    slice.state.list.ball_pairs -= colouring.refused;
    slice.state.list.incomplete = true;
    for (u32 pair = 0, last = none; pair < pairs.count; ++pair)
        if (pairs.lanes[pair] == none && std::exchange(last, pairs.a[pair]) != pairs.a[pair])
            slice.scratch.off_course.push_back(slots != nullptr ? slots[last] : last);
}

/// Appends `scratch.tail` to a list.
template <PairKind Kind, Scalar T>
void append_tail(const Slice<T>& slice, PairList<T>& list, const Memory<T>& memory, u32* masks) {
    PairColumns& tail = slice.scratch.tail;
    const u32 first_batch = list.built = list.batches.size();
    if (tail.a.empty()) return;
    tail.lanes.resize(tail.a.size());
    const PairRange pairs{tail.a.data(), tail.b.data(), tail.lanes.data(), tail.a.size()};
    std::memset(masks, 0, slice.state.movers.size() * sizeof(u32));
    const Colouring colouring =
        colour_pairs<Kind>(pairs, masks, 0, Kind == PairKind::wall ? none : 2 * slice.state.movers.size() + 1024);
    list.batches.resize(list.built += colouring.batches);
    lay_out_pairs<Kind>(pairs, colouring, list.batches.data(), first_batch, [](u32 index) { return index; });
    if (colouring.refused > 0) note_refused(slice, pairs, colouring, nullptr);

    const auto key = [](u32 a, u32 b) { return Kind == PairKind::ball ? unordered_key(a, b) : ordered_key(a, b); };
    PairTable<Vec2<T>>& impulses = slice.scratch.carried;
    impulses.clear();
    for (u32 index = 0; index < memory.count; ++index) {
        const Batch<T>& old = memory.batches[index];
        for (const u32 lane : EachBit{memory.waiting[index]})
            impulses.add(key(old.a[lane], old.b[lane]), {old.normal[lane], old.tangent[lane]});
    }
    for (u32 pair = 0; !impulses.empty() && pair < pairs.count; ++pair)
        if (const Vec2<T>* kept = impulses.find(key(pairs.a[pair], pairs.b[pair])))
            set_impulses(list.batches.data(), pairs.lanes[pair], *kept);
}

template <Scalar T> void lay_out_blocks(const Slice<T>& slice, const GridPairs<T>& pairs) {
    State<T>& state = slice.state;
    PairList<T>& list = state.ball_pairs;
    u32 batches = 0;
    list.block_ends.clear();
    state.list.ball_pairs = 0;
    for (Block& block : slice.scratch.blocks) {
        block.first_batch = batches;
        list.block_ends.push_back(batches += block.colouring.batches);
        state.list.ball_pairs += block.kept();
        slice.stats.pairs_refused += block.found - block.kept();
        state.list.incomplete |= block.found > block.kept();
    }
    list.batches.clear();
    list.batches.resize(batches);
    slice.in_parallel(slice.scratch.blocks.size(), [&](u32 index) {
        const Block& block = slice.scratch.blocks[index];
        lay_out_pairs<PairKind::ball>(pairs.of(block), block.colouring, list.batches.data(), block.first_batch,
                                      [items = state.moving.grid.items.data()](u32 rank) { return items[rank]; });
    });
    for (const Block& block : slice.scratch.blocks)
        if (block.colouring.refused > 0)
            note_refused(slice, pairs.of(block), block.colouring, state.moving.grid.items.data());
}

template <Scalar T> CAROM_NOINLINE void rebuild_lists(const Slice<T>& slice, const LeashStyle<T>& style) {
    State<T>& state = slice.state;
    if (((state.movers.marks.kinds | state.fixtures.marks.kinds) & (mark_replaced | mark_unloaded)) != 0) {
        const auto keep_all = [](u32, u32) { return true; };
        review_pairs<PairKind::ball>(state, keep_all);
        review_pairs<PairKind::wall>(state, keep_all);
    }
    state.movers.marks.clear();
    state.list.incomplete = false;
    state.sleep_changed = true;

    index_leashes(slice, style);
    if (sorting_pays(state)) {
        sort_movers(state, slice.scratch.arena);
        index_leashes(slice, style);
    }
    CAROM_STAGE_DONE("rebuild: index");

    Memory<T> memory;
    u32* masks = nullptr;
    const u32 old_batches = greater(state.ball_pairs.batches.size(), state.wall_pairs.batches.size());
    const GridPairs<T> pairs =
        find_grid_pairs(slice, detail::slice(memory.batches, old_batches), detail::slice(memory.waiting, old_batches),
                        detail::slice(masks, state.movers.size()));
    CAROM_STAGE_DONE("rebuild: pairs");
    memory.take(state.ball_pairs.batches);
    lay_out_blocks(slice, pairs);
    carry_into_grid_pairs(slice, pairs, memory);
    CAROM_STAGE_DONE("rebuild: batches");
    find_tail_ball_pairs(slice, slice.scratch.tail);
    append_tail<PairKind::ball>(slice, state.ball_pairs, memory, masks);

    memory.take(state.wall_pairs.batches);
    state.wall_pairs.batches.clear();
    find_wall_pairs(slice, slice.scratch.tail);
    append_tail<PairKind::wall>(slice, state.wall_pairs, memory, masks);
    CAROM_STAGE_DONE("rebuild: walls and big bodies");
}

} // namespace carom::detail::inline CAROM_ABI
