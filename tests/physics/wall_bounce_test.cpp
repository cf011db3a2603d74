// One ball against things that stand still.
#include "physics/measures.hpp"

using namespace test;

TEST_CASE("a fast ball bounces off a thin wall and flies the rest of the step") {
    on_every_stage([](Stage& stage) {
        for (const double speed : {300.0, stage.random.log_uniform(250, 3000)}) {
            for (const Line& wall : {wall_at(4), Line::vertical(4)}) {
                stage.restart();
                stage.add_line(wall);
                const BodyId ball = stage.add_circle({.radius = 0.05, .velocity = {speed, 0}});
                stage.run(frame);
                CHECK(stage.position(ball) == near_place({7.9 - speed * frame, 0}, 0.05));
                CHECK(stage.velocity(ball) == near_velocity({-speed, 0}, speed));
            }
        }
    });
}

TEST_CASE("a ball in a closed box never leaves it and keeps its speed") {
    on_every_stage([](Stage& stage) {
        for (const double speed : {10.0, 100.0, 1000.0, 10'000.0}) {
            CAPTURE(speed);
            stage.restart();
            add_box(stage, {0, 0}, {10, 10});
            const BodyId ball =
                stage.add_circle({.position = {5, 5}, .radius = 0.1, .velocity = stage.random.direction(speed)});
            stage.run(2, [&] { REQUIRE(inside(stage.position(ball), {0.099, 0.099}, {9.901, 9.901})); });
            CHECK(length(stage.velocity(ball)) == near_relative(speed, 1e-4));
        }
    });
}

TEST_CASE("a slow graze bounces") {
    on_every_stage([](Stage& stage) {
        stage.add_line(wall_at(1));
        const BodyId ball = stage.add_circle({.velocity = {0.2, 3}});
        stage.run(5);
        CHECK(stage.position(ball) == near_place({0, 15}));
        CHECK(stage.velocity(ball) == near_velocity({-0.2, 3}, 3));
    });
}

TEST_CASE("a bank shot stays on the mirror-image path at any step rate") {
    on_every_stage([](Stage& stage) {
        for (const double dt : {stage.dt(), 0.1, 10.0}) {
            CAPTURE(dt);
            stage.restart();
            add_box(stage, {0, 0}, {10, 10});
            const BodyId ball = stage.add_circle({.position = {2, 3}, .radius = 0.25, .velocity = {13, 8}});
            while (stage.time() < 9.999) {
                stage.step(dt);
                const Vec mirrored{folded(2 + 13 * stage.time(), 0.25, 9.75), folded(3 + 8 * stage.time(), 0.25, 9.75)};
                REQUIRE(stage.position(ball) == near_place(mirrored, 0.25));
            }
        }
    });
}

TEST_CASE("a ball that meets both walls of a corner at once comes straight back") {
    on_every_stage([](Stage& stage) {
        add_box(stage, {0, 0}, {4, 4});
        const BodyId ball = stage.add_circle({.position = {1, 1}, .radius = 0.1, .velocity = {2, 2}});
        stage.run(2);
        CHECK(stage.position(ball) == near_place({2.8, 2.8}, 0.1));
        CHECK(stage.velocity(ball) == near_velocity({-2, -2}, std::sqrt(8)));
    });
}

TEST_CASE("a lossless ball keeps its height through 100 bounces") {
    on_every_stage([](Stage& stage) {
        stage.fall();
        stage.add_floor();
        const BodyId ball = stage.add_circle({.position = {0, 5.5}});
        stage.run(200);
        CHECK(stage.events.hits.size() == 100);
        CHECK(energy({stage.circle(ball)}, g) / g - 0.5 == near_relative(5, 0.001));
    });
}

TEST_CASE("a lossy ball rises by the square of its restitution, and comes to rest") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        stage.add_floor();
        const BodyId ball = stage.add_circle({.position = {0, 5.5}, .restitution = 0.8});
        stage.run(1.8);
        CHECK(stage.position(ball) == near_place({0, 3.7}));
        CHECK(stage.velocity(ball) == near_velocity({0, 0}, 10));
        stage.run(10); // the bounces sum to 9 s
        CHECK(stage.position(ball).y == near_length(0.5));
        CHECK(stage.velocity(ball) == near_velocity({0, 0}, 10));
        CHECK(stage.at_rest());
    });
}

