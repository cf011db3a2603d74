#include "processor.hpp"

#include <carom/world.hpp>

#include <cstring>

#if defined(CAROM_CHOOSES_AVX2) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace carom::detail::inline CAROM_WORLD_ABI {

#if defined(CAROM_CHOOSES_AVX2) && defined(_MSC_VER)
namespace {

bool has_all(unsigned long long bits, unsigned long long wanted) { return (bits & wanted) == wanted; }

// /arch:AVX2 also lets the compiler use FMA, BMI1 and BMI2.
#if defined(__clang__)
[[gnu::target("xsave")]]
#endif
bool ask_for_avx2() {
    constexpr unsigned fma_osxsave_avx = 1U << 12U | 1U << 27U | 1U << 28U; // leaf 1, ecx
    constexpr unsigned bmi1_avx2_bmi2 = 1U << 3U | 1U << 5U | 1U << 8U;     // leaf 7, ebx
    constexpr unsigned saves_xmm_and_ymm = 1U << 1U | 1U << 2U;             // XCR0
    int registers[4] = {};                                                  // eax, ebx, ecx and edx
    __cpuid(registers, 0);
    if (registers[0] < 7) return false;
    __cpuid(registers, 1);
    if (!has_all(static_cast<unsigned>(registers[2]), fma_osxsave_avx)) return false;
    __cpuidex(registers, 7, 0);
    return has_all(static_cast<unsigned>(registers[1]), bmi1_avx2_bmi2) && has_all(_xgetbv(0), saves_xmm_and_ymm);
}

} // namespace

bool has_avx2() {
    static const bool answer = ask_for_avx2();
    return answer;
}
#elif defined(CAROM_CHOOSES_AVX2)
bool has_avx2() {
    static const bool answer = [] {
        __builtin_cpu_init(); // a game may step a world before `main` starts
        return __builtin_cpu_supports("avx2");
    }();
    return answer;
}
#endif

char chosen_backend[sizeof "scalar"] = {};

namespace {

struct BackendNamer {
    BackendNamer() {
        const char* name = backend_name;
#if defined(CAROM_CHOOSES_AVX2)
        if (has_avx2()) name = "avx2";
#endif
        std::memcpy(chosen_backend, name, std::strlen(name) + 1);
    }
};

// Where the platform has priorities, this runs before the game's own globals are made.
#if defined(__ELF__)
[[gnu::init_priority(101)]]
#endif
const BackendNamer namer;

} // namespace

} // namespace carom::detail::inline CAROM_WORLD_ABI
