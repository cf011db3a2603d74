#pragma once

#include "pour.hpp"

namespace scenes {

/// Small balls and sand, in pixels: 5,000 balls of radius 3 are poured into a box 300 wide. It grows in width, so that
/// it is as deep at any size, and loses depth only below a quarter of its size.
template <Engine E> class Pit {
public:
    Stage<E> stage;
    Frames frames{0, 300};

    explicit Pit(const Options& options, const typename E::Options& engine_options = {})
        : stage(options, pour(options).setup(), engine_options), options_(options) {
        pour(options).fill(stage);
    }

    void frame() { stage.step(); }

    [[nodiscard]] Quality quality() const {
        const std::vector<DiscState> discs = stage.states();
        const Overlap overlap = measure_overlap(discs);
        return {{stage.escapes(),
                 {"mean_overlap", overlap.mean, options_.overlap_limit(0.026)},
                 {"worst_overlap", overlap.worst, options_.overlap_limit(0.25)},
                 {.name = "height", .value = pour(options_).height(discs), .least = 1.04}}};
    }

private:
    static Pour pour(const Options& options) {
        return {.count = options.scaled(5000),
                .radius = 3,
                .width = static_cast<float>(options.scaled(300, 75)),
                .gravity = 980,
                .material = {0.2f, 0.3f},
                .length_unit = 30};
    }

    Options options_;
};

} // namespace scenes
