// Hands each event to the callbacks that name its type. It is the only code that is compiled for each set of callbacks.
#pragma once

#include <carom/detail/store/event_queue.hpp>

#include <type_traits>

namespace carom::detail::inline CAROM_ABI {

template <class Callback, class Event> inline constexpr bool takes = std::is_invocable_v<Callback&, const Event&>;

template <class T, class Callback>
inline constexpr bool names_one_event =
    int{takes<Callback, Hit<T>>} + int{takes<Callback, SensorEnter<T>>} + int{takes<Callback, SensorExit<T>>} +
        int{takes<Callback, ContactBegin<T>>} + int{takes<Callback, ContactEnd<T>>} +
        int{takes<Callback, JointBreak<T>>} ==
    1;

template <class T, class... Callbacks>
inline constexpr Listeners listeners_of{
    .overlaps = ((takes<Callbacks, SensorEnter<T>> || takes<Callbacks, SensorExit<T>>) || ...),
    .hits = (takes<Callbacks, Hit<T>> || ...),
    .contacts = ((takes<Callbacks, ContactBegin<T>> || takes<Callbacks, ContactEnd<T>>) || ...),
    .breaks = (takes<Callbacks, JointBreak<T>> || ...)};

template <class Event, class Callback> void offer(const Event& event, Callback& callback) {
    if constexpr (takes<Callback, Event>) static_cast<void>(callback(event));
}

/// Stops early once `goes_on()` is false. The events are copies, so a callback may do anything to the world.
template <Scalar T, class GoesOn, class... Callbacks>
void dispatch(const QueuedEvent<T>& queued, const GoesOn& goes_on, Callbacks&... callbacks) {
    const auto offer_all = [&]([[maybe_unused]] const auto& event) {
        static_cast<void>(((offer(event, callbacks), goes_on()) && ...));
    };
    const Hit<T> hit = queued.hit;
    switch (queued.kind) {
    case EventKind::hit: offer_all(hit); break;
    case EventKind::enter: offer_all(SensorEnter<T>{hit.a, hit.b, hit.a_tag, hit.b_tag, hit.point, hit.time}); break;
    case EventKind::exit: offer_all(SensorExit<T>{hit.a, hit.b, hit.a_tag, hit.b_tag, hit.time, queued.removed}); break;
    case EventKind::begin:
        offer_all(ContactBegin<T>{hit.a, hit.b, hit.a_tag, hit.b_tag, hit.point, hit.normal, hit.time});
        break;
    case EventKind::end: offer_all(ContactEnd<T>{hit.a, hit.b, hit.a_tag, hit.b_tag, hit.time, queued.removed}); break;
    case EventKind::joint_break:
        offer_all(JointBreak<T>{queued.joint, queued.joint_tag, hit.a, hit.b, hit.a_tag, hit.b_tag, hit.time});
        break;
    }
}

} // namespace carom::detail::inline CAROM_ABI
