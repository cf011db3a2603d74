// Pushes that turn a body, the angle to draw it at, and forces that depend on where it is.
#include "support/placed_world.hpp"

#include <algorithm>
#include <cmath>

using namespace test;

namespace {

// Takes a step, and checks that the angle to draw runs evenly from where the body was to where it is.
template <class T> void step_and_check_drawn_angle(PlacedWorld<T>& scene, BodyId id) {
    const double before = scene.angle(id);
    scene.step();
    const double after = scene.angle(id);
    const double rounding = 1e-5 * (1 + std::abs(after));
    CHECK(scene.interpolated_angle(id, 0) == near(before, rounding));
    CHECK(scene.interpolated_angle(id, 0.25) == near(std::lerp(before, after, 0.25), rounding));
    CHECK(scene.interpolated_angle(id, 1) == after);
}

// A circle or a hinged line at (1, 2), with a moment of inertia of 0.25.
template <class T> BodyId start_with_rotor(PlacedWorld<T>& scene, bool hinged) {
    scene.restart();
    if (hinged) return scene.add_line({.b = {2, 0}, .position = {1, 2}, .angle = 0.3, .hinge = {.inertia = 0.25}});
    return scene.add_circle({.position = {1, 2}, .angle = 0.3, .mass = 2.5, .inertia_factor = 0.4});
}

} // namespace

TEST_CASE_TEMPLATE("torques add up, and last for the next real step, however long it is", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const bool hinged : {false, true}) {
            for (const double seconds : {frame, 0.001, 0.5}) {
                INFO("hinged ", hinged, ", a step of ", seconds);
                const BodyId rotor = start_with_rotor(scene, hinged);
                scene.run(1);
                REQUIRE(scene.world.asleep(rotor));
                CHECK(scene.apply_torque(rotor, 3));
                CHECK(scene.apply_torque(rotor, -1));
                scene.step(0);
                CHECK(scene.angular_velocity(rotor) == 0);
                scene.step(seconds);
                CHECK(scene.angular_velocity(rotor) == near_relative(8 * seconds, 1e-4));
                scene.step();
                CHECK(scene.angular_velocity(rotor) == near_relative(8 * seconds, 1e-4));
                CHECK(scene.position(rotor) == near({1, 2}, 1e-5));
            }
        }
    });
}

TEST_CASE_TEMPLATE("a steady torque turns a body through half its acceleration times the time squared", T, float,
                   double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const bool hinged : {false, true}) {
            CAPTURE(hinged);
            const BodyId rotor = start_with_rotor(scene, hinged);
            scene.before_step = [&scene, rotor] { scene.apply_torque(rotor, -1); };
            scene.run(2);
            CHECK(scene.angular_velocity(rotor) == near_relative(-8, 1e-4));
            CHECK(scene.angle(rotor) - 0.3 == near_relative(-8, 0.01));
        }
    });
}

TEST_CASE_TEMPLATE("an impulse at a point spins a body at once, and moves a circle but no pivot", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        constexpr Vec impulse{1, 3};
        for (const bool hinged : {false, true}) {
            for (const Vec arm : {Vec{}, Vec{0.5, 0}, Vec{-1.5, 0.5}, impulse}) {
                INFO("hinged ", hinged, ", arm ", arm);
                const BodyId rotor = start_with_rotor(scene, hinged);
                scene.run(1);
                CHECK(scene.apply_impulse_at(rotor, impulse, Vec{1, 2} + arm));
                const Vec velocity = hinged ? Vec{} : impulse / 2.5;
                const double spin = cross(arm, impulse) / 0.25;
                CHECK(scene.velocity(rotor) == near(velocity, 1e-5));
                CHECK(scene.angular_velocity(rotor) == near(spin, 1e-4));
                scene.run(0.5);
                CHECK(scene.position(rotor) == near(Vec{1, 2} + velocity * 0.5, 1e-4));
                CHECK(scene.angle(rotor) == near(0.3 + spin * 0.5, 1e-3));
            }
        }
    });
}

TEST_CASE_TEMPLATE("a twist on a body with no mass, or on an inactive one, does nothing and is no error", T, float,
                   double) {
    Fixture<T> f;
    auto& world = f.world;
    const auto bodies = {world.add_circle({.mass = 0}),
                         world.add_circle({.position = {0, 5}, .angular_velocity = 1, .mass = 0}),
                         world.add_line({.b = {1, 0}}),
                         world.add_arc({}),
                         world.add_box({1, 1}),
                         world.add_circle({.position = {9, 0}, .active = false}),
                         world.add_line({.b = {1, 0}, .active = false, .hinge = {.inertia = 1}})};
    carom::World<T> untouched = world;
    for (const BodyId id : bodies) {
        CHECK(world.apply_torque(id, 5));
        CHECK(world.apply_impulse_at(id, {1, 2}, {3, 0}));
    }
    CHECK(world.hash() == untouched.hash());

    // Nothing was kept for later either.
    for (carom::World<T>* const each : {&world, &untouched}) {
        for (const BodyId id : bodies) each->set_active(id, true);
        each->step(0.25);
    }
    CHECK(world.hash() == untouched.hash());
    CHECK(f.errors.count() == 0);
}

TEST_CASE_TEMPLATE("no push changes the spin of a circle with fixed rotation", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const BodyId ball = scene.add_circle({.angular_velocity = 2, .fixed_rotation = true});
        CHECK(scene.apply_torque(ball, 5));
        CHECK(scene.apply_impulse_at(ball, {0, 3}, {0.5, 0}));
        scene.step();
        CHECK(scene.angular_velocity(ball) == 2);
        CHECK(scene.velocity(ball) == near({0, 3}, 1e-5));
    });
}

