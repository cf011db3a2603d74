// Circles that joints tie together.

#include "sandbox/scenes/scenes.hpp"

#include <vector>

namespace sandbox {
namespace {

/// A skin of beads on rods, held out from a hub by soft springs.
void add_blob(World& world, Vec center, float radius, Rgb color) {
    constexpr int beads = 24;
    const BodyId hub =
        world.add_circle({.position = center, .radius = 0.2f, .mass = 0.3f, .restitution = 0, .tag = color});
    std::vector<BodyId> skin;
    for (int i = 0; i < beads; ++i) {
        skin.push_back(world.add_circle({.position = center + heading(2 * pi * share(i, beads)) * radius,
                                         .radius = 0.95f * pi * radius / beads,
                                         .mass = 0.1f,
                                         .restitution = 0,
                                         .friction = 0.5f,
                                         .fixed_rotation = true,
                                         .tag = color}));
        world.add_joint({.a = skin.back(), .b = hub, .stiffness = 12, .damping = 0.15f, .tag = color});
    }
    for (std::size_t i = 0; i < beads; ++i) {
        world.add_joint({.a = skin[i], .b = skin[(i + 1) % beads], .tag = color});
        // A spring that skips two beads keeps the skin from folding.
        world.add_joint({.a = skin[i], .b = skin[(i + 3) % beads], .stiffness = 150, .damping = 1, .tag = color});
    }
}

} // namespace

Script newtons_cradle(World& world) {
    world.add_line({.a = {-2.6f, 7}, .b = {2.6f, 7}, .radius = 0.08f});
    for (int i = 0; i < 5; ++i) {
        const Vec hook{static_cast<float>(i - 2), 7};
        const Vec string = heading(-pi / 2 - (i == 0 ? 0.75f : 0)) * 4.5f;
        const BodyId bob = world.add_circle({.position = hook + string, .radius = 0.5f, .tag = rainbow(share(i, 4))});
        world.add_joint({.a = bob, .anchor = hook});
    }
    return {};
}

Script wrecking_chain(World& world) {
    constexpr Vec hook{0, 7.7f};
    const Vec along = heading(pi + 0.5f);
    BodyId previous; // null at first, which ties the first link to the world
    for (int i = 1; i <= 24; ++i) {
        const BodyId link = world.add_circle({.position = hook + along * (5.4f * share(i, 24)),
                                              .radius = 0.09f,
                                              .restitution = 0,
                                              .linear_damping = 1.5f,
                                              .tag = steel});
        world.add_joint({.a = link, .b = previous, .anchor = hook});
        previous = link;
    }
    const BodyId weight = world.add_circle(
        {.position = hook + along * 6.1f, .radius = 0.6f, .mass = 500, .restitution = 0.1f, .tag = steel});
    world.add_joint({.a = weight, .b = previous});

    // A pyramid, whose lowest row lies between two pegs.
    constexpr int rows = 14;
    constexpr float radius = 0.16f;
    const auto place = [](int row, int column) {
        return Vec{0.8f, radius} + heading(pi / 3) * (2 * radius * static_cast<float>(row)) +
               Vec{2 * radius * static_cast<float>(column), 0};
    };
    for (const int column : {-1, rows}) world.add_circle({.position = place(0, column), .radius = radius, .mass = 0});
    for (int row = 0; row < rows; ++row)
        for (int column = 0; column < rows - row; ++column)
            world.add_circle({.position = place(row, column),
                              .radius = radius,
                              .restitution = 0.4f,
                              .friction = 0.4f,
                              .rolling_resistance = 0.03f,
                              .tag = rainbow(share(row, rows - 1))});
    return {};
}

Script bridge(World& world) {
    constexpr int half_span = 20; // planks on each side of the middle one
    for (const float side : {-1.0f, 1.0f}) {
        world.add_chain({{6 * side, 3.3f}, {4.7f * side, 3}, {4.7f * side, 0}}, false, {.radius = 0.05f});
        world.add_line({.a = {4.7f * side, 3}, .b = {4.7f * side, 6.5f}, .radius = 0.07f, .mask = 0}); // a mast
    }
    BodyId previous;
    for (int i = -half_span; i <= half_span; ++i) {
        const float across = share(i, half_span);
        const BodyId plank = world.add_circle({.position = {4.5f * across, 2.3f + 0.65f * across * across},
                                               .radius = 0.11f,
                                               .mass = std::abs(i) == half_span ? 0.0f : 1.0f,
                                               .restitution = 0,
                                               .fixed_rotation = true,
                                               .tag = 0xd9a066});
        if (previous) world.add_joint({.a = plank, .b = previous, .break_force = 15000, .tag = 0xd9a066});
        previous = plank;
        if (i % 4 != 0 || i == 0 || std::abs(i) == half_span) continue;
        const Vec masthead{std::copysign(4.7f, across), 6.5f};
        world.add_joint(
            {.a = plank, .anchor = masthead, .rope = true, .stiffness = 2000, .damping = 20, .break_force = 400});
    }
    return [random = Random(1)](World& w, int step, const Controls&) mutable {
        if (step < 8 * 60 && step % 10 == 0)
            w.add_circle({.position = {random.between(-3, 3), 7.5f},
                          .radius = random.between(0.17f, 0.3f),
                          .mass = 2,
                          .restitution = 0.2f,
                          .friction = 0.3f,
                          .tag = rainbow(random.between(0, 1))});
        if (step == 9 * 60) // more than the deck can bear
            w.add_circle({.position = {-1.5f, 7.2f}, .radius = 0.7f, .mass = 150, .restitution = 0, .tag = steel});
    };
}

Script cloth(World& world) {
    constexpr int columns = 22, rows = 14;
    constexpr float mesh = 0.37f; // the length of a thread
    std::vector<BodyId> knots;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const bool pinned = row == 0 && column % 3 == 0;
            const Rgb color = rainbow(share(column + row, columns + rows - 2));
            // The pins are closer together than the threads are long, so the cloth hangs in folds.
            const Vec place{7.4f * share(column, columns - 1) - 4, 7.3f - mesh * static_cast<float>(row)};
            const BodyId knot = world.add_circle({.position = place,
                                                  .radius = pinned ? 0.1f : 0.06f,
                                                  .mass = pinned ? 0 : 0.02f,
                                                  .restitution = 0,
                                                  .linear_damping = 0.6f,
                                                  .tag = pinned ? ivory : color,
                                                  .group = 1}); // knots pass through each other
            carom::Joint<float> thread{
                .a = knot, .length = mesh, .stiffness = 800, .damping = 0.5f, .break_force = 80, .tag = color};
            const auto tie_to = [&](BodyId other) {
                thread.b = other;
                world.add_joint(thread);
            };
            if (column > 0) tie_to(knots.back());
            if (row > 0) tie_to(knots[knots.size() - columns]);
            knots.push_back(knot);
        }
    }
    return [knots](World& w, int step, const Controls&) {
        for (const BodyId knot : knots) {
            const Vec place = w.position(knot);
            const float gust = std::sin(1.7f * dt * static_cast<float>(step) - 0.7f * place.x + 0.9f * place.y);
            w.apply_force(knot, {0.03f + 0.06f * gust, 0});
        }
    };
}

Script soft_blobs(World& world) {
    world.add_line({.a = {-6, 4.8f}, .b = {-2.4f, 3.4f}, .radius = 0.06f});
    world.add_line({.a = {6, 4.8f}, .b = {3, 3.6f}, .radius = 0.06f});
    world.add_circle({.position = {0.3f, 3}, .radius = 0.45f, .mass = 0});
    add_blob(world, {-4.5f, 6.5f}, 1.1f, coral);
    add_blob(world, {0, 6.6f}, 1.2f, mint);
    add_blob(world, {4.6f, 6.8f}, 0.9f, sky);
    return {};
}

} // namespace sandbox
