// Plays the code of docs/recipes.md as it stands on the page, and checks what the page says of it.
#include "support/support.hpp"

#include "recipes.inc"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

namespace {

using carom::BodyId;
using test::near;
using test::near_relative;

// The numbers of a game. The scenes are written in radii of its hero, with y up.
struct Units {
    const char* name;
    float radius;
    float gravity; // along y
    int rate;      // steps a second
};

constexpr Units pixels{"pixels, y down", 16, 1000, 60};
constexpr Units metres{"metres, y up", 0.5f, -10, 60};
constexpr std::array<Units, 2> both_units{pixels, metres};
constexpr std::array<Units, 4> all_rates{
    {pixels, metres, {"pixels at 30 Hz", 16, 1000, 30}, {"metres at 240 Hz", 0.5f, -10, 240}}};

enum class View { from_above, from_the_side };

// A world that is built and read in radii. A bad call to it fails the test.
struct Scene {
    Units units;
    float dt;
    carom::World<> world;

    Scene(const Units& of, View view)
        : units(of), dt(1 / static_cast<float>(of.rate)),
          world({.gravity = {0, view == View::from_the_side ? of.gravity : 0},
                 .on_error = [](const carom::Error& error) { FAIL_CHECK(doctest::String(error.message)); }}) {}

    [[nodiscard]] float up() const { return units.gravity < 0 ? 1.0f : -1.0f; }
    [[nodiscard]] float gravity() const { return std::abs(units.gravity) / units.radius; }
    [[nodiscard]] Vec at(float x, float y) const { return Vec{x, y * up()} * units.radius; }
    [[nodiscard]] Vec in_radii(Vec v) const { return Vec{v.x, v.y * up()} / units.radius; }
    [[nodiscard]] Vec position(BodyId id) const { return in_radii(world.position(id)); }
    [[nodiscard]] Vec velocity(BodyId id) const { return in_radii(world.velocity(id)); }

    BodyId add_ball(float x, float y, carom::CircleBody<> like = {}) {
        like.position = at(x, y);
        like.radius = units.radius;
        return world.add_circle(like);
    }

    // A rough line. If `from` is on the left, its front is on top.
    BodyId add_line(Vec from, Vec to, carom::LineBody<> like = {}) {
        like.a = at(from.x, from.y);
        like.b = at(to.x, to.y);
        if (up() < 0) std::swap(like.a, like.b);
        like.friction = 0.8f;
        return world.add_line(like);
    }

    template <class Frame> void repeat(float seconds, const Frame& frame) const {
        for (long left = std::lround(seconds / dt); left > 0; --left) frame();
    }

    void run(float seconds) {
        repeat(seconds, [&] { world.step(dt); });
    }
};

template <class Play> void in_each(const auto& list, const Play& play) {
    for (const Units& units : list) {
        INFO(doctest::String(units.name));
        play(units);
    }
}

float radians(float degrees) { return degrees * static_cast<float>(test::pi / 180); }

// The hero

constexpr float run_speed = 12;  // radii a second
constexpr float jump_height = 6; // radii
constexpr float hero_mass = 70;

struct Level : Scene {
    Hero hero;
    int steps_in_air = 0;
    float highest = 0;

    Level(const Units& of, Vec start)
        : Scene(of, View::from_the_side),
          hero(add_hero(world, {.position = at(start.x, start.y), .radius = of.radius, .mass = hero_mass},
                        jump_height * of.radius)),
          highest(start.y) {}

    [[nodiscard]] Vec place() const { return position(hero.body); }

    // `controls.run` is a share of the run speed.
    void step(Controls controls = {}) {
        controls.run *= run_speed * units.radius;
        hero.update(world, controls, dt);
        world.step(dt);
        steps_in_air += hero.on_ground ? 0 : 1;
        highest = std::max(highest, place().y);
    }

    void play(float seconds, Controls controls = {}) {
        repeat(seconds, [&] { step(controls); });
    }

