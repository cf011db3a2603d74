// A stroke of rotate_to runs at its stated speed until it arrives, so a flipper's shot does not depend on the frame.
#include "physics/lasting_contact.hpp"

using namespace test;

namespace {

constexpr double rest_angle = -0.52;
constexpr double raised_angle = 0.4;

BodyId add_flipper(Trial& trial, Vec pivot = {}) {
    return trial.add_line(
        {.b = {0.07, 0}, .radius = 0.009, .position = pivot, .angle = rest_angle, .restitution = 0.6});
}

// A pinball that the flipper touches at this angle, `arm` from its pivot.
BodyId add_pinball(Trial& trial, double angle, double arm, Vec pivot = {}) {
    return trial.add_circle(
        {.position = pivot + turned({arm, 0.0225}, heading(angle)), .radius = 0.0135, .mass = 0.08});
}

} // namespace

TEST_CASE("a flipper strikes at its top speed anywhere in its stroke, at any frame rate") {
    on_every_trial({}, [](Trial& trial) {
        for (const double rate : {10.0, 30.0, 60.0, 144.0, 1920.0})
            for (const double met_at : {-0.4, 0.1, 0.16, 0.3, 0.39}) {
                INFO(rate, " Hz, met at ", met_at);
                const double speed = trial.about(40);
                trial.begin(0);
                const BodyId flipper = add_flipper(trial);
                const BodyId ball = add_pinball(trial, met_at, 0.05);
                while (trial.time() < 0.05) {
                    trial.rotate_to(flipper, raised_angle, speed); // as a game does while the key is down
                    trial.step(1 / rate);
                }
                REQUIRE_FALSE(trial.events.hits.empty());
                CHECK(trial.events.hits[0].time == near((met_at - rest_angle) / speed, 1e-5));
                CHECK(length(trial.velocity(ball)) == near_relative(1.6 * speed * 0.05, 0.01));
                CHECK(trial.line(flipper).angle == near(raised_angle, 1e-6));
                CHECK(trial.line(flipper).angular_velocity == 0);
            }
    });
}

TEST_CASE("a ball that lies on a flipper is shot the same way at 60 Hz as at 1,920 Hz") {
    on_every_trial({}, [](Trial& trial) {
        const double arm = trial.about(0.03);
        const auto shot = [&](int rate) {
            trial.begin(1.11);
            trial.rotate_to(add_flipper(trial), raised_angle, 40);
            const BodyId ball = add_pinball(trial, rest_angle, arm);
            for (int step = 0; step < rate / 15; ++step) trial.step(1.0 / rate);
            return trial.velocity(ball);
        };
        const Vec fine = shot(1920);
        CHECK(shot(60) == near(fine, 0.01 * length(fine)));
    });
}

TEST_CASE("many flippers that arrive in one step each strike at their own speed") {
    on_every_trial({}, [](Trial& trial) {
        trial.begin(0);
        std::vector<BodyId> balls;
        for (int i = 0; i < 12; ++i) {
            const Vec pivot{1.0 * i, 0};
            trial.rotate_to(add_flipper(trial, pivot), raised_angle, 60 + 5 * i);
            balls.push_back(add_pinball(trial, 0.3, 0.05, pivot));
        }
        trial.step(frame);
        for (std::size_t i = 0; i < balls.size(); ++i)
            CHECK(length(trial.velocity(balls[i])) == near_relative(0.08 * (60 + 5 * static_cast<double>(i)), 0.01));
    });
}

TEST_CASE("a flipper that has arrived stands still for the rest of the step") {
    on_every_trial({}, [](Trial& trial) {
        trial.begin(0);
        trial.rotate_to(add_flipper(trial), 0, 100);
        const BodyId ball =
            trial.add_circle({.position = {0.05, 0.0225 + 0.012}, .radius = 0.0135, .velocity = {0, -1}});
        trial.step(frame);
        CHECK(trial.velocity(ball) == near_velocity({0, 0.6}, 1));
    });
}

TEST_CASE("a turn that is given a new angle on every frame is spread over each step") {
    on_every_trial({}, [](Trial& trial) {
        trial.begin(0);
        const BodyId flipper = add_flipper(trial);
        const BodyId ball = add_pinball(trial, 0.3, 0.05);
        trial.before_step = [&](double time) { trial.rotate_to(flipper, rest_angle + 10 * time, 30); };
        trial.play(0.1);
        CHECK(length(trial.velocity(ball)) == near_relative(1.6 * 10 * 0.05, 0.01));
    });
}

TEST_CASE("the cuts that a flipper makes in the steps leave a pile alone") {
    on_every_trial({.varied = 1}, [](Trial& trial) {
        trial.begin(g, false);
        add_box(trial, {1, 0}, {1.1, 1});
        for (std::size_t i = 0; i < 40; ++i)
            trial.add_circle({.position = Vec{1.002, 0} + lattice(i, 5, 0.018) + trial.random.point(0, 0.001),
                              .radius = 0.008,
                              .restitution = 0.5,
                              .friction = 0.3,
                              .rolling_resistance = 0.05});
        const BodyId flipper = add_flipper(trial);
        trial.play(4);
        const std::vector<Circle> before = trial.circles();
        for (int stroke = 0; stroke < 60; ++stroke) {
            // Each arrives a little sooner after the end of a frame than the last.
            trial.rotate_to(flipper, stroke % 2 == 0 ? raised_angle : rest_angle,
                            0.92 / (frame * (1 + std::pow(0.87, stroke))));
            trial.play(3 * frame);
        }
        const std::vector<Circle> after = trial.circles();
        for (std::size_t i = 0; i < before.size(); ++i)
            CHECK(after[i].position == near(before[i].position, 0.1 * 0.008));
    });
}
