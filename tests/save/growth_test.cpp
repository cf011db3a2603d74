// How a save grows: sections that are absent, and the optional sections of a later release.
#include "save/raw_save.hpp"
#include "store/stand_in.hpp"
#include "support/compiled_saves.hpp"
#include "support/invariants.hpp"
#include "world/busy_world.hpp"

#include <stdexcept>
#include <string>

using carom::World;
using test::Bytes;
using test::Gadget;
using test::RawSave;
namespace detail = carom::detail;

namespace {

struct SavedGadget {
    std::uint32_t body = 0;
    Gadget fields;
};

template <class Archive> void transfer(Archive& archive, SavedGadget& gadget) { archive(gadget.body, gadget.fields); }

// The sections of a later release.
struct Later : detail::Contents<float> {
    detail::Buffer<std::uint32_t> notes;
    std::uint32_t score = 0;
    detail::Buffer<SavedGadget> gadgets; // as the circles are
    Gadget master;                       // as the settings are, but for its record

    template <class Visit> void each_section(const Visit& visit) {
        Contents::each_section(visit);
        visit(detail::OptionalSection{"NOTE"}, notes, score);
        visit(detail::OptionalSection{"GADG"}, gadgets);
        if (has_master) {
            detail::each_field_section(master, visit);
        } else {
            detail::each_field_section(gadgets, visit);
        }
    }

    bool has_master = false; // the two would share their names, so a test uses one or the other
};

World<float> played_world() {
    World<float> world = test::busy_world<float>(3, 20, test::Parts::plain);
    test::play(world, 1, 10, test::Parts::plain);
    return world;
}

template <class Add> Bytes save_later(const World<float>& world, Add add) {
    const detail::State<float>& state = detail::WorldAccess::state(world);
    Later later;
    static_cast<detail::Contents<float>&>(later) = detail::describe(state);
    add(later);
    return detail::write_save(state, later);
}

// Returns the cause of the refusal, or "loaded".
std::string load_later(const Bytes& save, Later& later) {
    detail::State<float> state;
    detail::Cause cause;
    return detail::read_save(save, later, state, cause) ? "loaded" : cause.text;
}

std::string load_later(const Bytes& save) {
    Later later;
    return load_later(save, later);
}

std::string load_today(const Bytes& save) {
    test::Fixture<float> f;
    return carom::load(f.world, save) ? "loaded" : f.errors.last_message();
}

// The names between the last section of format 1 and the cache.
std::string added_names(const Bytes& save) {
    const RawSave raw(save);
    std::string names;
    for (std::size_t i = 8; i + 1 < raw.sections.size(); ++i) names += raw.sections[i].name + ' ';
    return names;
}

Bytes without(const Bytes& save, std::initializer_list<const char*> names) {
    RawSave raw(save);
    for (const char* name : names) raw.sections.erase(raw.find(name));
    return raw.sealed();
}

void add_gadgets(Later& later) {
    later.gadgets.push_back({4, {.size = 2, .glow = 0.5f}});
    later.gadgets.push_back({7, {.tag = 9}});
    later.gadgets.push_back({8, {.glow = 1, .latch = {3, {4, 5}}}});
}

} // namespace

TEST_CASE("optional sections that are empty are left out, and are read as their defaults") {
    const World<float> world = played_world();
    const Bytes today = carom::save(world);
    CHECK((save_later(world, [](Later&) {}) == today));
    CHECK((save_later(world, [](Later& later) { later.has_master = true; }) == today));

    Later later;
    later.has_master = true;
    CHECK(load_later(today, later) == "loaded");
    CHECK(later.circles.size() + later.lines.size() == world.size());
    CHECK((later.notes.empty() && later.score == 0 && later.gadgets.empty() && later.master == Gadget{}));
}

