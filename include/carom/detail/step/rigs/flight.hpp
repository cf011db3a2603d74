// Flies a rig through one substep: its kicks, the midpoint rule, the projection, and the links that break.
#pragma once

#include <carom/detail/step/rigs/midpoint.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Damping acts against the velocity in the middle of the substep, and never turns it round. Table friction takes the
/// share  r = deceleration h / |v1|  of the velocity v1 at the end. That is the same as being 1 + r times as heavy, and
/// so it holds a member that its joints pull too weakly.
template <RigNumber N> void set_kicks(RigModel<N>& rig, double h) {
    for (u32 index = 0; index < rig.shape.nodes; ++index) {
        auto& node = rig.nodes[index];
        node.kick = node.push;
        if (index >= rig.shape.members) continue;
        const NodeForces<N>& forces = rig.forces[index];
        node.kick = node.kick + forces.pull * N(h);
        if (rig.has(rig_has_damping)) {
            const N rate = mul(forces.damping, h);
            node.kick = node.kick - select(rate < 0.5, (node.velocity + node.last_change * N(0.5)) * rate,
                                           node.velocity * (rate / (rate + 0.5)));
        }
        if (!rig.has(rig_has_table_friction)) continue;
        const N loss = mul(forces.deceleration, h);
        // What friction took in the last substep beyond its strength is about to become speed.
        const N excess = mul(rig.inertias[index] / rig.masses[index] - 1, length(node.velocity)) - loss;
        const N end_speed = length(node.velocity + node.last_change) + greater(excess, 0);
        const N ratio = loss / (greater(end_speed, mul(loss, tuning::least_sliding_share)) + tuning::least_distance);
        rig.inertias[index] = mul(rig.masses[index], ratio + 1);
        node.kick = (node.kick - node.velocity * ratio) * (N(1) / (ratio + 1));
    }
}

/// The midpoint rule leaves a little velocity along the links, which changes its sign in each substep and does no harm.
/// True if there is more than that, as after a snap, or if a stiff spring needs its damping. `h` is in seconds.
template <RigNumber N> bool needs_projection(const RigModel<N>& rig, double h) {
    MaskOf<N> needs = in_all_lanes<N>(false);
    for (u32 link = 0; link < rig.shape.link_count; ++link) {
        const N inverse_span = rig.terms[link].inverse_span;
        const N drift =
            mul(magnitude(dot(rig.offset_of(link), rig.velocity_across(link))), mul(square(inverse_span), h));
        N allowed(tuning::rod_drift);
        if (rig.has(rig_has_ropes)) allowed = select(rig.rows[link].lead < 0, N(0), allowed);
        if (rig.has(rig_has_springs)) allowed = select(rig.is_spring(link), N(0), allowed);
        needs = either(needs, both(grip_of(rig, link) > 0, drift > allowed));
    }
    return any(needs);
}

/// True if a link would turn so far in a substep that the period of its swing would be off.
template <RigNumber N> bool turns_fast(const RigModel<N>& rig, double h) {
    N fastest(0);
    for (u32 link = 0; link < rig.shape.link_count; ++link)
        fastest = greater(fastest, mul(magnitude(cross(rig.offset_of(link), rig.velocity_across(link))),
                                       square(rig.terms[link].inverse_span)));
    return any(mul(fastest, h) > tuning::fine_turn);
}

/// A substep in which Newton's method fails is halved, if `halvings` are left.
template <RigNumber N> CAROM_NOINLINE void fly(RigModel<N>& rig, double h, double share, u32 halvings) {
    Midpoint<N> midpoint(rig, h, share);
    const MaskOf<N> failed = midpoint.find_steps();
    if (any(failed) && halvings > 0) {
        for (u32 part = 0; part < 2; ++part) fly(rig, half(h), half(share), halvings - 1);
        return;
    }
    midpoint.take_steps(failed);
    if (!needs_projection(rig, h)) return;
    measure(rig);
    project(rig, h);
}

/// The square of a link's recent impulse over what would break it, if `extra(link)` were added. A pin counts as one.
template <RigNumber N, class Extra> CAROM_INLINE N overload(const RigModel<N>& rig, u32 link, const Extra& extra) {
    const auto share = [&](u32 of) {
        return square(mul(rig.loads[of].history.recent + extra(of), rig.terms[of].inverse_limit));
    };
    const u32 twin = rig.shape.links[link].twin;
    return keep(rig.is_whole(link), twin == none ? share(link) : share(link) + share(twin));
}

