// A hinge and the balls on it are one machine: they swing together, stall together and share a blow.
#include "physics/measures.hpp"
#include "support/placed_world.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

using namespace test;

namespace {

// Half the range of a hinge's angle over some seconds.
template <class T> double swing(PlacedWorld<T>& scene, BodyId line, double seconds) {
    double least = scene.angle(line);
    double most = least;
    scene.run(seconds, [&] {
        least = std::min(least, scene.angle(line));
        most = std::max(most, scene.angle(line));
    });
    return (most - least) / 2;
}

// A ball lies in a right-angled cup, whose bottom is at `bottom` in the frame of its hinge.
template <class T> BodyId add_laden_cup(PlacedWorld<T>& scene, Vec bottom, const Line& like) {
    scene.add_circle({.position = turned(bottom + Vec{0, 0.1 * std::sqrt(2)}, heading(like.angle)), .radius = 0.1});
    return scene.add_chain({bottom + Vec{-0.3, 0.3}, bottom, bottom + Vec{0.3, 0.3}}, false, like);
}

// How high a ball flies when one of ten times its mass falls on the other end of a plank with stops.
template <class T> double catapult_height(PlacedWorld<T>& scene, double inertia, double drop, double dt) {
    scene.restart();
    scene.dt = dt;
    scene.add_line({.a = {-1.2, 0},
                    .b = {1.2, 0},
                    .restitution = 0,
                    .friction = 0.5,
                    .hinge = {.inertia = inertia, .min_angle = -0.4}});
    const BodyId ball = scene.add_circle({.position = {-1, 0.1}, .radius = 0.1});
    scene.add_circle({.position = {1, drop}, .radius = 0.2, .mass = 10});
    double top = 0;
    scene.run(2, [&] { top = std::max(top, scene.position(ball).y); });
    return top;
}

// The speed that a flipper gives to a ball that lies on it, `along` from its pivot.
template <class T> double flipper_shot(PlacedWorld<T>& scene, double along, double dt) {
    scene.restart();
    scene.dt = dt;
    const BodyId flipper =
        scene.add_line({.b = {0.6, 0},
                        .radius = 0.04,
                        .angle = -0.5,
                        .restitution = 0.3,
                        .friction = 0.3,
                        .hinge = {.inertia = 0.6, .min_angle = -0.5, .max_angle = 0.5, .max_torque = 2400}});
    const BodyId ball = scene.add_circle({.position = turned({along, 0.14}, heading(-0.5)), .radius = 0.1});
    scene.rotate_to(flipper, 0.5, 40);
    scene.run(0.07);
    return scene.speed(ball);
}

} // namespace

TEST_CASE_TEMPLATE("a ball on a sprung arm keeps its swing, and never gains", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId arm = add_laden_cup(
            scene, {1, 0},
            {.angle = -0.1, .restitution = 0, .friction = 0.3, .hinge = {.inertia = 0.5, .stiffness = 50}});
        const double first = swing(scene, arm, 3);
        scene.run(15);
        const double last = swing(scene, arm, 3);
        CHECK(first == near(0.1, 0.005));
        CHECK(last <= first);
        CHECK(last > 0.85 * first);
    });
}

TEST_CASE_TEMPLATE("a ball on a swing keeps its swing", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId seat = add_laden_cup(scene, {0, -1}, {.angle = 0.3, .restitution = 0, .hinge = {.inertia = 0.5}});
        scene.run(15);
        CHECK(swing(scene, seat, 3) == near(0.28, 0.02));

        // With long steps it turns by up to a third of a radian in each. It then slows, and must not speed up.
        for (const double angle : {0.3, 1.2}) {
            scene.restart();
            scene.dt = 0.11;
            const BodyId fast =
                add_laden_cup(scene, {0, -1}, {.angle = angle, .restitution = 0, .hinge = {.inertia = 0.5}});
            CHECK(swing(scene, fast, 15) <= angle);
        }
    });
}

TEST_CASE_TEMPLATE("lossless balls gain no energy from a sprung spinner", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const carom::Hinge<double> hinge{.inertia = 0.24, .stiffness = 96};
        scene.dt *= 2;
        scene.add_arc({.radius = 1});
        const BodyId spinner = scene.add_line({.a = {-0.6, 0}, .b = {0.6, 0}, .radius = 0.02, .hinge = hinge});
        for (const double x : {-0.4, -0.1, 0.2})
            scene.add_circle(
                {.position = {x, 0.5}, .radius = 0.1, .velocity = scene.random.template direction<double>(4)});
        const double before = energy(scene.circles(), 0);
        scene.run(20);
        const double in_spinner = hinge.inertia * std::pow(scene.angular_velocity(spinner), 2) / 2 +
                                  hinge.stiffness * std::pow(scene.angle(spinner), 2) / 2;
        const double share = (energy(scene.circles(), 0) + in_spinner) / before;
        CHECK(share < 1.01);
        CHECK(share > 0.85);
    });
}

// The wedge is 10 degrees, so its friction holds the ball at any torque.
TEST_CASE_TEMPLATE("a strong gate that closes on a bouncy ball stalls, falls silent and sleeps", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (const double torque : {30, 300, 1000}) {
            CAPTURE(torque);
            scene.restart();
            scene.add_line({.a = {-3, 0}, .b = {3, 0}, .restitution = 0.3, .friction = 0.5});
            const BodyId gate = scene.add_line({.b = {1, 0},
                                                .radius = 0.02,
                                                .position = {0, 0.1},
                                                .angle = 1,
                                                .restitution = 0.3,
                                                .friction = 0.5,
                                                .hinge = {.inertia = 0.33, .max_torque = torque}});
            const BodyId ball = scene.add_circle({.position = {0.7, 0.1}, .radius = 0.1});
            scene.rotate_to(gate, -0.5, 10);
            scene.run(5);
            scene.hits.clear();
            scene.run(5);
            CHECK(scene.hits.empty());
            CHECK(scene.angle(gate) == near(std::asin(0.12 / 0.7), 0.02));
            CHECK(scene.position(ball).x == near(0.7, 0.05));
            CHECK(scene.world.asleep(gate));
        }
    });
}

TEST_CASE_TEMPLATE("a catapult throws as high as with fine steps, though it reaches its stop within one", T, float,
                   double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const double dt = scene.dt;
        for (const double inertia : {0.05, 1.5}) {
            const double drop = scene.random.uniform(2.8, 3.3);
            const double fine = catapult_height(scene, inertia, drop, 0.0005);
            CHECK(fine > 2.5);
            CHECK(catapult_height(scene, inertia, drop, dt) == near(fine, 0.15 * fine));
        }
    });
}

TEST_CASE_TEMPLATE("a flipper shoots as with fine steps, near its pivot too", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const double dt = scene.dt;
        for (const double along : {0.12, 0.18, 0.24, 0.3, 0.48}) {
            CAPTURE(along);
            const double fine = flipper_shot(scene, along, 0.0001);
            CHECK(flipper_shot(scene, along, dt) == near(fine, 0.06 * fine));
        }
    });
}
