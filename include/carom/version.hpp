// The library's version, and the version of its trajectories.
#pragma once

#include <carom/detail/core/float_flags.hpp>

#include <cstdint>

#define CAROM_VERSION_MAJOR 1
#define CAROM_VERSION_MINOR 1
#define CAROM_VERSION_PATCH 0

namespace carom {

/// Two builds with the same number give the same bits for the same calls. Networked peers should compare it.
inline constexpr std::uint32_t simulation_version = 2;

/// False if this file's compiler or flags put it outside that promise: fast-math or one of its parts, the x87 unit, or
/// an MSVC that may fuse a product with a sum. Each file has its own, so `static_assert(carom::same_bits)` checks one.
#if defined(CAROM_FAST_MATH) || defined(CAROM_EXCESS_PRECISION) || defined(CAROM_MAY_FUSE)
constexpr bool same_bits = false;
#else
constexpr bool same_bits = true;
#endif

} // namespace carom
