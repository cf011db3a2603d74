// This file holds the whole library, compiled with the flags under test, and scripts/platforms searches its object
// for fused multiply-adds. So the scene itself multiplies no floating-point numbers.
#include "every_feature.hpp"

#include <carom/save.hpp>

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <vector>

namespace {

// FNV-1a, over each value's bits as one word.
class Digest {
public:
    template <class... Values> void add(const Values&... values) { (mix(values), ...); }
    [[nodiscard]] std::uint64_t value() const { return state_; }

private:
    template <class Value> void mix(Value value) {
        static_assert(std::is_arithmetic_v<Value> || std::is_enum_v<Value>);
        std::uint64_t bits = 0;
        std::memcpy(&bits, &value, sizeof value);
        state_ = (state_ ^ bits) * 0x100000001b3;
        state_ ^= state_ >> 32U; // or a sign bit would never reach the low half
    }
    template <class T> void mix(carom::Vec2<T> v) { add(v.x, v.y); }
    void mix(carom::BodyId id) { mix(id.to_bits()); }
    void mix(carom::JointId id) { mix(id.to_bits()); }

    std::uint64_t state_ = 0xcbf29ce484222325;
};

// A quotient rounds alike everywhere, and is never fused.
template <class T> T hundredths(int count) { return static_cast<T>(count) / 100; }

template <class T> class Machine {
public:
    Machine() {
        world_.set_settings({.gravity = {0, -10},
                             .on_error = [](const carom::Error& error) { ++*static_cast<int*>(error.context); },
                             .error_context = &errors_});
        build_lines();
        build_circles();
        build_arcs();
        build_hinges_and_boxes();
        build_joints();
        build_nets();
    }

    std::uint64_t play() {
        for (int frame = 0; frame < 400; ++frame) {
            edit(frame);
            edit_parts(frame);
            edit_joints(frame);
            step(frame);
            if (frame % 10 == 0) query(frame);
            if (frame % 10 == 5) collide_without_a_world(frame);
            if (frame == 150) save_and_load();
            if (frame == 200) run_ahead_and_roll_back();
        }
        return errors_ == 0 ? digest_.value() : 0;
    }

private:
    using Vec = carom::Vec2<T>;
    static constexpr std::uint32_t brick = 2, shot = 4;
    static constexpr T (*part)(int) = hundredths<T>;

    void build_lines() {
        world_.add_line(carom::LineBody<T>::horizontal(-2));
        world_.add_chain({{-12, 30}, {-12, 2}, {-8, 0}, {0, -1}, {8, 0}, {12, 2}, {12, 30}}, true,
                         {.friction = part(30)});
        world_.add_line({.a = {-11, 12}, .b = {-5, 11}, .radius = part(20), .friction = 1, .surface_speed = 2});
        world_.add_line({.a = {4, 9}, .b = {10, 9}, .one_way = true});
        world_.add_line({.a = {-4, 0}, .b = {4, 0}, .position = {0, 16}, .angular_velocity = 1, .sensor = true});
        world_.add_chain({{-1, -1}, {1, -1}, {0, 1}}, true, {.position = {6, 16}, .angular_velocity = -2});
        flipper_ = world_.add_line({.b = {3, 0}, .radius = part(15), .position = {-6, 6}, .restitution = part(50)});
        world_.add_line({.a = {20, 0}, .b = {30, 0}, .friction = 1}); // a shelf, far from the noise, to fall asleep on
    }

    void build_circles() {
        for (int i = 0; i < 150; ++i) {
            balls_.push_back(world_.add_circle({.position = {part(i % 15 * 140 - 1000 + i), part(1800 + i / 15 * 110)},
                                                .radius = part(25 + i % 6 * 5),
                                                .angular_velocity = part(i % 7 * 100),
                                                .mass = part(50 + i % 5 * 200),
                                                .inertia_factor = part(40 + i % 2 * 10),
                                                .restitution = part(i % 5 * 24),
                                                .friction = part(i % 3 * 30),
                                                .rolling_resistance = part(i % 4),
                                                .gravity_scale = part(100 - i % 3 * 20),
                                                .linear_damping = part(i % 4 * 10),
                                                .angular_damping = part(i % 3 * 20),
                                                .deceleration = part(i % 11 == 0 ? 150 : 0),
                                                .fixed_rotation = i % 13 == 0,
                                                .sense_mask = i % 9 == 0 ? brick : 0,
                                                .group = i % 10 == 3 ? 1U : 0U,
                                                .kick = part(i % 50 == 7 ? 150 : 0),
                                                .angular_deceleration = part(i % 6 == 0 ? 300 : 0)}));
        }
        for (int i = 0; i < 8; ++i) {
            world_.add_circle(
                {.position = {part(i * 250 - 900), 14}, .radius = part(30), .mass = 0, .category = brick});
            world_.add_circle({.position = {part(2100 + i * 110), 1}, .restitution = 0, .friction = 1});
        }
        zone_ = world_.add_circle({.position = {0, 3}, .radius = 3, .mass = 0, .sensor = true});
        paddle_ = world_.add_circle({.position = {0, 8}, .radius = 1, .mass = 0});
    }

    void build_arcs() {
        drum_ = world_.add_arc({.radius = 2, .sweep = 5},
                               {.radius = part(10), .position = {-7, 21}, .angular_velocity = 1, .friction = part(40)});
        world_.add_arc({.radius = 2, .from = 3, .sweep = 3}, {.position = {7, 6}, .one_way = true, .group = 1});
        world_.add_arc({.radius = 3, .from = 1, .sweep = 4}, {.position = {-3, 9}, .velocity = {1, 0}, .sensor = true});
        // Two rings outside the box: a smooth one, and a rough one that conveys.
        for (const int i : {0, 1}) {
            const T x = part(4000 + i * 1000);
            world_.add_arc({.radius = 3},
                           {.position = {x, 5}, .friction = part(i * 20), .surface_speed = part(i * 100)});
            rider_ = world_.add_circle({.position = {x, part(250)}, .velocity = {14, 0}, .restitution = 0});
        }
    }

    void build_hinges_and_boxes() {
        bat_ = world_.add_line(
            {.b = {-3, 0},
             .radius = part(15),
             .position = {9, 4},
             .hinge = {.inertia = 3, .min_angle = part(-50), .max_angle = part(50), .max_torque = 3000}});
        wheel_ = world_.add_box(
            {2, part(20)},
            {.position = {0, 11}, .friction = part(50), .hinge = {.inertia = 9, .motor_speed = 2, .max_torque = 200}});
        world_.add_box({part(50), part(50)}, {.position = {-9, 8}, .angle = part(70), .kick = 4});
        world_.add_chain({{-2, -2}, {2, -2}, {2, 2}, {0, 0}, {-2, 2}}, true,
                         {.position = {4, 21}, .sensor = true, .filled = true});
        // Outside the box: scales that fall asleep under a ball, and a block with a ball inside it.
        world_.add_chain(
            {{0, 0}, {2, 0}, {2, 1}}, false,
            {.position = {60, 0},
             .hinge = {
                 .inertia = 1, .damping = 9, .stiffness = 100, .rest_angle = part(5), .imbalance = {part(50), 0}}});
        world_.add_circle({.position = {part(6140), part(70)}, .restitution = 0});
        world_.add_box({3, 2}, {.position = {70, 0}});
        world_.add_circle({.position = {70, 1}, .restitution = 0});
    }

    void build_joints() {
        for (int i = 0; i < 24; i += 2) {
            world_.add_joint({.a = ball(i * 5),
                              .b = ball(i * 5 + 1),
                              .rope = i % 6 == 0,
                              .stiffness = part(i % 4 * 5000),
                              .damping = part(i * 10),
                              .break_force = part(i % 3 * 20000),
                              .collide = i % 5 != 0});
        }
        world_.add_joint({.a = ball(140), .b = wheel_, .anchor = {2, 0}, .stiffness = 20, .damping = 1});
        world_.add_joint({.a = ball(142), .b = paddle_, .rope = true});
        // Outside the box: nine ropes of one shape that swing into each other, a pin, and a lamp that falls asleep.
        for (int rope = 0; rope < 9; ++rope) {
            carom::Joint<T> link{.anchor = {part(8000 + rope * 150), 10}, .rope = rope % 2 == 0};
            for (int nth = 1; nth <= 5; ++nth, link.b = link.a) {
                link.a = world_.add_circle({.position = link.anchor - Vec{part(nth * rope * 5), part(nth * 70)},
                                            .radius = part(30),
                                            .mass = part(nth == 5 ? 2000 : 100)});
                winch_ = world_.add_joint(link);
            }
        }
        const carom::BodyId hub = world_.add_circle({.position = {100, 10}, .radius = part(20)});
        grip_ = world_.add_circle({.position = {102, 10}});
        world_.add_joint({.a = hub, .anchor = {100, 10}, .break_force = 5000});
        world_.add_joint({.a = grip_, .b = hub, .length = part(150)});
        world_.add_joint(
            {.a = world_.add_circle({.position = {110, 8}}), .anchor = {110, 10}, .stiffness = 90, .damping = 19});
    }

    // A cloth with loops, which drapes over a peg.
    void build_nets() {
        constexpr int side = 5;
        std::vector<carom::BodyId> knots;
        for (int i = 0; i < side * side; ++i) {
            const std::size_t count = knots.size();
            const carom::BodyId knot =
                world_.add_circle({.position = {part(12000 + i % side * 100), part(1000 - i / side * 100)},
                                   .radius = part(25),
                                   .mass = i == 0 ? T{0} : T{1}});
            if (i % side > 0) world_.add_joint({.a = knot, .b = knots[count - 1]});
            if (i >= side) world_.add_joint({.a = knot, .b = knots[count - side], .rope = i % 2 == 0});
            knots.push_back(knot);
        }
        world_.add_circle({.position = {121, 4}, .radius = 1, .mass = 0});
    }

    [[nodiscard]] carom::BodyId ball(int pick) const { return balls_[static_cast<std::size_t>(pick) % balls_.size()]; }

    void edit(int frame) {
        const carom::BodyId picked = ball(frame * 7);
        world_.move_to(paddle_, {part((frame % 200 < 100 ? frame % 200 : 200 - frame % 200) * 4), 8});
        world_.apply_force(picked, {3, 20});
        if (frame % 25 == 0) world_.rotate_to(flipper_, part(frame % 50 == 0 ? 50 : -40), 15);
        if (frame % 70 == 69) world_.apply_radial_impulse({0, 0}, 6, 12);
        if (frame % 30 == 1) world_.apply_impulse(picked, {-8, 30});
        if (frame % 30 == 2) world_.set_position(picked, {part(frame - 200), 25});
        if (frame % 30 == 3) world_.set_radius(picked, part(70));
        if (frame % 30 == 4) world_.set_active(picked, false);
        if (frame % 30 == 14) world_.set_active(ball((frame - 10) * 7), true);
        if (frame % 8 == 0) {
            world_.add_circle({.position = {-10, 28},
                               .radius = part(5),
                               .velocity = {part(frame * 50), -200},
                               .remove_on_hit = frame % 16 == 0,
                               .category = shot,
                               .mask = ~shot});
        }
    }

    void edit_parts(int frame) {
        world_.apply_torque(ball(frame * 3), 2);
        if (frame % 3 == 0) world_.apply_torque(wheel_, -150);
        if (frame % 20 == 0) world_.rotate_to(bat_, part(frame % 40 == 0 ? -50 : 20), 20);
        if (frame % 45 == 9) world_.apply_impulse_at(bat_, {0, 5}, {7, 4});
        if (frame % 45 == 19) world_.apply_impulse_at(rider_, {3, 0}, world_.position(rider_) + Vec{0, part(25)});
        if (frame % 50 == 29) world_.set_arc(drum_, {.radius = part(200 + frame / 10), .sweep = part(frame % 100 * 7)});
    }

    void edit_joints(int frame) {
        if (frame % 100 < 40) world_.drag_to(ball(77), {part(frame * 5 - 1500), 1}, 800);
        if (frame % 100 > 70) world_.drag_to(grip_, {99, 13}, 60);
        if (frame % 40 == 5) world_.add_joint({.a = ball(frame), .anchor = {0, 29}, .rope = true, .break_force = 90});
        if (frame % 3 != 0) return;
        carom::Joint<T> winched = *world_.joint(winch_);
        winched.length = part(80 + frame / 4);
        world_.set_joint(winch_, winched);
    }

    void step(int frame) {
        const carom::StepStats stats = world_.step(
            T{1} / static_cast<T>(frame % 97 == 96 ? 5 : 60),
            [&](const carom::Hit<T>& e) { digest_.add(e.a, e.b, e.point, e.normal, e.speed, e.impulse, e.time); },
            [&](const carom::SensorEnter<T>& e) { digest_.add(e.sensor, e.other, e.point, e.time); },
            [&](const carom::SensorExit<T>& e) { digest_.add(e.sensor, e.other, e.time, e.removed); },
            [&](const carom::ContactBegin<T>& e) { digest_.add(e.a, e.b, e.point, e.normal, e.time); },
            [&](const carom::ContactEnd<T>& e) { digest_.add(e.a, e.b, e.time, e.removed); },
            [&](const carom::JointBreak<T>& e) { digest_.add(e.joint, e.a, e.b, e.time); });
        digest_.add(stats.joints, stats.joints_softened);
        digest_.add(world_.hash(), stats.awake, stats.contacts, stats.impacts, world_.at_rest());
    }

    void query(int frame) {
        const Vec from{-11, part(2500 - frame * 5)}, to{11, part(frame)};
        const auto add_id = [&](carom::BodyId id) { digest_.add(id); };
        const auto add_cast = [&](const carom::CastHit<T>& e) { digest_.add(e.body, e.point, e.normal, e.fraction); };

        if (const auto hit = world_.raycast(from, to)) add_cast(*hit);
        if (const auto hit = world_.cast_circle(from, to, part(40))) add_cast(*hit);
        if (const auto found = world_.nearest(from, 10)) digest_.add(found->body, found->point, found->distance);
        world_.raycast_all(from, to, add_cast, {.sensors = true});
        world_.overlap_circle(to, 5, add_id);
        world_.overlap_box({-4, 0}, {3, 12}, add_id);
        world_.each_overlap(zone_, add_id);
        world_.each_contact(ball(frame), [&](const carom::Touch<T>& e) { digest_.add(e.other, e.point, e.normal); });
        world_.each_circle([&](carom::BodyId, const carom::CircleBody<T>& c) { digest_.add(c.position, c.angle); });
        world_.each_line([&](carom::BodyId, const carom::LineBody<T>& l) { digest_.add(l.world_a(), l.world_b()); });
        world_.each_arc([&](carom::BodyId, const carom::Arc<T>& arc, const carom::LineBody<T>& l) {
            digest_.add(arc.radius, arc.from, arc.sweep, l.world_a(), l.world_b());
        });
        world_.each_joint(
            [&](carom::JointId id, const carom::Joint<T>& j) { digest_.add(id, j.length, world_.tension(id)); });
        digest_.add(world_.interpolated_position(ball(frame), part(37)), world_.interpolated_angle(wheel_, part(37)));
        digest_.add(world_.arc(drum_).has_value(), world_.predict(rider_, {12, 3}, 1, 4).end_velocity);

        const carom::Path<T> path = world_.predict(ball(frame), {9, 14}, 2, 6);
        for (const Vec point : path.points) digest_.add(point);
        digest_.add(static_cast<std::uint64_t>(path.bounces.size()), path.end_velocity);
    }

    void collide_without_a_world(int frame) {
        const auto meet = [&](auto other) {
            carom::CircleBody<T> circle{.position = {part(frame / 8), part(35)}, .velocity = {-1, -3}, .friction = 1};
            if (const auto found = carom::contact(circle, other))
                digest_.add(found->point, found->normal, found->depth);
            digest_.add(carom::collide(circle, other), circle.position, circle.velocity, circle.angular_velocity);
            circle.position = {part(frame / 8), 2};
            circle.velocity = {part(-30), -7};
            if (const auto found = carom::time_of_impact(circle, other, 1)) digest_.add(found->time, found->point);
        };
        meet(carom::CircleBody<T>{.mass = 3, .restitution = part(70)});
        meet(carom::LineBody<T>{.a = {-2, 0}, .b = {2, part(10)}, .angle = part(7), .angular_velocity = part(frame)});
    }

    void save_and_load() {
        const std::vector<std::byte> bytes = carom::save(world_);
        for (const std::byte byte : bytes) digest_.add(byte);
        world_.clear();
        digest_.add(carom::load(world_, bytes));
    }

    void run_ahead_and_roll_back() {
        const carom::World<T> snapshot = world_;
        for (int frame = 0; frame < 10; ++frame) step(frame);
        world_ = snapshot;
    }

    carom::World<T> world_;
    std::vector<carom::BodyId> balls_;
    carom::BodyId flipper_, paddle_, zone_, drum_, rider_, bat_, wheel_, grip_;
    carom::JointId winch_;
    Digest digest_;
    int errors_ = 0;
};

} // namespace

template <class T> std::uint64_t hash_of_every_feature() { return Machine<T>().play(); }

#ifndef SKIP_float
template class carom::World<float>;
template std::uint64_t hash_of_every_feature<float>();
#endif
#ifndef SKIP_double
template class carom::World<double>;
template std::uint64_t hash_of_every_feature<double>();
#endif
