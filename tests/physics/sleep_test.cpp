// Sleep saves time and must change nothing that a player could see.
#include "physics/measures.hpp"

#include <map>
#include <string>

using namespace test;

namespace {

// The wait for sleep is in the world's seconds, of which a fast stage has few.
void run_until_asleep(Stage& stage, BodyId id) {
    while (stage.time() < 30 && !stage.asleep(id)) stage.step();
    REQUIRE(stage.asleep(id));
}

// Two balls, one on the other, in a tube whose floor is a segment.
struct Stack {
    BodyId floor, lower, upper;

    Stack(Stage& stage, bool sleep) {
        stage.configure({.gravity = {0, -g}, .sleep = sleep});
        stage.restart();
        floor = stage.add_line({.a = {-1, 0}, .b = {1, 0}});
        stage.add_line(wall_at(-0.51));
        stage.add_line(wall_at(0.51));
        lower = stage.add_circle({.position = {0, 0.5}, .restitution = 0.5});
        upper = stage.add_circle({.position = {0, 1.5}, .restitution = 0.5});
        stage.run(4);
        if (sleep) run_until_asleep(stage, upper);
        REQUIRE(stage.asleep(upper) == sleep);
        REQUIRE(stage.at_rest());
        stage.events.clear();
    }
};

using Disturbance = std::function<void(Stage&, const Stack&)>;

std::map<std::string, Disturbance> disturbances() {
    return {
        {"an impulse",
         [](Stage& s, const Stack& stack) {
             s.apply_impulse(stack.lower, {0, 8});
         }},
        {"a force",
         [](Stage& s, const Stack& stack) {
             s.apply_force(stack.upper, {0, 4 / s.dt()});
         }},
        {"a velocity",
         [](Stage& s, const Stack& stack) {
             s.set_velocity(stack.upper, {0, 4});
         }},
        {"removing the lower ball", [](Stage& s, const Stack& stack) { s.remove(stack.lower); }},
        {"teleporting the lower ball",
         [](Stage& s, const Stack& stack) {
             s.set_position(stack.lower, {9, 9});
         }},
        {"shrinking the lower ball",
         [](Stage& s, const Stack& stack) { s.edit_circle(stack.lower, [](Circle& ball) { ball.radius = 0.4; }); }},
        {"a new gravity_scale",
         [](Stage& s, const Stack& stack) { s.edit_circle(stack.upper, [](Circle& b) { b.gravity_scale = -1; }); }},
        {"a rising floor",
         [](Stage& s, const Stack& stack) {
             s.set_velocity(stack.floor, {0, 1});
         }},
        {"a sinking floor",
         [](Stage& s, const Stack& stack) {
             s.set_velocity(stack.floor, {0, -1});
         }},
        {"move_to on the floor",
         [](Stage& s, const Stack& stack) {
             s.move_to(stack.floor, {0, -3});
         }},
        {"a shot from below",
         [](Stage& s, const Stack& stack) {
             s.edit_line(stack.floor, [](Line& floor) { floor.mask = 1; });
             s.run(2);
             s.add_circle({.position = {0, -3}, .velocity = {0, 15}, .category = 2});
         }},
        {"a paddle from below",
         [](Stage& s, const Stack&) {
             s.add_line({.a = {-1, -0.2}, .b = {1, -0.2}, .velocity = {0, 2}});
         }},
        {"a peg spawned inside it",
         [](Stage& s, const Stack&) {
             s.add_circle({.position = {0, -0.2}, .mass = 0});
         }},
    };
}

} // namespace

TEST_CASE("a sleeper falls when its support is removed, moved or refiltered") {
    const std::map<std::string, std::function<void(Stage&, BodyId)>> losses{
        {"removed", [](Stage& s, BodyId id) { s.remove(id); }},
        {"moved",
         [](Stage& s, BodyId id) {
             s.set_position(id, {30, 0});
         }},
        {"masked", [](Stage& s, BodyId id) { s.edit_line(id, [](Line& line) { line.mask = 0; }); }},
        {"deactivated", [](Stage& s, BodyId id) { s.edit_line(id, [](Line& line) { line.active = false; }); }},
        {"made a sensor", [](Stage& s, BodyId id) { s.edit_line(id, [](Line& line) { line.sensor = true; }); }},
    };
    on_every_stage(short_steps, [&](Stage& stage) {
        stage.fall();
        for (const auto& loss : losses) {
            INFO(loss.first);
            stage.restart();
            const BodyId support = stage.add_line({.a = {-2, 0}, .b = {2, 0}});
            const BodyId ball = stage.add_circle({.position = {0, 0.5}});
            run_until_asleep(stage, ball);
            const Vec start = stage.position(ball);
            loss.second(stage, support);
            stage.run(0.5);
            CHECK(stage.position(ball) == near_place(start - Vec{0, 1.25}));
        }
    });
}

