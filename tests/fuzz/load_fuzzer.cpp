// Any bytes are either refused, or are a world that can be stepped, queried, edited and saved again. Each input is
// given a right length and checksum first, as someone who edits a save would do.
#include "save/raw_save.hpp"

#include <carom/detail/store/validate/invariants.hpp>
#include <carom/save.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace {

void insist(bool holds) {
    if (!holds) std::abort();
}

template <class T> void validate(const carom::World<T>& world) {
    using namespace carom::detail;
    const char* const broken = first_broken_invariant(WorldAccess::state(world), Origin::forged);
    if (broken != nullptr) std::fprintf(stderr, "the invariant \"%s\" is broken\n", broken);
    insist(broken == nullptr);
}

test::Bytes sealed(const std::uint8_t* data, std::size_t size) {
    const std::span<const std::byte> input = std::as_bytes(std::span(data, size));
    test::Bytes save(input.begin(), input.end());
    if (size < test::RawSave::header_size + 4) return save;
    test::put_number(save, test::RawSave::length_at, 8, size);
    test::put_number(save, size - 4, 4, carom::detail::checksum(std::span(save).first(size - 4)));
    return save;
}

template <class T> std::optional<carom::World<T>> open(const test::Bytes& save) {
    carom::World<T> world({.on_error = nullptr});
    if (!carom::load(world, save)) {
        insist(world.size() == 0);
        return std::nullopt;
    }
    validate(world);
    // A step may take as long as its budget allows, and a huge one would pass for a hang.
    carom::Settings<T> settings = world.settings();
    settings.impact_budget = std::min(settings.impact_budget, 64U);
    insist(world.set_settings(settings));
    return world;
}

template <class T, class Visit> void each_wall(const carom::World<T>& world, const Visit& visit) {
    world.each_line(visit);
    world.each_arc([&](carom::BodyId id, const carom::Arc<T>&, const carom::LineBody<T>& body) { visit(id, body); });
}

template <class T> void step(carom::World<T>& world) {
    world.step(
        T{1} / 60, [](const carom::Hit<T>&) {}, [](const carom::SensorExit<T>&) {}, [](const carom::ContactEnd<T>&) {},
        [&](const carom::JointBreak<T>& e) { insist(!world.joint(e.joint)); });
    validate(world);
    world.each_circle([](carom::BodyId, const carom::CircleBody<T>& circle) {
        for (const T value : {circle.position.x, circle.position.y, circle.velocity.x, circle.velocity.y, circle.angle})
            insist(std::isfinite(value));
    });
    each_wall(world, [](carom::BodyId, const carom::LineBody<T>& wall) {
        for (const T value : {wall.position.x, wall.position.y, wall.angle, wall.angular_velocity})
            insist(std::isfinite(value));
    });
}

template <class T> void query(const carom::World<T>& world) {
    const auto is_there = [&](carom::BodyId id) { insist(world.contains(id)); };
    const auto look_round = [&](carom::BodyId id, const auto& body) {
        const carom::Vec2<T> from = body.position - carom::Vec2<T>{3, 2};
        const carom::Vec2<T> to = body.position + carom::Vec2<T>{3, 2};
        world.each_contact(id, [&](const carom::Touch<T>& touch) { is_there(touch.other); });
        world.each_overlap(id, is_there);
        world.overlap_box(from, to, is_there, {.sensors = true});
        if (const auto hit = world.cast_circle(from, to, 1)) is_there(hit->body);
        if (const auto nearest = world.nearest(from, 1000)) is_there(nearest->body);
        for (const auto& bounce : world.predict(id, {5, -5}, T{1} / 16, 2).bounces) is_there(bounce.body);
    };
    world.each_circle(look_round);
    each_wall(world, look_round);
    world.each_joint([&](carom::JointId id, const carom::Joint<T>& joint) {
        is_there(joint.a);
        insist(std::isfinite(world.tension(id)));
    });
}

template <class T> void edit(carom::World<T>& world) {
    world.each_circle([&](carom::BodyId id, const carom::CircleBody<T>& circle) {
        if (id.index() % 4 == 0) world.remove(id);
        if (id.index() % 4 == 1) world.add_circle({.position = circle.position + carom::Vec2<T>{0.25, 1}});
        if (id.index() % 4 == 2) world.set_active(id, !circle.active);
        if (id.index() % 4 == 3) world.apply_impulse_at(id, {1, 0}, circle.position + carom::Vec2<T>{0, 1});
        if (id.index() % 6 == 3) world.drag_to(id, {}, 100);
    });
    world.each_joint([&](carom::JointId id, carom::Joint<T> joint) {
        joint.length /= 2;
        if (id.index() % 4 == 1) world.set_joint(id, joint);
        if (id.index() % 4 == 2) world.remove_joint(id);
        if (id.index() % 8 == 3) world.add_joint({.a = joint.a, .b = joint.b, .rope = true, .break_force = 10});
    });
    world.each_arc([&](carom::BodyId id, const carom::Arc<T>& arc, const carom::LineBody<T>&) {
        if (id.index() % 2 == 0) world.set_arc(id, {arc.radius + T{0.125}, arc.from, arc.sweep == 0 ? T{5} : 0});
    });
    world.each_line([&](carom::BodyId id, const carom::LineBody<T>& line) {
        if (line.hinge.inertia == 0) return;
        if (id.index() % 2 == 0) world.apply_torque(id, 1);
        if (id.index() % 3 == 0) world.rotate_to(id, line.hinge.max_angle, 10);
    });
    validate(world);
}

template <class T> void use(const test::Bytes& save) {
    std::optional<carom::World<T>> world = open<T>(save);
    if (!world) return;
    query(*world);
    step(*world);
    edit(*world);
    step(*world);

    std::optional<carom::World<T>> again = open<T>(carom::save(*world));
    insist(again.has_value());
    step(*world);
    step(*again);
    insist(again->hash() == world->hash());
    world->clear();
    step(*world);
}

// Empty if the save does not load.
template <class T> test::Bytes played_on(const test::Bytes& save) {
    std::optional<carom::World<T>> world = open<T>(save);
    if (!world) return {};
    edit(*world);
    for (int i = 0; i < 4; ++i) step(*world);
    return carom::save(*world);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const test::Bytes save = sealed(data, size);
    use<float>(save);
    use<double>(save);
    return 0;
}

// The seeds start cold, and no change of bytes would hit on a whole solver cache. So now and then the mutation is to
// play on and save.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    if (seed % 64 == 0) {
        const test::Bytes save = sealed(data, size);
        for (const test::Bytes& later : {played_on<float>(save), played_on<double>(save)}) {
            if (later.empty() || later.size() > max_size) continue;
            std::memcpy(data, later.data(), later.size());
            return later.size();
        }
    }
    return LLVMFuzzerMutate(data, size, max_size);
}
