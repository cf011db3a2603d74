// Large bodies to put in the gas. None should cost much more than the balls that touch its outline.
#pragma once

#include "gas.hpp"

namespace scenes {

/// Calls `add(a, b)` for lines at 45 degrees from wall to wall, one for every five diagonals of the lattice: 40 at
/// size 1. They run midway between two diagonals, so no ball starts on one.
template <Engine E, class Add> void each_slanted_line(const Gas<E>& gas, Add add) {
    constexpr int every = 5;
    const float half = gas.box.upper.x;
    for (int diagonal = every / 2 - gas.side; diagonal < gas.side - 1; diagonal += every) {
        const float rise = cell_centre(0, gas.pitch, diagonal); // the line is y = x + rise
        const float from = std::max(-half, -half - rise);
        const float to = std::min(half, half - rise);
        add(Vec{from, from + rise}, Vec{to, to + rise});
    }
}

template <Engine E> void add_slanted_segments(Gas<E>& gas) {
    each_slanted_line(gas, [&](Vec a, Vec b) { gas.stage.engine().add_wall(a, b); });
}

template <ShapeEngine E> void add_slanted_lines(Gas<E>& gas) {
    each_slanted_line(gas, [&](Vec a, Vec b) { gas.stage.engine().add_infinite_wall(a, b); });
}

/// Calls `add(centre, direction, size)` for twenty places near the middle. A circle with that size as its radius holds
/// three tenths of the balls.
template <Engine E, class Add> void each_sensor_place(Gas<E>& gas, Add add) {
    for (int sensor = 0; sensor < 20; ++sensor) {
        const Vec centre = gas.stage.random.point(gas.box.lower * 0.375f, gas.box.upper * 0.375f);
        add(centre, gas.stage.random.direction(), mul(gas.box.upper.x, 0.625f));
    }
}

template <Engine E> void add_circle_sensors(Gas<E>& gas) {
    each_sensor_place(gas, [&](Vec centre, Vec /*direction*/, float size) {
        gas.stage.engine().add_disc({.position = centre, .radius = size, .mass = 0, .sensor = true});
    });
}

template <Engine E> void add_drifting_sensors(Gas<E>& gas) {
    each_sensor_place(gas, [&](Vec centre, Vec direction, float size) {
        gas.stage.engine().add_disc(
            {.position = centre, .radius = size, .velocity = direction * 2, .mass = 0, .sensor = true});
    });
}

template <ShapeEngine E> void add_capsule_sensors(Gas<E>& gas) {
    each_sensor_place(gas, [&](Vec centre, Vec direction, float size) {
        const Vec half_axis = direction * mul(size, 0.5f);
        gas.stage.engine().add_capsule_sensor(centre - half_axis, centre + half_axis, mul(size, 0.75f));
    });
}

template <ShapeEngine E> void add_box_sensors(Gas<E>& gas) {
    each_sensor_place(gas, [&](Vec centre, Vec /*direction*/, float size) {
        gas.stage.engine().add_box_sensor(centre, Vec{1, 0.8f} * size, gas.stage.random.uniform(0, 3));
    });
}

} // namespace scenes
