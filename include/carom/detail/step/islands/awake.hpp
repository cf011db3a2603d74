// The lists of what is awake, which keep sleepers out of every pass.
#pragma once

#include <carom/detail/step/passes.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_INLINE void list_awake_groups(const BodySims<T>& sims, SimGroups& groups) {
    groups.resize(sims.groups());
    u32* const listed = groups.data();
    const u8* const awake = sims.awake_lanes.data();
    u32 count = 0;
    for (u32 group = 0, end = sims.awake > 0 ? sims.groups() : 0; group < end; ++group) {
        listed[count] = group;
        count += awake[group] != 0 ? 1 : 0;
    }
    groups.resize(count);
}

template <PairKind Kind, Scalar T> CAROM_NOINLINE void list_awake_batches(PairList<T>& list, const BodySims<T>& sims) {
    list.awake.resize(list.batches.size());
    u32* const awake = list.awake.data();
    if (sims.asleep == 0) {
        for (u32 index = 0, end = list.batches.size(); index < end; ++index) awake[index] = index;
        return;
    }
    u32 count = 0;
    for (u32 index = 0; index < list.batches.size(); ++index) {
        const Batch<T>& batch = list.batches[index];
        bool wanted = index >= list.built;
        for (u32 lane = 0; lane < width && !wanted; ++lane)
            wanted = sims.is_awake(batch.a[lane]) || (Kind == PairKind::ball && sims.is_awake(batch.b[lane]));
        if (wanted) awake[count++] = index;
    }
    list.awake.resize(count);
}

/// Lists the groups that hold an awake sim, and the batches too if they are stale.
template <Scalar T> CAROM_INLINE void list_awake(State<T>& state, SimGroups& groups) {
    list_awake_groups(state.sims, groups);
    if (!state.awake_batches_stale) return;
    state.awake_batches_stale = false;
    list_awake_batches<PairKind::ball>(state.ball_pairs, state.sims);
    list_awake_batches<PairKind::wall>(state.wall_pairs, state.sims);
}

/// Call it after a phase that may have rebuilt the pair lists or woken a sleeper.
template <Scalar T> CAROM_INLINE void relist_awake(State<T>& state, SimGroups& groups) {
    if (state.awake_batches_stale) list_awake(state, groups);
}

} // namespace carom::detail::inline CAROM_ABI
