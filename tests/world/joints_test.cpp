// Joints as a game keeps them: their ids, their errors, and what they do to collisions and queries.
#include "world/refusals.hpp"

#include <array>
#include <vector>

using carom::Joint;
using carom::JointId;
using test::near;
using namespace test::refusals;

namespace {

using JointIds = std::vector<JointId>;

template <class World, class... Body> JointIds joints_in(const World& world, Body... body) {
    JointIds ids;
    world.each_joint(body..., [&](JointId id, const auto&) { ids.push_back(id); });
    return ids;
}

template <class World> std::size_t contacts_of(const World& world, BodyId body) {
    std::size_t count = 0;
    world.each_contact(body, [&](const auto&) { ++count; });
    return count;
}

// Three balls in a row, 2 apart, below a beam.
template <class T> struct Trio : test::Fixture<T> {
    BodyId left = this->world.add_circle({.position = {-2, 0}});
    BodyId middle = this->world.add_circle({});
    BodyId right = this->world.add_circle({.position = {2, 0}});
    BodyId beam = this->world.add_line({.a = {-5, 0}, .b = {5, 0}, .position = {0, 4}});

    explicit Trio(T gravity = 0) : test::Fixture<T>({.gravity = {0, -gravity}}) {}
};

enum class Partner { circle, peg, line };

// A ball that rests on a partner, with the contact open.
template <class T> struct Perched : test::Fixture<T> {
    BodyId ball = this->world.add_circle({.position = {0, 1}, .restitution = 0});
    BodyId partner;

    explicit Perched(Partner kind) : test::Fixture<T>({.gravity = {0, -10}}) {
        const bool floats = kind == Partner::circle;
        partner = kind == Partner::line
                      ? this->world.add_line({.a = {-1, 0.25}, .b = {1, 0.25}, .radius = 0.25})
                      : this->world.add_circle({.mass = floats ? T(1e9) : 0, .restitution = 0, .gravity_scale = 0});
        play(5);
        REQUIRE((this->events.begins.size() == 1 && contacts_of(this->world, ball) == 1));
        this->events.clear();
    }

    void play(int steps) {
        for (int step = 0; step < steps; ++step) this->events.step_with_contacts(this->world);
    }
};

} // namespace

TEST_CASE_TEMPLATE("a joint's id is its own, and never comes back", T, float, double) {
    Trio<T> f;
    carom::World<T> unjoined = f.world;
    const JointId first = f.world.add_joint({.a = f.left, .b = f.middle});
    const JointId second = f.world.add_joint({.a = f.middle, .b = f.right});
    CHECK((first.index() == 0 && second.index() == 1 && f.world.joint_count() == 2));
    CHECK(f.world.add_circle({}) == unjoined.add_circle({}));
    CHECK(f.world.size() == unjoined.size());

    CHECK(f.world.remove_joint(first));
    const JointId third = f.world.add_joint({.a = f.left, .b = f.middle});
    CHECK((third.index() == first.index() && third != first));
    for (const JointId gone : {first, JointId{}, JointId::from_bits(~std::uint64_t{0})})
        CHECK((!f.world.joint(gone) && !f.world.remove_joint(gone)));
    CHECK((joints_in(f.world) == JointIds{third, second}));
    CHECK(f.errors.count() == 0);
}

TEST_CASE_TEMPLATE("a joint keeps its fields, and a length of 0 becomes the distance between its ends", T, float,
                   double) {
    Trio<T> f;
    const Joint<T> full{f.left, f.beam, {1, 2}, 3, true, 4, 5, 6, false, 7};
    const JointId id = f.world.add_joint(full);
    CHECK((f.world.joint(id) == full));

    const auto length_of = [&](const Joint<T>& joint) {
        CHECK(f.world.set_joint(id, joint));
        CHECK((f.world.joint(f.world.add_joint(joint)) == f.world.joint(id)));
        return f.world.joint(id).value().length;
    };
    CHECK(length_of({.a = f.left, .b = f.right, .anchor = {9, 9}}) == 4);
    CHECK(length_of({.a = f.middle, .anchor = {3, 4}}) == 5);
    f.world.set_angle(f.beam, static_cast<T>(test::pi / 2));
    CHECK(length_of({.a = f.middle, .b = f.beam, .anchor = {2, 8}}) == near(10, 1e-5));
    CHECK(length_of({.a = f.middle}) == 0);
}

