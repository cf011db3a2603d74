#pragma once

#include <carom/vec2.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

namespace window {

using Vec = carom::Vec2<float>;

inline constexpr float pi = std::numbers::pi_v<float>;

/// Seconds from one update of a game to the next.
inline constexpr float tick = 1.0f / 60;

/// The unit vector at an angle in radians. With y down, angles run clockwise from the right.
inline Vec heading(float angle) { return {std::cos(angle), std::sin(angle)}; }

inline Vec rotated(Vec v, float angle) {
    const Vec axis = heading(angle);
    return axis * v.x + perp(axis) * v.y;
}

inline float distance_to_segment(Vec point, Vec a, Vec b) {
    const Vec along = b - a;
    const float span = length_squared(along);
    const float fraction = span > 0 ? std::clamp(dot(point - a, along) / span, 0.0f, 1.0f) : 0.0f;
    return length(point - a - along * fraction);
}

/// The standard distributions differ between libraries, so a seed would not name the same game everywhere.
class Random {
public:
    explicit Random(std::uint32_t seed) : engine_(seed) {}

    float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24f; }
    std::size_t below(std::size_t count) { return engine_() % count; }
    Vec direction() { return heading(between(0, 2 * pi)); }

private:
    std::mt19937 engine_;
};

} // namespace window
