// A recording of a shot, and the animated SVG that plays it. There is no physics here.
#pragma once

#include "table.hpp"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace pool_break {

struct Key {
    float time = 0; // seconds since the cue struck
    Vec position;
};

struct Track {
    std::vector<Key> keys;     // in order of time
    std::optional<Vec> pocket; // where the ball dropped, after its last key
};

using Film = std::array<Track, ball_count>; // by ball number

// Plays in a loop in any browser. A viewer that cannot animate shows the rack.
std::string animated_svg(const Film& film, Vec cue_direction);

} // namespace pool_break
