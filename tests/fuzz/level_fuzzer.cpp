// Any bytes are either refused with a place and a cause, or are a level that prints, reads back the same, and plays.

#include "polar/game.hpp"

#include <cstdlib>

namespace {

void require(bool holds) {
    if (!holds) std::abort();
}

void play_briefly(const polar::Level& level) {
    constexpr int ticks = 15; // past the first volley of the quickest turret
    polar::Game game(level);
    game.update(level.stars.front());
    for (int i = 1; i < ticks; ++i) game.update();
    game.world().each_circle([&](carom::BodyId, const carom::CircleBody<>& body) {
        const auto [x, y] = body.position;
        require(x >= 0 && y >= 0 && x <= level.arena.x && y <= level.arena.y);
    });
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    polar::Level level;
    try {
        level = polar::read_level({reinterpret_cast<const char*>(data), size}, "fuzz");
    } catch (const polar::LevelError& error) {
        const std::string_view message = error.what();
        require(message.starts_with("fuzz:"));
        require(std::all_of(message.begin(), message.end(), [](char c) { return c >= ' ' && c <= '~'; }));
        return 0;
    }
    require(polar::read_level(to_text(level), "printed") == level);
    play_briefly(level);
    return 0;
}
