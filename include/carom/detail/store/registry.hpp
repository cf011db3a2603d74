// What every body has, by the index of its id.
#pragma once

#include <carom/detail/core/buffer.hpp>
#include <carom/detail/store/collision_filter.hpp>
#include <carom/id.hpp>
#include <carom/tag.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The store that holds the rest of a body.
enum class StorageKind : u8 {
    vacant,
    sim,           // an active circle with mass or a velocity
    static_circle, // any other circle
    line,
};

/// Lists of bodies. A body stays on one, even once removed or replaced, until the list's owner strikes it off.
enum BodyList : u8 {
    edited_list,  // added, teleported or reshaped since the last step
    driven_list,  // moving and hinged lines, bodies under move_to or rotate_to, and kinematic circles that stopped
    forced_list,  // sims under apply_force or apply_torque
    sensing_list, // sims that sense others
    buried_list,  // sims whose centres may be within a filled solid
    body_list_count,
};

/// What the checks for rest know of the forces on a still sim. See rules/stillness.hpp.
enum class Balance : u8 {
    unknown,
    rising, // its sideways speed has only risen
    falling,
    held,
};

template <Scalar T> struct Entry {
    u32 generation = 1;
    u32 where = 0; // its index in its storage: a slot, a static circle or a line
    CollisionFilter filter;
    u32 claim = 0; // `Registry::claims` when it was added
    Tag tag;
    T mass = 0;
    StorageKind storage = StorageKind::vacant;
    u8 lists = 0;           // a bit for each that it is on
    u8 doubtful_checks = 0; // the last checks for rest, at which it had gone a little too far
    // These share a byte, which saves every body eight. `Entry{}` makes them 0.
    u8 calm_checks : 2;     // checks for rest in a row that found it still
    Balance balance : 2;    // what those checks have shown
    bool has_new_angle : 1; // rotate_to has given it one since the last step
    bool had_new_angle : 1; // it did so before the last step
    bool overlapped : 1;    // it has been in a sensor overlap
};

/// True for the bodies that a joint or a push can move: the active circles with mass.
template <Scalar T> CAROM_INLINE bool is_dynamic(const Entry<T>& entry) {
    return entry.storage == StorageKind::sim && entry.mass > 0;
}

/// The tag that a body had when it was deactivated or refiltered, for the exits that this causes.
struct PartingTag {
    u32 body;
    Tag tag;
};

template <Scalar T> struct Registry {
    Buffer<Entry<T>> entries;
    Buffer<u32> vacant;
    Buffer<u32> retired;             // removed, but a SensorExit may still need the id and the tag
    Buffer<PartingTag> parting_tags; // since the last step
    Buffer<u32> lists[body_list_count];
    u32 live = 0;
    u32 claims = 0; // bodies ever added; it may wrap

    CAROM_INLINE Entry<T>& operator[](u32 index) { return entries[index]; }
    CAROM_INLINE const Entry<T>& operator[](u32 index) const { return entries[index]; }

    [[nodiscard]] CAROM_INLINE BodyId id_at(u32 index) const {
        return BodyId::from_bits(u64{entries[index].generation} << 32U | index);
    }

    /// Null for a null or stale id.
    [[nodiscard]] CAROM_INLINE const Entry<T>* find(BodyId id) const {
        if (id.index() >= entries.size()) return nullptr;
        const Entry<T>& entry = entries[id.index()];
        return entry.generation == id.to_bits() >> 32U && entry.storage != StorageKind::vacant ? &entry : nullptr;
    }

    u32 claim() {
        if (vacant.empty()) entries.extend(entries.size() + 1, {});
        ++live;
        const u32 index = vacant.empty() ? entries.size() - 1 : vacant.pop_back();
        entries[index].claim = claims++;
        entries[index].has_new_angle = entries[index].had_new_angle = false;
        return index;
    }

    void release(u32 index) {
        CAROM_ASSERT(entries[index].storage != StorageKind::vacant, "the body was removed already");
        --live;
        entries[index].storage = StorageKind::vacant;
        if (entries[index].overlapped) {
            retired.push_back(index);
        } else {
            recycle(index);
        }
    }

    /// An index whose generations have run out is never used again, so no id is issued twice.
    void recycle(u32 index) {
        Entry<T>& entry = entries[index];
        entry.overlapped = false;
        if (++entry.generation != 0) vacant.push_back(index);
    }

    [[nodiscard]] CAROM_INLINE bool is_on(BodyList list, u32 index) const {
        return ((u32{entries[index].lists} >> list) & 1U) != 0;
    }

    void add_to(BodyList list, u32 index) {
        if (is_on(list, index)) return;
        lists[list].extend(lists[list].size() + 1, index);
        entries[index].lists |= static_cast<u8>(1U << list);
    }

    /// Keeps the bodies for which `stays(index)` is true. It must not add any other body to this list.
    template <class Stays> void prune(BodyList list, const Stays& stays) {
        lists[list].keep_if([&](u32 index) {
            if (stays(index)) return true;
            entries[index].lists &= static_cast<u8>(~(1U << list));
            return false;
        });
    }
};

} // namespace carom::detail::inline CAROM_ABI