    // Lets the hero land, and starts the counts from there.
    Vec settle() {
        play(1);
        REQUIRE(hero.on_ground);
        steps_in_air = 0;
        highest = place().y;
        return place();
    }
};

TEST_CASE("recipes: the hero stands still on a slope, and runs up and down it at its own speed") {
    in_each(all_rates, [](const Units& units) {
        for (const float degrees : {0.0f, 20.0f, 44.0f, -44.0f}) {
            CAPTURE(degrees);
            const Vec along{std::cos(radians(degrees)), std::sin(radians(degrees))};
            Level level(units, perp(along) * 1.5f);
            level.add_line(along * -40, along * 40);
            const Vec start = level.settle();
            level.play(5);
            CHECK(level.place() == near(start, 0.01));
            level.play(1, {.run = 1});
            CHECK(level.place() == near(start + along * run_speed, 0.02));
            level.play(1, {.run = -1});
            CHECK(level.place() == near(start, 0.02));
            CHECK(level.steps_in_air == 0);
        }
    });
}

TEST_CASE("recipes: the hero keeps to the ground over hills, and falls off their end") {
    in_each(all_rates, [](const Units& units) {
        Level level(units, {0, 1});
        level.world.add_chain({level.at(-5, 0), level.at(5, 0), level.at(10, 3), level.at(15, 0), level.at(20, 4),
                               level.at(25, 4), level.at(30, 0), level.at(40, 0)},
                              false, {.friction = 0.8f});
        level.settle();
        level.play(3.5f, {.run = 1});
        CHECK(level.place().x > 35);
        CHECK(level.steps_in_air == 0);
        level.play(1.5f, {.run = 1});
        CHECK(level.place().y < -3);
    });
}

TEST_CASE("recipes: the hero cannot climb a steep slope, and slides freely down it") {
    in_each(all_rates, [](const Units& units) {
        const Vec along{std::cos(radians(55)), std::sin(radians(55))};
        Level foot(units, {-5, 1});
        foot.add_line({-10, 0}, {0, 0});
        foot.add_line({0, 0}, along * 40);
        foot.settle();
        foot.play(3, {.run = 1});
        const Vec stopped = foot.place();
        foot.play(1, {.run = 1});
        CHECK(foot.place() == near(stopped, 0.01));
        CHECK(stopped.y == near(1, 0.02));

        // A cast misses a slope that the hero has been pressed into.
        foot.world.set_position(foot.hero.body, foot.at(stopped.x + 0.01f, stopped.y));
        foot.play(0.5f, {.run = 1});
        CHECK(foot.highest == near(1, 0.02));

        Level face(units, along * 30 + perp(along));
        face.add_line({0, 0}, along * 40);
        face.play(0.5f, {.run = 1, .jump = true});
        CHECK(dot(face.velocity(face.hero.body), along) == near_relative(-face.gravity() * along.y / 2, 0.02));
    });
}

TEST_CASE("recipes: a hero between two steep slopes has no ground to jump from") {
    Level pit(pixels, {0, 4});
    pit.add_line({-5, 10}, {0, 0});
    pit.add_line({0, 0}, {5, 10});
    pit.play(1);
    pit.play(1, {.run = 1, .jump = true});
    CHECK(pit.place() == near({0, std::sqrt(5.0)}, 0.02));
}

TEST_CASE("recipes: lifts carry the hero, also where they turn back") {
    in_each(all_rates, [](const Units& units) {
        for (const Vec velocity : {Vec{0, 6}, Vec{6, 0}, Vec{-5, -5}}) {
            for (const bool one_way : {false, true}) {
                CAPTURE(velocity);
                CAPTURE(one_way);
                Level level(units, {0, 1});
                const BodyId lift = level.add_line({-3, 0}, {3, 0}, {.one_way = one_way});
                level.settle();
                for (const float way : {1.0f, -1.0f, 1.0f, 0.0f}) {
                    level.world.set_velocity(lift, level.at(velocity.x, velocity.y) * way);
                    level.play(1);
                    CHECK(level.place() - level.position(lift) == near({0, 1}, 0.02));
                }
                CHECK(level.position(lift) == near(velocity, 0.01));
                CHECK(level.steps_in_air == 0);
            }
        }
    });
}

TEST_CASE("recipes: a hero that jumps on a moving lift lands where it stood") {
    in_each(all_rates, [](const Units& units) {
        Level level(units, {0, 1});
        const BodyId lift = level.add_line({-3, 0}, {3, 0});
        level.settle();
        level.world.set_velocity(lift, level.at(6, 3));
        level.step({.jump = true});
        level.play(2);
        CHECK(level.steps_in_air > units.rate / 2);
        CHECK(level.place() - level.position(lift) == near({0, 1}, 0.02));
    });
}

TEST_CASE("recipes: a turning plank carries the hero, but a conveyor and a lift under move_to do not") {
    in_each(both_units, [](const Units& units) {
        Level turning(units, {8, 1});
        const BodyId plank = turning.add_line({-10, 0}, {10, 0});
        turning.settle();
        turning.world.set_angular_velocity(plank, -0.5f * turning.up());
        turning.play(1);
        CHECK(length(turning.place()) == near(std::hypot(8, 1), 0.1));
        CHECK(turning.steps_in_air == 0);

        Level level(units, {0, 1});
        const BodyId lift = level.add_line({-20, 0}, {20, 0}, {.surface_speed = 5 * units.radius});
        const Vec start = level.settle();
        level.repeat(1, [&] {
            level.world.move_to(lift, level.world.position(lift) + level.at(6, 0) * level.dt);
            level.step();
        });
        CHECK(level.place() == near(start, 0.01));
    });
}

TEST_CASE("recipes: the hero drops through one ledge at a time, and not through a floor") {
    in_each(all_rates, [](const Units& units) {
        Level level(units, {0, 9});
        level.add_line({-5, 8}, {5, 8}, {.one_way = true, .category = ledges});
        level.add_line({-5, 4}, {5, 4}, {.radius = units.radius / 4, .one_way = true, .category = ledges});
        level.add_line({-5, 0}, {5, 0});
        CHECK(level.settle().y == near(9, 0.02));
        for (const double height : {5.25, 1.0, 1.0}) {
            level.step({.drop = true});
            CHECK(level.settle() == near({0, height}, 0.02));
        }
    });
}

TEST_CASE("recipes: the hero drops through a lift that rises or sinks") {
    in_each(all_rates, [](const Units& units) {
        for (const float speed : {6.0f, -6.0f}) {
            Level level(units, {0, 1});
            const BodyId lift = level.add_line({-3, 0}, {3, 0}, {.one_way = true, .category = ledges});
            level.settle();
            level.world.set_velocity(lift, level.at(0, speed));
            level.play(0.5f);
            level.step({.drop = true});
            level.play(1);
            CHECK(level.place().y < level.position(lift).y - 5);
        }
    });
}

TEST_CASE("recipes: a jump through a ledge has its full height, wherever the steps fall") {
    in_each(both_units, [](const Units& units) {
        for (int hundredths = 200; hundredths < 260; ++hundredths) {
            const float height = static_cast<float>(hundredths) / 100;
            CAPTURE(height);
            Level level(units, {0, 1});
            level.add_line({-5, 0}, {5, 0});
            level.add_line({-5, height}, {5, height}, {.one_way = true, .category = ledges});
            level.step({.jump = true});
            level.play(1.5f);
            CHECK(level.highest == near(1 + jump_height, 0.02));
            CHECK(level.place().y == near(1 + height, 0.02));
        }
    });
}

TEST_CASE("recipes: a hero that pushes on a rough wall falls freely, and cannot jump off it or off the air") {
    in_each(all_rates, [](const Units& units) {
        Level level(units, {-2, 0});
        level.add_line({0, -100}, {0, 10});
        level.play(1, {.run = 1, .jump = true});
        CHECK(level.place() == near(Vec{-1, -level.gravity() / 2}, 0.03));
        CHECK(level.steps_in_air == units.rate);
    });
}

TEST_CASE("recipes: under the default mix of friction a rough wall holds the hero") {
    Level level(pixels, {-1, 0});
    level.world.set_settings({.gravity = level.world.settings().gravity});
    level.add_line({0, -100}, {0, 10});
    level.play(1, {.run = 1});
    CHECK(level.place().y > -0.8f * level.gravity() / 2);
}

TEST_CASE("recipes: the hero pushes a ball, and does not ride away on one") {
    in_each(both_units, [](const Units& units) {
        Level level(units, {0, 1});
        level.add_line({-100, 0}, {100, 0});
        const BodyId ball = level.add_ball(3, 1, {.mass = 10, .restitution = 0});
        level.play(1, {.run = 1});
        CHECK(level.position(ball).x > run_speed);

        Level top(units, {0.3f, 3});
        top.add_line({-100, 0}, {100, 0});
        top.add_ball(0, 1, {.mass = 10, .restitution = 0});
        top.play(3);
        CHECK(top.place() == near({0.3, 1}, 1));
    });
}

TEST_CASE("recipes: a hero is knocked off the ground only if on_ground is cleared") {
    in_each(both_units, [](const Units& units) {
        Level level(units, {0, 1});
        level.add_line({-5, 0}, {5, 0});
        level.settle();
        const Vec blow{0, level.up() * level.hero.jump_speed * hero_mass};
        level.world.apply_impulse(level.hero.body, blow);
        level.play(1);
        CHECK(level.highest == near(1, 0.02));
        level.world.apply_impulse(level.hero.body, blow);
        level.hero.on_ground = false;
        level.play(1);
        CHECK(level.highest == near(1 + jump_height, 0.02));
    });
}

TEST_CASE("recipes: a spring throws a hero whose on_ground is cleared by the hit") {
    in_each(both_units, [](const Units& units) {
        Level level(units, {0, 1});
        level.add_line({-5, 0}, {3, 0});
        const BodyId spring = level.add_line({3, 0}, {5, 0}, {.kick = level.hero.jump_speed / 2});
        level.add_line({5, 0}, {50, 0});
        level.repeat(1, [&] {
            level.hero.update(level.world, {.run = run_speed * units.radius}, level.dt);
            level.world.step(level.dt, [&](const carom::Hit<>& hit) {
                if (hit.from(spring)) level.hero.on_ground = false;
            });
            level.highest = std::max(level.highest, level.place().y);
        });
        CHECK(level.highest == near(1 + jump_height / 4, 0.1));
    });
}

// Dragging

struct Playroom : Scene {
    Grab grab;

