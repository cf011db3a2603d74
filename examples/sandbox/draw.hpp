#pragma once

#include "sandbox/sandbox.hpp"
#include "window/canvas.hpp"

namespace sandbox {

inline constexpr window::Color night{0x0b1020}, dusk{0x1a2346}; // the background, from top to bottom

/// The world, and whatever is shown over it. It knows no scene: it draws what the world holds.
void draw_stage(window::Canvas& canvas, const Sandbox& sandbox);

/// The background, and the caption, the buttons and the figures round the stage.
class Panels {
public:
    /// Covers the whole canvas.
    void draw(window::Canvas& canvas, const Sandbox& sandbox);

private:
    /// All that the backdrop depends on.
    struct Look {
        float density = 1;
        std::size_t scene = 0;
        std::vector<bool> lit_tools;
        Controls controls;

        friend bool operator==(const Look&, const Look&) = default;
    };

    // Text and buttons cost more to draw than most scenes do, so they are kept until they change.
    window::Canvas backdrop_;
    std::optional<Look> look_;
};

} // namespace sandbox
