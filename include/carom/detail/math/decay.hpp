// The exponential and its integrals from + - * / alone, for one number or for eight.
#pragma once

#include <carom/detail/simd/wide.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The effects of damping over a time span, where x = damping * span. All stay accurate as x goes to 0.
template <class Number> struct Decay {
    Number left;   // exp(-x): the share of speed that is left
    Number mean;   // (1 - left) / x: its mean over the span
    Number second; // (1 - mean) / x: the distance that a steady push gives, over push * span^2
};

template <Scalar T, class Number> CAROM_INLINE Decay<Number> decay(Number x) {
    constexpr T series_reach = T(0.25);
    Number doublings = T(0);
    while (any(x > series_reach)) {
        const auto large = x > series_reach;
        doublings = doublings + select(large, Number(T(1)), T(0));
        x = select(large, mul(x, T(0.5)), x);
    }

    constexpr int last_term = Limits<T>::single ? 7 : 13;
    Number series = T(1);
    CAROM_UNROLL
    for (int n = last_term; n > 2; --n) series = Number(T(1)) - mul(mul(x, T(1) / static_cast<T>(n)), series);
    Decay<Number> result;
    result.second = mul(series, T(0.5));
    result.mean = Number(T(1)) - mul(x, result.second);
    result.left = Number(T(1)) - mul(x, result.mean);

    for (; any(doublings > T(0)); doublings = doublings - T(1)) {
        const auto again = doublings > T(0);
        result.second = select(again, mul(result.second, T(0.5)) + mul(square(result.mean), T(0.25)), result.second);
        result.mean = select(again, mul(result.mean, mul(result.left + T(1), T(0.5))), result.mean);
        result.left = select(again, square(result.left), result.left);
    }
    return result;
}

} // namespace carom::detail::inline CAROM_ABI
