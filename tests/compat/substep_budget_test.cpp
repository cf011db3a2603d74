// What version 1.1 added for lasting contact: two names, and a save with the section SSUB. The save's header gives its
// simulation_version as 0, so that it always starts cold.
#include "support/support.hpp"

#include <carom/save.hpp>

#include <fstream>
#include <iterator>
#include <span>
#include <type_traits>

static_assert(std::is_same_v<decltype(carom::Settings<>::substep_budget), std::uint32_t>);
static_assert(std::is_same_v<decltype(carom::StepStats::substeps), std::uint32_t>);

TEST_CASE("the fields for substeps follow those of version 1.0") {
    const carom::Settings<> settings{{}, true, carom::Mix::minimum, carom::Mix::maximum, 1, 2, nullptr, nullptr, 37};
    CHECK(settings.substep_budget == 37);
    const carom::StepStats stats{1, 2, 3, 4, 5, 6, 7};
    CHECK(stats.substeps == 7);
}

TEST_CASE("a save keeps its substep budget") {
    std::ifstream file(CAROM_SOURCE_DIR "/tests/compat/save_v1_substep_budget.bin", std::ios::binary);
    REQUIRE(file.is_open());
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    carom::World<> world;
    REQUIRE(carom::load(world, std::as_bytes(std::span(bytes))));
    CHECK(world.settings().substep_budget == 37);
    CHECK(world.settings().gravity == carom::Vec2<>{0, -10});
    CHECK(world.size() == 4);
}
