#pragma once

#include "polar/game.hpp"

namespace polar {

/// Endless mode: an empty arena that is restocked with stars, and grows more dangerous as they are collected.
class Endless {
public:
    explicit Endless(std::uint32_t seed) : random_(seed) {}

    [[nodiscard]] static Level level();

    /// Call it once a tick, on a game that began from level().
    void restock(Game& game);

private:
    bool place_hazard(Game& game);
    std::optional<Vec> find_room(const Game& game, float radius);

    window::Random random_;
    int stars_placed_ = 0;
    int hazards_placed_ = 0;
    int heals_given_ = 0;
};

} // namespace polar
