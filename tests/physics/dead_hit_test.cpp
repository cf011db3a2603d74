// A hit of restitution 0 gives nothing back, and sends each ball the right way.
#include "physics/lasting_contact.hpp"
#include "support/placed_world.hpp"

using namespace test;

namespace {

struct Drop {
    double gravity;
    double fall;
    Circle falling;
    Circle resting;
    std::size_t below;
};

void check_dead_drop(Trial& trial, Drop drop, bool bystanders) {
    INFO("mass ", drop.falling.mass, " on ", drop.below, " of mass ", drop.resting.mass);
    trial.begin(drop.gravity);
    std::vector<BodyId> balls = add_stack(trial, drop.below, drop.resting);
    trial.play(2);
    if (bystanders) add_bystanders(trial, drop.resting.radius);

    const double fall = trial.about(drop.fall);
    const double top = 2 * drop.resting.radius * static_cast<double>(drop.below);
    drop.falling.position = {0, trial.up * (top + drop.falling.radius + fall)};
    balls.push_back(trial.add_circle(drop.falling));
    const double landing_speed = std::sqrt(2 * drop.gravity * fall);
    double hop = 0; // a share of the landing speed
    double overlap = 0;
    trial.play(landing_speed / drop.gravity + 0.5, [&] {
        hop = std::max(hop, trial.up * trial.velocity(balls.back()).y / landing_speed);
        overlap = std::max(overlap, worst_overlap_on_floor(circles_of(trial, balls), trial.up));
    });
    CHECK(hop < 0.02);
    CHECK(overlap <= 0.01);
    if (bystanders) CHECK(trial.stats.awake >= bystander_count);
}

void check_drops_on_stacks(Trial& trial, bool bystanders) {
    for (const std::size_t below : {1U, 5U}) {
        for (const double mass : {1.0, 5.0, 50.0})
            check_dead_drop(trial, {g, 5, {.mass = mass, .restitution = 0}, {.restitution = 0}, below}, bystanders);
    }
}

} // namespace

TEST_CASE("a dead ball that lands on a stack does not hop") {
    on_every_trial({.stacks = true}, [](Trial& trial) { check_drops_on_stacks(trial, false); });
}

TEST_CASE("a dead ball that lands on a stack does not hop, beside 5,000 others") {
    on_every_trial({.varied = 0, .stacks = true}, [](Trial& trial) { check_drops_on_stacks(trial, true); });
}

TEST_CASE("a dead ball that lands on a stack does not hop at 120 or 240 Hz") {
    const auto play = [](Trial& trial) { check_drops_on_stacks(trial, false); };
    for (const int steps : {2, 4}) {
        CAPTURE(steps);
        on_trial<float>({.steps = steps, .stacks = true}, play);
        on_trial<double>({.scale = 100, .y_down = true, .varied = true, .steps = steps, .stacks = true}, play);
    }
}

TEST_CASE("a dead marble that lands on a stack hits only the top one, and at its true speed") {
    on_every_trial({.stacks = true}, [](Trial& trial) {
        constexpr double radius = 0.008;
        for (const double length : {frame / 4, frame, 2 * frame}) {
            CAPTURE(length);
            trial.begin(g, false);
            const BodyId top = add_stack(trial, 4, {.radius = radius, .restitution = 0}).back();
            trial.play(1);
            const double fall = trial.about(0.1);
            const BodyId dropped =
                trial.add_circle({.position = {0, trial.up * (9 * radius + fall)}, .radius = radius, .restitution = 0});
            while (trial.time() < 1.5) trial.step(length);
            double fastest = 0;
            for (const auto& hit : trial.events.hits) {
                const auto own = hit.from(dropped);
                if (!own) continue;
                CHECK(own->b == top);
                fastest = std::max(fastest, own->speed);
            }
            CHECK(fastest == near_relative(std::sqrt(2 * g * fall), 0.03));
        }
    });
}

TEST_CASE("a dead fruit that lands on a smaller one does not hop") {
    on_every_trial({.unit = Unit::pixels, .stacks = true}, [](Trial& trial) {
        const Circle large{.radius = 45, .mass = 45 * 45, .restitution = 0};
        const Circle little{.radius = 22, .mass = 22 * 22, .restitution = 0};
        check_dead_drop(trial, {980, 600, large, little, 1}, false);
    });
}

