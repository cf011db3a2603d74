// Events on their way to the callbacks.
#pragma once

#include <carom/detail/core/pair_table.hpp>
#include <carom/events.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Which events the game's callbacks take. It decides which are recorded, and never affects anything else.
struct Listeners {
    bool anyone = false;
    bool hits = false;
};

enum class EventKind : u8 {
    bounce,
    touch, // a Hit that begins lasting contact
    enter,
    exit,
};

/// Any event. In a sensor's, `a` is the sensor.
template <Scalar T> struct QueuedEvent {
    Hit<T> hit;
    EventKind kind = EventKind::bounce;
    bool removed = false;         // of an exit: `SensorExit::removed`
    bool a_ended_in_step = false; // the step itself removed or deactivated it, which drops no event
    bool b_ended_in_step = false;

    [[nodiscard]] u64 pair() const { return ordered_key(hit.a.index(), hit.b.index()); }
};

/// It outlives a step only in a copy made by a callback, or after a callback throws. The next step delivers the rest.
template <Scalar T> struct EventQueue {
    Buffer<QueuedEvent<T>> queue;
    u32 delivered = 0;
    PairTable<bool> dropped; // true for an overlap whose SensorEnter was dropped, until its SensorExit is too
    PairTable<bool> revived; // the bodies that were deactivated and are active again; their events are as good as gone

    void note_revived(u32 body) {
        if (delivered < queue.size()) revived.add_if_new(body, true);
    }

    void drop(const QueuedEvent<T>& event) {
        if (event.kind == EventKind::enter) dropped.set(event.pair(), true);
    }

    /// Call it once for each event, in order. It drops an enter or a hit about a revived body, and the exit of an enter
    /// that was dropped, and returns false for those.
    bool admit(const QueuedEvent<T>& event) {
        if (event.kind == EventKind::exit) {
            bool* const was_dropped = dropped.find(event.pair());
            if (was_dropped == nullptr || !*was_dropped) return true;
            *was_dropped = false;
            return false;
        }
        const bool is_void = (!event.a_ended_in_step && revived.find(event.hit.a.index()) != nullptr) ||
                             (!event.b_ended_in_step && revived.find(event.hit.b.index()) != nullptr);
        if (is_void) drop(event);
        return !is_void;
    }

    /// Leaves the events that are still to come and that are admitted.
    void keep_pending() {
        u32 kept = 0;
        for (u32 index = delivered; index < queue.size(); ++index)
            if (admit(queue[index])) queue[kept++] = queue[index];
        queue.resize(kept);
        delivered = 0;
        revived.clear();
    }
};

} // namespace carom::detail::inline CAROM_ABI
