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
};

} // namespace carom::detail::inline CAROM_ABI
