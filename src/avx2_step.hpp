// The way from the library's baseline files into its step for AVX2.
//
// Each instruction set has its own names for State and StepWorkspace, but lays them out alike: neither holds a
// register, and a batch is eight lanes everywhere. So the two are passed with their types erased.
#pragma once

#include <carom/detail/step/step.hpp>

#include <cstddef>

namespace carom::detail::inline CAROM_WORLD_ABI {

/// It is part of the function's symbol, so the link fails if the two sides ever differ in it.
template <std::size_t... SizesAndAlignments> struct Footprint {};

template <Scalar T>
using StepFootprint =
    Footprint<sizeof(State<T>), alignof(State<T>), sizeof(StepWorkspace<T>), alignof(StepWorkspace<T>)>;

StepStats run_avx2_step(StepFootprint<float>, void* state, void* work, float dt, Executor, Listeners);
StepStats run_avx2_step(StepFootprint<double>, void* state, void* work, double dt, Executor, Listeners);

} // namespace carom::detail::inline CAROM_WORLD_ABI
