// Walls and lattices, which most scenes are made of.
#pragma once

#include <carom/carom.hpp>

#include <array>
#include <cmath>
#include <cstddef>

namespace test {

// Anticlockwise, from the lower corner.
template <class T> std::array<carom::Vec2<T>, 4> corners(carom::Vec2<T> lower, carom::Vec2<T> upper) {
    return {lower, carom::Vec2<T>{upper.x, lower.y}, upper, carom::Vec2<T>{lower.x, upper.y}};
}

// Four loose segments.
template <class T = double, class World>
void add_box(World& world, carom::Vec2<T> lower, carom::Vec2<T> upper, carom::LineBody<T> wall = {}) {
    const auto points = corners(lower, upper);
    for (std::size_t i = 0; i < points.size(); ++i) {
        wall.a = points[i];
        wall.b = points[(i + 1) % points.size()];
        world.add_line(wall);
    }
}

// False for NaN.
template <class T> bool inside(carom::Vec2<T> point, carom::Vec2<T> lower, carom::Vec2<T> upper) {
    return point.x >= lower.x && point.x <= upper.x && point.y >= lower.y && point.y <= upper.y;
}

inline std::size_t square_side(std::size_t cells) {
    return static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(cells))));
}

// The centre of a cell in a lattice whose lower corner is the origin.
template <class T = double> carom::Vec2<T> lattice(std::size_t cell, std::size_t columns, double pitch) {
    const std::size_t row = cell / columns;
    return {static_cast<T>((static_cast<double>(cell % columns) + 0.5) * pitch),
            static_cast<T>((static_cast<double>(row) + 0.5) * pitch)};
}

template <class T> bool stops_collision(const carom::Joint<T>& joint) {
    return !joint.collide || (joint.stiffness == 0 && !joint.rope);
}

template <class T> std::size_t count_not_finite(const carom::World<T>& world) {
    std::size_t count = 0;
    const auto visit = [&](carom::BodyId, const auto& body) {
        const carom::Vec2<T> sum = body.position + body.velocity;
        if (!std::isfinite(sum.x + sum.y + body.angle + body.angular_velocity)) ++count;
    };
    world.each_circle(visit);
    world.each_line(visit);
    world.each_arc([&](carom::BodyId id, const carom::Arc<T>&, const carom::LineBody<T>& body) { visit(id, body); });
    world.each_joint(
        [&](carom::JointId id, const carom::Joint<T>&) { count += std::isfinite(world.tension(id)) ? 0U : 1U; });
    return count;
}

} // namespace test
