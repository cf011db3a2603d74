// Adding, removing, reading and writing bodies.
#include "support/support.hpp"
#include "world/unusual_bodies.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <utility>

using carom::BodyId;
using carom::CircleBody;
using carom::LineBody;
using carom::Vec2;
using carom::World;
using test::Fixture;
using test::near;

namespace {

template <class W>
concept WritableThroughCircle = requires(W world) {
    world.circle(BodyId{})->radius = 2;
};
template <class W>
concept WritableThroughLine = requires(W world) {
    (*world.line(BodyId{})).radius = 2;
};
template <class W>
concept WritableThroughSettings = requires(W world) {
    world.settings().sleep = false;
};
template <class W>
concept Steppable = requires(W world) {
    world.step(1);
};

static_assert(!WritableThroughCircle<World<>> && !WritableThroughLine<World<>> && !WritableThroughSettings<World<>>);
static_assert(Steppable<World<>> && !Steppable<const World<>>);
static_assert(!std::is_convertible_v<carom::Settings<>, World<>>);

// Calls visit(body) for a run of bodies, each one field nearer to `target`, so that every field changes alone.
template <class Body, class Visit, class... Members>
void change_in_turn(Body body, const Body& target, Visit visit, Members... members) {
    ((body.*members = target.*members, visit(body)), ...);
    CHECK(body == target);
}

} // namespace

TEST_CASE_TEMPLATE("a body reads back exactly as it was added", T, float, double) {
    Fixture<T> f;
    const BodyId ball = f.world.add_circle(test::unusual_circle<T>());
    const BodyId wall = f.world.add_line(test::unusual_line<T>());
    const World<T>& world = f.world;

    CHECK(world.circle(ball).value() == test::unusual_circle<T>());
    CHECK(world.line(wall).value() == test::unusual_line<T>());
    CHECK_FALSE(world.circle(wall));
    CHECK_FALSE(world.line(ball));
    CHECK_FALSE(world.circle({}));
    CHECK_FALSE(world.line({}));

    const auto check_getters = [&](BodyId id, const auto& body) {
        CHECK(world.position(id) == body.position);
        CHECK(world.velocity(id) == body.velocity);
        CHECK(world.angle(id) == body.angle);
        CHECK(world.angular_velocity(id) == body.angular_velocity);
        CHECK(world.radius(id) == body.radius);
        CHECK(world.tag(id) == body.tag);
        CHECK(world.active(id));
    };
    check_getters(ball, test::unusual_circle<T>());
    check_getters(wall, test::unusual_line<T>());
    f.run(3);
    check_getters(ball, world.circle(ball).value());
    check_getters(wall, world.line(wall).value());
    CHECK(f.errors.count() == 0);
}

TEST_CASE_TEMPLATE("each setter changes its own field and no other", T, float, double) {
    Fixture<T> f;
    World<T>& world = f.world;
    const auto check_setters = [&](BodyId id, auto read) {
        auto expected = read();
        const auto check = [&](bool accepted) { CHECK((accepted && read() == expected)); };
        check(world.set_position(id, expected.position = {7, 8}));
        check(world.set_velocity(id, expected.velocity = {-5, 6}));
        check(world.set_angle(id, expected.angle = -2));
        check(world.set_angular_velocity(id, expected.angular_velocity = 9));
        check(world.set_radius(id, expected.radius = 3));
        check(world.set_tag(id, expected.tag = 42));
        check(world.set_active(id, expected.active = false));
        CHECK_FALSE(world.active(id));
        check(world.set_position(id, expected.position = {1, 1}));
        check(world.set_active(id, expected.active = true));
    };
    const BodyId ball = world.add_circle(test::unusual_circle<T>());
    const BodyId wall = world.add_line(test::unusual_line<T>());
    const BodyId chain = world.add_chain({{50, 0}, {51, 0}, {51, 1}}, false);
    f.step();
    check_setters(ball, [&] { return world.circle(ball).value(); });
    check_setters(wall, [&] { return world.line(wall).value(); });
    check_setters(chain, [&] { return world.line(chain).value(); });
}

