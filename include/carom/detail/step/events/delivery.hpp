// Which events reach the callbacks, and in what order.
#pragma once

#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Before a step: keeps the events that the last one did not deliver. It also closes each overlap whose enter was
/// dropped, so that no exit follows it.
template <Scalar T> CAROM_NOINLINE void keep_undelivered(State<T>& state) {
    EventQueue<T>& events = state.events;
    events.keep_pending();
    for (QueuedEvent<T>& event : events.queue) event.hit.time = 0;
    if (events.dropped_enters.empty()) return;
    state.overlaps.keep_if([&](u64 pair) {
        if (!events.dropped_enters.has(pair)) return true;
        // If both are still there, they are looked at afresh.
        state.registry.add_to(edited_list, first_of(pair));
        state.registry.add_to(edited_list, second_of(pair));
        return false;
    });
    events.dropped_enters.clear();
}

/// After a step, whose own events start at `first`. `any_ended` says that the step itself removed or deactivated a
/// body.
template <Scalar T> CAROM_NOINLINE void sort_events(State<T>& state, u32 first, T dt, bool any_ended) {
    Buffer<QueuedEvent<T>>& queue = state.events.queue;
    for (u32 index = first; any_ended && index < queue.size(); ++index) {
        queue[index].a_ended_in_step = !state.is_present(queue[index].hit.a);
        queue[index].b_ended_in_step = !state.is_present(queue[index].hit.b);
    }
    for (QueuedEvent<T>& event : queue) event.hit.time = lesser(event.hit.time, dt); // the slices' times round
    stable_sort(queue, [](const QueuedEvent<T>& a, const QueuedEvent<T>& b) { return a.hit.time < b.hit.time; });
}

/// Takes the next event to deliver, or gives null. An enter, a begin or a hit about a body that a callback has taken
/// away is dropped.
template <Scalar T> const QueuedEvent<T>* next_event_to_deliver(State<T>& state) {
    EventQueue<T>& events = state.events;
    while (events.delivered < events.queue.size()) {
        const QueuedEvent<T>& event = events.queue[events.delivered++];
        if (!events.admit(event)) continue;
        const auto is_there = [&](BodyId id, bool retired) { return retired || state.is_present(id); };
        if (event.is_closing() || event.kind == EventKind::joint_break ||
            (is_there(event.hit.a, event.a_ended_in_step) && is_there(event.hit.b, event.b_ended_in_step)))
            return &event;
        events.drop(event);
    }
    events.revived.clear();
    events.queue.clear();
    events.delivered = 0;
    return nullptr;
}

} // namespace carom::detail::inline CAROM_ABI
