// A small world that coasts, against its twin that cannot; and one that stands still with sleep off.
#include "support/fixture.hpp"

#include "support/random.hpp"

#include <doctest/doctest.h>

#include <functional>

namespace {

template <class T> const carom::detail::State<T>& state_of(const carom::World<T>& world) {
    return carom::detail::WorldAccess::state(world);
}

template <class T> bool has_coasted(const carom::World<T>& world) {
    return state_of(world).pair_status.coast.has_left_lists;
}

// Lengths are in `unit`s. Balls bounce in a box, past a peg and over a sensor.
template <class T> struct Table : test::Fixture<T> {
    std::vector<carom::BodyId> balls;
    T unit;

    Table(std::uint64_t seed, bool may_coast) : test::Fixture<T>({.sleep = false}), unit(seed % 2 == 0 ? 30 : T(0.03)) {
        test::Random random(seed);
        const T side = 12 * unit;
        this->world.add_chain({{-side, -side}, {side, -side}, {side, side}, {-side, side}}, true);
        this->world.add_circle({.position = {0, 6 * unit}, .radius = unit, .mass = 0});
        this->world.add_circle({.position = {0, -6 * unit}, .radius = 2 * unit, .mass = 0, .sensor = true});
        for (int ball = 0; ball < 2 + static_cast<int>(seed % 9); ++ball)
            balls.push_back(this->world.add_circle({.position = {static_cast<T>(2 * ball - 10) * unit, 0},
                                                    .radius = random.uniform<T>(0.3, 0.7) * unit,
                                                    .velocity = random.direction<T>(random.uniform(1, 15)) * unit,
                                                    .angular_velocity = random.uniform<T>(-3, 3),
                                                    .linear_damping = seed % 3 == 0 ? 0 : random.uniform<T>(0, 1),
                                                    .deceleration = seed % 5 == 0 ? 3 * unit : 0}));
        // A world with an arc never coasts.
        if (!may_coast) this->world.add_arc({.radius = unit}, {.position = {100 * unit, 0}});
    }

    // Each of these can bring a touch forward.
    void meddle(test::Random& random) {
        carom::World<T>& edited = this->world;
        const carom::BodyId id = balls[random.below(balls.size())];
        const carom::Vec2<T> push = random.direction<T>(30) * unit;
        carom::CircleBody<T> ball = edited.circle(id).value();
        switch (random.below(6)) {
        case 0: edited.set_velocity(id, push); break;
        case 1: edited.apply_impulse(id, push); break;
        case 2:
            edited.set_settings(
                {.gravity = edited.settings().gravity == carom::Vec2<T>{} ? push : carom::Vec2<T>{}, .sleep = false});
            break;
        case 3: edited.apply_force(id, push * 60); break;
        case 4:
            ball.gravity_scale = 4 - ball.gravity_scale;
            edited.set_circle(id, ball);
            break;
        default:
            if (const carom::Vec2<T> place = push / 4; !edited.nearest(place, unit)) edited.set_position(id, place);
            edited.step(0);
        }
    }
};

// A ball lies on a floor, beside another.
template <class T> struct Shelf : test::Fixture<T> {
    carom::BodyId floor, ball;

    Shelf() : test::Fixture<T>({.gravity = {0, -1000}, .sleep = false}) {
        floor = this->world.add_line({.a = {-200, 0}, .b = {200, 0}, .friction = T(0.5)});
        ball = this->world.add_circle({.position = {0, 12}, .radius = 10, .restitution = 0});
        this->world.add_circle({.position = {50, 12}, .radius = 10, .restitution = 0});
        this->run(240);
    }
};

} // namespace

TEST_CASE_TEMPLATE("a world that coasts has the paths and the events of one that does not", T, float, double) {
    int coasted = 0, steps = 0;
    std::size_t hits = 0, enters = 0;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        Table<T> coasting(seed, true), plain(seed, false);
        test::Random for_coasting(seed), for_plain(seed);
        for (int step = 0; step < 150; ++step, ++steps) {
            if (step % 23 == 22) coasting.meddle(for_coasting), plain.meddle(for_plain);
            const double dt = step % 11 == 0 ? 0.05 : 1.0 / 60;
            // What the solver does depends on which pairs are listed.
            if (coasting.events.step_with_contacts(coasting.world, dt).substeps +
                    plain.events.step_with_contacts(plain.world, dt).substeps >
                0)
                break;
            REQUIRE_FALSE(has_coasted(plain.world));
            coasted += has_coasted(coasting.world) ? 1 : 0;
            REQUIRE(coasting.events.order == plain.events.order);
            for (const carom::BodyId id : coasting.balls) {
                const carom::Vec2<T> position = coasting.world.position(id);
                REQUIRE(position == plain.world.position(id));
                REQUIRE(coasting.world.angle(id) == plain.world.angle(id));
                REQUIRE(coasting.world.interpolated_position(id, 0) == plain.world.interpolated_position(id, 0));
                bool is_found = false;
                coasting.world.overlap_circle(position, 0, [&](carom::BodyId other) { is_found |= other == id; });
                REQUIRE(is_found);
            }
        }
        hits += coasting.events.hits.size();
        enters += coasting.events.enters.size();
    }
    CHECK(steps > 5000);
    CHECK(coasted > steps / 2);
    CHECK(hits > 300);
    CHECK(enters > 30);
}

