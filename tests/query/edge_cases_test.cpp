// What queries do where a random world seldom goes.
#include "support/support.hpp"

#include <map>

using carom::BodyId;
using carom::CastHit;
using carom::LineBody;
using carom::Touch;
using carom::Vec2;
using carom::World;
using test::near;

namespace {

template <class T> std::vector<BodyId> ray_hits(const World<T>& world, Vec2<T> from, Vec2<T> to) {
    std::vector<BodyId> ids;
    world.raycast_all(from, to, [&](const CastHit<T>& hit) { ids.push_back(hit.body); });
    return ids;
}

template <class T> std::map<BodyId, Touch<T>> contacts_of(const World<T>& world, BodyId id) {
    std::map<BodyId, Touch<T>> touches;
    world.each_contact(id, [&](const Touch<T>& touch) { CHECK(touches.emplace(touch.other, touch).second); });
    return touches;
}

} // namespace

TEST_CASE_TEMPLATE("an empty world, or a cast of no length, finds nothing", T, float, double) {
    World<T> world;
    CHECK_FALSE(world.raycast({-1, 0}, {1, 0}));
    CHECK_FALSE(world.nearest({}, 100));
    world.add_circle({});
    for (const Vec2<T> point : {Vec2<T>{}, Vec2<T>{3, 0}}) {
        CHECK_FALSE(world.raycast(point, point));
        CHECK_FALSE(world.cast_circle(point, point, 1));
    }
}

TEST_CASE_TEMPLATE("a cast ignores a body that it starts in", T, float, double) {
    World<T> world;
    world.add_circle({});
    world.add_line({.a = {0, -1}, .b = {0, 1}, .radius = 0.5});
    const BodyId wall = world.add_line(LineBody<T>::vertical(7.75));
    CHECK(world.raycast({-0.25, 0}, {9.75, 0}).value().body == wall);
    CHECK(ray_hits<T>(world, {-0.25, 0}, {9.75, 0}) == std::vector{wall});

    const CastHit<T> hit = world.cast_circle({-0.75, 0}, {9.25, 0}, 0.375).value();
    CHECK(hit.body == wall);
    CHECK(hit.fraction == near(0.8125, 1e-5));
    CHECK(hit.point == near({7.75, 0}, 1e-4));
    CHECK(hit.normal == near({-1, 0}, 1e-5));
}

TEST_CASE_TEMPLATE("a cast that starts in a chain's floor passes its seams and finds its wall", T, float, double) {
    World<T> world;
    world.add_chain({{-1, 0}, {2, 0}, {5, 0}, {5, 3}}, false);
    CHECK(world.cast_circle({0, 0.484375}, {9, 0.484375}, 0.5).value().fraction == near(0.5, 1e-5));
}

TEST_CASE_TEMPLATE("a line that the filter leaves out hides no other line's end", T, float, double) {
    World<T> world;
    const BodyId post = world.add_line({.a = {0, -3}, .b = {0, 0}, .category = 3});
    const BodyId lid = world.add_line({.a = {-2, 0}, .b = {2, 0}, .category = 2});
    for (const carom::QueryFilter& filter : {carom::QueryFilter{.ignore = lid}, carom::QueryFilter{.mask = 1}})
        CHECK(world.cast_circle({0.25, 2}, {0.25, -2}, 0.5, filter).value_or(CastHit<T>{}).body == post);
}

TEST_CASE_TEMPLATE("a cast passes through the back of a one-way line", T, float, double) {
    World<T> world;
    world.add_line({.a = {-1, 0}, .b = {1, 0}, .one_way = true});
    CHECK(world.raycast({0, 2}, {0, -2}).value().normal == near({0, 1}, 1e-5));
    CHECK(world.cast_circle({0, 2}, {0, -2}, 1).value().fraction == near(0.25, 1e-5));
    CHECK_FALSE(world.raycast({0, -2}, {0, 2}));
    CHECK_FALSE(world.cast_circle({0, -2}, {0, 2}, 1));
    CHECK(ray_hits<T>(world, {0, -2}, {0, 2}).empty());
    CHECK(world.nearest({0, -2}, 3).value().distance == near(2, 1e-5));
}

TEST_CASE_TEMPLATE("the tip of a sharp one-way spike stops a cast from beside it, and not from inside", T, float,
                   double) {
    World<T> world;
    world.add_chain({{-10, -30}, {0, 0}, {10, -30}}, false, {.one_way = true});
    for (const T x : {T(-0.6), T(0.6)}) {
        CHECK(world.cast_circle({x, T(0.9)}, {x, T(-0.1)}, 1).value().fraction == near(0.1, 1e-4));
        CHECK_FALSE(world.cast_circle({x, -20}, {x, 5}, 1));
    }
}

