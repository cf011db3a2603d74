// Balls turn a hinged line as the laws of rigid bodies say, and it bears them whatever they weigh.
#include "physics/measures.hpp"
#include "support/placed_world.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

using namespace test;

namespace {

// At x 1.5 this plank is as hard to move as a mass of 2.
Line lossless_plank() {
    Line line = plank({.inertia = 4.5});
    line.restitution = 1;
    return line;
}

// A ball that will strike a level plank at x 1.5, late in the second frame.
Circle striker(double speed) {
    Circle ball = ball_on_plank(1.5);
    ball.position.y += 0.03 * speed;
    ball.velocity = {0, -speed};
    return ball;
}

template <class T> double spin_energy(const PlacedWorld<T>& scene, BodyId line, double inertia) {
    return inertia * std::pow(scene.angular_velocity(line), 2) / 2;
}

// What went wrong in some rooms, each of which is split by a hinged wall whose ends reach outside it.
struct RoomFaults {
    int left_the_room = 0;
    int crossed_the_wall = 0;
    double worst_gain = 0; // as a share of a room's first energy, with heights from its floor
};

template <class T> void play_split_room(PlacedWorld<T>& scene, int run, RoomFaults& faults) {
    const Vec corner{3, 3};
    Random& random = scene.random;
    const double gravity_scale = run % 4 == 0 ? 0 : 1;
    const double stop = run % 5 < 2 ? 0.4 : 0;
    const double inertia = random.log_uniform(0.1, 100);
    scene.restart();
    add_box(scene, -corner, corner);
    const BodyId wall = scene.add_line({.a = {-5, 0},
                                        .b = {5, 0},
                                        .radius = 0.05,
                                        .hinge = {.inertia = inertia, .min_angle = -stop, .max_angle = stop}});
    std::vector<BodyId> balls(8); // the first four are above the wall
    for (std::size_t i = 0; i < balls.size(); ++i) {
        balls[i] = scene.add_circle({.position = {static_cast<double>(i % 4) - 1.5, i < 4 ? 1.0 : -1.0},
                                     .radius = 0.25,
                                     .velocity = random.direction(random.log_uniform(1, 50)),
                                     .mass = random.log_uniform(1, 10),
                                     .restitution = 0.5 * (run % 3),
                                     .friction = 0.3 * (run % 2),
                                     .gravity_scale = gravity_scale});
    }
    const auto energy_now = [&] {
        std::vector<Circle> circles = scene.circles();
        for (Circle& ball : circles) ball.position.y += corner.y;
        return energy(circles, g * gravity_scale) + spin_energy(scene, wall, inertia);
    };
    const double start = energy_now();
    scene.run(5, [&] { faults.worst_gain = std::max(faults.worst_gain, energy_now() / start - 1); });
    for (std::size_t i = 0; i < balls.size(); ++i) {
        const Vec place = scene.position(balls[i]);
        if (!inside(place, -corner, corner)) ++faults.left_the_room;
        if ((cross(heading(scene.angle(wall)), place) > 0) != (i < 4)) ++faults.crossed_the_wall;
    }
}

} // namespace

TEST_CASE_TEMPLATE("a ball that strikes a plank shares its momentum with it, at any speed", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const bool as_chain : {false, true}) {
            CAPTURE(as_chain);
            const auto check_strike = [&](double speed, double rebound, double spin, double tolerance) {
                scene.restart();
                const BodyId line = as_chain ? scene.add_chain({{-2, 0}, {1, 0}, {2, 0}}, false, lossless_plank())
                                             : scene.add_line(lossless_plank());
                const BodyId ball = scene.add_circle(striker(speed));
                scene.run(2 * frame);
                CHECK(scene.velocity(ball) == near({0, rebound}, tolerance));
                CHECK(scene.angular_velocity(line) == near(spin, tolerance));
                CHECK(scene.angle(line) == near_relative(spin * (2 * frame - 0.03), 0.01));
                CHECK(scene.position(line) == near({0, 0}, 1e-6));
                REQUIRE(scene.hits.size() == 1);
                CHECK(scene.hits.front().impulse == near(speed + rebound, tolerance));
            };
            check_strike(10, 3.3333, -4.4444, 0.001);
            check_strike(200, 66.667, -88.889, 0.02);
        }
    });
}

TEST_CASE_TEMPLATE("a travelling pivot is never pushed, and strikes as a still one does", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        constexpr Vec drift{3, 2};
        Line travelling = lossless_plank();
        travelling.velocity = drift;
        Circle start = striker(10);
        start.velocity += drift;
        const BodyId line = scene.add_line(travelling);
        const BodyId ball = scene.add_circle(start);
        scene.run(0.1);
        CHECK(scene.velocity(ball) - drift == near({0, 3.3333}, 0.001));
        CHECK(scene.angular_velocity(line) == near(-4.4444, 0.001));
        CHECK(scene.velocity(line) == near(drift, 1e-5));
        CHECK(scene.position(line) == near(drift * 0.1, 1e-5));
    });
}

