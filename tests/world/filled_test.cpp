// Filled chains: what senses their inside, what queries see of it, and how a circle that is put there gets out.
#include "query/random_outlines.hpp"
#include "save/raw_save.hpp"
#include "support/compiled_saves.hpp"
#include "support/invariants.hpp"
#include "support/support.hpp"

using carom::BodyId;
using carom::Vec2;
using carom::World;
using test::Fixture;
using test::near;

namespace {

// Plays a case in metres and in pixels. It is given the length of a metre.
template <class T, class Play> void in_both_units(Play play) {
    for (const T metre : {T(1), T(64)}) {
        CAPTURE(metre);
        play(metre);
    }
}

// A U that is 12 wide and 8 high, with a notch from x = -2 to 2 and from y = -1 up.
template <class T> BodyId add_u(World<T>& world, T s, bool reversed, carom::LineBody<T> like = {}) {
    std::vector<Vec2<T>> points{{-6, -4}, {6, -4}, {6, 4}, {2, 4}, {2, -1}, {-2, -1}, {-2, 4}, {-6, 4}};
    for (Vec2<T>& point : points) point *= s;
    if (reversed) std::reverse(points.begin(), points.end());
    like.filled = true;
    return world.add_chain(points, true, like);
}

template <class T> int overlaps_of(const World<T>& world, BodyId sensor) {
    int count = 0;
    world.each_overlap(sensor, [&](BodyId) { ++count; });
    return count;
}

template <class T> void run_checked(Fixture<T>& scene, int steps) {
    for (int step = 0; step < steps; ++step) {
        scene.step();
        test::require_invariants(scene.world, "after a step");
    }
    CHECK(scene.errors.count() == 0);
}

} // namespace

TEST_CASE_TEMPLATE("a ball crosses a box sensor: one enter and one exit", T, float, double) {
    in_both_units<T>([](T s) {
        for (const int steps : {1, 7, 120})
            for (const bool box_senses : {true, false}) {
                Fixture<T> scene;
                const BodyId box = scene.world.add_box({2 * s, s}, {.sensor = box_senses});
                const T speed = 600 * s / static_cast<T>(steps);
                const BodyId ball = scene.world.add_circle(
                    {.position = {-5 * s, 0}, .radius = s / 4, .velocity = {speed, 0}, .sensor = !box_senses});
                run_checked(scene, steps);
                REQUIRE(scene.events.order == "ex");
                CHECK(scene.events.enters[0].sensor == (box_senses ? box : ball));
                if (steps > 1) continue;
                CHECK(scene.events.enters[0].time == near(2.75 / 600, 1e-6));
                CHECK(scene.events.exits[0].time == near(7.25 / 600, 1e-6));
            }
    });
}

TEST_CASE_TEMPLATE("a ball that crosses both arms of a concave sensor has two stays", T, float, double) {
    in_both_units<T>([](T s) {
        for (const int steps : {1, 50})
            for (const bool reversed : {false, true}) {
                Fixture<T> scene;
                add_u(scene.world, s, reversed, {.sensor = true});
                scene.world.add_circle(
                    {.position = {-10 * s, s}, .radius = s / 2, .velocity = {1200 * s / static_cast<T>(steps), 0}});
                run_checked(scene, steps);
                CHECK(scene.events.order == "exex");
            }
    });
}

TEST_CASE_TEMPLATE("a filled sensor sees what is spawned or teleported inside, and what it is put over", T, float,
                   double) {
    in_both_units<T>([](T s) {
        for (const T mass : {T(0), T(1)})
            for (const double dt : {0.0, 1.0 / 60})
                for (const bool box_senses : {true, false}) {
                    Fixture<T> scene;
                    World<T>& world = scene.world;
                    const auto expect = [&](const char* order) {
                        scene.events.clear();
                        for (int step = 0; step < 3; ++step) scene.step(dt);
                        CHECK(scene.events.order == order);
                    };
                    const BodyId box = world.add_box({4 * s, 4 * s}, {.sensor = box_senses});
                    expect("");
                    const BodyId ball = world.add_circle({.radius = s / 2, .mass = mass, .sensor = !box_senses});
                    CHECK(overlaps_of(world, box_senses ? box : ball) == 1);
                    expect("e");
                    world.set_position(ball, {s, s});
                    expect("");
                    world.set_position(ball, {20 * s, 0});
                    expect("x");
                    scene.run(60);
                    world.set_position(box, {21 * s, 0});
                    expect("e");
                    carom::LineBody<T> line = world.line(box).value();
                    for (const bool filled : {false, true}) {
                        line.filled = filled;
                        world.set_line(box, line);
                        expect(filled ? "e" : "x");
                    }
                    for (const bool active : {false, true}) {
                        world.set_active(box, active);
                        expect(active ? "e" : "x");
                    }
                    world.remove(box);
                    expect("x");
                    test::require_invariants(world, "at the end");
                }
    });
}

