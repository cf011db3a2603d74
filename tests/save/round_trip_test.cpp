// A loaded world goes on exactly as the one that was saved.
#include "support/compiled_saves.hpp"
#include "world/busy_world.hpp"

#include <stdexcept>

using carom::World;
using test::busy_world;
using test::play;

namespace {

template <class T> World<T> reloaded(const World<T>& world) {
    World<T> loaded;
    REQUIRE(carom::load(loaded, carom::save(world)));
    return loaded;
}

} // namespace

TEST_CASE_TEMPLATE("a loaded world goes on bit for bit, whatever it held before", T, float, double) {
    for (const std::size_t size : {10U, 60U, 250U}) {
        World<T> world = busy_world<T>(size, size);
        World<T> stranger = busy_world<T>(99, 120);
        for (std::uint64_t round = 0; round < 4; ++round) {
            INFO("size ", size, ", round ", round);
            if (round == 2) world.step(T{1} / 60); // the other rounds save with edits pending
            const std::vector<std::byte> bytes = carom::save(world);
            World<T> fresh = reloaded(world);
            REQUIRE(carom::load(stranger, bytes));
            CHECK((carom::save(fresh) == bytes));
            CHECK((carom::save(stranger) == bytes));

            const test::Transcript expected = play(world, round, 20);
            CHECK(play(fresh, round, 20) == expected);
            CHECK(play(stranger, round, 20) == expected);
            play(stranger, 7, 3);
        }
    }
}

TEST_CASE_TEMPLATE("a save goes on bit for bit with a rider, loaded hinges and joints, and pending orders", T, float,
                   double) {
    const auto check = [](const World<T>& world) {
        World<T> copy = world;
        World<T> loaded = reloaded(world);
        CHECK((carom::save(loaded) == carom::save(world)));
        CHECK(test::coast(loaded, 10) == test::coast(copy, 10));
    };
    test::each_playground_frame<T>(check);
    test::each_rigging_frame<T>(check);
}

TEST_CASE_TEMPLATE("a ball that is dragged just after a bounce goes on bit for bit", T, float, double) {
    World<T> world;
    world.add_line(carom::LineBody<T>::horizontal(0));
    const carom::BodyId ball = world.add_circle({.position = {0, 0.625}, .velocity = {0, -10}});
    REQUIRE(world.step(T{1} / 60).impacts == 1);
    world.drag_to(ball, {3, 0}, 100);
    World<T> loaded = reloaded(world);
    CHECK(test::coast(loaded, 2) == test::coast(world, 2));
}

TEST_CASE_TEMPLATE("a rope that has just been let out goes on bit for bit", T, float, double) {
    World<T> world({.gravity = {0, -10}});
    const carom::JointId rope = world.add_joint({.a = world.add_circle({.position = {0, -3}}), .rope = true});
    for (int step = 0; step < 30; ++step) {
        CAPTURE(step);
        carom::Joint<T> longer = world.joint(rope).value();
        longer.length += T(0.01);
        world.set_joint(rope, longer);
        World<T> loaded = reloaded(world);
        REQUIRE(test::coast(loaded, 1) == test::coast(world, 1));
    }
    CHECK(world.tension(rope) > 0);
}

TEST_CASE_TEMPLATE("a body that is removed after a load frees the ids of its joints in the same order", T, float,
                   double) {
    World<T> world;
    const carom::BodyId hub = world.add_circle({});
    const carom::JointId first = world.add_joint({.a = hub, .length = 1});
    world.add_joint({.a = hub, .length = 2});
    world.set_joint(first, {.a = hub, .length = 3});
    World<T> loaded = reloaded(world);
    for (World<T>* each : {&world, &loaded}) each->remove(hub);
    CHECK(loaded.add_joint({.a = loaded.add_circle({})}) == world.add_joint({.a = world.add_circle({})}));
}

TEST_CASE_TEMPLATE("an empty world, and one with an out-of-range body, both load", T, float, double) {
    World<T> world;
    CHECK(reloaded(world).hash() == world.hash());
    const T limit = static_cast<T>(sizeof(T) == 4 ? 1e9 : 1e15);
    world.add_circle({.velocity = {limit, 0}, .angular_velocity = limit});
    world.add_line({.b = {1, 0}, .position = {0, 9}, .velocity = {0, limit}});
    REQUIRE(world.step(60).bodies_out_of_range == 2);
    CHECK(reloaded(world).hash() == world.hash());
}

TEST_CASE_TEMPLATE("load takes the saved settings, but keeps the world's own error handler", T, float, double) {
    test::Fixture<T> source({.gravity = {1, 2},
                             .sleep = false,
                             .restitution_mix = carom::Mix::multiply,
                             .friction_mix = carom::Mix::minimum,
                             .impact_budget = 77,
                             .max_pairs = 888});
    test::Fixture<T> target;
    REQUIRE(carom::load(target.world, carom::save(source.world)));
    const carom::Settings<T>& settings = target.world.settings();
    CHECK(settings.gravity == carom::Vec2<T>{1, 2});
    CHECK_FALSE(settings.sleep);
    CHECK(settings.restitution_mix == carom::Mix::multiply);
    CHECK(settings.friction_mix == carom::Mix::minimum);
    CHECK(settings.impact_budget == 77);
    CHECK(settings.max_pairs == 888);

    target.world.step(-1);
    CHECK(target.errors.count() == 1);
    CHECK(source.errors.count() == 0);
    CHECK((carom::save(target.world) == carom::save(source.world)));
}

TEST_CASE_TEMPLATE("a save made inside a callback, or after one threw, goes on like a copy", T, float, double) {
    World<T> world = busy_world<T>(1, 60);
    play(world, 1, 10);
    const auto check_like_a_copy = [&] {
        World<T> copy = world;
        World<T> loaded = reloaded(world);
        CHECK(play(loaded, 2, 5) == play(copy, 2, 5));
    };
    int enters = 0;
    const auto on_enter = [&](const carom::SensorEnter<T>& enter) {
        if (++enters % 2 == 0) world.remove(enter.other);
        check_like_a_copy();
        if (enters == 5) throw std::runtime_error("game over");
    };
    const auto run = [&] {
        for (int step = 0; step < 60; ++step) world.step(0.125, on_enter);
    };
    CHECK_THROWS_AS(run(), std::runtime_error);
    check_like_a_copy();
}

TEST_CASE_TEMPLATE("load inside a callback ends the delivery, unless it fails", T, float, double) {
    test::Fixture<T> f;
    f.world.add_line(carom::LineBody<T>::horizontal(0));
    for (const T x : {T{0}, T{2}, T{4}}) f.world.add_circle({.position = {x, x + 1}, .velocity = {0, -8}});
    const std::vector<std::byte> start = carom::save(f.world);
    int hits = 0;
    f.world.step(1, [&](const carom::Hit<T>&) {
        ++hits;
        CHECK(carom::load(f.world, std::span(start).first(hits == 1 ? 10 : start.size())) == (hits == 2));
    });
    CHECK(hits == 2);
    f.step(1);
    CHECK(f.events.order == "hhh");
}