TEST_CASE_TEMPLATE("move_to sweeps a pivot into a ball, and the plank spins on after it stops", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const BodyId line = scene.add_line(lossless_plank());
        const BodyId ball = scene.add_circle({.position = {1.5, 0.45}, .radius = 0.25});
        constexpr Vec target{0, 10 * frame};
        scene.move_to(line, target);
        scene.run(0.1);
        CHECK(scene.velocity(ball) == near({0, 13.3333}, 0.001));
        CHECK(scene.angular_velocity(line) == near(-4.4444, 0.001));
        CHECK(scene.position(line) == near(target, 1e-5));
    });
}

TEST_CASE_TEMPLATE("a spinner in a gas keeps the energy for a minute", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        add_box(scene, Vec{-3, -3}, Vec{3, 3});
        const BodyId spinner = scene.add_line(lossless_plank());
        for (int i = 0; i < 10; ++i)
            scene.add_circle(
                {.position = {0.5 * i - 2.25, 1.5}, .radius = 0.2, .velocity = scene.random.direction(10)});
        double most_in_spinner = 0;
        scene.run(60, [&] { most_in_spinner = std::max(most_in_spinner, spin_energy(scene, spinner, 4.5)); });
        CHECK(energy(scene.circles()) + spin_energy(scene, spinner, 4.5) == near_relative(500, 0.0001));
        CHECK(most_in_spinner > 25);
    });
}

TEST_CASE_TEMPLATE("a seesaw tips toward the heavier ball", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId seesaw = scene.add_line(plank({.inertia = 4}));
        scene.add_circle(ball_on_plank(-1, 2));
        scene.add_circle(ball_on_plank(1, 1));
        scene.run(0.2);
        CHECK(scene.angular_velocity(seesaw) == near_relative(0.2857, 0.02)); // a torque of 10 on an inertia of 7
    });
}

TEST_CASE_TEMPLATE("a light seesaw bears two heavy balls, and stays level", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        BodyId seesaw;
        const auto worst_sink = [&](double mass) {
            scene.restart();
            seesaw = scene.add_line(plank({.inertia = 1}));
            const BodyId left = scene.add_circle(ball_on_plank(-1.5, mass));
            const BodyId right = scene.add_circle(ball_on_plank(1.5, mass));
            double sink = 0;
            scene.run(1, [&] { sink = std::max(sink, 0.35 - (scene.position(left).y + scene.position(right).y) / 2); });
            return sink;
        };
        CHECK(worst_sink(100) < 0.03);
        CHECK(scene.angle(seesaw) == near(0, 0.03));
        CHECK(worst_sink(10'000) < 0.08);
    });
}

TEST_CASE_TEMPLATE("a plank on its stop is as firm as a floor", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId line = scene.add_line(plank({.inertia = 1, .min_angle = 0, .max_angle = 1}));
        const BodyId ball = scene.add_circle({.position = {1.5, 2}, .radius = 0.25, .mass = 100});
        double past_the_stop = 0;
        scene.run(2, [&] { past_the_stop = std::max(past_the_stop, -scene.angle(line)); });
        CHECK(past_the_stop < 0.001);
        CHECK(scene.position(ball).y == near(0.35, 0.01));
    });
}

TEST_CASE_TEMPLATE("a weight that lands on one end of a plank throws a ball from the other", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        // If all three move as one, the speed is 100 / (11 + inertia / 1.5^2).
        const auto thrown_at = [&](double inertia) {
            scene.restart();
            scene.add_line(plank({.inertia = inertia}));
            const BodyId shot = scene.add_circle(ball_on_plank(-1.5));
            scene.add_circle({.position = {1.5, 0.55}, .radius = 0.25, .velocity = {0, -10}, .mass = 10});
            scene.run(3 * frame);
            return scene.velocity(shot).y;
        };
        CHECK(thrown_at(4) == near_relative(7.83, 0.12));
        CHECK(thrown_at(0.1) == near_relative(9.05, 0.12));
    });
}

TEST_CASE_TEMPLATE("a bucket on a hinge tilts until it and its ball hang under the pivot", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId bucket =
            scene.add_chain({{-1, -1}, {-1, -2}, {1, -2}, {1, -1}}, false,
                            {.restitution = 0, .hinge = {.inertia = 4, .damping = 2, .imbalance = {0, -2}}});
        constexpr Vec in_the_corner{0.75, -1.75};
        const BodyId ball = scene.add_circle({.position = in_the_corner, .radius = 0.25});
        scene.run(20);
        const double tilt = scene.angle(bucket);
        CHECK(tilt == near(-std::atan(0.75 / (2 + 1.75)), 0.005));
        CHECK(scene.position(ball) == near(turned(in_the_corner, heading(tilt)), 0.01));
        CHECK(scene.contacts_begun == 1);
    });
}

