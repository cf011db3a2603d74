// A seeded world that has some of everything, and a seeded game to play on it.
#pragma once

#include "support/parts.hpp"
#include "support/support.hpp"
#include "world/busy_joints.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

namespace test {

// Half the width of a busy world's box.
inline double half_width(std::size_t bodies) { return 3 + std::sqrt(static_cast<double>(bodies)); }

template <class T> carom::Hinge<T> random_hinge(Random& random) {
    const T stop = random.chance(0.5) ? 3 : 0;
    return {.inertia = random.log_uniform<T>(0.2, 20),
            .damping = random.chance(0.5) ? T{2} : 0,
            .min_angle = -stop,
            .max_angle = stop,
            .stiffness = random.chance(0.4) ? T{40} : 0,
            .rest_angle = random.uniform<T>(-1, 1),
            .motor_speed = random.chance(0.3) ? T{2} : 0,
            .max_torque = random.chance(0.6) ? T{60} : 0,
            .imbalance = random.direction<T>(random.chance(0.3) ? 1 : 0)};
}

template <class T> carom::Arc<T> small_arc(Random& random) {
    return {random.uniform<T>(0.8, 2.5), random.uniform<T>(-3, 3), random.chance(0.3) ? 0 : random.uniform<T>(1, 6)};
}

template <class T> carom::BodyId add_random_body(carom::World<T>& world, Random& random, double reach, Parts parts) {
    const auto with_parts = [&](double chance) { return parts == Parts::all && random.chance(chance); };
    const carom::Vec2<T> position = random.point<T>(-reach, reach);
    const std::uint32_t category = 1U << random.below(3);
    const carom::Tag tag = random.bits();
    const bool sensor = random.chance(0.08);
    const bool active = random.chance(0.95);
    const std::uint32_t group = with_parts(0.15) ? 1 : 0;
    const T kick = with_parts(0.04) ? 2 : 0;
    if (random.chance(parts == Parts::all ? 0.8 : 0.88)) {
        const bool pushed = random.chance(0.85);
        return world.add_circle({.position = position,
                                 .radius = random.chance(0.01) ? T{2} : random.uniform<T>(0.2, 0.6),
                                 .velocity = random.direction<T>(pushed               ? 6.0
                                                                 : random.chance(0.3) ? 1.0
                                                                                      : 0.0),
                                 .mass = pushed ? random.uniform<T>(0.5, 3) : 0,
                                 .restitution = random.uniform<T>(0, 0.8),
                                 .friction = random.uniform<T>(0, 0.5),
                                 .rolling_resistance = random.chance(0.1) ? T{0.125} : 0,
                                 .linear_damping = random.chance(0.1) ? T{0.5} : 0,
                                 .deceleration = random.chance(0.1) ? T{2} : 0,
                                 .sensor = sensor,
                                 .active = active,
                                 .remove_on_hit = random.chance(0.02),
                                 .category = category,
                                 .mask = random.chance(0.1) ? 3U : ~0U,
                                 .sense_mask = random.chance(0.03) ? 2U : 0U,
                                 .tag = tag,
                                 .group = group,
                                 .kick = kick});
    }
    carom::LineBody<T> line{.a = random.point<T>(-2, 2),
                            .b = random.point<T>(-2, 2),
                            .radius = random.chance(0.5) ? T{0.25} : 0,
                            .position = position,
                            .angle = random.uniform<T>(-3, 3),
                            .velocity = random.direction<T>(random.chance(0.2) ? 1 : 0),
                            .angular_velocity = random.chance(0.2) ? T{2} : 0,
                            .surface_speed = random.chance(0.1) ? T{1} : 0,
                            .sensor = sensor,
                            .active = active,
                            .one_way = random.chance(0.15),
                            .category = category,
                            .tag = tag,
                            .group = group,
                            .kick = kick};
    if (with_parts(0.25)) return world.add_arc(small_arc<T>(random), line);
    if (with_parts(0.35)) line.hinge = random_hinge<T>(random);
    if (!line.one_way && with_parts(0.2)) return world.add_box(random.point<T>(0.3, 1.5), line);
    if (random.chance(0.7)) return world.add_line(line);
    const std::vector<carom::Vec2<T>> points{line.a, line.b, random.point<T>(-2, 2)};
    return world.add_chain(points, random.chance(0.3), line);
}

// The states of arcs and hinges that last from one step to the next.
struct Playground {
    carom::BodyId ring, rider;  // the rider loops the loop for ever
    carom::BodyId scales, load; // both are asleep, and the load bends the spring of the scales
    carom::BodyId flipper;      // it holds the angle of a rotate_to against its own weight
    carom::BodyId gate;         // a hinge that is asleep with nothing on it
};

// It takes up 8 to each side of `at`, and 2 above and below. The world needs a gravity of 10, and is stepped.
template <class T> Playground add_playground(carom::World<T>& world, carom::Vec2<T> at) {
    using Offset = carom::Vec2<T>;
    const Playground added{
        .ring = world.add_arc({.radius = 2}, {.position = at - Offset{6, 0}}),
        .rider = world.add_circle({.position = at - Offset{6, 1.5}, .velocity = {12, 0}, .restitution = 0}),
        .scales = world.add_chain({{0, 0}, {2, 0}, {2, 1}}, false,
                                  {.position = at, .hinge = {.inertia = 1, .damping = 9, .stiffness = 100}}),
        .load = world.add_circle({.position = at + Offset{1.5, 0.5}, .restitution = 0}),
        .flipper = world.add_box(
            {1, 0.25},
            {.position = at + Offset{6, 0}, .kick = 1, .hinge = {.inertia = 1, .max_torque = 90, .imbalance = {1, 0}}}),
        .gate = world.add_line({.b = {0, 1}, .position = at - Offset{2, 0}, .hinge = {.inertia = 1}})};
    world.rotate_to(added.flipper, 0.5, 10);
    for (int step = 0; step < 600 && !world.asleep(added.scales); ++step) world.step(T{1} / 60);
    REQUIRE((world.asleep(added.scales) && world.asleep(added.load) && world.asleep(added.gate)));
    REQUIRE(world.angle(added.scales) == near(-0.156, 0.01));
    REQUIRE(world.angle(added.flipper) == near(0.5, 0.01));
    REQUIRE(length(world.position(added.rider) - world.position(added.ring)) == near(1.5, 0.01));
    REQUIRE(length(world.velocity(added.rider)) > 8);
    return added;
}

// Calls `visit(world)` before each step of a playground. Before some steps torques are pending, and they wake the
// scales.
template <class T, class Visit> void each_playground_frame(const Visit& visit) {
    carom::World<T> world({.gravity = {0, -10}});
    const Playground playground = add_playground<T>(world, {});
    for (int step = 0; step < 24; ++step) {
        CAPTURE(step);
        if (step % 4 == 1) world.apply_torque(playground.rider, 3);
        if (step % 8 == 7) world.apply_torque(playground.scales, 200);
        if (step == 10) world.apply_torque(playground.gate, 50);
        if (step == 12) world.rotate_to(playground.flipper, -0.5, 10);
        if (step < 7) REQUIRE(world.asleep(playground.scales));
        visit(std::as_const(world));
        world.step(T{1} / 60);
    }
    REQUIRE_FALSE(world.asleep(playground.load));
}

// A box of `bodies` bodies in motion, crossed by an infinite sensor. On its lid are balls that have fallen asleep,
// one of them inside a sensor. With every part, there are a playground and a rigging above them, and many bodies in the
// box are joined.
template <class T> carom::World<T> busy_world(std::uint64_t seed, std::size_t bodies, Parts parts = Parts::all) {
    carom::World<T> world({.gravity = {0, -10},
                           .on_error = [](const carom::Error& error) { FAIL_CHECK(doctest::String(error.message)); }});
    const T half = static_cast<T>(half_width(bodies));
    world.add_chain({{-half, -half}, {half, -half}, {half, half}, {-half, half}}, true);
    world.add_line({.a = {0, -2}, .b = {1, -1.875}, .sensor = true, .infinite = true});
    world.add_circle({.position = {-3, half + 1}, .radius = 0.75, .mass = 0, .sensor = true});
    carom::BodyId sleeper;
    for (const T x : {T{-3}, T{-1.5}, T{0}, T{3}})
        sleeper = world.add_circle({.position = {x, half + T{0.5}}, .restitution = 0});
    for (int step = 0; step < 600 && !world.asleep(sleeper); ++step) world.step(T{1} / 60);
    REQUIRE(world.asleep(sleeper));
    if (parts == Parts::all) add_playground<T>(world, {0, half + 5});
    if (parts == Parts::all) add_rigging<T>(world, {0, half + 12});

    Random random(seed);
    for (std::size_t i = 0; i < bodies; ++i) {
        const carom::BodyId body = add_random_body(world, random, half_width(bodies) - 3, parts);
        for (int joints = 0; parts == Parts::all && joints < 3 && world.circle(body) && random.chance(0.25); ++joints)
            world.add_joint(joint_beside(world, body, random));
    }
    return world;
}

template <class T> std::vector<carom::BodyId> sorted_ids(const carom::World<T>& world) {
    std::vector<carom::BodyId> ids;
    world.each_circle([&](carom::BodyId id, const auto&) { ids.push_back(id); });
    world.each_line([&](carom::BodyId id, const auto&) { ids.push_back(id); });
    world.each_arc([&](carom::BodyId id, const auto&, const auto&) { ids.push_back(id); });
    std::sort(ids.begin(), ids.end());
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
}

template <class T> void edit_part(carom::World<T>& world, carom::BodyId id, Random& random) {
    std::optional<carom::LineBody<T>> line = world.line(id);
    if (world.arc(id)) {
        world.set_arc(id, small_arc<T>(random));
    } else if (line && !line->infinite && random.chance(0.4)) {
        line->hinge = line->hinge.inertia > 0 ? carom::Hinge<T>{} : random_hinge<T>(random);
        line->group = 1 - line->group;
        world.set_line(id, *line);
    } else if (random.chance(0.7)) {
        world.apply_torque(id, random.uniform<T>(-20, 20));
    } else {
        world.apply_impulse_at(id, random.direction<T>(), world.position(id) + carom::Vec2<T>{0, 0.25});
    }
}

// One valid edit, which spares the box. Returns the body that it added or changed.
template <class T> carom::BodyId random_edit(carom::World<T>& world, Random& random, Parts parts = Parts::all) {
    const std::vector<carom::BodyId> ids = sorted_ids(world);
    const carom::BodyId id = ids[1 + random.below(ids.size() - 1)];
    const std::optional<carom::CircleBody<T>> circle = world.circle(id);
    const bool pushed = circle && circle->mass > 0;
    const double reach = half_width(ids.size()) - 4;
    const carom::Vec2<T> nudge = random.direction<T>();
    switch (random.below(parts == Parts::all ? 17 : 10)) {
    case 0: world.remove(id); break;
    case 1: world.set_position(id, random.point<T>(-reach, reach)); break;
    case 2: world.set_radius(id, random.uniform<T>(0.1, world.arc(id) ? 0.5 : 1)); break;
    case 3: world.set_active(id, !world.active(id)); break;
    case 4: world.set_angle(id, nudge.x); break;
    case 5: pushed ? world.apply_force(id, nudge * 50) : world.move_to(id, world.position(id) + nudge / 4); break;
    case 6: pushed ? world.apply_impulse(id, nudge * 5) : world.rotate_to(id, nudge.x, 1); break;
    case 7:
        if (circle) world.set_circle(id, {.position = circle->position, .mass = pushed ? T{0} : T{1}, .category = 4});
        break;
    case 8:
    case 9: return add_random_body(world, random, reach, parts);
    case 10:
    case 11:
    case 12: edit_part(world, id, random); break;
    default: edit_joints_of(world, id, random);
    }
    return id;
}

// All that a game can see of a world, as bits. It does not rest on hash() alone, which could leave something out.
class Transcript {
public:
    template <class... Values> void write(const Values&... values) { (write_one(values), ...); }

