// What version 1.1 added for arcs, hinges, filled chains, kicks, groups and torques: their names, the order of their
// fields, and a save in each precision with the sections ARCS, TORQ, CGRP, CKCK, LGRP, LKCK, LFIL and LHNG. The saves
// have no cache, and their headers give the simulation_version as 0.
#include "save/raw_save.hpp"
#include "support/compiled_saves.hpp"
#include "support/support.hpp"

#include <fstream>
#include <iterator>
#include <span>
#include <type_traits>

using carom::BodyId;
using test::near;

namespace {

constexpr BodyId first_id(std::uint64_t index) { return BodyId::from_bits(std::uint64_t{1} << 32U | index); }

constexpr BodyId bowl = first_id(0);    // an open arc
constexpr BodyId ring = first_id(1);    // a closed one, which turns
constexpr BodyId rider = first_id(2);   // runs along the bottom of the ring
constexpr BodyId lever = first_id(3);   // a line that sets every field of its hinge, and has a ball on it
constexpr BodyId wheel = first_id(5);   // a box on a free hinge, with a torque pending
constexpr BodyId zone = first_id(6);    // a filled, concave sensor
constexpr BodyId top = first_id(7);     // floats inside the zone, with a torque pending
constexpr BodyId flipper = first_id(8); // a hinged chain, with a rotate_to pending

template <class T> test::Bytes sample_bytes() {
    const std::string name = sizeof(T) == 4 ? "save_v1_parts_float.bin" : "save_v1_parts_double.bin";
    std::ifstream file(CAROM_SOURCE_DIR "/tests/compat/" + name, std::ios::binary);
    REQUIRE(file.is_open());
    const std::vector<char> letters(std::istreambuf_iterator<char>(file), {});
    const std::span<const std::byte> bytes = std::as_bytes(std::span(letters));
    return {bytes.begin(), bytes.end()};
}

template <class T> struct PartsSample : test::Fixture<T> {
    PartsSample() {
        const bool loaded = carom::load(this->world, sample_bytes<T>());
        REQUIRE_MESSAGE(loaded, this->errors.last_message());
    }
};

} // namespace

static_assert(std::is_same_v<carom::Arc<>, carom::Arc<float>> && std::is_same_v<carom::Hinge<>, carom::Hinge<float>>);
static_assert(std::is_same_v<decltype(carom::CircleBody<>::group), std::uint32_t>);
static_assert(std::is_same_v<decltype(carom::LineBody<>::group), std::uint32_t>);

TEST_CASE_TEMPLATE("arcs, hinges and the new fields of bodies keep their order and their defaults", T, float, double) {
    const carom::Arc<T> arc{1, 2, 3};
    CHECK((arc.radius == 1 && arc.from == 2 && arc.sweep == 3 && carom::Arc<T>{} == carom::Arc<T>{1, 0, 0}));

    const carom::Hinge<T> hinge{1, 2, 3, 4, 5, 6, 7, 8, {9, 10}};
    CHECK((hinge.inertia == 1 && hinge.damping == 2 && hinge.min_angle == 3 && hinge.max_angle == 4));
    CHECK((hinge.stiffness == 5 && hinge.rest_angle == 6 && hinge.motor_speed == 7 && hinge.max_torque == 8));
    CHECK(hinge.imbalance == carom::Vec2<T>{9, 10});
    CHECK((carom::Hinge<T>{} == carom::Hinge<T>{0, 0, 0, 0, 0, 0, 0, 0, {0, 0}}));

    // clang-format off
    const carom::CircleBody<T> circle{{}, 1, 0, {}, 0, 1, 1, 1, 0, 0, 1, 0, 0, 0, false, true, false, false, 1, 1, 0, {},
                                      11, 12, 13};
    const carom::LineBody<T> line{{}, {}, 0, {}, 0, {}, 0, 1, 0, 0, false, true, false, false, 1, 1, {},
                                  14, 15, true, hinge};
    // clang-format on
    CHECK((circle.group == 11 && circle.kick == 12 && circle.angular_deceleration == 13));
    CHECK((line.group == 14 && line.kick == 15 && line.filled && line.hinge == hinge));
    CHECK((carom::CircleBody<T>{} == carom::CircleBody<T>{.group = 0, .kick = 0}));
    CHECK((carom::LineBody<T>{} == carom::LineBody<T>{.group = 0, .kick = 0, .filled = false, .hinge = {}}));
}

