// The ring full of discs that the ring and drum scenes both start from.
#pragma once

#include "stage.hpp"

namespace scenes {

/// 1,000 discs on a square lattice, in a ring about the origin that is 20 pitches in radius. The ring's area grows with
/// the number of discs, and it has no fewer than `least_count`, which still fit.
struct RoundPen {
    static constexpr int standard_count = 1000;
    static constexpr int least_count = 100;

    std::size_t count;
    float scale; ///< Its radius over the standard one.
    float radius;
    float pitch;

    RoundPen(const Options& options, float standard_radius)
        : count(static_cast<std::size_t>(options.scaled(standard_count, least_count))),
          scale(std::sqrt(static_cast<float>(count) / standard_count)), radius(standard_radius * scale),
          pitch(standard_radius / 20) {}

    /// The centres of the `count` cells that are nearest to the middle.
    [[nodiscard]] std::vector<Vec> places() const {
        const int reach = static_cast<int>(radius / pitch) + 1;
        std::vector<Vec> cells;
        for (int row = -reach; row < reach; ++row) {
            for (int column = -reach; column < reach; ++column)
                cells.push_back({cell_centre(0, 1, column), cell_centre(0, 1, row)});
        }
        std::stable_sort(cells.begin(), cells.end(),
                         [](Vec a, Vec b) { return length_squared(a) < length_squared(b); });
        cells.resize(count);
        for (Vec& cell : cells) cell = cell * pitch;
        return cells;
    }
};

} // namespace scenes
