// A ball meets an arc at the true time and on the true curve, from either side or at an end, and never gets through.
#include "support/placed_world.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

using namespace test;

namespace {

// A ball in free flight inside a ring about the origin. Every number is one that the world's precision can hold.
struct Throw {
    double ring_radius;
    double radius;
    Vec start;
    Vec velocity;
    Vec gravity;

    // How far the ball would be into the wall, were the wall not there.
    [[nodiscard]] double depth_at(double time) const {
        return length(start + (velocity + gravity * (time / 2)) * time) + radius - ring_radius;
    }

    [[nodiscard]] double deepest_until(double time) const {
        constexpr int samples = 400;
        double deepest = depth_at(0);
        for (int i = 1; i <= samples; ++i) deepest = std::max(deepest, depth_at(time * i / samples));
        return deepest;
    }
};

template <class T> carom::Vec2<T> narrow(Vec v) { return {static_cast<T>(v.x), static_cast<T>(v.y)}; }

template <class T> Throw random_throw(Random& random, bool grazing) {
    const double ring_radius = random.log_uniform<T>(0.1, 10);
    const double radius = random.log_uniform<T>(0.01 * ring_radius, 0.5 * ring_radius);
    const double bearing = random.uniform(-pi, pi);
    const Vec start = heading(bearing) * ((ring_radius - radius) * (1 - random.log_uniform(1e-4, 1)));
    const double along_wall = bearing + (random.chance(0.5) ? pi : -pi) / 2;
    const double course = along_wall + (grazing ? random.uniform(-0.1, 0.1) : random.uniform(-pi, pi));
    const Vec velocity = heading(course) * (ring_radius * random.log_uniform(0.1, 1000));
    const Vec gravity = random.direction(ring_radius * random.log_uniform(1, 1e5));
    return {ring_radius, radius, widen(narrow<T>(start)), widen(narrow<T>(velocity)), widen(narrow<T>(gravity))};
}

// The long rows of random scenes are shared out among the placements.
constexpr int share_of(int runs) { return runs / static_cast<int>(placements.size()); }

struct Waypoint {
    double time;
    Vec centre;
};

// Takes a step, and returns where the only ball was at its start, at each of its hits and at its end.
template <class T> std::vector<Waypoint> trace_step(PlacedWorld<T>& scene, BodyId ball, double radius) {
    std::vector<Waypoint> path{{scene.time, scene.position(ball)}};
    scene.hits.clear();
    scene.step();
    for (const Hit& hit : scene.hits) path.push_back({hit.time, hit.point - hit.normal * radius});
    path.push_back({scene.time, scene.position(ball)});
    return path;
}

// Where a straight leg crosses the circle of this radius about the origin, if it starts and ends on different sides.
std::optional<Waypoint> crossing(Waypoint from, Waypoint to, double radius) {
    const bool starts_inside = length(from.centre) < radius;
    if (starts_inside == (length(to.centre) < radius)) return std::nullopt;
    for (int halving = 0; halving < 20; ++halving) {
        const Waypoint middle{(from.time + to.time) / 2, (from.centre + to.centre) / 2};
        ((length(middle.centre) < radius) == starts_inside ? from : to) = middle;
    }
    return from;
}

constexpr carom::Arc<double> bowl{.radius = 2, .from = pi, .sweep = pi};

} // namespace

