// The walls of a batch, as its sims see them. The wide code knows only capsules, so each arc is straightened first.
#pragma once

#include <carom/detail/store/collider_lanes.hpp>
#include <carom/detail/store/sim_lanes.hpp>
#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The lanes of a batch of wall pairs whose collider has any of these flags. An empty lane has none.
template <Scalar T> CAROM_INLINE u32 collider_lanes_with(const State<T>& state, const Batch<T>& batch, u32 any_of) {
    return lanes_with_flags(state.geometry.colliders.records.data(), batch.b, any_of);
}

template <Scalar T> CAROM_NOINLINE void prefetch_wall_batch(const State<T>& state, const Batch<T>& batch) {
    CAROM_KEEP_CALL();
    for (u32 lane = 0; lane < width; ++lane) {
        const Collider<T>& collider = state.geometry.colliders[batch.b[lane]];
        CAROM_PREFETCH(&collider);
        CAROM_PREFETCH(&collider.wall.capsule.pivot);
        CAROM_PREFETCH(&collider.next);
        CAROM_PREFETCH(&state.sims[batch.a[lane]]);
    }
}

/// Hints that a pass over the awake wall pairs of a large world has reached the `nth` batch.
template <Scalar T> CAROM_INLINE void prefetch_walls_beyond(const State<T>& state, u32 nth) {
    const u32 later = nth + tuning::wall_prefetch_lead;
    if (state.sims.size() > tuning::cached_bodies && later < state.wall_pairs.awake.size()) [[unlikely]]
        prefetch_wall_batch(state, state.wall_pairs.awake_batch(later));
}

template <Scalar T> class WallLanes {
public:
    u32 faces = 0;     // the lanes with the face of an arc
    u32 off_faces = 0; // of those, the ones whose sim is past its span

    CAROM_INLINE WallLanes(const State<T>& state, const Batch<T>& batch) : lanes_(state.geometry, batch.b) {
        if (state.features.arcs > 0) [[unlikely]]
            straighten(state, batch);
    }
    WallLanes(const WallLanes&) = delete;
    WallLanes& operator=(const WallLanes&) = delete;
    ~WallLanes() = default;

    [[nodiscard]] CAROM_INLINE CapsuleLanes<T> capsule() const { return lanes_.capsule(); }
    [[nodiscard]] CAROM_INLINE MaterialLanes<T> material() const { return lanes_.material(); }

private:
    CAROM_NOINLINE void straighten(const State<T>& state, const Batch<T>& batch) {
        faces = collider_lanes_with(state, batch, collider_arc_face);
        if (faces == 0) return;
        for (u32 lane = 0; lane < width; ++lane)
            new (copies_ + lane) Collider<T>(state.geometry.colliders[batch.b[lane]]);
        for (const u32 lane : EachBit{faces}) {
            SweptCapsule<T>& capsule = copies_[lane].wall.capsule;
            capsule = copies_[lane].wall.straightened_at(state.sims[batch.a[lane]].position);
            off_faces |= u32{!capsule.infinite()} << lane;
        }
        lanes_ = ColliderLanes<T>(copies_);
    }

    ColliderLanes<T> lanes_;
    union {
        Collider<T> copies_[width]; // left unmade unless there is an arc
    };
};

} // namespace carom::detail::inline CAROM_ABI
