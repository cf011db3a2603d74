// The impulses of one impact.
#pragma once

#include <carom/detail/math/precise.hpp>
#include <carom/detail/shapes/bounds.hpp>
#include <carom/settings.hpp>

namespace carom::detail::inline CAROM_ABI {

template <class Number> CAROM_INLINE Number mix(Mix rule, const Number& a, const Number& b) {
    if (rule == Mix::minimum) return lesser(a, b);
    return rule == Mix::maximum ? greater(a, b) : mul(a, b);
}

/// One side of an impact. A wall is the velocity of its surface and nothing else.
template <Scalar T> struct ImpactBody {
    Vec2<T> velocity{};
    T rim_speed = 0; // spin * radius
    T inverse_mass = 0;
    T inverse_inertia_factor = 0; // mass * radius^2 / inertia, or 0 if its rotation is fixed
};

/// By how much a bounce lowers the speed at which two bodies close.
template <Scalar T> CAROM_INLINE double bounce_change(double closing, T restitution, T kick) {
    return greater(greater(mul(closing, 1 + precise(restitution)), closing) + precise(kick), 0);
}

/// Bounces two bodies along the normal n from a to b, with Coulomb friction, and returns the normal impulse. With w for
/// an inverse mass, k for an inverse inertia factor, u for a rim speed and v = va - vb:
///
///     normal impulse  = max(v . n + restitution * max(v . n, 0) + kick, 0) / (wa + wb)
///     tangent impulse = clamp((n x v + ua + ub) / (wa + wb + wa ka + wb kb), +-friction * normal impulse)
template <Scalar T>
CAROM_INLINE T exchange_impulse(ImpactBody<T>& a, ImpactBody<T>& b, Vec2<T> normal, T restitution, T friction,
                                T kick = 0) {
    // A float normal is not quite of length 1, and on a wall that same error would add up bounce after bounce. So the
    // impulse is worked out in double, and divided by the normal's true length.
    const Vec2<double> axis = precise(normal);
    const double a_inverse_mass = static_cast<double>(a.inverse_mass);
    const double b_inverse_mass = static_cast<double>(b.inverse_mass);
    const double change = bounce_change(dot(precise(a.velocity) - precise(b.velocity), axis), restitution, kick);
    const double normal_impulse = change / mul(a_inverse_mass + b_inverse_mass, length_squared(axis));
    Vec2<double> impulse = axis * normal_impulse;
    if (friction > 0) {
        const T a_turns = mul(a.inverse_mass, a.inverse_inertia_factor);
        const T b_turns = mul(b.inverse_mass, b.inverse_inertia_factor);
        const T friction_limit = mul(friction, static_cast<T>(normal_impulse));
        const T slip = cross(normal, a.velocity - b.velocity) + a.rim_speed + b.rim_speed;
        const T tangent_impulse =
            clamp(slip / (a.inverse_mass + b.inverse_mass + a_turns + b_turns), -friction_limit, friction_limit);
        impulse += perp(axis) * static_cast<double>(tangent_impulse);
        a.rim_speed -= mul(a_turns, tangent_impulse);
        b.rim_speed -= mul(b_turns, tangent_impulse);
    }
    a.velocity = rounded<T>(precise(a.velocity) - impulse * a_inverse_mass);
    b.velocity = rounded<T>(precise(b.velocity) + impulse * b_inverse_mass);
    return static_cast<T>(normal_impulse);
}

} // namespace carom::detail::inline CAROM_ABI
