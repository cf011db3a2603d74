// The times of impact that have been found, soonest first: a calendar queue. The slice is cut into windows. The events
// of a window wait in a list, which is sorted when the window opens. The few that join it after that go in a heap.
#pragma once

#include <carom/detail/core/sort.hpp>
#include <carom/detail/step/context.hpp>

namespace carom::detail::inline CAROM_ABI {

enum class ToiKind : u8 {
    ball,       // a and b are slots
    stall,      // likewise, but the two have collapsed
    wall,       // a is a slot, and b a collider
    stop,       // table friction stops the sim in slot a
    look,       // the sim in slot a is near the end of the stretch of its path that it has searched
    leg,        // the sim in slot a ends a leg of its ride
    knot,       // the member of a rig in slot a comes to a knot
    hinge_stop, // the hinge of body b reaches a stop
};

/// An impact that will happen unless one of its sims has another first.
template <Scalar T> struct ToiEvent {
    u32 a = 0, b = 0;
    u32 a_segment = 0, b_segment = 0; // it was found on these segments of their paths; a hinge has such segments too
    Vec2<T> normal;                   // from a to b
    T delay = 0; // seconds from when it was found, which is more precise than the time in the slice
    ToiKind kind = ToiKind::ball;

    /// It looks only at the sims.
    [[nodiscard]] CAROM_INLINE bool is_out_of_date(const BodySims<T>& sims) const {
        if (kind == ToiKind::hinge_stop) [[unlikely]]
            return false;
        return sims[a].segment != a_segment || (kind <= ToiKind::stall && sims[b].segment != b_segment);
    }
};

template <Scalar T> class ToiQueue {
public:
    struct Due {
        T time; // seconds into the slice
        ToiEvent<T> event;
    };

    /// Starts a slice, which is cut into `windows` of equal length. The queue must be empty.
    void begin_slice(T inverse_dt, u32 windows) {
        CAROM_ASSERT(is_window_done() && next_window_ == windows_, "events are left from the last slice");
        CAROM_ASSERT(windows >= 1 && windows <= tuning::most_queue_windows, "there are not so many windows");
        events_.clear();
        windows_ = windows;
        next_window_ = 0;
        per_window_ = mul(inverse_dt, static_cast<T>(windows));
    }

    /// `time` must lie in the slice.
    void push(T time, const ToiEvent<T>& event) {
        const Entry entry{time, events_.add(event)};
        const u32 window = index_below(mul(time, per_window_), windows_);
        if (window >= next_window_) return waiting_[window].push_back(entry);
        heap_.push_back(entry);
        sift_up(heap_.size() - 1, entry);
    }

    /// Call it before each `pop`. It may drop events that are `out_of_date`, which they must then stay.
    template <class OutOfDate> CAROM_INLINE bool has_next(const OutOfDate& out_of_date) {
        while (is_window_done()) {
            if (next_window_ == windows_) return false;
            open_window(out_of_date);
        }
        return true;
    }

    /// Of two events at one time, one that was found before their window opened comes first.
    CAROM_INLINE Due pop() {
        CAROM_ASSERT(!is_window_done(), "there is no event to take");
        const bool from_heap =
            next_sorted_ == sorted_.size() || (!heap_.empty() && heap_[0].time < sorted_[next_sorted_].time);
        const Entry entry = from_heap ? pop_heap() : sorted_[next_sorted_++];
        const Due due{entry.time, events_[entry.event]};
        events_.remove(entry.event);
        return due;
    }

    /// The sorted event that is this many places from the front, or null.
    [[nodiscard]] CAROM_INLINE const ToiEvent<T>* peek(u32 ahead) const {
        return next_sorted_ + ahead < sorted_.size() ? &events_[sorted_[next_sorted_ + ahead].event] : nullptr;
    }

private:
    struct Entry {
        T time;
        u32 event;
    };

    CAROM_INLINE void sift_up(u32 hole, Entry entry) {
        Entry* const heap = heap_.data();
        for (; hole > 0 && entry.time < heap[(hole - 1) / 2].time; hole = (hole - 1) / 2)
            heap[hole] = heap[(hole - 1) / 2];
        heap[hole] = entry;
    }

    // Sinks the hole all the way before it refills it, which needs no unpredictable branch.
    CAROM_INLINE Entry pop_heap() {
        Entry* const heap = heap_.data();
        const Entry soonest = heap[0];
        const Entry last = heap_.pop_back();
        const u32 size = heap_.size();
        heap[size].time = Limits<T>::huge; // `last` was here; now it stands for a last child's missing sibling
        u32 hole = 0;
        for (u32 child = 1; child < size; child = 2 * hole + 1) {
            child += heap[child + 1].time < heap[child].time ? 1 : 0;
            heap[hole] = heap[child];
            hole = child;
        }
        sift_up(hole, last);
        return soonest;
    }

    [[nodiscard]] CAROM_INLINE bool is_window_done() const { return next_sorted_ == sorted_.size() && heap_.empty(); }

    CAROM_INLINE static u32 index_below(T value, u32 count) {
        return static_cast<u32>(static_cast<int>(clamp(value, 0, static_cast<T>(count - 1))));
    }

    // Most events are out of date before their turn. Here the misses of the cache that show it can overlap.
    template <class OutOfDate> CAROM_NOINLINE void open_window(const OutOfDate& out_of_date) {
        Buffer<Entry>& waiting = waiting_[next_window_];
        next_sorted_ = 0;
        sorted_.resize(waiting.size());
        u32 count = 0;
        for (const Entry entry : waiting) {
            sorted_[count] = entry;
            if (out_of_date(events_[entry.event])) {
                events_.remove(entry.event);
            } else {
                ++count;
            }
        }
        sorted_.resize(count);
        if (count > 1) sort_window(waiting);
        waiting.clear();
        ++next_window_;
    }

    // Impacts are spread about evenly over a window, so dealing them into as many buckets leaves little to sort.
    void sort_window(Buffer<Entry>& spare) {
        const auto sooner = [](const Entry& a, const Entry& b) { return a.time < b.time; };
        const u32 count = sorted_.size();
        const bool dealt = count >= tuning::least_bucket_sort && count <= tuning::most_bucket_sort;
        const u32 fullest = dealt ? deal_into_buckets(spare) : none;
        if (fullest < tuning::least_bucket_sort) {
            insertion_sort(sorted_.data(), count, sooner);
        } else {
            merge_sort(sorted_.data(), count, spare.data(), sooner);
        }
    }

    // A counting sort. Returns a bound on the fullest bucket.
    u32 deal_into_buckets(Buffer<Entry>& undealt) {
        const u32 count = sorted_.size();
        undealt = sorted_;
        buckets_.resize(count);
        for (u32 index = 0; index < count; ++index) {
            const T share = mul(undealt[index].time, per_window_) - static_cast<T>(next_window_);
            buckets_[index] = index_below(mul(share, static_cast<T>(count)), count);
        }
        bucket_starts_.assign(count + 1, 0);
        const u32 fullest = count_buckets(buckets_, bucket_starts_.data() + 1, count);
        running_totals(bucket_starts_.data(), count, 0);
        for (u32 index = 0; index < count; ++index) sorted_[bucket_starts_[buckets_[index]]++] = undealt[index];
        return fullest;
    }

    Pool<ToiEvent<T>> events_;
    Buffer<Entry> waiting_[tuning::most_queue_windows];
    Buffer<Entry> sorted_, heap_; // of the open window
    u32 next_sorted_ = 0;
    u32 windows_ = 0, next_window_ = 0;
    T per_window_ = 0;                    // windows a second
    Buffer<u32> buckets_, bucket_starts_; // for the sort
};

/// In order of time, impacts jump all over memory. In a large world each would wait for a chain of cache misses: the
/// event, its bodies, the cells round them and the discs in those. So each link of that chain is fetched several
/// impacts ahead.
template <Scalar T> CAROM_NOINLINE void prefetch_impacts(const State<T>& state, const ToiQueue<T>& queue) {
    constexpr u32 lead = tuning::impact_prefetch_lead;
    const ToiEvent<T>* const farthest = queue.peek(3 * lead);
    if (farthest == nullptr) return;
    CAROM_KEEP_CALL();
    CAROM_PREFETCH(farthest);

    const ToiEvent<T>& later = *queue.peek(2 * lead);
    for (const u32 slot : {later.a, later.kind == ToiKind::ball ? later.b : later.a}) {
        CAROM_PREFETCH(&state.sims[slot]);
        CAROM_PREFETCH(&state.sim_proxies.places[slot]);
        CAROM_PREFETCH(&state.sims.bodies[slot]);
        CAROM_PREFETCH(&state.sims.angles[slot]);
    }
    if (later.kind == ToiKind::wall) {
        CAROM_PREFETCH(&state.geometry.colliders[later.b]);
        CAROM_PREFETCH(&state.geometry.colliders[later.b].next);
    }

    const ToiEvent<T>& sooner = *queue.peek(lead);
    CAROM_PREFETCH(&state.registry[state.sims.bodies[sooner.a]]);
    if (sooner.kind == ToiKind::wall) CAROM_PREFETCH(&state.registry[state.geometry.colliders[sooner.b].body]);
    for (const StripGrid<T>* grid : {&state.sim_proxies.grid, &state.solid_colliders.grid}) {
        grid->fetch_cells(state.sims[sooner.a].position);
        grid->fetch_discs(state.sims[queue.peek(lead / 2)->a].position);
    }
}

} // namespace carom::detail::inline CAROM_ABI
