// drag_to brings a circle to its target as fast as the force allows, and what is in the way stops it.
#include "physics/rigs.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

using namespace test;

namespace {

// An air hockey table in metres. The mouse moves at `speed` to where the mallet would touch the rail, but for the puck.
template <class T> void check_mallet_pins_puck(double mass, double speed, double force) {
    constexpr double rail = 0.5;
    constexpr double puck_radius = 0.032;
    constexpr double mallet_radius = 0.048;
    INFO("mass ", mass, ", speed ", speed, ", force ", force);
    PlacedWorld<T> scene = unplaced<T>(Gravity::off);
    scene.add_chain({{-rail, -1}, {rail, -1}, {rail, 1}, {-rail, 1}}, true, {.restitution = 0.9});
    const BodyId puck = scene.add_circle(
        {.position = {0.4, 0}, .radius = puck_radius, .mass = 0.018, .restitution = 0.9, .linear_damping = 0.1});
    const BodyId mallet =
        scene.add_circle({.position = {0.2, 0}, .radius = mallet_radius, .mass = mass, .restitution = 0.8});
    scene.before_step = [&] {
        scene.drag_to(mallet, {std::min(0.2 + speed * (scene.time + frame), rail - mallet_radius), 0}, force);
    };

    // In the puck's radii.
    const auto in_mallet = [&] {
        return (puck_radius + mallet_radius - (scene.position(puck).x - scene.position(mallet).x)) / puck_radius;
    };
    const auto in_rail = [&] { return (scene.position(puck).x + puck_radius - rail) / puck_radius; };
    Greatest deepest_in_mallet;
    Greatest deepest_in_rail;
    scene.run(2, [&] {
        deepest_in_mallet.see(in_mallet());
        deepest_in_rail.see(in_rail());
    });
    CHECK(deepest_in_mallet.value < 0.1);
    CHECK(deepest_in_rail.value < 0.1);
    CHECK(in_mallet() + in_rail() > -0.02);
    CHECK(fastest_circle(scene) < 0.001);
    CHECK(scene.hits.size() < 20);
}

// A ball is dragged from `height` to a target that goes down at `speed`, and stops 1 below a floor.
template <class T> void check_rests_on_floor(PlacedWorld<T>& scene, double height, double speed, double force) {
    INFO("height ", height, ", speed ", speed, ", force ", force);
    scene.restart();
    scene.add_line(Line::horizontal(0));
    const BodyId ball = scene.add_circle({.position = {0, height}, .restitution = 1});
    scene.before_step = [&scene, ball, height, speed, force] {
        scene.drag_to(ball, {0, std::max(height - speed * scene.time, -1.0)}, force);
    };
    scene.run(2);
    scene.hits.clear();
    Greatest fastest;
    scene.run(1, [&] { fastest.see(scene.speed(ball)); });
    CHECK(fastest.value < 0.01);
    CHECK(scene.hits.empty());
    CHECK(scene.position(ball).y == near(0.5, 0.05));
}

// The target starts at the origin, and moves along x at speed 5.
template <class T> void drag_steadily(PlacedWorld<T>& scene, BodyId ball, double force) {
    scene.before_step = [&scene, ball, force] { scene.drag_to(ball, {5 * scene.time, 0}, force); };
}

constexpr Joint slack_leash{.length = 100, .rope = true};

} // namespace

// At full force each way, the journey would take 0.447 s.
TEST_CASE_TEMPLATE("a dragged ball arrives about as soon as the force allows, with no overshoot", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double mass : {1.0, 40.0}) {
            CAPTURE(mass);
            const Vec way = mass == 1 ? Vec{1, 0} : scene.random.direction();
            scene.restart();
            const BodyId ball = scene.add_circle({.mass = mass});
            scene.before_step = [&] { scene.drag_to(ball, way * 5.0, 100 * mass); };
            scene.run(0.1);
            CHECK(scene.velocity(ball) == near(way * 10.0, 0.001));

            Greatest overshoot;
            scene.run(0.4, [&] { overshoot.see(dot(scene.position(ball), way) - 5); });
            CHECK(overshoot.value < 0.01);
            CHECK(scene.position(ball) == near(way * 5.0, 0.01));

            Greatest miss;
            scene.run(1.5, [&] { miss.see(length(scene.position(ball) - way * 5.0)); });
            CHECK(miss.value < 0.01);
        }
    });
}

TEST_CASE_TEMPLATE("a heavy load is dragged by the light end of its chain", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        constexpr Vec target{0, 2};
        constexpr double weight = 119 * g;
        const BodyId end = scene.add_circle({.radius = 0.05, .mask = 0});
        const BodyId load = add_links(scene, places_in_line(19, {0, -0.2}), 100, {.b = end, .length = 0.2}).back();
        scene.before_step = [&] { scene.drag_to(end, target, 10 * weight); };
        scene.run(3);
        Greatest miss;
        scene.run(2, [&] { miss.see(length(scene.position(end) - target)); });
        CHECK(miss.value < 0.01);
        CHECK(length(scene.position(load) - target) == near(3.8, 0.01));
    });
}

TEST_CASE_TEMPLATE("a dragged mallet pins a puck on the rail, and both stop", T, float, double) {
    for (const double mass : {0.1, 0.5, 2.0}) {
        for (const double speed : {0.3, 2.0, 8.0}) {
            for (const double force : {5.0, 20.0, 100.0}) check_mallet_pins_puck<T>(mass, speed, force);
        }
    }
}

