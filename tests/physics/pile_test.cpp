// Piles and stacks keep their height, carry their load and come to rest.
#include "physics/lasting_contact.hpp"

using namespace test;

namespace {

struct Settled {
    Overlap overlap;
    double height = 0; // of the centre of mass, over that of the densest packing
    double asleep_at = never;
};

// Pours equal balls into a box, and measures them after 10 s.
Settled pour(Trial& trial, double width, std::size_t count, const Circle& like, double deadline) {
    const double densest = static_cast<double>(count) * 2 * std::sqrt(3.0) * like.radius * like.radius / width;
    add_open_box(trial, width, 4 * densest);
    add_rows(trial, {0, 0}, width, count, like);
    Settled settled;
    settled.asleep_at = trial.play_until_asleep(10);
    settled.overlap = overlap_between(trial.circles());
    settled.height = mean_height(trial.circles()) / (densest / 2);
    if (settled.asleep_at == never) settled.asleep_at = trial.play_until_asleep(deadline);
    return settled;
}

// The height at which a ball that falls straight down at `x` first touches the floor or another ball.
double landing_height(const std::vector<Circle>& balls, double x, double radius) {
    double height = radius;
    for (const Circle& ball : balls) {
        const double reach = radius + ball.radius;
        const double across = x - ball.position.x;
        if (std::abs(across) >= reach) continue;
        height = std::max(height, ball.position.y + std::sqrt(reach * reach - across * across));
    }
    return height;
}

// Rests a ball of the given mass on one of mass 1 for 5 s, and returns the two, the light one first.
std::vector<BodyId> rest_heavy_on_light(Trial& trial, double mass) {
    std::vector<BodyId> balls = add_stack(trial, 1, {.restitution = 0});
    balls.push_back(trial.add_circle({.position = {0, 1.5 * trial.up}, .mass = mass, .restitution = 0}));
    trial.play(5);
    return balls;
}

} // namespace

TEST_CASE("a pit of 5,000 small balls keeps its height and falls asleep") {
    on_trial<float>({}, [](Trial& trial) {
        trial.begin(980);
        const Settled pit = pour(trial, 300, 5000, {.radius = 3, .restitution = 0.2, .friction = 0.3}, 15);
        CHECK(pit.overlap.mean <= 0.026);
        CHECK(pit.overlap.worst <= 0.25);
        CHECK(pit.height > 1.04);
        CHECK(pit.asleep_at <= 15);
    });
}

TEST_CASE("a deep pile lands without sinking into itself or springing back") {
    struct Landing {
        std::size_t count;
        double across; // balls
        Circle like;
    };
    on_every_trial({.unit = Unit::pixels, .varied = 1}, [](Trial& trial) {
        for (const Landing& landing : {Landing{2500, 25, {.radius = 3, .restitution = 0.2, .friction = 0.3}},
                                       Landing{500, 20.6, {.radius = 0.8, .restitution = 0.5, .friction = 0.3}}}) {
            CAPTURE(landing.count);
            trial.begin(980);
            const double width = 2 * landing.like.radius * trial.about(landing.across);
            add_open_box(trial, width, 2000);
            add_rows(trial, {0, 0}, width, landing.count, landing.like);
            EnergyWatch watch(energy(trial.circles(), 980));
            double worst_overlap = 0;
            trial.play(1.5, [&] {
                const std::vector<Circle> balls = trial.circles();
                watch.see(energy(balls, 980));
                worst_overlap = std::max(worst_overlap, worst_overlap_on_floor(balls));
            });
            CHECK(watch.regained() < 0.01);
            CHECK(worst_overlap <= 0.25); // as much as a pit may have at rest
        }
    });
}

