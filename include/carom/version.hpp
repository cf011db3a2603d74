// The library's version, and the version of its trajectories.
#pragma once

#include <cstdint>

#define CAROM_VERSION_MAJOR 1
#define CAROM_VERSION_MINOR 1
#define CAROM_VERSION_PATCH 0

namespace carom {

/// Two builds with the same number give the same bits for the same calls. Networked peers should compare it.
inline constexpr std::uint32_t simulation_version = 2;

} // namespace carom