TEST_CASE_TEMPLATE("no parabola inside a ring misses its wall, and each impact is at the true time", T, float, double) {
    constexpr int throws = 100'000; // and as many others in the other precision
    constexpr T dt = static_cast<T>(frame);
    Random random(sizeof(T));
    carom::World<T> world;
    const BodyId ring = world.add_arc({});
    int missed = 0;
    int impacts = 0;
    double worst_gap = 0; // in radii of the ball
    for (int i = 0; i < throws; ++i) {
        const Throw shot = random_throw<T>(random, i % 2 == 1);
        world.set_settings({.gravity = narrow<T>(shot.gravity)});
        world.set_arc(ring, {.radius = static_cast<T>(shot.ring_radius)});
        const BodyId ball = world.add_circle({.position = narrow<T>(shot.start),
                                              .radius = static_cast<T>(shot.radius),
                                              .velocity = narrow<T>(shot.velocity)});
        std::optional<carom::Hit<T>> first;
        world.step(dt, [&](const carom::Hit<T>& hit) {
            if (!first) first = hit;
        });
        const double final_depth = length(widen(world.position(ball))) + shot.radius - shot.ring_radius;
        world.remove(ball);

        // A hit that would close by under a tenth of a radius in a step may be left to the solver, and sink that far.
        const double may_sink = 0.1 * shot.radius;
        const double time = first ? first->time : dt;
        if (!(std::max(shot.deepest_until(time), final_depth) <= may_sink)) ++missed;
        if (!first || first->speed * dt <= may_sink) continue;

        // In float, one rounding of a coordinate is already up to 1e-5 of a small ball's radius. So the gap is what is
        // left after a few roundings of each term of the parabola.
        const double terms = shot.ring_radius + (length(shot.velocity) + length(shot.gravity) * time) * time;
        const double rounding = 4 * terms * std::numeric_limits<T>::epsilon();
        worst_gap = std::max(worst_gap, (std::abs(shot.depth_at(time)) - rounding) / shot.radius);
        ++impacts;
    }
    CHECK(missed == 0);
    CHECK(worst_gap < 2e-5);
    CHECK(impacts > throws / 4);
}

TEST_CASE_TEMPLATE("a ball bounces off either face of a thick arc, along the radius", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const Vec outward = heading(-1);
        for (const double side : {-1, 1}) { // inside, and outside
            for (const Vec drift : {Vec{}, Vec{3, -2}}) {
                INFO("side ", side, ", drift ", drift.x);
                scene.restart();
                const BodyId arc = scene.add_arc(bowl, {.radius = 0.1, .velocity = drift, .restitution = 0.5});
                const Vec touch = outward * (2 + side * 0.35);
                const Vec before = perp(outward) * 3 - outward * (side * 8);
                const Vec after = perp(outward) * 3 + outward * (side * 4);
                const BodyId ball =
                    scene.add_circle({.position = touch - before * 0.11, .radius = 0.25, .velocity = before + drift});
                scene.run(0.2);
                CHECK(scene.velocity(ball) - drift == near_velocity(after, 10));
                CHECK(scene.position(ball) - drift * 0.2 == near_place(touch + after * 0.09, 0.25));
                REQUIRE(scene.hits.size() == 1);
                const Hit& hit = scene.hits.front();
                CHECK(hit.a == ball);
                CHECK(hit.b == arc);
                CHECK(hit.time == near(0.11, 1e-5));
                CHECK(hit.normal == near(outward * -side, 1e-4));
                CHECK(hit.point - drift * 0.11 == near_place(outward * (2 + side * 0.1), 0.25));
            }
        }
    });
}

TEST_CASE_TEMPLATE("an arc is solid only along its sweep, which turns with its body", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double sweep : {1.0, 3.0, 5.0}) {
            const auto is_hit_toward = [&](double bearing) {
                scene.restart();
                scene.add_arc({.radius = 2, .from = 0.5, .sweep = sweep}, {.angle = 1});
                scene.add_circle({.radius = 0.1, .velocity = heading(bearing) * 10});
                scene.run(0.3);
                return !scene.hits.empty();
            };
            CAPTURE(sweep);
            CHECK_FALSE(is_hit_toward(1.4));
            CHECK(is_hit_toward(1.6));
            CHECK(is_hit_toward(1.4 + sweep));
            CHECK_FALSE(is_hit_toward(1.6 + sweep));
        }
    });
}

TEST_CASE_TEMPLATE("the surface of an arc runs the way of its sweep, on both faces", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double side : {-1, 1}) {
            for (const double surface_speed : {3, -3}) {
                INFO("side ", side, ", surface speed ", surface_speed);
                scene.restart();
                scene.add_arc(bowl, {.friction = 1, .surface_speed = surface_speed});
                const BodyId ball =
                    scene.add_circle({.position = {0, -2 - side}, .radius = 0.25, .velocity = {0, 10 * side}});
                scene.run(0.1);
                // A disc that grips takes a third of the surface's speed.
                CHECK(scene.velocity(ball) == near_velocity({surface_speed / 3, -10 * side}, 10));
            }
        }
    });
}