TEST_CASE_TEMPLATE("writing back a joint, or a new tag, changes nothing and wakes nothing", T, float, double) {
    Trio<T> f(10);
    const JointId rod = f.world.add_joint({.a = f.left, .b = f.beam, .anchor = {-2, 0}});
    const JointId pin = f.world.add_joint({.a = f.middle});
    f.run(120);
    const std::uint64_t hash = f.world.hash();
    for (const JointId id : {rod, pin}) {
        Joint<T> joint = f.world.joint(id).value();
        joint.tag = 5;
        CHECK((f.world.set_joint(id, joint) && f.world.joint(id) == joint && f.world.asleep(joint.a)));
    }
    CHECK(f.world.hash() == hash);
}

TEST_CASE_TEMPLATE("the hash covers each field of a joint and of a drag, and the ids of joints", T, float, double) {
    Trio<T> f;
    std::vector<std::uint64_t> hashes{f.world.hash()};
    const auto note = [&](bool accepted) {
        CAPTURE(hashes.size());
        CHECK((accepted && std::count(hashes.begin(), hashes.end(), f.world.hash()) == 0));
        hashes.push_back(f.world.hash());
    };
    const JointId id = f.world.add_joint({.a = f.left, .length = 1});
    note(static_cast<bool>(id));
    for (const Joint<T>& joint : {Joint<T>{.a = f.right, .length = 1},
                                  {.a = f.left, .b = f.beam, .length = 1},
                                  {.a = f.left, .anchor = {0, 1}, .length = 1},
                                  {.a = f.left, .length = 2},
                                  {.a = f.left, .length = 1, .rope = true},
                                  {.a = f.left, .length = 1, .stiffness = 1},
                                  {.a = f.left, .length = 1, .damping = 1},
                                  {.a = f.left, .length = 1, .break_force = 1},
                                  {.a = f.left, .length = 1, .collide = false}})
        note(f.world.set_joint(id, joint));
    note(f.world.remove_joint(id));
    note(f.world.remove_joint(f.world.add_joint({.a = f.left})));
    note(f.world.drag_to(f.left, {}, 1));
    note(f.world.drag_to(f.left, {}, 2));
    note(f.world.drag_to(f.left, {0, 1}, 2));
    note(f.world.drag_to(f.right, {0, 1}, 2));
}

TEST_CASE_TEMPLATE("each_joint goes in order of index, and its visitor may edit", T, float, double) {
    for (const bool of_one_body : {false, true}) {
        CAPTURE(of_one_body);
        Trio<T> f;
        std::array<JointId, 5> ids;
        for (std::size_t i = 0; i < ids.size(); ++i)
            ids[i] = f.world.add_joint({.a = i % 2 == 0 ? f.middle : f.left, .b = i % 2 == 0 ? f.beam : f.middle});
        CHECK((joints_in(f.world, f.beam) == JointIds{ids[0], ids[2], ids[4]} && joints_in(f.world, f.right).empty()));

        JointIds seen;
        const auto visit = [&](JointId id, const Joint<T>& joint) {
            seen.push_back(id);
            CHECK((f.world.joint(id) == joint));
            if (id == ids[0]) {
                f.world.remove_joint(id);
                f.world.remove_joint(ids[2]);
                f.world.set_joint(ids[1], {.a = f.middle, .length = 9});
                // The first of these takes a place that is still to be visited, and the rest make the storage grow.
                for (int added = 0; added < 100; ++added) f.world.add_joint({.a = f.middle, .b = f.right});
                CHECK(joint.b == f.beam);
            }
            if (id == ids[3]) f.world.remove(f.middle);
        };
        of_one_body ? f.world.each_joint(f.middle, visit) : f.world.each_joint(visit);
        CHECK((seen == JointIds{ids[0], ids[1], ids[3]}));
        CHECK((f.world.joint_count() == 0 && f.errors.count() == 0));
    }
}

