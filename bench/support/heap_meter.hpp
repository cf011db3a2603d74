// Counts the bytes that a single-threaded program holds from operator new. Link heap_meter.cpp to use it.
#pragma once

#include <cstddef>

namespace bench {

struct HeapMeter {
    static constexpr std::size_t cap = std::size_t{2} << 30; ///< An allocation past it throws std::bad_alloc.

    std::size_t live = 0;
    std::size_t peak = 0; ///< Set it to `live` to start a new measurement.
};

HeapMeter& heap_meter();

} // namespace bench
