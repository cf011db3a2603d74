// Puts this thread in the floating-point modes that games and their libraries set. It shares no code with carom's
// guard.
#pragma once

#include <cstdint>

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace test {

// Each of `traps`, `flush_to_zero` and `round_up` is the bits to flip in the standard mode. The traps are those that
// games turn on: invalid, division by zero and overflow.
#if defined(__SSE2__) || defined(_M_X64)
inline constexpr std::uint32_t traps = 0x680, flush_to_zero = 0x8040, round_up = 0x4000;
inline std::uint32_t float_mode() { return _mm_getcsr() & ~0x3fU; }
inline void set_float_mode(std::uint32_t mode) { _mm_setcsr(mode); }
#elif defined(__aarch64__)
inline constexpr std::uint32_t traps = 0x700, flush_to_zero = 0x1000000, round_up = 0x400000;
inline std::uint32_t float_mode() {
    std::uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return static_cast<std::uint32_t>(mode);
}
inline void set_float_mode(std::uint32_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(std::uint64_t{mode})); }
#else
inline constexpr std::uint32_t traps = 0, flush_to_zero = 0, round_up = 0;
inline std::uint32_t float_mode() { return 0; }
inline void set_float_mode(std::uint32_t /*mode*/) {}
#endif

class OddFloatMode {
public:
    explicit OddFloatMode(std::uint32_t flipped) { set_float_mode(before_ ^ flipped); }
    OddFloatMode(const OddFloatMode&) = delete;
    OddFloatMode& operator=(const OddFloatMode&) = delete;
    ~OddFloatMode() { set_float_mode(before_); }

private:
    std::uint32_t before_ = float_mode();
};

} // namespace test
