// The step on a game's own threads, and queries from many threads at once.
#include "support/layout.hpp"
#include "world/busy_world.hpp"

#include <array>
#include <numeric>
#include <set>
#include <thread>

using carom::BodyId;
using carom::Executor;
using carom::Task;
using carom::World;
using test::Transcript;

namespace {

// Runs the tasks on the caller's thread, in a new order each time.
struct Shuffler {
    test::Random random{1};
    std::size_t most_tasks = 0;

    void operator()(std::size_t count, Task task) {
        most_tasks = std::max(most_tasks, count);
        std::vector<std::size_t> order(count);
        std::iota(order.begin(), order.end(), std::size_t{0});
        for (; count > 0; --count) {
            std::swap(order[random.below(count)], order[count - 1]);
            task(order[count - 1]);
        }
    }
};

template <class Work> void on_threads(std::size_t count, const Work& work) {
    std::vector<std::thread> threads;
    for (std::size_t i = 0; i < count; ++i) threads.emplace_back(work, i);
    for (std::thread& thread : threads) thread.join();
}

// Dealt out in advance: a shared counter would let one thread take every task, and hide a race.
void three_threads(std::size_t count, Task task) {
    on_threads(3, [&](std::size_t first) {
        for (std::size_t i = first; i < count; i += 3) task(i);
    });
}

// Touching discs in a box, with a few fast ones shot in.
template <class T> void add_pile(World<T>& world, int columns, int rows) {
    const auto width = static_cast<T>(columns + 1);
    world.add_chain({{0, 999}, {0, 0}, {width, 0}, {width, 999}}, false);
    test::Random random(1);
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            world.add_circle(
                {.position = {static_cast<T>(column + 0.6 + 0.5 * (row % 2)), static_cast<T>(0.5 + 0.87 * row)},
                 .velocity = random.direction<T>(random.chance(0.001) ? 30 : 0.1),
                 .restitution = 0.25,
                 .friction = 0.25});
        }
    }
}

template <class T> World<T> pile(int columns, int rows) {
    World<T> world({.gravity = {0, -10}});
    add_pile(world, columns, rows);
    return world;
}

// Returns the most tasks that the step offered at once.
template <class T> std::size_t check_same_as_serial(const World<T>& start, int steps) {
    const auto run = [&](Executor executor) {
        World<T> world = start;
        Transcript transcript;
        for (int step = 0; step < steps; ++step) transcript.step(world, executor);
        transcript.write(world.hash());
        world.each_circle([&](BodyId id, const auto& body) { transcript.write(id, body.position, body.velocity); });
        world.each_line([&](BodyId id, const auto& body) { transcript.write(id, body.angle, body.angular_velocity); });
        world.each_joint([&](carom::JointId id, const auto&) { transcript.write(id, world.tension(id)); });
        return transcript;
    };
    const Transcript serial = run({});
    Shuffler shuffler;
    CHECK(run(Executor(shuffler)) == serial);
    CHECK(run(Executor(three_threads)) == serial);
    return shuffler.most_tasks;
}

template <class T> Transcript ask_everything(const World<T>& world, const std::vector<BodyId>& ids) {
    Transcript answers;
    test::Random random(1);
    const auto write_id = [&](BodyId id) { answers.write(id); };
    for (const BodyId id : ids) {
        const carom::Vec2<T> from = random.point<T>(-15, 15);
        const carom::Vec2<T> to = random.point<T>(-15, 15);
        world.overlap_circle(from, 2, write_id);
        world.overlap_box(from, from + carom::Vec2<T>{3, 2}, write_id);
        world.raycast_all(from, to, [&](const carom::CastHit<T>& hit) { answers.write(hit.body, hit.fraction); });
        if (const auto hit = world.raycast(from, to)) answers.write(hit->body, hit->point);
        if (const auto hit = world.cast_circle(from, to, 0.5)) answers.write(hit->body, hit->point);
        if (const auto nearest = world.nearest(from, 5)) answers.write(nearest->body, nearest->distance);
        const std::optional<carom::CircleBody<T>> circle = world.circle(id);
        if (circle && circle->sensor) world.each_overlap(id, write_id);
        if (circle && circle->mass > 0) answers.write(world.predict(id, to, 0.25, 3).end_velocity);
    }
    answers.write_bodies(World<T>(world));
    return answers;
}

} // namespace

TEST_SUITE_BEGIN("threads");

