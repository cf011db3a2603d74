// Puts an event in the queue.
#pragma once

#include <carom/detail/step/context.hpp>

namespace carom::detail::inline CAROM_ABI {

/// `a` and `b` are the indices of the two bodies. `details` gives all but their ids and tags, with its time in the
/// slice. The caller checks that someone listens.
template <Scalar T>
void post_event(const StepContext<T>& step, State<T>& state, EventKind kind, u32 a, u32 b, Hit<T> details) {
    const Registry<T>& bodies = state.registry;
    details.a = bodies.id_at(a);
    details.b = bodies.id_at(b);
    details.a_tag = bodies[a].tag;
    details.b_tag = bodies[b].tag;
    details.time = step.step_time(details.time);
    const bool removed = kind == EventKind::exit &&
                         (bodies[a].storage == StorageKind::vacant || bodies[b].storage == StorageKind::vacant);
    state.events.queue.push_back({details, kind, removed});
}

} // namespace carom::detail::inline CAROM_ABI
