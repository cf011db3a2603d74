// What a step reports to its callbacks. Every `time` is in seconds from the start of that step.
#pragma once

#include <carom/detail/core/unshared.hpp>
#include <carom/fwd.hpp>
#include <carom/id.hpp>
#include <carom/tag.hpp>
#include <carom/vec2.hpp>

#include <optional>

namespace carom {

namespace detail {

/// An event of two bodies with the wanted one as `a`, or nothing if it is neither.
template <class Event>
[[nodiscard]] CAROM_ALWAYS_INLINE constexpr std::optional<Event> seen_from(Event event, bool is_a, bool is_b) {
    if (is_a) return optional_of(event);
    if (!is_b) return std::nullopt;
    const Event before = event;
    event.a = before.b;
    event.b = before.a;
    event.a_tag = before.b_tag;
    event.b_tag = before.a_tag;
    if constexpr (requires { event.normal; }) event.normal = -event.normal;
    return optional_of(event);
}

} // namespace detail

/// A body began to overlap a sensor, somewhere along its real path.
template <class T> struct SensorEnter {
    BodyId sensor{};
    BodyId other{};
    Tag sensor_tag{};
    Tag other_tag{};
    Vec2<T> point{}; ///< Where the two met.
    T time = 0;
};

/// A body stopped overlapping a sensor. Each SensorEnter that was delivered gets exactly one.
template <class T> struct SensorExit {
    BodyId sensor{};
    BodyId other{};
    Tag sensor_tag{};
    Tag other_tag{};
    T time = 0;
    bool removed = false; ///< One of the two was removed, so its id is stale. The tags are those that they had.
};

/// Two solid bodies bounced, or began to touch. With a line, `a` is the circle.
template <class T> struct Hit {
    BodyId a{};
    BodyId b{};
    Tag a_tag{};
    Tag b_tag{};
    Vec2<T> point{};  ///< Where they touched.
    Vec2<T> normal{}; ///< Of length 1, from a to b.
    T speed = 0;      ///< Of approach along the normal, in lengths a second.
    T impulse = 0;    ///< Along the normal, in mass * lengths a second.
    T time = 0;

    /// This hit with the given body as `a`, or nothing if that body had no part in it.
    [[nodiscard]] CAROM_ABI_TAG constexpr std::optional<Hit> from(BodyId id) const {
        return detail::seen_from(*this, a == id, b == id);
    }

    /// Likewise for the body with the given tag.
    [[nodiscard]] CAROM_ABI_TAG constexpr std::optional<Hit> from(Tag tag) const {
        return detail::seen_from(*this, a_tag == tag, b_tag == tag);
    }
};

/// Two solid bodies came to stay in touch. With a line, `a` is the circle.
template <class T> struct ContactBegin {
    BodyId a{};
    BodyId b{};
    Tag a_tag{};
    Tag b_tag{};
    Vec2<T> point{};  ///< Where they touched.
    Vec2<T> normal{}; ///< Of length 1, from a to b.
    T time = 0;

    /// This event with the given body as `a`, or nothing if that body had no part in it.
    [[nodiscard]] CAROM_ABI_TAG constexpr std::optional<ContactBegin> from(BodyId id) const {
        return detail::seen_from(*this, a == id, b == id);
    }

    /// Likewise for the body with the given tag.
    [[nodiscard]] CAROM_ABI_TAG constexpr std::optional<ContactBegin> from(Tag tag) const {
        return detail::seen_from(*this, a_tag == tag, b_tag == tag);
    }
};

/// They parted. Each ContactBegin that was delivered gets exactly one, with the same `a` and `b`.
template <class T> struct ContactEnd {
    BodyId a{};
    BodyId b{};
    Tag a_tag{};
    Tag b_tag{};
    T time = 0;
    bool removed = false; ///< One of the two was removed, so its id is stale. The tags are those that they had.

    /// This event with the given body as `a`, or nothing if that body had no part in it.
    [[nodiscard]] CAROM_ABI_TAG constexpr std::optional<ContactEnd> from(BodyId id) const {
        return detail::seen_from(*this, a == id, b == id);
    }

    /// Likewise for the body with the given tag.
    [[nodiscard]] CAROM_ABI_TAG constexpr std::optional<ContactEnd> from(Tag tag) const {
        return detail::seen_from(*this, a_tag == tag, b_tag == tag);
    }
};

/// A joint passed its `break_force`, and is gone. It is delivered even if an earlier callback removed one of the
/// bodies.
template <class T> struct JointBreak {
    JointId joint{}; ///< Stale by now.
    Tag tag{};       ///< The joint's.
    BodyId a{};
    BodyId b{}; ///< Null if it was tied to the world.
    Tag a_tag{};
    Tag b_tag{};
    T time = 0;
};

} // namespace carom
