// The WebAssembly back end: four floats or two doubles a register.
#pragma once

#include <carom/detail/math/scalar.hpp>

#if defined(CAROM_SIMD_WASM)
#include <wasm_simd128.h>

namespace carom::detail::inline CAROM_ABI {

inline constexpr const char* backend_name = "wasm";

template <class T> struct Native;

template <> struct Native<float> {
    using Reg = v128_t;
    using Flags = v128_t;
    static constexpr u32 lanes = 4;

    CAROM_ALWAYS_INLINE static Reg splat(float a) { return wasm_f32x4_splat(a); }
    CAROM_ALWAYS_INLINE static Reg load(const float* from) { return wasm_v128_load(from); }
    CAROM_ALWAYS_INLINE static void store(float* to, Reg a) { wasm_v128_store(to, a); }
    CAROM_ALWAYS_INLINE static void store_truncated(u32* to, Reg a) {
        wasm_v128_store(to, wasm_i32x4_trunc_sat_f32x4(a));
    }
    CAROM_ALWAYS_INLINE static Reg add(Reg a, Reg b) { return wasm_f32x4_add(a, b); }
    CAROM_ALWAYS_INLINE static Reg subtract(Reg a, Reg b) { return wasm_f32x4_sub(a, b); }
    CAROM_ALWAYS_INLINE static Reg multiply(Reg a, Reg b) { return wasm_f32x4_mul(a, b); }
    CAROM_ALWAYS_INLINE static Reg divide(Reg a, Reg b) { return wasm_f32x4_div(a, b); }
    CAROM_ALWAYS_INLINE static Flags less(Reg a, Reg b) { return wasm_f32x4_lt(a, b); }
    CAROM_ALWAYS_INLINE static Flags at_most(Reg a, Reg b) { return wasm_f32x4_le(a, b); }
    CAROM_ALWAYS_INLINE static Flags both(Flags a, Flags b) { return wasm_v128_and(a, b); }
    CAROM_ALWAYS_INLINE static Flags either(Flags a, Flags b) { return wasm_v128_or(a, b); }
    CAROM_ALWAYS_INLINE static Flags without(Flags a, Flags b) { return wasm_v128_andnot(a, b); }
    CAROM_ALWAYS_INLINE static Reg keep(Flags flags, Reg a) { return both(flags, a); }
    CAROM_ALWAYS_INLINE static Reg select(Flags flags, Reg a, Reg b) { return wasm_v128_bitselect(a, b, flags); }
    CAROM_ALWAYS_INLINE static Reg lesser(Reg a, Reg b) { return wasm_f32x4_pmin(b, a); }
    CAROM_ALWAYS_INLINE static Reg greater(Reg a, Reg b) { return wasm_f32x4_pmax(b, a); }
    CAROM_ALWAYS_INLINE static Reg root(Reg a) { return wasm_f32x4_sqrt(a); }
    CAROM_ALWAYS_INLINE static u32 to_bits(Flags flags) { return static_cast<u32>(wasm_i32x4_bitmask(flags)); }
    CAROM_ALWAYS_INLINE static Flags from_bits(u32 bits) {
        const Reg each = wasm_i32x4_make(1, 2, 4, 8);
        return wasm_i32x4_eq(both(wasm_i32x4_splat(static_cast<int>(bits)), each), each);
    }

    CAROM_ALWAYS_INLINE static void transpose(Reg& a, Reg& b, Reg& c, Reg& d) {
        const Reg ab_low = wasm_i32x4_shuffle(a, b, 0, 1, 4, 5);
        const Reg ab_high = wasm_i32x4_shuffle(a, b, 2, 3, 6, 7);
        const Reg cd_low = wasm_i32x4_shuffle(c, d, 0, 1, 4, 5);
        const Reg cd_high = wasm_i32x4_shuffle(c, d, 2, 3, 6, 7);
        a = wasm_i32x4_shuffle(ab_low, cd_low, 0, 2, 4, 6);
        b = wasm_i32x4_shuffle(ab_low, cd_low, 1, 3, 5, 7);
        c = wasm_i32x4_shuffle(ab_high, cd_high, 0, 2, 4, 6);
        d = wasm_i32x4_shuffle(ab_high, cd_high, 1, 3, 5, 7);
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
    using Reg = v128_t;
    using Flags = v128_t;
    static constexpr u32 lanes = 2;

    CAROM_ALWAYS_INLINE static Reg splat(double a) { return wasm_f64x2_splat(a); }
    CAROM_ALWAYS_INLINE static Reg load(const double* from) { return wasm_v128_load(from); }
    CAROM_ALWAYS_INLINE static void store(double* to, Reg a) { wasm_v128_store(to, a); }
    CAROM_ALWAYS_INLINE static void store_truncated(u32* to, Reg a) {
        to[0] = static_cast<u32>(wasm_f64x2_extract_lane(a, 0));
        to[1] = static_cast<u32>(wasm_f64x2_extract_lane(a, 1));
    }
    CAROM_ALWAYS_INLINE static Reg add(Reg a, Reg b) { return wasm_f64x2_add(a, b); }
    CAROM_ALWAYS_INLINE static Reg subtract(Reg a, Reg b) { return wasm_f64x2_sub(a, b); }
    CAROM_ALWAYS_INLINE static Reg multiply(Reg a, Reg b) { return wasm_f64x2_mul(a, b); }
    CAROM_ALWAYS_INLINE static Reg divide(Reg a, Reg b) { return wasm_f64x2_div(a, b); }
    CAROM_ALWAYS_INLINE static Flags less(Reg a, Reg b) { return wasm_f64x2_lt(a, b); }
    CAROM_ALWAYS_INLINE static Flags at_most(Reg a, Reg b) { return wasm_f64x2_le(a, b); }
    CAROM_ALWAYS_INLINE static Flags both(Flags a, Flags b) { return wasm_v128_and(a, b); }
    CAROM_ALWAYS_INLINE static Flags either(Flags a, Flags b) { return wasm_v128_or(a, b); }
    CAROM_ALWAYS_INLINE static Flags without(Flags a, Flags b) { return wasm_v128_andnot(a, b); }
    CAROM_ALWAYS_INLINE static Reg keep(Flags flags, Reg a) { return both(flags, a); }
    CAROM_ALWAYS_INLINE static Reg select(Flags flags, Reg a, Reg b) { return wasm_v128_bitselect(a, b, flags); }
    CAROM_ALWAYS_INLINE static Reg lesser(Reg a, Reg b) { return wasm_f64x2_pmin(b, a); }
    CAROM_ALWAYS_INLINE static Reg greater(Reg a, Reg b) { return wasm_f64x2_pmax(b, a); }
    CAROM_ALWAYS_INLINE static Reg root(Reg a) { return wasm_f64x2_sqrt(a); }
    CAROM_ALWAYS_INLINE static u32 to_bits(Flags flags) { return static_cast<u32>(wasm_i64x2_bitmask(flags)); }
    CAROM_ALWAYS_INLINE static Flags from_bits(u32 bits) {
        const Reg each = wasm_i32x4_make(1, 1, 2, 2);
        return wasm_i32x4_eq(both(wasm_i32x4_splat(static_cast<int>(bits)), each), each);
    }

    CAROM_ALWAYS_INLINE static Reg firsts(Reg a, Reg b) { return wasm_i64x2_shuffle(a, b, 0, 2); }
    CAROM_ALWAYS_INLINE static Reg seconds(Reg a, Reg b) { return wasm_i64x2_shuffle(a, b, 1, 3); }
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
    using Reg = v128_t;
    static constexpr u32 lanes = 4;

    CAROM_ALWAYS_INLINE static Reg splat(u32 a) { return wasm_i32x4_splat(static_cast<int>(a)); }
    CAROM_ALWAYS_INLINE static Reg load(const u32* from) { return wasm_v128_load(from); }
    CAROM_ALWAYS_INLINE static void store(u32* to, Reg a) { wasm_v128_store(to, a); }
    CAROM_ALWAYS_INLINE static Reg add(Reg a, Reg b) { return wasm_i32x4_add(a, b); }
    CAROM_ALWAYS_INLINE static u32 equal_bits(Reg a, Reg b) { return Native<float>::to_bits(wasm_i32x4_eq(a, b)); }
};

} // namespace carom::detail::inline CAROM_ABI
#endif
