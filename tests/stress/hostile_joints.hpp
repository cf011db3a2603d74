// The hostile scenes of joints, whose size is the number of joints. hostile_scenes.hpp lists them.
#pragma once

#include "stress/hostile_run.hpp"

#include <cmath>
#include <vector>

namespace hostile {

// Hangs `count` links in a row from a point of the world. Returns their balls.
template <class T>
std::vector<carom::BodyId> add_rope(Run<T>& run, std::size_t count, carom::Vec2<T> top, carom::Vec2<T> pitch) {
    std::vector<carom::BodyId> balls;
    for (std::size_t i = 0; i < count; ++i) {
        const carom::BodyId above = i > 0 ? balls.back() : carom::BodyId{};
        balls.push_back(run.world.add_circle({.position = top + pitch * static_cast<T>(i + 1), .radius = T(0.4)}));
        run.world.add_joint({.a = balls.back(), .b = above, .anchor = top});
    }
    return balls;
}

// It hangs straight down, and its end is struck sideways.
template <class T> void long_rope(Run<T>& run, std::size_t size) {
    run.set_gravity(10);
    run.world.set_velocity(add_rope<T>(run, size, {0, static_cast<T>(size)}, {0, -1}).back(), {5, 0});
    run.step(5);
}

// A wheel with no rim, which spins and drifts.
template <class T> void joints_on_one_body(Run<T>& run, std::size_t size) {
    const carom::BodyId hub = run.world.add_circle({.velocity = {1, 0}});
    const double reach = static_cast<double>(size) / 4;
    for (std::size_t i = 0; i < size; ++i) {
        const double angle = 2 * test::pi * static_cast<double>(i) / static_cast<double>(size);
        const carom::Vec2<T> outward{static_cast<T>(std::cos(angle)), static_cast<T>(std::sin(angle))};
        const carom::BodyId ball =
            run.world.add_circle({.position = outward * static_cast<T>(reach), .velocity = perp(outward) * T(5)});
        run.world.add_joint({.a = ball, .b = hub});
    }
    run.step(10);
}

// Balls that move at random, at speed 1.
template <class T> std::vector<carom::BodyId> add_knots(Run<T>& run, std::size_t count) {
    std::vector<carom::BodyId> knots;
    run.add_crowd(count, {}, 2, 1);
    run.world.each_circle([&](carom::BodyId id, const auto&) { knots.push_back(id); });
    return knots;
}

// 19,900 joints are those of 200 bodies.
template <class T> void all_joined(Run<T>& run, std::size_t size) {
    const std::vector<carom::BodyId> knots = add_knots(run, test::square_side(2 * size));
    for (std::size_t i = 0; i < knots.size(); ++i)
        for (std::size_t j = 0; j < i; ++j) run.world.add_joint({.a = knots[i], .b = knots[j]});
    run.step(10);
}

// Each ball is tied to four others anywhere in the crowd, so no order of elimination keeps the net sparse.
template <class T> void dense_net(Run<T>& run, std::size_t size) {
    const std::vector<carom::BodyId> knots = add_knots(run, size / 4);
    for (std::size_t i = 0; i < size; ++i) {
        const std::size_t other = (i + 1 + run.random.below(knots.size() - 1)) % knots.size();
        run.world.add_joint({.a = knots[i % knots.size()], .b = knots[other]});
    }
    run.step(10);
}

// Each five rods are a triangle with sides of 1, 1 and 5, of which one corner is held 1 from each of two points that
// are 6 apart.
template <class T> void impossible_rods(Run<T>& run, std::size_t size) {
    using Vec = carom::Vec2<T>;
    const std::size_t columns = test::square_side(size / 5);
    for (std::size_t i = 0; i < size / 5; ++i) {
        const Vec at = test::lattice<T>(i, columns, 20);
        const carom::BodyId held = run.world.add_circle({.position = at + run.random.template direction<T>()});
        const carom::BodyId left = run.world.add_circle({.position = at + Vec{-1, 2}});
        const carom::BodyId right = run.world.add_circle({.position = at + Vec{1, 2}});
        for (const T x : {T(-3), T(3)}) run.world.add_joint({.a = held, .anchor = at + Vec{x, 0}, .length = 1});
        for (const carom::BodyId corner : {left, right}) run.world.add_joint({.a = held, .b = corner, .length = 1});
        run.world.add_joint({.a = left, .b = right, .length = 5});
    }
    run.step(30);
}

// Rods, ropes and springs of no length and of length 1, to a ball and to the world, none of which has a direction.
template <class T> void ends_on_one_point(Run<T>& run, std::size_t size) {
    const std::size_t columns = test::square_side(size);
    for (std::size_t i = 0; i < size; ++i) {
        const carom::Vec2<T> at = test::lattice<T>(i, columns, 6);
        const carom::BodyId ball = run.world.add_circle({.position = at});
        run.world.add_joint({.a = ball,
                             .b = (i & 1U) != 0 ? run.world.add_circle({.position = at}) : carom::BodyId{},
                             .anchor = at,
                             .length = (i & 2U) != 0 ? T(1) : 0,
                             .rope = (i & 4U) != 0,
                             .stiffness = (i & 8U) != 0 ? T(100) : 0});
    }
    run.step(20);
}

// On every frame a rod that closes a loop in a swinging rope is moved to another place.
template <class T> void joint_every_frame(Run<T>& run, std::size_t size) {
    run.set_gravity(10);
    const std::vector<carom::BodyId> balls = add_rope<T>(run, size - 1, {}, {1, 0});
    carom::JointId brace;
    for (int frame = 0; frame < 20; ++frame) {
        const std::size_t first = run.random.below(balls.size() - 5);
        run.world.remove_joint(brace);
        brace = run.world.add_joint({.a = balls[first], .b = balls[first + 5]});
        run.step(1);
    }
}

} // namespace hostile
