#pragma once

#include "stage.hpp"

namespace scenes {

/// Elastic balls: 100 x 100 discs that fly in random directions in a box. It grows both ways.
template <Engine E> class Gas {
public:
    Stage<E> stage;
    Frames frames{60, 240};

    explicit Gas(const Options& options, const typename E::Options& engine_options = {})
        : stage(options, {.disc_count = static_cast<std::size_t>(side(options) * side(options))}, engine_options) {
        constexpr float pitch = 1.6f;
        constexpr float speed = 5;
        const float width = row_length(pitch, side(options));
        const Box box = Box::centred(width, width);
        stage.add_box(box);
        for (int row = 0; row < side(options); ++row) {
            for (int column = 0; column < side(options); ++column) {
                stage.add({.position = {cell_centre(box.lower.x, pitch, column), cell_centre(box.lower.y, pitch, row)},
                           .velocity = stage.random.direction() * speed});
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
    static int side(const Options& options) { return options.scaled_side(100); }

    double start_energy_ = 0;
};

} // namespace scenes
