// The figures that judge the scenes must themselves be right, and able to fail.
#include "scenes/crossings.hpp"
#include "scenes/pour.hpp"
#include "scenes/quality.hpp"
#include "scenes/random.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <vector>

using scenes::DiscState;

TEST_CASE("overlap is depth over the smaller radius, among the pairs that overlap") {
    const scenes::Overlap overlap = scenes::measure_overlap({{.x = 0, .radius = 5},
                                                             {.y = -5.4, .radius = 0.5},
                                                             {.x = 20, .radius = 1},
                                                             {.x = 21.4, .radius = 1},
                                                             {.x = 23.4, .y = 0.1, .radius = 1}});
    CHECK(overlap.pairs == 2);
    CHECK(overlap.mean == doctest::Approx(0.4));
    CHECK(overlap.worst == doctest::Approx(0.6));
}

TEST_CASE("the overlap measure finds every pair that brute force does") {
    scenes::Random random(7);
    std::vector<DiscState> discs;
    for (int i = 0; i < 500; ++i) {
        const scenes::Vec at = random.point({-15, -15}, {15, 15});
        discs.push_back({.x = at.x, .y = at.y, .radius = i % 2 == 0 ? 0.5 : random.uniform(0.1f, 3)});
    }
    std::size_t pairs = 0;
    for (auto a = discs.begin(); a != discs.end(); ++a) {
        for (auto b = discs.begin(); b != a; ++b) pairs += std::hypot(a->x - b->x, a->y - b->y) < a->radius + b->radius;
    }
    REQUIRE(pairs > 100);
    CHECK(scenes::measure_overlap(discs).pairs == pairs);
}

TEST_CASE("a figure fails when it is past its limit or not a number") {
    const scenes::Quality quality{{{"at", 1, 1}, {"over", 2, 1}, {"free", 1e9}, {"lost", std::nan("")}}};
    CHECK(quality.failures() == "over lost");
    CHECK(quality["over"] == 2);
    CHECK(std::isnan(quality["absent"]));
}

TEST_CASE("a figure that should be high fails when it is under its least value") {
    const scenes::Quality quality{{{.name = "at", .value = 1, .least = 1}, {.name = "under", .value = 0, .least = 1}}};
    CHECK(quality.failures() == "under");
}

TEST_CASE("the densest packing has a height of 1, and a squashed one has less") {
    constexpr int side = 40;
    constexpr scenes::Pour pour{
        .count = side * side, .radius = 1, .width = 2 * side, .gravity = 0, .material = {}, .length_unit = 1};
    const auto height = [&](double row_pitch) {
        std::vector<DiscState> discs;
        for (int row = 0; row < side; ++row) discs.insert(discs.end(), side, {.y = (row + 0.5) * row_pitch});
        return pour.height(discs);
    };
    CHECK(height(std::sqrt(3.0)) == doctest::Approx(1));
    CHECK(height(std::sqrt(3.0) / 2) == doctest::Approx(0.5));
}

TEST_CASE("the crossing audit finds missed, late and invented reports") {
    // The bullet flies one unit a frame, and is within reach of the first sensor from frame 9.5 to frame 11.5.
    const scenes::Flight bullet{{0, 0}, {60, 0}, 0};
    const std::vector<scenes::Flight> sensors{{{10.5f, 0}, {}, 0}, {{10.5f, 5}, {}, 0}};
    const auto audit = [&](const scenes::Shot& shot, int end_frame) {
        scenes::CrossingAudit checker(1, 0.01);
        checker.check(shot, sensors, end_frame);
        const scenes::Crossings& found = checker.crossings();
        return std::vector{found.expected, found.missed, found.invented};
    };
    CHECK(audit({bullet, 9, 0}, 100) == std::vector{1, 0, 0});
    CHECK(audit({bullet}, 100) == std::vector{1, 1, 0});
    CHECK(audit({bullet, 11, 0}, 100) == std::vector{1, 1, 0});
    CHECK(audit({bullet, 5, 0}, 100) == std::vector{1, 0, 1});
    CHECK(audit({bullet, 9, 1}, 100) == std::vector{1, 0, 1});
    CHECK(audit({bullet}, 9) == std::vector{0, 0, 0});
}