TEST_CASE("a scene in pixels needs no setting") {
    on_every_stage([](Stage& stage) {
        stage.add_line(wall_at(1000));
        const BodyId ball = stage.add_circle({.radius = 8, .velocity = {3000, 0}});
        stage.run(0.5);
        CHECK(stage.position(ball) == near_place({484, 0}, 8));
    });
}

TEST_CASE("a bounce at a seam is one flat bounce, in loose segments and in a chain") {
    on_every_stage([](Stage& stage) {
        for (const double start : {-1.1, -1.05, stage.random.uniform(-1.6, -0.5)}) {
            for (const bool chained : {false, true}) {
                INFO("from ", start, ", chained ", chained);
                stage.restart();
                if (chained) {
                    stage.add_chain({{-5, 0}, {0, 0}, {5, 0}}, false);
                } else {
                    stage.add_line({.a = {-5, 0}, .b = {0, 0}});
                    stage.add_line({.a = {0, 0}, .b = {5, 0}});
                }
                const BodyId ball = stage.add_circle({.position = {start, 1.55}, .velocity = {6, -6}});
                stage.run(0.5);
                CHECK(stage.position(ball) == near_place({start + 3, 2.45}));
                CHECK(stage.events.order == "h");
            }
        }
    });
}

TEST_CASE("a segment's tip, a capsule's cap, a zero-length capsule and a peg all bounce as circles") {
    on_every_stage([](Stage& stage) {
        for (const double thickness : {0.0, 0.75}) {
            for (const double span : {3.0, 0.0, -1.0}) {
                INFO("radius ", thickness, ", length ", span);
                stage.restart();
                const double radius = span < 0 ? thickness + 0.1 : thickness;
                if (span < 0) {
                    stage.add_circle({.radius = radius, .mass = 0});
                } else {
                    stage.add_line({.b = {span, 0}, .radius = radius});
                }
                const Vec touch = Vec{-0.8, 0.6} * (radius + 0.5);
                const BodyId ball = stage.add_circle({.position = touch - Vec{3.1, 0}, .velocity = {10, 0}});
                stage.run(0.5);
                CHECK(stage.velocity(ball) == near_velocity({-2.8, 9.6}, 10));
                CHECK(stage.position(ball) == near_place(touch + Vec{-2.8, 9.6} * 0.19));
            }
        }
    });
}

TEST_CASE("a Hit on a capsule gives the place, direction, speed, impulse and time of the bounce") {
    on_every_stage([](Stage& stage) {
        const BodyId capsule = stage.add_line({.a = {-5, 0}, .b = {5, 0}, .radius = 0.25, .restitution = 0.5});
        const BodyId ball = stage.add_circle({.position = {0, 2}, .velocity = {4, -8}, .mass = 3});
        stage.run(0.5);
        REQUIRE(stage.events.order == "h");
        const Hit hit = stage.events.hits[0];
        CHECK(hit.a == ball);
        CHECK(hit.b == capsule);
        CHECK(hit.point == near_place({0.625, 0.25}));
        CHECK(hit.normal == near({0, -1}, 1e-4));
        CHECK(hit.speed == near_relative(8, 1e-4));
        CHECK(hit.impulse == near_relative(36, 1e-4));
        CHECK(hit.time == near(0.15625, 0.005 / 8));
        CHECK(stage.position(ball) == near_place({2, 2.125}));
    });
}

