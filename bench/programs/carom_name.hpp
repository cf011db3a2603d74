#pragma once

#include "support/program.hpp"

#include <carom/carom.hpp>

#include <string>

namespace bench {

inline std::string carom_name() {
    return "carom " + dotted(CAROM_VERSION_MAJOR, CAROM_VERSION_MINOR, CAROM_VERSION_PATCH) + ", " +
           carom::simd_backend;
}

} // namespace bench
