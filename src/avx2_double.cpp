// The step of World<double>, built for AVX2.
#include "avx2_step.hpp"

namespace carom::detail::inline CAROM_WORLD_ABI {

StepStats run_avx2_step(StepFootprint<double>, void* state, void* work, double dt, Executor executor,
                        Listeners listeners) {
    return run_step(*static_cast<State<double>*>(state), *static_cast<StepWorkspace<double>*>(work), dt, executor,
                    listeners);
}

} // namespace carom::detail::inline CAROM_WORLD_ABI