TEST_CASE_TEMPLATE("a drag that is weaker than a ball's weight only slows its fall, for one step", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId ball = scene.add_circle({.mass = 2});
        scene.before_step = [&] { scene.drag_to(ball, {0, 5}, 12); };
        scene.run(1);
        CHECK(scene.velocity(ball) == near({0, -4}, 0.001));
        scene.before_step = {};
        scene.run(1);
        CHECK(scene.velocity(ball) == near({0, -4 - g}, 0.001));
    });
}

TEST_CASE_TEMPLATE("a rope stops a dragged ball, and bears the whole force", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const Tethered ball = add_tethered(scene, {.position = {0.5, 0}}, {.length = 2, .rope = true});
        scene.before_step = [&] { scene.drag_to(ball.bob, {5, 0}, 100); };
        CHECK(run_rig(scene, 1, 0).worst_link < 0.001);
        CHECK(scene.position(ball.bob) == near({2, 0}, 0.001));
        CHECK(scene.speed(ball.bob) < 0.001);
        CHECK(scene.tension(ball.joint) == near_relative(100, 0.01));
    });
}

TEST_CASE_TEMPLATE("a bouncy ball comes to rest on a wall that its target is behind", T, float, double) {
    for (const Gravity gravity : {Gravity::off, Gravity::on}) {
        CAPTURE(gravity);
        PlacedWorld<T> scene = unplaced<T>(gravity);
        for (const double force : {1e3, 1e4}) {
            for (const double speed : {5.0, 40.0, 1000.0}) {
                for (const double height : {2.0, 3.1, 3.4}) check_rests_on_floor(scene, height, speed, force);
            }
        }
    }
}

TEST_CASE_TEMPLATE("a steadily dragged ball strikes a lighter or equal one as a free ball would", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double mass : {0.1, 1.0}) {
            for (const double restitution : {0.5, 1.0}) {
                INFO("mass ", mass, ", restitution ", restitution);
                scene.restart();
                const BodyId struck = scene.add_circle({.position = {3.03, 0}, .mass = mass});
                drag_steadily(scene, scene.add_circle({.restitution = restitution}), 1000);
                while (scene.hits.empty() && scene.time < 1) scene.step();
                CHECK(scene.velocity(struck) == near({(1 + restitution) * 5 / (1 + mass), 0}, 0.005));
            }
        }
    });
}

TEST_CASE_TEMPLATE("a dragged ball on a slack rope does not sink into a heavy ball", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::off);
    for (const double restitution : {0.0, 0.5, 1.0}) {
        for (const double force : {1e3, 1e5}) {
            INFO("restitution ", restitution, ", force ", force);
            scene.restart();
            const BodyId heavy = scene.add_circle({.position = {2.03, 0}, .mass = 20, .restitution = restitution});
            const BodyId ball = add_tethered(scene, {.restitution = restitution}, slack_leash).bob;
            drag_steadily(scene, ball, force);
            Greatest overlap;
            scene.run(1, [&] { overlap.see(1 - (scene.position(heavy).x - scene.position(ball).x)); });
            CHECK(overlap.value < 0.1);
        }
    }
}

TEST_CASE_TEMPLATE("a dragged ball on a slack rope has the speed of its steady target", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double force : {1e3, 1e5}) {
            CAPTURE(force);
            scene.restart();
            const BodyId ball = add_tethered(scene, {}, slack_leash).bob;
            drag_steadily(scene, ball, force);
            scene.run(0.5);
            Greatest error;
            scene.run(0.5, [&] { error.see(length(scene.velocity(ball) - Vec{5, 0})); });
            CHECK(error.value < 0.05);
        }
    });
}

TEST_CASE_TEMPLATE("a strong drag holds a light handle still while a heavy load whirls round it", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    for (const double mass : {20.0, 100.0}) {
        for (const double force : {1e5, 1e6}) {
            INFO("mass ", mass, ", force ", force);
            scene.restart();
            const BodyId handle = scene.add_circle({.radius = 0.2});
            const BodyId load =
                add_tethered(scene, {.position = {0, -2}, .radius = 0.2, .mass = mass}, {.b = handle}).bob;
            scene.before_step = [&] { scene.drag_to(handle, {std::min(20 * scene.time, 5.0), 0}, force); };
            scene.run(2);
            Greatest miss;
            Greatest load_speed;
            scene.run(3, [&] {
                miss.see(length(scene.position(handle) - Vec{5, 0}));
                load_speed.see(scene.speed(load));
            });
            CHECK(miss.value < 0.02);
            CHECK(load_speed.value > 2);
        }
    }
}

TEST_CASE_TEMPLATE("a copy of a dragged, bouncing rig takes the same step as the original", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    for (const double force : {30.0, 300.0, 3000.0}) {
        CAPTURE(force);
        scene.restart();
        scene.add_line(Line::horizontal(0));
        scene.add_circle({.position = {1, 0.5}});
        const BodyId handle = scene.add_circle({.position = {0, 3}});
        add_tethered(scene, {.position = {2, 3}}, {.b = handle});
        for (int step = 0; step < 240; ++step) {
            CAPTURE(step);
            PlacedWorld<T> copy = scene;
            for (PlacedWorld<T>* each : {&scene, &copy}) {
                each->drag_to(handle, {4 * std::sin(0.05 * step), 2 + 3 * std::cos(0.08 * step)}, force);
                each->step();
            }
            REQUIRE(copy.world.hash() == scene.world.hash());
        }
        CHECK(!scene.hits.empty());
    }
}
