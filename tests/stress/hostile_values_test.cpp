// Values that arcs, hinges, kicks, joints and drags accept, but that no game should give them. Each step must end, and
// leave a world that is finite and valid, and whose save loads.
#include "support/compiled_saves.hpp"
#include "support/invariants.hpp"
#include "support/layout.hpp"
#include "support/support.hpp"

namespace {

using carom::BodyId;

template <class T> struct Absurd : test::Fixture<T> {
    int frames = 30;

    explicit Absurd(T gravity = 10) : test::Fixture<T>({.gravity = {0, -gravity}}) {}

    // A ball that gets too fast is deactivated where it is, so `check` applies to it all the same.
    template <class Check> void play(const Check& check) {
        for (int frame = 0; frame < frames; ++frame) {
            CAPTURE(frame);
            this->events.clear();
            this->events.step_with_contacts(this->world);
            REQUIRE(test::count_not_finite(this->world) == 0);
            test::require_invariants(this->world, "after a step");
            for (const carom::Hit<T>& hit : this->events.hits)
                REQUIRE(std::isfinite(hit.speed + hit.impulse + hit.point.x + hit.normal.x));
            check();
        }
        CHECK(carom::load(this->world, carom::save(this->world)));
        CHECK_MESSAGE(this->errors.count() == 0, this->errors.last_message());
    }
};

// A plank in a box, with a ball that lies on it and one that is thrown at it.
template <class T> void play_hinge(const carom::Hinge<T>& hinge, T mass) {
    CAPTURE(mass);
    Absurd<T> scene;
    test::add_box<T>(scene.world, {-5, -5}, {5, 5});
    scene.world.add_line({.a = {-3, 0}, .b = {3, 0}, .friction = 1, .hinge = hinge});
    const std::array balls{scene.world.add_circle({.position = {-2, 0.5}, .mass = mass, .restitution = 0}),
                           scene.world.add_circle({.position = {1, 2}, .velocity = {0, -20}})};
    scene.play([&] {
        for (const BodyId ball : balls) REQUIRE(test::inside<T>(scene.world.position(ball), {-5, -5}, {5, 5}));
    });
}

// A chain of two in a box, whose end is thrown. Its first link is tied to a point that may lie beyond the wall.
template <class T> void play_joint(carom::Joint<T> joint, T mass) {
    CAPTURE(mass);
    Absurd<T> scene;
    scene.frames = 12; // many of these spend their whole budget of impacts
    test::add_box<T>(scene.world, {-5, -5}, {5, 5});
    const std::array balls{scene.world.add_circle({.position = {1, 0}, .mass = mass}),
                           scene.world.add_circle({.position = {2, 2}, .velocity = {0, -20}})};
    for (const BodyId ball : balls) {
        joint.b = std::exchange(joint.a, ball);
        scene.world.add_joint(joint);
    }
    scene.play([&] {
        for (const BodyId ball : balls) REQUIRE(test::inside<T>(scene.world.position(ball), {-5, -5}, {5, 5}));
    });
}

} // namespace

TEST_CASE_TEMPLATE("a hinge may have the least or the most inertia, and the most of each torque", T, float, double) {
    constexpr T most = T(1e21), fastest = T(1e9);
    const std::array<carom::Hinge<T>, 8> hinges{{{},
                                                 {.damping = fastest},
                                                 {.stiffness = most, .rest_angle = 1},
                                                 {.stiffness = most, .rest_angle = fastest},
                                                 {.min_angle = -1, .max_angle = 1, .stiffness = most, .rest_angle = 2},
                                                 {.motor_speed = fastest, .max_torque = most},
                                                 {.max_torque = most},
                                                 {.imbalance = {most, 0}}}};
    for (std::size_t kind = 0; kind < hinges.size(); ++kind) {
        for (const T inertia : {T(1e-18), T(1), most}) {
            INFO("hinge ", kind, ", inertia ", inertia);
            carom::Hinge<T> hinge = hinges[kind];
            hinge.inertia = inertia;
            for (const T mass : {T(1e-12), T(1), T(1e12)}) play_hinge(hinge, mass);
        }
    }
}

TEST_CASE_TEMPLATE("a kick of 1e9 between two walls does not take a ball through either", T, float, double) {
    for (const T gap : {T(0.9), T(1), T(1.001), T(10)}) {
        for (const T restitution : {T(0), T(1)}) {
            INFO("gap ", gap, ", restitution ", restitution);
            Absurd<T> scene(0);
            for (const T x : {T(0), gap}) scene.world.add_line(carom::LineBody<T>::vertical(x, {.kick = T(1e9)}));
            const BodyId ball =
                scene.world.add_circle({.position = {gap / 2, 0}, .velocity = {60, 0}, .restitution = restitution});
            scene.play([&] { REQUIRE(scene.world.position(ball).x == test::near(gap / 2, gap / 2)); });
        }
    }
}

