// Whatever touches a body with a kick parts from it at restitution * speed + kick, at the true time.
#include "support/placed_world.hpp"

#include <cstddef>
#include <string>

using namespace test;

namespace {

// A static body whose surface passes through the origin, and faces +y there.
template <class T> BodyId add_kicker(PlacedWorld<T>& scene, const std::string& shape, double kick) {
    if (shape == "circle") return scene.add_circle({.position = {0, -1}, .radius = 1, .mass = 0, .kick = kick});
    if (shape == "line") return scene.add_line({.a = {-3, 0}, .b = {3, 0}, .kick = kick});
    if (shape == "chain") return scene.add_chain({{-3, 1}, {-2, 0}, {2, 0}, {3, 1}}, false, {.kick = kick});
    if (shape == "dome") return scene.add_arc({.radius = 3, .sweep = pi}, {.position = {0, -3}, .kick = kick});
    REQUIRE(shape == "bowl");
    return scene.add_arc({.radius = 3, .from = pi, .sweep = pi}, {.position = {0, 3}, .kick = kick});
}

// A ball between a bumper and a wall, with 0.015 of play. Returns the ball.
template <class T> BodyId start_rattle(PlacedWorld<T>& scene) {
    scene.restart();
    scene.add_circle({.radius = 0.03, .mass = 0, .restitution = 0.5, .kick = 3});
    scene.add_line(Line::vertical(0.072, {.restitution = 0.6}));
    return scene.add_circle({.position = {0.046, 0}, .radius = 0.0135, .velocity = {-3, 0}, .mass = 0.08});
}

} // namespace

TEST_CASE_TEMPLATE("a bumper's kick comes before the next bounce, however soon that is", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        // It comes in at 3, leaves the bumper at 1.5 + 3, and leaves the wall at 0.6 of that.
        BodyId ball = start_rattle(scene);
        while (scene.hits.size() < 2 && scene.time < frame) scene.step(1.0 / 3840);
        CHECK(scene.velocity(ball) == near({-2.70, 0}, 0.001));

        // A whole frame is time enough for a second round.
        ball = start_rattle(scene);
        scene.step();
        REQUIRE(scene.hits.size() == 4);
        CHECK(scene.hits[1].speed == near(4.5, 0.001));
        CHECK(scene.hits[2].speed == near(2.70, 0.001));
        CHECK(scene.velocity(ball) == near({-0.6 * (0.5 * 2.70 + 3), 0}, 0.001));
    });
}

TEST_CASE_TEMPLATE("every shape kicks along its normal, however slow, dead or heavy the ball", T, float, double) {
    struct Arrival {
        double speed;
        double restitution;
        double mass;
    };
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        constexpr Vec touch{0, 0.25};
        for (const std::string shape : {"circle", "line", "chain", "dome", "bowl"}) {
            for (const Arrival arrival :
                 {Arrival{4, 0.5, 1}, Arrival{4, 0, 1}, Arrival{4, 1, 50}, Arrival{0.2, 0, 1}}) {
                INFO(shape, ", speed ", arrival.speed, ", restitution ", arrival.restitution);
                scene.restart();
                add_kicker(scene, shape, 3);
                const Vec before{arrival.speed / 2, -arrival.speed};
                const Vec after{before.x, arrival.restitution * arrival.speed + 3};
                const BodyId ball = scene.add_circle({.position = touch - before * 0.11,
                                                      .radius = 0.25,
                                                      .velocity = before,
                                                      .mass = arrival.mass,
                                                      .restitution = arrival.restitution});
                scene.run(0.2);
                CHECK(scene.velocity(ball) == near(after, 0.001));
                CHECK(scene.position(ball) == near_place(touch + after * 0.09, 0.25));
                CHECK(scene.contacts_begun == 0);
                REQUIRE(scene.hits.size() == 1);
                CHECK(scene.hits.front().speed == near(arrival.speed, 0.001));
                CHECK(scene.hits.front().impulse == near_relative(arrival.mass * (after.y - before.y), 0.001));
            }
        }
    });
}

TEST_CASE_TEMPLATE("a moving ball with a kick parts from another at the right speed, and recoils by its mass", T, float,
                   double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        // They meet at 4, so they part at 2 + 3.
        const auto check_parting = [&](double mass, double kicker_speed) {
            CAPTURE(mass);
            scene.restart();
            const BodyId kicker = scene.add_circle({.velocity = {4, 0}, .mass = mass, .restitution = 0.5, .kick = 3});
            const BodyId ball = scene.add_circle({.position = {1.3, 0}});
            scene.run(0.2);
            CHECK(scene.velocity(kicker) == near({kicker_speed, 0}, 0.001));
            CHECK(scene.velocity(ball) == near({kicker_speed + 5, 0}, 0.001));
        };
        check_parting(2, 1);
        check_parting(0.25, -3.2);
        check_parting(0, 4);
    });
}

