// A game's traps, flush-to-zero and rounding mode change no bit of a world, and the game's own code keeps them.
#include "support/compiled_saves.hpp"
#include "support/float_modes.hpp"
#include "support/support.hpp"

#include <carom/svg.hpp>

#include <cstring>
#include <limits>
#include <stdexcept>
#include <vector>

using carom::BodyId;
using carom::World;

namespace {

constexpr std::uint32_t odd_modes[] = {test::traps, test::flush_to_zero, test::round_up,
                                       test::traps | test::flush_to_zero | test::round_up};

// The game's own arithmetic would follow its mode, so every number that goes in is whole, or a constant.
template <class T> constexpr T frame_time = T(1.0 / 60);
template <class T> constexpr T third = T(1.0 / 3);

constexpr int threaded_balls = carom::detail::tuning::least_sims_for_threads + 100;

template <class T> std::vector<BodyId> add_pile(World<T>& world, int balls) {
    world.add_chain({{0, 9000}, {0, 0}, {700, 3}, {700, 9000}}, false, {.friction = third<T>});
    std::vector<BodyId> ids;
    for (int i = 0; i < balls; ++i) {
        const int row = i / 50;
        ids.push_back(world.add_circle({.position = {static_cast<T>(20 + i % 50 * 13 + row % 2 * 6), //
                                                     static_cast<T>(11 + row * 12)},
                                        .radius = 7,
                                        .mass = 3,
                                        .restitution = third<T>,
                                        .friction = third<T>}));
    }
    return ids;
}

// Calls each function of World that calculates, in pixels, and lists the bits of every answer.
template <class T> std::vector<std::uint64_t> play_everything() {
    std::vector<std::uint64_t> answers;
    const auto note = [&](auto... values) {
        const auto one = [&](auto value) { std::memcpy(&answers.emplace_back(), &value, sizeof value); };
        (one(values), ...);
    };
    const auto note_id = [&](BodyId id) { note(id.to_bits()); };
    const auto note_cast = [&](const carom::CastHit<T>& hit) { note(hit.fraction, hit.point.x, hit.normal.y); };

    World<T> world({.gravity = {0, -1000}, .sleep = false});
    const std::vector<BodyId> balls = add_pile(world, 100);
    const BodyId paddle = world.add_line({.b = {70, 3}, .radius = 3, .position = {300, 60}, .angle = third<T>});
    const BodyId seesaw = world.add_box({70, 3}, {.position = {100, 70}, .angle = 3, .hinge = {.inertia = 7000}});
    const BodyId bowl = world.add_arc({.radius = 70, .from = 3, .sweep = 3}, {.position = {500, 130}, .angle = 1});
    const BodyId zone = world.add_circle({.position = {300, 0}, .radius = 70, .mass = 0, .sensor = true});
    const carom::JointId rope = world.add_joint({.a = balls[70], .anchor = {271, 97}, .rope = true});
    // It slows down into the numbers that flush-to-zero takes for 0.
    const BodyId fading = world.add_circle({.position = {-900, 0},
                                            .velocity = {std::numeric_limits<T>::min(), 0},
                                            .gravity_scale = 0,
                                            .linear_damping = 3});

    for (int frame = 0; frame < 60; ++frame) {
        const BodyId ball = balls[static_cast<std::size_t>(frame)];
        const auto whole = static_cast<T>(frame);
        world.apply_impulse(ball, {70, 1000});
        world.apply_impulse_at(seesaw, {7, 100}, {131, 71});
        world.apply_force(ball, {third<T>, 1000});
        world.apply_force(ball, {100, third<T>});
        world.apply_torque(ball, 1000);
        world.apply_radial_impulse({301, 7}, 70, 100);
        world.drag_to(balls[99], {611, 73}, 70'000);
        world.move_to(paddle, {301, whole});
        world.rotate_to(paddle, whole, 7);
        if (frame == 10) world.set_position(balls[80], {503, 101});
        if (frame == 15) world.set_velocity(balls[81], {third<T>, 703});
        if (frame == 20) world.set_angle(bowl, third<T>);
        if (frame == 25) world.set_arc(bowl, {.radius = 73, .from = 2, .sweep = 4});
        if (frame == 30) world.set_joint(rope, {.a = balls[71], .anchor = {283, 91}});
        if (frame == 35) world.set_line(paddle, {.b = {71, 13}, .position = {300, 61}, .angle = 2});
        if (frame == 40) world.set_circle(balls[82], {.position = {401, 201}, .radius = 11, .mass = 7});
        if (frame == 45) world.remove(balls[3]);
        if (frame == 50) note(carom::load(world, carom::save(world)));
        world.step(frame_time<T>, [&](const carom::Hit<T>& hit) { note(hit.impulse, hit.time); });

        note(world.hash(), world.at_rest(), world.velocity(fading).x, world.tension(rope));
        note_cast(world.raycast({whole, 303}, {303, -7}).value());
        note_cast(world.cast_circle({303, 303}, {303, -7}, third<T>).value());
        note(world.nearest({whole, 303}, 1000).value().distance);
        note(world.predict(ball, {303, 707}, third<T>, 3).end_velocity.x);
        world.raycast_all({-7, 13}, {303, 13}, note_cast);
        world.overlap_circle({303, 13}, 31, note_id);
        world.overlap_box({101, 3}, {141, 73}, note_id);
        world.each_overlap(zone, note_id);
        world.each_contact(ball, [&](const carom::Touch<T>& touch) { note(touch.point.x, touch.normal.y); });
    }
    return answers;
}

} // namespace

TEST_CASE_TEMPLATE("every function of a world gives the same bits in any floating-point mode", T, float, double) {
    const std::vector<std::uint64_t> expected = play_everything<T>();
    for (const std::uint32_t flipped : odd_modes) {
        const std::vector<std::uint64_t> answers = [&] {
            const test::OddFloatMode mode(flipped);
            return play_everything<T>();
        }();
        CHECK_MESSAGE((answers == expected), "with these bits of the mode flipped: ", flipped);
    }
}

TEST_CASE_TEMPLATE("a step gives the same bits when only the threads of its executor are in another mode", T, float,
                   double) {
    World<T> alone({.gravity = {0, -1000}});
    add_pile(alone, threaded_balls);
    const World<T> start = alone;
    for (int frame = 0; frame < 3; ++frame) alone.step(frame_time<T>);

    for (const std::uint32_t flipped : odd_modes) {
        int tasks = 0, modes_lost = 0;
        const auto parallel_for = [&](std::size_t count, carom::Task task) {
            const test::OddFloatMode mode(flipped);
            const std::uint32_t own = test::float_mode();
            for (std::size_t index = 0; index < count; ++index, ++tasks) task(index);
            modes_lost += test::float_mode() != own;
        };
        World<T> shared = start;
        for (int frame = 0; frame < 3; ++frame) shared.step(frame_time<T>, carom::Executor(parallel_for));
        CHECK(tasks > 0);
        CHECK(modes_lost == 0);
        CHECK(shared.hash() == alone.hash());
    }
}

TEST_CASE("callbacks and the executor run in the game's mode, which comes back after a return or an exception") {
    World<float> world({.gravity = {0, -1000}});
    const std::vector<BodyId> balls = add_pile(world, threaded_balls);
    world.set_velocity(balls.back(), {0, -3000});
    const BodyId zone = world.add_circle({.position = {300, 0}, .radius = 70, .mass = 0, .sensor = true});

    const test::OddFloatMode mode(test::flush_to_zero | test::round_up);
    const std::uint32_t games = test::float_mode();
    std::vector<std::uint32_t> seen;
    const auto look = [&](const auto&...) { seen.push_back(test::float_mode()); };
    const auto all_saw_the_games_mode = [&] {
        const bool all = !seen.empty() && seen == std::vector(seen.size(), games);
        seen.clear();
        return all && test::float_mode() == games;
    };

    const auto parallel_for = [&](std::size_t count, carom::Task task) {
        look();
        carom::Executor()(count, task);
    };
    world.step(frame_time<float>, carom::Executor(parallel_for));
    CHECK(all_saw_the_games_mode());
    world.set_position(zone, {500, 0});
    world.step(frame_time<float>, [&](const carom::SensorEnter<>&) { look(); });
    CHECK(all_saw_the_games_mode());
    world.overlap_circle({300, 0}, 70, look);
    CHECK(all_saw_the_games_mode());
    world.overlap_box({0, 0}, {70, 70}, look);
    CHECK(all_saw_the_games_mode());
    world.raycast_all({-7, 13}, {303, 13}, look);
    CHECK(all_saw_the_games_mode());
    world.each_contact(balls[70], look);
    CHECK(all_saw_the_games_mode());
    world.each_overlap(zone, look);
    CHECK(all_saw_the_games_mode());

    CHECK_THROWS(world.overlap_circle({300, 0}, 70, [](BodyId) { throw std::runtime_error("from a callback"); }));
    CHECK(test::float_mode() == games);
}

TEST_CASE_TEMPLATE("with traps on, bad input is refused and a world is drawn with no signal", T, float, double) {
    int errors = 0;
    World<T> world(
        {.on_error = [](const carom::Error& error) { ++*static_cast<int*>(error.context); }, .error_context = &errors});
    const BodyId ball = add_pile(world, 3)[0];
    world.add_line(carom::LineBody<T>::horizontal(-7));
    world.add_line(carom::LineBody<T>::vertical(-7));
    const std::string drawing = carom::to_svg(world);

    const test::OddFloatMode mode(test::traps);
    for (const T bad : {std::numeric_limits<T>::quiet_NaN(), std::numeric_limits<T>::infinity()}) {
        world.step(bad);
        world.add_circle({.radius = bad});
        world.set_velocity(ball, {bad, 0});
        world.set_settings({.gravity = {bad, 0}});
        CHECK(!world.raycast({bad, 0}, {1, 1}));
    }
    CHECK(errors == 10);
    CHECK(carom::to_svg(world) == drawing);
}

TEST_CASE_TEMPLATE("with traps on, time_of_impact takes a ball that has all but stopped", T, float, double) {
    const test::OddFloatMode mode(test::traps);
    carom::CircleBody<T> ball{.radius = 7, .velocity = {30, 40}};
    for (; ball.velocity.x > 0; ball.velocity *= T(0.125)) {
        CHECK(!carom::time_of_impact(ball, carom::CircleBody<T>{.position = {300, 400}}, 1));
        CHECK(!carom::time_of_impact(ball, carom::LineBody<T>::vertical(300), 1));
    }
}

TEST_CASE_TEMPLATE("contact and collide give the same bits in any floating-point mode", T, float, double) {
    const auto meet = [](auto shape) {
        std::vector<T> answers;
        for (int x = -5; x <= 5; ++x) {
            auto other = shape;
            carom::CircleBody<T> ball{.position = {static_cast<T>(x), 5}, .radius = 7, .velocity = {3, -70}, .mass = 3};
            if (const auto touch = carom::contact(ball, other))
                answers.insert(answers.end(), {touch->depth, touch->normal.x});
            if (carom::collide(ball, other)) answers.insert(answers.end(), {ball.position.y, ball.velocity.y});
        }
        CHECK(answers.size() == 44);
        return answers;
    };
    const auto meet_all = [&] {
        return std::vector{meet(carom::CircleBody<T>{.radius = 3, .mass = 7}),
                           meet(carom::CircleBody<T>{.radius = 3, .mass = 0}),
                           meet(carom::LineBody<T>{.a = {-70, -3}, .b = {70, 7}})};
    };
    const auto expected = meet_all();
    for (const std::uint32_t bits : odd_modes) {
        const test::OddFloatMode mode(bits);
        CHECK(meet_all() == expected);
    }
}
