// Events on their way to the callbacks.
#pragma once

#include <carom/detail/core/pair_table.hpp>
#include <carom/events.hpp>

namespace carom::detail::inline CAROM_WORLD_ABI {

/// Which events the game's callbacks take. It decides which are recorded, and never affects the motion.
struct Listeners {
    bool overlaps = false; // SensorEnter or SensorExit
    bool hits = false;
    bool contacts = false; // ContactBegin or ContactEnd
    bool breaks = false;   // JointBreak
    bool paths = false;    // `predict` reads the PathLog of the last slice

    [[nodiscard]] CAROM_ALWAYS_INLINE bool touches() const { return hits || contacts; }
};

/// Saves hold these numbers.
enum class EventKind : u8 { hit, enter, exit, begin, end, joint_break };

/// Any event. In a sensor's, `a` is the sensor.
template <Scalar T> struct QueuedEvent {
    Hit<T> hit;
    EventKind kind = EventKind::hit;
    bool removed = false;         // of an exit or an end
    bool a_ended_in_step = false; // the step itself removed or deactivated it, which drops no event
    bool b_ended_in_step = false;
    JointId joint{}; // of a break
    Tag joint_tag{};

    [[nodiscard]] CAROM_ABI_TAG bool is_of_contact() const {
        return kind == EventKind::begin || kind == EventKind::end;
    }
    [[nodiscard]] CAROM_ABI_TAG bool is_closing() const { return kind == EventKind::exit || kind == EventKind::end; }
    [[nodiscard]] CAROM_ABI_TAG u64 pair() const {
        return is_of_contact() ? unordered_key(hit.a.index(), hit.b.index())
                               : ordered_key(hit.a.index(), hit.b.index());
    }
};

} // namespace carom::detail::inline CAROM_WORLD_ABI

namespace carom::detail::inline CAROM_ABI {

/// The pairs whose opening event was dropped, each until its closing event is too.
class DroppedPairs {
public:
    [[nodiscard]] bool empty() const { return pairs_.empty(); }
    [[nodiscard]] bool has(u64 pair) const {
        const bool* const is_dropped = pairs_.find(pair);
        return is_dropped != nullptr && *is_dropped;
    }
    void add(u64 pair) { pairs_.set(pair, true); }
    void remove(u64 pair) { pairs_.set(pair, false); }
    void clear() { pairs_.clear(); }

    template <class Visit> void each(const Visit& visit) const {
        pairs_.each([&](u64 pair, bool is_dropped) {
            if (is_dropped) visit(pair);
        });
    }

private:
    PairTable<bool> pairs_;
};

/// It outlives a step only in a copy made by a callback, or after a callback throws. The next step delivers the rest.
template <Scalar T> struct EventQueue {
    Buffer<QueuedEvent<T>> queue;
    u32 delivered = 0;
    DroppedPairs dropped_enters, dropped_begins;
    PairTable<bool> revived; // the bodies that were deactivated and are active again; their events are as good as gone

    void note_revived(u32 body) {
        if (delivered < queue.size()) revived.add_if_new(body, true);
    }

    DroppedPairs& dropped_like(const QueuedEvent<T>& event) {
        return event.is_of_contact() ? dropped_begins : dropped_enters;
    }

    void drop(const QueuedEvent<T>& event) {
        if (event.kind != EventKind::hit) dropped_like(event).add(event.pair());
    }

    /// Call it once for each event, in order. It drops a hit or an opening event about a revived body, and the closing
    /// event of one that was dropped, and returns false for those.
    bool admit(const QueuedEvent<T>& event) {
        if (event.kind == EventKind::joint_break) return true;
        if (event.is_closing()) {
            if (!dropped_like(event).has(event.pair())) return true;
            dropped_like(event).remove(event.pair());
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
