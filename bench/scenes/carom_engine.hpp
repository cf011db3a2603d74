// carom as a scene's engine, through its public interface and on its default settings.
#pragma once

#include "engine.hpp"

#include <carom/carom.hpp>

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace scenes {

struct CaromOptions {
    bool sleep = false;
    bool listen = false; ///< Takes every kind of event, and not only those that the scene needs.
    carom::Executor executor{};
};

template <class T = float> class Carom {
public:
    using Id = carom::BodyId;
    using Options = CaromOptions;

    carom::World<T> world;
    carom::StepStats stats{};      ///< Of the last step.
    std::uint64_t events_heard{0}; ///< While `listen` is on.

    Carom(const WorldSetup& setup, const Options& options)
        : world({.gravity = widen(setup.gravity), .sleep = options.sleep}), material_(setup.material),
          options_(options) {}

    Id add_disc(const Disc& disc) {
        return world.add_circle({.position = widen(disc.position),
                                 .radius = disc.radius,
                                 .velocity = widen(disc.velocity),
                                 .mass = disc.mass,
                                 .restitution = material_.restitution,
                                 .friction = material_.friction,
                                 .rolling_resistance = material_.rolling_resistance,
                                 .linear_damping = disc.damping,
                                 .sensor = disc.sensor,
                                 .category = disc.category,
                                 .mask = disc.mask,
                                 .tag = disc.tag,
                                 .group = disc.group});
    }

    void add_joint(Id a, Id b, const Link& link) {
        world.add_joint({.a = a,
                         .b = b,
                         .length = link.length,
                         .rope = link.rope,
                         .stiffness = link.stiffness,
                         .damping = link.damping});
    }

    void add_wall(Vec a, Vec b) {
        world.add_line(
            {.a = widen(a), .b = widen(b), .restitution = material_.restitution, .friction = material_.friction});
    }

    void add_infinite_wall(Vec a, Vec b) {
        world.add_line({.a = widen(a),
                        .b = widen(b),
                        .restitution = material_.restitution,
                        .friction = material_.friction,
                        .infinite = true});
    }

    void add_capsule_sensor(Vec a, Vec b, float radius) {
        world.add_line({.a = widen(a), .b = widen(b), .radius = radius, .sensor = true});
    }

    void add_box_sensor(Vec centre, Vec half_size, float angle) {
        world.add_box(widen(half_size), {.position = widen(centre), .angle = angle, .sensor = true});
    }

    void add_ring(float radius, float spin) {
        world.add_arc({.radius = radius},
                      {.angular_velocity = spin, .restitution = material_.restitution, .friction = material_.friction});
    }

    Id add_chain(std::span<const Vec> points, bool closed) {
        std::vector<carom::Vec2<T>> wide;
        for (const Vec point : points) wide.push_back(widen(point));
        return world.add_chain(wide, closed, {.restitution = material_.restitution, .friction = material_.friction});
    }

    void remove(Id id) { world.remove(id); }
    [[nodiscard]] Vec position(Id id) const { return narrow(world.position(id)); }
    [[nodiscard]] Vec velocity(Id id) const { return narrow(world.velocity(id)); }
    void set_position(Id id, Vec position) { world.set_position(id, widen(position)); }
    void set_velocity(Id id, Vec velocity) { world.set_velocity(id, widen(velocity)); }
    void set_spin(Id id, float spin) { world.set_angular_velocity(id, spin); }
    void step_by(float seconds) { stats = world.step(seconds, options_.executor); }

    template <class OnEnter> void step(OnEnter on_enter) {
#ifdef CAROM_STAGE_HOOK
        CAROM_STAGE_HOOK("game");
#endif
        const auto enter = [&](const carom::SensorEnter<T>& event) {
            on_enter(event.sensor_tag.template as<std::uint32_t>(), event.other_tag.template as<std::uint32_t>());
        };
        if (options_.listen) {
            const auto exit = [this](const carom::SensorExit<T>& /*event*/) { ++events_heard; };
            const auto hit = [this](const carom::Hit<T>& event) { events_heard += event.impulse >= 0; };
            const auto begin = [this](const carom::ContactBegin<T>& /*event*/) { ++events_heard; };
            const auto end = [this](const carom::ContactEnd<T>& /*event*/) { ++events_heard; };
            stats = world.step(dt, options_.executor, enter, exit, hit, begin, end);
        } else if constexpr (std::is_same_v<OnEnter, IgnoreEnters>) {
            stats = world.step(dt, options_.executor);
        } else {
            stats = world.step(dt, options_.executor, enter);
        }
    }

private:
    static carom::Vec2<T> widen(Vec v) { return {v.x, v.y}; }
    static Vec narrow(carom::Vec2<T> v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

    Material material_;
    Options options_;
};

} // namespace scenes
