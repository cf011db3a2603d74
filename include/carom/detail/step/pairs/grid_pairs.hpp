// Finds the pairs within the first layer of the sims' grid, which in most worlds is nearly all of them.
#pragma once

#include <carom/detail/step/pairs/phase.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The pairs as ranks. Those of one rank are a row: it is side a, and side b has a higher rank.
template <Scalar T> struct GridPairs {
    u32 ranks = 0; // in the layer
    u32* a = nullptr;
    u32* b = nullptr;
    PairPlace* places = nullptr;
    u32* lanes = nullptr;
    u32* rows = nullptr;                // by rank: its first pair
    u32* masks = nullptr;               // for colouring
    CollisionFilter* filters = nullptr; // by rank, if some pairs do not collide
    u32* groups = nullptr; // likewise. The links of a rope are often one group, which rules out eight at a time.

    [[nodiscard]] PairRange of(const Block& block) const {
        return {a + block.first_pair, b + block.first_pair, places + block.first_pair, lanes + block.first_pair,
                block.kept()};
    }

    /// The lane of a pair of ranks, or `none`.
    [[nodiscard]] CAROM_INLINE u32 lane_of(u32 lower, u32 higher) const {
        for (u32 pair = rows[lower];; pair += width) {
            const u32 in_row = equal_bits(Wide<u32>::load(a + pair), lower);
            const u32 found = equal_bits(Wide<u32>::load(b + pair), higher) & in_row;
            if (found != 0) return lanes[pair + lowest_bit(found)];
            if (in_row != all_lanes) return none;
        }
    }
};

/// Cuts the layer into runs of whole strips. They depend on the grid alone, and not on the number of threads.
template <Scalar T> void cut_blocks(const StripGrid<T>& grid, Buffer<Block>& blocks) {
    constexpr u32 least_strips = tuning::least_block_strips;
    constexpr u32 least_sims = tuning::least_block_sims;
    const GridLayer<T>& layer = grid.layers[0];
    const auto start_of = [&](u32 strip) { return grid.starts[layer.first_cell + strip * layer.columns]; };
    u32 begin = 0;
    for (u32 strip = least_strips; strip + least_strips <= layer.strips; ++strip) {
        const u32 end = start_of(strip);
        if (end - begin < least_sims || layer.end - end < tuning::least_last_block_sims) continue;
        blocks.push_back({.begin = begin, .end = end, .halo_end = start_of(strip + 1), .colouring = {}});
        begin = end;
        strip += least_strips - 1;
    }
    blocks.push_back({.begin = begin, .end = layer.end, .halo_end = layer.end, .colouring = {}});
}

/// Of eight ranks in a row, those that may have a pair. In a sparse world it spares most of them their own scan.
template <Scalar T> CAROM_INLINE u32 lanes_with_partners(const StripGrid<T>& grid, const u32* starts_above, u32 first) {
    const DiscColumns<T>& discs = grid.discs;
    const WideVec<T> center = discs.centers(first);
    const Wide<T> reach = discs.radii(first);
    const auto meets = [&](const WideVec<T>& other, const Wide<T>& radius)
                           CAROM_INLINE_LAMBDA { return length_squared(other - center) <= square(radius + reach); };
    // In their own strip, the next two ranks. A lane with a third in range is left to the scan.
    LaneMask<T> found = meets(discs.centers(first + 1), discs.radii(first + 1)) |
                        meets(discs.centers(first + 2), discs.radii(first + 2));
    const u32* const cells = grid.cells.data() + first;
    const Wide<u32> own = Wide<u32>::load(cells);
    const Wide<u32> third = Wide<u32>::load(cells + 3);
    const u32 crowded = equal_bits(third, own) | equal_bits(third, own + 1U) | equal_bits(third, own + 2U);
    for (u32 other = starts_above[cells[0] - 2], end = starts_above[cells[width - 1] + 3]; other < end; ++other)
        found = found | meets(discs[other].center, discs.radius[other]);
    return found.bits() | crowded;
}

/// Tests each sim's fat bounds against two runs of ranks: the rest of its own strip, and the next strip. Pairs past the
/// capacity are only counted.
template <bool Filtered, Scalar T>
CAROM_NOINLINE void scan_block(const State<T>& state, const GridPairs<T>& pairs, Block& block, bool sparse) {
    const StripGrid<T>& grid = state.sim_proxies.grid;
    const T* const x = grid.discs.x.data();
    const T* const y = grid.discs.y.data();
    const T* const radius = grid.discs.radius.data();
    const u32* const cells = grid.cells.data();
    const u32* const starts = grid.starts.data() + grid.layers[0].first_cell;
    const u32* const starts_above = starts + grid.layers[0].columns;
    const GridPairs<T> out = pairs;
    const u32 limit = block.first_pair + block.capacity;
    u32 next = block.first_pair;

    const bool any_separated = state.joints.separating > 0;
    const auto is_pair = [&](u32 a, u32 b) CAROM_INLINE_LAMBDA {
        return collides(out.filters[a], out.filters[b]) &&
               !(any_separated &&
                 state.joints.separate(state.sims.bodies[grid.items[a]], state.sims.bodies[grid.items[b]]));
    };
    const bool flat = grid.layers[0].flat();
    const auto scan_rank = [&](u32 rank) CAROM_INLINE_LAMBDA {
        const WideVec<T> center = Vec2<T>{x[rank], y[rank]};
        const Wide<T> reach = radius[rank];
        const auto scan = [&](u32 other, u32 end) CAROM_INLINE_LAMBDA {
            do {
                const WideVec<T> offset = WideVec<T>{Wide<T>::load(x + other), Wide<T>::load(y + other)} - center;
                u32 hits = (length_squared(offset) <= square(Wide<T>::load(radius + other) + reach)).bits() &
                           first_lanes(end - other);
                if constexpr (Filtered) {
                    if (out.groups[rank] != 0)
                        hits &= ~equal_bits(Wide<u32>::load(out.groups + other), out.groups[rank]);
                    for (const u32 lane : EachBit{hits}) hits ^= is_pair(rank, other + lane) ? 0 : 1U << lane;
                }
                const u32 at = lesser(next, limit);
                Wide<u32>(rank).store(out.a + at);
                next += list_lanes(out.b + at, hits, other);
                other += width;
            } while (other < end);
        };
        const u32 cell = cells[rank];
        out.rows[rank] = lesser(next, limit);
        scan(rank + 1, starts[cell + 3]);
        if (!flat) scan(starts_above[cell - 2], starts_above[cell + 3]);
    };
    for (u32 first = block.begin, last = block.end; first < last; first += width) {
        u32 lanes = first_lanes(last - first);
        if (sparse && !flat && lanes == all_lanes) {
            Wide<u32>(lesser(next, limit)).store(out.rows + first);
            lanes = lanes_with_partners(grid, starts_above, first);
        }
        for (const u32 lane : EachBit{lanes}) scan_rank(first + lane);
    }
    block.found = next - block.first_pair;
    Wide<u32>(none).store(out.a + lesser(next, limit));
}

