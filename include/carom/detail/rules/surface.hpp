// What a surface does to a circle that touches it. The step, the casts, `each_contact`
// and `collide` all ask `surface_verdict`, and differ only in what they know of the circle's past.
#pragma once

#include <carom/detail/shapes/approach.hpp>

#include <concepts>

namespace carom::detail::inline CAROM_ABI {

enum class Verdict : u8 {
    solid,    // the circle bounces off it or rests on it
    passes,   // the circle goes through, and nothing is reported
    consumed, // the touch is a Hit, and ends whichever of the two is a projectile
};

/// What the verdict depends on, apart from where the circle is.
struct Surface {
    bool one_way = false;
    bool projectile = false; // either the circle or the surface is one
};

/// How a circle stands to a one-way line.
template <Scalar T> struct Clearance {
    Vec2<T> direction; // of the line, whose front is on its left
    Vec2<T> normal;    // from the circle to the line
    bool cleared;      // the circle has been wholly clear of the front since it was last behind the line
};

/// `clearance()` gives a Clearance, and is called only for a one-way line.
template <std::invocable GetClearance>
CAROM_INLINE Verdict surface_verdict(Surface surface, const GetClearance& clearance) {
    if (surface.one_way) [[unlikely]] {
        const auto circle = clearance();
        const bool behind = cross(circle.direction, circle.normal) >= 0;
        if (behind || !circle.cleared) return Verdict::passes;
    }
    return surface.projectile ? Verdict::consumed : Verdict::solid;
}

// Two ways to tell `Clearance::cleared` with no memory of earlier steps. The step adds its memory in
// step/narrow/one_way.hpp.

/// For a straight path: true if it starts clear of the line's front.
template <Scalar T> bool starts_clear(const SweptCapsule<T>& line, Vec2<T> start, T radius) {
    const T height = cross(line.direction, start - line.origin);
    return !(height < line.radius + mul(1 - tuning::clearance_slop<T>, radius));
}

/// When a parabola that is on its way through a line from behind will have cleared its front. `huge` if it never will,
/// or if it is clear already.
template <Scalar T> T time_to_clear(const SweptCapsule<T>& line, const Trajectory<T>& trajectory, T radius) {
    const T height = cross(line.direction, trajectory.position - line.origin);
    const T missing = line.radius + mul(1 - half(tuning::clearance_slop<T>), radius) - height;
    if (missing <= 0) return Limits<T>::huge;
    return time_to_close(missing, cross(line.direction, trajectory.velocity - line.velocity_at(trajectory.position)),
                         cross(line.direction, trajectory.acceleration));
}

/// For a parabola at a touch: true if the circle is clear of the line's front, or is coming down on an end of the line
/// from where it was clear.
template <Scalar T>
bool comes_from_clear(const SweptCapsule<T>& line, const Trajectory<T>& trajectory, T radius,
                      const Separation<T>& apart) {
    const T slop = mul(tuning::clearance_slop<T>, radius);
    const T height = cross(line.direction, trajectory.position - line.origin);
    const T missing = line.radius + radius - slop - height;
    const Vec2<T> velocity = trajectory.velocity - line.velocity_at(trajectory.position);
    const T sinking = -cross(line.direction, velocity);
    if (missing <= 0) return sinking >= 0 || apart.gap >= 0; // one that is still on its way out has not touched it
    if (height <= 0 || apart.gap < -slop) return false;
    // One that runs level with the line, as on a floor under a low ledge, has not come down.
    if (sinking <= mul(tuning::parallel_slop<T>, magnitude(dot(line.direction, velocity)))) return false;
    // It was `missing` higher if its speed is at least what a fall from there gives: v^2 >= 2 a missing.
    return square(sinking) >= -mul(twice(missing), cross(line.direction, trajectory.acceleration));
}

} // namespace carom::detail::inline CAROM_ABI
