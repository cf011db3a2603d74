// What a callback may do to the world that is calling it.
#include "support/compiled_saves.hpp"
#include "support/support.hpp"

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>
#include <thread>

using carom::BodyId;
using carom::CircleBody;
using carom::Hit;
using carom::LineBody;
using carom::SensorEnter;
using carom::SensorExit;
using carom::World;
using test::Fixture;
using test::near;

namespace {

// In a step of one second, ball i bounces off the floor at (i + 1) / 8 s.
template <class T> struct Rain : Fixture<T> {
    BodyId floor = this->world.add_line(LineBody<T>::horizontal(0));
    std::vector<BodyId> balls{drop(0), drop(1), drop(2), drop(3)};

    BodyId drop(T i) { return this->world.add_circle({.position = {2 * i, i + T{1.5}}, .velocity = {0, -8}}); }
};

// In a step of one second, two balls cross a star: one from 0.2 s to 0.4 s, and one from 0.6 s to 0.8 s.
template <class T> struct Race : Fixture<T> {
    BodyId star = this->world.add_circle({.mass = 0, .sensor = true});
    BodyId second = this->world.add_circle({.position = {0, -7}, .velocity = {0, 10}});
    BodyId first = this->world.add_circle({.position = {-3, 0}, .velocity = {10, 0}});
};

template <class T> void mark_ball(const Hit<T>& hit) { ++*hit.a_tag.template as<int*>(); }

} // namespace

TEST_CASE_TEMPLATE("callbacks run on the caller's thread once the motion is done", T, float, double) {
    Rain<T> rain;
    std::vector<BodyId> order;
    rain.world.step(1, [&, caller = std::this_thread::get_id()](const Hit<T>& hit) {
        order.push_back(hit.a);
        CHECK((std::this_thread::get_id() == caller));
        CHECK(rain.world.position(rain.balls[3]) == near({6, 4.5}, 1e-3));
        CHECK(rain.world.raycast({6, 9}, {6, 1}).value().point == near({6, 5}, 1e-3));
    });
    CHECK(order == rain.balls);
}

TEST_CASE_TEMPLATE("any callable that names one event is a callback, and is not copied", T, float, double) {
    struct Counter {
        int calls = 0;
        void operator()(const Hit<T>& /*hit*/) { ++calls; }
    };
    Rain<T> rain;
    int calls = 0;
    for (const BodyId ball : rain.balls) rain.world.set_tag(ball, &calls);
    Counter counter;
    const std::function<void(const Hit<T>&)> function = mark_ball<T>;
    rain.world.step(
        1, counter, function, mark_ball<T>, &mark_ball<T>, [&](Hit<T>) { ++calls; },
        [&calls, owned = std::make_unique<int>(1)](const Hit<T>&) mutable { calls += *owned; });
    CHECK(counter.calls == 4);
    CHECK(calls == 5 * 4);
}

TEST_CASE_TEMPLATE("a star is collected once, and its one enter gets one exit", T, float, double) {
    for (const bool remove : {true, false}) {
        Race<T> race;
        std::vector<BodyId> entered;
        std::vector<BodyId> left;
        for (int step = 0; step < 3; ++step) {
            race.world.step(
                1,
                [&](const SensorEnter<T>& enter) {
                    entered.push_back(enter.other);
                    remove ? race.world.remove(enter.sensor) : race.world.set_active(enter.sensor, false);
                },
                [&](const SensorExit<T>& exit) { left.push_back(exit.other); });
        }
        CHECK(entered == std::vector{race.first});
        CHECK(left == entered);
    }
}

TEST_CASE_TEMPLATE("a dropped enter has no exit, even if the overlap outlasts the step", T, float, double) {
    for (const bool remove : {true, false}) {
        Race<T> race;
        int enters = 0;
        race.world.step(0.75, [&](const SensorEnter<T>&) {
            ++enters;
            remove ? race.world.remove(race.second) : race.world.set_active(race.second, false);
        });
        race.run(2);
        CHECK(enters == 1);
        CHECK(race.events.order.empty());
    }
}

