#include "support/stage.hpp"
#include "support/compiled_saves.hpp"

#include <cmath>
#include <span>
#include <string>

namespace test {

using carom::World;

template <class Action> decltype(auto) Stage::on_world(Action action) { return std::visit(action, world_); }
template <class Action> decltype(auto) Stage::on_world(Action action) const { return std::visit(action, world_); }

void Stage::configure(const carom::Settings<double>& settings) {
    on_world([&]<class T>(World<T>& world) {
        world.set_settings({.gravity = in_.acceleration<T>(settings.gravity),
                            .sleep = settings.sleep,
                            .restitution_mix = settings.restitution_mix,
                            .friction_mix = settings.friction_mix,
                            .impact_budget = settings.impact_budget,
                            .max_pairs = settings.max_pairs,
                            .on_error = [](const carom::Error& error) { FAIL_CHECK(std::string(error.message)); },
                            .substep_budget = settings.substep_budget});
    });
}

void Stage::restart() {
    on_world([]<class T>(World<T>& world) { world = World<T>(world.settings()); });
    restart_clock();
}

void Stage::restart_clock() {
    events.clear();
    time_ = 0;
}

BodyId Stage::add_circle(const Circle& body) {
    return on_world([&]<class T>(World<T>& world) { return world.add_circle(in_.body<T>(body)); });
}

BodyId Stage::add_line(const Line& body) {
    return on_world([&]<class T>(World<T>& world) { return world.add_line(in_.body<T>(body)); });
}

BodyId Stage::add_chain(const std::vector<Vec>& points, bool closed, const Line& like) {
    return on_world([&]<class T>(World<T>& world) {
        std::vector<carom::Vec2<T>> converted;
        converted.reserve(points.size());
        for (const Vec point : points) converted.push_back(in_.point<T>(point));
        return world.add_chain(std::span<const carom::Vec2<T>>(converted), closed, in_.body<T>(like));
    });
}

void Stage::remove(BodyId id) {
    CHECK(on_world([&](auto& world) { return world.remove(id); }));
}

bool Stage::contains(BodyId id) const {
    return on_world([&](const auto& world) { return world.contains(id); });
}

Circle Stage::circle(BodyId id) const {
    return on_world([&](const auto& world) { return out_.body<double>(world.circle(id).value()); });
}

Line Stage::line(BodyId id) const {
    return on_world([&](const auto& world) { return out_.body<double>(world.line(id).value()); });
}

std::vector<Circle> Stage::circles() const {
    std::vector<Circle> all;
    on_world([&]<class T>(const World<T>& world) {
        all.reserve(world.size());
        world.each_circle([&](BodyId, const carom::CircleBody<T>& body) { all.push_back(out_.body<double>(body)); });
    });
    return all;
}

Vec Stage::position(BodyId id) const {
    return on_world([&](const auto& world) { return out_.point<double>(world.position(id)); });
}

Vec Stage::velocity(BodyId id) const {
    return on_world([&](const auto& world) { return out_.velocity<double>(world.velocity(id)); });
}

bool Stage::asleep(BodyId id) const {
    return on_world([&](const auto& world) { return world.asleep(id); });
}

bool Stage::at_rest() const {
    return on_world([](const auto& world) { return world.at_rest(); });
}

std::uint64_t Stage::hash() const {
    return on_world([](const auto& world) { return world.hash(); });
}

void Stage::edit_circle(BodyId id, const std::function<void(Circle&)>& edit) {
    Circle body = circle(id);
    edit(body);
    on_world([&]<class T>(World<T>& world) { world.set_circle(id, in_.body<T>(body)); });
}

void Stage::edit_line(BodyId id, const std::function<void(Line&)>& edit) {
    Line body = line(id);
    edit(body);
    on_world([&]<class T>(World<T>& world) { world.set_line(id, in_.body<T>(body)); });
}

void Stage::set_position(BodyId id, Vec position) {
    on_world([&]<class T>(World<T>& world) { world.set_position(id, in_.point<T>(position)); });
}

void Stage::set_velocity(BodyId id, Vec velocity) {
    on_world([&]<class T>(World<T>& world) { world.set_velocity(id, in_.velocity<T>(velocity)); });
}

void Stage::apply_impulse(BodyId id, Vec impulse) {
    on_world([&]<class T>(World<T>& world) { world.apply_impulse(id, in_.velocity<T>(impulse)); });
}

void Stage::apply_force(BodyId id, Vec force) {
    on_world([&]<class T>(World<T>& world) { world.apply_force(id, in_.acceleration<T>(force)); });
}

void Stage::move_to(BodyId id, Vec position) {
    on_world([&]<class T>(World<T>& world) { world.move_to(id, in_.point<T>(position)); });
}

void Stage::rotate_to(BodyId id, double angle, double max_speed) {
    on_world([&]<class T>(World<T>& world) { world.rotate_to(id, static_cast<T>(angle), in_.rate<T>(max_speed)); });
}

template <class Other> bool Stage::collide_with(Circle& a, Other& b) const {
    return on_world([&]<class T>(const World<T>&) {
        auto first = in_.body<T>(a);
        auto second = in_.body<T>(b);
        const bool overlapped = carom::collide(first, second);
        a = out_.body<double>(first);
        b = out_.body<double>(second);
        return overlapped;
    });
}

bool Stage::collide(Circle& a, Circle& b) const { return collide_with(a, b); }
bool Stage::collide(Circle& a, Line& b) const { return collide_with(a, b); }

std::vector<std::byte> Stage::save() const {
    return on_world([](const auto& world) { return carom::save(world); });
}

bool Stage::load(const std::vector<std::byte>& bytes) {
    return on_world([&](auto& world) { return carom::load(world, bytes); });
}

carom::StepStats Stage::step(double seconds) {
    const carom::StepStats stats = on_world([&]<class T>(World<T>& world) {
        const auto since_start = [&](T time) { return time_ + out_.time<double>(time); };
        return world.step(
            in_.time<T>(seconds),
            [&](const carom::Hit<T>& e) {
                events.append(Hit{e.a, e.b, e.a_tag, e.b_tag, out_.point<double>(e.point),
                                  out_.direction<double>(e.normal), out_.speed<double>(e.speed),
                                  out_.speed<double>(e.impulse), since_start(e.time)});
                if (on_hit) on_hit(events.hits.back());
            },
            [&](const carom::SensorEnter<T>& e) {
                events.append(carom::SensorEnter<double>{e.sensor, e.other, e.sensor_tag, e.other_tag,
                                                         out_.point<double>(e.point), since_start(e.time)});
            },
            [&](const carom::SensorExit<T>& e) {
                events.append(carom::SensorExit<double>{e.sensor, e.other, e.sensor_tag, e.other_tag,
                                                        since_start(e.time), e.removed});
            });
    });
    time_ += seconds;
    return stats;
}

void Stage::run(double seconds, const std::function<void()>& after_each_step) {
    const double steps = std::ceil(seconds / dt_ - 1e-6);
    for (int i = 0; i < static_cast<int>(steps); ++i) {
        step(seconds / steps);
        if (after_each_step) after_each_step();
    }
}

namespace {

struct Variation {
    double scale = 1;
    double pace = 1;
    double turn = 0;
    double frames_a_step = 1;
};

template <class T> void play_in(const Variations& variations, const std::function<void(Stage&)>& play) {
    std::vector<Variation> all{{}};
    if (variations.scaled) all.insert(all.end(), {{.scale = 0.01}, {.scale = 100}});
    Random random(2003);
    for (int i = 0; i < variations.seeded; ++i) {
        all.push_back({random.log_uniform(0.01, 100), random.log_uniform(0.1, 10), random.uniform(-pi, pi),
                       random.log_uniform(0.4, variations.longest_step)});
        if (!variations.turned) all.back().turn = 0;
    }

    const std::string precision = sizeof(T) == sizeof(float) ? "float" : "double";
    std::uint64_t seed = 0;
    for (const Variation& v : all) {
        ++seed;
        INFO(precision, ", stage ", seed, ": scale ", v.scale, ", pace ", v.pace, ", turn ", v.turn, ", ",
             v.frames_a_step, " frames a step");
        Stage stage(World<T>(), View(v.scale, v.pace, v.turn), v.frames_a_step * frame, seed);
        play(stage);
    }
}

} // namespace

void on_every_stage(const Variations& variations, const std::function<void(Stage&)>& play) {
    play_in<float>(variations, play);
    play_in<double>(variations, play);
}

} // namespace test