    explicit Playroom(const Units& of) : Scene(of, View::from_the_side) { add_line({-50, 0}, {50, 0}); }

    void hold(float x, float y) {
        grab.hold(world, at(x, y), 100 * std::abs(units.gravity));
        world.step(dt);
    }
};

TEST_CASE("recipes: the pointer picks the nearest ball that has mass") {
    in_each(both_units, [](const Units& units) {
        Playroom room(units);
        const BodyId left = room.add_ball(0, 1), right = room.add_ball(2.4f, 1);
        room.add_ball(10, 1, {.mass = 0});
        const auto picked = [&](float x, float y) {
            room.grab.pick(room.world, room.at(x, y), units.radius / 2);
            return room.grab.held;
        };
        CHECK(picked(0, 0) == left); // the floor is as near
        CHECK(picked(1.1f, 1) == left);
        CHECK(picked(1.3f, 1) == right);
        CHECK(picked(0, 2.6f) == BodyId{});
        CHECK(picked(10, 1) == BodyId{});
    });
}

TEST_CASE("recipes: a held ball of any mass follows the pointer, stops at a wall and may be removed") {
    in_each(both_units, [](const Units& units) {
        for (const float mass : {0.01f, 500.0f}) {
            Playroom room(units);
            room.add_line({10, 0}, {10, 20});
            const BodyId ball = room.add_ball(0, 1, {.mass = mass, .restitution = 0.5f});
            room.run(1);
            room.grab.pick(room.world, room.at(0.5f, 1), 0);
            room.repeat(0.2f, [&] { room.hold(0.5f, 1); });
            CHECK(room.position(ball) == near({0, 1}, 0.01));
            room.repeat(0.3f, [&] { room.hold(5.5f, 8); });
            CHECK(room.position(ball) == near({5, 8}, 0.01));
            room.repeat(0.5f, [&] { room.hold(30, 8); });
            CHECK(room.position(ball).x == near(9, 0.01));
            room.world.remove(ball);
            room.hold(0, 5);
        }
    });
}

TEST_CASE("recipes: letting go throws the ball, unless the pointer stood still for the last step") {
    in_each(both_units, [](const Units& units) {
        for (const bool stale : {false, true}) {
            Playroom room(units);
            const BodyId ball = room.add_ball(0, 5);
            room.grab.pick(room.world, room.at(0, 5), 0);
            constexpr float speed = 20;
            float x = 0;
            room.repeat(0.5f, [&] { room.hold(x += speed * room.dt, 5); });
            if (stale) room.hold(x, 5);
            room.grab.release();
            room.hold(x, 5);
            CHECK(room.velocity(ball).x == near(stale ? 0 : speed, 0.02 * speed));
        }
    });
}

// Bullets

struct Range : Scene {
    BodyId shooter = add_ball(0, 0, {.group = 1});