TEST_CASE("a world that uses nothing new has no new section, nor has one that no longer does") {
    World<float> world = played_world();
    world.step(1.0f / 60);
    CHECK(added_names(carom::save(world)).empty());

    const auto check_adds = [&](const char* names, carom::BodyId id) {
        CHECK(added_names(carom::save(world)) == names);
        world.remove(id);
        CHECK(added_names(carom::save(world)).empty());
    };
    check_adds("CGRP ", world.add_circle({.group = 1}));
    check_adds("CKCK ", world.add_circle({.kick = 1}));
    check_adds("LGRP ", world.add_line({.group = 1}));
    check_adds("LKCK ", world.add_line({.kick = 1}));
    check_adds("LFIL ", world.add_box({1, 1}));
    check_adds("LHNG ", world.add_line({.hinge = {.inertia = 1}}));
    check_adds("ARCS ", world.add_arc({}));
    const carom::BodyId ball = world.add_circle({});
    world.apply_impulse_at(ball, {1, 0}, {0, 1});
    CHECK(added_names(carom::save(world)).empty());
    world.apply_torque(ball, 1);
    check_adds("TORQ ", ball);
}

TEST_CASE("a world whose joints have all gone keeps their ids in a section that an older release skips") {
    World<float> world;
    const carom::BodyId ball = world.add_circle({});
    World<float> unjoined = world;
    world.drag_to(ball, {}, 1);
    CHECK(added_names(carom::save(world)) == "DRAG ");
    for (World<float>* each : {&world, &unjoined}) each->step(1);
    CHECK(added_names(carom::save(world)).empty());

    const carom::JointId gone = world.add_joint({.a = ball});
    CHECK(added_names(carom::save(world)) == "JIDS JNTS ");
    CHECK_FALSE(RawSave(carom::save(world)).find("JIDS")->skippable);
    world.remove_joint(gone);
    const Bytes save = carom::save(world);
    REQUIRE(added_names(save) == "JIDS ");
    CHECK(RawSave(save).find("JIDS")->skippable);

    World<float> loaded;
    REQUIRE(carom::load(loaded, without(save, {"JIDS"})));
    CHECK(loaded.hash() == unjoined.hash());
    REQUIRE(carom::load(loaded, save));
    CHECK(loaded.hash() == world.hash());
    CHECK(loaded.add_joint({.a = ball}) == world.add_joint({.a = ball}));
    CHECK_FALSE(loaded.joint(gone));
}

TEST_CASE("an optional section is written if any part is set, and comes back") {
    const World<float> world = played_world();
    const Bytes with_note = save_later(world, [](Later& later) { later.notes.push_back(42); });
    const Bytes with_score = save_later(world, [](Later& later) { later.score = 5; });
    CHECK(added_names(with_note) == "NOTE ");
    CHECK((without(with_note, {"NOTE"}) == carom::save(world)));

    Later first;
    REQUIRE(load_later(with_note, first) == "loaded");
    CHECK((first.notes.size() == 1 && first.notes[0] == 42 && first.score == 0));
    Later second;
    REQUIRE(load_later(with_score, second) == "loaded");
    CHECK((second.notes.empty() && second.score == 5));
}

TEST_CASE("an optional section is refused by an older reader, and if it is repeated or cut short") {
    const Bytes save = save_later(played_world(), [](Later& later) { later.score = 5; });
    CHECK(load_today(save) == "load: the save has a section that cannot be skipped, and is newer than this library");

    RawSave repeated(save);
    repeated.sections.push_back(*RawSave(save).find("NOTE"));
    CHECK(load_later(repeated.sealed()) == "the save has two NOTE sections");

    RawSave cut(save);
    cut.find("NOTE")->data.pop_back();
    CHECK(load_later(cut.sealed()).starts_with("the save's NOTE section has a bad"));
}

