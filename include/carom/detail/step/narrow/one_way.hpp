// The step's memory of who has cleared which one-way line. Contacts are soft, so a circle that has cleared a line goes
// on to overlap it, and its position alone no longer tells it from one that is passing through from behind.
//
// `State::one_way_contacts` holds that memory between slices. A contact lasts only while each slice confirms it.
#pragma once

#include <carom/detail/rules/seams.hpp>
#include <carom/detail/step/narrow/burials.hpp>
#include <carom/detail/step/projectiles.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class OneWayTracker {
public:
    Burials<T> burials; // the edges of a filled solid are one-way too, for a sim that is buried in it

    /// Takes over the last slice's contacts. Those of circles that this slice will not look at stay in the state.
    CAROM_INLINE void begin_slice(State<T>& state) {
        if (state.features.one_way_lines > 0 || !state.one_way_contacts.empty()) take_over(state);
    }

    /// The verdict on a sim at the start of `trajectory` and a collider that stands as `wall`, `time` seconds into the
    /// slice. A search that has found a touch gives its `normal`, which then says on which side the sim is: for a
    /// centre that is on the line but for rounding, a second measurement could give the other side.
    [[nodiscard]] CAROM_INLINE Verdict judge(const State<T>& state, u32 slot, u32 index, const Wall<T>& wall,
                                             const Trajectory<T>& trajectory, T time,
                                             std::optional<Vec2<T>> normal = {}) const {
        if (burials.lets_out(state, slot, state.geometry.colliders[index])) return Verdict::passes;
        return surface_verdict(surface_of(state.sims[slot], state.geometry.colliders[index]), [&] {
            Clearance<T> circle =
                clearance(state, slot, index, wall.straightened_at(trajectory.position), trajectory, time);
            if (normal) circle.normal = *normal;
            return circle;
        });
    }

    /// The same. If the collider is a one-way line that does not let the sim pass, this also confirms their contact.
    CAROM_INLINE Verdict judge_and_confirm(State<T>& state, u32 slot, u32 index, const Wall<T>& wall,
                                           const Trajectory<T>& trajectory, T time,
                                           std::optional<Vec2<T>> normal = {}) {
        const Verdict verdict = judge(state, slot, index, wall, trajectory, time, normal);
        if (state.geometry.colliders[index].is(collider_one_way) && verdict != Verdict::passes)
            confirm(state, {state.sim_id(slot), state.collider_id(index),
                            wall.separation(trajectory.position, state.sims[slot].radius).gap});
        return verdict;
    }

private:
    static u64 key_of(const OneWayContact<T>& contact) {
        return ordered_key(contact.circle.index(), contact.line.index());
    }

    CAROM_NOINLINE void take_over(State<T>& state) {
        in_state_.clear();
        cleared_.clear();
        deepest_.clear();
        state.one_way_contacts.keep_if([&](const OneWayContact<T>& contact) {
            const Entry<T>* const circle = state.registry.find(contact.circle);
            if (circle == nullptr || state.registry.find(contact.line) == nullptr) return false;
            if (circle->storage != StorageKind::sim) return true;
            note_depth(contact);
            // A circle that was teleported has cleared nothing. It is held only where it lies no deeper than it did.
            if ((state.sims.marks.of[circle->where] & mark_impulses_stale) != 0) return false;
            cleared_.add_if_new(key_of(contact), true);
            if (!state.sims[circle->where].is(sim_asleep)) return false;
            const bool is_new = in_state_.add_if_new(key_of(contact), true);
            return is_new;
        });
    }

    CAROM_NOINLINE Clearance<T> clearance(const State<T>& state, u32 slot, u32 index, const SweptCapsule<T>& line,
                                          const Trajectory<T>& trajectory, T time) const {
        const u32 circle = state.sims.bodies[slot];
        const T radius = state.sims[slot].radius;
        const Separation<T> apart = line.separation(trajectory.position, radius);
        const auto has_cleared = [&](u32 collider) {
            return cleared_.find(ordered_key(circle, state.geometry.colliders[collider].body)) != nullptr;
        };
        const u32 categories = state.sim_filter(slot).struck();
        const EndTouch<T> end{{trajectory.position, radius}, index, apart.beyond, time};
        const auto holds = [&](u32 collider) {
            return state.geometry.colliders[collider].is(collider_one_way) ? has_cleared(collider)
                                                                           : state.sim_collides_with(slot, collider);
        };
        // It is on the surface already, or comes over a seam from a line that holds it.
        const auto rolls_on = [&] {
            const T closing = dot(trajectory.velocity - line.velocity_at(trajectory.position), apart.normal);
            const T depth = allowed_depth(circle, radius, closing);
            if (apart.beyond == 0) return apart.gap >= -depth;
            return is_seam_among(state, categories, holds, end, mul(tuning::seam_slop<T>, radius)) ||
                   is_over_ridge(state, categories, end, depth);
        };
        return {line.direction, apart.normal,
                has_cleared(index) || comes_from_clear(line, trajectory, radius, apart) || rolls_on()};
    }

    /// A length: how deep a circle may be in a face or a ridge that it has not cleared, and still be held by it. One
    /// that is sunk in a line stays on the surface as it slides on to others, however many it passes in a slice and
    /// whichever is judged first. One that is moving away from the line may be on its way out from behind, so it gets
    /// less slack.
    [[nodiscard]] T allowed_depth(u32 circle, T radius, T closing) const {
        const T* const deepest = deepest_.find(circle);
        const T sunk = deepest != nullptr ? greater(-*deepest, 0) : T(0);
        const T slack = mul(sunk > 0 ? tuning::one_way_handover<T> : tuning::clearance_slop<T>, radius);
        return sunk + (closing < 0 ? lesser(slack, sunk) : slack);
    }

    CAROM_NOINLINE void confirm(State<T>& state, const OneWayContact<T>& contact) {
        if (in_state_.add_if_new(key_of(contact), true)) state.one_way_contacts.push_back(contact);
        cleared_.add_if_new(key_of(contact), true);
        note_depth(contact);
    }

    void note_depth(const OneWayContact<T>& contact) {
        const T* const deepest = deepest_.find(contact.circle.index());
        deepest_.set(contact.circle.index(), deepest != nullptr ? lesser(*deepest, contact.gap) : contact.gap);
    }

    PairTable<bool> in_state_; // the (circle, line) pairs that `State::one_way_contacts` holds for the next slice
    PairTable<bool> cleared_;  // those, and the last slice's
    PairTable<T> deepest_;     // by circle: its least gap to any line that holds it
};

} // namespace carom::detail::inline CAROM_ABI
