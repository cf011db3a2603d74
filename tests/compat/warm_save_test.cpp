// A save in each precision, byte for byte as version 1.1 writes it: it has every section, and a cache that
// simulation_version 2 reads. A later simulation_version starts it cold, and must pass all else that is checked here.
//
// It was made in a Hit's callback, with a ContactBegin and a JointBreak still to come. The callback had just removed a
// ball of tag 3 from the floor, and called apply_torque and drag_to.
#include "save/raw_save.hpp"
#include "support/compiled_saves.hpp"
#include "support/support.hpp"

#include <fstream>
#include <iterator>
#include <span>

using carom::BodyId;
using test::near;

namespace {

template <class Id> constexpr Id first_id(std::uint64_t index) {
    return Id::from_bits(std::uint64_t{1} << 32U | index);
}

constexpr auto slab = first_id<BodyId>(0);     // a box, which is the floor
constexpr auto sleeper = first_id<BodyId>(1);  // asleep on the slab
constexpr auto bowl = first_id<BodyId>(3);     // an arc
constexpr auto rider = first_id<BodyId>(4);    // runs in the bowl, and has a drag pending
constexpr auto wheel = first_id<BodyId>(5);    // a hinged line that spins at 1, and has a torque of 8 pending
constexpr auto bob = first_id<BodyId>(6);      // swings on the rod
constexpr auto newcomer = first_id<BodyId>(7); // has just been put on the slab
constexpr auto shot = first_id<BodyId>(8);     // has just broken its rope
constexpr auto rod = first_id<carom::JointId>(0);

template <class T> struct WarmSample : test::Fixture<T> {
    test::Bytes bytes;

    WarmSample() {
        const std::string name = sizeof(T) == 4 ? "save_v1_warm_float.bin" : "save_v1_warm_double.bin";
        std::ifstream file(CAROM_SOURCE_DIR "/tests/compat/" + name, std::ios::binary);
        REQUIRE(file.is_open());
        const std::vector<char> letters(std::istreambuf_iterator<char>(file), {});
        const std::span<const std::byte> read = std::as_bytes(std::span(letters));
        bytes.assign(read.begin(), read.end());
        const bool loaded = carom::load(this->world, bytes);
        REQUIRE_MESSAGE(loaded, this->errors.last_message());
    }
};

} // namespace

TEST_CASE_TEMPLATE("a save with every section of version 1.1 opens whole", T, float, double) {
    const WarmSample<T> sample;
    std::string names;
    for (const auto& section : test::RawSave(sample.bytes).sections) names += section.name + ' ';
    CHECK(names == "SETT IDEN CIRC LINE ORDR OVLP CONT EVNT CEVT ARCS TORQ JIDS JNTS DRAG JBRK SSUB CADC CGRP CKCK "
                   "LGRP LKCK LFIL LHNG CACH ");

    const carom::World<T>& world = sample.world;
    CHECK(world.hash() == (sizeof(T) == 4 ? 0x7bd8b24df390949aU : 0xe589f502ad368cd8U));
    CHECK((world.size() == 8 && world.joint_count() == 1 && world.settings().substep_budget == 300));
    CHECK((world.line(slab).value().filled && world.line(slab).value().group == 5));
    CHECK((world.circle(sleeper).value().angular_deceleration == T(1.5) && world.circle(rider).value().group == 6));
    CHECK((world.arc(bowl) == carom::Arc<T>{3, 3.25, 2.75} && world.circle(bob).value().kick == T(1.25)));
    CHECK((world.line(wheel).value().hinge.inertia == 2 && world.line(wheel).value().kick == T(0.75)));
    CHECK((world.joint(rod) == carom::Joint<T>{.a = bob, .anchor = {60, 0}, .length = 2, .tag = 4}));
}

TEST_CASE_TEMPLATE("the cache of simulation_version 2 keeps its layout", T, float, double) {
    const WarmSample<T> sample;
    const bool same_version = carom::simulation_version == 2;
    CHECK(sample.world.asleep(sleeper) == same_version);
    CHECK((carom::save(sample.world) == sample.bytes) == same_version);
}

TEST_CASE_TEMPLATE("a save of version 1.1 goes on with all that was pending", T, float, double) {
    WarmSample<T> sample;
    const test::EventLog<T>& events = sample.events;
    sample.events.step_with_contacts(sample.world, 0.125);
    REQUIRE((!events.begins.empty() && !events.ends.empty() && events.breaks.size() == 1));
    CHECK((events.begins[0].a == newcomer && events.begins[0].b == slab));
    CHECK((events.ends[0].a_tag == 3 && events.ends[0].b == slab && events.ends[0].removed));
    CHECK((events.breaks[0].a == shot && events.breaks[0].tag == 7));
    CHECK(sample.world.angular_velocity(wheel) == near(1.5, 1e-4));
    CHECK(sample.world.velocity(rider).y > 5);
    CHECK(length(sample.world.position(bob) - carom::Vec2<T>{60, 0}) == near(2, 1e-3));
}
