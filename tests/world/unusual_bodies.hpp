// Bodies in which no two numbers are alike and none is its default. Few are exact in binary, so that a rounding would
// show. The sample saves in compat/ hold these, so they must not change.
#pragma once

#include <carom/carom.hpp>

namespace test {

template <class T> carom::CircleBody<T> unusual_circle() {
    return {.position = {1.1F, -2.2F},
            .radius = 0.7F,
            .angle = 0.3F,
            .velocity = {3.3F, 4.4F},
            .angular_velocity = -1.9F,
            .mass = 4.9F,
            .inertia_factor = 0.4F,
            .restitution = 0.6F,
            .friction = 0.35F,
            .rolling_resistance = 0.02F,
            .gravity_scale = -1.3F,
            .linear_damping = 0.15F,
            .angular_damping = 0.45F,
            .deceleration = 0.9F,
            .category = 0x80000002U,
            .mask = 0x7fff00ffU,
            .sense_mask = 0x30U,
            .tag = 0x123456789abcdefU};
}

template <class T> carom::LineBody<T> unusual_line() {
    return {.a = {-1.1F, 0.2F},
            .b = {2.3F, 0.9F},
            .radius = 0.1F,
            .position = {30.7F, -40.3F},
            .angle = 0.6F,
            .velocity = {0.7F, -0.8F},
            .angular_velocity = 1.7F,
            .restitution = 0.3F,
            .friction = 0.55F,
            .surface_speed = -2.1F,
            .category = 0x40000004U,
            .mask = 0xff00ffffU,
            .tag = -77};
}

} // namespace test