/// Breaks the link that is farthest over its limit, which may well spare the others. In the last of a few rounds it
/// breaks all that are over. The time of the break goes to `loads`. Returns false if none is over.
template <RigNumber N, class Extra>
bool break_overloaded(RigModel<N>& rig, u32 round, double time, LinkLoad<N>* loads, const Extra& extra) {
    N worst(0);
    for (u32 link = 0; link < rig.shape.link_count; ++link) {
        rig.rows[link].base = overload(rig, link, extra);
        worst = greater(worst, rig.rows[link].base);
    }
    if (!any(worst > 1)) return false;
    const bool breaks_all = round + 1 >= tuning::most_break_rounds;
    MaskOf<N> is_open = worst > 1;
    for (u32 link = 0; link < rig.shape.link_count; ++link) {
        const N load = rig.rows[link].base;
        const MaskOf<N> breaks = breaks_all ? load > 1 : both(is_open, load >= worst);
        is_open = without(is_open, breaks);
        for (const u32 part : {link, rig.shape.links[link].twin})
            if (part != none) loads[part].break_time = select(breaks, N(time), loads[part].break_time);
    }
    return true;
}

/// Takes out of each recent impulse what grows too old in a substep. In a slice that is longer than the window, that
/// is a share of all of it.
template <RigNumber N> void fade_recent_impulses(RigModel<N>& rig, double h) {
    const double time = rig.clock;
    const double late = clamp(time + h - tuning::break_window, 0, h) / tuning::break_window;
    for (u32 link = 0; link < rig.shape.link_count; ++link) {
        N& recent = rig.loads[link].history.recent;
        const LinkTerms<N>& terms = rig.terms[link];
        recent =
            recent - mul(recent, late) - mul(terms.carried, terms.carried_share(time) - terms.carried_share(time + h));
    }
}

/// One substep. The first of a slice `takes_edits`: it begins by spreading any
/// velocity that the game has given a member. A substep in which a link breaks is flown again without it.
template <RigNumber N> CAROM_NOINLINE void advance(RigModel<N>& rig, double h, bool takes_edits) {
    const double time = rig.clock;
    const RigShape& shape = rig.shape;
    if (rig.has(rig_can_break)) {
        fade_recent_impulses(rig, h);
        std::memcpy(static_cast<void*>(rig.saved_nodes), rig.nodes, shape.nodes * sizeof *rig.nodes);
        std::memcpy(static_cast<void*>(rig.saved_loads), rig.loads, shape.link_count * sizeof *rig.loads);
    }
    for (u32 round = 0;; ++round) {
        if (takes_edits) {
            release_springs(rig);
            project(rig, h);
        }
        set_kicks(rig, h);
        const u32 parts = shape.cost <= tuning::tiny_rig && turns_fast(rig, h) ? 2 : 1;
        for (u32 part = 0; part < parts; ++part)
            fly(rig, h / parts, 1.0 / parts, shape.cost > tuning::costly_rig ? 1 : tuning::most_halvings);
        if (!rig.has(rig_can_break) || round == tuning::most_break_rounds ||
            !break_overloaded(rig, round, time, rig.saved_loads, [](u32) { return N(0); }))
            return;
        std::memcpy(static_cast<void*>(rig.nodes), rig.saved_nodes, shape.nodes * sizeof *rig.nodes);
        std::memcpy(static_cast<void*>(rig.loads), rig.saved_loads, shape.link_count * sizeof *rig.loads);
        rig.clock = time;
        find_taut(rig);
    }
}

/// Spreads through the rig what the contacts have added to some velocities after a substep, and moves the members as
/// if it had been added evenly in that substep. `step` must hold each member's velocity from before.
template <RigNumber N> CAROM_NOINLINE void take_contact_impulses(RigModel<N>& rig, double h) {
    if (!rig.is_locked) measure(rig);
    project(rig, h);
    for (u32 index = 0; index < rig.shape.members; ++index) {
        auto& node = rig.nodes[index];
        const VectorOf<N> change = node.velocity - node.step;
        node.position = node.position + change * N(half(h));
        node.last_change = node.last_change + change;
    }
}

} // namespace carom::detail::inline CAROM_ABI
