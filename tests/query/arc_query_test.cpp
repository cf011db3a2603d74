// Queries and sensors see the true curve of an arc. brute_force_test.cpp has the random cases.
#include "support/support.hpp"

using carom::BodyId;
using carom::Vec2;
using carom::World;
using test::near;

namespace {

// Metres and pixels.
constexpr double scales[] = {1, 64};

template <class T> Vec2<T> polar(double distance, double angle) {
    return {static_cast<T>(distance * std::cos(angle)), static_cast<T>(distance * std::sin(angle))};
}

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

template <class T> int count_in_circle(const World<T>& world, Vec2<T> center, T radius) {
    int count = 0;
    world.overlap_circle(center, radius, [&](BodyId) { ++count; });
    return count;
}

template <class T> int count_in_box(const World<T>& world, Vec2<T> lower, Vec2<T> upper) {
    int count = 0;
    world.overlap_box(lower, upper, [&](BodyId) { ++count; });
    return count;
}

} // namespace

TEST_CASE_TEMPLATE("casts meet both faces and the ends of an arc, and pass through its gap", T, float, double) {
    for (const double scale : scales) {
        const T s = static_cast<T>(scale);
        World<T> world;
        const BodyId arc = world.add_arc({.radius = 5 * s, .sweep = T(test::pi)}, {.radius = s / 2});

        const auto outside = world.raycast({0, 10 * s}, {});
        REQUIRE(outside);
        CHECK(outside->body == arc);
        CHECK(outside->point == near({0, 5.5 * scale}, 1e-4 * scale));
        CHECK(outside->normal == near({0, 1}, 1e-5));

        const auto through_gap = world.cast_circle({0, -10 * s}, {0, 10 * s}, s);
        REQUIRE(through_gap);
        CHECK(through_gap->fraction == near(13.5 / 20, 1e-5));
        CHECK(through_gap->normal == near({0, -1}, 1e-5));

        const auto end = world.cast_circle({5 * s, -10 * s}, {5 * s, 0}, s);
        REQUIRE(end);
        CHECK(end->point == near({5 * scale, -0.5 * scale}, 1e-4 * scale));

        CHECK_FALSE(world.raycast({-10 * s, -s}, {10 * s, -s}));
        int hits = 0;
        world.raycast_all({-10 * s, 2 * s}, {10 * s, 2 * s}, [&](const carom::CastHit<T>&) { ++hits; });
        CHECK(hits == 1);
    }
}

TEST_CASE_TEMPLATE("a cast that starts inside the wall of an arc ignores all of it", T, float, double) {
    World<T> world;
    world.add_arc({.radius = 5, .sweep = 4}, {.radius = T(0.5)});
    CHECK_FALSE(world.raycast({0, 5}, {-10, -5}));
    CHECK_FALSE(world.raycast({0, 5}, {10, -5}));
    CHECK_FALSE(world.cast_circle({5, T(-0.6)}, {-10, 1}, T(0.5)));
}

TEST_CASE_TEMPLATE("a one-way ring lets a cast in, and stops it on the far side", T, float, double) {
    World<T> world;
    world.add_arc({.radius = 5}, {.one_way = true});
    for (const T radius : {T(0), T(1)}) {
        const auto hit = world.cast_circle({-10, 0}, {10, 0}, radius);
        REQUIRE(hit);
        CHECK(hit->point == near({5, 0}, 1e-4));
        CHECK(hit->normal == near({-1, 0}, 1e-5));
    }
    CHECK_FALSE(world.cast_circle({-10, T(4.5)}, {10, T(4.5)}, 1));
}

