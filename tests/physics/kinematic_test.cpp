// Bodies that the game moves: paddles, flippers and platforms.
#include "physics/measures.hpp"

using namespace test;

TEST_CASE("a fast paddle sends a ball off at twice its speed") {
    on_every_stage([](Stage& stage) {
        for (const double speed : {120.0, stage.random.log_uniform(60, 1000)}) {
            stage.restart();
            stage.add_line({.a = {0, -1}, .b = {0, 1}, .velocity = {speed, 0}});
            const BodyId ball = stage.add_circle({.position = {1, 0}, .radius = 0.1});
            stage.run(frame);
            CHECK(stage.velocity(ball) == near_velocity({2 * speed, 0}, 2 * speed));
            CHECK(stage.position(ball) == near_place({2 * speed * frame - 0.8, 0}, 0.1));
        }
    });
}

TEST_CASE("a flipper strikes at the speed of the point that touches") {
    on_every_stage([](Stage& stage) {
        stage.add_line({.b = {1, 0}, .angle = -0.4, .angular_velocity = 40});
        const BodyId ball = stage.add_circle({.position = {0.8, 0.05}, .radius = 0.05, .restitution = 0.5});
        stage.run(frame);
        CHECK(stage.velocity(ball) == near({0, 48}, 0.48));
    });
}

TEST_CASE("a turning capsule strikes at the true time, whatever its pivot, direction and speed") {
    on_every_stage([](Stage& stage) {
        for (int trial = 0; trial < 10; ++trial) {
            Random& random = stage.random;
            const double side = random.chance(0.5) ? 1 : -1;
            const double spin = random.log_uniform(2, 300);
            const double swing = random.uniform(0.1, 2.5);
            const double arm = random.uniform(1, 2.9);
            const Vec pivot = random.point(-3, 3);
            INFO("spin ", side * spin, ", swing ", swing, ", arm ", arm);
            stage.restart();
            stage.add_line({.b = {3, 0}, .radius = 0.1, .position = pivot, .angular_velocity = side * spin});
            const Vec along = heading(side * swing);
            const BodyId ball = stage.add_circle({.position = pivot + turned({arm, side * 0.3}, along), .radius = 0.2});
            stage.run((swing + 0.3) / spin);
            const double speed = 2 * spin * arm;
            CHECK(stage.velocity(ball) == near(turned({0, side * speed}, along), 0.01 * speed));
            REQUIRE(stage.events.order == "h");
            CHECK(stage.events.hits[0].time == near(swing / spin, 0.002 / (spin * arm)));
        }
    });
}

TEST_CASE("move_to sweeps a line or a circle there in one step, and then it stops") {
    on_every_stage([](Stage& stage) {
        for (const bool round : {false, true}) {
            CAPTURE(round);
            stage.restart();
            const BodyId paddle =
                round ? stage.add_circle({.mass = 0}) : stage.add_line({.a = {0, -1}, .b = {0, 1}, .radius = 0.5});
            const BodyId ball = stage.add_circle({.position = {2, 0}});
            stage.move_to(paddle, {3, 0});
            stage.step();
            const double speed = 6 / stage.dt();
            CHECK(stage.position(paddle) == near_place({3, 0}));
            CHECK(stage.position(ball) == near_place({6, 0}));
            CHECK(stage.velocity(ball) == near_velocity({speed, 0}, speed));
            stage.step();
            CHECK(stage.position(paddle) == near_place({3, 0}));
            CHECK(stage.velocity(paddle) == Vec{});
        }
    });
}

TEST_CASE("move_to takes the whole of a long step") {
    on_every_stage([](Stage& stage) {
        const BodyId paddle = stage.add_circle({.mass = 0});
        const BodyId ball = stage.add_circle({.position = {2, 0}});
        stage.move_to(paddle, {4, 0});
        stage.step(2);
        CHECK(stage.position(paddle) == near_place({4, 0}));
        CHECK(stage.velocity(ball) == near_velocity({4, 0}, 4));
    });
}

