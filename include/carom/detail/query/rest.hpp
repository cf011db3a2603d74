// Whether anything is moving or about to move.
#pragma once

#include <carom/detail/edit/bodies.hpp>
#include <carom/detail/rules/hand_over.hpp>
#include <carom/detail/rules/stillness.hpp>

namespace carom::detail::inline CAROM_ABI {

/// True for a moving line, and for a body whose order has somewhere to take it.
template <Scalar T> bool is_driven(const State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    if (!state.active(entry)) return false;
    if (entry.home == Home::line && moves(state.fixtures.lines[entry.where].body)) return true;
    if (!has_order(state, body)) return false;
    const Order<T>& order = state.orders[body];
    const Pose<T> pose = read_pose(state, entry);
    return (order.moves && order.position != pose.position) || (order.turns && order.angle != pose.angle);
}

/// True if the next step will push a body out of another.
template <Scalar T> bool is_in_overlap(const State<T>& state, u32 body) {
    bool found = false;
    each_neighbour(state, body, false, [&](const Neighbour<T>& pair, const Role& role) {
        found |= pair.gap < -overlap_slop<T> && collides(state.registry[body].role, role) &&
                 !is_passing_through(state, pair, body);
    });
    return found;
}

template <Scalar T> bool is_at_rest(const State<T>& state) {
    // A body that an edit has disturbed may have lost what held it up.
    if (state.disturbed && state.movers.awake > 0 && state.settings.gravity != Vec2<T>{}) return false;
    for (u32 group = 0; group < state.movers.groups(); ++group)
        for (const u32 lane : EachBit{state.movers.awake_lanes[group]})
            if (!is_still(state, group * width + lane)) return false;
    for (const u32 body : state.registry.rosters[roster_driven])
        if (is_driven(state, body)) return false;
    for (const u32 body : state.registry.rosters[roster_edited])
        if (is_in_overlap(state, body)) return false;
    return true;
}

} // namespace carom::detail::inline CAROM_ABI
