// What turns a hinge from within: its spring, damping, weight, stops and motor, and rotate_to.
#include "support/placed_world.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

using namespace test;

namespace {

Line spinning_plank(const carom::Hinge<double>& hinge, double spin) {
    Line line = plank(hinge);
    line.angular_velocity = spin;
    return line;
}

constexpr carom::Hinge<double> flipper_hinge{.inertia = 0.75, .min_angle = -0.5, .max_angle = 0.5, .max_torque = 3000};

// The velocity of a ball that lay against a post on a lowered flipper, until the post went and the flipper was fired.
template <class T> Vec cradled_shot(PlacedWorld<T>& scene, double steps_a_second) {
    scene.restart();
    scene.dt = 1 / steps_a_second;
    const BodyId flipper = scene.add_line({.b = {1.5, 0}, .radius = 0.05, .angle = -0.5, .hinge = flipper_hinge});
    const auto on_flipper = [](double along) { return turned({along, 0.15}, heading(-0.5)); };
    const BodyId ball = scene.add_circle({.position = on_flipper(0.8), .radius = 0.1, .restitution = 0});
    const BodyId post = scene.add_circle({.position = on_flipper(1), .radius = 0.1, .mass = 0});
    scene.run(0.5);
    scene.world.remove(post);
    scene.before_step = [&] { scene.rotate_to(flipper, 0.5, 40); };
    scene.run(0.1);
    scene.before_step = {};
    CHECK(scene.angle(flipper) == near(0.5, 0.001));
    return scene.velocity(ball);
}

} // namespace

TEST_CASE_TEMPLATE("a sprung gate swings at its own frequency, and keeps its energy for a minute", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        constexpr double stiffness = 4 * pi * pi;
        for (const double rest_angle : {0, -2}) {
            CAPTURE(rest_angle);
            scene.restart();
            Line line = spinning_plank({.inertia = 1, .stiffness = stiffness, .rest_angle = rest_angle}, 1);
            line.angle = rest_angle;
            const BodyId gate = scene.add_line(line);
            scene.run(1.25);
            CHECK(scene.angle(gate) - rest_angle == near(0.15915, 0.0005));
            scene.run(58.75);
            const double twist = scene.angle(gate) - rest_angle;
            const double spin = scene.angular_velocity(gate);
            CHECK((spin * spin + stiffness * twist * twist) / 2 == near_relative(0.5, 0.0005));
        }
    });
}

TEST_CASE_TEMPLATE("damping slows a hinge exponentially, whatever its inertia", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double inertia : {0.1, 40.0}) {
            CAPTURE(inertia);
            scene.restart();
            const BodyId wheel = scene.add_line(spinning_plank({.inertia = inertia, .damping = 0.5}, 3));
            scene.run(2);
            CHECK(scene.angular_velocity(wheel) == near_relative(3 * std::exp(-1), 0.002));
            CHECK(scene.angle(wheel) == near_relative(6 * (1 - std::exp(-1)), 0.005));
        }
    });
}

TEST_CASE_TEMPLATE("a hinge with an imbalance swings as a pendulum", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        // A rod of mass 3 and length 2, hung by its end and let go from level. A swing of 90 degrees takes 1.18034
        // times as long as a small one.
        const BodyId rod =
            scene.add_line({.b = {0, -2}, .angle = pi / 2, .hinge = {.inertia = 4, .imbalance = {0, -3}}});
        const double period = 1.18034 * 2 * pi * std::sqrt(4 / (3 * g));

        std::vector<double> passes; // the times at which it hangs straight down
        double angle_before = pi / 2;
        double time_before = 0;
        scene.run(10 * period, [&] {
            const double angle = scene.angle(rod);
            if ((angle > 0) != (angle_before > 0))
                passes.push_back(std::lerp(time_before, scene.time, angle_before / (angle_before - angle)));
            angle_before = angle;
            time_before = scene.time;
        });
        REQUIRE(passes.size() == 20);
        CHECK((passes[18] - passes[0]) / 9 == near_relative(period, 0.002));
        const double swing_energy = 2 * std::pow(scene.angular_velocity(rod), 2) + 3 * g * (1 - std::cos(angle_before));
        CHECK(swing_energy == near_relative(3 * g, 0.005));
    });
}

