// The life of a contact: its Hit, its ContactBegin and its ContactEnd.
#include "stress/brute_force.hpp"
#include "support/compiled_saves.hpp"
#include "support/layout.hpp"
#include "support/support.hpp"

#include <map>

using carom::BodyId;
using carom::ContactBegin;
using carom::ContactEnd;
using carom::LineBody;
using carom::Vec2;
using carom::World;
using test::near;

namespace {

template <class T> struct Scene {
    World<T> world;
    test::EventLog<T> events;

    explicit Scene(T gravity = 10) : world({.gravity = {0, -gravity}}) {}

    // Returns the events of these steps alone.
    std::string run(int steps, double dt = 1.0 / 60) {
        events.clear();
        for (int step = 0; step < steps; ++step) events.step_with_contacts(world, dt);
        return events.order;
    }
};

// A ball on a ball on a floor, asleep.
template <class T> struct Snowman : Scene<T> {
    BodyId floor = this->world.add_line({.a = {-5, 0}, .b = {5, 0}, .tag = 1});
    BodyId lower = this->world.add_circle({.position = {0, 0.5}, .restitution = 0, .tag = 2});
    BodyId upper = this->world.add_circle({.position = {0, 1.5}, .restitution = 0, .tag = 3});

    Snowman() {
        REQUIRE(this->run(120) == "hbhb");
        REQUIRE(this->world.asleep(upper));
    }
};

} // namespace

TEST_CASE_TEMPLATE("a landing is a Hit and a begin, and leaving is an end, each at its time", T, float, double) {
    Scene<T> scene;
    const BodyId floor = scene.world.add_line(LineBody<T>::horizontal(0, {.tag = 1}));
    const BodyId ball = scene.world.add_circle({.position = {3, T(0.5 + 5 * 0.21 * 0.21)}, .restitution = 0, .tag = 2});
    CHECK(scene.run(12).empty());
    REQUIRE(scene.run(1) == "hb");
    const ContactBegin<T> begin = scene.events.begins[0];
    CHECK((begin.a == ball && begin.b == floor && begin.a_tag == 2 && begin.b_tag == 1));
    CHECK(begin.point == near({3, 0}, 1e-4));
    CHECK(begin.normal == near({0, -1}, 1e-5));
    CHECK(begin.time == near(0.01, 1e-4));
    CHECK(begin.from(floor).value().normal == -begin.normal);
    CHECK(begin.from(carom::Tag(1)).value().b == ball);
    CHECK_FALSE(begin.from(BodyId{}));

    CHECK(scene.run(120).empty());
    scene.world.set_velocity(ball, {0, 5});
    REQUIRE(scene.run(1) == "n");
    const ContactEnd<T> end = scene.events.ends[0];
    CHECK((end.a == ball && end.b == floor && end.a_tag == 2 && end.b_tag == 1 && !end.removed));
    CHECK(end.time == near(0.01 / 5, 5e-4));
    CHECK(end.from(floor).value().b_tag == 2);
    CHECK_FALSE(end.from(carom::Tag(9)));
}

TEST_CASE_TEMPLATE("a bounce is only a Hit, even on the very end of a step", T, float, double) {
    for (const T speed : {T(0.25), T(4), T(64)})
        for (const T mass : {T(0), T(1)}) {
            Scene<T> scene(0);
            scene.world.add_circle({.position = {-1 - speed / 16, 0}, .velocity = {speed, 0}});
            scene.world.add_circle({.mass = mass});
            CHECK(scene.run(16, 1.0 / 64) == "h");
        }
}

TEST_CASE_TEMPLATE("rolling along a chain is one contact, and running into its wall is one more Hit", T, float,
                   double) {
    for (const T scale : {T(0.016), T(1), T(40)})
        for (const T speed : {T(0.3), T(4), T(60)}) {
            INFO("scale ", scale, ", speed ", speed);
            Scene<T> scene(scale > 1 ? 1000 : 10);
            std::vector<Vec2<T>> points;
            for (int i = 0; i <= 8; ++i) points.push_back({scale * static_cast<T>(i - 1) * T(0.625), 0});
            points.push_back({points.back().x, 5 * scale});
            scene.world.add_chain(std::span<const Vec2<T>>(points), false);
            const BodyId ball =
                scene.world.add_circle({.position = {0, scale / 2}, .radius = scale / 2, .restitution = 0});
            CHECK(scene.run(10) == "hb");
            scene.world.set_velocity(ball, {speed * scale, 0});
            REQUIRE(scene.run(900) == "h");
            CHECK(scene.events.hits[0].normal == near({1, 0}, 1e-4));
            CHECK(scene.events.hits[0].speed == test::near_relative(speed * scale, 0.01));
        }
}

