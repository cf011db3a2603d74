// One program with carom built for two instruction sets. Each half must keep its own back end, and both must agree.
// On a processor without AVX2 it runs the baseline half alone, as a game would.
#include "two_targets.hpp"

#include <cstdio>
#include <cstring>

namespace {

Outcome print(Outcome half) {
    std::printf("%s %016llx\n", half.backend, static_cast<unsigned long long>(half.hash));
    return half;
}

} // namespace

int main() {
    const carom::CircleBody<> ball{.restitution = 0.5f, .friction = 0.3f};
    const Outcome baseline = print(play_on_baseline(ball));
    if (baseline.hash == 0) return 1;
    if (!__builtin_cpu_supports("avx2")) return 0;
    const Outcome avx2 = print(play_on_avx2(ball));
#if defined(CAROM_COMPILED)
    const bool backends_are_right = std::strcmp(baseline.backend, "avx2") == 0 && avx2.backend == baseline.backend;
#else
    const bool backends_are_right = std::strcmp(baseline.backend, avx2.backend) != 0;
#endif
    return backends_are_right && baseline.hash == avx2.hash ? 0 : 1;
}
