// Seeded walls that are not convex: arcs and filled chains.
#pragma once

#include "support/support.hpp"

namespace test {

// It is within `reach` of the origin, and may travel and turn.
template <class T> carom::LineBody<T> random_wall_fields(Random& random, double reach) {
    return {.radius = random.chance(0.5) ? T{0.25} : 0,
            .position = random.point<T>(-reach, reach),
            .angle = random.uniform<T>(-3, 3),
            .velocity = random.direction<T>(random.chance(0.3) ? 3 : 0),
            .angular_velocity = random.chance(0.3) ? random.uniform<T>(-4, 4) : 0,
            .sensor = random.chance(0.3),
            .active = random.chance(0.95),
            .category = 1U << random.below(3),
            .tag = random.bits()};
}

template <class T> carom::Arc<T> random_arc(Random& random) {
    return {.radius = random.log_uniform<T>(0.4, 6),
            .from = random.uniform<T>(-7, 7),
            .sweep = random.chance(0.25) ? 0 : random.uniform<T>(0.05, 6.25)};
}

// A box, a star that is concave, or a scribble that crosses itself.
template <class T>
carom::BodyId add_random_filled(carom::World<T>& world, Random& random, carom::LineBody<T> like, T scale) {
    if (random.chance(0.25)) return world.add_box(random.point<T>(0.1, 4) * scale, like);
    std::vector<carom::Vec2<T>> points(3 + random.below(40));
    const bool scribbles = points.size() < 20 && random.chance(0.4);
    const double turn = (random.chance(0.5) ? 2 : -2) * pi / static_cast<double>(points.size());
    double angle = 0;
    for (carom::Vec2<T>& point : points) {
        angle += scribbles ? random.uniform(0, 7) : turn;
        point = carom::Vec2<T>{static_cast<T>(std::cos(angle)), static_cast<T>(std::sin(angle))} *
                (random.uniform<T>(2, 5) * scale);
    }
    like.filled = true;
    return world.add_chain(points, true, like);
}

template <class T> void add_random_outlines(carom::World<T>& world, Random& random, std::size_t count, double reach) {
    for (std::size_t nth = 0; nth < count; ++nth) {
        carom::LineBody<T> like = random_wall_fields<T>(random, reach);
        if (nth % 2 == 1) {
            add_random_filled(world, random, like, T(0.6));
            continue;
        }
        like.one_way = random.chance(0.2);
        world.add_arc(random_arc<T>(random), like);
    }
}

} // namespace test