TEST_CASE_TEMPLATE("a hinged wall across a room adds no energy, and hardly a ball crosses it", T, float, double) {
    RoomFaults faults;
    in_every_placement<T>(Gravity::on, [&](PlacedWorld<T>& scene) {
        for (int run = 0; run < 100; ++run) play_split_room(scene, run, faults);
    });
    CHECK(faults.left_the_room == 0);
    CHECK(faults.worst_gain < 0.0001);   // what rounding is allowed in the gas
    CHECK(faults.crossed_the_wall < 24); // 1% of them; like any moving line, it passes over a ball that it crushes
}

TEST_CASE_TEMPLATE("a still hinge sleeps, and whatever would turn it wakes it", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const auto sleeping_plank = [&] {
            scene.restart();
            const BodyId line = scene.add_line(lossless_plank());
            scene.run(1);
            CHECK(scene.world.asleep(line));
            CHECK(scene.step().awake == 0);
            return line;
        };
        const auto spin_once_awake = [&](BodyId line) {
            scene.run(2 * frame);
            CHECK_FALSE(scene.world.asleep(line));
            return scene.angular_velocity(line);
        };

        BodyId line = sleeping_plank();
        scene.add_circle(striker(10));
        CHECK(spin_once_awake(line) == near(-4.4444, 0.001));

        line = sleeping_plank();
        scene.apply_torque(line, 4.5 / frame);
        CHECK(spin_once_awake(line) == near(1, 0.001));

        line = sleeping_plank();
        scene.apply_impulse_at(line, {0, 3}, {1.5, 0});
        CHECK(spin_once_awake(line) == near(1, 0.001));

        line = sleeping_plank();
        scene.world.set_angular_velocity(line, 2);
        CHECK(std::abs(spin_once_awake(line)) == near(2, 0.001));

        line = sleeping_plank();
        carom::LineBody<T> driven = scene.world.line(line).value();
        driven.hinge.motor_speed = 3;
        driven.hinge.max_torque = 1000 * driven.hinge.inertia;
        scene.world.set_line(line, driven);
        CHECK(std::abs(spin_once_awake(line)) == near(3, 0.001));
    });
}

TEST_CASE_TEMPLATE("a sprung plank sleeps under a ball, and springs back when the ball goes", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId board = scene.add_line(plank({.inertia = 1, .damping = 10, .stiffness = 300}));
        Circle load = ball_on_plank(1.5);
        load.friction = 1;
        load.rolling_resistance = 0.3; // which holds it on the slope
        const BodyId ball = scene.add_circle(load);
        scene.run(15);
        CHECK(scene.world.asleep(ball));
        CHECK(scene.world.asleep(board));
        const double bent = scene.angle(board);
        const Vec place = scene.position(ball);
        CHECK(place.x == near(1.5, 0.1));
        CHECK(bent == near_relative(-g * place.x / 300, 0.02));

        scene.run(5);
        CHECK(scene.angle(board) == bent);
        CHECK(scene.position(ball) == place);

        scene.world.remove(ball);
        scene.run(3);
        CHECK(scene.angle(board) == near(0, 0.001));
    });
}

TEST_CASE_TEMPLATE("a world is at rest only when its hinges will not move, with sleep on or off", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const auto start = [&](const carom::Hinge<double>& hinge, double spin) {
            scene.restart();
            Line line = plank(hinge);
            line.angular_velocity = spin;
            return scene.add_line(line);
        };
        const auto ever_rests = [&](const carom::Hinge<double>& hinge, double spin) {
            start(hinge, spin);
            bool rests = scene.world.at_rest();
            scene.run(5, [&] { rests = rests || scene.world.at_rest(); });
            return rests;
        };
        const auto comes_to_rest = [&](const carom::Hinge<double>& hinge, double spin) {
            const BodyId line = start(hinge, spin);
            while (!scene.world.at_rest() && scene.time < 10) scene.step();
            const bool rests = scene.world.at_rest();
            const double angle = scene.angle(line);
            scene.run(2);
            CHECK(scene.angle(line) == near(angle, 0.002));
            return rests;
        };
        for (const bool sleep : {true, false}) {
            CAPTURE(sleep);
            carom::Settings<T> settings = scene.world.settings();
            settings.sleep = sleep;
            scene.world.set_settings(settings);
            CHECK_FALSE(ever_rests({.inertia = 1}, 0.05));
            CHECK_FALSE(ever_rests({.inertia = 1, .stiffness = 10, .rest_angle = 0.3}, 0));
            CHECK_FALSE(ever_rests({.inertia = 1, .motor_speed = 1, .max_torque = 1}, 0));
            CHECK_FALSE(ever_rests({.inertia = 1, .imbalance = {1, 0}}, 0));
            CHECK(comes_to_rest({.inertia = 1}, 0));
            CHECK(comes_to_rest({.inertia = 1, .damping = 5}, 2));
            CHECK(comes_to_rest({.inertia = 1, .damping = 8, .stiffness = 40, .rest_angle = 0.3}, 0));
            CHECK(comes_to_rest({.inertia = 1, .max_angle = 0.5, .motor_speed = 5, .max_torque = 100}, 0));
            CHECK(comes_to_rest({.inertia = 1, .max_torque = 11, .imbalance = {1, 0}}, 0));
        }
    });
}
