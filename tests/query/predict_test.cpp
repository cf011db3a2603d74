// The aim line, against the step that it foretells.
#include "query/shape.hpp"
#include "support/support.hpp"

using carom::BodyId;
using carom::CircleBody;
using carom::LineBody;
using carom::Path;
using carom::Vec2;
using test::Fixture;
using test::near;
using test::widen;

namespace {

constexpr double radius = 0.25;

// Shoots `ball` about a box with cut corners, for as many whole steps as its first ten bounces take.
template <class T> void check_against_step(Vec2<T> gravity, CircleBody<T> ball, double speed) {
    test::Random random(1);
    std::size_t bounces = 0;
    for (int shot = 0; shot < 12; ++shot) {
        CAPTURE(shot);
        Fixture<T> f({.gravity = gravity});
        f.world.add_line(LineBody<T>::horizontal(-3, {.tag = 1}));
        f.world.add_line({.a = {-5, 3}, .b = {5, 3}, .radius = 0.125, .tag = 2});
        f.world.add_chain({{-4, -4}, {-4, 2}, {-2, 4}}, false, {.tag = 3});
        f.world.add_line(LineBody<T>::vertical(4, {.restitution = 0.875, .tag = 4}));
        ball.radius = radius;
        ball.position = random.point<T>(-2, 2);
        const BodyId id = f.world.add_circle(ball);
        const Vec2<T> velocity = random.direction<T>(speed);

        const Path<T> longest = f.world.predict(id, velocity, 8, 11);
        const double seconds = longest.bounces.size() > 10 ? static_cast<double>(longest.bounces[10].time) : 8;
        const int steps = static_cast<int>(seconds * 60) - 1;
        const std::uint64_t hash = f.world.hash();
        const Path<T> path = f.world.predict(id, velocity, static_cast<T>(steps / 60.0), 100);
        CHECK(f.world.hash() == hash);
        REQUIRE(path.points.size() >= 2);
        CHECK(path.points.front() == ball.position);

        f.world.set_velocity(id, velocity);
        std::vector<double> times;
        double furthest_from_line = 0;
        for (int step = 0; step < steps; ++step) {
            f.step();
            while (times.size() < f.events.hits.size())
                times.push_back(step / 60.0 + static_cast<double>(f.events.hits[times.size()].time));
            double gap = HUGE_VAL;
            for (std::size_t i = 1; i < path.points.size(); ++i) {
                const test::Shape leg{widen(path.points[i - 1]), widen(path.points[i])};
                gap = std::min(gap, leg.gap(widen(f.world.position(id))));
            }
            furthest_from_line = std::max(furthest_from_line, gap);
        }
        CHECK(furthest_from_line < 0.25 * radius);
        CHECK(path.points.back() == near(f.world.position(id), 0.01 * radius));
        CHECK(path.end_velocity == near(f.world.velocity(id), 1e-3 * speed));
        REQUIRE(path.bounces.size() == times.size());
        for (std::size_t i = 0; i < times.size(); ++i) {
            const carom::Bounce<T>& bounce = path.bounces[i];
            const carom::Hit<T>& hit = f.events.hits[i];
            CHECK((bounce.body == hit.b && bounce.tag == hit.b_tag));
            CHECK(bounce.time == near(times[i], 1e-3));
            CHECK(bounce.point == near(hit.point, 0.01 * radius));
            CHECK(bounce.normal == near(-hit.normal, 1e-3));
            CHECK(bounce.center == near(bounce.point + bounce.normal * radius, 1e-3));
        }
        bounces += times.size();
    }
    CHECK(bounces > 60);
}

} // namespace

TEST_CASE_TEMPLATE("predict ends where step does: in free flight", T, float, double) {
    check_against_step<T>({}, {}, 30);
}

TEST_CASE_TEMPLATE("predict ends where step does: under gravity", T, float, double) {
    check_against_step<T>({0, -5}, {.gravity_scale = 2}, 15);
}

TEST_CASE_TEMPLATE("predict ends where step does: with table friction", T, float, double) {
    check_against_step<T>({}, {.restitution = 0.9375, .deceleration = 2}, 18);
}

TEST_CASE_TEMPLATE("predict ends where step does: with damping, friction and spin", T, float, double) {
    check_against_step<T>({0, -2}, {.angular_velocity = 20, .friction = 0.0625, .linear_damping = 0.125}, 25);
}

TEST_CASE_TEMPLATE("predict stops at the bounce that it may not take", T, float, double) {
    carom::World<T> world;
    world.add_line(LineBody<T>::vertical(2.5));
    world.add_line(LineBody<T>::vertical(-2.5));
    const BodyId ball = world.add_circle({});
    const Path<T> three = world.predict(ball, {4, 0}, 10, 3);
    CHECK(three.bounces.size() == 3);
    CHECK(three.bounces.back().time == near(2.5, 1e-3));
    CHECK(std::abs(three.points.back().x) == near(2, 1e-3));
    CHECK(world.predict(ball, {4, 0}, 10, 0).points.back() == near({2, 0}, 1e-3));

    const Path<T> instant = world.predict(ball, {4, 0}, 0, 3);
    CHECK(instant.points.back() == Vec2<T>{});
    CHECK(instant.end_velocity == Vec2<T>{4, 0});
}

