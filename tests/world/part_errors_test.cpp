// The calls that make, read and change arcs, boxes and hinges: what they refuse, and what they keep.
#include "world/refusals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

using carom::Arc;
using carom::CircleBody;
using carom::Hinge;
using carom::LineBody;
using test::near;
using namespace test::refusals;

namespace {

// The scene of the other bad calls, with one more body of each remaining kind.
template <class T> struct Parts : Scene<T> {
    BodyId arc = this->world.add_arc({.radius = 2, .sweep = 3}, {.radius = 0.5, .position = {20, 0}});
    BodyId box = this->world.add_box({1, 1}, {.position = {30, 0}});
    BodyId gate = this->world.add_line({.b = {1, 0}, .position = {40, 0}, .hinge = {.inertia = 1}});

    Parts() { this->hash = this->world.hash(); }

    template <class Result> void impossible(const Result& result, const std::vector<std::string>& words) {
        this->refused(result, ErrorCode::out_of_range, words);
    }
};

// A value other than the default in each field that an arc may have.
template <class T> LineBody<T> unusual_fields() {
    return {.radius = 0.25,
            .position = {1, 2},
            .angle = 0.5,
            .velocity = {3, 4},
            .angular_velocity = 5,
            .restitution = 0.5,
            .friction = 0.75,
            .surface_speed = 6,
            .sensor = true,
            .active = false,
            .one_way = true,
            .category = 2,
            .mask = 6,
            .tag = 7,
            .group = 8,
            .kick = 9};
}

template <class T> LineBody<T> without_ends(LineBody<T> line) {
    line.a = {};
    line.b = {};
    return line;
}

} // namespace

TEST_CASE_TEMPLATE("every number of an arc's curve is checked", T, float, double) {
    Parts<T> s;
    const auto check = [&](const Arc<T>& arc, const BadValue<T>& bad, const char* field) {
        s.refused(s.world.add_arc(arc), bad, "add_arc", field);
        s.refused(s.world.set_arc(s.arc, arc), bad, "set_arc", field);
    };
    const Spoiler<T, Arc<T>, decltype(check)> spoil{{}, check};
    spoil("radius", &Arc<T>::radius, bad_values<T>({0, -2, 0x1p+60}));
    spoil("from", &Arc<T>::from, bad_values<T>());
    spoil("sweep", &Arc<T>::sweep, bad_values<T>({-0.25, 6.5}));
}

TEST_CASE_TEMPLATE("every number that an arc or a box shares with a line is checked", T, float, double) {
    using Body = LineBody<T>;
    Parts<T> s;
    const auto check = [&](const Body& body, const BadValue<T>& bad, const char* field) {
        s.refused(s.world.add_arc({}, body), bad, "add_arc", field);
        s.refused(s.world.add_box({1, 1}, body), bad, "add_box", field);
        s.refused(s.world.set_line(s.arc, body), bad, "set_line", field);
        s.refused(s.world.set_line(s.box, body), bad, "set_line", field);
    };
    const Spoiler<T, Body, decltype(check)> spoil{{}, check};
    spoil("radius", &Body::radius, bad_values<T>({-2, 0x1p+60}));
    spoil("position", &Body::position);
    spoil("angle", &Body::angle, bad_values<T>());
    spoil("velocity", &Body::velocity);
    spoil("angular_velocity", &Body::angular_velocity, bad_coordinates<T>());
    spoil("restitution", &Body::restitution, bad_values<T>({-0.25, 1.25}));
    spoil("friction", &Body::friction, bad_values<T>({-2}));
    spoil("surface_speed", &Body::surface_speed, bad_coordinates<T>());
    spoil("kick", &Body::kick, bad_values<T>({-2}));
}

