// Which pairs of bodies are in contact. step/contacts/tracker.hpp keeps it up to date, and it decides only which events
// there are: no motion depends on it.
//
// A pair has `met` from its Hit, and is forgotten at the first end of a slice at which it is not within
// `contact_margin`. If it is within that, it is `open`, from its ContactBegin to its ContactEnd. The solver brakes a
// pair before its gap has quite closed, so one that has met by a push is `fresh` for that slice, and has one more in
// which to arrive.
#pragma once

#include <carom/detail/store/registry.hpp>
#include <carom/id.hpp>
#include <carom/tag.hpp>
#include <carom/vec2.hpp>

namespace carom::detail::inline CAROM_ABI {

/// One lane of LaneContacts, as bits.
enum ContactStage : u8 { contact_met = 1, contact_open = 2, contact_fresh = 4 };

/// The contacts of one batch, as sets of lanes. A pile has three contacts a body, and here each costs three bits and no
/// look-up.
///
/// A ball pair's lane stands for its two bodies. A wall pair's is only one segment of a body, so events need a
/// TrackedPair for it. Those are kept only while somebody listens, and are made from these bits when somebody starts
/// to.
struct LaneContacts {
    u8 met = 0;
    u8 open = 0, fresh = 0; // some of those

    [[nodiscard]] CAROM_INLINE u8 stage(u32 lane) const {
        return static_cast<u8>((u32{met} >> lane & 1U) * contact_met | (u32{open} >> lane & 1U) * contact_open |
                               (u32{fresh} >> lane & 1U) * contact_fresh);
    }

    void set_stage(u32 lane, u32 bits) {
        const auto set = [&](u8& lanes, u32 bit) {
            lanes = static_cast<u8>((lanes & ~(1U << lane)) | u32{(bits & bit) != 0} << lane);
        };
        set(met, contact_met);
        set(open, contact_open);
        set(fresh, contact_fresh);
    }
};

/// Where two bodies touch. A circle can touch a chain on two sides at once, as in a corner.
template <Scalar T> struct ContactSide {
    u32 collider = none; // of a line; only a hint, since an edit may have replaced it
    Vec2<T> normal{};    // from a to b
    bool fresh = false;  // in this slice
};

/// A pair that has met, and that no lane stands for: a circle and a wall, or two sims that are not a listed pair.
template <Scalar T> struct TrackedPair {
    static constexpr u8 most_sides = 2;

    BodyId a{}, b{}; // in the order of `tracked_pair`; either may be stale
    bool open = false;
    u8 side_count = 0; // 0 if they are not known
    ContactSide<T> sides[most_sides]{ContactSide<T>{}, ContactSide<T>{}};
};

/// A body that an edit has removed, switched off, refiltered or stored elsewhere. Its contacts find out in the next
/// slice.
struct Departure {
    BodyId id{};
    Tag tag{};
    StorageKind storage = StorageKind::vacant; // that it had; vacant if only its tag is needed
    u32 place = none;                          // its slot, or one of its colliders
};

/// All but the LaneContacts, which are in the pair lists.
template <Scalar T> struct Contacts {
    Buffer<TrackedPair<T>> pairs;   // looked at in every slice
    Buffer<TrackedPair<T>> dormant; // those of sleepers, which are not
    Buffer<Departure> departures;
    bool any_woke = false;   // since the dormant pairs were last recalled
    bool unheard = false;    // nobody listened to the last slice, so what changed in it has not been looked at yet
    bool ever_heard = false; // some step has had a callback for ContactBegin or ContactEnd
};

} // namespace carom::detail::inline CAROM_ABI