TEST_CASE_TEMPLATE("a filled sensor that is driven over a sleeper gives one stay", T, float, double) {
    Fixture<T> scene;
    const BodyId ball = scene.world.add_circle({});
    const BodyId box = scene.world.add_box({3, 3}, {.position = {-10, 0}, .angular_velocity = 2, .sensor = true});
    scene.run(60);
    REQUIRE(scene.world.asleep(ball));
    for (int step = 0; step < 100; ++step) {
        scene.world.move_to(box, {static_cast<T>(step) / 2 - 10, 0});
        scene.step();
    }
    CHECK(scene.events.order == "ex");
}

TEST_CASE_TEMPLATE("a projectile that starts inside a filled chain ends there", T, float, double) {
    for (const bool sensor : {true, false}) {
        Fixture<T> scene;
        scene.world.add_box({5, 4}, {.sensor = sensor});
        if (sensor) scene.world.add_line({.a = {2, -1}, .b = {2, 1}});
        const BodyId shot = scene.world.add_circle({.velocity = {sensor ? T(300) : T(0), 0}, .remove_on_hit = true});
        run_checked(scene, 10);
        CHECK(scene.events.order == (sensor ? "ex" : "h"));
        CHECK_FALSE(scene.world.contains(shot));
    }
}

TEST_CASE_TEMPLATE("queries see the inside of a filled chain, and a cast from there ignores it", T, float, double) {
    in_both_units<T>([](T s) {
        World<T> world;
        const BodyId u = add_u(world, s, false);
        const BodyId wall = world.add_line({.a = {9 * s, -9 * s}, .b = {9 * s, 9 * s}});
        const Vec2<T> inside{-4 * s, s}, notch{0, s}, right{20 * s, s};
        for (const Vec2<T> point : {inside, notch}) {
            int found = 0;
            world.overlap_circle(point, 0, [&](BodyId) { ++found; });
            world.overlap_box(point - Vec2<T>{s, s}, point + Vec2<T>{s, s}, [&](BodyId) { ++found; });
            CHECK(found == (point == inside ? 2 : 0));
        }
        CHECK(world.nearest(inside, 0).value().point == inside);
        CHECK_FALSE(world.nearest(inside, s, {.ignore = u}));
        CHECK(world.nearest(notch, 9 * s).value().distance == near(static_cast<double>(2 * s), 1e-4));

        CHECK(world.raycast(inside, right).value().body == wall);
        CHECK(world.raycast({-6 * s, s}, right).value().body == wall);
        CHECK(world.raycast({-2 * s, s}, right).value().body == u);
        CHECK(world.cast_circle({T(-6.25) * s, s}, right, s / 2).value().body == wall);
        CHECK(world.cast_circle({T(-6.5) * s, s}, right, s / 2).value().fraction == 0);
        CHECK(world.raycast(notch, right).value().body == u);
    });
}

TEST_CASE_TEMPLATE("a cast can start where the last one stopped on a filled chain", T, float, double) {
    test::Random random(1);
    for (int trial = 0; trial < 2000; ++trial) {
        World<T> world;
        const Vec2<T> center = random.point<T>(-100, 100);
        world.add_box({2, 1}, {.position = center, .angle = random.uniform<T>(-3, 3)});
        const T radius = trial % 2 == 0 ? 0 : T(0.5);
        const Vec2<T> from = center + random.direction<T>(5);
        const Vec2<T> stop = from + (center - from) * world.cast_circle(from, center, radius).value().fraction;
        REQUIRE(world.cast_circle(stop, center, radius).value().fraction < T(1e-4));
        REQUIRE_FALSE(world.cast_circle(stop, from, radius));
    }
}

