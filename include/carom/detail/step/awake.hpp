// The lists of what is awake, which keep sleepers out of every pass.
#pragma once

#include <carom/detail/step/slice.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> void list_awake_groups(const Slice<T>& slice) {
    const Movers<T>& movers = slice.state.movers;
    Buffer<u32>& groups = slice.scratch.groups;
    groups.resize(movers.groups());
    u32* const listed = groups.data();
    const u8* const awake = movers.awake_lanes.data();
    u32 count = 0;
    for (u32 group = 0, end = movers.awake > 0 ? movers.groups() : 0; group < end; ++group) {
        listed[count] = group;
        count += awake[group] != 0 ? 1 : 0;
    }
    groups.resize(count);
}

template <PairKind Kind, Scalar T> void list_awake_batches(PairList<T>& list, const Movers<T>& movers) {
    list.awake.resize(list.batches.size());
    u32* const awake = list.awake.data();
    if (movers.asleep == 0) {
        for (u32 index = 0, end = list.batches.size(); index < end; ++index) awake[index] = index;
        return;
    }
    const auto is_awake = [&](u32 slot) { return has_lane(movers.awake_lanes[slot / width], slot % width); };
    u32 count = 0;
    for (u32 index = 0; index < list.batches.size(); ++index) {
        const Batch<T>& batch = list.batches[index];
        bool wanted = index >= list.built;
        for (u32 lane = 0; lane < width && !wanted; ++lane)
            wanted = is_awake(batch.a[lane]) || (Kind == PairKind::ball && is_awake(batch.b[lane]));
        if (wanted) awake[count++] = index;
    }
    list.awake.resize(count);
}

/// After the lists were rebuilt, or an island slept or woke.
template <Scalar T> void list_all_awake(const Slice<T>& slice) {
    State<T>& state = slice.state;
    list_awake_groups(slice);
    if (!std::exchange(state.sleep_changed, false)) return;
    list_awake_batches<PairKind::ball>(state.ball_pairs, state.movers);
    list_awake_batches<PairKind::wall>(state.wall_pairs, state.movers);
}

} // namespace carom::detail::inline CAROM_ABI
