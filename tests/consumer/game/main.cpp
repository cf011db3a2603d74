#include <carom/carom.hpp>
#include <carom/save.hpp>
#include <carom/svg.hpp>

#include <cmath>
#include <cstdio>

carom::BodyId build_level(carom::World<>& world);

int main() {
    carom::World world;
    const carom::BodyId ball = build_level(world);
    const auto wall = world.cast_circle(world.position(ball), {5, 0}, world.radius(ball));
    if (!wall || std::fabs(wall->fraction - 0.79f) > 1e-3f) return 1;
#if !defined(GAME_ONLY_AIMS)
    int hits = 0;
    world.step(1.0f / 60, [&](const carom::Hit<>&) { ++hits; });

    // It flies 5 in the step: 3.95 to the wall, and 1.05 back.
    const float x = world.position(ball).x;
    std::printf("%d hit, and the ball is at x = %g\n", hits, x);
    return hits == 1 && std::fabs(x - 2.9f) < 1e-3f ? 0 : 1;
#endif
}
