// Adding, reading and changing lines, chains and arcs. The caller has checked the values.
#pragma once

#include <carom/detail/edit/colliders.hpp>
#include <carom/detail/edit/joints.hpp>
#include <carom/detail/edit/outlines.hpp>
#include <carom/detail/store/departed.hpp>

#include <span>

namespace carom::detail::inline CAROM_ABI {

/// Adds a line to the feature counts, or with a `sign` of -1 takes it out.
template <Scalar T> void count_line(FeatureCounts& features, const Line<T>& line, int sign) {
    const auto count = [&](u32& total, bool has) { total += has ? static_cast<u32>(sign) : 0; };
    count(features.chains, line.chain);
    count(features.filled_chains, line.body.filled);
    count(features.one_way_lines, line.body.one_way);
    count(features.arcs, line.is_arc);
    count(features.hinges, is_hinged(line.body));
    count(features.kickers, line.body.kick > 0);
}

/// Brings a line's colliders to its present pose and material.
template <Scalar T> void pose_colliders(State<T>& state, const Entry<T>& entry) {
    const Line<T>& line = state.geometry.lines[entry.where];
    const Vec2<T> turn = rotation(line.body.angle);
    u32 nth = 0;
    state.each_collider(entry, [&](u32 index) { pose_collider(state.geometry.colliders[index], line, nth++, turn); });
    if (line.body.filled || line.outline != none) update_outline(state, entry);
}

/// Makes a line's proxies hold all that it sweeps in the next `time` seconds.
template <Scalar T> void sweep_line(State<T>& state, const Entry<T>& entry, T time) {
    // After many turns its angle is coarse, and rounding may take it on by a little more than its spin does.
    const LineBody<T>& line = state.geometry.lines[entry.where].body;
    if (line.angular_velocity != 0)
        time += lesser(mul(Limits<T>::epsilon, magnitude(line.angle / line.angular_velocity)), time);
    state.each_collider(entry, [&](u32 collider) { update_collider_proxy(state, collider, time); });
}

template <Scalar T> void update_line_proxies(State<T>& state, u32 body) {
    Entry<T>& entry = state.registry[body];
    const LineBody<T>& line = state.geometry.lines[entry.where].body;
    entry.filter = filter_of(line);
    entry.tag = line.tag;
    pose_colliders(state, entry);
    sweep_line(state, entry, T(0));
    settle_collider_proxies(state);
    state.registry.add_to(edited_list, body);
    if (moves(line)) state.registry.add_to(driven_list, body);
    if (is_hinge(state, entry)) disturb_hinge(state, body);
}

/// Puts a collider before the others of a line.
template <Scalar T> void prepend_collider(State<T>& state, u32 body, Line<T>& line, Vec2<T> a, Vec2<T> b) {
    Collider<T> collider;
    collider.a = line.body.a = a;
    collider.b = line.body.b = b;
    collider.body = body;
    collider.next = line.first_collider;
    line.first_collider = state.geometry.add_collider(collider);
}

/// Gives a claimed id a line that has its colliders.
template <Scalar T> void store_line(State<T>& state, u32 body, const Line<T>& line) {
    Entry<T>& entry = state.registry[body];
    entry.where = state.geometry.lines.add(line);
    entry.storage = StorageKind::line;
    entry.mass = 0;
    count_line(state.features, line, 1);
    update_line_proxies(state, body);
}

/// Gives a claimed id its segments: from each point to the next, and if `closed` from the last to the first.
template <Scalar T>
void insert_line(State<T>& state, u32 body, const LineBody<T>& like, std::span<const Vec2<T>> points, bool closed,
                 bool chain) {
    CAROM_ASSERT(points.size() >= 2, "a line needs a segment");
    Line<T> line{.body = like, .start = like.position, .start_angle = like.angle, .chain = chain};
    for (std::size_t end = closed ? points.size() : points.size() - 1; end > 0; --end)
        prepend_collider(state, body, line, points[end - 1], points[end % points.size()]);
    store_line(state, body, line);
}

template <Scalar T> u32 collider_count(const Arc<T>& arc) { return is_closed(arc) ? 1 : 3; }

/// Gives an arc its `collider_count`, if it has none, and writes its ends to them and to its body.
template <Scalar T> void shape_arc(State<T>& state, u32 body, Line<T>& line) {
    for (u32 left = line.first_collider == none ? collider_count(line.arc) : 0; left > 0; --left)
        prepend_collider<T>(state, body, line, {}, {});
    const Wall<T> face = face_of<T>({}, line.arc, {1, 0});
    line.body.a = end_of(face, T(-1)).capsule.origin;
    line.body.b = end_of(face, T(1)).capsule.origin;
    for (u32 index = line.first_collider; index != none; index = state.geometry.colliders[index].next) {
        state.geometry.colliders[index].a = line.body.a;
        state.geometry.colliders[index].b = line.body.b;
    }
}

template <Scalar T> void insert_arc(State<T>& state, u32 body, const LineBody<T>& like, const Arc<T>& arc) {
    Line<T> line{
        .body = like, .start = like.position, .start_angle = like.angle, .chain = true, .is_arc = true, .arc = arc};
    shape_arc(state, body, line);
    store_line(state, body, line);
}

/// Gives a chain one more segment, which need not join the others. A save could not hold such a chain.
template <Scalar T> void add_segment(State<T>& state, u32 body, Vec2<T> a, Vec2<T> b) {
    Line<T>& line = state.line_of(body);
    prepend_collider(state, body, line, a, b);
    pose_collider(state.geometry.colliders[line.first_collider], line, 0, rotation(line.body.angle));
    update_collider_proxy(state, line.first_collider, T(0));
    settle_collider_proxies(state);
}

template <Scalar T> void erase_line(State<T>& state, const Entry<T>& entry) {
    if (state.geometry.lines[entry.where].outline != none) erase_outline(state.geometry, entry.where);
    remove_colliders(state, entry);
    count_line(state.features, state.geometry.lines[entry.where], -1);
    state.geometry.lines.remove(entry.where);
}

/// A chain keeps its own points, and an arc its curve.
template <Scalar T> void write_line(State<T>& state, u32 body, LineBody<T> wanted) {
    Entry<T>& entry = state.registry[body];
    Line<T>& line = state.geometry.lines[entry.where];
    if (line.chain) wanted.a = line.body.a, wanted.b = line.body.b;
    if (line.body.active && (!wanted.active || filter_of(wanted) != entry.filter)) note_parting(state, body);
    line.body.tag = entry.tag = wanted.tag;
    if (wanted == line.body) return;
    if (wanted.active && !line.body.active) state.events.note_revived(body);
    if (state.joints.holds(body)) {
        if (wanted.active != line.body.active) unload_joints_of(state, body);
        disturb_joints_of(state, body, wanted.active != line.body.active);
    }

    state.each_collider(entry, [&](u32 collider) { disturb_sims_near(state, collider, T(0)); });
    if (wanted.position != line.body.position || !wanted.active) line.start = wanted.position;
    if (wanted.angle != line.body.angle || !wanted.active) line.start_angle = wanted.angle;
    if (!wanted.active || !is_hinged(wanted)) line.hinge = {};
    count_line(state.features, line, -1);
    line.body = wanted;
    count_line(state.features, line, 1);
    state.geometry.colliders[line.first_collider].a = wanted.a;
    state.geometry.colliders[line.first_collider].b = wanted.b;
    update_line_proxies(state, body);
}

/// The colliders are kept if they can be, so that what lies on an arc that shrinks keeps its forces.
template <Scalar T> void write_arc(State<T>& state, u32 body, const Arc<T>& wanted) {
    const Entry<T>& entry = state.registry[body];
    Line<T>& line = state.line_of(body);
    if (wanted == line.arc) return;
    if (collider_count(wanted) == collider_count(line.arc)) {
        state.each_collider(entry, [&](u32 collider) { disturb_sims_near(state, collider, T(0)); });
    } else {
        note_departure(state, body);
        remove_colliders(state, entry);
        line.first_collider = none;
    }
    line.arc = wanted;
    shape_arc(state, body, line);
    update_line_proxies(state, body);
}

} // namespace carom::detail::inline CAROM_ABI
