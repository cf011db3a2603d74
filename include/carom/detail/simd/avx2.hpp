// The AVX2 back end: eight floats or four doubles a register.
#pragma once

#include <carom/detail/math/scalar.hpp>

#if defined(CAROM_SIMD_AVX2)
#include <immintrin.h>

namespace carom::detail::inline CAROM_ABI {

inline constexpr const char* backend_name = "avx2";

template <class T> struct Native;

template <> struct Native<float> {
    using Reg = __m256;
    using Flags = __m256;
    static constexpr u32 lanes = 8;

    CAROM_ALWAYS_INLINE static Reg splat(float a) { return _mm256_set1_ps(a); }
    CAROM_ALWAYS_INLINE static Reg load(const float* from) { return _mm256_loadu_ps(from); }
    CAROM_ALWAYS_INLINE static void store(float* to, Reg a) { _mm256_storeu_ps(to, a); }
    CAROM_ALWAYS_INLINE static void store_truncated(u32* to, Reg a) {
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), _mm256_cvttps_epi32(a));
    }
    CAROM_ALWAYS_INLINE static Reg add(Reg a, Reg b) { return _mm256_add_ps(a, b); }
    CAROM_ALWAYS_INLINE static Reg subtract(Reg a, Reg b) { return _mm256_sub_ps(a, b); }
    CAROM_ALWAYS_INLINE static Reg multiply(Reg a, Reg b) { return _mm256_mul_ps(a, b); }
    CAROM_ALWAYS_INLINE static Reg divide(Reg a, Reg b) { return _mm256_div_ps(a, b); }
    CAROM_ALWAYS_INLINE static Reg lesser(Reg a, Reg b) { return _mm256_min_ps(a, b); }
    CAROM_ALWAYS_INLINE static Reg greater(Reg a, Reg b) { return _mm256_max_ps(a, b); }
    CAROM_ALWAYS_INLINE static Reg root(Reg a) { return _mm256_sqrt_ps(a); }
    CAROM_ALWAYS_INLINE static Flags less(Reg a, Reg b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
    CAROM_ALWAYS_INLINE static Flags at_most(Reg a, Reg b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
    CAROM_ALWAYS_INLINE static Flags both(Flags a, Flags b) { return _mm256_and_ps(a, b); }
    CAROM_ALWAYS_INLINE static Flags either(Flags a, Flags b) { return _mm256_or_ps(a, b); }
    CAROM_ALWAYS_INLINE static Flags without(Flags a, Flags b) { return _mm256_andnot_ps(b, a); }
    CAROM_ALWAYS_INLINE static Reg keep(Flags flags, Reg a) { return _mm256_and_ps(flags, a); }
    CAROM_ALWAYS_INLINE static Reg select(Flags flags, Reg a, Reg b) { return _mm256_blendv_ps(b, a, flags); }
    CAROM_ALWAYS_INLINE static u32 to_bits(Flags flags) { return static_cast<u32>(_mm256_movemask_ps(flags)); }
    CAROM_ALWAYS_INLINE static Flags from_bits(u32 bits) {
        const __m256i each = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
        const __m256i set = _mm256_and_si256(_mm256_set1_epi32(static_cast<int>(bits)), each);
        return _mm256_castsi256_ps(_mm256_cmpeq_epi32(set, each));
    }

    // Transposes each 128-bit half on its own.
    CAROM_ALWAYS_INLINE static void transpose(Reg& a, Reg& b, Reg& c, Reg& d) {
        const Reg ab_low = _mm256_shuffle_ps(a, b, 0x44);
        const Reg ab_high = _mm256_shuffle_ps(a, b, 0xee);
        const Reg cd_low = _mm256_shuffle_ps(c, d, 0x44);
        const Reg cd_high = _mm256_shuffle_ps(c, d, 0xee);
        a = _mm256_shuffle_ps(ab_low, cd_low, 0x88);
        b = _mm256_shuffle_ps(ab_low, cd_low, 0xdd);
        c = _mm256_shuffle_ps(ab_high, cd_high, 0x88);
        d = _mm256_shuffle_ps(ab_high, cd_high, 0xdd);
    }
    CAROM_ALWAYS_INLINE static void load_quads(float* const* at, u32 skip, Reg& a, Reg& b, Reg& c, Reg& d) {
        a = _mm256_set_m128(_mm_loadu_ps(at[4] + skip), _mm_loadu_ps(at[0] + skip));
        b = _mm256_set_m128(_mm_loadu_ps(at[5] + skip), _mm_loadu_ps(at[1] + skip));
        c = _mm256_set_m128(_mm_loadu_ps(at[6] + skip), _mm_loadu_ps(at[2] + skip));
        d = _mm256_set_m128(_mm_loadu_ps(at[7] + skip), _mm_loadu_ps(at[3] + skip));
        transpose(a, b, c, d);
    }
    CAROM_ALWAYS_INLINE static void store_quads(float* const* at, u32 skip, Reg a, Reg b, Reg c, Reg d) {
        transpose(a, b, c, d);
        _mm_storeu_ps(at[7] + skip, _mm256_extractf128_ps(d, 1));
        _mm_storeu_ps(at[6] + skip, _mm256_extractf128_ps(c, 1));
        _mm_storeu_ps(at[5] + skip, _mm256_extractf128_ps(b, 1));
        _mm_storeu_ps(at[4] + skip, _mm256_extractf128_ps(a, 1));
        _mm_storeu_ps(at[3] + skip, _mm256_castps256_ps128(d));
        _mm_storeu_ps(at[2] + skip, _mm256_castps256_ps128(c));
        _mm_storeu_ps(at[1] + skip, _mm256_castps256_ps128(b));
        _mm_storeu_ps(at[0] + skip, _mm256_castps256_ps128(a));
    }
};

template <> struct Native<double> {
    using Reg = __m256d;
    using Flags = __m256d;
    static constexpr u32 lanes = 4;

    CAROM_ALWAYS_INLINE static Reg splat(double a) { return _mm256_set1_pd(a); }
    CAROM_ALWAYS_INLINE static Reg load(const double* from) { return _mm256_loadu_pd(from); }
    CAROM_ALWAYS_INLINE static void store(double* to, Reg a) { _mm256_storeu_pd(to, a); }
    CAROM_ALWAYS_INLINE static void store_truncated(u32* to, Reg a) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_cvttpd_epi32(a));
    }
    CAROM_ALWAYS_INLINE static Reg add(Reg a, Reg b) { return _mm256_add_pd(a, b); }
    CAROM_ALWAYS_INLINE static Reg subtract(Reg a, Reg b) { return _mm256_sub_pd(a, b); }
    CAROM_ALWAYS_INLINE static Reg multiply(Reg a, Reg b) { return _mm256_mul_pd(a, b); }
    CAROM_ALWAYS_INLINE static Reg divide(Reg a, Reg b) { return _mm256_div_pd(a, b); }
    CAROM_ALWAYS_INLINE static Reg lesser(Reg a, Reg b) { return _mm256_min_pd(a, b); }
    CAROM_ALWAYS_INLINE static Reg greater(Reg a, Reg b) { return _mm256_max_pd(a, b); }
    CAROM_ALWAYS_INLINE static Reg root(Reg a) { return _mm256_sqrt_pd(a); }
    CAROM_ALWAYS_INLINE static Flags less(Reg a, Reg b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
    CAROM_ALWAYS_INLINE static Flags at_most(Reg a, Reg b) { return _mm256_cmp_pd(a, b, _CMP_LE_OQ); }
    CAROM_ALWAYS_INLINE static Flags both(Flags a, Flags b) { return _mm256_and_pd(a, b); }
    CAROM_ALWAYS_INLINE static Flags either(Flags a, Flags b) { return _mm256_or_pd(a, b); }
    CAROM_ALWAYS_INLINE static Flags without(Flags a, Flags b) { return _mm256_andnot_pd(b, a); }
    CAROM_ALWAYS_INLINE static Reg keep(Flags flags, Reg a) { return _mm256_and_pd(flags, a); }
    CAROM_ALWAYS_INLINE static Reg select(Flags flags, Reg a, Reg b) { return _mm256_blendv_pd(b, a, flags); }
    CAROM_ALWAYS_INLINE static u32 to_bits(Flags flags) { return static_cast<u32>(_mm256_movemask_pd(flags)); }
    CAROM_ALWAYS_INLINE static Flags from_bits(u32 bits) {
        const __m256i each = _mm256_setr_epi64x(1, 2, 4, 8);
        return _mm256_castsi256_pd(_mm256_cmpeq_epi64(_mm256_and_si256(_mm256_set1_epi64x(bits), each), each));
    }

    CAROM_ALWAYS_INLINE static void transpose(Reg& a, Reg& b, Reg& c, Reg& d) {
        const Reg ab_even = _mm256_unpacklo_pd(a, b);
        const Reg ab_odd = _mm256_unpackhi_pd(a, b);
        const Reg cd_even = _mm256_unpacklo_pd(c, d);
        const Reg cd_odd = _mm256_unpackhi_pd(c, d);
        a = _mm256_permute2f128_pd(ab_even, cd_even, 0x20);
        b = _mm256_permute2f128_pd(ab_odd, cd_odd, 0x20);
        c = _mm256_permute2f128_pd(ab_even, cd_even, 0x31);
        d = _mm256_permute2f128_pd(ab_odd, cd_odd, 0x31);
    }
    CAROM_ALWAYS_INLINE static void load_quads(double* const* at, u32 skip, Reg& a, Reg& b, Reg& c, Reg& d) {
        a = load(at[0] + skip), b = load(at[1] + skip), c = load(at[2] + skip), d = load(at[3] + skip);
        transpose(a, b, c, d);
    }
    CAROM_ALWAYS_INLINE static void store_quads(double* const* at, u32 skip, Reg a, Reg b, Reg c, Reg d) {
        transpose(a, b, c, d);
        store(at[3] + skip, d), store(at[2] + skip, c), store(at[1] + skip, b), store(at[0] + skip, a);
    }
};

template <> struct Native<u32> {
    using Reg = __m256i;
    static constexpr u32 lanes = 8;

    CAROM_ALWAYS_INLINE static Reg splat(u32 a) { return _mm256_set1_epi32(static_cast<int>(a)); }
    CAROM_ALWAYS_INLINE static Reg load(const u32* from) {
        return _mm256_loadu_si256(reinterpret_cast<const Reg*>(from));
    }
    CAROM_ALWAYS_INLINE static void store(u32* to, Reg a) { _mm256_storeu_si256(reinterpret_cast<Reg*>(to), a); }
    CAROM_ALWAYS_INLINE static Reg add(Reg a, Reg b) { return _mm256_add_epi32(a, b); }
    CAROM_ALWAYS_INLINE static u32 equal_bits(Reg a, Reg b) {
        return Native<float>::to_bits(_mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b)));
    }
};

} // namespace carom::detail::inline CAROM_ABI
#endif
