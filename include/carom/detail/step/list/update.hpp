// Keeps the broadphase and the pair lists valid for the coming slice, by whichever way is cheapest.
#pragma once

#include <carom/detail/edit/pieces.hpp>
#include <carom/detail/step/awake.hpp>
#include <carom/detail/step/list/patch.hpp>
#include <carom/detail/step/list/rebuild.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Edited pieces gather in the forest. Once they are a fair share of a fixed set, it is sorted into a grid again.
template <Scalar T> CAROM_NOINLINE void rebuild_fixed_set(const Slice<T>& slice, SpatialIndex<T>& set) {
    const State<T>& state = slice.state;
    DiscColumns<T>& discs = slice.scratch.piece_discs;
    Buffer<u32>& members = slice.scratch.indices;
    discs.resize(state.fixtures.pieces.size());
    members.resize(discs.size());
    for (u32 piece = 0; piece < discs.size(); ++piece) {
        const Rail<T>& rail = state.fixtures.pieces[piece].rail;
        members[piece] = set.has(piece);
        discs.set(piece,
                  set.has(piece) && !rail.infinite() && !rail.moves() ? rail.swept(0, {}).disc() : Disc<T>{{}, -1});
    }
    set.build(discs, slice.scratch.builder, [&](u32 piece) {
        if (members[piece] != 0)
            put_piece(set, piece, state.fixtures.pieces[piece].rail, slice.dt, state.piece_role(piece).groups());
    });
}

/// Room in a leash makes the lists last but makes them longer, so it suits only a world that is mostly slow.
template <Scalar T> LeashStyle<T> choose_leash_style(const Slice<T>& slice) {
    const Movers<T>& movers = slice.state.movers;
    if (movers.size() <= flat_grid_size) return {slice.dt, T(0.25), 10, 24};
    const Sample<T> travel(movers.size(), [&](u32 slot) {
        return movers[slot].is(mover_vacant) ? Limits<T>::huge
                                             : mul(length(movers[slot].velocity), slice.dt) / movers[slot].radius;
    });
    if (travel.quantile(4) > T(0.1)) return {slice.dt, T(0.03), 1};
    return {slice.dt, clamp(mul(T(6), travel.quantile(7)), T(0.025), T(0.12)), 4, T(0.5)};
}

template <Scalar T> T choose_slack(const Movers<T>& movers) {
    if (movers.size() <= flat_grid_size) return 0;
    const Sample<T> radii(
        movers.size(), [&](u32 slot) { return movers[slot].is(mover_vacant) ? Limits<T>::huge : movers[slot].radius; });
    return mul(T(0.25), radii.quantile(2));
}

/// Patches pile up waste. It pays to rebuild once a step with them costs more than the mean step since the last
/// rebuild, that rebuild included. The costs are rough nanoseconds, and only their ratios matter.
template <Scalar T> bool rebuild_pays(const Slice<T>& slice, u32 strays) {
    State<T>& state = slice.state;
    const u64 batches = state.ball_pairs.batches.size() + state.wall_pairs.batches.size();
    const u64 patches = batches - state.ball_pairs.built - state.wall_pairs.built;
    const u64 rebuild = 200 + u64{state.movers.size()} * 18 + batches * 60;
    const u64 patch = u64{strays} * 250 + u64{state.fixtures.marks.marked.size()} * 100 + patches * 100;
    const bool pays = strays > state.movers.size() / 20 || (strays > 0 && state.movers.size() <= flat_grid_size) ||
                      patch * state.list.steps > rebuild + state.list.cost;
    state.list.cost += patch;
    return pays;
}

/// The strays are in `scratch.lane_bits`.
template <Scalar T> CAROM_NOINLINE void update_lists(const Slice<T>& slice) {
    State<T>& state = slice.state;
    ListAge<T>& list = state.list;
    for (SpatialIndex<T>* set : {&state.fixed_solids, &state.fixed_sensors})
        if (set->forest.live > set->built_forest + greater(flat_grid_size, set->size / 4))
            rebuild_fixed_set(slice, *set);
    slice.scratch.off_course.clear();

    u32 strays = 0;
    for (const u8 lanes : slice.scratch.lane_bits) strays += count_lanes(lanes);
    const bool marked = (state.movers.marks.kinds | state.fixtures.marks.kinds) != 0;
    if (state.movers.awake == 0 && !marked) return;
    list.steps = lesser(list.steps + 1, 1U << 20U);
    list.disorder = lesser(list.disorder + state.movers.awake / 64, 1U << 30U);

    const auto has_calmed = [&] {
        return list.steps % 16 == 0 && choose_leash_style(slice).room < mul(T(0.7), list.room);
    };
    if (list.incomplete || rebuild_pays(slice, strays) || has_calmed()) {
        const LeashStyle<T> style = choose_leash_style(slice);
        list.room = style.room;
        list.slack = choose_slack(state.movers);
        list.steps = 0;
        list.cost = 0;
        rebuild_lists(slice, style);
        list_all_awake(slice);
    } else if (strays > 0 || marked) {
        patch_lists(slice, {slice.dt, greater(list.room, T(0.15)), 6});
        CAROM_STAGE_DONE("patch");
    }
    state.movers.marks.clear();
    state.fixtures.marks.clear();
}

} // namespace carom::detail::inline CAROM_ABI
