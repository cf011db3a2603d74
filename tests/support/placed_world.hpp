// A scene with arcs, hinges, kicks or joints is written once, in doubles and under a gravity of 10, and is then placed
// in the worlds that games really have. Each of those takes 60 steps in one of its own seconds. A PlacedWorld converts
// at its edge, so the expected numbers are the same in all of them.
#pragma once

#include "support/stage.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace test {

using carom::JointId;
using Joint = carom::Joint<double>;

struct Placement {
    const char* name = "";
    double scale = 1;   // the world's lengths to one of the scene's
    double mass = 1;    // and its masses
    double gravity = g; // in the world's units
    Vec origin{};       // where the scene lies, in its own units
    double up = 1;      // -1 mirrors the scene, so that everything turns the other way
};

// Small things fall through their own size sooner, so under gravity a step of the marbles is 3.5 of the scene's frames.
inline constexpr std::array<Placement, 3> placements{{
    {.name = "as written"},
    {.name = "in pixels, y down", .scale = 100, .gravity = 1000, .origin = {4, 3}, .up = -1},
    {.name = "marbles, in metres", .scale = 0.08, .mass = 0.005, .gravity = 9.81, .origin = {-3, 2}},
}};

enum class Gravity { off, on };

// Forwards to a World, where each call has the same name. Any error from the world fails the test.
template <class T> class PlacedWorld {
public:
    PlacedWorld(const Placement& placement, Gravity gravity, std::uint64_t seed)
        : random(seed), dt(frame * pace(placement, gravity)), placement_(placement),
          in_(placement.scale, pace(placement, gravity), 0), out_(in_.inverse()) {
        world.set_settings({.gravity = in_.acceleration<T>(mirrored({0, gravity == Gravity::on ? -g : 0})),
                            .on_error = [](const carom::Error& error) { FAIL_CHECK(std::string(error.message)); }});
    }

    carom::World<T> world; // for the calls that have no units
    Random random;
    double dt;                         // the longest step of `run`, in the scene's seconds
    std::function<void()> before_step; // for the calls that last one step

    // What has happened since the start of the scene.
    double time = 0;
    std::vector<Hit> hits;
    std::vector<carom::JointBreak<double>> breaks;
    int contacts_begun = 0;
    int contacts_ended = 0;
    std::uint32_t most_impacts = 0; // in one step

    void restart() {
        world = carom::World<T>(world.settings());
        before_step = {};
        time = 0;
        hits.clear();
        breaks.clear();
        contacts_begun = 0;
        contacts_ended = 0;
        most_impacts = 0;
    }

    BodyId add_circle(const Circle& body) { return world.add_circle(placed(body)); }
    BodyId add_line(const Line& body) { return world.add_line(placed(body)); }

    BodyId add_chain(const std::vector<Vec>& points, bool closed, const Line& like = {}) {
        std::vector<carom::Vec2<T>> converted;
        converted.reserve(points.size());
        for (const Vec point : points) converted.push_back(in_.point<T>(mirrored(point)));
        return world.add_chain(converted, closed, placed(like));
    }

    JointId add_joint(const Joint& joint) { return world.add_joint(placed(joint)); }

    // A mirrored arc starts from its other end.
    BodyId add_arc(const carom::Arc<double>& arc, Line like = {}) {
        const double from = placement_.up > 0 ? arc.from : -(arc.from + arc.sweep);
        like.surface_speed *= placement_.up;
        return world.add_arc({in_.length<T>(arc.radius), static_cast<T>(from), static_cast<T>(arc.sweep)},
                             placed(like));
    }

    [[nodiscard]] Circle circle(BodyId id) const {
        Circle body = out_.body<double>(world.circle(id).value());
        body.position = position(id);
        body.angle = angle(id);
        body.velocity = velocity(id);
        body.angular_velocity = angular_velocity(id);
        body.mass /= placement_.mass;
        return body;
    }

    [[nodiscard]] std::vector<Circle> circles() const {
        std::vector<Circle> all;
        world.each_circle([&](BodyId id, const carom::CircleBody<T>&) { all.push_back(circle(id)); });
        return all;
    }

    [[nodiscard]] Vec position(BodyId id) const { return scene_point(world.position(id)); }
    [[nodiscard]] Vec velocity(BodyId id) const { return mirrored(out_.velocity<double>(world.velocity(id))); }
    [[nodiscard]] double speed(BodyId id) const { return length(velocity(id)); }
    [[nodiscard]] double angle(BodyId id) const { return placement_.up * world.angle(id); }

    [[nodiscard]] double angular_velocity(BodyId id) const {
        return placement_.up * out_.rate<double>(world.angular_velocity(id));
    }

    [[nodiscard]] double interpolated_angle(BodyId id, double alpha) const {
        return placement_.up * world.interpolated_angle(id, static_cast<T>(alpha));
    }

    [[nodiscard]] double tension(JointId id) const { return world.tension(id) / force_unit(); }
    [[nodiscard]] double scene_length(double length) const { return out_.length<double>(length); }
    [[nodiscard]] double scene_stiffness(double stiffness) const { return stiffness / stiffness_unit(); }

    bool set_position(BodyId id, Vec position) { return world.set_position(id, world_point(position)); }
    bool set_angle(BodyId id, double angle) { return world.set_angle(id, world_angle(angle)); }
    bool move_to(BodyId id, Vec target) { return world.move_to(id, world_point(target)); }
    bool apply_torque(BodyId id, double torque) { return world.apply_torque(id, world_torque(placement_.up * torque)); }

    bool rotate_to(BodyId id, double angle, double max_speed) {
        return world.rotate_to(id, world_angle(angle), in_.rate<T>(max_speed));
    }

    bool apply_force(BodyId id, Vec force) {
        return world.apply_force(id, in_.acceleration<T>(mirrored(force) * placement_.mass));
    }

    bool apply_impulse_at(BodyId id, Vec impulse, Vec point) {
        return world.apply_impulse_at(id, in_.velocity<T>(mirrored(impulse) * placement_.mass), world_point(point));
    }

    bool drag_to(BodyId id, Vec target, double max_force) {
        return world.drag_to(id, world_point(target), static_cast<T>(max_force * force_unit()));
    }

    bool set_joint_length(JointId id, double length) {
        carom::Joint<T> joint = world.joint(id).value();
        joint.length = in_.length<T>(length);
        return world.set_joint(id, joint);
    }

    bool set_line_kick(BodyId id, double kick) {
        carom::LineBody<T> line = world.line(id).value();
        line.kick = in_.speed<T>(kick);
        return world.set_line(id, line);
    }

    // The path of a ball with the velocity that it has now. Its bounces have only a body, a centre and a time.
    [[nodiscard]] carom::Path<double> predict(BodyId id, double seconds, int max_bounces) const {
        const carom::Path<T> path = world.predict(id, world.velocity(id), in_.time<T>(seconds), max_bounces);
        carom::Path<double> seen{.end_velocity = mirrored(out_.velocity<double>(path.end_velocity))};
        for (const carom::Vec2<T> point : path.points) seen.points.push_back(scene_point(point));
        for (const carom::Bounce<T>& bounce : path.bounces) {
            seen.bounces.push_back(
                {.body = bounce.body, .center = scene_point(bounce.center), .time = out_.time<double>(bounce.time)});
        }
        return seen;
    }

    carom::StepStats step() { return step(dt); }

    carom::StepStats step(double seconds) {
        if (before_step) before_step();
        const carom::StepStats stats = world.step(
            in_.time<T>(seconds), [&](const carom::Hit<T>& hit) { hits.push_back(scene_hit(hit)); },
            [&](const carom::ContactBegin<T>&) { ++contacts_begun; },
            [&](const carom::ContactEnd<T>&) { ++contacts_ended; },
            [&](const carom::JointBreak<T>& e) {
                breaks.push_back({e.joint, e.tag, e.a, e.b, e.a_tag, e.b_tag, time + out_.time<double>(e.time)});
            });
        time += seconds;
        most_impacts = std::max(most_impacts, stats.impacts);
        return stats;
    }

    // In equal steps of at most `dt`.
    void run(double seconds, const std::function<void()>& after_each_step = {}) {
        const double steps = std::ceil(seconds / dt - 1e-6);
        for (int i = 0; i < static_cast<int>(steps); ++i) {
            step(seconds / steps);
            if (after_each_step) after_each_step();
        }
    }

private:
    static double pace(const Placement& placement, Gravity gravity) {
        return gravity == Gravity::on ? std::sqrt(placement.gravity / (g * placement.scale)) : 1;
    }

    [[nodiscard]] Vec mirrored(Vec v) const { return {v.x, placement_.up * v.y}; }
    [[nodiscard]] T world_angle(double angle) const { return static_cast<T>(placement_.up * angle); }
    [[nodiscard]] carom::Vec2<T> world_point(Vec p) const { return in_.point<T>(mirrored(p) + placement_.origin); }
    [[nodiscard]] Vec scene_point(carom::Vec2<T> p) const {
        return mirrored(out_.point<double>(p) - placement_.origin);
    }

    [[nodiscard]] double stiffness_unit() const { return in_.rate<double>(in_.rate<double>(placement_.mass)); }
    [[nodiscard]] double force_unit() const { return in_.length<double>(stiffness_unit()); }

    [[nodiscard]] T world_torque(double torque) const {
        return in_.speed<T>(in_.speed<double>(torque * placement_.mass));
    }

    [[nodiscard]] Hit scene_hit(const carom::Hit<T>& hit) const {
        return {.a = hit.a,
                .b = hit.b,
                .point = scene_point(hit.point),
                .normal = mirrored(widen(hit.normal)),
                .speed = out_.speed<double>(hit.speed),
                .impulse = out_.speed<double>(hit.impulse) / placement_.mass,
                .time = time + out_.time<double>(hit.time)};
    }

    template <class Body> [[nodiscard]] auto with_shared_fields_placed(Body body) const {
        body.position = mirrored(body.position) + placement_.origin;
        body.angle *= placement_.up;
        body.velocity = mirrored(body.velocity);
        body.angular_velocity *= placement_.up;
        auto result = in_.body<T>(body);
        result.group = body.group;
        result.kick = in_.speed<T>(body.kick);
        return result;
    }

    [[nodiscard]] carom::CircleBody<T> placed(Circle body) const {
        body.mass *= placement_.mass;
        return with_shared_fields_placed(body);
    }

    // The front of a mirrored one-way line is on its other side, so the scenes have none.
    [[nodiscard]] carom::LineBody<T> placed(Line body) const {
        body.a = mirrored(body.a);
        body.b = mirrored(body.b);
        carom::LineBody<T> result = with_shared_fields_placed(body);
        result.filled = body.filled;
        result.hinge = placed(body.hinge);
        return result;
    }

    [[nodiscard]] carom::Hinge<T> placed(const carom::Hinge<double>& hinge) const {
        const T first_stop = world_angle(hinge.min_angle);
        const T second_stop = world_angle(hinge.max_angle);
        return {.inertia = in_.length<T>(in_.length<double>(hinge.inertia * placement_.mass)),
                .damping = in_.rate<T>(hinge.damping),
                .min_angle = std::min(first_stop, second_stop),
                .max_angle = std::max(first_stop, second_stop),
                .stiffness = world_torque(hinge.stiffness),
                .rest_angle = world_angle(hinge.rest_angle),
                .motor_speed = in_.rate<T>(placement_.up * hinge.motor_speed),
                .max_torque = world_torque(hinge.max_torque),
                .imbalance = in_.point<T>(mirrored(hinge.imbalance) * placement_.mass)};
    }

    [[nodiscard]] carom::Joint<T> placed(const Joint& joint) const {
        return {.a = joint.a,
                .b = joint.b,
                .anchor = joint.b ? in_.point<T>(mirrored(joint.anchor)) : world_point(joint.anchor),
                .length = in_.length<T>(joint.length),
                .rope = joint.rope,
                .stiffness = static_cast<T>(joint.stiffness * stiffness_unit()),
                .damping = in_.rate<T>(joint.damping * placement_.mass),
                .break_force = static_cast<T>(joint.break_force * force_unit()),
                .collide = joint.collide,
                .tag = joint.tag};
    }

    Placement placement_;
    View in_;
    View out_;
};

// Each placement and each precision has its own random numbers.
template <class T, class Play> void in_every_placement(Gravity gravity, const Play& play) {
    std::uint64_t seed = sizeof(T);
    for (const Placement& placement : placements) {
        const std::string where = placement.name;
        INFO(where);
        PlacedWorld<T> scene(placement, gravity, seed++);
        play(scene);
    }
}

// A dead plank from x -2 to 2, on a hinge at its middle.
inline Line plank(const carom::Hinge<double>& hinge) {
    return {.a = {-2, 0}, .b = {2, 0}, .radius = 0.1, .restitution = 0, .hinge = hinge};
}

// A ball that just touches the top of a level plank.
inline Circle ball_on_plank(double x, double mass = 1) { return {.position = {x, 0.35}, .radius = 0.25, .mass = mass}; }

} // namespace test
