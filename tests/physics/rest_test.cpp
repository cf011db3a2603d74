// At rest means that it will stay so, for `at_rest` and for sleep alike.
#include "physics/lasting_contact.hpp"

using namespace test;

namespace {

// A ball that rolls up a slope at this speed, or lies on it.
BodyId add_putt(Trial& trial, double slope, double speed, Circle ball = {}) {
    const Vec uphill = normalized(Vec{1, slope});
    trial.add_line({.a = uphill * -100.0, .b = uphill * 100.0, .friction = 0.8});
    ball.position = perp(uphill) * ball.radius;
    ball.velocity = uphill * speed;
    ball.angular_velocity = -speed / ball.radius;
    ball.restitution = 0;
    return trial.add_circle(ball);
}

} // namespace

TEST_CASE("a ball that turns round on a slope is never at rest, and never sleeps") {
    on_every_trial({}, [](Trial& trial) {
        for (const double slope : {0.1, 0.005, 0.0005})
            for (int putt = 0; putt < 12; ++putt) {
                const double slowing = g * slope / 1.5;
                const double seconds = trial.random.uniform(0.5, 3); // until it turns round
                INFO("slope ", slope, ", turning at ", seconds);
                trial.begin(g, putt % 2 == 0);
                const BodyId ball = add_putt(trial, slope, slowing * seconds);
                bool rested = false;
                trial.play(seconds + 1, [&] { rested = rested || trial.at_rest() || trial.asleep(ball); });
                CHECK_FALSE(rested);
                CHECK(trial.velocity(ball).x == near_relative(-slowing, 0.05));
            }
    });
}

TEST_CASE("a ball that settles within one long step is at rest and asleep, as after the same time in frames") {
    on_every_trial({}, [](Trial& trial) {
        for (const bool sleep : {true, false}) {
            trial.begin(g, sleep);
            trial.add_floor();
            const BodyId ball = trial.add_circle({.position = {0, trial.about(2)}, .restitution = 0.3});
            trial.step(10);
            CHECK(trial.at_rest());
            CHECK(trial.asleep(ball) == sleep);
        }
    });
}

TEST_CASE("rolling resistance or angular deceleration holds a ball on a slope, where it stands and sleeps") {
    on_every_trial({}, [](Trial& trial) {
        for (const double radius : {0.008, 0.1, 0.5})
            for (const bool sleep : {true, false}) {
                const double slope = trial.about(0.14);
                // A torque of resistance * radius * weight gives a disc this angular acceleration.
                const double deceleration = 2 * 0.2 * g / radius;
                for (const Circle& like : {Circle{.radius = radius, .rolling_resistance = 0.2},
                                           Circle{.radius = radius, .angular_deceleration = deceleration}}) {
                    INFO("radius ", radius, ", resistance ", like.rolling_resistance, ", sleep ", sleep);
                    trial.begin(g, sleep);
                    const BodyId ball = add_putt(trial, slope, 0, like);
                    trial.play(2);
                    const Vec settled = trial.position(ball);
                    CHECK(std::abs(settled.x) < 0.2 * radius);
                    CHECK(trial.at_rest());
                    CHECK(trial.asleep(ball) == sleep);
                    trial.play(30);
                    CHECK(trial.position(ball) == near(settled, 0.05 * radius));
                }
            }
    });
}

TEST_CASE("with sleep off, at_rest waits to see what a nudge or a lost support does") {
    on_every_trial({}, [](Trial& trial) {
        for (const bool nudged : {true, false}) {
            trial.begin(g, false);
            const BodyId ball = add_putt(trial, nudged ? 0 : 0.002, 0);
            const BodyId chock = trial.add_line(Line::vertical(nudged ? -9 : -0.501));
            trial.play(2);
            REQUIRE(trial.at_rest());
            nudged ? trial.apply_impulse(ball, {0.01, 0}) : trial.remove(chock);
            bool rested = trial.at_rest();
            trial.play(2, [&] { rested = rested || trial.at_rest(); });
            CHECK_FALSE(rested);
        }
    });
}

