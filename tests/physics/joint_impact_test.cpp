// An impact on a jointed circle is shared through its joints at once, and a rope's snap is dead.
#include "physics/rigs.hpp"

#include <array>
#include <cmath>
#include <cstddef>

using namespace test;

namespace {

// In degrees. The last ball's is the angle that its energy would take it to, so it does not depend on when a step ends.
struct CradleAngles {
    double last = 0;
    double middle = 0;
};

template <class T> class Cradle {
public:
    Cradle(PlacedWorld<T>& scene, std::size_t lifted, bool rope) : scene_(scene) {
        scene.restart();
        for (std::size_t i = 0; i < balls_.size(); ++i) {
            const Vec place = hook(i) + hanging_at(2, i < lifted ? -30 * one_degree : 0);
            balls_[i] =
                add_tethered(scene, {.position = place, .radius = 0.25}, {.anchor = hook(i), .length = 2, .rope = rope})
                    .bob;
        }
    }

    CradleAngles widest_angles(double seconds) {
        Greatest last;
        Greatest middle;
        scene_.run(seconds, [&] {
            const double height = scene_.position(balls_[4]).y + std::pow(scene_.speed(balls_[4]), 2) / (2 * g);
            last.see(height);
            middle.see(std::abs(scene_.position(balls_[2]).x - hook(2).x));
        });
        return {std::acos(-last.value / 2) / one_degree, std::asin(middle.value / 2) / one_degree};
    }

private:
    static Vec hook(std::size_t index) { return {0.5 * static_cast<double>(index), 0}; }

    PlacedWorld<T>& scene_;
    std::array<BodyId, 5> balls_{};
};

template <class T> void check_cradle(PlacedWorld<T>& scene, std::size_t lifted) {
    for (const bool rope : {false, true}) {
        CAPTURE(rope);
        Cradle<T> cradle(scene, lifted, rope);
        const CradleAngles first = cradle.widest_angles(2);
        CHECK(first.last == near(30, 0.05));
        CHECK(first.middle < 0.05);
        scene.run(55);
        const CradleAngles after_a_minute = cradle.widest_angles(3);
        CHECK(after_a_minute.last == near(30, 0.05));
        CHECK(after_a_minute.middle < 0.05);
    }
}

} // namespace

TEST_CASE_TEMPLATE("one ball of a cradle sends one out, and still does after a minute", T, float, double) {
    in_every_placement<T>(Gravity::on, [](PlacedWorld<T>& scene) { check_cradle(scene, 1); });
}

TEST_CASE_TEMPLATE("two balls of a cradle send two out", T, float, double) {
    PlacedWorld<T> scene = unplaced<T>(Gravity::on);
    check_cradle(scene, 2);
}

// At 45 degrees to its rod, the bob is as hard to move as a mass of 2.
TEST_CASE_TEMPLATE("a shot at an angle to a rod rebounds from the bob, at any speed", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        const auto check_shot = [&](double speed, double rebound, double bob_speed, double tolerance) {
            CAPTURE(speed);
            const Vec aim = heading(-45 * one_degree);
            scene.restart();
            const BodyId bob = add_tethered(scene, {.radius = 0.25}, {.anchor = {0, 2}, .length = 2}).bob;
            const BodyId shot =
                scene.add_circle({.position = aim * -(0.5 + 0.021 * speed), .radius = 0.25, .velocity = aim * speed});
            scene.run(3 * frame);
            CHECK(dot(scene.velocity(shot), aim) == near(rebound, tolerance));
            CHECK(scene.speed(bob) == near(bob_speed, tolerance));
            CHECK(scene.hits.size() == 1);
        };
        check_shot(10, -3.3333, 9.4281, 0.001);
        check_shot(200, -66.667, 188.562, 0.02);
    });
}

TEST_CASE_TEMPLATE("a dumbbell that tumbles in a box keeps its energy", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        add_box(scene, {-3, -3}, {3, 3});
        const BodyId left = scene.add_circle({.position = {-0.5, 0}, .radius = 0.25, .velocity = {6, 9}});
        add_tethered(scene, {.position = {0.5, 0}, .radius = 0.25, .velocity = {6, -2}}, {.b = left, .length = 1});
        const double start = rig_energy(scene);
        const RigRecord record = run_rig(scene, 60, 0);
        CHECK(record.final_gain / start > -0.002);
        CHECK(record.gain / start < 0.0001);
        CHECK(measure_joints(scene).worst_link < 0.01);
        CHECK(all_inside(scene.circles(), {-3, -3}, {3, 3}));
    });
}

// The ball comes to the rope's end at 30 degrees to it, and keeps only its speed across the rope.
TEST_CASE_TEMPLATE("a rope's snap is dead, wherever in a step it falls", T, float, double) {
    in_every_placement<T>(Gravity::off, [](PlacedWorld<T>& scene) {
        for (int phase = 0; phase < 20; ++phase) {
            CAPTURE(phase);
            scene.restart();
            const Circle ball{.position = {-phase * frame, -1}, .radius = 0.1, .velocity = {20, 0}};
            const BodyId bob = add_tethered(scene, ball, {.length = 2, .rope = true}).bob;
            scene.run(0.25);
            CHECK(scene.speed(bob) == near(10, 0.01));
        }
    });
}
