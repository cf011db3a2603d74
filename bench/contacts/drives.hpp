// The cases in which the game forces a body against others.
#pragma once

#include "rig.hpp"

#include <array>

namespace contacts {

/// A ball of radius 16 is steered at two posts, at each of three speeds. The figure is the narrowest gap that it gets
/// through, as a share of its own width.
template <ContactEngine E> Quality narrow_gap(const scenes::Options& options, const typename E::Options& engine) {
    constexpr float radius = 16;
    const auto passes = [&](float gap, float speed) {
        Stage<E> stage(options, {.material = {.restitution = 0}, .length_unit = 128}, engine);
        for (const float side : {-radius, radius}) {
            stage.engine().add_disc({.position = {0, side * (1 + gap)}, .radius = radius, .mass = 0});
        }
        const typename E::Id ball = stage.add({.position = {-60, 1}, .radius = radius});
        for (int frame = 0; frame < frames_in(5); ++frame) {
            stage.engine().set_velocity(ball, {speed, 0});
            stage.step();
        }
        return stage.engine().position(ball).x > 0;
    };
    int narrowest = 100; // percent
    for (; narrowest > 1; --narrowest) {
        const float gap = static_cast<float>(narrowest - 1) / 100;
        if (!passes(gap, 100) && !passes(gap, 300) && !passes(gap, 1000)) break;
    }
    return {{{.name = "narrowest", .value = narrowest / 100.0, .least = 0.96}}};
}

/// A steered ball of radius 4 presses none, one or three others against a wall, at each of two speeds.
template <ContactEngine E> Quality cursor(const scenes::Options& options, const typename E::Options& engine) {
    constexpr float radius = 4;
    constexpr Box box{{-200, -200}, {0, 200}};
    double worst = 0;
    double last = 0;
    for (const int others : {0, 1, 3}) {
        for (const float speed : {100.0f, 600.0f}) {
            Stage<E> stage(options, {.material = {.restitution = 0}, .length_unit = 240}, engine);
            stage.add_box(box);
            for (int ball = 0; ball <= others; ++ball) {
                stage.add({.position = {scenes::cell_centre(0, -10, ball), 0}, .radius = radius});
            }
            for (int frame = 0; frame < frames_in(3); ++frame) {
                stage.engine().set_velocity(stage.bodies.back().id, {speed, 0});
                stage.step();
                worst = std::max(worst, deepest_overlap(stage.states(), box));
            }
            last = std::max(last, deepest_overlap(stage.states(), box));
        }
    }
    return {{{"worst_overlap", worst, 0.5}, {"last_overlap", last, 0.1}}};
}

/// A closed square with 100 balls in it spins for 10 s. The figure is the most that it loses, at 2 to 40 rad/s.
template <ContactEngine E> Quality tumbler(const scenes::Options& options, const typename E::Options& engine) {
    constexpr float half = 3;
    constexpr float radius = 0.2f;
    constexpr std::array<Vec, 4> corners{{{-half, -half}, {half, -half}, {half, half}, {-half, half}}};
    int most_lost = 0;
    for (const float spin : {2.0f, 5.0f, 10.0f, 20.0f, 40.0f}) {
        Stage<E> stage(options, {.gravity = {0, -10}, .material = {0.3f, 0.3f}, .length_unit = 4}, engine);
        const typename E::Id square = stage.engine().add_chain(corners, true);
        for (int ball = 0; ball < 100; ++ball) {
            constexpr int columns = 13;
            constexpr float pitch = 2.2f * radius;
            const float x = scenes::cell_centre(-half, pitch, ball % columns) + stage.random.uniform(-0.01f, 0.01f);
            const float y = scenes::cell_centre(-half, pitch, ball / columns);
            stage.add({.position = {x, y}, .radius = radius, .fast = true});
        }
        play(stage, 2);
        stage.engine().set_spin(square, spin);
        play(stage, 10);

        // A ball that leaves the square is soon batted out of the circle through its corners.
        int lost = 0;
        for (const DiscState& ball : stage.states()) lost += !(std::hypot(ball.x, ball.y) < half * std::numbers::sqrt2);
        most_lost = std::max(most_lost, lost);
    }
    return {{{"lost", static_cast<double>(most_lost), 0}}};
}

} // namespace contacts
