// Events on their way to the callbacks.
#pragma once

#include <carom/detail/container/pair_table.hpp>
#include <carom/events.hpp>

namespace carom::detail::inline CAROM_ABI {

enum class NoticeKind : u8 {
    bounce,
    touch, // a Hit that begins lasting contact
    enter,
    exit,
};

/// Any event. In a sensor's, `a` is the sensor.
template <Scalar T> struct Notice {
    Hit<T> hit;
    NoticeKind kind = NoticeKind::bounce;
    bool removed = false;
    bool a_retired = false; // the step itself removed or deactivated it, which drops no event
    bool b_retired = false;

    [[nodiscard]] u64 pair() const { return ordered_key(hit.a.index(), hit.b.index()); }
};

/// It outlives a step only in a copy made by a callback, or after a callback throws. The next step delivers the rest.
template <Scalar T> struct Notices {
    Buffer<Notice<T>> queue;
    u32 delivered = 0;
    PairTable<bool> dropped; // true for an overlap whose SensorEnter was dropped, until its SensorExit is too
    PairTable<bool> revived; // the bodies that were deactivated and are active again; their events are as good as gone

    void note_revived(u32 body) {
        if (delivered < queue.size()) revived.add_if_new(body, true);
    }

    void drop(const Notice<T>& notice) {
        if (notice.kind == NoticeKind::enter && !dropped.add_if_new(notice.pair(), true))
            *dropped.find(notice.pair()) = true;
    }

    /// False for an enter or a hit about a revived body, and for the exit of an enter that was dropped. Call it once
    /// for each notice, in order.
    bool stands(const Notice<T>& notice) {
        if (notice.kind == NoticeKind::exit) {
            bool* const was_dropped = dropped.find(notice.pair());
            return was_dropped == nullptr || !std::exchange(*was_dropped, false);
        }
        const bool is_void = (!notice.a_retired && revived.find(notice.hit.a.index()) != nullptr) ||
                             (!notice.b_retired && revived.find(notice.hit.b.index()) != nullptr);
        if (is_void) drop(notice);
        return !is_void;
    }

    /// Leaves the notices that are still to come and that stand.
    void keep_pending() {
        u32 index = 0;
        queue.keep_if([&](const Notice<T>& notice) { return index++ >= delivered && stands(notice); });
        delivered = 0;
        revived.clear();
    }
};

} // namespace carom::detail::inline CAROM_ABI
