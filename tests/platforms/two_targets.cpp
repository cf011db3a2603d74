// One program with carom built for two instruction sets. Each half must keep its own back end, and both must agree.
#include "two_targets.hpp"

#include <cstdio>
#include <cstring>
#include <initializer_list>

int main() {
    const Outcome baseline = play_on_baseline();
    const Outcome avx2 = play_on_avx2();
    if (std::strcmp(baseline.backend, avx2.backend) != 0 && baseline.hash == avx2.hash) return 0;
    for (const Outcome& half : {baseline, avx2})
        std::printf("%s: %016llx\n", half.backend, static_cast<unsigned long long>(half.hash));
    return 1;
}
