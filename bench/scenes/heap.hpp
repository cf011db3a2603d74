// The heap of discs in a box that the pile, arcade and impact scenes all start from.
#pragma once

#include "stage.hpp"

namespace scenes {

/// 200 x 50 discs in a 250 x 100 box. It grows in width, so that the load on the lowest row is the same at any size,
/// and loses rows only once it is down to `least_columns`.
struct Heap {
    static constexpr float pitch = 1.25f;
    static constexpr int least_columns = 16;

    int columns;
    int rows;
    float least_radius;
    Box box;

    explicit Heap(const Options& options, float smallest_radius = 0.4f)
        : columns(options.scaled(200, least_columns)),
          rows(std::clamp((options.scaled(200 * 50) + columns / 2) / columns, 1, 50)), least_radius(smallest_radius),
          box(Box::standing(row_length(pitch, columns), 100)) {}

    [[nodiscard]] WorldSetup setup(float restitution) const {
        return {.gravity = {0, -10},
                .material = {restitution, 0.3f},
                .packed = true,
                .disc_count = static_cast<std::size_t>(columns * rows)};
    }

    /// Every disc has the same density, at which one of radius 0.5 has mass 1.
    static Disc disc(Vec position, float radius, Vec velocity = {}) {
        return {.position = position, .radius = radius, .velocity = velocity, .mass = mul(2 * radius, 2 * radius)};
    }

    [[nodiscard]] float random_radius(Random& random) const { return random.uniform(least_radius, 0.6f); }

    template <Engine E> void fill(Stage<E>& stage, int floor_segments = 1) const {
        stage.add_box(box, floor_segments);
        for (int row = 0; row < rows; ++row) {
            for (int column = 0; column < columns; ++column) {
                const float x = cell_centre(box.lower.x, pitch, column) + stage.random.uniform(-0.02f, 0.02f);
                stage.add(disc({x, cell_centre(box.lower.y, pitch, row)}, random_radius(stage.random)));
            }
        }
    }
};

} // namespace scenes
