// The invariants of the registry, the sims and the geometry. Each function returns true if its invariant holds, and may
// rely on those that come before it in the list of store/validate/invariants.hpp.
#pragma once

#include <carom/detail/store/read.hpp>
#include <carom/detail/store/validate/checklist.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Returns true if `holds(index, entry)` is true for every body in one kind of storage.
template <Scalar T, class Holds> bool all_stored(const State<T>& state, StorageKind storage, const Holds& holds) {
    for (u32 body = 0; body < state.registry.entries.size(); ++body)
        if (state.registry[body].storage == storage && !holds(body, state.registry[body])) return false;
    return true;
}

/// Returns true if `holds(index, entry, sim)` is true for every sim.
template <Scalar T, class Holds> bool all_sims(const State<T>& state, const Holds& holds) {
    return all_stored(state, StorageKind::sim,
                      [&](u32 body, const Entry<T>& entry) { return holds(body, entry, state.sims[entry.where]); });
}

template <Scalar T> bool columns_fit(const State<T>& state) {
    const BodySims<T>& sims = state.sims;
    for (const u32 size : {sims.bodies.size(), sims.angles.size(), sims.tiers.size(), sims.start_x.size(),
                           sims.start_y.size(), sims.start_angles.size(), sims.marks.of.size()})
        if (size != sims.size()) return false;
    return sims.awake_lanes.size() * width == sims.size() &&
           state.geometry.marks.of.size() >= state.geometry.colliders.size() &&
           (state.traits.empty() || state.traits.size() == state.registry.entries.size());
}

/// An index has generation 0 and no use, or it is exactly one of: a body, free and retired.
template <Scalar T> bool ids_have_one_use(const State<T>& state) {
    const Registry<T>& registry = state.registry;
    Checklist released(registry.entries.size());
    if (!released.tick_each(registry.vacant) || !released.tick_each(registry.retired)) return false;
    u32 live = 0;
    for (u32 body = 0; body < registry.entries.size(); ++body) {
        const u32 bodies = registry[body].storage != StorageKind::vacant ? 1 : 0;
        const u32 uses = bodies + (released.has(body) ? 1 : 0);
        if (uses != (registry[body].generation != 0 ? 1U : 0U)) return false;
        live += bodies;
    }
    return live == registry.live;
}

/// Each slot is either vacant and inert, or it and one entry name each other.
template <Scalar T> bool slots_match_registry(const State<T>& state) {
    const BodySims<T>& sims = state.sims;
    Checklist seen(sims.size());
    if (!seen.tick_each(sims.vacant)) return false;
    for (const u32 slot : sims.vacant)
        if (sims[slot].flags != sim_vacant || sims.bodies[slot] != 0 || sims[slot].inverse_mass != 0) return false;
    const bool all_match = all_stored(state, StorageKind::sim, [&](u32 body, const Entry<T>& entry) {
        return seen.tick(entry.where) && sims.bodies[entry.where] == body && !sims[entry.where].is(sim_vacant);
    });
    return all_match && seen.is_complete();
}

template <Scalar T, class Record> bool pool_matches(const State<T>& state, const Pool<Record>& pool, StorageKind kind) {
    Checklist seen(pool.size());
    if (!seen.tick_each(pool.vacant)) return false;
    if (!all_stored(state, kind, [&](u32, const Entry<T>& entry) { return seen.tick(entry.where); })) return false;
    return seen.is_complete();
}

/// Each record of a line or a static circle is either vacant or belongs to one entry.
template <Scalar T> bool pools_match_registry(const State<T>& state) {
    return pool_matches(state, state.geometry.lines, StorageKind::line) &&
           pool_matches(state, state.geometry.circles, StorageKind::static_circle);
}

/// Each collider is either unused, or in the chain of the body that it names. A line's segments join end to end, and a
/// static circle has one collider if it is active.
template <Scalar T> bool colliders_form_chains(const State<T>& state) {
    const Pool<Collider<T>>& colliders = state.geometry.colliders;
    Checklist seen(colliders.size());
    if ((colliders.size() > 0 && !seen.tick(0)) || !seen.tick_each(colliders.vacant)) return false;
    for (u32 index = 0; index < colliders.size(); ++index)
        if (seen.has(index) && (colliders[index].body != none || colliders[index].flags != 0)) return false;

    const auto circle_is_whole = [&](u32 body, const Entry<T>& entry) {
        const auto& [circle, index] = state.geometry.circles[entry.where];
        if (!circle.active) return index == none;
        return seen.tick(index) && colliders[index].body == body && colliders[index].next == none;
    };
    const auto line_is_whole = [&](u32 body, const Entry<T>& entry) {
        const Line<T>& line = state.geometry.lines[entry.where];
        Vec2<T> start = line.body.a;
        u32 segments = 0;
        for (u32 index = line.first_collider; index != none; index = colliders[index].next) {
            if (!seen.tick(index) || colliders[index].body != body || colliders[index].a != start) return false;
            start = line.is_arc ? start : colliders[index].b;
            ++segments;
        }
        if (line.is_arc && segments != (is_closed(line.arc) ? 1U : 3U)) return false;
        return (line.chain ? segments >= 1 : segments == 1) && colliders[line.first_collider].b == line.body.b;
    };
    if (!all_stored(state, StorageKind::static_circle, circle_is_whole)) return false;
    if (!all_stored(state, StorageKind::line, line_is_whole)) return false;
    return seen.is_complete();
}

