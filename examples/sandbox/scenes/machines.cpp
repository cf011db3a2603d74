// Arcs, hinges and walls that move.

#include "sandbox/scenes/scenes.hpp"

namespace sandbox {
namespace {

/// Three arms that turn freely about their middle. Marbles can wedge a spinner of four against the track.
void add_spinner(World& world, Vec pivot, float reach, Rgb color) {
    const auto tip = [&](float turns) { return window::rotated({0, -reach}, 2 * pi * turns); };
    world.add_chain({tip(0), {0, 0}, tip(1.0f / 3), {0, 0}, tip(2.0f / 3)}, false,
                    {.radius = 0.04f, .position = pivot, .tag = color, .hinge = {.inertia = 0.05f, .damping = 0.4f}});
}

} // namespace

Script marble_run(World& world) {
    // A flat loop crosses itself, so it has two layers that never meet. A marble changes layer at the top.
    constexpr std::uint32_t way_up = 2, way_down = 4;
    constexpr Vec loop{-0.2f, 5.1f};
    constexpr float loop_radius = 1.1f, rail = 0.04f;

    // Each piece shares an end and a tangent with the next, so there is no bump between them.
    world.add_arc({.radius = 3.6f, .from = pi, .sweep = pi / 2}, {.radius = rail, .position = {-2.2f, 7.6f}});
    world.add_line({.a = {-2.2f, 4}, .b = {1.6f, 4}, .radius = rail});
    world.add_arc({loop_radius, -pi / 2, pi / 2}, {.radius = rail, .position = loop, .category = way_up, .tag = gold});
    world.add_arc({loop_radius, 0, pi}, {.radius = rail, .position = loop, .tag = gold});
    world.add_arc({loop_radius, pi, pi / 2}, {.radius = rail, .position = loop, .category = way_down, .tag = gold});
    world.add_arc({.radius = 1.5f, .from = -pi / 2, .sweep = 0.8f}, {.radius = rail, .position = {1.6f, 5.5f}});

    world.add_line({.a = {6, 3.5f}, .b = {-3.6f, 2.4f}, .radius = rail});
    world.add_arc({.radius = 0.9f, .from = pi / 2, .sweep = pi}, {.radius = rail, .position = {-4.4f, 2.2f}});
    world.add_line({.a = {-4.4f, 1.3f}, .b = {4.6f, 0.6f}, .radius = rail});
    add_spinner(world, {0.5f, 1.65f}, 0.62f, mint);
    const BodyId drain = world.add_box({0.55f, 0.2f}, {.position = {5.4f, 0.25f}, .sensor = true, .tag = violet});

    return [=](World& w, int step, const Controls&) {
        if (step % 30 == 0 && w.size() < 100) // the player may have blocked the track
            w.add_circle({.position = {-5.6f, 7.6f},
                          .radius = 0.16f,
                          .restitution = 0.3f,
                          .tag = rainbow(share(step / 30 % 12, 11))});
        w.each_overlap(drain, [&](BodyId marble) { w.remove(marble); });
        w.each_circle([&](BodyId id, Ball marble) {
            const Vec from_loop = marble.position - loop;
            const bool on_the_way_in = from_loop.x < -loop_radius && from_loop.y > -loop_radius;
            const bool at_the_top = from_loop.y > loop_radius / 2 && length(from_loop) < loop_radius;
            if (!on_the_way_in && !at_the_top) return;
            marble.category = at_the_top ? way_down : way_up;
            marble.mask = at_the_top ? ~way_up : ~way_down;
            w.set_circle(id, marble);
        });
    };
}

Script seesaw(World& world) {
    constexpr float tilt = 0.3f; // radians either way, at which an end meets the floor
    world.add_chain({{-0.6f, 0}, {0, 1.1f}, {0.6f, 0}}, false, {.radius = 0.04f});
    world.add_chain({{-3.6f, 0.5f}, {-3.5f, 0}, {3.5f, 0}, {3.6f, 0.5f}}, false,
                    {.radius = 0.08f,
                     .position = {0, 1.2f},
                     .angle = tilt,
                     .friction = 0.5f,
                     .tag = orange,
                     .hinge = {.inertia = 20, .damping = 0.1f, .min_angle = -tilt, .max_angle = tilt}});
    for (int i = 0; i < 6; ++i) {
        const Vec on_plank{-3.25f + 2.2f * share(i, 5), 0.3f};
        world.add_circle({.position = Vec{0, 1.2f} + window::rotated(on_plank, tilt),
                          .radius = 0.22f,
                          .restitution = 0.4f,
                          .rolling_resistance = 0.02f,
                          .tag = rainbow(share(i, 5))});
    }
    world.add_circle({.position = {2.6f, 7.3f}, .radius = 0.6f, .mass = 40, .restitution = 0, .tag = steel});
    add_spinner(world, {-2.6f, 5}, 0.7f, mint);
    add_spinner(world, {-0.4f, 5.8f}, 0.7f, sky);
    return {};
}

Script turning_rings(World& world) {
    for (int i = 0; i < 3; ++i) {
        const float outward = share(i, 2);
        world.add_arc({.radius = 1.7f + 1.8f * outward, .sweep = 2 * pi - 0.8f},
                      {.radius = 0.05f,
                       .position = room_center,
                       .angle = 2 * outward,
                       .angular_velocity = i % 2 == 0 ? 1.1f : -0.8f,
                       .tag = rainbow(1 - 0.4f * outward)});
    }
    const auto add_ball = [](World& w, Random& random) {
        w.add_circle({.position = room_center + random.direction() * random.between(0.3f, 1.4f),
                      .radius = 0.11f,
                      .velocity = random.direction() * 4,
                      .tag = rainbow(random.between(0, 0.6f))});
    };
    Random random(1);
    for (int i = 0; i < 30; ++i) add_ball(world, random);

    // Each ball that gets out and reaches the floor comes back as two.
    return [=](World& w, int, const Controls&) mutable {
        w.each_circle([&](BodyId id, const Ball& ball) {
            if (ball.position.y > 0.3f) return;
            w.remove(id);
            add_ball(w, random);
            if (w.size() < 100) add_ball(w, random);
        });
    };
}

} // namespace sandbox
