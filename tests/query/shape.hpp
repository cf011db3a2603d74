// Geometry by the plainest method, in double, and with none of the library's: the answers to compare it with.
#pragma once

#include "support/near.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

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

// A part of a circle.
struct Curve {
    Point center{};
    double radius = 0; // 0 if there is none
    double from = 0, sweep = 0;

    [[nodiscard]] Point at(double angle) const { return center + Point{std::cos(angle), std::sin(angle)} * radius; }

    [[nodiscard]] bool spans(Point p) const {
        const double turns = (std::atan2(p.y - center.y, p.x - center.x) - from) / (2 * std::numbers::pi);
        return (turns - std::floor(turns)) * 2 * std::numbers::pi <= sweep;
    }

    // The fractions at which the whole line from p to q is `reach` from the centre, in order.
    [[nodiscard]] std::vector<double> crossings(Point p, Point q, double reach) const {
        const double a = length_squared(q - p);
        const double b = dot(p - center, q - p);
        const double discriminant = b * b - a * (length_squared(p - center) - reach * reach);
        if (reach <= 0 || a == 0 || discriminant < 0) return {};
        return {(-b - std::sqrt(discriminant)) / a, (-b + std::sqrt(discriminant)) / a};
    }
};

// The points within `radius` of its core, which is the segment from a to b, or a curve with those ends.
struct Shape {
    Point a, b;
    double radius = 0;
    Curve curve{};

    [[nodiscard]] bool is_arc() const { return curve.radius > 0; }

    [[nodiscard]] Point closest(Point p) const {
        if (is_arc()) {
            if (curve.spans(p)) return curve.at(std::atan2(p.y - curve.center.y, p.x - curve.center.x));
            return distance(p, a) < distance(p, b) ? a : b;
        }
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
        const Shape core{a, b, 0, curve};
        const Shape path{from, to};
        return std::min({core.gap(from), core.gap(to), path.gap(a), path.gap(b),
                         is_arc() ? core.gap(path.closest(curve.center)) : HUGE_VAL});
    }

    // The least gap of any point from `from` to `to`.
    [[nodiscard]] double gap(Point from, Point to) const {
        bool crosses = !is_arc() && side(a, b, from) * side(a, b, to) < 0 && side(from, to, a) * side(from, to, b) < 0;
        for (const double fraction : curve.crossings(from, to, curve.radius))
            crosses = crosses || (fraction >= 0 && fraction <= 1 && curve.spans(from + (to - from) * fraction));
        return (crosses ? 0 : end_distance(from, to)) - radius;
    }
};

// True if a closed chain of segments winds round p an odd number of times.
template <class Segments> bool encloses(const Segments& segments, Point p) {
    double angle = 0;
    for (const Shape& segment : segments)
        angle += std::atan2(side(p, segment.a, segment.b), dot(segment.a - p, segment.b - p));
    return std::lround(angle / (2 * std::numbers::pi)) % 2 != 0;
}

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

template <class T> Shape shape_of(const carom::Arc<T>& arc, const carom::LineBody<T>& line) {
    const Curve curve{widen(line.position), static_cast<double>(arc.radius),
                      static_cast<double>(line.angle) + static_cast<double>(arc.from),
                      arc.sweep == 0 ? 2 * std::numbers::pi : static_cast<double>(arc.sweep)};
    return {curve.at(curve.from), curve.at(curve.from + curve.sweep), static_cast<double>(line.radius), curve};
}

} // namespace test
