// Friction and spin, in a bounce and in lasting contact.
#include "physics/measures.hpp"

using namespace test;

namespace {

// The mean acceleration, over 2 s from rest, of `ball` down a slope.
double downhill_acceleration(Stage& stage, double slope, Circle ball) {
    stage.fall();
    stage.restart();
    const Vec downhill = heading(-slope);
    stage.add_line({.a = downhill * -5.0, .b = downhill * 50.0});
    ball.position = turned({0, ball.radius}, downhill);
    const BodyId id = stage.add_circle(ball);
    stage.run(2);
    return dot(stage.velocity(id), downhill) / 2;
}

// `ball`, after `seconds` on a level floor.
Circle after_sliding(Stage& stage, double seconds, Circle ball, const Line& floor = {}) {
    stage.restart();
    stage.add_floor(floor);
    ball.position = {0, ball.radius};
    ball.restitution = 0;
    const BodyId id = stage.add_circle(ball);
    stage.run(seconds);
    return stage.circle(id);
}

} // namespace

TEST_CASE("a ball rolls downhill as its inertia_factor says") {
    on_every_stage(short_steps, [](Stage& stage) {
        CHECK(downhill_acceleration(stage, 0.3, {.friction = 0.8}) == near_relative(g * std::sin(0.3) * 2 / 3, 0.005));
        for (const double factor : {0.4, 1.0}) {
            const double slope = stage.random.uniform(0.05, 0.7);
            CHECK(downhill_acceleration(stage, slope, {.inertia_factor = factor, .friction = 0.8}) ==
                  near_relative(g * std::sin(slope) / (1 + factor), 0.005));
        }
    });
}

TEST_CASE("a ball slips on a slope that is too steep for its friction") {
    on_every_stage(short_steps, [](Stage& stage) {
        CHECK(downhill_acceleration(stage, 0.8, {}) == near_relative(g * std::sin(0.8), 0.005));
        CHECK(downhill_acceleration(stage, 0.8, {.friction = 0.1}) ==
              near_relative(g * (std::sin(0.8) - 0.1 * std::cos(0.8)), 0.005));
    });
}

TEST_CASE("a skid turns into a roll") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        const Circle disc = after_sliding(stage, 2, {.velocity = {3, 0}, .friction = 0.2});
        CHECK(disc.velocity == near({2, 0}, 0.02));
        CHECK(disc.angular_velocity == near_relative(-4, 0.01));

        const double speed = stage.random.uniform(1, 10);
        const Circle ball = after_sliding(stage, 2, {.velocity = {speed, 0}, .inertia_factor = 0.4, .friction = 0.2});
        CHECK(ball.velocity.x == near_relative(speed * 5 / 7, 0.01));
    });
}

TEST_CASE("with fixed_rotation a ball slides as a block does") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        const Circle block = after_sliding(stage, 3, {.velocity = {4, 0}, .friction = 0.2, .fixed_rotation = true});
        CHECK(block.position.x == near_relative(4, 0.01));
        CHECK(block.velocity == near_velocity({0, 0}, 4));
        CHECK(block.angle == 0);
        CHECK(block.angular_velocity == 0);
        CHECK(downhill_acceleration(stage, 0.3, {.friction = 0.4, .fixed_rotation = true}) == near(0, 1e-3));
    });
}

TEST_CASE("frictions mix as the settings say") {
    struct Row {
        carom::Mix mix;
        double friction;
    };
    on_every_stage(short_steps, [](Stage& stage) {
        using carom::Mix;
        for (const Row row : {Row{Mix::minimum, 0.2}, Row{Mix::maximum, 0.5}, Row{Mix::multiply, 0.1}}) {
            stage.configure({.gravity = {0, -g}, .friction_mix = row.mix});
            const Circle ball = after_sliding(stage, 1, {.velocity = {20, 0}, .friction = 0.2}, {.friction = 0.5});
            CHECK(20 - ball.velocity.x == near_relative(row.friction * g, 0.01));
        }
    });
}

