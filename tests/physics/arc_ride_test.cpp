// A ball that runs along an arc follows the true curve: it keeps its energy, grips as Coulomb's law says, and leaves
// where the wall would have to pull. A "track" is the circle on which the ball's centre runs.
#include "physics/measures.hpp"
#include "support/placed_world.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

using namespace test;

namespace {

constexpr double rider_radius = 0.1;

// A ring, and a ball at the bottom of it that runs toward +x. Returns the ball.
template <class T>
BodyId start_ride(PlacedWorld<T>& scene, double track, double speed, const Line& ring, double spin = 0) {
    scene.restart();
    scene.add_arc({.radius = track + rider_radius}, ring);
    return scene.add_circle({.position = {0, -track},
                             .radius = rider_radius,
                             .velocity = ring.velocity + Vec{speed, 0},
                             .angular_velocity = spin});
}

// The speed after 10 s of a ball that first meets a ring at speed 100 and at this angle to its wall.
template <class T> double speed_after_graze(PlacedWorld<T>& scene, double angle, double restitution) {
    scene.restart();
    scene.add_arc({.radius = 1 + rider_radius}, {.restitution = restitution});
    const BodyId ball =
        scene.add_circle({.position = {0, -std::cos(angle)}, .radius = rider_radius, .velocity = {100, 0}});
    scene.run(10);
    return scene.speed(ball);
}

// Heights above the centre of the track.
struct Departure {
    double height;
    double apex;
};

// Steps until the ball is clear of the track, and works back from its parabola. It left at the height h where gravity
// alone bent its path enough: speed^2 = g h. Its speed along x was then speed * h / track, and has not changed since.
template <class T> Departure follow_until_it_leaves(PlacedWorld<T>& scene, BodyId ball, double track) {
    while (std::abs(length(scene.position(ball)) - track) < 0.02 && scene.time < 3) scene.step();
    const Vec velocity = scene.velocity(ball);
    return {std::cbrt(std::pow(velocity.x * track, 2) / g), scene.position(ball).y + velocity.y * velocity.y / (2 * g)};
}

constexpr double pipe_track = 3;
constexpr double skater_radius = 0.25;
constexpr carom::Arc<double> half_pipe{.radius = pipe_track + skater_radius, .from = pi, .sweep = pi};

// At rest on the right-hand side of the half-pipe, `angle` below its rim.
Circle skater(double angle) { return {.position = heading(-angle) * pipe_track, .radius = skater_radius}; }

// How far above the bottom of its track the only ball's energy would take it.
template <class T> double height_in_pipe(const PlacedWorld<T>& scene) {
    return energy(scene.circles(), g) / g + pipe_track;
}

} // namespace

TEST_CASE_TEMPLATE("a ball whirls round a ring without losing speed or falling behind", T, float, double) {
    struct Whirl {
        double speed;
        double restitution;
    };
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const Whirl whirl : {Whirl{5, 0}, Whirl{300, 0}, Whirl{3000, 0}, Whirl{3000, 1}}) {
            INFO("speed ", whirl.speed, ", restitution ", whirl.restitution);
            const BodyId ball = start_ride(scene, 1, whirl.speed, {.restitution = whirl.restitution});
            scene.run(1);
            CHECK(scene.position(ball) == near(heading(whirl.speed - pi / 2), 0.01));
            scene.run(9);
            CHECK(100 * scene.speed(ball) / whirl.speed == near(100, 0.01));
            CHECK(scene.most_impacts < 250);
        }
    });
}

TEST_CASE_TEMPLATE("a lossless ball that grazes a ring keeps its speed, and does not chatter", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double angle : {1e-4, 1e-3, 1e-2, 0.1}) {
            CAPTURE(angle);
            CHECK(speed_after_graze(scene, angle, 1) == near(100, 0.01));
            CHECK(scene.most_impacts < 16);
        }
    });
}

TEST_CASE_TEMPLATE("a lossy ball that grazes a ring keeps the part of its speed along the wall", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        CHECK(speed_after_graze(scene, 0.1, 0.5) == near(99.500, 0.02));
        CHECK(speed_after_graze(scene, 0.7, 0.5) == near(76.484, 0.02));
    });
}

TEST_CASE_TEMPLATE("a ball that slides too slowly for a loop leaves it at the right height", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId ball = start_ride(scene, 2, std::sqrt(60), {.restitution = 0});
        const Departure departure = follow_until_it_leaves(scene, ball, 2);
        CHECK(2 + departure.height == near(2.6667, 0.002));
        CHECK(2 + departure.apex == near(2.9630, 0.002));
    });
}

