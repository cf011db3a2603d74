// Most steps of a small game are free flight. Finding that out costs much less than the phases that it saves.
#pragma once

#include <carom/detail/step/lanes.hpp>

namespace carom::detail::inline CAROM_ABI {

/// True if no listed pair touches or can come to touch in this slice, and every path is the planned one.
template <Scalar T> CAROM_NOINLINE bool is_quiet(const Slice<T>& slice) {
    const State<T>& state = slice.state;
    if (state.loaded || state.census.one_ways > 0 || !slice.scratch.off_course.empty() ||
        !slice.scratch.stopping.empty())
        return false;
    const T dt = slice.dt;
    for (const u32 index : state.ball_pairs.awake) {
        const Batch<T>& batch = state.ball_pairs.batches[index];
        if ((near_lanes(state.movers, batch, dt) | batch.touching_lanes()) != 0) return false;
    }
    for (const u32 index : state.wall_pairs.awake) {
        const Batch<T>& batch = state.wall_pairs.batches[index];
        const WallReach<T> reach(state, batch, dt);
        if (((~reach.clear & batch.template live_lanes<PairKind::wall>()) | batch.touching_lanes()) != 0) return false;
    }
    return true;
}

} // namespace carom::detail::inline CAROM_ABI
