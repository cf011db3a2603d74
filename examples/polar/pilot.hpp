#pragma once

#include "polar/game.hpp"

namespace polar {

/// A scripted player, for the title screen and the tests. It knows only what is on the screen, and clicks inside the
/// arena at most four times a second.
class Pilot {
public:
    /// Call it once a tick, on one game.
    [[nodiscard]] std::optional<Vec> click(const Game& game);

private:
    struct View;

    void chart(const View& view);
    [[nodiscard]] float cost_of(const View& view, Vec velocity) const;
    [[nodiscard]] std::size_t cell_at(Vec point) const;

    std::vector<Vec> charted_stars_;
    std::vector<float> distance_; // for each cell of a grid, the length of the way round to the nearest star
    std::size_t columns_ = 0, rows_ = 0;
    int ticks_ = 0;
};

} // namespace polar
