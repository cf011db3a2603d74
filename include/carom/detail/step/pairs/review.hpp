// Goes over the listed pairs of the sims and colliders that are marked.
#pragma once

#include <carom/detail/step/pairs/phase.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Empties the lanes of bodies that are gone, and of moved ones for which `still_paired(a, b)` is false. It also drops
/// the forces that are marked as stale.
template <PairKind Kind, Scalar T, class StillPaired>
void review_pairs(const PairPhase<T>& phase, const StillPaired& still_paired) {
    State<T>& state = phase.state;
    PairList<T>& list = state.template pairs<Kind>();
    const Marks& a_marks = state.sims.marks;
    const Marks& b_marks = Kind == PairKind::ball ? state.sims.marks : state.geometry.marks;
    if ((a_marks.kinds | b_marks.kinds) == 0) return;
    const u8* const of_a = a_marks.of.data();
    const u8* const of_b = b_marks.of.data();

    // A sim that has only moved is awake, and so are its batches.
    const bool sleepers_too = (a_marks.kinds & mark_replaced) != 0 || (Kind == PairKind::wall && b_marks.kinds != 0);
    for (u32 nth = 0, end = sleepers_too ? list.batches.size() : list.awake.size(); nth < end; ++nth) {
        const u32 index = sleepers_too ? nth : list.awake[nth];
        Batch<T>& batch = list.batches[index];
        u32 marked = 0;
        CAROM_UNROLL
        for (u32 lane = 0; lane < width; ++lane)
            marked |= u32{(of_a[batch.a[lane]] | of_b[batch.b[lane]]) != 0} << lane;
        for (const u32 lane : EachBit{marked & batch.template live_lanes<Kind>()}) {
            const u32 marks = u32{of_a[batch.a[lane]]} | of_b[batch.b[lane]];
            if ((marks & mark_replaced) != 0 ||
                ((marks & mark_moved) != 0 && !still_paired(batch.a[lane], batch.b[lane]))) {
                if constexpr (Kind == PairKind::ball) {
                    phase.departed.detach_lane(state, batch, list.contacts[index], lane);
                    --state.pair_status.ball_pairs;
                }
                list.contacts[index].set_stage(lane, 0);
                batch.template empty_lane<Kind>(lane);
            } else if ((marks & mark_impulses_stale) != 0) {
                batch.drop_forces(lane);
            }
        }
    }
}

} // namespace carom::detail::inline CAROM_ABI