TEST_CASE("a later field of a body has a section only while some body sets it") {
    const Bytes save = save_later(played_world(), add_gadgets);
    CHECK(added_names(save) == "GADG GLOW LTCH ");
    RawSave raw(save);
    CHECK(raw.find("GADG")->data.size() == 4 + 3 * (4 + 4 + 8)); // index, size and tag, as in the first release
    CHECK(raw.find("GLOW")->data.size() == 4 + 2 * (4 + 4));

    Later expected;
    add_gadgets(expected);
    Later later;
    REQUIRE(load_later(save, later) == "loaded");
    REQUIRE(later.gadgets.size() == 3);
    for (std::uint32_t i = 0; i < 3; ++i) CHECK((later.gadgets[i].fields == expected.gadgets[i].fields));

    std::reverse(raw.sections.begin(), raw.sections.end());
    Later reversed;
    REQUIRE(load_later(raw.sealed(), reversed) == "loaded");
    CHECK(reversed.gadgets[2].fields.glow == 1);
}

TEST_CASE("the section of a later field is refused if it names no body, or one twice, or has a false count") {
    const Bytes save = save_later(played_world(), add_gadgets);
    const std::string cause =
        "the save's GLOW section has a bad flag or index, or a count that does not fit its length";
    constexpr std::size_t count_at = 0, second_index_at = 12;
    const auto changed = [&](std::size_t at, std::uint32_t number) {
        RawSave raw(save);
        test::put_number(raw.find("GLOW")->data, at, 4, number);
        return load_later(raw.sealed());
    };
    CHECK(changed(second_index_at, 7) == "loaded");
    CHECK(changed(second_index_at, 5) == cause);
    CHECK(changed(second_index_at, 4) == cause);
    CHECK(changed(count_at, 1) == cause);
    CHECK(changed(count_at, 4'000'000'000U) == cause);
    CHECK(load_later(without(save, {"GADG"})) == cause);
}

TEST_CASE("a later setting has a section only while it is not the default") {
    const Bytes save = save_later(played_world(), [](Later& later) {
        later.has_master = true;
        later.master.lives = 0;
    });
    CHECK(added_names(save) == "LIVE ");
    Later later;
    later.has_master = true;
    REQUIRE(load_later(save, later) == "loaded");
    CHECK((later.master == Gadget{.lives = 0}));
}

TEST_CASE("a section of format 1 that was empty may be absent") {
    World<float> circles;
    circles.add_circle({.velocity = {1, 0}});
    circles.step(1);
    World<float> lines;
    lines.add_line({.b = {1, 0}});
    for (const auto& [world, absent] : {std::pair{&circles, "LINE"}, std::pair{&lines, "CIRC"}}) {
        const Bytes save = carom::save(*world);
        World<float> loaded;
        REQUIRE(carom::load(loaded, without(save, {absent, "ORDR", "OVLP", "CONT", "EVNT"})));
        CHECK((carom::save(loaded) == save));
    }
}

TEST_CASE("a save that lacks a section which the others need is refused with its name") {
    const Bytes save = carom::save(played_world());
    for (const char* name : {"SETT", "IDEN", "CIRC", "LINE", "CONT"})
        CHECK(load_today(without(save, {name})) == std::string("load: the save has no ") + name + " section");
    CHECK(load_today(without(save, {"CIRC", "CACH"})) == "load: the save has no CIRC section");

    World<float> cold;
    REQUIRE(carom::load(cold, without(save, {"ORDR", "OVLP", "CONT", "EVNT", "CACH"})));
    cold.step(1.0f / 60);
    test::require_invariants(cold, "after a cold start");
}

TEST_CASE("a pending enter needs the overlaps, unless its exit is pending too") {
    for (const float speed : {5.0f, 9.0f}) { // the slower ball stops inside the second sensor
        World<float> world;
        for (const float x : {2.0f, 5.0f}) world.add_circle({.position = {x, 0}, .mass = 0, .sensor = true});
        world.add_circle({.velocity = {speed, 0}});
        CHECK_THROWS_AS(world.step(1, [](const carom::SensorEnter<float>&) { throw std::runtime_error("pause"); }),
                        std::runtime_error);
        CHECK(load_today(without(carom::save(world), {"OVLP"})) ==
              (speed < 6 ? "load: the save has no OVLP section" : "loaded"));
    }
}