TEST_CASE_TEMPLATE("a torque rolls a ball along a rough floor, and makes it skid on a smoother one", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const auto after_two_seconds = [&](double friction) {
            scene.restart();
            scene.add_line(Line::horizontal(0, {.restitution = 0, .friction = friction}));
            const BodyId wheel = scene.add_circle({.position = {0, 0.5}});
            scene.run(4);
            CHECK(scene.world.asleep(wheel));
            scene.before_step = [&scene, wheel] { scene.apply_torque(wheel, -1.5); };
            scene.run(2);
            return scene.circle(wheel);
        };
        // Rolling, acceleration = torque / (1.5 * mass * radius).
        const Circle rolling = after_two_seconds(1);
        CHECK(rolling.velocity.x == near_relative(4, 0.01));
        CHECK(rolling.angular_velocity == near_relative(-8, 0.01));
        CHECK(rolling.position.x == near_relative(4, 0.02));

        // Skidding, the floor pushes with a force of 1, which takes back a third of the torque.
        const Circle skidding = after_two_seconds(0.1);
        CHECK(skidding.velocity.x == near_relative(2, 0.01));
        CHECK(skidding.angular_velocity == near_relative(-16, 0.01));
    });
}

TEST_CASE_TEMPLATE("the angle to draw runs evenly through the last step, and is not wrapped", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double spin : {0, 6, -600}) {
            CAPTURE(spin);
            scene.restart();
            const Line line{.b = {1, 0}, .position = {0, 5}, .angle = 3, .angular_velocity = spin};
            Line hinged = line;
            hinged.hinge = {.inertia = 1, .damping = 1};
            const auto bodies = {
                scene.add_circle({.angle = 3, .angular_velocity = spin, .angular_damping = 1}),
                scene.add_circle({.position = {5, 0}, .angle = 3, .angular_velocity = spin, .mass = 0}),
                scene.add_line(line),
                scene.add_line(hinged),
                scene.add_chain({{0, 0}, {1, 0}, {1, 1}}, false, line),
                scene.add_arc({.sweep = 1}, line)};
            for (const BodyId id : bodies) CHECK(scene.interpolated_angle(id, 0) == 3);
            for (const BodyId id : bodies) step_and_check_drawn_angle(scene, id);
        }
    });
}

TEST_CASE_TEMPLATE("the angle to draw follows a stroke of rotate_to, and stays where it ends", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const carom::Hinge<double>& hinge : {carom::Hinge<double>{}, {.inertia = 1, .max_torque = 3000}}) {
            CAPTURE(hinge.inertia);
            scene.restart();
            const BodyId flipper = scene.add_line(plank(hinge));
            scene.rotate_to(flipper, 1, 25); // which arrives in the middle of a step
            for (int i = 0; i < 20; ++i) step_and_check_drawn_angle(scene, flipper);
            CHECK(scene.interpolated_angle(flipper, 0) == near(1, 0.001));
        }
    });
}

TEST_CASE_TEMPLATE("a body is not drawn turning toward an angle that was set", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const auto bodies = {scene.add_circle({.position = {0, 5}, .angular_velocity = 6}),
                             scene.add_line({.b = {1, 0}, .angular_velocity = 6}),
                             scene.add_line({.b = {1, 0}, .angular_velocity = 6, .hinge = {.inertia = 1}})};
        for (const BodyId id : bodies) {
            scene.step();
            scene.set_angle(id, -2);
            for (const double alpha : {0.0, 0.5, 1.0}) CHECK(scene.interpolated_angle(id, alpha) == -2);
            step_and_check_drawn_angle(scene, id);
        }
    });
}

TEST_CASE_TEMPLATE("the angle to draw follows a ball that lands, rolls and falls asleep", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        scene.add_line(Line::horizontal(0, {.restitution = 0.4, .friction = 1}));
        const BodyId ball = scene.add_circle({.position = {0, 1}, .velocity = {3, 0}, .rolling_resistance = 0.3});
        while (!scene.world.asleep(ball) && scene.time < 10) step_and_check_drawn_angle(scene, ball);
        scene.step();
        CHECK(scene.world.asleep(ball));
        CHECK(scene.angle(ball) < -1);
        CHECK(scene.interpolated_angle(ball, 0) == scene.angle(ball));
    });
}

TEST_CASE_TEMPLATE("a force that is worked out half a step ahead keeps an orbit and a spring steady", T, float,
                   double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        constexpr double speed = 2 * pi * 200 / 10; // a turn in 10 s
        const BodyId moon = scene.add_circle({.position = {200, 0}, .radius = 5, .velocity = {0, speed}});
        const BodyId bob = scene.add_circle({.position = {50, 0}, .radius = 5});
        const auto halfway = [&](BodyId id) { return scene.position(id) + scene.velocity(id) * (frame / 2); };
        scene.before_step = [&] {
            scene.apply_force(moon, halfway(moon) * (-speed * speed * 200 / std::pow(length(halfway(moon)), 3)));
            scene.apply_force(bob, halfway(bob) * (-4 * pi * pi)); // a swing a second
        };
        scene.run(59);
        double amplitude = 0;
        scene.run(1, [&] { amplitude = std::max(amplitude, length(scene.position(bob))); });
        CHECK(length(scene.position(moon)) == near(200, 0.2));
        CHECK(amplitude == near(50, 0.2));
    });
}
