// Sets of discs that take the broadphase down each of its paths, and the brute force that judges a search of them.
#pragma once

#include "support/random.hpp"

#include <carom/detail/broadphase/strip_grid.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace test::broadphase {

using carom::Vec2;
using carom::detail::Capsule;
using carom::detail::DiscColumns;
using carom::detail::u32;

enum Scatter { flat, even, wide, one_row, mixed_sizes, far_clusters, crowded_cell, points, scatters };

// One disc in twenty has a negative radius, as a vacant slot does.
template <class T> DiscColumns<T> make_discs(int scatter, Random& random) {
    DiscColumns<T> discs;
    discs.resize(scatter == flat ? 32 : 600 + static_cast<u32>(random.below(8)));
    for (u32 item = 0; item < discs.size(); ++item) {
        Vec2<T> center = random.point<T>(-20, 20);
        T radius = random.uniform<T>(0.5, 1);
        if (scatter == wide) center.x *= 6;
        if (scatter == one_row) center = {center.x * 10, 3};
        if (scatter == mixed_sizes) radius *= item % 3 == 0 ? 4 : T(0.1);
        if (scatter == mixed_sizes && item % 97 == 0) radius = 30;
        if (scatter == far_clusters && item % 5 < 2) center = center + Vec2<T>{5000, -3000};
        if (scatter == crowded_cell && item < 100) center = {1, 1};
        if (scatter == points) radius = 0;
        discs.set(item, {center, item % 20 == 19 ? -1 : radius});
    }
    return discs;
}

// A point, a disc, or a capsule that is level, upright or slanted, and up to several times as long as a cluster.
template <class T> Capsule<T> make_query(Vec2<T> near_point, Random& random) {
    const Vec2<T> middle = near_point + random.point<T>(-1.5, 1.5);
    Vec2<T> arm = random.direction<T>(random.log_uniform(0.5, 100));
    const std::size_t kind = random.below(8);
    if (kind == 0 || kind == 1) arm.x = 0;
    if (kind == 0 || kind == 2) arm.y = 0;
    const T share = random.uniform<T>(-0.2, 1.2);
    return {middle - arm * share, middle + arm * (1 - share), random.chance(0.3) ? 0 : random.log_uniform<T>(0.01, 5)};
}

// The distance between two surfaces, which is negative if they overlap.
template <class T> double gap(const Capsule<T>& first, const Capsule<T>& second) {
    struct Point {
        double x, y;
    };
    const auto to_axis = [](Point p, Point a, Point b) {
        const double x = b.x - a.x, y = b.y - a.y;
        const double along = std::clamp(((p.x - a.x) * x + (p.y - a.y) * y) / (x * x + y * y + 1e-300), 0.0, 1.0);
        const double off_x = p.x - a.x - along * x, off_y = p.y - a.y - along * y;
        return std::sqrt(off_x * off_x + off_y * off_y);
    };
    const auto side = [](Point p, Point a, Point b) { return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x); };
    const Point a{first.a.x, first.a.y}, b{first.b.x, first.b.y}, c{second.a.x, second.a.y}, d{second.b.x, second.b.y};
    const bool crossing = side(a, c, d) * side(b, c, d) < 0 && side(c, a, b) * side(d, a, b) < 0;
    const double between_ends = std::min({to_axis(a, c, d), to_axis(b, c, d), to_axis(c, a, b), to_axis(d, a, b)});
    return (crossing ? 0 : between_ends) - first.radius - second.radius;
}

// Within this gap of touching, rounding decides whether a shape is found.
template <class T> double rounding(const Capsule<T>& query) {
    const double size = std::abs(query.a.x) + std::abs(query.a.y) + std::abs(query.b.x) + std::abs(query.b.y);
    return 16 * std::numeric_limits<T>::epsilon() * (size + 50);
}

// Adds up how searches differ from brute force.
struct Tally {
    u32 required = 0, missed = 0, repeated = 0, unwanted = 0;

    void add(u32 times_found, bool must_find, bool may_find) {
        required += must_find ? 1 : 0;
        missed += must_find && times_found == 0 ? 1 : 0;
        repeated += times_found > 1 ? 1 : 0;
        unwanted += !may_find && times_found > 0 ? 1 : 0;
    }
};

// Fails the test unless the searches were right, and had something to find.
inline void require_clean(const Tally& tally) {
    REQUIRE(tally.missed == 0);
    REQUIRE(tally.repeated == 0);
    REQUIRE(tally.unwanted == 0);
    REQUIRE(tally.required > 0);
}

} // namespace test::broadphase
