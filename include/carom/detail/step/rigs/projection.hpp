// A rig as a rigid mechanism at one instant. model.hpp has the notation. All of these solve
//
//     (M + sum over the taut links of grip g g^T) x = some impulses,
//
// in which the grip of a rod is so large that x does not stretch it.
#pragma once

#include <carom/detail/core/function_ref.hpp>
#include <carom/detail/step/rigs/model.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Sets each link's direction and length for the present places.
template <RigNumber N> CAROM_NOINLINE void measure(RigModel<N>& rig) {
    for (u32 link = 0; link < rig.shape.link_count; ++link) {
        const VectorOf<N> offset = rig.offset_of(link);
        const N distance = length(offset);
        const VectorOf<N> any_direction = Vec2<double>{1, 0};
        rig.rows[link].length = distance;
        rig.rows[link].direction =
            select(distance > 0, offset * (N(1) / (distance + tuning::least_distance)), any_direction);
    }
    rig.is_locked = false;
}

/// Measures the links, and takes every rope that has its full length to be taut.
template <RigNumber N> CAROM_NOINLINE void find_taut(RigModel<N>& rig) {
    measure(rig);
    for (u32 link = 0; link < rig.shape.link_count; ++link)
        rig.rows[link].taut =
            without(rig.is_whole(link), rig.is_slack(link, rig.stretch_at(link, rig.rows[link].length)));
}

/// No spring can pass on an impulse.
template <RigNumber N> void release_springs(RigModel<N>& rig) {
    if (!rig.has(rig_has_springs)) return;
    for (u32 link = 0; link < rig.shape.link_count; ++link)
        rig.rows[link].taut = without(rig.rows[link].taut, rig.is_spring(link));
    rig.is_locked = false;
}

template <RigNumber N> CAROM_INLINE N grip_of(const RigModel<N>& rig, u32 link) {
    return keep(rig.rows[link].taut, rig.rows[link].grip);
}

/// Factors the matrix, if that is not done yet. The links must have been measured.
template <RigNumber N> CAROM_NOINLINE void lock(RigModel<N>& rig) {
    if (std::exchange(rig.is_locked, true)) return;
    rig.matrix.clear(rig.masses);
    for (u32 link = 0; link < rig.shape.link_count; ++link)
        rig.matrix.stiffen(rig.shape.links[link], rig.rows[link].direction, grip_of(rig, link), N(0));
    rig.matrix.factor(rig.masses);
}

/// Lets go of each rope that `impulse_of(link)` would make push. Returns true if there was any.
template <RigNumber N, class Impulse> CAROM_INLINE bool release_ropes(RigModel<N>& rig, const Impulse& impulse_of) {
    if (!rig.has(rig_has_ropes)) return false;
    MaskOf<N> released = in_all_lanes<N>(false);
    for (u32 link = 0; link < rig.shape.link_count; ++link) {
        const MaskOf<N> pushes = both(both(rig.rows[link].taut, rig.is_rope(link)), impulse_of(link) < 0);
        rig.rows[link].taut = without(rig.rows[link].taut, pushes);
        released = either(released, pushes);
    }
    rig.is_locked = rig.is_locked && !any(released);
    return any(released);
}

/// A link's impulse in the solution that `respond` has left.
template <RigNumber N> CAROM_INLINE N response_impulse(const RigModel<N>& rig, u32 link) {
    return mul(grip_of(rig, link),
               dot(rig.rows[link].direction, rig.matrix.across(rig.shape.links[link])) + rig.rows[link].wanted);
}

/// Leaves in `rig.matrix` each member's change of velocity, for the impulses that `add_impulses()` adds there. If
/// `releases` is false, taut ropes push as rods do.
template <RigNumber N> CAROM_NOINLINE void respond(RigModel<N>& rig, bool releases, FunctionRef<void()> add_impulses) {
    for (u32 round = 1;; ++round) {
        lock(rig);
        for (u32 node = 0; node < rig.shape.nodes; ++node) rig.matrix[node] = Vec2<double>{};
        add_impulses();
        rig.matrix.solve();
        if (!releases || round == tuning::most_release_rounds ||
            !release_ropes(rig, [&](u32 link) { return response_impulse(rig, link); }))
            return;
    }
}

