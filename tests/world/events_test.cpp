// Which events come, when, and with what in them.
#include "support/support.hpp"

#include <algorithm>

using carom::BodyId;
using carom::CircleBody;
using carom::Hit;
using carom::LineBody;
using carom::SensorExit;
using carom::Vec2;
using test::Fixture;
using test::near;

TEST_CASE_TEMPLATE("a Hit describes the impact, and from() turns it round", T, float, double) {
    Fixture<T> f;
    const BodyId left = f.world.add_circle({.velocity = {4, 0}, .mass = 3, .restitution = 0.5, .tag = 1});
    const BodyId right = f.world.add_circle({.position = {2.5, 0}, .radius = 1, .tag = 2});
    CHECK(f.step(0.5).impacts == 1);
    REQUIRE(f.events.order == "h");
    const Hit<T> event = f.events.hits[0];

    for (const Hit<T>& hit : {event.from(left).value(), event.from(1).value()}) {
        CHECK((hit.a == left && hit.b == right && hit.a_tag == 1 && hit.b_tag == 2));
        CHECK(hit.normal == near({1, 0}, 1e-5));
    }
    for (const Hit<T>& hit : {event.from(right).value(), event.from(2).value()}) {
        CHECK((hit.a == right && hit.b == left && hit.a_tag == 2 && hit.b_tag == 1));
        CHECK(hit.normal == near({-1, 0}, 1e-5));
    }
    for (const Hit<T>& hit : {event.from(left).value(), event.from(right).value()}) {
        CHECK(hit.point == near({1.5, 0}, 1e-4));
        CHECK(hit.speed == near(4, 1e-4));
        CHECK(hit.impulse == near(4.5, 1e-4));
        CHECK(hit.time == near(0.25, 1e-4));
    }
    CHECK_FALSE(event.from(BodyId{}));
    CHECK_FALSE(event.from(3));
}

TEST_CASE_TEMPLATE("with a line, a is the circle", T, float, double) {
    Fixture<T> f;
    const BodyId early = f.world.add_line(LineBody<T>::vertical(1, {.radius = 0.25}));
    const BodyId ball = f.world.add_circle({.velocity = {4, 0}});
    const BodyId late = f.world.add_chain({{-1, -1}, {-1, 0}, {-1, 1}}, false);
    f.step(0.375);
    REQUIRE(f.events.order == "hh");
    const auto& hits = f.events.hits;
    CHECK((hits[0].a == ball && hits[0].b == early && hits[1].a == ball && hits[1].b == late));
    CHECK(hits[0].point == near({0.75, 0}, 1e-4));
    CHECK(hits[0].normal == near({1, 0}, 1e-5));
    CHECK(hits[1].normal == near({-1, 0}, 1e-5));
}

TEST_CASE_TEMPLATE("a pair that starts to touch gives one Hit, however slowly, and none at rest", T, float, double) {
    for (const bool sleep : {true, false}) {
        for (const T height : {T{0.5}, T{0.5009765625}, T{3}}) {
            CAPTURE(sleep);
            CAPTURE(height);
            Fixture<T> f({.gravity = {0, -10}, .sleep = sleep});
            f.world.add_line(LineBody<T>::horizontal(0));
            const BodyId ball = f.world.add_circle({.position = {0, height}, .restitution = 0});
            f.run(300);
            CHECK(f.events.order == "h");
            f.world.set_velocity(ball, {1, 0});
            f.world.add_circle({.position = {-50, 50}, .gravity_scale = 0});
            f.run(30);
            CHECK(f.events.order == "h");
            f.world.set_velocity(ball, {0, 3});
            f.run(60);
            CHECK(f.events.order == "hh");
        }
    }
}

TEST_CASE_TEMPLATE("events of all kinds come in order of time, along the real path", T, float, double) {
    Fixture<T> f;
    f.world.add_line(LineBody<T>::vertical(5.5));
    const BodyId gate = f.world.add_circle({.position = {2, 0}, .mass = 0, .sensor = true, .tag = 1});
    const BodyId ball = f.world.add_circle({.velocity = {10, 0}, .tag = 2});
    f.step(1);
    REQUIRE(f.events.order == "exhex");
    CHECK(f.events.enters[0].time == near(0.1, 1e-4));
    CHECK(f.events.exits[0].time == near(0.3, 1e-4));
    CHECK(f.events.hits[0].time == near(0.5, 1e-4));
    CHECK(f.events.enters[1].time == near(0.7, 1e-4));
    CHECK(f.events.exits[1].time == near(0.9, 1e-4));
    CHECK(f.events.enters[0].point == near({1.5, 0}, 1e-3));
    CHECK(f.events.enters[1].point == near({2.5, 0}, 1e-3));
    const auto check_names = [&](const auto& event) {
        CHECK((event.sensor == gate && event.other == ball && event.sensor_tag == 1 && event.other_tag == 2));
    };
    for (std::size_t i = 0; i < 2; ++i) {
        check_names(f.events.enters[i]);
        check_names(f.events.exits[i]);
        CHECK_FALSE(f.events.exits[i].removed);
    }
}

