// Slow motion, a long frame and a jittery clock leave a settled pile alone.
#include "physics/lasting_contact.hpp"

using namespace test;

namespace {

struct Clock {
    std::string name;
    double first = frame; // the length of the first frame
    double usual = frame;
    double jitter = 0; // each frame is longer or shorter by up to this share

    [[nodiscard]] double next(Random& random) const { return usual * (1 + random.uniform(-jitter, jitter)); }
};

Clock slow_motion() { return {.name = "slow motion", .first = frame / 10, .usual = frame / 10}; }
Clock jittery() { return {.name = "jitter of 30%", .jitter = 0.3}; }

std::vector<Clock> uneven_clocks() {
    return {slow_motion(),
            jittery(),
            {.name = "one frame of 10 microseconds", .first = 1e-5},
            {.name = "one frame of 0.033 s", .first = 0.033},
            {.name = "one frame of 0.116 s", .first = 0.116},
            {.name = "one frame of 2 s", .first = 2},
            {.name = "one frame of 0.116 s, then 144 Hz", .first = 0.116, .usual = 1.0 / 144}};
}

// Each pile has 400 balls.
struct Pile {
    double width;
    Circle ball;
    double spread;
};

// With no rolling resistance, a loose ball may roll about in its hollow for minutes.
constexpr Pile coarse_pile{11.2, {.restitution = 0.2, .friction = 0.5, .rolling_resistance = 0.05}, 0.2};
constexpr Pile fine_pile{4.1, {.radius = 0.1, .restitution = 0.2, .friction = 0.3, .rolling_resistance = 0.002}, 0};

std::vector<BodyId> pour(Trial& trial, const Pile& pile, bool sleep) {
    trial.begin(g, sleep);
    add_open_box(trial, pile.width, 200 * pile.ball.radius);
    return add_rows(trial, {0, 0}, pile.width, 400, pile.ball, pile.spread);
}

// Plays a copy of the trial on each uneven clock for 90 frames, and then for 30 on the usual one.
void check_nothing_moves(const Trial& settled, const std::string& state) {
    const std::vector<Circle> before = settled.circles();
    for (const Clock& clock : uneven_clocks()) {
        INFO(state, ", ", clock.name);
        Trial trial = settled;
        double radii_moved = 0;
        for (int i = 0; i < 120; ++i) {
            const double later = i < 90 ? clock.next(trial.random) : frame;
            trial.play_frame(i == 0 ? clock.first : later);
            const std::vector<Circle> now = trial.circles();
            for (std::size_t k = 0; k < now.size(); ++k)
                radii_moved = std::max(radii_moved, length(now[k].position - before[k].position) / now[k].radius);
        }
        CHECK(radii_moved < 0.1);
    }
}

// Lets a copy of the trial sleep, and returns how long it takes after the clock's first frame.
double time_to_sleep(Trial trial, const Clock& clock, double deadline) {
    trial.configure({.gravity = {0, -g}});
    trial.play_frame(clock.first);
    trial.restart_clock();
    return trial.play_until_asleep(deadline, [&] { return clock.next(trial.random); });
}

void check_pile(Trial& trial, const Pile& pile) {
    CAPTURE(pile.ball.radius);
    const std::vector<BodyId> balls = pour(trial, pile, false);
    trial.play(10); // so that no ball is put to sleep while it is still rolling to a stop
    trial.configure({.gravity = {0, -g}});
    const double asleep_at = trial.play_until_asleep(40);
    REQUIRE(asleep_at <= 40);
    check_nothing_moves(trial, "asleep");

    Trial woken = trial;
    for (const BodyId ball : balls) woken.apply_impulse(ball, {0, -1e-3 * pile.ball.radius});
    check_nothing_moves(woken, "just woken");

    trial.configure({.gravity = {0, -g}, .sleep = false});
    trial.play(2);
    check_nothing_moves(trial, "awake");

    const double usual_time = time_to_sleep(trial, {.name = "steady"}, 20);
    REQUIRE(usual_time <= 20);
    for (const Clock& clock : uneven_clocks()) {
        INFO(clock.name);
        CHECK(time_to_sleep(trial, clock, 2 * usual_time) < 2 * usual_time);
    }
}

} // namespace

TEST_CASE("an uneven clock neither moves a settled pile nor keeps it awake") {
    on_trial<float>({}, [](Trial& trial) { check_pile(trial, coarse_pile); });
    on_trial<double>({}, [](Trial& trial) { check_pile(trial, fine_pile); });
    const Staging pixels{.scale = 100, .y_down = true, .seed = 2};
    on_trial<float>(pixels, [](Trial& trial) { check_pile(trial, fine_pile); });
    on_trial<double>(pixels, [](Trial& trial) { check_pile(trial, coarse_pile); });
}

TEST_CASE("a pile that is poured on a jittery clock sleeps in under twice the usual time") {
    on_every_trial({.varied = 0}, [](Trial& trial) {
        pour(trial, coarse_pile, true);
        const double usual_time = time_to_sleep(trial, {.name = "steady"}, 40);
        REQUIRE(usual_time <= 40);
        CHECK(time_to_sleep(trial, jittery(), 2 * usual_time) < 2 * usual_time);
    });
}