TEST_CASE_TEMPLATE("a hinged line that kicks a ball is turned by the recoil", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        Line kicker = plank({.inertia = 4.5}); // as hard to move at x 1.5 as a mass of 2
        kicker.kick = 3;
        const BodyId line = scene.add_line(kicker);
        const BodyId ball = scene.add_circle({.position = {1.5, 0.5}, .radius = 0.25, .velocity = {0, -3.3}});
        scene.run(0.1);
        CHECK(scene.velocity(ball) == near({0, 0.9}, 0.001));
        CHECK(1.5 * scene.angular_velocity(line) == near(0.9 - 3, 0.001));
    });
}

TEST_CASE_TEMPLATE("of two kicks the larger acts", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const std::string shape : {"circle", "line", "bowl"}) {
            const auto parting_speed = [&](double ball_kick, double other_kick) {
                scene.restart();
                add_kicker(scene, shape, other_kick);
                const BodyId ball = scene.add_circle(
                    {.position = {0, 0.8}, .velocity = {0, -4}, .restitution = 0.5, .kick = ball_kick});
                scene.run(0.2);
                return scene.velocity(ball).y;
            };
            CAPTURE(shape);
            CHECK(parting_speed(0, 0) == near(2, 0.001));
            CHECK(parting_speed(3, 0) == near(5, 0.001));
            CHECK(parting_speed(3, 1) == near(5, 0.001));
            CHECK(parting_speed(1, 3) == near(5, 0.001));
            CHECK(parting_speed(3, 3) == near(5, 0.001));
        }
    });
}

TEST_CASE_TEMPLATE("a sensor kicks nothing", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        scene.add_line(Line::horizontal(0, {.sensor = true, .kick = 3}));
        scene.add_circle({.position = {0, -2}, .mass = 0, .sensor = true, .kick = 3});
        const BodyId ball = scene.add_circle({.position = {0, 1}, .velocity = {0, -4}, .kick = 3});
        scene.run(1);
        CHECK(scene.velocity(ball) == near({0, -4}, 1e-5));
    });
}

TEST_CASE_TEMPLATE("a ball that sleeps on a wall hops for as long as the wall's kick is on", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (const std::string shape : {"line", "chain", "bowl"}) {
            CAPTURE(shape);
            scene.restart();
            const BodyId wall = add_kicker(scene, shape, 0);
            const BodyId ball = scene.add_circle({.position = {0, 0.25}, .radius = 0.25, .restitution = 0});
            const auto hop = [&] {
                const double climb = scene.velocity(ball).y;
                return scene.position(ball).y - 0.25 + climb * climb / (2 * g);
            };
            scene.run(4);
            REQUIRE(scene.world.asleep(ball));

            scene.set_line_kick(wall, 3);
            scene.run(0.2);
            CHECK(hop() == near(0.45, 0.005));
            CHECK(scene.contacts_ended == 1);
            scene.run(2.5);
            CHECK(hop() == near(0.45, 0.005));

            scene.set_line_kick(wall, 0);
            scene.run(4);
            CHECK(hop() == near_length(0, 0.25));
            CHECK(scene.world.asleep(ball));
        }
    });
}

TEST_CASE_TEMPLATE("predict sees the kicks of the ball and of what it hits", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        scene.add_circle({.position = {0, -3}, .radius = 1, .mass = 0, .kick = 3});
        scene.add_line(Line::horizontal(2));
        const BodyId ball = scene.add_circle({.velocity = {0, -4}, .restitution = 0.5, .kick = 1});
        const carom::Path<double> path = scene.predict(ball, 1.5, 10);
        CHECK(path.end_velocity == near({0, -(0.5 * (0.5 * 4 + 3) + 1)}, 0.001));

        scene.run(1.5);
        CHECK(path.points.back() == near_place(scene.position(ball)));
        REQUIRE(path.bounces.size() == 2);
        REQUIRE(scene.hits.size() == 2);
        for (std::size_t i = 0; i < 2; ++i) CHECK(path.bounces[i].time == near(scene.hits[i].time, 1e-4));
    });
}

TEST_CASE_TEMPLATE("a one-way line with a kick holds a ball that is still in it a step after it set off", T, float,
                   double) {
    carom::World<T> world({.gravity = {0, -10}});
    carom::LineBody<T> floor{.a = {-5, 0}, .b = {5, 0}, .restitution = 0, .one_way = true};
    const BodyId line = world.add_line(floor);
    const BodyId ball = world.add_circle({.position = {0, T(0.5)}});
    world.set_settings({.gravity = {0, -10}, .substep_budget = 5});
    for (int i = 0; i < 30; ++i) {
        world.apply_force(ball, {0, -2000});
        world.step(T(1) / 60);
    }
    REQUIRE(world.position(ball).y < T(0.48));
    floor.kick = 100;
    world.set_line(line, floor);
    world.set_velocity(ball, {0, T(0.3)});
    for (int i = 0; i < 30; ++i) world.step(T(1) / 60);
    CHECK(world.position(ball).y > T(0.48));
}
