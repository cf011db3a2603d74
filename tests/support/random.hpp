// A seeded generator. The standard distributions differ between standard libraries, so a seed that fails on one
// machine would pass on the next.
#pragma once

#include <carom/carom.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace test {

inline constexpr double pi = 3.14159265358979323846;

// Draw at most once among the arguments of a call: their order of evaluation is the compiler's choice.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    // SplitMix64 (Steele, Lea and Flood, 2014).
    std::uint64_t bits() {
        state_ += 0x9e3779b97f4a7c15U;
        std::uint64_t mixed = (state_ ^ (state_ >> 30U)) * 0xbf58476d1ce4e5b9U;
        mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
        return mixed ^ (mixed >> 31U);
    }

    std::size_t below(std::size_t count) { return static_cast<std::size_t>(bits() % count); }

    bool chance(double probability) { return uniform(0, 1) < probability; }

    template <class T = double> T uniform(double low, double high) {
        return static_cast<T>(low + (high - low) * static_cast<double>(bits() >> 11U) * 0x1p-53);
    }

    // Every order of magnitude between the bounds is equally likely.
    template <class T = double> T log_uniform(double low, double high) {
        return static_cast<T>(low * std::pow(high / low, uniform(0, 1)));
    }

    template <class T = double> carom::Vec2<T> point(double low, double high) {
        return {uniform<T>(low, high), uniform<T>(low, high)};
    }

    template <class T = double> carom::Vec2<T> direction(double length = 1) {
        const double angle = uniform(-pi, pi);
        return {static_cast<T>(length * std::cos(angle)), static_cast<T>(length * std::sin(angle))};
    }

private:
    std::uint64_t state_;
};

} // namespace test