TEST_CASE_TEMPLATE("the ends of an arc are round", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double end : {-2, 2}) {
            for (const double offset : {-0.3, 0.3}) { // half of the two radii, so the normal is 30 degrees off
                INFO("end ", end, ", offset ", offset);
                scene.restart();
                scene.add_arc(bowl, {.radius = 0.1});
                const BodyId ball = scene.add_circle({.position = {end + offset, 1.45}, .velocity = {0, -10}});
                scene.run(0.15);
                CHECK(scene.velocity(ball) == near_velocity({std::copysign(std::sqrt(75), offset), 5}, 10));
                CHECK(scene.hits.size() == 1);
            }
        }
    });
}

TEST_CASE_TEMPLATE("a ball rests on the ends of a gap that is too narrow, and falls through a wider one", T, float,
                   double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const auto drop_on_gap = [&](double half_gap) {
            scene.restart();
            scene.add_arc({.radius = 2, .from = half_gap - pi / 2, .sweep = 2 * (pi - half_gap)}, {.radius = 0.1});
            const BodyId ball = scene.add_circle({.position = {0, -1}, .restitution = 0});
            scene.run(5);
            return ball;
        };
        const BodyId caught = drop_on_gap(0.2);
        const Vec end = heading(0.2 - pi / 2) * 2;
        CHECK(scene.position(caught) == near_place({0, end.y + std::sqrt(0.6 * 0.6 - end.x * end.x)}));
        CHECK(scene.world.asleep(caught));

        const BodyId lost = drop_on_gap(0.32);
        CHECK(scene.position(lost).y < -100);
        CHECK(scene.hits.empty());
    });
}

TEST_CASE_TEMPLATE("a one-way ring lets a ball in, and not out", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double speed : {10, 1000}) { // the faster one comes in and bounces twice in a single step
            CAPTURE(speed);
            scene.restart();
            scene.add_arc({.radius = 2}, {.one_way = true});
            const BodyId ball = scene.add_circle({.position = {-4, 0}, .radius = 0.25, .velocity = {speed, 0}});
            scene.run(10 / speed);
            CHECK(scene.hits.size() == 2);
            CHECK(scene.position(ball) == near_place({-1, 0}, 0.25));
            CHECK(scene.velocity(ball) == near_velocity({speed, 0}, speed));
        }
    });
}

TEST_CASE_TEMPLATE("a one-way bowl holds a ball from below only if it has wholly cleared the inside", T, float,
                   double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const auto place_after_jump = [&](double apex) {
            scene.restart();
            scene.add_arc(bowl, {.restitution = 0, .one_way = true});
            const BodyId ball =
                scene.add_circle({.position = {0, -3}, .radius = 0.25, .velocity = {0, std::sqrt(2 * g * (apex + 3))}});
            scene.run(2);
            return scene.position(ball);
        };
        CHECK(place_after_jump(-1) == near_place({0, -1.75}, 0.25));
        CHECK(place_after_jump(-1.9).y < -10);
        CHECK(scene.hits.empty());
    });
}

TEST_CASE_TEMPLATE("a ball that is dropped on the rim between two one-way bowls stays inside them", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (const double aside : {-0.2, -0.05, 0.02, 0.1}) {
            CAPTURE(aside);
            scene.restart();
            for (const double x : {-2.0, 2.0}) scene.add_arc(bowl, {.position = {x, 0}, .one_way = true});
            const BodyId ball = scene.add_circle({.position = {aside, 0.5}, .radius = 0.25, .restitution = 0});
            scene.run(1);
            CHECK(length(scene.position(ball) - Vec{aside < 0 ? -2.0 : 2.0, 0}) < 1.76);
        }
    });
}

TEST_CASE_TEMPLATE("a one-way arc lets a ball through from behind, though it has just hit the front", T, float,
                   double) {
    Fixture<T> scene;
    const std::vector<carom::Vec2<T>> box{{0, 5}, {6, 5}, {6, 11}, {0, 11}};
    const carom::Vec2<T> centre{3, 8}; // away from the origin, so that offsets from it are rounded
    scene.world.add_chain(std::span(box), true);
    const BodyId arc = scene.world.add_arc({.radius = 2, .from = 1, .sweep = 2}, {.position = centre, .one_way = true});
    scene.world.add_circle({.position = centre, .radius = T(0.03), .velocity = {700, 1900}});
    scene.run(100);
    int from_front = 0;
    int from_behind = 0;
    for (const carom::Hit<T>& hit : scene.events.hits) {
        if (hit.a != arc && hit.b != arc) continue;
        const T outward = dot(hit.b == arc ? hit.normal : -hit.normal, normalized(hit.point - centre));
        if (outward > T(0.99)) ++from_front;
        if (outward < T(-0.99)) ++from_behind;
    }
    CHECK(from_front > 20);
    CHECK(from_behind == 0);
}

