// The step of World<float>, built for AVX2.
#include "avx2_step.hpp"

namespace carom::detail::inline CAROM_WORLD_ABI {

StepStats run_avx2_step(StepFootprint<float>, void* state, void* work, float dt, Executor executor,
                        Listeners listeners) {
    return run_step(*static_cast<State<float>*>(state), *static_cast<StepWorkspace<float>*>(work), dt, executor,
                    listeners);
}

} // namespace carom::detail::inline CAROM_WORLD_ABI
