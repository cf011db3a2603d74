// Who the departed bodies were, for the contacts that they leave behind.
#pragma once

#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Call it before an edit that may end a body's contacts. A body in a place that was vacated since the last slice is
/// new, or has been noted already.
template <Scalar T> void note_departure(State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    const bool is_sim = entry.storage == StorageKind::sim;
    const u32 place = is_sim ? entry.where : state.first_collider(entry);
    if (place == none || ((is_sim ? state.sims.marks : state.geometry.marks).of[place] & mark_replaced) != 0) return;
    state.contacts.departures.push_back({state.registry.id_at(body), entry.tag, is_sim ? place : none});
}

/// Call it before a body is switched off or refiltered, which may end its overlaps too.
template <Scalar T> void note_parting(State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    if (entry.overlapped) state.registry.parting_tags.push_back({body, entry.tag});
    note_departure(state, body);
}

/// True if a ContactEnd could not take this tag from the body itself.
template <Scalar T> bool has_lost_tag(const State<T>& state, BodyId id, Tag tag) {
    const Entry<T>* const entry = state.registry.find(id);
    return entry == nullptr || entry->tag != tag;
}

/// An index of `Contacts::departures`.
template <Scalar T> class DepartedBodies {
public:
    CAROM_INLINE void index(const State<T>& state) {
        if (!tags_.empty() || !state.contacts.departures.empty()) fill(state);
    }

    /// The bodies that a lane of the ball pairs means, whose slots may since have been vacated and filled again.
    [[nodiscard]] TrackedPair<T> pair_in_lane(const State<T>& state, const Batch<T>& batch, u32 lane) const {
        const auto listed_in = [&](u32 slot) {
            const BodyId* const departed = by_slot_.find(slot);
            return departed != nullptr ? *departed : state.sim_id(slot);
        };
        TrackedPair<T> pair{listed_in(batch.a[lane]), listed_in(batch.b[lane])};
        if (pair.b.index() < pair.a.index()) std::swap(pair.a, pair.b);
        return pair;
    }

    /// The tag that a body had before its first departure, or else its present one.
    [[nodiscard]] Tag tag_of(const State<T>& state, BodyId id) const {
        if (const Tag* const tag = tags_.find(id.to_bits())) return *tag;
        const Entry<T>* const entry = state.registry.find(id);
        return entry != nullptr ? entry->tag : Tag{};
    }

    /// Moves the contact of one lane of the ball pairs, if it has one, to the tracked pairs.
    void detach_lane(State<T>& state, const Batch<T>& batch, LaneContacts& contacts, u32 lane) const {
        if (!has_lane(contacts.met, lane)) return;
        state.contacts.pairs.push_back(pair_in_lane(state, batch, lane));
        state.contacts.pairs.back().open = has_lane(contacts.open, lane);
        contacts.set_stage(lane, 0);
    }

    /// Once no pair names a vacated slot, the slots may be renumbered.
    void forget_slots() { by_slot_.clear(); }

private:
    CAROM_NOINLINE void fill(const State<T>& state) {
        by_slot_.clear();
        tags_.clear();
        for (const Departure& departure : state.contacts.departures) {
            tags_.add_if_new(departure.id.to_bits(), departure.tag);
            if (departure.slot != none) by_slot_.add_if_new(departure.slot, departure.id);
        }
    }

    PairTable<BodyId> by_slot_;
    PairTable<Tag> tags_; // by the bits of the id
};

} // namespace carom::detail::inline CAROM_ABI
