// Whether anything is moving or about to move.
#pragma once

#include <carom/detail/query/contacts.hpp>
#include <carom/detail/rules/burial.hpp>
#include <carom/detail/rules/hinges.hpp>
#include <carom/detail/rules/stillness.hpp>
#include <carom/detail/store/read.hpp>

namespace carom::detail::inline CAROM_ABI {

/// True for a moving line, a hinge that is not still, and a body whose target has somewhere to take it.
template <Scalar T> bool is_driven(const State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    if (!state.active(entry)) return false;
    const bool hinged = is_hinge(state, entry);
    if (hinged ? !state.line_of(body).hinge.asleep && !is_hinge_still(state, body) : is_moving_line(state, entry))
        return true;
    if (!has_target(state, body)) return false;
    const KinematicTarget<T>& target = state.targets[body];
    const Pose<T> pose = read_pose(state, entry);
    return (target.moves && target.position != pose.position) ||
           (target.turns && !hinged && target.angle != pose.angle);
}

/// True if the next step will push a body out of another.
template <Scalar T> bool is_in_overlap(const State<T>& state, u32 body) {
    bool found = false;
    each_neighbour(state, body, false, [&](const Neighbour<T>& pair, const CollisionFilter&) {
        found |= pair.gap < -tuning::overlap_slop<T> && state.bodies_collide(body, pair.touch.other.index()) &&
                 !is_passing_through(state, pair, body);
    });
    return found;
}

/// A sim that is in lasting contact or has a joint must have settled since the last disturbance, which may have cost it
/// what held it up.
template <Scalar T> bool is_at_rest(const State<T>& state, u32 slot) {
    if (!is_still(state, slot)) return false;
    return (state.sims[slot].contact_dv == 0 && !state.joints.holds(state.sims.bodies[slot])) ||
           (has_settled(state, slot) && state.undisturbed_checks >= tuning::calm_checks);
}

template <Scalar T> bool is_at_rest(const State<T>& state) {
    if (!state.joints.drags.empty()) return false;
    for (u32 group = 0; group < state.sims.groups(); ++group)
        for (const u32 lane : EachBit{state.sims.awake_lanes[group]})
            if (!is_at_rest(state, group * width + lane)) return false;
    for (const u32 body : state.registry.lists[driven_list])
        if (is_driven(state, body)) return false;
    for (const u32 body : state.registry.lists[edited_list])
        if (is_in_overlap(state, body)) return false;
    for (const u32 body : state.registry.lists[buried_list])
        if (has_way_out(state, body)) return false;
    return true;
}

} // namespace carom::detail::inline CAROM_ABI