TEST_CASE_TEMPLATE("no call can make half an arc's thickness reach its radius", T, float, double) {
    Parts<T> s;
    for (const double half_thickness : {2.0, 2.5}) {
        const T radius = static_cast<T>(half_thickness);
        const std::string value = test::describe(half_thickness).c_str();
        s.impossible(s.world.add_arc({.radius = 2}, {.radius = radius}), {"add_arc", "radius", value});
        s.impossible(s.world.set_line(s.arc, {.radius = radius}), {"set_line", "radius", value});
        s.impossible(s.world.set_radius(s.arc, radius), {"set_radius", "radius", value});
    }
    s.impossible(s.world.set_arc(s.arc, {.radius = 0.5}), {"set_arc", "radius", "0.5"});
    s.impossible(s.world.set_arc(s.arc, {.radius = 0.25}), {"set_arc", "radius", "0.25"});
}

TEST_CASE_TEMPLATE("an arc cannot be infinite, filled or hinged", T, float, double) {
    Parts<T> s;
    const auto check = [&](const LineBody<T>& like, const char* field) {
        s.impossible(s.world.add_arc({}, like), {"add_arc", field});
        s.impossible(s.world.set_line(s.arc, like), {"set_line", field});
    };
    check({.b = {1, 0}, .infinite = true}, "infinite");
    check({.filled = true}, "filled");
    check({.hinge = {.inertia = 1}}, "hinge");
}

TEST_CASE_TEMPLATE("only a closed chain that is not one-way can be filled", T, float, double) {
    Parts<T> s;
    const std::array<Vec2<T>, 3> triangle{{{0, 0}, {1, 0}, {0, 1}}};
    const LineBody<T> filled{.b = {1, 0}, .filled = true};
    s.impossible(s.world.add_line(filled), {"add_line", "filled"});
    s.impossible(s.world.set_line(s.wall, filled), {"set_line", "filled"});
    s.impossible(s.world.add_chain(triangle, false, filled), {"add_chain", "filled"});
    s.impossible(s.world.set_line(s.chain, filled), {"set_line", "filled"});

    const LineBody<T> one_way{.one_way = true, .filled = true};
    s.impossible(s.world.add_chain(triangle, true, one_way), {"add_chain", "filled", "one_way"});
    s.impossible(s.world.set_line(s.box, one_way), {"set_line", "filled", "one_way"});
    s.impossible(s.world.add_box({1, 1}, {.one_way = true}), {"add_box", "one_way"});

    const BodyId outline = s.world.add_chain(triangle, true);
    for (const bool fill : {true, false, true}) {
        CHECK(s.world.set_line(outline, {.filled = fill}));
        CHECK(s.world.line(outline).value().filled == fill);
    }
    CHECK(s.errors.count() == 0);
}

TEST_CASE_TEMPLATE("the size of a box is checked", T, float, double) {
    Parts<T> s;
    for (const BadValue<T>& bad : bad_values<T>({-2, 0x1p+60})) {
        s.refused(s.world.add_box({bad.value, 1}), bad, "add_box", "half_size");
        s.refused(s.world.add_box({1, bad.value}), bad, "add_box", "half_size");
    }
    s.impossible(s.world.add_box({1, 1}, {.b = {1, 0}, .infinite = true}), {"add_box", "infinite"});
}