/// A projectile is flagged as consumed only within a slice.
template <Scalar T> bool nothing_is_consumed(const State<T>& state) {
    for (const BodySim<T>& sim : state.sims.by_slot)
        if (sim.is(sim_consumed)) return false;
    for (const Collider<T>& collider : state.geometry.colliders.records)
        if (collider.is(collider_consumed)) return false;
    return true;
}

/// An entry repeats the filter and the mass of its body, and no static circle ought to be a sim.
template <Scalar T> bool entries_match_bodies(const State<T>& state) {
    const auto circle_matches = [&](u32 body, const Entry<T>& entry) {
        const CircleBody<T> circle = read_circle(state, body);
        return entry.filter == filter_of(circle) && entry.mass == circle.mass &&
               (entry.storage == StorageKind::sim || !moves(circle));
    };
    const auto line_matches = [&](u32, const Entry<T>& entry) {
        return entry.filter == filter_of(read_line(state, entry)) && entry.mass == 0;
    };
    return all_stored(state, StorageKind::sim, circle_matches) &&
           all_stored(state, StorageKind::static_circle, circle_matches) &&
           all_stored(state, StorageKind::line, line_matches);
}

template <Scalar T> bool is_same_collider(const Collider<T>& first, const Collider<T>& second) {
    const SweptCapsule<T>& a = first.wall.capsule;
    const SweptCapsule<T>& b = second.wall.capsule;
    return a.origin == b.origin && a.direction == b.direction && a.low == b.low && a.high == b.high &&
           a.radius == b.radius && a.spin == b.spin && a.velocity == b.velocity && a.pivot == b.pivot &&
           first.wall.bend.radius == second.wall.bend.radius &&
           first.wall.bend.half_sweep == second.wall.bend.half_sweep && first.flags == second.flags &&
           first.restitution == second.restitution && first.friction == second.friction &&
           first.surface_speed == second.surface_speed;
}

/// A collider has the flags, the material and the pose that its body gives it.
template <Scalar T> bool colliders_match_bodies(const State<T>& state) {
    bool all_match = true;
    for (const Entry<T>& entry : state.registry.entries) {
        u32 nth = 0;
        state.each_collider(entry, [&](u32 index) {
            Collider<T> expected = state.geometry.colliders[index];
            if (entry.storage == StorageKind::line) {
                const Line<T>& line = state.geometry.lines[entry.where];
                pose_collider(expected, line, nth++, rotation(line.body.angle));
            } else {
                const CircleBody<T>& circle = state.geometry.circles[entry.where].body;
                expected = {wall_of(Disc<T>{circle.position, circle.radius}), circle.restitution, circle.friction, 0,
                            collider_flags_of(circle)};
            }
            all_match = all_match && is_same_collider(state.geometry.colliders[index], expected);
        });
    }
    return all_match;
}

template <Scalar T> bool sim_flags_match_filters(const State<T>& state) {
    return all_sims(state, [&](u32 body, const Entry<T>& entry, const BodySim<T>& sim) {
        return sim.is(sim_massless) == entry.filter.massless && sim.is(sim_projectile) == entry.filter.projectile &&
               sim.is(sim_kicks) == (state.traits_of(body).kick > 0) && !sim.is(sim_riding);
    });
}

template <Scalar T> bool inverse_masses_match(const State<T>& state) {
    return all_sims(state, [](u32, const Entry<T>& entry, const BodySim<T>& sim) {
        return sim.inverse_mass == (sim.is(sim_massless | sim_asleep) ? 0 : 1 / entry.mass);
    });
}

template <Scalar T> bool awake_lanes_match(const State<T>& state) {
    const BodySims<T>& sims = state.sims;
    u32 awake = 0;
    u32 asleep = 0;
    for (u32 slot = 0; slot < sims.size(); ++slot) {
        if (sims.is_awake(slot) == sims[slot].is(sim_vacant | sim_asleep)) return false;
        if (sims.is_awake(slot)) ++awake;
        if (sims[slot].is(sim_asleep)) ++asleep;
    }
    return awake == sims.awake && asleep == sims.asleep;
}

/// Each sleeper names a sleeper as the next in its island, and no two name the same one. So they form rings.
template <Scalar T> bool sleepers_form_rings(const State<T>& state) {
    Checklist named(state.registry.entries.size());
    return all_sims(state, [&](u32 body, const Entry<T>&, const BodySim<T>& sim) {
        if (!sim.is(sim_asleep)) return true;
        if (body >= state.next_in_island.size() || !named.tick(state.next_in_island[body])) return false;
        const Entry<T>& next = state.registry[state.next_in_island[body]];
        return next.storage == StorageKind::sim && state.sims[next.where].is(sim_asleep);
    });
}

