// Compiled twice into one program, with different -march flags and different names for PART. It calls every public
// function. Its own code is in an unnamed namespace and computes nothing through the standard library, so carom answers
// for any function with AVX instructions that the two halves could share.
#include "two_targets.hpp"

#include <carom/carom.hpp>
#include <carom/save.hpp>
#include <carom/svg.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <utility>

#ifndef SCALAR
#define SCALAR float
#endif

// Types of the game's, which both halves know by the same name.
struct GamePoint {
    float x, y;
};
enum class GameKind { ball = 7 };
struct GameJobs {
    [[gnu::always_inline]] void operator()(std::size_t count, carom::Task task) const {
        for (std::size_t index = 0; index < count; ++index) task(index);
    }
};
struct GameWork {
    std::size_t* sum;
    [[gnu::always_inline]] void operator()(std::size_t index) const { *sum += index; }
};

// Forcing a function inline must leave it constexpr, and its struct an aggregate.
static_assert(carom::CircleBody<>{.tag = 1} == carom::CircleBody<>{.tag = 1});
static_assert(carom::CircleBody<>{.tag = 1} != carom::CircleBody<>{});
static_assert(carom::LineBody<>::horizontal(1) != carom::LineBody<>::vertical(1));
static_assert(carom::Arc<>{.sweep = 1} != carom::Arc<>{} && carom::Hinge<>{.inertia = 1} != carom::Hinge<>{});
static_assert(carom::Joint<>{.rope = true} != carom::Joint<>{});
static_assert(carom::Hit<>{.a_tag = 1, .b_tag = 2}.from(carom::Tag(2))->b_tag == 1);

