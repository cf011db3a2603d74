#pragma once

#include "window/canvas.hpp"

#include <string>

namespace window {

/// False if the file could not be written.
[[nodiscard]] bool save_png(const Canvas& canvas, const std::string& path);

} // namespace window
