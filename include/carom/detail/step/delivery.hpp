// Which events reach the callbacks, and in what order.
#pragma once

#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Before a step: keeps the events that the last one did not deliver, and forgets the overlaps that it did not
/// announce.
template <Scalar T> CAROM_NOINLINE void keep_undelivered(State<T>& state) {
    Notices<T>& notices = state.notices;
    notices.keep_pending();
    for (Notice<T>& notice : notices.queue) notice.hit.time = 0;
    if (notices.dropped.empty()) return;
    state.overlaps.keep_if([&](u64 pair) {
        const bool* const dropped = notices.dropped.find(pair);
        if (dropped == nullptr || !*dropped) return true;
        // If both are still there, they are looked at afresh.
        state.registry.enrol(roster_edited, first_of(pair));
        state.registry.enrol(roster_edited, second_of(pair));
        return false;
    });
    notices.dropped.clear();
}

/// After a step, whose own events start at `first`.
template <Scalar T> CAROM_NOINLINE void order_notices(State<T>& state, u32 first, T dt, bool any_retired) {
    Buffer<Notice<T>>& queue = state.notices.queue;
    for (u32 index = first; any_retired && index < queue.size(); ++index) {
        queue[index].a_retired = !state.is_present(queue[index].hit.a);
        queue[index].b_retired = !state.is_present(queue[index].hit.b);
    }
    for (Notice<T>& notice : queue) notice.hit.time = lesser(notice.hit.time, dt); // the slices' times round
    stable_sort(queue, [](const Notice<T>& a, const Notice<T>& b) { return a.hit.time < b.hit.time; });
}

/// The next event to deliver, or null. An enter or a hit about a body that a callback has taken away is dropped.
template <Scalar T> const Notice<T>* next_notice(State<T>& state) {
    Notices<T>& notices = state.notices;
    while (notices.delivered < notices.queue.size()) {
        const Notice<T>& notice = notices.queue[notices.delivered++];
        if (!notices.stands(notice)) continue;
        if (notice.kind == NoticeKind::exit || ((notice.a_retired || state.is_present(notice.hit.a)) &&
                                                (notice.b_retired || state.is_present(notice.hit.b))))
            return &notice;
        notices.drop(notice);
    }
    notices.revived.clear();
    notices.queue.clear();
    notices.delivered = 0;
    return nullptr;
}

} // namespace carom::detail::inline CAROM_ABI