TEST_CASE_TEMPLATE("a ball whose centre is on an arc is not put back through the wall behind it", T, float, double) {
    int lost = 0;
    for (int run = 0; run < 200; ++run) {
        const carom::Vec2<T> out{static_cast<T>(std::cos(run)), static_cast<T>(std::sin(run))};
        const carom::Vec2<T> centre{3, 5};
        const carom::Vec2<T> wall = centre + out * T(2.2);
        Fixture<T> scene;
        scene.world.add_arc({.radius = 2}, {.position = centre});
        scene.world.add_line({.a = wall - perp(out), .b = wall + perp(out)});
        const BodyId ball =
            scene.world.add_circle({.position = centre + out * T(2), .radius = T(0.25), .velocity = out * T(-30)});
        scene.step();
        if (dot(scene.world.position(ball) - wall, out) > 0) ++lost;
    }
    CHECK(lost == 0);
}

TEST_CASE("in float, a ball that just fills a ring far from the origin stays in it") {
    int lost = 0;
    for (int run = 0; run < 200; ++run) {
        const carom::Vec2<float> way{static_cast<float>(std::cos(run)), static_cast<float>(std::sin(run))};
        const carom::Vec2<float> centre{300, 200};
        Fixture<float> scene;
        scene.world.add_arc({.radius = 1}, {.position = centre});
        const BodyId ball = scene.world.add_circle({.position = centre, .radius = 1, .velocity = way * 50.0F});
        scene.run(3);
        if (length(scene.world.position(ball) - centre) > 1) ++lost;
    }
    CHECK(lost == 0);
}

TEST_CASE_TEMPLATE("no ball gets out of a turning ring", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (int run = 0; run < share_of(300); ++run) {
            CAPTURE(run);
            scene.restart();
            Random& random = scene.random;
            scene.add_arc({.radius = 2}, {.angular_velocity = random.uniform(-10, 10)});
            std::vector<BodyId> balls(6);
            for (std::size_t i = 0; i < balls.size(); ++i) {
                balls[i] = scene.add_circle({.position = heading(static_cast<double>(i)),
                                             .radius = 0.15,
                                             .velocity = random.direction(random.log_uniform(1, 316)),
                                             .mass = random.log_uniform(1, 100),
                                             .restitution = 0.5 * (run % 3),
                                             .friction = 0.3 * (run % 2)});
            }
            int seen_outside = 0;
            scene.run(2, [&] {
                for (const BodyId ball : balls) seen_outside += length(scene.position(ball)) < 2 ? 0 : 1;
            });
            CHECK(seen_outside == 0);
        }
    });
}

TEST_CASE_TEMPLATE("a ball leaves a turning ring only by its gap", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        constexpr double half_gap = 0.3;
        constexpr double radius = 0.15;
        scene.dt = frame; // in a longer step, straight legs are too far from the ball's path
        int crossings = 0;
        for (int run = 0; run < share_of(600); ++run) {
            CAPTURE(run);
            scene.restart();
            Random& random = scene.random;
            const double spin = random.uniform(-6, 6);
            scene.add_arc({.radius = 2, .from = half_gap, .sweep = 2 * (pi - half_gap)},
                          {.radius = 0.05 * (run % 2), .angular_velocity = spin, .restitution = 0.5 * (run % 3)});
            const BodyId ball = scene.add_circle(
                {.position = {0.5, 0}, .radius = radius, .velocity = random.direction(random.log_uniform(1, 20))});
            while (scene.position(ball).y > -3 && scene.time < 10) {
                const std::vector<Waypoint> path = trace_step(scene, ball, radius);
                for (std::size_t i = 1; i < path.size(); ++i) {
                    const std::optional<Waypoint> at = crossing(path[i - 1], path[i], 2);
                    if (!at) continue;
                    const Vec from_gap = turned(at->centre, heading(-spin * at->time));
                    CHECK(std::atan2(from_gap.y, from_gap.x) == near(0, half_gap));
                    ++crossings;
                }
            }
        }
        CHECK(crossings > share_of(600) / 2);
    });
}

