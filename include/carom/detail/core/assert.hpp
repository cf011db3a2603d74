// Checks of what the library assumes about itself. They are compiled only if the game defines CAROM_ENABLE_ASSERTS,
// whatever NDEBUG is, and they change no layout and no result. A bad call from the game never reaches one: see
// edit/check.hpp.
#pragma once

#include <carom/detail/core/config.hpp>

#if defined(CAROM_ENABLE_ASSERTS)
#include <cstdio>
#include <cstdlib>

namespace carom::detail::inline CAROM_ABI {

[[noreturn]] CAROM_NOINLINE inline void assertion_failed(const char* condition, const char* reason, const char* file,
                                                         int line) {
    static_cast<void>(
        std::fprintf(stderr, "%s:%d: carom's assertion `%s` failed: %s\n", file, line, condition, reason));
    std::abort();
}

} // namespace carom::detail::inline CAROM_ABI

#define CAROM_ASSERT(condition, reason)                                                                                \
    ((condition) ? static_cast<void>(0) : ::carom::detail::assertion_failed(#condition, reason, __FILE__, __LINE__))
#else
// The condition must still compile, and its names count as used, but it is not evaluated.
#define CAROM_ASSERT(condition, reason) static_cast<void>(false && (condition))
#endif
