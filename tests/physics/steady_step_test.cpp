// Once a scene has settled into its pattern, a step allocates nothing.
#include "support/layout.hpp"
#include "support/support.hpp"

namespace {

template <class T> carom::World<T> boxed_balls(T downward, T restitution) {
    carom::World<T> world({.gravity = {0, -downward}, .sleep = false});
    test::Random random(5);
    test::add_box<T>(world, {0, 0}, {32, 32});
    world.add_circle({.position = {16, 6}, .radius = 4, .mass = 0, .sensor = true});
    for (std::size_t i = 0; i < 400; ++i) {
        world.add_circle({.position = test::lattice<T>(i, 20, 1.6),
                          .velocity = random.direction<T>(5),
                          .restitution = restitution,
                          .friction = 1 - restitution});
    }
    return world;
}

// Plays 15 s to warm the world, and counts the allocations of the next 2 s.
template <class T, class Game> std::size_t steady_allocations(carom::World<T> world, Game before_each_step) {
    std::size_t events = 0;
    const auto play = [&](int steps) {
        for (int i = 0; i < steps; ++i) {
            before_each_step(world);
            world.step(
                T(1) / 60, [&](const carom::Hit<T>&) { ++events; }, [&](const carom::SensorEnter<T>&) { ++events; },
                [&](const carom::SensorExit<T>&) { ++events; });
        }
    };
    play(900);
    CHECK(events > 0);
    const test::AllocationCounter counter;
    play(120);
    return counter.count();
}

} // namespace

TEST_CASE_TEMPLATE("a steady step allocates nothing in a gas or a pile", T, float, double) {
    const auto idle = [](carom::World<T>&) {};
    CHECK(steady_allocations(boxed_balls<T>(0, 1), idle) == 0);
    CHECK(steady_allocations(boxed_balls<T>(10, T(0.3)), idle) == 0);
}

TEST_CASE_TEMPLATE("a steady step allocates nothing while bodies come and go", T, float, double) {
    std::array<carom::BodyId, 30> shots{};
    std::size_t fired = 0;
    const auto fire = [&](carom::World<T>& world) {
        carom::BodyId& oldest = shots[fired++ % shots.size()];
        world.remove(oldest);
        oldest = world.add_circle({.position = {16, 30}, .radius = T(0.1), .velocity = {3, -60}, .restitution = 0});
    };
    CHECK(steady_allocations(boxed_balls<T>(10, T(0.3)), fire) == 0);
}
