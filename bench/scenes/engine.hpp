// What a scene asks of a physics engine, so that each scene is written once for carom and for its peers.
#pragma once

#include <carom/detail/math/rotation.hpp>
#include <carom/vec2.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numbers>

namespace scenes {

using Vec = carom::Vec2<float>;

inline constexpr int frames_per_second = 60;
inline constexpr float dt = 1.0f / frames_per_second;

/// A scene gives all its bodies one material, so the engines' different mixing rules do not matter.
struct Material {
    float restitution = 1;
    float friction = 0;
    float rolling_resistance = 0; ///< Of the discs. Only a JointEngine reads it.
};

struct Disc {
    Vec position{};
    float radius = 0.5f;
    Vec velocity{};
    float mass = 1;    ///< 0: static, or kinematic if it has a velocity.
    float damping = 0; ///< 1/s; the same for every moving disc of a scene.
    bool sensor = false;
    bool fast = false; ///< Asks for continuous collision against moving bodies, where an engine has to be told.
    std::uint32_t category = 1;
    std::uint32_t mask = ~0u;
    std::uint32_t tag = 0;
    std::uint32_t group = 0; ///< Discs that share a group other than 0 never meet. Only a JointEngine reads it.
};

/// A rod, a rope or a spring between the centres of two discs. The two ends of a rigid rod do not collide.
struct Link {
    float length = 0;
    bool rope = false;   ///< It is rigid, and only pulls.
    float stiffness = 0; ///< Force per length of stretch. 0: rigid.
    float damping = 0;   ///< Force per speed of stretch.
};

/// A scene's world, and the hints that let a peer pick its best settings for it.
struct WorldSetup {
    Vec gravity{};
    Material material{};
    bool packed = false;         ///< Most discs rest on others, so a peer needs sub-steps.
    bool sensors = false;        ///< The scene reads sensor events.
    float typical_radius = 0.5f; ///< With the count, it sizes a spatial hash.
    float length_unit = 1;       ///< What Box2D should treat as a metre. Each scene gives one that suits it.
    std::size_t disc_count = 0;
};

/// The 64 corners, anticlockwise about the origin, of the polygon that stands for a ring in an engine with no arcs.
inline std::array<Vec, 64> ring_corners(float radius) {
    std::array<Vec, 64> corners;
    const float pitch = 2 * std::numbers::pi_v<float> / static_cast<float>(corners.size());
    for (std::size_t index = 0; index < corners.size(); ++index)
        corners[index] = carom::detail::rotation(pitch * static_cast<float>(index)) * radius;
    return corners;
}

struct IgnoreEnters {
    void operator()(std::uint32_t /*sensor_tag*/, std::uint32_t /*other_tag*/) const {}
};

/// `step` advances by `dt` and reports each disc that entered a sensor. Its callback leaves the engine alone.
/// `add_ring` adds a closed wall about the origin, which turns at `spin` radians a second.
template <class E>
concept Engine = std::constructible_from<E, WorldSetup, typename E::Options> &&
    requires(E engine, const E view, typename E::Id id, Disc disc, Vec vec, float radius, float spin) {
    { engine.add_disc(disc) } -> std::same_as<typename E::Id>;
    engine.add_wall(vec, vec);
    engine.add_ring(radius, spin);
    engine.remove(id);
    { view.position(id) } -> std::same_as<Vec>;
    { view.velocity(id) } -> std::same_as<Vec>;
    engine.set_position(id, vec);
    engine.set_velocity(id, vec);
    engine.step(IgnoreEnters{});
};

/// An engine that also has joints and groups. The others skip the scenes that need them.
template <class E>
concept JointEngine = Engine<E> && requires(E engine, typename E::Id id, Link link) {
    engine.add_joint(id, id, link);
};

/// An engine that also has infinite lines, and sensors that are not discs. The others skip the scenes that need them.
template <class E>
concept ShapeEngine = Engine<E> && requires(E engine, Vec vec, float radius, float angle) {
    engine.add_infinite_wall(vec, vec);
    engine.add_capsule_sensor(vec, vec, radius);
    engine.add_box_sensor(vec, vec, angle);
};

} // namespace scenes
