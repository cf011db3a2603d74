// A circle on a rod keeps the period and the energy that mechanics gives it, and follows an end that moves.
#include "physics/rigs.hpp"

#include <cmath>
#include <cstddef>
#include <vector>

using namespace test;

namespace {

struct Swing {
    double period = 0; // in the first 10 s
    double drift = 0;  // of the energy at the end, as a share of the swing's
};

template <class T> Swing swing_pendulum(PlacedWorld<T>& scene, double rod, double angle, double seconds) {
    const BodyId bob =
        add_tethered(scene, {.position = hanging_at(rod, angle), .radius = rod / 10}, {.length = rod}).bob;
    const double start = rig_energy(scene, g);
    PeriodMeter meter;
    scene.run(10, [&] { meter.see(scene.time, scene.position(bob).x); });
    scene.run(seconds - 10);
    return {meter.period(), (rig_energy(scene, g) - start) / (g * rod * (1 - std::cos(angle)))};
}

} // namespace

TEST_CASE_TEMPLATE("a pendulum keeps its period, and its energy for ten minutes", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const Swing swing = swing_pendulum(scene, 1, 90 * one_degree, 600);
        CHECK(swing.period == near(2.34524, 0.0002));
        CHECK(swing.drift == near(0, 0.001));
    });
}

TEST_CASE_TEMPLATE("a pendulum from nearly upright has the long period of its rod", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        CHECK(swing_pendulum(scene, 1, 170 * one_degree, 10).period == near(4.84681, 0.001));
    });
}

TEST_CASE_TEMPLATE("a short pendulum keeps its period and its energy", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    const Swing swing = swing_pendulum(scene, 0.1, 90 * one_degree, 60);
    CHECK(swing.period == near(0.74163, 0.0003));
    CHECK(swing.drift == near(0, 0.005));
}

TEST_CASE_TEMPLATE("a ball that whirls on a rod keeps its speed and its distance", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double speed : {10.0, 300.0}) {
            CAPTURE(speed);
            scene.restart();
            const BodyId bob =
                add_tethered(scene, {.position = {1, 0}, .radius = 0.1, .velocity = {0, speed}}, {.length = 1}).bob;
            CHECK(run_rig(scene, 10, 0).worst_link < 1e-4);
            CHECK(scene.speed(bob) == near_relative(speed, 0.001));
        }
    });
}

TEST_CASE_TEMPLATE("a double pendulum keeps its energy", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        constexpr double whole_fall = 30;
        add_links(scene, places_in_line(2, {1, 0}), 1, {.length = 1});
        const RigRecord record = run_rig(scene, 60, g);
        CHECK(record.final_gain / whole_fall == near(0, 0.0005));
        CHECK(record.gain / whole_fall < 0.0005);
        CHECK(record.worst_link < 1e-4);
    });
}

TEST_CASE_TEMPLATE("a ball that is towed across its rod circles the point that tows it", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        constexpr Vec tow{10, 0};
        const BodyId point = scene.add_circle(tow_point({0, 0}, tow));
        const BodyId bob = add_tethered(scene, {.position = {0, -1}, .radius = 0.1}, {.b = point, .length = 1}).bob;
        scene.run(10);
        CHECK(length(scene.velocity(bob) - tow) == near_relative(10, 0.005));
        CHECK(length(scene.position(bob) - scene.position(point)) == near(1, 0.001));
        CHECK(scene.velocity(point) == near(tow, 1e-5));
    });
}

TEST_CASE_TEMPLATE("a braced square spins on, and its rods share the load", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        constexpr double spin = 5;
        const double inward_force = spin * spin * std::sqrt(0.5);
        std::vector<BodyId> balls;
        for (const Vec corner : corners<double>({-0.5, -0.5}, {0.5, 0.5}))
            balls.push_back(scene.add_circle({.position = corner, .radius = 0.1, .velocity = perp(corner) * spin}));
        std::vector<JointId> sides(4);
        for (std::size_t i = 0; i < 4; ++i) sides[i] = scene.add_joint({.a = balls[i], .b = balls[(i + 1) % 4]});
        const std::vector<JointId> braces{scene.add_joint({.a = balls[0], .b = balls[2]}),
                                          scene.add_joint({.a = balls[1], .b = balls[3]})};
        const double start = rig_energy(scene);
        const RigRecord record = run_rig(scene, 20, 0);
        CHECK(record.final_gain / start == near(0, 0.001));
        CHECK(record.worst_link < 1e-4);

        // One rod is redundant, so only the sum at each corner is determined. But none need push.
        for (std::size_t i = 0; i < 4; ++i) {
            const double side = scene.tension(sides[i]);
            const double brace = scene.tension(braces[i % 2]);
            CHECK((side + scene.tension(sides[(i + 3) % 4])) * std::sqrt(0.5) + brace ==
                  near_relative(inward_force, 0.01));
            CHECK(side > -0.01 * inward_force);
            CHECK(brace > -0.01 * inward_force);
        }
    });
}

TEST_CASE_TEMPLATE("a joint of no length pins a wheel to the world, and lets it spin", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        constexpr Vec axle{1, 2};
        const Tethered wheel =
            add_tethered(scene, {.position = axle, .velocity = {3, 1}, .angular_velocity = 4}, {.anchor = axle});
        Greatest wander;
        scene.run(1, [&] { wander.see(length(scene.position(wheel.bob) - axle)); });
        CHECK(scene.tension(wheel.joint) == near_relative(g, 0.001));

        const BodyId shot =
            scene.add_circle({.position = axle - Vec{1.55, 0}, .velocity = {10, 0}, .gravity_scale = 0});
        scene.run(1, [&] { wander.see(length(scene.position(wheel.bob) - axle)); });
        CHECK(scene.velocity(shot) == near({-10, 0}, 0.001));
        CHECK(wander.value < 1e-4);
        CHECK(scene.angular_velocity(wheel.bob) == near(4, 1e-4));
    });
}

TEST_CASE_TEMPLATE("two circles that are pinned together move as one", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const BodyId light = scene.add_circle({.velocity = {4, 0}});
        const BodyId heavy = add_tethered(scene, {.velocity = {0, 4}, .mass = 3}, {.b = light}).bob;
        scene.run(1);
        CHECK(scene.velocity(light) == near({1, 3}, 0.001));
        CHECK(scene.velocity(heavy) == near({1, 3}, 0.001));
        CHECK(scene.position(heavy) == near({1, 3}, 0.001));
        CHECK(scene.position(light) == near(scene.position(heavy), 1e-4));
    });
}
