#pragma once

#include "rigged_stage.hpp"

namespace scenes {

/// The worst for joints: a square net of rods hangs by two corners, with its top edge taut, and is set swaying. Its
/// discs do not collide. It grows both ways.
template <JointEngine E> class Cloth {
public:
    RiggedStage<E> stage;
    Frames frames{0, 300};

    explicit Cloth(const Options& options, const typename E::Options& engine_options = {}, int standard_side = 30)
        : stage(options, setup(side_of(options, standard_side)), engine_options) {
        constexpr float rod = 0.2f;
        const int side = side_of(options, standard_side);
        const float sway_a_row = stage.random.uniform(2.9f, 3.1f) / static_cast<float>(side);
        for (int row = 0; row < side; ++row) {
            for (int column = 0; column < side; ++column) {
                const bool pinned = row == 0 && (column == 0 || column == side - 1);
                const auto knot = stage.add({.position = {row_length(rod, column - side / 2), -row_length(rod, row)},
                                             .radius = radius,
                                             .velocity = {row_length(sway_a_row, row), 0},
                                             .mass = pinned ? 0.0f : 1.0f,
                                             .group = 1});
                if (column > 0) stage.join(knot, stage.bodies.rbegin()[1].id, {.length = rod});
                if (row > 0) stage.join(knot, stage.bodies.rbegin()[side].id, {.length = rod});
            }
        }
    }

    void frame() { stage.step(); }
    void watch() { stage.watch(); }
    [[nodiscard]] Quality quality() const { return stage.quality(); }

private:
    static constexpr float radius = 0.05f;

    /// At least 3, so that no rod joins the two pinned corners.
    static int side_of(const Options& options, int standard_side) {
        return std::max(3, options.scaled_side(standard_side));
    }

    static WorldSetup setup(int side) {
        return {.gravity = {0, -10},
                .packed = true,
                .typical_radius = radius,
                .disc_count = static_cast<std::size_t>(side * side)};
    }
};

} // namespace scenes
