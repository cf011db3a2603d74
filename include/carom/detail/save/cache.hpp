// The second part of the cache section: the fields of State that depend on its history. `load` first restores the
// bodies with the saved placement, then reads these fields over that state, and then audits it.
//
// Each transfer binds every field of its struct, so it stops compiling when one is added. A new field goes into the
// `archive` call unless the edit functions rebuild it, and into store/validate/safety.hpp if a wrong value could do
// harm. Any change to this layout needs a new simulation_version.
#pragma once

#include <carom/detail/save/archive.hpp>
#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

template <class Archive, Scalar T> void transfer(Archive& archive, Entry<T>& entry) {
    auto& [generation, where, filter, claim, tag, mass, storage, lists, doubtful_checks, calm_checks, balance,
           has_new_angle, had_new_angle, overlapped] = entry;
    // An archive cannot refer to a bit-field.
    u8 calm = calm_checks;
    Balance known = balance;
    bool is_new[] = {has_new_angle, had_new_angle};
    archive(doubtful_checks, calm, known, is_new);
    if constexpr (std::is_same_v<Archive, Reader>) {
        if (archive.require(calm <= tuning::calm_checks)) calm_checks = calm & 3U;
        if (archive.require(known <= Balance::held)) balance = known;
        has_new_angle = is_new[0];
        had_new_angle = is_new[1];
    }
}

template <class Archive, Scalar T> void transfer(Archive& archive, Registry<T>& registry) {
    auto& [entries, vacant, retired, parting_tags, lists, live, claims] = registry;
    archive.each(entries);
    archive(lists);
}

/// Every step begins by resetting `clock` and `segment`. Before that, a drag asks whether the last slice had an impact.
template <class Archive, Scalar T> void transfer(Archive& archive, BodySim<T>& sim) {
    auto& [position, radius, friction, velocity, spin, inverse_mass, restitution, contact_dv, external_dv, flags,
           acceleration, clock, segment] = sim;
    u32 steering = flags & sim_steering;
    const bool is_awake = !sim.is(sim_asleep | sim_vacant);
    bool was_struck = is_awake && segment > 0;
    archive(contact_dv, external_dv, acceleration, steering, was_struck);
    const u32 allowed = sim.is(sim_vacant) ? 0 : u32{sim_steering};
    if constexpr (std::is_same_v<Archive, Reader>) {
        flags |= archive.require((steering & ~allowed) == 0) ? steering : 0;
        if (was_struck && archive.require(is_awake)) segment = 1;
    }
}

/// A Reader must be given marks that are clear.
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

template <class Archive, Scalar T> void transfer(Archive& archive, BodySims<T>& sims) {
    auto& [by_slot, bodies, angles, tiers, start_x, start_y, start_angles, fat_bounds, marks, awake_lanes, vacant,
           awake, asleep] = sims;
    archive.each(by_slot);
    archive.each(tiers);
    archive.each(start_angles);
    archive(fat_bounds, marks);
}

template <class Archive, Scalar T> void transfer(Archive& archive, Line<T>& line) {
    auto& [body, start, start_angle, first_collider, chain, is_arc, arc, hinge, outline] = line;
    auto& [torque, load_torque, load, is_pushed, asleep, slice] = hinge;
    archive(start_angle);
    if (body.active && is_hinged(body)) archive(load_torque, load, is_pushed, asleep);
    archive.require(is_finite(start_angle) && (!asleep || (body.angular_velocity == 0 && torque == 0)));
}

/// The lines are left to the State, which takes them in the order of their ids.
template <class Archive, Scalar T> void transfer(Archive& archive, Geometry<T>& geometry) {
    auto& [lines, circles, colliders, marks, outlines, filled] = geometry;
    archive(marks);
}

template <class Archive> void transfer(Archive& archive, FeatureCounts& features) {
    auto& [damped, with_friction, odd_inertia, spin_braked, projectiles, chains, filled_chains, one_way_lines, arcs,
           hinges, kickers, solid_categories, solid_masks, shared_bits] = features;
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
    auto& [low_x, low_y, high_x, high_y, filter_bits] = node;
    archive(low_x, low_y, high_x, high_y, filter_bits);
}

