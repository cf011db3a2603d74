// Arithmetic that gives the same bits everywhere: + - * / and the square root, each rounded once.
#pragma once

#include <carom/detail/core/config.hpp>
#include <carom/detail/core/float_flags.hpp>

#include <cstdint>
#include <cstring>
#include <type_traits>

#if !defined(__GNUC__) && !defined(__clang__)
#include <cmath>
#endif

// GCC turns a plain minimum into a branch that physics cannot predict, and a plain square root into a check for errno.
#if defined(__GNUC__) && !defined(__clang__) && defined(__AVX__)
#define CAROM_X86_SCALAR(name, a, b) __asm__("v" name " {%2, %1, %0|%0, %1, %2}" : "=x"(a) : "x"(a), "x"(b))
#elif defined(__GNUC__) && !defined(__clang__) && defined(__SSE2__)
#define CAROM_X86_SCALAR(name, a, b) __asm__(name " {%1, %0|%0, %1}" : "+x"(a) : "x"(b))
#endif

namespace carom::detail {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

/// An index that names nothing.
inline constexpr u32 none = ~u32{0};

template <class T>
concept Scalar = std::is_same_v<T, float> || std::is_same_v<T, double>;

/// A parameter that converts to T instead of deciding it.
template <class T> using Exactly = typename std::type_identity<T>::type;

template <Scalar T> struct Limits {
    static constexpr bool single = std::is_same_v<T, float>;
    static constexpr T range = single ? T(1e9) : T(1e15); // of coordinates, speeds and radii
    static constexpr T least_radius = single ? T(1e-6) : T(1e-12);
    static constexpr T least_mass = T(1e-12);
    static constexpr T most_mass = T(1e12);
    static constexpr T least_inertia = T(1e-18);
    static constexpr T most_impulse = single ? T(1e21) : T(1e27);    // and force: the most mass times the range
    static constexpr T longest_step = 60;                            // s
    static constexpr T shortest_step = single ? T(1e-15) : T(1e-30); // s; a shorter one counts as 0
    static constexpr T epsilon = single ? T(1.1920929e-7) : T(2.220446049250313e-16);
    static constexpr T huge = single ? T(1e18) : T(1e100);   // beyond any coordinate, and its square is finite
    static constexpr T tiny = single ? T(1e-30) : T(1e-200); // above 0, but lost in any sum that matters
};

/// The one multiply. Every product goes through it, so none is fused into a sum.
template <Scalar T> CAROM_ALWAYS_INLINE constexpr T mul(T a, Exactly<T> b) {
    T product = a * b;
    // A Debug build would really call std::is_constant_evaluated.
    if (!__builtin_is_constant_evaluated()) CAROM_KEEP_UNFUSED(product);
    return product;
}
template <Scalar T> CAROM_ALWAYS_INLINE constexpr T mul(T a, Exactly<T> b, Exactly<T> c) { return mul(mul(a, b), c); }
template <Scalar T> CAROM_ALWAYS_INLINE constexpr T square(T a) { return mul(a, a); }
template <Scalar T> CAROM_ALWAYS_INLINE constexpr T half(T a) { return mul(a, T(0.5)); }
template <Scalar T> CAROM_ALWAYS_INLINE constexpr T twice(T a) { return mul(a, T(2)); }

/// Like x86, both return b when the two are equal or either is NaN. windows.h owns the usual names.
template <class T>
requires std::is_arithmetic_v<T> CAROM_ALWAYS_INLINE T lesser(T a, Exactly<T> b) {
#if defined(CAROM_X86_SCALAR)
    if constexpr (std::is_same_v<T, float>) CAROM_X86_SCALAR("minss", a, b);
    if constexpr (std::is_same_v<T, double>) CAROM_X86_SCALAR("minsd", a, b);
    if constexpr (Scalar<T>) return a;
#endif
    return a < b ? a : b;
}
template <class T>
requires std::is_arithmetic_v<T> CAROM_ALWAYS_INLINE T greater(T a, Exactly<T> b) {
#if defined(CAROM_X86_SCALAR)
    if constexpr (std::is_same_v<T, float>) CAROM_X86_SCALAR("maxss", a, b);
    if constexpr (std::is_same_v<T, double>) CAROM_X86_SCALAR("maxsd", a, b);
    if constexpr (Scalar<T>) return a;
#endif
    return a > b ? a : b;
}

/// NaN becomes `low`.
template <class T>
requires std::is_arithmetic_v<T> CAROM_ALWAYS_INLINE T clamp(T value, Exactly<T> low, Exactly<T> high) {
    return lesser(greater(value, low), high);
}
template <Scalar T> CAROM_ALWAYS_INLINE T magnitude(T a) { return greater(a, -a); }

template <Scalar T> CAROM_ALWAYS_INLINE T root(T a) {
#if defined(CAROM_X86_SCALAR)
    if constexpr (std::is_same_v<T, float>) CAROM_X86_SCALAR("sqrtss", a, a);
    if constexpr (std::is_same_v<T, double>) CAROM_X86_SCALAR("sqrtsd", a, a);
    return a;
#elif defined(__GNUC__) || defined(__clang__)
    if constexpr (std::is_same_v<T, float>) return __builtin_sqrtf(a);
    if constexpr (std::is_same_v<T, double>) return __builtin_sqrt(a);
#else
    return std::sqrt(a);
#endif
}

// The scalar twins of the lane operations, so that one formula serves both.
template <class T> CAROM_ALWAYS_INLINE constexpr T select(bool condition, T a, Exactly<T> b) {
    return condition ? a : b;
}
CAROM_ALWAYS_INLINE constexpr bool any(bool condition) { return condition; }

template <Scalar T> using BitsOf = std::conditional_t<std::is_same_v<T, float>, u32, u64>;

template <Scalar T> CAROM_ALWAYS_INLINE BitsOf<T> bits_of(T value) {
    BitsOf<T> bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
#if defined(CAROM_FAST_MATH)
    // Otherwise the optimiser may see a test for NaN in the bits, and drop it.
    const volatile BitsOf<T> opaque = bits;
    bits = opaque;
#endif
    return bits;
}

/// The size of a number as an integer: NaN is above infinity, which is above every finite number.
template <Scalar T> CAROM_ALWAYS_INLINE BitsOf<T> magnitude_bits(T value) {
    return bits_of(value) & (~BitsOf<T>{0} >> 1U);
}

/// These two read the bits, so that they still work under -ffast-math.
template <Scalar T> CAROM_ALWAYS_INLINE bool is_finite(T value) {
    return magnitude_bits(value) < (std::is_same_v<T, float> ? u64{0xff} << 23U : u64{0x7ff} << 52U);
}
template <Scalar T> CAROM_ALWAYS_INLINE bool is_within(T value, Exactly<T> limit) {
    return magnitude_bits(value) <= bits_of(limit);
}

/// The nearest value that a setter would accept, or 0 for NaN and infinity.
template <Scalar T> CAROM_ALWAYS_INLINE T within_range(T value) {
    return is_finite(value) ? clamp(value, -Limits<T>::range, Limits<T>::range) : 0;
}

} // namespace carom::detail