TEST_CASE_TEMPLATE("a sensor sees the top of a parabola that both ends of the step miss", T, float, double) {
    Fixture<T> f({.gravity = {0, -640}});
    f.world.add_line(LineBody<T>::horizontal(0.015625, {.sensor = true}));
    f.world.add_circle({.position = {0, -0.015625}, .radius = 0.015625, .velocity = {0, 5}});
    f.step(1.0 / 64);
    REQUIRE(f.events.order == "ex");
    const double half_stay = std::sqrt(25 - 2 * 640 * 0.015625) / 640;
    CHECK(f.events.enters[0].time == near(5.0 / 640 - half_stay, 1e-4));
    CHECK(f.events.exits[0].time == near(5.0 / 640 + half_stay, 1e-4));
}

TEST_CASE_TEMPLATE("two sensors give one event each", T, float, double) {
    for (const bool is_line : {false, true}) {
        Fixture<T> f;
        const BodyId mover = f.world.add_circle({.velocity = {4, 0}, .sensor = true});
        const BodyId fixed = is_line ? f.world.add_line(LineBody<T>::vertical(2, {.sensor = true}))
                                     : f.world.add_circle({.position = {2, 0}, .mass = 0, .sensor = true});
        f.run(60);
        REQUIRE(f.events.order == "eexx");
        const auto check_mirrored = [&](const auto& events) {
            CHECK(std::minmax(events[0].sensor, events[0].other) == std::minmax(mover, fixed));
            CHECK((events[0].sensor == events[1].other && events[0].other == events[1].sensor));
        };
        check_mirrored(f.events.enters);
        check_mirrored(f.events.exits);
    }
}

TEST_CASE_TEMPLATE("a chain gives one enter and one exit, however many segments are met", T, float, double) {
    for (const bool chain_senses : {true, false}) {
        Fixture<T> f;
        f.world.add_chain({{2, 0}, {3, 0}, {4, 0}, {5, 0}}, false, {.sensor = chain_senses});
        f.world.add_circle({.position = {0, 0.25}, .velocity = {7, 0}, .sensor = !chain_senses});
        f.run(60);
        CHECK(f.events.order == "ex");
    }
}

TEST_CASE_TEMPLATE("which pairs meet", T, float, double) {
    const auto events_of = [](CircleBody<T> mover, const auto& obstacle) {
        Fixture<T> f;
        mover.position = {-2, 0};
        mover.velocity = {4, 0};
        f.world.add_circle(mover);
        if constexpr (requires { obstacle.one_way; })
            f.world.add_line(LineBody<T>::vertical(0, obstacle));
        else
            f.world.add_circle(obstacle);
        f.run(60);
        return f.events.order;
    };
    using Circle = CircleBody<T>;
    using Line = LineBody<T>;
    CHECK(events_of({.category = 6, .mask = 9}, Circle{.category = 24, .mask = 3}) == "h");
    CHECK(events_of({.category = 4, .mask = 9}, Circle{.category = 24, .mask = 3}).empty());
    CHECK(events_of({.category = 6, .mask = 1}, Circle{.category = 24, .mask = 3}).empty());
    CHECK(events_of({.mask = 1}, Line{.category = 2}).empty());
    CHECK(events_of({.mask = 1}, Line{.sensor = true, .category = 2}).empty());
    CHECK(events_of({}, Circle{.sensor = true, .mask = 2}).empty());
    CHECK(events_of({.mass = 0}, Circle{.mass = 0}).empty());
    CHECK(events_of({.mass = 0}, Line{}).empty());
    CHECK(events_of({.mass = 0}, Line{.sensor = true}) == "ex");
    CHECK(events_of({.mass = 0, .sensor = true}, Circle{.mass = 0}) == "ex");
    CHECK(events_of({.sense_mask = 2}, Circle{.category = 2}) == "ex");
    CHECK(events_of({.sense_mask = 2}, Line{.category = 2}) == "ex");
    CHECK(events_of({.sense_mask = 2}, Circle{}) == "h");
    CHECK(events_of({.mask = 1, .sense_mask = 2}, Circle{.category = 2}).empty());
    CHECK(events_of({}, Circle{.mass = 0, .sense_mask = 1}) == "ex");

    Fixture<T> f;
    f.world.add_line({.a = {-1, 0}, .b = {1, 0}, .velocity = {0, 1}, .sensor = true});
    f.world.add_line({.a = {0, -1}, .b = {0, 1}});
    f.run(2);
    CHECK(f.events.order.empty());
}