TEST_CASE_TEMPLATE("a ray hits the round top of a thick one-way ridge", T, float, double) {
    World<T> world;
    world.add_chain({{-10, -30}, {0, 0}, {10, -30}}, false, {.radius = 1, .one_way = true});
    test::Random random(2);
    for (int ray = 0; ray < 200; ++ray) {
        const T x = random.uniform<T>(-0.3, 0.3);
        const Vec2<T> from{x, random.uniform<T>(1.1, 2)};
        CHECK(world.raycast(from, {x, 0}).value().point == near({x, std::sqrt(1 - x * x)}, 1e-4));
    }
}

TEST_CASE_TEMPLATE("no ray slips through a seam, and a chain is reported once", T, float, double) {
    test::Random random(1);
    std::vector<Vec2<T>> points;
    for (int i = 0; i < 50; ++i) {
        const double angle = 2 * test::pi * i / 50;
        points.push_back({static_cast<T>(7 * std::cos(angle)), static_cast<T>(7 * std::sin(angle))});
    }
    World<T> world;
    const BodyId ring = world.add_chain(points, true);
    for (const Vec2<T> seam : points) {
        const Vec2<T> from = random.point<T>(-4, 4);
        CHECK(world.raycast(from, from + (seam - from) * 2).value_or(CastHit<T>{}).point == near(seam, 1e-4));
        CHECK(ray_hits<T>(world, seam * 2, -seam * 2) == std::vector{ring});
    }
}

TEST_CASE_TEMPLATE("a long ray finds a small, far body", T, float, double) {
    World<T> world;
    for (int i = 0; i < 100; ++i) world.add_circle({.position = {static_cast<T>(2 * i), 5}, .mass = 0});
    const BodyId speck = world.add_circle({.position = {4096, 0}, .radius = 0.0625});
    const BodyId horizon = world.add_line(LineBody<T>::horizontal(-8));
    for (int step = 0; step < 2; ++step) {
        const CastHit<T> hit = world.raycast({0, 0.03125}, {1e9, 0.03125}).value();
        CHECK(hit.body == speck);
        CHECK(hit.normal == near({-std::sqrt(0.75), 0.5}, 0.02));
        CHECK_FALSE(world.raycast({0, 0.125}, {1e9, 0.125}));
        CHECK(world.raycast({-1e8, 0}, {-1e8, -9}).value().body == horizon);
        CHECK(world.nearest({1e6, 0}, 1e9).value().body == horizon);
        world.step(T{1} / 60);
    }
}

TEST_CASE_TEMPLATE("queries as wide as the range of coordinates find everything", T, float, double) {
    const T far = static_cast<T>(sizeof(T) == 4 ? 1e9 : 1e15);
    World<T> world;
    for (int i = 0; i < 200; ++i)
        world.add_circle({.position = {static_cast<T>(2 * i), 0}, .mass = i % 2 == 0 ? T{1} : T{0}});
    const BodyId outlier = world.add_circle({.position = {0, far / 2}, .radius = far / 8});
    for (int step = 0; step < 2; ++step) {
        std::size_t found = 0;
        world.overlap_box({-far, -far}, {far, far}, [&](BodyId) { ++found; });
        world.overlap_circle({}, far, [&](BodyId) { ++found; });
        CHECK(found == 2 * world.size());
        CHECK(ray_hits<T>(world, {-far, 0}, {far, 0}).size() == 200);
        CHECK(world.raycast({-far, far / 2}, {far, far / 2}).value().body == outlier);
        CHECK(world.cast_circle({-far, far}, {far, far}, far / 2).value().body == outlier);
        CHECK(world.nearest({0, far}, far).value().distance == test::near_relative(0.375 * far, 1e-5));
        world.step(T{1} / 60);
    }
}

TEST_CASE_TEMPLATE("each_contact on a line reaches as far as on the circle", T, float, double) {
    for (const T radius : {T{0.0625}, T{64}}) {
        World<T> world;
        const BodyId floor = world.add_line({.a = {-1, 0}, .b = {1, 0}});
        const BodyId ball = world.add_circle({.position = {0, radius * T{1.015625}}, .radius = radius});
        for (int step = 0; step < 2; ++step) {
            CHECK(contacts_of(world, ball).contains(floor));
            CHECK(contacts_of(world, floor).contains(ball));
            world.step(T{1} / 60);
        }
    }
}

TEST_CASE_TEMPLATE("a query may be made inside another's callback", T, float, double) {
    World<T> world;
    for (int i = 0; i < 10; ++i) world.add_circle({.position = {static_cast<T>(2 * i), 0}});
    int neighbours = 0;
    world.overlap_box({-1, -1}, {19, 1}, [&](BodyId id) {
        world.overlap_circle(world.position(id), 2, [&](BodyId) { ++neighbours; }, {.ignore = id});
    });
    CHECK(neighbours == 18);
}

