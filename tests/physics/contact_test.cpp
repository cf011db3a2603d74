// Lasting contact among a few bodies: sliding, resting, crushing, and overlap that has to be undone.
#include "physics/measures.hpp"

using namespace test;

TEST_CASE("a ball slides over 200 seams without a bump, in loose segments and in a chain") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        std::vector<Vec> seams;
        for (int i = -100; i <= 100; ++i) seams.push_back({0.5 * i, 0});
        for (const bool chained : {false, true}) {
            CAPTURE(chained);
            stage.restart();
            if (chained) stage.add_chain(seams, false);
            for (std::size_t i = 1; !chained && i < seams.size(); ++i) {
                stage.add_line({.a = seams[i - 1], .b = seams[i]});
            }
            const BodyId ball = stage.add_circle({.position = {-49, 0.5}, .velocity = {16, 0}, .restitution = 0});
            double worst = 0;
            stage.run(6, [&] { worst = std::max(worst, length(stage.velocity(ball) - Vec{16, 0})); });
            CHECK(worst < 0.016);
            CHECK(stage.position(ball).y == near_length(0.5));
            if (chained) CHECK(stage.events.order == "h");
        }
    });
}

TEST_CASE("balls sliding on a floor swap velocities and stay on it") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        for (const double speed : {2.0, stage.random.uniform(2, 30)}) {
            CAPTURE(speed);
            stage.restart();
            stage.add_floor();
            const BodyId cue = stage.add_circle({.position = {-1 - 0.51 * speed, 0.5}, .velocity = {speed, 0}});
            const BodyId struck = stage.add_circle({.position = {0, 0.5}});
            stage.run(1.5, [&] {
                REQUIRE(stage.position(cue).y == near_length(0.5));
                REQUIRE(stage.position(struck).y == near_length(0.5));
            });
            CHECK(stage.velocity(cue) == near_velocity({0, 0}, speed));
            CHECK(stage.velocity(struck) == near_velocity({speed, 0}, speed));
        }
    });
}

TEST_CASE("a lossless ball on a slope, bouncing off a stop, never climbs above its start") {
    on_every_stage(short_steps, [](Stage& stage) {
        for (const double slope : {0.3, 0.8}) {
            CAPTURE(slope);
            stage.configure({.gravity = turned({0, -g}, heading(-slope))});
            stage.restart();
            stage.add_floor();
            stage.add_line(Line::vertical(0));
            const BodyId ball = stage.add_circle({.position = {3, 0.5}});
            double furthest = 0;
            stage.run(10);
            stage.run(10, [&] { furthest = std::max(furthest, stage.position(ball).x); });
            CHECK(furthest == near_length(3));
        }
    });
}

TEST_CASE("a ball rests on a capsule, with one Hit") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.configure({.gravity = {0, -g}, .sleep = false});
        stage.add_line({.a = {-3, 0}, .b = {3, 0}, .radius = 0.75});
        const BodyId ball = stage.add_circle({.position = {0, 2}, .restitution = 0});
        stage.run(3);
        CHECK(stage.position(ball) == near_place({0, 1.25}));
        CHECK(stage.events.order == "h");
        CHECK(stage.at_rest());
    });
}

TEST_CASE("a ball carries one of 1,000 times its mass") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        for (const double restitution : {1.0, 0.0}) {
            CAPTURE(restitution);
            stage.restart();
            add_box(stage, {-0.5, 0}, {0.5, 10});
            stage.add_circle({.position = {0, 0.5}, .restitution = restitution});
            const BodyId heavy = stage.add_circle({.position = {0, 1.5}, .mass = 1000, .restitution = restitution});
            stage.run(10);
            CHECK(stage.position(heavy).y == near(1.5, 0.05));
        }
    });
}

TEST_CASE("a ball that a moving segment drives into a wall stays on its side of the wall") {
    on_every_stage([](Stage& stage) {
        for (const double restitution : {1.0, 0.5, 0.0}) {
            const double speed = stage.random.log_uniform(1, 300);
            INFO("restitution ", restitution, ", speed ", speed);
            stage.restart();
            stage.add_line(Line::vertical(0));
            stage.add_line(wall_at(3, {.velocity = {-speed, 0}}));
            const BodyId ball = stage.add_circle({.position = {1, 0}, .restitution = restitution});
            stage.run(5 / speed + 0.2, [&] { REQUIRE(stage.position(ball).x > 0); });
        }
    });
}

