// Plays random scenes at 60 Hz and at 1,920 Hz, which stands for the truth. The balls take different paths in the two,
// so only what does not depend on chaos is compared. CAROM_SEEDS sets the number of scenes of each kind.
#include "stress/convergence_scenes.hpp"

using namespace test;
using convergence::Scene;

namespace {

constexpr int fine_steps_a_frame = 32;

// Shares of the starting energy.
// Still walls do no work, so any gain is an error. This much would lift a ball that fell 100 radii by one.
constexpr double most_energy_regained = 0.01;
// A lone ball loses energy at corners and by sliding, and both depend on its path and not on the step. The slack is for
// the small hops off the corners, which do differ.
constexpr double most_energy_apart = 0.05;

// Radii of overlap, beyond that of the fine run.
// A hard landing or a shove may show for a frame. A turning wall may take a ball `max_penetration` deep, and one
// `most_turning_lift` more.
constexpr double most_passing_overlap = 0.54;
// A steady push that sinks a ball by under a twentieth of its width is hard to see.
constexpr double most_steered_overlap = 0.1;
// Weight alone is a far lighter load, and its overlap adds up over the layers of a pile.
constexpr double most_resting_overlap = 0.05;

// Two random packings of the same discs differ in density by a few hundredths, and the height differs likewise.
constexpr double most_share_of_height_apart = 0.06;
// Radii. In a small crowd, a few balls that end in a different row move the mean by a part of one row.
constexpr double most_crowd_height_apart = 1;

// Tumbling is chaotic, but the walls set the balls' mean kinetic energy. Balls that boil, or that are left behind, miss
// it by a factor and not by a share.
constexpr double most_tumbling_energy_ratio = 1.5;

struct Outcome {
    double energy_regained = 0; // from its lowest so far, as a share of the start
    double energy_left = 0;     // as a share of the start
    double mean_kinetic_energy = 0;
    double worst_overlap = 0;
    double last_overlap = 0;
    double height = 0; // the mean at the end, in radii
    std::size_t most_outside = 0;
};

double distance_to_segment(Vec point, Vec a, Vec b) {
    const double along = std::clamp(dot(point - a, b - a) / length_squared(b - a), 0.0, 1.0);
    return length(point - (a + (b - a) * along));
}

// The worst overlap of any ball with another or with a wall.
double worst_overlap(const Scene& scene, const Line& pose, const std::vector<Circle>& balls) {
    double worst = overlap_between(balls).worst;
    for (const Circle& ball : balls) {
        const Vec centre = seen_from(pose, ball.position);
        for (std::size_t i = 1; i < scene.wall_points.size(); ++i) {
            const double distance = distance_to_segment(centre, scene.wall_points[i - 1], scene.wall_points[i]);
            worst = std::max(worst, 1 - distance / ball.radius);
        }
    }
    return worst;
}

Outcome play(Trial& trial, Scene (*build)(Trial&)) {
    const Scene scene = build(trial);
    const double start = energy(trial.circles(), g);
    const auto frames = static_cast<int>(std::lround(scene.seconds / frame));
    EnergyWatch watch(start);
    Outcome outcome;
    for (int i = 0; i < frames; ++i) {
        if (scene.before_frame) scene.before_frame();
        trial.play_frame();
        const std::vector<Circle> balls = trial.circles();
        const Line pose = trial.line(scene.walls);
        watch.see(energy(balls, g));
        outcome.mean_kinetic_energy += energy(balls) / frames;
        outcome.last_overlap = worst_overlap(scene, pose, balls);
        outcome.worst_overlap = std::max(outcome.worst_overlap, outcome.last_overlap);
        std::size_t outside = 0;
        for (const Circle& ball : balls) {
            if (depth_inside(scene.outline, seen_from(pose, ball.position)) < 0) ++outside;
        }
        outcome.most_outside = std::max(outcome.most_outside, outside);
    }
    outcome.energy_regained = watch.regained();
    outcome.energy_left = energy(trial.circles(), g) / start;
    outcome.height = mean_height(trial.circles()) / scene.radius;
    return outcome;
}

// For each seed, compares a run in float and one in double with a fine run in double. One of the two is in metres with
// y up, and the other in pixels with y down.
void compare(Scene (*build)(Trial&), const std::function<void(const Outcome&, const Outcome&)>& check) {
    const auto seeds = static_cast<std::uint64_t>(count_from_environment("CAROM_SEEDS", 8));
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        Outcome fine;
        on_trial<double>({.seed = seed, .steps = fine_steps_a_frame}, [&](Trial& trial) {
            fine = play(trial, build);
            CHECK(fine.most_outside == 0);
        });
        const auto check_coarse = [&](Trial& trial) {
            const Outcome coarse = play(trial, build);
            CHECK(coarse.most_outside == 0);
            CHECK(coarse.worst_overlap <= fine.worst_overlap + most_passing_overlap);
            check(coarse, fine);
        };
        const Staging metres{.seed = seed};
        const Staging pixels{.scale = 100, .y_down = true, .seed = seed};
        on_trial<float>(seed % 2 == 0 ? metres : pixels, check_coarse);
        on_trial<double>(seed % 2 == 0 ? pixels : metres, check_coarse);
    }
}

} // namespace

TEST_CASE("random piles end at 60 Hz as they do at 1,920 Hz") {
    compare(convergence::pile, [](const Outcome& coarse, const Outcome& fine) {
        CHECK(coarse.energy_regained < most_energy_regained);
        CHECK(fine.energy_regained < most_energy_regained);
        CHECK(coarse.last_overlap <= fine.last_overlap + most_resting_overlap);
        CHECK(coarse.height == near_relative(fine.height, most_share_of_height_apart));
    });
}

TEST_CASE("a ball on a random curve keeps at 60 Hz the energy that it keeps at 1,920 Hz") {
    compare(convergence::curve, [](const Outcome& coarse, const Outcome& fine) {
        CHECK(coarse.energy_regained < most_energy_regained);
        CHECK(fine.energy_regained < most_energy_regained);
        CHECK(coarse.energy_left == near(fine.energy_left, most_energy_apart));
        CHECK(coarse.worst_overlap <= fine.worst_overlap + most_resting_overlap);
    });
}

TEST_CASE("random steered crowds end at 60 Hz as they do at 1,920 Hz") {
    compare(convergence::steering, [](const Outcome& coarse, const Outcome& fine) {
        CHECK(coarse.last_overlap <= fine.last_overlap + most_steered_overlap);
        CHECK(coarse.height == near(fine.height, most_crowd_height_apart));
    });
}

TEST_CASE("random moving containers tumble their balls at 60 Hz as they do at 1,920 Hz") {
    compare(convergence::container, [](const Outcome& coarse, const Outcome& fine) {
        const double energy_ratio = coarse.mean_kinetic_energy / fine.mean_kinetic_energy;
        CHECK(energy_ratio < most_tumbling_energy_ratio);
        CHECK(energy_ratio > 1 / most_tumbling_energy_ratio);
    });
}
