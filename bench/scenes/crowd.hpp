#pragma once

#include "stage.hpp"

namespace scenes {

/// A horde: 100 x 100 discs with no walls, which the game steers toward a circling target. It grows both ways.
template <Engine E> class Crowd {
public:
    Stage<E> stage;
    Frames frames{300, 300};

    explicit Crowd(const Options& options, const typename E::Options& engine_options = {})
        : stage(options, setup(options.scaled_side(100)), engine_options), options_(options) {
        constexpr float pitch = 1.2f;
        constexpr Vec jitter{0.05f, 0.05f};
        const int side = options.scaled_side(100);
        const float edge = -row_length(pitch, side) / 2;
        for (int row = 0; row < side; ++row) {
            for (int column = 0; column < side; ++column) {
                const Vec cell{cell_centre(edge, pitch, column), cell_centre(edge, pitch, row)};
                stage.add({.position = cell + stage.random.point(-jitter, jitter)});
            }
        }
    }

    void frame() {
        constexpr float orbit_radius = 20;
        constexpr float orbit_rate = 0.5f; // rad/s
        constexpr float chase_speed = 3;
        constexpr float steering = 0.05f; // of the way to the wanted velocity, each frame
        const Vec target = rotation(mul(orbit_rate, static_cast<float>(frame_++) / frames_per_second)) * orbit_radius;
        E& engine = stage.engine();
        for (const auto& body : stage.bodies) {
            const Vec wanted = normalized(target - engine.position(body.id)) * chase_speed;
            const Vec velocity = engine.velocity(body.id);
            engine.set_velocity(body.id, velocity + (wanted - velocity) * steering);
        }
        stage.step();
    }

    [[nodiscard]] Quality quality() const {
        const std::vector<DiscState> discs = stage.states();
        const Overlap overlap = measure_overlap(discs);
        return {{stage.escapes(),
                 {"mean_overlap", overlap.mean, options_.overlap_limit(0.012)},
                 {"worst_overlap", overlap.worst, options_.overlap_limit(0.16)},
                 {"top_speed", top_speed(discs)}}};
    }

private:
    static WorldSetup setup(int side) {
        return {.material = {.restitution = 0}, .packed = true, .disc_count = static_cast<std::size_t>(side * side)};
    }

    Options options_;
    int frame_ = 0;
};

} // namespace scenes