TEST_CASE_TEMPLATE("each_contact lists what a body rests on and bears, asleep or awake", T, float, double) {
    for (const bool sleep : {false, true}) {
        CAPTURE(sleep);
        World<T> world({.gravity = {0, -10}, .sleep = sleep});
        const BodyId floor = world.add_chain({{-1, 0}, {0, 0}, {1, 0}}, false, {.tag = 1});
        const BodyId lower = world.add_circle({.position = {0, 0.5}, .restitution = 0});
        const BodyId upper = world.add_circle({.position = {0, 1.5}, .restitution = 0, .tag = 3});
        world.add_line(LineBody<T>::vertical(0.625));
        world.add_circle({.mass = 0, .sensor = true});
        for (int step = 0; step < 300; ++step) world.step(T{1} / 60);
        REQUIRE(world.asleep(lower) == sleep);

        const std::map<BodyId, Touch<T>> touches = contacts_of(world, lower);
        REQUIRE(touches.size() == 2);
        CHECK(touches.at(floor).other_tag == 1);
        CHECK(touches.at(floor).point == near({0, 0}, 0.02));
        CHECK(touches.at(floor).normal == near({0, 1}, 1e-4));
        CHECK(touches.at(upper).other_tag == 3);
        CHECK(touches.at(upper).point == near({0, 1}, 0.02));
        CHECK(touches.at(upper).normal == near({0, -1}, 1e-4));
        CHECK(contacts_of(world, floor).at(lower).normal == near({0, -1}, 1e-4));

        world.remove(upper);
        CHECK(contacts_of(world, lower).size() == 1);
        world.set_position(lower, {0, 5});
        CHECK(contacts_of(world, lower).empty());
        CHECK(contacts_of(world, floor).empty());
    }
}

TEST_CASE_TEMPLATE("each_overlap is right straight after an edit", T, float, double) {
    World<T> world;
    const BodyId zone = world.add_circle({.radius = 3, .mass = 0, .sensor = true, .mask = 1});
    const auto inside = [&] {
        std::vector<BodyId> ids;
        world.each_overlap(zone, [&](BodyId id) { ids.push_back(id); });
        return ids;
    };
    world.add_circle({.position = {0, 2}, .category = 2});
    const BodyId ball = world.add_circle({});
    CHECK(inside() == std::vector{ball});
    world.step(T{1} / 60);
    CHECK(inside() == std::vector{ball});
    world.set_position(ball, {9, 0});
    CHECK(inside().empty());
    world.set_position(zone, {8, 0});
    CHECK(inside() == std::vector{ball});
    world.remove(ball);
    CHECK(inside().empty());
}

TEST_CASE_TEMPLATE("the widest queries do not find a body that was removed from a crowd", T, float, double) {
    constexpr T far = std::is_same_v<T, float> ? T(1e9) : T(1e15);
    for (const T mass : {T(0), T(1)}) {
        World<T> world;
        std::vector<BodyId> ids;
        for (int row = 0; row < 10; ++row)
            for (int column = 0; column < 10; ++column)
                ids.push_back(world.add_circle({.position = {T(2 * column), T(2 * row)}, .mass = mass}));
        world.step(T{1} / 60);
        for (std::size_t index = 0; index < ids.size(); index += 2) world.remove(ids[index]);

        std::size_t found = 0;
        const auto count = [&](BodyId id) {
            CHECK(world.contains(id));
            ++found;
        };
        world.overlap_circle({}, far, count);
        world.overlap_box({-far, -far}, {far, far}, count);
        CHECK(found == 2 * world.size());
        CHECK(world.nearest({}, far).value().body == ids[1]);
    }
}

TEST_CASE_TEMPLATE("each_contact gives one touch at a chain's seam, and both sides of its corner", T, float, double) {
    World<T> world;
    world.add_chain({{-8, 0}, {0, 0}, {8, 0}, {8, 10}}, false);
    const auto normals_at = [&](T x) {
        std::vector<Vec2<T>> normals;
        world.each_contact(world.add_circle({.position = {x, T(0.5)}}),
                           [&](const Touch<T>& touch) { normals.push_back(touch.normal); });
        return normals;
    };
    CHECK(normals_at(T(0.01)) == std::vector<Vec2<T>>{{0, 1}});
    const std::vector<Vec2<T>> corner = normals_at(T(7.5));
    REQUIRE(corner.size() == 2);
    CHECK(corner[0] + corner[1] == near({-1, 1}, 1e-6));
}
