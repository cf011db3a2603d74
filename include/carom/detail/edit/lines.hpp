// Adding, reading and changing lines and chains. The caller has checked the values.
#pragma once

#include <carom/detail/edit/colliders.hpp>
#include <carom/detail/store/departed.hpp>

#include <span>

namespace carom::detail::inline CAROM_ABI {

/// `turn` is the rotation of the line's angle.
template <Scalar T> CAROM_INLINE void pose_collider(Collider<T>& collider, const LineBody<T>& line, Vec2<T> turn) {
    collider.capsule = capsule_of(line, collider.a, collider.b, turn);
    collider.restitution = line.restitution;
    collider.friction = line.friction;
    collider.surface_speed = line.surface_speed;
    collider.flags = (line.active ? u32{collider_active} : 0) | (line.one_way ? u32{collider_one_way} : 0);
}

/// Brings a line's colliders to its present pose and material.
template <Scalar T> void pose_colliders(State<T>& state, const Entry<T>& entry) {
    const LineBody<T>& line = state.geometry.lines[entry.where].body;
    const Vec2<T> turn = rotation(line.angle);
    state.each_collider(entry, [&](u32 index) { pose_collider(state.geometry.colliders[index], line, turn); });
}

template <Scalar T> void update_line_proxies(State<T>& state, u32 body) {
    Entry<T>& entry = state.registry[body];
    const LineBody<T>& line = state.geometry.lines[entry.where].body;
    entry.filter = filter_of(line);
    entry.tag = line.tag;
    pose_colliders(state, entry);
    state.each_collider(entry, [&](u32 collider) { update_collider_proxy(state, collider, T(0)); });
    settle_collider_proxies(state);
    state.registry.add_to(edited_list, body);
    if (moves(line)) state.registry.add_to(driven_list, body);
}

/// Gives a claimed id its segments: from each point to the next, and if `closed` from the last to the first.
template <Scalar T>
void insert_line(State<T>& state, u32 body, LineBody<T> line, std::span<const Vec2<T>> points, bool closed,
                 bool chain) {
    CAROM_ASSERT(points.size() >= 2, "a line needs a segment");
    u32 next = none;
    for (std::size_t end = closed ? points.size() : points.size() - 1; end > 0; --end) {
        Collider<T> collider;
        collider.a = line.a = points[end - 1];
        collider.b = line.b = points[end % points.size()];
        collider.body = body;
        collider.next = next;
        next = state.geometry.add_collider(collider);
    }
    Entry<T>& entry = state.registry[body];
    entry.where = state.geometry.lines.add({line, line.position, next, chain});
    entry.storage = StorageKind::line;
    entry.mass = 0;
    state.features.chains += chain;
    state.features.one_way_lines += line.one_way;
    update_line_proxies(state, body);
}

/// Gives a chain one more segment, which need not join the others. A save could not hold such a chain.
template <Scalar T> void add_segment(State<T>& state, u32 body, Vec2<T> a, Vec2<T> b) {
    const Line<T>& line = state.geometry.lines[state.registry[body].where];
    Collider<T> collider;
    collider.a = a;
    collider.b = b;
    collider.body = body;
    collider.next = state.geometry.colliders[line.first_collider].next;
    pose_collider(collider, line.body, rotation(line.body.angle));
    const u32 index = state.geometry.add_collider(collider);
    state.geometry.colliders[line.first_collider].next = index;
    update_collider_proxy(state, index, T(0));
    settle_collider_proxies(state);
}

template <Scalar T> void erase_line(State<T>& state, const Entry<T>& entry) {
    remove_colliders(state, entry);
    state.features.chains -= state.geometry.lines[entry.where].chain;
    state.features.one_way_lines -= state.geometry.lines[entry.where].body.one_way;
    state.geometry.lines.remove(entry.where);
}

/// A chain keeps its own points.
template <Scalar T> void write_line(State<T>& state, u32 body, LineBody<T> wanted) {
    Entry<T>& entry = state.registry[body];
    Line<T>& line = state.geometry.lines[entry.where];
    if (line.chain) wanted.a = line.body.a, wanted.b = line.body.b;
    if (line.body.active && (!wanted.active || filter_of(wanted) != entry.filter)) note_parting(state, body);
    line.body.tag = entry.tag = wanted.tag;
    if (wanted == line.body) return;
    if (wanted.active && !line.body.active) state.events.note_revived(body);

    state.each_collider(entry, [&](u32 collider) { disturb_sims_near(state, collider, T(0)); });
    if (wanted.position != line.body.position || !wanted.active) line.start = wanted.position;
    state.features.one_way_lines += u32{wanted.one_way} - u32{line.body.one_way};
    line.body = wanted;
    state.geometry.colliders[line.first_collider].a = wanted.a;
    state.geometry.colliders[line.first_collider].b = wanted.b;
    update_line_proxies(state, body);
}

} // namespace carom::detail::inline CAROM_ABI
