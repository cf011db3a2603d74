// Which hits are exact impacts, and which are left to the contact solver. One rule serves single pairs and lanes.
#pragma once

#include <carom/detail/simd/wide.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A rebound slower than this would not outlast a step against what presses the pair, so it is no bounce. Without the
/// load in it, a pile under fire boils.
template <Scalar T, class Number>
CAROM_INLINE Number rest_speed(const Number& fall, const Number& load, const Number& radius, T per_second) {
    return fall + mul(radius, mul(Limits<T>::touch, per_second)) + mul(greater(load - fall, T(0)), T(2));
}

/// A hit that would sink deeper than this in a step is an impact even if it does not bounce.
template <Scalar T, class Number> CAROM_INLINE Number soft_depth(const Number& load, const Number& radius) {
    return mul(radius, select(load > T(0), Number(T(0.5)), T(0.1)));
}

/// However hard it is pressed, a circle sinks no deeper than this share of its radius into a wall.
template <Scalar T> inline constexpr T fence_depth = T(0.5);

/// Overlap under this share of the radius is left alone.
template <Scalar T> inline constexpr T overlap_slop = T(0.0005);

} // namespace carom::detail::inline CAROM_ABI