TEST_CASE_TEMPLATE("the calls for arcs, boxes and turning keep their names and their arguments", T, float, double) {
    carom::World<T> world;
    const BodyId arc = world.add_arc({.radius = 2, .from = 1, .sweep = 3});
    const BodyId box = world.add_box({2, 1}, {.position = {9, 0}, .hinge = {.inertia = 2}});
    CHECK((world.add_arc({}, {.position = {0, 9}}) && world.add_box({1, 1})));
    CHECK(world.set_arc(arc, {.radius = 3}));
    const std::optional<carom::Arc<T>> curve = world.arc(arc);
    CHECK((curve == carom::Arc<T>{.radius = 3} && !world.arc(box)));
    T radii = 0;
    world.each_arc([&](BodyId, const carom::Arc<T>& each, const carom::LineBody<T>&) { radii += each.radius; });
    CHECK(radii == 4);

    CHECK(world.apply_impulse_at(box, {0, 2}, {10, 0}));
    CHECK(world.apply_torque(box, 4));
    world.step(0.5);
    CHECK(world.angular_velocity(box) == near(2, 1e-4));
    CHECK(world.interpolated_angle(box, 0.5) == near(world.angle(box) / 2, 1e-4));
}

TEST_CASE_TEMPLATE("a save keeps its arcs, hinges, filled chains, kicks and groups", T, float, double) {
    const PartsSample<T> sample;
    const carom::World<T>& world = sample.world;
    CHECK(world.size() == 9);
    CHECK(world.hash() == (sizeof(T) == 4 ? 0xf404f097c11b0033U : 0x8de1666461f3909fU));
    CHECK((world.arc(bowl) == carom::Arc<T>{2.5, 3.25, 2.75} && world.arc(ring) == carom::Arc<T>{3, 0, 0}));
    const carom::LineBody<T> wall = world.line(bowl).value();
    CHECK((wall.radius == T(0.125) && wall.position == carom::Vec2<T>{-10, 0} && wall.one_way));
    CHECK((wall.group == 7 && wall.kick == T(1.5) && world.angular_velocity(ring) == T(0.5)));
    CHECK((world.circle(rider).value().group == 4'000'000'000U && world.circle(top).value().kick == T(2.25)));
    CHECK(
        (world.line(lever).value().hinge == carom::Hinge<T>{2, 0.5, -0.75, 1.25, 30, 0.25, -1.5, 4, {0.375, -0.625}}));
    CHECK((world.line(wheel).value().filled && world.line(zone).value().filled && !world.line(flipper).value().filled));

    test::RawSave original(sample_bytes<T>());
    test::RawSave again(carom::save(world));
    for (const char* name : {"ARCS", "TORQ", "CGRP", "CKCK", "LGRP", "LKCK", "LFIL", "LHNG"}) {
        INFO(std::string(name));
        REQUIRE((original.find(name) != original.sections.end() && again.find(name) != again.sections.end()));
        CHECK((again.find(name)->data == original.find(name)->data));
    }
}

TEST_CASE_TEMPLATE("a save keeps its pending torques, a hinge's order and a stay in a filled sensor", T, float,
                   double) {
    PartsSample<T> sample;
    sample.step(0.125);
    CHECK(sample.world.angular_velocity(wheel) == near(0.5, 1e-4));
    CHECK(sample.world.angular_velocity(top) == near(-3, 1e-4));
    sample.run(30);
    CHECK(sample.world.angular_velocity(wheel) == near(0.5, 1e-4));
    CHECK(sample.world.angle(flipper) == near(0.5, 1e-3));
    CHECK(length(sample.world.position(rider) - sample.world.position(ring)) == near(2.5, 0.01));
    CHECK((sample.events.enters.empty() && sample.events.exits.empty()));

    sample.world.remove(zone);
    sample.step(0);
    REQUIRE(sample.events.exits.size() == 1);
    CHECK(sample.events.exits[0].other == top);
}