TEST_CASE_TEMPLATE("a ball inside a solid leaves by the nearest edge, and gains no velocity", T, float, double) {
    in_both_units<T>([](T s) {
        const Vec2<T> cases[][2] = {{{-5, 1}, {-6.1f, 1}}, {{-3, 2}, {-1.9f, 2}}, {{0, -2}, {0, -0.9f}},
                                    {{4, 4}, {4, 4.1f}},   {{6, 0}, {6.1f, 0}},   {{1, -3.95f}, {1, -4.1f}}};
        for (const auto& way : cases)
            for (const bool reversed : {false, true})
                for (const bool ball_first : {false, true}) {
                    const Vec2<T> start = way[0];
                    const Vec2<T> end = way[1];
                    CAPTURE(start);
                    Fixture<T> scene;
                    if (!ball_first) add_u(scene.world, s, reversed);
                    const BodyId ball = scene.world.add_circle({.position = start * s, .radius = s / 10});
                    if (ball_first) {
                        scene.run(60);
                        REQUIRE(scene.world.asleep(ball));
                        add_u(scene.world, s, reversed);
                    }
                    scene.step(0);
                    CHECK_FALSE(scene.world.at_rest());
                    int touches = 0;
                    scene.world.each_contact(ball, [&](const carom::Touch<T>& touch) {
                        ++touches;
                        CHECK(touch.normal == near(normalized(end - start), 1e-4));
                    });
                    CHECK(touches == 1);
                    run_checked(scene, 25);
                    CHECK(scene.world.position(ball) / s == near(end, 0.002));
                    CHECK(scene.world.velocity(ball) / s == near({0, 0}, 1e-3));
                    scene.run(60);
                    CHECK(scene.world.at_rest());
                }
    });
}

TEST_CASE_TEMPLATE("a ball that is deep in the ground comes up against gravity in a few steps", T, float, double) {
    in_both_units<T>([](T s) {
        Fixture<T> scene({.gravity = {0, -10 * s}});
        scene.world.add_box({500 * s, 100 * s}, {.radius = s / 4, .position = {0, -100 * s}});
        const BodyId ball = scene.world.add_circle({.position = {0, s}, .radius = s / 2, .restitution = 0});
        scene.run(60);
        scene.world.set_position(ball, {0, -50 * s});
        scene.world.set_velocity(ball, {0, -20 * s});
        const carom::Path<T> path = scene.world.predict(ball, {0, -20 * s}, 1, 8);
        for (int step = 0; step < 30; ++step) {
            run_checked(scene, 1);
            CHECK(length(scene.world.velocity(ball)) < s / 4);
        }
        CHECK(scene.world.position(ball) / s == near({0, 0.75}, 0.01));
        CHECK(path.points.back() / s == near({0, 0.75}, 0.01));
    });
}

TEST_CASE_TEMPLATE("a buried ball goes through no other wall, and takes the nearest way that is open", T, float,
                   double) {
    in_both_units<T>([](T s) {
        for (const T x : {T(0.9), T(1), T(0)}) {
            Fixture<T> scene({.gravity = {0, -10 * s}});
            scene.world.add_line({.a = {-9 * s, -s}, .b = {9 * s, -s}});
            for (int tile = -3; tile <= 3; ++tile) scene.world.add_box({s, s}, {.position = {2 * s * T(tile), 0}});
            const BodyId ball = scene.world.add_circle({.position = {x * s, -s / 2}, .radius = s / 4});
            run_checked(scene, 40);
            CHECK(scene.world.position(ball).y / s == near(1.25, 0.01));
            CHECK(length(scene.world.velocity(ball)) < s / 4);
        }

        Fixture<T> scene;
        scene.world.add_box({5 * s, 5 * s});
        const BodyId cell = scene.world.add_chain({{-s, -s}, {2 * s, -s}, {2 * s, s}, {-s, s}}, true);
        const BodyId ball = scene.world.add_circle({.position = {s, 0}, .radius = s / 4});
        run_checked(scene, 90);
        CHECK(scene.world.position(ball) == Vec2<T>{s, 0});
        CHECK(scene.world.asleep(ball));
        scene.world.remove(cell);
        CHECK_FALSE(scene.world.at_rest());
        run_checked(scene, 30);
        CHECK(scene.world.position(ball) / s == near({5.25, 0}, 0.01));
    });
}

