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