TEST_CASE("an infinite line reaches far beyond its two points, and a segment does not") {
    on_every_stage([](Stage& stage) {
        for (const bool infinite : {true, false}) {
            stage.restart();
            stage.add_line({.a = {-1, 0}, .b = {1, 0}, .infinite = infinite});
            const BodyId above = stage.add_circle({.position = {300, 2}, .velocity = {0, -10}});
            const BodyId below = stage.add_circle({.position = {-300, -2}, .velocity = {0, 10}});
            stage.run(0.5);
            CHECK(stage.position(above) == near_place({300, infinite ? 4.0 : -3.0}));
            CHECK(stage.position(below) == near_place({-300, infinite ? -4.0 : 3.0}));
        }
    });
}

TEST_CASE("a ball whose arc only just reaches a ceiling bounces off it") {
    on_every_stage([](Stage& stage) {
        stage.fall();
        stage.add_line(Line::horizontal(5.45));
        const BodyId ball = stage.add_circle({.velocity = {1, 10}});
        stage.run(1.8); // it meets the ceiling after 0.9 s, at speed 1
        CHECK(stage.position(ball) == near_place({1.8, 0}));
        CHECK(stage.events.order == "h");
    });
}

TEST_CASE("a one-way line catches a ball that has cleared it") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        stage.add_line({.a = {-5, 2}, .b = {5, 2}, .one_way = true});
        const BodyId ball = stage.add_circle({.radius = 0.25, .velocity = {0, 8}, .restitution = 0});
        stage.run(3);
        CHECK(stage.position(ball) == near_place({0, 2.25}, 0.25));
        CHECK(stage.velocity(ball) == near_velocity({0, 0}, 8));
        CHECK(stage.events.order == "h");
    });
}

TEST_CASE("a ball that does not wholly clear a one-way line falls back with no pop") {
    on_every_stage([](Stage& stage) {
        stage.fall();
        for (const double speed : {6.2, 6.6}) { // at 6.6 its centre gets through
            stage.restart();
            stage.add_line({.a = {-5, 2}, .b = {5, 2}, .one_way = true});
            const BodyId ball = stage.add_circle({.radius = 0.25, .velocity = {0, speed}, .restitution = 0});
            stage.run(1.5, [&] {
                const double t = stage.time();
                REQUIRE(stage.position(ball) == near_place({0, speed * t - g * t * t / 2}, 0.25));
            });
            CHECK(stage.events.order.empty());
        }
    });
}

TEST_CASE("a one-way line lets a ball through and stops it coming back, within one step") {
    on_every_stage([](Stage& stage) {
        stage.add_line({.a = {-5, 2}, .b = {5, 2}, .one_way = true});
        stage.add_line(Line::horizontal(4.25));
        const BodyId ball = stage.add_circle({.radius = 0.25, .velocity = {0, 390}});
        stage.run(frame); // 4 up, 1.75 down and 0.75 up again
        CHECK(stage.position(ball) == near_place({0, 3}, 0.25));
        CHECK(stage.events.order == "hh");
    });
}

TEST_CASE("a ball that starts deep in a wall and moves into it bounces once, at any speed") {
    on_every_stage([](Stage& stage) {
        for (const int walls : {1, 2, 3}) {
            for (const double speed : {0.1, 0.5, 2.0, 5.0, 20.0}) {
                CAPTURE(walls);
                CAPTURE(speed);
                stage.restart();
                for (int nth = 0; nth < walls; ++nth) stage.add_line(Line::vertical(0));
                const BodyId ball = stage.add_circle({.position = {-0.1, 0}, .velocity = {speed, 0}});
                for (int step = 0; step < 15; ++step) stage.step();
                CHECK(stage.position(ball).x < -0.495);
                CHECK(stage.velocity(ball) == near_velocity({-speed, 0}, speed));
            }
        }
    });
}

