#pragma once

#include "heap.hpp"

namespace scenes {

/// One extreme impact: a ball of 100 times the mass, at speed 300, into a heap of 1,000 at restitution 0.9. The heap
/// settles during the warm-up, and the figure of interest is the worst step after it.
template <Engine E> class Impact {
public:
    Stage<E> stage;
    Frames frames{600, 60};

    explicit Impact(const Options& options, const typename E::Options& engine_options = {})
        : stage(options, heap(options).setup(0.9f), engine_options) {
        heap(options).fill(stage);
    }

    void frame() {
        if (frame_++ == frames.warm) stage.add({.position = {0, 90}, .velocity = {0, -300}, .mass = 100, .fast = true});
        stage.step();
    }

    [[nodiscard]] Quality quality() const {
        return {{stage.escapes(), {"worst_overlap", measure_overlap(stage.states()).worst}}};
    }

private:
    static Heap heap(const Options& options) { return Heap({.size = options.size / 10}); }

    int frame_ = 0;
};

} // namespace scenes
