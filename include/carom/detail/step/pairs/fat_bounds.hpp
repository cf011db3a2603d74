// A sim's fat bounds are a disc that holds it for a slice or more. The listed pairs are those whose fat bounds meet, so
// the lists stay right until some sim escapes from its bounds.
#pragma once

#include <carom/detail/store/sim_lanes.hpp>
#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The lanes of a group in which a disc of radius `reach`, moved by `travel`, does not stay inside its fat bounds.
template <Scalar T>
CAROM_INLINE u32 lanes_escaping(const BodySims<T>& sims, u32 group, const WideVec<T>& position,
                                const WideVec<T>& travel, const Wide<T>& reach) {
    const WideVec<T> from = position - sims.fat_bounds.centers(group * width);
    const Wide<T> room = sims.fat_bounds.radii(group * width) - reach;
    // The square of the room keeps its sign, so that a disc that is too large never fits.
    return all_lanes ^ (greater(length_squared(from), length_squared(from + travel)) <= room * magnitude(room)).bits();
}

/// How fat bounds are fitted in one slice.
template <Scalar T> struct FatBoundsStyle {
    T dt;
    tuning::Fattening<T> fattening;

    /// Turns a sim's own centre and radius into those of its fat bounds, for one sim or for eight.
    template <class Vector, class Number>
    CAROM_INLINE void fatten(Vector& center, Number& radius, const Vector& velocity, const Vector& acceleration) const {
        // The bounds lie round the path of the next `lead` seconds. An acceleration a that acts for t seconds adds
        // a t^2 / 2 to the travel, and a t^2 / 8 to the path's bulge. Bounds for flight are moved by half of the first.
        // Others hold it in any direction, but for one slice only, since the sim may be resting.
        constexpr T travel_and_bulge = T(0.5) + parabola_bulge<T>;
        const T most_time = mul(dt, fattening.slices);
        const T lean = fattening.is_for_flight ? T(0.25) : 0;
        const Number speed = length(velocity);
        const Number pull = taxicab(acceleration);
        const Number mean_speed = speed + mul(pull, mul(twice(lean), most_time));
        const Number lead =
            fattening.slices == 1
                ? Number(dt)
                : clamp(mul(radius, fattening.most_lead) / (mean_speed + Limits<T>::tiny), dt, most_time);
        const Number fall_time2 = square(fattening.is_for_flight ? lead : Number(dt));
        center = center + velocity * mul(lead, T(0.5)) + acceleration * mul(fall_time2, lean);
        radius = mul(radius, 1 + fattening.skin) + mul(speed, mul(lead, T(0.5))) +
                 mul(pull, mul(fall_time2, travel_and_bulge - lean));
    }
};

/// True if a collider can reach a sim's fat bounds within `dt` seconds.
template <Scalar T> CAROM_INLINE bool reaches(const Wall<T>& wall, const Disc<T>& bounds, T dt) {
    if (wall.surrounds(capsule_around(bounds), dt)) return false;
    if (!wall.moves()) return wall.is_within(bounds.center, bounds.radius);
    const Vec2<T> offset = bounds.center - wall.capsule.pivot;
    // However fast an arc turns, it stays on its ring.
    if (wall.is_arc() && wall.ring_separation(offset, bounds.radius).gap > wall.travel(dt, 0)) return false;
    return wall.is_within(bounds.center, bounds.radius + wall.travel(dt, length(offset) + bounds.radius));
}

} // namespace carom::detail::inline CAROM_ABI
