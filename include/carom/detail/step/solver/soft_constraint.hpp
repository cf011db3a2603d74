// The solver's equations. It is a sequential impulse solver with soft constraints and substeps, as Box2D 3's is, but it
// makes one pass in each substep, and has no pass without the bias.
//
//     h  the length of a substep, dt / substeps         w  an inverse mass
//     b  the bias rate, bias_factor / h                 m  a constraint's effective mass, 1 / (wa + wb)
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
// which at 60 steps a second are 39 Hz and 20. In Box2D's terms s is impulseScale, b is biasRate and massScale is 1.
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
// The warm start applies each constraint's last P, once, before the first substep. Gravity and the same impulses act
// again in every later substep, and together they are just what changed the body's velocity in the substep before. So
// between substeps each body repeats its last change of velocity, and the warm start needs no pass over the
// constraints:
//
//     v <- q - b x;   x <- x + h v;   q <- v + (v - previous v) + b x.
#pragma once

#include <carom/detail/tuning.hpp>

namespace carom::detail::inline CAROM_ABI {

/// b, in 1/s.
template <Scalar T> CAROM_INLINE T bias_rate(T inverse_dt) {
    return mul(tuning::bias_factor<T> * tuning::substeps, inverse_dt);
}

/// One substep of a slice.
struct Substep {
    u32 index;

    [[nodiscard]] bool is_last() const { return index + 1 == tuning::substeps; }

    /// q / v for a wall, which has moved at its own velocity since the slice began: 1 + b h index.
    template <Scalar T> [[nodiscard]] T wall_velocity_scale() const {
        return 1 + mul(tuning::bias_factor<T>, static_cast<T>(index));
    }
};

} // namespace carom::detail::inline CAROM_ABI