/// Takes out the velocity along the links, which can only lose energy. A rope may give back what it has pulled in a
/// substep of `h` seconds, and that makes its snap dead. The changes of velocity are left in `rig.matrix`.
template <RigNumber N> CAROM_NOINLINE void project(RigModel<N>& rig, double h) {
    const RigShape shape = rig.shape;
    const auto impulse_of = [&](u32 link) CAROM_INLINE_LAMBDA {
        return mul(grip_of(rig, link),
                   dot(rig.rows[link].direction, rig.velocity_across(link) + rig.matrix.across(shape.links[link])) -
                       rig.rows[link].free_speed);
    };
    const auto with_tension = [&](u32 link)
                                  CAROM_INLINE_LAMBDA { return impulse_of(link) + mul(rig.loads[link].tension, h); };
    for (u32 round = 1;; ++round) {
        lock(rig);
        for (u32 node = 0; node < shape.nodes; ++node) rig.matrix[node] = Vec2<double>{};
        for (u32 link = 0; link < shape.link_count; ++link) {
            const VectorOf<N> direction = rig.rows[link].direction;
            rig.matrix.pull(shape.links[link],
                            direction * mul(grip_of(rig, link),
                                            dot(direction, rig.velocity_across(link)) - rig.rows[link].free_speed));
        }
        rig.matrix.solve();
        if (round == tuning::most_release_rounds || !release_ropes(rig, with_tension)) break;
    }
    for (u32 link = 0; link < shape.link_count; ++link) {
        rig.add_impulse(link, impulse_of(link));
        rig.loads[link].tension = keep(rig.rows[link].taut, rig.loads[link].tension);
    }
    for (u32 node = 0; node < shape.members; ++node)
        rig.nodes[node].velocity = rig.nodes[node].velocity + rig.matrix[node];
}

/// Scales down the displacements in `rig.matrix` until they swing no link far enough to stretch it much. Returns the
/// widest swing from before, in spans.
template <RigNumber N> CAROM_NOINLINE N limit_swing(RigModel<N>& rig) {
    N widest(0);
    for (u32 link = 0; link < rig.shape.link_count; ++link) {
        const N swing = magnitude(cross(rig.rows[link].direction, rig.matrix.across(rig.shape.links[link])));
        widest = greater(widest, keep(rig.rows[link].taut, mul(swing, rig.terms[link].inverse_span)));
    }
    const N share = N(tuning::most_mend_swing) / greater(widest, tuning::most_mend_swing);
    for (u32 node = 0; node < rig.shape.members; ++node) rig.matrix[node] = rig.matrix[node] * share;
    return widest;
}

/// Moves the members toward the lengths of their rods and ropes, and gives them no velocity. A small error is put right
/// at once, and `share` of a large one. That needs a second solve, with the sideways stiffness of the first one's
/// pulls, or a crooked chain would be thrown straight and beyond. It leaves the links as `find_taut` does.
template <RigNumber N> CAROM_NOINLINE void mend(RigModel<N>& rig, double share) {
    const RigShape shape = rig.shape;
    find_taut(rig);
    N worst(0);
    for (u32 link = 0; link < shape.link_count; ++link) {
        const N inverse_span = rig.terms[link].inverse_span;
        const N error =
            keep(without(rig.rows[link].taut, rig.is_spring(link)), rig.stretch_at(link, rig.rows[link].length));
        const N relative = mul(error, inverse_span);
        worst = greater(worst, magnitude(relative));
        rig.rows[link].base = relative;
    }
    if (!any(worst > tuning::length_slop)) return;
    for (u32 link = 0; link < shape.link_count; ++link) {
        const N error = rig.rows[link].base;
        const N slight = clamp(error, -tuning::slight_error, tuning::slight_error);
        const N wanted =
            slight + mul(error - slight, share) - clamp(error, -half(tuning::length_slop), half(tuning::length_slop));
        rig.rows[link].wanted = wanted / rig.terms[link].inverse_span;
    }
    const auto add_pulls = [&] {
        for (u32 link = 0; link < shape.link_count; ++link)
            rig.matrix.pull(shape.links[link],
                            rig.rows[link].direction * mul(grip_of(rig, link), rig.rows[link].wanted));
    };
    respond(rig, true, add_pulls);

    const bool is_large = any(worst > tuning::slight_error);
    if (is_large) {
        rig.matrix.clear(rig.masses);
        for (u32 link = 0; link < shape.link_count; ++link) {
            rig.matrix.stiffen(shape.links[link], rig.rows[link].direction, grip_of(rig, link),
                               mul(magnitude(response_impulse(rig, link)), rig.terms[link].inverse_span));
        }
        rig.matrix.factor(rig.masses);
        respond(rig, false, add_pulls);
    }
    for (u32 link = 0; link < shape.link_count; ++link) rig.rows[link].wanted = N(0);
    const N widest = limit_swing(rig);
    for (u32 node = 0; node < shape.members; ++node)
        rig.nodes[node].position = rig.nodes[node].position + rig.matrix[node];
    if (is_large || rig.has(rig_has_ropes) || any(widest > tuning::slight_error)) find_taut(rig);
}

} // namespace carom::detail::inline CAROM_ABI
