// Things that the player steers.

#include "sandbox/scenes/scenes.hpp"

#include <array>
#include <optional>
#include <vector>

namespace sandbox {
namespace {

constexpr std::uint32_t hero_category = 2, ledge_category = 4;

/// Runs and jumps a circle that has no friction, and so never sticks to a wall.
struct Hero {
    static constexpr float run_speed = 4;     // m/s
    static constexpr float acceleration = 35; // m/s^2
    static constexpr float jump_speed = 9;    // m/s, which rises 1.6 m
    static constexpr float gravity_scale = 2.5f;
    static constexpr float least_ground_normal = 0.7f; // its y: a slope of 45 degrees
    static constexpr int drop_steps = 10;              // long enough to sink into a ledge, which then lets go

    BodyId id;
    bool jump_was_held = false;
    int dropping = 0;

    void steer(World& world, const Controls& controls) {
        Ball body = *world.circle(id);
        std::optional<carom::Touch<float>> ground;
        world.each_contact(id, [&](const carom::Touch<float>& touch) {
            if (touch.normal.y > least_ground_normal) ground = touch;
        });

        // Run along the ground, and at a speed relative to it, so that a lift carries the hero.
        const Vec forward = ground ? -perp(ground->normal) : Vec{1, 0};
        const Vec carried = ground ? world.velocity(ground->other) : Vec{};
        const float lacking = controls.run * run_speed - dot(body.velocity - carried, forward);
        body.velocity += forward * std::clamp(lacking, -acceleration * dt, acceleration * dt);
        // Cancel the part of the weight that would slide it down a slope.
        world.apply_force(id, forward * (-body.mass * gravity_scale * dot(world.settings().gravity, forward)));

        if (ground && controls.jump && !jump_was_held) body.velocity.y = jump_speed + std::max(carried.y, 0.0f);
        jump_was_held = controls.jump;

        dropping = controls.down ? drop_steps : std::max(dropping - 1, 0);
        body.mask = dropping > 0 ? ~ledge_category : ~0U;
        world.set_circle(id, body);
    }
};

} // namespace

Script cart(World& world) {
    std::vector<Vec> hills;
    for (int i = -60; i <= 60; ++i) {
        const float x = share(i, 10);
        hills.push_back({x, 1.6f + 0.3f * std::cos(1.35f * x) + 0.02f * x * x});
    }
    world.add_chain(hills, false, {.radius = 0.05f, .tag = mint});

    const auto add_wheel = [&](Vec place) {
        return world.add_circle(
            {.position = place, .radius = 0.3f, .mass = 2, .restitution = 0, .friction = 1.5f, .tag = steel});
    };
    const std::array wheels{add_wheel({-5.2f, 2.8f}), add_wheel({-3.9f, 2.8f})};
    const BodyId cab =
        world.add_circle({.position = {-4.55f, 3.45f}, .radius = 0.28f, .mass = 1.5f, .restitution = 0, .tag = coral});
    world.add_joint({.a = wheels[0], .b = wheels[1], .tag = coral});
    for (const BodyId wheel : wheels)
        world.add_joint({.a = cab, .b = wheel, .stiffness = 700, .damping = 20, .tag = gold});

    for (int i = 0; i < 12; ++i)
        world.add_circle({.position = {1.2f + 2.4f * share(i, 11), 2.6f},
                          .radius = 0.09f,
                          .mass = 0.05f,
                          .restitution = 0.5f,
                          .rolling_resistance = 0.05f,
                          .tag = rainbow(share(i, 11))});

    // A motor on each wheel tries for a spin with a limited torque. With no key held it is a brake.
    return [wheels](World& w, int, const Controls& controls) {
        constexpr float top_spin = 11, max_torque = 4.5f, torque_per_spin = 3;
        for (const BodyId wheel : wheels) {
            const float lacking = -controls.run * top_spin - w.angular_velocity(wheel);
            w.apply_torque(wheel, std::clamp(torque_per_spin * lacking, -max_torque, max_torque));
        }
    };
}

Script platformer(World& world) {
    world.add_chain({{-6, 0.6f}, {-3, 0.6f}, {-1, 1.7f}, {0.6f, 1.7f}, {2.6f, 0.6f}, {6, 0.6f}}, false,
                    {.radius = 0.05f, .tag = mint});
    const auto add_ledge = [&](Vec middle) {
        return world.add_line({.a = {-0.8f, 0},
                               .b = {0.8f, 0},
                               .radius = 0.05f,
                               .position = middle,
                               .one_way = true,
                               .category = ledge_category,
                               .tag = sky});
    };
    for (const Vec middle : {Vec{-4.8f, 1.9f}, Vec{-4.8f, 3.2f}, Vec{-2.8f, 4.3f}, Vec{-0.4f, 5.3f}, Vec{2, 5.8f}}) {
        add_ledge(middle);
        world.add_circle({.position = middle + Vec{0, 0.6f}, // a coin, which is gone once the hero touches it
                          .radius = 0.14f,
                          .mass = 0,
                          .sensor = true,
                          .remove_on_hit = true,
                          .mask = hero_category,
                          .tag = gold});
    }
    const BodyId lift = add_ledge({4.6f, 0.9f});
    world.set_tag(lift, violet);

    Hero hero{world.add_circle({.position = {-4.8f, 0.95f},
                                .radius = 0.3f,
                                .mass = 5,
                                .restitution = 0,
                                .gravity_scale = Hero::gravity_scale,
                                .fixed_rotation = true,
                                .category = hero_category,
                                .tag = coral})};
    return [=](World& w, int step, const Controls& controls) mutable {
        w.move_to(lift, {4.6f, 3.3f - 2.4f * std::cos(0.8f * dt * static_cast<float>(step))});
        hero.steer(w, controls);
    };
}

} // namespace sandbox
