// A ball that runs along a curve gains no energy, and loses only what the corners take.
#include "physics/lasting_contact.hpp"

using namespace test;

namespace {

struct Bowl {
    double gravity = 9.81;
    double radius = 0.2;
    int segments = 64;
    Circle marble{.radius = 0.008, .inertia_factor = 0.4, .restitution = 0.3};
};

Bowl with_friction(Bowl bowl) {
    bowl.marble.friction = 0.5;
    return bowl;
}

// Lets the marble go just clear of the wall. The lowest that its centre can lie is y 0.
BodyId let_go(Trial& trial, Bowl bowl) {
    trial.begin(bowl.gravity);
    const double track = bowl.radius - bowl.marble.radius;
    const Vec centre{0, track};
    trial.add_chain(half_circle(bowl.radius, pi, bowl.segments), false, {.position = centre});
    bowl.marble.position = centre + heading(pi + trial.about(0.6)) * (0.998 * track);
    return trial.add_circle(bowl.marble);
}

void check_no_gain(Trial& trial, const Bowl& bowl, double seconds, bool bystanders) {
    INFO("a bowl of radius ", bowl.radius, " and ", bowl.segments, " segments, a marble of radius ", bowl.marble.radius,
         ", restitution ", bowl.marble.restitution, " and friction ", bowl.marble.friction);
    const BodyId marble = let_go(trial, bowl);
    if (bystanders) add_bystanders(trial, bowl.marble.radius);
    const auto energy_now = [&] { return energy({trial.circle(marble)}, bowl.gravity); };
    EnergyWatch watch(energy_now());
    double furthest_out = 0; // of the centre, in radii of the bowl
    trial.play(seconds, [&] {
        watch.see(energy_now());
        const Vec centre{0, bowl.radius - bowl.marble.radius};
        furthest_out = std::max(furthest_out, length(trial.position(marble) - centre) / bowl.radius);
    });
    CHECK(watch.regained() < 0.01);
    CHECK(furthest_out < 1);
    if (bystanders) CHECK(trial.stats.awake >= bystander_count);
}

// The height that a ball can still reach after some swings, if each corner leaves it the cosine of the bend of its
// speed. The ball's centre follows a half circle of radius `track`, and heights are from its lowest point.
double height_left_by_corners(double height, double track, int segments, int swings) {
    const double bend = pi / segments;
    for (int swing = 0; swing < swings; ++swing) {
        for (int corner = 1; corner < segments; ++corner) {
            const double corner_height = track * (1 - std::sin(corner * bend));
            if (corner_height < height) height -= (height - corner_height) * std::pow(std::sin(bend), 2);
        }
    }
    return height;
}

constexpr double lane_radius = 0.25;
constexpr double pinball_radius = 0.0135;

// A dead half turn above y 0 with a straight at each end, and a pinball that is `run_up` short of it on the right.
BodyId enter_lane(Trial& trial, int segments, double speed, double run_up) {
    trial.begin(0);
    std::vector<Vec> points = half_circle(lane_radius, 0, segments);
    points.insert(points.begin(), {lane_radius, -0.3});
    points.push_back({-lane_radius, -0.3});
    trial.add_chain(points, false, {.restitution = 0});
    return trial.add_circle({.position = {lane_radius - pinball_radius, -run_up},
                             .radius = pinball_radius,
                             .velocity = {0, speed},
                             .mass = 0.08});
}

} // namespace

TEST_CASE("a marble in a bowl never gains energy") {
    on_every_trial({.varied = 1}, [](Trial& trial) {
        for (const int segments : {32, 64, 512, 2048}) {
            check_no_gain(trial, {.segments = segments}, segments > 64 ? 10 : 30, false);
        }
        Bowl lossless;
        lossless.marble.restitution = 1;
        check_no_gain(trial, lossless, 20, false);
        check_no_gain(trial, with_friction({}), 20, false);
    });
    on_every_trial({.unit = Unit::pixels, .varied = 1}, [](Trial& trial) {
        check_no_gain(trial, with_friction({980, 200, 128, {.radius = 10, .restitution = 0.3}}), 20, false);
        check_no_gain(trial, with_friction({980, 80, 64, {.radius = 8, .restitution = 0.3}}), 20, false);
        check_no_gain(trial, {980, 200, 64, {.radius = 3, .restitution = 0.3}}, 20, false);
    });
}

