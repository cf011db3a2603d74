// JointBreak: its fields, and that it is delivered once whatever the callbacks do.
#include "save/raw_save.hpp"
#include "support/compiled_saves.hpp"
#include "support/support.hpp"

#include <array>
#include <stdexcept>

namespace {

using carom::BodyId;
using carom::JointBreak;

// Within one second: a hit at 0.1, a break at 0.2, a contact that ends at about 0.3, and then a break at 0.4, a hit at
// 0.6 and a break at 0.8. The ropes are tied to a circle, to the world and to a line.
template <class T> struct Snapping : test::Fixture<T> {
    std::array<BodyId, 3> balls, tops;
    std::array<carom::JointId, 3> ropes;

    Snapping() {
        carom::World<T>& w = this->world;
        tops = {w.add_circle({.position = {0, 2}, .mass = 0, .tag = 20}), BodyId{},
                w.add_line({.b = {1, 0}, .position = {20, 2}, .tag = 22})};
        const std::array<T, 3> lengths{4, 6, 10};
        for (std::size_t i = 0; i < 3; ++i) {
            const T x = static_cast<T>(10 * i);
            balls[i] = w.add_circle({.position = {x, 0}, .velocity = {0, -10}, .tag = 10 + i});
            ropes[i] = w.add_joint({.a = balls[i],
                                    .b = tops[i],
                                    .anchor = i == 1 ? carom::Vec2<T>{x, 2} : carom::Vec2<T>{},
                                    .length = lengths[i],
                                    .rope = true,
                                    .break_force = 6,
                                    .tag = i + 1});
        }
        w.add_line({.a = {30, 0}, .b = {40, 0}});
        for (const T height : {T(1.5), T(6.5)}) w.add_circle({.position = {30 + height, height}, .velocity = {0, -10}});
        w.add_line({.a = {50, 0}, .b = {53, 0}});
        w.add_circle({.position = {50, 0.5}, .velocity = {10, 0}, .restitution = 0});
        w.apply_force(w.raycast({50, 9}, {50, 0}).value().body, {0, -10});
    }

    void check_break(const JointBreak<T>& event, std::size_t nth) const {
        CAPTURE(nth);
        CHECK((event.joint == ropes[nth] && event.tag == nth + 1 && !this->world.joint(event.joint)));
        CHECK((event.a == balls[nth] && event.a_tag == 10 + nth));
        CHECK((event.b == tops[nth] && event.b_tag == (tops[nth] ? 20 + nth : 0)));
    }
};

} // namespace

TEST_CASE_TEMPLATE("a JointBreak names the joint and its ends, and comes at its time", T, float, double) {
    Snapping<T> f;
    carom::World<T> unheard = f.world;
    f.events.step_with_contacts(f.world, 1);
    REQUIRE(f.events.breaks.size() == 3);
    const std::array times{0.2, 0.4, 0.8};
    for (std::size_t nth = 0; nth < 3; ++nth) {
        f.check_break(f.events.breaks[nth], nth);
        CHECK(f.events.breaks[nth].time == test::near(times[nth], 1.0 / 60));
    }
    CHECK(f.events.order.ends_with("jhj"));
    CHECK(f.world.joint_count() == 0);
    unheard.step(1);
    CHECK(unheard.hash() == f.world.hash());
}

TEST_CASE_TEMPLATE("a JointBreak is delivered though a callback has taken its bodies away", T, float, double) {
    for (const bool clears : {false, true}) {
        CAPTURE(clears);
        Snapping<T> f;
        std::size_t seen = 0;
        f.world.step(1, [&](const JointBreak<T>& event) {
            REQUIRE(seen < 3);
            f.check_break(event, seen++);
            CHECK_FALSE(f.world.remove_joint(f.ropes[2]));
            if (clears) return f.world.clear();
            f.world.set_active(f.balls[1], false);
            f.world.set_active(f.balls[1], true);
            f.world.remove(f.tops[2]);
            f.world.add_joint({.a = f.world.add_circle({.tag = 99}), .tag = 99});
        });
        CHECK((seen == 3 && f.errors.count() == 0));
    }
}

TEST_CASE_TEMPLATE("the breaks that a throw leaves come in the next step, in order, also after a load", T, float,
                   double) {
    Snapping<T> f;
    const auto quit = [&](const JointBreak<T>&) {
        f.world.remove(f.balls[2]);
        throw std::runtime_error("game over");
    };
    CHECK_THROWS_AS(f.world.step(
                        1, quit, [](const carom::Hit<T>&) {}, [](const carom::ContactEnd<T>&) {}),
                    std::runtime_error);
    const test::Bytes warm = carom::save(f.world);
    test::RawSave cold(warm);
    cold.sections.erase(cold.find("CACH"));
    CHECK_FALSE(cold.find("JIDS")->skippable);

    f.events.step_with_contacts(f.world, 0);
    REQUIRE(f.events.order == "njhj");
    f.check_break(f.events.breaks[0], 1);
    f.check_break(f.events.breaks[1], 2);
    CHECK(f.events.breaks[1].time == 0);
    for (const test::Bytes& save : {warm, cold.sealed()}) {
        test::Fixture<T> loaded;
        REQUIRE(carom::load(loaded.world, save));
        loaded.events.step_with_contacts(loaded.world, 0);
        CHECK(loaded.events.same_as(f.events));
    }
}
