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
    const Vec2<T> relative = a.velocity - b.velocity;
    const T ease = a.inverse_mass + b.inverse_mass;
    const T push = mul(greater(dot(relative, normal), 0), 1 + restitution) / ease;
    Vec2<T> impulse = normal * push;
    if (friction > 0) {
        const T a_turns = mul(a.inverse_mass, a.spin_ease);
        const T b_turns = mul(b.inverse_mass, b.spin_ease);
        const T grip = mul(friction, push);
        const T slip = cross(normal, relative) + a.rim_speed + b.rim_speed;
        const T drag = clamp(slip / (ease + a_turns + b_turns), -grip, grip);
        impulse += perp(normal) * drag;
        a.rim_speed -= mul(a_turns, drag);
        b.rim_speed -= mul(b_turns, drag);
    }
    a.velocity -= impulse * a.inverse_mass;
    b.velocity += impulse * b.inverse_mass;
    return push;
}

} // namespace carom::detail::inline CAROM_ABI
