// Mends the pair lists round the few bodies that need it, so that one fast or new body does not cost a rebuild.
#pragma once

#include <carom/detail/step/pairs/review.hpp>
#include <carom/detail/step/pairs/searched_pairs.hpp>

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
            if (clashes(batch, a, b)) continue;
            const u32 lane = lowest_bit(all_lanes ^ batch.template live_lanes<Kind>());
            batch.a.set(lane, a);
            batch.b.set(lane, b);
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
    static constexpr u32 window = tuning::patch_window;

    // True if the batch names either sim already.
    static bool clashes(const Batch<T>& batch, u32 a, u32 b) {
        u32 lanes = batch.a.lanes_of(a);
        if constexpr (Kind == PairKind::ball) lanes |= batch.a.lanes_of(b) | batch.b.lanes_of(a) | batch.b.lanes_of(b);
        return lanes != 0;
    }

    PairList<T>& list_;
    u32 unseen_;            // the first patch batch that has not been looked at
    u32 open_[window] = {}; // batches with an empty lane
    u32 open_count_ = 0;
};

template <Scalar T> void patch_ball_pairs(PairPhase<T>& phase) {
    State<T>& state = phase.state;
    PairTable<bool>& listed = phase.work.patched;
    listed.clear();
    review_pairs<PairKind::ball>(phase, [&](u32 a, u32 b) {
        if (!is_ball_pair(state, a, b)) return false;
        listed.add_if_new(pair_key<PairKind::ball>(a, b), true);
        return true;
    });
    Patcher<PairKind::ball, T> patcher(state.ball_pairs);
    for (const u32 slot : state.sims.marks.marked) {
        if ((state.sims.marks.of[slot] & mark_moved) == 0) continue;
        find_partners(phase, slot, none, 0, [&](u32 other) {
            if (!listed.add_if_new(pair_key<PairKind::ball>(slot, other), true)) return;
            patcher.add(slot, other);
            ++state.pair_status.ball_pairs;
        });
    }
    state.ball_pairs.contacts.extend(state.ball_pairs.batches.size(), {});
}

template <Scalar T> void patch_wall_pairs(const PairPhase<T>& phase) {
    State<T>& state = phase.state;
    const T dt = phase.step.dt;
    PairTable<bool>& listed = phase.work.patched;
    listed.clear();
    review_pairs<PairKind::wall>(phase, [&](u32 slot, u32 collider) {
        if (!is_wall_pair(state, slot, collider, dt)) return false;
        listed.add_if_new(pair_key<PairKind::wall>(slot, collider), true);
        return true;
    });
    Patcher<PairKind::wall, T> patcher(state.wall_pairs);
    const auto add = [&](u32 slot, u32 collider) {
        if (listed.add_if_new(pair_key<PairKind::wall>(slot, collider), true)) patcher.add(slot, collider);
    };
    for (const u32 slot : state.sims.marks.marked)
        if ((state.sims.marks.of[slot] & mark_moved) != 0)
            find_colliders_at(state, slot, dt, state.solid_colliders, [&](u32 collider) { add(slot, collider); });
    for (const u32 collider : state.geometry.marks.marked)
        if (state.solid_colliders.has(collider))
            find_sims_at(state, collider, dt, [&](u32 slot) { add(slot, collider); });
    state.wall_pairs.contacts.extend(state.wall_pairs.batches.size(), {});
}

/// Gives the escaped sims new fat bounds, and lists afresh the pairs of those and of every other marked body.
template <Scalar T>
CAROM_NOINLINE void patch_lists(PairPhase<T>& phase, const SimSelection& escaped, const FatBoundsStyle<T>& style) {
    State<T>& state = phase.state;
    Buffer<u32>& displaced = phase.work.displaced;
    displaced.clear();
    escaped.each([&](u32 slot) {
        const BodySim<T>& sim = state.sims[slot];
        Disc<T> bounds = sim.disc();
        style.fatten(bounds.center, bounds.radius, sim.velocity, sim.acceleration);
        state.sims.fat_bounds.set(slot, bounds);
        state.sims.marks.add(slot, mark_moved);
        if (!state.sim_proxies.suits_grid(bounds.radius)) {
            phase.put_sim_proxy(slot);
        } else if (!state.sim_proxies.try_rewrite(slot, bounds)) {
            displaced.push_back(slot);
        }
    });
    state.sim_proxies.put_many(displaced, state.sims.fat_bounds, phase.work.grid_builder,
                               [&](u32 slot) { return state.sim_filter(slot).bits(); });
    patch_ball_pairs(phase);
    patch_wall_pairs(phase);
}

} // namespace carom::detail::inline CAROM_ABI
