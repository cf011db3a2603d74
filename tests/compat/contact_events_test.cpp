// What version 1.1 added for contacts and rest: two events, a field, and a save with the sections CEVT and CADC. The
// save's header gives its simulation_version as 0, so that it always starts cold.
#include "support/compiled_saves.hpp"
#include "support/support.hpp"

#include <fstream>
#include <iterator>
#include <span>

TEST_CASE("the contact events keep the order of their fields") {
    const carom::BodyId first = carom::BodyId::from_bits(0x100000001U);
    const carom::BodyId second = carom::BodyId::from_bits(0x100000002U);
    const carom::ContactBegin<> begin =
        carom::ContactBegin<>{first, second, 3, 4, {5, 6}, {0, 1}, 7}.from(second).value();
    CHECK((begin.a == second && begin.b == first && begin.a_tag == 4 && begin.b_tag == 3));
    CHECK((begin.point == carom::Vec2<>{5, 6} && begin.normal == carom::Vec2<>{0, -1} && begin.time == 7));
    const carom::ContactEnd<> end = carom::ContactEnd<>{first, second, 3, 4, 5, true}.from(carom::Tag(4)).value();
    CHECK((end.a == second && end.b == first && end.a_tag == 4 && end.b_tag == 3 && end.time == 5 && end.removed));
}

// It was made in the callback of the last Hit of a step, in which a ball of tag 3 had landed on a floor of tag 1. The
// callback had just removed a ball of tag 2, which lay on that floor.
TEST_CASE("a save keeps its angular deceleration, its pending begin and the end of a removed body") {
    std::ifstream file(CAROM_SOURCE_DIR "/tests/compat/save_v1_contact_events.bin", std::ios::binary);
    REQUIRE(file.is_open());
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    carom::World<> world;
    REQUIRE(carom::load(world, std::as_bytes(std::span(bytes))));
    test::EventLog<float> events;
    events.step_with_contacts(world);
    REQUIRE(events.order == "bn");
    CHECK((events.begins[0].a_tag == 3 && events.begins[0].b_tag == 1));
    CHECK((events.ends[0].a_tag == 2 && events.ends[0].b_tag == 1 && events.ends[0].removed));
    CHECK(world.circle(events.begins[0].a).value().angular_deceleration == 2.5F);
}
