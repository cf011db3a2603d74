// Plays random games for far longer than a test may, and reports balls lost, NaNs, broken invariants and the
// slowest step.
#include "stress/random_game.hpp"
#include "stress/terrain_game.hpp"
#include "support/layout.hpp"

#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <ctime>
#include <string_view>

namespace {

constexpr std::uint64_t steps_in_a_game = 500;

struct Report {
    std::uint64_t steps = 0;
    std::uint64_t impacts = 0;
    std::uint64_t lost = 0;
    std::uint64_t not_finite = 0;
    std::uint64_t broken = 0;
    double slowest_ms = 0;
    std::uint64_t slowest_seed = 0;
    double slowest_dt = 0;
};

// Processor time, so that a busy machine does not make a step look slow.
double milliseconds() { return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

template <class Game> void play_game(std::uint64_t seed, std::uint64_t steps, Report& report) {
    Game game(seed, seed % 5 == 0 ? test::Parts::plain : test::Parts::all);
    for (std::uint64_t step = 0; step < steps; ++step) {
        game.prepare();
        const double start = milliseconds();
        report.impacts += game.step().impacts;
        const double taken = milliseconds() - start;
        game.inspect();
        ++report.steps;
        if (taken > report.slowest_ms) {
            report.slowest_ms = taken;
            report.slowest_seed = seed;
            report.slowest_dt = game.dt;
        }

        const std::size_t not_finite = test::count_not_finite(game.world);
        if (game.lost + not_finite == 0) continue;
        std::printf("seed %" PRIu64 ", step %" PRIu64 ": %zu lost, %zu not finite\n", seed, step, game.lost,
                    not_finite);
        report.lost += game.lost;
        report.not_finite += not_finite;
        return;
    }
}

template <class T> void play(std::uint64_t seed, std::uint64_t steps, Report& report) {
    (seed % 3 == 0 ? play_game<test::TerrainGame<T>> : play_game<test::RandomGame<T>>)(seed, steps, report);
}

bool parse(std::string_view text, std::uint64_t& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size();
}

} // namespace

int main(int argc, char** argv) {
    std::uint64_t steps = 10'000'000;
    std::uint64_t seed = 1;
    if (argc > 3 || (argc > 1 && (!parse(argv[1], steps) || steps == 0)) || (argc > 2 && !parse(argv[2], seed))) {
        std::fputs("usage: soak [STEPS [FIRST_SEED]]\n"
                   "Both are whole numbers, and STEPS is at least 1. The defaults are 10000000 and 1.\n"
                   "Each seed is a game of 500 steps: in float if it is odd, and in double if it is even.\n"
                   "Every third is on rough ground, and the others are in an arena.\n"
                   "Every fifth has no arcs, hinges, filled chains, kicks, groups or torques.\n",
                   stderr);
        return 2;
    }

    Report report;
    for (std::uint64_t next_note = 1'000'000; report.steps < steps; ++seed) {
        const std::uint64_t length = std::min(steps_in_a_game, steps - report.steps);
        const std::uint64_t steps_before = report.steps;
        try {
            (seed % 2 == 1 ? play<float> : play<double>)(seed, length, report);
        } catch (const test::BrokenInvariant& broken) {
            std::printf("seed %" PRIu64 ", step %" PRIu64 ": %s\n", seed, report.steps - steps_before, broken.what());
            ++report.broken;
            ++report.steps; // so that the run ends even if every game breaks at once
        }
        if (report.steps < next_note) continue;
        std::fprintf(stderr, "%" PRIu64 " steps after %.0f s\n", report.steps, milliseconds() / 1000);
        next_note += 1'000'000;
    }

    std::printf("steps         %" PRIu64 "\n", report.steps);
    std::printf("impacts       %" PRIu64 "\n", report.impacts);
    std::printf("balls lost    %" PRIu64 "\n", report.lost);
    std::printf("NaNs          %" PRIu64 "\n", report.not_finite);
    std::printf("broken states %" PRIu64 "\n", report.broken);
    std::printf("slowest step  %.2f ms (seed %" PRIu64 ", dt %.3g)\n", report.slowest_ms, report.slowest_seed,
                report.slowest_dt);
    return report.lost + report.not_finite + report.broken == 0 ? 0 : 1;
}
