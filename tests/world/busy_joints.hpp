// The joints and drags of a busy world.
#pragma once

#include "support/support.hpp"

#include <utility>
#include <vector>

namespace test {

// Ties a circle to a body beside it, or else to the world.
template <class T> carom::Joint<T> joint_beside(const carom::World<T>& world, carom::BodyId circle, Random& random) {
    const carom::Vec2<T> spot = world.position(circle) + random.direction<T>(1.5);
    const auto neighbour = world.nearest(spot, 1, {.ignore = circle, .sensors = true});
    carom::Joint<T> joint{.a = circle,
                          .anchor = spot,
                          .rope = random.chance(0.4),
                          .stiffness = random.chance(0.3) ? random.log_uniform<T>(5, 5000) : 0,
                          .damping = random.chance(0.5) ? T{2} : 0,
                          .break_force = random.chance(0.4) ? random.log_uniform<T>(20, 2000) : 0,
                          .collide = random.chance(0.7),
                          .tag = random.bits()};
    // The origin of a long line may be a long way off.
    if (!neighbour || length(world.position(neighbour->body) - spot) > 4) return joint;
    joint.b = neighbour->body;
    joint.anchor = random.point<T>(-1, 1);
    return joint;
}

// Ties, drags, winches, softens or frees a body. A line has only its joints edited.
template <class T> void edit_joints_of(carom::World<T>& world, carom::BodyId body, Random& random) {
    std::vector<carom::JointId> joints;
    world.each_joint(body, [&](carom::JointId id, const auto&) { joints.push_back(id); });
    const carom::Vec2<T> target = world.position(body) + random.direction<T>(2);
    if (random.chance(0.3)) {
        world.drag_to(body, target, random.log_uniform<T>(10, 1000));
    } else if (!joints.empty() && random.chance(0.7)) {
        const carom::JointId id = joints[random.below(joints.size())];
        carom::Joint<T> joint = world.joint(id).value();
        joint.length *= random.uniform<T>(0.8, 1.1);
        if (random.chance(0.3)) joint.stiffness = joint.stiffness > 0 ? 0 : 200;
        random.chance(0.4) ? world.remove_joint(id) : world.set_joint(id, joint);
    } else if (world.circle(body)) {
        world.add_joint(joint_beside(world, body, random));
    }
}

// The states of joints that last from one step to the next.
struct Rigging {
    carom::BodyId lamp;  // it is asleep, below a rod and a spring
    carom::BodyId bob;   // it swings, on a rod that hangs from a pinned circle
    carom::JointId cord; // the lamp's rod, which can break
};

// It takes up 4 to each side of `at`, and 3 below. The world needs a gravity of 10, and is stepped.
template <class T> Rigging add_rigging(carom::World<T>& world, carom::Vec2<T> at) {
    using Offset = carom::Vec2<T>;
    const carom::BodyId hook = world.add_circle({.position = at + Offset{-3, -1}, .radius = 0.25});
    const carom::BodyId lamp = world.add_circle({.position = at + Offset{-3, -2}, .radius = 0.25});
    const carom::BodyId hub = world.add_circle({.position = at + Offset{1, 0}, .radius = 0.25});
    const carom::BodyId bob = world.add_circle({.position = at + Offset{3, -1}, .radius = 0.25});
    world.add_joint({.a = hook, .anchor = at - Offset{3, 0}, .stiffness = 200, .damping = 40});
    const carom::JointId cord = world.add_joint({.a = lamp, .b = hook, .break_force = 100, .tag = 7});
    world.add_joint({.a = hub, .anchor = world.position(hub), .break_force = 1000});
    world.add_joint({.a = bob, .b = hub});
    for (int step = 0; step < 600 && !world.asleep(lamp); ++step) world.step(T{1} / 60);
    REQUIRE((world.asleep(lamp) && !world.asleep(bob)));
    REQUIRE(world.tension(cord) == near(10, 0.1));
    return {lamp, bob, cord};
}

// Calls `visit(world)` before each step of a rigging. Before some steps a drag is pending, and in the last a force
// tears the lamp off. The steps are short, so that the break is spread over several.
template <class T, class Visit> void each_rigging_frame(const Visit& visit) {
    carom::World<T> world({.gravity = {0, -10}});
    const Rigging rigging = add_rigging<T>(world, {});
    for (int step = 0; step < 24; ++step) {
        CAPTURE(step);
        if (step % 4 == 1) world.drag_to(rigging.bob, {0, -2}, 30);
        if (step >= 12) world.apply_force(rigging.lamp, {0, -500});
        if (step < 12) REQUIRE(world.asleep(rigging.lamp));
        visit(std::as_const(world));
        world.step(T{1} / 150);
    }
    REQUIRE_FALSE(world.joint(rigging.cord));
}

} // namespace test