TEST_CASE("rolling resistance slows a rolling ball to a stop") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        // A torque of resistance * radius * weight slows it at resistance * g / (1 + inertia_factor): here 1.
        const Circle rolling{
            .velocity = {3, 0}, .angular_velocity = -6, .mass = 2, .friction = 0.8, .rolling_resistance = 0.15};
        CHECK(after_sliding(stage, 1, rolling).velocity.x == near_relative(2, 0.01));
        const Circle stopped = after_sliding(stage, 4, rolling);
        CHECK(stopped.position.x == near(4.5, 0.005 + 3 * stage.dt())); // it bears no load until its first step is done
        CHECK(stopped.velocity == near_velocity({0, 0}, 3));
        CHECK(stopped.angular_velocity == near(0, 6e-4));
    });
}

TEST_CASE("rolling resistance holds a ball on a gentle slope and only slows it on a steep one") {
    on_every_stage(short_steps, [](Stage& stage) {
        const Circle ball{.friction = 0.8, .rolling_resistance = 0.15};
        CHECK(downhill_acceleration(stage, 0.1, ball) == near(0, 1e-3));
        CHECK(downhill_acceleration(stage, 0.4, ball) ==
              near_relative(g * (std::sin(0.4) - 0.15 * std::cos(0.4)) / 1.5, 0.01));
    });
}

TEST_CASE("rolling resistance does nothing in the air") {
    on_every_stage([](Stage& stage) {
        stage.fall();
        const BodyId ball = stage.add_circle({.angular_velocity = 5, .rolling_resistance = 0.5});
        stage.run(1);
        CHECK(stage.circle(ball).angular_velocity == near_relative(5, 1e-4));
    });
}

TEST_CASE("a conveyor carries a block from a toward b, and spins a disc") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        for (const double toward : {1.0, -1.0}) {
            stage.restart();
            stage.add_line({.a = {-30 * toward, 0}, .b = {30 * toward, 0}, .friction = 0.5, .surface_speed = 3});
            const BodyId block = stage.add_circle({.position = {10, 0.5}, .restitution = 0, .fixed_rotation = true});
            const BodyId disc = stage.add_circle({.position = {-10, 0.5}, .restitution = 0});
            stage.run(2);
            CHECK(stage.velocity(block) == near({3 * toward, 0}, 0.03));
            CHECK(stage.velocity(disc) == near({toward, 0}, 0.01));
            CHECK(stage.circle(disc).angular_velocity == near_relative(4 * toward, 0.01));
        }
    });
}

TEST_CASE("friction in a bounce is bounded by the normal impulse, and by the end of slipping") {
    struct Row {
        Circle ball;
        double belt_speed, speed_after, spin_after;
    };
    on_every_stage([](Stage& stage) {
        // The normal impulse is 20.
        for (Row row : {Row{{.friction = 0.05}, 0, 5, -4}, Row{{.friction = 1}, 0, 4, -8},
                        Row{{.inertia_factor = 1, .friction = 1}, 0, 3, -6},
                        Row{{.angular_velocity = 24, .friction = 1}, 0, 0, 0},
                        Row{{.friction = 1, .fixed_rotation = true}, 0, 0, 0}, Row{{.friction = 1}, 9, 7, 4}}) {
            CAPTURE(row.speed_after);
            stage.restart();
            stage.add_line({.a = {-9, 0}, .b = {9, 0}, .surface_speed = row.belt_speed});
            row.ball.position = {0, 1.6};
            row.ball.velocity = {6, -10};
            const BodyId ball = stage.add_circle(row.ball);
            stage.run(0.3);
            CHECK(stage.velocity(ball) == near_velocity({row.speed_after, 10}, 10));
            CHECK(stage.circle(ball).angular_velocity == near(row.spin_after, 2e-3));
        }
    });
}

TEST_CASE("a spinning ball throws the one that it strikes") {
    on_every_stage([](Stage& stage) {
        const BodyId cue = stage.add_circle({.velocity = {10, 0}, .angular_velocity = 12, .friction = 1});
        const BodyId struck = stage.add_circle({.position = {2.1, 0}});
        stage.run(0.3); // the rims slip at 6, which an impulse of 1 ends
        CHECK(stage.velocity(cue) == near_velocity({0, -1}, 10));
        CHECK(stage.velocity(struck) == near_velocity({10, 1}, 10));
        CHECK(stage.circle(cue).angular_velocity == near(8, 2e-3));
        CHECK(stage.circle(struck).angular_velocity == near(-4, 2e-3));
    });
}
