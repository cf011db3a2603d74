// Mends the pair lists round the few bodies that need it, so that one fast or new body does not cost a rebuild.
#pragma once

#include <carom/detail/step/list/review.hpp>
#include <carom/detail/step/list/tail_pairs.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Adds pairs to the patch batches of a list, in empty lanes where it can.
template <PairKind Kind, Scalar T> class Patcher {
public:
    explicit Patcher(PairList<T>& list) : list_(list), unseen_(list.built) {}

    void add(u32 a, u32 b) {
        for (; open_count_ < window && unseen_ < list_.batches.size(); ++unseen_)
            if (list_.batches[unseen_].template live_lanes<Kind>() != all_lanes) open_[open_count_++] = unseen_;
        for (u32 index = 0; index < open_count_; ++index) {
            Batch<T>& batch = list_.batches[open_[index]];
            if (!try_batch(batch, a, b)) continue;
            if (batch.template live_lanes<Kind>() == all_lanes) open_[index] = open_[--open_count_];
            return;
        }
        if (open_count_ == window) open_[0] = open_[--open_count_];
        list_.awake.push_back(list_.batches.size());
        list_.batches.resize(list_.batches.size() + 1);
        Batch<T>& batch = list_.batches.back();
        batch.template empty_all<Kind>(a);
        batch.b.set(0, b);
    }

private:
    static constexpr u32 window = 12;

    static bool try_batch(Batch<T>& batch, u32 a, u32 b) {
        u32 clashes = batch.a.lanes_of(a);
        if (Kind == PairKind::ball) clashes |= batch.a.lanes_of(b) | batch.b.lanes_of(a) | batch.b.lanes_of(b);
        if (clashes != 0) return false;
        const u32 lane = lowest_bit(all_lanes ^ batch.template live_lanes<Kind>());
        batch.a.set(lane, a);
        batch.b.set(lane, b);
        return true;
    }

    PairList<T>& list_;
    u32 unseen_;
    u32 open_[window] = {};
    u32 open_count_ = 0;
};

template <Scalar T> void patch_ball_pairs(const Slice<T>& slice) {
    State<T>& state = slice.state;
    PairTable<bool>& listed = slice.scratch.listed;
    listed.clear();
    review_pairs<PairKind::ball>(state, [&](u32 a, u32 b) {
        return is_ball_pair(state, a, b) && (listed.add(unordered_key(a, b), true), true);
    });
    Patcher<PairKind::ball, T> patcher(state.ball_pairs);
    for (const u32 slot : state.movers.marks.marked) {
        if ((state.movers.marks.of[slot] & mark_moved) == 0) continue;
        find_partners(slice, slot, none, 0, [&](u32 other) {
            if (listed.add_if_new(unordered_key(slot, other), true)) patcher.add(slot, other), ++state.list.ball_pairs;
        });
    }
}

template <Scalar T> void patch_wall_pairs(const Slice<T>& slice) {
    State<T>& state = slice.state;
    PairTable<bool>& listed = slice.scratch.listed;
    listed.clear();
    review_pairs<PairKind::wall>(state, [&](u32 slot, u32 piece) {
        return is_wall_pair(slice, slot, piece) && (listed.add(ordered_key(slot, piece), true), true);
    });
    Patcher<PairKind::wall, T> patcher(state.wall_pairs);
    const auto add = [&](u32 slot, u32 piece) {
        if (listed.add_if_new(ordered_key(slot, piece), true)) patcher.add(slot, piece);
    };
    for (const u32 slot : state.movers.marks.marked)
        if ((state.movers.marks.of[slot] & mark_moved) != 0)
            find_pieces_at(slice, slot, state.fixed_solids, [&](u32 piece) { add(slot, piece); });
    for (const u32 piece : state.fixtures.marks.marked)
        if (state.fixed_solids.has(piece)) find_movers_at(slice, piece, [&](u32 slot) { add(slot, piece); });
}

/// The strays are in `scratch.lane_bits`.
template <Scalar T> CAROM_NOINLINE void patch_lists(const Slice<T>& slice, const LeashStyle<T>& style) {
    State<T>& state = slice.state;
    slice.each_flagged(slice.scratch.lane_bits, [&](u32 slot) {
        const Mover<T>& mover = state.movers[slot];
        Disc<T> leash = mover.disc();
        style.cut(leash.center, leash.radius, mover.velocity, mover.acceleration);
        state.movers.leashes.set(slot, leash);
        file_leash(slice, slot);
        state.movers.marks.add(slot, mark_moved);
    });
    state.moving.settle();
    patch_ball_pairs(slice);
    patch_wall_pairs(slice);
}

} // namespace carom::detail::inline CAROM_ABI
