// Figures that say whether a fast answer is also a right one. They use no engine's own geometry or counters.
#pragma once

#include "engine.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scenes {

inline constexpr double no_limit = std::numeric_limits<double>::infinity();

struct Figure {
    std::string_view name;
    double value = 0;
    double limit = no_limit;
    double least = -no_limit; ///< The limit of a figure that should be high.

    [[nodiscard]] bool holds() const { return value >= least && value <= limit; }
};

struct Quality {
    std::vector<Figure> figures;

    /// The value of a figure. NaN, which fails any check, if the scene has no such figure.
    [[nodiscard]] double operator[](std::string_view name) const {
        for (const Figure& figure : figures) {
            if (figure.name == name) return figure.value;
        }
        return std::numeric_limits<double>::quiet_NaN();
    }

    /// The names of the figures that are past their limits; empty if the scene holds.
    [[nodiscard]] std::string failures() const {
        std::string names;
        for (const Figure& figure : figures) {
            if (!figure.holds()) names.append(names.empty() ? "" : " ").append(figure.name);
        }
        return names;
    }
};

/// A disc as an engine reports it.
struct DiscState {
    double x = 0, y = 0;
    double speed_squared = 0;
    double radius = 0;
    double mass = 0;

    [[nodiscard]] bool finite() const { return std::isfinite(x + y + speed_squared); }
};

/// Of linear motion alone: the scenes that check it have no friction, and so no spin.
inline double kinetic_energy(const std::vector<DiscState>& discs) {
    double energy = 0;
    for (const DiscState& disc : discs) energy += 0.5 * disc.mass * disc.speed_squared;
    return energy;
}

inline double rms_speed(const std::vector<DiscState>& discs) {
    double sum = 0;
    for (const DiscState& disc : discs) sum += disc.speed_squared;
    return discs.empty() ? 0 : std::sqrt(sum / static_cast<double>(discs.size()));
}

inline double top_speed(const std::vector<DiscState>& discs) {
    double top = 0;
    for (const DiscState& disc : discs) top = std::max(top, disc.speed_squared);
    return std::sqrt(top);
}

/// Depth over the smaller radius, among the pairs of discs that overlap.
struct Overlap {
    double mean = 0;
    double worst = 0;
    std::size_t pairs = 0;
};

/// Sorts the discs into strips one unit high. Each pair is found from its larger disc, which has to look no further
/// than its own diameter.
inline Overlap measure_overlap(std::vector<DiscState> discs) {
    // Beyond this, a count of strips would no longer advance in steps of one.
    constexpr double farthest = 1e15;
    const auto lost = [](const DiscState& disc) { return !disc.finite() || std::abs(disc.y) > farthest; };
    discs.erase(std::remove_if(discs.begin(), discs.end(), lost), discs.end());

    using Place = std::pair<long long, double>;
    const auto strip_at = [](double y) { return static_cast<long long>(std::floor(y)); };
    const auto place = [&](const DiscState& disc) { return Place{strip_at(disc.y), disc.x}; };
    const auto before = [&](const DiscState& disc, const Place& other) { return place(disc) < other; };
    std::sort(discs.begin(), discs.end(), [&](const DiscState& a, const DiscState& b) { return before(a, place(b)); });

    Overlap overlap;
    double sum = 0;
    for (auto large = discs.begin(); large != discs.end(); ++large) {
        const double reach = 2 * large->radius;
        for (long long strip = strip_at(large->y - reach); strip <= strip_at(large->y + reach); ++strip) {
            auto other = std::lower_bound(discs.begin(), discs.end(), Place{strip, large->x - reach}, before);
            for (; other != discs.end() && before(*other, Place{strip, large->x + reach}); ++other) {
                if (std::pair(other->radius, other) >= std::pair(large->radius, large)) continue;
                const double distance = std::hypot(other->x - large->x, other->y - large->y);
                const double depth = (large->radius + other->radius - distance) / other->radius;
                if (depth <= 0) continue;
                sum += depth;
                overlap.worst = std::max(overlap.worst, depth);
                ++overlap.pairs;
            }
        }
    }
    if (overlap.pairs > 0) overlap.mean = sum / static_cast<double>(overlap.pairs);
    return overlap;
}

} // namespace scenes
