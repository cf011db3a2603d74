// The library's events against an independent simulator's.
#include "stress/oracle.hpp"
#include "support/stage.hpp"

#include <map>

using namespace test;

namespace {

constexpr double least_radius = 0.2;
constexpr double half_side = 8;

oracle::Point to_point(Vec v) { return {v.x, v.y}; }
Vec to_vec(oracle::Point p) { return {static_cast<double>(p.real()), static_cast<double>(p.imag())}; }
double time_tolerance(double speed) { return 0.01 * least_radius / speed; }

// The same scene in a world and in the oracle.
struct Scene {
    oracle::Simulator simulator;
    std::vector<BodyId> ids; // in the oracle's order
    double speed;

    Scene(Stage& stage, bool elastic, bool falling) : speed(stage.random.log_uniform(5, 500)) {
        const Vec gravity{0, falling ? -g : 0};
        stage.configure({.gravity = gravity});
        stage.restart();
        simulator.half_side = half_side;
        simulator.gravity = to_point(gravity);
        Random& random = stage.random;
        for (std::size_t cell = 0; cell < 25; ++cell) {
            const bool peg = !falling && random.chance(0.15);
            const Circle ball{.position = lattice(cell, 5, 3.2) - Vec{8, 8} + random.point(-0.5, 0.5),
                              .radius = random.uniform(least_radius, 1),
                              .velocity = random.direction(peg ? 0 : speed * random.uniform(0, 1)),
                              .mass = peg ? 0 : random.log_uniform(0.1, 10),
                              .restitution = elastic ? 1 : random.uniform(0.4, 1),
                              .friction = elastic ? 0 : random.uniform(0, 0.5)};
            ids.push_back(stage.add_circle(ball));
            simulator.discs.push_back({to_point(ball.position), to_point(ball.velocity), 0, ball.radius,
                                       peg ? 0 : 1 / ball.mass, ball.restitution, ball.friction});
        }
        for (const oracle::Point toward : oracle::Simulator::outward) {
            const Vec middle = to_vec(toward) * half_side;
            ids.push_back(stage.add_line({.a = middle - perp(middle), .b = middle + perp(middle)}));
        }
    }

    // Bouncing discs are chaotic. So a twin starts a float's rounding away, and the list ends where the two begin to
    // part. It also ends at an impact that is weak enough to be lasting contact, or too close to the next to be
    // ordered.
    std::vector<oracle::Impact> certain_impacts(Random& random, double dt) {
        oracle::Simulator twin = simulator;
        for (oracle::Disc& disc : twin.discs) disc.position += to_point(random.direction(1e-5));
        const double tolerance = time_tolerance(speed);
        std::vector<oracle::Impact> impacts;
        while (impacts.size() < 100) {
            const oracle::Impact impact = simulator.next_impact();
            const oracle::Impact other = twin.next_impact();
            if (!impacts.empty() && impact.time - impacts.back().time < tolerance) {
                impacts.pop_back();
                break;
            }
            const bool alike = std::abs(impact.time - other.time) < tolerance / 10 &&
                               std::abs(impact.speed - other.speed) < 1e-4 * speed;
            const bool weak = impact.rebound < 2 * std::abs(simulator.gravity) * dt + 0.01 * speed;
            if (!alike || weak) break;
            impacts.push_back(impact);
        }
        return impacts;
    }
};

} // namespace

TEST_CASE("the first impacts of random scenes have the oracle's order, times and impulses") {
    on_every_stage([](Stage& stage) {
        constexpr int scenes = 24;
        std::size_t compared = 0;
        for (int index = 0; index < scenes; ++index) {
            Scene scene(stage, index % 2 == 0, index % 3 == 0);
            const std::vector<oracle::Impact> expected = scene.certain_impacts(stage.random, stage.dt());
            while (!expected.empty() && stage.time() < expected.back().time + time_tolerance(scene.speed)) stage.step();
            INFO("scene ", index, " at speed ", scene.speed);
            REQUIRE(stage.events.hits.size() >= expected.size());
            for (std::size_t i = 0; i < expected.size(); ++i, ++compared) {
                INFO("impact ", i);
                const auto hit = stage.events.hits[i].from(scene.ids[expected[i].first]);
                REQUIRE(hit);
                REQUIRE(hit->b == scene.ids[expected[i].second]);
                const auto impulse_per_speed = static_cast<double>(expected[i].impulse / expected[i].speed);
                REQUIRE(hit->time == near(static_cast<double>(expected[i].time), time_tolerance(scene.speed)));
                REQUIRE(hit->impulse ==
                        near(static_cast<double>(expected[i].impulse), 1e-3 * scene.speed * impulse_per_speed));
            }
        }
        CHECK(compared > 10 * scenes);
    });
}

TEST_CASE("among bodies of very different sizes and speeds, every sensor crossing is reported at its time") {
    on_every_stage([](Stage& stage) {
        constexpr double seconds = 0.5;
        Random& random = stage.random;
        std::map<BodyId, Circle> bodies;
        while (bodies.size() < 300) {
            const Circle body{.position = random.point(-30, 30),
                              .radius = random.log_uniform(least_radius, random.chance(0.05) ? 20 : 1),
                              .velocity = random.direction(random.chance(0.2) ? 0 : random.log_uniform(1, 1000)),
                              .mass = 0,
                              .sensor = random.chance(0.3)};
            bodies[stage.add_circle(body)] = body;
        }
        stage.run(seconds);

        std::map<std::pair<BodyId, BodyId>, std::vector<double>> reported;
        for (const auto& enter : stage.events.enters) reported[{enter.sensor, enter.other}].push_back(enter.time);
        for (const auto& exit : stage.events.exits) reported[{exit.sensor, exit.other}].push_back(exit.time);
        CHECK(reported.size() > 100);

        for (const auto& [sensor_id, sensor] : bodies) {
            for (const auto& [other_id, other] : bodies) {
                if (!sensor.sensor || other_id == sensor_id) continue;
                const auto gap_at = [offset = other.position - sensor.position, reach = sensor.radius + other.radius,
                                     motion = other.velocity - sensor.velocity](double time) {
                    return length(offset + motion * time) - reach;
                };
                const Vec motion = other.velocity - sensor.velocity;
                const double closest = dot(sensor.position - other.position, motion) / (length_squared(motion) + 1e-30);
                const double least_gap = gap_at(std::clamp(closest, 0.0, seconds));
                constexpr double margin = 0.01 * least_radius;
                if (std::abs(least_gap) < margin || std::abs(gap_at(seconds)) < margin) continue;

                const std::pair pair{sensor_id, other_id};
                const auto found = reported.find(pair);
                if (least_gap > 0 && found == reported.end()) continue;
                INFO(pair.first, " and ", pair.second, " come within ", least_gap);
                REQUIRE((least_gap < 0 && found != reported.end()));
                const std::vector<double>& times = found->second;
                REQUIRE(times.size() == (gap_at(seconds) < 0 ? 1 : 2));
                CHECK(gap_at(times[0]) == near(std::min(gap_at(0), 0.0), margin));
                if (times.size() == 2) CHECK(gap_at(times[1]) == near(0, margin));
            }
        }
    });
}