TEST_CASE("angular_deceleration slows a spin evenly to a full stop") {
    on_every_stage([](Stage& stage) {
        const BodyId top = stage.add_circle({.angular_velocity = -12, .angular_deceleration = 4});
        const BodyId damped = stage.add_circle(
            {.position = {3, 0}, .angular_velocity = 12, .angular_damping = 0.5, .angular_deceleration = 4});
        const BodyId kinematic =
            stage.add_circle({.position = {6, 0}, .angular_velocity = 1, .mass = 0, .angular_deceleration = 4});
        stage.run(1);
        CHECK(stage.circle(top).angular_velocity == near(-8, 1e-3));
        CHECK(stage.circle(top).angle == near(-10, 1e-3));
        CHECK(stage.circle(damped).angular_velocity == near(20 * std::exp(-0.5) - 8, 1e-3));
        stage.run(2.3);
        CHECK(stage.circle(top).angular_velocity == 0);
        CHECK(stage.circle(top).angle == near(-18, 1e-3));
        CHECK(stage.circle(damped).angular_velocity == 0);
        CHECK(stage.circle(kinematic).angular_velocity == near(1, 1e-6));
    });
}

TEST_CASE("with angular_deceleration a turn of pool ends, though a cushion leaves spin") {
    on_every_trial({}, [](Trial& trial) {
        trial.begin(0);
        trial.add_line(Line::horizontal(0.3, {.restitution = 0.8, .friction = 0.2}));
        const BodyId ball = trial.add_circle({.radius = 0.028575,
                                              .velocity = {0.5, trial.about(0.5)},
                                              .mass = 0.17,
                                              .inertia_factor = 0.4,
                                              .deceleration = 0.1,
                                              .angular_deceleration = 1});
        double most_spin = 0;
        while (!trial.at_rest() && trial.time() < 60) {
            trial.play_frame();
            most_spin = std::max(most_spin, std::abs(trial.circle(ball).angular_velocity));
        }
        CHECK(most_spin > 8);
        CHECK(trial.time() == near(0.6 + most_spin, 0.2));
        CHECK(trial.circle(ball).angular_velocity == 0);
    });
}

TEST_CASE("in float, a ball that turns round far from the origin is not at rest, though its position hardly changes") {
    for (const float rate : {60.0F, 240.0F})
        for (int putt = 0; putt < 10; ++putt) {
            const carom::Vec2<> origin{200, 200};
            const carom::Vec2<> uphill = normalized(carom::Vec2<>{1, 0.002F});
            const float speed = 0.01F + 0.001F * static_cast<float>(putt);
            carom::World<> world({.gravity = {0, -10}});
            world.add_line({.a = uphill * -20, .b = uphill * 20, .position = origin});
            world.add_circle({.position = origin + perp(uphill) / 2, .velocity = uphill * speed, .restitution = 0});
            bool rested = false;
            for (int step = 0; step < static_cast<int>(3 * rate); ++step) {
                world.step(1 / rate);
                rested = rested || world.at_rest();
            }
            CHECK_FALSE(rested);
        }
}

TEST_CASE("a ball that has stopped between two faces of a fine bowl comes to rest") {
    on_every_trial({.unit = Unit::pixels, .varied = 1}, [](Trial& trial) {
        for (const double start : {3.0, 10.0, 20.0}) {
            trial.begin(1000);
            std::vector<Vec> points;
            for (int i = -50; i < 50; ++i) points.push_back({i - 0.3, (i - 0.3) * (i - 0.3) / 400});
            trial.add_chain(points, false);
            trial.add_circle(
                {.position = {start, 12}, .radius = 10, .restitution = 0.3, .friction = 0.5, .linear_damping = 1});
            CHECK(trial.play_until_asleep(40) < never);
        }
    });
}
