#pragma once

#include "stage.hpp"

namespace scenes {

/// Small worlds, as a computer player searches them. A frame here is a whole shot: a new world, a break with a
/// slightly different aim, and 300 steps. Above size 1 the rack and the table grow; below it there are fewer shots.
template <Engine E> class Pool {
public:
    static constexpr int steps_per_shot = 300;

    Stage<E> stage;
    Frames frames;

    explicit Pool(const Options& options, const typename E::Options& engine_options = {})
        : stage(options, setup(options), engine_options) {
        const int shots = Options{.size = std::min(options.size, 1 / options.size)}.scaled(200, 3);
        frames = {shots / 10, shots};
        const auto scale = static_cast<float>(std::sqrt(std::max(options.size, 1.0)));
        table_ = Box::centred(mul(25.4f, scale), mul(12.7f, scale));
    }

    void frame() {
        stage.restart();
        stage.add_box(table_);
        const float spot = table_.upper.x / 2;
        rack(spot);
        // The widest aim still strikes the head ball, at about half its radius from the centre.
        const float aim = stage.random.uniform(-radius, radius) / (4 * spot);
        stage.add({.position = {-spot, 0},
                   .radius = radius,
                   .velocity = rotation(aim) * 100,
                   .damping = damping,
                   .fast = true});

        for (int step = 0; step < steps_per_shot; ++step) stage.step();
        escapes_ += stage.escapes().value;
    }

    [[nodiscard]] Quality quality() const {
        return {{{"escapes", escapes_, 0}, {"rms_speed", rms_speed(stage.states())}}};
    }

private:
    static constexpr float radius = 0.286f;
    static constexpr float damping = 0.6f;

    static WorldSetup setup(const Options& options) {
        return {.material = {.restitution = 0.95f},
                .typical_radius = radius,
                .disc_count = static_cast<std::size_t>(options.scaled(15, 15) + 1)};
    }

    /// Adds every ball but the cue ball, in a triangle that points at it.
    void rack(float head_x) {
        constexpr float pitch = 0.574f;          // a diameter, and a gap of 0.002
        constexpr float row_pitch = 0.49709858f; // the height of a triangle with that side
        for (int row = 0, place = 0; stage.bodies.size() + 1 < stage.disc_count(); ++place) {
            if (place > row) {
                ++row;
                place = 0;
            }
            const Vec position{head_x + row_length(row_pitch, row), row_length(pitch / 2, 2 * place - row)};
            stage.add({.position = position, .radius = radius, .damping = damping});
        }
    }

    Box table_;
    double escapes_ = 0; ///< Over all the shots.
};

} // namespace scenes
