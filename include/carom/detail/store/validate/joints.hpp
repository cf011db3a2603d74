// The invariants of joints and drags, in the manner of storage.hpp.
#pragma once

#include <carom/detail/store/state.hpp>
#include <carom/detail/store/validate/index_safety.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Returns true if `holds(entry)` is true for every live joint.
template <Scalar T, class Holds> bool all_joints(const State<T>& state, const Holds& holds) {
    for (const JointEntry<T>& entry : state.joints.entries)
        if (entry.is_live() && !holds(entry)) return false;
    return true;
}

/// An index has generation 0 and no use, or it is either a joint or free.
template <Scalar T> bool joint_ids_have_one_use(const State<T>& state) {
    const Joints<T>& joints = state.joints;
    Checklist vacant(joints.entries.size());
    if (!vacant.tick_each(joints.vacant)) return false;
    for (u32 index = 0; index < joints.entries.size(); ++index) {
        const u32 uses = (joints[index].is_live() ? 1U : 0U) + (vacant.has(index) ? 1U : 0U);
        if (uses != (joints[index].generation != 0 ? 1U : 0U)) return false;
    }
    return true;
}

template <Scalar T> bool joint_counts_match(const State<T>& state) {
    u32 live = 0;
    u32 separating = 0;
    for (const JointEntry<T>& entry : state.joints.entries) {
        live += entry.is_live() ? 1U : 0U;
        separating += separates(entry.joint) ? 1U : 0U;
    }
    return live == state.joints.live && separating == state.joints.separating;
}

/// A joint ties a circle to another body or to the world.
template <Scalar T> bool joints_have_ends(const State<T>& state) {
    return all_joints(state, [&](const JointEntry<T>& entry) {
        const Joint<T>& joint = entry.joint;
        const Entry<T>* const a = state.registry.find(joint.a);
        if (a == nullptr || a->storage == StorageKind::line) return false;
        return !joint.b || (joint.b != joint.a && state.registry.find(joint.b) != nullptr);
    });
}

/// The list of each body holds just the ends that are on it, and is linked both ways.
template <Scalar T> bool joint_lists_match(const State<T>& state) {
    const Joints<T>& joints = state.joints;
    Checklist listed(2 * joints.entries.size());
    for (u32 body = 0; body < joints.first_ends.size(); ++body)
        for (u32 end = joints.first_ends[body], previous = none; end != none;) {
            if (!listed.tick(end)) return false;
            const JointEntry<T>& entry = joints[end / 2];
            const BodyId owner = end % 2 == 0 ? entry.joint.a : entry.joint.b;
            if (!owner || owner.index() != body || entry.ends[end % 2].previous != previous) return false;
            previous = std::exchange(end, entry.ends[end % 2].next);
        }
    u32 ends = 0;
    for (const JointEntry<T>& entry : joints.entries) ends += (entry.joint.a ? 1U : 0U) + (entry.joint.b ? 1U : 0U);
    return listed.count() == ends;
}

/// `load` refuses a load that is not finite, and a new joint starts with the load of its vacant entry.
template <Scalar T> bool joint_loads_are_sound(const State<T>& state) {
    for (const JointEntry<T>& entry : state.joints.entries) {
        const auto& [force, tension, misfit, recent, recent_span, debt, unpaid] = entry.load;
        if (!is_finite(force) || !is_finite(tension) || !is_finite(misfit) || !is_finite(debt) ||
            !is_finite_vector(recent) || !(recent_span >= 0 && recent_span <= 1) ||
            !(unpaid >= 0 && unpaid <= entry.joint.length))
            return false;
        if (!entry.is_live() && entry.load != JointLoad<T>{}) return false;
    }
    return true;
}

/// Each drag is on a dynamic circle, and they name each other.
template <Scalar T> bool drags_match_bodies(const State<T>& state) {
    const Joints<T>& joints = state.joints;
    u32 dragged = 0;
    for (u32 body = 0; body < joints.drag_places.size(); ++body) {
        const u32 place = joints.drag_places[body];
        if (place == none) continue;
        if (place >= joints.drags.size() || joints.drags[place].body.index() != body) return false;
        const Entry<T>* const entry = state.registry.find(joints.drags[place].body);
        if (entry == nullptr || !is_dynamic(*entry)) return false;
        ++dragged;
    }
    return dragged == joints.drags.size();
}

/// Circles with mass that are joined are either both awake or asleep in one island, and a dragged one is awake. `load`
/// checks this too, since a cache says who sleeps. The sleepers must form rings.
template <Scalar T> bool has_safe_rig_islands(const State<T>& state) {
    if (state.joints.live == 0 && state.joints.drags.empty()) return true;
    Buffer<u32> islands; // by body: the first of its ring, or `none` if it is awake
    islands.assign(state.registry.entries.size(), none);
    for (u32 first = 0; first < islands.size(); ++first) {
        const Entry<T>& entry = state.registry[first];
        if (entry.storage != StorageKind::sim || !state.sims[entry.where].is(sim_asleep)) continue;
        for (u32 body = first; islands[body] == none; body = state.next_in_island[body]) islands[body] = first;
    }
    for (const Drag<T>& drag : state.joints.drags)
        if (islands[drag.body.index()] != none) return false;
    return all_joints(state, [&](const JointEntry<T>& entry) {
        const u32 a = entry.joint.a.index();
        const u32 b = entry.joint.b ? entry.joint.b.index() : a;
        return !is_dynamic(state.registry[a]) || !is_dynamic(state.registry[b]) || islands[a] == islands[b];
    });
}

} // namespace carom::detail::inline CAROM_ABI
