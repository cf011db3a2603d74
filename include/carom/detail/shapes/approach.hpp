// When a circle on a parabola first touches something: its time of impact, by conservative advancement.
//
// Each round moves on to where the path meets the tangent plane at the closest point. A convex shape lies wholly behind
// that plane, so no round overshoots, and near the answer the error squares each time.
#pragma once

#include <carom/detail/shapes/wall.hpp>

#include <concepts>
#include <optional>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> struct Approach {
    T delay; // s
    Separation<T> separation;
    T closing; // the speed along the normal
};

/// The first root of gap - closing * t - normal_acceleration * t^2 / 2, or `huge`.
template <Scalar T> CAROM_INLINE T time_to_close(T gap, T closing, T normal_acceleration) {
    const T discriminant = square(closing) + mul(twice(normal_acceleration), gap);
    if (discriminant < 0 || (closing <= 0 && normal_acceleration <= 0)) return Limits<T>::huge;
    return closing > 0 ? twice(gap) / (root(discriminant) + closing)
                       : (root(discriminant) - closing) / normal_acceleration;
}

/// A cheap test that lets through every pair of circles that touches, given the trajectory of one seen from the other.
template <Scalar T>
CAROM_INLINE LaneMask<T> may_touch(const WideVec<T>& offset, const WideVec<T>& velocity, const WideVec<T>& acceleration,
                                   const Wide<T>& reach, T horizon) {
    const WideVec<T> chord = (velocity + acceleration * half(horizon)) * horizon;
    const Wide<T> share = clamp(-dot(offset, chord) / (length_squared(chord) + Limits<T>::tiny), T(0), T(1));
    const Wide<T> margin =
        taxicab(acceleration) * mul(square(horizon), parabola_bulge<T>) + taxicab(offset) * tuning::rounding_error<T>;
    return length_squared(offset + chord * share) <= square(reach + margin);
}

/// Two circles whose radii add up to `reach`. A pair that overlaps touches as soon as it closes.
template <Scalar T>
CAROM_INLINE std::optional<Approach<T>> approach_circle(const Trajectory<T>& relative, T reach, T tolerance,
                                                        T horizon) {
    T delay = 0;
    if (relative.acceleration == Vec2<T>{}) {
        const T toward = -dot(relative.position, relative.velocity);
        const T speed2 = length_squared(relative.velocity);
        if (!(toward > 0)) return std::nullopt;
        const T room = mul(speed2, square(reach)) - square(cross(relative.position, relative.velocity));
        if (room < 0) return std::nullopt;
        delay = clamp((toward - root(room)) / speed2, 0, horizon);
    }
    for (int round = 0;; ++round) {
        const Separation<T> apart = separation_of_circles(-relative.position_at(delay), reach);
        const T closing = dot(relative.velocity_at(delay), apart.normal);
        if ((apart.gap <= tolerance && closing > 0) || round == tuning::most_circle_rounds)
            return Approach<T>{delay, apart, closing};
        const T next = delay + time_to_close(greater(apart.gap, 0), closing, dot(relative.acceleration, apart.normal));
        if (!(next <= horizon)) return std::nullopt;
        if (next == delay) return Approach<T>{delay, apart, closing};
        delay = next;
    }
}

/// What the caller of `approach_capsule` makes of a touch.
enum class Ruling {
    impact, // this is the answer
    ignore, // the circle passes through here, or is too slow to matter
    seam,   // this end of the capsule is no obstacle yet, but its face may be, and so may the end once it is deep
};

template <class Rule, class T>
concept TouchRule = requires(Rule rule, const Approach<T>& touch, const Wall<T>& wall) {
    { rule(touch, wall) } -> std::same_as<Ruling>;
};

/// How long a touch at a seam may be left alone: until the circle comes beside the capsule's face, or may be too deep
/// for a seam. `relative` is the circle's trajectory from the touch, seen from the capsule's origin.
template <Scalar T>
CAROM_NOINLINE T time_past_seam(const SweptCapsule<T>& capsule, const Trajectory<T>& relative, T radius,
                                const Approach<T>& touch) {
    const Separation<T>& apart = touch.separation;
    const Vec2<T> toward_face = apart.beyond < 0 ? capsule.direction : -capsule.direction;
    const T past_the_end = lesser(mul(tuning::seam_search_step<T>, radius), half(capsule.high)) +
                           mul(tuning::rounding_error<T>, taxicab(relative.position));
    return lesser(time_to_close(magnitude(apart.beyond) + past_the_end, dot(relative.velocity, toward_face),
                                dot(relative.acceleration, toward_face)),
                  time_to_close(apart.gap + mul(tuning::seam_search_depth<T>, radius), touch.closing,
                                dot(relative.acceleration, apart.normal)));
}

