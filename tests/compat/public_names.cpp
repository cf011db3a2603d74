// A program written against version 1.0, which uses every public name. Every later 1.x must compile and pass it as it
// stands: add to it, but change nothing. The executor adapters need other libraries, and are used in tests/executors.
#include <carom/fwd.hpp>

// A game's header needs no more than fwd.hpp for this.
void draw(const carom::World<>& world, carom::BodyId hero, const carom::Path<>& aim);
void draw(const carom::Arc<>& arc, const carom::Hinge<>& hinge);                            // since 1.1
void draw(carom::JointId id, const carom::Joint<>& joint, const carom::JointBreak<>& snap); // since 1.1

#include <carom/carom.hpp>
#include <carom/save.hpp>
#include <carom/svg.hpp>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <unordered_set>

extern template class carom::World<float>;
extern template class carom::World<double>;

#if CAROM_VERSION_MAJOR != 1 || CAROM_VERSION_MINOR < 0 || CAROM_VERSION_PATCH < 0
#error "This program is for carom 1.x"
#endif
static_assert(carom::simulation_version >= 1);

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)

namespace {

void expect(bool holds, const char* text) {
    if (holds) return;
    std::printf("failed: %s\n", text);
    std::exit(EXIT_FAILURE);
}

enum class Kind { none, ball, floor, star };

struct Pixel {
    int x, y;
};

template <class T> void use_values() {
    carom::Vec2<T> v{.x = 3, .y = 4};
    v += v;
    v -= v / 2;
    v *= 2;
    v /= 2;
    EXPECT(-v + v * 2 - 0.5 * v == carom::Vec2<T>{1.5, 2});
    EXPECT(carom::dot(v, carom::perp(v)) == 0 && carom::cross(v, carom::perp(v)) == carom::length_squared(v));
    EXPECT(carom::length(v) == 5 && carom::normalized(v).x < 1);
    EXPECT(carom::vec2(v.template as<Pixel>()).y == 4 && carom::vec2<T>(Pixel{3, 4}) == v);

    const carom::BodyId id = carom::BodyId::from_bits(0x100000002U);
    EXPECT(id && id != carom::BodyId{} && carom::BodyId{} < id && id.index() == 2 && id.to_bits() == 0x100000002U);
    EXPECT(std::unordered_set{id, id}.size() == 1);
    const carom::Tag tag = Kind::star;
    EXPECT(tag == Kind::star && tag.as<Kind>() == Kind::star && carom::Tag(&id).as<const carom::BodyId*>() == &id);
    EXPECT(std::strlen(carom::simd_backend) > 0);
}

// clang-format off
template <class T> constexpr carom::CircleBody<T> ball_body{
    .position = {0, 2}, .radius = 0.5, .angle = 0, .velocity = {0, -4}, .angular_velocity = 0, .mass = 2,
    .inertia_factor = 0.5, .restitution = 0, .friction = 0, .rolling_resistance = 0, .gravity_scale = 1,
    .linear_damping = 0, .angular_damping = 0, .deceleration = 0, .sensor = false, .active = true,
    .fixed_rotation = false, .remove_on_hit = false, .category = 1, .mask = ~0U, .sense_mask = 0, .tag = Kind::ball};

template <class T> constexpr carom::LineBody<T> floor_body{
    .a = {-9, 0}, .b = {9, 0}, .radius = 0, .position = {}, .angle = 0, .velocity = {}, .angular_velocity = 0,
    .restitution = 1, .friction = 0, .surface_speed = 0, .sensor = false, .active = true, .infinite = false,
    .one_way = false, .category = 1, .mask = ~0U, .tag = Kind::floor};
// clang-format on

template <class T> void use_without_a_world() {
    using Line = carom::LineBody<T>;
    carom::CircleBody<T> ball = ball_body<T>;
    carom::CircleBody<T> other{.position = {0, 1.5}};
    Line shelf = Line::horizontal(2.25, floor_body<T>);
    EXPECT(ball == ball_body<T> && shelf != Line::horizontal(2.25) && Line::vertical(1, shelf) != Line::vertical(1));
    EXPECT(shelf.world_a().y == shelf.world_b().y);

    const std::optional<carom::Contact<T>> contact = carom::contact(ball, other);
    EXPECT(contact && contact->point.x == 0 && contact->normal.y < 0 && contact->depth > 0);
    const std::optional<carom::Impact<T>> impact = carom::time_of_impact(ball, floor_body<T>, 1.0);
    EXPECT(impact && impact->time > 0 && impact->point.y < 1 && impact->normal.y < 0);
    EXPECT(carom::contact(ball, shelf) && !carom::time_of_impact(ball, carom::CircleBody<T>{.position = {9, 9}}, 1));
    EXPECT(carom::collide(ball, other) && carom::collide(ball, shelf));
}

template <class T> void use_errors_and_settings() {
    using carom::ErrorCode;
    ErrorCode last{};
    const auto remember = [](const carom::Error& error) {
        EXPECT(std::strlen(error.message) > 0);
        *static_cast<ErrorCode*>(error.context) = error.code;
    };
    carom::World<T> world;
    EXPECT(world.settings().on_error == carom::print_error);
    EXPECT(world.set_settings({.gravity = {0, -10},
                               .sleep = false,
                               .restitution_mix = carom::Mix::multiply,
                               .friction_mix = carom::Mix::minimum,
                               .impact_budget = 64,
                               .max_pairs = 1000,
                               .on_error = remember,
                               .error_context = &last}));
    EXPECT(world.settings().friction_mix != carom::Mix::maximum);
    const carom::BodyId floor = world.add_line(floor_body<T>);
    world.add_circle(ball_body<T>);
    EXPECT(!world.set_radius(floor, -1) && last == ErrorCode::out_of_range);
    EXPECT(!world.set_angle(floor, std::numeric_limits<T>::infinity()) && last == ErrorCode::not_finite);
    EXPECT(!world.set_tag({}, 1) && last == ErrorCode::stale_id);
    EXPECT(!world.set_circle(floor, {}) && last == ErrorCode::wrong_body);
    EXPECT(!carom::load(world, {}) && last == ErrorCode::bad_save);
    world.step(1, [&](const carom::Hit<T>&) { world.step(1); });
    EXPECT(last == ErrorCode::step_in_callback);
}

template <class T> void use_bodies() {
    carom::World<T> world;
    world.reserve(8);
    const carom::BodyId ball = world.add_circle(ball_body<T>);
    const carom::BodyId lift = world.add_line(floor_body<T>);
    const std::vector<carom::Vec2<T>> points{{20, 0}, {21, 0}, {21, 1}};
    const carom::BodyId chain = world.add_chain(points, true, floor_body<T>);
    EXPECT(world.add_chain({{30, 0}, {31, 0}}, false) && world.size() == 4);
    EXPECT(world.remove(chain) && !world.contains(chain));
    EXPECT(world.set_circle(ball, *world.circle(ball)) && world.set_line(lift, *world.line(lift)));
    EXPECT(world.set_position(ball, world.position(ball)) && world.set_velocity(ball, world.velocity(ball)));
    EXPECT(world.set_angle(ball, world.angle(ball)) && world.set_angular_velocity(ball, world.angular_velocity(ball)));
    EXPECT(world.set_radius(ball, world.radius(ball)) && world.set_tag(ball, world.tag(ball)));
    EXPECT(world.set_active(ball, world.active(ball)));
    EXPECT(world.apply_impulse(ball, {1, 0}) && world.apply_force(ball, {1, 0}));
    EXPECT(world.apply_radial_impulse({}, 5, 1) && world.apply_radial_impulse({}, 5, -1, {.mask = 1}));
    EXPECT(world.move_to(lift, {0, -1}) && world.rotate_to(lift, 0.25, 1));
    world.step(T{1} / 60);
    EXPECT(world.interpolated_position(ball, 0.5).x > 0 && !world.asleep(ball) && !world.at_rest());

    const carom::World<T> snapshot = world;
    const std::vector<std::byte> bytes = carom::save(world);
    world.clear();
    EXPECT(carom::load(world, bytes) && world.hash() == snapshot.hash());
    world = snapshot;
    const std::string picture = carom::to_svg(world);
    EXPECT(picture.find("<svg") != std::string::npos);
}

template <class T> void use_queries(const carom::World<T>& world, carom::BodyId ball, carom::BodyId star) {
    int calls = 0;
    const auto count = [&](carom::BodyId) { ++calls; };
    const carom::QueryFilter filter{.mask = 1, .ignore = ball, .sensors = false};
    world.each_circle([&](carom::BodyId, const carom::CircleBody<T>&) { ++calls; });
    world.each_line([&](carom::BodyId, const carom::LineBody<T>&) { ++calls; });
    world.each_contact(ball, [&](const carom::Touch<T>& touch) {
        calls += touch.other && touch.other_tag == Kind::floor && touch.point.y < 1 && touch.normal.y > 0;
    });
    world.each_overlap(star, count);
    world.overlap_circle({}, 9, count, filter);
    world.overlap_box({-9, -9}, {9, 9}, count, filter);
    world.raycast_all(
        {0, 9}, {0, -9}, [&](const carom::CastHit<T>&) { ++calls; }, filter);
    EXPECT(calls == 7);

    const std::optional<carom::CastHit<T>> hit = world.raycast({0, 9}, {0, -9});
    EXPECT(hit && hit->body == ball && hit->tag == Kind::ball && hit->point.y > 0 && hit->normal.y > 0);
    EXPECT(world.cast_circle({0, 9}, {0, -9}, 0.25, filter).value().fraction > hit->fraction);
    const std::optional<carom::Nearest<T>> nearest = world.nearest({0, 9}, 20, filter);
    EXPECT(nearest && nearest->body && nearest->tag == Kind::floor && nearest->point.y < 1 && nearest->distance > 8);

    const carom::Path<T> path = world.predict(ball, {1, 4}, 1, 3);
    const carom::Bounce<T>& bounce = path.bounces.at(0);
    EXPECT(path.points.size() > 2 && path.end_velocity.x > 0 && bounce.body && bounce.tag == Kind::floor);
    EXPECT(bounce.center.y > bounce.point.y && bounce.normal.y > 0 && bounce.time > 0);
}

template <class T> void use_step() {
    carom::World<T> world(carom::Settings<T>{.gravity = {0, -10}, .sleep = false});
    world.add_line(floor_body<T>);
    const carom::BodyId ball = world.add_circle(ball_body<T>);
    const carom::BodyId star = world.add_circle({.position = {0, 2}, .mass = 0, .sensor = true, .tag = Kind::star});
    const auto parallel_for = [](std::size_t count, carom::Task task) { carom::Executor{}(count, task); };
    const carom::Executor executor(parallel_for);
    EXPECT(executor);

    int events = 0;
    const carom::StepStats first = world.step(
        0.5, executor,
        [&](const carom::SensorEnter<T>& e) {
            events += e.sensor == star && e.other == ball && e.sensor_tag == Kind::star && e.other_tag == Kind::ball &&
                      e.point.x < 1 && e.time == 0;
        },
        [&](const carom::SensorExit<T>& e) {
            events += e.sensor == star && e.other == ball && e.sensor_tag == Kind::star && e.other_tag == Kind::ball &&
                      e.time > 0 && !e.removed;
        },
        [&](const carom::Hit<T>& e) {
            events += e.a == ball && e.b && e.a_tag == Kind::ball && e.b_tag == Kind::floor && e.point.y < 1 &&
                      e.normal.y < 0 && e.speed > 0 && e.impulse > 0 && e.time > 0 && e.from(ball) &&
                      e.from(Kind::floor);
        });
    EXPECT(events == 3 && first.awake == 1 && first.impacts + first.contacts > 0);
    EXPECT(first.impacts_over_budget == 0 && first.pairs_refused == 0 && first.bodies_out_of_range == 0);
    use_queries(world, ball, star);
}

// Since 1.1.
template <class T> void use_joints() {
    carom::World<T> world(carom::Settings<T>{.gravity = {0, -10}});
    const carom::BodyId bob = world.add_circle({.position = {0, -2}, .tag = Kind::ball});
    const carom::BodyId star = world.add_circle({.position = {0, -4}, .tag = Kind::star});
    // clang-format off
    const carom::Joint<T> cord{.a = star, .b = bob, .anchor = {}, .length = 2, .rope = true, .stiffness = 0, .damping = 0,
                               .break_force = 50, .collide = true, .tag = 7};
    // clang-format on
    const carom::JointId rod = world.add_joint({.a = bob, .anchor = {0, 0}});
    const carom::JointId id = world.add_joint({.a = star});
    EXPECT(world.set_joint(id, cord) && world.joint(id) == cord && world.joint(rod) != cord &&
           world.joint_count() == 2);
    EXPECT(id && id != carom::JointId{} && rod < id && id.index() == 1 &&
           carom::JointId::from_bits(id.to_bits()) == id);
    EXPECT(std::unordered_set{id, id, rod}.size() == 2);
    int calls = 0;
    world.each_joint([&](carom::JointId, const carom::Joint<T>&) { ++calls; });
    world.each_joint(star, [&](carom::JointId, const carom::Joint<T>&) { ++calls; });
    const carom::StepStats stats = world.step(T{1} / 60);
    EXPECT(calls == 3 && stats.joints == 2 && stats.joints_softened == 0 && world.tension(rod) > world.tension(id));

    EXPECT(world.drag_to(star, {0, -99}, 1000));
    world.step(T{1} / 60, [&](const carom::JointBreak<T>& e) {
        calls += e.joint == id && e.tag == 7 && e.a == star && e.b == bob && e.a_tag == Kind::star &&
                 e.b_tag == Kind::ball && e.time >= 0;
    });
    EXPECT(calls == 4 && !world.remove_joint(id) && world.remove_joint(rod));
}

template <class T> void use_everything() {
    use_values<T>();
    use_without_a_world<T>();
    use_errors_and_settings<T>();
    use_bodies<T>();
    use_step<T>();
    use_joints<T>();
}

} // namespace

int main() {
    use_everything<float>();
    use_everything<double>();
}
