// What every scene is made of: an engine, a seeded generator, a box or a ring, and a record of the discs to measure.
//
// A scene is a class template over an Engine, built from (Options, the engine's Options), with:
//   stage        its Stage
//   frames       how many frames to warm up, and how many to time
//   frame()      the game's own work, and one step
//   watch()      optional: takes a measure after each frame, and is not timed
//   quality()    its figures, and their limits
#pragma once

#include "engine.hpp"
#include "quality.hpp"
#include "random.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

namespace scenes {

struct Options {
    std::uint64_t seed = 1;
    double size = 1; ///< Times the standard number of bodies; a fraction is fine.

    /// `count` times the size, and at least `least`.
    [[nodiscard]] int scaled(int count, int least = 1) const { return at_least(count * size, least); }

    /// One side of a square that holds `side` times `side` things at size 1.
    [[nodiscard]] int scaled_side(int side) const { return at_least(side * std::sqrt(size), 2); }

    /// Load grows with a scene, so a larger one has no fixed limit on overlap: it is held to Box2D 3's instead.
    [[nodiscard]] double overlap_limit(double at_size_one) const { return size <= 1 ? at_size_one : no_limit; }

private:
    static int at_least(double count, int least) { return std::max(least, static_cast<int>(std::lround(count))); }
};

struct Frames {
    int warm = 0;
    int timed = 0;
};

struct Box {
    Vec lower{}, upper{};

    /// Standing on y = 0 and centred on x = 0, where floats are densest.
    static Box standing(float width, float height) { return {{-width / 2, 0}, {width / 2, height}}; }
    static Box centred(float width, float height) { return {{-width / 2, -height / 2}, {width / 2, height / 2}}; }

    [[nodiscard]] bool holds(const DiscState& disc) const {
        return disc.x >= lower.x && disc.x <= upper.x && disc.y >= lower.y && disc.y <= upper.y;
    }
};

/// The centre of cell `index` in a row of cells that starts at `edge`.
inline float cell_centre(float edge, float pitch, int index) {
    return edge + mul(pitch, static_cast<float>(index) + 0.5f);
}

/// The length of a row of cells.
inline float row_length(float pitch, int cells) { return mul(pitch, static_cast<float>(cells)); }

template <Engine E> class Stage {
public:
    using Id = typename E::Id;

    struct Body {
        Id id;
        float radius;
        float mass;
    };

    Random random;
    std::vector<Body> bodies; ///< The discs that the figures are taken over.

    Stage(const Options& options, const WorldSetup& setup, const typename E::Options& engine_options)
        : random(options.seed), setup_(setup), engine_options_(engine_options) {
        restart();
    }

    [[nodiscard]] E& engine() { return *engine_; }
    [[nodiscard]] const E& engine() const { return *engine_; }
    [[nodiscard]] std::size_t disc_count() const { return setup_.disc_count; }

    /// Replaces the world with a new, empty one.
    void restart() {
        bodies.clear();
        engine_.emplace(setup_, engine_options_);
    }

    Id add(const Disc& disc) {
        bodies.push_back({engine_->add_disc(disc), disc.radius, disc.mass});
        return bodies.back().id;
    }

    /// The last of `bodies` takes the place of the removed one.
    void remove(std::size_t index) {
        engine_->remove(bodies[index].id);
        bodies[index] = bodies.back();
        bodies.pop_back();
    }

    void add_box(const Box& box, int floor_segments = 1) {
        box_ = box;
        const Vec upper_left{box.lower.x, box.upper.y};
        const Vec lower_right{box.upper.x, box.lower.y};
        const float pitch = (box.upper.x - box.lower.x) / static_cast<float>(floor_segments);
        Vec corner = box.lower;
        for (int segment = 1; segment < floor_segments; ++segment) {
            const Vec next{box.lower.x + row_length(pitch, segment), box.lower.y};
            engine_->add_wall(corner, next);
            corner = next;
        }
        engine_->add_wall(corner, lower_right);
        engine_->add_wall(lower_right, box.upper);
        engine_->add_wall(box.upper, upper_left);
        engine_->add_wall(upper_left, box.lower);
    }

    void add_ring(float radius, float spin) {
        ring_radius_ = radius;
        engine_->add_ring(radius, spin);
    }

    void step() { engine_->step(IgnoreEnters{}); }

    [[nodiscard]] std::vector<DiscState> states() const {
        std::vector<DiscState> discs;
        discs.reserve(bodies.size());
        for (const Body& body : bodies) {
            const Vec position = engine_->position(body.id);
            const Vec velocity = engine_->velocity(body.id);
            discs.push_back({position.x, position.y, length_squared(velocity), body.radius, body.mass});
        }
        return discs;
    }

    /// How many discs are outside the box or the ring, or no longer finite.
    [[nodiscard]] Figure escapes() const {
        const std::vector<DiscState> discs = states();
        const auto escaped = [&](const DiscState& disc) {
            if (ring_radius_ && std::hypot(disc.x, disc.y) > *ring_radius_) return true;
            return !disc.finite() || (box_ && !box_->holds(disc));
        };
        return {"escapes", static_cast<double>(std::count_if(discs.begin(), discs.end(), escaped)), 0};
    }

private:
    WorldSetup setup_;
    typename E::Options engine_options_;
    std::optional<E> engine_;
    std::optional<Box> box_;
    std::optional<float> ring_radius_;
};

template <class Scene>
concept Watched = requires(Scene scene) {
    scene.watch();
};

template <class Scene> void run(Scene& scene, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        scene.frame();
        if constexpr (Watched<Scene>) scene.watch();
    }
}

/// Runs a scene to its end, which is where its limits apply.
template <class Scene> void run(Scene& scene) { run(scene, scene.frames.warm + scene.frames.timed); }

} // namespace scenes
