// Draws that are the same bits on every platform, which the standard distributions are not.
#pragma once

#include "engine.hpp"

#include <carom/detail/math/rotation.hpp>
#include <carom/detail/math/scalar.hpp>

#include <cstddef>
#include <cstdint>

namespace scenes {

// A compiler may fuse a plain product into the sum that follows it, and each libm has its own sine. Whatever
// reaches an engine is computed with these two instead.
using carom::detail::mul;
using carom::detail::rotation;

/// The SplitMix64 generator.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    float uniform(float low, float high) {
        constexpr float steps = 1 << 24;
        return low + mul(high - low, static_cast<float>(next() >> 40) / steps);
    }

    /// A point in the box from `lower` to `upper`.
    Vec point(Vec lower, Vec upper) { return {uniform(lower.x, upper.x), uniform(lower.y, upper.y)}; }

    /// A unit vector.
    Vec direction() { return rotation(uniform(-3.1415927f, 3.1415927f)); }

    /// An index below `count`.
    std::size_t index(std::size_t count) { return static_cast<std::size_t>(next() % count); }

private:
    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }

    std::uint64_t state_;
};

} // namespace scenes
