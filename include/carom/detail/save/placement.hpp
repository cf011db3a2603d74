// The first part of the cache section: which slot and which colliders each body has. They decide the order of the
// step's work, and so its bits. Loading steers the edit functions to them, which makes all that follows from a body's
// own fields right by construction.
#pragma once

#include <carom/detail/edit/circles.hpp>
#include <carom/detail/save/checklist.hpp>
#include <carom/detail/save/contents.hpp>

namespace carom::detail::inline CAROM_ABI {

struct Placement {
    Buffer<u32> by_slot;   // for each saved circle; `none` if it is static
    Buffer<u32> colliders; // of the saved circles and then the saved lines, in order
    Buffer<u32> vacant_slots, vacant_colliders;
    Buffer<SavedPair> sleepers; // a body, and the next in its island
    bool has_traits = false;

    [[nodiscard]] u32 slot_count() const {
        u32 count = vacant_slots.size();
        for (const u32 slot : by_slot) count += slot != none ? 1 : 0;
        return count;
    }

    /// With collider 0, which comes with the first of the others.
    [[nodiscard]] u32 collider_count() const {
        const u32 count = colliders.size() + vacant_colliders.size();
        return count > 0 ? count + 1 : 0;
    }
};

template <class Archive> void transfer(Archive& archive, Placement& placement) {
    auto& [by_slot, colliders, vacant_slots, vacant_colliders, sleepers, has_traits] = placement;
    archive(by_slot, colliders, vacant_slots, vacant_colliders, sleepers, has_traits);
}

template <Scalar T> Placement placement_of(const State<T>& state, const Contents<T>& contents) {
    Placement placement{{}, {}, state.sims.vacant, state.geometry.colliders.vacant, {}, !state.traits.empty()};
    const auto add_collider = [&](u32 collider) { placement.colliders.push_back(collider); };
    for (const SavedCircle<T>& circle : contents.circles) {
        const Entry<T>& entry = state.registry[circle.body];
        placement.by_slot.push_back(entry.storage == StorageKind::sim ? entry.where : none);
        state.each_collider(entry, add_collider);
        if (entry.storage == StorageKind::sim && state.sims[entry.where].is(sim_asleep))
            placement.sleepers.push_back({circle.body, state.next_in_island[circle.body]});
    }
    for (const SavedLine<T>& line : contents.lines) state.each_collider(state.registry[line.body], add_collider);
    return placement;
}

/// True if a circle must be a sim. One that has only just stopped still has a force, or a path to interpolate.
template <Scalar T> bool needs_slot(const SavedCircle<T>& circle) {
    const CircleBody<T>& fields = circle.fields;
    return moves(fields) || (fields.active && (circle.force != Vec2<T>{} || circle.start != fields.position));
}

/// True if every slot and every collider is either vacant or the home of one body that belongs there.
template <Scalar T> bool storage_fits(const Placement& placement, const Contents<T>& contents) {
    const u32 slot_count = placement.slot_count();
    if (placement.by_slot.size() != contents.circles.size() || slot_count % width != 0) return false;
    if (slot_count > 0 && contents.ids.empty()) return false; // a vacant slot reads body 0
    Checklist by_slot(slot_count);
    u64 colliders_needed = u64{contents.lines.size()} + contents.points.size();
    for (u32 index = 0; index < contents.circles.size(); ++index) {
        const SavedCircle<T>& circle = contents.circles[index];
        const u32 slot = placement.by_slot[index];
        if (slot == none ? needs_slot(circle) : !circle.fields.active || !by_slot.tick(slot)) return false;
        if (slot == none && circle.fields.active) ++colliders_needed;
    }
    Checklist colliders(placement.collider_count());
    return by_slot.tick_each(placement.vacant_slots) && placement.colliders.size() == colliders_needed &&
           colliders.tick_each(placement.colliders) && colliders.tick_each(placement.vacant_colliders) &&
           !colliders.has(0);
}

/// True if the sleepers are dynamic circles at rest, and form rings.
template <Scalar T> bool islands_fit(const Placement& placement, const Contents<T>& contents) {
    Checklist resting(contents.ids.size());
    for (const SavedCircle<T>& circle : contents.circles) {
        const CircleBody<T>& fields = circle.fields;
        if (fields.active && fields.mass > 0 && fields.velocity == Vec2<T>{} && fields.angular_velocity == 0)
            static_cast<void>(resting.tick(circle.body));
    }
    Checklist asleep(contents.ids.size());
    for (const SavedPair& link : placement.sleepers)
        if (!resting.has(link.first) || !asleep.tick(link.first)) return false;
    Checklist followers(contents.ids.size());
    for (const SavedPair& link : placement.sleepers)
        if (!asleep.has(link.second) || !followers.tick(link.second)) return false;
    return true;
}

} // namespace carom::detail::inline CAROM_ABI