/// Gives each block its part of the arrays, by its capacity.
template <Scalar T>
void borrow_pair_arrays(GridPairs<T>& pairs, Buffer<Block>& blocks, bool filtered, Arena::Scope& memory) {
    u32 pair_count = 0;
    u32 mask_count = 0;
    for (Block& block : blocks) {
        block.first_pair = pair_count;
        block.first_mask = mask_count;
        pair_count += block.capacity + width;
        mask_count += block.halo_end - block.begin;
    }
    pairs.a = memory.borrow<u32>(pair_count);
    pairs.b = memory.borrow<u32>(pair_count);
    pairs.places = memory.borrow<PairPlace>(pair_count);
    pairs.lanes = memory.borrow<u32>(pair_count);
    pairs.rows = memory.borrow<u32>(pairs.ranks);
    pairs.masks = memory.borrow<u32>(mask_count);
    if (!filtered) return;
    pairs.filters = memory.borrow<CollisionFilter>(pairs.ranks);
    pairs.groups = memory.borrow<u32>(pairs.ranks);
}

/// Finds and colours the pairs of every block. The room for them is a guess. If it proves too small, or there are more
/// than `max_pairs`, each block gets its exact share and is scanned again. `memory` must hold nothing yet.
template <Scalar T> GridPairs<T> find_grid_pairs(const PairPhase<T>& phase, Arena::Scope& memory) {
    const State<T>& state = phase.state;
    const StripGrid<T>& grid = state.sim_proxies.grid;
    PairWorkspace<T>& work = phase.work;
    GridPairs<T> pairs;
    work.blocks.clear();
    if (grid.layers.empty() || !state.features.sims_may_meet()) return pairs;
    pairs.ranks = grid.layers[0].end;
    cut_blocks(grid, work.blocks);

    const bool filtered = !state.all_sims_collide();
    const bool sparse = state.pair_status.ball_pairs < pairs.ranks / tuning::sims_per_sparse_pair;
    for (Block& block : work.blocks) {
        const u64 guess = u64{block.end - block.begin} * work.pair_room / 16 + tuning::spare_block_pairs;
        const u64 all_pairs = u64{pairs.ranks} * pairs.ranks / 2;
        block.capacity = static_cast<u32>(lesser(lesser(guess, all_pairs), u64{state.settings.max_pairs}));
    }

    for (bool sized_exactly = false;; sized_exactly = true) {
        borrow_pair_arrays(pairs, work.blocks, filtered, memory);
        for (u32 rank = 0; filtered && rank < pairs.ranks; ++rank) {
            pairs.filters[rank] = state.sim_filter(grid.items[rank]);
            pairs.groups[rank] = pairs.filters[rank].group;
        }

        in_parallel(phase.step.executor, work.blocks.size(), [&](u32 index) {
            Block& block = work.blocks[index];
            filtered ? scan_block<true>(state, pairs, block, sparse) : scan_block<false>(state, pairs, block, sparse);
            u32* const masks = pairs.masks + block.first_mask;
            std::memset(masks, 0, (block.halo_end - block.begin) * sizeof(u32));
            const u32 most_overflow =
                (block.end - block.begin) / tuning::sims_per_block_overflow + tuning::overflow_pairs;
            block.colouring = colour_pairs<PairKind::ball>(pairs.of(block), masks, block.begin, most_overflow);
        });

        u64 found = 0;
        bool overflowed = false;
        for (const Block& block : work.blocks) {
            found += block.found;
            overflowed |= block.found > block.capacity;
        }
        const u64 allowed = lesser(found, u64{state.settings.max_pairs});
        if (sized_exactly || (!overflowed && found == allowed)) return pairs;
        for (Block& block : work.blocks) {
            block.capacity = static_cast<u32>(block.found * allowed / found);
            const u64 room = u64{block.found} * tuning::pair_room_growth / (block.end - block.begin);
            work.pair_room = static_cast<u32>(clamp(room, u64{work.pair_room}, u64{tuning::most_pair_room}));
        }
        memory.give_back();
    }
}

} // namespace carom::detail::inline CAROM_ABI