TEST_CASE_TEMPLATE("a ball that rolls too slowly for a loop leaves it at the right height", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        // The wall presses ever less toward the end, so only a huge friction keeps the ball from slipping there.
        const double speed = std::sqrt(60);
        const BodyId ball = start_ride(scene, 2, speed, {.restitution = 0, .friction = 100}, -speed / rider_radius);
        const Departure departure = follow_until_it_leaves(scene, ball, 2);
        CHECK(2 + departure.height == near(3.4286, 0.002));
        CHECK(2 + departure.apex == near(3.7784, 0.002));
    });
}

TEST_CASE_TEMPLATE("a ball loops the loop only if its speed squared is over five times g times the track", T, float,
                   double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const auto widest_gap = [&](double speed_squared) {
            const BodyId ball = start_ride(scene, 2, std::sqrt(speed_squared), {.restitution = 0});
            double gap = 0;
            scene.run(10, [&] { gap = std::max(gap, 2 - length(scene.position(ball))); });
            return gap;
        };
        CHECK(widest_gap(102) < 0.002);
        CHECK(widest_gap(98) > 0.02); // its first fall opens 0.027
    });
}

TEST_CASE_TEMPLATE("a ball that slides off a dome leaves it at the right height", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (const double speed : {0.5, -0.5}) {
            CAPTURE(speed);
            scene.restart();
            scene.add_arc({.radius = 2 - rider_radius}, {.restitution = 0});
            const BodyId ball = scene.add_circle({.position = {0, 2}, .radius = rider_radius, .velocity = {speed, 0}});
            CHECK(follow_until_it_leaves(scene, ball, 2).height == near(1.3417, 0.005));
        }
    });
}

TEST_CASE_TEMPLATE("a ball swings in a half-pipe for a minute and keeps its height", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (const Line& wall : {Line{.restitution = 0}, Line{.restitution = 1, .friction = 1}}) {
            CAPTURE(wall.friction);
            scene.restart();
            scene.add_arc(half_pipe, wall);
            const BodyId ball = scene.add_circle(skater(pi / 6));
            double leftmost = 0;
            scene.run(60, [&] { leftmost = std::min(leftmost, scene.position(ball).x); });
            CHECK(height_in_pipe(scene) == near_relative(1.5, 0.0005));
            CHECK(leftmost == near(-skater(pi / 6).position.x, 0.01));
        }
    });
}

TEST_CASE_TEMPLATE("a ball loses nothing where the quarters of a pipe meet its flat", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const double radius = half_pipe.radius;
        scene.add_arc({.radius = radius, .from = pi, .sweep = pi / 2}, {.position = {-2, 0}});
        scene.add_line({.a = {-2, -radius}, .b = {2, -radius}});
        scene.add_arc({.radius = radius, .from = -pi / 2, .sweep = pi / 2}, {.position = {2, 0}});
        Circle start = skater(pi / 6);
        start.position.x += 2;
        start.restitution = 0;
        const BodyId ball = scene.add_circle(start);
        double leftmost = 0;
        scene.run(60, [&] { leftmost = std::min(leftmost, scene.position(ball).x); });
        CHECK(height_in_pipe(scene) == near_relative(1.5, 0.001));
        CHECK(leftmost == near(-start.position.x, 0.01));
    });
}

TEST_CASE_TEMPLATE("a train of three balls swings in a half-pipe and keeps its energy", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        scene.add_arc(half_pipe);
        const double pitch = 2 * std::asin(skater_radius / pipe_track);
        for (int i = 0; i < 3; ++i) {
            Circle ball = skater(pi / 6 + i * pitch);
            ball.restitution = 0;
            scene.add_circle(ball);
        }
        const double at_rest = energy({skater(pi / 2 - pitch), skater(pi / 2), skater(pi / 2 + pitch)}, g);
        const double start = energy(scene.circles(), g) - at_rest;
        scene.run(60);
        CHECK(energy(scene.circles(), g) - at_rest == near_relative(start, 0.002));
    });
}