template <class Archive, Scalar T> void transfer(Archive& archive, SlabNode<T>& node) {
    auto& [normal_x, normal_y, offset, reach] = node;
    archive(normal_x, normal_y, offset, reach);
}

template <class Archive> void transfer(Archive& archive, BoxTree& tree) {
    auto& [first_leaf, leaves, levels, first_branch] = tree;
    archive(leaves);
}

template <class Archive, Scalar T> void transfer(Archive& archive, BoxForest<T>& forest) {
    auto& [leaves, branches, slabs, items, trees, planted, live, merging, keys] = forest;
    archive(leaves, branches, slabs, items, trees);
}

template <class Archive, Scalar T> void transfer(Archive& archive, SpatialIndex<T>& index) {
    auto& [grid, forest, places, bounds, size, built_forest] = index;
    archive(grid, forest, bounds, built_forest);
}

template <class Archive, Scalar T> void transfer(Archive& archive, Batch<T>& batch) {
    auto& [a, b, normal_force, tangent_force] = batch;
    archive(a.doubled, b.doubled, normal_force, tangent_force);
}

template <class Archive> void transfer(Archive& archive, LaneContacts& lanes) {
    auto& [met, open, fresh] = lanes;
    archive(met, open, fresh);
}

template <class Archive, Scalar T> void transfer(Archive& archive, PairList<T>& list) {
    auto& [batches, contacts, block_ends, built, awake] = list;
    archive(batches, contacts, block_ends, built, awake);
}

template <class Archive, Scalar T> void transfer(Archive& archive, PairListStatus<T>& status) {
    auto& [fattening, query_margin, spacing, age, impacts, patch_cost, disorder, ball_pairs, coast, has_edited_sims,
           missing_pairs] = status;
    auto& [seconds, coast_slices, has_left_lists] = coast;
    archive(seconds, coast_slices, has_left_lists, has_edited_sims);
    auto& [skin, slices, most_lead, is_for_flight] = fattening;
    archive(skin, slices, most_lead, is_for_flight);
    archive(query_margin, spacing, age, impacts, patch_cost, disorder, ball_pairs, missing_pairs);
}

template <class Archive, Scalar T> void transfer(Archive& archive, RestSample<T>& sample) {
    auto& [position, sideways_speed] = sample;
    archive(position, sideways_speed);
}

/// `fresh` is false between slices.
template <class Archive, Scalar T> void transfer(Archive& archive, ContactSide<T>& side) {
    auto& [collider, normal, fresh] = side;
    archive(collider, normal);
}

template <class Archive, Scalar T> void transfer(Archive& archive, TrackedPair<T>& pair) {
    auto& [a, b, open, side_count, sides] = pair;
    archive(a, b, open, side_count, sides);
}

template <class Archive> void transfer(Archive& archive, Departure& departure) {
    auto& [id, tag, storage, place] = departure;
    archive(id, tag, storage, place);
}

template <class Archive, Scalar T> void transfer(Archive& archive, Contacts<T>& contacts) {
    auto& [pairs, dormant, departures, any_woke, unheard, ever_heard] = contacts;
    archive(pairs, dormant, departures, any_woke, unheard, ever_heard);
}

template <class Archive, Scalar T> void transfer(Archive& archive, State<T>& state) {
    auto& [settings, registry, sims, geometry, joints, features, traits, targets, rest_samples, next_in_island,
           sim_proxies, solid_colliders, sensor_colliders, ball_pairs, wall_pairs, pair_status, awake_batches_stale,
           overlaps, contacts, one_way_contacts, events, last_slice, uncut_slice, since_rest_check, review_clock,
           last_contacts, has_steering, has_contact_dv, undisturbed_checks] = state;
    archive(registry, sims, geometry, features);
    for (const Entry<T>& entry : registry.entries)
        if (entry.storage == StorageKind::line) archive(geometry.lines[entry.where]);
    archive(sim_proxies, solid_colliders, sensor_colliders);
    archive(ball_pairs, wall_pairs, pair_status, awake_batches_stale, contacts);
    archive(rest_samples, last_slice, uncut_slice, since_rest_check, review_clock);
    archive(last_contacts, has_steering, has_contact_dv, undisturbed_checks);
}

} // namespace carom::detail::inline CAROM_ABI
