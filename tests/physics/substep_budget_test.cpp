// The solver spends substeps only on the bodies that need them, and never more than its budget.
#include "physics/lasting_contact.hpp"
#include "support/compiled_saves.hpp"

using namespace test;

namespace {

// A deep pile of small balls about to fall into a box, to the left of x 0. It needs many substeps.
template <class T> void add_hard_pile(carom::World<T>& world) {
    Random random(7);
    add_box<T>(world, {-2, 0}, {T(-1.8), 4});
    for (std::size_t i = 0; i < 200; ++i) {
        const carom::Vec2<T> jitter = random.point<T>(0, 0.003);
        world.add_circle({.position = lattice<T>(i, 5, 0.038) + jitter + carom::Vec2<T>{-2, 0},
                          .radius = T(0.016),
                          .restitution = T(0.2),
                          .friction = T(0.3)});
    }
}

// Three rows of large balls, each in the hollows of the one below, to the right of x 0. The rows are loose, so that
// the forces in them have only one solution.
template <class T> std::vector<BodyId> add_shallow_pile(carom::World<T>& world) {
    constexpr double width = 4; // of a ball
    constexpr double pitch = 1.1 * width;
    const double rise = std::sqrt(width * width - pitch * pitch / 4);
    add_box<T>(world, {0, 0}, {T(width + pitch), 20});
    std::vector<BodyId> balls;
    for (const Vec spot : {Vec{0, 0}, Vec{pitch, 0}, Vec{pitch / 2, rise}, Vec{0, 2 * rise}, Vec{pitch, 2 * rise}}) {
        balls.push_back(world.add_circle(
            {.position = {T(spot.x + width / 2), T(spot.y + width / 2)}, .radius = T(width / 2), .restitution = 0}));
    }
    return balls;
}

// Returns the most substeps of any step.
template <class T> std::uint32_t play(carom::World<T>& world, int steps) {
    std::uint32_t most = 0;
    for (int i = 0; i < steps; ++i) most = std::max(most, world.step(T(1) / 60).substeps);
    return most;
}

} // namespace

TEST_CASE_TEMPLATE("a substep budget under 5 is refused", T, float, double) {
    for (const std::uint32_t budget : {0U, 4U}) {
        CAPTURE(budget);
        Fixture<T> fixture({.substep_budget = 5});
        REQUIRE(fixture.errors.count() == 0);
        carom::Settings<T> settings = fixture.world.settings();
        settings.substep_budget = budget;
        CHECK_FALSE(fixture.world.set_settings(settings));
        CHECK(fixture.world.settings().substep_budget == 5);
        REQUIRE(fixture.errors.count() == 1);
        CHECK(fixture.errors.codes.back() == carom::ErrorCode::out_of_range);
        const std::string message = fixture.errors.last_message();
        CAPTURE(message);
        for (const std::string& part : {std::string("substep_budget"), std::to_string(budget), std::string("5")})
            CHECK(message.find(part) != std::string::npos);

        const Fixture<T> constructed({.substep_budget = budget});
        CHECK(constructed.errors.count() == 1);
        CHECK(constructed.world.settings().substep_budget == carom::Settings<T>().substep_budget);
    }
}

TEST_CASE_TEMPLATE("no step of 1/60 s takes more substeps than the budget", T, float, double) {
    for (const std::uint32_t budget : {5U, 6U, 13U, 40U, carom::Settings<T>().substep_budget}) {
        CAPTURE(budget);
        carom::World<T> world({.gravity = {0, -10}, .sleep = false, .substep_budget = budget});
        add_hard_pile(world);
        const std::uint32_t most = play(world, 90);
        CHECK(most <= budget);
        CHECK(most >= 5);
        if (budget >= 40) CHECK(most > 5);

        // A lower budget holds from the next step on.
        carom::Settings<T> settings = world.settings();
        settings.substep_budget = 5;
        world.set_settings(settings);
        CHECK(play(world, 10) <= 5);
    }
}

TEST_CASE_TEMPLATE("a strained world keeps its substep budget in a save, and goes on bit for bit", T, float, double) {
    carom::World<T> world({.gravity = {0, -10}, .substep_budget = 37});
    add_hard_pile(world);
    for (const int steps : {15, 15, 60, 240}) { // from the landing to the rest
        play(world, steps);
        carom::World<T> loaded;
        REQUIRE(carom::load(loaded, carom::save(world)));
        CHECK(loaded.settings().substep_budget == 37);
        for (int i = 0; i < 40; ++i) {
            INFO("step ", i, " after the load");
            REQUIRE(play(loaded, 1) == play(world, 1));
            REQUIRE(loaded.hash() == world.hash());
        }
    }
}

TEST_CASE_TEMPLATE("a hard pile leaves a shallow one beside it as it is alone", T, float, double) {
    carom::World<T> alone({.gravity = {0, -10}, .sleep = false});
    const std::vector<BodyId> shallow = add_shallow_pile(alone);
    const double top_at_start = widen(alone.position(shallow.back())).y;
    carom::World<T> beside = alone;
    add_hard_pile(beside);

    play(alone, 180);
    CHECK(play(beside, 180) > 2 * play(alone, 1));
    // The hard pile's substeps would take away most of the sink.
    const auto sink = [&](const carom::World<T>& world) {
        return top_at_start - widen(world.position(shallow.back())).y;
    };
    CHECK(sink(beside) == near_relative(sink(alone), 0.1));
}

// Its load is reviewed every 15 frames, so no review comes to the help of all three tries.
TEST_CASE("a large, lightly loaded pile becomes firm as soon as its load grows") {
    on_every_trial({.varied = 0}, [](Trial& trial) {
        trial.begin(g, false);
        add_open_box(trial, 300, 50);
        add_rows(trial, {0, 0}, 300, 2500, {.restitution = 0, .friction = 0.3, .rolling_resistance = 0.05}, 0.2);
        trial.play(5);
        for (int tries = 0; tries < 3; ++tries) {
            trial.play(5 * frame);
            REQUIRE(trial.stats.substeps == 5);
            Trial loaded = trial;
            loaded.configure({.gravity = {0, -100 * g}, .sleep = false});
            loaded.play(3 * frame);
            CHECK(loaded.stats.substeps > 5);
        }
    });
}
