// What a step reports to its callbacks. Every `time` is in seconds from the start of that step.
#pragma once

#include <carom/detail/core/unshared.hpp>
#include <carom/fwd.hpp>
#include <carom/id.hpp>
#include <carom/tag.hpp>
#include <carom/vec2.hpp>

#include <optional>

namespace carom {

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
    [[nodiscard]] CAROM_ABI_TAG constexpr std::optional<Hit> from(BodyId id) const { return seen_by(a == id, b == id); }

    /// Likewise for the body with the given tag.
    [[nodiscard]] CAROM_ABI_TAG constexpr std::optional<Hit> from(Tag tag) const {
        return seen_by(a_tag == tag, b_tag == tag);
    }

private:
    [[nodiscard]] CAROM_ALWAYS_INLINE constexpr std::optional<Hit> seen_by(bool first, bool second) const {
        if (first) return detail::optional_of(*this);
        if (second) return detail::optional_of(Hit{b, a, b_tag, a_tag, point, -normal, speed, impulse, time});
        return std::nullopt;
    }
};

} // namespace carom
