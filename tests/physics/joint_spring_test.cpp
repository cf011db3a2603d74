// A soft spring has its true frequency and damping, and a very stiff one is a rod.
#include "physics/rigs.hpp"

#include <cmath>

using namespace test;

namespace {

// A ball that is level with the origin, on a spring of length 1 that is stretched by 0.2.
template <class T> BodyId add_stretched_spring(PlacedWorld<T>& scene, double stiffness, double damping = 0) {
    scene.restart();
    const Joint spring{.length = 1, .stiffness = stiffness, .damping = damping};
    return add_tethered(scene, {.position = {1.2, 0}, .radius = 0.1}, spring).bob;
}

} // namespace

TEST_CASE_TEMPLATE("a soft spring keeps its frequency and its energy", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (const double hertz : {1.0, 5.0}) {
            CAPTURE(hertz);
            const BodyId bob = add_stretched_spring(scene, std::pow(2 * pi * hertz, 2));
            const double start = rig_energy(scene);
            PeriodMeter meter;
            scene.run(60, [&] { meter.see(scene.time, scene.position(bob).x - 1); });
            CHECK(1 / meter.period() == near_relative(hertz, 0.002));
            CHECK(rig_energy(scene) / start == near(1, 1e-4));
        }
    });
}

TEST_CASE_TEMPLATE("a damped spring dies away as its equation says", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const BodyId bob = add_stretched_spring(scene, 100, 2);
        scene.run(1);
        CHECK(scene.position(bob).x - 1 == near(-0.06737, 0.0003));
    });
}

TEST_CASE_TEMPLATE("a chain of very stiff springs swings as one of rods", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        constexpr double whole_fall = 725;
        for (const double stiffness : {1e9, 1e15}) {
            CAPTURE(stiffness);
            scene.restart();
            add_links(scene, places_in_line(10, {0.5, 0}), 10, {.length = 0.5, .stiffness = stiffness});
            const RigRecord record = run_rig(scene, 20, g);
            CHECK(record.worst_link < 0.0005);
            CHECK(record.gain / whole_fall < rounding_gain);
        }
    });
}

TEST_CASE_TEMPLATE("a very stiff spring that is made stretched becomes a plain pendulum", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) {
        for (const double stiffness : {1e6, 1e9, 1e12, 1e15}) {
            CAPTURE(stiffness);
            const BodyId bob = add_stretched_spring(scene, stiffness);
            scene.run(1);
            Greatest speed;
            scene.run(9, [&] { speed.see(scene.speed(bob)); });
            CHECK(speed.value == near(4.472, 0.01));
        }
    });
}

TEST_CASE_TEMPLATE("a spring of no length keeps its energy", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    for (const double stiffness : {100.0, 1e4}) {
        CAPTURE(stiffness);
        scene.restart();
        add_tethered(scene, {.velocity = {3, 0}}, {.stiffness = stiffness});
        const double start = rig_energy(scene, g);
        scene.run(60);
        CHECK(rig_energy(scene, g) / start == near(1, 0.01));
    }
}

// The mass hardly matters, so the stretch is g / stiffness * (1 - exp(-stiffness * time / damping)).
TEST_CASE_TEMPLATE("a load creeps down on a heavily damped spring at the speed that the damper allows", T, float,
                   double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    for (const double damping : {100.0, 1000.0}) {
        for (const double dt : {frame, 0.25}) {
            INFO("damping ", damping, ", dt ", dt);
            scene.restart();
            scene.dt = dt;
            const BodyId load = add_tethered(scene, {.position = {0, -1}}, {.stiffness = 10, .damping = damping}).bob;
            scene.run(5);
            const double left = std::exp(-10 * 5 / damping);
            CHECK(-1 - scene.position(load).y == near_relative(1 - left, 0.01));
            CHECK(-scene.velocity(load).y == near_relative(g / damping * left, 0.01));
        }
    }
}
