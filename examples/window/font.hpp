#pragma once

#include "window/math.hpp"

#include <vector>

namespace window {

struct Stroke {
    Vec a, b;
};

/// In cap heights, y down: the top of a capital is at 0 and the baseline at 1.
struct Glyph {
    std::vector<Stroke> strokes;
    float width = 0;
};

/// The shape of a printable ASCII character. Any other is a question mark.
const Glyph& glyph(char letter);

} // namespace window
