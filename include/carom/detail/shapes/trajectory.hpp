// The one kind of path that a body follows between two impacts.
#pragma once

#include <carom/detail/shapes/bounds.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A parabola strays from its chord, the straight line between its ends, by at most this times |a| span^2.
template <Scalar T> inline constexpr T parabola_bulge = T(1) / 8;

/// A parabola, with time counted from its start: x(t) = position + velocity * t + acceleration * t^2 / 2.
template <Scalar T> struct Trajectory {
    Vec2<T> position, velocity, acceleration;

    [[nodiscard]] CAROM_INLINE Vec2<T> position_at(T time) const {
        return position + (velocity + acceleration * half(time)) * time;
    }
    [[nodiscard]] CAROM_INLINE Vec2<T> velocity_at(T time) const { return velocity + acceleration * time; }
    [[nodiscard]] CAROM_INLINE Trajectory from(T time) const {
        return {position_at(time), velocity_at(time), acceleration};
    }
    /// How far it strays from its chord, at most.
    [[nodiscard]] CAROM_INLINE T bulge(T span) const {
        return mul(taxicab(acceleration), square(span), parabola_bulge<T>);
    }
    /// What a circle sweeps on it.
    [[nodiscard]] CAROM_INLINE Capsule<T> swept(T radius, T span) const {
        return {position, position_at(span), radius + bulge(span)};
    }
    CAROM_INLINE friend Trajectory operator-(const Trajectory& a, const Trajectory& b) {
        return {a.position - b.position, a.velocity - b.velocity, a.acceleration - b.acceleration};
    }
};

} // namespace carom::detail::inline CAROM_ABI
