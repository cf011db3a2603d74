// A rig sleeps only once it has settled, and whatever would move any part of it wakes all of it.
#include "physics/rigs.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

using namespace test;

namespace {

// Of a spring that rings at 5 Hz under a mass of 1.
constexpr double five_hertz = 100 * pi * pi;

template <class T> int steps_at_rest(PlacedWorld<T>& scene, BodyId bob, double seconds) {
    int count = 0;
    scene.run(seconds, [&] { count += scene.world.asleep(bob) || scene.world.at_rest() ? 1 : 0; });
    return count;
}

// A bob 2 below the origin, which has been left to fall asleep.
template <class T> Tethered add_sleeping_bob(PlacedWorld<T>& scene, BodyId hook = {}) {
    const Tethered hanging = add_tethered(scene, {.position = {0, -2}, .radius = 0.25}, {.b = hook});
    scene.run(5);
    REQUIRE(scene.world.asleep(hanging.bob));
    return hanging;
}

// `edit(hook, joint)` is made to a sleeper that hangs from a static circle, and to one that hangs from a line. Half a
// second later the bob must be at `expected`.
template <class T>
void check_edit_wakes(PlacedWorld<T>& scene, Vec expected, const std::function<void(BodyId, JointId)>& edit) {
    for (const bool from_line : {false, true}) {
        CAPTURE(from_line);
        scene.restart();
        const BodyId hook = from_line ? scene.add_line({.a = {-1, 0}, .b = {1, 0}}) : scene.add_circle(tow_point({}));
        const Tethered hanging = add_sleeping_bob(scene, hook);
        edit(hook, hanging.joint);
        scene.step(frame);
        CHECK_FALSE(scene.world.asleep(hanging.bob));
        scene.run(0.5 - frame);
        CHECK(scene.position(hanging.bob) == near(expected, 0.005));
    }
}

// The bridge spans 10, between two anchors.
template <class T> void check_bridge_sleeps(int links, double sag, double seconds) {
    INFO(links, " links, sag ", sag);
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    BodyId last;
    for (int i = 1; i <= links; ++i) {
        const double across = i / (links + 1.0);
        const Vec place{10 * across, -4 * sag * across * (1 - across)};
        last = add_tethered(scene, {.position = place, .radius = 0.1}, {.b = last}).bob;
    }
    scene.add_joint({.a = last, .anchor = {10, 0}});
    scene.run(seconds);
    CHECK(scene.world.asleep(last));
}

} // namespace

TEST_CASE_TEMPLATE("a spring never sleeps while it rings", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    for (const double gravity_scale : {0.0, 1.0}) {
        for (const double amplitude : {0.2, 0.02}) {
            CAPTURE(gravity_scale);
            CAPTURE(amplitude);
            scene.restart();
            const double sag = gravity_scale * g / five_hertz;
            const Circle ball{.position = {0, -1 - sag - amplitude}, .radius = 0.25, .gravity_scale = gravity_scale};
            const BodyId bob = add_tethered(scene, ball, {.length = 1, .stiffness = five_hertz}).bob;
            CHECK(steps_at_rest(scene, bob, 10) == 0);
            const double excess = scene.position(bob).y + 1 + sag;
            CHECK(std::hypot(excess, scene.speed(bob) / std::sqrt(five_hertz)) == near_relative(amplitude, 0.01));
        }
    }
}

TEST_CASE_TEMPLATE("a pendulum never sleeps while it swings, however slowly it turns back", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (const double rod : {1.0, 30.0}) {
            for (const double degrees : {60.0, 2.0}) {
                CAPTURE(rod);
                CAPTURE(degrees);
                scene.restart();
                const BodyId bob = add_tethered(scene, {.position = hanging_at(rod, degrees * one_degree)}).bob;
                CHECK(steps_at_rest(scene, bob, 15) == 0);
                CHECK(measure_joints(scene).worst_link < 1e-4);
            }
        }
    });
}

