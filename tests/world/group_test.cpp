// Bodies that share a group other than 0 never meet, as solids or as sensors. Queries take no notice of groups.
#include "support/support.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

using carom::BodyId;
using carom::LineBody;
using carom::World;
using test::near;

namespace {

struct Groups {
    std::uint32_t ball;
    std::uint32_t target;
    bool meet;
};

// A group is a number and not a set of bits, and all 32 bits of it count.
constexpr std::array<Groups, 8> group_pairs{{{0, 0, true},
                                             {7, 0, true},
                                             {0, 7, true},
                                             {1, 3, true},
                                             {1, 0x80000001, true},
                                             {7, 7, false},
                                             {0x10000, 0x10000, false},
                                             {~0U, ~0U, false}}};

constexpr std::array shapes{"ball", "peg", "line", "infinite line", "chain", "box", "arc", "hinge"};

// A body that a ball on the x axis reaches at x 3.
template <class T> BodyId add_target(World<T>& world, const std::string& shape, std::uint32_t group, bool sensor) {
    if (shape == "ball" || shape == "peg")
        return world.add_circle(
            {.position = {4, 0}, .radius = 1, .mass = shape == "ball" ? T{9} : T{0}, .sensor = sensor, .group = group});
    LineBody<T> like{.a = {-1, -2}, .b = {-1, 2}, .position = {4, 0}, .sensor = sensor, .group = group};
    if (shape == "chain") return world.add_chain({{0, -3}, like.a, like.b}, false, like);
    if (shape == "box") return world.add_box({1, 1}, like);
    if (shape == "arc") return world.add_arc({.radius = 1, .from = 2, .sweep = 2}, like);
    like.infinite = shape == "infinite line";
    if (shape == "hinge") like.hinge.inertia = 1;
    return world.add_line(like);
}

template <class T> void set_group(World<T>& world, BodyId id, std::uint32_t group) {
    if (auto circle = world.circle(id)) {
        circle->group = group;
        CHECK(world.set_circle(id, *circle));
        return;
    }
    LineBody<T> line = world.line(id).value();
    line.group = group;
    CHECK(world.set_line(id, line));
}

template <class T> int count_contacts(const World<T>& world, BodyId id) {
    int count = 0;
    world.each_contact(id, [&](const carom::Touch<T>&) { ++count; });
    return count;
}

template <class T> int count_overlaps(const World<T>& world, BodyId sensor) {
    int count = 0;
    world.each_overlap(sensor, [&](BodyId) { ++count; });
    return count;
}

} // namespace

TEST_CASE_TEMPLATE("solids of one group pass through each other, and predict says so", T, float, double) {
    for (const std::string shape : shapes) {
        for (const Groups groups : group_pairs) {
            INFO(shape, ", groups ", groups.ball, " and ", groups.target);
            test::Fixture<T> f;
            add_target(f.world, shape, groups.target, false);
            const BodyId ball = f.world.add_circle({.velocity = {8, 0}, .group = groups.ball});
            const carom::Path<T> path = f.world.predict(ball, {8, 0}, 1, 5);
            f.run(60);
            CHECK(f.events.order == (groups.meet ? "h" : ""));
            CHECK(path.bounces.size() == f.events.hits.size());
            CHECK(path.points.back() == near(f.world.position(ball), 0.001));
            if (!groups.meet) CHECK(f.world.position(ball) == near({8, 0}, 0.001));
            CHECK(f.errors.count() == 0);
        }
    }
}

TEST_CASE_TEMPLATE("a sensor does not see its own group", T, float, double) {
    for (const std::string shape : shapes) {
        for (const Groups groups : group_pairs) {
            for (const std::string senser : {"target", "ball", "sense_mask"}) {
                if (shape == "hinge" && senser == "target") continue;
                INFO(shape, ", groups ", groups.ball, " and ", groups.target, ", sensed by the ", senser);
                test::Fixture<T> f;
                add_target(f.world, shape, groups.target, senser == "target");
                f.world.add_circle({.velocity = {8, 0},
                                    .sensor = senser == "ball",
                                    .sense_mask = senser == "sense_mask" ? 1U : 0U,
                                    .group = groups.ball});
                f.run(60);
                CHECK(f.events.order == (groups.meet ? "ex" : ""));
            }
        }
    }
}

TEST_CASE_TEMPLATE("a bullet starts inside its shooter, pushes nothing, and is spent on someone else", T, float,
                   double) {
    test::Fixture<T> f;
    const BodyId shooter = f.world.add_circle({.group = 1});
    const BodyId enemy = f.world.add_circle({.position = {5, 0}, .group = 2});
    const BodyId bullet = f.world.add_circle({.radius = 0.125, .velocity = {8, 0}, .remove_on_hit = true, .group = 1});
    f.run(60);
    REQUIRE(f.events.order == "h");
    CHECK(f.events.hits.front().from(enemy));
    CHECK_FALSE(f.world.contains(bullet));
    CHECK(f.world.position(shooter) == carom::Vec2<T>{});
}

TEST_CASE_TEMPLATE("different groups do not overrule a mask", T, float, double) {
    test::Fixture<T> f;
    add_target(f.world, "line", 1, false);
    const BodyId ball = f.world.add_circle({.velocity = {8, 0}, .mask = 2, .group = 2});
    f.run(60);
    CHECK(f.world.position(ball) == near({8, 0}, 0.001));
}

