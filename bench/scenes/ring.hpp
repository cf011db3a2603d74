#pragma once

#include "round_pen.hpp"

namespace scenes {

struct RingVariant {
    float radius = 32; ///< The discs then start as far apart as those of the gas.
    float gravity = 0;
};

/// The discs fall to three times the speed, and crowd at the bottom, so they have nearly four times the impacts.
inline constexpr RingVariant ring_falling{.radius = 40, .gravity = 10};

/// Bouncing balls: 1,000 discs of the gas, in a ring that turns at 1 radian a second. The ring has no friction, so its
/// turning does no work.
template <Engine E> class Ring {
public:
    Stage<E> stage;
    Frames frames{120, 480};

    explicit Ring(const Options& options, const typename E::Options& engine_options = {}, RingVariant variant = {})
        : stage(options, {.gravity = {0, -variant.gravity}, .disc_count = RoundPen(options, variant.radius).count},
                engine_options),
          pen_(options, variant.radius), gravity_(variant.gravity) {
        constexpr float spin = 1;
        constexpr float speed = 5;
        stage.add_ring(pen_.radius, spin);
        for (const Vec place : pen_.places())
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
    /// Kinetic and potential, with heights taken from the bottom of the ring.
    [[nodiscard]] double energy(const std::vector<DiscState>& discs) const {
        double total = kinetic_energy(discs);
        for (const DiscState& disc : discs) total += disc.mass * gravity_ * (disc.y + pen_.radius);
        return total;
    }

    RoundPen pen_;
    float gravity_;
    double start_energy_ = 0;
};

} // namespace scenes
