// The SSE2 back end: four floats or two doubles a register.
#pragma once

#include <carom/detail/math/scalar.hpp>

#if defined(CAROM_SIMD_SSE2)
#include <emmintrin.h>

namespace carom::detail::inline CAROM_ABI {

inline constexpr const char* backend_name = "sse2";

template <class T> struct Native;

template <> struct Native<float> {
    using Reg = __m128;
    using Flags = __m128;
    static constexpr u32 lanes = 4;

    CAROM_ALWAYS_INLINE static Reg splat(float a) { return _mm_set1_ps(a); }
    CAROM_ALWAYS_INLINE static Reg load(const float* from) { return _mm_loadu_ps(from); }
    CAROM_ALWAYS_INLINE static void store(float* to, Reg a) { _mm_storeu_ps(to, a); }
    CAROM_ALWAYS_INLINE static void store_truncated(u32* to, Reg a) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm_cvttps_epi32(a));
    }
    CAROM_ALWAYS_INLINE static Reg add(Reg a, Reg b) { return _mm_add_ps(a, b); }
    CAROM_ALWAYS_INLINE static Reg subtract(Reg a, Reg b) { return _mm_sub_ps(a, b); }
    CAROM_ALWAYS_INLINE static Reg multiply(Reg a, Reg b) { return _mm_mul_ps(a, b); }
    CAROM_ALWAYS_INLINE static Reg divide(Reg a, Reg b) { return _mm_div_ps(a, b); }
    CAROM_ALWAYS_INLINE static Flags less(Reg a, Reg b) { return _mm_cmplt_ps(a, b); }
    CAROM_ALWAYS_INLINE static Flags at_most(Reg a, Reg b) { return _mm_cmple_ps(a, b); }
    CAROM_ALWAYS_INLINE static Flags both(Flags a, Flags b) { return _mm_and_ps(a, b); }
    CAROM_ALWAYS_INLINE static Flags either(Flags a, Flags b) { return _mm_or_ps(a, b); }
    CAROM_ALWAYS_INLINE static Flags without(Flags a, Flags b) { return _mm_andnot_ps(b, a); }
    CAROM_ALWAYS_INLINE static Reg keep(Flags flags, Reg a) { return both(flags, a); }
    CAROM_ALWAYS_INLINE static Reg select(Flags flags, Reg a, Reg b) {
        return either(both(flags, a), without(b, flags));
    }
    CAROM_ALWAYS_INLINE static Reg lesser(Reg a, Reg b) { return _mm_min_ps(a, b); }
    CAROM_ALWAYS_INLINE static Reg greater(Reg a, Reg b) { return _mm_max_ps(a, b); }
    CAROM_ALWAYS_INLINE static Reg root(Reg a) { return _mm_sqrt_ps(a); }
    CAROM_ALWAYS_INLINE static u32 to_bits(Flags flags) { return static_cast<u32>(_mm_movemask_ps(flags)); }
    CAROM_ALWAYS_INLINE static Flags from_bits(u32 bits) {
        const __m128i each = _mm_setr_epi32(1, 2, 4, 8);
        return _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_and_si128(_mm_set1_epi32(static_cast<int>(bits)), each), each));
    }

    CAROM_ALWAYS_INLINE static void transpose(Reg& a, Reg& b, Reg& c, Reg& d) {
        const Reg ab_low = _mm_shuffle_ps(a, b, 0x44);
        const Reg ab_high = _mm_shuffle_ps(a, b, 0xee);
        const Reg cd_low = _mm_shuffle_ps(c, d, 0x44);
        const Reg cd_high = _mm_shuffle_ps(c, d, 0xee);
        a = _mm_shuffle_ps(ab_low, cd_low, 0x88);
        b = _mm_shuffle_ps(ab_low, cd_low, 0xdd);
        c = _mm_shuffle_ps(ab_high, cd_high, 0x88);
        d = _mm_shuffle_ps(ab_high, cd_high, 0xdd);
    }
    CAROM_ALWAYS_INLINE static void load_quads(float* const* at, u32 skip, Reg& a, Reg& b, Reg& c, Reg& d) {
        a = load(at[0] + skip), b = load(at[1] + skip), c = load(at[2] + skip), d = load(at[3] + skip);
        transpose(a, b, c, d);
    }
    CAROM_ALWAYS_INLINE static void store_quads(float* const* at, u32 skip, Reg a, Reg b, Reg c, Reg d) {
        transpose(a, b, c, d);
        store(at[3] + skip, d), store(at[2] + skip, c), store(at[1] + skip, b), store(at[0] + skip, a);
    }
};

