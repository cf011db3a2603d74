// Bounds on the paths that sims have really taken in this slice. They are far tighter than the sims' proxies.
#pragma once

#include <carom/detail/step/impacts/path_log.hpp>
#include <carom/detail/store/sim_lanes.hpp>
#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Eight paths. Each centre begins the slice within `stray` of `start`, and stays that near to the straight line from
/// there to `start + travel`.
template <Scalar T> struct PathLanes {
    WideVec<T> start, travel;
    Wide<T> stray;
    Wide<T> radius; // of the sim
};

template <Scalar T> class PathBounds {
public:
    /// A disc that holds a sim's centre for the whole slice, and the sim's own radius.
    struct Record {
        Vec2<T> center;
        T stray, radius;
    };

    /// `paths` may be null if every sim is on its first segment. `table` is working memory.
    PathBounds(const State<T>& state, const PathLog<T>* paths, T dt, Buffer<Record>& table)
        : sims_(state.sims), paths_(paths), dt_(dt), table_(table),
          has_table_(state.sims.size() / tuning::most_sims_per_overlap_for_table < state.overlaps.size()) {
        table_.clear();
    }

    /// Call it before `of`. It does its work only once.
    CAROM_INLINE void prepare() {
        if (has_table_ && table_.empty()) fill_table();
    }

    /// The paths of the first `count` slots of a list, up to eight. The list must be filled up to eight with any slots.
    [[nodiscard]] CAROM_INLINE PathLanes<T> of(const u32* sim_slots, u32 count) const {
        if (!has_table_) return measure(sim_slots, count);
        const auto [x, y, stray, radius] = Gather<T>(&table_[0].center.x, sizeof(Record), sim_slots).load();
        return {{x, y}, Vec2<T>{}, stray, radius};
    }

private:
    static_assert(sizeof(Record) == place_in_record<T>(1, 0));

    CAROM_NOINLINE void fill_table() {
        table_.resize(sims_.size());
        for (u32 first = 0; first < sims_.size(); first += width) {
            u32 sim_slots[width];
            const PathLanes<T> path = measure(sim_slots, list_lanes(sim_slots, all_lanes, first));
            const WideVec<T> half_travel = path.travel * T(0.5);
            const WideVec<T> center = path.start + half_travel;
            Gather<T>(&table_[first].center.x, sizeof(Record))
                .store({center.x, center.y, path.stray + length(half_travel), path.radius});
        }
    }

    [[nodiscard]] CAROM_INLINE PathLanes<T> measure(const u32* sim_slots, u32 count) const {
        const SimLanes<T> lanes(sims_, sim_slots);
        const ShapeLanes<T> shape = lanes.shape();
        const SegmentLanes<T> segment = lanes.segment();
        PathLanes<T> path{shape.position, (lanes.motion().velocity + segment.acceleration * half(dt_)) * dt_,
                          taxicab(segment.acceleration) * mul(square(dt_), parabola_bulge<T>), shape.radius};
        // A segment that starts with the slice is the whole path.
        const LaneMask<T> bent = segment.clock > T(0);
        if (!any(bent)) return path;
        path.travel = select(bent, WideVec<T>(Vec2<T>{}), path.travel);
        for (const u32 lane : EachBit{bent.bits() & first_lanes(count)})
            path.stray = select(LaneMask<T>::from_bits(1U << lane), Wide<T>(detour(sim_slots[lane])), path.stray);
        return path;
    }

    // How far a sim may have been, or may get, from the start of its present segment.
    [[nodiscard]] CAROM_INLINE T detour(u32 slot) const {
        const BodySim<T>& sim = sims_[slot];
        const auto reach = [&](const Trajectory<T>& trajectory) {
            return taxicab(trajectory.position - sim.position) +
                   mul(taxicab(trajectory.velocity) + mul(taxicab(trajectory.acceleration), half(dt_)), dt_);
        };
        T farthest = reach(sim.trajectory());
        if (sim.segment == 0) return farthest;
        paths_->each_finished(slot, sim, [&](const FinishedSegment<T>& finished) {
            farthest = greater(farthest, reach(finished.trajectory));
        });
        return farthest;
    }

    const BodySims<T>& sims_;
    const PathLog<T>* paths_;
    T dt_;
    Buffer<Record>& table_; // by slot
    bool has_table_;
};

/// Repeats the last of a list of slots in the room past its end, so that the list can be read eight at a time.
CAROM_INLINE void pad_slots(Buffer<u32>& sim_slots) {
    if (!sim_slots.empty()) Wide<u32>(sim_slots.back()).store(sim_slots.end());
}

} // namespace carom::detail::inline CAROM_ABI
