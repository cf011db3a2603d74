// Collision without a world, for a game that keeps its own bodies. Each function takes two circles, or a circle and a
// line in either order. They look at shapes, not at masks or groups; an inactive body, or one with a NaN, meets
// nothing.
#pragma once

#include <carom/fwd.hpp>

CAROM_BEGIN_INCLUDES
#include <carom/bodies.hpp>
#include <carom/detail/core/float_mode.hpp>
#include <carom/detail/core/unshared.hpp>
#include <carom/detail/rules/surface.hpp>
#include <carom/detail/shapes/approach.hpp>
#include <carom/detail/shapes/response.hpp>
CAROM_END_INCLUDES

#include <optional>

namespace carom {

/// How two bodies overlap.
template <class T> struct Contact {
    Vec2<T> point{};  ///< Midway between the two surfaces.
    Vec2<T> normal{}; ///< Of length 1, from a to b.
    T depth = 0;      ///< How far they must part to only touch. Above 0.
};

/// When and where two bodies first touch.
template <class T> struct Impact {
    T time = 0;       ///< Seconds from now.
    Vec2<T> point{};  ///< Where they touch at that time.
    Vec2<T> normal{}; ///< Of length 1, from a to b.
};

namespace detail::inline CAROM_ABI {

template <class Result> std::optional<Result> flipped(std::optional<Result> result) {
    if (result) result->normal = -result->normal;
    return result;
}

template <Scalar T>
CAROM_INLINE std::optional<Contact<T>> contact_of(const CircleBody<T>& a, const Separation<T>& apart) {
    if (!(apart.gap < 0)) return std::nullopt;
    return optional_of(Contact<T>{apart.point(a.position, a.radius), apart.normal, -apart.gap});
}

/// The quick test that most pairs fail. It has no division or root, so it is safe in the game's floating-point mode.
template <Scalar T> CAROM_INLINE bool may_overlap(const CircleBody<T>& a, const CircleBody<T>& b) {
    return length_squared(b.position - a.position) < square(a.radius + b.radius) && a.active && b.active;
}

template <Scalar T> CAROM_INLINE std::optional<Contact<T>> contact_of(const CircleBody<T>& a, const CircleBody<T>& b) {
    return contact_of(a, separation_of_circles(b.position - a.position, a.radius + b.radius));
}

/// `search` finds the first touch of a pair that does not overlap yet.
template <Scalar T, class Search>
CAROM_INLINE std::optional<Impact<T>> impact_of(const CircleBody<T>& a, const Separation<T>& now, T max_time,
                                                Search search) {
    if (!(max_time >= 0) || !is_finite(now.gap)) return std::nullopt;
    // A pair that was just moved to its time of impact overlaps by a rounding error, and may be parting.
    const T rounding = mul(tuning::touch_tolerance<T>, a.radius) + mul(tuning::rounding_error<T>, taxicab(a.position));
    if (now.gap < -rounding) return optional_of(Impact<T>{0, now.point(a.position, a.radius), now.normal});
    const std::optional<Approach<T>> touch = search(lesser(max_time, Limits<T>::range));
    if (!touch) return std::nullopt;
    const Vec2<T> center = a.position + a.velocity * touch->delay;
    return optional_of(Impact<T>{touch->delay, touch->separation.point(center, a.radius), touch->separation.normal});
}

template <Scalar T> CAROM_INLINE T inverse_mass_of(const CircleBody<T>& circle) {
    return circle.mass > 0 ? 1 / circle.mass : 0;
}

} // namespace detail::inline CAROM_ABI

inline namespace CAROM_ABI {

/// The overlap of two bodies, if any. Touching is not overlap.
template <class T> [[nodiscard]] std::optional<Contact<T>> contact(const CircleBody<T>& a, const CircleBody<T>& b) {
    if (!detail::may_overlap(a, b)) return std::nullopt;
    const detail::StandardFloatMode mode;
    return detail::contact_of(a, b);
}
template <class T> [[nodiscard]] std::optional<Contact<T>> contact(const CircleBody<T>& a, const LineBody<T>& b) {
    if (!a.active || !b.active) return std::nullopt;
    const detail::StandardFloatMode mode;
    return detail::contact_of(a, detail::capsule_of(b).separation(a.position, a.radius));
}
template <class T> [[nodiscard]] std::optional<Contact<T>> contact(const LineBody<T>& a, const CircleBody<T>& b) {
    return detail::flipped(contact(b, a));
}

/// The first touch within `max_time` seconds, with both bodies keeping their velocities and a line its spin. It is at
/// time 0 if they overlap already. A one-way line stops only a circle that starts clear of its front.
template <class T>
[[nodiscard]] std::optional<Impact<T>> time_of_impact(const CircleBody<T>& a, const CircleBody<T>& b,
                                                      detail::Exactly<T> max_time) {
    if (!a.active || !b.active) return std::nullopt;
    const detail::StandardFloatMode mode; // it divides by speeds, which can be next to nothing
    const T reach = a.radius + b.radius;
    const detail::Trajectory<T> relative{a.position - b.position, a.velocity - b.velocity, {}};
    return detail::impact_of(a, detail::separation_of_circles(-relative.position, reach), max_time, [&](T horizon) {
        const T tolerance = detail::mul(detail::tuning::touch_tolerance<T>, detail::lesser(a.radius, b.radius));
        return detail::approach_circle(relative, reach, tolerance, horizon);
    });
}
template <class T>
[[nodiscard]] std::optional<Impact<T>> time_of_impact(const CircleBody<T>& a, const LineBody<T>& b,
                                                      detail::Exactly<T> max_time) {
    if (!a.active || !b.active) return std::nullopt;
    const detail::StandardFloatMode mode; // it divides by speeds, which can be next to nothing
    const detail::SweptCapsule<T> capsule = detail::capsule_of(b);
    if (b.one_way && !detail::starts_clear(capsule, a.position, a.radius)) return std::nullopt;
    return detail::impact_of(a, capsule.separation(a.position, a.radius), max_time, [&](T horizon) {
        return detail::approach_capsule(detail::Trajectory<T>{a.position, a.velocity, {}}, a.radius,
                                        detail::Wall<T>{{}, capsule}, horizon,
                                        [](const detail::Approach<T>& touch, const detail::Wall<T>&) {
                                            return touch.closing > 0 ? detail::Ruling::impact : detail::Ruling::ignore;
                                        });
    });
}
template <class T>
[[nodiscard]] std::optional<Impact<T>> time_of_impact(const LineBody<T>& a, const CircleBody<T>& b,
                                                      detail::Exactly<T> max_time) {
    return detail::flipped(time_of_impact(b, a, max_time));
}

/// True if the two overlap. Unless one is a sensor, it separates them by mass ratio (the lighter moves more) and, if
/// they approach, bounces them with the lower restitution, the larger kick and no friction. A hinge does not turn.
/// A one-way line acts only on a circle whose centre is in front of it and that is not moving away.
template <class T> bool collide(CircleBody<T>& a, CircleBody<T>& b) {
    if (!detail::may_overlap(a, b)) return false;
    const detail::StandardFloatMode mode; // clang may divide in a vector whose spare lanes hold 0
    const std::optional<Contact<T>> overlap = detail::contact_of(a, b);
    if (!overlap) return false;
    detail::ImpactBody<T> first{a.velocity, 0, detail::inverse_mass_of(a), 0};
    detail::ImpactBody<T> second{b.velocity, 0, detail::inverse_mass_of(b), 0};
    const T inverse_mass_sum = first.inverse_mass + second.inverse_mass;
    const bool senses = a.sensor || b.sensor || (a.sense_mask & b.category) != 0 || (b.sense_mask & a.category) != 0;
    if (senses || inverse_mass_sum == 0) return true;
    a.position -= overlap->normal * detail::mul(overlap->depth, first.inverse_mass / inverse_mass_sum);
    b.position += overlap->normal * detail::mul(overlap->depth, second.inverse_mass / inverse_mass_sum);
    detail::exchange_impulse(first, second, overlap->normal, detail::lesser(a.restitution, b.restitution), T(0),
                             detail::greater(a.kick, b.kick));
    a.velocity = first.velocity;
    b.velocity = second.velocity;
    return true;
}
template <class T> bool collide(CircleBody<T>& a, const LineBody<T>& b) {
    if (!a.active || !b.active) return false;
    const detail::StandardFloatMode mode;
    const detail::SweptCapsule<T> capsule = detail::capsule_of(b);
    const std::optional<Contact<T>> overlap = detail::contact_of(a, capsule.separation(a.position, a.radius));
    if (!overlap) return false;
    if (a.sensor || b.sensor || (a.sense_mask & b.category) != 0 || !(a.mass > 0)) return true;
    detail::ImpactBody<T> circle{a.velocity, 0, 1, 0};
    detail::ImpactBody<T> wall{capsule.velocity_at(overlap->point)};
    // With no memory of the circle's past, one that is not moving away counts as having cleared a one-way line.
    const auto clearance = [&] {
        const bool moves_away = dot(circle.velocity - wall.velocity, overlap->normal) < 0;
        return detail::Clearance<T>{capsule.direction, overlap->normal, !moves_away};
    };
    if (detail::surface_verdict({.one_way = b.one_way}, clearance) == detail::Verdict::passes) return true;
    a.position -= overlap->normal * overlap->depth;
    detail::exchange_impulse(circle, wall, overlap->normal, detail::lesser(a.restitution, b.restitution), T(0),
                             detail::greater(a.kick, b.kick));
    a.velocity = circle.velocity;
    return true;
}
template <class T> bool collide(const LineBody<T>& a, CircleBody<T>& b) { return collide(b, a); }

} // namespace CAROM_ABI
} // namespace carom
