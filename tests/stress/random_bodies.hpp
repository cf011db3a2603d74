// The bodies of a random game: any field may be set, and most are within reach of the game's scale.
#pragma once

#include "support/parts.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace test {

template <class T> class RandomBodies {
public:
    using Vec = carom::Vec2<T>;

    Random random;
    double scale; // the arena is about 20 of these across

    RandomBodies(std::uint64_t seed, Parts parts) : random(seed), scale(random.log_uniform(0.01, 100)), parts_(parts) {}

    Vec spot() { return random.direction<T>(scale * 9.9 * std::sqrt(random.uniform(0, 1))); }
    [[nodiscard]] T length(double in_scales) const { return static_cast<T>(scale * in_scales); }

protected:
    static constexpr std::uint32_t wall_category = 8; // it is in every mask

    // A plain game draws no number for this.
    bool with_parts(double chance) { return parts_ == Parts::all && random.chance(chance); }

    Vec velocity() { return random.direction<T>(scale * random.log_uniform(0.1, random.chance(0.1) ? 3000 : 30)); }
    T sometimes(double chance, double high) { return random.chance(chance) ? random.uniform<T>(0, high) : 0; }
    T restitution() { return random.chance(0.3) ? 1 : sometimes(0.7, 1); }
    std::uint32_t some_categories() { return static_cast<std::uint32_t>(1 + random.below(7)); }
    std::uint32_t mask() { return random.chance(0.8) ? ~0U : wall_category | some_categories(); }
    std::uint32_t group() { return with_parts(0.2) ? static_cast<std::uint32_t>(1 + random.below(2)) : 0; }
    T kick() { return with_parts(0.04) ? length(random.log_uniform(0.01, 30)) : 0; }
    [[nodiscard]] T moment(double in_square_scales) const { return length(scale * in_square_scales); }

    carom::CircleBody<T> circle(Vec position) {
        return {.position = position,
                .radius = length(random.chance(0.2) ? random.log_uniform(0.03, 3) : random.uniform(0.3, 0.8)),
                .velocity = random.chance(0.7) ? velocity() : Vec{},
                .angular_velocity = sometimes(0.3, 30),
                .mass = random.chance(0.12)  ? 0
                        : random.chance(0.7) ? 1
                                             : random.log_uniform<T>(1e-3, 1e4),
                .inertia_factor = random.uniform<T>(0.2, 1),
                .restitution = restitution(),
                .friction = sometimes(0.5, 1.5),
                .rolling_resistance = sometimes(0.2, 0.3),
                .gravity_scale = 1 - sometimes(0.2, 2),
                .linear_damping = sometimes(0.2, 3),
                .angular_damping = sometimes(0.2, 3),
                .deceleration = sometimes(0.1, 5 * scale),
                .sensor = random.chance(0.12),
                .fixed_rotation = random.chance(0.1),
                .remove_on_hit = random.chance(0.05),
                .category = some_categories(),
                .mask = mask(),
                .sense_mask = random.chance(0.08) ? some_categories() : 0,
                .tag = random.bits(),
                .group = group(),
                .kick = kick(),
                .angular_deceleration = sometimes(0.1, 20)};
    }

    carom::LineBody<T> line(Vec position) {
        return {.a = random.point<T>(-3 * scale, 3 * scale),
                .b = random.point<T>(-3 * scale, 3 * scale),
                .radius = sometimes(0.3, (random.chance(0.3) ? 2 : 0.5) * scale),
                .position = position,
                .angle = sometimes(0.5, 6),
                .velocity = random.chance(0.2) ? velocity() : Vec{},
                .angular_velocity = sometimes(0.2, 10),
                .restitution = restitution(),
                .friction = sometimes(0.5, 1.5),
                .surface_speed = sometimes(0.2, 5 * scale),
                .sensor = random.chance(0.25),
                .one_way = random.chance(0.2),
                .category = some_categories(),
                .mask = mask(),
                .tag = random.bits(),
                .group = group(),
                .kick = kick(),
                .hinge = with_parts(0.35) ? hinge() : carom::Hinge<T>{}};
    }

    // The line's angle may lie outside the stops.
    carom::Hinge<T> hinge() {
        const double inertia = random.chance(0.7) ? random.uniform(0.5, 10) : random.log_uniform(1e-4, 1e5);
        const bool has_stops = random.chance(0.5);
        return {.inertia = moment(inertia),
                .damping = sometimes(0.5, 5),
                .min_angle = has_stops ? -sometimes(0.8, 2) : 0,
                .max_angle = has_stops ? sometimes(0.8, 4) : 0,
                .stiffness = random.chance(0.4) ? moment(inertia * random.log_uniform(0.1, 1e4)) : 0,
                .rest_angle = sometimes(0.5, 3),
                .motor_speed = random.chance(0.3) ? random.uniform<T>(-10, 10) : 0,
                .max_torque = random.chance(0.6) ? moment(inertia * random.log_uniform(0.1, 1e4)) : 0,
                .imbalance = random.direction<T>(random.chance(0.3) ? scale * inertia / 2 : 0)};
    }

    carom::Arc<T> arc() {
        return {.radius = length(random.chance(0.8) ? random.uniform(1, 7) : random.log_uniform(0.1, 50)),
                .from = random.uniform<T>(-7, 7),
                .sweep = random.chance(0.1) ? T(2 * pi) : sometimes(0.6, 2 * pi)};
    }

    // The fields of a line, less those that this arc would refuse.
    carom::LineBody<T> line_for(const carom::Arc<T>& curve, Vec position) {
        carom::LineBody<T> body = line(position);
        body.radius = std::min(body.radius, curve.radius * T(0.9));
        body.hinge = {};
        return body;
    }

private:
    Parts parts_;
};

} // namespace test
