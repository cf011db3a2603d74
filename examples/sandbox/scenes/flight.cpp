// Free flight and exact impacts.

#include "sandbox/scenes/scenes.hpp"

#include <vector>

namespace sandbox {

Script pool_break(World& world) {
    world.add_chain({{-5.4f, 1.3f}, {5.4f, 1.3f}, {5.4f, 6.7f}, {-5.4f, 6.7f}}, true,
                    {.radius = 0.12f, .restitution = 0.8f, .tag = 0x23a072});
    std::vector<BodyId> pockets;
    for (const float x : {-5.3f, 0.0f, 5.3f})
        for (const float y : {1.35f, 6.65f})
            pockets.push_back(world.add_circle({.position = {x, y}, .radius = 0.3f, .mass = 0, .sensor = true}));

    // The rack has no gaps: each ball touches its neighbours.
    Ball ball{.radius = 0.2f, .restitution = 0.95f, .deceleration = 0.7f};
    for (int row = 0; row < 5; ++row) {
        for (int i = 0; i <= row; ++i) {
            const Vec offset = heading(pi / 6) * static_cast<float>(row) - Vec{0, static_cast<float>(i)};
            ball.position = Vec{2, 4} + offset * (2 * ball.radius);
            ball.tag = rainbow(share(row + i, 8));
            world.add_circle(ball);
        }
    }
    ball.position = {-3, 4.2f};
    ball.tag = ivory;
    const BodyId cue_ball = world.add_circle(ball);

    return [=](World& w, int step, const Controls&) {
        if (step == 45) w.set_velocity(cue_ball, normalized(Vec{2, 4} - w.position(cue_ball)) * 24);
        for (const BodyId pocket : pockets)
            w.each_overlap(pocket, [&](BodyId potted) {
                if (potted == cue_ball) {
                    w.set_circle(cue_ball, ball); // back on its spot
                } else if (w.circle(potted)) {    // a pocket senses the cushion too
                    w.remove(potted);
                }
            });
    };
}

Script orbits(World& world) {
    constexpr float sun_pull = 14; // m^3/s^2: the constant of gravity times the sun's mass
    world.add_circle({.position = room_center, .radius = 0.55f, .mass = 0, .tag = gold});

    Random random(1);
    for (int lane = 0; lane < 12; ++lane) {
        const float distance = 1.2f + 2.5f * share(lane, 11);
        const int count = 16 + 4 * lane;
        for (int i = 0; i < count; ++i) {
            const Vec outward = heading(2 * pi * share(i, count));
            world.add_circle({.position = room_center + outward * distance,
                              .radius = random.between(0.03f, 0.06f),
                              .velocity = perp(outward) * std::sqrt(sun_pull / distance),
                              .mass = 0.01f,
                              .restitution = 0.3f,
                              .tag = rainbow(share(lane, 11))});
        }
    }
    world.add_circle(
        {.position = {-5.4f, 4}, .radius = 0.2f, .velocity = {0, -1.1f}, .mass = 2, .tag = ivory}); // a comet

    return [](World& w, int, const Controls&) {
        w.each_circle([&](BodyId id, const Ball& ball) {
            if (ball.mass == 0) return;
            // The force lasts for the whole step. Taken from where the ball starts, it would widen every orbit.
            const Vec to_sun = room_center - (ball.position + ball.velocity * (dt / 2));
            const float distance = std::max(length(to_sun), 0.5f);
            w.apply_force(id, to_sun * (ball.mass * sun_pull / (distance * distance * distance)));
        });
    };
}

Script bullets(World& world) {
    std::vector<Vec> corners;
    corners.reserve(6);
    for (int i = 0; i < 6; ++i) corners.push_back(heading(2 * pi * share(i, 6)) * 4.2f);
    world.add_chain(corners, true, {.position = room_center, .tag = ivory}); // walls with no thickness

    // Each bullet flies fifty times its own radius in a step, and needs no flag for that.
    Random random(1);
    for (int i = 0; i < 40; ++i)
        world.add_circle({.position = room_center + heading(2 * pi * share(i, 40)) * 3,
                          .radius = 0.03f,
                          .velocity = random.direction() * 90,
                          .mass = 0.001f,
                          .tag = rainbow(random.between(0, 0.4f))});
    for (int i = 0; i < 5; ++i)
        world.add_circle({.position = room_center + heading(2 * pi * share(i, 5)) * 1.5f,
                          .radius = 0.45f,
                          .tag = rainbow(0.6f + 0.4f * share(i, 4))});
    return {};
}

} // namespace sandbox
