// A jointed circle follows a line that moves or turns, obeys forces and damping, and can be winched.
#include "physics/rigs.hpp"

#include <cmath>

using namespace test;

namespace {

// The period of a rod of 1 from level, under an acceleration of 10.
constexpr double level_period = 2.34524;

// A line that meets nothing.
Line boom(Line like) {
    like.b = {1, 0};
    like.mask = 0;
    return like;
}

template <class T> double period_of(PlacedWorld<T>& scene, BodyId bob) {
    PeriodMeter meter;
    scene.run(12, [&] { meter.see(scene.time, scene.position(bob).x); });
    return meter.period();
}

// Two circles on a rod, each with a deceleration of 10. Returns the one at the origin.
template <class T> BodyId add_pair_on_table(PlacedWorld<T>& scene, Vec velocity) {
    scene.restart();
    const BodyId rear = scene.add_circle({.position = {-2, 0}, .velocity = velocity, .deceleration = 10});
    return add_tethered(scene, {.velocity = velocity, .deceleration = 10}, {.b = rear}).bob;
}

} // namespace

TEST_CASE_TEMPLATE("a rising line lifts a load by a point of its own frame, and is not slowed", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (const bool rope : {false, true}) {
            CAPTURE(rope);
            scene.restart();
            const BodyId line = scene.add_line(boom({.position = {2, 0}, .angle = pi, .velocity = {0, 5}}));
            const Tethered load =
                add_tethered(scene, {.position = {1, -1}, .mass = 50}, {.b = line, .anchor = {1, 0}, .rope = rope});
            scene.run(2);
            CHECK(scene.position(load.bob) == near({1, 9}, 0.001));
            CHECK(scene.velocity(load.bob) == near({0, 5}, 0.001));
            CHECK(scene.tension(load.joint) == near_relative(50 * g, 0.01));
            CHECK(scene.velocity(line) == near({0, 5}, 1e-5));
        }
    });
}

TEST_CASE_TEMPLATE("a turning line carries a ball round on a rod or a pin", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        constexpr double spin = 2;
        for (const double rod : {1.0, 0.0}) {
            CAPTURE(rod);
            const double orbit = 1 + rod;
            scene.restart();
            const BodyId line = scene.add_line(boom({.angular_velocity = spin}));
            const Tethered ball = add_tethered(scene, {.position = {orbit, 0}, .velocity = {0, spin * orbit}},
                                               {.b = line, .anchor = {1, 0}});
            Greatest miss;
            scene.run(5, [&] { miss.see(length(scene.position(ball.bob) - heading(spin * scene.time) * orbit)); });
            CHECK(miss.value < 0.002);
            CHECK(scene.speed(ball.bob) == near_relative(spin * orbit, 0.002));
            CHECK(scene.tension(ball.joint) == near_relative(spin * spin * orbit, 0.01));
            CHECK(scene.angular_velocity(line) == near(spin, 1e-6));
        }
    });
}

TEST_CASE_TEMPLATE("a rod keeps its length to a line that move_to and rotate_to drive", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId line = scene.add_line(boom({}));
        const BodyId bob = add_tethered(scene, {.position = {1, -1}}, {.b = line, .anchor = {1, 0}}).bob;
        scene.rotate_to(line, 2, 1.3);
        scene.before_step = [&] { scene.move_to(line, {std::sin(2 * scene.time), 0}); };
        Greatest error;
        scene.run(3, [&] {
            const Vec tip = scene.position(line) + heading(scene.angle(line));
            error.see(std::abs(length(scene.position(bob) - tip) - 1));
        });
        CHECK(error.value < 0.001);
        CHECK(scene.angle(line) == near(2, 1e-5));
    });
}

TEST_CASE_TEMPLATE("gravity_scale slows a pendulum, and holds a balloon up on its string", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId bob = add_tethered(scene, {.position = {1, 0}, .radius = 0.1, .gravity_scale = 0.25}).bob;
        const Tethered balloon = add_tethered(scene, {.position = {3, 0.5}, .gravity_scale = -0.5},
                                              {.anchor = {3, 0}, .length = 1, .rope = true});
        CHECK(period_of(scene, bob) == near(2 * level_period, 0.001));
        CHECK(scene.position(balloon.bob) == near({3, 1}, 1e-4));
        CHECK(scene.tension(balloon.joint) == near_relative(g / 2, 0.001));
    });
}

TEST_CASE_TEMPLATE("a steady force swings a bob as gravity would", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const BodyId bob = add_tethered(scene, {.position = {1, 0}, .radius = 0.1, .mass = 3}).bob;
        scene.before_step = [&] { scene.apply_force(bob, {0, -3 * g}); };
        CHECK(period_of(scene, bob) == near(level_period, 0.0002));
        CHECK(rig_energy(scene, g) / (3 * g) == near(0, 0.001));
    });
}