TEST_CASE_TEMPLATE("a dead ball laps a stadium of two bends and two straights and keeps its energy", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        constexpr double wall = 1 + rider_radius;
        for (const double speed : {10, 100, -100}) {
            CAPTURE(speed);
            scene.restart();
            scene.add_line({.a = {-2, -wall}, .b = {2, -wall}});
            scene.add_arc({.radius = wall, .from = -pi / 2, .sweep = pi}, {.position = {2, 0}});
            scene.add_line({.a = {2, wall}, .b = {-2, wall}});
            scene.add_arc({.radius = wall, .from = pi / 2, .sweep = pi}, {.position = {-2, 0}});
            const BodyId ball = scene.add_circle(
                {.position = {0, -1}, .radius = rider_radius, .velocity = {speed, 0}, .restitution = 0});
            scene.run(10);
            CHECK(energy(scene.circles()) == near_relative(speed * speed / 2, 0.0005));
            const Vec end = scene.position(ball);
            CHECK(length(end - Vec{std::clamp(end.x, -2.0, 2.0), 0}) == near(1, 0.01));
        }
    });
}

TEST_CASE_TEMPLATE("a ball skids round a rough ring until it rolls, and then rolls for good", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        // While it skids, speed' = -friction * speed^2 / track. A disc rolls at two thirds of its first speed.
        const BodyId ball = start_ride(scene, 1, 50, {.restitution = 0, .friction = 0.1});
        scene.run(0.05);
        CHECK(scene.speed(ball) == near(40, 0.01));
        scene.run(0.95);
        CHECK(scene.speed(ball) == near(33.333, 0.01));
        scene.run(9);
        CHECK(scene.speed(ball) == near(33.333, 0.01));
        CHECK(scene.angular_velocity(ball) * rider_radius == near(-33.333, 0.01));
    });
}

TEST_CASE_TEMPLATE("a ball comes to roll on the wall of a turning drum, or of a ring that is a conveyor", T, float,
                   double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        // A disc loses a third of the speed by which it outruns the wall.
        const auto final_speed = [&](double spin, double surface_speed) {
            const BodyId ball = start_ride(
                scene, 1, 10,
                {.angular_velocity = spin, .restitution = 0, .friction = 0.3, .surface_speed = surface_speed});
            scene.run(10);
            return scene.speed(ball);
        };
        CHECK(final_speed(5, 0) == near(8.5, 0.01));
        CHECK(final_speed(0, 5.5) == near(8.5, 0.01));
        CHECK(final_speed(0, -5) == near(5, 0.01));
        CHECK(final_speed(5, -4.5) == near(7, 0.01));
    });
}

TEST_CASE_TEMPLATE("a ride in a travelling ring is the ride in a still one, seen from a moving frame", T, float,
                   double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        constexpr Vec drift{3, -2};
        constexpr double seconds = 2;
        for (const double speed_squared : {20, 60, 110}) { // it swings, it falls off, and it loops
            CAPTURE(speed_squared);
            const BodyId still = start_ride(scene, 2, std::sqrt(speed_squared), {.restitution = 0});
            scene.run(seconds);
            const Circle expected = scene.circle(still);

            const BodyId carried =
                start_ride(scene, 2, std::sqrt(speed_squared), {.velocity = drift, .restitution = 0});
            scene.run(seconds);
            CHECK(scene.position(carried) - drift * seconds == near(expected.position, 0.01));
            CHECK(scene.velocity(carried) - drift == near(expected.velocity, 0.02));
        }
    });
}

TEST_CASE_TEMPLATE("forty balls come to rest in a ring", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        scene.add_arc({.radius = 3});
        for (std::size_t i = 0; i < 40; ++i) {
            Vec place = lattice(i, 8, 0.53) - Vec{2.1, 1.75};
            place.x += 0.02 * place.y; // so that no ball lands squarely on another
            scene.add_circle({.position = place, .radius = 0.25, .restitution = 0.3, .friction = 0.3});
        }
        scene.run(30);
        for (const Circle& ball : scene.circles()) {
            CHECK(length(ball.velocity) < 0.001);
            CHECK(length(ball.position) < 2.76);
        }
    });
}

TEST_CASE_TEMPLATE("a ball falls asleep in a bowl, and wakes when the bowl goes", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const BodyId bowl = scene.add_arc(half_pipe, {.restitution = 0, .friction = 0.5});
        Circle start = skater(pi / 2 - 0.5);
        start.rolling_resistance = 0.05; // which takes 0.1 radians from each swing, and holds it on a slope of 0.05
        const BodyId ball = scene.add_circle(start);
        scene.run(5);
        CHECK_FALSE(scene.world.asleep(ball));
        scene.run(15);
        CHECK(scene.world.asleep(ball));
        CHECK(scene.world.at_rest());
        CHECK(length(scene.position(ball)) == near_length(pipe_track, skater_radius));
        CHECK(std::abs(scene.position(ball).x) < 0.055 * pipe_track);

        scene.world.remove(bowl);
        scene.run(1);
        CHECK(scene.velocity(ball) == near({0, -g}, 0.01));
    });
}

