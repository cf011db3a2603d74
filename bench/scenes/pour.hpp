// Equal balls that fall from loose rows into a box, and end as a pile that is deep for their size.
#pragma once

#include "stage.hpp"

#include <numbers>

namespace scenes {

struct Pour {
    int count;
    float radius;
    float width;
    float gravity;
    Material material;
    float length_unit;

    [[nodiscard]] WorldSetup setup() const {
        return {.gravity = {0, -gravity},
                .material = material,
                .packed = true,
                .typical_radius = radius,
                .length_unit = length_unit,
                .disc_count = static_cast<std::size_t>(count)};
    }

    /// Twice as high as the rows start.
    [[nodiscard]] Box box() const { return Box::standing(width, 2 * row_length(pitch(), count / columns() + 1)); }

    [[nodiscard]] Disc disc(int index, Random& random) const {
        const float edge = -row_length(pitch(), columns()) / 2;
        const float x = cell_centre(edge, pitch(), index % columns()) + mul(radius, random.uniform(-0.09f, 0.09f));
        return {.position = {x, cell_centre(0, pitch(), index / columns())}, .radius = radius};
    }

    template <Engine E> void fill(Stage<E>& stage) const {
        stage.add_box(box());
        for (int index = 0; index < count; ++index) stage.add(disc(index, stage.random));
    }

    /// The height of the centre of mass, over that of the densest packing. Only a squashed pile is below 1.
    [[nodiscard]] double height(const std::vector<DiscState>& discs) const {
        const double area_a_disc = 2 * std::numbers::sqrt3 * radius * radius;
        double sum = 0;
        for (const DiscState& each : discs) sum += each.y;
        return (sum / count) / (count * area_a_disc / width / 2);
    }

private:
    [[nodiscard]] float pitch() const { return mul(2.2f, radius); }
    [[nodiscard]] int columns() const { return static_cast<int>(width / pitch()); }
};

/// Real marbles, in metres.
inline constexpr Pour marbles{
    .count = 500, .radius = 0.008f, .width = 0.33f, .gravity = 9.81f, .material = {0.5f, 0.3f}, .length_unit = 0.1f};

} // namespace scenes