TEST_CASE_TEMPLATE("bodies that never move meet when one is added, teleported or changed", T, float, double) {
    Fixture<T> f;
    const BodyId zone = f.world.add_circle({.radius = 2, .mass = 0, .sensor = true});
    f.run(2);
    const BodyId peg = f.world.add_circle({.position = {1, 0}, .mass = 0});
    f.run(200);
    CHECK(f.events.order == "e");
    CHECK(f.events.enters.at(0).time == 0);
    f.world.set_position(peg, {5, 0});
    f.run(2);
    CHECK(f.events.order == "ex");
    f.world.set_radius(zone, 5);
    f.run(2);
    CHECK(f.events.order == "exe");
    f.world.set_position(peg, {0, 1});
    f.run(2);
    CHECK(f.events.order == "exe");
}

TEST_CASE_TEMPLATE("falling asleep in a sensor is no exit, and a sensor finds a sleeper", T, float, double) {
    Fixture<T> f({.gravity = {0, -10}});
    f.world.add_line(LineBody<T>::horizontal(0, {.category = 2}));
    f.world.add_circle({.radius = 2, .mass = 0, .sensor = true, .category = 4, .mask = 1});
    const BodyId ball = f.world.add_circle({.position = {0, 0.5}, .restitution = 0});
    f.run(300);
    REQUIRE(f.world.asleep(ball));
    CHECK(f.events.enters.size() == 1);
    CHECK(f.events.exits.empty());

    f.events.clear();
    f.world.add_line(LineBody<T>::vertical(-3, {.velocity = {6, 0}, .sensor = true, .mask = 1}));
    f.run(60);
    CHECK(f.events.order == "ex");
}

TEST_CASE_TEMPLATE("an edit that ends an overlap gives its exit at time 0, with the old tags", T, float, double) {
    using Edit = void (*)(carom::World<T>&, BodyId);
    const std::vector<Edit> edits{[](carom::World<T>& world, BodyId id) { world.remove(id); },
                                  [](carom::World<T>& world, BodyId) { world.clear(); },
                                  [](carom::World<T>& world, BodyId id) { world.set_active(id, false); },
                                  [](carom::World<T>& world, BodyId id) {
                                      world.set_circle(id, {.sensor = world.circle(id)->sensor, .mask = 0, .tag = 99});
                                  }};
    for (std::size_t i = 0; i < edits.size(); ++i) {
        for (const bool edit_sensor : {true, false}) {
            for (const double dt : {0.0, 1.0 / 60}) {
                INFO("edit ", i, ", of the sensor: ", edit_sensor, ", dt ", dt);
                Fixture<T> f;
                const BodyId zone = f.world.add_circle({.radius = 2, .mass = 0, .sensor = true, .tag = 1});
                const BodyId ball = f.world.add_circle({.velocity = {1, 0}, .tag = 7});
                f.step();
                f.world.set_tag(ball, 2);
                const BodyId edited = edit_sensor ? zone : ball;
                edits[i](f.world, edited);
                if (f.world.contains(edited)) f.world.set_tag(edited, 99);
                f.world.add_circle({.position = {50, 0}, .tag = 99});
                f.step(dt);
                REQUIRE(f.events.order == "ex");
                const SensorExit<T> exit = f.events.exits[0];
                CHECK((exit.sensor == zone && exit.other == ball));
                CHECK((exit.sensor_tag == 1 && exit.other_tag == 2));
                CHECK(exit.time == 0);
                CHECK(exit.removed == (i < 2));
                f.run(2);
                CHECK(f.events.order == "ex");
            }
        }
    }
}

TEST_CASE_TEMPLATE("a body switched off and on in a sensor leaves and enters, if a step saw it off", T, float, double) {
    Fixture<T> f;
    f.world.add_circle({.radius = 2, .mass = 0, .sensor = true});
    const BodyId ball = f.world.add_circle({});
    f.step();
    f.world.set_active(ball, false);
    f.world.set_active(ball, true);
    f.run(2);
    CHECK(f.events.order == "e");
    f.world.set_active(ball, false);
    f.step(0);
    f.world.set_active(ball, true);
    f.run(2);
    CHECK(f.events.order == "exe");
}

TEST_CASE_TEMPLATE("a projectile is gone at the instant of its first Hit or SensorEnter", T, float, double) {
    for (const bool listening : {true, false}) {
        for (const bool sensors : {false, true}) {
            CAPTURE(listening);
            CAPTURE(sensors);
            Fixture<T> f;
            const BodyId first = f.world.add_circle({.position = {3, 0}, .sensor = sensors});
            f.world.add_circle({.position = {5, 0}, .mass = 0, .sensor = true, .mask = 2});
            const BodyId behind = f.world.add_circle({.position = {7, 0}, .mask = 2});
            const BodyId shot =
                f.world.add_circle({.velocity = {600, 0}, .mass = 3, .remove_on_hit = true, .category = 2, .tag = 5});
            listening ? f.step() : f.world.step(T{1} / 60);
            CHECK_FALSE(f.world.contains(shot));
            CHECK(f.world.velocity(first) == near({sensors ? 0.0 : 900.0, 0}, 0.1));
            CHECK(f.world.velocity(behind) == Vec2<T>{});
            if (!listening) continue;

            f.step();
            REQUIRE(f.events.order == (sensors ? "ex" : "h"));
            if (sensors)
                CHECK((f.events.enters[0].other_tag == 5 && f.events.exits[0].removed));
            else
                CHECK(f.events.hits[0].from(shot).value().a_tag == 5);
        }
    }
}

