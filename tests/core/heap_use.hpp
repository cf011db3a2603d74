// How much memory is allocated at this moment, where the C library can tell. A sanitizer has its own allocator, and
// reports a leak by itself.
#pragma once

#include <carom/detail/core/config.hpp>

#include <cstdlib>

#if defined(__GLIBC__) && !defined(CAROM_SANITIZED)
#if __GLIBC_PREREQ(2, 33)
#define CAROM_TEST_MALLINFO
#include <malloc.h>
#endif
#endif

namespace test {

#if defined(CAROM_TEST_MALLINFO)
inline constexpr bool knows_heap_use = true;
inline std::size_t heap_use() { return mallinfo2().uordblks + mallinfo2().hblkhd; }
#else
inline constexpr bool knows_heap_use = false;
inline std::size_t heap_use() { return 0; }
#endif

} // namespace test