TEST_CASE_TEMPLATE("any field of a live circle may change", T, float, double) {
    using Body = CircleBody<T>;
    Fixture<T> f;
    const BodyId id = f.world.add_circle({});
    const auto set_and_read = [&](const Body& body) {
        f.step();
        CHECK(f.world.set_circle(id, body));
        CHECK(f.world.circle(id).value() == body);
    };
    Body target = test::unusual_circle<T>();
    target.sensor = target.remove_on_hit = true;
    target.active = false;
    change_in_turn(Body{}, target, set_and_read, &Body::position, &Body::radius, &Body::angle, &Body::velocity,
                   &Body::angular_velocity, &Body::mass, &Body::inertia_factor, &Body::restitution, &Body::friction,
                   &Body::rolling_resistance, &Body::gravity_scale, &Body::linear_damping, &Body::angular_damping,
                   &Body::deceleration, &Body::sensor, &Body::active, &Body::remove_on_hit, &Body::category,
                   &Body::mask, &Body::sense_mask, &Body::tag);
    set_and_read({.fixed_rotation = true});
    set_and_read({.mass = 0});
    set_and_read({});
}

TEST_CASE_TEMPLATE("any field of a live line may change", T, float, double) {
    using Body = LineBody<T>;
    Fixture<T> f;
    const BodyId id = f.world.add_line({.b = {1, 0}});
    const auto set_and_read = [&](const Body& body) {
        f.step();
        CHECK(f.world.set_line(id, body));
        CHECK(f.world.line(id).value() == body);
    };
    Body target = test::unusual_line<T>();
    target.sensor = target.infinite = target.one_way = true;
    target.active = false;
    change_in_turn(Body{.b = {1, 0}}, target, set_and_read, &Body::a, &Body::b, &Body::radius, &Body::position,
                   &Body::angle, &Body::velocity, &Body::angular_velocity, &Body::restitution, &Body::friction,
                   &Body::surface_speed, &Body::sensor, &Body::active, &Body::infinite, &Body::one_way, &Body::category,
                   &Body::mask, &Body::tag);
    set_and_read({.b = {1, 0}});
}

// Every change of kind moves a body between the world's inner sets, and none may leave a trace.
TEST_CASE_TEMPLATE("a changed body behaves as if it had been added that way", T, float, double) {
    const auto check_every_change = []<class Body>(const std::vector<Body>& kinds, auto add, auto set) {
        const auto outcome = [&](const Body& before, const Body& after) {
            Fixture<T> f({.gravity = {0, -1}});
            const BodyId id = (f.world.*add)(before);
            f.run(2);
            CHECK((f.world.*set)(id, after));
            const BodyId probe = f.world.add_circle({.position = {0.25, 3}, .velocity = {0, -8}});
            f.run(40);
            return std::tuple(f.events.order, f.world.position(id), f.world.velocity(probe));
        };
        for (std::size_t to = 0; to < kinds.size(); ++to) {
            const auto [events, position, probe_velocity] = outcome(kinds[to], kinds[to]);
            for (std::size_t from = 0; from < kinds.size(); ++from) {
                CAPTURE(from);
                CAPTURE(to);
                const auto changed = outcome(kinds[from], kinds[to]);
                CHECK(std::get<0>(changed) == events);
                CHECK(std::get<1>(changed) == near(position, 1e-4));
                CHECK(std::get<2>(changed) == near(probe_velocity, 1e-4));
            }
        }
    };
    check_every_change(std::vector<CircleBody<T>>{{},
                                                  {.radius = 1.5, .mass = 5},
                                                  {.mass = 0},
                                                  {.velocity = {0, 1}, .mass = 0},
                                                  {.sensor = true},
                                                  {.mass = 0, .sensor = true},
                                                  {.active = false},
                                                  {.mask = 0},
                                                  {.sense_mask = 1},
                                                  {.restitution = 0.5, .friction = 1, .gravity_scale = 0},
                                                  {.velocity = {0, 2}, .linear_damping = 2, .deceleration = 1}},
                       &World<T>::add_circle, &World<T>::set_circle);
    check_every_change(std::vector<LineBody<T>>{{.a = {-1, 0}, .b = {1, 0}},
                                                {.a = {5, 0}, .b = {6, 0}},
                                                {.a = {5, 0}, .b = {6, 0}, .infinite = true},
                                                {.a = {1, 0}, .b = {-1, 0}, .one_way = true},
                                                {.a = {-1, 0}, .b = {1, 0}, .radius = 1, .restitution = 0.5},
                                                {.a = {-1, 0}, .b = {1, 0}, .velocity = {0, 1}},
                                                {.a = {-1, 0}, .b = {1, 0}, .angular_velocity = 1},
                                                {.a = {-1, 0}, .b = {1, 0}, .friction = 1, .surface_speed = 3},
                                                {.a = {-1, 0}, .b = {1, 0}, .sensor = true},
                                                {.a = {-1, 0}, .b = {1, 0}, .active = false},
                                                {.a = {-1, 0}, .b = {1, 0}, .category = 0}},
                       &World<T>::add_line, &World<T>::set_line);
}

