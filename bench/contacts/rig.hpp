// What the cases of lasting contact share. A case is a function template over a ContactEngine that plays a small scene
// and returns its figures. Depths and distances are in radii of the smaller ball.
#pragma once

#include "scenes/stage.hpp"

#include <numbers>
#include <span>

namespace contacts {

using scenes::Box;
using scenes::DiscState;
using scenes::Quality;
using scenes::Stage;
using scenes::Vec;

/// A chain is one smooth wall, which holds the discs that are on its left. `set_spin` turns it about the origin.
template <class E>
concept ContactEngine = scenes::Engine<E> && requires(E engine, typename E::Id id, std::span<const Vec> points) {
    { engine.add_chain(points, /*closed=*/true) } -> std::same_as<typename E::Id>;
    engine.set_spin(id, 1.0f);
    engine.step_by(scenes::dt);
};

inline int frames_in(double seconds) { return static_cast<int>(std::lround(seconds * scenes::frames_per_second)); }

template <class E> void play(Stage<E>& stage, double seconds) {
    for (int frame = 0; frame < frames_in(seconds); ++frame) stage.step();
}

/// The deepest overlap of a disc with another, or with a side of the box. It tries every pair.
inline double deepest_overlap(const std::vector<DiscState>& discs, const Box& box) {
    double deepest = 0;
    for (auto a = discs.begin(); a != discs.end(); ++a) {
        if (!a->finite()) return scenes::no_limit;
        const double to_wall =
            std::min({a->x - box.lower.x, box.upper.x - a->x, a->y - box.lower.y, box.upper.y - a->y});
        deepest = std::max(deepest, 1 - to_wall / a->radius);
        for (auto b = discs.begin(); b != a; ++b) {
            const double depth = a->radius + b->radius - std::hypot(a->x - b->x, a->y - b->y);
            deepest = std::max(deepest, depth / std::min(a->radius, b->radius));
        }
    }
    return deepest;
}

/// Half of a circle about the origin, anticlockwise from the angle `from`.
inline std::vector<Vec> half_circle(float radius, float from, int segments) {
    std::vector<Vec> points;
    for (int corner = 0; corner <= segments; ++corner) {
        const float turn = std::numbers::pi_v<float> * static_cast<float>(corner) / static_cast<float>(segments);
        points.push_back(scenes::rotation(from + turn) * radius);
    }
    return points;
}

} // namespace contacts