TEST_CASE_TEMPLATE("balls with a kick of 1e9 stay in a ring, with a hinge that has one too", T, float, double) {
    Absurd<T> scene;
    scene.world.add_arc({.radius = 5}, {.kick = T(1e9)});
    scene.world.add_box({2, 0.25}, {.kick = T(1e9), .hinge = {.inertia = 1}});
    std::vector<BodyId> balls;
    for (const T x : {T(-2), T(-1), T(1.5)})
        balls.push_back(scene.world.add_circle({.position = {x, 1}, .restitution = 0, .kick = T(1e9)}));
    scene.play([&] {
        for (const BodyId ball : balls) REQUIRE(length(scene.world.position(ball)) < 5);
    });
}

TEST_CASE_TEMPLATE("a wheel that has made thousands of turns stays within its bounds", T, float, double) {
    Absurd<T> scene;
    for (const T inertia : {T(0), T(1)})
        for (int wheel = 0; wheel < 8; ++wheel)
            scene.world.add_line({.b = {3, 0},
                                  .angle = T(20000) + static_cast<T>(wheel),
                                  .angular_velocity = T(0.07) * static_cast<T>(wheel + 1),
                                  .hinge = {.inertia = inertia}});
    scene.play([] {});
}

TEST_CASE_TEMPLATE("a ball at the very centre of a ring that is too small for it stays slow", T, float, double) {
    for (const T offset : {T(1e-6), T(1e-4), T(1e-2)}) {
        Absurd<T> scene(0);
        scene.world.add_arc({.radius = 2}, {.radius = T(1.8), .restitution = 0, .friction = 1});
        const BodyId ball = scene.world.add_circle({.position = {offset, 0}, .radius = T(1.5), .velocity = {1, 3}});
        scene.play([&] {
            REQUIRE(length(scene.world.velocity(ball)) < 4);
            REQUIRE(std::abs(scene.world.angular_velocity(ball)) < 4);
        });
    }
}

TEST_CASE_TEMPLATE("a ball as large as its ring, or larger, stays in it and gains no energy", T, float, double) {
    for (const T radius : {T(0.9999), T(1), T(1.0001), T(2), T(1000)}) {
        for (const T offset : {T(0), T(1e-20), T(0.5)}) {
            for (const T speed : {T(0), T(30)}) {
                INFO("radius ", radius, ", offset ", offset, ", speed ", speed);
                Absurd<T> scene(0);
                scene.world.add_arc({.radius = 1});
                const BodyId ball =
                    scene.world.add_circle({.position = {offset, 0}, .radius = radius, .velocity = {0, speed}});
                scene.play([&] {
                    REQUIRE(length(scene.world.position(ball)) < 1);
                    REQUIRE(length(scene.world.velocity(ball)) <= speed * T(1.001) + T(0.001));
                });
            }
        }
    }
}

TEST_CASE_TEMPLATE("a ball at speed 1e9 stays in its ring and gains no energy", T, float, double) {
    constexpr T speed = T(1e9);
    for (const carom::Vec2<T> heading : {carom::Vec2<T>{1, 0}, {T(0.6), T(0.8)}, {T(0.999), T(0.001)}, {0, 1}}) {
        for (const T friction : {T(0), T(0.5)}) {
            INFO("heading ", heading, ", friction ", friction);
            Absurd<T> scene;
            scene.world.add_arc({.radius = 5});
            const BodyId ball =
                scene.world.add_circle({.position = {0, -4.5}, .velocity = heading * speed, .friction = friction});
            scene.play([&] {
                REQUIRE(length(scene.world.position(ball)) < 5);
                REQUIRE(length(scene.world.velocity(ball)) <= speed * T(1.001));
            });
        }
    }
}

TEST_CASE_TEMPLATE("a ring that spins or conveys at 1e9 keeps its ball", T, float, double) {
    for (const carom::LineBody<T>& like : {carom::LineBody<T>{.angular_velocity = T(1e9), .friction = 1},
                                           carom::LineBody<T>{.friction = 1, .surface_speed = T(1e9)}}) {
        CAPTURE(like.surface_speed);
        Absurd<T> scene;
        scene.world.add_arc({.radius = 5}, like);
        const BodyId ball = scene.world.add_circle({.position = {0, -4.5}, .restitution = 0, .friction = 1});
        scene.play([&] { REQUIRE(length(scene.world.position(ball)) < 5); });
    }
}

