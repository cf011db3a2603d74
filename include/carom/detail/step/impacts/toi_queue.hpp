// The times of impact that have been found, soonest first. The initial events, found before the first impact, are most
// of them, and are sorted once. Those that impacts give rise to go in a binary heap.
#pragma once

#include <carom/detail/core/sort.hpp>
#include <carom/detail/step/context.hpp>

namespace carom::detail::inline CAROM_ABI {

enum class ToiKind : u8 {
    ball,       // a and b are slots
    stall,      // likewise, but the two have collapsed
    wall,       // a is a slot, and b a collider
    stop,       // table friction stops the sim in slot a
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

    void clear() {
        events_.clear();
        initial_.clear();
        heap_.clear();
        next_initial_ = 0;
        started_ = false;
    }

    void push(T time, const ToiEvent<T>& event) {
        const Entry entry{time, events_.add(event)};
        if (started_) {
            heap_.push_back(entry);
            sift_up(heap_.size() - 1, entry);
        } else {
            initial_.push_back(entry);
        }
    }

    /// Call it between the initial events and the first `pop`. Every time must lie in a slice of this length.
    void start(T inverse_dt) {
        started_ = true;
        sort_initial(inverse_dt);
    }

    [[nodiscard]] bool empty() const { return next_initial_ == initial_.size() && heap_.empty(); }

    /// Of two events at one time, an initial one comes first.
    CAROM_INLINE Due pop() {
        CAROM_ASSERT(started_ && !empty(), "there is no event to take");
        const bool from_heap =
            next_initial_ == initial_.size() || (!heap_.empty() && heap_[0].time < initial_[next_initial_].time);
        const Entry entry = from_heap ? pop_heap() : initial_[next_initial_++];
        const Due due{entry.time, events_[entry.event]};
        events_.remove(entry.event);
        return due;
    }

    /// The initial event that is this many places from the front, or null.
    [[nodiscard]] CAROM_INLINE const ToiEvent<T>* peek_initial(u32 ahead) const {
        return next_initial_ + ahead < initial_.size() ? &events_[initial_[next_initial_ + ahead].event] : nullptr;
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

    // Impacts are spread about evenly over a slice, so dealing them into as many buckets leaves little to sort.
    void sort_initial(T inverse_dt) {
        const auto sooner = [](const Entry& a, const Entry& b) { return a.time < b.time; };
        const u32 count = initial_.size();
        const bool dealt = count >= tuning::least_bucket_sort && count <= tuning::most_bucket_sort;
        const u32 fullest = dealt ? deal_into_buckets(inverse_dt) : none;
        if (fullest < tuning::least_bucket_sort) {
            insertion_sort(initial_.data(), count, sooner);
        } else {
            stable_sort(initial_, sooner);
        }
    }

    // A counting sort. Returns a bound on the fullest bucket.
    u32 deal_into_buckets(T inverse_dt) {
        const u32 count = initial_.size();
        const T scale = mul(static_cast<T>(count), inverse_dt);
        buckets_.resize(count);
        for (u32 index = 0; index < count; ++index)
            buckets_[index] = static_cast<u32>(
                static_cast<int>(clamp(mul(initial_[index].time, scale), 0, static_cast<T>(count - 1))));
        bucket_starts_.assign(count + 1, 0);
        const u32 fullest = count_buckets(buckets_, bucket_starts_.data() + 1, count);
        running_totals(bucket_starts_.data(), count, 0);
        undealt_ = initial_;
        for (u32 index = 0; index < count; ++index) initial_[bucket_starts_[buckets_[index]]++] = undealt_[index];
        return fullest;
    }

    Pool<ToiEvent<T>> events_;
    Buffer<Entry> initial_, heap_;
    u32 next_initial_ = 0;
    bool started_ = false;
    Buffer<Entry> undealt_; // these three are for the sort
    Buffer<u32> buckets_, bucket_starts_;
};

/// In order of time, impacts jump all over memory. In a large world each would wait for a chain of cache misses: the
/// event, its bodies, the cells round them and the discs in those. So each link of that chain is fetched several
/// impacts ahead.
template <Scalar T> CAROM_NOINLINE void prefetch_impacts(const State<T>& state, const ToiQueue<T>& queue) {
    constexpr u32 lead = tuning::impact_prefetch_lead;
    const ToiEvent<T>* const farthest = queue.peek_initial(3 * lead);
    if (farthest == nullptr) return;
    CAROM_KEEP_CALL();
    CAROM_PREFETCH(farthest);

    const ToiEvent<T>& later = *queue.peek_initial(2 * lead);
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

    const ToiEvent<T>& sooner = *queue.peek_initial(lead);
    CAROM_PREFETCH(&state.registry[state.sims.bodies[sooner.a]]);
    if (sooner.kind == ToiKind::wall) CAROM_PREFETCH(&state.registry[state.geometry.colliders[sooner.b].body]);
    for (const StripGrid<T>* grid : {&state.sim_proxies.grid, &state.solid_colliders.grid}) {
        grid->fetch_cells(state.sims[sooner.a].position);
        grid->fetch_discs(state.sims[queue.peek_initial(lead / 2)->a].position);
    }
}

} // namespace carom::detail::inline CAROM_ABI