    template <class T> void write_bodies(const carom::World<T>& world) {
        const auto write_body = [&](carom::BodyId id, const auto& body) {
            write_fields(body);
            write(id, world.asleep(id), world.interpolated_position(id, 0.5), world.interpolated_angle(id, 0.5));
            world.each_contact(id, [&](const carom::Touch<T>& touch) { write(touch.other, touch.normal); });
        };
        world.each_circle(write_body);
        world.each_line(write_body);
        world.each_arc([&](carom::BodyId id, const carom::Arc<T>& arc, const carom::LineBody<T>& body) {
            const auto& [radius, from, sweep] = arc;
            write(radius, from, sweep);
            write_body(id, body);
        });
        world.each_joint([&](carom::JointId id, const carom::Joint<T>& joint) {
            const auto& [f1, f2, f3, f4, f5, f6, f7, f8, f9, f10] = joint;
            write(id, f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, world.tension(id));
        });
        write(world.hash(), world.at_rest());
    }

    template <class T> void step(carom::World<T>& world, carom::Executor executor = {}) {
        const carom::StepStats stats = world.step(
            T{1} / 60, executor,
            [&](const carom::Hit<T>& e) { write(e.a, e.b, e.a_tag, e.point, e.normal, e.speed, e.impulse, e.time); },
            [&](const carom::SensorEnter<T>& e) { write(e.sensor, e.other, e.other_tag, e.point, e.time); },
            [&](const carom::SensorExit<T>& e) { write(e.sensor, e.other, e.other_tag, e.time, e.removed); },
            [&](const carom::ContactBegin<T>& e) { write(e.a, e.b, e.a_tag, e.point, e.normal, e.time); },
            [&](const carom::ContactEnd<T>& e) { write(e.a, e.b, e.a_tag, e.time, e.removed); },
            [&](const carom::JointBreak<T>& e) { write(e.joint, e.tag, e.a, e.b, e.a_tag, e.b_tag, e.time); });
        write(stats.joints, stats.joints_softened, stats.substeps);
        write(stats.awake, stats.contacts, stats.impacts, stats.impacts_over_budget, stats.pairs_refused);
    }