TEST_CASE_TEMPLATE("a ride along an arc is one contact, which ends when the ball leaves", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (const double speed : {3, 11, 300}) { // at the slowest it stops and turns round
            CAPTURE(speed);
            start_ride(scene, 2, speed, {.restitution = 0});
            scene.run(5);
            CHECK(scene.hits.size() == 1);
            CHECK(scene.contacts_begun == 1);
            CHECK(scene.contacts_ended == 0);
        }
        follow_until_it_leaves(scene, start_ride(scene, 2, std::sqrt(60), {.restitution = 0}), 2);
        CHECK(scene.contacts_begun == 1);
        CHECK(scene.contacts_ended == 1);
    });
}

TEST_CASE_TEMPLATE("predict agrees with the step round a loop", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        const double seconds = scene.dt * std::round(2 / scene.dt);
        for (const double speed_squared : {60, 110, 2500}) {
            CAPTURE(speed_squared);
            const BodyId ball = start_ride(scene, 2, std::sqrt(speed_squared), {.restitution = 0});
            const carom::Path<double> path = scene.predict(ball, seconds, 10);
            scene.run(seconds);
            REQUIRE(path.points.size() > 2);
            CHECK(path.points.back() == near(scene.position(ball), 0.01));
            CHECK(path.end_velocity == near(scene.velocity(ball), 0.01 * scene.speed(ball)));
            if (speed_squared < 100) continue;

            // This ball never leaves the wall, so it has no bounce, and the line that a game draws hugs the track.
            CHECK(path.bounces.empty());
            double furthest_off = 0;
            for (std::size_t i = 1; i < path.points.size(); ++i) {
                const Vec middle = (path.points[i - 1] + path.points[i]) / 2;
                furthest_off = std::max(furthest_off, std::abs(length(middle) - 2));
            }
            CHECK(furthest_off < rider_radius / 2);
        }
    });
}

// Near the top of its climb it is too slow to ride, and near the end of the arc it may touch that end too.
TEST_CASE_TEMPLATE("a ball that climbs to the very end of a dome comes back without a halt", T, float, double) {
    constexpr double track = 2;
    constexpr double end = 0.96;
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (int climb = 0; climb < 150; ++climb) {
            const double top = end - 0.004 + 0.00003 * climb;
            const double start = top - scene.random.uniform(0.01, 0.02);
            CAPTURE(top);
            scene.restart();
            scene.add_arc({.radius = track - rider_radius, .sweep = end}, {.restitution = 0.4});
            const double speed = std::sqrt(2 * g * track * (std::sin(top) - std::sin(start)));
            scene.add_circle(
                {.position = heading(start) * track, .radius = rider_radius, .velocity = perp(heading(start)) * speed});
            const double before = energy(scene.circles(), g);
            scene.run(0.3);
            REQUIRE(scene.most_impacts < 10);
            REQUIRE(energy(scene.circles(), g) == near(before, 0.01 * g * rider_radius));
        }
    });
}

TEST_CASE_TEMPLATE("a ball keeps its speed in a curved lane that is just as wide as itself", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double speed : {3, 10, 40}) {
            const BodyId ball = start_ride(scene, 0.8, speed, {.restitution = 0});
            scene.add_arc({.radius = 0.8 - rider_radius}, {.restitution = 0});
            scene.run(2);
            CHECK(scene.speed(ball) == near(speed, 0.001 * speed));
        }
    });
}

TEST_CASE_TEMPLATE("a few balls that tumble in a fast drum take few impacts, and stay in it", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (const double spin : {1.5, 3.0, 10.0, 30.0}) {
            CAPTURE(spin);
            scene.restart();
            scene.add_arc({.radius = 2}, {.angular_velocity = spin, .restitution = 0.4, .friction = 0.6});
            for (const double y : {-0.21, 0.0, 0.21})
                for (const double x : {-0.3, -0.09, 0.12, 0.33})
                    scene.add_circle({.position = {x + scene.random.uniform(0, 0.01), y}, .radius = rider_radius});
            scene.run(10);
            CHECK(scene.most_impacts < 600);
            for (const Circle& ball : scene.circles()) CHECK(length(ball.position) < 1.92);
        }
    });
}
