#pragma once

#include "sandbox/sandbox.hpp"
#include "window/canvas.hpp"

namespace sandbox {

/// The background, the world, and whatever is shown over it. It knows no scene: it draws what the world holds.
void draw_stage(window::Canvas& canvas, const Sandbox& sandbox);

/// The caption, the buttons and the figures round the stage.
void draw_panels(window::Canvas& canvas, const Sandbox& sandbox);

} // namespace sandbox