TEST_CASE_TEMPLATE("every number of a hinge is checked", T, float, double) {
    using Fields = Hinge<T>;
    Parts<T> s;
    const auto check = [&](const Fields& hinge, const BadValue<T>& bad, const char* field) {
        const LineBody<T> body{.b = {1, 0}, .hinge = hinge};
        s.refused(s.world.add_line(body), bad, "add_line", field);
        s.refused(s.world.add_chain({{0, 0}, {1, 0}}, false, body), bad, "add_chain", field);
        s.refused(s.world.add_box({1, 1}, body), bad, "add_box", field);
        for (const BodyId id : {s.gate, s.wall, s.chain}) s.refused(s.world.set_line(id, body), bad, "set_line", field);
    };
    const Spoiler<T, Fields, decltype(check)> spoil{{.inertia = 1}, check};
    spoil("inertia", &Fields::inertia, bad_values<T>({-2}));
    spoil("damping", &Fields::damping, bad_values<T>({-2}));
    spoil("min_angle", &Fields::min_angle, bad_values<T>({0.25})); // which is above the other stop
    spoil("max_angle", &Fields::max_angle, bad_values<T>({-0.25}));
    spoil("stiffness", &Fields::stiffness, bad_values<T>({-2}));
    spoil("rest_angle", &Fields::rest_angle, bad_values<T>());
    spoil("motor_speed", &Fields::motor_speed, bad_coordinates<T>());
    spoil("max_torque", &Fields::max_torque, bad_values<T>({-2}));
    for (const BadValue<T>& bad : bad_values<T>()) {
        check({.inertia = 1, .imbalance = {bad.value, 0}}, bad, "imbalance");
        check({.inertia = 1, .imbalance = {0, bad.value}}, bad, "imbalance");
    }

    const LineBody<T> endless = LineBody<T>::horizontal(0, {.hinge = {.inertia = 1}});
    s.impossible(s.world.add_line(endless), {"add_line", "infinite", "hinge"});
    s.impossible(s.world.set_line(s.gate, endless), {"set_line", "infinite", "hinge"});
}

TEST_CASE_TEMPLATE("the kick of a circle, a line or a chain is checked", T, float, double) {
    Parts<T> s;
    for (const BadValue<T>& bad : bad_values<T>({-2, 0x1p+60})) {
        const LineBody<T> line{.b = {1, 0}, .kick = bad.value};
        s.refused(s.world.add_circle({.kick = bad.value}), bad, "add_circle", "kick");
        s.refused(s.world.set_circle(s.ball, {.kick = bad.value}), bad, "set_circle", "kick");
        s.refused(s.world.add_line(line), bad, "add_line", "kick");
        s.refused(s.world.add_chain({{0, 0}, {1, 0}}, false, line), bad, "add_chain", "kick");
        s.refused(s.world.set_line(s.wall, line), bad, "set_line", "kick");
    }
}

TEST_CASE_TEMPLATE("the arguments of the calls that turn a body are checked, even where they do nothing", T, float,
                   double) {
    Parts<T> s;
    auto& world = s.world;
    for (const BodyId id : {s.ball, s.gate, s.peg, s.wall}) {
        for (const BadValue<T>& bad : bad_values<T>()) {
            s.refused(world.apply_torque(id, bad.value), bad, "apply_torque", "torque is");
            s.refused(world.apply_impulse_at(id, {bad.value, 0}, {}), bad, "apply_impulse_at", "impulse.x");
        }
        for (const BadValue<T>& bad : bad_coordinates<T>())
            s.refused(world.apply_impulse_at(id, {1, 0}, {0, bad.value}), bad, "apply_impulse_at", "point.y");
        for (const BadValue<T>& bad : bad_values<T>({-0.25, 1.25}))
            s.refused(world.interpolated_angle(id, bad.value), bad, "interpolated_angle", "alpha");
    }
}

TEST_CASE_TEMPLATE("a push that would take a speed or a spin out of range changes neither", T, float, double) {
    Parts<T> s;
    const T most = largest<T>;
    s.impossible(s.world.apply_impulse_at(s.ball, {4 * most, 0}, s.world.position(s.ball)),
                 {"apply_impulse_at", "velocity"});
    for (const BodyId id : {s.ball, s.gate}) {
        s.impossible(s.world.apply_impulse_at(id, {0, most / 2}, {1000, 0}), {"apply_impulse_at"});
        s.impossible(s.world.apply_torque(id, 1000 * most), {"apply_torque"});
    }
}