TEST_CASE_TEMPLATE("a static ring holds a ball that is crushed against either face", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const auto steps_on_the_wrong_side = [&](double side, double mass, double speed, double restitution) {
            scene.restart();
            scene.add_arc({.radius = 2});
            const BodyId ball =
                scene.add_circle({.position = {0, -2 - side * 0.25}, .radius = 0.25, .restitution = restitution});
            scene.add_circle({.position = {0.001, -2 - side * 1.1}, .velocity = {0, side * speed}, .mass = mass});
            int steps = 0;
            scene.run(1, [&] { steps += side * (length(scene.position(ball)) - 2) > 0 ? 0 : 1; });
            return steps;
        };
        for (const double side : {-1, 1}) {
            for (const double mass : {0.0, 1e5}) {
                for (const double speed : {2, 50}) {
                    INFO("side ", side, ", a ram of mass ", mass, " at speed ", speed);
                    CHECK(steps_on_the_wrong_side(side, mass, speed, 0) == 0);
                    CHECK(steps_on_the_wrong_side(side, mass, speed, 1) == 0);
                }
            }
        }
    });
}

TEST_CASE_TEMPLATE("a static ring holds a ball at a speed of a million, from either side", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double restitution : {0.0, 0.5, 1.0}) {
            for (const double y : {0.0, 1.0, 1.89, 1.9}) { // from head-on to along the wall
                INFO("restitution ", restitution, ", y ", y);
                scene.restart();
                scene.add_arc({.radius = 2}, {.restitution = restitution});
                const BodyId inner = scene.add_circle({.position = {0, y}, .radius = 0.1, .velocity = {1e6, 0}});
                const BodyId outer = scene.add_circle({.position = {-5, -y}, .radius = 0.1, .velocity = {1e6, 0}});
                scene.run(3 * frame, [&] {
                    CHECK(length(scene.position(inner)) < 2);
                    CHECK(length(scene.position(outer)) > 2);
                });
                CHECK(scene.velocity(outer).x < 0.9e6); // so it did not pass through both walls
                CHECK(scene.world.active(inner));
            }
        }
    });
}

TEST_CASE_TEMPLATE("a ball that is put almost on the middle of a ring stays on its side when it is struck along it", T,
                   float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (int run = 0; run < 200; ++run) {
            CAPTURE(run);
            scene.restart();
            scene.add_arc({.radius = 2.5}, {.restitution = 0});
            const Vec start{2.5 - scene.random.log_uniform(0.001, 0.03), 0};
            const BodyId ball = scene.add_circle({.position = start, .radius = 0.6});
            // The first holds it there, and the second strikes it.
            scene.add_circle({.position = start - Vec{0.1, 0}, .radius = 0.6, .mass = 0});
            const Vec way = heading(scene.random.uniform(1.2, 1.9));
            scene.add_circle(
                {.position = start - way * 1.22, .radius = 0.6, .velocity = way * scene.random.uniform(2, 20)});
            scene.run(0.1);
            REQUIRE(length(scene.position(ball)) < 2.5);
        }
    });
}

TEST_CASE_TEMPLATE("a ball that enters an arc from exactly the radius through its end meets the face", T, float,
                   double) {
    // Which side of that radius the centre is on is left to rounding, so this tries many ends.
    int escapes = 0;
    for (int nth = 0; nth < 400; ++nth) {
        const T side = nth % 2 == 0 ? 1 : -1;
        const carom::Arc<T> curve{.radius = 200, .from = static_cast<T>(nth) / 37, .sweep = 4};
        carom::World<T> world;
        const carom::LineBody<T> ends = world.line(world.add_arc(curve, {.radius = 5})).value();
        const carom::Vec2<T> outward = normalized(side > 0 ? ends.world_a() : ends.world_b());
        const carom::BodyId ball = world.add_circle(
            {.position = outward * 189, .radius = 8, .velocity = perp(outward) * (side * 20'000) + outward * -1});
        world.step(T(1) / 60);
        escapes += length(world.position(ball)) > 200 ? 1 : 0;
    }
    CHECK(escapes == 0);
}
