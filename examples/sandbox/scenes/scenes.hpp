// A scene is a function that fills a world. Lengths are in metres, and y points up.
//
// The world arrives with four walls and the gravity that catalogue.cpp gives it. Every other setting is at its default.
// The walls are lossless, so each ball's own restitution and friction decide how it meets them.
#pragma once

#include "sandbox/palette.hpp"
#include "window/math.hpp"

#include <carom/carom.hpp>

#include <functional>

namespace sandbox {

using window::heading;
using window::pi;
using window::Random;
using window::Vec;

using World = carom::World<float>;
using Ball = carom::CircleBody<float>;
using Line = carom::LineBody<float>;
using carom::BodyId;

inline constexpr float dt = window::tick;
inline constexpr Vec room_lower{-6, 0};
inline constexpr Vec room_upper{6, 8};
inline constexpr Vec room_center{0, 4};

/// What the player holds down.
struct Controls {
    float run = 0; // -1 is left, and 1 is right
    bool jump = false;
    bool down = false;

    friend bool operator==(const Controls&, const Controls&) = default;
};

/// What a scene does before each step, if anything. `step` counts from 0. The script is copied along with the world, so
/// whatever it captures by value is rewound too.
using Script = std::function<void(World& world, int step, const Controls& controls)>;

/// `part` over `whole`, for spreading things out and colouring them.
constexpr float share(int part, int whole) { return static_cast<float>(part) / static_cast<float>(whole); }

// piles.cpp
Script ball_pit(World& world);
Script hourglass(World& world);
Script galton_board(World& world);

// machines.cpp
Script marble_run(World& world);
Script seesaw(World& world);
Script turning_rings(World& world);

// rigs.cpp
Script newtons_cradle(World& world);
Script wrecking_chain(World& world);
Script bridge(World& world);
Script cloth(World& world);
Script soft_blobs(World& world);

// characters.cpp
Script cart(World& world);
Script platformer(World& world);

// flight.cpp
Script pool_break(World& world);
Script orbits(World& world);
Script bullets(World& world);

} // namespace sandbox
