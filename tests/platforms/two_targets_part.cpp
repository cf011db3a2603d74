// Compiled twice into one program, with different -march flags and different names for PART.
#include "two_targets.hpp"

#include <carom/carom.hpp>

Outcome PART() {
    carom::World world({.gravity = {0, -10}});
    world.add_chain({{0, 20}, {0, 0}, {12, 0}, {12, 20}}, false);
    for (int i = 0; i < 100; ++i) {
        const int x = i % 10 * 110 + i + 60, y = i / 10 * 120 + 100;
        const carom::Vec2<> position{static_cast<float>(x) / 100, static_cast<float>(y) / 100};
        world.add_circle({.position = position, .restitution = 0.5f, .friction = 0.3f});
    }
    for (int frame = 0; frame < 120; ++frame) world.step(1.0f / 60);
    return {carom::simd_backend, world.hash()};
}
