// The first part of the cache section: which slot and which colliders each body has. These decide the order of the
// step's work, and so its bits. `load` adds each body through the usual edit functions, and only steers them to the
// saved places. So whatever follows from a body's own fields is computed afresh, and cannot be forged.
#pragma once

#include <carom/detail/edit/circles.hpp>
#include <carom/detail/edit/lines.hpp>
#include <carom/detail/save/contents.hpp>
#include <carom/detail/store/validate/checklist.hpp>

namespace carom::detail::inline CAROM_ABI {

struct Placement {
    Buffer<u32> circle_slots; // for each saved circle; `none` if it is static
    Buffer<u32> colliders;    // of the saved circles and then the saved lines, in order
    Buffer<u32> vacant_slots, vacant_colliders;
    Buffer<SavedPair> sleepers; // a body, and the next in its island
    bool has_traits = false;

    [[nodiscard]] u32 slot_count() const {
        u32 count = vacant_slots.size();
        for (const u32 slot : circle_slots) count += slot != none ? 1 : 0;
        return count;
    }

    /// The count includes the unused collider 0, which exists as soon as any other does.
    [[nodiscard]] u32 collider_count() const {
        const u32 count = colliders.size() + vacant_colliders.size();
        return count > 0 ? count + 1 : 0;
    }
};

template <class Archive> void transfer(Archive& archive, Placement& placement) {
    auto& [circle_slots, colliders, vacant_slots, vacant_colliders, sleepers, has_traits] = placement;
    archive(circle_slots, colliders, vacant_slots, vacant_colliders, sleepers, has_traits);
}

template <Scalar T> Placement placement_of(const State<T>& state, const Contents<T>& contents) {
    Placement placement{{}, {}, state.sims.vacant, state.geometry.colliders.vacant, {}, !state.traits.empty()};
    const auto add_collider = [&](u32 collider) { placement.colliders.push_back(collider); };
    for (const SavedCircle<T>& circle : contents.circles) {
        const Entry<T>& entry = state.registry[circle.body];
        placement.circle_slots.push_back(entry.storage == StorageKind::sim ? entry.where : none);
        state.each_collider(entry, add_collider);
        if (entry.storage == StorageKind::sim && state.sims[entry.where].is(sim_asleep))
            placement.sleepers.push_back({circle.body, state.next_in_island[circle.body]});
    }
    for (const SavedLine<T>& line : contents.lines) state.each_collider(state.registry[line.body], add_collider);
    return placement;
}

/// Returns true if a circle must be a sim. A circle that has only just stopped may still have a force, or a path to
/// interpolate, and only a sim can hold those.
template <Scalar T> bool needs_slot(const SavedCircle<T>& circle) {
    const CircleBody<T>& fields = circle.fields;
    return moves(fields) || (fields.active && (circle.force != Vec2<T>{} || circle.start != fields.position));
}

/// Returns true if every slot and every collider is either vacant or used by one body that belongs there.
template <Scalar T> bool storage_fits(const Placement& placement, const Contents<T>& contents) {
    const u32 slot_count = placement.slot_count();
    if (placement.circle_slots.size() != contents.circles.size() || slot_count % width != 0) return false;
    if (slot_count > 0 && contents.ids.empty()) return false; // a vacant slot names body 0, which must exist
    Checklist taken_slots(slot_count);
    u64 colliders_needed = u64{contents.lines.size()} + contents.points.size();
    for (const SavedArc<T>& saved : contents.arcs) colliders_needed += collider_count(saved.arc) - 1;
    for (u32 index = 0; index < contents.circles.size(); ++index) {
        const SavedCircle<T>& circle = contents.circles[index];
        const u32 slot = placement.circle_slots[index];
        if (slot == none) {
            if (needs_slot(circle)) return false;
            if (circle.fields.active) ++colliders_needed;
        } else if (!circle.fields.active || !taken_slots.tick(slot)) {
            return false;
        }
    }
    if (!taken_slots.tick_each(placement.vacant_slots) || placement.colliders.size() != colliders_needed) return false;
    Checklist taken_colliders(placement.collider_count());
    if (!taken_colliders.tick_each(placement.colliders) || !taken_colliders.tick_each(placement.vacant_colliders))
        return false;
    return !taken_colliders.has(0);
}

/// Returns true if the sleepers are dynamic circles at rest, and form rings.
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
