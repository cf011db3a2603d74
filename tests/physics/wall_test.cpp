// Static solids hold, a one-way line holds whatever has cleared it, and seams are smooth.
#include "physics/lasting_contact.hpp"

using namespace test;

namespace {

// The part of a circle round the origin from one angle to another.
std::vector<Vec> arc_points(double radius, double from, double to, int segments) {
    std::vector<Vec> points;
    for (int i = 0; i <= segments; ++i) points.push_back(heading(from + (to - from) * i / segments) * radius);
    return points;
}

// Its front is on the side that gravity comes from.
Line platform(double from, double to, double y = 0) { return {.a = {from, y}, .b = {to, y}, .one_way = true}; }

// Lets a ball fall on a one-way roof whose ridge is at the origin.
bool stays_on_roof(Trial& trial, double slope, const Circle& body, double seconds) {
    trial.begin(g);
    trial.add_chain({{-20, -20 * slope}, {0, 0}, {20, -20 * slope}}, false, {.one_way = true});
    const BodyId ball = trial.add_circle(body);
    trial.play(seconds);
    return trial.position(ball).y > -slope * std::abs(trial.position(ball).x);
}

} // namespace

TEST_CASE("a thick moving line does not press a ball through a static apex") {
    on_every_stage([](Stage& stage) {
        stage.fall();
        // The last line also slides along itself, as a platform that may cover an end does.
        for (const Vec velocity : {Vec{0, -1}, Vec{0, -stage.random.log_uniform(2, 100)}, Vec{0.3, -1}}) {
            stage.restart();
            const double thickness = stage.random.uniform(0.3, 1);
            stage.add_chain({{-5, -5}, {0, 0}, {5, -5}, {0, -20}}, true);
            const BodyId ball = stage.add_circle({.position = {0, 0.25}, .radius = 0.25, .restitution = 0});
            stage.add_line({.a = {-2, 0},
                            .b = {2, 0},
                            .radius = thickness,
                            .position = {0, 0.5 + thickness},
                            .velocity = velocity});
            bool entered = false;
            stage.run(-3 / velocity.y, [&] {
                const Vec at = stage.position(ball);
                entered = entered || (at.y < -std::abs(at.x) && at.y > 3 * std::abs(at.x) - 20);
            });
            CHECK_FALSE(entered);
        }
    });
}

TEST_CASE("a ball bounces off a chain at the true place, however short its segments are") {
    on_every_stage({.scaled = false, .seeded = 2}, [](Stage& stage) {
        constexpr int segments = 1000;
        for (const double radii_a_segment : {0.004, 0.0005}) {
            CAPTURE(radii_a_segment);
            stage.restart();
            const double half_angle = radii_a_segment * 5 * segments / 20;
            stage.add_chain(arc_points(10, -half_angle, half_angle, segments), false);
            for (int shot = 0; shot < 10; ++shot) {
                const Vec normal = heading(stage.random.uniform(-0.9, 0.9) * half_angle);
                const Vec velocity = turned(normal, heading(stage.random.uniform(-1, 1))) * -600.0;
                const BodyId ball =
                    stage.add_circle({.position = normal * 15.0 - velocity * 0.004, .radius = 5, .velocity = velocity});
                stage.restart_clock();
                stage.step();
                REQUIRE(stage.events.order == "h");
                CHECK(stage.events.hits[0].point == near(normal * 10.0, 0.1));
                CHECK(stage.events.hits[0].time == near(0.004, 2e-5));
                stage.remove(ball);
            }
        }
    });
}

TEST_CASE("a ball slides smoothly over seams: of short segments, of ends that miss, and of a platform that slides") {
    on_every_stage({.seeded = 2, .longest_step = 1}, [](Stage& stage) {
        stage.fall();
        for (int i = 0; i < 300; ++i) stage.add_line({.a = {0.002 * i, 0}, .b = {0.002 * (i + 1), 0}});
        stage.add_line({.a = {-3, 0}, .b = {0, 0}});
        stage.add_line({.a = {0.6, 0}, .b = {1, 0}});
        stage.add_line({.a = {1.001, 0.001}, .b = {2, 0.001}});
        stage.add_line({.a = {1.5, 0.001}, .b = {4.5, 0.001}, .velocity = {0.1, 0}});
        stage.add_line({.a = {4, 0.002}, .b = {20, 0.002}});
        const BodyId ball = stage.add_circle({.position = {-2, 0.5}, .velocity = {5, 0}});
        double fastest_rise = 0;
        stage.run(2, [&] { fastest_rise = std::max(fastest_rise, stage.velocity(ball).y); });
        CHECK(fastest_rise < 0.02);
        CHECK(stage.velocity(ball).x == near(5, 0.005));
    });
}

