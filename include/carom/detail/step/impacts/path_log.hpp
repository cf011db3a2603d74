// The segments of their trajectories that sims have finished in this slice, so that sensors and `predict` can
// follow their real paths.
#pragma once

#include <carom/detail/store/body_sims.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> struct FinishedSegment {
    Trajectory<T> trajectory;
    T start;      // seconds into the slice
    u32 previous; // the same sim's segment before it, or `none`
};

/// It is kept only if `StepContext::logs_paths`. A sim that is still on its first segment has nothing in it.
template <Scalar T> class PathLog {
public:
    void reset(u32 slot_count) {
        segments_.clear();
        newest_.resize(slot_count);
    }

    /// Call it as a sim leaves its present segment.
    CAROM_NOINLINE void add(u32 slot, const BodySim<T>& sim) {
        segments_.push_back({sim.trajectory(), sim.clock, sim.segment > 0 ? newest_[slot] : none});
        newest_[slot] = segments_.size() - 1;
    }

    /// Calls `visit(segment)` for each that a sim has finished, the latest first.
    template <class Visit> void each_finished(u32 slot, const BodySim<T>& sim, const Visit& visit) const {
        for (u32 index = sim.segment > 0 ? newest_[slot] : none; index != none; index = segments_[index].previous)
            visit(segments_[index]);
    }

private:
    Buffer<FinishedSegment<T>> segments_;
    Buffer<u32> newest_; // by slot
};

} // namespace carom::detail::inline CAROM_ABI
