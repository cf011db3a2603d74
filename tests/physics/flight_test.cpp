// A ball between its impacts: gravity, forces, damping and table friction.
#include "physics/measures.hpp"

using namespace test;

TEST_CASE("free flight is the exact parabola at any dt and any gravity_scale") {
    on_every_stage([](Stage& stage) {
        stage.fall();
        for (const double gravity_scale : {1.0, 0.0, -1.0, 2.5}) {
            for (const double dt : {stage.dt(), 0.37, 3.0}) {
                INFO("gravity_scale ", gravity_scale, ", dt ", dt);
                stage.restart();
                const BodyId ball = stage.add_circle({.velocity = {3, 12}, .gravity_scale = gravity_scale});
                while (stage.time() < 2.99) stage.step(dt);
                const double t = stage.time();
                const double drop = g * gravity_scale * t;
                CHECK(stage.position(ball) == near_place({3 * t, (12 - drop / 2) * t}));
                CHECK(stage.velocity(ball) == near_velocity({3, 12 - drop}, std::max(12.0, std::abs(12 - drop))));
            }
        }
    });
}

TEST_CASE("the longest step is flown whole, bounces included") {
    on_every_stage(as_written, [](Stage& stage) {
        stage.fall();
        stage.add_floor();
        const BodyId ball = stage.add_circle({.position = {0, 5.5}, .velocity = {0.1, 0}});
        stage.step(60);
        CHECK(stage.position(ball) == near_place({6, 5.5}));
        REQUIRE(stage.events.hits.size() == 30);
        CHECK(stage.events.hits.back().time == near(59, 0.01));
    });
}

TEST_CASE("a stack stands through a long step") {
    on_every_stage(as_written, [](Stage& stage) {
        stage.fall();
        stage.add_floor();
        stage.add_circle({.position = {0, 0.5}, .restitution = 0});
        const BodyId top = stage.add_circle({.position = {0, 1.5}, .restitution = 0});
        stage.step(10);
        CHECK(stage.position(top) == near({0, 1.5}, 0.05));
    });
}

TEST_CASE("a sensor with mass falls through the floor, and gravity moves neither mass 0 nor an inactive body") {
    on_every_stage([](Stage& stage) {
        stage.fall();
        stage.add_floor();
        const BodyId sensor = stage.add_circle({.position = {0, 2}, .sensor = true});
        const BodyId kinematic = stage.add_circle({.position = {5, 2}, .velocity = {1, -3}, .mass = 0});
        const BodyId frozen = stage.add_circle({.position = {-5, 2}, .velocity = {1, 0}, .active = false});
        stage.run(1);
        CHECK(stage.position(sensor) == near_place({0, -3}));
        CHECK(stage.position(kinematic) == near_place({6, -1}));
        CHECK(stage.position(frozen) == near_place({-5, 2}));
        CHECK(stage.events.hits.empty());
    });
}

TEST_CASE("forces add up and last one step") {
    on_every_stage([](Stage& stage) {
        const BodyId ball = stage.add_circle({.mass = 2});
        stage.apply_force(ball, {240, 0});
        stage.apply_force(ball, {0, -120});
        stage.step(0.05);
        CHECK(stage.velocity(ball) == near_velocity({6, -3}, 6));
        CHECK(stage.position(ball) == near_place({0.15, -0.075}));
        stage.run(1);
        CHECK(stage.velocity(ball) == near_velocity({6, -3}, 6));
    });
}

TEST_CASE("a force given on every step acts as gravity does") {
    on_every_stage([](Stage& stage) {
        stage.fall();
        const BodyId ball = stage.add_circle({.mass = 2});
        const auto push = [&] { stage.apply_force(ball, {8, 2 * g}); };
        push();
        stage.run(2, push);
        CHECK(stage.position(ball) == near_place({8, 0}));
        CHECK(stage.velocity(ball) == near_velocity({8, 0}, 8));
    });
}

TEST_CASE("damping decays speed and spin exponentially") {
    on_every_stage([](Stage& stage) {
        for (const double damping : {0.6, 5.0}) {
            CAPTURE(damping);
            stage.restart();
            const BodyId ball = stage.add_circle(
                {.velocity = {10, 0}, .angular_velocity = 1.5, .linear_damping = damping, .angular_damping = 0.8});
            stage.run(1);
            const Circle after = stage.circle(ball);
            CHECK(after.velocity == near_velocity({10 * std::exp(-damping), 0}, 10));
            CHECK(after.position == near_place({10 * (1 - std::exp(-damping)) / damping, 0}));
            CHECK(after.angular_velocity == near(1.5 * std::exp(-0.8), 1.5e-4));
            CHECK(after.angle == near(1.5 * (1 - std::exp(-0.8)) / 0.8, 0.01));
        }
    });
}

TEST_CASE("damping far stronger than the step is long stops a ball and never reverses it") {
    on_every_stage([](Stage& stage) {
        const BodyId ball = stage.add_circle({.velocity = {100, 0}, .linear_damping = 1000});
        // The limit is a float's rounding of the first speed.
        stage.run(0.2, [&] { CHECK(stage.velocity(ball).x > -1e-5); });
        CHECK(stage.position(ball) == near_place({0.1, 0}));
    });
}

TEST_CASE("a damped ball falls toward its terminal speed") {
    on_every_stage([](Stage& stage) {
        stage.fall();
        const BodyId ball = stage.add_circle({.linear_damping = 2});
        stage.run(3);
        const double speed = g / 2 * (1 - std::exp(-6));
        CHECK(stage.velocity(ball) == near_velocity({0, -speed}, speed));
        CHECK(stage.position(ball) == near_place({0, (speed - 3 * g) / 2}));
    });
}

TEST_CASE("table friction stops a ball dead at the right place") {
    on_every_stage([](Stage& stage) {
        for (const double speed : {2.0, stage.random.uniform(0.1, 3)}) {
            stage.restart();
            const BodyId ball = stage.add_circle({.velocity = {speed, 0}, .deceleration = 0.5});
            stage.run(speed);
            CHECK(stage.velocity(ball) == near_velocity({speed / 2, 0}, speed));
            stage.run(speed + 0.1);
            CHECK(stage.position(ball) == near_place({speed * speed, 0}));
            CHECK(stage.velocity(ball) == Vec{});
            CHECK(stage.at_rest());
        }
    });
}

TEST_CASE("a bounce changes nothing about how far a slowing ball travels") {
    on_every_stage([](Stage& stage) {
        add_box(stage, {0, 0}, {4, 10});
        const BodyId braked = stage.add_circle({.position = {1, 2}, .velocity = {6, 0}, .deceleration = 2});
        const BodyId damped = stage.add_circle({.position = {1, 8}, .velocity = {20, 0}, .linear_damping = 2});
        stage.run(8);
        CHECK(stage.position(braked) == near_place({folded(1 + 9, 0.5, 3.5), 2}));
        CHECK(stage.position(damped) == near_place({folded(1 + 10, 0.5, 3.5), 8}));
    });
}

TEST_CASE("a slowing ball hands on the speed that it has at the impact") {
    on_every_stage(short_steps, [](Stage& stage) {
        const BodyId cue = stage.add_circle({.velocity = {5, 0}, .deceleration = 2});
        const BodyId struck = stage.add_circle({.position = {4.1, 0}, .deceleration = 2});
        stage.run(3);
        CHECK(stage.position(cue) == near_place({3.1, 0}));
        CHECK(stage.position(struck) == near_place({1 + 25.0 / 4, 0}));
    });
}