TEST_CASE("a ball that starts deep in both sides of a narrow wedge and moves into it bounces out") {
    on_every_stage([](Stage& stage) {
        for (const double half_angle : {0.17, 0.26, 0.35}) {
            for (const double speed : {0.3, 1.5, 3.0}) {
                CAPTURE(half_angle);
                CAPTURE(speed);
                stage.restart();
                for (const double side : {-1, 1}) stage.add_line({.b = {side * 20 * std::tan(half_angle), 20}});
                const BodyId ball =
                    stage.add_circle({.position = {0, 0.25 / std::sin(half_angle)}, .velocity = {0, -speed}});
                stage.run(6); // long enough for the slowest to leave by its own speed
                CHECK(stage.position(ball).y > 0.495 / std::sin(half_angle));
                CHECK(stage.velocity(ball).y > 0);
                CHECK(length(stage.velocity(ball)) == near_relative(speed, 1e-4));
            }
        }
    });
}

TEST_CASE("a ball that the game presses on a wall bounces beside it to the same height") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        for (const double push : {0.02, 0.1, 0.15, 0.25}) {
            CAPTURE(push);
            stage.restart();
            stage.add_floor();
            stage.add_line(Line::vertical(0, {.restitution = 0}));
            const BodyId ball = stage.add_circle({.position = {0.5, 3}});
            stage.run(10, [&] { stage.set_velocity(ball, {-push, stage.velocity(ball).y}); });
            const double rising = stage.velocity(ball).y;
            CHECK(stage.position(ball).y + rising * rising / (2 * g) == near(3.0, 0.02));
        }
    });
}

TEST_CASE("a ball that starts deep in a smooth floor keeps its speed along it") {
    on_every_stage([](Stage& stage) {
        stage.fall();
        for (const double sinking : {0.02, 0.05, 0.1, 0.15}) {
            CAPTURE(sinking);
            stage.restart();
            stage.add_floor();
            const BodyId marble =
                stage.add_circle({.position = {0, 0.004}, .radius = 0.008, .velocity = {0.1, -sinking}});
            stage.run(0.1);
            CHECK(stage.velocity(marble).x == near_relative(0.1, 0.01));
        }
    });
}

TEST_CASE("a ball that starts deep in a light ball on a wall, and moves into it, bounces back at once") {
    on_every_stage([](Stage& stage) {
        for (const double mass : {0.1, 0.25}) {
            for (const double speed : {0.15, 0.3, 0.6, 1.2}) {
                CAPTURE(mass);
                CAPTURE(speed);
                stage.restart();
                stage.add_line(Line::vertical(1.2));
                stage.add_circle({.position = {0.7, 0}, .mass = mass});
                const BodyId ball = stage.add_circle({.velocity = {speed, 0}});
                for (int step = 0; step < 5; ++step) stage.step();
                CHECK(stage.velocity(ball).x < -0.5 * speed);
            }
        }
    });
}

TEST_CASE("a ball that stops bouncing on a smooth floor keeps its speed along it") {
    on_every_stage([](Stage& stage) {
        stage.fall();
        for (int nth = 0; nth < 20; ++nth) {
            CAPTURE(nth);
            stage.restart();
            stage.add_floor();
            const BodyId ball =
                stage.add_circle({.position = {0, 0.52 + 0.013 * nth}, .velocity = {0.1, 0}, .restitution = 0.4});
            stage.run(1);
            CHECK(stage.velocity(ball).x == near_relative(0.1, 0.01));
        }
    });
}

TEST_CASE("a steered ball that starts deep in a wall or a ball, and barely moves into it, comes out") {
    on_every_stage([](Stage& stage) {
        for (const bool is_wall : {true, false}) {
            CAPTURE(is_wall);
            stage.restart();
            const BodyId other =
                is_wall ? stage.add_line(Line::vertical(0.2)) : stage.add_circle({.position = {0.7, 0}});
            const BodyId ball = stage.add_circle({});
            for (int step = 0; step < 30; ++step) {
                stage.set_velocity(ball, {0.01, 1});
                if (!is_wall) stage.set_velocity(other, {0, 1});
                stage.step();
            }
            const double surface = is_wall ? 0.2 : stage.position(other).x - 0.5;
            CHECK(surface - stage.position(ball).x > 0.49);
        }
    });
}
