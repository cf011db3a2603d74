// A bad call changes nothing, returns null, false or zero, and reports one error that says what was wrong.
#include "world/refusals.hpp"

#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

using carom::CircleBody;
using carom::LineBody;
using namespace test::refusals;

TEST_CASE_TEMPLATE("every number of a circle is checked", T, float, double) {
    using Body = CircleBody<T>;
    Scene<T> s;
    const auto check = [&](const Body& body, const BadValue<T>& bad, const char* field) {
        s.refused(s.world.add_circle(body), bad, "add_circle", field);
        s.refused(s.world.set_circle(s.ball, body), bad, "set_circle", field);
    };
    const Spoiler<T, Body, decltype(check)> spoil{{}, check};
    spoil("position", &Body::position);
    spoil("radius", &Body::radius, bad_values<T>({0, -2, 0x1p-45, 0x1p+60}));
    spoil("angle", &Body::angle, bad_values<T>());
    spoil("velocity", &Body::velocity);
    spoil("angular_velocity", &Body::angular_velocity, bad_coordinates<T>());
    spoil("mass", &Body::mass, bad_values<T>({-2, 0x1p-45, 0x1p+45}));
    spoil("inertia_factor", &Body::inertia_factor, bad_values<T>({0, -2}));
    spoil("restitution", &Body::restitution, bad_values<T>({-0.25, 1.25}));
    spoil("friction", &Body::friction, bad_values<T>({-2}));
    spoil("rolling_resistance", &Body::rolling_resistance, bad_values<T>({-2}));
    spoil("gravity_scale", &Body::gravity_scale, bad_values<T>());
    spoil("linear_damping", &Body::linear_damping, bad_values<T>({-2}));
    spoil("angular_damping", &Body::angular_damping, bad_values<T>({-2}));
    spoil("deceleration", &Body::deceleration, bad_values<T>({-2}));
    spoil("angular_deceleration", &Body::angular_deceleration, bad_values<T>({-2}));
}

TEST_CASE_TEMPLATE("every number of a line or a chain is checked", T, float, double) {
    using Body = LineBody<T>;
    Scene<T> s;
    const auto check_line = [&](const Body& body, const BadValue<T>& bad, const char* field) {
        s.refused(s.world.add_line(body), bad, "add_line", field);
        s.refused(s.world.set_line(s.wall, body), bad, "set_line", field);
    };
    const auto check = [&](const Body& body, const BadValue<T>& bad, const char* field) {
        check_line(body, bad, field);
        s.refused(s.world.add_chain({{0, 0}, {1, 0}}, false, body), bad, "add_chain", field);
        s.refused(s.world.set_line(s.chain, body), bad, "set_line", field);
    };
    const Spoiler<T, Body, decltype(check_line)> spoil_end{{.b = {1, 0}}, check_line};
    spoil_end("a", &Body::a);
    spoil_end("b", &Body::b);
    const Spoiler<T, Body, decltype(check)> spoil{{.b = {1, 0}}, check};
    spoil("radius", &Body::radius, bad_values<T>({-2, 0x1p+60}));
    spoil("position", &Body::position);
    spoil("angle", &Body::angle, bad_values<T>());
    spoil("velocity", &Body::velocity);
    spoil("angular_velocity", &Body::angular_velocity, bad_coordinates<T>());
    spoil("restitution", &Body::restitution, bad_values<T>({-0.25, 1.25}));
    spoil("friction", &Body::friction, bad_values<T>({-2}));
    spoil("surface_speed", &Body::surface_speed, bad_coordinates<T>());

    for (const BadValue<T>& bad : bad_coordinates<T>())
        s.refused(s.world.add_chain({{0, 0}, {1, 0}, {2, bad.value}}, false), bad, "add_chain", "point");
    const std::vector<Vec2<T>> none;
    const std::vector<Vec2<T>> one(1);
    s.refused(s.world.add_chain(none, false), ErrorCode::out_of_range, {"add_chain", "point", "0"});
    s.refused(s.world.add_chain(one, true), ErrorCode::out_of_range, {"add_chain", "point", "1"});
    s.refused(s.world.add_chain({{0, 0}, {1, 0}}, true), ErrorCode::out_of_range, {"add_chain", "point", "2"});
    s.refused(s.world.add_chain({{0, 0}, {1, 0}}, false, {.infinite = true}), ErrorCode::out_of_range,
              {"add_chain", "infinite"});
    s.refused(s.world.add_line({.infinite = true}), ErrorCode::out_of_range, {"add_line", "infinite"});
}

