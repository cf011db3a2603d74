// Balls against each other.
#include "physics/measures.hpp"

using namespace test;

TEST_CASE("two fast balls meet inside a step") {
    on_every_stage([](Stage& stage) {
        for (const double speed : {300.0, stage.random.log_uniform(150, 3000)}) {
            stage.restart();
            const BodyId left = stage.add_circle({.position = {-2, 0}, .radius = 0.1, .velocity = {speed, 0}});
            const BodyId right = stage.add_circle({.position = {2, 0}, .radius = 0.1, .velocity = {-speed, 0}});
            stage.run(frame);
            CHECK(stage.position(left).x == near_length(1.8 - speed * frame, 0.1));
            CHECK(stage.position(right).x == near_length(speed * frame - 1.8, 0.1));
            REQUIRE(stage.events.order == "h");
            CHECK(stage.events.hits[0].time == near(1.9 / speed, 0.001 / speed));
        }
    });
}

TEST_CASE("a glancing blow turns both balls") {
    on_every_stage([](Stage& stage) {
        const BodyId first = stage.add_circle({.position = {-2, 0.3}, .velocity = {2, 0}});
        const BodyId second = stage.add_circle({.position = {2, -0.3}, .velocity = {-2, 0}});
        stage.run(1);
        CHECK(stage.velocity(first) == near_velocity({-0.56, 1.92}, 2));
        CHECK(stage.velocity(second) == near_velocity({0.56, -1.92}, 2));
        REQUIRE(stage.events.order == "h");
        CHECK(stage.events.hits[0].impulse == near(3.2, 2e-4));
    });
}

TEST_CASE("a cut shot sends the struck ball along the line of centres") {
    on_every_stage([](Stage& stage) {
        for (int shot = 0; shot < 40; ++shot) {
            const double offset = stage.random.uniform(-0.999, 0.999);
            const double speed = stage.random.uniform(5, 60);
            INFO("offset ", offset, ", speed ", speed);
            stage.restart();
            stage.add_circle({.position = {-3, -offset}, .velocity = {speed, 0}});
            const BodyId struck = stage.add_circle({});
            stage.run(4 / speed);
            const Vec leaving = stage.velocity(struck);
            CHECK(std::atan2(leaving.y, leaving.x) == near(std::asin(offset), 0.01 * pi / 180));
        }
    });
}

TEST_CASE("in a cradle only the last ball moves") {
    on_every_stage([](Stage& stage) {
        for (const double speed : {2.0, stage.random.log_uniform(0.5, 200)}) {
            CAPTURE(speed);
            stage.restart();
            std::vector<BodyId> balls{stage.add_circle({.position = {-2.03, 0}, .velocity = {speed, 0}})};
            for (const double x : {0, 1, 2, 3, 4}) balls.push_back(stage.add_circle({.position = {x, 0}}));
            stage.run(3 / speed);
            for (const BodyId ball : balls) {
                CHECK(stage.velocity(ball) == near_velocity({ball == balls.back() ? speed : 0, 0}, speed));
            }
        }
    });
}

