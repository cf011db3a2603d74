// When a circle on a parabola first touches something: its time of impact, by conservative advancement.
//
// Each round moves on to where the path meets the tangent plane at the closest point. A convex shape lies wholly behind
// that plane, so no round overshoots, and near the answer the error squares each time.
#pragma once

#include <carom/detail/shapes/swept_capsule.hpp>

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
    seam,   // this end of the capsule is no obstacle, but its face may be
};

/// A circle and a capsule, both from time 0. `rule(approach, capsule then)` judges each touch.
template <Scalar T, class Rule>
std::optional<Approach<T>> approach_capsule(const Trajectory<T>& trajectory, T radius, const SweptCapsule<T>& capsule,
                                            T horizon, Rule rule) {
    const bool turning = capsule.spin != 0;
    const int most_rounds = turning ? tuning::most_turning_rounds : tuning::most_capsule_rounds;
    const T tolerance = mul(tuning::touch_tolerance<T>, radius);
    const Trajectory<T> relative = trajectory - Trajectory<T>{capsule.origin, capsule.velocity, {}};

    // A turning tangent plane curves the path by at most this much: the Coriolis and centrifugal terms.
    T swerve = 0;
    if (turning) {
        const T speed = length(relative.velocity) + mul(length(trajectory.acceleration), horizon);
        const T arm = length(trajectory.position - capsule.pivot) + mul(speed, horizon);
        swerve = length(trajectory.acceleration) +
                 mul(magnitude(capsule.spin), twice(speed) + mul(magnitude(capsule.spin), arm));
    }

    T delay = 0;
    for (int round = 0;; ++round) {
        const SweptCapsule<T> now = capsule.moves() ? capsule.after(delay) : capsule;
        const Vec2<T> offset = turning ? trajectory.position_at(delay) - now.origin : relative.position_at(delay);
        const Separation<T> apart = now.separation_at(offset, radius);
        const Vec2<T> velocity = trajectory.velocity_at(delay) - now.velocity_at(now.origin + offset);
        const T closing = dot(velocity, apart.normal);
        const T normal_acceleration = turning ? swerve : dot(trajectory.acceleration, apart.normal);
        T next = delay + time_to_close(greater(apart.gap, 0), closing, normal_acceleration);

        const bool touches = apart.gap <= tolerance && (closing > 0 || turning);
        if (touches || next == delay || (round >= most_rounds && !turning)) {
            const Approach<T> approach{delay, apart, closing};
            const Ruling ruling = rule(approach, now);
            if (ruling == Ruling::impact) return approach;
            if (turning) {
                next = delay + time_to_close(mul(tuning::turning_search_step<T>, radius), closing, normal_acceleration);
            } else if (ruling == Ruling::seam) {
                const T side = apart.beyond < 0 ? T(1) : T(-1);
                const T past_the_end =
                    mul(tuning::seam_search_step<T>, radius) + mul(tuning::rounding_error<T>, taxicab(offset));
                next = delay + time_to_close(magnitude(apart.beyond) + past_the_end,
                                             mul(side, dot(velocity, now.direction)),
                                             mul(side, dot(trajectory.acceleration, now.direction)));
            } else {
                return std::nullopt;
            }
        }
        if (!(next <= horizon) || round > most_rounds) return std::nullopt;
        delay = next;
    }
}

} // namespace carom::detail::inline CAROM_ABI
