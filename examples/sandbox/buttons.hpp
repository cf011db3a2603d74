// Where things are on the canvas, in pixels: the stage, and the buttons round it.
#pragma once

#include "sandbox/catalogue.hpp"
#include "window/input.hpp"

#include <vector>

namespace sandbox {

struct Rect {
    Vec lower, upper;

    [[nodiscard]] Vec center() const { return (lower + upper) / 2; }
    [[nodiscard]] bool contains(Vec p) const {
        return p.x >= lower.x && p.x < upper.x && p.y >= lower.y && p.y < upper.y;
    }
};

inline constexpr float pixels_per_metre = 75;
inline constexpr Rect stage{{244, 50}, Vec{244, 50} + (room_upper - room_lower) * pixels_per_metre};

inline Vec to_pixels(Vec point) {
    return stage.lower + Vec{point.x - room_lower.x, room_upper.y - point.y} * pixels_per_metre;
}

inline Vec to_metres(Vec pixel) {
    const Vec offset = (pixel - stage.lower) / pixels_per_metre;
    return {room_lower.x + offset.x, room_upper.y - offset.y};
}

/// A button under the stage, which does what its key does.
struct ToolButton {
    Rect area;
    window::Key key;
    std::string_view label;
    std::string_view key_name;
};

/// A button that steers. One finger cannot hold two, so some of them both run and jump.
struct PadButton {
    Rect area;
    Controls controls;
};

namespace keys {
inline constexpr window::Key restart = window::Key::r, rewind = window::Key::backspace, pause = window::Key::p,
                             step = window::Key::n, slow = window::Key::t, drop = window::Key::b,
                             contacts = window::Key::c, sleepers = window::Key::z, next_scene = window::Key::tab,
                             previous_scene = window::Key::q;
} // namespace keys

[[nodiscard]] Rect scene_button(std::size_t scene);
[[nodiscard]] std::vector<ToolButton> tool_buttons();
[[nodiscard]] std::vector<PadButton> pad_buttons(Steering steering);

} // namespace sandbox
