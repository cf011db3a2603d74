// The shapes. Time is in seconds, angles in radians, and lengths and masses in any unit.
#pragma once

#include <carom/detail/math/rotation.hpp>
#include <carom/fwd.hpp>
#include <carom/tag.hpp>
#include <carom/vec2.hpp>

#include <cstdint>

namespace carom {

/// A disc: dynamic if it has mass, kinematic if it has none and a velocity, else static.
template <class T> struct CircleBody {
    static_assert(detail::Scalar<T>, "carom works in float or double");

    Vec2<T> position{};           ///< Of the centre.
    T radius = T(0.5);            ///< Above 0.
    T angle = 0;                  ///< Radians from +x toward +y. It is not wrapped.
    Vec2<T> velocity{};           ///< Lengths a second.
    T angular_velocity = 0;       ///< Radians a second.
    T mass = 1;                   ///< 0: nothing moves it but its own velocity.
    T inertia_factor = T(0.5);    ///< The moment of inertia over mass * radius^2: 0.5 for a disc, 0.4 for a ball.
    T restitution = 1;            ///< The share of the approach speed that a bounce gives back, 0 to 1.
    T friction = 0;               ///< Coulomb's coefficient, 0 or more.
    T rolling_resistance = 0;     ///< The torque against its spin, over radius * the force of its strongest contact.
    T gravity_scale = 1;          ///< Multiplies `Settings::gravity`.
    T linear_damping = 0;         ///< 1/s: speed decays as exp(-linear_damping * t).
    T angular_damping = 0;        ///< 1/s: likewise for the spin.
    T deceleration = 0;           ///< Lengths/s^2: table friction seen from above, which slows it to a full stop.
    bool sensor = false;          ///< Reports overlaps, and never pushes or is pushed. With mass it still falls.
    bool active = true;           ///< False: frozen, and unseen by collisions and queries.
    bool fixed_rotation = false;  ///< Contacts never change its spin.
    bool remove_on_hit = false;   ///< A projectile: gone at the instant of its first Hit or SensorEnter.
    std::uint32_t category = 1;   ///< The kinds that it belongs to, one a bit.
    std::uint32_t mask = ~0U;     ///< A pair meets if each one's category is in the other's mask.
    std::uint32_t sense_mask = 0; ///< It acts as a sensor toward these categories only, like a piercing ball.
    Tag tag{};                    ///< The game's own.
    std::uint32_t group = 0;      ///< Bodies that share a group other than 0 never meet: a shooter and its bullets.
    T kick = 0;                   ///< Lengths a second: whatever touches it parts at restitution * speed + kick.
    T angular_deceleration = 0;   ///< Radians/s^2: table friction on the spin, which slows it to a full stop.

    CAROM_ALWAYS_INLINE friend bool operator==(const CircleBody&, const CircleBody&) = default;
};

/// Lets circles turn a line or a chain about its position. Torques are in mass * lengths^2/s^2.
template <class T> struct Hinge {
    static_assert(detail::Scalar<T>, "carom works in float or double");

    T inertia = 0;       ///< 0: no hinge. A plank about its middle has mass * length^2 / 12.
    T damping = 0;       ///< 1/s: the spin decays as exp(-damping * t).
    T min_angle = 0;     ///< A dead stop, in radians. If the two are equal there is none.
    T max_angle = 0;     ///< The other stop.
    T stiffness = 0;     ///< Of the spring: the torque for each radian from `rest_angle`.
    T rest_angle = 0;    ///< Radians.
    T motor_speed = 0;   ///< Radians a second.
    T max_torque = 0;    ///< Of the motor. At speed 0 it is the friction of the pivot.
    Vec2<T> imbalance{}; ///< Mass * the centre of mass, in the line's frame, for gravity to turn it by.

    CAROM_ALWAYS_INLINE friend bool operator==(const Hinge&, const Hinge&) = default;
};

/// The curve of a body from `add_arc`, about that body's position.
template <class T> struct Arc {
    static_assert(detail::Scalar<T>, "carom works in float or double");

    T radius = 1; ///< To the middle of the wall.
    T from = 0;   ///< Radians: where it starts, relative to the body's angle.
    T sweep = 0;  ///< Radians from +x toward +y, up to a full turn. 0: a closed ring.

    CAROM_ALWAYS_INLINE friend bool operator==(const Arc&, const Arc&) = default;
};

/// A segment, a capsule or an infinite line. Only a hinged one is ever pushed. It is kinematic if it has a velocity.
template <class T> struct LineBody {
    static_assert(detail::Scalar<T>, "carom works in float or double");

    Vec2<T> a{};                ///< One end, relative to `position` and `angle`, so a plain wall is just a and b.
    Vec2<T> b{};                ///< The other end.
    T radius = 0;               ///< Half the thickness: above 0 it is a capsule.
    Vec2<T> position{};         ///< It turns about this point.
    T angle = 0;                ///< Radians from +x toward +y.
    Vec2<T> velocity{};         ///< Lengths a second.
    T angular_velocity = 0;     ///< Radians a second.
    T restitution = 1;          ///< As for a circle.
    T friction = 0;             ///< As for a circle.
    T surface_speed = 0;        ///< A conveyor, in lengths a second from a toward b. It works through friction.
    bool sensor = false;        ///< Reports circles that overlap it, and stops none.
    bool active = true;         ///< False: frozen, and unseen by collisions and queries.
    bool infinite = false;      ///< The whole line through a and b.
    bool one_way = false;       ///< Solid only for a circle that has wholly cleared it where cross(b - a, p - a) > 0.
    std::uint32_t category = 1; ///< As for a circle.
    std::uint32_t mask = ~0U;   ///< As for a circle.
    Tag tag{};                  ///< The game's own.
    std::uint32_t group = 0;    ///< As for a circle.
    T kick = 0;                 ///< As for a circle.
    bool filled = false;        ///< For a closed chain: it has an inside.
    Hinge<T> hinge{};           ///< With an inertia, circles turn it.

    /// Where the ends are in the world.
    [[nodiscard]] CAROM_ALWAYS_INLINE Vec2<T> world_a() const {
        return position + detail::rotate(a, detail::rotation(angle));
    }
    [[nodiscard]] CAROM_ALWAYS_INLINE Vec2<T> world_b() const {
        return position + detail::rotate(b, detail::rotation(angle));
    }

    /// The infinite line at this y, running toward +x. All but its place and direction are copied from `like`.
    [[nodiscard]] CAROM_ABI_TAG static constexpr LineBody horizontal(T y, const LineBody& like = {}) {
        return through({0, y}, {1, y}, like);
    }

    /// The infinite line at this x, running toward +y.
    [[nodiscard]] CAROM_ABI_TAG static constexpr LineBody vertical(T x, const LineBody& like = {}) {
        return through({x, 0}, {x, 1}, like);
    }

    CAROM_ALWAYS_INLINE friend bool operator==(const LineBody&, const LineBody&) = default;

private:
    CAROM_ALWAYS_INLINE static constexpr LineBody through(Vec2<T> first, Vec2<T> second, LineBody line) {
        line.a = first;
        line.b = second;
        line.position = {};
        line.angle = 0;
        line.infinite = true;
        return line;
    }
};

} // namespace carom
