// A game that does anything: a walled arena of a random shape and scale, holding bodies and joints of every kind, which
// are edited at random between steps and from inside them. It is a value, so a copy makes the same moves.
//
// It validates the world after every edit and every step, and throws a BrokenInvariant if that fails.
#pragma once

#include "fences.hpp"
#include "play_step.hpp"
#include "random_bodies.hpp"
#include "random_joints.hpp"
#include "support/fixture.hpp"
#include "support/invariants.hpp"
#include "support/layout.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace test {

template <class T> class RandomGame : public RandomBodies<T> {
    using Bodies = RandomBodies<T>;

public:
    using Vec = carom::Vec2<T>;
    using Bodies::random, Bodies::scale, Bodies::spot, Bodies::length;

    carom::World<T> world;
    std::vector<carom::BodyId> ids; // of all but the walls; some are stale
    RandomJoints<T> joints;
    EventLog<T> events;              // of the last step
    T dt = 0;                        // of the last step
    bool edited_inside_step = false; // in the last step
    std::size_t lost = 0;            // times that a solid ball's centre has crossed a wall

    explicit RandomGame(std::uint64_t seed, Parts parts = Parts::all)
        : Bodies(seed, parts), joints(seed, scale, parts) {
        change_settings();
        add_walls();
        if (with_parts(0.4)) add_curved_divider();
        if (with_parts(0.5)) add_pen();
        if (with_parts(0.3)) add_block();
        for (std::size_t count = 5 + random.below(40); count > 0; --count) {
            add_body();
            validate("after adding a body");
            if (joints.chance(0.5)) edit_joints();
        }
    }

    // The three parts of `play_step`. This one makes some edits, and picks a random length for the step.
    void prepare() {
        while (random.chance(0.3)) edit();
        while (joints.chance(0.15)) edit_joints();
        joints.go_on(world);
        dt = random.chance(0.9) ? T(1) / 60 : random.chance(0.1) ? 0 : random.template log_uniform<T>(1e-4, 0.3);
        remove_strays();
        note_rings();
        events.clear();
        edited_inside_step = false;
    }

    carom::StepStats step() {
        const auto listen = [this](const auto& event) {
            events.append(event);
            if (events.order.size() <= 20 && joints.chance(0.02)) {
                edited_inside_step = true;
                edit_joints();
            }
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
            if (world.contains(ball.id) && fences_.is_crossing(ball.sides, sides(world.position(ball.id)))) ++lost;
        }
        if (edited_inside_step) return;
        for (const Ring& ring : rings_) lost += count_crossings(ring);
    }

    void edit() {
        edit_anything();
        validate("after an edit");
    }

private:
    using Point = Fences::Point;
    using Bodies::circle, Bodies::line, Bodies::hinge, Bodies::arc, Bodies::line_for, Bodies::wall_category;
    using Bodies::with_parts, Bodies::sometimes, Bodies::velocity, Bodies::restitution, Bodies::group, Bodies::kick,
        Bodies::moment;

    struct Guarded {
        carom::BodyId id;
        std::uint32_t sides;
        Vec start;
    };

    // A solid ring among `ids`, as it was before the step.
    struct Ring {
        carom::BodyId id;
        carom::LineBody<T> body;
        T radius;
        std::vector<carom::BodyId> unheld{}; // a joint keeps it from colliding with these
    };

    static Point point(Vec v) { return {v.x, v.y}; }
    static carom::BodyId subject_of(const carom::SensorEnter<T>& event) { return event.other; }
    static carom::BodyId subject_of(const carom::SensorExit<T>& event) { return event.sensor; }
    static carom::BodyId subject_of(const auto& event) { return event.a; }

    void validate(const char* when) const { require_invariants(world, when); }

    void edit_joints() {
        joints.edit(world, ids);
        validate("after an edit of the joints");
    }

    void change_settings() {
        world.set_settings({.gravity = random.template direction<T>(random.chance(0.7) ? 10 * scale : 0),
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
        const auto add_wall = [&](Vec a, Vec b, bool is_outer) {
            fences_.add({.edges = {{point(a), point(b)}}, .is_outer = is_outer});
            wall.a = a;
            wall.b = b;
            if (!is_outer || !chained) world.add_line(wall);
        };
        for (std::size_t i = 0; i < count; ++i) add_wall(points[i], points[(i + 1) % count], true);
        const Vec middle = spot() / T(2);
        const Vec along = random.template direction<T>(30 * scale);
        wall.radius = 0;
        add_wall(middle - along, middle + along, false);
    }

    carom::LineBody<T> inner_wall(Vec position) {
        return {.radius = sometimes(0.3, 0.3 * scale),
                .position = position,
                .restitution = restitution(),
                .friction = sometimes(0.5, 1),
                .surface_speed = sometimes(0.1, 5 * scale),
                .category = wall_category,
                .kick = kick()};
    }

    // An open arc across the arena. Its ends are beyond the farthest corner, which is 20 from the middle.
    void add_curved_divider() {
        const double radius = random.log_uniform(16, 200);
        const double distance = radius + random.uniform(-5, 5);
        const double least_half =
            std::acos((distance * distance + radius * radius - 22 * 22) / (2 * distance * radius));
        const double half = random.uniform(least_half, pi);
        const Vec centre = random.template direction<T>(scale * distance);
        const double facing = std::atan2(-point(centre).y, -point(centre).x);
        world.add_arc({length(radius), static_cast<T>(facing - half), static_cast<T>(2 * half)}, inner_wall(centre));
        fences_.add({.centre = point(centre), .radius = length(radius)});
    }

    // A ring, two arcs that make a ring, or an arc that a line closes.
    void add_pen() {
        carom::LineBody<T> wall = inner_wall(spot() / T(2));
        carom::Arc<T> curve{length(random.uniform(1.5, 8)), random.template uniform<T>(-7, 7)};
        Fences::Region pen{.centre = point(wall.position), .radius = curve.radius};
        const std::size_t kind = random.below(3);
        if (kind > 0) curve.sweep = random.template uniform<T>(2, 6);
        const carom::BodyId first = world.add_arc(curve, wall);
        if (kind == 1) world.add_arc({curve.radius, curve.from + curve.sweep, T(2 * pi) - curve.sweep}, wall);
        if (kind == 2) {
            const carom::LineBody<T> ends = world.line(first).value();
            wall.a = ends.world_b();
            wall.b = ends.world_a();
            wall.position = {};
            world.add_line(wall);
            pen.edges.push_back({point(wall.a), point(wall.b)});
        }
        fences_.add(pen);
    }

    void add_block() {
        carom::LineBody<T> wall = inner_wall(spot());
        wall.angle = sometimes(0.5, 6);
        const carom::BodyId block = world.add_box(random.template point<T>(0.2 * scale, 3 * scale), wall);
        Fences::Region inside{.may_be_left = true};
        world.each_line([&](carom::BodyId id, const carom::LineBody<T>& side) {
            if (id == block) inside.edges.push_back({point(side.world_a()), point(side.world_b())});
        });
        fences_.add(inside);
    }

    [[nodiscard]] std::uint32_t sides(Vec position) const { return fences_.sides(point(position)); }

    void note_rings() {
        rings_.clear();
        world.each_arc([&](carom::BodyId id, const carom::Arc<T>& curve, const carom::LineBody<T>& body) {
            const bool is_solid = body.active && !body.sensor && !body.one_way;
            const bool is_static = body.velocity == Vec{} && body.angular_velocity == 0;
            if (curve.sweep != 0 || !is_solid || !is_static || body.category == wall_category) return;
            rings_.push_back({id, body, curve.radius});
            world.each_joint(id, [&](carom::JointId, const carom::Joint<T>& joint) {
                if (stops_collision(joint)) rings_.back().unheld.push_back(joint.a);
            });
        });
    }

    [[nodiscard]] std::size_t count_crossings(const Ring& ring) const {
        if (world.line(ring.id) != ring.body) return 0; // an order has moved it
        const auto is_inside = [&](Vec at) {
            return carom::length(point(at) - point(ring.body.position)) < ring.radius;
        };
        const auto has_crossed = [&](const Guarded& guarded) {
            const auto ball = world.circle(guarded.id);
            if (!ball || is_inside(guarded.start) == is_inside(ball->position)) return false;
            if (std::count(ring.unheld.begin(), ring.unheld.end(), guarded.id) > 0) return false;
            return (ball->category & ring.body.mask) != 0 && (ball->mask & ring.body.category) != 0 &&
                   (ball->sense_mask & ring.body.category) == 0 && (ball->group == 0 || ball->group != ring.body.group);
        };
        return static_cast<std::size_t>(std::count_if(guarded_.begin(), guarded_.end(), has_crossed));
    }

    // Sensors and bodies of mass 0 leave the arena freely. What is left, and solid, has to stay on its side of each
    // wall.
    void remove_strays() {
        guarded_.clear();
        for (const carom::BodyId id : ids) {
            if (!world.contains(id)) continue;
            const std::uint32_t now = sides(world.position(id));
            const auto ball = world.circle(id);
            if (!fences_.is_in_arena(now)) {
                world.remove(id);
                validate("after removing a stray");
            } else if (ball && ball->mass > 0 && !ball->sensor) {
                guarded_.push_back({id, now, ball->position});
            }
        }
        std::erase_if(ids, [&](carom::BodyId id) { return !world.contains(id) && random.chance(0.05); });
    }

    // An arc, often with a ball that runs along its inside.
    void add_arc() {
        const carom::Arc<T> curve = arc();
        const carom::LineBody<T> body = line_for(curve, spot());
        ids.push_back(world.add_arc(curve, body));
        if (random.chance(0.5)) return;
        carom::CircleBody<T> rider = circle({});
        const Vec outward = random.template direction<T>();
        rider.position = body.position + outward * (curve.radius - body.radius - rider.radius);
        rider.velocity = body.velocity + perp(outward) * length(random.log_uniform(1, 300));
        ids.push_back(world.add_circle(rider));
    }

    // A box, or a polygon that may be concave and may run either way round.
    void add_filled() {
        carom::LineBody<T> body = line(spot());
        body.one_way = false;
        if (random.chance(0.5))
            return ids.push_back(world.add_box(random.template point<T>(0.1 * scale, 3 * scale), body));
        std::vector<Vec> points(3 + random.below(7));
        const double turn = (random.chance(0.5) ? 2 : -2) * pi / static_cast<double>(points.size());
        for (std::size_t i = 0; i < points.size(); ++i) {
            const double angle = turn * static_cast<double>(i);
            const double reach = random.uniform(0.5, 4);
            points[i] = {length(reach * std::cos(angle)), length(reach * std::sin(angle))};
        }
        body.filled = true;
        ids.push_back(world.add_chain(std::span<const Vec>(points), true, body));
    }

    void add_body() {
        if (with_parts(0.08)) return add_arc();
        if (with_parts(0.05)) return add_filled();
        if (random.chance(0.85)) return ids.push_back(world.add_circle(circle(spot())));
        carom::LineBody<T> body = line(spot());
        body.infinite = random.chance(0.1) && body.hinge.inertia == 0;
        if (body.infinite || random.chance(0.7)) return ids.push_back(world.add_line(body));
        const std::vector<Vec> points{body.a, body.b, body.b + random.template direction<T>(2 * scale)};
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
        if (with_parts(world.line(id) ? 0.5 : 0.2)) return edit_part(id);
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
        case 6: world.apply_impulse(id, random.template direction<T>(3 * scale)); break;
        case 7: world.apply_force(id, random.template direction<T>(100 * scale)); break;
        case 8: world.move_to(id, world.position(id) + random.template direction<T>(scale)); break;
        case 9: world.rotate_to(id, random.template uniform<T>(-3, 3), 20); break;
        default:
            if (world.circle(id)) world.set_circle(id, circle(world.position(id)));
            if (world.line(id)) replace_line(id);
        }
    }

    void replace_line(carom::BodyId id) {
        const auto curve = world.arc(id);
        carom::LineBody<T> body = curve ? line_for(*curve, world.position(id)) : line(world.position(id));
        body.filled = !curve && with_parts(world.line(id).value().filled ? 0.7 : 0.1);
        world.set_line(id, body);
    }

    // The edits that only a game with every part makes.
    void edit_part(carom::BodyId id) {
        auto body = world.line(id);
        if (const auto curve = world.arc(id)) return reshape(id, *curve);
        switch (random.below(body ? 6 : 3)) {
        case 0: world.apply_torque(id, moment(random.uniform(-100, 100))); break;
        case 1: {
            const Vec at = world.position(id) + random.template direction<T>(scale);
            world.apply_impulse_at(id, random.template direction<T>(3 * scale), at);
            break;
        }
        case 2:
            if (auto ball = world.circle(id)) {
                ball->group = group();
                ball->kick = kick();
                world.set_circle(id, *ball);
            } else {
                world.set_angle(id, random.template uniform<T>(-3, 3));
            }
            break;
        case 3:
            body->hinge = random.chance(0.8) ? hinge() : carom::Hinge<T>{};
            body->group = group();
            world.set_line(id, *body);
            break;
        default: {
            const T speed = random.template log_uniform<T>(0.5, 60);
            world.rotate_to(id, random.chance(0.3) ? body->hinge.max_angle : random.template uniform<T>(-3, 3), speed);
        }
        }
    }

    // An arc grows or shrinks a little, opens or closes, or becomes another.
    void reshape(carom::BodyId id, carom::Arc<T> curve) {
        switch (random.below(3)) {
        case 0: curve.radius *= random.template uniform<T>(0.9, 1.1); break;
        case 1: curve.sweep = curve.sweep == 0 ? random.template uniform<T>(3, 6) : 0; break;
        default: curve = arc();
        }
        world.set_arc(id, curve);
    }

    Fences fences_;
    std::vector<Ring> rings_;
    std::vector<Guarded> guarded_;
};

} // namespace test
