// The calls that push, steer and freeze bodies, and those that report on their motion.
#include "support/support.hpp"

using carom::BodyId;
using carom::LineBody;
using carom::Vec2;
using test::Fixture;
using test::near;

TEST_CASE_TEMPLATE("apply_impulse acts at once, and adds up", T, float, double) {
    Fixture<T> f;
    const BodyId ball = f.world.add_circle({.velocity = {1, 0}, .mass = 4});
    CHECK(f.world.apply_impulse(ball, {4, 8}));
    CHECK(f.world.apply_impulse(ball, {0, 4}));
    CHECK(f.world.velocity(ball) == Vec2<T>{2, 3});
    CHECK(f.world.position(ball) == Vec2<T>{});
}

TEST_CASE_TEMPLATE("apply_force adds up and lasts one step, however long", T, float, double) {
    for (const double dt : {1.0 / 60, 0.5, 10.0}) {
        CAPTURE(dt);
        Fixture<T> f;
        const BodyId ball = f.world.add_circle({.mass = 2});
        const BodyId peg = f.world.add_circle({.position = {0, 9}, .mass = 0});
        CHECK(f.world.apply_force(ball, {4, 0}));
        CHECK(f.world.apply_force(ball, {2, 0}));
        f.world.apply_force(peg, {2, 0});
        CHECK(f.world.velocity(ball) == Vec2<T>{});

        f.step(dt);
        CHECK(f.world.velocity(ball) == near({3 * dt, 0}, 1e-4 * dt));
        CHECK(f.world.position(ball) == near({1.5 * dt * dt, 0}, 1e-4 * dt * dt));
        f.step(dt);
        CHECK(f.world.velocity(ball) == near({3 * dt, 0}, 1e-4 * dt));
        CHECK(f.world.position(peg) == Vec2<T>{0, 9});
    }
}

TEST_CASE_TEMPLATE("a radial impulse fades linearly to its radius, and a negative one attracts", T, float, double) {
    for (const double sign : {1.0, -1.0}) {
        Fixture<T> f;
        auto& world = f.world;
        const BodyId close = world.add_circle({.position = {11, 10}});
        const BodyId heavy = world.add_circle({.position = {10, 7}, .mass = 4});
        const BodyId centred = world.add_circle({.position = {10, 10}, .radius = 0.25});
        const BodyId rim = world.add_circle({.position = {5.75, 10}}); // it reaches inside, but its centre does not
        const BodyId peg = world.add_circle({.position = {10, 12}, .mass = 0});
        const BodyId frozen = world.add_circle({.position = {9, 9}, .active = false});
        const BodyId wall = world.add_line({.a = {12, 9}, .b = {12, 11}});

        CHECK(world.apply_radial_impulse({10, 10}, 4, static_cast<T>(8 * sign)));
        CHECK(world.velocity(close) == near({6 * sign, 0}, 1e-5));
        CHECK(world.velocity(heavy) == near({0, -0.5 * sign}, 1e-5));
        CHECK(carom::length(world.velocity(centred)) <= 8);
        for (const BodyId id : {rim, peg, frozen, wall}) CHECK(world.velocity(id) == Vec2<T>{});
        CHECK(f.errors.count() == 0);
    }
}

TEST_CASE_TEMPLATE("a radial impulse obeys its filter", T, float, double) {
    carom::World<T> world;
    const BodyId plain = world.add_circle({.position = {2, 0}});
    const BodyId other = world.add_circle({.position = {-2, 0}, .category = 2});
    const BodyId sensor = world.add_circle({.position = {0, 2}, .sensor = true});
    const auto pushed = [&](const carom::QueryFilter& filter) {
        carom::World<T> copy = world;
        copy.apply_radial_impulse({}, 4, 1, filter);
        std::vector<BodyId> moving;
        for (const BodyId id : {plain, other, sensor})
            if (copy.velocity(id) != Vec2<T>{}) moving.push_back(id);
        return moving;
    };
    CHECK(pushed({}) == std::vector{plain, other});
    CHECK(pushed({.mask = 2}) == std::vector{other});
    CHECK(pushed({.ignore = other}) == std::vector{plain});
    CHECK(pushed({.mask = 1, .sensors = true}) == std::vector{plain, sensor});
}