TEST_CASE_TEMPLATE("the smallest and the largest arcs, and those of almost no sweep, add no energy", T, float, double) {
    for (const T radius : {T(1e-6), T(1), T(1e9)}) {
        for (const T sweep : {T(0), T(1e-30), T(1e-6), T(6.2832)}) {
            INFO("radius ", radius, ", sweep ", sweep);
            Absurd<T> scene(0);
            scene.world.add_arc({.radius = radius, .sweep = sweep}, {.position = {-radius, 0}});
            const BodyId ball = scene.world.add_circle({.position = {1, T(0.1)}, .velocity = {-10, 0}});
            scene.play([&] { REQUIRE(length(scene.world.velocity(ball)) < T(10.01)); });
        }
    }
}

TEST_CASE_TEMPLATE("a joint may have the least or the most of each number, on any mass", T, float, double) {
    constexpr T most = T(1e21), least = T(1e-30), longest = T(1e9);
    const std::array<carom::Joint<T>, 12> joints{{{},
                                                  {.length = least},
                                                  {.length = T(0.001)},
                                                  {.length = longest},
                                                  {.anchor = {longest, 0}, .length = 1},
                                                  {.anchor = {longest, 0}, .length = 1, .stiffness = most},
                                                  {.length = longest, .stiffness = most, .damping = most},
                                                  {.stiffness = most},
                                                  {.stiffness = least},
                                                  {.stiffness = least, .damping = most},
                                                  {.break_force = least},
                                                  {.length = 9, .break_force = most}}};
    for (std::size_t kind = 0; kind < joints.size(); ++kind) {
        for (const bool rope : {false, true}) {
            INFO("joint ", kind, ", rope ", rope);
            carom::Joint<T> joint = joints[kind];
            joint.rope = rope;
            for (const T mass : {T(1e-12), T(1), T(1e12)}) play_joint(joint, mass);
        }
    }
}

TEST_CASE_TEMPLATE("no drag, and no line that spins or leaves at 1e9, pulls a ball out of its box", T, float, double) {
    const std::array<carom::LineBody<T>, 3> posts{{{}, {.velocity = {T(1e9), 0}}, {.angular_velocity = T(1e9)}}};
    for (std::size_t kind = 0; kind < posts.size(); ++kind) {
        for (const T force : {T(0), T(1e-30), T(1e21)}) {
            for (const T mass : {T(1e-12), T(1), T(1e12)}) {
                INFO("post ", kind, ", force ", force, ", mass ", mass);
                Absurd<T> scene;
                scene.frames = 4;
                test::add_box<T>(scene.world, {-5, -5}, {5, 5});
                const BodyId ball = scene.world.add_circle({.position = {2, 2}, .mass = mass});
                const BodyId grip = scene.world.add_circle({.position = {-2, 2}, .mass = mass});
                carom::LineBody<T> post = posts[kind];
                post.mask = 0;
                scene.world.add_joint({.a = ball, .b = scene.world.add_line(post), .anchor = {1, 0}});
                scene.world.add_joint({.a = grip, .b = ball, .length = 20, .rope = true});
                scene.play([&] {
                    for (const BodyId id : {ball, grip})
                        REQUIRE(test::inside<T>(scene.world.position(id), {-5, -5}, {5, 5}));
                    scene.world.drag_to(grip, {T(-1e9), T(1e9)}, force);
                });
            }
        }
    }
}

TEST_CASE_TEMPLATE("joints and drags survive steps of 0, 1e-40 and 60 s", T, float, double) {
    Absurd<T> scene;
    const BodyId bob = scene.world.add_circle({.position = {2, 0}});
    const BodyId tail = scene.world.add_circle({.position = {4, 0}});
    scene.world.add_joint({.a = bob, .break_force = 1000});
    scene.world.add_joint({.a = tail, .b = bob, .stiffness = 100, .damping = 1});
    for (const T dt : {T(0.1), T(0), T(1e-40), T(1e-9), T(1) / 60, T(60)}) {
        CAPTURE(dt);
        scene.world.drag_to(tail, {0, -4}, 5);
        scene.world.step(dt);
        test::require_invariants(scene.world, "after an odd step");
        CHECK(length(scene.world.position(bob)) == test::near(2, 0.01));
        CHECK(length(scene.world.velocity(tail)) < 15);
    }
}
