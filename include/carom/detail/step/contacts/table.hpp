// Finds a pair of bodies among `Contacts::pairs`, and moves contacts between there and the lanes of the ball pairs.
#pragma once

#include <carom/detail/step/contacts/gaps.hpp>
#include <carom/detail/store/departed.hpp>

namespace carom::detail::inline CAROM_ABI {

CAROM_INLINE u64 key_of(BodyId a, BodyId b) { return unordered_key(a.index(), b.index()); }

template <Scalar T> CAROM_INLINE bool are_both_sims(const State<T>& state, const TrackedPair<T>& pair) {
    const auto is_sim = [&](BodyId id) {
        const Entry<T>* const entry = state.registry.find(id);
        return entry != nullptr && entry->storage == StorageKind::sim;
    };
    return is_sim(pair.b) && is_sim(pair.a);
}

template <Scalar T> void recall_dormant(Contacts<T>& contacts) {
    if (!std::exchange(contacts.any_woke, false)) return;
    for (const TrackedPair<T>& pair : contacts.dormant) contacts.pairs.push_back(pair);
    contacts.dormant.clear();
}

/// Moves to the tracked pairs each contact of the lanes whose two ids are `chosen`. It reads every batch.
template <Scalar T>
void detach_lanes(State<T>& state, const DepartedBodies<T>& departed, FunctionRef<bool(BodyId, BodyId)> chosen) {
    for (u32 index = 0; index < state.ball_pairs.contacts.size(); ++index) {
        const Batch<T>& batch = state.ball_pairs.batches[index];
        for (const u32 lane : EachBit{state.ball_pairs.contacts[index].met})
            if (const TrackedPair<T> pair = departed.template pair_in_lane<PairKind::ball>(state, batch, lane);
                chosen(pair.a, pair.b))
                departed.detach_lane(state, batch, state.ball_pairs.contacts[index], lane);
    }
}

/// An index of the tracked pairs. It is made when it is first needed, and lasts until `forget`.
template <Scalar T> class ContactTable {
public:
    CAROM_INLINE void forget() {
        positions_.clear();
        indexed_ = 0;
    }

    /// The result lasts until a pair is added.
    CAROM_NOINLINE TrackedPair<T>* find(State<T>& state, u32 a_body, u32 b_body) {
        if (state.contacts.any_woke || indexed_ < state.contacts.pairs.size()) index_the_rest(state.contacts);
        const u32* const position = positions_.find(unordered_key(a_body, b_body));
        return position != nullptr ? &state.contacts.pairs[*position] : nullptr;
    }

    /// True if a body is known to touch this very collider.
    CAROM_INLINE bool touches(State<T>& state, u32 body, u32 collider) {
        const TrackedPair<T>* const pair = find(state, body, state.geometry.colliders[collider].body);
        for (u32 side = 0; pair != nullptr && side < pair->side_count; ++side)
            if (pair->sides[side].collider == collider) return true;
        return false;
    }

    /// A pair that has come from a lane or from a save has no sides yet, and may be there twice.
    void merge_repeats(State<T>& state) {
        Buffer<TrackedPair<T>>& pairs = state.contacts.pairs;
        bool any_new = false;
        for (const TrackedPair<T>& pair : pairs) any_new |= pair.side_count == 0;
        if (!any_new) return;
        forget();
        for (TrackedPair<T>& pair : pairs) {
            TrackedPair<T>* const first = find(state, pair.a.index(), pair.b.index());
            if (first != &pair) first->open |= std::exchange(pair, {}).open;
        }
        drop_null_pairs(state);
    }

    TrackedPair<T>& add(State<T>& state, u32 a_body, u32 b_body) {
        state.contacts.pairs.push_back(tracked_pair(state, a_body, b_body));
        return state.contacts.pairs.back();
    }

    /// Hands each tracked pair of two sims to its lane, if it has one. It calls `had_met(key)` if the lane knew of the
    /// contact already.
    CAROM_NOINLINE void attach_to_lanes(State<T>& state, FunctionRef<void(u64)> had_met) {
        bool any_sims = false;
        for (const TrackedPair<T>& pair : state.contacts.pairs) {
            if (!are_both_sims(state, pair)) continue;
            if (!std::exchange(any_sims, true)) is_tracked_.assign(state.sims.size(), 0);
            is_tracked_[state.registry[pair.a.index()].where] = is_tracked_[state.registry[pair.b.index()].where] = 1;
        }
        if (!any_sims) return;

        const u8* const is_tracked = is_tracked_.data();
        for (const u32 index : state.ball_pairs.awake) {
            const Batch<T>& batch = state.ball_pairs.batches[index];
            u32 any_tracked = 0;
            CAROM_UNROLL
            for (u32 lane = 0; lane < width; ++lane) any_tracked |= is_tracked[batch.a[lane]];
            for (const u32 lane : EachBit{any_tracked != 0 ? batch.template live_lanes<PairKind::ball>() : 0})
                if ((is_tracked[batch.a[lane]] & is_tracked[batch.b[lane]]) != 0) attach(state, index, lane, had_met);
        }
        drop_null_pairs(state);
    }

private:
    void drop_null_pairs(State<T>& state) {
        state.contacts.pairs.keep_if([](const TrackedPair<T>& pair) { return static_cast<bool>(pair.a); });
        forget();
    }

    // It leaves the tracked pair null.
    void attach(State<T>& state, u32 index, u32 lane, FunctionRef<void(u64)> had_met) {
        const Batch<T>& batch = state.ball_pairs.batches[index];
        TrackedPair<T>* const pair = find(state, state.sims.bodies[batch.a[lane]], state.sims.bodies[batch.b[lane]]);
        if (pair == nullptr) return;
        LaneContacts& contacts = state.ball_pairs.contacts[index];
        if (has_lane(contacts.met, lane)) had_met(key_of(pair->a, pair->b));
        contacts.set_stage(lane, contacts.stage(lane) | u32{contact_met} | (pair->open ? u32{contact_open} : 0));
        *pair = {};
    }

    CAROM_NOINLINE void index_the_rest(Contacts<T>& contacts) {
        recall_dormant(contacts);
        for (; indexed_ < contacts.pairs.size(); ++indexed_)
            positions_.add_if_new(key_of(contacts.pairs[indexed_].a, contacts.pairs[indexed_].b), indexed_);
    }

    PairTable<u32> positions_;
    u32 indexed_ = 0;       // pairs
    Buffer<u8> is_tracked_; // by slot: 1 if the sim is in a tracked pair with another
};

} // namespace carom::detail::inline CAROM_ABI
