// A cast can start where the last one stopped, so a game can build a character mover on it.
#include "support/support.hpp"

using carom::BodyId;
using carom::Vec2;
using carom::World;
using test::near;

namespace {

// Goes as far as it can, and then slides along what it has met.
template <class T> Vec2<T> slide(const World<T>& world, Vec2<T> position, Vec2<T> move, T radius) {
    for (int round = 0; round < 4; ++round) {
        const auto hit = world.cast_circle(position, position + move, radius);
        if (!hit) return position + move;
        position += move * hit->fraction;
        move *= 1 - hit->fraction;
        move -= hit->normal * dot(move, hit->normal);
    }
    return position;
}

} // namespace

TEST_CASE_TEMPLATE("from where a cast stopped, one inward hits at 0, and one along or away is free", T, float, double) {
    test::Random random(9);
    for (int trial = 0; trial < 3000; ++trial) {
        CAPTURE(trial);
        const double scale = random.log_uniform(0.01, 100);
        const Vec2<T> along = random.direction<T>(scale);
        const Vec2<T> at = random.point<T>(-100 * scale, 100 * scale);
        const T radius = static_cast<T>(scale / 2);
        const T thickness = trial % 2 == 0 ? 0 : radius;
        World<T> world;
        if (trial % 3 == 0) {
            world.add_circle({.position = at, .radius = radius});
        } else {
            world.add_line(
                {.a = at - along * 20, .b = at + along * 20, .radius = thickness, .infinite = trial % 3 == 1});
        }
        const Vec2<T> from = at + perp(along) * random.uniform<T>(2, 4);
        const Vec2<T> move = along * random.uniform<T>(-0.5, 0.5) - perp(along) * 5;
        const auto hit = world.cast_circle(from, from + move, radius);
        REQUIRE(hit);
        const Vec2<T> stop = from + move * hit->fraction;
        const auto again = world.cast_circle(stop, stop + move, radius);
        REQUIRE(again);
        CHECK(again->fraction == 0);
        CHECK(again->normal == near(hit->normal, 1e-3));
        CHECK_FALSE(world.cast_circle(stop, stop - move, radius));
        CHECK_FALSE(world.cast_circle(stop, stop + perp(again->normal) * radius, radius));
    }
}

TEST_CASE_TEMPLATE("a ray that is reflected at its hit leaves, and one that goes on is stopped", T, float, double) {
    test::Random random(3);
    for (int trial = 0; trial < 1000; ++trial) {
        World<T> world;
        const Vec2<T> along = trial % 2 == 0 ? Vec2<T>{1, 0} : random.direction<T>();
        const Vec2<T> at = random.point<T>(-100, 100);
        world.add_line({.a = at - along * 20, .b = at + along * 20});
        const Vec2<T> from = at + perp(along) * random.uniform<T>(1, 3);
        const Vec2<T> move = along * random.uniform<T>(-3, 3) - perp(along) * 5;
        const auto hit = world.raycast(from, from + move);
        REQUIRE(hit);
        CHECK_FALSE(world.raycast(hit->point, hit->point + move - hit->normal * (2 * dot(move, hit->normal))));
        CHECK(world.raycast(hit->point, hit->point + move).value_or(carom::CastHit<T>{.fraction = 1}).fraction <
              T(1e-4));
    }
}

TEST_CASE_TEMPLATE("a cast from a resting ball hits a shallow ramp that is joined to its floor", T, float, double) {
    for (const T scale : {T(0.016), T(1), T(40)})
        for (const T sunk : {T(0), T(0.01)}) {
            World<T> world({.gravity = {0, scale > 1 ? T(-1000) : T(-10)}});
            world.add_chain({Vec2<T>{-5, 0} * scale, Vec2<T>{2, 0} * scale, Vec2<T>{3, 0} * scale,
                             Vec2<T>{5, 0} * scale, Vec2<T>{105, 2} * scale},
                            false);
            const BodyId ball = world.add_circle({.position = {0, scale / 2}, .radius = scale / 2, .restitution = 0});
            world.step(1);
            const Vec2<T> from = world.position(ball) - Vec2<T>{0, sunk * scale};
            const auto hit = world.cast_circle(from, from + Vec2<T>{100 * scale, 0}, scale / 2, {.ignore = ball});
            REQUIRE(hit);
            CHECK(hit->fraction == near(0.05, 0.0005));
            CHECK(hit->normal == near({-0.02, 1}, 0.001));
        }
}

TEST_CASE_TEMPLATE("a mover that is pressed on the ground slides a long way, and neither sticks nor sinks", T, float,
                   double) {
    test::Random random(5);
    for (int trial = 0; trial < 60; ++trial) {
        CAPTURE(trial);
        const T radius = random.log_uniform<T>(0.01, 30);
        const Vec2<T> along = random.direction<T>(static_cast<double>(radius));
        const Vec2<T> start = random.point<T>(-100, 100) * radius;
        std::vector<Vec2<T>> ground;
        const int pieces = trial % 2 == 0 ? 1 : 100;
        for (int i = 0; i <= pieces; ++i)
            ground.push_back(start + along * (400 * static_cast<T>(i) / static_cast<T>(pieces) - 2));
        World<T> world;
        world.add_chain(std::span<const Vec2<T>>(ground), false);

        Vec2<T> position = start + perp(along) * T(1.1);
        for (int step = 0; step < 3000; ++step)
            position = slide(world, position, along * T(0.1) - perp(along) * T(0.05), radius);
        CHECK(dot(position - start, along) / (radius * radius) == near(300, 0.5));
        CHECK(cross(along, position - start) / (radius * radius) == near(1, 0.005));
    }
}

TEST_CASE_TEMPLATE("a mover that pushes almost straight at a wall far from the origin stays outside", T, float,
                   double) {
    test::Random random(6);
    for (int trial = 0; trial < 40; ++trial) {
        const Vec2<T> along = random.direction<T>(10);
        const Vec2<T> start = random.direction<T>(5000);
        World<T> world;
        world.add_line({.a = start - along * 50, .b = start + along * 50});
        const Vec2<T> push = along * random.log_uniform<T>(1e-5, 1e-2) - perp(along) * T(0.3);
        Vec2<T> position = start + perp(along) * T(1.1);
        for (int step = 0; step < 1800; ++step) position = slide(world, position, push, T(10));
        CHECK(cross(along, position - start) / 100 == near(1, 0.005));
    }
}

TEST_CASE_TEMPLATE("a mover walks over the ridge of a one-way roof", T, float, double) {
    test::Random random(7);
    for (int trial = 0; trial < 100; ++trial) {
        const T slope = random.uniform<T>(0.1, 0.6);
        World<T> world;
        world.add_chain({{-20, -20 * slope}, {0, 0}, {20, -20 * slope}}, false, {.one_way = true});
        const Vec2<T> push{random.uniform<T>(0.08, 0.12), random.uniform<T>(-0.1, -0.07)};
        Vec2<T> position{-2, 1};
        for (int step = 0; step < 120; ++step) position = slide(world, position, push, T(0.5));
        CHECK(position.x > 0);
        CHECK(position.y > -slope * position.x);
    }
}