// G. Galperin, "Playing pool with pi" (2003). Two discs that are a rounding error out of line drift further out at
// every bounce, so the row stays on an axis.
TEST_CASE("two balls and a wall count the digits of pi") {
    on_every_stage({.turned = false}, [](Stage& stage) {
        stage.add_line(wall_at(0));
        stage.add_circle({.position = {3, 0}});
        stage.add_circle({.position = {6, 0}, .velocity = {-1, 0}, .mass = 10'000});
        stage.run(25);
        CHECK(stage.events.hits.size() == 314);
    });
}

TEST_CASE("a gas keeps its energy and collides at Enskog's rate") {
    on_every_stage(costly, [](Stage& stage) {
        constexpr std::size_t discs = 1600;
        constexpr double side = 64;
        constexpr double speed = 5;
        constexpr double seconds = 30;
        add_box(stage, {0, 0}, {side, side}, {.tag = 1});
        for (std::size_t i = 0; i < discs; ++i) {
            stage.add_circle({.position = lattice(i, 40, 1.6), .velocity = stage.random.direction(speed)});
        }
        double collisions = 0;
        stage.on_hit = [&](const Hit& hit) { collisions += hit.b_tag == carom::Tag(1) ? 0 : 1; };
        stage.run(seconds, [&] { stage.events.clear(); });

        // For discs of diameter 1, with Henderson's value of the pair correlation at contact.
        const double density = discs / (side * side);
        const double covered = density * pi / 4;
        const double crowding = (1 - 7 * covered / 16) / ((1 - covered) * (1 - covered));
        const double mean_relative_speed = speed * std::sqrt(pi / 2);
        CHECK(collisions == near_relative(discs * density * crowding * mean_relative_speed * seconds, 0.02));
        CHECK(energy(stage.circles()) == near_relative(discs * speed * speed / 2, 1e-4));
        CHECK(all_inside(stage.circles(), {0, 0}, {side, side}));
    });
}

TEST_CASE("a featherweight gives a million times its mass the right speed") {
    on_every_stage([](Stage& stage) {
        stage.add_circle({.position = {-3.3, 0}, .velocity = {60, 0}, .restitution = 0});
        const BodyId heavy = stage.add_circle({.mass = 1e6, .restitution = 0});
        stage.run(0.5);
        CHECK(stage.velocity(heavy).x == near_relative(5.999994e-5, 0.001));
    });
}

TEST_CASE("a dead ball that narrowly misses another leaves both untouched") {
    on_every_stage([](Stage& stage) {
        for (int pass = 0; pass < 12; ++pass) {
            const double speed = pass < 6 ? 60 : stage.random.log_uniform(2, 600);
            const double start = stage.random.uniform(-4, -3);
            INFO("speed ", speed, ", from ", start);
            stage.restart();
            const BodyId passing =
                stage.add_circle({.position = {start, 1.025}, .velocity = {speed, 0}, .restitution = 0});
            const BodyId resting = stage.add_circle({.restitution = 0});
            while (stage.time() < 7 / speed) stage.step();
            CHECK(stage.velocity(passing) == near_velocity({speed, 0}, speed));
            CHECK(stage.velocity(resting) == Vec{});
            CHECK(stage.position(resting) == Vec{});
            CHECK(stage.events.order.empty());
        }
    });
}

TEST_CASE("a falling ball meets one that hangs still at the true time") {
    on_every_stage([](Stage& stage) {
        stage.fall();
        const BodyId falling = stage.add_circle({.position = {0, 6}});
        const BodyId hanging = stage.add_circle({.gravity_scale = 0});
        stage.run(1.31);
        CHECK(stage.position(hanging) == near_place({0, -3.1}));
        CHECK(stage.position(falling) == near_place({0, 1 - g * 0.31 * 0.31 / 2}));
    });
}

TEST_CASE("restitutions mix as the settings say") {
    struct Row {
        carom::Mix mix;
        double restitution;
    };
    on_every_stage([](Stage& stage) {
        using carom::Mix;
        for (const Row row : {Row{Mix::minimum, 0.5}, Row{Mix::maximum, 0.8}, Row{Mix::multiply, 0.4}}) {
            CAPTURE(row.restitution);
            stage.configure({.restitution_mix = row.mix});
            stage.restart();
            stage.add_line({.a = {2, 4}, .b = {2, 6}, .restitution = 0.5});
            const BodyId at_wall = stage.add_circle({.position = {0, 5}, .velocity = {10, 0}, .restitution = 0.8});
            const BodyId cue = stage.add_circle({.velocity = {10, 0}, .restitution = 0.5});
            const BodyId struck = stage.add_circle({.position = {2.1, 0}, .restitution = 0.8});
            stage.run(0.5);
            CHECK(stage.velocity(at_wall) == near_velocity({-10 * row.restitution, 0}, 10));
            CHECK(stage.velocity(struck) - stage.velocity(cue) == near_velocity({10 * row.restitution, 0}, 10));
        }
    });
}

TEST_CASE("impacts past the budget are counted, and the walls still hold") {
    on_every_stage([](Stage& stage) {
        for (const std::uint32_t budget : {8U, 1024U}) {
            stage.configure({.impact_budget = budget});
            stage.restart();
            add_box(stage, {0, 0}, {2, 2});
            const BodyId ball = stage.add_circle({.position = {1, 1}, .velocity = {6000, 0}});
            const carom::StepStats stats = stage.step(frame); // 100 bounces
            CHECK((stats.impacts_over_budget > 0) == (budget < 100));
            CHECK(inside(stage.position(ball), {0, 0}, {2, 2}));
        }
    });
}

TEST_CASE("two balls that start deep in each other and approach trade their velocities, at any speed") {
    on_every_stage([](Stage& stage) {
        for (const double speed : {0.1, 0.5, 2.0, 5.0, 20.0}) {
            CAPTURE(speed);
            stage.restart();
            const BodyId mover = stage.add_circle({.velocity = {speed, 0}});
            const BodyId target = stage.add_circle({.position = {0.4, 0}});
            for (int step = 0; step < 15; ++step) stage.step();
            CHECK(stage.position(target).x - stage.position(mover).x > 0.995);
            CHECK(stage.velocity(mover) == near_velocity({0, 0}, speed));
            CHECK(stage.velocity(target) == near_velocity({speed, 0}, speed));
        }
    });
}