TEST_CASE_TEMPLATE("in a crowd of three groups, every pair meets but those within a group", T, float, double) {
    test::Fixture<T> f;
    test::Random random(11);
    f.world.add_chain({{-1, -1}, {31, -1}, {31, 31}, {-1, 31}}, true);
    for (std::uint32_t row = 0; row < 15; ++row) {
        for (std::uint32_t column = 0; column < 15; ++column) {
            const std::uint32_t group = (row + column) % 3;
            f.world.add_circle({.position = {static_cast<T>(2 * column), static_cast<T>(2 * row)},
                                .velocity = random.direction<T>(10),
                                .tag = group,
                                .group = group});
        }
    }
    f.run(120);
    std::array<std::array<int, 3>, 3> hits{};
    for (const carom::Hit<T>& hit : f.events.hits) {
        if (!f.world.circle(hit.b)) continue;
        const auto a = hit.a_tag.template as<std::uint32_t>();
        const auto b = hit.b_tag.template as<std::uint32_t>();
        ++hits.at(a).at(b);
        ++hits.at(b).at(a);
    }
    CHECK(hits[1][1] == 0);
    CHECK(hits[2][2] == 0);
    for (const int others : {hits[0][0], hits[0][1], hits[0][2], hits[1][2]}) CHECK(others > 20);
}

TEST_CASE_TEMPLATE("queries see every group, even that of the body they ignore", T, float, double) {
    for (const std::string shape : shapes) {
        CAPTURE(shape);
        World<T> world;
        const BodyId target = add_target(world, shape, 7, false);
        const carom::QueryFilter filter{.ignore = world.add_circle({.group = 7})};
        std::vector<BodyId> found;
        const auto note = [&](BodyId id) { found.push_back(id); };
        if (const auto hit = world.raycast({}, {9, 0}, filter)) note(hit->body);
        if (const auto hit = world.cast_circle({}, {9, 0}, 0.5, filter)) note(hit->body);
        if (const auto closest = world.nearest({}, 9, filter)) note(closest->body);
        world.overlap_circle({}, 4, note, filter);
        world.overlap_box({-4, -4}, {4, 4}, note, filter);
        CHECK(found == std::vector(5, target));
    }
}

TEST_CASE_TEMPLATE("joining the group of a support ends the contact, and the sleeper falls", T, float, double) {
    for (const std::string shape : {"peg", "line", "chain", "box"}) {
        for (const bool ball_changes : {true, false}) {
            INFO(shape, ", ball_changes ", ball_changes);
            test::Fixture<T> f({.gravity = {10, 0}});
            const BodyId support = add_target(f.world, shape, 1, false);
            const BodyId ball = f.world.add_circle({.position = {2.5, 0}, .restitution = 0, .group = 2});
            for (int i = 0; i < 120; ++i) f.events.step_with_contacts(f.world);
            REQUIRE(f.events.order == "hb");
            REQUIRE(f.world.asleep(ball));
            CHECK(count_contacts(f.world, ball) == 1);

            set_group(f.world, ball_changes ? ball : support, ball_changes ? 1U : 2U);
            CHECK(count_contacts(f.world, ball) == 0);
            for (int i = 0; i < 60; ++i) f.events.step_with_contacts(f.world);
            REQUIRE(f.events.order == "hbn");
            CHECK(f.events.ends.front().time == 0);
            CHECK_FALSE(f.events.ends.front().removed);
            CHECK(f.world.position(ball) == near({7.5, 0}, 0.01));
        }
    }
}

TEST_CASE_TEMPLATE("joining the group of a sensor ends the overlap, and leaving it begins another", T, float, double) {
    for (const std::string shape : {"peg", "line", "box", "arc"}) {
        for (const bool ball_changes : {true, false}) {
            INFO(shape, ", ball_changes ", ball_changes);
            test::Fixture<T> f;
            const BodyId sensor = add_target(f.world, shape, 1, true);
            const BodyId ball = f.world.add_circle({.position = {3, 0}, .group = 2});
            const BodyId changed = ball_changes ? ball : sensor;
            f.run(60);
            CHECK(f.events.order == "e");

            set_group(f.world, changed, ball_changes ? 1U : 2U);
            f.step();
            REQUIRE(f.events.order == "ex");
            CHECK_FALSE(f.events.exits.front().removed);
            CHECK(count_overlaps(f.world, sensor) == 0);

            set_group(f.world, changed, 0);
            f.step();
            CHECK(f.events.order == "exe");
            CHECK(count_overlaps(f.world, sensor) == 1);
        }
    }
}

TEST_CASE_TEMPLATE("two balls that overlap are pushed apart once they no longer share a group", T, float, double) {
    test::Fixture<T> f;
    const BodyId left = f.world.add_circle({.group = 4});
    const BodyId right = f.world.add_circle({.position = {0.5, 0}, .group = 4});
    const auto distance = [&] { return length(f.world.position(right) - f.world.position(left)); };
    f.run(60);
    CHECK(distance() == near(0.5, 0));
    set_group(f.world, right, 5);
    f.run(120);
    CHECK(distance() == near(1, 0.02));
}