TEST_CASE_TEMPLATE("two balls that drift apart after a dead hit end their contact at its true time", T, float, double) {
    test::Fixture<T> table({.sleep = false});
    table.world.add_circle({.position = {-1, 0}, .restitution = 0});
    const carom::BodyId other = table.world.add_circle({.position = {0, 0}, .restitution = 0});
    table.events.step_with_contacts(table.world);
    REQUIRE(table.events.begins.size() == 1);
    // The contact lasts until the gap is 0.02 radii, which takes 12.5 steps.
    table.world.set_velocity(other, {T(0.048), 0});
    for (int step = 0; step < 12; ++step) table.events.step_with_contacts(table.world);
    CHECK(has_coasted(table.world));
    CHECK(table.events.ends.empty());
    table.events.step_with_contacts(table.world);
    REQUIRE(table.events.ends.size() == 1);
    CHECK(std::abs(table.events.ends[0].time - T(0.5) / 60) < T(1e-4));
    CHECK(table.events.begins.size() == 1);
}

TEST_CASE_TEMPLATE("with sleep off a world at rest solves nothing, until the game acts", T, float, double) {
    Shelf<T> shelf;
    const carom::StepStats stats = shelf.step();
    CHECK(stats.substeps == 0);
    CHECK(stats.awake == 2);
    CHECK(stats.contacts == 2);
    CHECK_FALSE(shelf.world.asleep(shelf.ball));

    using World = carom::World<T>;
    const carom::BodyId ball = shelf.ball, floor = shelf.floor;
    const std::function<void(World&)> acts[] = {
        [&](World& world) {
            world.set_velocity(ball, {T(0.1), 0});
        },
        [&](World& world) {
            world.apply_impulse(ball, {T(0.1), 0});
        },
        [&](World& world) {
            world.apply_force(ball, {10, 0});
        },
        [&](World& world) { world.apply_torque(ball, 100); },
        [&](World& world) { world.set_angular_velocity(ball, T(0.02)); },
        [&](World& world) {
            world.drag_to(ball, {0, 100}, 10000);
        },
        [&](World& world) { world.set_radius(ball, 11); },
        [&](World& world) { world.remove(floor); },
        [&](World& world) { world.set_active(floor, false); },
        [&](World& world) { world.set_angle(floor, T(0.001)); },
        [&](World& world) {
            world.move_to(floor, {0, 1});
        },
        [&](World& world) {
            world.set_settings({.gravity = {1, -1000}, .sleep = false});
        },
        [&](World& world) {
            world.add_circle({.position = {-15, 10}, .radius = 10, .mass = 0});
        },
        [&](World& world) {
            world.add_circle({.position = {-15, 10}, .radius = 10, .gravity_scale = 0});
        },
        [&](World& world) { world.add_joint({.a = ball, .b = floor, .length = 20}); }};
    int nth = 0;
    for (const auto& act : acts) {
        CAPTURE(nth++);
        for (const bool pauses : {false, true}) {
            World world = shelf.world;
            act(world);
            if (pauses) world.step(0);
            for (int step = 0; step < 10; ++step) world.step(T(1) / 60);
            CHECK(length(world.position(ball) - shelf.world.position(ball)) > T(0.002));
        }
    }
}

TEST_CASE_TEMPLATE("a world that stands still kicks a weightless ball that has been given a kick", T, float, double) {
    Shelf<T> shelf;
    const carom::BodyId floating = shelf.world.add_circle({.position = {-100, 10}, .radius = 10, .gravity_scale = 0});
    REQUIRE(shelf.run(120).substeps == 0);
    carom::CircleBody<T> circle = shelf.world.circle(floating).value();
    circle.kick = 200;
    shelf.world.set_circle(floating, circle);
    shelf.step();
    CHECK(shelf.world.velocity(floating).y > 199);
}
