// Chains and cloth keep their length under any load, and gain no energy.
#include "physics/rigs.hpp"

#include <cmath>
#include <cstddef>
#include <vector>

using namespace test;

namespace {

// 50 joints of 0.2 from the origin, at `angle` from straight down. Returns the last link.
template <class T> BodyId add_long_chain(PlacedWorld<T>& scene, double angle, double load, bool rope = false) {
    scene.restart();
    return add_links(scene, places_in_line(50, hanging_at(0.2, angle)), load, {.length = 0.2, .rope = rope}).back();
}

// The energy that such a chain gives up between lying level and hanging.
double chain_fall(double load) { return g * 10 * (load + 24.5); }

template <class T> void check_swing_from_level(PlacedWorld<T>& scene, double load, bool rope) {
    CAPTURE(load);
    CAPTURE(rope);
    add_long_chain(scene, 90 * one_degree, load, rope);
    const RigRecord record = run_rig(scene, 20, g);
    CHECK(record.stretch < 1e-4);
    CHECK(record.gain / chain_fall(load) < rounding_gain);
}

// The chain starts as a narrow V, with its load level with the fixed point.
template <class T> void check_jerk(PlacedWorld<T>& scene) {
    constexpr double load = 1000;
    std::vector<Vec> places(50);
    Vec place{};
    for (std::size_t i = 0; i < places.size(); ++i) {
        place += heading(i < 25 ? -1.4 : 1.4) * 0.2;
        places[i] = place;
    }
    add_links(scene, places, load, {.length = 0.2});
    const RigRecord record = run_rig(scene, 10, g);
    CHECK(record.worst_link < 0.001);
    CHECK(record.gain / chain_fall(load) < rounding_gain);
}

} // namespace

TEST_CASE_TEMPLATE("a hanging chain does not stretch under a heavy load", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    for (const double load : {100.0, 1000.0}) {
        CAPTURE(load);
        add_long_chain(scene, 0.01, load);
        CHECK(run_rig(scene, 20, g).stretch < 1e-4);
    }
}

TEST_CASE_TEMPLATE("a chain that swings from level neither stretches nor gains energy", T, float, double) {
    for (const bool rope : {false, true}) {
        in_every_placement<T>(Gravity::on, [&](PlacedWorld<T>& scene) { check_swing_from_level(scene, 1000, rope); });
        PlacedWorld<T> scene = unplaced<T>(Gravity::on);
        for (const double load : {100.0, 1e5}) check_swing_from_level(scene, load, rope);
    }
}

// Its tip whips faster than a step can follow, so what it loses has no limit.
TEST_CASE_TEMPLATE("a chain with no load whips without stretching or gaining energy", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    check_swing_from_level(scene, 1, false);
}

TEST_CASE_TEMPLATE("a light chain under a heavy load swings as a plain pendulum", T, float, double) {
    constexpr double angle = 30 * one_degree;
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    const BodyId load = add_long_chain(scene, angle, 1000);
    const double start = rig_energy(scene, g);
    PeriodMeter meter;
    scene.run(60, [&] { meter.see(scene.time, scene.position(load).x); });
    const double share_lost = (start - rig_energy(scene, g)) / (chain_fall(1000) * (1 - std::cos(angle)));
    CHECK(meter.period() == near_relative(6.3665, 0.002));
    CHECK(share_lost < 0.05);
    CHECK(share_lost > -0.001);
}

TEST_CASE_TEMPLATE("a slack chain that is jerked straight holds, at any size and step", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) { check_jerk(scene); });
    for (const double scale : {0.01, 100.0}) {
        CAPTURE(scale);
        PlacedWorld<T> scene({.scale = scale, .gravity = g * scale}, Gravity::on, 0);
        check_jerk(scene);
    }
    for (const double dt : {0.04, 1.0 / 240}) {
        CAPTURE(dt);
        PlacedWorld<T> scene = unplaced<T>(Gravity::on);
        scene.dt = dt;
        check_jerk(scene);
    }
}

TEST_CASE_TEMPLATE("rods of the wrong length are put right, and gain no speed", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        std::vector<Vec> places = places_in_line(20, {0.26, 0});
        for (std::size_t i = 0; i < places.size(); i += 2) places[i].y = 0.05;
        add_links(scene, places, 1, {.length = 0.2});
        Greatest speed;
        scene.run(1, [&] { speed.see(fastest_circle(scene)); });
        CHECK(measure_joints(scene).worst_link < 0.001);
        CHECK(speed.value < 0.05);
    });
}

TEST_CASE_TEMPLATE("a cloth that hangs by two corners keeps the length of every link", T, float, double) {
    constexpr std::size_t side = 30;
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    std::vector<BodyId> knots(side * side);
    for (std::size_t i = 0; i < knots.size(); ++i) {
        const std::size_t row = i / side;
        const std::size_t column = i % side;
        const Vec place{0.2 * static_cast<double>(column), -0.2 * static_cast<double>(row)};
        const double mass = i == 0 || i == side - 1 ? 0 : 1;
        knots[i] = scene.add_circle(
            {.position = place, .radius = 0.05, .velocity = {-place.y / 2, 0}, .mass = mass, .mask = 0});
        if (column > 0) scene.add_joint({.a = knots[i], .b = knots[i - 1], .length = 0.2});
        if (row > 0) scene.add_joint({.a = knots[i], .b = knots[i - side], .length = 0.2});
    }
    CHECK(run_rig(scene, 5, g).worst_link < 0.001);
}

TEST_CASE_TEMPLATE("short ropes carry 100,000 times the mass of a link with no stretch", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    add_links(scene, places_in_line(30, hanging_at(0.1, 1)), 1e5, {.length = 0.1, .rope = true});
    CHECK(run_rig(scene, 10, g).stretch < 1e-4);
}

TEST_CASE_TEMPLATE("a long chain that tumbles freely keeps its momentum", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        BodyId last;
        for (const Vec place : places_in_line(30, {0.2, 0})) {
            const Vec velocity = Vec{1, 0} + scene.random.direction() * 3.0;
            const BodyId link = scene.add_circle({.position = place, .radius = 0.05, .velocity = velocity, .mask = 0});
            if (last) scene.add_joint({.a = link, .b = last});
            last = link;
        }
        const auto mean_velocity = [&] {
            Vec sum{};
            for (const Circle& link : scene.circles()) sum += link.velocity;
            return sum / 30.0;
        };
        const Vec start = mean_velocity();
        scene.run(5);
        CHECK(mean_velocity() == near(start, 0.001));
    });
}
