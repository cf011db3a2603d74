// The cases in which a ball slides past another, or along a curve. None has friction, so no energy goes into spin.
#pragma once

#include "rig.hpp"

namespace contacts {

/// A dead ball clips a resting one, off centre by 0.9 of their two radii. The struck ball should leave along the line
/// of their centres at the touch. The figure is the worst of two speeds, and of five times of touch within a step.
template <ContactEngine E> Quality thin_cut(const scenes::Options& options, const typename E::Options& engine) {
    constexpr float offset = 0.9f;
    double worst = 0;
    for (const float speed : {1.0f, 5.0f}) {
        for (const float phase : {0.1f, 0.3f, 0.5f, 0.7f, 0.9f}) {
            Stage<E> stage(options, {.material = {.restitution = 0}}, engine);
            stage.add({.position = {-1.5f - phase * speed * scenes::dt, 0}, .velocity = {speed, 0}});
            const typename E::Id struck = stage.add({.position = {0, offset}});
            play(stage, 3);
            const Vec velocity = stage.engine().velocity(struck);
            worst = std::max<double>(worst, std::abs(std::atan2(velocity.y, velocity.x) - std::asin(offset)));
        }
    }
    return {{{"degrees_off", worst * 180 / std::numbers::pi, 0.05}}};
}

/// A real marble is let go high on the side of a half-round bowl of radius 0.2.
template <ContactEngine E> class Bowl {
public:
    Stage<E> stage;

    Bowl(const scenes::Options& options, const typename E::Options& engine, int segments)
        : stage(options, {.gravity = {0, -gravity}, .material = {0.3f, 0}, .length_unit = 0.005f}, engine) {
        constexpr float left = std::numbers::pi_v<float>;
        stage.engine().add_chain(half_circle(radius, left, segments), false);
        // A little inside the circle, so that the marble starts clear of the coarsest chain.
        stage.add({.position = scenes::rotation(left + 0.6f) * (0.998f * track), .radius = ball_radius});
    }

    /// For a unit of mass, and 0 at rest at the bottom.
    [[nodiscard]] double energy() const {
        const DiscState marble = stage.states().front();
        return gravity * (marble.y + track) + marble.speed_squared / 2;
    }

private:
    static constexpr float gravity = 9.81f;
    static constexpr float radius = 0.2f;
    static constexpr float ball_radius = 0.008f;
    static constexpr float track = radius - ball_radius;
};

/// The most that the marble's energy rises above its lowest value so far, as a share of what it started with.
template <ContactEngine E> Quality bowl(const scenes::Options& options, const typename E::Options& engine) {
    double regained = 0;
    for (const int segments : {32, 128, 512, 2048}) {
        Bowl<E> scene(options, engine, segments);
        const double start = scene.energy();
        double lowest = start;
        for (int frame = 0; frame < frames_in(20); ++frame) {
            scene.stage.step();
            lowest = std::min(lowest, scene.energy());
            regained = std::max(regained, (scene.energy() - lowest) / start);
        }
    }
    return {{{"regained", regained, 0.01}}};
}

/// A dead pinball runs round a half turn of 256 segments, whose corners leave it 0.98 of its speed.
template <ContactEngine E> Quality half_turn(const scenes::Options& options, const typename E::Options& engine) {
    constexpr float radius = 0.25f;
    constexpr float ball_radius = 0.0135f;
    constexpr float track = radius - ball_radius;
    constexpr float speed = 2;
    Stage<E> stage(options, {.material = {.restitution = 0}}, engine);
    std::vector<Vec> lane = half_circle(radius, 0, 256);
    lane.insert(lane.begin(), {radius, -0.3f});
    lane.push_back({-radius, -0.3f});
    stage.engine().add_chain(lane, false);
    const typename E::Id ball = stage.add({.position = {track, -0.05f}, .radius = ball_radius, .velocity = {0, speed}});

    double sink = 0;
    for (int frame = 0; frame < frames_in(5); ++frame) {
        stage.step();
        const Vec position = stage.engine().position(ball);
        if (position.x < 0 && position.y < -ball_radius) break;
        if (position.y > 0) sink = std::max<double>(sink, (length(position) - track) / ball_radius);
    }
    const double kept = length(stage.engine().velocity(ball)) / speed;
    return {{{.name = "kept", .value = kept, .least = 0.96}, {"sink", sink, 0.05}}};
}

} // namespace contacts
