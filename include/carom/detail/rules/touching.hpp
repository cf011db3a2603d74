// When two solids are in touch. Each rule serves one pair or eight, and `radius` is the smaller circle's.
#pragma once

#include <carom/detail/simd/wide.hpp>
#include <carom/detail/tuning.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A pair that has met stays in touch while this holds.
template <Scalar T, class Number> CAROM_INLINE auto is_close(const Number& gap, const Number& radius) {
    return gap <= mul(radius, tuning::contact_margin<T>);
}

/// True if a pair overlaps, or lies together with no gap. `travel` is how far it closes in a slice. A pair with no gap
/// that is moving is left out, since it has just bounced or is about to.
template <Scalar T, class Number>
CAROM_INLINE auto meets(const Number& gap, const Number& radius, const Number& travel) {
    const Number tolerance = mul(radius, tuning::touch_tolerance<T>);
    return gap <= select(magnitude(travel) <= tolerance, tolerance, mul(radius, -tuning::overlap_slop<T>));
}

} // namespace carom::detail::inline CAROM_ABI
