// Many balls pressed together, which must neither boil nor leak.
#include "physics/measures.hpp"
#include "scenes/arcade.hpp"
#include "scenes/carom_engine.hpp"
#include "scenes/crowd.hpp"

using namespace test;

TEST_CASE("a bouncy pile settles, and never has more energy than at its start") {
    on_every_stage({.seeded = 2, .longest_step = 1}, [](Stage& stage) {
        add_bouncy_pile(stage);
        const double start = energy(stage.circles(), g);
        double most = 0;
        stage.run(20, [&] { most = std::max(most, energy(stage.circles(), g)); });
        CHECK(most <= start * (1 + 1e-6)); // the rounding of a float
        CHECK(rms_speed(stage.circles()) < 0.01);
        CHECK(all_inside(stage.circles(), {0, 0}, {20, 40}));
    });
}

TEST_CASE_TEMPLATE("a very bouncy pile under fire does not boil", T, float, double) {
    for (const std::uint64_t seed : {1U, 2U}) {
        CAPTURE(seed);
        scenes::Arcade<scenes::Carom<T>> arcade({.seed = seed, .size = 0.2}, {}, scenes::arcade_bouncy);
        scenes::run(arcade, arcade.frames.warm);
        double impacts = 0;
        for (int i = 0; i < arcade.frames.timed; ++i) {
            arcade.frame();
            impacts += arcade.stage.engine().stats.impacts;
        }
        const scenes::Quality quality = arcade.quality();
        CHECK(quality["mean_overlap"] < 0.031);
        CHECK(quality["escapes"] == 0);
        // A pile that boils has several impacts a step for each of its balls.
        CHECK(impacts / arcade.frames.timed < 0.25 * static_cast<double>(arcade.stage.disc_count()));
    }
}

// This is the size at which a bad order of solving contacts first blows up.
TEST_CASE_TEMPLATE("a crowd of 40,000 that presses toward a moving target stays calm", T, float, double) {
    scenes::Crowd<scenes::Carom<T>> crowd({.size = 4});
    for (int second = 1; second <= 10; ++second) {
        CAPTURE(second);
        scenes::run(crowd, scenes::frames_per_second);
        REQUIRE(scenes::top_speed(crowd.stage.states()) < 10);
    }
    CHECK(crowd.quality()["escapes"] == 0);
}

TEST_CASE("a wrecking ball drives nothing through the walls") {
    on_every_stage(costly, [](Stage& stage) {
        for (const double restitution : {1.0, 0.0}) {
            CAPTURE(restitution);
            stage.restart();
            add_box(stage, {0, 0}, {10, 25});
            for (std::size_t i = 0; i < 400; ++i) {
                const Vec spot = lattice(i, 23, 0.43) + stage.random.point(0, 0.02);
                stage.add_circle({.position = spot, .radius = 0.2, .restitution = restitution});
            }
            stage.add_circle({.position = {5, 14}, .radius = 4.9, .velocity = {0, -100}, .mass = 1e5});
            stage.run(0.3, [&] {
                REQUIRE(all_inside(stage.circles(), {0, 0}, {10, 25}));
                stage.events.clear();
            });
        }
    });
}

TEST_CASE("a turning drum tumbles its load and keeps it") {
    on_every_stage({.seeded = 2, .longest_step = 1}, [](Stage& stage) {
        stage.fall();
        const auto square = corners(Vec{-4, -4}, Vec{4, 4});
        const BodyId drum =
            stage.add_chain({square.begin(), square.end()}, true, {.angular_velocity = 1, .friction = 0.5});
        for (std::size_t i = 0; i < 25; ++i) {
            stage.add_circle({.position = lattice(i, 5, 1.2) - Vec{3, 3}, .restitution = 0.2});
        }
        double distance = 0;
        stage.run(8, [&] {
            distance += rms_speed(stage.circles()) * stage.dt();
            const Vec to_drum = heading(-stage.line(drum).angle);
            double furthest = 0;
            for (const Circle& ball : stage.circles()) {
                const Vec local = turned(ball.position, to_drum);
                furthest = std::max({furthest, std::abs(local.x), std::abs(local.y)});
            }
            REQUIRE(furthest < 3.75);
        });
        CHECK(distance / 8 == near(4, 2)); // neither left behind nor boiling: the walls move at 4 to 5.7
    });
}

TEST_CASE("an elastic gas that is too dense for the budget of impacts loses energy, but does not stop") {
    on_every_stage(as_written, [](Stage& stage) {
        constexpr double pitch = 12.7;
        add_box(stage, {0, 0}, Vec{12, 12} * pitch);
        for (std::size_t i = 0; i < 144; ++i)
            stage.add_circle(
                {.position = lattice(i, 12, pitch), .radius = 6, .velocity = stage.random.point(-1200, 1200)});
        const double start = energy(stage.circles());
        REQUIRE(stage.step().impacts_over_budget > 0);
        stage.run(1);
        CHECK(energy(stage.circles()) / start > 0.1);
    });
}