TEST_CASE_TEMPLATE("two bounces in a chain's corner are two Hits, each true to its normal, as predict says", T, float,
                   double) {
    Scene<T> scene(0);
    scene.world.add_chain({{0, -10}, {10, -10}, {10, 0}}, false);
    const Vec2<T> velocity{70, -14};
    const BodyId ball = scene.world.add_circle(
        {.position = Vec2<T>{T(9.699), T(-9.7)} - velocity / 100, .radius = T(0.3), .velocity = velocity});
    const carom::Path<T> path = scene.world.predict(ball, velocity, T(1) / 60, 5);
    REQUIRE(scene.run(1) == "hh");
    REQUIRE(path.bounces.size() == 2);
    for (std::size_t i = 0; i < 2; ++i) {
        const carom::Hit<T>& hit = scene.events.hits[i];
        CHECK(hit.speed == near(dot(velocity, hit.normal), 1e-3));
        CHECK(hit.impulse == near(2 * hit.speed, 1e-3));
        CHECK(path.bounces[i].normal == near(-hit.normal, 1e-6));
    }
}

TEST_CASE_TEMPLATE("in a settling pile each touch has one Hit, in its own step", T, float, double) {
    for (const T radius : {T(0.008), T(0.5), T(12)}) {
        CAPTURE(radius);
        Scene<T> scene(radius > 1 ? 1000 : 10);
        test::Random random(4);
        scene.world.add_chain({{0, 200 * radius}, {0, 0}, {20 * radius, 0}, {20 * radius, 200 * radius}}, false);
        std::vector<BodyId> balls;
        for (std::size_t i = 0; i < 100; ++i) {
            const Vec2<T> at = test::lattice<T>(i, 8, 2.4) + random.point<T>(0, 0.1) + Vec2<T>{0, 3};
            balls.push_back(scene.world.add_circle({.position = at * radius,
                                                    .radius = radius * random.uniform<T>(0.6, 1),
                                                    .restitution = 0,
                                                    .friction = T(0.3)}));
        }
        // For the pairs that have had a Hit and not parted since: whether they have been close ever since.
        std::map<std::pair<BodyId, BodyId>, bool> told;
        int hits = 0;
        int repeated = 0;
        int late = 0;
        for (int step = 0; step < 200; ++step) {
            scene.run(1);
            for (const carom::Hit<T>& hit : scene.events.hits) {
                ++hits;
                repeated += std::exchange(told[std::minmax(hit.a, hit.b)], true) && scene.world.circle(hit.b) ? 1 : 0;
            }
            for (std::size_t i = 0; i < balls.size(); ++i)
                for (std::size_t j = 0; j < i; ++j) {
                    const T first = scene.world.radius(balls[i]);
                    const T second = scene.world.radius(balls[j]);
                    const T gap =
                        (length(scene.world.position(balls[i]) - scene.world.position(balls[j])) - first - second) /
                        std::min(first, second);
                    const auto entry = told.find(std::minmax(balls[i], balls[j]));
                    late += gap < T(-0.001) && entry == told.end() ? 1 : 0;
                    if (entry != told.end()) entry->second = entry->second && gap < T(0.019);
                    if (entry != told.end() && gap > T(0.5)) told.erase(entry);
                }
        }
        CHECK(hits > 300);
        CHECK(late == 0);
        CHECK(repeated == 0);
    }
}

TEST_CASE_TEMPLATE("sleep and waking end nothing", T, float, double) {
    Snowman<T> scene;
    scene.world.apply_impulse(scene.upper, {0, T(-0.1)});
    CHECK(scene.run(120).empty());
    CHECK(scene.world.asleep(scene.upper));
}

TEST_CASE_TEMPLATE("an edit that ends a contact gives its end at time 0, with the old tags", T, float, double) {
    for (const double dt : {0.0, 1.0 / 60})
        for (int edit = 0; edit < 5; ++edit)
            for (const bool of_floor : {false, true}) {
                INFO("dt ", dt, ", edit ", edit, ", of the floor ", of_floor);
                Snowman<T> scene;
                World<T>& world = scene.world;
                const BodyId id = of_floor ? scene.floor : scene.upper;
                const auto change = [&](const auto& how) {
                    if (auto line = world.line(id)) how(*line), world.set_line(id, *line);
                    if (auto circle = world.circle(id)) how(*circle), world.set_circle(id, *circle);
                };
                if (edit == 0) world.remove(id), world.add_circle({.position = {9, 9}, .tag = 7}); // it takes the index
                if (edit == 1) change([](auto& body) { body.active = false, body.tag = 7; });
                if (edit == 2) change([](auto& body) { body.mask = 0, body.tag = 7; });
                if (edit == 3) change([](auto& body) { body.sensor = true, body.mask = 0; });
                if (edit == 4) world.set_position(id, {20, 0});

                World<T> loaded;
                REQUIRE(carom::load(loaded, carom::save(world)));
                REQUIRE(scene.run(1, dt) == "n");
                const ContactEnd<T> end = scene.events.ends[0].from(id).value();
                CHECK((end.b == scene.lower && end.a_tag == (of_floor ? 1 : 3) && end.b_tag == 2));
                CHECK((end.time == 0 && end.removed == (edit == 0)));
                test::EventLog<T> after_load;
                after_load.step_with_contacts(loaded, dt);
                CHECK(after_load.same_as(scene.events));
            }
}

