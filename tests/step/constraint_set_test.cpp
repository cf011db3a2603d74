// The step asks the constraint sets whether to solve, what sleeps together and what wakes.
#include "step/rod_set.hpp"
#include "support/support.hpp"

#include <cmath>

using namespace test;
using carom::BodyId;

namespace {

// One precision is enough here, and each one compiles the whole step again.
using T = float;
using Vec = carom::Vec2<T>;
constexpr T dt = T(1) / 60;

// A set with no constraints, which notes what the step does.
struct Witness : detail::RollingResistanceSet<T> {
    mutable int narrow_phases = 0;
    int finishes = 0;           // of the first tier
    Vec velocity, displacement; // of the sim in slot 0, after the last substep

    [[nodiscard]] bool has_work(const detail::SolverInput<T>&) const {
        ++narrow_phases;
        return false;
    }
    void gather(const detail::SolverInput<T>&, detail::SolverGroups& groups) { groups.add(0); }
    void finish(const detail::SolverInput<T>& input, const detail::SolverBodies<T>& bodies, detail::u32) {
        if (input.tier.index > 0) return;
        ++finishes;
        velocity = bodies[0].velocity();
        displacement = bodies[0].displacement(input.tier.soft);
    }
};

// A world that is stepped with two more sets.
struct Rig {
    carom::World<T> world;
    detail::StepWorkspace<T, detail::SetList<T, Witness, RodSet<T>, detail::ContactSet<T>, detail::RigSet<T>>> work;
    RodSet<T>& rod_set = work.sets;
    Witness& witness = work.sets;

    explicit Rig(Vec gravity) : world({.gravity = gravity}) {}

    void join(BodyId a, BodyId b) { rod_set.rods.push_back({a, b, distance(a, b)}); }
    [[nodiscard]] T distance(BodyId a, BodyId b) const { return length(world.position(a) - world.position(b)); }

    void run(int steps) {
        detail::State<T> state = detail::WorldAccess::state(world);
        for (int step = 0; step < steps; ++step) detail::run_step(state, work, dt, {}, {});
        detail::WorldAccess::replace(world, std::move(state));
    }
};

} // namespace

TEST_CASE("a new constraint set holds a pendulum that touches nothing") {
    for (const T scale : {T(0.1), T(1), T(100)}) {
        CAPTURE(scale);
        Rig rig({0, -10 * scale});
        // The pivot spins only so that it is a sim.
        const BodyId pivot = rig.world.add_circle({.radius = scale / 10, .angular_velocity = 1, .mass = 0});
        const BodyId bob = rig.world.add_circle(
            {.position = Vec{std::sin(T(0.2)), -std::cos(T(0.2))} * (2 * scale), .radius = scale / 10});
        rig.join(pivot, bob);
        int steps = 0;
        for (; rig.world.position(bob).x > 0 && steps < 600; ++steps) {
            rig.run(1);
            REQUIRE(rig.distance(pivot, bob) == near(2 * scale, 0.01 * scale));
        }
        CHECK(steps / 60.0 == near(pi / 2 * std::sqrt(2.0 / 10), 2 * dt)); // a quarter of the period
    }
}

TEST_CASE("a rod keeps momentum, and a body beside it keeps its exact parabola") {
    Rig rig({0, -10});
    const BodyId light = rig.world.add_circle({.velocity = {8, 0}});
    const BodyId heavy = rig.world.add_circle({.position = {3, 0}, .mass = 3});
    const BodyId free = rig.world.add_circle({.position = {0, 50}, .velocity = {1, 2}});
    carom::World<T> without_rod = rig.world;
    rig.join(light, heavy);
    rig.run(120);
    for (int step = 0; step < 120; ++step) without_rod.step(dt);

    CHECK(rig.world.velocity(light).x == near(2, 0.01));
    CHECK(rig.world.velocity(heavy).x == near(2, 0.01));
    CHECK(rig.world.position(free) == without_rod.position(free));
    CHECK(rig.witness.finishes == 120);
}

