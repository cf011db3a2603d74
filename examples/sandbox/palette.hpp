// The sandbox paints a body or a joint in the colour that its tag holds, as 0xRRGGBB. A tag of 0 gets a plain one.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace sandbox {

using Rgb = std::uint32_t;

inline constexpr Rgb coral = 0xff5d73;
inline constexpr Rgb orange = 0xff9447;
inline constexpr Rgb gold = 0xffd24d;
inline constexpr Rgb mint = 0x4fe0a0;
inline constexpr Rgb sky = 0x41b8ff;
inline constexpr Rgb violet = 0xa37bff;
inline constexpr Rgb steel = 0xb9c6e0;
inline constexpr Rgb ivory = 0xfff8ea;

/// From coral at 0 to violet at 1.
inline Rgb rainbow(float fraction) {
    constexpr std::array stops{coral, orange, gold, mint, sky, violet};
    const float place = std::clamp(fraction, 0.0f, 1.0f) * (stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    const auto channel = [&](Rgb shift) {
        const auto from = static_cast<float>(stops[stop] >> shift & 0xff);
        const auto to = static_cast<float>(stops[stop + 1] >> shift & 0xff);
        return static_cast<Rgb>(std::lerp(from, to, place - static_cast<float>(stop))) << shift;
    };
    return channel(16) | channel(8) | channel(0);
}

} // namespace sandbox
