// Shields carom's arithmetic from the game's floating-point mode: traps, flush-to-zero and the rounding direction.
//
// The kernels divide by zero in lanes whose results they throw away, which would raise a trap, and the other two
// settings change the bits. The mode is a register of each thread.
#pragma once

#include <carom/detail/core/config.hpp>

#include <cstdint>

namespace carom::detail::inline CAROM_ABI {

// The "memory" clobbers keep the compiler from moving the world's loads and stores across a change of mode.
#if defined(__SSE2__) || defined(CAROM_MSVC_SSE)
/// MXCSR. Its low six bits only record which exceptions have happened.
struct FloatMode {
    using Bits = std::uint32_t;
    static constexpr Bits controls = 0xffc0; // denormals-are-zero, six trap masks, rounding and flush-to-zero
    static constexpr Bits standard = 0x1f80; // every trap masked

#if defined(__GNUC__) || defined(__clang__)
    CAROM_INLINE static Bits read() {
        Bits bits;
        __asm__ volatile("stmxcsr %0" : "=m"(bits));
        return bits;
    }
    static void write(Bits bits) { __asm__ volatile("ldmxcsr %0" : : "m"(bits) : "memory"); }
#else
    CAROM_INLINE static Bits read() { return _mm_getcsr(); }
    static void write(Bits bits) { _mm_setcsr(bits); }
#endif
};
#elif defined(__aarch64__) && (defined(__GNUC__) || defined(__clang__))
/// FPCR.
struct FloatMode {
    using Bits = std::uint64_t;
    static constexpr Bits controls = 0x1c09f03; // flush-to-zero, rounding, six trap enables, and the flushing of inputs
    static constexpr Bits standard = 0;

    CAROM_INLINE static Bits read() {
        Bits bits;
        __asm__ volatile("mrs %0, fpcr" : "=r"(bits));
        return bits;
    }
    static void write(Bits bits) { __asm__ volatile("msr fpcr, %0" : : "r"(bits) : "memory"); }
};
#else
/// WebAssembly has one mode. On any other target carom runs in the game's.
struct FloatMode {
    using Bits = std::uint32_t;
    static constexpr Bits controls = 0, standard = 0;

    static Bits read() { return 0; }
    static void write(Bits /*bits*/) {}
};
#endif

/// Keeps this thread in IEEE 754's default mode while it lives. It writes the register only if the game has changed it.
class StandardFloatMode {
public:
    CAROM_INLINE StandardFloatMode() {
        if (differs()) [[unlikely]]
            FloatMode::write(standard());
    }
    StandardFloatMode(const StandardFloatMode&) = delete;
    StandardFloatMode& operator=(const StandardFloatMode&) = delete;
    CAROM_INLINE ~StandardFloatMode() {
        if (differs()) [[unlikely]]
            FloatMode::write(games_);
    }

    /// Wraps a function of the game's, so that it runs in the game's own mode. If it throws, the mode stays the game's.
    template <class Callback> [[nodiscard]] auto in_games_mode(Callback callback) const {
        return [this, callback](const auto&... arguments) {
            if (differs()) FloatMode::write(games_);
            callback(arguments...);
            if (differs()) FloatMode::write(standard());
        };
    }

private:
    [[nodiscard]] CAROM_INLINE bool differs() const { return (games_ & FloatMode::controls) != FloatMode::standard; }
    [[nodiscard]] FloatMode::Bits standard() const { return (games_ & ~FloatMode::controls) | FloatMode::standard; }

    FloatMode::Bits games_ = FloatMode::read();
};

} // namespace carom::detail::inline CAROM_ABI
