// The two-dimensional vector.
#pragma once

#include <carom/detail/math/scalar.hpp>
#include <carom/fwd.hpp>

#include <type_traits>

namespace carom {

/// A point or a direction. Its products are never fused, so game code that uses it gives the same bits everywhere.
template <class T> struct Vec2 {
    static_assert(detail::Scalar<T>, "carom works in float or double");

    T x = 0;
    T y = 0;

    /// The same vector as any other type with members x and y, such as glm::vec2 or SDL_FPoint.
    template <class U> [[nodiscard]] CAROM_ABI_TAG constexpr U as() const {
        if constexpr (std::is_default_constructible_v<U>) {
            U other{};
            other.x = static_cast<decltype(other.x)>(x);
            other.y = static_cast<decltype(other.y)>(y);
            return other;
        } else {
            return U{static_cast<decltype(U::x)>(x), static_cast<decltype(U::y)>(y)};
        }
    }

    CAROM_ALWAYS_INLINE friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    CAROM_ALWAYS_INLINE friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    CAROM_ALWAYS_INLINE friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
    CAROM_ALWAYS_INLINE friend constexpr Vec2 operator*(Vec2 a, T scale) {
        return {detail::mul(a.x, scale), detail::mul(a.y, scale)};
    }
    CAROM_ALWAYS_INLINE friend constexpr Vec2 operator*(T scale, Vec2 a) { return a * scale; }
    CAROM_ALWAYS_INLINE friend constexpr Vec2 operator/(Vec2 a, T divisor) { return {a.x / divisor, a.y / divisor}; }
    CAROM_ALWAYS_INLINE friend constexpr bool operator==(Vec2 a, Vec2 b) { return a.x == b.x && a.y == b.y; }

    CAROM_ALWAYS_INLINE constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
    CAROM_ALWAYS_INLINE constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
    CAROM_ALWAYS_INLINE constexpr Vec2& operator*=(T scale) { return *this = *this * scale; }
    CAROM_ALWAYS_INLINE constexpr Vec2& operator/=(T divisor) { return *this = *this / divisor; }
};

/// `Vec2{1, 2}` holds floats, and `Vec2{1.0, 2.0}` doubles.
template <class X, class Y>
Vec2(X, Y) -> Vec2<std::conditional_t<std::is_same_v<std::common_type_t<X, Y>, double>, double, float>>;

/// Reads any type with members x and y. The result holds doubles if they are doubles or if T says so, else floats.
template <class T = void, class U>
requires requires(const U& other) {
    other.x;
    other.y;
}
[[nodiscard]] CAROM_ABI_TAG constexpr auto vec2(const U& other) {
    using Natural = std::conditional_t<std::is_same_v<std::remove_cvref_t<decltype(other.x)>, double>, double, float>;
    using Result = std::conditional_t<std::is_void_v<T>, Natural, T>;
    return Vec2<Result>{static_cast<Result>(other.x), static_cast<Result>(other.y)};
}

/// |a| |b| times the cosine of the angle between them.
template <class T> [[nodiscard]] CAROM_ALWAYS_INLINE constexpr T dot(Vec2<T> a, detail::Exactly<Vec2<T>> b) {
    return detail::mul(a.x, b.x) + detail::mul(a.y, b.y);
}

/// |a| |b| times the sine of the angle from a to b: positive when b lies on the side of `perp(a)`.
template <class T> [[nodiscard]] CAROM_ALWAYS_INLINE constexpr T cross(Vec2<T> a, detail::Exactly<Vec2<T>> b) {
    return detail::mul(a.x, b.y) - detail::mul(a.y, b.x);
}

/// A quarter turn from +x toward +y.
template <class T> [[nodiscard]] CAROM_ALWAYS_INLINE constexpr Vec2<T> perp(Vec2<T> a) { return {-a.y, a.x}; }

/// Cheaper than `length`, for comparing distances.
template <class T> [[nodiscard]] CAROM_ALWAYS_INLINE constexpr T length_squared(Vec2<T> a) { return dot(a, a); }

/// The Euclidean length.
template <class T> [[nodiscard]] CAROM_ALWAYS_INLINE T length(Vec2<T> a) { return detail::root(dot(a, a)); }

#if defined(CAROM_COMPILED)
namespace detail {
/// An optimised `normalized`, for a Debug game that steers every body on every frame.
template <class T> Vec2<T> normalized_in_library(Vec2<T> a);
} // namespace detail
#endif

/// The same direction at length 1. Zero gives zero.
template <class T> [[nodiscard]] CAROM_ALWAYS_INLINE Vec2<T> normalized(Vec2<T> a) {
#if defined(CAROM_OPAQUE_WORLD) && !defined(CAROM_OPTIMISED)
    return detail::normalized_in_library(a);
#else
    // Scaling first keeps the squares of a very short or very long vector in range. It is written in numbers, since a
    // Debug build copies each vector that it passes.
    const T longest = detail::greater(detail::magnitude(a.x), detail::magnitude(a.y));
    if (longest == 0) return {};
    const T x = a.x / longest;
    const T y = a.y / longest;
    const T size = detail::root(detail::mul(x, x) + detail::mul(y, y));
    return {x / size, y / size};
#endif
}

} // namespace carom