TEST_CASE("no ball of a narrow pour is knocked through a one-way floor") {
    on_every_trial({}, [](Trial& trial) {
        for (const int pieces : {1, 7}) {
            trial.begin(g);
            const double width = trial.about(4);
            trial.add_line(Line::vertical(0));
            trial.add_line(Line::vertical(width));
            for (int i = 0; i < pieces; ++i) trial.add_line(platform(width * i / pieces, width * (i + 1) / pieces));
            for (std::size_t i = 0; i < 60; ++i)
                trial.add_circle({.position = Vec{0.1, 10} + lattice(i, 3, 1.1) + trial.random.point(-0.04, 0.04),
                                  .restitution = 0.6,
                                  .friction = 0.2});
            trial.play(3);
            CHECK(all_inside(trial.circles(), {0, 0}, {width, 100}));
        }
    });
}

TEST_CASE("a one-way line holds a ball that clears it for less than a step, and not one that falls short") {
    on_every_trial({}, [](Trial& trial) {
        constexpr double radius = 0.008;
        for (int jump = 0; jump < 40; ++jump) {
            const bool clears = jump % 2 == 0;
            const double top = radius * (clears ? trial.random.uniform(1.001, 1.03) : trial.random.uniform(0.9, 0.98));
            const double start = -radius * trial.random.uniform(2, 9);
            trial.begin(g);
            trial.add_line(platform(-1, 1));
            const BodyId ball = trial.add_circle({.position = {0, start},
                                                  .radius = radius,
                                                  .velocity = {0, std::sqrt(2 * g * (top - start))},
                                                  .restitution = 0});
            trial.play(0.5);
            CHECK((trial.position(ball).y > 0) == clears);
        }
    });
}

TEST_CASE("a slow ball keeps its speed over a flat chain of short segments") {
    on_every_trial({.unit = Unit::pixels, .varied = 1}, [](Trial& trial) {
        trial.begin(1000);
        std::vector<Vec> points;
        const double length = trial.about(5);
        for (int i = -5; i < 60; ++i) points.push_back({i * length, 0});
        trial.add_chain(points, false);
        const BodyId ball = trial.add_circle({.position = {0, 10}, .radius = 10, .restitution = 0});
        trial.play(0.2);
        trial.set_velocity(ball, {20, 0});
        trial.play(10);
        // A step that ends right on a seam has two contacts, which lift the ball and so slow it a little.
        CHECK(trial.velocity(ball).x == near_relative(20, 0.02));
    });
}

TEST_CASE("a ball that hops on the ridge of a one-way roof stays on top") {
    on_every_trial({}, [](Trial& trial) {
        for (int drop = 0; drop < 40; ++drop) {
            const double slope = trial.random.uniform(0.5, 1);
            const Vec start{trial.random.uniform(-0.2, 0.2), trial.random.uniform(0.6, 2)};
            CHECK(stays_on_roof(trial, slope, {.position = start, .restitution = 0.3}, 2));
        }
    });
}

TEST_CASE("a ball that hops on the side of a sharp one-way spike's tip stays outside") {
    on_every_trial({}, [](Trial& trial) {
        for (int hop = 0; hop < 20; ++hop) {
            const double slope = trial.random.uniform(1.8, 4);
            // It is just clear of the tip, so it is behind one side and less than its radius above the other.
            const double lean = (hop % 2 == 0 ? 1 : -1) * trial.random.uniform(0.52, 0.65);
            CHECK(stays_on_roof(trial, slope, {.position = heading(pi / 2 + lean) * 0.52, .restitution = 0}, 1));
        }
    });
}

TEST_CASE("a ball rolls untouched through a low one-way ledge and the back of a gate, and on to a level bridge") {
    on_every_trial({}, [](Trial& trial) {
        for (int roll = 0; roll < 10; ++roll) {
            trial.begin(g);
            trial.add_line({.a = {-1, 0}, .b = {4, 0}});
            trial.add_line(platform(4, 50));
            trial.add_line(platform(1, 2, trial.random.uniform(0.1, 0.45)));
            trial.add_line({.a = {6, 3}, .b = {6, 0}, .one_way = true});
            const double speed = trial.random.uniform(4, 8);
            const BodyId ball = trial.add_circle({.position = {0, 0.5}, .velocity = {speed, 0}, .restitution = 0});
            trial.run(2);
            CHECK(trial.position(ball) == near(Vec{2 * speed, 0.5}, 0.05));
            CHECK(trial.events.hits.size() == 2); // the floor and the bridge
        }
    });
}

