#pragma once

#include "stage.hpp"

namespace scenes {

enum class SmallMotion { flying, resting };

/// Most games: a few balls in a box, which either fly and bounce or lie in a heap with sleep off. A step is too short
/// to time, so a frame here is 100 of them. The size scales the number of frames, and not of balls.
template <Engine E> class Small {
public:
    static constexpr int steps_per_frame = 100;

    Stage<E> stage;
    Frames frames;

    /// There are `side` times `side` balls.
    Small(const Options& options, const typename E::Options& engine_options, SmallMotion motion, int side)
        : stage(options, setup(motion, side), engine_options), frames{6, options.scaled(800 / side, 2)} {
        const bool flies = motion == SmallMotion::flying;
        const float pitch = flies ? 4 : 1.25f;
        const Box box = Box::standing(row_length(pitch, side), row_length(pitch, side));
        stage.add_box(box);
        for (int row = 0; row < side; ++row) {
            for (int column = 0; column < side; ++column) {
                const float x = cell_centre(box.lower.x, pitch, column) + stage.random.uniform(-0.02f, 0.02f);
                stage.add({.position = {x, cell_centre(box.lower.y, pitch, row)},
                           .velocity = flies ? stage.random.direction() * 5 : Vec{}});
            }
        }
    }

    void frame() {
        for (int step = 0; step < steps_per_frame; ++step) stage.step();
    }

    [[nodiscard]] Quality quality() const { return {{stage.escapes(), {"rms_speed", rms_speed(stage.states())}}}; }

private:
    static WorldSetup setup(SmallMotion motion, int side) {
        const auto count = static_cast<std::size_t>(side) * static_cast<std::size_t>(side);
        if (motion == SmallMotion::flying) return {.disc_count = count};
        return {.gravity = {0, -10}, .material = {0, 0.3f}, .packed = true, .disc_count = count};
    }
};

} // namespace scenes
