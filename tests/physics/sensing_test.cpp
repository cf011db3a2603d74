// Sensors along the real path, and bodies that end or change at an event.
#include "physics/measures.hpp"

using namespace test;

namespace {

// The only events are one enter and its exit. At `speed`, each is within a hundredth of `radius` of its place.
void check_crossing(const Stage& stage, double enter, double exit, double speed, double radius) {
    REQUIRE(stage.events.enters.size() == 1);
    REQUIRE(stage.events.exits.size() == 1);
    CHECK(stage.events.enters[0].time == near(enter, 0.01 * radius / speed));
    CHECK(stage.events.exits[0].time == near(exit, 0.01 * radius / speed));
    CHECK_FALSE(stage.events.exits[0].removed);
}

} // namespace

TEST_CASE("a trip wire sees a fast ball come and go in one step, whichever of them is the sensor") {
    on_every_stage([](Stage& stage) {
        for (const double speed : {300.0, stage.random.log_uniform(150, 3000)}) {
            for (const bool wire_senses : {true, false}) {
                stage.restart();
                const BodyId wire = stage.add_line({.a = {2, -1}, .b = {2, 1}, .sensor = wire_senses});
                const BodyId ball = stage.add_circle({.radius = 0.05, .velocity = {speed, 0}, .sensor = !wire_senses});
                stage.run(frame);
                CHECK(stage.events.order == "ex");
                check_crossing(stage, 1.95 / speed, 2.05 / speed, speed, 0.05);
                CHECK(stage.events.enters[0].sensor == (wire_senses ? wire : ball));
                CHECK(stage.position(ball) == near_place({speed * frame, 0}, 0.05));
            }
        }
    });
}

TEST_CASE("sensors see the path that a bounce makes, and not the straight line between its ends") {
    on_every_stage([](Stage& stage) {
        stage.add_floor();
        const BodyId on_path = stage.add_circle({.position = {3, 3.5}, .mass = 0, .sensor = true});
        stage.add_circle({.position = {0, 5.5}, .mass = 0, .sensor = true});
        stage.add_circle({.position = {3, -2.5}, .mass = 0, .sensor = true});
        stage.add_circle({.position = {-5, 5.5}, .velocity = {600, -600}});
        stage.run(frame);
        const double speed = 600 * std::sqrt(2);
        CHECK(stage.events.order == "hex");
        check_crossing(stage, 8.0 / 600 - 1 / speed, 8.0 / 600 + 1 / speed, speed, 0.5);
        CHECK(stage.events.enters[0].sensor == on_path);
    });
}

TEST_CASE("a sensor sees the top of an arc that is flown in one long step") {
    on_every_stage([](Stage& stage) {
        stage.fall();
        stage.add_line(Line::horizontal(5.3, {.sensor = true}));
        stage.add_circle({.velocity = {1, 10}});
        stage.step(2);
        check_crossing(stage, 0.8, 1.2, 2, 0.5);
    });
}

TEST_CASE("a turning laser sweeps over a ball that stands still") {
    on_every_stage([](Stage& stage) {
        for (const double spin : {3.0, 150.0}) {
            CAPTURE(spin);
            stage.restart();
            stage.add_line({.b = {10, 0}, .angular_velocity = spin, .sensor = true});
            stage.add_circle({.position = heading(1.2) * 8.0, .mass = 0});
            stage.run(2.5 / spin);
            const double half_width = std::asin(0.5 / 8);
            check_crossing(stage, (1.2 - half_width) / spin, (1.2 + half_width) / spin, 8 * spin, 0.5);
        }
    });
}

TEST_CASE("a sensor chain is entered once, however many of its segments the ball passes") {
    on_every_stage([](Stage& stage) {
        for (const double speed : {5.0, 900.0}) {
            CAPTURE(speed);
            stage.restart();
            stage.add_chain({{2, 0}, {4, 0}, {6, 0}, {8, 0}}, false, {.sensor = true});
            stage.add_circle({.position = {0, 0.3}, .velocity = {speed, 0}});
            stage.run(10 / speed);
            check_crossing(stage, 1.6 / speed, 8.4 / speed, speed, 0.5);
        }
    });
}

TEST_CASE("a body removed inside a sensor gets one exit, with its own id and tag") {
    on_every_stage([](Stage& stage) {
        const BodyId sensor = stage.add_circle({.radius = 3, .mass = 0, .sensor = true, .tag = 7});
        const BodyId leaving = stage.add_circle({.position = {-1, 0}, .tag = 11});
        stage.add_circle({.position = {1, 0}, .tag = 12});
        stage.step();
        stage.remove(leaving);
        stage.add_circle({.position = {50, 0}, .tag = 13});
        stage.run(0.2);
        REQUIRE(stage.events.order == "eex");
        const auto exit = stage.events.exits[0];
        CHECK(exit.sensor == sensor);
        CHECK(exit.other == leaving);
        CHECK(exit.sensor_tag == carom::Tag(7));
        CHECK(exit.other_tag == carom::Tag(11));
        CHECK(exit.removed);
        CHECK(exit.time == stage.dt());
    });
}

