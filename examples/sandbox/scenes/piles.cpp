// Many balls in lasting contact.

#include "sandbox/scenes/scenes.hpp"

#include <vector>

namespace sandbox {

Script ball_pit(World& world) {
    Random random(1);
    for (int row = 0; row < 20; ++row) {
        for (int column = 0; column < 46; ++column) {
            const float across = share(column, 45);
            world.add_circle({.position = {11.5f * across - 5.75f, 0.3f + 5 * share(row, 20)},
                              .radius = random.between(0.08f, 0.125f),
                              .velocity = {random.between(-1, 1), 0},
                              .mass = 0.1f,
                              .restitution = 0.3f,
                              .friction = 0.2f,
                              .rolling_resistance = 0.02f,
                              .tag = rainbow(across)});
        }
    }
    // Three hundred times as heavy as the others, and it crushes none of them.
    world.add_circle({.position = {-4.5f, 6.6f},
                      .radius = 0.75f,
                      .velocity = {3.5f, 3},
                      .mass = 30,
                      .restitution = 0.1f,
                      .friction = 0.2f,
                      .rolling_resistance = 0.02f,
                      .tag = ivory});
    return {};
}

Script hourglass(World& world) {
    constexpr float half_height = 3.4f;
    const auto half_width = [](float y) { return 0.19f + 0.82f * (1 - std::cos(1.15f * y)); };

    std::vector<Vec> outline; // up the right side and down the left
    for (const float side : {1.0f, -1.0f}) {
        for (int i = -20; i <= 20; ++i) {
            const float y = side * half_height * share(i, 20);
            outline.push_back({side * half_width(y), y});
        }
    }
    const BodyId glass = world.add_chain(outline, true, {.radius = 0.03f, .position = room_center, .tag = 0x9fd8ff});

    Random random(1);
    for (int row = 8; row < 33; ++row) {
        for (int column = -18; column <= 18; ++column) {
            const Vec place{share(column, 10), share(row, 10)};
            if (std::abs(place.x) > half_width(place.y) - 0.12f) continue;
            world.add_circle({.position = room_center + place,
                              .radius = random.between(0.04f, 0.05f),
                              .mass = 0.01f,
                              .restitution = 0.1f,
                              .friction = 0.15f,
                              .rolling_resistance = 0.02f,
                              .tag = rainbow(share(32 - row, 24))});
        }
    }
    return [glass](World& w, int step, const Controls&) {
        const int half_turns = step / (12 * 60);
        w.rotate_to(glass, pi * static_cast<float>(half_turns), 1.6f);
    };
}

Script galton_board(World& world) {
    constexpr float pitch = 0.44f; // from one peg to the next, and the width of a bin
    for (int row = 0; row < 11; ++row) {
        for (int column = -22 - row % 2; column <= 23; column += 2) {
            const Vec place{pitch * share(column, 2), 7 - 3.3f * share(row, 10)};
            world.add_circle({.position = place, .radius = 0.1f, .mass = 0});
        }
    }
    for (int bin = -12; bin <= 12; ++bin) {
        const float x = pitch * static_cast<float>(bin);
        world.add_line({.a = {x, 0}, .b = {x, 3.3f}, .radius = 0.015f});
    }
    return [random = Random(1)](World& w, int step, const Controls&) mutable {
        constexpr int pouring_steps = 23 * 60;
        if (step >= pouring_steps || step % 3 != 0) return;
        w.add_circle({.position = {random.between(-0.1f, 0.1f), 7.8f},
                      .radius = 0.06f,
                      .velocity = {0, -2},
                      .restitution = 0.5f,
                      .linear_damping = 1.6f,
                      .tag = rainbow(share(step, pouring_steps))});
    };
}

} // namespace sandbox
