// The portable back end: one number a register. It moves bytes, which may alias the integers that share a record
// with the numbers.
#pragma once

#include <carom/detail/math/scalar.hpp>

#if defined(CAROM_SIMD_SCALAR)
#include <cstring>

namespace carom::detail::inline CAROM_ABI {

inline constexpr const char* backend_name = "scalar";

template <class T> struct Native {
    using Reg = T;
    using Flags = bool;
    static constexpr u32 lanes = 1;

    CAROM_ALWAYS_INLINE static Reg splat(T a) { return a; }
    CAROM_ALWAYS_INLINE static Reg load(const T* from) {
        T a;
        std::memcpy(&a, from, sizeof a);
        return a;
    }
    CAROM_ALWAYS_INLINE static void store(T* to, Reg a) { std::memcpy(to, &a, sizeof a); }
    CAROM_ALWAYS_INLINE static void store_truncated(u32* to, Reg a) { *to = static_cast<u32>(a); }
    CAROM_ALWAYS_INLINE static Reg add(Reg a, Reg b) { return a + b; }
    CAROM_ALWAYS_INLINE static Reg subtract(Reg a, Reg b) { return a - b; }
    CAROM_ALWAYS_INLINE static Reg multiply(Reg a, Reg b) { return a * b; }
    CAROM_ALWAYS_INLINE static Reg divide(Reg a, Reg b) { return a / b; }
    CAROM_ALWAYS_INLINE static Flags less(Reg a, Reg b) { return a < b; }
    CAROM_ALWAYS_INLINE static Flags at_most(Reg a, Reg b) { return a <= b; }
    CAROM_ALWAYS_INLINE static Flags both(Flags a, Flags b) { return a && b; }
    CAROM_ALWAYS_INLINE static Flags either(Flags a, Flags b) { return a || b; }
    CAROM_ALWAYS_INLINE static Flags without(Flags a, Flags b) { return a && !b; }
    CAROM_ALWAYS_INLINE static Reg keep(Flags flags, Reg a) { return flags ? a : 0; }
    CAROM_ALWAYS_INLINE static Reg select(Flags flags, Reg a, Reg b) { return flags ? a : b; }
    CAROM_ALWAYS_INLINE static Reg lesser(Reg a, Reg b) { return detail::lesser(a, b); }
    CAROM_ALWAYS_INLINE static Reg greater(Reg a, Reg b) { return detail::greater(a, b); }
    CAROM_ALWAYS_INLINE static Reg root(Reg a) { return detail::root(a); }
    CAROM_ALWAYS_INLINE static u32 to_bits(Flags flags) { return flags ? 1 : 0; }
    CAROM_ALWAYS_INLINE static Flags from_bits(u32 bits) { return (bits & 1U) != 0; }

    CAROM_ALWAYS_INLINE static u32 equal_bits(Reg a, Reg b) { return to_bits(a == b); }
    CAROM_ALWAYS_INLINE static void load_quads(T* const* at, u32 skip, Reg& a, Reg& b, Reg& c, Reg& d) {
        a = load(*at + skip), b = load(*at + skip + 1), c = load(*at + skip + 2), d = load(*at + skip + 3);
    }
    CAROM_ALWAYS_INLINE static void store_quads(T* const* at, u32 skip, Reg a, Reg b, Reg c, Reg d) {
        store(*at + skip, a), store(*at + skip + 1, b), store(*at + skip + 2, c), store(*at + skip + 3, d);
    }
};

} // namespace carom::detail::inline CAROM_ABI
#endif
