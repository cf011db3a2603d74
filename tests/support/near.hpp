// Comparison within an absolute tolerance, which prints both sides when it fails:
//     CHECK(world.position(ball) == near({2.9, 0}, 0.001));
// NaN is near nothing.
#pragma once

#include <carom/carom.hpp>

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <cstdio>

namespace test {

template <class T> carom::Vec2<double> widen(carom::Vec2<T> v) {
    return {static_cast<double>(v.x), static_cast<double>(v.y)};
}

inline doctest::String describe(double value) {
    std::array<char, 32> text{};
    static_cast<void>(std::snprintf(text.data(), text.size(), "%.9g", value));
    return text.data();
}

inline doctest::String describe(carom::Vec2<double> v) {
    return doctest::String("(") + describe(v.x) + ", " + describe(v.y) + ")";
}

template <class Value> struct Near {
    Value expected;
    double tolerance;
};

inline Near<double> near(double expected, double tolerance) { return {expected, tolerance}; }

// The tolerance is a distance.
template <class T = double> Near<carom::Vec2<double>> near(carom::Vec2<T> expected, double tolerance) {
    return {widen(expected), tolerance};
}

// The tolerance is a fraction of the expected value.
inline Near<double> near_relative(double expected, double fraction) {
    return {expected, std::abs(expected) * fraction};
}

inline bool operator==(double value, const Near<double>& target) {
    return std::abs(value - target.expected) <= target.tolerance;
}

template <class T> bool operator==(carom::Vec2<T> value, const Near<carom::Vec2<double>>& target) {
    const carom::Vec2<double> wide = widen(value);
    return std::hypot(wide.x - target.expected.x, wide.y - target.expected.y) <= target.tolerance;
}

template <class Value> doctest::String toString(const Near<Value>& target) {
    return describe(target.expected) + " within " + describe(target.tolerance);
}

} // namespace test
