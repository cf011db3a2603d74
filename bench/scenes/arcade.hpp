#pragma once

#include "heap.hpp"

namespace scenes {

/// The defaults are the standard scene. Each variant changes one thing that could be a cliff for an engine.
struct ArcadeVariant {
    float restitution = 0.3f;
    float least_radius = 0.4f;
    int floor_segments = 1; ///< At size 1.
    float shot_speed = 40;
    double mean_overlap_limit = 0.031;
};

inline constexpr ArcadeVariant arcade_bouncy{.restitution = 0.9f};
inline constexpr ArcadeVariant arcade_mixed{.least_radius = 0.1f, .mean_overlap_limit = no_limit};
inline constexpr ArcadeVariant arcade_floor{.floor_segments = 1000};
inline constexpr ArcadeVariant arcade_fast{.shot_speed = 300, .mean_overlap_limit = no_limit};

/// A real game, with everything at once: a bouncy heap and a giant, while each frame removes five discs and shoots
/// five more in. The giants and the rate of fire grow with the heap.
template <Engine E> class Arcade {
public:
    Stage<E> stage;
    Frames frames{300, 300};

    explicit Arcade(const Options& options, const typename E::Options& engine_options = {},
                    const ArcadeVariant& variant = {})
        : stage(options, Heap(options).setup(variant.restitution), engine_options), options_(options),
          variant_(variant), heap_(options, variant.least_radius), giants_(options.scaled(1)) {
        const float giant_pitch = (heap_.box.upper.x - heap_.box.lower.x) / static_cast<float>(giants_);
        for (int giant = 0; giant < giants_; ++giant) {
            stage.add(Heap::disc({cell_centre(heap_.box.lower.x, giant_pitch, giant), 70}, 5));
        }
        heap_.fill(stage, variant.floor_segments == 1 ? 1 : options.scaled(variant.floor_segments));
    }

    void frame() {
        ++frame_;
        for (const int due = options_.scaled(5 * frame_, 0); shots_ < due; ++shots_) replace_a_disc();
        stage.step();
    }

    [[nodiscard]] Quality quality() const {
        const Overlap overlap = measure_overlap(stage.states());
        return {{stage.escapes(),
                 {"mean_overlap", overlap.mean, options_.overlap_limit(variant_.mean_overlap_limit)},
                 {"worst_overlap", overlap.worst}}};
    }

private:
    void replace_a_disc() {
        Random& random = stage.random;
        const auto giants = static_cast<std::size_t>(giants_);
        stage.remove(giants + random.index(stage.bodies.size() - giants));

        const Vec position{random.uniform(heap_.box.lower.x + 1, heap_.box.upper.x - 1), 90};
        const Vec velocity{random.uniform(-10, 10), -variant_.shot_speed};
        stage.add(Heap::disc(position, heap_.random_radius(random), velocity));
    }

    Options options_;
    ArcadeVariant variant_;
    Heap heap_;
    int giants_; ///< They come first in the stage's bodies, and are never removed.
    int frame_ = 0;
    int shots_ = 0;
};

} // namespace scenes
