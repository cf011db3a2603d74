// Small random scenes whose broad outcome does not depend on chaos. They are written in metres, and each draws its
// numbers from the trial's generator, so one seed gives one scene at any step length and in any unit.
#pragma once

#include "physics/lasting_contact.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

namespace test::convergence {

// Heights are measured from y 0, which is the lowest point of a scene that stands still.
struct Scene {
    double seconds = 0;
    double radius = 0;              // of the largest ball
    BodyId walls{};                 // the body that carries the outline
    std::vector<Vec> outline{};     // convex and anticlockwise, with every ball inside it
    std::vector<Vec> wall_points{}; // of the chain, with the first repeated if it is closed
    std::function<void()> before_frame{};
};

inline void add_walls(Trial& trial, Scene& scene, const std::vector<Vec>& points, bool closed) {
    scene.walls = trial.add_chain(points, closed);
    scene.wall_points = points;
    if (closed) scene.wall_points.push_back(points.front());
}

inline std::vector<Vec> rectangle(Vec lower, Vec upper) {
    const auto points = corners(lower, upper);
    return {points.begin(), points.end()};
}

inline Circle random_ball(Random& random, double least_radius, double most_radius, double most_restitution) {
    Circle ball;
    ball.radius = random.log_uniform(least_radius, most_radius);
    ball.restitution = random.chance(0.3) ? 0 : random.uniform(0, most_restitution);
    ball.friction = random.chance(0.3) ? 0 : random.uniform(0.1, 0.6);
    return ball;
}

// Balls from marbles to footballs fall into a box, and lie 8 to 14 deep.
inline Scene pile(Trial& trial) {
    trial.begin(g);
    const Circle ball = random_ball(trial.random, 0.008, 0.15, 0.5);
    const double across = trial.random.uniform(5, 8);
    const auto count = static_cast<std::size_t>(across * trial.random.uniform(8, 14));
    const double width = 2 * across * ball.radius;
    Scene scene{.seconds = 3, .radius = ball.radius, .outline = rectangle({0, 0}, {width, 100 * ball.radius})};
    add_walls(trial, scene, scene.outline, true);
    add_rows(trial, {0, 0}, width, count, ball, 0.3);
    return scene;
}

// One ball swings in a bowl that is half an ellipse.
inline Scene curve(Trial& trial) {
    trial.begin(g);
    Circle ball = random_ball(trial.random, 0.005, 0.2, 0.3);
    const double half_width = ball.radius * trial.random.uniform(10, 40);
    const double depth = half_width * trial.random.uniform(0.6, 1.2);
    const auto segments = static_cast<int>(trial.random.log_uniform(32, 512));
    Scene scene{.seconds = 4, .radius = ball.radius, .outline = half_circle(1, pi, segments)};
    for (Vec& point : scene.outline) point = {point.x * half_width, (point.y + 1) * depth};
    add_walls(trial, scene, scene.outline, false);

    // It starts just clear of the middle of a segment.
    const auto first = static_cast<std::size_t>(segments * trial.random.uniform(0.15, 0.3));
    const Vec a = scene.outline[first];
    const Vec b = scene.outline[first + 1];
    ball.position = (a + b) * 0.5 + perp(normalized(b - a)) * (1.01 * ball.radius);
    trial.add_circle(ball);
    return scene;
}

// Walkers are steered at a point beyond a door in the floor, which is too narrow for any of them.
inline Scene steering(Trial& trial) {
    trial.begin(0);
    const Circle ball = random_ball(trial.random, 0.04, 0.5, 1);
    const double half_door = ball.radius * trial.random.uniform(0.7, 0.9);
    const double speed = ball.radius * trial.random.log_uniform(5, 60);
    const std::size_t count = 1 + trial.random.below(16);
    const double half = 8 * ball.radius;
    Scene scene{.seconds = 3, .radius = ball.radius, .outline = rectangle({-half, 0}, {half, 2 * half})};
    const std::vector<Vec>& room = scene.outline;
    add_walls(trial, scene, {{half_door, 0}, room[1], room[2], room[3], room[0], {-half_door, 0}}, false);
    const std::vector<BodyId> walkers = add_rows(trial, {-half / 2, half / 4}, 1.2 * half, count, ball);
    scene.before_frame = [&trial, walkers, speed, target = Vec{0, -half / 2}] {
        for (const BodyId walker : walkers)
            trial.set_velocity(walker, normalized(target - trial.position(walker)) * speed);
    };
    return scene;
}

// A regular polygon with balls in it spins while it is shaken.
inline Scene container(Trial& trial) {
    trial.begin(g);
    const Circle ball = random_ball(trial.random, 0.02, 0.3, 0.7);
    const double size = 16 * ball.radius;
    const int sides = 3 + static_cast<int>(trial.random.below(6));
    const std::size_t count = 5 + trial.random.below(21);
    const double spin = trial.random.uniform(-15, 15);
    const double shake_rate = 2 * pi * trial.random.uniform(0.5, 3);
    const Vec shake = trial.random.direction(size / 2);
    Scene scene{.seconds = 3, .radius = ball.radius};
    for (int i = 0; i < sides; ++i) scene.outline.push_back(heading(2 * pi * i / sides) * size);
    add_walls(trial, scene, scene.outline, true);
    add_rows(trial, Vec{-5.6, -5.6} * ball.radius, 11.2 * ball.radius, count, ball, 0.3);
    trial.before_step = [&trial, walls = scene.walls, spin, shake_rate, shake](double time) {
        trial.move_to(walls, shake * std::sin(shake_rate * time));
        trial.rotate_to(walls, spin * time, 100);
    };
    return scene;
}

} // namespace test::convergence
