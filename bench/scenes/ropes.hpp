#pragma once

#include "rigged_stage.hpp"

namespace scenes {

/// Joints in a game: 100 ropes of 50 rods, each with a load of 100, are let go level above 1,000 loose balls. They hang
/// in bays of ten, five to each side, so that they plough through the balls and meet in the middle. It grows by bays.
template <JointEngine E> class Ropes {
public:
    RiggedStage<E> stage;
    Frames frames{0, 600};

    explicit Ropes(const Options& options, const typename E::Options& engine_options = {})
        : stage(options, setup(options), engine_options) {
        const Box box = Box::standing(row_length(bay_width, bays(options)), 16);
        stage.add_box(box);
        for (int bay = 0; bay < bays(options); ++bay) {
            const float middle = cell_centre(box.lower.x, bay_width, bay);
            add_ropes(middle, -1);
            add_ropes(middle, 1);
            add_balls(middle);
        }
    }

    void frame() { stage.step(); }
    void watch() { stage.watch(); }
    [[nodiscard]] Quality quality() const { return stage.quality(); }

private:
    static constexpr float bay_width = 35;
    static constexpr int ropes_a_side = 5;
    static constexpr int links = 50;
    static constexpr int balls_a_bay = 100;

    static int bays(const Options& options) { return options.scaled(10); }

    static WorldSetup setup(const Options& options) {
        return {.gravity = {0, -10},
                .material = {.restitution = 0},
                .packed = true,
                .typical_radius = 0.09f,
                .disc_count = static_cast<std::size_t>(bays(options) * (2 * ropes_a_side * links + balls_a_bay))};
    }

    /// The ropes point outwards, and each starts a little above the last, so that none falls across another's anchor.
    void add_ropes(float middle, float side) {
        for (int rope = 0; rope < ropes_a_side; ++rope) {
            const Vec anchor{cell_centre(middle, side * 1.5f, rope), cell_centre(10.25f, 0.25f, rope)};
            stage.add_rod_chain(anchor, {side * 0.2f, 0}, links, {.radius = 0.09f, .group = ++groups_}, 100);
        }
    }

    void add_balls(float middle) {
        constexpr int columns = 34;
        for (int ball = 0; ball < balls_a_bay; ++ball) {
            const Vec cell{cell_centre(middle - columns / 2.0f, 1, ball % columns), cell_centre(0, 1, ball / columns)};
            stage.add({.position = cell + stage.random.point({-0.08f, -0.08f}, {0.08f, 0.08f}), .radius = 0.4f});
        }
    }

    std::uint32_t groups_ = 0;
};

} // namespace scenes
