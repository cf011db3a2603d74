// The solver's equations. It is a sequential impulse solver with soft constraints and substeps, as Box2D 3's is, but it
// makes one pass in each substep, and has no pass without the bias.
//
//     h  the length of a substep, dt / substeps         w  an inverse mass
//     b  the bias rate, bias_factor / h                 m  a constraint's effective mass, 1 / (wa + wb)
//     s  the softness                                   P  a constraint's impulse in one substep
//
// A contact with separation C, negative in overlap, and parting speed C' pushes with
//
//     P <- max(0, (1 - s) P - m (C' + b C)).
//
// At rest C' is 0 and P no longer changes, so the overlap is s P / (m b). It grows with the force, as a spring's does.
//
// Within a slice a constraint keeps its direction n, so with x for a body's displacement so far,
//
//     C' + b C = n . (vb - va) + b (C0 + n . (xb - xa)) = n . (qb - qa) + b C0,   where q = v + b x.
//
// q is the body's biased velocity, and b C0 is the constraint's bias, a constant. So a pass reads one record of each
// body, and never a position. An impulse changes q just as it changes v.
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
    template <Scalar T> [[nodiscard]] T kinematic_bias() const {
        return 1 + mul(tuning::bias_factor<T>, static_cast<T>(index));
    }
};

} // namespace carom::detail::inline CAROM_ABI