TEST_CASE_TEMPLATE("removing a body removes its joints with no event, and so does clear", T, float, double) {
    Trio<T> f(10);
    const JointId kept = f.world.add_joint({.a = f.left, .anchor = {-2, 3}, .break_force = 99});
    f.world.add_joint({.a = f.left, .b = f.middle, .break_force = 99});
    f.world.add_joint({.a = f.middle, .b = f.right});
    const JointId hanger = f.world.add_joint({.a = f.right, .b = f.beam, .anchor = {2, 0}});
    f.world.remove(f.middle);
    CHECK((joints_in(f.world) == JointIds{kept, hanger}));
    CHECK(joints_in(f.world, f.world.add_circle({.position = {0, -9}})).empty());

    f.run(120);
    REQUIRE(f.world.asleep(f.right));
    f.world.remove(f.beam);
    f.events.step_with_contacts(f.world, 0.5);
    CHECK(f.world.position(f.right) == near({2, -1.25}, 1e-3));
    CHECK((joints_in(f.world) == JointIds{kept} && f.world.asleep(f.left)));

    f.world.clear();
    CHECK((f.world.joint_count() == 0 && !f.world.joint(kept)));
    const BodyId ball = f.world.add_circle({});
    for (int added = 0; added < 4; ++added) CHECK((f.world.add_joint({.a = ball}).to_bits() >> 32U) == 2);
    f.events.step_with_contacts(f.world);
    CHECK(f.events.breaks.empty());
}

TEST_CASE_TEMPLATE("a projectile takes its joints with it", T, float, double) {
    Trio<T> f;
    const BodyId harpoon = f.world.add_circle({.position = {0, 2}, .velocity = {0, 20}, .remove_on_hit = true});
    f.world.add_joint({.a = f.middle, .b = harpoon, .length = 9, .rope = true, .break_force = 1});
    f.events.step_with_contacts(f.world, 0.25);
    CHECK((f.events.order == "h" && f.world.joint_count() == 0 && joints_in(f.world, f.middle).empty()));
}

TEST_CASE_TEMPLATE("a joint is idle while either end is inactive", T, float, double) {
    for (const bool hangs_from_line : {false, true}) {
        CAPTURE(hangs_from_line);
        Trio<T> f(10);
        const BodyId top = hangs_from_line ? f.beam : f.world.add_circle({.position = {0, 4}, .mass = 0});
        const JointId rod = f.world.add_joint({.a = f.middle, .b = top});
        CHECK(f.step().joints == 1);
        CHECK(f.world.tension(rod) == near(10, 0.01));

        f.world.set_active(f.middle, false);
        CHECK((f.world.tension(rod) == 0 && f.step().joints == 0));
        f.world.set_active(f.middle, true);
        f.world.set_active(top, false);
        CHECK(f.step(0.5).joints == 0);
        CHECK(f.world.position(f.middle) == near({0, -1.25}, 1e-3));
        CHECK((f.world.tension(rod) == 0 && f.world.joint_count() == 1));

        f.world.set_active(top, true);
        f.run(120);
        CHECK(f.world.position(f.middle) == near({0, 0}, 0.01));
    }
}

TEST_CASE_TEMPLATE("joined circles sleep and wake together, and stats count the joints that are awake", T, float,
                   double) {
    Trio<T> f;
    f.world.add_joint({.a = f.left, .b = f.middle, .length = 3, .rope = true});
    f.world.add_joint({.a = f.left, .anchor = {-2, 2}});
    f.world.add_joint({.a = f.right, .b = f.beam});
    const carom::StepStats first = f.step();
    CHECK((first.joints == 3 && first.joints_softened == 0));
    CHECK((f.run(120).joints == 0 && f.world.at_rest()));

    f.world.set_velocity(f.middle, {0, T(0.5)});
    const carom::StepStats woken = f.step();
    CHECK((woken.joints == 2 && woken.awake == 2 && !f.world.asleep(f.left) && f.world.asleep(f.right)));
}