TEST_CASE_TEMPLATE("writing a body back unchanged is a no-op, even for a sleeper", T, float, double) {
    Fixture<T> f({.gravity = {0, -10}});
    const BodyId floor = f.world.add_line(LineBody<T>::horizontal(0));
    const BodyId ball = f.world.add_circle({.position = {0, 0.5}, .mass = 4.9F, .restitution = 0});
    f.run(300);
    REQUIRE(f.world.asleep(ball));
    World<T> untouched = f.world;

    CHECK(f.world.set_circle(ball, f.world.circle(ball).value()));
    CHECK(f.world.set_line(floor, f.world.line(floor).value()));
    CHECK(f.world.asleep(ball));
    CHECK(f.world.hash() == untouched.hash());
    CHECK(f.step().awake == 0);
    untouched.step(T{1} / 60);
    CHECK(f.world.hash() == untouched.hash());
}

TEST_CASE_TEMPLATE("remove takes out one body, once, and quietly", T, float, double) {
    Fixture<T> f;
    World<T>& world = f.world;
    CHECK(world.size() == 0);
    const std::array ids{world.add_circle({.tag = 0}), world.add_line(LineBody<T>::vertical(9, {.tag = 1})),
                         world.add_chain({{3, 3}, {4, 3}, {4, 4}}, true, {.tag = 2}),
                         world.add_circle({.position = {2, 0}, .active = false, .tag = 3})};
    for (std::size_t i = 0; i < ids.size(); ++i) {
        CHECK(world.size() == ids.size() - i);
        CHECK(world.contains(ids[i]));
        CHECK(world.tag(ids[i]) == i);
        CHECK(world.remove(ids[i]));
        CHECK_FALSE(world.contains(ids[i]));
        CHECK_FALSE(world.remove(ids[i]));
        CHECK_FALSE(world.circle(ids[i]));
        CHECK_FALSE(world.line(ids[i]));
        if (i % 2 == 1) f.step();
    }
    CHECK(world.size() == 0);
    CHECK_FALSE(world.remove({}));
    CHECK_FALSE(world.contains({}));
    CHECK(f.errors.count() == 0);
}

TEST_CASE_TEMPLATE("clear removes every body, keeps the settings and reissues no id", T, float, double) {
    Fixture<T> f({.gravity = {0, -10}});
    const std::array old{f.world.add_line(LineBody<T>::horizontal(0)), f.world.add_circle({.position = {0, 0.5}})};
    f.step();
    f.world.clear();
    CHECK(f.world.size() == 0);
    CHECK_FALSE(f.world.nearest({}, 100));

    const BodyId ball = f.world.add_circle({.position = {0, 1}});
    f.world.add_circle({.position = {5, 1}});
    for (const BodyId id : old) CHECK_FALSE(f.world.contains(id));
    f.run(60);
    CHECK(f.world.position(ball) == near({0, -4}, 1e-3));
}

TEST_CASE_TEMPLATE("reserve makes room and changes nothing else", T, float, double) {
    World<T> roomy;
    World<T> plain;
    const auto fill = [](World<T>& world) {
        test::Random random(1);
        const test::AllocationCounter allocations;
        for (int i = 0; i < 500; ++i) world.add_circle({.position = random.point<T>(0, 30)});
        return allocations.count();
    };
    roomy.reserve(500);
    CHECK(roomy.size() == 0);
    CHECK(fill(roomy) < fill(plain) / 2);
    roomy.reserve(0);
    for (int i = 0; i < 10; ++i) {
        roomy.step(T{1} / 60);
        plain.step(T{1} / 60);
    }
    CHECK(roomy.hash() == plain.hash());
}