TEST_CASE_TEMPLATE("move_to sweeps a body to its target in the next step, then stops", T, float, double) {
    for (const bool is_line : {false, true}) {
        for (const double dt : {1.0 / 60, 1.0}) {
            CAPTURE(is_line);
            CAPTURE(dt);
            Fixture<T> f;
            const BodyId paddle = is_line ? f.world.add_line({.a = {0, -1}, .b = {0, 1}, .radius = 0.5})
                                          : f.world.add_circle({.mass = 0});
            const BodyId ball = f.world.add_circle({.position = {2, 0}});
            CHECK(f.world.move_to(paddle, {-9, 9}));
            CHECK(f.world.move_to(paddle, {4, 0}));
            CHECK(f.world.position(paddle) == Vec2<T>{});
            f.step(0);
            f.step(dt);
            CHECK(f.world.position(paddle) == near({4, 0}, 1e-5));
            CHECK(f.world.velocity(ball) == near({8 / dt, 0}, 1e-3 / dt));
            f.step(dt);
            CHECK(f.world.position(paddle) == near({4, 0}, 1e-5));
            CHECK(f.world.velocity(paddle) == Vec2<T>{});
            CHECK(f.events.order == "h");
        }
    }
}

TEST_CASE_TEMPLATE("rotate_to turns at its top speed for as many steps as it takes", T, float, double) {
    for (const double sign : {1.0, -1.0}) {
        Fixture<T> f;
        for (const BodyId id : {f.world.add_line({.b = {1, 0}}), f.world.add_circle({.mass = 0}),
                                f.world.add_chain({{0, 0}, {1, 0}, {1, 1}}, false)}) {
            CHECK(f.world.rotate_to(id, static_cast<T>(sign), 4));
            CHECK(f.world.angle(id) == 0);
            for (const double expected : {0.4, 0.8, 1.0, 1.0}) {
                f.step(0.1);
                CHECK(f.world.angle(id) == near(sign * expected, 1e-5));
            }
            CHECK(f.world.angular_velocity(id) == 0);
        }
    }
}

TEST_CASE_TEMPLATE("an order is motion to come, until it is done or overruled by hand", T, float, double) {
    Fixture<T> f;
    const BodyId paddle = f.world.add_line({.b = {1, 0}});
    f.world.move_to(paddle, {4, 0});
    CHECK_FALSE(f.world.at_rest());
    f.world.set_position(paddle, {1, 0});
    f.world.rotate_to(paddle, 3, 1);
    f.step(0.5);
    CHECK_FALSE(f.world.at_rest());
    f.world.set_angle(paddle, -1);
    f.step(0.5);
    CHECK(f.world.position(paddle) == Vec2<T>{1, 0});
    CHECK(f.world.angle(paddle) == -1);
    CHECK(f.world.at_rest());
}

TEST_CASE_TEMPLATE("a force or an order does not outlive the body that it was meant for", T, float, double) {
    Fixture<T> f;
    const auto add = [&](T x, T mass) { return f.world.add_circle({.position = {x, 0}, .mass = mass}); };
    const BodyId ball = add(0, 1);
    const BodyId paddle = add(2, 0);
    const BodyId released = add(4, 0);
    f.world.apply_force(ball, {0, 9});
    f.world.move_to(paddle, {9, 9});
    f.world.rotate_to(paddle, 1, 1);
    f.world.move_to(released, {9, 9});
    f.world.remove(paddle);
    f.world.remove(ball);
    f.world.set_circle(released, {.position = {4, 0}});
    add(0, 1);
    add(2, 0);
    f.run(2);
    f.world.each_circle([](BodyId, const carom::CircleBody<T>& circle) {
        CHECK((circle.position.y == 0 && circle.velocity == Vec2<T>{} && circle.angle == 0));
    });
}

TEST_CASE_TEMPLATE("at_rest is false while a force or an overlap is about to move something", T, float, double) {
    for (const bool sleep : {true, false}) {
        CAPTURE(sleep);
        Fixture<T> f({.sleep = sleep});
        const BodyId ball = f.world.add_circle({});
        f.run(120);
        REQUIRE(f.world.at_rest());
        carom::World<T> forced = f.world;
        forced.apply_force(ball, {60, 0});
        CHECK_FALSE(forced.at_rest());
        f.world.add_circle({.position = {0.25, 0}});
        CHECK_FALSE(f.world.at_rest());
        f.run(300);
        CHECK(f.world.at_rest());
    }
}

TEST_CASE_TEMPLATE("set_position teleports past whatever lies between", T, float, double) {
    Fixture<T> f;
    f.world.add_line(LineBody<T>::vertical(2));
    f.world.add_line(LineBody<T>::vertical(4, {.sensor = true}));
    const BodyId ball = f.world.add_circle({.velocity = {0, 1}});
    f.step(0.5);
    f.world.set_position(ball, {6, 0});
    f.step(0.5);
    CHECK(f.world.position(ball) == near({6, 0.5}, 1e-5));
    CHECK(f.events.order.empty());
}

