// A world is a value: a copy is a snapshot, and assignment is a rollback.
#include "world/busy_world.hpp"

#include <memory>
#include <utility>

using carom::BodyId;
using carom::World;
using test::busy_world;
using test::play;
using test::Transcript;

static_assert(std::is_nothrow_move_constructible_v<World<>> && std::is_nothrow_move_assignable_v<World<>>);

TEST_CASE_TEMPLATE("a copy goes on bit for bit, with the same events and new ids", T, float, double) {
    for (const std::size_t size : {10U, 60U, 250U}) {
        World<T> world = busy_world<T>(size, size);
        World<T> stranger = busy_world<T>(99, 120);
        for (std::uint64_t round = 0; round < 4; ++round) {
            INFO("size ", size, ", round ", round);
            const World<T> snapshot = world;
            const Transcript expected = play(world, round, 20);

            World<T> copy = snapshot;
            CHECK(play(copy, round, 20) == expected);
            play(stranger, 7, 3);
            stranger = snapshot;
            CHECK(play(stranger, round, 20) == expected);
            world = snapshot;
            CHECK(play(world, round + 100, 20) != expected);
            world = snapshot;
            CHECK(play(world, round, 20) == expected);
        }
    }
}

TEST_CASE_TEMPLATE("a rollback goes on bit for bit with a rider, loaded hinges and joints, and pending orders", T,
                   float, double) {
    World<T> stranger = busy_world<T>(99, 60);
    const auto check = [&](const World<T>& world) {
        World<T> copy = world;
        play(stranger, 7, 2);
        stranger = world;
        const Transcript expected = test::coast(copy, 10);
        CHECK(test::coast(stranger, 10) == expected);
        copy = world;
        CHECK(test::coast(copy, 10) == expected);
    };
    test::each_playground_frame<T>(check);
    test::each_rigging_frame<T>(check);
}

TEST_CASE_TEMPLATE("a copy or a move owes nothing to its source", T, float, double) {
    auto source = std::make_unique<World<T>>(busy_world<T>(1, 60));
    play(*source, 1, 10);
    World<T> copy = *source;
    World<T> temporary = *source;
    World<T> moved = std::move(temporary);
    const Transcript expected = play(*source, 2, 20);

    temporary = moved;
    World<T> swapped;
    std::swap(swapped, temporary);
    swapped = std::as_const(swapped);
    source.reset();
    for (World<T>* world : {&copy, &moved, &swapped}) CHECK(play(*world, 2, 20) == expected);
}

TEST_CASE_TEMPLATE("a rollback restores settings, and forgets the bodies of the future", T, float, double) {
    World<T> world({.gravity = {0, -10}});
    const BodyId old = world.add_circle({.tag = 1});
    const World<T> snapshot = world;
    world.set_settings({});
    world.set_tag(old, 2);
    const BodyId future = world.add_circle({});
    world.remove(old);

    world = snapshot;
    CHECK(world.settings().gravity.y == -10);
    CHECK(world.tag(old) == 1);
    CHECK_FALSE(world.contains(future));
    CHECK(world.add_circle({}) == future);
}

TEST_CASE_TEMPLATE("saving a snapshot and rolling back allocate nothing once warm", T, float, double) {
    World<T> world = busy_world<T>(1, 250);
    play(world, 1, 20);
    const World<T> start = world;
    World<T> snapshot;
    const auto allocations_in_a_round = [&] {
        std::size_t count = 0;
        for (std::uint64_t seed = 0; seed < 3; ++seed) {
            play(world, seed, 5);
            const test::AllocationCounter counter;
            snapshot = world;
            if (seed == 2) world = start;
            count += counter.count();
        }
        return count;
    };
    CHECK(allocations_in_a_round() > 0);
    CHECK(allocations_in_a_round() == 0);
}

TEST_CASE_TEMPLATE("neither listening nor asking changes the state", T, float, double) {
    World<T> heard = busy_world<T>(3, 120);
    World<T> silent = heard;
    World<T> partly_heard = heard;
    int exits = 0;
    for (std::uint64_t step = 0; step < 60; ++step) {
        CAPTURE(step);
        Transcript everything;
        everything.step(heard);
        everything.write_bodies(heard);
        everything.write(heard.nearest({}, 99).value().body);
        silent.step(T{1} / 60);
        partly_heard.step(T{1} / 60, [&](const carom::SensorExit<T>&) { ++exits; });
        REQUIRE(silent.hash() == heard.hash());
        REQUIRE(partly_heard.hash() == heard.hash());
        for (World<T>* world : {&heard, &silent, &partly_heard}) {
            test::Random random(step);
            if (step % 4 == 0) test::random_edit(*world, random);
        }
    }
    CHECK(exits > 10);
    const Transcript expected = play(heard, 1, 10);
    CHECK(play(silent, 1, 10) == expected);
    CHECK(play(partly_heard, 1, 10) == expected);
}

TEST_CASE_TEMPLATE("a copy, whose working memory starts empty, finds every pair among thousands of pegs", T, float,
                   double) {
    World<T> world({.gravity = {0, -10}, .sleep = false});
    for (int row = 0; row < 40; ++row)
        for (int column = 0; column < 50; ++column) {
            const carom::Vec2<T> peg{T(3 * column), T(3 * row)};
            world.add_circle({.position = peg, .mass = 0});
            world.add_circle({.position = peg + carom::Vec2<T>{0, 1}, .restitution = 0});
        }
    for (int frame = 0; frame < 4; ++frame) {
        World<T> copy = world;
        CHECK(copy.step(T{1} / 60).contacts == 2000);
        world.step(T{1} / 60);
        CHECK(copy.hash() == world.hash());
    }
}
