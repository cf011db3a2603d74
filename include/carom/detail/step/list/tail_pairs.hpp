// Finds pairs by searching round one body at a time: for big and fast movers, for walls, and for patches.
#pragma once

#include <carom/detail/broadphase/grid_join.hpp>
#include <carom/detail/step/leash.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_INLINE bool is_ball_pair(const State<T>& state, u32 a, u32 b) {
    return state.movers.leashes[a].meets(state.movers.leashes[b]) && state.movers_collide(a, b);
}

template <Scalar T> CAROM_INLINE bool is_wall_pair(const Slice<T>& slice, u32 slot, u32 piece) {
    const State<T>& state = slice.state;
    return state.fixtures.pieces[piece].is(piece_active) &&
           reaches(state.fixtures.pieces[piece].rail, state.movers.leashes[slot], slice.dt) &&
           collides(state.mover_role(slot), state.piece_role(piece));
}

/// Calls `found(other)` for a mover's partners of a rank below `rank_end` or from forest entry `first_entry` on, until
/// the list is full or the mover proves to be in a clump.
template <Scalar T>
void find_partners(const Slice<T>& slice, u32 slot, u32 rank_end, u32 first_entry, FunctionRef<void(u32)> found) {
    State<T>& state = slice.state;
    const Role& role = state.mover_role(slot);
    if ((role.struck() & state.census.solid_categories) == 0 || (role.category & state.census.solid_masks) == 0) return;
    const Probe<T> probe(capsule_round(state.movers.leashes[slot]), solid_groups(role.struck()));
    ClumpGuard<T> guard;
    const auto visit = [&](u32 other) {
        if (other == slot || !is_ball_pair(state, slot, other)) return true;
        if (state.list.ball_pairs >= state.settings.max_pairs) return false;
        found(other);
        return guard.allows(state.movers[slot].disc(), state.movers[other].disc());
    };
    const StripGrid<T>& grid = state.moving.grid;
    if (grid.search(probe, [&](u32 rank) { return rank >= rank_end || visit(grid.items[rank]); }) &&
        state.moving.forest.search(probe, visit, first_entry))
        return;
    ++slice.stats.pairs_refused;
    state.list.incomplete = true;
}

/// Calls `found(slot)` for each mover that a piece is paired with.
template <Scalar T, class Found> void find_movers_at(const Slice<T>& slice, u32 piece, const Found& found) {
    const State<T>& state = slice.state;
    const Capsule<T> region = state.fixtures.pieces[piece].rail.swept(slice.dt, state.moving.bounds);
    state.moving.each(region, solid_groups(state.piece_role(piece).struck()), [&](u32 slot) {
        if (is_wall_pair(slice, slot, piece)) found(slot);
    });
}

/// Calls `found(piece)` for each piece of the fixed solids, or of their forest, that a mover is paired with.
template <Scalar T, class Set, class Found>
void find_pieces_at(const Slice<T>& slice, u32 slot, const Set& among, const Found& found) {
    among.search(Probe<T>(capsule_round(slice.state.movers.leashes[slot]), solid_groups(~0U)), [&](u32 piece) {
        if (is_wall_pair(slice, slot, piece)) found(piece);
        return true;
    });
}

/// The pairs with a mover outside the grid's first layer. A forest entry looks only at those after it, so a clump
/// becomes a chain of neighbours, and no body is everyone's partner.
template <Scalar T> void find_tail_ball_pairs(const Slice<T>& slice, PairColumns& pairs) {
    State<T>& state = slice.state;
    const SpatialIndex<T>& index = state.moving;
    const auto search = [&](u32 slot, u32 rank_end, u32 first_entry) {
        find_partners(slice, slot, rank_end, first_entry,
                      [&](u32 other) { pairs.add(slot, other), ++state.list.ball_pairs; });
    };
    pairs.clear();
    for (u32 rank = index.grid.layers.empty() ? 0 : index.grid.layers[0].end; rank < index.grid.items.size(); ++rank)
        search(index.grid.items[rank], rank, none);
    for (u32 entry = 0; entry < index.forest.items.size(); ++entry)
        if (index.forest.items[entry] != none) search(index.forest.items[entry], none, entry + 1);
}

/// The pairs of the movers' grid with the grid of the fixed solids.
template <Scalar T> void join_grids(const Slice<T>& slice, PairColumns& pairs) {
    const StripGrid<T>& moving = slice.state.moving.grid;
    const StripGrid<T>& fixed = slice.state.fixed_solids.grid;
    for (const GridLayer<T>& layer : fixed.layers) join_layer(fixed, layer, moving.discs, pairs.a, pairs.b);
    u32 kept = 0;
    for (u32 index = 0; index < pairs.a.size(); ++index) {
        const u32 slot = pairs.a[kept] = moving.items[pairs.a[index]];
        const u32 piece = pairs.b[kept] = fixed.items[pairs.b[index]];
        kept += piece != none && is_wall_pair(slice, slot, piece) ? 1U : 0U;
    }
    pairs.a.resize(kept), pairs.b.resize(kept);
}

/// Whichever side has fewer does the searching.
template <Scalar T> CAROM_NOINLINE void find_wall_pairs(const Slice<T>& slice, PairColumns& pairs) {
    const State<T>& state = slice.state;
    const SpatialIndex<T>& fixed = state.fixed_solids;
    Buffer<u32>& pieces = slice.scratch.indices;
    const auto movers_search = [&](const Buffer<u32>& slots, const auto& among) {
        for (const u32 slot : slots)
            if (slot != none) find_pieces_at(slice, slot, among, [&](u32 piece) { pairs.add(slot, piece); });
    };
    pairs.clear();
    if (list_pieces_among_movers(state, fixed, state.moving.size / 16, pieces)) {
        for (const u32 piece : pieces) find_movers_at(slice, piece, [&](u32 slot) { pairs.add(slot, piece); });
        return;
    }
    join_grids(slice, pairs);
    movers_search(state.moving.forest.items, fixed);
    if (!list_pieces_among_movers(state, fixed.forest, state.moving.size / 16, pieces))
        return movers_search(state.moving.grid.items, fixed.forest);
    for (const u32 piece : pieces)
        find_movers_at(slice, piece, [&](u32 slot) {
            if (state.moving.places[slot] < in_forest) pairs.add(slot, piece);
        });
}

} // namespace carom::detail::inline CAROM_ABI