TEST_CASE("50 balls spawned on one point come apart and gain no speed") {
    on_every_stage(short_steps, [](Stage& stage) {
        for (int i = 0; i < 50; ++i) stage.add_circle({.position = {1, 2}});
        stage.run(5);
        const std::vector<Circle> balls = stage.circles();
        CHECK(all_inside(balls, {-20, -20}, {20, 20}));
        double closest = 1;
        for (std::size_t i = 0; i < balls.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j)
                closest = std::min(closest, length(balls[i].position - balls[j].position));
        }
        CHECK(closest == near_length(1));
        CHECK(rms_speed(balls) < 1e-4);
        CHECK(stage.at_rest());
    });
}

TEST_CASE("a ball spawned exactly on a line, or on its end, comes off it and gains no speed") {
    on_every_stage(short_steps, [](Stage& stage) {
        for (const double x : {0.0, 2.0, -2.0}) {
            CAPTURE(x);
            stage.restart();
            stage.add_line({.a = {-2, 0}, .b = {2, 0}});
            const BodyId ball = stage.add_circle({.position = {x, 0}});
            stage.run(5);
            const Vec end = stage.position(ball);
            CHECK(length(end - Vec{std::clamp(end.x, -2.0, 2.0), 0}) == near_length(0.5));
            CHECK(length(stage.velocity(ball)) < 1e-4);
            CHECK(stage.at_rest());
        }
    });
}

TEST_CASE("a growing ball pushes its neighbour aside by mass ratio, with no speed and one Hit") {
    on_every_stage([](Stage& stage) {
        for (const double mass : {1.0, stage.random.log_uniform(0.1, 10)}) {
            CAPTURE(mass);
            stage.restart();
            const BodyId growing = stage.add_circle({.mass = mass});
            const BodyId neighbour = stage.add_circle({.position = {1.2, 0}});
            stage.step();
            stage.edit_circle(growing, [](Circle& ball) { ball.radius = 1; });
            stage.run(3, [&] { REQUIRE(rms_speed(stage.circles()) < 1e-4); });
            CHECK(stage.position(growing) == near_place({-0.3 / (mass + 1), 0}));
            CHECK(stage.position(neighbour) == near_place({1.2 + 0.3 * mass / (mass + 1), 0}));
            CHECK(stage.events.order == "h");
        }
    });
}

TEST_CASE("a ball teleported into the floor rises out of it without a jump") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        stage.add_floor();
        const BodyId ball = stage.add_circle({.position = {0, 0.5}});
        stage.run(1);
        stage.set_position(ball, {3, 0.1});
        stage.run(2, [&] { REQUIRE(stage.position(ball).y < 0.505); });
        CHECK(stage.position(ball) == near_place({3, 0.5}));
    });
}

TEST_CASE("a curved lane turns a fast ball round without losing it or its speed") {
    on_every_stage([](Stage& stage) {
        std::vector<Vec> ring;
        ring.reserve(64);
        for (int i = 0; i < 64; ++i) ring.push_back(heading(i * pi / 32) * 5.0);
        stage.add_chain(ring, true);
        const double speed = stage.random.log_uniform(10, 300);
        const BodyId ball = stage.add_circle({.position = {0, -4.45}, .velocity = {speed, 0}});
        stage.run(1, [&] { REQUIRE(length(stage.position(ball)) < 4.505); });
        CHECK(length(stage.velocity(ball)) == near_relative(speed, 1e-4));
    });
}

TEST_CASE("the peak of a chain gives one Hit") {
    on_every_stage([](Stage& stage) {
        stage.add_chain({{-3, -2}, {0, 0}, {3, -2}}, false);
        const BodyId ball = stage.add_circle({.position = {0, 2}, .velocity = {0, -7}});
        stage.run(0.5);
        CHECK(stage.position(ball) == near_place({0, 2.5}));
        CHECK(stage.events.order == "h");
    });
}