namespace {

void run_in_order(std::size_t count, carom::Task task) { GameJobs{}(count, task); }

template <class T> class Tour {
public:
    std::uint64_t play(const carom::CircleBody<>& like) {
        use_vectors();
        use_ids_and_tags();
        use_executors();
        use_bodies();
        build(like);
        edit();
        use_parts();
        use_joints();
        step();
        query();
        copy_and_save();
        return right_ ? world_.hash() : 0;
    }

private:
    using Vec = carom::Vec2<T>;
    using Circle = carom::CircleBody<T>;
    using Line = carom::LineBody<T>;

    void expect(bool holds, int line = __builtin_LINE()) {
        if (!holds) std::printf("line %d of two_targets_part.cpp does not hold\n", line);
        right_ = right_ && holds;
    }

    void use_vectors() {
        Vec v = carom::vec2<T>(GamePoint{3, 4});
        v += Vec{1, 1};
        v -= Vec{1, 1};
        v *= 2;
        v /= 2;
        expect(v.template as<GamePoint>().y == 4 && length(v) == 5 && length_squared(v) == 25);
        expect(dot(v, perp(v)) == 0 && cross(v, -v) == 0 && normalized(v).x > 0);
        expect(v + v == T(2) * v && v - v / 2 != v * 2);
    }

    void use_ids_and_tags() {
        const carom::BodyId null, id = carom::BodyId::from_bits(5);
        expect(id && id.index() == id.to_bits() && id != null && null < id && std::hash<carom::BodyId>{}(id) != 0);
        const carom::JointId no_joint, joint = carom::JointId::from_bits(5);
        expect(joint && joint.index() == joint.to_bits() && joint != no_joint && no_joint < joint);
        expect(std::hash<carom::JointId>{}(joint) != 0);
        GamePoint point{};
        const carom::Tag empty, number = 7, kind = GameKind::ball, pointer = &point;
        expect(empty == nullptr && number == kind && number.as<int>() == 7 && kind.as<GameKind>() == GameKind::ball);
        expect(pointer.as<GamePoint*>() == &point);
    }

    void use_executors() {
        std::size_t sum = 0;
        const GameWork work{&sum};
        const GameJobs jobs;
        const carom::Executor serial, from_object(jobs), from_function(run_in_order);
        serial(3, carom::Task(work));
        from_object(3, carom::Task(work));
        from_function(3, carom::Task(work));
        expect(sum == 9 && !serial && from_object && from_function);
    }

    void use_bodies() {
        Circle a{.velocity = {1, -1}}, b{.position = {T(0.75), 0}};
        const Line floor = Line::horizontal(T(-0.25));
        expect(a != b && floor != Line::vertical(0) && floor.world_a() != floor.world_b());
        expect(contact(a, b) && contact(a, floor) && contact(floor, a));
        expect(time_of_impact(a, b, 1) && time_of_impact(a, floor, 1) && time_of_impact(floor, a, 1));
        expect(collide(a, b) && collide(a, floor) && collide(floor, b));
    }

    void build(const carom::CircleBody<>& like) {
        world_.reserve(100);
        const Vec box[] = {{0, 20}, {0, 0}, {12, 0}, {12, 20}};
        world_.add_chain(box, false);
        world_.add_chain({{20, 0}, {22, 0}, {21, 1}}, true);
        line_ = world_.add_line({.a = {30, 0}, .b = {32, 0}, .one_way = true});
        zone_ = world_.add_circle({.position = {6, 3}, .radius = 1, .mass = 0, .sensor = true});
        for (int i = 0; i < 30; ++i) {
            const int x = i % 10 * 110 + i + 60, y = i / 10 * 120 + 100;
            ball_ = world_.add_circle({.position = {static_cast<T>(x) / 100, static_cast<T>(y) / 100},
                                       .restitution = like.restitution,
                                       .friction = like.friction});
        }
    }

    void edit() {
        Circle circle = *world_.circle(ball_);
        circle.mass = 2;
        Line line = *world_.line(line_);
        line.friction = 1;
        expect(world_.set_circle(ball_, circle) && world_.set_line(line_, line));
        expect(world_.set_settings(world_.settings()) && world_.remove(world_.add_circle({})));
        expect(world_.set_position(ball_, world_.position(ball_) + Vec{0, 1}));
        expect(world_.set_velocity(ball_, world_.velocity(ball_) + Vec{0, 1}));
        expect(world_.set_angle(ball_, world_.angle(ball_) + 1));
        expect(world_.set_angular_velocity(ball_, world_.angular_velocity(ball_) + 1));
        expect(world_.set_radius(ball_, world_.radius(ball_) / 2));
        expect(world_.set_tag(ball_, 7) && world_.tag(ball_) == 7);
        expect(world_.set_active(ball_, false) && !world_.active(ball_) && world_.set_active(ball_, true));
        expect(world_.apply_impulse(ball_, {1, 0}) && world_.apply_force(ball_, {1, 0}));
        expect(world_.apply_radial_impulse({6, 6}, 3, 1));
        expect(world_.move_to(line_, {1, 0}) && world_.rotate_to(line_, 1, 1));
        expect(!world_.add_circle({.radius = -1})); // print_error writes a line
    }

    void use_parts() {
        const carom::Arc<T> bowl{.radius = 2, .from = 3, .sweep = 3};
        const carom::Hinge<T> hinge{.inertia = 1, .max_torque = 50};
        const carom::BodyId arc = world_.add_arc({}, {.position = {40, 2}, .group = 1});
        const carom::BodyId plank = world_.add_box({2, T(0.25)}, {.position = {50, 0}, .kick = 1, .hinge = hinge});
        world_.add_circle({.position = {40, T(0.5)}, .velocity = {3, 0}});
        world_.add_circle({.position = {51, 1}});
        expect(world_.set_arc(arc, bowl) && *world_.arc(arc) == bowl && world_.line(plank)->hinge == hinge);
        expect(world_.apply_torque(plank, 1) && world_.apply_impulse_at(plank, {0, 1}, {51, 0}));
        expect(world_.rotate_to(plank, 1, 1) && world_.interpolated_angle(plank, 1) == 0);
    }

    void use_joints() {
        const carom::BodyId bob = world_.add_circle({.position = {62, 0}});
        const carom::BodyId weight = world_.add_circle({.position = {62, -2}});
        rod_ = world_.add_joint({.a = bob, .anchor = {60, 0}});
        world_.add_joint({.a = weight, .b = bob, .rope = true, .break_force = 1});
        carom::Joint<T> spring = *world_.joint(rod_);
        spring.stiffness = 10;
        const carom::JointId spare = world_.add_joint({.a = bob, .b = line_});
        expect(world_.set_joint(spare, spring) && *world_.joint(spare) == spring && world_.joint_count() == 3);
        expect(world_.remove_joint(world_.add_joint({.a = weight})) && world_.drag_to(weight, {62, -9}, 100));
    }

    void step() {
        int hits = 0, enters = 0, exits = 0, begins = 0, ends = 0, breaks = 0;
        const auto on_hit = [&](const carom::Hit<T>& hit) { hits += hit.from(hit.b) && hit.from(hit.a_tag); };
        const auto on_enter = [&](const carom::SensorEnter<T>&) { ++enters; };
        const auto on_exit = [&](const carom::SensorExit<T>&) { ++exits; };
        const auto on_begin = [&](const carom::ContactBegin<T>& e) { begins += e.from(e.b) && e.from(e.a_tag); };
        const auto on_end = [&](const carom::ContactEnd<T>& e) { ends += e.from(e.b) && e.from(e.a_tag); };
        const auto on_break = [&](const carom::JointBreak<T>&) { ++breaks; };
        for (int frame = 0; frame < 40; ++frame)
            world_.step(T(1) / 60, on_hit, on_enter, on_exit, on_begin, on_end, on_break);
        expect(begins > ends && breaks == 1 && world_.tension(rod_) > 0);
        world_.step(T(1) / 60, carom::Executor(run_in_order));
        expect(hits > 0 && enters > 0 && exits > 0 && !world_.asleep(ball_) && !world_.at_rest());
    }

    void query() {
        int seen = 0;
        const auto count = [&](const auto&...) { ++seen; };
        world_.each_circle(count);
        world_.each_line(count);
        world_.each_arc(count);
        world_.each_joint(count);
        world_.each_joint(world_.joint(rod_)->a, count);
        world_.each_contact(ball_, count);
        world_.each_overlap(zone_, count);
        world_.overlap_circle({6, 1}, 1, count);
        world_.overlap_box({0, 0}, {2, 2}, count);
        world_.raycast_all({6, 30}, {6, -1}, count);
        expect(seen > 40 && world_.contains(ball_) && world_.interpolated_position(ball_, 1).y > 0);
        expect(world_.raycast({6, 30}, {6, 0}) && world_.cast_circle({6, 30}, {6, 0}, 1) && world_.nearest({6, 1}, 9));
        const carom::Path<T> path = world_.predict(ball_, {9, 9}, 3, 4);
        expect(path.points.size() > 2 && !path.bounces.empty());
        expect(carom::to_svg(world_).size() > 5'000);
    }

    void copy_and_save() {
        carom::World<T> copy = world_;
        carom::World<T> moved = std::move(copy);
        copy = moved;
        moved.clear();
        expect(moved.size() == 0 && carom::load(moved, carom::save(copy)) && moved.hash() == world_.hash());
        world_ = std::move(moved);
    }

    carom::World<T> world_{carom::Settings<T>{.gravity = {0, -10}}};
    carom::BodyId ball_, line_, zone_;
    carom::JointId rod_;
    bool right_ = true;
};

} // namespace

Outcome PART(const carom::CircleBody<>& ball) { return {carom::simd_backend, Tour<SCALAR>().play(ball)}; }