TEST_CASE_TEMPLATE("a drag lasts one step, and ends with its body's mass", T, float, double) {
    Trio<T> f;
    const std::uint64_t hash = f.world.hash();
    CHECK((f.world.drag_to(f.beam, {9, 9}, 10) && f.world.hash() == hash));
    for (const BodyId ball : {f.left, f.middle, f.right}) f.world.drag_to(ball, {99, 0}, 1000);
    f.world.drag_to(f.right, {2, -99}, 60);
    f.world.set_circle(f.left, {.position = {-2, 0}, .mass = 0});
    f.world.remove(f.middle);
    const BodyId heir = f.world.add_circle({});
    CHECK_FALSE(f.world.at_rest());
    f.run(2);
    CHECK(f.world.velocity(f.right) == near({0, -1}, 0.01));
    CHECK((f.world.velocity(f.left) == Vec2<T>{} && f.world.velocity(heir) == Vec2<T>{} && f.errors.count() == 0));
}

TEST_CASE_TEMPLATE("a bad joint or drag is refused by its function, field and value", T, float, double) {
    Scene<T> s;
    const BodyId gone = s.world.add_circle({});
    s.world.remove(gone);
    const Joint<T> good{.a = s.ball, .b = s.wall, .length = 1};
    const JointId id = s.world.add_joint(good);
    const JointId stale = s.world.add_joint(good);
    s.world.remove_joint(stale);
    s.hash = s.world.hash();

    const auto check = [&](const Joint<T>& joint, const BadValue<T>& bad, const char* field) {
        s.refused(s.world.add_joint(joint), bad, "add_joint", field);
        s.refused(s.world.set_joint(id, joint), bad, "set_joint", field);
    };
    const Spoiler<T, Joint<T>, decltype(check)> spoil{good, check};
    const std::vector<BadValue<T>> bad_strengths = bad_values<T>({-1, 0x1p+100});
    spoil("anchor", &Joint<T>::anchor);
    spoil("length", &Joint<T>::length, bad_values<T>({-1, 0x1p+60}));
    spoil("stiffness", &Joint<T>::stiffness, bad_strengths);
    spoil("damping", &Joint<T>::damping, bad_strengths);
    spoil("break_force", &Joint<T>::break_force, bad_strengths);
    check({}, {0, ErrorCode::stale_id, "null"}, "a: id");
    check({.a = gone}, {0, ErrorCode::stale_id, "stale"}, "a: id 4");
    check({.a = s.ball, .b = gone}, {0, ErrorCode::stale_id, "stale"}, "b: id 4");
    check({.a = s.wall, .b = s.ball}, {0, ErrorCode::wrong_body, "a line"}, "a: id 2");
    check({.a = s.peg, .b = s.peg}, {0, ErrorCode::wrong_body, "also a"}, "b: id 1");
    check({.a = s.ball, .anchor = {-largest<T>, largest<T>}}, {0, ErrorCode::out_of_range, "1.41"}, "distance");

    s.refused(s.world.set_joint(stale, good), ErrorCode::stale_id, {"set_joint", "id 1", "stale"});
    s.refused(s.world.tension(stale), ErrorCode::stale_id, {"tension", "id 1", "stale"});
    s.refused(s.world.tension({}), ErrorCode::stale_id, {"tension", "null"});
    s.refused(joints_in(s.world, gone), ErrorCode::stale_id, {"each_joint", "id 4"});

    s.refused(s.world.drag_to(gone, {}, 1), ErrorCode::stale_id, {"drag_to", "id 4"});
    for (const BadValue<T>& bad : bad_coordinates<T>())
        s.refused(s.world.drag_to(s.ball, {0, bad.value}, 1), bad, "drag_to", "target.y");
    for (const BadValue<T>& bad : bad_strengths)
        s.refused(s.world.drag_to(s.ball, {}, bad.value), bad, "drag_to", "max_force");
}

