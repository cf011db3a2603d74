// The first part of the cache section: which slot and which pieces each body has. They decide the order of the step's
// work, and so its bits. Loading steers the edit functions to them, which makes all that follows from a body's own
// fields right by construction.
#pragma once

#include <carom/detail/edit/circles.hpp>
#include <carom/detail/save/checklist.hpp>
#include <carom/detail/save/contents.hpp>

namespace carom::detail::inline CAROM_ABI {

struct Placement {
    Buffer<u32> slots;  // for each saved circle; `none` if it is parked
    Buffer<u32> pieces; // of the saved circles and then the saved lines, in order
    Buffer<u32> vacant_slots, vacant_pieces;
    Buffer<SavedPair> sleepers; // a body, and the next in its island
    bool has_traits = false;

    [[nodiscard]] u32 slot_count() const {
        u32 count = vacant_slots.size();
        for (const u32 slot : slots) count += slot != none ? 1 : 0;
        return count;
    }

    /// With piece 0, which comes with the first of the others.
    [[nodiscard]] u32 piece_count() const {
        const u32 count = pieces.size() + vacant_pieces.size();
        return count > 0 ? count + 1 : 0;
    }
};

template <class Archive> void transfer(Archive& archive, Placement& placement) {
    auto& [slots, pieces, vacant_slots, vacant_pieces, sleepers, has_traits] = placement;
    archive(slots, pieces, vacant_slots, vacant_pieces, sleepers, has_traits);
}

template <Scalar T> Placement placement_of(const State<T>& state, const Contents<T>& contents) {
    Placement placement{{}, {}, state.movers.vacant, state.fixtures.pieces.vacant, {}, !state.traits.empty()};
    const auto add_piece = [&](u32 piece) { placement.pieces.push_back(piece); };
    for (const SavedCircle<T>& circle : contents.circles) {
        const Entry<T>& entry = state.registry[circle.body];
        placement.slots.push_back(entry.home == Home::mover ? entry.where : none);
        state.each_piece(entry, add_piece);
        if (entry.home == Home::mover && state.movers[entry.where].is(mover_asleep))
            placement.sleepers.push_back({circle.body, state.next_in_island[circle.body]});
    }
    for (const SavedLine<T>& line : contents.lines) state.each_piece(state.registry[line.body], add_piece);
    return placement;
}

/// True if a circle must be a mover. One that has only just stopped still has a force, or a path to interpolate.
template <Scalar T> bool needs_slot(const SavedCircle<T>& circle) {
    const CircleBody<T>& fields = circle.fields;
    return moves(fields) || (fields.active && (circle.force != Vec2<T>{} || circle.start != fields.position));
}

/// True if every slot and every piece is either vacant or the home of one body that belongs there.
template <Scalar T> bool homes_fit(const Placement& placement, const Contents<T>& contents) {
    const u32 slot_count = placement.slot_count();
    if (placement.slots.size() != contents.circles.size() || slot_count % width != 0) return false;
    if (slot_count > 0 && contents.ids.empty()) return false; // a vacant slot reads body 0
    Checklist slots(slot_count);
    u64 pieces_needed = u64{contents.lines.size()} + contents.points.size();
    for (u32 index = 0; index < contents.circles.size(); ++index) {
        const SavedCircle<T>& circle = contents.circles[index];
        const u32 slot = placement.slots[index];
        if (slot == none ? needs_slot(circle) : !circle.fields.active || !slots.tick(slot)) return false;
        if (slot == none && circle.fields.active) ++pieces_needed;
    }
    Checklist pieces(placement.piece_count());
    return slots.tick_each(placement.vacant_slots) && placement.pieces.size() == pieces_needed &&
           pieces.tick_each(placement.pieces) && pieces.tick_each(placement.vacant_pieces) && !pieces.has(0);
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
