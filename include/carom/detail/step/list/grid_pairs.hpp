// Finds the pairs within the first layer of the movers' grid, which in most worlds is nearly all of them.
#pragma once

#include <carom/detail/step/list/colouring.hpp>
#include <carom/detail/step/slice.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The pairs as ranks. Those of one rank are a row: it is side a, and side b has a higher rank.
template <Scalar T> struct GridPairs {
    u32 ranks = 0; // in the layer
    u32* a = nullptr;
    u32* b = nullptr;
    u32* lanes = nullptr;
    u32* rows = nullptr;   // by rank: its first pair
    u32* masks = nullptr;  // for colouring
    Role* roles = nullptr; // by rank, if some pairs do not collide

    [[nodiscard]] PairRange of(const Block& block) const {
        return {a + block.first_pair, b + block.first_pair, lanes + block.first_pair, block.kept()};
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

/// Thin blocks make the solver less stable, and small ones waste lanes.
template <Scalar T> void cut_blocks(const StripGrid<T>& grid, Buffer<Block>& blocks) {
    constexpr u32 least_strips = 8;
    constexpr u32 least_movers = 768;
    const GridLayer<T>& layer = grid.layers[0];
    const auto start_of = [&](u32 strip) { return grid.starts[layer.first_cell + strip * layer.columns]; };
    u32 begin = 0;
    for (u32 strip = least_strips; strip + least_strips <= layer.strips; ++strip) {
        const u32 end = start_of(strip);
        if (end - begin < least_movers || layer.end - end < least_movers / 2) continue;
        blocks.push_back(
            {.begin = std::exchange(begin, end), .end = end, .halo_end = start_of(strip + 1), .colouring = {}});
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
    Which<T> found = meets(discs.centers(first + 1), discs.radii(first + 1)) |
                     meets(discs.centers(first + 2), discs.radii(first + 2));
    const u32* const cells = grid.cells.data() + first;
    const Wide<u32> own = Wide<u32>::load(cells);
    const Wide<u32> third = Wide<u32>::load(cells + 3);
    const u32 crowded = equal_bits(third, own) | equal_bits(third, own + 1U) | equal_bits(third, own + 2U);
    for (u32 other = starts_above[cells[0] - 2], end = starts_above[cells[width - 1] + 3]; other < end; ++other)
        found = found | meets(discs[other].center, discs.radius[other]);
    return found.bits() | crowded;
}

/// Each leash tests two runs: the rest of its own strip, and the next strip. Pairs past the capacity are only counted.
template <bool Filtered, Scalar T>
CAROM_NOINLINE void scan_block(const StripGrid<T>& grid, const GridPairs<T>& pairs, Block& block, bool sparse) {
    const T* const x = grid.discs.x.data();
    const T* const y = grid.discs.y.data();
    const T* const radius = grid.discs.radius.data();
    const u32* const cells = grid.cells.data();
    const u32* const starts = grid.starts.data() + grid.layers[0].first_cell;
    const u32* const starts_above = starts + grid.layers[0].columns;
    const GridPairs<T> out = pairs;
    const u32 limit = block.first_pair + block.capacity;
    u32 next = block.first_pair;

    const bool flat = grid.layers[0].flat();
    const auto scan_rank = [&](u32 rank) CAROM_INLINE_LAMBDA {
        const WideVec<T> center = Vec2<T>{x[rank], y[rank]};
        const Wide<T> reach = radius[rank];
        const auto scan = [&](u32 other, u32 end) CAROM_INLINE_LAMBDA {
            do {
                const WideVec<T> offset = WideVec<T>{Wide<T>::load(x + other), Wide<T>::load(y + other)} - center;
                u32 hits = (length_squared(offset) <= square(Wide<T>::load(radius + other) + reach)).bits() &
                           first_lanes(end - other);
                if constexpr (Filtered)
                    for (const u32 lane : EachBit{hits})
                        hits ^= collides(out.roles[rank], out.roles[other + lane]) ? 0 : 1U << lane;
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

/// Finds and colours the pairs of every block. `also` is carved from the arena along with them.
template <Scalar T, class... Also> GridPairs<T> find_grid_pairs(const Slice<T>& slice, Arena::Slice<Also>... also) {
    const State<T>& state = slice.state;
    const StripGrid<T>& grid = state.moving.grid;
    Scratch<T>& scratch = slice.scratch;
    GridPairs<T> pairs;
    scratch.blocks.clear();
    if (!grid.layers.empty() && state.census.movers_may_meet()) {
        pairs.ranks = grid.layers[0].end;
        cut_blocks(grid, scratch.blocks);
    }
    const bool filtered = state.census.shared_bits == 0;
    const bool sparse = state.list.ball_pairs < pairs.ranks / 2;
    for (Block& block : scratch.blocks)
        block.capacity = static_cast<u32>(lesser(u64{block.end - block.begin} * scratch.pairs_per_16_movers / 16 + 64,
                                                 u64{state.settings.max_pairs}));

    for (bool sized_exactly = false;; sized_exactly = true) {
        u32 pair_room = 0;
        u32 mask_room = 0;
        for (Block& block : scratch.blocks) {
            block.first_pair = std::exchange(pair_room, pair_room + block.capacity + width);
            block.first_mask = std::exchange(mask_room, mask_room + block.halo_end - block.begin);
        }
        scratch.arena.carve(detail::slice(pairs.a, pair_room), detail::slice(pairs.b, pair_room),
                            detail::slice(pairs.lanes, pair_room), detail::slice(pairs.rows, pairs.ranks),
                            detail::slice(pairs.masks, mask_room),
                            detail::slice(pairs.roles, filtered ? pairs.ranks : 0), also...);
        for (u32 rank = 0; filtered && rank < pairs.ranks; ++rank)
            pairs.roles[rank] = state.mover_role(grid.items[rank]);

        slice.in_parallel(scratch.blocks.size(), [&](u32 index) {
            Block& block = scratch.blocks[index];
            filtered ? scan_block<true>(grid, pairs, block, sparse) : scan_block<false>(grid, pairs, block, sparse);
            std::memset(pairs.masks + block.first_mask, 0, (block.halo_end - block.begin) * sizeof(u32));
            block.colouring = colour_pairs<PairKind::ball>(pairs.of(block), pairs.masks + block.first_mask, block.begin,
                                                           (block.end - block.begin) / 2 + 1024);
        });

        u64 found = 0;
        bool overflowed = false;
        for (const Block& block : scratch.blocks) found += block.found, overflowed |= block.found > block.capacity;
        const u64 allowed = lesser(found, u64{state.settings.max_pairs});
        if (sized_exactly || (!overflowed && found == allowed)) return pairs;
        for (Block& block : scratch.blocks) {
            block.capacity = static_cast<u32>(block.found * allowed / found);
            const u64 density = u64{block.found} * 18 / (block.end - block.begin);
            scratch.pairs_per_16_movers = static_cast<u32>(clamp(density, u64{scratch.pairs_per_16_movers}, u64{256}));
        }
    }
}

} // namespace carom::detail::inline CAROM_ABI