TEST_CASE_TEMPLATE("a projectile whose sensor was spent just before it goes on to its own hit", T, float, double) {
    Fixture<T> f;
    f.world.add_circle({.position = {2, 0}, .mass = 0, .sensor = true, .remove_on_hit = true});
    f.world.add_line(LineBody<T>::vertical(4));
    const auto fire = [&](carom::Vec2<T> from) {
        return f.world.add_circle({.position = from, .radius = T(0.1), .velocity = {300, 0}, .remove_on_hit = true});
    };
    const BodyId first = fire({1, T(0.3)});
    const BodyId second = fire({0, T(-0.3)});
    f.step();
    REQUIRE(f.events.enters.size() == 1);
    CHECK(f.events.enters[0].other == first);
    REQUIRE(f.events.hits.size() == 1);
    CHECK(f.events.hits[0].a == second);
    CHECK(f.events.hits[0].speed == near(300, 0.01));
    CHECK(f.events.hits[0].time == near(3.9 / 300, 1e-6));
    CHECK(f.world.size() == 1);
}

TEST_CASE_TEMPLATE("a projectile ends in a sensor that would have been spent, had its spender not ended first", T,
                   float, double) {
    Fixture<T> f;
    const auto add_pickup = [&](carom::Vec2<T> at) {
        return f.world.add_circle({.position = at, .mass = 0, .sensor = true, .remove_on_hit = true});
    };
    const auto fire = [&](carom::Vec2<T> from, carom::Vec2<T> velocity) {
        return f.world.add_circle({.position = from, .radius = T(0.1), .velocity = velocity, .remove_on_hit = true});
    };
    const BodyId shared = add_pickup({3, 0});
    add_pickup({3, T(1.2)});
    f.world.add_line(LineBody<T>::vertical(4));
    fire({3, 2}, {0, -300});
    const BodyId late = fire({0, 0}, {300, 0});
    f.step();
    REQUIRE(f.events.enters.size() == 2);
    CHECK((f.events.enters[1].sensor == shared && f.events.enters[1].other == late));
    CHECK(f.events.hits.empty());
}

TEST_CASE_TEMPLATE("a peg that a sensor has spent bounces nothing later in that step", T, float, double) {
    Fixture<T> f;
    const BodyId peg = f.world.add_circle({.mass = 0, .remove_on_hit = true});
    f.world.add_circle({.position = {T(-1.1), 0}, .velocity = {30, 0}, .mass = 0, .sensor = true});
    const BodyId ball = f.world.add_circle({.position = {0, T(1.3)}, .velocity = {0, -30}});
    f.step();
    CHECK_FALSE(f.world.contains(peg));
    CHECK(f.events.hits.empty());
    CHECK(f.world.velocity(ball).y == -30);
}

TEST_CASE_TEMPLATE("a projectile that is placed touching is spent, unless it is leaving", T, float, double) {
    for (const T mass : {T(0), T(1)})
        for (const T speed : {T(0), T(1)}) {
            Fixture<T> f;
            f.world.add_circle({.mass = mass});
            const BodyId shot = f.world.add_circle({.position = {1, 0}, .velocity = {speed, 0}, .remove_on_hit = true});
            f.step();
            CHECK(f.world.contains(shot) == (speed > 0));
            CHECK(f.events.hits.size() == (speed > 0 ? 0U : 1U));
        }
}

TEST_CASE_TEMPLATE("a removed sensor has its exit at once, though the projectile in it ends first", T, float, double) {
    test::Fixture<T> game;
    const carom::BodyId second = game.world.add_circle({.position = {9, 0}, .mass = 0, .sensor = true});
    const carom::BodyId first = game.world.add_circle({.mass = 0, .sensor = true});
    const carom::BodyId shot = game.world.add_circle({});
    game.step();
    REQUIRE(game.events.enters.size() == 1);

    game.world.set_circle(shot, {.remove_on_hit = true});
    game.world.remove(first);
    game.world.set_position(second, {0, 0});
    game.step();
    CHECK(!game.world.contains(shot));
    REQUIRE(game.events.exits.size() == 1);
    CHECK(game.events.exits[0].sensor == first);
}