template <> struct Native<double> {
    using Reg = __m128d;
    using Flags = __m128d;
    static constexpr u32 lanes = 2;

    CAROM_ALWAYS_INLINE static Reg splat(double a) { return _mm_set1_pd(a); }
    CAROM_ALWAYS_INLINE static Reg load(const double* from) { return _mm_loadu_pd(from); }
    CAROM_ALWAYS_INLINE static void store(double* to, Reg a) { _mm_storeu_pd(to, a); }
    CAROM_ALWAYS_INLINE static void store_truncated(u32* to, Reg a) {
        _mm_storel_epi64(reinterpret_cast<__m128i*>(to), _mm_cvttpd_epi32(a));
    }
    CAROM_ALWAYS_INLINE static Reg add(Reg a, Reg b) { return _mm_add_pd(a, b); }
    CAROM_ALWAYS_INLINE static Reg subtract(Reg a, Reg b) { return _mm_sub_pd(a, b); }
    CAROM_ALWAYS_INLINE static Reg multiply(Reg a, Reg b) { return _mm_mul_pd(a, b); }
    CAROM_ALWAYS_INLINE static Reg divide(Reg a, Reg b) { return _mm_div_pd(a, b); }
    CAROM_ALWAYS_INLINE static Flags less(Reg a, Reg b) { return _mm_cmplt_pd(a, b); }
    CAROM_ALWAYS_INLINE static Flags at_most(Reg a, Reg b) { return _mm_cmple_pd(a, b); }
    CAROM_ALWAYS_INLINE static Flags both(Flags a, Flags b) { return _mm_and_pd(a, b); }
    CAROM_ALWAYS_INLINE static Flags either(Flags a, Flags b) { return _mm_or_pd(a, b); }
    CAROM_ALWAYS_INLINE static Flags without(Flags a, Flags b) { return _mm_andnot_pd(b, a); }
    CAROM_ALWAYS_INLINE static Reg keep(Flags flags, Reg a) { return both(flags, a); }
    CAROM_ALWAYS_INLINE static Reg select(Flags flags, Reg a, Reg b) {
        return either(both(flags, a), without(b, flags));
    }
    CAROM_ALWAYS_INLINE static Reg lesser(Reg a, Reg b) { return _mm_min_pd(a, b); }
    CAROM_ALWAYS_INLINE static Reg greater(Reg a, Reg b) { return _mm_max_pd(a, b); }
    CAROM_ALWAYS_INLINE static Reg root(Reg a) { return _mm_sqrt_pd(a); }
    CAROM_ALWAYS_INLINE static u32 to_bits(Flags flags) { return static_cast<u32>(_mm_movemask_pd(flags)); }
    CAROM_ALWAYS_INLINE static Flags from_bits(u32 bits) {
        const __m128i each = _mm_setr_epi32(1, 1, 2, 2);
        return _mm_castsi128_pd(_mm_cmpeq_epi32(_mm_and_si128(_mm_set1_epi32(static_cast<int>(bits)), each), each));
    }

    CAROM_ALWAYS_INLINE static Reg firsts(Reg a, Reg b) { return _mm_unpacklo_pd(a, b); }
    CAROM_ALWAYS_INLINE static Reg seconds(Reg a, Reg b) { return _mm_unpackhi_pd(a, b); }
    CAROM_ALWAYS_INLINE static void load_quads(double* const* at, u32 skip, Reg& a, Reg& b, Reg& c, Reg& d) {
        a = firsts(load(at[0] + skip), load(at[1] + skip)), b = seconds(load(at[0] + skip), load(at[1] + skip));
        c = firsts(load(at[0] + skip + 2), load(at[1] + skip + 2)),
        d = seconds(load(at[0] + skip + 2), load(at[1] + skip + 2));
    }
    CAROM_ALWAYS_INLINE static void store_quads(double* const* at, u32 skip, Reg a, Reg b, Reg c, Reg d) {
        store(at[1] + skip, seconds(a, b)), store(at[1] + skip + 2, seconds(c, d));
        store(at[0] + skip, firsts(a, b)), store(at[0] + skip + 2, firsts(c, d));
    }
};

template <> struct Native<u32> {
    using Reg = __m128i;
    static constexpr u32 lanes = 4;

    CAROM_ALWAYS_INLINE static Reg splat(u32 a) { return _mm_set1_epi32(static_cast<int>(a)); }
    CAROM_ALWAYS_INLINE static Reg load(const u32* from) { return _mm_loadu_si128(reinterpret_cast<const Reg*>(from)); }
    CAROM_ALWAYS_INLINE static void store(u32* to, Reg a) { _mm_storeu_si128(reinterpret_cast<Reg*>(to), a); }
    CAROM_ALWAYS_INLINE static Reg add(Reg a, Reg b) { return _mm_add_epi32(a, b); }
    CAROM_ALWAYS_INLINE static u32 equal_bits(Reg a, Reg b) {
        return Native<float>::to_bits(_mm_castsi128_ps(_mm_cmpeq_epi32(a, b)));
    }
};

} // namespace carom::detail::inline CAROM_ABI
#endif