TEST_CASE("a dropped enter ends none of the other overlaps of a sleeper") {
    for (const int coins : {0, 30}) { // among many sensors, it is the balls that search
        CAPTURE(coins);
        Fixture<float> f;
        f.world.add_circle({.radius = 2, .mass = 0, .sensor = true, .mask = 1});
        const BodyId sleeper = f.world.add_circle({.sense_mask = 2});
        f.world.add_circle({.position = {0, 50}});
        for (int coin = 0; coin < coins; ++coin)
            f.world.add_circle({.position = {0, 10 + static_cast<float>(coin)}, .mass = 0, .sensor = true, .mask = 1});
        const BodyId gate = f.world.add_circle({.position = {-5, 0}, .mass = 0, .sensor = true, .mask = 2});
        REQUIRE(f.run(120).awake == 0);
        REQUIRE(f.events.order == "e");

        const BodyId bullet = f.world.add_circle({.position = {-10, 0}, .velocity = {600, 0}, .category = 2});
        f.world.step(1.0f / 60, [&](const SensorEnter<float>& enter) {
            CHECK(enter.sensor == gate);
            f.world.remove(bullet);
        });
        f.events.clear();
        REQUIRE(f.run(2).awake == 0);
        for (const auto& exit : f.events.exits) CHECK(exit.other != sleeper);
    }
}

TEST_CASE_TEMPLATE("hits about a body that a callback took out are dropped", T, float, double) {
    Rain<T> rain;
    std::vector<BodyId> order;
    rain.world.step(1, [&](const Hit<T>& hit) {
        order.push_back(hit.a);
        rain.world.remove(rain.balls[1]);
        rain.world.set_active(rain.balls[2], false);
        for (int i = 0; i < 300; ++i) rain.drop(static_cast<T>(10 + i)); // reuses slots, and moves every array
        CHECK(hit.b == rain.floor);
    });
    CHECK(order == std::vector{rain.balls[0], rain.balls[3]});
}

TEST_CASE_TEMPLATE("clear in a callback drops every later hit", T, float, double) {
    Rain<T> rain;
    int hits = 0;
    rain.world.step(1, [&](const Hit<T>&) {
        ++hits;
        rain.world.clear();
        for (int i = 0; i < 5; ++i) rain.drop(static_cast<T>(i));
    });
    CHECK(hits == 1);
    CHECK(rain.step().awake == 5);
}

TEST_CASE_TEMPLATE("a copy made in a callback runs ahead there, with no side effect", T, float, double) {
    Race<T> race;
    World<T> twin = race.world;
    twin.step(0.75);
    twin.step(1);
    int enters = 0;
    race.world.step(0.75, [&](const SensorEnter<T>&) {
        ++enters;
        World<T> constructed = race.world;
        World<T> assigned;
        assigned = race.world;
        for (World<T>* copy : {&constructed, &assigned}) {
            copy->step(1);
            CHECK(copy->hash() == twin.hash());
        }
    });
    CHECK(enters == 2);
    CHECK(race.errors.count() == 0);
}

TEST_CASE_TEMPLATE("assigning to the world in a callback ends the delivery", T, float, double) {
    for (const bool by_move : {false, true}) {
        Rain<T> rain;
        World<T> start = rain.world;
        const std::uint64_t start_hash = start.hash();
        int calls = 0;
        rain.world.step(
            1,
            [&](const Hit<T>& hit) {
                ++calls;
                by_move ? rain.world = std::move(start) : rain.world = start;
                CHECK(hit.a == rain.balls[0]);
            },
            [&](const Hit<T>&) { ++calls; });
        CHECK(calls == 1);
        CHECK(rain.world.hash() == start_hash);
        rain.step(1);
        CHECK(rain.events.order == "hhhh");
        CHECK(rain.errors.count() == 0);
    }
}

