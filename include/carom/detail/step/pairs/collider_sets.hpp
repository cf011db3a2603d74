// Sorts a set of colliders into a grid again, once many of them have been edited.
#pragma once

#include <carom/detail/edit/colliders.hpp>
#include <carom/detail/step/pairs/phase.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Edited colliders gather in the forest of their set, which is slower to search than its grid.
template <Scalar T> bool has_many_edits(const SpatialIndex<T>& set) {
    return set.forest.live > set.built_forest + greater(tuning::flat_grid_size, set.size / tuning::colliders_per_edit);
}

/// Those that are infinite, long or moving stay in the forest.
template <Scalar T> CAROM_NOINLINE void rebuild_collider_set(const PairPhase<T>& phase, SpatialIndex<T>& set) {
    const Pool<Collider<T>>& colliders = phase.state.geometry.colliders;
    DiscColumns<T>& discs = phase.work.collider_discs;
    Buffer<bool>& is_in_set = phase.work.collider_in_set;
    discs.resize(colliders.size());
    is_in_set.resize(colliders.size());
    Box<T> bounds;
    for (u32 index = 0; index < colliders.size(); ++index) {
        const Wall<T>& wall = colliders[index].wall;
        const bool for_grid = set.has(index) && !wall.infinite() && !wall.moves();
        is_in_set[index] = set.has(index);
        discs.set(index, for_grid ? wall.swept(0, {}).disc() : Disc<T>{{}, -1});
        if (for_grid) bounds.include(discs[index].box());
    }
    // A disc is a poor bound for a segment, which matters once the discs lie deep.
    const T area_each = bounds.empty() ? 0 : mul(bounds.size().x / static_cast<T>(set.size), bounds.size().y);
    const T longest = root(mul(area_each, tuning::most_disc_cover<T>));
    for (u32 index = 0; index < colliders.size(); ++index)
        if (colliders[index].wall.capsule.high > longest) discs.radius[index] = -1;

    set.build(discs, phase.work.grid_builder, [&](u32 index) {
        if (is_in_set[index])
            put_proxy(set, index, colliders[index].wall, phase.step.dt, phase.state.collider_filter(index).bits());
    });
}

} // namespace carom::detail::inline CAROM_ABI