    explicit Range(const Units& of) : Scene(of, View::from_above) {}

    std::vector<Shot> shots_in(float seconds) {
        std::vector<Shot> shots;
        repeat(seconds, [&] {
            world.step(dt, [&](const carom::Hit<>& hit) {
                if (const auto shot = read_shot(world, hit)) shots.push_back(*shot);
            });
        });
        return shots;
    }
};

TEST_CASE("recipes: bullets pass their owners, zones and each other, and name owner and victim") {
    in_each(both_units, [](const Units& units) {
        for (const float speed : {20.0f, 20000.0f}) {
            CAPTURE(speed);
            Range range(units);
            const BodyId rival = range.add_ball(10, 0, {.group = 2});
            range.add_ball(5, 0, {.mass = 0, .sensor = true, .category = zones});
            fire(range.world, range.shooter, range.at(speed, 0));
            fire(range.world, rival, range.at(-speed, 0));
            const std::vector<Shot> shots = range.shots_in(1);
            REQUIRE(shots.size() == 2);
            CHECK(shots[0].owner != shots[1].owner);
            for (const Shot& shot : shots) CHECK(shot.victim == (shot.owner == rival ? range.shooter : rival));
            CHECK(range.world.size() == 3);
        }
    });
}

TEST_CASE("recipes: a bullet cannot be fired through a wall, and outlives its owner") {
    in_each(both_units, [](const Units& units) {
        Range range(units);
        const BodyId wall = range.add_line({1, -5}, {1, 5});
        fire(range.world, range.shooter, range.at(500, 0));
        range.world.remove(range.shooter);
        CHECK(fire(range.world, range.shooter, range.at(500, 0)) == BodyId{});
        const std::vector<Shot> shots = range.shots_in(0.1f);
        REQUIRE(shots.size() == 1);
        CHECK(shots[0].owner == range.shooter);
        CHECK(shots[0].victim == wall);
    });
}

TEST_CASE("recipes: firing does not move the owner, a bump is no shot, and any other sensor ends a bullet") {
    in_each(both_units, [](const Units& units) {
        Range range(units);
        range.add_ball(5, 0, {.mass = 0, .sensor = true});
        const BodyId bullet = fire(range.world, range.shooter, range.at(20, 0));
        CHECK(range.shots_in(0.5f).empty());
        CHECK(!range.world.contains(bullet));
        CHECK(range.position(range.shooter) == Vec{});

        range.add_ball(0, 3, {.velocity = range.at(0, -10)});
        CHECK(range.shots_in(0.5f).empty());
        CHECK(range.position(range.shooter).y < -1);
    });
}

// The horde

struct Siege : Scene {
    static constexpr float speed = 8; // radii a second
    BodyId hero;
    Horde horde{.speed = speed * units.radius};