TEST_CASE_TEMPLATE("a motor of speed 0 is friction, which stops a hinge at a steady rate", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const BodyId wheel = scene.add_line(spinning_plank({.inertia = 2, .max_torque = 4}, 3));
        scene.run(1);
        CHECK(scene.angular_velocity(wheel) == near(1, 0.001));
        scene.run(2);
        CHECK(scene.angular_velocity(wheel) == near(0, 1e-6));
        CHECK(scene.angle(wheel) == near(2.25, 0.01));
        CHECK(scene.world.asleep(wheel));
    });
}

TEST_CASE_TEMPLATE("a hinge stops dead on either stop, at any speed", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double spin : {2, -2, 500, -500}) {
            CAPTURE(spin);
            scene.restart();
            const BodyId gate =
                scene.add_line(spinning_plank({.inertia = 1, .min_angle = -0.25, .max_angle = 0.75}, spin));
            double past_a_stop = 0;
            scene.run(1, [&] { past_a_stop = std::max(past_a_stop, std::abs(scene.angle(gate) - 0.25) - 0.5); });
            CHECK(past_a_stop < 0.001);
            CHECK(scene.angle(gate) == near(spin > 0 ? 0.75 : -0.25, 0.001));
            CHECK(scene.angular_velocity(gate) == near(0, 0.001));
        }
    });
}

TEST_CASE_TEMPLATE("a motor speeds a hinge up with its whole torque, and then holds its speed", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const BodyId wheel = scene.add_line(plank({.inertia = 2, .motor_speed = 10, .max_torque = 4}));
        scene.run(1);
        CHECK(scene.angular_velocity(wheel) == near(2, 0.001));
        scene.run(5);
        CHECK(scene.angular_velocity(wheel) == near(10, 0.001));
    });
}

TEST_CASE_TEMPLATE("a motor holds a load under its torque, and yields to one over it", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const auto spin_under = [&](double mass) {
            scene.restart();
            const BodyId shelf = scene.add_line(plank({.inertia = 1, .max_torque = 15}));
            scene.add_circle(ball_on_plank(1.5, mass));
            scene.run(0.5);
            return scene.angular_velocity(shelf);
        };
        CHECK(spin_under(0.9) == near(0, 0.001));
        CHECK(spin_under(1.1) == near_relative(-0.216, 0.05));
    });
}

TEST_CASE_TEMPLATE("no ball passes through a flipper that swings at it", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        carom::Hinge<double> fired = flipper_hinge;
        fired.motor_speed = 40;
        for (int run = 0; run < 200; ++run) {
            CAPTURE(run);
            scene.restart();
            Random& random = scene.random;
            const BodyId flipper = scene.add_line(
                {.a = {-20, 0}, .b = {20, 0}, .radius = 0.05, .angle = -0.5, .restitution = 0.5, .hinge = fired});
            const BodyId ball = scene.add_circle({.position = {random.uniform(0.4, 1.1), random.uniform(0.3, 0.5)},
                                                  .radius = 0.1,
                                                  .velocity = {0, -random.uniform(20, 100)}});
            scene.run(0.1);
            CHECK(cross(heading(scene.angle(flipper)), scene.position(ball)) > 0);
            scene.run(0.2); // a ball that slides far out slows the stroke
            CHECK(scene.angle(flipper) == near(0.5, 0.001));
        }
    });
}

TEST_CASE_TEMPLATE("a flipper shoots a cradled ball about the same at 60 and at 1,920 steps a second", T, float,
                   double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const Vec finely = cradled_shot(scene, 1920);
        CHECK(finely.y > 20);
        CHECK(cradled_shot(scene, 60) == near(finely, 0.05 * length(finely)));
    });
}