TEST_CASE_TEMPLATE("a cast can start where the last one stopped on an arc", T, float, double) {
    test::Random random(1);
    for (int trial = 0; trial < 4000; ++trial) {
        CAPTURE(trial);
        const double scale = random.log_uniform(0.01, 100);
        const Vec2<T> center = random.point<T>(-100 * scale, 100 * scale);
        const T radius = trial % 3 == 0 ? 0 : static_cast<T>(scale / 2);
        World<T> world;
        world.add_arc({.radius = static_cast<T>(5 * scale)},
                      {.radius = trial % 2 == 0 ? 0 : static_cast<T>(scale / 4), .position = center});
        const Vec2<T> target = center + random.direction<T>(2 * scale);
        const Vec2<T> from = center + random.direction<T>(trial % 5 < 2 ? 9 * scale : scale);
        const Vec2<T> move = normalized(target - from) * static_cast<T>(10 * scale);
        const Vec2<T> to = from + move;
        const auto hit = world.cast_circle(from, to, radius);
        REQUIRE(hit);
        const Vec2<T> stop = from + (to - from) * hit->fraction;
        const auto again = world.cast_circle(stop, stop + move, radius);
        REQUIRE(again);
        CHECK(again->fraction < T(1e-4));
        CHECK(again->normal == near(hit->normal, 1e-3));
        CHECK_FALSE(world.cast_circle(stop, stop - move / 10, radius));
    }
}

TEST_CASE_TEMPLATE("a ray that is reflected round a thin track of arcs and lines stays inside", T, float, double) {
    test::Random random(2);
    World<T> world;
    world.add_arc({.radius = 5, .from = T(-test::pi / 2), .sweep = T(test::pi)}, {.position = {4, 0}});
    world.add_arc({.radius = 5, .from = T(test::pi / 2), .sweep = T(test::pi)}, {.position = {-4, 0}});
    for (const T y : {T(-5), T(5)}) world.add_line({.a = {-4, y}, .b = {4, y}});
    for (int trial = 0; trial < 500; ++trial) {
        Vec2<T> from = random.point<T>(-3, 3);
        Vec2<T> move = normalized(Vec2<T>{trial % 2 == 0 ? T(4) : T(-4), trial % 4 < 2 ? T(5) : T(-5)} - from) * 30;
        for (int bounce = 0; bounce < 5; ++bounce) {
            const auto hit = world.raycast(from, from + move);
            REQUIRE(hit);
            from = hit->point + hit->normal * T(1e-3);
            move -= hit->normal * (2 * dot(move, hit->normal));
        }
    }
}

TEST_CASE_TEMPLATE("a mover that is pressed on a ring slides round it, and neither sticks nor sinks", T, float,
                   double) {
    test::Random random(3);
    for (int trial = 0; trial < 80; ++trial) {
        CAPTURE(trial);
        const T radius = random.log_uniform<T>(0.01, 30);
        const T ring = radius * random.log_uniform<T>(3, 200);
        const Vec2<T> center = random.point<T>(-100, 100) * radius;
        const T speed = radius * random.log_uniform<T>(0.02, 0.3);
        const T side = trial % 4 == 0 ? 1 : -1; // it is outside, or inside
        const T press = trial % 3 == 0 ? 0 : speed / 2;
        World<T> world;
        world.add_arc({.radius = ring}, {.position = center, .one_way = trial % 4 == 1});

        Vec2<T> position = center + Vec2<T>{ring + side * radius, 0};
        double distance = 0;
        for (int step = 0; step < 1000; ++step) {
            const Vec2<T> out = normalized(position - center);
            const Vec2<T> next = slide(world, position, perp(out) * speed - out * (side * press), radius);
            distance += static_cast<double>(cross(out, next - position) / speed);
            position = next;
            REQUIRE(side * (length(position - center) - ring) / radius > T(0.995));
        }
        CHECK(distance == near(1000, 50));
    }
}

TEST_CASE_TEMPLATE("a mover goes round a track of arcs and lines without catching at a joint", T, float, double) {
    test::Random random(4);
    for (int trial = 0; trial < 60; ++trial) {
        CAPTURE(trial);
        const T s = random.log_uniform<T>(0.01, 64);
        const T thickness = trial % 2 == 0 ? 0 : s / 4;
        const T side = trial % 3 == 0 ? 1 : -1;
        const T way = random.chance(0.5) ? 1 : -1;
        const T speed = s * random.uniform<T>(0.05, 0.3);
        World<T> world;
        for (const T x : {T(-1), T(1)}) {
            world.add_arc({.radius = 5 * s, .from = -x * T(test::pi / 2), .sweep = T(test::pi)},
                          {.radius = thickness, .position = {4 * s * x, 0}});
            world.add_line({.a = {-4 * s, 5 * s * x}, .b = {4 * s, 5 * s * x}, .radius = thickness});
        }
        const auto from_spine = [&](Vec2<T> p) { return p - Vec2<T>{std::clamp(p.x, -4 * s, 4 * s), 0}; };
        Vec2<T> position{0, 5 * s + side * (s / 2 + thickness)};
        for (int step = 0; step < 2000; ++step) {
            const Vec2<T> out = normalized(from_spine(position));
            const Vec2<T> next = slide(world, position, (perp(out) * way - out * (side / 2)) * speed, s / 2);
            REQUIRE(way * cross(out, next - position) > T(0.8) * speed);
            position = next;
            REQUIRE((side * (length(from_spine(position)) - 5 * s) - thickness) / (s / 2) > T(0.995));
        }
    }
}