TEST_CASE_TEMPLATE("a ball that a moving box has crushed against a wall gets out, on its own side", T, float, double) {
    Fixture<T> scene;
    scene.world.add_line({.a = {0, -9}, .b = {0, 9}});
    const BodyId ball = scene.world.add_circle({.position = {T(-0.5), T(0.1)}, .restitution = 0});
    const BodyId box = scene.world.add_box({3, 2}, {.position = {-5, 0}, .velocity = {4, 0}});
    run_checked(scene, 60);
    scene.world.set_velocity(box, {});
    run_checked(scene, 30);
    CHECK(scene.world.position(ball).x < 0);
    CHECK(scene.world.nearest(scene.world.position(ball), 99, {.ignore = ball}).value().distance > T(0.49));
}

TEST_CASE_TEMPLATE("a ball that rolls in a bowl gets out of a box that is put over it", T, float, double) {
    for (const T speed : {T(0), T(0.5), T(2)}) {
        CAPTURE(speed);
        Fixture<T> scene({.gravity = {0, -10}});
        scene.world.add_arc({.radius = 20}, {.position = {0, 20}});
        const BodyId ball = scene.world.add_circle({.position = {0, T(0.5)}, .velocity = {speed, 0}, .restitution = 0});
        scene.run(10);
        scene.world.add_box({3, 6}, {.position = {1, 0}});
        run_checked(scene, 20);
        CHECK(scene.world.position(ball).x < T(-2.45));
        CHECK(length(scene.world.position(ball) - Vec2<T>{0, 20}) < T(19.55));
        CHECK(length(scene.world.velocity(ball)) < T(0.25));
    }
}

TEST_CASE_TEMPLATE("a ball leaves a hinged box, and does not turn it while it is inside", T, float, double) {
    Fixture<T> scene;
    const BodyId box = scene.world.add_box({6, 4}, {.hinge = {.inertia = 10}});
    const BodyId ball = scene.world.add_circle({.position = {3, 2}});
    run_checked(scene, 30);
    CHECK(scene.world.position(ball) == near({3, 4.5}, 0.05));
    CHECK(scene.world.velocity(ball) == near({0, 0}, 0.01));
    CHECK(scene.world.line(box).value().angular_velocity == near(0, 0.01));
}

TEST_CASE_TEMPLATE("a buried ball gets out after a cold start, and a save that was changed is safe", T, float, double) {
    World<T> world({.gravity = {0, -10}});
    add_u(world, T(10), false);
    world.add_box({3, 3}, {.position = {-45, 0}, .angular_velocity = 1, .sensor = true});
    const BodyId ball = world.add_circle({.position = {-45, 0}});
    world.step(T(1) / 60);
    const test::RawSave original(carom::save(world));

    test::RawSave cold = original;
    cold.sections.erase(cold.find("CACH"));
    REQUIRE(carom::load(world, cold.sealed()));
    for (int step = 0; step < 20; ++step) world.step(T(1) / 60);
    CHECK(world.position(ball).x == near(-60.5, 0.01));

    test::Random random(4);
    int loaded = 0;
    for (int trial = 0; trial < 1500; ++trial) {
        test::RawSave raw = original;
        test::Bytes& data = raw.sections[random.below(raw.sections.size())].data;
        const std::size_t at = random.below(data.size());
        data[at] = static_cast<std::byte>(random.chance(0.5) ? random.below(4) : random.below(256));
        Fixture<T> scene;
        if (!carom::load(scene.world, raw.sealed())) continue;
        ++loaded;
        scene.run(2);
        scene.world.each_circle([&](BodyId id, const carom::CircleBody<T>& circle) {
            REQUIRE(std::isfinite(circle.position.x + circle.position.y));
            scene.world.each_contact(id, [](const carom::Touch<T>&) {});
        });
    }
    CHECK(loaded > 50);
}

TEST_CASE_TEMPLATE("a ball rolls along a row of tiles as it does along one line", T, float, double) {
    in_both_units<T>([](T s) {
        for (const T speed : {T(0.7), T(-3), T(25)})
            for (const T restitution : {T(0), T(0.8)}) {
                Fixture<T> scene({.gravity = {0, -10 * s}});
                for (int tile = -110; tile <= 110; ++tile)
                    scene.world.add_box({s / 2, s / 2}, {.position = {s * T(tile), -s / 2}, .friction = T(0.5)});
                const BodyId ball = scene.world.add_circle({.position = {0, s / 2},
                                                            .radius = s / 2,
                                                            .velocity = {speed * s, 0},
                                                            .angular_velocity = -2 * speed,
                                                            .restitution = restitution,
                                                            .friction = T(0.5)});
                for (int step = 0; step < 240; ++step) {
                    scene.step();
                    REQUIRE(scene.world.position(ball).y / s == near(0.5, 0.005));
                }
                CHECK(scene.world.velocity(ball).x / s == test::near_relative(static_cast<double>(speed), 0.002));
            }
    });
}

