// Closed forms and figures that several physics tests need.
#pragma once

#include "support/stage.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace test {

// Where free flight to `x` ends up between mirrors at `low` and `high`.
inline double folded(double x, double low, double high) {
    return low + std::abs(std::remainder(x - low, 2 * (high - low)));
}

inline Line wall_at(double x, Line like = {}) {
    like.a = {x, -100};
    like.b = {x, 100};
    return like;
}

// With height measured from y 0, under a gravity of `downward`.
inline double energy(const std::vector<Circle>& balls, double downward = 0) {
    double sum = 0;
    for (const Circle& ball : balls) {
        const double rim_speed = ball.angular_velocity * ball.radius;
        const double kinetic = (length_squared(ball.velocity) + ball.inertia_factor * rim_speed * rim_speed) / 2;
        sum += ball.mass * (kinetic + downward * ball.position.y);
    }
    return sum;
}

inline double rms_speed(const std::vector<Circle>& balls) {
    double sum = 0;
    for (const Circle& ball : balls) sum += length_squared(ball.velocity);
    return std::sqrt(sum / static_cast<double>(balls.size()));
}

inline bool all_inside(const std::vector<Circle>& balls, Vec lower, Vec upper) {
    return std::all_of(balls.begin(), balls.end(),
                       [&](const Circle& ball) { return inside(ball.position, lower, upper); });
}

// 200 balls about to fall into a box.
inline void add_bouncy_pile(Stage& stage) {
    stage.configure({.gravity = {0, -g}, .sleep = false});
    add_box(stage, {0, 0}, {20, 40});
    for (std::size_t i = 0; i < 200; ++i) {
        const Vec jitter = stage.random.point(-0.1, 0.1);
        stage.add_circle({.position = lattice(i, 16, 1.25) + jitter, .restitution = 0.7, .friction = 0.3});
    }
}

} // namespace test
