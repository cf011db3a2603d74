// What every phase is told about the slice that it works on. A slice is a step, or one part of it.
#pragma once

#include <carom/detail/store/state.hpp>
#include <carom/executor.hpp>

// The benchmarks define CAROM_STAGE_HOOK(name) to time each stage of the step.
#if defined(CAROM_STAGE_HOOK)
#define CAROM_STAGE_DONE(name) CAROM_STAGE_HOOK(name)
#else
#define CAROM_STAGE_DONE(name) static_cast<void>(0)
#endif

namespace carom::detail::inline CAROM_ABI {

/// It never changes during its slice.
template <Scalar T> struct StepContext {
    T dt;             // seconds: the length of the slice, which is 0 only in a step of no time
    T inverse_dt;     // 1 / dt, or 0
    T start_time;     // seconds from the start of the step to that of the slice
    T end_time;       // the next slice's `start_time`, which rounds differently from start_time + dt
    T step_length;    // seconds
    bool first_slice; // of its step
    bool has_sensors;
    bool logs_paths; // the paths that bodies take are recorded, for the sensors or for `predict`
    Listeners listeners;
    Executor executor;

    /// The time in the step of one in the slice.
    [[nodiscard]] T step_time(T time) const { return lesser(start_time + time, end_time); }
};

} // namespace carom::detail::inline CAROM_ABI