TEST_CASE_TEMPLATE("a rigid rod, or collide = false, ends the contact of its two bodies", T, float, double) {
    for (const Partner kind : {Partner::circle, Partner::peg, Partner::line}) {
        for (const bool is_rod : {true, false}) {
            INFO("partner ", static_cast<int>(kind), ", rod ", is_rod);
            Perched<T> f(kind);
            const Joint<T> rod{.a = f.ball, .b = f.partner, .length = 0.5};
            const Joint<T> leash{.a = f.ball, .b = f.partner, .length = 9, .rope = true, .collide = false};
            f.world.add_joint(is_rod ? rod : leash);
            CHECK((contacts_of(f.world, f.ball) == 0 && contacts_of(f.world, f.partner) == 0));
            f.play(30);
            REQUIRE(f.events.order == "n");
            CHECK((f.events.ends[0].from(f.ball).value().b == f.partner && f.events.ends[0].time == 0));
            CHECK(f.world.position(f.ball).y == near(is_rod ? 0.5 : -0.25, 0.01));
        }
    }
}

TEST_CASE_TEMPLATE("the ends of a rope or a spring collide, and any two do once nothing parts them", T, float, double) {
    for (const Partner kind : {Partner::circle, Partner::peg, Partner::line}) {
        INFO("partner ", static_cast<int>(kind));
        Perched<T> f(kind);
        f.world.add_joint({.a = f.ball, .b = f.partner, .length = 9, .rope = true});
        f.world.add_joint({.a = f.ball, .b = f.partner, .length = 0.5, .stiffness = 1});
        f.play(10);
        CHECK((f.events.order.empty() && contacts_of(f.world, f.ball) == 1));

        Joint<T> parting{.a = f.ball, .b = f.partner, .length = 9, .rope = true, .collide = false};
        const JointId first = f.world.add_joint(parting);
        const JointId second = f.world.add_joint(parting);
        f.world.remove_joint(first);
        f.play(3);
        CHECK((f.events.order == "n" && contacts_of(f.world, f.ball) == 0));

        parting.collide = true;
        f.world.set_joint(second, parting);
        CHECK(contacts_of(f.world, f.ball) == 1);
        f.play(60);
        CHECK((f.events.begins.size() == 1 && f.events.ends.size() == 1));
        CHECK(f.world.position(f.ball).y == near(1, 0.01));
    }
}

TEST_CASE_TEMPLATE("a joint keeps no sensor from seeing its other end", T, float, double) {
    Trio<T> f;
    const BodyId zone = f.world.add_circle({.position = {0, 0.5}, .sensor = true});
    f.world.add_joint({.a = zone, .b = f.middle, .collide = false});
    f.step();
    CHECK(f.events.order == "e");
}

TEST_CASE_TEMPLATE("predict ignores joints and drags", T, float, double) {
    Trio<T> f;
    const carom::Path<T> free = f.world.predict(f.left, {4, 0}, 1, 4);
    REQUIRE(!free.bounces.empty());
    f.world.add_joint({.a = f.left, .anchor = {-3, 0}});
    f.world.add_joint({.a = f.left, .b = f.middle});
    f.world.drag_to(f.left, {0, -9}, 1000);
    const carom::Path<T> tied = f.world.predict(f.left, {4, 0}, 1, 4);
    CHECK((tied.points == free.points && tied.bounces.size() == free.bounces.size()));
}

TEST_CASE_TEMPLATE("a rod that pushes has no tension once it is made a rope", T, float, double) {
    test::Fixture<T> f({.gravity = {0, -10}});
    const carom::JointId id = f.world.add_joint({.a = f.world.add_circle({.position = {0, 2}}), .length = 2});
    f.step();
    REQUIRE(f.world.tension(id) == near(-10, 0.01));
    carom::Joint<T> joint = f.world.joint(id).value();
    joint.rope = true;
    f.world.set_joint(id, joint);
    CHECK(f.world.tension(id) == 0);
}
