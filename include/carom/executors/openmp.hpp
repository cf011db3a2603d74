// Runs a step on OpenMP's threads. Opt-in: the program links OpenMP::OpenMP_CXX itself.
#pragma once

#ifndef _OPENMP
#error "<carom/executors/openmp.hpp> needs OpenMP: link OpenMP::OpenMP_CXX, or compile with -fopenmp or /openmp"
#endif

#include <carom/executor.hpp>

#include <cstddef>

namespace carom::inline CAROM_ABI {

/// For `world.step(dt, carom::openmp_executor())`. OMP_NUM_THREADS or omp_set_num_threads sets the number of threads.
/// It never dangles, and several worlds may use it at once.
[[nodiscard]] inline Executor openmp_executor() {
    return Executor(+[](std::size_t count, Task task) {
        const auto end = static_cast<std::ptrdiff_t>(count); // MSVC's OpenMP 2.0 takes only a signed index
#pragma omp parallel for schedule(dynamic) if (end > 1)
        for (std::ptrdiff_t index = 0; index < end; ++index) task(static_cast<std::size_t>(index));
    });
}

} // namespace carom::inline CAROM_ABI
