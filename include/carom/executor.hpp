// The hook through which a step uses the game's threads.
#pragma once

#include <carom/fwd.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace carom {
namespace detail::inline CAROM_ABI {

/// Calls a `Callable` whose type was erased. The callable may be inlined here, so each instruction set has its own.
template <class Callable, class... Arguments> void call_erased(const void* callable, Arguments... arguments) {
    (*static_cast<Callable*>(const_cast<void*>(callable)))(arguments...);
}

} // namespace detail::inline CAROM_ABI

/// Numbered pieces of a step's work. They never wait for each other, allocate or throw. Cheap to copy, and valid until
/// the parallel-for that received it returns.
class Task {
public:
    /// Refers to `work`, which must outlive it.
    template <class Work>
    requires(!std::same_as<Work, Task> && std::invocable<const Work&, std::size_t>) CAROM_ALWAYS_INLINE
        explicit Task(const Work& work)
        : work_(&work), run_(&detail::call_erased<const Work, std::size_t>) {}

    /// Does one piece.
    CAROM_ABI_TAG void operator()(std::size_t index) const { run_(work_, index); }

private:
    const void* work_;
    void (*run_)(const void*, std::size_t);
};

/// Refers to a parallel-for: a callable `(std::size_t count, Task task)` that calls `task(i)` once for each i below
/// `count`, in any order and on any threads, and returns when all are done.
class Executor {
public:
    /// Runs everything on the calling thread.
    CAROM_ALWAYS_INLINE constexpr Executor() = default;

    /// Does not own `parallel_for`, which must outlive every step that uses it.
    template <class ParallelFor>
    requires(!std::same_as<std::remove_cvref_t<ParallelFor>, Executor> &&
             std::is_class_v<std::remove_cvref_t<ParallelFor>> && std::invocable<ParallelFor&, std::size_t, Task>)
        // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the constraint rules out a copy
        CAROM_ALWAYS_INLINE explicit Executor(ParallelFor&& parallel_for)
        : target_(&parallel_for), run_(&detail::call_erased<std::remove_reference_t<ParallelFor>, std::size_t, Task>) {}

    /// From a plain function.
    CAROM_ALWAYS_INLINE constexpr explicit Executor(void (*parallel_for)(std::size_t, Task))
        : function_(parallel_for) {}

    /// False if it runs everything on the calling thread.
    CAROM_ABI_TAG constexpr explicit operator bool() const { return run_ != nullptr || function_ != nullptr; }

    /// Runs `task(i)` for each i below `count`.
    CAROM_ABI_TAG void operator()(std::size_t count, Task task) const {
        if (run_ != nullptr) return run_(target_, count, task);
        if (function_ != nullptr) return function_(count, task);
        for (std::size_t index = 0; index < count; ++index) task(index);
    }

private:
    const void* target_ = nullptr;
    void (*run_)(const void*, std::size_t, Task) = nullptr;
    void (*function_)(std::size_t, Task) = nullptr;
};

} // namespace carom