    Siege(const Units& of, float mass, int side)
        : Scene(of, View::from_above), hero(add_ball(0, 0, {.mass = mass, .restitution = 0})) {
        test::Random random(1);
        for (int row = 0; row < side; ++row) {
            for (int column = 0; column < side; ++column) {
                const Vec cell{static_cast<float>(column + 2), static_cast<float>(2 * row - side) / 2};
                const Vec place = cell * 2.3f + random.point<float>(-0.1, 0.1);
                REQUIRE(horde.spawn(world, at(place.x, place.y), units.radius));
            }
        }
    }

    // The hero tries to stand still.
    void play(float seconds) {
        repeat(seconds, [&] {
            world.set_velocity(hero, {});
            horde.chase(world, world.position(hero), dt);
            world.step(dt);
        });
    }
};

// In radii.
float worst_overlap(const Scene& scene, const std::vector<BodyId>& balls) {
    float worst = 0;
    for (const BodyId ball : balls) {
        scene.world.each_contact(ball, [&](const carom::Touch<>& touch) {
            const float distance = length(scene.world.position(ball) - scene.world.position(touch.other));
            worst = std::max(worst, 2 - distance / scene.world.radius(ball));
        });
    }
    return worst;
}

TEST_CASE("recipes: a horde closes round a heavy hero with little overlap") {
    in_each(both_units, [](const Units& units) {
        Siege siege(units, 100, 12);
        siege.play(5);
        float farthest = 0;
        for (const BodyId enemy : siege.horde.enemies)
            farthest = std::max(farthest, length(siege.position(enemy) - siege.position(siege.hero)));
        CHECK(farthest < 18); // 145 discs need a radius of 12.6 at their densest
        CHECK(worst_overlap(siege, siege.horde.enemies) < 0.1f);
        CHECK(length(siege.position(siege.hero)) < 1);
        CHECK(!siege.horde.spawn(siege.world, siege.at(3, 0), units.radius));
    });
}

TEST_CASE("recipes: a horde sweeps a light hero away") {
    Siege siege(pixels, 1, 6);
    siege.play(3);
    CHECK(length(siege.position(siege.hero)) > 5);
}

TEST_CASE("recipes: an enemy is knocked back and comes again, and a dead one leaves the list") {
    in_each(all_rates, [](const Units& units) {
        Siege siege(units, 100, 1);
        const BodyId enemy = siege.horde.enemies[0];
        const float start = siege.position(enemy).x;
        siege.world.apply_radial_impulse({}, 20 * units.radius, 60 * units.radius, {.ignore = siege.hero});
        siege.play(0.5f);
        CHECK(siege.position(enemy).x > start + 5);
        siege.play(3);
        CHECK(length(siege.position(enemy) - siege.position(siege.hero)) == near(2, 0.05));
        siege.world.remove(enemy);
        siege.play(0.1f);
        CHECK(siege.horde.enemies.empty());
    });
}

// Orbits

struct Apsides {
    float nearest, farthest; // in radii of the circular orbit
};

// A moon starts at a share of the speed of a circular orbit that would take `steps_a_turn`.
Apsides fly_orbit(const Units& units, int steps_a_turn, int turns, float share_of_speed) {
    constexpr float height = 12, planet_radius = 3; // radii
    Scene scene(units, View::from_above);
    const float turn_rate = radians(360) / (static_cast<float>(steps_a_turn) * scene.dt);
    const float gravity = turn_rate * turn_rate * height * (height * height) / (planet_radius * planet_radius);
    const Planet planet{
        .center = scene.at(25, 20), .radius = planet_radius * units.radius, .surface_gravity = gravity * units.radius};
    const Vec velocity = planet.orbit_velocity(scene.at(25 + height, 20)) * share_of_speed;
    const BodyId moon = scene.add_ball(25 + height, 20, {.velocity = velocity, .mass = 7});
    Apsides apsides{1, 1};
    for (int step = 0; step < steps_a_turn * turns; ++step) {
        planet.attract(scene.world, scene.dt);
        scene.world.step(scene.dt);
        const float distance = length(scene.position(moon) - Vec{25, 20}) / height;
        apsides = {std::min(apsides.nearest, distance), std::max(apsides.farthest, distance)};
    }
    return apsides;
}

TEST_CASE("recipes: an orbit keeps its size for a hundred turns") {
    in_each(both_units, [](const Units& units) {
        const Apsides circle = fly_orbit(units, 60, 100, 1);
        CHECK(circle.nearest == near(1, 0.003));
        CHECK(circle.farthest == near(1, 0.003));

        // By Kepler, a start at a share s of the circular speed comes in to s^2 / (2 - s^2).
        const Apsides ellipse = fly_orbit(units, 120, 20, 0.8f);
        CHECK(ellipse.nearest == near(0.64 / 1.36, 0.005));
        CHECK(ellipse.farthest == near(1, 0.005));
    });
}

TEST_CASE("recipes: a pass that is too quick for the steps flings a moon away") {
    CHECK(fly_orbit(pixels, 20, 100, 0.7f).farthest > 2);
}

TEST_CASE("recipes: a ball lands on a solid planet and stays there") {
    in_each(both_units, [](const Units& units) {
        Scene scene(units, View::from_above);
        const Planet planet{.radius = 5 * units.radius, .surface_gravity = std::abs(units.gravity)};
        CHECK(length(planet.gravity_at(scene.at(3, 4))) == near_relative(planet.surface_gravity, 1e-5));
        CHECK(planet.gravity_at({}) == Vec{});
        scene.world.add_circle({.radius = planet.radius, .mass = 0});
        const BodyId ball = scene.add_ball(6, 8, {.restitution = 0.3f});
        scene.repeat(5, [&] {
            planet.attract(scene.world, scene.dt);
            scene.world.step(scene.dt);
        });
        CHECK(scene.position(ball) == near({3.6, 4.8}, 0.02));
        CHECK(!scene.world.asleep(ball));
    });
}

// The rack

// One metre of a pool table, in the units of the game.
constexpr std::array<float, 2> table_scales{1, 400};

carom::CircleBody<> pool_ball(Vec position, float metre) {
    return {.position = position * metre,
            .radius = 0.0286f * metre,
            .mass = 0.17f,
            .restitution = 0.95f,
            .deceleration = 0.12f * metre};
}

TEST_CASE("recipes: a rack touches all round, lies still and reports only hits of speed 0") {
    for (const float metre : table_scales) {
        for (const Vec direction : {Vec{1, 0}, Vec{0, -2}, Vec{3, 1}}) {
            CAPTURE(metre);
            CAPTURE(direction);
            Scene scene(metres, View::from_above);
            const std::vector<BodyId> rack = add_rack(scene.world, pool_ball({1.9f, 0.635f}, metre), direction, 5);
            REQUIRE(rack.size() == 15);
            CHECK(worst_overlap(scene, rack) < 1e-4f);
            const carom::World<> before = scene.world;
            test::EventLog<float> events;
            scene.repeat(1, [&] { events.step(scene.world); });
            CHECK(scene.world.at_rest());
            CHECK(events.hits.size() == 30);
            for (const carom::Hit<>& hit : events.hits) CHECK(hit.speed == 0);
            for (const BodyId ball : rack)
                CHECK(scene.world.position(ball) == near(before.position(ball), 1e-6 * metre));
        }
    }
}

// The velocities of the rack and then of the cue ball, in m/s, just after a break at 8 m/s. `aim` is in metres.
std::vector<Vec> break_rack(float metre, float aim) {
    Scene scene(metres, View::from_above);
    std::vector<BodyId> balls = add_rack(scene.world, pool_ball({1.9f, 0.635f}, metre), {1, 0}, 5);
    scene.run(1);
    balls.push_back(scene.world.add_circle(pool_ball({1.8f, 0.635f + aim}, metre)));
    scene.world.set_velocity(balls.back(), {8 * metre, 0});
    CHECK(scene.world.step(scene.dt).impacts_over_budget == 0);
    CHECK(worst_overlap(scene, balls) < 1e-3f);
    std::vector<Vec> velocities(balls.size());
    std::transform(balls.begin(), balls.end(), velocities.begin(),
                   [&](BodyId ball) { return scene.world.velocity(ball) / metre; });
    return velocities;
}

TEST_CASE("recipes: a rack breaks mostly at its back corners, and the same shot gives the same break") {
    for (const float metre : table_scales) {
        CAPTURE(metre);
        const std::vector<Vec> velocities = break_rack(metre, 0);
        Vec momentum{};
        for (const Vec velocity : velocities) {
            CHECK(length(velocity) > 0.01f);
            momentum += velocity;
        }
        CHECK(momentum == near({8, 0}, 0.05));
        const float left = length(velocities[10]), right = length(velocities[14]), middle = length(velocities[4]);
        CHECK(std::min(left, right) > 5 * middle);
        CHECK(std::abs(left - right) > 0.5f);
        CHECK(break_rack(metre, 0) == velocities);
        CHECK(break_rack(metre, 0.001f) != velocities);
    }
}

// Rolling sounds

struct Voice {
    float volume = 0, pitch = 0;
    int plays = 0, stops = 0;