TEST_CASE_TEMPLATE("the arguments of every call that changes the world are checked", T, float, double) {
    Scene<T> s;
    auto& world = s.world;
    for (const BadValue<T>& bad : bad_coordinates<T>()) {
        const Vec2<T> v{0, bad.value};
        for (const BodyId id : {s.ball, s.wall}) {
            s.refused(world.set_position(id, v), bad, "set_position", "position");
            s.refused(world.set_velocity(id, v), bad, "set_velocity", "velocity");
            s.refused(world.set_angular_velocity(id, v.y), bad, "set_angular_velocity", "velocity");
            s.refused(world.set_radius(id, v.y), bad, "set_radius", "radius");
        }
        s.refused(world.move_to(s.peg, v), bad, "move_to", "target");
        s.refused(world.apply_radial_impulse(v, 9, 1), bad, "apply_radial_impulse", "center");
        carom::Settings<T> settings = world.settings();
        settings.gravity = v;
        s.refused(world.set_settings(settings), bad, "set_settings", "gravity");
    }
    for (const BadValue<T>& bad : bad_values<T>()) {
        s.refused(world.set_angle(s.ball, bad.value), bad, "set_angle", "angle");
        s.refused(world.apply_impulse(s.ball, {bad.value, 0}), bad, "apply_impulse", "impulse");
        s.refused(world.apply_force(s.ball, {0, bad.value}), bad, "apply_force", "force");
        s.refused(world.apply_radial_impulse({}, 9, bad.value), bad, "apply_radial_impulse", "impulse");
        s.refused(world.rotate_to(s.wall, bad.value, 1), bad, "rotate_to", "angle");
    }
    for (const BadValue<T>& bad : bad_values<T>({-2})) {
        s.refused(world.apply_radial_impulse({}, bad.value, 1), bad, "apply_radial_impulse", "radius");
        s.refused(world.rotate_to(s.wall, 1, bad.value), bad, "rotate_to", "max_speed");
    }
    for (const BadValue<T>& bad : bad_values<T>({-0.25, 60.5}))
        s.refused(world.step(bad.value).awake, bad, "step", "dt");
    s.refused(world.step(std::nextafter(T{60}, T{61})).awake, ErrorCode::out_of_range, {"step", "60.0000"});
    s.refused((world.reserve(std::numeric_limits<std::size_t>::max()), 0), ErrorCode::out_of_range, {"reserve"});
    s.refused(world.set_radius(s.ball, 0), ErrorCode::out_of_range, {"set_radius", "0"});
    s.refused(world.apply_impulse(s.ball, {4 * largest<T>, 0}), ErrorCode::out_of_range, {"apply_impulse"});

    carom::Settings<T> settings = world.settings();
    settings.friction_mix = static_cast<carom::Mix>(9);
    s.refused(world.set_settings(settings), ErrorCode::out_of_range, {"set_settings", "friction_mix", "9"});
    s.refused(world.set_settings({.impact_budget = 0}), ErrorCode::out_of_range, {"set_settings", "impact_budget"});
    s.refused(world.set_settings({.max_pairs = 0}), ErrorCode::out_of_range, {"set_settings", "max_pairs"});
}

