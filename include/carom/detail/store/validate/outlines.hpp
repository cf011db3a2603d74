// The invariants of filled chains, in the manner of storage.hpp.
#pragma once

#include <carom/detail/store/outline.hpp>
#include <carom/detail/store/validate/storage.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A line has a tree over all its edges if it is filled, and a proxy that holds it if it is also active.
template <Scalar T> bool outlines_match_chains(const State<T>& state) {
    const Geometry<T>& geometry = state.geometry;
    u32 proxies = 0;
    const bool all_match = all_stored(state, StorageKind::line, [&](u32 body, const Entry<T>& entry) {
        const Line<T>& line = geometry.lines[entry.where];
        if (geometry.filled.has(entry.where) != (line.body.filled && line.body.active)) return false;
        if (!line.body.filled) return line.outline == none;
        if (line.outline >= geometry.outlines.size()) return false;
        const OutlineNode<T>& root = geometry.outlines[line.outline];
        if (root.first != line.first_collider || geometry.colliders[root.last].next != none) return false;
        if (!line.body.active) return true;
        ++proxies;
        return geometry.filled.forest.box(geometry.filled.places[entry.where] - in_forest)
            .holds(Outline<T>(state, body).bounds());
    });
    return all_match && proxies == geometry.filled.size;
}

/// A sim that is within a filled solid is on the buried list.
template <Scalar T> bool buried_sims_are_listed(const State<T>& state) {
    return all_sims(state, [&](u32 body, const Entry<T>& entry, const BodySim<T>& sim) {
        bool is_buried = false;
        each_filled_near(state, {sim.position, sim.position, 0}, solid_bits(entry.filter.struck()), [&](u32 solid) {
            is_buried |=
                state.bodies_collide(body, solid) && Outline<T>(state, solid).place_of(sim.position) == Place::inside;
        });
        return !is_buried || state.registry.is_on(buried_list, body);
    });
}

} // namespace carom::detail::inline CAROM_ABI
