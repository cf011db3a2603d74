// When a circle on a parabola first touches the face of an arc. Its round ends are capsules of their own.
//
// A touch needs the circle both on the ring and within the span. Each round moves on to no later than when the one that
// is missing may come true, so none overshoots.
#pragma once

#include <carom/detail/core/function_ref.hpp>
#include <carom/detail/shapes/approach.hpp>

namespace carom::detail::inline CAROM_ABI {

/// No later than when a circle closes `gap` on the ring. `relative` is its trajectory from now, seen from the centre.
///
/// Outside, the ring lies behind its tangent plane. Inside it does not, but with p for the offset and d for |p|, the
/// second derivative of d^2 / 2 is v . v + p . a. That is convex in time, so its values now and at the horizon bound
/// it.
template <Scalar T>
CAROM_INLINE T time_to_ring(const Trajectory<T>& relative, const Separation<T>& apart, T gap, T horizon) {
    const T closing = dot(relative.velocity, apart.normal);
    const T distance = dot(relative.position, apart.normal); // negative outside
    if (distance < 0) return time_to_close(gap, closing, dot(relative.acceleration, apart.normal));
    const auto bend = [](const Trajectory<T>& at) {
        return length_squared(at.velocity) + dot(at.position, at.acceleration);
    };
    return time_to_close(mul(gap, distance + half(gap)), mul(closing, distance),
                         greater(bend(relative), bend(relative.from(horizon))));
}

/// For a centre outside the span: no later than when it is `margin` inside. It must cross the ray through one of the
/// two ends, and a ray lies behind its tangent plane.
template <Scalar T> T time_to_span(const Wall<T>& arc, const Trajectory<T>& relative, T margin, T horizon) {
    const T spin = magnitude(arc.capsule.spin);
    T time = spin != 0 ? 1 / spin : Limits<T>::huge;
    const T swerve = swerve_of(relative, spin, lesser(time, horizon));
    const Vec2<T> velocity = relative.velocity - perp(relative.position) * arc.capsule.spin;
    for (const T side : {T(-1), T(1)}) {
        const SweptCapsule<T> ray{.direction = arc.toward_end(side), .high = Limits<T>::huge};
        Separation<T> apart = ray.separation_at(relative.position, 0);
        // Rounding can put a centre that is on the ray on its far side, from where entering would look like leaving.
        if (apart.beyond == 0 && apart.gap < half(margin)) apart.normal = perp(ray.direction) * -side;
        time = lesser(time, time_to_close(apart.gap + margin, dot(velocity, apart.normal),
                                          spin != 0 ? swerve : dot(relative.acceleration, apart.normal)));
    }
    return time;
}

/// A face is concave from inside, so unlike a capsule it may be touched again after a touch that is ignored. The search
/// then goes on from where the circle may be a little deeper.
template <Scalar T>
CAROM_NOINLINE std::optional<Approach<T>>
approach_arc(const Trajectory<T>& trajectory, T radius, const Wall<T>& arc, T from, T horizon,
             FunctionRef<Ruling(const Approach<Exactly<T>>&, const Wall<Exactly<T>>&)> rule) {
    const T rounding = mul(Limits<T>::epsilon, arc.bend.radius);
    const T tolerance = greater(mul(tuning::touch_tolerance<T>, radius), rounding);
    const bool span_turns = arc.capsule.spin != 0 && !arc.bend.is_closed();
    const Trajectory<T> relative = trajectory - Trajectory<T>{arc.capsule.origin, arc.capsule.velocity, {}};
    T delay = from;
    for (int round = 0; delay <= horizon; ++round) {
        const Trajectory<T> then = relative.from(delay);
        const Separation<T> apart = arc.ring_separation(then.position, radius);
        const T left = horizon - delay;
        T advance = time_to_ring(then, apart, greater(apart.gap, tolerance), left);
        const bool is_last = round == tuning::most_arc_rounds;
        if (apart.gap <= tolerance || delay + advance == delay || is_last) {
            const Wall<T> now = span_turns ? arc.after(delay) : arc;
            const Approach<T> touch{delay, apart, dot(then.velocity, apart.normal)};
            if (now.past_end(then.position) > 0) {
                if (is_last) return std::nullopt;
                advance = time_to_span(now, then, mul(tuning::arc_entry_step<T>, radius) + twice(rounding), left);
            } else if (touch.closing >= 0 || is_last) {
                if (rule(touch, span_turns ? now : arc.after(delay)) == Ruling::impact) return touch;
                if (is_last) return touch;
                // A circle that was put deep in the arc must not get to its middle unseen.
                const T to_middle = apart.gap + radius + arc.capsule.radius;
                const T deeper =
                    clamp(half(to_middle), tolerance, greater(mul(tuning::turning_search_step<T>, radius), tolerance));
                advance = time_to_ring(then, apart, deeper, left);
            } else if (apart.gap < -tolerance) {
                // It is on its way out of an overlap, and may come clear before it is back at this depth.
                advance = lesser(advance, (apart.gap - tolerance) / touch.closing);
            }
        }
        delay += greater(advance, mul(delay, Limits<T>::epsilon));
    }
    return std::nullopt;
}

/// `approach_capsule` for a wall of any shape.
template <Scalar T, TouchRule<T> Rule>
CAROM_INLINE std::optional<Approach<T>> approach_wall(const Trajectory<T>& trajectory, T radius, const Wall<T>& wall,
                                                      T horizon, const Rule& rule, T from = 0) {
    if (wall.is_arc()) [[unlikely]]
        return approach_arc<T>(trajectory, radius, wall, from, horizon, rule);
    return approach_capsule(trajectory, radius, wall, horizon, rule, from);
}

} // namespace carom::detail::inline CAROM_ABI
