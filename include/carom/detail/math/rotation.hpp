// Sine and cosine from + - * / alone, since each platform's own differ in the last bit.
#pragma once

#include <carom/vec2.hpp>

#include <cstdint>

namespace carom::detail {

template <Scalar T> inline constexpr T full_turn = T(6.283185307179586);

inline namespace CAROM_ABI {

template <Scalar T> CAROM_NOINLINE Vec2<T> rotation_by_series(T angle) {
    if (!is_finite(angle)) return Vec2<T>{angle, angle} * T(0); // NaN
    // Pi / 2 in three parts, the first two short enough that their multiples are exact.
    constexpr double quarter_turn[] = {1.5707963109016418, 1.5893254712295857e-08, 6.123233995736766e-17};
    const double given = clamp(static_cast<double>(angle), -1e15, 1e15);
    const auto quarters = static_cast<std::int64_t>(mul(given, 0.6366197723675814) + (given < 0 ? -0.5 : 0.5));
    double x = given;
    for (const double part : quarter_turn) x -= mul(static_cast<double>(quarters), part);

    constexpr int terms = Limits<T>::single ? 5 : 9;
    const double x2 = square(x);
    double cosine = 1;
    double sine = 1;
    CAROM_UNROLL
    for (int n = 2 * terms; n > 0; n -= 2) {
        cosine = 1 - mul(cosine, mul(x2, 1.0 / (n * (n - 1))));
        sine = 1 - mul(sine, mul(x2, 1.0 / (n * (n + 1))));
    }
    const Vec2<T> turn{static_cast<T>(cosine), static_cast<T>(mul(sine, x))};
    const auto quadrant = static_cast<u64>(quarters);
    const Vec2<T> odd = (quadrant & 1U) != 0 ? perp(turn) : turn;
    return (quadrant & 2U) != 0 ? -odd : odd;
}

} // namespace CAROM_ABI

/// (cos, sin) of an angle in radians.
template <Scalar T> CAROM_ALWAYS_INLINE Vec2<T> rotation(T angle) {
    return angle == 0 ? Vec2<T>{1, 0} : rotation_by_series(angle);
}

/// Turns a vector by a `rotation`.
template <Scalar T> CAROM_ALWAYS_INLINE Vec2<T> rotate(Vec2<T> vector, Vec2<T> turn) {
    return vector * turn.x + perp(vector) * turn.y;
}

} // namespace carom::detail
