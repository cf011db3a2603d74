// If an allocation fails inside a call, the world can still be destroyed or assigned to. Leaks and wild pointers show
// when this runs under AddressSanitizer.
#include "stress/random_game.hpp"
#include "support/compiled_saves.hpp"
#include "support/support.hpp"

#include <new>

namespace {

// Fails the first allocation of `action`, then the second, and so on until it runs through. Returns how many it made.
template <class T, class Action> std::size_t fail_each_allocation(const carom::World<T>& start, Action action) {
    carom::World<T> expected = start;
    action(expected);

    for (std::size_t nth = 1;; ++nth) {
        CAPTURE(nth);
        for (const bool assigned : {false, true}) {
            carom::World<T> world = start;
            try {
                const test::AllocationFailure failure(nth);
                action(world);
                if (!failure.happened()) return nth - 1;
            } catch (const std::bad_alloc&) {
                if (!assigned) continue;
            }
            world = start;
            action(world);
            REQUIRE(world.hash() == expected.hash());
        }
    }
}

template <class T> test::RandomGame<T> game_in_progress(std::uint64_t seed) {
    test::RandomGame<T> game(seed);
    for (int step = 0; step < 20; ++step) play_step(game);
    return game;
}

} // namespace

TEST_CASE_TEMPLATE("a world survives the failure of any allocation in an edit, a query or a step", T, float, double) {
    for (const std::uint64_t seed : {1U, 2U, 3U}) {
        CAPTURE(seed);
        const test::RandomGame<T> game = game_in_progress<T>(seed);
        const auto grow_and_step = [&](carom::World<T>& world) {
            test::Random random(seed);
            carom::BodyId last;
            for (int i = 0; i < 70; ++i) {
                const carom::Vec2<T> spot = random.direction<T>(5 * game.scale);
                const carom::BodyId ball =
                    world.add_circle({.position = spot, .radius = game.length(0.3), .sensor = i % 5 == 0});
                if (i % 10 == 0)
                    world.add_joint({.a = ball, .b = std::exchange(last, ball), .break_force = game.length(i)});
            }
            world.add_chain({{0, 0}, {game.length(1), 0}, {0, game.length(1)}}, true);
            const carom::BodyId ring = world.add_arc({.radius = game.length(3)});
            world.set_arc(ring, {.radius = game.length(4), .sweep = 5});
            const carom::Hinge<T> hinge{.inertia = game.length(game.scale), .max_torque = game.length(game.scale)};
            const carom::BodyId wheel = world.add_box({game.length(2), game.length(1)}, {.group = 1, .hinge = hinge});
            world.drag_to(last, {}, game.length(100));
            world.apply_torque(wheel, hinge.max_torque);
            world.rotate_to(wheel, 1, 10);
            world.remove(game.ids[0]);
            world.raycast_all({game.length(-9), 0}, {game.length(9), 0}, [](const carom::CastHit<T>&) {});
            for (int i = 0; i < 2; ++i) {
                world.step(T(1) / 60, [&](const carom::Hit<T>& hit) { world.set_active(hit.a, false); });
            }
        };
        CHECK(fail_each_allocation(game.world, grow_and_step) > 10);
    }
}

TEST_CASE_TEMPLATE("a world survives the failure of any allocation in a copy, a save or a load", T, float, double) {
    const carom::World<T> source = game_in_progress<T>(4).world;
    const carom::World<T> empty;
    CHECK(fail_each_allocation(empty, [&](carom::World<T>& world) { world = source; }) > 0);
    CHECK(fail_each_allocation(empty, [&](carom::World<T>& world) { world = carom::World<T>(source); }) > 0);
    CHECK(fail_each_allocation(empty, [&](carom::World<T>& world) { carom::load(world, carom::save(source)); }) > 0);
}