TEST_CASE_TEMPLATE("a gate that closes on a ball stalls, and does not crush it", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        scene.add_line({.a = {-9, 0}, .b = {9, 0}});
        const BodyId gate = scene.add_line({.b = {3, 0},
                                            .radius = 0.05,
                                            .position = {0, 0.5},
                                            .angle = 0.5,
                                            .hinge = {.inertia = 1, .motor_speed = -5, .max_torque = 200}});
        scene.add_circle({.position = {2, 0.5}, .restitution = 0, .friction = 1});
        scene.run(3);
        CHECK(scene.angle(gate) == near(0.2786, 0.01)); // asin(0.55 / 2)
    });
}

TEST_CASE_TEMPLATE("rotate_to brings a hinge to its angle within its torque, and does not overshoot", T, float,
                   double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        constexpr double max_speed = 5;
        for (const double max_torque : {8, 200, 100'000}) { // the weakest needs 1 s, and never reaches that speed
            for (const double target : {1, -1}) {
                INFO("max_torque ", max_torque, ", target ", target);
                scene.restart();
                const BodyId arm = scene.add_line(plank({.inertia = 2, .max_torque = max_torque}));
                CHECK(scene.rotate_to(arm, target, max_speed));
                double overshoot = 0;
                double top_speed = 0;
                double top_torque = 0;
                double spin_before = 0;
                scene.run(max_torque < 100 ? 1.5 : 0.5, [&] {
                    const double spin = scene.angular_velocity(arm);
                    overshoot = std::max(overshoot, scene.angle(arm) / target - 1);
                    top_speed = std::max(top_speed, std::abs(spin));
                    top_torque = std::max(top_torque, 2 * std::abs(spin - spin_before) / frame);
                    spin_before = spin;
                });
                CHECK(scene.angle(arm) == near(target, 0.001));
                CHECK(overshoot < 0.001);
                CHECK(top_speed < 1.001 * max_speed);
                CHECK(top_torque < 1.001 * max_torque);

                scene.run(2);
                CHECK(scene.angle(arm) == near(target, 0.001));
                CHECK(scene.world.asleep(arm));
            }
        }
    });
}

TEST_CASE_TEMPLATE("rotate_to holds its angle until the next order, and returns to it after an overload", T, float,
                   double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const BodyId arm = scene.add_line(plank({.inertia = 1, .max_torque = 15}));
        const auto angle_after = [&](double seconds, double load) {
            scene.before_step = [&] { scene.apply_torque(arm, load); };
            scene.run(seconds);
            scene.before_step = {};
            return scene.angle(arm);
        };
        scene.rotate_to(arm, 1, 3);
        CHECK(angle_after(2, 0) == near(1, 0.001));
        CHECK(angle_after(1, -10) == near(1, 0.005));
        CHECK(angle_after(0.5, -20) - 1 == near_relative(-0.625, 0.05)); // by the 5 that is left over
        CHECK(angle_after(2, 0) == near(1, 0.001));
        scene.rotate_to(arm, -0.5, 3);
        CHECK(angle_after(2, 0) == near(-0.5, 0.001));
    });
}

TEST_CASE_TEMPLATE("a plank that rotate_to holds level gives way under a heavy ball, and comes back", T, float,
                   double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId trapdoor = scene.add_line(plank({.inertia = 1, .max_torque = 15}));
        scene.rotate_to(trapdoor, 0, 3);
        const BodyId light = scene.add_circle(ball_on_plank(1.5, 0.5));
        scene.run(1);
        CHECK(scene.angle(trapdoor) == near(0, 0.005));
        scene.world.remove(light);

        const BodyId heavy = scene.add_circle(ball_on_plank(1.5, 3));
        scene.run(0.5);
        CHECK(scene.angle(trapdoor) < -0.3);
        scene.run(3);
        CHECK(scene.position(heavy).y < -10);
        CHECK(scene.angle(trapdoor) == near(0, 0.001));
    });
}
