// Runs a step on oneTBB's threads. Opt-in: the program links TBB::tbb itself.
// Include it before any Qt header, since oneTBB has a function named like Qt's `emit` macro.
#pragma once

#include <carom/executor.hpp>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <cstddef>

namespace carom::inline CAROM_ABI {

/// For `world.step(dt, carom::tbb_executor())`. It uses the task arena that step is called in, so that arena sets the
/// number of threads. It never dangles, and several worlds may use it at once.
[[nodiscard]] inline Executor tbb_executor() {
    return Executor(+[](std::size_t count, Task task) {
        // With the default context, a cancellation or an exception in the caller's task group would drop pieces.
        // This one has no parent to take a floating-point mode from, so it takes the calling thread's.
        tbb::task_group_context context(tbb::task_group_context::isolated, tbb::task_group_context::fp_settings);
        // A lambda's type gives oneTBB's templates a name that belongs to this instruction set, and Task does not.
        const auto piece = [task](std::size_t index) { task(index); };
        // Isolated, or the waiting thread could take up one of the game's own long tasks in the middle of a step.
        // The step has already sized its pieces, so they are handed out one by one.
        tbb::this_task_arena::isolate(
            [&] { tbb::parallel_for(std::size_t{0}, count, piece, tbb::simple_partitioner{}, context); });
    });
}

} // namespace carom::inline CAROM_ABI
