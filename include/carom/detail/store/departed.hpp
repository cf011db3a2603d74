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
    const auto note = [&](u32 index) {
        state.contacts.departures.push_back({state.registry.id_at(body), entry.tag, entry.storage, index});
    };
    // While nobody listens, a wall's contacts are known only by its colliders.
    if (!is_sim && state.contacts.unheard) return state.each_collider(entry, note);
    note(place);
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

    /// The bodies that a lane means, in the order of `tracked_pair`. Their places may since have been vacated and
    /// filled again.
    template <PairKind Kind>
    [[nodiscard]] TrackedPair<T> pair_in_lane(const State<T>& state, const Batch<T>& batch, u32 lane) const {
        const Owner a = owner_of(state, false, batch.a[lane]);
        const Owner b = owner_of(state, Kind == PairKind::wall, batch.b[lane]);
        return b.is_line || a.id.index() < b.id.index() ? TrackedPair<T>{a.id, b.id} : TrackedPair<T>{b.id, a.id};
    }

    /// Calls `visit(pair)` for each lane of a list whose pair has met.
    template <PairKind Kind, class Visit> void each_lane_contact(const State<T>& state, const Visit& visit) const {
        const PairList<T>& list = state.template pairs<Kind>();
        for (u32 index = 0; index < list.contacts.size(); ++index)
            for (const u32 lane : EachBit{list.contacts[index].met}) {
                TrackedPair<T> pair = pair_in_lane<Kind>(state, list.batches[index], lane);
                pair.open = Kind == PairKind::wall || has_lane(list.contacts[index].open, lane);
                if (Kind == PairKind::wall && has_lane(list.contacts[index].fresh, lane) && state.is_present(pair.a) &&
                    state.is_present(pair.b))
                    pair.sides[0] = fresh_side(state, list.batches[index], lane);
                visit(pair);
            }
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
        state.contacts.pairs.push_back(pair_in_lane<PairKind::ball>(state, batch, lane));
        state.contacts.pairs.back().open = has_lane(contacts.open, lane);
        contacts.set_stage(lane, 0);
    }

    /// Once no pair names a vacated slot, the slots may be renumbered.
    void forget_slots() { owners_.clear(); }

private:
    struct Owner {
        BodyId id;
        bool is_line;
    };

    static ContactSide<T> fresh_side(const State<T>& state, const Batch<T>& batch, u32 lane) {
        const BodySim<T>& sim = state.sims[batch.a[lane]];
        return {batch.b[lane], state.geometry.colliders[batch.b[lane]].wall.separation(sim.position, sim.radius).normal,
                true};
    }

    [[nodiscard]] Owner owner_of(const State<T>& state, bool is_collider, u32 place) const {
        if (const Owner* const departed = owners_.find(ordered_key(is_collider ? 1 : 0, place))) return *departed;
        const u32 body = is_collider ? state.geometry.colliders[place].body : state.sims.bodies[place];
        if (body >= state.registry.entries.size()) return {}; // only in a forged save
        return {state.registry.id_at(body), state.registry[body].storage == StorageKind::line};
    }

    CAROM_NOINLINE void fill(const State<T>& state) {
        owners_.clear();
        tags_.clear();
        for (const Departure& departure : state.contacts.departures) {
            tags_.add_if_new(departure.id.to_bits(), departure.tag);
            owners_.add_if_new(ordered_key(departure.storage == StorageKind::sim ? 0 : 1, departure.place),
                               {departure.id, departure.storage == StorageKind::line});
        }
    }

    PairTable<Owner> owners_; // by whether the place is a collider, and the place
    PairTable<Tag> tags_;     // by the bits of the id
};

} // namespace carom::detail::inline CAROM_ABI
