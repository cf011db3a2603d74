// A seeded world that has some of everything, and a seeded game to play on it.
#pragma once

#include "support/support.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

namespace test {

// Half the width of a busy world's box.
inline double half_width(std::size_t bodies) { return 3 + std::sqrt(static_cast<double>(bodies)); }

template <class T> carom::BodyId add_random_body(carom::World<T>& world, Random& random, double reach) {
    const carom::Vec2<T> position = random.point<T>(-reach, reach);
    const std::uint32_t category = 1U << random.below(3);
    const carom::Tag tag = random.bits();
    const bool sensor = random.chance(0.08);
    const bool active = random.chance(0.95);
    if (random.chance(0.88)) {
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
                                 .tag = tag});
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
                            .tag = tag};
    if (random.chance(0.7)) return world.add_line(line);
    const std::vector<carom::Vec2<T>> points{line.a, line.b, random.point<T>(-2, 2)};
    return world.add_chain(points, random.chance(0.3), line);
}

// A box of `bodies` bodies in motion, crossed by an infinite sensor. On its lid are balls that have fallen asleep,
// one of them inside a sensor.
template <class T> carom::World<T> busy_world(std::uint64_t seed, std::size_t bodies) {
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

    Random random(seed);
    for (std::size_t i = 0; i < bodies; ++i) add_random_body(world, random, half_width(bodies) - 3);
    return world;
}

template <class T> std::vector<carom::BodyId> sorted_ids(const carom::World<T>& world) {
    std::vector<carom::BodyId> ids;
    world.each_circle([&](carom::BodyId id, const auto&) { ids.push_back(id); });
    world.each_line([&](carom::BodyId id, const auto&) { ids.push_back(id); });
    std::sort(ids.begin(), ids.end());
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
}

// One valid edit, which spares the box. Returns the body that it added or changed.
template <class T> carom::BodyId random_edit(carom::World<T>& world, Random& random) {
    const std::vector<carom::BodyId> ids = sorted_ids(world);
    const carom::BodyId id = ids[1 + random.below(ids.size() - 1)];
    const std::optional<carom::CircleBody<T>> circle = world.circle(id);
    const bool pushed = circle && circle->mass > 0;
    const double reach = half_width(ids.size()) - 4;
    const carom::Vec2<T> nudge = random.direction<T>();
    switch (random.below(10)) {
    case 0: world.remove(id); break;
    case 1: world.set_position(id, random.point<T>(-reach, reach)); break;
    case 2: world.set_radius(id, random.uniform<T>(0.1, 1)); break;
    case 3: world.set_active(id, !world.active(id)); break;
    case 4: world.set_angle(id, nudge.x); break;
    case 5: pushed ? world.apply_force(id, nudge * 50) : world.move_to(id, world.position(id) + nudge / 4); break;
    case 6: pushed ? world.apply_impulse(id, nudge * 5) : world.rotate_to(id, nudge.x, 1); break;
    case 7:
        if (circle) world.set_circle(id, {.position = circle->position, .mass = pushed ? T{0} : T{1}, .category = 4});
        break;
    default: return add_random_body(world, random, reach);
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
            write(id, world.asleep(id), world.interpolated_position(id, 0.5));
            world.each_contact(id, [&](const carom::Touch<T>& touch) { write(touch.other, touch.normal); });
        };
        world.each_circle(write_body);
        world.each_line(write_body);
        write(world.hash(), world.at_rest());
    }

    template <class T> void step(carom::World<T>& world, carom::Executor executor = {}) {
        const carom::StepStats stats = world.step(
            T{1} / 60, executor,
            [&](const carom::Hit<T>& e) { write(e.a, e.b, e.a_tag, e.point, e.normal, e.speed, e.impulse, e.time); },
            [&](const carom::SensorEnter<T>& e) { write(e.sensor, e.other, e.other_tag, e.point, e.time); },
            [&](const carom::SensorExit<T>& e) { write(e.sensor, e.other, e.other_tag, e.time, e.removed); },
            [&](const carom::ContactBegin<T>& e) { write(e.a, e.b, e.a_tag, e.point, e.normal, e.time); },
            [&](const carom::ContactEnd<T>& e) { write(e.a, e.b, e.a_tag, e.time, e.removed); });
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

// Steps and edits in turn. It ends on edits, so that forces, targets and exits are left pending.
template <class T>
Transcript play(carom::World<T>& world, std::uint64_t seed, int steps, carom::Executor executor = {}) {
    Random random(seed);
    Transcript transcript;
    transcript.write_bodies(world);
    for (int step = 1; step <= steps; ++step) {
        transcript.step(world, executor);
        const int edits = step == steps ? 12 : step % 8 == 0 ? 3 : 0;
        for (int i = 0; i < edits; ++i) transcript.write(random_edit(world, random));
    }
    transcript.write_bodies(world);
    return transcript;
}

} // namespace test