    void set_volume(float value) { volume = value; }
    void set_pitch(float value) { pitch = value; }
    void play() { ++plays; }
    void stop() { ++stops; }
};

struct Track : Scene {
    static constexpr float full_speed = 40; // radii a second
    RollingSound sound;
    Voice voice;

    Track(const Units& of, float height, float speed, float rolling_resistance = 0)
        : Scene(of, View::from_the_side), sound{.ball = add_ball(0, height,
                                                                 {.velocity = at(speed, 0),
                                                                  .angular_velocity = -speed * up(),
                                                                  .restitution = 0,
                                                                  .friction = 0.5f,
                                                                  .rolling_resistance = rolling_resistance}),
                                                .full_speed = full_speed * of.radius} {}

    void play(float seconds) {
        repeat(seconds, [&] {
            world.step(dt);
            sound.update(world, dt, voice);
        });
    }
};

TEST_CASE("recipes: a rolling sound starts on landing, follows the speed and stops with the ball") {
    in_each(all_rates, [](const Units& units) {
        Track track(units, 3, 20, 0.1f);
        track.add_line({-5, 0}, {500, 0});
        track.play(0.2f);
        CHECK(track.voice.plays == 0);
        track.play(0.8f);
        for (int second = 0; second < 3; ++second) {
            const float speed = track.velocity(track.sound.ball).x / Track::full_speed;
            CHECK(track.voice.volume == near(speed, 0.01));
            CHECK(track.voice.pitch == near(0.5f + speed, 0.01));
            track.play(1);
        }
        CHECK(track.voice.stops == 0);
        track.play(14);
        CHECK(track.world.at_rest());
        CHECK(track.voice.plays == 1);
        CHECK(track.voice.stops == 1);
    });
}

TEST_CASE("recipes: a rolling sound goes on over seams and a small gap, and stops in a fall") {
    in_each(both_units, [](const Units& units) {
        Track track(units, 1, 20);
        track.add_line({-5, 0}, {5, 0});
        track.add_line({5, 0}, {10, 0});
        track.add_line({11, -0.1f}, {20, -0.1f});
        track.play(1);
        CHECK(track.voice.stops == 0);
        track.play(0.4f);
        CHECK(track.voice.plays == 1);
        CHECK(track.voice.stops == 1);
    });
}

TEST_CASE("recipes: a ball is louder under the load of a loop, and silent on a lift") {
    in_each(both_units, [](const Units& units) {
        // On a ring of this size, the turn at its bottom adds twice the weight.
        constexpr float speed = 20;
        Track loop(units, 1, speed);
        const float path_radius = speed * speed / (2 * loop.gravity());
        loop.add_line({-1, 0}, {20, 0});
        loop.world.add_arc({.radius = (path_radius + 1) * units.radius,
                            .from = loop.up() < 0 ? 0 : radians(-90),
                            .sweep = radians(90)},
                           {.position = loop.at(20, path_radius + 1), .friction = 0.8f});
        loop.play(0.95f);
        const float on_the_level = loop.voice.volume;
        loop.play(0.15f);
        CHECK(loop.voice.volume > 1.3f * on_the_level);

        Track lift(units, 1, speed);
        lift.world.set_angular_velocity(lift.sound.ball, 0);
        lift.add_line({-5, 0}, {5, 0}, {.velocity = lift.at(speed, 0)});
        lift.play(1);
        CHECK(lift.position(lift.sound.ball) == near({speed, 1}, 0.02));
        CHECK(lift.voice.plays == 0);
    });
}

// Wrapping round

struct Space : Scene {
    static constexpr Vec size{40, 30}, period{42, 32}; // radii

