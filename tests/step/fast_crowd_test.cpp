// Crowds whose sims go far in one step: those that ignore each other keep their bounds for long, and those that do not
// search their paths in stretches.
#include "support/fixture.hpp"
#include "support/random.hpp"

#include <doctest/doctest.h>

#include <set>

namespace {

constexpr int side = 20;

// A box of elastic balls of radius 0.5, on a lattice.
template <class T> std::vector<carom::BodyId> add_gas(carom::World<T>& world, T pitch, double speed) {
    test::Random random(3);
    const T width = side * pitch;
    world.add_chain({{0, 0}, {width, 0}, {width, width}, {0, width}}, true);
    std::vector<carom::BodyId> balls;
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column) {
            const carom::Vec2<T> cell{static_cast<T>(column) + T(0.5), static_cast<T>(row) + T(0.5)};
            balls.push_back(world.add_circle({.position = cell * pitch, .velocity = random.direction<T>(speed)}));
        }
    return balls;
}

template <class T> void add_bystanders(carom::World<T>& world) {
    for (int y = 200; y < 400; y += 20)
        for (int x = 0; x < 200; x += 20)
            world.add_circle({.position = {static_cast<T>(x), static_cast<T>(y)}, .radius = 4, .velocity = {5, 0}});
}

template <class T> double twice_energy(const carom::World<T>& world, const std::vector<carom::BodyId>& balls) {
    double sum = 0;
    for (const carom::BodyId id : balls) sum += static_cast<double>(length_squared(world.velocity(id)));
    return sum;
}

} // namespace

TEST_CASE("a gas that crosses many spacings in a step has the impacts of one that takes short steps") {
    // Each ball goes 30 units, which is two stretches. The gas is chaotic, so only double can follow it for that long.
    test::Fixture<double> whole({.sleep = false, .impact_budget = 8192}), cut({.sleep = false});
    const std::vector<carom::BodyId> balls = add_gas(whole.world, 4.0, 1800);
    add_gas(cut.world, 4.0, 1800);
    for (test::Fixture<double>* gas : {&whole, &cut})
        gas->world.add_circle({.position = {40, 40}, .radius = 8, .mass = 0, .sensor = true});
    CHECK(whole.step().impacts_over_budget == 0);
    cut.run(40, 1.0 / 60 / 40);
    CHECK(whole.events.hits.size() > 400);
    CHECK(whole.events.hits.size() == cut.events.hits.size());
    CHECK(whole.events.enters.size() > 30);
    CHECK(whole.events.enters.size() == cut.events.enters.size());
    double farthest = 0;
    for (const carom::BodyId id : balls)
        farthest = std::max(farthest, length(whole.world.position(id) - cut.world.position(id)));
    CHECK(farthest < 1e-3);
}

TEST_CASE_TEMPLATE("a dense gas that is out of pair tests keeps its energy and its balls", T, float, double) {
    test::Fixture<T> gas({.sleep = false, .impact_budget = 64});
    const std::vector<carom::BodyId> balls = add_gas(gas.world, T(1.2), 100);
    const double before = twice_energy(gas.world, balls);
    std::size_t over_budget = 0;
    for (int step = 0; step < 10; ++step) over_budget += gas.world.step(T(1) / 60).impacts_over_budget;
    CHECK(over_budget > 100);
    CHECK(std::abs(twice_energy(gas.world, balls) / before - 1) < 0.01);
    std::size_t inside = 0;
    gas.world.overlap_box({T(0.3), T(0.3)}, {T(23.7), T(23.7)}, [&](carom::BodyId) { ++inside; });
    CHECK(inside == balls.size());
}

TEST_CASE_TEMPLATE("queries find bullets that ignore each other, in the steps between rebuilds too", T, float, double) {
    test::Random random(4);
    carom::World<T> world({.gravity = {0, -1000}, .sleep = false});
    std::vector<carom::BodyId> bullets;
    int rebuilds = 0;
    std::size_t found = 0;
    for (int step = 0; step < 70; ++step) {
        for (int shot = 0; shot < 150; ++shot)
            bullets.push_back(world.add_circle(
                {.position = random.point<T>(0, 4000), .radius = 2, .velocity = random.direction<T>(600), .mask = 0}));
        for (; bullets.size() > 6000; bullets.erase(bullets.begin())) world.remove(bullets.front());
        world.step(T(1) / 60);
        rebuilds += step >= 40 && carom::detail::WorldAccess::state(world).pair_status.age == 0 ? 1 : 0;

        const carom::Vec2<T> center = random.point<T>(0, 4000);
        std::set<std::uint32_t> expected, seen;
        for (const carom::BodyId id : bullets)
            if (length(world.position(id) - center) <= 302) expected.insert(id.index());
        world.overlap_circle(center, 300, [&](carom::BodyId id) { seen.insert(id.index()); });
        REQUIRE(seen == expected);
        found += seen.size();
    }
    CHECK(found > 2000);
    CHECK(rebuilds <= 10);
}

TEST_CASE_TEMPLATE("beside a crowd, a fast ball hits a door that another has just set turning", T, float, double) {
    test::Fixture<T> f;
    add_bystanders(f.world);
    f.world.add_line({.a = {0, -50}, .b = {0, 50}, .radius = 2, .hinge = {.inertia = T(1e6)}});
    f.step();
    f.world.add_circle({.position = {-7, 30}, .radius = 4, .velocity = {600, 0}});
    const carom::BodyId fast = f.world.add_circle({.position = {-450, -20}, .radius = 4, .velocity = {30000, 0}});
    f.step();
    CHECK(f.events.hits.size() == 2);
    CHECK(f.world.velocity(fast).x < 0);
}

TEST_CASE_TEMPLATE("beside a crowd, a fast projectile ends at a sensor and hits nothing behind it", T, float, double) {
    test::Fixture<T> f;
    add_bystanders(f.world);
    f.world.add_line({.a = {50, -20}, .b = {50, 20}, .sensor = true});
    const carom::BodyId target = f.world.add_circle({.position = {475, 0}, .radius = 4});
    f.step();
    f.world.add_circle({.radius = 2, .velocity = {30000, 0}, .remove_on_hit = true});
    f.step();
    CHECK(f.events.order == "e");
    CHECK(f.world.velocity(target) == carom::Vec2<T>{});
}

TEST_CASE_TEMPLATE("a sleeping mine that a sensor reaches first is gone before a fast ball comes", T, float, double) {
    test::Fixture<T> f;
    const carom::BodyId mine = f.world.add_circle({.radius = 10, .remove_on_hit = true});
    f.run(120);
    REQUIRE(f.world.asleep(mine));
    f.world.add_circle({.position = {0, -22}, .radius = 10, .velocity = {0, 600}, .mass = 0, .sensor = true});
    f.world.add_line(carom::LineBody<T>::vertical(-80));
    const carom::BodyId ball = f.world.add_circle({.position = {-60, 0}, .radius = 10, .velocity = {-6000, 0}});
    f.step();
    CHECK_FALSE(f.world.contains(mine));
    CHECK(f.world.velocity(ball) == carom::Vec2<T>{6000, 0});
}