TEST_CASE_TEMPLATE("damping and deceleration slow a whirling ball as they do a free one", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const BodyId damped =
            add_tethered(scene, {.position = {1, 0}, .velocity = {0, 10}, .linear_damping = 0.5, .mask = 0}).bob;
        const BodyId braked =
            add_tethered(scene, {.position = {1, 0}, .velocity = {0, 10}, .deceleration = 2, .mask = 0}).bob;
        CHECK(run_rig(scene, 2, 0).worst_link < 1e-4);
        CHECK(scene.speed(damped) == near_relative(10 * std::exp(-1), 0.01));
        CHECK(scene.speed(braked) == near_relative(6, 0.01));
        scene.run(4);
        CHECK(scene.speed(braked) == near(0, 1e-4));
    });
}

TEST_CASE_TEMPLATE("a load follows a joint that is winched in and out, and stops when it does", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (const bool rope : {false, true}) {
            CAPTURE(rope);
            scene.restart();
            const Tethered load = add_tethered(scene, {.position = {0, -5}, .mass = 100}, {.rope = rope});
            const auto check_winch = [&](double from, double to) {
                CAPTURE(to);
                const double began = scene.time;
                const auto length_now = [&] { return from + (to - from) * (scene.time - began) / 3; };
                Greatest lag;
                scene.run(3, [&] {
                    scene.set_joint_length(load.joint, length_now());
                    lag.see(length(scene.position(load.bob) - Vec{0, -length_now()}));
                });
                scene.run(1);
                CHECK(lag.value < 0.25);
                CHECK(scene.position(load.bob) == near({0, -to}, 0.001));
                CHECK(scene.speed(load.bob) < 0.001);
                CHECK(scene.tension(load.joint) == near_relative(100 * g, 0.001));
            };
            check_winch(5, 2);
            check_winch(2, 5);
        }
    });
}

TEST_CASE_TEMPLATE("a rope that is let out steadily lowers its load at that speed, and bears it", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    for (const double dt : {frame, 0.1}) {
        for (const double speed : {1.0, 5.0}) {
            INFO("dt ", dt, ", speed ", speed);
            scene.restart();
            scene.dt = dt;
            const Tethered load = add_tethered(scene, {.position = {0, -3}}, {.rope = true});
            scene.before_step = [&] { scene.set_joint_length(load.joint, 3 + speed * (scene.time + dt)); };
            scene.run(2);
            scene.run(0.5, [&] {
                CHECK(scene.velocity(load.bob) == near({0, -speed}, 0.01));
                CHECK(scene.tension(load.joint) == near_relative(g, 0.01));
            });
        }
    }
}

TEST_CASE_TEMPLATE("a rope that is let out a long way at once goes slack", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const Tethered load = add_tethered(scene, {.position = {0, -3}}, {.rope = true});
        scene.run(0.2);
        scene.set_joint_length(load.joint, 8);
        scene.run(0.5, [&] { CHECK(scene.tension(load.joint) == 0); });
        CHECK(scene.velocity(load.bob) == near({0, -g / 2}, 0.001));
        CHECK(scene.position(load.bob) == near({0, -3 - g / 8}, 0.001));
    });
}

TEST_CASE_TEMPLATE("deceleration holds joined circles against a weaker force, and they sleep", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const BodyId pushed = add_pair_on_table(scene, {});
        scene.before_step = [&] { scene.apply_force(pushed, {9, 0}); };
        scene.run(3);
        CHECK(scene.position(pushed) == near({0, 0}, 0.001));

        scene.restart();
        const BodyId sprung =
            add_tethered(scene, {.position = {1.5, 0}, .deceleration = 10}, {.length = 1, .stiffness = 10}).bob;
        scene.run(3);
        CHECK(scene.position(sprung) == near({1.5, 0}, 0.001));
        CHECK(scene.world.asleep(sprung));
    });
}

TEST_CASE_TEMPLATE("joined circles on a table break away under a push that is over their friction", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const BodyId pushed = add_pair_on_table(scene, {});
        scene.before_step = [&] { scene.apply_force(pushed, {30, 0}); };
        scene.run(2);
        CHECK(scene.velocity(pushed) == near({10, 0}, 0.1));
    });
}

TEST_CASE_TEMPLATE("joined circles that slide freely on a table stop as a lone ball does", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const BodyId thrown = add_pair_on_table(scene, {6, 8});
        scene.run(0.5);
        CHECK(scene.velocity(thrown) == near({3, 4}, 0.025));
        scene.run(2.5);
        CHECK(scene.position(thrown) == near({3, 4}, 0.025));
        CHECK(scene.world.asleep(thrown));
    });
}