TEST_CASE("a thin dead cut sends the ball along the line of centres") {
    on_every_trial({}, [](Trial& trial) {
        constexpr double offset = 0.9;
        constexpr int phases = 8; // moments within a step at which the balls meet
        for (const double speed : {trial.about(1), trial.about(5)}) {
            CAPTURE(speed);
            double degrees_off = 0;
            for (int phase = 0; phase < phases; ++phase) {
                trial.begin(0);
                const double run_up = speed * frame * (6 + (phase + 0.5) / phases);
                const BodyId struck = trial.add_circle({.restitution = 0});
                trial.add_circle({.position = {-std::sqrt(1 - offset * offset) - run_up, -offset},
                                  .velocity = {speed, 0},
                                  .restitution = 0});
                trial.play(1);
                const Vec velocity = trial.velocity(struck);
                const double error = std::atan2(velocity.y, velocity.x) - std::asin(offset);
                degrees_off = std::max(degrees_off, std::abs(error) * 180 / pi);
            }
            CHECK(degrees_off <= 0.05);
        }
    });
}

TEST_CASE("a glancing dead hit sends a resting ball off as fast as a step 16 times finer does") {
    on_every_trial({}, [](Trial& trial) {
        constexpr double offset = 0.4;
        trial.begin(g);
        const BodyId struck = add_stack(trial, 1, {.restitution = 0}).front();
        trial.play(2);
        const double fall = trial.about(5);
        trial.add_circle(
            {.position = {-offset, 0.5 + std::sqrt(1 - offset * offset) + fall}, .mass = 5, .restitution = 0});
        Trial fine = trial;
        trial.play(1.5);
        for (int i = 0; i < 90 * 16; ++i) fine.play_frame(frame / 16);
        CHECK(trial.velocity(struck).x == near_relative(fine.velocity(struck).x, 0.1));
    });
}

TEST_CASE("dead balls that overtake in parallel lanes never touch") {
    on_every_trial({.unit = Unit::pixels, .varied = 1}, [](Trial& trial) {
        trial.begin(0);
        for (int i = 0; i < 50; ++i) {
            trial.add_circle({.position = {13.1 * i, 0}, .radius = 5, .velocity = {600, 0}, .restitution = 0});
            trial.add_circle({.position = {13.7 * i - 700, 11}, .radius = 5, .velocity = {900, 0}, .restitution = 0});
        }
        trial.play(4);
        for (const Circle& ball : trial.circles()) REQUIRE(ball.velocity.y == near(0, 0.01));
    });
}

TEST_CASE("a ball that falls close past a heavily loaded one goes straight on") {
    on_every_trial({.varied = 1, .stacks = true}, [](Trial& trial) {
        for (const double seconds : {frame, 2 * frame}) {
            CAPTURE(seconds);
            trial.begin(g, false);
            add_stack(trial, 1, {.restitution = 0});
            trial.add_circle({.position = {0, 1.5 * trial.up}, .mass = 1000, .restitution = 0});
            trial.play(1);
            for (int i = 0; i < 20; ++i) {
                Trial passed = trial;
                const BodyId ball = passed.add_circle(
                    {.position = {1.1, (4 + 0.05 * i) * trial.up}, .velocity = {0, -trial.about(30) * trial.up}});
                for (int step = 0; step < 10; ++step) passed.play_frame(seconds);
                REQUIRE(passed.velocity(ball).x == near(0, 0.001));
            }
        }
    });
}

// The force alone would take the driven ball 0.42 into the other within the step.
TEST_CASE_TEMPLATE("a ball that a force drives into a light, oncoming one does not sink deep into it", T, float,
                   double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double speed : {0.05, 0.5, 5.0}) {
            CAPTURE(speed);
            scene.restart();
            const BodyId driven = scene.add_circle({.mass = 20, .restitution = 0});
            const BodyId light = scene.add_circle({.position = {1.002, 0}, .velocity = {-speed, 0}, .restitution = 0});
            scene.apply_force(driven, {20 * 3000, 0});
            scene.step();
            const double overlap = 1 - (scene.position(light).x - scene.position(driven).x);
            CHECK(overlap < 0.1);
        }
    });
}
