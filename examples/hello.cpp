// The smallest game: a ball falls through a star, collects it, and bounces until it comes to rest.
#include <carom/carom.hpp>

#include <cmath>
#include <cstdio>

enum class Kind { none, star };

int main() {
    carom::World world({.gravity = {0, -10}});
    world.add_line(carom::LineBody<>::horizontal(0));
    const carom::BodyId ball = world.add_circle({.position = {0, 5.5f}, .radius = 0.5f, .restitution = 0.6f});
    world.add_circle({.position = {0, 2}, .radius = 0.3f, .mass = 0, .sensor = true, .tag = Kind::star});

    const float dt = 1.0f / 60;
    int stars = 0;
    int bounces = 0;
    for (int frame = 0; frame < 600; ++frame) {
        // An event's time counts from the start of its step.
        const float now = static_cast<float>(frame) * dt;
        world.step(
            dt,
            [&](const carom::SensorEnter<>& enter) {
                if (enter.sensor_tag != Kind::star) return;
                std::printf("%.3f s  star collected\n", now + enter.time);
                world.remove(enter.sensor); // a callback may change the world
                ++stars;
            },
            [&](const carom::Hit<>& hit) {
                std::printf("%.3f s  hit the floor at %.2f m/s\n", now + hit.time, hit.speed);
                ++bounces;
            });
    }

    const float height = world.position(ball).y;
    std::printf("The ball rests at height %.2f.\n", height);
    return stars == 1 && bounces > 3 && world.at_rest() && std::fabs(height - 0.5f) < 0.01f ? 0 : 1;
}
