// What a hostile scene is played on.
#pragma once

#include "support/compiled_worlds.hpp"
#include "support/layout.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace hostile {

// One playing of a scene: its world, and sums over all its steps.
template <class T> struct Run {
    carom::World<T> world;
    test::Random random{1};
    std::optional<T> box_side; // the walls stand at 0 and here
    std::uint64_t pairs_refused = 0;
    std::uint64_t impacts_over_budget = 0;
    std::uint64_t bodies_out_of_range = 0;
    std::uint64_t errors = 0;
    std::uint32_t most_joints = 0; // in any one step
    std::uint32_t most_softened = 0;

    Run() { set_gravity(0); }
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    void set_gravity(T downward) {
        world.set_settings(
            {.gravity = {0, -downward},
             .on_error = [](const carom::Error& error) { ++*static_cast<std::uint64_t*>(error.context); },
             .error_context = &errors});
    }

    void step(int count, double dt = 1.0 / 60) {
        for (int i = 0; i < count; ++i) {
            const carom::StepStats stats = world.step(static_cast<T>(dt));
            pairs_refused += stats.pairs_refused;
            impacts_over_budget += stats.impacts_over_budget;
            bodies_out_of_range += stats.bodies_out_of_range;
            most_joints = std::max(most_joints, stats.joints);
            most_softened = std::max(most_softened, stats.joints_softened);
        }
    }

    // Copies of `ball` on a square lattice at `ball.position`, moving in random directions. Returns its side.
    T add_crowd(std::size_t count, carom::CircleBody<T> ball, double pitch, double speed) {
        const std::size_t columns = test::square_side(count);
        const carom::Vec2<T> corner = ball.position;
        for (std::size_t i = 0; i < count; ++i) {
            ball.position = corner + test::lattice<T>(i, columns, pitch);
            ball.velocity = random.direction<T>(speed);
            world.add_circle(ball);
        }
        return static_cast<T>(static_cast<double>(columns) * pitch);
    }

    void add_walls(T side) {
        box_side = side;
        test::add_box<T>(world, {0, 0}, {side, side});
    }

    [[nodiscard]] std::size_t not_finite() const { return test::count_not_finite(world); }

    [[nodiscard]] std::size_t escaped() const {
        std::size_t count = 0;
        world.each_circle([&](carom::BodyId, const carom::CircleBody<T>& body) {
            if (box_side && !test::inside(body.position, {}, {*box_side, *box_side})) ++count;
        });
        return count;
    }
};

} // namespace hostile
