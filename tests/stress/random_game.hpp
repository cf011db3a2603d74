// A game that does anything: a walled arena of a random shape and scale, holding bodies of every kind, which are
// edited at random between steps and from inside them. It is a value, so a copy makes the same moves.
//
// It validates the world after every edit and every step, and throws a BrokenInvariant if that fails.
#pragma once

#include "play_step.hpp"
#include "support/fixture.hpp"
#include "support/invariants.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace test {

template <class T> class RandomGame {
public:
    using Vec = carom::Vec2<T>;

    carom::World<T> world;
    Random random;
    double scale;                    // the arena is about 20 of these across
    std::vector<carom::BodyId> ids;  // of all but the walls; some are stale
    EventLog<T> events;              // of the last step
    T dt = 0;                        // of the last step
    bool edited_inside_step = false; // in the last step
    std::size_t lost = 0;            // times that a solid ball's centre has crossed a wall

    explicit RandomGame(std::uint64_t seed) : random(seed), scale(random.log_uniform(0.01, 100)) {
        change_settings();
        add_walls();
        for (std::size_t count = 5 + random.below(40); count > 0; --count) {
            add_body();
            validate("after adding a body");
        }
    }

    // The three parts of `play_step`. This one makes some edits, and picks a random length for the step.
    void prepare() {
        while (random.chance(0.3)) edit();
        dt = random.chance(0.9) ? T(1) / 60 : random.chance(0.1) ? 0 : random.log_uniform<T>(1e-4, 0.3);
        remove_strays();
        events.clear();
        edited_inside_step = false;
    }

    carom::StepStats step() {
        const auto listen = [this](const auto& event) {
            events.append(event);
            // A crush can raise thousands of events, and an edit for each would soon leave nothing to crush.
            if (events.order.size() > 20 || !random.chance(0.03)) return;
            edited_inside_step = true;
            const carom::BodyId body = subject_of(event);
            const bool is_wall = std::find(ids.begin(), ids.end(), body) == ids.end();
            if (is_wall || random.chance(0.5)) {
                edit_anything();
            } else {
                edit(body);
            }
            validate("after an edit in a callback");
        };
        return step_with_listener(world, dt, listen);
    }

    void inspect() {
        validate("after a step");
        for (const Guarded& ball : guarded_) {
            if (world.contains(ball.id) && sides(world.position(ball.id)) != ball.sides) ++lost;
        }
    }

    void edit() {
        edit_anything();
        validate("after an edit");
    }

    Vec spot() { return random.direction<T>(scale * 9.9 * std::sqrt(random.uniform(0, 1))); }
    [[nodiscard]] T length(double in_scales) const { return static_cast<T>(scale * in_scales); }

private:
    static constexpr std::uint32_t wall_category = 8;

    struct Wall {
        carom::Vec2<double> a, b;
    };

    struct Guarded {
        carom::BodyId id;
        std::uint32_t sides;
    };

    static carom::BodyId subject_of(const carom::SensorEnter<T>& event) { return event.other; }
    static carom::BodyId subject_of(const carom::SensorExit<T>& event) { return event.sensor; }
    static carom::BodyId subject_of(const auto& event) { return event.a; }

    void validate(const char* moment) const { require_invariants(world, moment); }

    Vec velocity() { return random.direction<T>(scale * random.log_uniform(0.1, random.chance(0.1) ? 3000 : 30)); }
    T sometimes(double chance, double high) { return random.chance(chance) ? random.uniform<T>(0, high) : 0; }
    T restitution() { return random.chance(0.3) ? 1 : sometimes(0.7, 1); }
    std::uint32_t some_categories() { return static_cast<std::uint32_t>(1 + random.below(7)); }
    std::uint32_t mask() { return random.chance(0.8) ? ~0U : wall_category | some_categories(); }

    void change_settings() {
        world.set_settings({.gravity = random.direction<T>(random.chance(0.7) ? 10 * scale : 0),
                            .sleep = random.chance(0.7),
                            .restitution_mix = static_cast<carom::Mix>(random.below(3)),
                            .friction_mix = static_cast<carom::Mix>(random.below(3)),
                            .impact_budget = random.chance(0.5) ? 1024U : 16U,
                            .on_error = [](const carom::Error&) {}});
    }

    // A regular polygon, as a chain or as loose lines, and a thin wall that cuts it in two.
    void add_walls() {
        const std::size_t count = 3 + random.below(6);
        const double half_angle = pi / static_cast<double>(count);
        std::vector<Vec> points;
        for (double angle = random.uniform(0, pi); points.size() < count; angle += 2 * half_angle) {
            const double reach = 10 / std::cos(half_angle);
            points.push_back({length(reach * std::cos(angle)), length(reach * std::sin(angle))});
        }
        const bool chained = random.chance(0.4);
        carom::LineBody<T> wall{.radius = sometimes(0.2, 0.3 * scale),
                                .restitution = restitution(),
                                .friction = sometimes(0.5, 1),
                                .infinite = !chained && random.chance(0.3),
                                .category = wall_category};
        if (chained) world.add_chain(std::span<const Vec>(points), true, wall);
        const auto add_wall = [&](Vec a, Vec b, bool as_body) {
            walls_.push_back({{a.x, a.y}, {b.x, b.y}});
            wall.a = a;
            wall.b = b;
            if (as_body) world.add_line(wall);
        };
        for (std::size_t i = 0; i < count; ++i) add_wall(points[i], points[(i + 1) % count], !chained);
        const Vec middle = spot() / T(2);
        const Vec along = random.direction<T>(30 * scale);
        wall.radius = 0;
        add_wall(middle - along, middle + along, true);
    }

    // A bit for each wall, set on its inner side.
    [[nodiscard]] std::uint32_t sides(Vec point) const {
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < walls_.size(); ++i) {
            const carom::Vec2<double> from_wall = carom::Vec2<double>{point.x, point.y} - walls_[i].a;
            if (cross(walls_[i].b - walls_[i].a, from_wall) > 0) bits |= 1U << i;
        }
        return bits;
    }

    // Sensors and bodies of mass 0 leave the arena freely. What is left, and solid, has to stay on its side of each
    // wall.
    void remove_strays() {
        const std::uint32_t in_arena = (1U << (walls_.size() - 1)) - 1;
        guarded_.clear();
        for (const carom::BodyId id : ids) {
            if (!world.contains(id)) continue;
            const std::uint32_t now = sides(world.position(id));
            const auto ball = world.circle(id);
            if ((now & in_arena) != in_arena) {
                world.remove(id);
                validate("after removing a stray");
            } else if (ball && ball->mass > 0 && !ball->sensor) {
                guarded_.push_back({id, now});
            }
        }
        std::erase_if(ids, [&](carom::BodyId id) { return !world.contains(id) && random.chance(0.05); });
    }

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
                .tag = random.bits()};
    }

    void add_body() {
        if (random.chance(0.85)) return ids.push_back(world.add_circle(circle(spot())));
        carom::LineBody<T> body = line(spot());
        body.infinite = random.chance(0.1);
        if (body.infinite || random.chance(0.7)) return ids.push_back(world.add_line(body));
        const std::vector<Vec> points{body.a, body.b, body.b + random.direction<T>(2 * scale)};
        ids.push_back(world.add_chain(std::span<const Vec>(points), random.chance(0.5), body));
    }

    void edit_anything() {
        if (ids.empty() || (random.chance(0.25) && world.size() < 60)) return add_body();
        if (random.chance(0.02)) return change_settings();
        if (random.chance(0.05)) {
            const Vec centre = spot();
            world.apply_radial_impulse(centre, length(5), length(random.uniform(-20, 20)));
            return;
        }
        edit(ids[random.below(ids.size())]);
    }

    // The call may not suit the body, or the id may be stale. Then it is refused.
    void edit(carom::BodyId id) {
        switch (random.below(12)) {
        case 0: world.remove(id); break;
        case 1:
            world.set_position(id, spot());
            std::erase_if(guarded_, [&](const Guarded& ball) { return ball.id == id; });
            break;
        case 2: world.set_velocity(id, random.chance(0.3) ? Vec{} : velocity()); break;
        case 3: world.set_angular_velocity(id, sometimes(0.5, 10)); break;
        case 4: world.set_radius(id, length(random.log_uniform(0.1, 2))); break;
        case 5: world.set_active(id, random.chance(0.6)); break;
        case 6: world.apply_impulse(id, random.direction<T>(3 * scale)); break;
        case 7: world.apply_force(id, random.direction<T>(100 * scale)); break;
        case 8: world.move_to(id, world.position(id) + random.direction<T>(scale)); break;
        case 9: world.rotate_to(id, random.uniform<T>(-3, 3), 20); break;
        default:
            if (world.circle(id)) world.set_circle(id, circle(world.position(id)));
            if (world.line(id)) world.set_line(id, line(world.position(id)));
        }
    }

    std::vector<Wall> walls_; // the last one is the divider
    std::vector<Guarded> guarded_;
};

} // namespace test