TEST_CASE_TEMPLATE("edits that leave two bodies in touch give no event", T, float, double) {
    Snowman<T> scene;
    scene.world.set_active(scene.lower, false);
    scene.world.set_active(scene.lower, true);
    CHECK(scene.run(5).empty());
    for (const T mass : {T(0), T(1)}) {
        carom::CircleBody<T> pinned = scene.world.circle(scene.upper).value();
        pinned.mass = mass;
        pinned.velocity = {};
        pinned.category = 3;
        scene.world.set_circle(scene.upper, pinned);
        CHECK(scene.run(5).empty());
    }
}

TEST_CASE_TEMPLATE("a game that starts to listen hears nothing of a resting pile, and then its ends", T, float,
                   double) {
    Scene<T> scene;
    scene.world.add_line(LineBody<T>::horizontal(0));
    const BodyId lower = scene.world.add_circle({.position = {0, 0.5}, .restitution = 0});
    scene.world.add_circle({.position = {0, 2}, .restitution = 0});
    for (int step = 0; step < 30; ++step) scene.world.step(T(1) / 60);
    SUBCASE("while it is awake") { CHECK(scene.run(10).empty()); }
    SUBCASE("once it is asleep") { scene.world.step(3); }
    scene.world.remove(lower);
    CHECK(scene.run(1) == "nn");
}

TEST_CASE_TEMPLATE("a begin that is dropped has no end, and begins again if the two are still in touch", T, float,
                   double) {
    for (const bool returns : {false, true}) {
        Scene<T> scene;
        scene.world.add_line(LineBody<T>::horizontal(0));
        const BodyId lower = scene.world.add_circle({.position = {0, 0.5}, .restitution = 0});
        scene.world.add_circle({.position = {0, 1.5}, .restitution = 0});
        int begins = 0;
        scene.world.step(
            T(1) / 60, [&](const carom::Hit<T>&) { scene.world.set_active(lower, false); },
            [&](const ContactBegin<T>&) { ++begins; });
        CHECK(begins == 0);
        scene.world.set_active(lower, returns);
        CHECK(scene.run(2) == (returns ? "bb" : ""));
    }
}

TEST_CASE_TEMPLATE("a save made in a callback holds the contact events that are still to come", T, float, double) {
    Scene<T> scene;
    scene.world.add_line(LineBody<T>::horizontal(0));
    for (const T x : {T(0), T(2)}) scene.world.add_circle({.position = {x, 0.5}, .restitution = 0});
    std::vector<std::byte> save;
    const auto save_once = [&](const carom::Hit<T>&) {
        if (save.empty()) save = carom::save(scene.world);
    };
    scene.world.step(T(1) / 60, save_once, [](const ContactBegin<T>&) {});
    Scene<T> loaded;
    REQUIRE(carom::load(loaded.world, save));
    CHECK(loaded.run(5) == "bhb");
}

TEST_CASE_TEMPLATE("begins and ends alternate, though they fall on the edges of a long step's slices", T, float,
                   double) {
    test::Random random(8);
    std::size_t ends = 0;
    for (int pour = 0; pour < 10; ++pour) {
        Scene<T> scene;
        test::add_box<T>(scene.world, {0, 0}, {T(0.1), 1});
        for (std::size_t i = 0; i < 40; ++i)
            scene.world.add_circle(
                {.position = test::lattice<T>(i, 5, 0.019) + random.point<T>(0, 0.002) + Vec2<T>{0, T(0.1)},
                 .radius = T(0.008),
                 .restitution = T(0.5)});
        test::OpenContacts contacts;
        for (int step = 0; step < 4; ++step) {
            const T dt = random.uniform<T>(0.2, 0.4);
            scene.run(1, dt);
            contacts.follow(scene.events, dt);
            ends += scene.events.ends.size();
        }
    }
    CHECK(ends > 500);
}