TEST_CASE("a steady pour that lands at 5 radii a step keeps its balls out of each other") {
    on_every_trial({.unit = Unit::pixels, .varied = 0}, [](Trial& trial) {
        constexpr double radius = 4;
        trial.begin(1000);
        add_open_box(trial, 100 * radius, 300 * radius);
        const Circle like{.radius = radius, .velocity = {0, -70 * radius}, .restitution = 0.2, .friction = 0.3};
        int deep_frames = 0;
        for (int row = 0; row < 120; ++row) {
            add_rows(trial, Vec{40, 200} * radius, 18 * radius, 8, like, 0.15);
            trial.play(2 * frame, [&] { deep_frames += worst_overlap_on_floor(trial.circles()) > 0.5 ? 1 : 0; });
        }
        CHECK(deep_frames <= 12); // a hard landing may show for a few frames, of the 240
    });
}

TEST_CASE("a bouncy pile that is hit harder than its impacts can carry does not stay sunk into itself") {
    on_every_trial({.varied = 1}, [](Trial& trial) {
        trial.begin(g, false);
        add_open_box(trial, 25, 200);
        add_rows(trial, {0, 0}, 25, 1000, {.restitution = 0.9, .friction = 0.3});
        trial.play(6);
        trial.add_circle({.position = {12.5, 60}, .velocity = {0, -trial.about(300)}, .mass = 100, .restitution = 0.9});
        trial.play(2);
        CHECK(overlap_between(trial.circles()).worst <= 0.25);
    });
}

TEST_CASE("500 real marbles in a box barely overlap and fall asleep") {
    on_every_trial({.varied = 1}, [](Trial& trial) {
        trial.begin(9.81);
        const Settled marbles =
            pour(trial, trial.about(0.33), 500, {.radius = 0.008, .restitution = 0.5, .friction = 0.3}, 20);
        CHECK(marbles.overlap.mean <= 0.016);
        CHECK(marbles.overlap.worst <= 0.15);
        CHECK(marbles.asleep_at <= 20);
    });
}

TEST_CASE("a column of 100 barely sinks and settles in half a second") {
    struct Column {
        double radius;
        double most_sink; // radii
    };
    on_every_trial({.stacks = true}, [](Trial& trial) {
        for (const Column column : {Column{0.5, 0.03}, Column{0.05, 0.25}}) {
            CAPTURE(column.radius);
            trial.begin(g);
            const BodyId top = add_stack(trial, 100, {.radius = column.radius, .restitution = 0}).back();
            const auto sink = [&] { return 199 - trial.up * trial.position(top).y / column.radius; };
            trial.play(0.5);
            double least = sink();
            double most = least;
            trial.play(2.5, [&] {
                least = std::min(least, sink());
                most = std::max(most, sink());
            });
            const double moved_after_half_a_second = most - least;
            CHECK(sink() == near(0, column.most_sink));
            CHECK(moved_after_half_a_second <= 0.01);
        }
    });
}

TEST_CASE("fruit of many sizes, dropped one by one into a jar, stay out of each other") {
    on_every_trial({.unit = Unit::pixels, .varied = 1}, [](Trial& trial) {
        constexpr double width = 600;
        trial.begin(980);
        add_open_box(trial, width, 5000);
        double worst_overlap = 0;
        const auto watch = [&] { worst_overlap = std::max(worst_overlap, worst_overlap_on_floor(trial.circles())); };
        for (int i = 0; i < 48; ++i) {
            const double radius = trial.random.log_uniform(16, 130);
            const double x = trial.random.uniform(radius, width - radius);
            trial.add_circle({.position = {x, landing_height(trial.circles(), x, radius) + 400},
                              .radius = radius,
                              .mass = radius * radius,
                              .restitution = 0,
                              .friction = 0.3});
            trial.play(1, watch);
        }
        trial.play(5, watch);
        const double overlap_at_rest = worst_overlap_on_floor(trial.circles());
        CHECK(worst_overlap <= 0.3);
        CHECK(overlap_at_rest <= 0.005);
    });
}