TEST_CASE_TEMPLATE("after a callback throws, the next step delivers the remaining events", T, float, double) {
    Rain<T> rain;
    World<T> twin = rain.world;
    CHECK_THROWS_AS(rain.world.step(1, [](const Hit<T>&) { throw std::runtime_error("game over"); }),
                    std::runtime_error);
    rain.step(1);
    twin.step(1);
    twin.step(1);
    CHECK(rain.world.hash() == twin.hash());
    CHECK(rain.errors.count() == 0);
    REQUIRE(rain.events.order == "hhh");
    for (std::size_t i = 0; i < 3; ++i) CHECK(rain.events.hits[i].a == rain.balls[i + 1]);
}

TEST_CASE_TEMPLATE("enters and exits still pair up when a callback throws", T, float, double) {
    for (const double dt : {0.3, 0.75, 1.0}) {
        for (int throw_at = 1; throw_at <= 4; ++throw_at) {
            INFO("dt ", dt, ", event ", throw_at);
            Race<T> race;
            std::map<BodyId, std::string> seen;
            int events = 0;
            const auto record = [&](BodyId ball, char letter) {
                seen[ball] += letter;
                if (++events == throw_at) throw std::runtime_error("game over");
            };
            for (int step = 0; step < 6; ++step) {
                try {
                    race.world.step(
                        static_cast<T>(dt), [&](const SensorEnter<T>& enter) { record(enter.other, 'e'); },
                        [&](const SensorExit<T>& exit) { record(exit.other, 'x'); });
                } catch (const std::runtime_error&) {
                    CHECK(events == throw_at);
                }
            }
            CHECK(seen.size() == 2);
            for (const auto& entry : seen) CHECK(entry.second == "ex");
        }
    }
}

TEST_CASE_TEMPLATE("each_circle and each_line visit every body of their kind once, active or not", T, float, double) {
    Rain<T> rain;
    const BodyId hidden_line = rain.world.add_line({.b = {1, 0}, .active = false});
    rain.world.set_active(rain.balls[1], false);
    rain.step();
    rain.world.remove(rain.balls[2]);
    rain.balls[2] = rain.world.add_circle({.mass = 0, .sensor = true});

    std::map<BodyId, int> circles;
    std::map<BodyId, int> lines;
    const World<T>& world = rain.world;
    world.each_circle([&](BodyId id, const CircleBody<T>& body) {
        ++circles[id];
        CHECK(body == world.circle(id).value());
    });
    world.each_line([&](BodyId id, const LineBody<T>& body) {
        ++lines[id];
        CHECK(body == world.line(id).value());
    });
    CHECK(circles.size() == 4);
    for (const BodyId ball : rain.balls) CHECK(circles[ball] == 1);
    CHECK(lines == std::map<BodyId, int>{{rain.floor, 1}, {hidden_line, 1}});
}

