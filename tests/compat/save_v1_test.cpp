// Saves written by version 1.0, which every later version must open whole. Only what they hold is checked: the motion
// from there on belongs to the simulation_version, which their headers give as 0 so that they always start cold.
#include "save/raw_save.hpp"
#include "support/support.hpp"
#include "world/unusual_bodies.hpp"

#include <carom/save.hpp>

#include <fstream>
#include <iterator>
#include <span>

using carom::BodyId;
using carom::Vec2;
using test::near;

namespace {

constexpr BodyId id(std::uint64_t generation, std::uint64_t index) {
    return BodyId::from_bits(generation << 32U | index);
}

constexpr BodyId tray = id(1, 0);    // a closed chain
constexpr BodyId sleeper = id(1, 1); // at rest in the tray, and inside the zone
constexpr BodyId zone = id(1, 2);
constexpr BodyId removed = id(1, 3); // was inside the zone, and its exit is pending
constexpr BodyId bouncer = id(1, 4); // hit the tray, in a step whose callback threw before that was delivered
constexpr BodyId circle = id(1, 5);
constexpr BodyId line = id(1, 6);
constexpr BodyId flagged_circle = id(1, 7);
constexpr BodyId flagged_line = id(1, 8);
constexpr BodyId pushed = id(1, 9);  // has a force pending
constexpr BodyId paddle = id(1, 10); // has a move_to and a rotate_to pending

template <class T> struct Sample : test::Fixture<T> {
    Sample() {
        const std::string name = sizeof(T) == 4 ? "save_v1_float.bin" : "save_v1_double.bin";
        std::ifstream file(CAROM_SOURCE_DIR "/tests/compat/" + name, std::ios::binary);
        REQUIRE(file.is_open());
        const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
        const bool loaded = carom::load(this->world, std::as_bytes(std::span(bytes)));
        REQUIRE_MESSAGE(loaded, this->errors.last_message());
    }
};

} // namespace

TEST_CASE_TEMPLATE("a version 1 save keeps its settings, bodies and ids", T, float, double) {
    Sample<T> sample;
    carom::World<T>& world = sample.world;
    const carom::Settings<T>& settings = world.settings();
    CHECK(settings.gravity == Vec2<T>{0, -9.75});
    CHECK(settings.sleep);
    CHECK(settings.restitution_mix == carom::Mix::multiply);
    CHECK(settings.friction_mix == carom::Mix::minimum);
    CHECK(settings.impact_budget == 500);
    CHECK(settings.max_pairs == 60'000);

    CHECK(world.size() == 10);
    CHECK(world.circle(circle).value() == test::unusual_circle<T>());
    CHECK(world.line(line).value() == test::unusual_line<T>());
    CHECK(world.circle(flagged_circle).value() ==
          carom::CircleBody<T>{.sensor = true, .active = false, .fixed_rotation = true, .remove_on_hit = true});
    CHECK(world.line(flagged_line).value() ==
          carom::LineBody<T>{.b = {1, 0}, .sensor = true, .active = false, .infinite = true, .one_way = true});
    CHECK(world.position(sleeper) == near({100, 0.5}, 0.01));

    std::vector<Vec2<T>> corners;
    world.each_line([&](BodyId owner, const carom::LineBody<T>& segment) {
        if (owner == tray) corners.push_back(segment.world_b());
    });
    CHECK(corners == std::vector<Vec2<T>>{{105, 0}, {100, 9}, {95, 0}});

    CHECK_FALSE(world.contains(removed));
    for (int i = 0; i < 20; ++i) CHECK(world.add_circle({}) != removed);
}

TEST_CASE_TEMPLATE("a version 1 save keeps its open overlaps, and all that was pending", T, float, double) {
    Sample<T> sample;
    sample.step(0.125);
    CHECK(sample.events.enters.empty());
    REQUIRE(sample.events.exits.size() == 1);
    const carom::SensorExit<T> exit = sample.events.exits[0];
    CHECK((exit.sensor == zone && exit.other == removed && exit.removed));
    CHECK((exit.sensor_tag == 30 && exit.other_tag == 40));
    const carom::Hit<T> hit = sample.events.hits.at(0);
    CHECK((hit.a == bouncer && hit.b == tray && hit.a_tag == 50 && hit.b_tag == 10));
    CHECK(hit.speed == near(6, 1e-4));
    CHECK(sample.world.velocity(pushed) == near({1, 0}, 1e-4));
    CHECK(sample.world.position(paddle) == near({201, 2}, 1e-3));
    CHECK(sample.world.angle(paddle) == near(0.25, 1e-4));

    sample.world.remove(zone);
    sample.step(0);
    REQUIRE(sample.events.exits.size() == 2);
    CHECK(sample.events.exits[1].other == sleeper);
}

TEST_CASE_TEMPLATE("a version 1 save has the hash that version 1.0 gave it, and gains no section", T, float, double) {
    const Sample<T> sample;
    CHECK(sample.world.hash() == (sizeof(T) == 4 ? 0xd806f25971d92bc0U : 0xc5ffae9be46aa34eU));
    std::string names;
    for (const auto& section : test::RawSave(carom::save(sample.world)).sections) names += section.name + ' ';
    CHECK(names == "SETT IDEN CIRC LINE ORDR OVLP CONT EVNT CACH ");
}
