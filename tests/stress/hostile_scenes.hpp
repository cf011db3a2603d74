// Scenes that make a physics engine hang, run out of memory or turn to NaN. The tests check what comes out of them,
// and the benchmarks time them at two sizes. The work that a scene asks for is linear in its size.
#pragma once

#include "save/raw_save.hpp"
#include "stress/hostile_joints.hpp"

#include <carom/save.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

namespace hostile {

template <class T> void clump(Run<T>& run, std::size_t size, const carom::CircleBody<T>& ball) {
    for (std::size_t i = 0; i < size; ++i) run.world.add_circle(ball);
    run.step(2);
}

template <class T> void solid_clump(Run<T>& run, std::size_t size) { clump(run, size, {}); }
template <class T> void masked_clump(Run<T>& run, std::size_t size) { clump(run, size, {.category = 2, .mask = 1}); }
template <class T> void sensor_clump(Run<T>& run, std::size_t size) { clump(run, size, {.sensor = true}); }

template <class T> void dust_beside_planet(Run<T>& run, std::size_t size) {
    run.world.add_circle({.position = {0, -10'000}, .radius = 10'000, .velocity = {0, T(0.01)}, .mass = T(1e9)});
    run.add_crowd(size, {.radius = T(1e-4)}, 3.2e-4, 1e-3);
    run.step(10);
}

template <class T> void far_clusters(Run<T>& run, std::size_t size) {
    // Neighbouring floats are 8 apart at 1e8, so the balls are big enough to be told apart there.
    run.add_crowd(size / 2, {.radius = 50}, 160, 500);
    run.add_crowd(size / 2, {.position = {T(1e8), 0}, .radius = 50}, 160, 500);
    run.step(10);
}

template <class T> void bullet_through_crowd(Run<T>& run, std::size_t size) {
    const T side = run.add_crowd(size, {}, 1.6, 0);
    run.add_walls(side);
    run.world.add_circle({.position = {T(0.15), side / 2}, .radius = T(0.1), .velocity = {T(0.96e8), T(0.28e8)}});
    run.step(2);
}

// The body has been falling for a long time, and passes the largest coordinate after a third of a second.
template <class T> void endless_fall(Run<T>& run, std::size_t size) {
    constexpr T limit = std::is_same_v<T, float> ? T(1e9) : T(1e15);
    run.set_gravity(10);
    run.add_crowd(size, {.gravity_scale = 0}, 1.6, 5);
    run.world.add_circle({.position = {0, T(-0.9) * limit}, .velocity = {0, T(-0.3) * limit}});
    run.step(30);
}

template <class T> void wedged_balls(Run<T>& run, std::size_t size) {
    run.world.add_line(carom::LineBody<T>::vertical(0));
    run.world.add_line(carom::LineBody<T>::vertical(1));
    for (std::size_t i = 0; i < size; ++i) {
        run.world.add_circle({.position = {T(0.5), 2 * static_cast<T>(i)}, .velocity = {5, 0}});
    }
    run.step(5);
}

template <class T> void overfull_box(Run<T>& run, std::size_t size) {
    run.add_walls(run.add_crowd(size, {}, 0.6, 1));
    run.step(10);
}

template <class T> void one_circle_many_contacts(Run<T>& run, std::size_t size) {
    const double ring = 1.05 * static_cast<double>(size) / (2 * test::pi);
    run.world.add_circle({.radius = static_cast<T>(ring - 0.49), .mass = static_cast<T>(size), .restitution = 0});
    for (std::size_t i = 0; i < size; ++i) {
        const double angle = 2 * test::pi * static_cast<double>(i) / static_cast<double>(size);
        const carom::Vec2<T> outward{static_cast<T>(std::cos(angle)), static_cast<T>(std::sin(angle))};
        run.world.add_circle({.position = outward * static_cast<T>(ring), .velocity = -outward});
    }
    run.step(10);
}

// Ten deep at any size, so that a bigger pile is not also a heavier one.
template <class T> void add_pile(Run<T>& run, std::size_t size) {
    const std::size_t columns = size / 10 + 20;
    run.set_gravity(10);
    run.add_walls(static_cast<T>(columns) * T(1.1));
    for (std::size_t i = 0; i < size; ++i) {
        const carom::Vec2<T> jitter = run.random.template point<T>(-0.04, 0.04);
        run.world.add_circle(
            {.position = test::lattice<T>(i, columns, 1.1) + jitter, .restitution = T(0.3), .friction = T(0.3)});
    }
}

template <class T> void vanishing_steps(Run<T>& run, std::size_t size) {
    add_pile(run, size);
    run.step(30);
    for (const double dt : {0.0, 1.0 / 60, 1e-40, 1.0 / 60}) run.step(3, dt);
}

template <class T> void huge_steps(Run<T>& run, std::size_t size) {
    add_pile(run, size);
    run.step(2, 10);
}

template <class T> void jumping_steps(Run<T>& run, std::size_t size) {
    add_pile(run, size);
    for (int i = 0; i < 30; ++i) run.step(1, i % 2 == 0 ? 0.1 : 0.001);
}

template <class T> void scattered_segments(Run<T>& run, std::size_t size, double length) {
    const std::size_t columns = test::square_side(size);
    for (std::size_t i = 0; i < size; ++i) {
        const carom::Vec2<T> corner = test::lattice<T>(i, columns, 2) + carom::Vec2<T>{1, 1};
        run.world.add_line({.a = corner, .b = corner + run.random.template direction<T>(length)});
    }
    run.add_crowd(size / 10, {.radius = T(0.3)}, 6, 20);
    run.step(10);
}

template <class T> void short_segments(Run<T>& run, std::size_t size) { scattered_segments(run, size, 0.5); }
template <class T> void zero_length_segments(Run<T>& run, std::size_t size) { scattered_segments(run, size, 0); }

// Diagonal lanes, so that nearly every segment's bounding box holds nearly every other.
template <class T> void long_segments(Run<T>& run, std::size_t size) {
    const auto reach = static_cast<T>(size);
    for (std::size_t i = 0; i < size; ++i) {
        const T x = 2 * static_cast<T>(i) - reach;
        run.world.add_line({.a = {x - reach, -reach}, .b = {x + reach, reach}});
        if (i % (size / 20 + 1) == 0) run.world.add_circle({.position = {x + 1, 0}, .velocity = {20, 0}});
    }
    run.step(10);
}

template <class T> std::vector<carom::BodyId> add_sorted_row(Run<T>& run, std::size_t size) {
    std::vector<carom::BodyId> ids;
    for (std::size_t i = 0; i < size / 2; ++i) {
        const T x = 2 * static_cast<T>(i);
        ids.push_back(run.world.add_line({.a = {x, 0}, .b = {x + 2, 0}}));
        ids.push_back(run.world.add_circle({.position = {x + 1, T(0.55)}, .velocity = {0, -1}, .restitution = 0}));
    }
    run.step(5);
    return ids;
}

template <class T> void sorted_order(Run<T>& run, std::size_t size) { add_sorted_row(run, size); }

template <class T> void all_removed(Run<T>& run, std::size_t size) {
    for (const carom::BodyId id : add_sorted_row(run, size)) run.world.remove(id);
    run.step(2);
}

template <class T> void test_then_spawn(Run<T>& run, std::size_t size) {
    const double side = 2 * static_cast<double>(test::square_side(size));
    for (std::size_t i = 0; i < size; ++i) {
        const carom::Vec2<T> spot = run.random.template point<T>(0, side);
        bool taken = false;
        run.world.overlap_circle(spot, T(0.5), [&](carom::BodyId) { taken = true; });
        if (!taken) run.world.add_circle({.position = spot});
    }
}

// Three loads, each of which must be refused. The false count comes with a true checksum.
template <class T> void damaged_saves(Run<T>& run, std::size_t size) {
    run.add_crowd(size, {}, 1.6, 5);
    run.step(1);
    test::Bytes bytes = carom::save(run.world);
    test::RawSave boastful(bytes);
    test::put_number(boastful.find("CIRC")->data, 0, 4, 4'000'000'000);
    carom::load(run.world, boastful.sealed());
    carom::load(run.world, std::span(bytes).first(bytes.size() / 2));
    bytes[bytes.size() / 2] ^= std::byte{1};
    carom::load(run.world, bytes);
}

// Every tenth is a ring with a ball that rides it. The others are open, and every hundredth turns.
template <class T> void many_arcs(Run<T>& run, std::size_t size) {
    const std::size_t columns = test::square_side(size);
    for (std::size_t i = 0; i < size; ++i) {
        const carom::Vec2<T> centre = test::lattice<T>(i, columns, 3);
        const carom::Arc<T> open{1, run.random.template uniform<T>(-3, 3), run.random.template uniform<T>(0.1, 6)};
        run.world.add_arc(i % 10 == 0 ? carom::Arc<T>{} : open,
                          {.position = centre, .angular_velocity = i % 100 == 1 ? T(3) : 0});
        if (i % 10 != 0) continue;
        run.world.add_circle({.position = centre + carom::Vec2<T>{0.75, 0}, .radius = 0.25, .velocity = {0, 10}});
    }
    run.step(10);
}

// Lanes round one centre, so that each ring's bounding box holds all the smaller ones.
template <class T> void nested_arcs(Run<T>& run, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) {
        const T radius = 2 * static_cast<T>(i + 1);
        run.world.add_arc({.radius = radius});
        if (i % (size / 20 + 1) == 0) run.world.add_circle({.position = {radius + 1, 0}, .velocity = {20, 20}});
    }
    run.step(10);
}

// A gear, with balls in a ring round its middle at a share of its radius.
template <class T> void add_gear(Run<T>& run, std::size_t size, double share, const carom::LineBody<T>& like) {
    const double radius = static_cast<double>(size) / 100;
    const auto around = [](std::size_t nth, std::size_t count, double reach) {
        const double angle = 2 * test::pi * static_cast<double>(nth) / static_cast<double>(count);
        return carom::Vec2<T>{static_cast<T>(reach * std::cos(angle)), static_cast<T>(reach * std::sin(angle))};
    };
    std::vector<carom::Vec2<T>> points(size);
    for (std::size_t i = 0; i < size; ++i) points[i] = around(i, size, radius + (i % 16 < 8 ? 0 : 0.1));
    run.world.add_chain(points, true, like);
    for (std::size_t i = 0, count = size / 100; i < count; ++i) {
        run.world.add_circle({.position = around(i, count, share * radius + 1), .velocity = around(i, count, -20)});
    }
    run.step(10);
}

template <class T> void filled_chain(Run<T>& run, std::size_t size) { add_gear(run, size, 1, {.filled = true}); }
template <class T> void buried_balls(Run<T>& run, std::size_t size) { add_gear(run, size, 0.9, {.filled = true}); }
template <class T> void filled_sensor(Run<T>& run, std::size_t size) {
    add_gear(run, size, 0.9, {.sensor = true, .filled = true});
}

// They land on a balanced plank, one deep.
template <class T> void balls_on_hinge(Run<T>& run, std::size_t size) {
    const T half = static_cast<T>(size) * T(0.55);
    run.set_gravity(10);
    run.world.add_line({.a = {-half, 0}, .b = {half, 0}, .friction = T(0.5), .hinge = {.inertia = half * half}});
    for (std::size_t i = 0; i < size; ++i) {
        const T x = (static_cast<T>(i) + T(0.5)) * T(1.1) - half;
        run.world.add_circle({.position = {x, run.random.template uniform<T>(0.5, 0.6)}, .restitution = T(0.3)});
    }
    run.step(20);
}

template <class T> struct Scene {
    const char* name;
    void (*play)(Run<T>&, std::size_t size);
    std::size_t full_size; // in bodies, or in joints
};

template <class T>
inline constexpr std::array<Scene<T>, 33> scenes{{
    {"solid_clump", solid_clump<T>, 100'000},
    {"masked_clump", masked_clump<T>, 100'000},
    {"sensor_clump", sensor_clump<T>, 100'000},
    {"dust_beside_planet", dust_beside_planet<T>, 10'000},
    {"far_clusters", far_clusters<T>, 10'000},
    {"bullet_through_crowd", bullet_through_crowd<T>, 2'000},
    {"endless_fall", endless_fall<T>, 10'000},
    {"wedged_balls", wedged_balls<T>, 100},
    {"overfull_box", overfull_box<T>, 2'000},
    {"one_circle_many_contacts", one_circle_many_contacts<T>, 10'000},
    {"vanishing_steps", vanishing_steps<T>, 2'000},
    {"huge_steps", huge_steps<T>, 2'000},
    {"jumping_steps", jumping_steps<T>, 2'000},
    {"short_segments", short_segments<T>, 100'000},
    {"long_segments", long_segments<T>, 100'000},
    {"zero_length_segments", zero_length_segments<T>, 100'000},
    {"sorted_order", sorted_order<T>, 100'000},
    {"all_removed", all_removed<T>, 100'000},
    {"test_then_spawn", test_then_spawn<T>, 100'000},
    {"damaged_saves", damaged_saves<T>, 10'000},
    {"many_arcs", many_arcs<T>, 100'000},
    {"nested_arcs", nested_arcs<T>, 100'000},
    {"filled_chain", filled_chain<T>, 100'000},
    {"buried_balls", buried_balls<T>, 100'000},
    {"filled_sensor", filled_sensor<T>, 100'000},
    {"balls_on_hinge", balls_on_hinge<T>, 10'000},
    {"long_rope", long_rope<T>, 100'000},
    {"joints_on_one_body", joints_on_one_body<T>, 10'000},
    {"all_joined", all_joined<T>, 19'900},
    {"dense_net", dense_net<T>, 10'000},
    {"impossible_rods", impossible_rods<T>, 10'000},
    {"ends_on_one_point", ends_on_one_point<T>, 10'000},
    {"joint_every_frame", joint_every_frame<T>, 10'000},
}};

} // namespace hostile
