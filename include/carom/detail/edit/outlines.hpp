// Keeping up to date what is known of the inside of a filled chain: its tree, its proxy and the sims that it may bury.
#pragma once

#include <carom/detail/store/outline.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Returns the root of a new tree over `edges` edges, which follow each other from the collider `first`.
template <Scalar T> CAROM_NOINLINE u32 build_outline(Geometry<T>& geometry, u32 first, u32 edges) {
    OutlineNode<T> node{.first = first, .last = first};
    if (edges <= tuning::most_leaf_edges) {
        for (u32 nth = 1; nth < edges; ++nth) node.last = geometry.colliders[node.last].next;
        geometry.each_edge(node, [&](u32, const Collider<T>& edge) {
            node.box.include(Capsule<T>{edge.a, edge.b, 0}.box());
        });
        return geometry.outlines.add(node);
    }
    for (const u32 nth : {0U, 1U}) {
        node.children[nth] = build_outline(geometry, first, (edges + nth) / 2);
        const OutlineNode<T>& child = geometry.outlines[node.children[nth]];
        node.box.include(child.box);
        node.last = child.last;
        first = geometry.colliders[child.last].next;
    }
    return geometry.outlines.add(node);
}

template <Scalar T> CAROM_NOINLINE void free_outline(Geometry<T>& geometry, u32 index) {
    const OutlineNode<T> node = geometry.outlines[index];
    geometry.outlines.remove(index);
    if (node.is_leaf()) return;
    for (const u32 child : node.children) free_outline(geometry, child);
}

/// Takes away the inside of a line that has one. `where` is its index among the lines.
template <Scalar T> CAROM_NOINLINE void erase_outline(Geometry<T>& geometry, u32 where) {
    free_outline(geometry, std::exchange(geometry.lines[where].outline, none));
    geometry.filled.remove(where);
    geometry.filled.settle();
}

/// Puts on `buried_list` the sims that a filled chain may bury where it now stands.
template <Scalar T> CAROM_NOINLINE void list_covered_sims(State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    if (!state.active(entry) || entry.filter.sensor) return;
    const Box<T> bounds = Outline<T>(state, body).bounds();
    state.each_sim_near(capsule_around(bounds), solid_bits(entry.filter.struck()), [&](u32 slot) {
        const Vec2<T> center = state.sims[slot].position;
        if (bounds.holds({center, center})) state.registry.add_to(buried_list, state.sims.bodies[slot]);
    });
}

/// After the colliders of a line that is filled, or was until now, have been posed.
template <Scalar T> CAROM_NOINLINE void update_outline(State<T>& state, const Entry<T>& entry) {
    Geometry<T>& geometry = state.geometry;
    Line<T>& line = geometry.lines[entry.where];
    if (!line.body.filled) return erase_outline(geometry, entry.where);
    if (line.outline == none) {
        u32 edges = 0;
        state.each_collider(entry, [&](u32) { ++edges; });
        line.outline = build_outline(geometry, line.first_collider, edges);
    }
    const u32 body = geometry.colliders[line.first_collider].body;
    if (line.body.active) {
        geometry.filled.put(entry.where, Disc<T>{}, Outline<T>(state, body).bounds(), entry.filter.bits());
    } else {
        geometry.filled.remove(entry.where);
    }
    geometry.filled.settle();
    // A hinge is posed again at every impact, so it does this once, as its slice ends.
    if (!line.hinge.slice.is_planned) list_covered_sims(state, body);
}

} // namespace carom::detail::inline CAROM_ABI
