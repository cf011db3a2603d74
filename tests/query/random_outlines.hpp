// Seeded walls that are not convex.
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

template <class T> void add_random_outlines(carom::World<T>& world, Random& random, std::size_t count, double reach) {
    for (std::size_t nth = 0; nth < count; ++nth) {
        carom::LineBody<T> like = random_wall_fields<T>(random, reach);
        like.one_way = random.chance(0.2);
        world.add_arc(random_arc<T>(random), like);
    }
}

} // namespace test
