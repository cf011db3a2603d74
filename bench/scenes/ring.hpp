#pragma once

#include "round_pen.hpp"

namespace scenes {

/// Bouncing balls: 1,000 elastic discs under gravity, in a ring of radius 40 that turns at 1 radian a second. The ring
/// has no friction, so its turning does no work.
template <Engine E> class Ring {
public:
    Stage<E> stage;
    Frames frames{120, 480};

    explicit Ring(const Options& options, const typename E::Options& engine_options = {})
        : stage(options, {.gravity = {0, -gravity}, .disc_count = pen(options).count}, engine_options),
          radius_(pen(options).radius) {
        constexpr float spin = 1;
        constexpr float speed = 5;
        stage.add_ring(radius_, spin);
        for (const Vec place : pen(options).places())
            stage.add({.position = place, .velocity = stage.random.direction() * speed});
        start_energy_ = energy(stage.states());
    }

    void frame() { stage.step(); }

    [[nodiscard]] Quality quality() const {
        const std::vector<DiscState> discs = stage.states();
        return {{stage.escapes(),
                 {"energy_drift", std::abs(energy(discs) / start_energy_ - 1), 1e-3},
                 {"rms_speed", rms_speed(discs)}}};
    }

private:
    static constexpr float gravity = 10;

    static RoundPen pen(const Options& options) { return {options, 40}; }

    /// Kinetic and potential, with heights taken from the bottom of the ring.
    [[nodiscard]] double energy(const std::vector<DiscState>& discs) const {
        double total = kinetic_energy(discs);
        for (const DiscState& disc : discs) total += disc.mass * gravity * (disc.y + radius_);
        return total;
    }

    float radius_;
    double start_energy_ = 0;
};

} // namespace scenes
