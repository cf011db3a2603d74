// Checks the sensor events of the bullets scene against brute force. Nothing there turns or bounces, so each bullet
// is tested against each sensor once, in closed form, from where the two started.
#pragma once

#include "engine.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

namespace scenes {

/// A straight path, from the start of a frame.
struct Flight {
    Vec origin{};
    Vec velocity{};
    int first_frame = 0;
};

/// A bullet's flight, and the first sensor that the engine said it entered.
struct Shot {
    static constexpr int never = -1;

    Flight flight;
    int enter_frame = never;
    std::uint32_t sensor = 0;
};

struct Crossings {
    int expected = 0; ///< Bullets that surely entered a sensor.
    int missed = 0;   ///< Those of them that were not reported in time.
    int invented = 0; ///< Reports of a sensor that the bullet was surely not in.
};

class CrossingAudit {
public:
    /// `reach` is the sum of a bullet's and a sensor's radii. A pass within `margin` of it may go either way.
    CrossingAudit(double reach, double margin) : reach_(reach), margin_(margin) {}

    /// `end_frame` is the first frame that the bullet did not fly, had it met nothing.
    void check(const Shot& shot, const std::vector<Flight>& sensors, int end_frame) {
        std::optional<double> first;
        for (const Flight& sensor : sensors) {
            const auto entry = first_within(shot.flight, sensor, reach_ - margin_, shot.flight.first_frame, end_frame);
            if (entry && (!first || *entry < *first)) first = entry;
        }
        // An engine that looks for contacts before it moves bodies reports in the following frame.
        constexpr int delay = 1;
        const bool reported = shot.enter_frame != Shot::never;
        if (first) {
            ++crossings_.expected;
            if (!reported || shot.enter_frame > *first + delay) ++crossings_.missed;
        }
        if (reported && !first_within(shot.flight, sensors.at(shot.sensor), reach_ + margin_, shot.enter_frame - delay,
                                      shot.enter_frame + 1)) {
            ++crossings_.invented;
        }
    }

    [[nodiscard]] const Crossings& crossings() const { return crossings_; }

private:
    using Point = carom::Vec2<double>;

    static Point travel_per_frame(const Flight& flight) { return Point{flight.velocity.x, flight.velocity.y} * dt; }

    static Point position_at(const Flight& flight, int frame) {
        return Point{flight.origin.x, flight.origin.y} + travel_per_frame(flight) * (frame - flight.first_frame);
    }

    /// The first time, in frames, from `begin` to `end`, at which the two are within `distance`.
    static std::optional<double> first_within(const Flight& a, const Flight& b, double distance, int begin, int end) {
        const Point offset = position_at(a, begin) - position_at(b, begin);
        if (length_squared(offset) < distance * distance) return begin;
        const Point travel = travel_per_frame(a) - travel_per_frame(b);
        const double miss = cross(offset, travel);
        const double discriminant = length_squared(travel) * distance * distance - miss * miss;
        if (discriminant <= 0) return std::nullopt;
        const double frames = (-dot(offset, travel) - std::sqrt(discriminant)) / length_squared(travel);
        if (frames < 0 || begin + frames >= end) return std::nullopt;
        return begin + frames;
    }

    double reach_;
    double margin_;
    Crossings crossings_;
};

} // namespace scenes