TEST_CASE_TEMPLATE("the arguments of every query are checked", T, float, double) {
    Scene<T> s;
    const auto& world = s.world;
    for (const BadValue<T>& bad : bad_coordinates<T>()) {
        const Vec2<T> v{bad.value, 0};
        s.refused(calls_back([&](auto f) { world.overlap_circle(v, 9, f); }), bad, "overlap_circle", "center");
        s.refused(calls_back([&](auto f) { world.overlap_box(v, {9, 9}, f); }), bad, "overlap_box", "lower");
        s.refused(calls_back([&](auto f) { world.overlap_box({-9, -9}, v, f); }), bad, "overlap_box", "upper");
        s.refused(calls_back([&](auto f) { world.raycast_all(v, {0, -1}, f); }), bad, "raycast_all", "from");
        s.refused(calls_back([&](auto f) { world.raycast_all({0, 1}, v, f); }), bad, "raycast_all", "to");
        s.refused(world.raycast(v, {0, -1}), bad, "raycast", "from");
        s.refused(world.raycast({0, 1}, v), bad, "raycast", "to");
        s.refused(world.cast_circle(v, {0, -1}, 1), bad, "cast_circle", "from");
        s.refused(world.cast_circle({0, 3}, v, 1), bad, "cast_circle", "to");
        s.refused(world.nearest(v, 9), bad, "nearest", "point");
        s.refused(world.predict(s.ball, v, 1, 1).points.size(), bad, "predict", "velocity");
    }
    for (const BadValue<T>& bad : bad_values<T>({-2})) {
        const T x = bad.value;
        s.refused(calls_back([&](auto f) { world.overlap_circle({}, x, f); }), bad, "overlap_circle", "radius");
        s.refused(world.cast_circle({0, 3}, {0, -3}, x), bad, "cast_circle", "radius");
        s.refused(world.nearest({}, x), bad, "nearest", "max_distance");
        s.refused(world.predict(s.ball, {1, 0}, x, 1).points.size(), bad, "predict", "duration");
        s.refused(world.interpolated_position(s.ball, x), bad, "interpolated_position", "alpha");
    }
    s.refused(world.predict(s.ball, {1, 0}, 1, -2).points.size(), ErrorCode::out_of_range,
              {"predict", "max_bounces", "-2"});
    s.refused(calls_back([&](auto f) {
                  world.overlap_box({9, 9}, {-9, -9}, f);
              }),
              ErrorCode::out_of_range, {"overlap_box", "upper"});
}

TEST_CASE_TEMPLATE("a stale, null or made-up id is refused by name", T, float, double) {
    Scene<T> s;
    auto& world = s.world;
    const BodyId reused = world.add_circle({});
    world.remove(reused);
    s.step();
    world.add_circle({.position = {20, 20}});
    const BodyId just_removed = world.add_line({.b = {1, 0}});
    world.remove(just_removed);
    s.hash = world.hash();

    for (const BodyId id : {reused, just_removed, BodyId{}, BodyId::from_bits(~0ULL), BodyId::from_bits(1),
                            BodyId::from_bits(1ULL << 63U), BodyId::from_bits(0x0001000000010000U)}) {
        CAPTURE(id);
        const auto stale = [&](const auto& result, const char* function) {
            s.refused(result, ErrorCode::stale_id, {function});
        };
        CHECK_FALSE((world.contains(id) || world.remove(id) || world.circle(id) || world.line(id)));
        CHECK(world.raycast({0, 1}, {0, -1}, {.ignore = id}));
        stale(world.set_circle(id, {}), "set_circle");
        stale(world.set_line(id, {.b = {1, 0}}), "set_line");
        stale(world.position(id), "position");
        stale(world.velocity(id), "velocity");
        stale(world.angle(id), "angle");
        stale(world.angular_velocity(id), "angular_velocity");
        stale(world.radius(id), "radius");
        stale(world.tag(id), "tag");
        stale(world.active(id), "active");
        stale(world.asleep(id), "asleep");
        stale(world.interpolated_position(id, 1), "interpolated_position");
        stale(world.set_position(id, {1, 1}), "set_position");
        stale(world.set_velocity(id, {1, 1}), "set_velocity");
        stale(world.set_angle(id, 1), "set_angle");
        stale(world.set_angular_velocity(id, 1), "set_angular_velocity");
        stale(world.set_radius(id, 1), "set_radius");
        stale(world.set_tag(id, 1), "set_tag");
        stale(world.set_active(id, false), "set_active");
        stale(world.apply_impulse(id, {1, 1}), "apply_impulse");
        stale(world.apply_force(id, {1, 1}), "apply_force");
        stale(world.move_to(id, {1, 1}), "move_to");
        stale(world.rotate_to(id, 1, 1), "rotate_to");
        stale(calls_back([&](auto f) { world.each_contact(id, f); }), "each_contact");
        stale(calls_back([&](auto f) { world.each_overlap(id, f); }), "each_overlap");
        stale(world.predict(id, {1, 1}, 1, 1).points.size(), "predict");
    }
}

