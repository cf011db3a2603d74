// The second part of the cache section: the fields of State that depend on its history. They are read over a state that
// has been restored with the saved placement, and audited afterward.
//
// Each transfer binds every field of its struct, so it stops compiling when one is added. A new field goes into the
// `archive` call unless the edit functions rebuild it, and into the audit if a wrong value could do harm. Any change to
// this layout needs a new simulation_version.
#pragma once

#include <carom/detail/save/archive.hpp>
#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

template <class Archive, Scalar T> void transfer(Archive& archive, Entry<T>& entry) {
    auto& [generation, where, role, tag, mass, claim, home, rosters, calm_checks, overlapped] = entry;
    archive(calm_checks);
}

template <class Archive, Scalar T> void transfer(Archive& archive, Registry<T>& registry) {
    auto& [entries, vacant, retired, parting_tags, rosters, live, claims] = registry;
    archive.each(entries);
    archive(rosters);
}

/// Every step begins by resetting `clock` and `hits`.
template <class Archive, Scalar T> void transfer(Archive& archive, Mover<T>& mover) {
    auto& [position, radius, friction, velocity, spin, inverse_mass, restitution, load, fall, flags, acceleration,
           clock, hits] = mover;
    archive(load, fall, acceleration);
}

/// When reading, they must start out clear.
template <class Archive> void transfer(Archive& archive, Marks& marks) {
    auto& [of, marked, kinds] = marks;
    archive(marked);
    for (const u32 index : marked)
        if (archive.require(index < of.size())) archive(of[index]);
}

template <class Archive, Scalar T> void transfer(Archive& archive, DiscColumns<T>& discs) {
    auto& [x, y, radius] = discs;
    archive(x, y, radius);
}

template <class Archive, Scalar T> void transfer(Archive& archive, Movers<T>& movers) {
    auto& [slots, bodies, angles, gives, start_x, start_y, leashes, marks, awake_lanes, vacant, awake, asleep] = movers;
    archive.each(slots);
    archive.each(gives);
    archive(leashes, marks);
}

template <class Archive, Scalar T> void transfer(Archive& archive, Fixtures<T>& fixtures) {
    auto& [lines, circles, pieces, marks] = fixtures;
    archive(marks);
}

template <class Archive> void transfer(Archive& archive, Census& census) {
    auto& [dragged, gripping, odd_inertia, rolling, projectiles, chains, one_ways, solid_categories, solid_masks,
           shared_bits] = census;
    archive(solid_categories, solid_masks, shared_bits);
}

template <class Archive, Scalar T> void transfer(Archive& archive, Box<T>& box) { archive(box.low, box.high); }

template <class Archive, Scalar T> void transfer(Archive& archive, GridLayer<T>& layer) {
    auto& [origin, thickness, per_strip, reach, bounds, columns, strips, first_cell, begin, end, upright] = layer;
    archive(origin, thickness, per_strip, reach, bounds, columns, strips, first_cell, begin, end, upright);
}

template <class Archive, Scalar T> void transfer(Archive& archive, StripGrid<T>& grid) {
    auto& [layers, discs, items, cells, starts] = grid;
    archive(layers, discs, items, starts);
}

template <class Archive, Scalar T> void transfer(Archive& archive, BoxNode<T>& node) {
    auto& [low_x, low_y, high_x, high_y, groups] = node;
    archive(low_x, low_y, high_x, high_y, groups);
}

template <class Archive> void transfer(Archive& archive, BoxTree& tree) {
    auto& [first_leaf, leaves, levels, first_branch] = tree;
    archive(leaves);
}

template <class Archive, Scalar T> void transfer(Archive& archive, BoxForest<T>& forest) {
    auto& [leaves, branches, items, trees, planted, live, merging, keys] = forest;
    archive(leaves, branches, items, trees);
}

template <class Archive, Scalar T> void transfer(Archive& archive, SpatialIndex<T>& index) {
    auto& [grid, forest, places, bounds, size, built_forest] = index;
    archive(grid, forest, bounds, built_forest);
}

template <class Archive, Scalar T> void transfer(Archive& archive, Batch<T>& batch) {
    auto& [a, b, normal, tangent] = batch;
    archive(a.doubled, b.doubled, normal, tangent);
}

template <class Archive, Scalar T> void transfer(Archive& archive, PairList<T>& list) {
    auto& [batches, block_ends, built, awake] = list;
    archive(batches, block_ends, built, awake);
}

template <class Archive, Scalar T> void transfer(Archive& archive, ListAge<T>& age) {
    auto& [room, slack, steps, cost, disorder, ball_pairs, incomplete] = age;
    archive(room, slack, steps, cost, disorder, ball_pairs, incomplete);
}

template <class Archive> void transfer(Archive& archive, IdPair& pair) { archive(pair.a, pair.b); }

template <class Archive, Scalar T> void transfer(Archive& archive, State<T>& state) {
    auto& [settings, registry, movers, fixtures, census, traits, orders, next_in_island, moving, fixed_solids,
           fixed_sensors, ball_pairs, wall_pairs, list, sleep_changed, overlaps, joined, supports, notices, last_slice,
           since_sleep_check, loaded, disturbed] = state;
    archive(registry, movers, fixtures, census);
    archive(moving, fixed_solids, fixed_sensors);
    archive(ball_pairs, wall_pairs, list, sleep_changed, joined);
    archive(last_slice, since_sleep_check, loaded, disturbed);
}

} // namespace carom::detail::inline CAROM_ABI
