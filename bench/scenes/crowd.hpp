#pragma once

#include "stage.hpp"

namespace scenes {

struct CrowdVariant {
    float restitution = 0;
    float steering = 0.05f; ///< The share of the way to the wanted velocity that a disc goes in a frame.
    double mean_overlap_limit = 0.012;
    double worst_overlap_limit = 0.16;
};

/// A first horde game, which leaves restitution at its default and sets each velocity outright. The report holds its
/// mean overlap to Box2D 3's.
inline constexpr CrowdVariant swarm{
    .restitution = 1, .steering = 1, .mean_overlap_limit = no_limit, .worst_overlap_limit = no_limit};

/// A horde: 100 x 100 discs with no walls, which the game steers toward a circling target. It grows both ways.
template <Engine E> class Crowd {
public:
    Stage<E> stage;
    Frames frames{300, 300};

    explicit Crowd(const Options& options, const typename E::Options& engine_options = {},
                   const CrowdVariant& variant = {})
        : stage(options, setup(options.scaled_side(100), variant), engine_options), options_(options),
          variant_(variant) {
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
        const Vec target = rotation(mul(orbit_rate, static_cast<float>(frame_++) / frames_per_second)) * orbit_radius;
        E& engine = stage.engine();
        for (const auto& body : stage.bodies) {
            const Vec wanted = normalized(target - engine.position(body.id)) * chase_speed;
            const Vec velocity = variant_.steering < 1 ? engine.velocity(body.id) : wanted;
            engine.set_velocity(body.id, velocity + (wanted - velocity) * variant_.steering);
        }
        stage.step();
    }

    [[nodiscard]] Quality quality() const {
        const std::vector<DiscState> discs = stage.states();
        const Overlap overlap = measure_overlap(discs);
        return {{stage.escapes(),
                 {"mean_overlap", overlap.mean, options_.overlap_limit(variant_.mean_overlap_limit)},
                 {"worst_overlap", overlap.worst, options_.overlap_limit(variant_.worst_overlap_limit)},
                 {"top_speed", top_speed(discs)}}};
    }

private:
    static WorldSetup setup(int side, const CrowdVariant& variant) {
        return {.material = {.restitution = variant.restitution},
                .packed = true,
                .disc_count = static_cast<std::size_t>(side * side)};
    }

    Options options_;
    CrowdVariant variant_;
    int frame_ = 0;
};

} // namespace scenes
