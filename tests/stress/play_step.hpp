// One step of a random game of either kind. The soak calls the three parts itself, so that it can time the middle one.
#pragma once

#include <carom/carom.hpp>

namespace test {

template <class Game> carom::StepStats play_step(Game& game) {
    game.prepare();
    const carom::StepStats stats = game.step();
    game.inspect();
    return stats;
}

} // namespace test
