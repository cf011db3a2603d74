// The library's definition of `run_best_step`.
#pragma once

#include "avx2_step.hpp"
#include "processor.hpp"

#include <carom/carom.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T>
StepStats run_best_step(State<T>& state, StepWorkspace<T>& work, T dt, Executor executor, Listeners listeners) {
#if defined(CAROM_CHOOSES_AVX2)
    if (has_avx2()) return run_avx2_step(StepFootprint<T>{}, &state, &work, dt, executor, listeners);
#endif
    return run_step(state, work, dt, executor, listeners);
}

} // namespace carom::detail::inline CAROM_ABI
