// The impulse of one impact.
#pragma once

#include <carom/detail/geometry/shapes.hpp>
#include <carom/settings.hpp>

namespace carom::detail::inline CAROM_ABI {

template <class Number> CAROM_INLINE Number mix(Mix rule, const Number& a, const Number& b) {
    if (rule == Mix::minimum) return lesser(a, b);
    return rule == Mix::maximum ? greater(a, b) : mul(a, b);
}

/// One side of an impact. A wall is the velocity of its surface and nothing else.
template <Scalar T> struct Party {
    Vec2<T> velocity;
    T rim_speed = 0; // spin * radius
    T inverse_mass = 0;
    T spin_ease = 0; // 1 / inertia_factor, or 0 if its rotation is fixed
};

/// Bounces two parties along the normal from a to b, with Coulomb friction, and returns the impulse along the normal.
template <Scalar T>
CAROM_INLINE T exchange_impulse(Party<T>& a, Party<T>& b, Vec2<T> normal, T restitution, T friction) {

    // A float normal is not quite of length 1, and on a wall that same error would add up bounce after bounce.
    const auto precise = [](Vec2<T> vector) {
        return Vec2<double>{static_cast<double>(vector.x), static_cast<double>(vector.y)};
    };
    const auto rounded = [](Vec2<double> vector) {
        return Vec2<T>{static_cast<T>(vector.x), static_cast<T>(vector.y)};
    };
    const Vec2<double> axis = precise(normal);
    const double a_ease = static_cast<double>(a.inverse_mass);
    const double b_ease = static_cast<double>(b.inverse_mass);
    const double push =
        mul(greater(dot(precise(a.velocity) - precise(b.velocity), axis), 0), 1 + static_cast<double>(restitution)) /
        mul(a_ease + b_ease, length_squared(axis));
    Vec2<double> impulse = axis * push;
    if (friction > 0) {
        const T a_turns = mul(a.inverse_mass, a.spin_ease);
        const T b_turns = mul(b.inverse_mass, b.spin_ease);
        const T grip = mul(friction, static_cast<T>(push));
        const T slip = cross(normal, a.velocity - b.velocity) + a.rim_speed + b.rim_speed;
        const T drag = clamp(slip / (a.inverse_mass + b.inverse_mass + a_turns + b_turns), -grip, grip);
        impulse += perp(axis) * static_cast<double>(drag);
        a.rim_speed -= mul(a_turns, drag);
        b.rim_speed -= mul(b_turns, drag);
    }
    a.velocity = rounded(precise(a.velocity) - impulse * a_ease);
    b.velocity = rounded(precise(b.velocity) + impulse * b_ease);
    return static_cast<T>(push);
}

} // namespace carom::detail::inline CAROM_ABI
