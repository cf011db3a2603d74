// What the cases of joints share. A case is a function template over a JointEngine that plays a small scene and returns
// its figures. A change of energy, and a stretch, is a share.
#pragma once

#include "scenes/rigged_stage.hpp"

#include <numbers>

namespace joints {

using scenes::DiscState;
using scenes::Figure;
using scenes::JointEngine;
using scenes::Quality;
using scenes::RiggedStage;
using scenes::rotation;
using scenes::Vec;

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr scenes::WorldSetup weightless{};
inline constexpr scenes::WorldSetup falling{.gravity = {0, -10}};

/// A figure that must be within `tolerance` of `right`.
inline Figure within(std::string_view name, double value, double right, double tolerance) {
    return {.name = name, .value = value, .limit = right + tolerance, .least = right - tolerance};
}

/// Steps the stage and watches its stretch, and after each step calls `look(seconds so far)`.
template <class E, class Look> void play(RiggedStage<E>& stage, double seconds, Look look) {
    for (long frame = 1; frame <= std::lround(seconds * scenes::frames_per_second); ++frame) {
        stage.step();
        stage.watch();
        look(static_cast<double>(frame) / scenes::frames_per_second);
    }
}

template <class E> void play(RiggedStage<E>& stage, double seconds) {
    play(stage, seconds, [](double /*time*/) {});
}

/// Of linear motion, and of height above y = 0 in the gravity of `falling`.
template <class E> double energy(const RiggedStage<E>& stage) {
    const std::vector<DiscState> discs = stage.states();
    double sum = scenes::kinetic_energy(discs);
    for (const DiscState& disc : discs) sum -= falling.gravity.y * disc.mass * disc.y;
    return sum;
}

/// Finds the mean time between the moments at which a value falls through 0.
class PeriodMeter {
public:
    void add(double time, double value) {
        if (previous_ > 0 && value <= 0) falls_.push_back(time + scenes::dt * value / (previous_ - value));
        previous_ = value;
    }

    /// NaN, which fails any check, until there has been a whole period.
    [[nodiscard]] double period() const {
        if (falls_.size() < 2) return std::numeric_limits<double>::quiet_NaN();
        return (falls_.back() - falls_.front()) / static_cast<double>(falls_.size() - 1);
    }

private:
    double previous_ = 0;
    std::vector<double> falls_;
};

} // namespace joints
