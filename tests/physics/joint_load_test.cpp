// A joint reports the force that it bears, and breaks when that passes its limit.
#include "physics/rigs.hpp"

#include <cmath>

using namespace test;

namespace {

struct ShotAtRod {
    Tethered target;
    BodyId shot;
};

// A shot at speed 10 along a rod, which it strikes after 0.055 s. To turn it back takes an impulse of 20.
template <class T> ShotAtRod aim_along_rod(PlacedWorld<T>& scene, double break_force) {
    scene.restart();
    return {add_tethered(scene, {.position = {1, 0}, .radius = 0.25}, {.length = 1, .break_force = break_force}),
            scene.add_circle({.position = {2.05, 0}, .radius = 0.25, .velocity = {-10, 0}})};
}

} // namespace

TEST_CASE_TEMPLATE("each joint of a hanging chain bears the weight below it, awake or asleep", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (const bool rope : {false, true}) {
            CAPTURE(rope);
            scene.restart();
            add_links(scene, places_in_line(3, {0, -1}), 5, {.length = 1, .rope = rope});
            for (const double seconds : {0.1, 5.0}) {
                CAPTURE(seconds);
                scene.run(seconds);
                double mass_below = 7;
                scene.world.each_joint([&](JointId id, const carom::Joint<T>&) {
                    CHECK(scene.tension(id) == near_relative(mass_below * g, 0.001));
                    mass_below -= 1;
                });
            }
        }
    });
}

TEST_CASE_TEMPLATE("a strut's tension is negative, a spring's is its force and a slack rope has none", T, float,
                   double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const Tethered ridge = add_tethered(scene, {.position = {0, 1}}, {.anchor = {-1, 0}});
        const JointId other_strut = scene.add_joint({.a = ridge.bob, .anchor = {1, 0}});
        const JointId slack = scene.add_joint({.a = ridge.bob, .length = 2, .rope = true});
        const Tethered sprung =
            add_tethered(scene, {.position = {3, -1.1}}, {.anchor = {3, 0}, .length = 1, .stiffness = 100});
        scene.run(0.2);
        CHECK(scene.tension(ridge.joint) == near_relative(-g * std::sqrt(0.5), 0.001));
        CHECK(scene.tension(other_strut) == near_relative(-g * std::sqrt(0.5), 0.001));
        CHECK(scene.tension(slack) == 0);
        CHECK(scene.tension(sprung.joint) == near_relative(g, 0.001));
    });
}

TEST_CASE_TEMPLATE("ropes that snap taut, go slack and are struck never have a negative tension", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        scene.add_line(Line::horizontal(-3));
        BodyId last;
        for (const Vec place : places_in_line(6, {0.5, 0.3})) {
            const Circle link{.position = place, .radius = 0.2, .velocity = scene.random.direction() * 5.0};
            last = add_tethered(scene, link, {.b = last, .length = 0.7, .rope = true}).bob;
        }
        Greatest push;
        Greatest pull;
        scene.run(5, [&] {
            scene.world.each_joint([&](JointId id, const carom::Joint<T>&) {
                push.see(-scene.tension(id));
                pull.see(scene.tension(id));
            });
        });
        CHECK(push.value <= 0);
        CHECK(pull.value > g);
        CHECK(!scene.hits.empty());
    });
}

TEST_CASE_TEMPLATE("a pendulum from level pulls with three times its weight at the bottom", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const JointId rod = add_tethered(scene, {.position = {4, 0}, .mass = 2}).joint;
        Greatest tension;
        scene.run(2, [&] { tension.see(scene.tension(rod)); });
        CHECK(tension.value == near_relative(6 * g, 0.005));
    });
}

TEST_CASE_TEMPLATE("a shot's impulse is in the tension of its own step, and of no other", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double dt : {frame, 1.0 / 240, 0.1}) {
            CAPTURE(dt);
            scene.dt = dt;
            const JointId rod = aim_along_rod(scene, 0).target.joint;
            scene.run(0.2, [&] {
                const bool is_struck = scene.time > 0.055 && scene.time - dt < 0.055;
                CHECK(scene.tension(rod) * dt == near(is_struck ? -20 : 0, 0.01));
            });
        }
    });
}

TEST_CASE_TEMPLATE("a joint breaks under a weight just over its limit, whatever the step", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const double own_frame = scene.dt;
        for (const double frames_a_step : {1.0, 0.25, 6.0}) {
            for (const bool rope : {false, true}) {
                CAPTURE(frames_a_step);
                CAPTURE(rope);
                scene.restart();
                scene.dt = frames_a_step * own_frame;
                const Tethered weak = add_tethered(scene, {.position = {0, -1}}, {.rope = rope, .break_force = 9.9});
                const Tethered strong =
                    add_tethered(scene, {.position = {2, -1}}, {.anchor = {2, 0}, .rope = rope, .break_force = 10.1});
                scene.run(60 * own_frame);
                CHECK(scene.position(strong.bob) == near({2, -1}, 1e-4));
                CHECK(scene.position(weak.bob).y < -5);
                CHECK_FALSE(scene.world.joint(weak.joint));
                REQUIRE(scene.breaks.size() == 1);
                CHECK(scene.breaks.front().joint == weak.joint);
                CHECK(scene.breaks.front().a == weak.bob);
                CHECK(scene.breaks.front().b == BodyId{});
                CHECK(scene.breaks.front().time < 1.5 * own_frame);
            }
        }
    });
}

TEST_CASE_TEMPLATE("a shot breaks a weak rod and rebounds from a strong one, whatever the step", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double dt : {frame, 1.0 / 240, 0.1}) {
            CAPTURE(dt);
            scene.dt = dt;

            const ShotAtRod strong = aim_along_rod(scene, 1400);
            scene.run(0.1);
            CHECK(scene.velocity(strong.shot) == near({10, 0}, 0.001));
            CHECK(scene.velocity(strong.target.bob) == near({0, 0}, 0.001));
            CHECK(scene.breaks.size() == 0);

            const ShotAtRod weak = aim_along_rod(scene, 1000);
            scene.run(0.1);
            CHECK(scene.velocity(weak.shot) == near({0, 0}, 0.001));
            CHECK(scene.velocity(weak.target.bob) == near({-10, 0}, 0.001));
            CHECK(scene.world.joint_count() == 0);
            REQUIRE(scene.breaks.size() == 1);
            CHECK(scene.breaks.front().time == near(0.055, 1e-4));
        }
    });
}

TEST_CASE_TEMPLATE("a chain parts at its weak link alone", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId upper = add_links(scene, places_in_line(3, {0, -1}), 1, {.length = 1, .break_force = 100}).back();
        const Tethered load =
            add_tethered(scene, {.position = {0, -4}, .mass = 5}, {.b = upper, .length = 1, .break_force = 45});
        scene.run(1);
        CHECK(scene.position(upper) == near({0, -3}, 0.001));
        CHECK(scene.position(load.bob).y < -8);
        CHECK(scene.world.joint_count() == 3);
        REQUIRE(scene.breaks.size() == 1);
        CHECK(scene.breaks.front().joint == load.joint);
        CHECK(scene.breaks.front().b == upper);
    });
}
