#pragma once

#include "heap.hpp"

namespace scenes {

/// Merge games and sand: the heap falls, with no bounce, and comes to rest.
template <Engine E> class Pile {
public:
    Stage<E> stage;
    Frames frames{0, 600};

    explicit Pile(const Options& options, const typename E::Options& engine_options = {})
        : stage(options, Heap(options).setup(0), engine_options), options_(options) {
        Heap(options).fill(stage);
    }

    void frame() { stage.step(); }

    [[nodiscard]] Quality quality() const {
        const std::vector<DiscState> discs = stage.states();
        const Overlap overlap = measure_overlap(discs);
        return {{stage.escapes(),
                 {"mean_overlap", overlap.mean, options_.overlap_limit(0.023)},
                 {"worst_overlap", overlap.worst, options_.overlap_limit(0.22)},
                 {"rms_speed", rms_speed(discs), 0.01}}};
    }

private:
    Options options_;
};

} // namespace scenes
