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

// A world that never settles sets a new record for some buffer now and then. So those 2 s are played once, and rolled
// back, with the game.
enum class Rehearsal { no, yes };

// Plays 15 s to warm the world, and counts the allocations of the next 2 s.
template <class T, class Game>
std::size_t steady_allocations(carom::World<T> world, Game game, Rehearsal rehearsal = Rehearsal::no) {
    std::size_t events = 0;
    const auto play = [&](int steps, Game& before_each_step) {
        for (int i = 0; i < steps; ++i) {
            before_each_step(world);
            world.step(
                T(1) / 60, [&](const carom::Hit<T>&) { ++events; }, [&](const carom::SensorEnter<T>&) { ++events; },
                [&](const carom::SensorExit<T>&) { ++events; });
        }
    };
    play(900, game);
    CHECK(events > 0);
    if (rehearsal == Rehearsal::yes) {
        const carom::World<T> warm = world;
        Game copy = game;
        play(120, copy);
        world = warm;
    }
    const test::AllocationCounter counter;
    play(120, game);
    return counter.count();
}

} // namespace

TEST_CASE_TEMPLATE("a steady step allocates nothing in a gas or a pile", T, float, double) {
    const auto idle = [](carom::World<T>&) {};
    CHECK(steady_allocations(boxed_balls<T>(0, 1), idle) == 0);
    CHECK(steady_allocations(boxed_balls<T>(10, T(0.3)), idle) == 0);
}

TEST_CASE_TEMPLATE("a steady step allocates nothing among arcs, hinges, boxes, kicks and torques", T, float, double) {
    carom::World<T> world = boxed_balls<T>(10, T(0.3));
    const carom::BodyId drum = world.add_arc({.radius = 5, .sweep = 5}, {.position = {8, 8}, .angular_velocity = 1});
    world.add_arc({.radius = 3, .sweep = 3}, {.position = {16, 12}, .sensor = true});
    world.add_arc({.radius = 3}, {.position = {50, 0}});
    const carom::BodyId rider = world.add_circle({.position = {50, -2.5}, .velocity = {15, 0}, .group = 1});
    world.add_box({1, 1}, {.position = {16, 16}, .kick = 3});
    world.add_box({3, 3}, {.position = {24, 14}, .sensor = true});
    world.add_box({3, 0.5}, {.position = {24, 6}, .hinge = {.inertia = 20, .motor_speed = 2, .max_torque = 5000}});
    const carom::BodyId flipper =
        world.add_line({.b = {4, 0},
                        .position = {14, 3},
                        .hinge = {.inertia = 5, .min_angle = -0.5, .max_angle = 0.5, .max_torque = 3000}});
    int frame = 0;
    const auto drive = [&](carom::World<T>& driven) {
        const bool is_up = ++frame % 60 < 30;
        driven.rotate_to(flipper, is_up ? T(0.5) : T(-0.5), 10);
        driven.apply_torque(rider, is_up ? 1 : -1);
        driven.apply_torque(flipper, 1);
        driven.set_arc(drum, {.radius = 5, .sweep = is_up ? T(5) : T(4.5)});
    };
    CHECK(steady_allocations(world, drive, Rehearsal::yes) == 0);
}

TEST_CASE_TEMPLATE("a steady step allocates nothing among joints that are dragged, winched and broken", T, float,
                   double) {
    carom::World<T> world = boxed_balls<T>(10, T(0.3));
    std::vector<carom::BodyId> balls;
    world.each_circle([&](carom::BodyId id, const auto& circle) {
        if (circle.mass > 0) balls.push_back(id);
    });
    // The top three rows are a net of rods, ropes and springs.
    for (std::size_t i = 340; i < 400; ++i) {
        if (i % 20 > 0) world.add_joint({.a = balls[i], .b = balls[i - 1], .rope = i % 3 == 0});
        if (i >= 360) world.add_joint({.a = balls[i], .b = balls[i - 20], .stiffness = i % 2 == 0 ? T(500) : 0});
    }
    const carom::JointId winch = world.add_joint({.a = balls[390], .anchor = {16, 32}, .rope = true});
    carom::JointId thread;
    int frame = 0;
    const auto drive = [&](carom::World<T>& driven) {
        const bool is_up = ++frame % 60 < 30;
        driven.drag_to(balls[380], {is_up ? T(4) : T(12), 28}, 200);
        driven.set_joint(winch, {.a = balls[390], .anchor = {16, 32}, .length = is_up ? T(3) : T(3.25), .rope = true});
        if (frame % 10 != 0) return;
        CHECK_FALSE(driven.joint(thread));
        thread =
            driven.add_joint({.a = balls[399], .anchor = {32, 32}, .length = 1, .stiffness = 50, .break_force = 1});
    };
    CHECK(steady_allocations(world, drive) == 0);
}

TEST_CASE_TEMPLATE("a steady step allocates nothing while bodies come and go", T, float, double) {
    const auto fire = [shots = std::array<carom::BodyId, 30>{}, fired = 0U](carom::World<T>& world) mutable {
        carom::BodyId& oldest = shots[fired++ % shots.size()];
        world.remove(oldest);
        oldest = world.add_circle({.position = {16, 30}, .radius = T(0.1), .velocity = {3, -60}, .restitution = 0});
    };
    CHECK(steady_allocations(boxed_balls<T>(10, T(0.3)), fire, Rehearsal::yes) == 0);
}