TEST_CASE("a melon that falls on a cherry does not swallow it") {
    on_every_trial({.unit = Unit::pixels, .stacks = true}, [](Trial& trial) {
        for (const double offset : {0.0, 1.0, 10.0}) {
            CAPTURE(offset);
            trial.begin(980);
            const double fall = trial.about(50);
            add_stack(trial, 1, {.radius = 16, .mass = 16 * 16, .restitution = 0.1, .friction = 0.3});
            trial.add_circle({.position = {trial.about(offset), trial.up * (32 + 130 + fall)},
                              .radius = 130,
                              .mass = 130 * 130,
                              .restitution = 0.1,
                              .friction = 0.3});
            const double lands_at = std::sqrt(2 * fall / 980);
            double worst_overlap = 0;
            double late_overlap = 0;
            trial.play(3, [&] {
                const double overlap = worst_overlap_on_floor(trial.circles(), trial.up);
                worst_overlap = std::max(worst_overlap, overlap);
                if (trial.time() >= lands_at + 0.25) late_overlap = std::max(late_overlap, overlap);
            });
            CHECK(worst_overlap <= 0.3);
            CHECK(late_overlap <= 0.05);
        }
    });
}

TEST_CASE("a ball of 1,000 or 100,000 times the mass barely sinks into the one below") {
    on_every_trial({.stacks = true}, [](Trial& trial) {
        for (const double mass : {1e3, 1e5}) {
            CAPTURE(mass);
            trial.begin(g);
            const BodyId heavy = rest_heavy_on_light(trial, trial.about(mass)).back();
            const double sink = 3 - trial.up * trial.position(heavy).y / 0.5;
            CHECK(sink == near(0, 0.01));
        }
    });
}

TEST_CASE("hundreds of separate stacks, too many for the allowance, still stand and fall asleep") {
    struct Stacks {
        int count, below;
        double top_mass, radius, most_sink;
    };
    on_every_trial({.unit = Unit::pixels, .varied = 1, .stacks = true}, [](Trial& trial) {
        for (const Stacks& stacks : {Stacks{300, 2, 50, 10, 0.25}, {150, 1, 1000, 20, 0.04}, {100, 19, 1, 4, 0.25}}) {
            CAPTURE(stacks.count);
            trial.begin(1000);
            trial.add_floor();
            BodyId top;
            for (int stack = 0; stack < stacks.count; ++stack)
                for (int i = 0; i <= stacks.below; ++i)
                    top = trial.add_circle({.position = Vec{6.0 * stack, trial.up * (2 * i + 1)} * stacks.radius,
                                            .radius = stacks.radius,
                                            .mass = i == stacks.below ? stacks.top_mass : 1,
                                            .restitution = 0});
            CHECK(trial.play_until_asleep(5) <= 5);
            CHECK(2 * stacks.below + 1 - trial.up * trial.position(top).y / stacks.radius <= stacks.most_sink);
        }
    });
}

TEST_CASE("a ball is as light as ever once its heavy load is gone") {
    on_every_trial({.stacks = true}, [](Trial& trial) {
        for (const double mass : {1e3, 1e5}) {
            CAPTURE(mass);
            trial.begin(g);
            const std::vector<BodyId> balls = rest_heavy_on_light(trial, trial.about(mass));
            const BodyId light = balls.front();
            trial.remove(balls.back());

            Trial pushed = trial;
            pushed.before_step = [&](double) { pushed.apply_force(light, {10, 0}); };
            pushed.play(0.5);
            const double speed_from_force = pushed.velocity(light).x;
            CHECK(speed_from_force == near_relative(5, 0.02));

            // Tilting gravity by 30 degrees makes the floor a ramp, and leaves the contact as it was.
            trial.configure({.gravity = Vec{std::sin(pi / 6), -trial.up * std::cos(pi / 6)} * g});
            trial.play(1);
            const double speed_from_ramp = trial.velocity(light).x;
            CHECK(speed_from_ramp == near_relative(5, 0.02));
        }
    });
}

