// A large world asks for huge pages, and a game may either include <sys/mman.h> or use that header's names for itself.
// It is linked with --wrap=madvise, which sends carom's calls to the function below.
#ifdef MMAN_BEFORE
#include <sys/mman.h>
#endif

#include <carom/carom.hpp>
#include <carom/save.hpp>
#include <carom/svg.hpp>

#ifdef MMAN_AFTER
#include <sys/mman.h>
#endif

#include <cstddef>
#include <cstdint>
#include <cstdio>

#if defined(MMAN_BEFORE) || defined(MMAN_AFTER)
constexpr int huge_page_advice = MADV_HUGEPAGE;
int (*games_own_use)(void*, std::size_t, int) = &madvise;
#else
constexpr int huge_page_advice = 14;
enum GameNames { MAP_FILE, MAP_TYPE, MAP_SHARED, PROT_READ, MS_SYNC, MADV_HUGEPAGE, mmap, mlock, madvise };
#endif

#ifdef CAROM_NO_HUGE_PAGES
constexpr bool should_ask = false;
#else
constexpr bool should_ask = true;
#endif

namespace {
int calls = 0, wrong_calls = 0;
}

extern "C" int __wrap_madvise(void* start, std::size_t size, int advice) {
    constexpr std::size_t page = std::size_t{1} << 21U;
    const bool whole_pages = reinterpret_cast<std::uintptr_t>(start) % page == 0 && size > 0 && size % page == 0;
    ++calls;
    if (!whole_pages || advice != huge_page_advice) ++wrong_calls;
    return 0;
}

int main() {
    carom::World world;
    world.reserve(200'000);
    if ((calls > 0) == should_ask && wrong_calls == 0) return 0;
    std::printf("%d calls of madvise, %d of them wrong\n", calls, wrong_calls);
    return 1;
}