TEST_CASE_TEMPLATE("the calls about arcs and turning refuse a stale id, or the wrong kind of body", T, float, double) {
    Parts<T> s;
    auto& world = s.world;
    const BodyId removed = world.add_arc({});
    world.remove(removed);
    s.hash = world.hash();
    for (const BodyId id : {removed, BodyId{}, BodyId::from_bits(~0ULL)}) {
        CAPTURE(id);
        CHECK_FALSE(world.arc(id));
        s.refused(world.set_arc(id, {}), ErrorCode::stale_id, {"set_arc"});
        s.refused(world.apply_torque(id, 1), ErrorCode::stale_id, {"apply_torque"});
        s.refused(world.apply_impulse_at(id, {1, 0}, {}), ErrorCode::stale_id, {"apply_impulse_at"});
        s.refused(world.interpolated_angle(id, 1), ErrorCode::stale_id, {"interpolated_angle"});
    }
    for (const BodyId id : {s.ball, s.peg, s.wall, s.chain, s.box, s.gate}) {
        CAPTURE(id);
        CHECK_FALSE(world.arc(id));
        s.refused(world.set_arc(id, {}), ErrorCode::wrong_body, {"set_arc"});
    }
    CHECK_FALSE(world.circle(s.arc));
    s.refused(world.set_circle(s.arc, {}), ErrorCode::wrong_body, {"set_circle"});
    s.refused(world.predict(s.gate, {1, 0}, 1, 1).points.size(), ErrorCode::wrong_body, {"predict"});
}

TEST_CASE_TEMPLATE("the ends of the ranges of arcs and hinges are accepted", T, float, double) {
    test::Fixture<T> f;
    f.world.add_arc({.from = -100, .sweep = static_cast<T>(2 * test::pi)});
    f.world.add_arc({.radius = 2, .sweep = static_cast<T>(1e-6)}, {.radius = std::nextafter(T{2}, T{0})});
    f.world.add_line({.b = {1, 0}, .hinge = {.inertia = 1, .min_angle = 2, .max_angle = 2, .motor_speed = -5}});
    f.world.add_line(LineBody<T>::horizontal(9, {.hinge = {.damping = 1}})); // with no inertia it is no hinge
    f.world.add_box({1, 1}, {.filled = true, .hinge = {.inertia = 1}});
    f.run(2);
    CHECK(f.world.size() == 5);
    CHECK_MESSAGE(f.errors.count() == 0, f.errors.last_message());
}

TEST_CASE_TEMPLATE("an arc gives back its curve and its fields, and each can be set without the other", T, float,
                   double) {
    test::Fixture<T> f;
    auto& world = f.world;
    const Arc<T> curve{.radius = 3, .from = -7, .sweep = 2};
    LineBody<T> like = unusual_fields<T>();
    like.b = {5, 5}; // which an arc ignores
    const BodyId id = world.add_arc(curve, like);
    CHECK(world.size() == 1);
    CHECK((world.arc(id) == curve));
    CHECK((without_ends(world.line(id).value()) == unusual_fields<T>()));
    CHECK(world.position(id) == like.position);
    CHECK(world.radius(id) == like.radius);

    const std::uint64_t hash = world.hash();
    CHECK(world.set_arc(id, curve));
    CHECK(world.set_line(id, world.line(id).value()));
    CHECK(world.set_line(id, like));
    CHECK(world.hash() == hash);

    const Arc<T> ring{.radius = 4};
    CHECK(world.set_arc(id, ring));
    CHECK(world.hash() != hash);
    CHECK((without_ends(world.line(id).value()) == unusual_fields<T>()));
    CHECK(world.set_line(id, {}));
    CHECK((world.arc(id) == ring));
    CHECK((without_ends(world.line(id).value()) == LineBody<T>{}));

    CHECK(world.remove(id));
    f.step();
    CHECK_FALSE(world.arc(world.add_line({.b = {1, 0}}))); // though it may have the arc's slot
    CHECK(f.errors.count() == 0);
}

