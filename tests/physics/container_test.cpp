// A closed container keeps its balls however it moves, since nothing is there to crush them against.
#include "physics/lasting_contact.hpp"

using namespace test;

namespace {

// Balls in a violent container are costly, so the run is short. CAROM_CONTAINER_SECONDS sets another length.
double run_length() { return count_from_environment("CAROM_CONTAINER_SECONDS", 2); }

// Plays on, and returns the most balls that were outside the outline at the end of any frame.
std::ptrdiff_t most_lost(Trial& trial, BodyId wall, const std::vector<Vec>& outline, double seconds) {
    std::ptrdiff_t most = 0;
    trial.play(seconds, [&] {
        const Line pose = trial.line(wall);
        const std::vector<Circle> balls = trial.circles();
        const auto outside = [&](const Circle& ball) {
            return depth_inside(outline, seen_from(pose, ball.position)) < 0;
        };
        most = std::max(most, std::count_if(balls.begin(), balls.end(), outside));
    });
    return most;
}

std::vector<Vec> triangle() { return {{7, 0}, {-3.5, 6}, {-3.5, -6}}; }

// Shakes the walls of the triangle from side to side, twice a second.
std::ptrdiff_t lost_by_shaking(Trial& trial, const std::vector<BodyId>& walls, double peak_speed, double seconds) {
    constexpr double rate = 4 * pi;
    trial.before_step = [&trial, walls, peak_speed](double time) {
        for (const BodyId wall : walls) trial.move_to(wall, {peak_speed / rate * std::sin(rate * time), 0});
    };
    return most_lost(trial, walls.front(), triangle(), seconds);
}

} // namespace

TEST_CASE("a box that spins fast keeps its balls") {
    const auto play = [](Trial& trial) {
        const std::vector<Vec> square{{-3, -3}, {3, -3}, {3, 3}, {-3, 3}};
        for (const std::size_t count : {1U, 100U}) {
            trial.begin(g);
            const BodyId box = trial.add_chain(square, true);
            add_rows(trial, {-3, -3}, 6, count, {.radius = 0.2, .restitution = 0.3, .friction = 0.3});
            trial.play(2);
            for (const double usual_spin : {2.0, 5.0, 10.0, 20.0, 40.0}) {
                const double spin = trial.about(usual_spin);
                INFO(count, " balls at ", spin, " radians a second");
                Trial spun = trial;
                spun.edit_line(box, [&](Line& line) { line.angular_velocity = spin; });
                const std::ptrdiff_t lost = most_lost(spun, box, square, run_length());
                CHECK(lost == 0);
            }
        }
    };
    on_trial<float>({}, play);
    on_trial<double>({.scale = 100, .y_down = true, .varied = true, .seed = 2}, play);
}

TEST_CASE("three lines that are shaken as one triangle keep their dead balls") {
    on_every_trial({}, [](Trial& trial) {
        for (const double peak_speed : {trial.about(30), trial.about(45), trial.about(75)}) {
            CAPTURE(peak_speed);
            trial.begin(g);
            const std::vector<Vec> points = triangle();
            const std::vector<BodyId> walls{trial.add_line({.a = points[0], .b = points[1]}),
                                            trial.add_line({.a = points[1], .b = points[2]}),
                                            trial.add_line({.a = points[2], .b = points[0]})};
            for (std::size_t i = 0; i < 10; ++i) {
                const Vec spot = lattice(i, 5, 0.6) - Vec{2.3, 0.3};
                trial.add_circle({.position = spot, .radius = 0.25, .restitution = 0, .friction = 0.2});
            }
            const std::ptrdiff_t lost = lost_by_shaking(trial, walls, peak_speed, 3 * run_length());
            CHECK(lost == 0);
        }
    });
}

TEST_CASE("a closed chain that is shaken keeps its bouncy balls") {
    on_every_trial({.varied = 1}, [](Trial& trial) {
        for (const double peak_speed : {trial.about(45), trial.about(75), trial.about(120)}) {
            CAPTURE(peak_speed);
            trial.begin(g);
            const BodyId chain = trial.add_chain(triangle(), true);
            for (std::size_t i = 0; i < 100; ++i) {
                const Vec spot = lattice(i, 10, 0.55) - Vec{3.375, 2.775};
                trial.add_circle({.position = spot, .radius = 0.25, .restitution = 0.9, .friction = 0.2});
            }
            const std::ptrdiff_t lost = lost_by_shaking(trial, {chain}, peak_speed, run_length());
            CHECK(lost == 0);
        }
    });
}