TEST_CASE_TEMPLATE("a busy world steps to the same bits on any executor", T, float, double) {
    check_same_as_serial(World<T>(), 2);
    check_same_as_serial(test::busy_world<T>(1, 30), 20);
    check_same_as_serial(test::busy_world<T>(2, 2'000), 10);
    CHECK(check_same_as_serial(test::busy_world<T>(3, 20'000), 2) > 1);
}

TEST_CASE_TEMPLATE("riders, loaded hinges and torques beside a pile step to the same bits on any executor", T, float,
                   double) {
    World<T> world({.gravity = {0, -10}});
    std::array<test::Playground, 6> playgrounds;
    for (std::size_t i = 0; i < playgrounds.size(); ++i)
        playgrounds[i] = test::add_playground<T>(world, {static_cast<T>(20 * i), -10});
    for (std::size_t i = 0; i < playgrounds.size(); i += 2) {
        world.apply_torque(playgrounds[i].scales, 200);
        world.apply_torque(playgrounds[i].rider, 3);
    }
    add_pile(world, 250, 60);
    world.add_arc({.radius = 20, .sweep = 5}, {.position = {50, 25}, .angular_velocity = 1});
    world.add_box({20, 1}, {.position = {150, 25}, .hinge = {.inertia = 500, .motor_speed = 1, .max_torque = 9000}});
    CHECK(check_same_as_serial(world, 4) > 1);
}

TEST_CASE_TEMPLATE("many ropes of one shape, some of which break or are dragged, step to the same bits on any executor",
                   T, float, double) {
    World<T> world({.gravity = {0, -10}});
    test::Random random(1);
    for (int rope = 0; rope < 1'500; ++rope) {
        carom::Joint<T> link{.anchor = test::lattice<T>(static_cast<std::size_t>(rope), 50, 12), .rope = rope % 3 == 0};
        for (int nth = 1; nth <= 10; ++nth, link.b = link.a) {
            link.a = world.add_circle({.position = link.anchor - carom::Vec2<T>{0, static_cast<T>(nth)},
                                       .radius = 0.25,
                                       .velocity = random.direction<T>(2)});
            link.break_force = rope % 7 == 0 ? 60 : 0;
            world.add_joint(link);
        }
        if (rope % 11 == 0) world.drag_to(link.a, {}, 500);
    }
    CHECK(check_same_as_serial(world, 4) > 1);
    world.step(T{4} / 60);
    CHECK(world.joint_count() < 15'000);
}

TEST_CASE_TEMPLATE("a pile steps to the same bits on any executor", T, float, double) {
    CHECK(check_same_as_serial(pile<T>(200, 100), 5) > 1);
}

TEST_CASE_TEMPLATE("the executor may change from step to step, and runs no callback", T, float, double) {
    World<T> serial = pile<T>(250, 60);
    World<T> mixed = serial;
    std::set<std::thread::id> listeners;
    const auto listen = [&](const carom::Hit<T>&) { listeners.insert(std::this_thread::get_id()); };
    for (int step = 0; step < 3; ++step) {
        serial.step(T{1} / 60);
        step % 2 == 0 ? mixed.step(T{1} / 60, Executor(three_threads), listen) : mixed.step(T{1} / 60, listen);
        CHECK(mixed.hash() == serial.hash());
    }
    CHECK((listeners == std::set{std::this_thread::get_id()}));
}

TEST_CASE_TEMPLATE("queries from many threads agree, straight after edits and after a step", T, float, double) {
    World<T> world = test::busy_world<T>(4, 200);
    for (int round = 0; round < 3; ++round) {
        if (round == 1) test::play(world, 1, 10);
        if (round == 2) world.step(T{1} / 60);
        const std::vector<BodyId> ids = test::sorted_ids(world);
        std::array<Transcript, 4> answers;
        on_threads(answers.size(), [&](std::size_t i) { answers[i] = ask_everything(world, ids); });
        const Transcript expected = ask_everything(world, ids);
        for (const Transcript& answer : answers) CHECK(answer == expected);
    }
}

TEST_CASE_TEMPLATE("copies of one world step side by side", T, float, double) {
    World<T> world = test::busy_world<T>(5, 100);
    std::array<Transcript, 3> futures;
    on_threads(futures.size(), [&](std::size_t i) {
        World<T> copy = world;
        futures[i] = test::play(copy, 1, 20);
    });
    const Transcript expected = test::play(world, 1, 20);
    for (const Transcript& future : futures) CHECK(future == expected);
}

TEST_SUITE_END();