template <Scalar T> bool sleepers_are_at_rest(const State<T>& state) {
    return all_sims(state, [](u32, const Entry<T>& entry, const BodySim<T>& sim) {
        return !sim.is(sim_asleep) || (entry.mass > 0 && sim.velocity == Vec2<T>{} && sim.spin == 0);
    });
}

template <Scalar T> bool list_bits_match(const State<T>& state) {
    const Registry<T>& registry = state.registry;
    for (u8 number = 0; number < body_list_count; ++number) {
        const auto list = static_cast<BodyList>(number);
        Checklist listed(registry.entries.size());
        if (!listed.tick_each(registry.lists[list])) return false;
        for (u32 body = 0; body < registry.entries.size(); ++body)
            if (registry.is_on(list, body) != listed.has(body)) return false;
    }
    return true;
}

/// A list may keep a body that no longer needs it, but it must have every body that does.
template <Scalar T> bool lists_are_complete(const State<T>& state) {
    const Registry<T>& registry = state.registry;
    for (u32 body = 0; body < registry.entries.size(); ++body) {
        const Entry<T>& entry = registry[body];
        const bool is_sim = entry.storage == StorageKind::sim;
        if (needs_driving(state, body) && !registry.is_on(driven_list, body)) return false;
        const Traits<T> traits = state.traits_of(body);
        if ((traits.force != Vec2<T>{} || traits.torque != 0) && !registry.is_on(forced_list, body)) return false;
        if (is_sim && entry.filter.sensed() != 0 && !registry.is_on(sensing_list, body)) return false;
    }
    return true;
}

/// Only a sim has traits, and only a body has a kinematic target. Otherwise the next body at that index would inherit
/// them.
template <Scalar T> bool nothing_is_left_behind(const State<T>& state) {
    for (u32 body = 0; body < state.registry.entries.size(); ++body) {
        const StorageKind storage = state.registry[body].storage;
        if (storage != StorageKind::sim && state.traits_of(body) != Traits<T>{}) return false;
        if (storage == StorageKind::vacant && has_target(state, body)) return false;
    }
    return true;
}

template <Scalar T> bool feature_counts_match(const State<T>& state) {
    FeatureCounts counts;
    for (u32 body = 0; body < state.registry.entries.size(); ++body) {
        const Entry<T>& entry = state.registry[body];
        if (entry.storage != StorageKind::vacant && entry.filter.projectile) ++counts.projectiles;
        if (entry.storage == StorageKind::line) {
            const Line<T>& line = state.geometry.lines[entry.where];
            if (line.chain) ++counts.chains;
            if (line.body.filled) ++counts.filled_chains;
            if (line.body.one_way) ++counts.one_way_lines;
            if (line.is_arc) ++counts.arcs;
            if (is_hinged(line.body)) ++counts.hinges;
            if (line.body.kick > 0) ++counts.kickers;
        } else if (entry.storage != StorageKind::vacant && read_circle(state, body).kick > 0) {
            ++counts.kickers;
        }
        if (entry.storage == StorageKind::sim) {
            const Traits<T> traits = state.traits_of(body);
            if (!traits.has_default_flight()) ++counts.damped;
            if (state.sims[entry.where].friction > 0) ++counts.with_friction;
            if (entry.filter.fixed_rotation || traits.inertia_factor != Traits<T>{}.inertia_factor)
                ++counts.odd_inertia;
            if (traits.brakes_spin()) ++counts.spin_braked;
        }
    }
    // The binding stops compiling when a count is added, which must then be recounted above.
    const auto& [damped, with_friction, odd_inertia, spin_braked, projectiles, chains, filled_chains, one_way_lines,
                 arcs, hinges, kickers, solid_categories, solid_masks, shared_bits] = state.features;
    return damped == counts.damped && with_friction == counts.with_friction && odd_inertia == counts.odd_inertia &&
           spin_braked == counts.spin_braked && projectiles == counts.projectiles && chains == counts.chains &&
           filled_chains == counts.filled_chains && one_way_lines == counts.one_way_lines && arcs == counts.arcs &&
           hinges == counts.hinges && kickers == counts.kickers;
}

/// The summary of the sims' filters may still cover sims that are gone, but it must cover all that are there.
template <Scalar T> bool filter_summary_covers_sims(const State<T>& state) {
    FeatureCounts again = state.features;
    for (const Entry<T>& entry : state.registry.entries)
        if (entry.storage == StorageKind::sim) again.admit(entry.filter);
    return again.solid_categories == state.features.solid_categories &&
           again.solid_masks == state.features.solid_masks && again.shared_bits == state.features.shared_bits;
}

} // namespace carom::detail::inline CAROM_ABI