TEST_CASE("a stack that slept moves as one that never did") {
    on_every_stage({.seeded = 2, .longest_step = 1}, [](Stage& stage) {
        for (const auto& disturbance : disturbances()) {
            INFO(disturbance.first);
            const auto rise = [&](bool sleep) {
                const Stack stack(stage, sleep);
                disturbance.second(stage, stack);
                stage.run(0.35);
                return stage.position(stack.upper).y - 1.5;
            };
            const double awake = rise(false);
            CHECK(std::abs(awake) > 0.05);
            CHECK(rise(true) == near_length(awake));
        }
    });
}

TEST_CASE("a change of gravity wakes every sleeper") {
    on_every_stage(short_steps, [](Stage& stage) {
        const Stack stack(stage, true);
        const Vec start = stage.position(stack.upper);
        stage.configure({.gravity = {0, g}});
        stage.run(0.5);
        CHECK(stage.position(stack.upper) == near(start + Vec{0, 1.25}, 0.05)); // soft contacts spring back a little
    });
}

TEST_CASE("a conveyor that starts wakes what lies on it") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        const BodyId belt = stage.add_line({.a = {-9, 0}, .b = {9, 0}, .friction = 1});
        const BodyId box = stage.add_circle({.position = {0, 0.5}, .restitution = 0, .fixed_rotation = true});
        run_until_asleep(stage, box);
        stage.edit_line(belt, [](Line& line) { line.surface_speed = 2; });
        stage.run(1);
        CHECK(stage.velocity(box) == near({2, 0}, 0.02));
    });
}

TEST_CASE("falling asleep and waking raise no events, and a new sensor sees a sleeper") {
    // On an axis, or rounding would topple the stack against the tube, which is a true Hit.
    on_every_stage({.turned = false, .longest_step = 1}, [](Stage& stage) {
        const Stack stack(stage, true);
        stage.add_circle({.position = {0, 2}, .radius = 0.2, .mass = 0, .sensor = true});
        stage.run(1);
        stage.apply_impulse(stack.upper, {0, -0.01});
        stage.step();
        run_until_asleep(stage, stack.upper);
        CHECK(stage.events.order == "e");
    });
}

TEST_CASE("a slow free ball never sleeps, nor does one that only spins") {
    on_every_stage([](Stage& stage) {
        const BodyId drifting = stage.add_circle({.velocity = {1e-3, 0}});
        const BodyId spinning = stage.add_circle({.position = {0, 5}, .angular_velocity = 0.01});
        stage.run(20);
        CHECK_FALSE(stage.asleep(drifting));
        CHECK(stage.position(drifting) == near({0.02, 0}, 1e-4));
        CHECK(stage.circle(spinning).angle == near_relative(0.2, 0.001));
    });
}

TEST_CASE("a ball that starts slowly down a gentle slope is not put to sleep") {
    on_every_stage(short_steps, [](Stage& stage) {
        stage.fall();
        constexpr double slope = 0.002;
        stage.add_line({.a = heading(-slope) * -5.0, .b = heading(-slope) * 5.0});
        const BodyId ball = stage.add_circle({.position = {0, 0.5}, .restitution = 0});
        stage.run(10);
        CHECK(stage.position(ball).x == near_relative(g * slope * 50, 0.01));
    });
}

TEST_CASE("a pile falls asleep, and then has no body awake") {
    on_every_stage(costly, [](Stage& stage) {
        add_bouncy_pile(stage);
        stage.fall();
        // With no rolling resistance, the last loose ball may rock in its hollow for a long time.
        while (stage.time() < 120 && stage.step().awake > 0) stage.events.clear();
        CHECK(stage.step().awake == 0);
        CHECK(stage.at_rest());
    });
}
