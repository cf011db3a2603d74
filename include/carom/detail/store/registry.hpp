// What every body has, by the index of its id.
#pragma once

#include <carom/detail/broadphase/probe.hpp>
#include <carom/detail/container/buffer.hpp>
#include <carom/id.hpp>
#include <carom/tag.hpp>

namespace carom::detail::inline CAROM_ABI {

/// What decides whether and how two bodies meet.
struct Role {
    u32 category = 0, mask = 0, sense_mask = 0;
    bool sensor = false;
    bool massless = false;
    bool projectile = false;
    bool fixed_rotation = false;

    [[nodiscard]] CAROM_INLINE Groups groups() const {
        return sensor ? sensor_groups(category) : solid_groups(category);
    }
    /// The categories that it senses.
    [[nodiscard]] CAROM_INLINE u32 sensed() const { return sensor ? mask : sense_mask; }
    /// The categories that it may touch.
    [[nodiscard]] CAROM_INLINE u32 struck() const { return sensor ? 0 : mask & ~sense_mask; }

    friend bool operator==(const Role&, const Role&) = default;
};

CAROM_INLINE bool accept_each_other(const Role& a, const Role& b) {
    return (a.category & b.mask) != 0 && (b.category & a.mask) != 0;
}
CAROM_INLINE bool senses(const Role& sensor, const Role& other) {
    return (sensor.sensor || (sensor.sense_mask & other.category) != 0) && accept_each_other(sensor, other);
}
CAROM_INLINE bool collides(const Role& a, const Role& b) {
    const bool sensing = a.sensor || b.sensor || ((a.sense_mask & b.category) | (b.sense_mask & a.category)) != 0;
    return !sensing && accept_each_other(a, b) && !(a.massless && b.massless);
}

/// The store that holds the rest of a body.
enum class Home : u8 {
    vacant,
    mover,  // an active circle with mass or a velocity
    parked, // any other circle
    line,
};

/// Lists of bodies. A body stays on one, even once removed or replaced, until the list's owner strikes it off.
enum Roster : u8 {
    roster_edited,  // added, teleported or reshaped since the last step
    roster_driven,  // moving lines, bodies under move_to or rotate_to, and kinematic circles that have stopped
    roster_forced,  // under apply_force
    roster_sensing, // movers that sense others
    roster_count,
};

template <Scalar T> struct Entry {
    u32 generation = 1;
    u32 where = 0; // its index in its home
    Role role;
    Tag tag;
    T mass = 0;
    u32 claim = 0; // `Registry::claims` when it was added
    Home home = Home::vacant;
    u8 rosters = 0;          // a bit for each that it is on
    u8 calm_checks = 0;      // sleep checks in a row that found it at rest
    bool overlapped = false; // it has been in a sensor overlap
};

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
    Buffer<u32> rosters[roster_count];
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
        return entry.generation == id.to_bits() >> 32U && entry.home != Home::vacant ? &entry : nullptr;
    }

    u32 claim() {
        if (vacant.empty()) entries.extend(entries.size() + 1, {});
        ++live;
        const u32 index = vacant.empty() ? entries.size() - 1 : vacant.pop_back();
        entries[index].claim = claims++;
        return index;
    }

    void release(u32 index) {
        --live;
        entries[index].home = Home::vacant;
        entries[index].overlapped ? static_cast<void>(retired.push_back(index)) : recycle(index);
    }

    /// Call it before a change that may end a body's overlaps.
    void note_parting(u32 index) {
        if (entries[index].overlapped) parting_tags.push_back({index, entries[index].tag});
    }

    /// An index whose generations have run out is never used again, so no id is issued twice.
    void recycle(u32 index) {
        Entry<T>& entry = entries[index];
        entry.overlapped = false;
        if (++entry.generation != 0) vacant.push_back(index);
    }

    [[nodiscard]] CAROM_INLINE bool on(Roster roster, u32 index) const {
        return ((u32{entries[index].rosters} >> roster) & 1U) != 0;
    }

    void enrol(Roster roster, u32 index) {
        if (on(roster, index)) return;
        rosters[roster].extend(rosters[roster].size() + 1, index);
        entries[index].rosters |= static_cast<u8>(1U << roster);
    }

    /// Keeps the bodies for which `stays(index)` is true. It must not enrol any other body on this roster.
    template <class Stays> void review(Roster roster, const Stays& stays) {
        rosters[roster].keep_if([&](u32 index) {
            if (stays(index)) return true;
            entries[index].rosters &= static_cast<u8>(~(1U << roster));
            return false;
        });
    }
};

} // namespace carom::detail::inline CAROM_ABI
