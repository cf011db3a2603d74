#pragma once

#include "window/math.hpp"

#include <string_view>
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

/// The shape of a printable ASCII character. A space of any kind is blank, and any other character is a box.
const Glyph& glyph(std::u32string_view character);

} // namespace window