TEST_CASE_TEMPLATE("a damped pendulum and a damped spring fall asleep where they hang", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId swung = add_tethered(scene, {.position = {1, 0}, .linear_damping = 2}).bob;
        const Joint spring{.anchor = {3, 0}, .length = 1, .stiffness = five_hertz, .damping = 5};
        const BodyId sprung = add_tethered(scene, {.position = {3, -1.2}}, spring).bob;
        scene.run(15);
        CHECK(scene.world.asleep(swung));
        CHECK(scene.world.asleep(sprung));
        CHECK(scene.world.at_rest());
        CHECK(scene.position(swung) == near_place({0, -1}));
        CHECK(scene.position(sprung) == near({3, -1 - g / five_hertz}, 0.001));
    });
}

TEST_CASE_TEMPLATE("the circles of a rig sleep and wake together, and leave another rig alone", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId hook = scene.add_circle(tow_point({}));
        const BodyId bystander = add_tethered(scene, {.position = {0, -8}}, {.b = hook}).bob;
        std::vector<BodyId> links;
        for (const Vec place : places_in_line(5, hanging_at(1, 0.3))) {
            const Joint rod{.b = links.empty() ? hook : links.back()};
            links.push_back(add_tethered(scene, {.position = place, .radius = 0.1, .linear_damping = 2}, rod).bob);
        }
        const auto sleepers = [&] {
            return std::count_if(links.begin(), links.end(), [&](BodyId link) { return scene.world.asleep(link); });
        };
        int steps_half_asleep = 0;
        scene.run(20, [&] { steps_half_asleep += sleepers() % 5 != 0 ? 1 : 0; });
        CHECK(steps_half_asleep == 0);
        REQUIRE(sleepers() == 5);

        scene.apply_impulse_at(links.back(), {1, 0}, scene.position(links.back()));
        scene.step();
        CHECK(sleepers() == 0);
        CHECK(scene.world.asleep(bystander));
    });
}

TEST_CASE_TEMPLATE("a shot wakes a hanging bob, and rebounds as from one that is awake", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const Vec aim = heading(-45 * one_degree);
        for (const double speed : {10.0, 200.0}) {
            CAPTURE(speed);
            scene.restart();
            const BodyId bob = add_sleeping_bob(scene).bob;
            const BodyId shot = scene.add_circle({.position = scene.position(bob) - aim * (0.5 + 0.021 * speed),
                                                  .radius = 0.25,
                                                  .velocity = aim * speed,
                                                  .gravity_scale = 0});
            scene.run(3 * frame);
            const double speed_when_struck =
                std::sqrt(std::pow(scene.speed(bob), 2) + 2 * g * (scene.position(bob).y + 2));
            CHECK(scene.velocity(shot) == near_velocity(aim * (-speed / 3), speed));
            CHECK(speed_when_struck == near_relative(speed * std::sqrt(8.0) / 3, 1e-4));
            CHECK(measure_joints(scene).worst_link < 0.001);
        }
    });
}

TEST_CASE_TEMPLATE("a sleeping bob follows its hook and its joint when they change", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        check_edit_wakes(scene, {0, -1.8}, [&](BodyId hook, JointId) { scene.set_position(hook, {0, 0.2}); });
        check_edit_wakes(scene, {0, -2.02}, [&](BodyId hook, JointId) { scene.move_to(hook, {0, -0.02}); });
        check_edit_wakes(scene, {0, -1.8}, [&](BodyId, JointId joint) { scene.set_joint_length(joint, 1.8); });
    });
}

TEST_CASE_TEMPLATE("a sleeping bob falls when its hook or its joint goes", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        constexpr Vec fallen{0, -3.25};
        check_edit_wakes(scene, fallen, [&](BodyId hook, JointId) { scene.world.remove(hook); });
        check_edit_wakes(scene, fallen, [&](BodyId hook, JointId) { scene.world.set_active(hook, false); });
        check_edit_wakes(scene, fallen, [&](BodyId, JointId joint) { scene.world.remove_joint(joint); });
    });
}

TEST_CASE_TEMPLATE("a bridge that is built nearly straight soon falls asleep", T, float, double) {
    for (const int links : {1, 10}) {
        for (const double sag : {0.01, 0.05}) check_bridge_sleeps<T>(links, sag, 2);
    }
}

// Straight rods can bear no weight, so the link first creeps down a little.
TEST_CASE_TEMPLATE("a link between two rods that are built straight falls asleep in the end", T, float, double) {
    check_bridge_sleeps<T>(1, 0, 30);
}