TEST_CASE("a marble gives a far heavier one no more momentum than it has") {
    on_every_trial({.stacks = true}, [](Trial& trial) {
        for (const double mass : {300.0, 1e3, 1e4}) {
            CAPTURE(mass);
            constexpr double radius = 0.008;
            trial.begin(g, false);
            const BodyId heavy = add_stack(trial, 1, {.radius = radius, .mass = mass, .restitution = 0}).front();
            const BodyId light =
                trial.add_circle({.position = {-2 * radius, trial.up * radius}, .radius = radius, .restitution = 0});
            trial.play(0.5);
            const auto momentum = [&](const Trial& played) {
                return mass * played.velocity(heavy).x + played.velocity(light).x;
            };

            Trial pushed = trial;
            pushed.before_step = [&](double) { pushed.apply_force(light, {g, 0}); };
            pushed.play(1);
            CHECK(momentum(pushed) == near_relative(g, 0.02));

            trial.set_velocity(light, {0.2, 0});
            trial.play(1);
            CHECK(momentum(trial) == near_relative(0.2, 0.02));
        }
    });
}

TEST_CASE("a force of half its weight on the ball below does not lift a heavy ball") {
    on_every_trial({.unit = Unit::pixels, .stacks = true}, [](Trial& trial) {
        for (const double mass : {300.0, 1e4}) {
            CAPTURE(mass);
            trial.begin(980);
            const BodyId light = add_stack(trial, 1, {.radius = 4, .restitution = 0}).front();
            const BodyId heavy =
                trial.add_circle({.position = {0, trial.up * 12}, .radius = 4, .mass = mass, .restitution = 0});
            trial.before_step = [&](double) { trial.apply_force(light, {0, trial.up * mass * 980 / 2}); };
            trial.play(2);
            CHECK(trial.up * trial.position(heavy).y == near(12, 0.2));
        }
    });
}

// Either would wake the other by falling for one step.
TEST_CASE("two marbles that almost touch fall asleep together") {
    on_every_trial({.stacks = true}, [](Trial& trial) {
        constexpr double radius = 0.008;
        trial.begin(g);
        const BodyId lower = add_stack(trial, 1, {.radius = radius, .restitution = 0}).front();
        const double shelf = 2.05 * radius;
        trial.add_line({.a = {-1, trial.up * shelf}, .b = {1, trial.up * shelf}});
        trial.play(0.25);
        const BodyId upper =
            trial.add_circle({.position = {0, trial.up * (shelf + radius)}, .radius = radius, .restitution = 0});
        trial.play(2, [&] { REQUIRE(trial.asleep(lower) == trial.asleep(upper)); });
        CHECK(trial.asleep(upper));
    });
}

// A solver that adapts its stiffness to the load can feed a pile's own swing. CAROM_PILES sets the number of piles.
TEST_CASE("deep, narrow piles do not pulse") {
    const auto play = [](Trial& trial) {
        const double radius = trial.random.log_uniform(0.03, 0.5);
        const double across = trial.random.uniform(2.3, 6);
        const auto count = static_cast<std::size_t>(across * trial.random.uniform(20, 60));
        const double restitution = trial.random.uniform(0, 0.4);
        const double friction = trial.random.chance(0.75) ? 0 : 0.3;
        INFO(count, " balls of radius ", radius, ", ", across, " across, restitution ", restitution, ", friction ",
             friction);
        trial.begin(g);
        add_open_box(trial, 2 * across * radius, 1000 * radius);
        add_rows(trial, {0, 0}, 2 * across * radius, count,
                 {.radius = radius, .restitution = restitution, .friction = friction}, 0.2);
        if (trial.play_until_asleep(20) != never) return;
        double radii_a_second = 0;
        trial.play(1, [&] { radii_a_second = std::max(radii_a_second, rms_speed(trial.circles()) / radius); });
        CHECK(radii_a_second < 0.1);
    };
    const int piles = count_from_environment("CAROM_PILES", 6);
    for (int i = 0; i < piles; ++i) {
        const Staging staging{
            .scale = i % 4 < 2 ? 1.0 : 100.0, .y_down = i % 3 == 2, .seed = static_cast<std::uint64_t>(i + 1)};
        if (i % 2 == 0) on_trial<float>(staging, play);
        if (i % 2 == 1) on_trial<double>(staging, play);
    }
}
