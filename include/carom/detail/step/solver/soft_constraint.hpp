// The solver's equations. It is a sequential impulse solver with soft constraints and substeps, as Box2D 3's is, but it
// makes one pass in each substep, and has no pass without the bias.
//
//     h  the length of a substep, dt / substeps         w  an inverse mass
//     b  the bias rate, in 1/s                          m  a constraint's effective mass, 1 / (wa + wb)
//     s  the softness                                   P  a constraint's impulse in one substep
//
// A contact with separation C, negative in overlap, and parting speed C' stands for a spring and a damper. Its impulse
// in a substep should be
//
//     P = -(m / s) (C' + b C).
//
// A change dP changes C' by dP / m, so solving that exactly gives P <- (P - m (C' + b C)) / (1 + s). The solver uses an
// update with the same fixed point, which differs only by terms of the size of s, and which never pulls:
//
//     P <- max(0, (1 - s) P - m (C' + b C)).
//
// At rest C' is 0, so the overlap is s P / (m b). The spring has
//
//     omega^2 = b / (s h)   and   damping ratio = 1 / (2 s h omega),
//
// which in the first tier are 39 Hz and 20. In Box2D's terms s is impulseScale, b is biasRate and massScale is 1.
//
// A tier fixes b and the product s h, so its spring and damper are the same whatever the length of the slice. A short
// slice has short substeps, and so a large s. Past 1 the update would overshoot, so it is then divided by s.
//
// One pass carries a force about one ball further, so only more passes can make a pile stiffer. That is all that a
// higher tier is: n times the substeps give up to n^2 times the stiffness.
//
// Within a slice a contact keeps its direction n, so with x for a body's displacement so far,
//
//     C' + b C = n . (vb - va) + b (C0 + n . (xb - xa)) = n . (qb - qa) + b C0,   where q = v + b x.
//
// q is the body's biased velocity, and b C0 is the constraint's bias, a constant. So a pass reads one record of each
// body, and never a position. An impulse changes q just as it changes v.
//
// A contact departs from b C0 in two ways. With a gap its bias is C0 / dt, so that it acts when the pair is closing at
// about the speed that would use up the gap in the slice. In an overlap, C0 is capped by what the contact's last
// impulse explains, and the rest of the overlap is moved out with no velocity.
//
// The warm start applies each constraint's last force times h, once, before the first substep. Gravity and the same
// impulses act again in every later substep, and together they are just what changed the body's velocity in the substep
// before. So between substeps each body repeats its last change of velocity, and the warm start needs no pass over the
// constraints:
//
//     v <- q - b x;   x <- x + h v;   q <- v + (v - previous v) + b x.
#pragma once

#include <carom/detail/tuning.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The constants of one tier in one slice.
template <Scalar T> struct SoftStep {
    u32 substeps;
    T h, inverse_h;
    T bias_rate;   // b
    T bias_factor; // b h
    T softness;    // s, or 1 if that is less
    T relaxation;  // the share of the update that is applied: 1, or 1 / s if that is less

    /// For a tier that takes `frame_substeps` in a frame, in a slice of `dt` seconds.
    static SoftStep of(u32 frame_substeps, T dt) {
        const T rate = mul(static_cast<T>(frame_substeps), tuning::frame_rate<T>); // substeps a second
        const u32 count =
            greater(static_cast<u32>(mul(rate, dt) + (1 - tuning::substep_slack<T>)), tuning::least_substeps);
        const T length = dt / static_cast<T>(count);
        const T b = lesser(mul(tuning::bias_factor<T>, rate), tuning::most_bias_rate<T>);
        const T s = tuning::softness<T> / mul(rate, length);
        return {count, length, 1 / length, b, mul(b, length), lesser(s, 1), lesser(1 / s, 1)};
    }

    /// The most overlap, as a negative gap, that a contact's spring acts on, over the speed P / m of its impulse.
    [[nodiscard]] CAROM_INLINE T gap_per_speed() const {
        return mul(-tuning::spring_headroom<T>, softness) / mul(bias_rate, relaxation);
    }

    /// The bias of a speculative contact, over its gap. It may close its whole gap in the slice. The b x in q holds it
    /// back by half of b C0 on average, which matters only in a firm tier.
    [[nodiscard]] CAROM_INLINE T gap_rate(bool is_firm, T inverse_dt) const {
        return is_firm ? inverse_dt + half(bias_rate) : inverse_dt;
    }

    /// q / v for a wall, which has moved at its own velocity since the slice began: 1 + b h substep.
    [[nodiscard]] CAROM_INLINE T wall_velocity_scale(u32 substep) const {
        return 1 + mul(bias_factor, static_cast<T>(substep));
    }
};

/// The islands that are solved together, with the same substeps. Every tier but the first is firm.
template <Scalar T> struct Tier {
    u32 index = 0;
    const u8* of_slot = nullptr; // the tier of each sim in this slice; null if all are in the first
    SoftStep<T> soft{};

    [[nodiscard]] bool is_firm() const { return index > 0; }
    [[nodiscard]] CAROM_INLINE bool holds(u32 slot) const { return of_slot == nullptr || of_slot[slot] == index; }

    /// True if a constraint between two sims is this tier's. A sim that nothing can push counts as in the first.
    [[nodiscard]] CAROM_INLINE bool holds(u32 a, u32 b) const {
        return of_slot == nullptr || greater(of_slot[a], of_slot[b]) == index;
    }
};

} // namespace carom::detail::inline CAROM_ABI
