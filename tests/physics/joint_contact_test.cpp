// Joints and lasting contacts bear loads together, and a wall wins against any joint.
#include "physics/rigs.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

using namespace test;

namespace {

Circle rough_dead_ball(Vec position, double radius, double mass = 1) {
    return {.position = position, .radius = radius, .mass = mass, .restitution = 0, .friction = 0.5};
}

constexpr Line rough_dead_ground{.a = {-50, 0}, .b = {50, 0}, .restitution = 0, .friction = 0.5};

// Rods of the length that they are found at, from each body to the next.
template <class T> void tie_in_order(PlacedWorld<T>& scene, const std::vector<BodyId>& bodies) {
    for (std::size_t i = 1; i < bodies.size(); ++i) scene.add_joint({.a = bodies[i - 1], .b = bodies[i]});
}

struct CartRun {
    double speed = 0;
    double worst_link = 0;
};

// Two wheels and a load in a triangle of rods, after 4 s on a slope of 20 degrees.
template <class T> CartRun roll_cart(PlacedWorld<T>& scene, double load) {
    const Vec downhill = heading(-20 * one_degree);
    scene.restart();
    scene.add_line({.a = downhill * -5.0, .b = downhill * 200.0, .restitution = 0, .friction = 1});
    const BodyId rear = scene.add_circle({.position = turned({-1, 0.5}, downhill), .restitution = 0, .friction = 1});
    const BodyId front = scene.add_circle({.position = turned({1, 0.5}, downhill), .restitution = 0, .friction = 1});
    const BodyId cargo =
        scene.add_circle({.position = turned({0, 1.3}, downhill), .radius = 0.2, .mass = load, .restitution = 0});
    tie_in_order(scene, {rear, front, cargo, rear});
    const RigRecord record = run_rig(scene, 4, g);
    return {scene.speed(cargo), record.worst_link};
}

// `pull(ball, strength)` ties a ball of radius 0.5 to something below a floor, with a strength of 0 to 19.
template <class T> void check_floor_holds(PlacedWorld<T>& scene, const std::function<void(BodyId, double)>& pull) {
    for (const double restitution : {0.0, 1.0}) {
        for (int strength = 0; strength < 20; ++strength) {
            CAPTURE(restitution);
            CAPTURE(strength);
            scene.restart();
            scene.add_line(Line::horizontal(0));
            const BodyId ball = scene.add_circle({.position = {0, 0.5 + 0.05 * strength}, .restitution = restitution});
            pull(ball, strength);
            Greatest depth;
            scene.run(2, [&] { depth.see(-scene.position(ball).y); });
            const double lowest_centre = -depth.value;
            CHECK(lowest_centre > 0.24);
        }
    }
}

// In pixels, with y down. A knob passes over a post at 195 a second, with a load that hangs from it by light links.
template <class T> void check_haul_over_post(bool rope, bool dragged) {
    INFO("rope ", rope, ", dragged ", dragged);
    PlacedWorld<T> scene = unplaced<T>(Gravity::off);
    scene.world.set_settings({.gravity = {0, 700}, .on_error = scene.world.settings().on_error});
    scene.add_circle({.position = {540, 340}, .radius = 55, .mass = 0});
    const BodyId knob = scene.add_circle({.position = {170, 140}, .radius = 16, .mass = dragged ? 4.0 : 0, .group = 1});
    const Circle link{.radius = 3, .mass = 0.004, .restitution = 0, .linear_damping = 1.5, .group = 1};
    const Circle load{.radius = 20, .restitution = 0, .group = 1};
    BodyId last = knob;
    for (int i = 1; i <= 22; ++i) {
        Circle next = i < 22 ? link : load;
        next.position = {170, 140 + 12.27 * i};
        last = add_tethered(scene, next, {.b = last, .rope = rope}).bob;
    }
    scene.before_step = [&] {
        const Vec target{170 + 195 * (scene.time + frame), 140};
        if (dragged) scene.drag_to(knob, target, 28000);
        if (!dragged) scene.move_to(knob, target);
    };
    CHECK(run_rig(scene, 4, 0).worst_link < 0.02);
    CHECK(scene.position(last).x > 540);
}

// 50 circles like `link`, in a wavy column above rough ground.
template <class T> void add_upright_chain(PlacedWorld<T>& scene, Circle link, double wave_shift = 0) {
    scene.add_line(rough_dead_ground);
    std::vector<BodyId> links(50);
    for (std::size_t i = 0; i < links.size(); ++i) {
        const auto along = static_cast<double>(i);
        link.position = {0.03 * std::sin(along + wave_shift), 1 + 0.2 * along};
        links[i] = scene.add_circle(link);
    }
    tie_in_order(scene, links);
}

} // namespace