    bool operator==(const Transcript&) const = default;

    friend doctest::String toString(const Transcript& transcript) {
        return doctest::toString(transcript.words_.size()) + " words";
    }

private:
    // A field added to a body stops these from compiling, and so cannot be left out.
    template <class T> void write_fields(const carom::CircleBody<T>& body) {
        const auto& [f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13, f14, f15, f16, f17, f18, f19, f20, f21,
                     f22, f23, f24, f25] = body;
        write(f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13, f14, f15, f16, f17, f18, f19, f20, f21, f22, f23,
              f24, f25);
    }

    template <class T> void write_fields(const carom::LineBody<T>& body) {
        const auto& [f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13, f14, f15, f16, f17, f18, f19, f20, hinge] =
            body;
        write(f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13, f14, f15, f16, f17, f18, f19, f20);
        const auto& [h1, h2, h3, h4, h5, h6, h7, h8, h9] = hinge;
        write(h1, h2, h3, h4, h5, h6, h7, h8, h9);
    }

    template <class T> void write_one(carom::Vec2<T> v) { write(v.x, v.y); }

    template <class Value> void write_one(const Value& value) {
        static_assert(sizeof(Value) <= sizeof(std::uint64_t));
        std::memcpy(&words_.emplace_back(), &value, sizeof value);
    }

    std::vector<std::uint64_t> words_;
};

// Steps with no edits.
template <class T> Transcript coast(carom::World<T>& world, int steps, carom::Executor executor = {}) {
    Transcript transcript;
    transcript.write_bodies(world);
    for (int step = 0; step < steps; ++step) transcript.step(world, executor);
    transcript.write_bodies(world);
    return transcript;
}

// Steps and edits in turn. It ends on edits, so that forces, torques, drags, targets and exits are left pending.
template <class T> Transcript play(carom::World<T>& world, std::uint64_t seed, int steps, Parts parts = Parts::all) {
    Random random(seed);
    Transcript transcript;
    transcript.write_bodies(world);
    for (int step = 1; step <= steps; ++step) {
        transcript.step(world);
        const int edits = step == steps ? 12 : step % 8 == 0 ? 3 : 0;
        for (int i = 0; i < edits; ++i) transcript.write(random_edit(world, random, parts));
    }
    transcript.write_bodies(world);
    return transcript;
}

} // namespace test
