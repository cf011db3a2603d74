// Carries the forces and the contacts of the pairs over a rebuild, to their new lanes.
#pragma once

#include <carom/detail/step/pairs/grid_pairs.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Copies of a list's batches that hold a force or a contact, kept while the list is written afresh.
template <Scalar T> struct OldContacts {
    Batch<T>* batches;
    LaneContacts* contacts;
    u8* waiting; // for each batch, the lanes that have not found their new place yet
    u32 count = 0;

    OldContacts(const PairList<T>& list, Arena::Scope& memory)
        : batches(memory.borrow<Batch<T>>(list.batches.size())),
          contacts(memory.borrow<LaneContacts>(list.batches.size())), waiting(memory.borrow<u8>(list.batches.size())) {
        for (u32 index = 0; index < list.batches.size(); ++index) {
            contacts[count] = list.contacts[index];
            waiting[count] = static_cast<u8>(list.batches[index].pushing_lanes() | contacts[count].met);
            if (waiting[count] != 0) batches[count++] = list.batches[index];
        }
    }

    /// `place` counts lanes from the start of the new list.
    CAROM_INLINE void carry_forces(u32 index, u32 lane, Batch<T>* list, u32 place) const {
        list[place / width].normal_force[place % width] = batches[index].normal_force[lane];
        list[place / width].tangent_force[place % width] = batches[index].tangent_force[lane];
    }
};

/// The contacts of a batch with a ContactStage for each lane, since two threads may fill two lanes of one batch.
struct ContactBytes {
    u8 of_lane[width];

    [[nodiscard]] CAROM_INLINE LaneContacts packed() const {
        const u64 word = word_of(of_lane);
        const auto low_bits = [](u64 bytes) { return static_cast<u8>(low_bits_of_bytes(bytes)); };
        return {low_bits(word / contact_met), low_bits(word / contact_open), low_bits(word / contact_fresh)};
    }
};

/// Leaves waiting the pairs with a sim outside the grid's first layer, and those that are no longer listed.
template <Scalar T>
void carry_into_grid_pairs(const PairPhase<T>& phase, const GridPairs<T>& found, OldContacts<T>& old,
                           Arena::Scope& memory) {
    State<T>& state = phase.state;
    const u32 batch_count = state.ball_pairs.batches.size();
    state.ball_pairs.contacts.assign(batch_count, {});
    if (old.count == 0 || batch_count == 0) return;
    ContactBytes* const contacts = memory.borrow<ContactBytes>(batch_count);
    std::memset(contacts, 0, batch_count * sizeof(ContactBytes));
    in_chunks(phase.step.executor, old.count, [&](u32 begin, u32 end, u32) {
        // Copies, so that the compiler need not read them again after every store.
        const GridPairs<T> pairs = found;
        const OldContacts<T> from = old;
        u8* const bytes = contacts->of_lane;
        const u32* const ranks = state.sim_proxies.places.data();
        Batch<T>* const batches = state.ball_pairs.batches.data();
        for (u32 index = begin; index < end; ++index) {
            const Batch<T>& batch = from.batches[index];
            const LaneContacts had = from.contacts[index];
            u32 left = 0;
            for (const u32 lane : EachBit{from.waiting[index]}) {
                const u32 lower = lesser(ranks[batch.a[lane]], ranks[batch.b[lane]]);
                const u32 higher = ranks[batch.a[lane]] ^ ranks[batch.b[lane]] ^ lower;
                const u32 place = higher < pairs.ranks ? pairs.lane_of(lower, higher) : none;
                if (place == none) {
                    left |= 1U << lane;
                } else {
                    from.carry_forces(index, lane, batches, place);
                    bytes[place] = had.stage(lane);
                }
            }
            from.waiting[index] = static_cast<u8>(left);
        }
    });
    for (u32 index = 0; index < batch_count; ++index) state.ball_pairs.contacts[index] = contacts[index].packed();
}

/// `pairs` have just been appended to their list.
template <PairKind Kind, Scalar T>
void carry_into_tail(const PairPhase<T>& phase, PairRange pairs, OldContacts<T>& old) {
    PairList<T>& list = phase.state.template pairs<Kind>();
    list.contacts.extend(list.batches.size(), {});
    PairTable<u32>& old_places = phase.work.old_places;
    old_places.clear();
    for (u32 index = 0; index < old.count; ++index)
        for (const u32 lane : EachBit{old.waiting[index]})
            old_places.set(pair_key<Kind>(old.batches[index].a[lane], old.batches[index].b[lane]),
                           index * width + lane);

    for (u32 pair = 0; !old_places.empty() && pair < pairs.count; ++pair) {
        const u32* const old_place = old_places.find(pair_key<Kind>(pairs.a[pair], pairs.b[pair]));
        const u32 place = pairs.lanes[pair];
        if (old_place == nullptr || place == none) continue;
        const u32 index = *old_place / width;
        const u32 lane = *old_place % width;
        old.carry_forces(index, lane, list.batches.data(), place);
        old.waiting[index] &= static_cast<u8>(~(1U << lane));
        list.contacts[place / width].set_stage(place % width, old.contacts[index].stage(lane));
    }
}

/// A contact whose pair is no longer listed is left to the tracker.
template <Scalar T> void detach_unlisted(const PairPhase<T>& phase, OldContacts<T>& old) {
    for (u32 index = 0; index < old.count; ++index)
        for (const u32 lane : EachBit{old.waiting[index]})
            phase.departed.detach_lane(phase.state, old.batches[index], old.contacts[index], lane);
}

} // namespace carom::detail::inline CAROM_ABI
