// A game that sets a ball's velocity on every frame cannot force it into or through anything.
#include "physics/lasting_contact.hpp"

using namespace test;

namespace {

// Steers a walker at two posts for a while. The gap between them is a share of the walker's width.
void check_gap_holds(Trial& trial, double gap, double speed, double seconds, bool bystanders) {
    INFO("a gap of ", gap, " at speed ", speed);
    constexpr double radius = 16;
    trial.begin(0);
    for (const double side : {-1.0, 1.0})
        trial.add_circle({.position = {0, side * radius * (1 + gap)}, .radius = radius, .mass = 0});
    const BodyId walker = trial.add_circle({.position = {-60, trial.about(1)}, .radius = radius, .restitution = 0});
    if (bystanders) add_bystanders(trial, radius);
    double radii_past_posts = -never;
    while (trial.time() < seconds && radii_past_posts < 0) {
        trial.set_velocity(walker, {speed, 0});
        trial.play_frame();
        radii_past_posts = trial.position(walker).x / radius;
    }
    CHECK(radii_past_posts < 0);
    if (bystanders) CHECK(trial.stats.awake >= bystander_count);
}

} // namespace

TEST_CASE("a steered ball cannot pass a gap of 0.95 of its width") {
    on_every_trial({.unit = Unit::pixels}, [](Trial& trial) {
        for (const double speed : {100.0, 300.0, 1000.0}) {
            for (const double gap : {0.95, 0.9, 0.8, 0.7}) check_gap_holds(trial, gap, trial.about(speed), 5, false);
        }
    });
}

TEST_CASE("a steered ball cannot pass a gap of 0.95 of its width, beside 5,000 others") {
    on_every_trial({.unit = Unit::pixels, .varied = 0}, [](Trial& trial) {
        for (const double speed : {100.0, 300.0, 1000.0}) check_gap_holds(trial, 0.95, speed, 3, true);
    });
}

TEST_CASE("a steered ball that presses others on a wall does not sink into them") {
    // The row lies along y, with the wall as its floor.
    on_every_trial({.unit = Unit::pixels, .stacks = true}, [](Trial& trial) {
        for (const int between : {0, 1, 3}) {
            for (const double speed : {trial.about(100), trial.about(150), trial.about(600)}) {
                INFO(between, " balls between, speed ", speed);
                trial.begin(0);
                trial.add_floor();
                BodyId cursor;
                for (int i = 0; i <= between; ++i)
                    cursor =
                        trial.add_circle({.position = {0, trial.up * (5 + 10 * i)}, .radius = 4, .restitution = 0});
                double worst_overlap = 0;
                double last_overlap = 0;
                for (int i = 0; i < 180; ++i) {
                    trial.set_velocity(cursor, {0, -trial.up * speed});
                    trial.play_frame();
                    last_overlap = worst_overlap_on_floor(trial.circles(), trial.up);
                    worst_overlap = std::max(worst_overlap, last_overlap);
                }
                CHECK(worst_overlap <= 0.5);
                CHECK(last_overlap <= 0.1);
            }
        }
    });
}

TEST_CASE("a steered crowd of 1,000 default circles has few impacts a step") {
    on_every_trial({.varied = 1}, [](Trial& trial) {
        constexpr std::size_t count = 1000;
        constexpr int frames = 180;
        trial.begin(0);
        const double speed = trial.about(5);
        std::vector<BodyId> crowd;
        crowd.reserve(count);
        for (std::size_t i = 0; i < count; ++i)
            crowd.push_back(trial.add_circle({.position = lattice(i, 32, 1.4) - Vec{22.4, 22.4}}));
        double impacts_a_step = 0;
        for (int i = 0; i < frames; ++i) {
            for (const BodyId id : crowd) trial.set_velocity(id, normalized(trial.position(id)) * -speed);
            trial.play_frame();
            impacts_a_step += static_cast<double>(trial.stats.impacts) / frames;
        }
        // A crowd that rattles has dozens of impacts a step for each of its balls.
        CHECK(impacts_a_step < 0.25 * count);
    });
}

TEST_CASE("a drag that the game applies by hand is not steering, and leaves a gas all its bounces") {
    on_every_trial({.unit = Unit::pixels, .varied = 1}, [](Trial& trial) {
        constexpr double kept = 0.999;
        constexpr int frames = 60;
        trial.begin(0);
        add_box(trial, {0, 0}, {400, 400});
        const std::vector<BodyId> balls = add_rows(trial, {0, 0}, 400, 250, {.radius = 10});
        for (const BodyId ball : balls) trial.set_velocity(ball, trial.random.point(-600, 600));
        const double start = energy(trial.circles());
        for (int i = 0; i < frames; ++i) {
            for (const BodyId ball : balls) trial.set_velocity(ball, trial.velocity(ball) * kept);
            trial.play_frame();
        }
        CHECK(energy(trial.circles()) / start == near(std::pow(kept, 2 * frames), 1e-3));
    });
}