TEST_CASE_TEMPLATE("predict holds all else still, and passes what the ball would pass", T, float, double) {
    carom::World<T> world;
    const BodyId ball = world.add_circle({.mask = 5, .sense_mask = 4});
    world.add_circle({.position = {2, 0}, .sensor = true});
    world.add_circle({.position = {3, 0}, .active = false});
    world.add_circle({.position = {4, 0}, .category = 2});
    world.add_circle({.position = {5, 0}, .mask = 2});
    world.add_circle({.position = {6, 0}, .category = 4});
    world.add_line({.a = {7, 1}, .b = {7, -1}, .one_way = true});
    const BodyId target = world.add_circle({.position = {11, 0}, .velocity = {0, 50}});
    const Path<T> path = world.predict(ball, {10, 0}, 1.125, 5);
    REQUIRE(path.bounces.size() == 1);
    CHECK(path.bounces[0].body == target);
    CHECK(path.bounces[0].center == near({10, 0}, 1e-3));
    CHECK(path.bounces[0].time == near(1, 1e-4));
}

TEST_CASE_TEMPLATE("predict never takes a dead ball through the floor", T, float, double) {
    carom::World<T> world({.gravity = {0, -10}});
    world.add_line(LineBody<T>::horizontal(0));
    for (const T restitution : {T{0}, T{0.5}}) {
        const BodyId ball = world.add_circle({.position = {0, 2}, .restitution = restitution});
        const Path<T> path = world.predict(ball, {1, 0}, 20, 1'000'000);
        CHECK(path.bounces.size() < 100);
        CHECK(std::all_of(path.points.begin(), path.points.end(), [](Vec2<T> p) { return p.y > T{0.45F}; }));
        CHECK(path.points.back().y == near(0.5, 0.02));
        world.remove(ball);
    }
}

TEST_CASE_TEMPLATE("predict keeps a resting ball on its one-way line, and drops one that is passing through", T, float,
                   double) {
    // Soft, so that the ball lies deeper than a new one may.
    carom::World<T> world({.gravity = {0, -100}, .substep_budget = 5});
    world.add_line({.a = {-50, 0}, .b = {50, 0}, .one_way = true});
    const BodyId resting = world.add_circle({.position = {0, T(0.1)}, .radius = T(0.05), .restitution = 0});
    world.step(2);
    REQUIRE(world.position(resting).y < T(0.049));
    const BodyId passing = world.add_circle({.position = {-9, world.position(resting).y / 2}, .radius = T(0.05)});
    CHECK(world.predict(resting, {3, 0}, 1, 5).points.back() == near({3, 0.05}, 0.005));
    CHECK(world.predict(resting, {3, 0}, 1, 5).bounces.empty());
    CHECK(world.predict(passing, {3, 0}, 1, 5).points.back().y < -10);
}

TEST_CASE_TEMPLATE("predict ends where step does: rolling over hills and a conveyor", T, float, double) {
    test::Random random(2);
    for (const T size : {T(0.008), T(0.5), T(12)})
        for (int putt = 0; putt < 6; ++putt) {
            INFO("radius ", size, ", putt ", putt);
            const T gravity = size > 1 ? 1000 : 10;
            carom::World<T> world({.gravity = {0, -gravity}});
            std::vector<Vec2<T>> ground;
            for (int i = -100; i <= 100; ++i)
                ground.push_back(Vec2<T>{static_cast<T>(i), static_cast<T>(i * i / 200.0 - std::cos(i / 6.0))} * size);
            const T speed = std::sqrt(gravity * size);
            world.add_chain(std::span<const Vec2<T>>(ground), false,
                            {.friction = T(0.5), .surface_speed = putt % 2 == 0 ? 0 : speed});
            const BodyId ball = world.add_circle({.position = {0, size},
                                                  .radius = size,
                                                  .restitution = T(0.2),
                                                  .rolling_resistance = T(0.02),
                                                  .angular_deceleration = 1});
            const Vec2<T> velocity{speed * random.uniform<T>(1, 5), 0};
            const Path<T> path = world.predict(ball, velocity, 2, 1000);
            world.set_velocity(ball, velocity);
            for (int step = 0; step < 120; ++step) world.step(T(1) / 60);
            CHECK(path.points.back() == near(world.position(ball), 0.05 * static_cast<double>(size)));
        }
}

TEST_CASE_TEMPLATE("predict gives the velocity with which the ball arrives at the bounce that it may not take", T,
                   float, double) {
    carom::World<T> world({.gravity = {0, -10}});
    world.add_line(LineBody<T>::vertical(1));
    world.add_line(LineBody<T>::vertical(-1));
    const BodyId ball = world.add_circle({});
    for (int bounces = 0; bounces < 6; ++bounces) {
        const double time = (0.5 + bounces) / 200;
        CHECK(world.predict(ball, {200, 0}, 1, bounces).end_velocity ==
              near({bounces % 2 == 0 ? 200.0 : -200.0, -10 * time}, 1e-3));
    }
}

TEST_CASE_TEMPLATE("predict meets a far circle in a crowd once, and that is then out of the way", T, float, double) {
    carom::World<T> world;
    for (int i = 0; i < 200; ++i) world.add_circle({.position = {static_cast<T>(i), 2}});
    const BodyId target = world.add_circle({.position = {150, 0}, .mass = 3});
    const BodyId wall = world.add_line(LineBody<T>::vertical(100, {.category = 2}));
    const BodyId ball = world.add_circle({.position = {101, 0}});
    const Path<T> path = world.predict(ball, {48, 0}, 9, 9);
    REQUIRE(path.bounces.size() == 2);
    CHECK((path.bounces[0].body == target && path.bounces[1].body == wall));
    CHECK(path.end_velocity == near({24, 0}, 1e-3));
}