/// A capsule that does not turn. The search ends only at an impact, at a touch that the rule ignores, or once the
/// tangent plane shows that no touch is left before the horizon.
template <Scalar T, TouchRule<T> Rule>
CAROM_INLINE std::optional<Approach<T>> approach_steady_capsule(const Trajectory<T>& trajectory, T radius,
                                                                const Wall<T>& wall, T from, T horizon, Rule rule) {
    const SweptCapsule<T>& capsule = wall.capsule;
    const T tolerance = mul(tuning::touch_tolerance<T>, radius);
    const Trajectory<T> relative = trajectory - Trajectory<T>{capsule.origin, capsule.velocity, {}};
    T delay = from;
    for (int round = 0;; ++round) {
        const Trajectory<T> then = relative.from(delay);
        const Separation<T> apart = capsule.separation_at(then.position, radius);
        const T closing = dot(then.velocity, apart.normal);
        T next = delay + time_to_close(greater(apart.gap, 0), closing, dot(then.acceleration, apart.normal));
        const bool is_last = round == tuning::most_capsule_rounds;
        if ((apart.gap <= tolerance && closing > 0) || next == delay || is_last) {
            const Approach<T> touch{delay, apart, closing};
            const Ruling ruling = wall.moves() ? rule(touch, wall.after(delay)) : rule(touch, wall);
            if (ruling == Ruling::ignore) return std::nullopt;
            if (ruling == Ruling::impact || is_last) return touch;
            next = delay + time_past_seam(capsule, then, radius, touch);
        }
        if (!(next <= horizon)) return std::nullopt;
        delay = next;
    }
}

/// The ring round its pivot that a turning capsule stays in, widened by a circle's radius.
template <Scalar T> struct SweptRing {
    T inner, outer;

    SweptRing(const SweptCapsule<T>& capsule, T radius) {
        const T farthest = greater(length(capsule.end(-1) - capsule.pivot),
                                   capsule.infinite() ? Limits<T>::huge : length(capsule.end(1) - capsule.pivot));
        inner = capsule.separation(capsule.pivot, radius).gap;
        outer = farthest + capsule.radius + radius;
    }

    /// No later than when a centre enters it, given its trajectory as seen from the pivot.
    [[nodiscard]] T time_to_enter(const Trajectory<T>& relative) const {
        const Separation<T> apart = separation_of_circles(-relative.position, T(0));
        if (apart.gap > outer)
            return time_to_close(apart.gap - outer, dot(relative.velocity, apart.normal),
                                 dot(relative.acceleration, apart.normal));
        if (apart.gap >= inner) return 0;
        return time_to_close(inner - apart.gap, length(relative.velocity), length(relative.acceleration));
    }
};

/// Seen from a plane that turns at w about a pivot, a path curves by at most the swerve,
///
///     |a| + w (2 speed + w arm),
///
/// which adds the Coriolis and centrifugal terms. This bounds it for the next `window` seconds.
template <Scalar T> CAROM_INLINE T swerve_of(const Trajectory<T>& from_pivot, T spin, T window) {
    const T acceleration = length(from_pivot.acceleration);
    const T speed = length(from_pivot.velocity) + mul(acceleration, window);
    const T arm = length(from_pivot.position) + mul(speed, window);
    return acceleration + mul(spin, twice(speed) + mul(spin, arm));
}

/// A capsule that turns. Each round bounds the swerve over one radian of turning, so that a far horizon does not make
/// the rounds short.
template <Scalar T, TouchRule<T> Rule>
std::optional<Approach<T>> approach_turning_capsule(const Trajectory<T>& trajectory, T radius,
                                                    const SweptCapsule<T>& capsule, T from, T horizon, Rule rule) {
    const T spin = magnitude(capsule.spin);

    const SweptRing<T> ring(capsule, radius);
    T delay = from;
    for (int round = 0; round <= tuning::most_turning_rounds && delay <= horizon; ++round) {
        const SweptCapsule<T> now = capsule.after(delay);
        const Trajectory<T> then = trajectory.from(delay);
        const Separation<T> apart = now.separation(then.position, radius);
        const T closing = dot(then.velocity - now.velocity_at(then.position), apart.normal);

        const Trajectory<T> from_pivot = then - Trajectory<T>{now.pivot, now.velocity, {}};
        const T swerve = swerve_of(from_pivot, spin, lesser(1 / spin, horizon - delay));
        T advance = time_to_close(greater(apart.gap, 0), closing, swerve);
        if (apart.gap <= mul(tuning::touch_tolerance<T>, radius) || delay + advance == delay) {
            const Approach<T> touch{delay, apart, closing};
            if (rule(touch, Wall<T>{{}, now}) == Ruling::impact) return touch;
            advance = time_to_close(mul(tuning::turning_search_step<T>, radius), closing, swerve);
        }
        advance = greater(lesser(advance, 1 / spin), ring.time_to_enter(from_pivot));
        delay += greater(advance, mul(delay, Limits<T>::epsilon));
    }
    return std::nullopt;
}

/// A circle and a straight wall, both as they are at time 0, searched between the times `from` and `horizon`.
/// `rule(approach, wall then)` judges each touch.
template <Scalar T, TouchRule<T> Rule>
std::optional<Approach<T>> approach_capsule(const Trajectory<T>& trajectory, T radius, const Wall<T>& wall, T horizon,
                                            Rule rule, T from = 0) {
    return wall.capsule.spin != 0 ? approach_turning_capsule(trajectory, radius, wall.capsule, from, horizon, rule)
                                  : approach_steady_capsule(trajectory, radius, wall, from, horizon, rule);
}

} // namespace carom::detail::inline CAROM_ABI
