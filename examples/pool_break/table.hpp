// A nine-foot pool table, in metres, with its middle at the origin.
#pragma once

#include <carom/carom.hpp>

#include <array>
#include <cstddef>
#include <random>
#include <vector>

namespace pool_break {

using Vec = carom::Vec2<>;

inline constexpr Vec half_table{1.27f, 0.635f}; // to the cushions' noses
inline constexpr float cushion_depth = 0.05f;
inline constexpr float ball_radius = 0.0286f;
inline constexpr float pocket_radius = 0.066f;
inline constexpr std::size_t ball_count = 16; // a ball's tag is its number, and 0 is the cue ball

struct Pocket {
    const char* name;
    Vec center;
};

inline constexpr std::array<Pocket, 6> pockets{{
    {"top left", {-1.29f, 0.655f}},
    {"top middle", {0, 0.69f}},
    {"top right", {1.29f, 0.655f}},
    {"bottom left", {-1.29f, -0.655f}},
    {"bottom middle", {0, -0.69f}},
    {"bottom right", {1.29f, -0.655f}},
}};

// Each cushion is a nose between two jaws, which slant back into the pockets.
inline std::vector<std::array<Vec, 4>> cushions() {
    constexpr float corner_gap = 0.088f, middle_gap = 0.07f, middle_throat = 0.056f;
    constexpr float x = half_table.x, y = half_table.y, back = cushion_depth;
    std::vector<std::array<Vec, 4>> all;
    for (const float east : {-1.0f, 1.0f}) {
        for (const float north : {-1.0f, 1.0f}) {
            all.push_back({{{east * middle_throat, north * (y + back)},
                            {east * middle_gap, north * y},
                            {east * (x - corner_gap), north * y},
                            {east * (x - corner_gap + back), north * (y + back)}}});
        }
        all.push_back({{{east * (x + back), corner_gap - back - y},
                        {east * x, corner_gap - y},
                        {east * x, y - corner_gap},
                        {east * (x + back), y - corner_gap + back}}});
    }
    return all;
}

struct Table {
    carom::World<> world;
    std::array<carom::BodyId, ball_count> balls; // by number

    // Racked for eight-ball.
    explicit Table(unsigned seed) {
        for (const auto& cushion : cushions()) world.add_chain(cushion, false, {.restitution = 0.8f});

        // A sensor fires when a ball's edge meets it. One ball radius smaller, it fires when the centre is over the
        // hole.
        for (std::size_t i = 0; i < pockets.size(); ++i) {
            world.add_circle({.position = pockets[i].center,
                              .radius = pocket_radius - ball_radius,
                              .mass = 0,
                              .sensor = true,
                              .tag = i});
        }

        add_ball(0, {-0.7f, 0});
        constexpr std::array<std::size_t, 15> rack{1, 9, 2, 10, 8, 3, 11, 7, 14, 4, 5, 13, 15, 6, 12};
        // No real rack is perfect. In one that is, the blow runs down the two edges and spares the middle.
        constexpr float pitch = 2 * ball_radius + 0.006f;
        std::mt19937 random(seed);
        const auto slip = [&] { return (static_cast<float>(random() % 401) - 200) * 1e-5f; };
        std::size_t next = 0;
        for (int row = 0; row < 5; ++row) {
            for (int across = -row; across <= row; across += 2) {
                const Vec place{0.8660254f * static_cast<float>(row), 0.5f * static_cast<float>(across)};
                add_ball(rack[next++], Vec{half_table.x / 2, 0} + place * pitch + Vec{slip(), slip()});
            }
        }
    }

private:
    void add_ball(std::size_t number, Vec position) {
        balls[number] = world.add_circle({.position = position,
                                          .radius = ball_radius,
                                          .mass = 0.17f,
                                          .restitution = 0.95f,
                                          .linear_damping = 0.2f,
                                          .deceleration = 0.12f,
                                          .tag = number});
    }
};

} // namespace pool_break