TEST_CASE("a jump up through a one-way line gives no Hit, wherever a step ends") {
    on_every_trial({}, [](Trial& trial) {
        for (int jump = 0; jump < 20; ++jump) {
            trial.begin(0);
            trial.add_line(platform(-1, 1));
            const double after_a_step = 0.5 * (1 - 0.001 * jump);
            trial.add_circle({.position = {0, after_a_step - 3 * frame}, .velocity = {0, 3}});
            trial.run(3 * frame);
            CHECK(trial.events.order.empty());
        }
    });
}

TEST_CASE_TEMPLATE("a ball that is pressed deep into a one-way line is held by the next one over a ridge", T, float,
                   double) {
    for (const T speed : {T(10), T(20), T(30), T(40)}) {
        CAPTURE(speed);
        carom::World<T> world({.substep_budget = 5});
        world.add_line({.a = {-5, -2}, .b = {0, 0}, .restitution = 0, .one_way = true});
        world.add_line({.a = {0, 0}, .b = {50, -20}, .restitution = 0, .one_way = true});
        const carom::BodyId ball = world.add_circle({.position = {-3, T(-0.1)}, .radius = 1});
        // It is pressed on the nearest point of the roof, and steered along it to the top.
        for (int step = 0; step < 600 && world.position(ball).x < T(-0.1); ++step) {
            const auto roof = world.nearest(world.position(ball), 9, {.ignore = ball}).value();
            const carom::Vec2<T> down = normalized(roof.point - world.position(ball));
            world.apply_force(ball, down * 100000 + perp(down) * (30 * (3 - dot(world.velocity(ball), perp(down)))));
            world.step(T(1) / 60);
        }
        REQUIRE(length(world.position(ball)) < T(0.8));
        world.set_velocity(ball, {speed, -speed / 4});
        for (int step = 0; step < 20; ++step) {
            world.apply_force(ball, {0, -500});
            world.step(T(1) / 60);
        }
        CHECK(world.position(ball).y > T(-0.4) * world.position(ball).x);
    }
}

TEST_CASE("a ball that is flung deep along loose one-way lines, and struck past their ridge, stays on top") {
    on_every_trial({}, [](Trial& trial) {
        for (int fling = 0; fling < 60; ++fling) {
            trial.restart();
            trial.configure({.substep_budget = 5});
            // A level line ends at the origin. From there the ground turns down, at one corner or at many.
            const int corners = fling % 2 == 0 ? 1 : 30;
            const double turn = trial.random.uniform(0.6, 1);
            Line piece = platform(-30, 0);
            trial.add_line(piece);
            for (int corner = 1; corner <= corners; ++corner) {
                piece.a = piece.b;
                piece.b += heading(-turn * corner / corners) * (corner == corners ? 400 : 0.005);
                trial.add_line(piece);
            }
            const BodyId ball = trial.add_circle({.position = {-1.3, 1}, .radius = 1, .restitution = 0});
            const Vec load{0, -trial.random.uniform(22, 32) / (frame * frame)};
            for (int step = 0; step < 4; ++step) {
                trial.apply_force(ball, load);
                trial.step(frame);
            }
            REQUIRE(trial.position(ball).y < 0.7);

            const Vec velocity{trial.random.uniform(2.5, 4) / frame, 0};
            const Vec strike{trial.random.uniform(0.3, 0.8), trial.position(ball).y};
            const Vec shot = heading(-turn - pi / 2) * (10 / frame);
            const double delay = (strike.x - trial.position(ball).x) / velocity.x;
            trial.set_velocity(ball, velocity);
            trial.apply_force(ball, load);
            trial.add_circle({.position = strike - normalized(shot) * 1.3 - shot * delay,
                              .radius = 0.3,
                              .velocity = shot,
                              .restitution = 0});
            for (int step = 0; step < 6; ++step) trial.step(frame);
            CHECK(cross(piece.b - piece.a, trial.position(ball) - piece.a) > 0);
        }
    });
}