TEST_CASE_TEMPLATE("a call on the wrong kind of body is refused", T, float, double) {
    Scene<T> s;
    s.refused(s.world.set_circle(s.wall, {}), ErrorCode::wrong_body, {"set_circle", "line"});
    s.refused(s.world.set_line(s.ball, {.b = {1, 0}}), ErrorCode::wrong_body, {"set_line", "circle"});
    s.refused(s.world.move_to(s.ball, {}), ErrorCode::wrong_body, {"move_to", "mass"});
    s.refused(s.world.rotate_to(s.ball, 1, 1), ErrorCode::wrong_body, {"rotate_to", "mass"});
    s.refused(s.world.predict(s.wall, {1, 0}, 1, 1).points.size(), ErrorCode::wrong_body, {"predict"});
}

TEST_CASE_TEMPLATE("step inside a callback is refused, and the delivery goes on", T, float, double) {
    Scene<T> s;
    s.world.add_circle({.position = {-3, 1}, .velocity = {0, -2}});
    s.world.add_circle({.position = {-5, 1}, .velocity = {0, -3}});
    int hits = 0;
    s.world.step(0.5, [&](const carom::Hit<T>&) {
        ++hits;
        s.hash = s.world.hash();
        s.refused(s.world.step(1).awake, ErrorCode::step_in_callback, {"step", "callback"});
    });
    CHECK(hits == 2);
    CHECK(s.step().awake > 0);
}

TEST_CASE_TEMPLATE("the ends of every range are accepted", T, float, double) {
    test::Fixture<T> f;
    const T far = largest<T>;
    f.world.add_circle({.position = {far, -far}, .radius = smallest_radius<T>, .mass = static_cast<T>(1e-12)});
    f.world.add_circle({.radius = far, .velocity = {-far, 0}, .mass = static_cast<T>(1e12), .restitution = 0});
    f.world.add_line({.a = {-far, far}, .b = {far, far}});
    f.world.add_line({});
    CHECK(f.world.nearest({far, far}, far));
    f.step(0);
    f.step(60);
    CHECK(f.world.size() == 4);
    CHECK_MESSAGE(f.errors.count() == 0, f.errors.last_message());
}

TEST_CASE_TEMPLATE("bad settings at construction are reported, and not used", T, float, double) {
    test::Fixture<T> f({.gravity = {not_a_number<T>, 0}});
    CHECK(f.errors.codes == std::vector{ErrorCode::not_finite});
    CHECK(f.errors.last_message().find("gravity") != std::string::npos);
    const BodyId ball = f.world.add_circle({});
    f.step();
    CHECK(f.world.position(ball) == Vec2<T>{});
    f.world.set_radius(ball, -1);
    CHECK(f.errors.count() == 2);
}

TEST_CASE_TEMPLATE("a handler may throw, and the world is as it was", T, float, double) {
    carom::World<T> world({.on_error = [](const carom::Error& error) { throw std::invalid_argument(error.message); }});
    world.add_line(LineBody<T>::horizontal(0));
    const BodyId ball = world.add_circle({.position = {0, 1}, .velocity = {0, -1}});
    carom::World<T> twin = world;

    CHECK_THROWS_AS(world.add_circle({.radius = -1}), std::invalid_argument);
    CHECK_THROWS_AS(world.add_chain({{0, 0}, {1, 0}, {infinity<T>, 0}}, true), std::invalid_argument);
    CHECK_THROWS_AS(world.set_circle(ball, {.position = {5, 5}, .deceleration = -1}), std::invalid_argument);
    CHECK_THROWS_AS(world.set_settings({.gravity = {infinity<T>, 0}}), std::invalid_argument);
    CHECK_THROWS_AS(static_cast<void>(world.position({})), std::invalid_argument);
    CHECK_THROWS_AS(world.step(-1), std::invalid_argument);
    CHECK(world.hash() == twin.hash());

    CHECK_THROWS_AS(world.step(1, [&](const carom::Hit<T>&) { world.step(1); }), std::invalid_argument);
    world.step(1);
    twin.step(1);
    twin.step(1);
    CHECK(world.add_circle({}) == twin.add_circle({}));
    CHECK(world.hash() == twin.hash());
}

TEST_CASE_TEMPLATE("with no handler a bad call is refused in silence", T, float, double) {
    carom::World<T> world({.on_error = nullptr});
    CHECK_FALSE(world.add_circle({.radius = -1}));
    CHECK(world.size() == 0);
}
