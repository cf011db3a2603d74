// The AArch64 back end. NEON's own minimum and maximum differ from x86's on signed zeros and NaN, so it selects.
// It loads and stores bytes, which may alias the integers that share a record with the numbers.
#pragma once

#include <carom/detail/math/scalar.hpp>

#if defined(CAROM_SIMD_NEON)
#include <arm_neon.h>

namespace carom::detail::inline CAROM_ABI {

inline constexpr const char* backend_name = "neon";

template <class T> struct Native;

template <> struct Native<float> {
    using Reg = float32x4_t;
    using Flags = uint32x4_t;
    static constexpr u32 lanes = 4;

    CAROM_ALWAYS_INLINE static Reg splat(float a) { return vdupq_n_f32(a); }
    CAROM_ALWAYS_INLINE static Reg load(const float* from) {
        return vreinterpretq_f32_u8(vld1q_u8(reinterpret_cast<const u8*>(from)));
    }
    CAROM_ALWAYS_INLINE static void store(float* to, Reg a) {
        vst1q_u8(reinterpret_cast<u8*>(to), vreinterpretq_u8_f32(a));
    }
    CAROM_ALWAYS_INLINE static void store_truncated(u32* to, Reg a) { vst1q_u32(to, vcvtq_u32_f32(a)); }
    CAROM_ALWAYS_INLINE static Reg add(Reg a, Reg b) { return vaddq_f32(a, b); }
    CAROM_ALWAYS_INLINE static Reg subtract(Reg a, Reg b) { return vsubq_f32(a, b); }
    CAROM_ALWAYS_INLINE static Reg multiply(Reg a, Reg b) { return vmulq_f32(a, b); }
    CAROM_ALWAYS_INLINE static Reg divide(Reg a, Reg b) { return vdivq_f32(a, b); }
    CAROM_ALWAYS_INLINE static Flags less(Reg a, Reg b) { return vcltq_f32(a, b); }
    CAROM_ALWAYS_INLINE static Flags at_most(Reg a, Reg b) { return vcleq_f32(a, b); }
    CAROM_ALWAYS_INLINE static Flags both(Flags a, Flags b) { return vandq_u32(a, b); }
    CAROM_ALWAYS_INLINE static Flags either(Flags a, Flags b) { return vorrq_u32(a, b); }
    CAROM_ALWAYS_INLINE static Flags without(Flags a, Flags b) { return vbicq_u32(a, b); }
    CAROM_ALWAYS_INLINE static Reg keep(Flags flags, Reg a) {
        return vreinterpretq_f32_u32(both(flags, vreinterpretq_u32_f32(a)));
    }
    CAROM_ALWAYS_INLINE static Reg select(Flags flags, Reg a, Reg b) { return vbslq_f32(flags, a, b); }
    CAROM_ALWAYS_INLINE static Reg lesser(Reg a, Reg b) { return select(less(a, b), a, b); }
    CAROM_ALWAYS_INLINE static Reg greater(Reg a, Reg b) { return select(less(b, a), a, b); }
    CAROM_ALWAYS_INLINE static Reg root(Reg a) { return vsqrtq_f32(a); }
    CAROM_ALWAYS_INLINE static u32 to_bits(Flags flags) {
        constexpr u32 each[] = {1, 2, 4, 8};
        return static_cast<u32>(vaddvq_u32(both(flags, vld1q_u32(each))));
    }
    CAROM_ALWAYS_INLINE static Flags from_bits(u32 bits) {
        constexpr u32 each[] = {1, 2, 4, 8};
        return vtstq_u32(vdupq_n_u32(bits), vld1q_u32(each));
    }

    CAROM_ALWAYS_INLINE static void transpose(Reg& a, Reg& b, Reg& c, Reg& d) {
        const Reg ac_low = vzip1q_f32(a, c);
        const Reg ac_high = vzip2q_f32(a, c);
        const Reg bd_low = vzip1q_f32(b, d);
        const Reg bd_high = vzip2q_f32(b, d);
        a = vzip1q_f32(ac_low, bd_low);
        b = vzip2q_f32(ac_low, bd_low);
        c = vzip1q_f32(ac_high, bd_high);
        d = vzip2q_f32(ac_high, bd_high);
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
    using Reg = float64x2_t;
    using Flags = uint64x2_t;
    static constexpr u32 lanes = 2;

    CAROM_ALWAYS_INLINE static Reg splat(double a) { return vdupq_n_f64(a); }
    CAROM_ALWAYS_INLINE static Reg load(const double* from) {
        return vreinterpretq_f64_u8(vld1q_u8(reinterpret_cast<const u8*>(from)));
    }
    CAROM_ALWAYS_INLINE static void store(double* to, Reg a) {
        vst1q_u8(reinterpret_cast<u8*>(to), vreinterpretq_u8_f64(a));
    }
    CAROM_ALWAYS_INLINE static void store_truncated(u32* to, Reg a) { vst1_u32(to, vmovn_u64(vcvtq_u64_f64(a))); }
    CAROM_ALWAYS_INLINE static Reg add(Reg a, Reg b) { return vaddq_f64(a, b); }
    CAROM_ALWAYS_INLINE static Reg subtract(Reg a, Reg b) { return vsubq_f64(a, b); }
    CAROM_ALWAYS_INLINE static Reg multiply(Reg a, Reg b) { return vmulq_f64(a, b); }
    CAROM_ALWAYS_INLINE static Reg divide(Reg a, Reg b) { return vdivq_f64(a, b); }
    CAROM_ALWAYS_INLINE static Flags less(Reg a, Reg b) { return vcltq_f64(a, b); }
    CAROM_ALWAYS_INLINE static Flags at_most(Reg a, Reg b) { return vcleq_f64(a, b); }
    CAROM_ALWAYS_INLINE static Flags both(Flags a, Flags b) { return vandq_u64(a, b); }
    CAROM_ALWAYS_INLINE static Flags either(Flags a, Flags b) { return vorrq_u64(a, b); }
    CAROM_ALWAYS_INLINE static Flags without(Flags a, Flags b) { return vbicq_u64(a, b); }
    CAROM_ALWAYS_INLINE static Reg keep(Flags flags, Reg a) {
        return vreinterpretq_f64_u64(both(flags, vreinterpretq_u64_f64(a)));
    }
    CAROM_ALWAYS_INLINE static Reg select(Flags flags, Reg a, Reg b) { return vbslq_f64(flags, a, b); }
    CAROM_ALWAYS_INLINE static Reg lesser(Reg a, Reg b) { return select(less(a, b), a, b); }
    CAROM_ALWAYS_INLINE static Reg greater(Reg a, Reg b) { return select(less(b, a), a, b); }
    CAROM_ALWAYS_INLINE static Reg root(Reg a) { return vsqrtq_f64(a); }
    CAROM_ALWAYS_INLINE static u32 to_bits(Flags flags) {
        constexpr u64 each[] = {1, 2};
        return static_cast<u32>(vaddvq_u64(both(flags, vld1q_u64(each))));
    }
    CAROM_ALWAYS_INLINE static Flags from_bits(u32 bits) {
        constexpr u64 each[] = {1, 2};
        return vtstq_u64(vdupq_n_u64(bits), vld1q_u64(each));
    }

    CAROM_ALWAYS_INLINE static Reg firsts(Reg a, Reg b) { return vzip1q_f64(a, b); }
    CAROM_ALWAYS_INLINE static Reg seconds(Reg a, Reg b) { return vzip2q_f64(a, b); }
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
    using Reg = uint32x4_t;
    static constexpr u32 lanes = 4;

    CAROM_ALWAYS_INLINE static Reg splat(u32 a) { return vdupq_n_u32(a); }
    CAROM_ALWAYS_INLINE static Reg load(const u32* from) { return vld1q_u32(from); }
    CAROM_ALWAYS_INLINE static void store(u32* to, Reg a) { vst1q_u32(to, a); }
    CAROM_ALWAYS_INLINE static Reg add(Reg a, Reg b) { return vaddq_u32(a, b); }
    CAROM_ALWAYS_INLINE static u32 equal_bits(Reg a, Reg b) { return Native<float>::to_bits(vceqq_u32(a, b)); }
};

} // namespace carom::detail::inline CAROM_ABI
#endif
