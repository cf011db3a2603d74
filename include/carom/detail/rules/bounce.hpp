// Which hits bounce, and which are too fast for the solver even if they do not. Each rule serves one pair or eight.
// `external_dv` and `contact_dv` are the larger of the pair's, and `radius` is the smaller.
#pragma once

#include <carom/detail/simd/wide.hpp>
#include <carom/detail/tuning.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A rebound slower than this would not outlast a slice against what presses the pair together, so it is no bounce.
template <Scalar T, class Number>
CAROM_INLINE Number rest_speed(const Number& external_dv, const Number& contact_dv, const Number& radius,
                               T inverse_dt) {
    const Number rounding = mul(radius, mul(tuning::touch_tolerance<T>, inverse_dt));
    return external_dv + rounding + mul(greater(contact_dv - external_dv, T(0)), tuning::contact_dv_weight<T>);
}

/// A length. A hit that would sink deeper than this in a slice is an impact even if it does not bounce. The two depths
/// are in radii, for a pair that is free and for one that is in lasting contact.
template <Scalar T, class Number>
CAROM_INLINE Number soft_depth(const Number& contact_dv, const Number& radius,
                               T free_depth = tuning::free_soft_depth<T>,
                               T pressed_depth = tuning::pressed_soft_depth<T>) {
    return mul(radius, select(contact_dv > T(0), Number(pressed_depth), free_depth));
}

} // namespace carom::detail::inline CAROM_ABI
