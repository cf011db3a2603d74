// Geometry by the plainest method, in double, and with none of the library's: the answers to compare it with.
#pragma once

#include "support/near.hpp"

#include <algorithm>
#include <cmath>

namespace test {

using Point = carom::Vec2<double>;

inline double distance(Point p, Point q) { return std::hypot(p.x - q.x, p.y - q.y); }

// Positive if p is to the left of a -> b.
inline double side(Point a, Point b, Point p) { return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x); }

// The first value in [0, end] for which `reached` holds, given that it then holds up to the end.
template <class Predicate> double bisect(double end, Predicate reached) {
    double start = 0;
    for (int i = 0; i < 40; ++i) {
        const double middle = (start + end) / 2;
        (reached(middle) ? end : start) = middle;
    }
    return end;
}

// The points within `radius` of the segment from a to b, which is its core.
struct Shape {
    Point a, b;
    double radius = 0;

    [[nodiscard]] Point closest(Point p) const {
        const Point along = b - a;
        const double squared = along.x * along.x + along.y * along.y;
        if (squared == 0) return a;
        return a + along * std::clamp(((p.x - a.x) * along.x + (p.y - a.y) * along.y) / squared, 0.0, 1.0);
    }

    // Negative inside.
    [[nodiscard]] double gap(Point p) const { return distance(p, closest(p)) - radius; }

    // The outward normal, on the way to p.
    [[nodiscard]] Point normal(Point p) const { return (p - closest(p)) / distance(p, closest(p)); }

    // The distance between the cores, if they do not cross.
    [[nodiscard]] double end_distance(Point from, Point to) const {
        const Shape core{a, b};
        const Shape path{from, to};
        return std::min({core.gap(from), core.gap(to), path.gap(a), path.gap(b)});
    }

    // The least gap of any point from `from` to `to`.
    [[nodiscard]] double gap(Point from, Point to) const {
        const bool crosses = side(a, b, from) * side(a, b, to) < 0 && side(from, to, a) * side(from, to, b) < 0;
        return (crosses ? 0 : end_distance(from, to)) - radius;
    }
};

template <class T> Shape shape_of(const carom::CircleBody<T>& circle) {
    return {widen(circle.position), widen(circle.position), static_cast<double>(circle.radius)};
}

template <class T> Shape shape_of(const carom::LineBody<T>& line) {
    const double cosine = std::cos(static_cast<double>(line.angle));
    const double sine = std::sin(static_cast<double>(line.angle));
    const auto place = [&](Point p) {
        return widen(line.position) + Point{cosine * p.x - sine * p.y, sine * p.x + cosine * p.y};
    };
    const Point a = place(widen(line.a));
    const Point b = place(widen(line.b));
    const Point beyond = line.infinite ? (b - a) * (1e4 / distance(a, b)) : Point{};
    return {a - beyond, b + beyond, static_cast<double>(line.radius)};
}

} // namespace test