TEST_CASE("a large ball in a finely cut bowl never gains energy, at any rate of steps") {
    const auto play = [](Trial& trial) {
        for (const int segments : {512, 2048})
            check_no_gain(trial, {.segments = segments, .marble = {.radius = 0.03, .restitution = 0.3}}, 4, false);
    };
    for (const int steps : {1, 4}) {
        CAPTURE(steps);
        on_trial<float>({.steps = steps}, play);
        on_trial<double>({.scale = 100, .y_down = true, .varied = true, .steps = steps}, play);
    }
}

TEST_CASE("a marble in a bowl never gains energy, beside 5,000 others") {
    on_every_trial({.varied = 0}, [](Trial& trial) {
        for (const int segments : {32, 256, 2048}) check_no_gain(trial, {.segments = segments}, 5, true);
    });
}

TEST_CASE("a marble with rolling resistance comes to rest in a bowl") {
    const auto check_rest = [](Trial& trial, int segments, bool bystanders) {
        CAPTURE(segments);
        Bowl bowl = with_friction({.segments = segments});
        bowl.marble.rolling_resistance = 0.05; // which takes all of its energy in about 6 s
        const BodyId marble = let_go(trial, bowl);
        if (bystanders) add_bystanders(trial, bowl.marble.radius);
        trial.play(10);
        const Vec before = trial.position(marble);
        double radii_moved = 0;
        trial.play(1, [&] {
            radii_moved = std::max(radii_moved, length(trial.position(marble) - before) / bowl.marble.radius);
        });
        CHECK(radii_moved < 0.05);
    };
    on_every_trial({.varied = 1}, [&](Trial& trial) {
        for (const int segments : {32, 256, 2048}) check_rest(trial, segments, false);
    });
    on_every_trial({.varied = 0}, [&](Trial& trial) { check_rest(trial, 64, true); });
}

TEST_CASE("ten swings in a half pipe lose no more than the corners take") {
    on_every_trial({.varied = 1}, [](Trial& trial) {
        constexpr int swings = 10;
        for (const int segments : {32, 128, 512}) {
            for (const double restitution : {1.0, 0.0}) {
                INFO(segments, " segments, restitution ", restitution);
                trial.begin(g);
                const double radius = trial.about(0.25);
                const double half_bend = pi / segments / 2;
                const double track = 5 - radius / std::cos(half_bend);
                trial.add_chain(half_circle(5, pi, segments), false, {.position = {0, track}});
                const Vec start = Vec{0, track} + heading(pi + half_bend) * (track * std::cos(half_bend));
                const BodyId ball = trial.add_circle({.position = start, .radius = radius, .restitution = restitution});

                // The last swing ends at the highest point between the tenth crossing of the middle and the next.
                EnergyWatch watch(g * start.y);
                int crossings = 0;
                Circle highest{.position = {0, -never}};
                while (crossings <= swings && trial.time() < 60) {
                    trial.play_frame();
                    const Circle now = trial.circle(ball);
                    watch.see(energy({now}, g));
                    if ((now.position.x > 0) == (crossings % 2 == 0)) ++crossings;
                    if (crossings == swings && now.position.y > highest.position.y) highest = now;
                }
                const double kept = energy({highest}, g) / (g * start.y);
                const double corners_leave = height_left_by_corners(start.y, track, segments, swings) / start.y;
                CHECK(kept >= corners_leave - 0.02);
                CHECK(watch.regained() < 0.01);
            }
        }
    });
}