TEST_CASE_TEMPLATE("a line and a circle give back their group, kick and hinge", T, float, double) {
    carom::World<T> world;
    const CircleBody<T> circle{.group = 3, .kick = 4};
    CHECK((world.circle(world.add_circle(circle)) == circle));

    LineBody<T> line = unusual_fields<T>();
    line.b = {1, 0};
    line.hinge = {1, 2, -3, 4, 5, 0.5, -7, 8, {9, 10}};
    const BodyId id = world.add_line(line);
    CHECK((world.line(id) == line));
    line.hinge = {};
    CHECK(world.set_line(id, line));
    CHECK((world.line(id) == line));
}

TEST_CASE_TEMPLATE("each_arc visits every arc, active or not, and each_line visits none", T, float, double) {
    Parts<T> s;
    const BodyId inactive = s.world.add_arc({.radius = 7}, unusual_fields<T>());
    s.world.remove(s.world.add_arc({}));
    std::vector<BodyId> arcs;
    s.world.each_arc([&](BodyId id, const Arc<T>& curve, const LineBody<T>& fields) {
        arcs.push_back(id);
        CHECK((s.world.arc(id) == curve));
        CHECK((s.world.line(id) == fields));
    });
    CHECK(arcs == std::vector{s.arc, inactive});

    std::vector<BodyId> lines;
    s.world.each_line([&](BodyId id, const LineBody<T>&) { lines.push_back(id); });
    CHECK(lines == std::vector{s.wall, s.chain, s.chain, s.box, s.box, s.box, s.box, s.gate});
}

TEST_CASE_TEMPLATE("each_arc skips an arc that its callback removed, and one that it added", T, float, double) {
    carom::World<T> world;
    const BodyId first = world.add_arc({});
    const BodyId second = world.add_arc({});
    const BodyId third = world.add_arc({});
    std::vector<BodyId> visited;
    world.each_arc([&](BodyId id, const Arc<T>&, const LineBody<T>&) {
        visited.push_back(id);
        if (id != first) return;
        world.remove(second);
        for (int i = 0; i < 100; ++i) world.add_arc({});
    });
    CHECK(visited == std::vector{first, third});
}

TEST_CASE_TEMPLATE("a box is one filled chain through its four corners", T, float, double) {
    carom::World<T> world;
    const BodyId box = world.add_box({2, 1}, {.position = {10, 20}, .tag = 5});
    CHECK(world.size() == 1);
    CHECK(world.line(box).value().filled);
    CHECK((world.tag(box) == carom::Tag(5)));
    std::vector<Vec2<T>> starts;
    world.each_line([&](BodyId, const LineBody<T>& side) { starts.push_back(side.world_a()); });
    const std::array<Vec2<T>, 4> corners{{{8, 19}, {12, 19}, {12, 21}, {8, 21}}};
    CHECK(std::is_permutation(starts.begin(), starts.end(), corners.begin(), corners.end()));
}

TEST_CASE_TEMPLATE("a ball that sleeps in an arc follows each change to the arc", T, float, double) {
    test::Fixture<T> f({.gravity = {0, -10}});
    const BodyId bowl = f.world.add_arc({.radius = 2});
    const BodyId ball = f.world.add_circle({.position = {0, -1.5}, .restitution = 0});
    const auto height_once_asleep = [&] {
        f.run(180);
        CHECK(f.world.asleep(ball));
        return f.world.position(ball).y;
    };
    CHECK(height_once_asleep() == near(-1.5, 0.005));
    f.world.set_arc(bowl, {.radius = 4});
    CHECK(height_once_asleep() == near(-3.5, 0.005));
    f.world.set_line(bowl, {.radius = 0.25, .position = {0, -1}});
    CHECK(height_once_asleep() == near(-4.25, 0.005));
    f.world.set_arc(bowl, {.radius = 4, .sweep = 3}); // which leaves the upper half
    f.run(60);
    CHECK(f.world.position(ball).y == near(-9.25, 0.01));
}
