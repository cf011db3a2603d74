// World's members that make, copy, set up and advance it.
#pragma once

#include <carom/detail/core/float_mode.hpp>
#include <carom/detail/edit/check.hpp>
#include <carom/detail/step/step.hpp>
#include <carom/world.hpp>

#include <utility>

namespace carom::detail::inline CAROM_ABI {

/// A name that world.hpp can declare without including the step.
template <Scalar T> struct WorldWorkspace : StepWorkspace<T> {
    bool is_in_step = false; // it stays true if an allocation or the executor throws

    static void* operator new(std::size_t size) { return allocate(size, alignof(WorldWorkspace)); }
    static void operator delete(void* bytes) { release(bytes); }
};

/// `run_step`, which carom::compiled takes for the best instruction set that the processor has.
template <Scalar T>
StepStats run_best_step(State<T>& state, StepWorkspace<T>& work, T dt, Executor executor, Listeners listeners);

#if !defined(CAROM_LIBRARY)
template <Scalar T>
StepStats run_best_step(State<T>& state, StepWorkspace<T>& work, T dt, Executor executor, Listeners listeners) {
    return run_step(state, work, dt, executor, listeners);
}
#endif

} // namespace carom::detail::inline CAROM_ABI

namespace carom::inline CAROM_WORLD_ABI {

#if defined(CAROM_LIBRARY)
template <class T> World<T>::World() noexcept = default;
#endif

template <class T> World<T>::World(const Settings<T>& settings) {
    const detail::StandardFloatMode mode;
    state_.settings.on_error = settings.on_error;
    state_.settings.error_context = settings.error_context;
    if (detail::Check(state_, "World").settings(settings)) state_.settings = settings;
}

template <class T> World<T>::World(const World& other) : state_(other.state_) {}
template <class T> World<T>::World(World&& other) noexcept { *this = std::move(other); }
template <class T> World<T>::~World() { delete workspace_; }

template <class T> World<T>& World<T>::operator=(const World& other) {
    ++timeline_;
    if (this != &other) state_ = other.state_;
    return *this;
}

template <class T> World<T>& World<T>::operator=(World&& other) noexcept {
    ++timeline_, ++other.timeline_;
    if (this != &other) state_ = std::exchange(other.state_, {});
    return *this;
}

template <class T> bool World<T>::set_settings(const Settings<T>& settings) {
    const detail::StandardFloatMode mode;
    if (!detail::Check(state_, "set_settings").settings(settings)) return false;
    if (settings.gravity != state_.settings.gravity || (state_.settings.sleep && !settings.sleep) ||
        settings.friction_mix != state_.settings.friction_mix)
        detail::wake_all(state_);
    if (settings.max_pairs != state_.settings.max_pairs) state_.pair_status.missing_pairs = true;
    state_.settings = settings;
    return true;
}

template <class T> bool World<T>::may_step(T dt) const {
    // As integers, negative numbers and NaN are above every limit. So a good step needs no arithmetic, and no mode.
    if (!delivering_ && detail::bits_of(dt) <= detail::bits_of(detail::Limits<T>::longest_step)) [[likely]]
        return true;
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "step"};
    if (delivering_)
        return check.fail(ErrorCode::step_in_callback, "called from a callback of the same world; step a copy instead");
    return check.between("dt", dt, 0, detail::Limits<T>::longest_step);
}

template <class T> StepStats World<T>::advance(T dt, Executor executor, detail::Listeners listeners) {
    const detail::StandardFloatMode mode;
    // A step that threw may have left half a layout of rigs, which the next would take for whole.
    if (workspace_ != nullptr && workspace_->is_in_step) {
        delete std::exchange(workspace_, nullptr);
        state_.joints.layout.set(false);
    }
    if (workspace_ == nullptr) workspace_ = new detail::WorldWorkspace<T>;
    // The game's parallel-for may run other jobs while it waits, and each of its threads has a mode of its own.
    const auto parallel_for = mode.in_games_mode([executor](std::size_t count, Task task) {
        const auto in_standard_mode = [task](std::size_t index) {
            const detail::StandardFloatMode threads_mode;
            task(index);
        };
        executor(count, Task(in_standard_mode));
    });
    workspace_->is_in_step = true;
    const StepStats stats =
        detail::run_best_step<T>(state_, *workspace_, dt, executor ? Executor(parallel_for) : Executor(), listeners);
    workspace_->is_in_step = false;
    return stats;
}

template <class T> const detail::QueuedEvent<T>* World<T>::next_event() {
    return detail::next_event_to_deliver(state_);
}

template <class T> bool World<T>::asleep(BodyId id) const {
    const detail::Entry<T>* const entry = detail::Check(state_, "asleep").body(id);
    if (entry == nullptr) return false;
    if (detail::is_hinge(state_, *entry)) return state_.line_of(id.index()).hinge.asleep;
    return entry->storage == detail::StorageKind::sim && state_.sims[entry->where].is(detail::sim_asleep);
}

} // namespace carom::inline CAROM_WORLD_ABI
