// The contact tracker follows each pair of bodies from when it meets until it parts. store/contacts.hpp has the stages.
//
// A pair meets when the solver pushes it, when it has an impact that is no bounce, or when it is found in touch between
// two slices. The narrow phase measures every listed pair as a slice begins, so that look costs next to nothing:
// slice_start.hpp. But an event must come in the step in which it happened, so a slice that somebody listens to has
// another look as it ends: slice_end.hpp. Both see the same places and apply the same rules, so the
// events of a step hardly depend on whether anybody listened to those before it.
#pragma once

#include <carom/detail/step/contacts/reporter.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The working memory of the tracker, and what the impacts tell it.
template <Scalar T> struct ContactTracker {
    DepartedBodies<T> departed;
    ContactTable<T> table;
    SideSurveyor<T> surveyor;
    ContactReporter<T> reporter;
    Buffer<u32> sinking;             // slots of the sims that touched something too slowly for an impact
    bool has_drifting_lanes = false; // two sims that have met were in free flight in this slice

    /// Notes a touch in the tracked pairs. Returns true if it is the first there, or the first on its side of a chain.
    CAROM_NOINLINE bool touch(State<T>& state, u32 a_body, u32 b_body, const ContactSide<T>& side) {
        TrackedPair<T>* const known = table.find(state, a_body, b_body);
        TrackedPair<T>& pair = known != nullptr ? *known : table.add(state, a_body, b_body);
        const Entry<T>& other = state.registry[b_body];
        const bool is_convex = other.storage != StorageKind::line || !state.geometry.lines[other.where].chain;
        ContactSide<T>* const same = is_convex && pair.side_count > 0 ? pair.sides : find_side(pair, side.normal);
        if (same == nullptr) return add_side(pair, side);
        *same = {side.collider, side.normal, same->fresh};
        return false;
    }

    /// For a touch that is no bounce and that no lane has seen. `collider` is `none` for two sims.
    CAROM_NOINLINE void meet(const StepContext<T>& step, State<T>& state, const Meeting<T>& meeting, u32 collider) {
        const bool is_first = touch(state, meeting.a, meeting.b, {collider, meeting.hit.normal});
        const Novelty if_first = collider == none ? Novelty::unless_in_lane : Novelty::first;
        if (step.listeners.touches()) reporter.meet(meeting, is_first ? if_first : Novelty::known);
    }

    CAROM_INLINE void note_sinking(const StepContext<T>& step, u32 slot) {
        if (step.listeners.touches()) sinking.push_back(slot);
    }
};

template <Scalar T> CAROM_INLINE bool may_touch(const State<T>& state, const TrackedPair<T>& pair) {
    return state.is_present(pair.a) && state.is_present(pair.b) && state.bodies_collide(pair.a.index(), pair.b.index());
}

template <Scalar T> TrackedPair<T> pair_in_lane(const State<T>& state, const Batch<T>& batch, u32 lane) {
    return tracked_pair(state, state.sims.bodies[batch.a[lane]], state.sims.bodies[batch.b[lane]]);
}

} // namespace carom::detail::inline CAROM_ABI
