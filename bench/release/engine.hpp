// carom as a scene's engine, through no more of its interface than version 1.0 had.
#pragma once

#include "scenes/engine.hpp"

#include <carom/carom.hpp>

#include <cstdint>
#include <type_traits>

namespace bench {

class FirstInterface {
public:
    using Id = carom::BodyId;
    using Vec = scenes::Vec;

    struct Options {};

    FirstInterface(const scenes::WorldSetup& setup, const Options& /*options*/)
        : world_({.gravity = setup.gravity, .sleep = false}), wall_{.restitution = setup.material.restitution,
                                                                    .friction = setup.material.friction} {}

    Id add_disc(const scenes::Disc& disc) {
        return world_.add_circle({.position = disc.position,
                                  .radius = disc.radius,
                                  .velocity = disc.velocity,
                                  .mass = disc.mass,
                                  .restitution = wall_.restitution,
                                  .friction = wall_.friction,
                                  .linear_damping = disc.damping,
                                  .sensor = disc.sensor,
                                  .category = disc.category,
                                  .mask = disc.mask,
                                  .tag = disc.tag});
    }

    void add_wall(Vec a, Vec b) {
        world_.add_line({.a = a, .b = b, .restitution = wall_.restitution, .friction = wall_.friction});
    }

    void add_ring(float radius, float spin) {
        world_.set_angular_velocity(world_.add_chain(scenes::ring_corners(radius), true, wall_), spin);
    }

    void remove(Id id) { world_.remove(id); }
    [[nodiscard]] Vec position(Id id) const { return world_.position(id); }
    [[nodiscard]] Vec velocity(Id id) const { return world_.velocity(id); }
    void set_position(Id id, Vec position) { world_.set_position(id, position); }
    void set_velocity(Id id, Vec velocity) { world_.set_velocity(id, velocity); }

    template <class OnEnter> void step(OnEnter on_enter) {
        if constexpr (std::is_same_v<OnEnter, scenes::IgnoreEnters>) {
            world_.step(scenes::dt);
        } else {
            world_.step(scenes::dt, [&](const carom::SensorEnter<float>& event) {
                on_enter(event.sensor_tag.as<std::uint32_t>(), event.other_tag.as<std::uint32_t>());
            });
        }
    }

private:
    carom::World<float> world_;
    carom::LineBody<float> wall_; ///< It holds the scene's material.
};

} // namespace bench
