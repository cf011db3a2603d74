// Random rods, ropes and springs between twelve balls in a box. Each box has a seed of its own, which a failure prints.
// The number of boxes is in proportion to CAROM_SEEDS.
#include "physics/lasting_contact.hpp"
#include "physics/rigs.hpp"
#include "support/invariants.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

using namespace test;

namespace {

// In each precision, when CAROM_SEEDS is 8. At 30, 1,500 boxes in all are left alone.
constexpr int boxes_left_alone = 200;
constexpr int boxes_edited = 48;

constexpr Vec box_corner{6, 6}; // the other is the origin

// A rod, a rope or a spring, of the length that it is found at.
Joint random_joint(Random& random, BodyId a, BodyId b) {
    const double kind = random.uniform(0, 1);
    const double stiffness = kind > 0.7 ? random.log_uniform(1e2, 1e8) : 0;
    return {.a = a, .b = b, .rope = kind < 0.3, .stiffness = stiffness};
}

// Ten of the balls are in one rig, which may have loops and may hang from the world.
template <class T> std::vector<BodyId> fill_rig_box(PlacedWorld<T>& scene) {
    Random& random = scene.random;
    const double restitution = 0.5 * static_cast<double>(random.below(3));
    const double friction = random.chance(0.5) ? 0.5 : 0;
    const double speed = random.log_uniform(1, 30);
    add_box(scene, {0, 0}, box_corner);
    std::vector<BodyId> balls(12);
    for (std::size_t i = 0; i < balls.size(); ++i) {
        balls[i] = scene.add_circle({.position = lattice(i, 4, 1) + Vec{1, 1.5} + random.point(-0.2, 0.2),
                                     .radius = 0.25,
                                     .velocity = random.direction(speed),
                                     .mass = random.log_uniform(1, 100),
                                     .restitution = restitution,
                                     .friction = friction});
    }
    for (std::size_t i = 1; i < 10; ++i) {
        for (int joints = i > 2 && random.chance(0.3) ? 2 : 1; joints > 0; --joints) {
            const BodyId earlier = balls[random.below(i)];
            scene.add_joint(random_joint(random, earlier, balls[i]));
        }
    }
    if (random.chance(0.2)) scene.add_joint({.a = balls.front(), .anchor = {3, 5.5}});
    return balls;
}

// Calls `play(scene, downward)` for each box. The two precisions have different ones, and a quarter have no gravity.
template <class T, class Play> void in_every_rig_box(int usual_count, const Play& play) {
    const auto count = static_cast<std::uint64_t>(usual_count * count_from_environment("CAROM_SEEDS", 8) / 8);
    for (std::uint64_t box = 0; box < count; ++box) {
        const std::uint64_t seed = 2 * box + (sizeof(T) == sizeof(float) ? 0 : 1);
        CAPTURE(seed);
        const bool falls = box % 4 != 0;
        PlacedWorld<T> scene(placements.front(), falls ? Gravity::on : Gravity::off, seed);
        play(scene, falls ? g : 0);
    }
}

template <class T> std::ptrdiff_t balls_outside_box(const PlacedWorld<T>& scene) {
    const std::vector<Circle> balls = scene.circles();
    return std::count_if(balls.begin(), balls.end(), [](const Circle& ball) {
        return !inside(ball.position, {0, 0}, box_corner);
    });
}

// Edits a box at random, between steps and from callbacks, and keeps its own list of the joints. One leaves that list
// only when it is removed, or when its JointBreak comes.
template <class T> class RigMeddler {
public:
    explicit RigMeddler(PlacedWorld<T>& scene)
        : scene_(scene), world_(scene.world), random_(scene.random), balls_(fill_rig_box(scene)) {
        world_.each_joint([&](JointId id, const carom::Joint<T>&) { listed_.push_back(id); });
    }

    int breaks = 0;
    int edits_in_callbacks = 0;

    void step() {
        if (random_.chance(0.15)) edit();
        if (random_.chance(0.005)) replace_ball();
        keep_winching();
        if (world_.contains(grab_.ball)) scene_.drag_to(grab_.ball, grab_.target, grab_.force);

        const double dt = random_.chance(0.1) ? random_.log_uniform(1.0 / 240, 0.1) : frame;
        const carom::StepStats stats = world_.step(
            static_cast<T>(dt), [&](const carom::Hit<T>&) { edit_in_callback(0.03); },
            [&](const carom::JointBreak<T>& event) { on_break(event); });

        require_invariants(world_, "after a step");
        REQUIRE(count_not_finite(world_) == 0);
        REQUIRE(stats.bodies_out_of_range == 0);
        REQUIRE(balls_outside_box(scene_) == 0);
        REQUIRE(world_.joint_count() == listed_.size());
        for (const JointId id : listed_) REQUIRE(std::isfinite(world_.tension(id)));
    }

private:
    struct Grab {
        BodyId ball{};
        Vec target{};
        double force = 0;
    };

    void on_break(const carom::JointBreak<T>& event) {
        ++breaks;
        const std::size_t times_listed = std::erase(listed_, event.joint);
        CHECK(times_listed == 1);
        CHECK_FALSE(world_.joint(event.joint));
        edit_in_callback(0.5);
    }

    void edit_in_callback(double probability) {
        if (!random_.chance(probability)) return;
        ++edits_in_callbacks;
        edit();
    }

    BodyId any_ball() { return balls_[random_.below(balls_.size())]; }

    // Another ball, or null for the world.
    BodyId any_end_but(BodyId a) {
        const BodyId b = any_ball();
        return b == a || random_.chance(0.1) ? BodyId{} : b;
    }

    void edit() {
        const std::size_t kind = random_.below(8);
        if (kind < 2 || listed_.empty())
            tie();
        else if (kind == 2)
            grab();
        else
            edit_joint(listed_[random_.below(listed_.size())]);
        require_invariants(world_, "after an edit");
    }

    // The anchor may be outside the box.
    void tie() {
        const BodyId a = any_ball();
        Joint joint = random_joint(random_, a, any_end_but(a));
        joint.anchor = random_.point(-1, 7);
        if (random_.chance(0.5)) joint.break_force = random_.log_uniform(10, 1e5);
        listed_.push_back(scene_.add_joint(joint));
    }

    // So may the target. A grab is kept up until the next.
    void grab() {
        grab_ = {random_.chance(0.7) ? any_ball() : BodyId{}, random_.point(-2, 8), random_.log_uniform(10, 1e6)};
        if (grab_.ball) scene_.drag_to(grab_.ball, grab_.target, grab_.force);
    }

    // In a callback the joint may have broken already, with its event still to come.
    void edit_joint(JointId id) {
        if (random_.chance(0.15)) {
            if (world_.remove_joint(id)) std::erase(listed_, id);
            return;
        }
        const auto present = world_.joint(id);
        if (!present) return;
        carom::Joint<T> joint = *present;
        switch (random_.below(8)) {
        case 0: joint.length = random_.log_uniform<T>(0.05, 8); break;
        case 1: joint.rope = !joint.rope; break;
        case 2: joint.stiffness = random_.chance(0.3) ? 0 : random_.log_uniform<T>(1e2, 1e8); break;
        case 3: joint.damping = random_.log_uniform<T>(0.1, 1e4); break;
        case 4: joint.break_force = random_.log_uniform<T>(1, 1e4); break;
        case 5: joint.collide = !joint.collide; break;
        case 6: joint.b = any_end_but(joint.a); break;
        default: winched_ = id; winch_stride_ = random_.uniform<T>(-0.05, 0.05);
        }
        world_.set_joint(id, joint);
    }

    void keep_winching() {
        if (const auto joint = world_.joint(winched_))
            scene_.set_joint_length(winched_, std::clamp<double>(joint->length + winch_stride_, 1e-5, 8));
    }

    // Only between steps, since a callback that removes a body also cancels the events that name it.
    void replace_ball() {
        BodyId& ball = balls_[random_.below(balls_.size())];
        const carom::CircleBody<T> body = world_.circle(ball).value();
        world_.each_joint(ball, [&](JointId id, const carom::Joint<T>&) { std::erase(listed_, id); });
        world_.remove(ball);
        ball = world_.add_circle(body);
        require_invariants(world_, "after a ball was replaced");
    }

    PlacedWorld<T>& scene_;
    carom::World<T>& world_;
    Random& random_;
    std::vector<BodyId> balls_;
    std::vector<JointId> listed_;
    Grab grab_;
    JointId winched_{};
    T winch_stride_ = 0; // in each step
};

} // namespace

TEST_CASE_TEMPLATE("random rigs stay in their box, and gain no energy", T, float, double) {
    in_every_rig_box<T>(boxes_left_alone, [](PlacedWorld<T>& scene, double downward) {
        fill_rig_box(scene);
        const double start = rig_energy(scene, downward);
        CHECK(run_rig(scene, 5, downward).gain / start < 0.01);
        CHECK(balls_outside_box(scene) == 0);
    });
}

TEST_CASE_TEMPLATE("random rigs that are edited, dragged and broken stay sound", T, float, double) {
    int breaks = 0;
    int edits_in_callbacks = 0;
    in_every_rig_box<T>(boxes_edited, [&](PlacedWorld<T>& scene, double) {
        RigMeddler<T> meddler(scene);
        for (int step = 0; step < 300; ++step) {
            CAPTURE(step);
            meddler.step();
        }
        breaks += meddler.breaks;
        edits_in_callbacks += meddler.edits_in_callbacks;
    });
    CHECK(breaks > 10);
    CHECK(edits_in_callbacks > 10);
}
