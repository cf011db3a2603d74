#pragma once

#include "stage.hpp"

namespace scenes {

struct GasVariant {
    int side = 100; ///< Discs, at size 1.
    float pitch = 1.6f;
    float speed = 5;
    Frames frames{60, 240};
};

/// About 30,000 discs, which cover 71% of their box. Each is in five or six impacts a step.
inline constexpr GasVariant gas_dense{.side = 173, .pitch = 1.05f, .speed = 20, .frames = {0, 60}};

/// Elastic balls: 100 x 100 discs that fly in random directions in a box. It grows both ways.
template <Engine E> class Gas {
public:
    const int side; ///< Discs.
    const float pitch;
    const Box box;
    Stage<E> stage;
    Frames frames;

    explicit Gas(const Options& options, const typename E::Options& engine_options = {}, const GasVariant& variant = {})
        : side(options.scaled_side(variant.side)), pitch(variant.pitch),
          box(Box::centred(row_length(pitch, side), row_length(pitch, side))),
          stage(options, {.disc_count = static_cast<std::size_t>(side * side)}, engine_options),
          frames(variant.frames) {
        stage.add_box(box);
        for (int row = 0; row < side; ++row) {
            for (int column = 0; column < side; ++column) {
                stage.add({.position = {cell_centre(box.lower.x, pitch, column), cell_centre(box.lower.y, pitch, row)},
                           .velocity = stage.random.direction() * variant.speed});
            }
        }
        start_energy_ = kinetic_energy(stage.states());
    }

    void frame() { stage.step(); }

    [[nodiscard]] Quality quality() const {
        const std::vector<DiscState> discs = stage.states();
        return {{stage.escapes(),
                 {"energy_drift", std::abs(kinetic_energy(discs) / start_energy_ - 1), 1e-4},
                 {"worst_overlap", measure_overlap(discs).worst, 0.01}}};
    }

private:
    double start_energy_ = 0;
};

} // namespace scenes