TEST_CASE("three balls that meet at once merge only once") {
    on_every_stage([](Stage& stage) {
        const carom::Tag little = 1;
        for (const double x : {-1.5, 0.0, 1.5}) {
            stage.add_circle({.position = {x, 0}, .velocity = {-x / 1.5, 0}, .restitution = 0, .tag = little});
        }
        int merges = 0;
        stage.on_hit = [&](const Hit& hit) {
            if (hit.a_tag != little || hit.b_tag != little) return;
            stage.remove(hit.a);
            stage.remove(hit.b);
            stage.add_circle({.position = hit.point, .radius = 0.7, .mass = 2, .restitution = 0});
            ++merges;
        };
        stage.run(2);
        double mass = 0;
        for (const Circle& ball : stage.circles()) mass += ball.mass;
        CHECK(merges == 1);
        CHECK(mass == 3);
    });
}

TEST_CASE("a projectile is gone at its first Hit, and touches nothing afterwards") {
    on_every_stage([](Stage& stage) {
        const BodyId shot = stage.add_circle({.radius = 0.1, .velocity = {900, 0}, .remove_on_hit = true});
        const BodyId wall = stage.add_line({.a = {2, -1}, .b = {2, 1}});
        const BodyId behind = stage.add_circle({.position = {-3, 0}});
        stage.add_circle({.position = {-1.5, 0}, .mass = 0, .sensor = true});
        stage.run(frame);
        REQUIRE(stage.events.order == "h");
        CHECK(stage.events.hits[0].b == wall);
        CHECK_FALSE(stage.contains(shot));
        CHECK(stage.velocity(behind) == Vec{});
    });
}

TEST_CASE("a projectile is gone at its first SensorEnter, and touches nothing afterwards") {
    on_every_stage([](Stage& stage) {
        const BodyId shot = stage.add_circle({.radius = 0.1, .velocity = {900, 0}, .remove_on_hit = true});
        stage.add_circle({.position = {4, 0}, .mass = 0, .sensor = true});
        const BodyId first = stage.add_circle({.position = {2, 0}, .mass = 0, .sensor = true});
        const BodyId beyond = stage.add_circle({.position = {6, 0}});
        stage.run(2 * frame);
        stage.step();
        REQUIRE(stage.events.order == "ex");
        CHECK(stage.events.enters[0].sensor == first);
        CHECK(stage.events.exits[0].removed);
        CHECK_FALSE(stage.contains(shot));
        CHECK(stage.velocity(beyond) == Vec{});
    });
}

TEST_CASE("a slow projectile is gone at a soft first touch too") {
    on_every_stage([](Stage& stage) {
        const BodyId shot = stage.add_circle({.velocity = {0.3, 0}, .restitution = 0, .remove_on_hit = true});
        stage.add_line(wall_at(0.7));
        stage.run(1);
        CHECK(stage.events.order == "h");
        CHECK_FALSE(stage.contains(shot));
    });
}

TEST_CASE("a piercing ball senses the categories in its sense_mask and bounces off the rest") {
    on_every_stage([](Stage& stage) {
        for (const double speed : {10.0, 900.0}) {
            stage.restart();
            const BodyId ball = stage.add_circle({.velocity = {speed, 0}, .sense_mask = 2});
            const BodyId brick = stage.add_circle({.position = {2, 0}, .category = 2});
            stage.add_line({.a = {4.5, -1}, .b = {4.5, 1}, .category = 2});
            stage.add_line(wall_at(8));
            stage.run(9 / speed);
            CHECK(stage.events.order == "exexh");
            CHECK(stage.events.enters.at(0).sensor == ball);
            CHECK(stage.position(ball) == near_place({6, 0}));
            CHECK(stage.position(brick) == near_place({2, 0}));
        }
    });
}

TEST_CASE("a body is sensed through one of its categories even if it is accepted through another") {
    on_every_stage([](Stage& stage) {
        stage.add_circle({.velocity = {10, 0}, .mask = 1, .sense_mask = 2});
        stage.add_circle({.position = {2.05, 0}, .category = 3});
        stage.run(0.5);
        check_crossing(stage, 0.105, 0.305, 10, 0.5);
    });
}

TEST_CASE("a touch that falls on the end of a step gives one enter and one exit") {
    on_every_stage([](Stage& stage) {
        for (int steps = 1; steps <= 20; ++steps) {
            CAPTURE(steps);
            stage.restart();
            const double each = steps * stage.dt(); // the time to the sensor, and half the time through it
            stage.add_circle({.velocity = {1 / each, 0}});
            stage.add_circle({.position = {2, 0}, .mass = 0, .sensor = true});
            stage.run(4 * each);
            CHECK(stage.events.order == "ex");
        }
    });
}
