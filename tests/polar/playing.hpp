#pragma once

#include "polar/game.hpp"
#include "support/support.hpp"

#include <string>

namespace test {

/// A level from the lines that follow the version.
inline polar::Level level_of(const std::string& lines) { return polar::read_level("polar 1\n" + lines, "test.level"); }

/// Lets a Game or a Session run with no input.
template <class Playable> void wait(Playable& playable, float seconds) {
    for (long ticks = std::lround(seconds / window::tick); ticks > 0; --ticks) playable.update();
}

inline std::vector<polar::Vec> places_of(const polar::Game& game, polar::Kind kind) {
    std::vector<polar::Vec> places;
    game.world().each_circle([&](carom::BodyId, const carom::CircleBody<>& body) {
        if (body.tag == kind) places.push_back(body.position);
    });
    return places;
}

inline polar::Vec hero_position(const polar::Game& game) { return game.world().position(game.hero()); }
inline polar::Vec hero_velocity(const polar::Game& game) { return game.world().velocity(game.hero()); }

} // namespace test
