// A program written against version 1.1, which uses every public name of C++ that 1.0 did not have. Every later 1.x
// must compile and pass it as it stands.
#include <carom/fwd.hpp>

// A game's header needs no more than fwd.hpp for these.
void draw(const carom::Arc<>& arc, const carom::Hinge<>& hinge, carom::JointId id, const carom::Joint<>& joint);
void play(const carom::ContactBegin<>& begin, const carom::ContactEnd<>& end, const carom::JointBreak<>& snap);

#include <carom/joint.hpp>

static_assert(carom::Joint<>{}.collide, "joint.hpp defines Joint on its own");

#include <carom/carom.hpp>

#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <unordered_set>

extern template class carom::World<float>;
extern template class carom::World<double>;

#if CAROM_VERSION_MAJOR != 1 || CAROM_VERSION_MINOR < 1
#error "This program is for carom 1.1 or a later 1.x"
#endif
static_assert(carom::simulation_version >= 2);
static_assert(std::is_same_v<decltype(carom::same_bits), const bool>);
static_assert(carom::StepStats{1, 2, 3, 4, 5, 6, 7, 8, 9}.joints == 8);
static_assert(carom::StepStats{1, 2, 3, 4, 5, 6, 7, 8, 9}.joints_softened == 9);

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)

namespace {

void expect(bool holds, const char* text) {
    if (holds) return;
    std::printf("failed: %s\n", text);
    std::exit(EXIT_FAILURE);
}

template <class T> bool is_near(T value, double wanted) {
    const double error = static_cast<double>(value) - wanted;
    return -0.01 < error && error < 0.01;
}

template <class T> void use_groups_and_kicks() {
    carom::World<T> world;
    const carom::BodyId ball =
        world.add_circle({.velocity = {4, 0}, .angular_velocity = 1, .group = 1, .kick = 1, .angular_deceleration = 8});
    world.add_line(carom::LineBody<T>::vertical(1, {.group = 1}));
    world.add_line(carom::LineBody<T>::vertical(2, {.kick = 3}));
    world.step(0.5);
    EXPECT(is_near(world.velocity(ball).x, -7) && world.angular_velocity(ball) == 0);
}

template <class T> void use_arcs_and_boxes() {
    carom::World<T> world;
    const carom::BodyId arc = world.add_arc({.radius = 2, .from = 1, .sweep = 3});
    const carom::BodyId box = world.add_box({1, 1});
    EXPECT(world.add_arc({}, {.position = {0, 9}}) && world.add_box({1, 1}, {.position = {9, 0}, .filled = true}));
    EXPECT(world.set_arc(arc, {.radius = 3}) && world.arc(arc) == carom::Arc<T>{.radius = 3});
    EXPECT(!world.arc(box) && world.line(box).value().filled);
    T radii = 0;
    world.each_arc([&](carom::BodyId, const carom::Arc<T>& each, const carom::LineBody<T>&) { radii += each.radius; });
    EXPECT(radii == 4);
}

template <class T> void use_hinges() {
    // clang-format off
    const carom::Hinge<T> hinge{.inertia = 2, .damping = 0, .min_angle = -9, .max_angle = 9, .stiffness = 0,
                                .rest_angle = 0, .motor_speed = 0, .max_torque = 0, .imbalance = {}};
    // clang-format on
    carom::World<T> world;
    const carom::BodyId plank = world.add_line({.a = {-1, 0}, .b = {1, 0}, .hinge = hinge});
    EXPECT(world.line(plank).value().hinge == hinge);
    EXPECT(world.apply_impulse_at(plank, {0, 2}, {1, 0}) && world.apply_torque(plank, 4));
    world.step(0.5);
    EXPECT(is_near(world.angular_velocity(plank), 2));
    EXPECT(is_near(world.angle(plank) - 2 * world.interpolated_angle(plank, 0.5), 0));
}

template <class T> void use_contact_events() {
    carom::World<T> world(carom::Settings<T>{.gravity = {0, -10}, .substep_budget = 8});
    const carom::BodyId floor = world.add_line(carom::LineBody<T>::horizontal(0, {.tag = 1}));
    const carom::BodyId ball = world.add_circle({.position = {0, 0.5}, .restitution = 0, .tag = 2});
    int begins = 0;
    int ends = 0;
    const auto on_begin = [&](const carom::ContactBegin<T>& e) {
        EXPECT(e.a == ball && e.b == floor && e.a_tag == 2 && e.b_tag == 1 && e.time == 0);
        EXPECT(is_near(e.point.y, 0) && e.normal.y < 0 && e.from(floor).value().normal.y > 0 && e.from(e.a_tag));
        ++begins;
    };
    const auto on_end = [&](const carom::ContactEnd<T>& e) {
        EXPECT(e.a == ball && e.b == floor && e.a_tag == 2 && e.b_tag == 1 && e.time == 0 && e.removed);
        EXPECT(e.from(floor).value().b == ball && e.from(e.a_tag));
        ++ends;
    };
    EXPECT(world.step(T{1} / 60, on_begin, on_end).substeps > 0 && begins == 1 && ends == 0);
    world.remove(ball);
    world.step(0, on_begin, on_end);
    EXPECT(begins == 1 && ends == 1);
}

template <class T> void use_joints() {
    carom::World<T> world(carom::Settings<T>{.gravity = {0, -10}, .sleep = false});
    const carom::BodyId bob = world.add_circle({.position = {0, -2}, .tag = 1});
    // clang-format off
    const carom::Joint<T> rope{.a = bob, .b = {}, .anchor = {}, .length = 2, .rope = true, .stiffness = 0, .damping = 0,
                               .break_force = 50, .collide = true, .tag = 2};
    // clang-format on
    const carom::JointId id = world.add_joint({.a = bob});
    EXPECT(world.set_joint(id, rope) && world.joint(id) == rope && world.joint_count() == 1);
    EXPECT(id && carom::JointId{} < id && id.index() == 0 && carom::JointId::from_bits(id.to_bits()) == id);
    EXPECT(std::unordered_set{id, id}.size() == 1);
    int calls = 0;
    world.each_joint([&](carom::JointId, const carom::Joint<T>&) { ++calls; });
    world.each_joint(bob, [&](carom::JointId, const carom::Joint<T>&) { ++calls; });
    const carom::StepStats stats = world.step(0.5);
    EXPECT(calls == 2 && stats.joints == 1 && stats.joints_softened == 0 && is_near(world.tension(id), 10));

    EXPECT(world.drag_to(bob, {0, -99}, 1000));
    world.step(T{1} / 60, [&](const carom::JointBreak<T>& e) {
        EXPECT(e.joint == id && e.tag == 2 && e.a == bob && !e.b && e.a_tag == 1 && e.b_tag == 0 && e.time >= 0);
        ++calls;
    });
    EXPECT(calls == 3 && !world.remove_joint(id) && world.remove_joint(world.add_joint(rope)));
}

template <class T> void use_everything() {
    use_groups_and_kicks<T>();
    use_arcs_and_boxes<T>();
    use_hinges<T>();
    use_contact_events<T>();
    use_joints<T>();
}

} // namespace

int main() {
    use_everything<float>();
    use_everything<double>();
}