TEST_CASE_TEMPLATE("a copy and a save go on bit for bit while balls are buried", T, float, double) {
    test::Random random(2);
    Fixture<T> scene({.gravity = {0, -10}});
    World<T>& world = scene.world;
    world.add_chain({{-20, -20}, {20, -20}, {20, 20}, {-20, 20}}, true);
    std::vector<BodyId> chains, balls;
    for (int nth = 0; nth < 40; ++nth)
        balls.push_back(world.add_circle(
            {.position = random.point<T>(-12, 12), .restitution = T(0.25), .sense_mask = nth % 8 == 0 ? 2U : 0U}));
    int buried = 0;
    for (int round = 0; round < 60; ++round) {
        CAPTURE(round);
        carom::LineBody<T> like = test::random_wall_fields<T>(random, 12);
        like.hinge.inertia = round % 5 == 0 ? 20 : 0;
        chains.push_back(test::add_random_filled(world, random, like, T(1)));
        if (round % 2 == 0) world.remove(chains[random.below(chains.size())]);
        const BodyId ball = balls[random.below(balls.size())];
        world.set_position(ball, like.position);
        buried += world.nearest(like.position, 0, {.ignore = ball}) ? 1 : 0;
        test::require_invariants(world, "after an edit");
        run_checked(scene, round % 3);

        World<T> copy = world;
        World<T> loaded(world.settings());
        const std::vector<std::byte> bytes = carom::save(world);
        REQUIRE(carom::load(loaded, bytes));
        CHECK(carom::save(loaded) == bytes);
        test::EventLog<T> copy_events, loaded_events;
        scene.events.clear();
        for (int step = 0; step < 6; ++step) {
            run_checked(scene, 1);
            copy_events.step(copy);
            loaded_events.step(loaded);
        }
        REQUIRE(copy.hash() == world.hash());
        REQUIRE(loaded.hash() == world.hash());
        CHECK(copy_events.same_as(scene.events));
        CHECK(loaded_events.same_as(scene.events));
    }
    CHECK(buried > 15);
}

TEST_CASE_TEMPLATE("a chain of very many points senses and ejects many balls", T, float, double) {
    std::vector<Vec2<T>> points;
    for (int nth = 0; nth < 20000; ++nth) {
        const double angle = 2 * test::pi * nth / 20000;
        points.push_back({static_cast<T>(200 * std::cos(angle)), static_cast<T>(200 * std::sin(angle))});
    }
    for (const bool sensor : {true, false}) {
        test::Random random(3);
        Fixture<T> scene;
        const BodyId chain = scene.world.add_chain(points, true, {.sensor = sensor, .filled = true});
        for (int nth = 0; nth < 200; ++nth)
            scene.world.add_circle(
                {.position = random.point<T>(-130, 130), .velocity = random.direction<T>(), .group = 1});
        scene.run(30);
        CHECK(overlaps_of(scene.world, chain) == (sensor ? 200 : 0));
        CHECK(scene.events.enters.size() == (sensor ? 200 : 0));
        CHECK(scene.events.exits.empty());
        scene.world.each_circle(
            [&](BodyId, const carom::CircleBody<T>& ball) { CHECK((length(ball.position) < T(200.45)) == sensor); });
    }
}

TEST_CASE_TEMPLATE("the last sensor gives its exit in the step in which a new ball bounces off a box", T, float,
                   double) {
    Fixture<T> scene;
    scene.world.add_box({1, 1});
    const BodyId zone = scene.world.add_box({1, 1}, {.position = {9, 0}, .sensor = true});
    scene.world.add_circle({.position = {9, 0}});
    scene.step();
    scene.world.remove(zone);
    for (int i = 0; i < 20; ++i) scene.world.add_circle({.position = {static_cast<T>(20 + 2 * i), 0}});
    const BodyId ball = scene.world.add_circle({.position = {0, T(1.6)}, .velocity = {0, -20}});
    scene.step();
    CHECK(scene.events.exits.size() == 1);
    CHECK(scene.world.velocity(ball).y == near(20, 1e-3));
}
