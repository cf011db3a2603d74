#pragma once

#include "round_pen.hpp"

namespace scenes {

/// A tumbler: 1,000 discs with friction, in a ring of radius 25 that turns at 0.5 radians a second. A larger one turns
/// more slowly, so that spin^2 * radius stays the same share of gravity and the discs never cling to the wall.
template <Engine E> class Drum {
public:
    Stage<E> stage;
    Frames frames{300, 300};

    explicit Drum(const Options& options, const typename E::Options& engine_options = {})
        : stage(options, setup(options), engine_options) {
        const RoundPen drum = pen(options);
        stage.add_ring(drum.radius, 0.5f / std::sqrt(drum.scale));
        for (const Vec place : drum.places())
            stage.add({.position = place, .radius = stage.random.uniform(0.4f, 0.6f)});
    }

    void frame() { stage.step(); }

    [[nodiscard]] Quality quality() const {
        const std::vector<DiscState> discs = stage.states();
        const Overlap overlap = measure_overlap(discs);
        return {{stage.escapes(),
                 {"mean_overlap", overlap.mean},
                 {"worst_overlap", overlap.worst},
                 {"rms_speed", rms_speed(discs)}}};
    }

private:
    static RoundPen pen(const Options& options) { return {options, 25}; }

    static WorldSetup setup(const Options& options) {
        return {.gravity = {0, -10}, .material = {0.3f, 0.3f}, .packed = true, .disc_count = pen(options).count};
    }
};

} // namespace scenes