TEST_CASE_TEMPLATE("a bridge of light links bears a heavy ball", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    std::vector<BodyId> links(25);
    for (std::size_t i = 0; i < links.size(); ++i) {
        const double across = static_cast<double>(i + 1) / 26;
        links[i] = scene.add_circle(rough_dead_ball({10 * across - 5, -std::sin(pi * across)}, 0.19));
    }
    scene.add_joint({.a = links.front(), .anchor = {-5, 0}});
    tie_in_order(scene, links);
    scene.add_joint({.a = links.back(), .anchor = {5, 0}});
    const BodyId ball = scene.add_circle(rough_dead_ball({-1, 2}, 0.6, 100));
    CHECK(run_rig(scene, 30, g).stretch < 0.01);

    Greatest overlap;
    for (const BodyId link : links) overlap.see(0.79 - length(scene.position(link) - scene.position(ball)));
    CHECK(overlap.value == near(0, 0.01));
}

TEST_CASE_TEMPLATE("a cart rolls down a slope at the speed that its wheels' inertia allows", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        CHECK(roll_cart(scene, 2).speed == near_relative(10.9446, 0.001));
        CHECK(roll_cart(scene, 100).speed == near_relative(13.5480, 0.001));
    });
}

TEST_CASE_TEMPLATE("a cart still rolls under 1,000 times the mass of a wheel", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    const CartRun run = roll_cart(scene, 1000);
    CHECK(run.speed == near_relative(13.667, 0.05));
    CHECK(run.worst_link < 0.01);
}

TEST_CASE_TEMPLATE("a chain over a peg lifts one heavy load with a heavier", T, float, double) {
    constexpr double reach = 1.09; // from the peg's centre to a link's
    const double spacing = 2 * reach * std::sin(pi / 34);
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    scene.add_circle({.radius = 1, .mass = 0, .restitution = 0});
    std::vector<BodyId> links;
    for (int i = -20; i <= 37; ++i) { // links 0 to 17 lie on the peg
        const int on_peg = std::clamp(i, 0, 17);
        const Vec place = heading(pi - pi * on_peg / 17) * reach - Vec{0, spacing * std::abs(i - on_peg)};
        const double mass = i == -20 ? 1000 : i == 37 ? 2000 : 1;
        links.push_back(scene.add_circle({.position = place, .radius = 0.09, .mass = mass, .restitution = 0}));
    }
    tie_in_order(scene, links);
    CHECK(run_rig(scene, 1, g).stretch < 0.01);
    CHECK(scene.position(links.front()).y > 1 - 20 * spacing);
}

TEST_CASE_TEMPLATE("a loaded, bouncy chain does not sink into a peg that spins", T, float, double) {
    constexpr double reach = 1.09; // from the peg's centre to a link's
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    for (const double restitution : {0.3, 1.0}) {
        CAPTURE(restitution);
        scene.restart();
        scene.add_circle({.radius = 1, .angular_velocity = 1, .mass = 0});
        std::vector<BodyId> links;
        for (int i = -38; i <= 38; ++i) {
            const double from_top = 0.18 * i;
            const double angle = std::clamp(from_top / reach, -pi / 2, pi / 2);
            const Vec place = heading(pi / 2 - angle) * reach - Vec{0, std::abs(from_top - angle * reach)};
            const double mass = i == -38 ? 100 : i == 38 ? 150 : 0.1;
            links.push_back(
                scene.add_circle({.position = place, .radius = 0.09, .mass = mass, .restitution = restitution}));
        }
        tie_in_order(scene, links);
        Greatest depth;
        scene.run(1.5, [&] {
            for (const BodyId link : links) depth.see(reach - length(scene.position(link)));
        });
        CHECK(depth.value < 0.07);
    }
}

TEST_CASE_TEMPLATE("a light rope that hauls a load over a post does not stretch", T, float, double) {
    for (const bool rope : {false, true}) {
        for (const bool dragged : {false, true}) check_haul_over_post<T>(rope, dragged);
    }
}

TEST_CASE_TEMPLATE("a rod to a point that moves away cannot pull a ball through a floor", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    check_floor_holds(scene, [&](BodyId ball, double strength) {
        scene.add_joint({.a = ball, .b = scene.add_circle(tow_point({0.02 * strength, -2}, {0, -1 - 5 * strength}))});
    });
}

TEST_CASE_TEMPLATE("a spring of any stiffness cannot pull a ball through a floor", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    check_floor_holds(scene, [&](BodyId ball, double strength) {
        scene.add_joint(
            {.a = ball, .anchor = {0.1 * strength, -5}, .length = 1, .stiffness = std::pow(10, 3 + strength / 2)});
    });
}

