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

    // The series of `second` is the sum of (-x)^n / (n + 2)!. Taking its terms in pairs halves the chain of dependence.
    constexpr int pairs = Limits<T>::single ? 3 : 6;
    constexpr double inverse_factorials[] = {1 / 2.0,       1 / 6.0,        1 / 24.0,        1 / 120.0,
                                             1 / 720.0,     1 / 5040.0,     1 / 40320.0,     1 / 362880.0,
                                             1 / 3628800.0, 1 / 39916800.0, 1 / 479001600.0, 1 / 6227020800.0};
    const auto pair = [&](int n) CAROM_INLINE_LAMBDA {
        return Number(T(inverse_factorials[2 * n])) - mul(x, T(inverse_factorials[2 * n + 1]));
    };
    Decay<Number> result;
    result.second = pair(pairs - 1);
    CAROM_UNROLL
    for (int n = pairs - 2; n >= 0; --n) result.second = pair(n) + mul(square(x), result.second);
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
