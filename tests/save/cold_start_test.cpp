// Saves from another release: a cache of another simulation_version, and sections that this one does not know.
#include "save/raw_save.hpp"
#include "support/compiled_saves.hpp"
#include "world/busy_world.hpp"

#include <stdexcept>

using carom::BodyId;
using carom::World;
using test::RawSave;

namespace {

// The cache is rubbish, as another version's would be.
template <class T> test::Bytes from_another_version(const World<T>& world) {
    RawSave raw(carom::save(world));
    test::put_number(raw.header, RawSave::simulation_version_at, 4, carom::simulation_version + 1);
    raw.find("CACH")->data.assign(7, std::byte{0xff});
    return raw.sealed();
}

template <class T> void start_cold(World<T>& world) { REQUIRE(carom::load(world, from_another_version(world))); }

template <class T> std::vector<test::Bytes> permanent_sections(const World<T>& world) {
    std::vector<test::Bytes> sections;
    for (const RawSave::Section& section : RawSave(carom::save(world)).sections)
        if (!section.skippable) sections.push_back(section.data);
    return sections;
}

} // namespace

TEST_CASE_TEMPLATE("a cold start keeps every permanent section, the hash and the ids to come", T, float, double) {
    World<T> world = test::busy_world<T>(5, 80);
    for (std::uint64_t round = 0; round < 4; ++round) {
        INFO("round ", round);
        test::play(world, round, 10);
        if (round % 2 == 1) world.step(T{1} / 60); // the other rounds save with edits pending
        World<T> warm = world;
        World<T> cold = world;
        start_cold(cold);
        CHECK(cold.hash() == warm.hash());
        CHECK((permanent_sections(cold) == permanent_sections(warm)));
        for (const BodyId id : test::sorted_ids(warm))
            CHECK(cold.interpolated_position(id, 0.25) == warm.interpolated_position(id, 0.25));

        test::EventLog<T> cold_events;
        test::EventLog<T> warm_events;
        cold_events.step(cold, 0);
        warm_events.step(warm, 0);
        CHECK(cold_events.same_as(warm_events));
        for (int i = 0; i < 20; ++i) CHECK(cold.add_circle({}) == warm.add_circle({}));
    }
}

TEST_CASE_TEMPLATE("a rider, loaded hinges and joints, and pending orders go on through a cold start", T, float,
                   double) {
    const auto check = [](const World<T>& world) {
        World<T> warm = world;
        World<T> cold = world;
        start_cold(cold);
        CHECK(cold.hash() == warm.hash());
        CHECK((permanent_sections(cold) == permanent_sections(warm)));
        test::coast(warm, 10);
        test::coast(cold, 10);
        for (const BodyId id : test::sorted_ids(warm)) {
            CAPTURE(id);
            CHECK(cold.position(id) == test::near(warm.position(id), 0.01));
            CHECK(cold.angle(id) == test::near(warm.angle(id), 0.01));
        }
    };
    test::each_playground_frame<T>(check);
    test::each_rigging_frame<T>(check);
}

TEST_CASE_TEMPLATE("a save with no cache starts cold", T, float, double) {
    World<T> world = test::busy_world<T>(6, 40);
    test::play(world, 1, 10);
    RawSave raw(carom::save(world));
    raw.sections.erase(raw.find("CACH"));
    World<T> bare;
    REQUIRE(carom::load(bare, raw.sealed()));
    start_cold(world);
    CHECK(test::play(bare, 2, 10) == test::play(world, 2, 10));
}

TEST_CASE_TEMPLATE("a stack on a one-way line rests through a cold start, with no new hit", T, float, double) {
    test::Fixture<T> f({.gravity = {0, -40}, .substep_budget = 5});
    f.world.add_line({.a = {-5, 0}, .b = {5, 0}, .one_way = true});
    std::vector<BodyId> stack;
    stack.reserve(12);
    for (int i = 0; i < 12; ++i)
        stack.push_back(f.world.add_circle({.position = {0, T{0.5} + static_cast<T>(i)}, .restitution = 0}));
    f.run(900);
    REQUIRE(f.world.asleep(stack[0]));
    const carom::Vec2<T> bottom = f.world.position(stack[0]);
    REQUIRE(bottom.y < T(0.495)); // sunk so far that only the saved one-way contact holds it

    start_cold(f.world);
    CHECK_FALSE(f.world.asleep(stack[0]));
    f.events.clear();
    f.run(900);
    CHECK(f.events.hits.empty());
    CHECK(f.world.position(stack[0]) == test::near(bottom, 0.005));
    CHECK(f.world.asleep(stack[0]));
}

TEST_CASE_TEMPLATE("a cold start delivers what a callback left, and no exit for a dropped enter", T, float, double) {
    test::Fixture<T> f;
    std::vector<BodyId> stars;
    stars.reserve(4);
    for (int i = 0; i < 4; ++i)
        stars.push_back(
            f.world.add_circle({.position = {static_cast<T>(2 + 3 * i), 0}, .mass = 0, .sensor = true, .tag = i}));
    f.world.add_circle({.velocity = {11, 0}});
    const auto on_enter = [&](const carom::SensorEnter<T>& enter) {
        if (enter.sensor == stars[0]) f.world.remove(stars[1]);
        if (enter.sensor == stars[2]) throw std::runtime_error("pause");
    };
    CHECK_THROWS_AS(f.world.step(1, on_enter), std::runtime_error);

    start_cold(f.world);
    f.step(0);
    REQUIRE(f.events.order == "xe");
    CHECK(f.events.exits[0].sensor_tag == 2);
    CHECK(f.events.enters[0].sensor == stars[3]);
}

TEST_CASE_TEMPLATE("an unknown section is skipped if it may be, and otherwise refused", T, float, double) {
    const test::Bytes save = carom::save(test::busy_world<T>(7, 20));
    for (const std::ptrdiff_t place : {0, 4, 9}) {
        RawSave raw(save);
        const auto added = raw.sections.insert(raw.sections.begin() + place, {"NEW1", true, test::Bytes(33)});
        test::Fixture<T> f;
        const std::uint64_t empty = f.world.hash();

        added->skippable = false;
        CHECK_FALSE(carom::load(f.world, raw.sealed()));
        CHECK(f.errors.codes == std::vector{carom::ErrorCode::bad_save});
        CHECK(f.errors.last_message().find("cannot be skipped") != std::string::npos);
        CHECK(f.world.hash() == empty);

        added->skippable = true;
        CHECK(carom::load(f.world, raw.sealed()));
        CHECK((carom::save(f.world) == save));
    }
}