TEST_CASE_TEMPLATE("an inactive body is frozen and unseen, and goes on where it left off", T, float, double) {
    Fixture<T> f({.gravity = {0, -2}});
    const BodyId frozen = f.world.add_circle({.velocity = {3, 0}, .angular_velocity = 1, .active = false});
    const BodyId wall = f.world.add_line({.a = {-1, 0}, .b = {1, 0}, .velocity = {0, 1}, .active = false});
    const BodyId ball = f.world.add_circle({.position = {0, 2}});
    f.run(120);
    CHECK(f.world.position(frozen) == Vec2<T>{});
    CHECK(f.world.angle(frozen) == 0);
    CHECK(f.world.position(wall) == Vec2<T>{});
    CHECK(f.world.position(ball) == near({0, -2}, 1e-3));
    CHECK(f.events.order.empty());

    f.world.remove(wall);
    f.world.set_active(frozen, true);
    f.run(60);
    CHECK(f.world.position(frozen) == near({3, -1}, 1e-3));
    CHECK(f.world.angle(frozen) == near(1, 1e-3));
}

TEST_CASE_TEMPLATE("interpolated_position runs from the start of the last step to its end", T, float, double) {
    for (const double dt : {1.0 / 60, 2.0}) {
        Fixture<T> f;
        const BodyId ball = f.world.add_circle({.position = {1, 0}, .velocity = {6, 0}});
        const BodyId lift = f.world.add_line({.a = {0, 9}, .b = {1, 9}, .position = {1, 0}, .velocity = {6, 0}});
        CHECK(f.world.interpolated_position(ball, 0) == Vec2<T>{1, 0});
        f.run(2, dt);
        for (const BodyId id : {ball, lift}) {
            for (const double alpha : {0.0, 0.25, 1.0}) {
                CAPTURE(alpha);
                CHECK(f.world.interpolated_position(id, static_cast<T>(alpha)) ==
                      near({1 + 6 * dt * (1 + alpha), 0}, 1e-3));
            }
            f.world.set_position(id, {-50, 0});
            CHECK(f.world.interpolated_position(id, 0.5) == Vec2<T>{-50, 0}); // a teleport leaves no streak
        }
    }
}

TEST_CASE_TEMPLATE("a body that has stopped is drawn where it is", T, float, double) {
    Fixture<T> f;
    const BodyId paddle = f.world.add_circle({.mass = 0});
    const BodyId ball = f.world.add_circle({.position = {0, 5}, .velocity = {6, 0}});
    f.world.move_to(paddle, {4, 0});
    f.step();
    CHECK(f.world.interpolated_position(paddle, 0.5) == near({2, 0}, 1e-5));
    f.world.set_active(ball, false);
    f.step();
    for (const BodyId id : {paddle, ball}) CHECK(f.world.interpolated_position(id, 0) == f.world.position(id));
}

TEST_CASE_TEMPLATE("at_rest works with sleep on or off, and asleep only with it on", T, float, double) {
    for (const bool sleep : {true, false}) {
        CAPTURE(sleep);
        Fixture<T> f({.gravity = {0, -10}, .sleep = sleep});
        CHECK(f.world.at_rest());
        f.world.add_line(LineBody<T>::horizontal(0));
        const BodyId ball = f.world.add_circle({.position = {0, 2}, .restitution = 0});
        CHECK(f.step().awake == 1);
        CHECK_FALSE(f.world.at_rest());
        CHECK_FALSE(f.world.asleep(ball));

        const carom::StepStats stats = f.run(300);
        CHECK(f.world.at_rest());
        CHECK(f.world.asleep(ball) == sleep);
        CHECK(stats.awake == (sleep ? 0 : 1));
        CHECK(stats.impacts == 0);
        if (!sleep) CHECK(stats.contacts == 1);

        f.world.apply_impulse(ball, {1, 0});
        CHECK_FALSE(f.world.at_rest());
        CHECK_FALSE(f.world.asleep(ball));
    }
}