    explicit Space(const Units& of) : Scene({of.name, of.radius, -1, of.rate}, View::from_above) {}

    void play(float seconds) {
        repeat(seconds, [&] {
            world.step(dt);
            wrap_around(world, size * units.radius, units.radius);
        });
    }
};

TEST_CASE("recipes: a ball wraps at every edge and at any speed, and loses no distance") {
    in_each(both_units, [](const Units& units) {
        for (const Vec laps : {Vec{1, 0}, Vec{-1, 2}, Vec{3, -1}, Vec{-150, 90}}) {
            CAPTURE(laps);
            Space space(units);
            const Vec velocity = space.at(laps.x * Space::period.x, laps.y * Space::period.y);
            const BodyId ball = space.add_ball(7, 9, {.velocity = velocity, .angular_velocity = 3});
            space.repeat(1, [&] {
                space.play(space.dt);
                // It is never drawn on a line across the screen.
                const Vec drawn = space.world.position(ball) - space.world.interpolated_position(ball, 0);
                CHECK(dot(drawn, velocity) >= 0);
            });
            CHECK(space.position(ball) == near({7, 9}, 0.01));
            CHECK(space.world.velocity(ball) == velocity);
            CHECK(space.world.angular_velocity(ball) == 3);
        }
    });
}

TEST_CASE("recipes: wrapping hits nothing on the way, and a ball that lands on another parts from it") {
    in_each(both_units, [](const Units& units) {
        Space space(units);
        const BodyId bystander = space.add_ball(20, 5), in_the_way = space.add_ball(0, 5);
        const BodyId ball = space.add_ball(39, 5, {.velocity = space.at(10, 0)});
        space.play(0.15f);
        CHECK(space.position(in_the_way) == Vec{0, 5}); // they are 1.5 radii apart across the edge
        space.play(0.6f);
        CHECK(space.position(bystander) == Vec{20, 5});
        space.world.remove(bystander);
        space.run(5);
        CHECK(length(space.position(ball) - space.position(in_the_way)) > 1.98f);
        CHECK(space.velocity(ball) + space.velocity(in_the_way) == near({10, 0}, 0.01));
        CHECK(length_squared(space.velocity(ball)) + length_squared(space.velocity(in_the_way)) < 100.1f);
    });
}

} // namespace
