#pragma once

#include "stage.hpp"

namespace scenes {

/// Many static bodies: 5,000 balls fall through 200 x 50 pegs, and go back to the top. It grows in width.
template <Engine E> class Plinko {
public:
    Stage<E> stage;
    Frames frames{120, 480};
    Box box;

    explicit Plinko(const Options& options, const typename E::Options& engine_options = {})
        : stage(options, setup(options), engine_options) {
        const int balls_in_row = balls_per_row(options);
        const int pegs_in_row = 2 * balls_in_row;
        // The spare unit of width leaves room for a ball between each wall and the nearest peg.
        box = Box::standing(row_length(pitch, pegs_in_row) + 1, top + 10);
        box.lower.y = -10;
        stage.add_box(box);

        // The balls start between the rows of pegs, so that the whole board is busy from the first frame.
        for (int row = 0; row < rows; ++row) {
            for (int ball = 0; ball < balls_in_row; ++ball) {
                const float x = cell_centre(box.lower.x, 2 * pitch, ball) + stage.random.uniform(-1.5f, 1.5f);
                stage.add({.position = {x, cell_centre(0, pitch, row)}, .radius = ball_radius});
            }
        }
        balls_ = stage.bodies.size();
        for (int row = 0; row < rows; ++row) {
            const float edge = box.lower.x + static_cast<float>(row % 2);
            for (int peg = 0; peg < pegs_in_row; ++peg) {
                const Vec position{cell_centre(edge, pitch, peg), row_length(pitch, row)};
                stage.add({.position = position, .radius = 0.25f, .mass = 0});
            }
        }
    }

    void frame() {
        E& engine = stage.engine();
        for (std::size_t ball = 0; ball < balls_; ++ball) {
            const auto id = stage.bodies[ball].id;
            const Vec position = engine.position(id);
            if (position.y > bottom) continue;
            engine.set_position(id, {position.x, top});
            engine.set_velocity(id, {});
            ++laps_;
        }
        stage.step();
    }

    [[nodiscard]] Quality quality() const {
        return {{stage.escapes(),
                 {"worst_overlap", measure_overlap(stage.states()).worst},
                 {"laps", static_cast<double>(laps_)}}};
    }

private:
    static constexpr int rows = 50;
    static constexpr float pitch = 2;
    static constexpr float ball_radius = 0.3f;
    static constexpr float bottom = -1;
    static constexpr float top = 101;

    static int balls_per_row(const Options& options) { return options.scaled(100); }

    static WorldSetup setup(const Options& options) {
        return {.gravity = {0, -10},
                .material = {0.5f, 0.1f},
                .typical_radius = ball_radius,
                .disc_count = static_cast<std::size_t>(3 * rows * balls_per_row(options))};
    }

    std::size_t balls_ = 0; ///< They come first in the stage's bodies.
    int laps_ = 0;
};

} // namespace scenes