TEST_CASE("rotate_to turns at its top speed, strikes on the way and stops at the angle") {
    on_every_stage([](Stage& stage) {
        const BodyId flipper = stage.add_line({.b = {2, 0}, .angle = -0.5});
        const BodyId ball = stage.add_circle({.position = {1.5, 0.1}, .radius = 0.1});
        stage.rotate_to(flipper, 0.7, 4);
        stage.run(0.2);
        CHECK(stage.line(flipper).angle == near(0.3, 1e-4));
        CHECK(stage.velocity(ball) == near({0, 12}, 0.12));
        stage.run(0.3);
        CHECK(stage.line(flipper).angle == near(0.7, 1e-6));
        CHECK(stage.line(flipper).angular_velocity == 0);

        stage.rotate_to(flipper, -0.5, 1000);
        stage.step();
        CHECK(stage.line(flipper).angle == near(-0.5, 1e-6));
    });
}

TEST_CASE("a moving platform carries what stands on it") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        for (const Vec velocity : {Vec{2, 0}, Vec{0, 2}, Vec{1, -3}}) {
            CAPTURE(velocity);
            stage.restart();
            const BodyId platform = stage.add_line({.a = {-3, 0}, .b = {3, 0}, .velocity = velocity, .friction = 1});
            const BodyId rider = stage.add_circle({.position = {0, 0.5}, .restitution = 0, .fixed_rotation = true});
            stage.run(3);
            CHECK(stage.velocity(rider) == near(velocity, 0.01));
            CHECK(stage.position(rider).y - stage.position(platform).y == near_length(0.5));
        }
    });
}

TEST_CASE("a wall that is given a velocity, and a peg that is given a mass, start to move") {
    on_every_stage([](Stage& stage) {
        const BodyId wall = stage.add_line({.a = {0, -1}, .b = {0, 1}});
        const BodyId peg = stage.add_circle({.position = {2, 0}, .mass = 0});
        stage.run(0.5);
        stage.set_velocity(wall, {4, 0});
        stage.edit_circle(peg, [](Circle& body) { body.mass = 1; });
        stage.run(1);
        CHECK(stage.position(wall) == near_place({4, 0}));
        CHECK(stage.position(peg) == near_place({7, 0}));
    });
}

TEST_CASE("a thin flipper carries a small dead ball all the way, at any speed") {
    on_every_stage(short_steps, [](Stage& stage) {
        for (const double speed : {10.0, 25.0, 60.0})
            for (const double arm : {0.3, 0.6, 1.0}) {
                INFO("speed ", speed, ", arm ", arm);
                stage.restart();
                const BodyId flipper = stage.add_line({.b = {3, 0}});
                const BodyId ball = stage.add_circle({.position = {arm, 0.03}, .radius = 0.03, .restitution = 0});
                stage.rotate_to(flipper, 1, speed);
                stage.run(1 / speed + frame,
                          [&] { CHECK(cross(heading(stage.line(flipper).angle), stage.position(ball)) > 0); });
            }
    });
}

TEST_CASE("a fast line overtakes none of the free balls that it ploughs") {
    on_every_stage(short_steps, [](Stage& stage) {
        const BodyId plough = stage.add_line({.a = {0, -50}, .b = {0, 50}, .velocity = {100, 0}});
        for (int ball = 0; ball < 10; ++ball)
            stage.add_circle({.position = {1 + 0.25 * ball, 0}, .radius = 0.1, .restitution = 0});
        stage.run(0.25);
        for (const Circle& ball : stage.circles()) CHECK(ball.position.x > stage.position(plough).x);
    });
}

TEST_CASE("a box keeps its balls, however it is spun or shaken") {
    on_every_stage(costly, [](Stage& stage) {
        for (const double spin : {0.0, 12.0, 30.0})
            for (const double restitution : {0.0, 0.8}) {
                INFO("spin ", spin, ", restitution ", restitution);
                stage.restart();
                stage.fall();
                const BodyId box = stage.add_chain({{-3, -3}, {3, -3}, {3, 3}, {-3, 3}}, true,
                                                   {.angular_velocity = spin, .friction = 0.5});
                for (int row = 0; row < (spin == 0 ? 5 : 1); ++row)
                    for (int column = 0; column < 6; ++column)
                        stage.add_circle({.position = {0.6 * column - 1.5, 0.6 * row - 1.5},
                                          .radius = 0.2,
                                          .restitution = restitution});
                stage.run(4, [&] {
                    if (spin == 0) stage.move_to(box, {3 * std::sin(18 * stage.time()), 0});
                });
                for (const Circle& ball : stage.circles()) CHECK(length(ball.position - stage.position(box)) < 4.25);
            }
    });
}