TEST_CASE_TEMPLATE("regions and nearest see the curve of an arc, and neither its chord nor its centre", T, float,
                   double) {
    for (const double scale : scales) {
        const T s = static_cast<T>(scale);
        World<T> world;
        world.add_arc({.radius = 5 * s, .sweep = T(test::pi)});
        CHECK(count_in_circle(world, {}, 4 * s) == 0);
        CHECK(count_in_circle(world, {}, 6 * s) == 1);
        CHECK(count_in_circle(world, {0, -5 * s}, s) == 0);
        CHECK(count_in_box<T>(world, {-3 * s, -9 * s}, {3 * s, 3 * s}) == 0);
        CHECK(count_in_box<T>(world, {-4 * s, -9 * s}, {4 * s, 4 * s}) == 1);
        CHECK(count_in_box<T>(world, {-9 * s, -9 * s}, {9 * s, 9 * s}) == 1);
        CHECK(world.nearest({0, s}, 9 * s).value().point == near({0, 5 * scale}, 1e-4 * scale));
        CHECK(world.nearest({s, -3 * s}, 9 * s).value().distance == near(5 * scale, 1e-4 * scale));
    }
}

TEST_CASE_TEMPLATE("a ball that crosses a ring has two stays, whichever of them is the sensor", T, float, double) {
    for (const double scale : scales)
        for (const bool ring_senses : {true, false})
            for (const T spin : {T(0), T(5000)}) {
                const T s = static_cast<T>(scale);
                test::Fixture<T> scene;
                scene.world.add_arc({.radius = 5 * s}, {.angular_velocity = spin, .sensor = ring_senses});
                scene.world.add_circle(
                    {.position = {-10 * s, 0}, .radius = s, .velocity = {1200 * s, 0}, .sensor = !ring_senses});
                scene.step();
                REQUIRE(scene.events.order == "exex");
                CHECK(scene.events.enters[0].time == near(4.0 / 1200, 1e-6));
                CHECK(scene.events.exits[0].time == near(6.0 / 1200, 1e-6));
                CHECK(scene.events.enters[1].time == near(14.0 / 1200, 1e-6));
                CHECK(scene.events.exits[1].time == near(16.0 / 1200, 1e-6));
                CHECK(scene.events.enters[1].point == near({5 * scale, 0}, 1e-3 * scale));
            }
}

TEST_CASE_TEMPLATE("an arc that turns past a ball gives one stay for its ends and its face", T, float, double) {
    for (const double scale : scales)
        for (const double spin : {2.0, 200.0}) {
            const T s = static_cast<T>(scale);
            test::Fixture<T> scene;
            scene.world.add_arc({.radius = 5 * s, .sweep = 1}, {.angular_velocity = T(spin), .sensor = true});
            scene.world.add_circle({.position = polar<T>(5 * scale, 2), .radius = s / 2, .mass = 0});
            const double dt = 1.0 / 60;
            double stay = 0;
            for (double time = 0; time < 3 / spin; time += dt) {
                const std::size_t enters = scene.events.enters.size();
                const std::size_t exits = scene.events.exits.size();
                scene.step(dt);
                if (scene.events.enters.size() > enters) stay -= time + double(scene.events.enters.back().time);
                if (scene.events.exits.size() > exits) stay += time + double(scene.events.exits.back().time);
            }
            CHECK(scene.events.order == "ex");
            CHECK(stay * spin == near(1 + 4 * std::asin(0.05), 1e-3));
        }
}
