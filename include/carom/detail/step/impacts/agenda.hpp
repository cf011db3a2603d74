// The predicted impacts, soonest first.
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

} // namespace carom::detail::inline CAROM_ABI
