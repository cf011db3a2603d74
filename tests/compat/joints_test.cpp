// What version 1.1 added for joints: the order of their fields, and a save in each precision with the sections JIDS,
// JNTS, DRAG and JBRK. The saves have no cache, and their headers give the simulation_version as 0.
#include "save/raw_save.hpp"
#include "support/compiled_saves.hpp"
#include "support/support.hpp"

#include <fstream>
#include <iterator>
#include <span>
#include <type_traits>

using carom::BodyId;
using carom::JointId;

namespace {

template <class Id> constexpr Id id_of(std::uint64_t index, std::uint64_t generation = 1) {
    return Id::from_bits(generation << 32U | index);
}

constexpr auto bob = id_of<BodyId>(0);    // hangs from the world
constexpr auto tail = id_of<BodyId>(1);   // hangs from the bob, and has a drag pending
constexpr auto beam = id_of<BodyId>(2);   // a line
constexpr auto hub = id_of<BodyId>(3);    // is pinned
constexpr auto parked = id_of<BodyId>(4); // is inactive
constexpr auto puck = id_of<BodyId>(5);   // floats, and has a drag pending
constexpr auto shot = id_of<BodyId>(6);   // broke three joints, and was removed when the first had been delivered

template <class T> test::Bytes joints_sample() {
    const std::string name = sizeof(T) == 4 ? "save_v1_joints_float.bin" : "save_v1_joints_double.bin";
    std::ifstream file(CAROM_SOURCE_DIR "/tests/compat/" + name, std::ios::binary);
    REQUIRE(file.is_open());
    const std::vector<char> letters(std::istreambuf_iterator<char>(file), {});
    const std::span<const std::byte> bytes = std::as_bytes(std::span(letters));
    return {bytes.begin(), bytes.end()};
}

template <class T> struct JointsSample : test::Fixture<T> {
    JointsSample() {
        const bool loaded = carom::load(this->world, joints_sample<T>());
        REQUIRE_MESSAGE(loaded, this->errors.last_message());
    }
};

} // namespace

static_assert(std::is_same_v<carom::Joint<>, carom::Joint<float>>);
static_assert(std::is_same_v<carom::JointBreak<>, carom::JointBreak<float>>);
static_assert(sizeof(JointId) == 8 && !std::is_convertible_v<JointId, BodyId> &&
              !std::is_convertible_v<BodyId, JointId>);

TEST_CASE_TEMPLATE("joints and their breaks keep the order and the defaults of their fields", T, float, double) {
    const carom::Joint<T> joint{bob, beam, {1, 2}, 3, true, 4, 5, 6, false, 7};
    CHECK((joint.a == bob && joint.b == beam && joint.anchor == carom::Vec2<T>{1, 2} && joint.length == 3));
    CHECK((joint.rope && joint.stiffness == 4 && joint.damping == 5 && joint.break_force == 6));
    CHECK((!joint.collide && joint.tag == 7));
    CHECK((carom::Joint<T>{} == carom::Joint<T>{{}, {}, {0, 0}, 0, false, 0, 0, 0, true, {}}));

    const carom::JointBreak<T> event{id_of<JointId>(9), 1, bob, beam, 2, 3, 4};
    CHECK((event.joint.index() == 9 && event.tag == 1 && event.a == bob && event.b == beam));
    CHECK((event.a_tag == 2 && event.b_tag == 3 && event.time == 4));
}

TEST_CASE_TEMPLATE("a save keeps its joints, their tensions and the ids to come", T, float, double) {
    JointsSample<T> sample;
    carom::World<T>& world = sample.world;
    CHECK((world.size() == 6 && world.joint_count() == 5));
    CHECK(world.hash() == (sizeof(T) == 4 ? 0xc256319c04ac56aeU : 0x2c2858fcecb6ea09U));
    using Joint = carom::Joint<T>;
    CHECK((world.joint(id_of<JointId>(0)) == Joint{.a = bob, .length = 2, .tag = 1}));
    CHECK((world.joint(id_of<JointId>(1, 2)) == Joint{tail, beam, {-1.5, 0.25}, 7, true, 40, 0.5, 900, false, 2}));
    CHECK((world.joint(id_of<JointId>(2)) == Joint{.a = hub, .anchor = {-4, 0}, .break_force = 500}));
    CHECK((world.joint(id_of<JointId>(3)) == Joint{.a = parked, .b = hub, .length = 3}));
    CHECK((world.joint(id_of<JointId>(4)) == Joint{.a = tail, .b = bob, .length = 2, .rope = true}));
    CHECK(world.tension(id_of<JointId>(2)) == test::near(10, 0.01));

    test::RawSave original(joints_sample<T>());
    test::RawSave again(carom::save(world));
    for (const char* name : {"JIDS", "JNTS", "DRAG", "JBRK"}) {
        INFO(std::string(name));
        REQUIRE((original.find(name) != original.sections.end() && again.find(name) != again.sections.end()));
        CHECK((again.find(name)->data == original.find(name)->data));
    }
    for (const JointId next : {id_of<JointId>(7, 2), id_of<JointId>(6, 2), id_of<JointId>(5, 2), id_of<JointId>(8)})
        CHECK(world.add_joint({.a = bob}) == next);
}

TEST_CASE_TEMPLATE("a save keeps its pending breaks and drags", T, float, double) {
    JointsSample<T> sample;
    sample.events.step_with_contacts(sample.world);
    REQUIRE(sample.events.order == "jj");
    for (std::uint32_t nth = 0; nth < 2; ++nth) {
        const carom::JointBreak<T>& event = sample.events.breaks[nth];
        CHECK((event.joint == id_of<JointId>(6 + nth) && event.tag == 6 + nth && event.time == 0));
        CHECK((event.a == shot && event.a_tag == 16 && !event.b && !sample.world.contains(shot)));
    }
    CHECK(sample.world.velocity(puck).y > 0);
}
