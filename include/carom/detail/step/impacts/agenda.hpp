// The predicted impacts, soonest first. Those foreseen at the start of the slice, which are most of them, are sorted
// once. Those that impacts give rise to go in a heap.
#pragma once

#include <carom/detail/step/slice.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_INLINE void sift_up(Due<T>* heap, u32 hole, Due<T> due) {
    for (; hole > 0 && due.time < heap[(hole - 1) / 2].time; hole = (hole - 1) / 2) heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = due;
}

template <Scalar T> void schedule(Slice<T>& slice, T now, const Event<T>& event) {
    Buffer<Due<T>>& agenda = slice.scratch.agenda;
    const Due<T> due{lesser(now + event.delay, slice.dt), slice.scratch.events.add(event)};
    if (!slice.impacts_began) return static_cast<void>(slice.scratch.foreseen.push_back(due));
    agenda.push_back(due);
    sift_up(agenda.data(), agenda.size() - 1, due);
}

/// Sinks the hole all the way before it refills it, which needs no unpredictable branch.
template <Scalar T> CAROM_INLINE Due<T> take_soonest(Buffer<Due<T>>& agenda) {
    Due<T>* const heap = agenda.data();
    const Due<T> soonest = heap[0];
    const Due<T> last = agenda.pop_back();
    const u32 size = agenda.size();
    heap[size].time = Limits<T>::huge;
    u32 hole = 0;
    for (u32 child = 1; child < size; child = 2 * hole + 1) {
        child += heap[child + 1].time < heap[child].time ? 1 : 0;
        heap[hole] = heap[child];
        hole = child;
    }
    sift_up(heap, hole, last);
    return soonest;
}

/// In time order, impacts jump all over memory. In a large world each would wait for a chain of cache misses, so the
/// links of that chain are fetched several impacts ahead.
template <Scalar T> CAROM_NOINLINE void fetch_ahead(const Slice<T>& slice, u32 next) {
    const State<T>& state = slice.state;
    const Scratch<T>& scratch = slice.scratch;
    if (next + 12 >= scratch.foreseen.size()) return;
    const auto event_at = [&](u32 ahead) -> const Event<T>& {
        return scratch.events[scratch.foreseen[next + ahead].event];
    };
    CAROM_KEEP_CALL();
    CAROM_PREFETCH(&event_at(12));

    const Event<T>& later = event_at(8);
    for (const u32 slot : {later.a, later.kind == EventKind::ball ? later.b : later.a}) {
        CAROM_PREFETCH(&state.movers[slot]);
        CAROM_PREFETCH(&state.moving.places[slot]);
        CAROM_PREFETCH(&state.movers.bodies[slot]);
        CAROM_PREFETCH(&state.movers.angles[slot]);
    }
    if (later.kind == EventKind::wall)
        CAROM_PREFETCH(&state.fixtures.pieces[later.b]), CAROM_PREFETCH(&state.fixtures.pieces[later.b].next);

    const Event<T>& sooner = event_at(4);
    CAROM_PREFETCH(&state.registry[state.movers.bodies[sooner.a]]);
    if (sooner.kind == EventKind::wall) CAROM_PREFETCH(&state.registry[state.fixtures.pieces[sooner.b].body]);
    for (const StripGrid<T>* grid : {&state.moving.grid, &state.fixed_solids.grid}) {
        grid->fetch_cells(state.movers[sooner.a].position);
        grid->fetch_discs(state.movers[event_at(2).a].position);
    }
}

/// Impacts are spread about evenly over a slice, so dealing them into as many buckets leaves little to sort.
template <Scalar T> void sort_foreseen(const Slice<T>& slice) {
    Buffer<Due<T>>& foreseen = slice.scratch.foreseen;
    const auto sooner = [](const Due<T>& a, const Due<T>& b) { return a.time < b.time; };
    const u32 count = foreseen.size();
    if (count < 32 || count > 1U << 22U) return stable_sort(foreseen, sooner);

    const T scale = mul(static_cast<T>(count), slice.per_second);
    const auto bucket = [scale, last = static_cast<T>(count - 1)](const Due<T>& due) {
        return static_cast<u32>(static_cast<int>(clamp(mul(due.time, scale), 0, last)));
    };
    Buffer<u32>& starts = slice.scratch.indices;
    starts.assign(count + 1, 0);
    u32 fullest = 0;
    for (const Due<T>& due : foreseen) fullest |= ++starts[bucket(due) + 1];
    for (u32 index = 0, total = 0; index < count; ++index) starts[index] = total += starts[index];
    Buffer<Due<T>>& undealt = slice.scratch.agenda;
    undealt = foreseen;
    for (const Due<T>& due : undealt) foreseen[starts[bucket(due)]++] = due;
    undealt.clear();
    fullest < 32 ? insertion_sort(foreseen.data(), count, sooner) : stable_sort(foreseen, sooner);
}

/// Hands out the events of a slice in order of time.
template <Scalar T> class Agenda {
public:
    explicit Agenda(Slice<T>& slice) : slice_(slice), scratch_(slice.scratch) {
        slice.impacts_began = true;
        sort_foreseen(slice);
    }

    [[nodiscard]] bool empty() const { return next_ == scratch_.foreseen.size() && scratch_.agenda.empty(); }

    CAROM_INLINE Due<T> take() {
        if (next_ == scratch_.foreseen.size() ||
            (!scratch_.agenda.empty() && scratch_.agenda[0].time < scratch_.foreseen[next_].time))
            return take_soonest(scratch_.agenda);
        if (slice_.state.movers.size() > cached_bodies) fetch_ahead(slice_, next_);
        return scratch_.foreseen[next_++];
    }

private:
    const Slice<T>& slice_;
    Scratch<T>& scratch_;
    u32 next_ = 0;
};

} // namespace carom::detail::inline CAROM_ABI