TEST_CASE_TEMPLATE("a chain is one body with one pose, and each_line visits its segments", T, float, double) {
    const std::array<Vec2<T>, 3> points{{{0, 0}, {2, 0}, {2, 1}}};
    for (const bool closed : {false, true}) {
        World<T> world;
        const BodyId chain = world.add_chain(points, closed, {.radius = 0.25, .friction = 0.5, .tag = 7});
        CHECK(world.size() == 1);
        LineBody<T> shared = world.line(chain).value();
        CHECK(shared.radius == 0.25);
        shared.position = {10, 0};
        shared.angle = static_cast<T>(test::pi);
        shared.friction = 2;
        CHECK(world.set_line(chain, shared));

        std::size_t segment = 0;
        world.each_line([&](BodyId id, const LineBody<T>& line) {
            CHECK(id == chain);
            CHECK(line.friction == 2);
            CHECK(line.tag == 7);
            CHECK(line.world_a() == near(shared.position - points.at(segment), 1e-5));
            CHECK(line.world_b() == near(shared.position - points.at((segment + 1) % 3), 1e-5));
            ++segment;
        });
        CHECK(segment == (closed ? 3 : 2));
    }
}

TEST_CASE_TEMPLATE("add_chain takes a braced list, a vector or a span alike", T, float, double) {
    const std::vector<Vec2<T>> points{{0, 0}, {2, 0}, {2, 1}};
    std::array<World<T>, 3> worlds;
    CHECK(worlds[0].add_chain({{0, 0}, {2, 0}, {2, 1}}, true));
    CHECK(worlds[1].add_chain(points, true));
    CHECK(worlds[2].add_chain(std::span(points), true));
    CHECK(worlds[0].hash() == worlds[1].hash());
    CHECK(worlds[0].hash() == worlds[2].hash());
}

TEST_CASE_TEMPLATE("set_settings takes effect in the next step", T, float, double) {
    Fixture<T> f;
    const BodyId ball = f.world.add_circle({});
    f.run(120);
    carom::Settings<T> settings = f.world.settings();
    settings.gravity = {2, 0};
    settings.impact_budget = 77;
    CHECK(f.world.set_settings(settings));
    CHECK(f.world.settings().gravity == Vec2<T>{2, 0});
    CHECK(f.world.settings().impact_budget == 77);
    f.run(60);
    CHECK(f.world.position(ball) == near({1, 0}, 1e-4));
}

TEST_CASE_TEMPLATE("the hash sees the state, and leaves out tags and the error handler", T, float, double) {
    const auto hash_of = [](const CircleBody<T>& circle, const LineBody<T>& line, const carom::Settings<T>& settings) {
        World<T> world(settings);
        world.add_circle(circle);
        world.add_line(line);
        return world.hash();
    };
    const LineBody<T> wall{.b = {1, 0}};
    std::set<std::uint64_t> seen;
    const auto check_new = [&](std::uint64_t hash) { CHECK_MESSAGE(seen.insert(hash).second, "case ", seen.size()); };
    // clang-format off
    for (const CircleBody<T>& circle : std::vector<CircleBody<T>>{
             {}, {.position = {1, 0}}, {.position = {0, 1}}, {.radius = 1}, {.angle = 1}, {.velocity = {1, 0}},
             {.velocity = {0, 1}}, {.angular_velocity = 1}, {.mass = 2}, {.inertia_factor = 1}, {.restitution = 0},
             {.friction = 1}, {.rolling_resistance = 1}, {.gravity_scale = 0}, {.linear_damping = 1},
             {.angular_damping = 1}, {.deceleration = 1}, {.sensor = true}, {.active = false},
             {.fixed_rotation = true}, {.remove_on_hit = true}, {.category = 2}, {.mask = 2}, {.sense_mask = 2}})
        check_new(hash_of(circle, wall, {}));
    for (LineBody<T> line : std::vector<LineBody<T>>{
             {.a = {0, 1}}, {.b = {0, 1}}, {.radius = 1}, {.position = {1, 0}}, {.angle = 1}, {.velocity = {1, 0}},
             {.angular_velocity = 1}, {.restitution = 0}, {.friction = 1}, {.surface_speed = 1}, {.sensor = true},
             {.active = false}, {.infinite = true}, {.one_way = true}, {.category = 2}, {.mask = 2}}) {
        line.b.x = 1;
        check_new(hash_of({}, line, {}));
    }
    for (const carom::Settings<T>& settings : std::vector<carom::Settings<T>>{
             {.gravity = {0, 1}}, {.sleep = false}, {.restitution_mix = carom::Mix::multiply},
             {.friction_mix = carom::Mix::multiply}, {.impact_budget = 9}, {.max_pairs = 999}})
        check_new(hash_of({}, wall, settings));
    // clang-format on

    test::ErrorLog log;
    CHECK(hash_of({.tag = &log}, {.b = {1, 0}, .tag = 5}, log.attach<T>({})) == hash_of({}, wall, {}));
}
