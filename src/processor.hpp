// Which step this processor gets.
#pragma once

#include <carom/detail/core/config.hpp>

// A library that is built with AVX2 throughout, or with no SIMD at all, has nothing to choose.
#if defined(CAROM_LIBRARY_HAS_AVX2) && defined(CAROM_SIMD_SSE2)
#define CAROM_CHOOSES_AVX2

namespace carom::detail::inline CAROM_WORLD_ABI {

/// True if both the processor and the operating system support it.
bool has_avx2();

} // namespace carom::detail::inline CAROM_WORLD_ABI
#endif