TEST_CASE_TEMPLATE("a rope to a huge mass cannot pull a ball through a floor", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    check_floor_holds(scene, [&](BodyId ball, double strength) {
        const Circle weight{.position = {0.1 * strength, -2}, .velocity = {0, -5 * strength}, .mass = 1e4};
        add_tethered(scene, weight, {.b = ball, .rope = true});
    });
}

TEST_CASE_TEMPLATE("a drag of any force cannot pull a ball through a floor", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    check_floor_holds(scene, [&](BodyId ball, double strength) {
        scene.before_step = [&scene, ball, strength] { scene.drag_to(ball, {0, -5}, std::pow(10, 2 + strength / 2)); };
    });
}

// The circles of a chain spin freely, so it is luck whether it stops or rolls away on its lowest links at a steady
// speed. Its last speed is therefore not checked.
TEST_CASE_TEMPLATE("a chain that falls on its end keeps its links, and gains no energy", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    add_upright_chain(scene, rough_dead_ball({}, 0.09));
    const double start = rig_energy(scene, g);
    const RigRecord record = run_rig(scene, 10, g);
    CHECK(record.worst_link < 0.15);
    CHECK(record.gain / start < rounding_gain);
}

// About one start in a hundred piles up into a tower, which sways for longer than this before it topples.
TEST_CASE_TEMPLATE("a fallen chain whose links cannot spin comes to rest", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    Circle link = rough_dead_ball({}, 0.09);
    link.fixed_rotation = true;
    int rests = 0;
    for (const double wave_shift : {0.0, 0.001, 0.002}) {
        scene.restart();
        add_upright_chain(scene, link, wave_shift);
        scene.run(10);
        rests += fastest_circle(scene) < 0.01 ? 1 : 0;
    }
    CHECK(rests >= 2);
}

TEST_CASE_TEMPLATE("two joined balls keep most of their swing in a smooth bowl", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        scene.add_arc({.radius = 2}, {.restitution = 0, .friction = 0});
        const auto ball_at = [&](double angle) {
            return scene.add_circle({.position = hanging_at(1.8, angle), .radius = 0.2, .restitution = 0});
        };
        tie_in_order(scene, {ball_at(0.8), ball_at(1.2)});
        const double swing_energy = rig_energy(scene, g) + 2 * g * 1.8 * std::cos(0.2);
        const RigRecord record = run_rig(scene, 10, g);
        CHECK(record.gain / swing_energy < 0.005);
        CHECK(record.final_gain / swing_energy > -0.05);
    });
}

TEST_CASE_TEMPLATE("no tow pulls a ball out through a ring", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const bool rope : {false, true}) {
            CAPTURE(rope);
            scene.restart();
            scene.add_arc({.radius = 2});
            const BodyId tow = scene.add_circle(tow_point({3, 0.5}, {5, 0}));
            const BodyId ball = add_tethered(scene, {.position = {1, 0}, .radius = 0.2}, {.b = tow, .rope = rope}).bob;
            Greatest reach;
            scene.run(1, [&] { reach.see(length(scene.position(ball))); });
            CHECK(reach.value > 1.79);
            CHECK(reach.value < 1.92);
        }
    });
}

TEST_CASE_TEMPLATE("a dead string of light and heavy marbles lands with its rods at their length", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    scene.add_line(Line::horizontal(0, {.friction = 0.3}));
    std::vector<BodyId> marbles(12);
    for (std::size_t i = 0; i < marbles.size(); ++i) {
        const auto along = static_cast<double>(i);
        const bool is_heavy = i % 2 == 1;
        marbles[i] = scene.add_circle({.position = {0.002 * along + (is_heavy ? 0.003 : 0), 0.3 + 0.02 * along},
                                       .radius = 0.008,
                                       .mass = is_heavy ? 0.15 : 0.005,
                                       .restitution = 0});
    }
    tie_in_order(scene, marbles);
    CHECK(run_rig(scene, 2, g).worst_link < 0.05);
}

TEST_CASE_TEMPLATE("a blob of rods on sprung spokes lands whole, and gains no energy", T, float, double) {
    constexpr Vec centre{0, 4};
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    scene.add_line(rough_dead_ground);
    const Joint spoke{
        .b = scene.add_circle({.position = centre, .radius = 0.2, .restitution = 0}), .stiffness = 1000, .damping = 5};
    std::vector<BodyId> skin(24);
    for (std::size_t i = 0; i < skin.size(); ++i) {
        const Vec place = centre + heading(0.1 + static_cast<double>(i) * pi / 12);
        skin[i] = add_tethered(scene, rough_dead_ball(place, 0.12), spoke).bob;
    }
    tie_in_order(scene, skin);
    scene.add_joint({.a = skin.back(), .b = skin.front()});
    const double start = rig_energy(scene, g);
    const RigRecord record = run_rig(scene, 10, g);
    CHECK(record.worst_link < 0.08);
    CHECK(record.gain / start < rounding_gain);
}