// Each visit removes two bodies and adds many, so a walk that took in new bodies would never end.
TEST_CASE_TEMPLATE("the callback of a walk or a query may change the world", T, float, double) {
    using Visit = std::function<void(BodyId)>;
    using Walk = void (*)(const World<T>&, BodyId, const Visit&);
    // clang-format off
    const std::vector<Walk> walks{
        [](const World<T>& w, BodyId, const Visit& f) { w.each_circle([&](BodyId id, const auto&) { f(id); }); },
        [](const World<T>& w, BodyId, const Visit& f) { w.each_line([&](BodyId id, const auto&) { f(id); }); },
        [](const World<T>& w, BodyId zone, const Visit& f) { w.each_overlap(zone, f); },
        [](const World<T>& w, BodyId, const Visit& f) { w.overlap_circle({}, 99, f); },
        [](const World<T>& w, BodyId, const Visit& f) { w.overlap_box({-99, -99}, {99, 99}, f); },
        [](const World<T>& w, BodyId, const Visit& f) {
            w.raycast_all({-9, 0}, {99, 0}, [&](const carom::CastHit<T>& hit) { f(hit.body); });
        }};
    // clang-format on
    for (std::size_t walk = 0; walk < walks.size(); ++walk) {
        CAPTURE(walk);
        Fixture<T> f;
        const auto add = [&](T x) {
            return walk == 1 ? f.world.add_chain({{x, 0}, {x, 1}, {x, 2}}, false)
                             : f.world.add_circle({.position = {x, 0}});
        };
        std::set<BodyId> waiting;
        for (int i = 0; i < 40; ++i) waiting.insert(add(static_cast<T>(2 * i)));
        const BodyId zone = walk == 2 ? f.world.add_circle({.radius = 99, .mass = 0, .sensor = true}) : BodyId{};
        f.step();

        int visits = 0;
        walks[walk](f.world, zone, [&](BodyId id) {
            ++visits;
            REQUIRE(waiting.erase(id) == 1);
            CHECK(f.world.remove(id));
            CHECK(f.world.remove(waiting.extract(std::prev(waiting.end())).value()));
            for (int i = 0; i < 30; ++i) add(static_cast<T>(i));
        });
        CHECK(visits == 20);
    }
}

TEST_CASE_TEMPLATE("a walk survives a callback that clears, replaces or steps the world", T, float, double) {
    for (int action = 0; action < 3; ++action) {
        CAPTURE(action);
        Rain<T> rain;
        int visits = 0;
        rain.world.each_circle([&](BodyId id, const CircleBody<T>& body) {
            ++visits;
            CHECK(rain.world.contains(id));
            if (action == 0) rain.world.clear();
            if (action == 1) rain.world = World<T>();
            if (action == 2) rain.step();
            CHECK(body.radius == 0.5);
        });
        CHECK(visits == (action == 2 ? 4 : 1));
    }
}

TEST_CASE_TEMPLATE("a hit is not dropped when a callback only changes or moves its body", T, float, double) {
    Rain<T> rain;
    std::vector<BodyId> order;
    rain.world.step(1, [&](const Hit<T>& hit) {
        order.push_back(hit.a);
        rain.world.set_circle(rain.balls[2], {.position = {50, 50}, .mass = 0, .sensor = true});
        rain.world.set_velocity(rain.floor, {0, -1});
    });
    CHECK(order == rain.balls);
}

TEST_CASE_TEMPLATE("a projectile's hit is dropped only if its target is gone", T, float, double) {
    Fixture<T> f;
    const BodyId target = f.world.add_circle({.mass = 0});
    for (const T x : {T{-2}, T{4}})
        f.world.add_circle({.position = {x, 0}, .velocity = {-x, 0}, .remove_on_hit = true});
    World<T> spared = f.world;
    f.events.step(spared, 1);
    CHECK(f.events.order == "hh");
    int hits = 0;
    f.world.step(1, [&](const Hit<T>&) {
        ++hits;
        f.world.remove(target);
    });
    CHECK(hits == 1);
}

TEST_CASE_TEMPLATE("a star that its callback takes out and brings back elsewhere is collected once", T, float, double) {
    Race<T> race;
    World<T> loaded;
    int enters = 0;
    int exits = 0;
    const auto count_enter = [&](const SensorEnter<T>&) { ++enters; };
    const auto count_exit = [&](const SensorExit<T>&) { ++exits; };
    race.world.step(1, count_enter, count_exit, [&](const SensorEnter<T>&) {
        race.world.set_active(race.star, false);
        race.world.set_position(race.star, {50, 50});
        race.world.set_active(race.star, true);
        REQUIRE(carom::load(loaded, carom::save(race.world)));
    });
    race.world.step(0, count_enter, count_exit);
    CHECK(enters == 1);
    CHECK(exits == 1);

    loaded.step(0, count_enter, count_exit);
    CHECK(enters == 1);
    CHECK(exits == 2);
}