TEST_CASE_TEMPLATE("every call that would move a sleeper wakes it", T, float, double) {
    using Poke = bool (*)(carom::World<T>&, BodyId);
    const std::vector<Poke> pokes{[](carom::World<T>& world, BodyId id) {
                                      return world.apply_impulse(id, {1, 0});
                                  },
                                  [](carom::World<T>& world, BodyId id) {
                                      return world.apply_force(id, {60, 0});
                                  },
                                  [](carom::World<T>& world, BodyId) {
                                      return world.apply_radial_impulse({-1, 0.5}, 2, 2);
                                  },
                                  [](carom::World<T>& world, BodyId id) {
                                      return world.set_velocity(id, {1, 0});
                                  },
                                  [](carom::World<T>& world, BodyId id) { return world.set_angular_velocity(id, -9); },
                                  [](carom::World<T>& world, BodyId id) {
                                      return world.set_position(id, {0, 5});
                                  },
                                  [](carom::World<T>& world, BodyId id) { return world.set_radius(id, 0.125); },
                                  [](carom::World<T>& world, BodyId id) { return world.set_radius(id, 1); },
                                  [](carom::World<T>& world, BodyId) {
                                      return world.set_settings({.gravity = {0, 10}});
                                  },
                                  [](carom::World<T>& world, BodyId id) {
                                      carom::CircleBody<T> body = world.circle(id).value();
                                      body.gravity_scale = -1;
                                      return world.set_circle(id, body);
                                  }};
    carom::World<T> settled({.gravity = {0, -10}});
    settled.add_line(LineBody<T>::horizontal(0));
    const BodyId ball = settled.add_circle({.position = {0, 0.5}, .restitution = 0, .friction = 0.5});
    for (int i = 0; i < 300; ++i) settled.step(T{1} / 60);
    REQUIRE(settled.asleep(ball));

    for (std::size_t i = 0; i < pokes.size(); ++i) {
        CAPTURE(i);
        carom::World<T> world = settled;
        CHECK(pokes[i](world, ball));
        CHECK_FALSE(world.at_rest());
        const Vec2<T> start = world.position(ball);
        for (int step = 0; step < 30; ++step) world.step(T{1} / 60);
        CHECK(carom::length(world.position(ball) - start) > 0.2);
    }
}

TEST_CASE_TEMPLATE("a body that drifts out of range is deactivated and counted", T, float, double) {
    const T limit = static_cast<T>(sizeof(T) == 4 ? 1e9 : 1e15);
    Fixture<T> f;
    const BodyId ball = f.world.add_circle({.position = {limit / 2, 0}, .velocity = {limit, 0}});
    const BodyId lift = f.world.add_line({.b = {1, 0}, .position = {0, -limit / 2}, .velocity = {0, -limit}});
    CHECK(f.step(1).bodies_out_of_range == 2);
    CHECK_FALSE(f.world.active(ball));
    CHECK_FALSE(f.world.active(lift));
    CHECK(f.step(1).bodies_out_of_range == 0);

    CHECK(f.world.set_position(ball, {}));
    CHECK(f.world.set_velocity(ball, {1, 0}));
    CHECK(f.world.set_active(ball, true));
    f.step(1);
    CHECK(f.world.position(ball) == near({1, 0}, 1e-4));
    CHECK(f.errors.count() == 0);
}

TEST_CASE_TEMPLATE("a setter cancels an order even if it writes the value that was there", T, float, double) {
    Fixture<T> f;
    const BodyId paddle = f.world.add_line({.b = {1, 0}});
    f.world.move_to(paddle, {5, 0});
    f.world.rotate_to(paddle, 1, 100);
    SUBCASE("velocities") { f.world.set_velocity(paddle, {}), f.world.set_angular_velocity(paddle, 0); }
    SUBCASE("a pose") { f.world.set_position(paddle, {}), f.world.set_angle(paddle, 0); }
    f.step();
    CHECK(f.world.position(paddle) == Vec2<T>{});
    CHECK(f.world.angle(paddle) == 0);
}

TEST_CASE_TEMPLATE("at_rest is false after an edit that unsettles a ball, though it was awake", T, float, double) {
    Fixture<T> f({.gravity = {0, -10}, .sleep = false});
    const BodyId floor = f.world.add_line({.a = {-5, 0}, .b = {5, 0}});
    const BodyId lower = f.world.add_circle({.position = {0, T(0.5)}, .restitution = 0});
    const BodyId upper = f.world.add_circle({.position = {0, T(1.5)}, .restitution = 0});
    f.run(200);
    f.world.add_line({.a = {20, 0}, .b = {30, 0}}); // which touches nothing
    REQUIRE(f.world.at_rest());
    SUBCASE("its floor is removed") { f.world.remove(floor); }
    SUBCASE("its floor is lowered") { f.world.set_position(floor, {0, -1}); }
    SUBCASE("the ball under it is removed") { f.world.remove(lower); }
    SUBCASE("it is lifted a little") { f.world.set_position(upper, {0, T(1.7)}); }
    SUBCASE("it shrinks") { f.world.set_radius(upper, T(0.2)); }
    CHECK_FALSE(f.world.at_rest());
}