TEST_CASE("a rod that turns fast keeps its length, with the force that the turning needs") {
    Rig rig({});
    const BodyId a = rig.world.add_circle({.position = {-1, 0}, .velocity = {0, -20}});
    const BodyId b = rig.world.add_circle({.position = {1, 0}, .velocity = {0, 20}});
    rig.join(a, b);
    rig.run(60);
    CHECK(rig.distance(a, b) == near(2, 0.04));
    CHECK(length(rig.world.velocity(a)) == near(20, 0.4));
    CHECK(rig.rod_set.rods[0].force == near(-20.0 * 20, 30)); // m v^2 / r
}

TEST_CASE("a solver body tells its velocity and how far it has moved") {
    Rig rig({0, -10});
    const BodyId first = rig.world.add_circle({.velocity = {6, 0}});
    rig.join(first, rig.world.add_circle({.position = {3, 0}, .velocity = {6, 0}}));
    rig.run(1);
    // The move of the last substep is still to come. Each of the others was at its final velocity.
    constexpr double h = dt / 5.0;
    CHECK(rig.witness.velocity == near(carom::Vec2<double>{6, -10 * 5 * h}, 1e-4));
    CHECK(rig.witness.displacement == near(carom::Vec2<double>{6 * 4 * h, -10 * h * h * (1 + 2 + 3 + 4)}, 1e-5));
}

TEST_CASE("bodies that a set links sleep together and wake together") {
    Rig rig({0, -10});
    rig.world.add_line(carom::LineBody<T>::horizontal(0));
    const auto add = [&](T x) { return rig.world.add_circle({.position = {x, 0.5}, .restitution = 0}); };
    const BodyId left = add(0), right = add(5), alone = add(20);
    rig.join(left, right);

    SUBCASE("one that spins keeps the other awake") {
        rig.world.set_angular_velocity(left, 1);
        rig.run(120);
        CHECK(rig.world.asleep(alone));
        CHECK_FALSE(rig.world.asleep(right));
    }
    SUBCASE("a push on one wakes the other") {
        rig.run(120);
        REQUIRE(rig.world.asleep(right));
        rig.world.apply_impulse(left, {1, 0});
        CHECK_FALSE(rig.world.asleep(right));
        CHECK(rig.world.asleep(alone));
    }
    SUBCASE("a new link to an awake body wakes a sleeper before the solve") {
        rig.run(120);
        REQUIRE(rig.world.asleep(alone));
        const BodyId tug = rig.world.add_circle({.position = {25, 0.5}, .velocity = {2, 0}, .restitution = 0});
        rig.join(alone, tug);
        rig.run(60);
        CHECK(rig.world.velocity(alone).x == near(1, 0.01));
        CHECK(rig.world.asleep(right));
    }
}

TEST_CASE("free flight skips the narrow phase, whatever lies elsewhere in the world") {
    Rig rig({0, -10});
    rig.world.add_line({.a = {100, 0}, .b = {110, 0}, .one_way = true});
    rig.world.add_circle({.position = {-100, 0}, .velocity = {0, 5}, .remove_on_hit = true});
    // These two are near enough to be a listed pair.
    rig.world.add_circle({.position = {0, 0}, .velocity = {1, 5}});
    rig.world.add_circle({.position = {1.2f, 0}, .velocity = {1, 5}});
    rig.run(30);
    REQUIRE(detail::WorldAccess::state(rig.world).pair_status.ball_pairs == 1);
    CHECK(rig.witness.narrow_phases == 0);

    const BodyId lander = rig.world.add_circle({.position = {105, 1}, .restitution = 0});
    rig.run(60);
    CHECK(rig.witness.narrow_phases > 0);
    CHECK(rig.world.position(lander).y == near(0.5, 0.01));
}