TEST_CASE("a pinball keeps its speed round a fine lane, and stays out of the rail") {
    on_every_trial({}, [](Trial& trial) {
        const double speed = trial.about(2);
        const BodyId ball = enter_lane(trial, 256, speed, trial.about(0.05));
        double sink = 0;
        trial.play(0.5, [&] {
            const Vec place = trial.position(ball);
            const double out = place.y > 0 ? length(place) : std::abs(place.x);
            sink = std::max(sink, (out + pinball_radius - lane_radius) / pinball_radius);
        });
        const double kept = length(trial.velocity(ball)) / speed;
        CHECK(trial.position(ball).y < 0);
        CHECK(kept > 0.96);
        CHECK(sink < 0.05);
    });
}

TEST_CASE("a pinball that passes hundreds of corners in a step keeps its speed") {
    on_every_trial({}, [](Trial& trial) {
        const double speed = trial.about(12);
        const BodyId ball = enter_lane(trial, 2048, speed, trial.about(0.05));
        trial.play(0.1);
        CHECK(trial.position(ball).y < 0);
        CHECK(length(trial.velocity(ball)) > 0.96 * speed);
    });
}

TEST_CASE("a ball that runs along a fine lane and meets a wall in the same step bounces with its restitution") {
    on_every_trial({}, [](Trial& trial) {
        constexpr int phases = 4; // moments within a step at which it meets the wall
        const double speed = trial.about(2);
        const double restitution = trial.about(0.8);
        for (int phase = 0; phase < phases; ++phase) {
            CAPTURE(phase);
            const BodyId ball = enter_lane(trial, 256, speed, speed * frame * (1 + (phase + 0.5) / phases));
            // The ball touches this wall just as it comes to the end of the curve.
            trial.add_line({.a = {-0.3, -pinball_radius}, .b = {-0.2, -pinball_radius}, .restitution = restitution});
            Vec before;
            Vec after = trial.velocity(ball);
            const auto backward = [&] { return cross(trial.position(ball), after) <= 0; };
            while (!backward() && trial.time() < 1) {
                before = after;
                trial.play_frame();
                after = trial.velocity(ball);
            }
            // In one step the lane itself takes well under 1% of the speed.
            CHECK(length(after) / length(before) == near_relative(restitution, 0.02));
        }
    });
}

TEST_CASE("a disc rolls on a rocking tray as its equation of motion says") {
    on_every_trial({.unit = Unit::pixels}, [](Trial& trial) {
        constexpr double gravity = 1000;
        constexpr double tilt = 0.1; // the tray's angle is a = tilt * cos(t)
        const double radius = trial.about(20);
        double along = trial.about(60);
        double speed = 0;
        trial.begin(gravity);
        const BodyId tray = trial.add_line({.a = {-800, 0}, .b = {800, 0}, .angle = tilt, .friction = 1});
        const BodyId disc =
            trial.add_circle({.position = turned({along, radius}, heading(tilt)), .radius = radius, .restitution = 0});
        trial.before_step = [&](double time) { trial.rotate_to(tray, tilt * std::cos(time), 10); };

        double radii_from_equation = 0;
        trial.play(10, [&] {
            // Leapfrog steps of 1.5 (s'' - r a'') = s a'^2 - g sin(a), where s is the distance along the tray.
            constexpr int pieces = 100;
            constexpr double h = frame / pieces;
            for (int i = 0; i < pieces; ++i) {
                const double time = trial.time() - frame + (i + 0.5) * h;
                const double angle = tilt * std::cos(time);
                const double turn_rate = -tilt * std::sin(time);
                along += speed * h / 2;
                speed += h * ((along * turn_rate * turn_rate - gravity * std::sin(angle)) / 1.5 - radius * angle);
                along += speed * h / 2;
            }
            const Vec error = seen_from(trial.line(tray), trial.position(disc)) - Vec{along, radius};
            radii_from_equation = std::max(radii_from_equation, length(error) / radius);
        });
        CHECK(radii_from_equation <= 0.05);
    });
}
