// Carries the members of rigs along their knots. See rigs/records.hpp.
//
// A member flies one parabola to the end of the slice, if that passes near all of its knots. Otherwise it flies a leg
// to the next knot, which ends in an event as a rider's does. The Solution holds its final velocity. Its rig's knots
// are the truth, and a path that has strayed from them makes for the next one.
#pragma once

#include <carom/detail/step/impacts/around.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Puts a member on its next leg, from a knot that is at its clock. Returns false if that is not its last.
template <Scalar T> CAROM_NOINLINE bool begin_member_leg(ImpactPhase<T>& phase, u32 index, u32 node, u32 knot) {
    RigRecords<T>& records = phase.rigs;
    const Rig& rig = records.layout.rigs[index];
    MemberRecord<T>& member = records.members[rig.first_member + node];
    BodySim<T>& sim = phase.state.sims[member.slot];
    const u32 last = records.rigs[index].knots - 1;
    const double now = records.time(index, knot);
    const double dt = precise(phase.step.dt);
    const NodeMotion<double> start = records.motions(rig, knot)[node];
    const Vec2<double> stray = precise(sim.position) - start.position;

    // The parabola between two knots has their mean acceleration.
    Vec2<double> velocity = start.velocity, acceleration{};
    double span = 0;
    const auto fit = [&](u32 end_knot) {
        member.end_knot = end_knot;
        span = records.time(index, end_knot) - now;
        if (!(span > mul(tuning::shortest_flight, dt))) return;
        const NodeMotion<double> end = records.motions(rig, end_knot)[node];
        acceleration = (end.velocity - start.velocity) / span;
        velocity = (end.position - start.position) / span - acceleration * half(span);
    };
    fit(last);
    const double tolerance2 = square(mul(tuning::knot_tolerance, precise(sim.radius)));
    for (u32 passed = knot + 1; passed < last; ++passed) {
        const double time = records.time(index, passed) - now;
        const Vec2<double> on_path = start.position + (velocity + acceleration * half(time)) * time;
        if (length_squared(records.motions(rig, passed)[node].position - on_path) <= tolerance2) continue;
        if (phase.state.sim_filter(member.slot).mask != 0) fit(knot + 1);
        break;
    }
    if (span > mul(tuning::shortest_flight, dt)) velocity -= stray / span;

    // A rig that has overflowed stands still.
    const Vec2<double> end_velocity = records.motions(rig, last)[node].velocity;
    const double range = precise(Limits<T>::huge);
    const bool is_sound = is_within(taxicab(velocity) + taxicab(acceleration) + taxicab(end_velocity), range);
    sim.velocity = is_sound ? rounded<T>(velocity) : Vec2<T>{};
    sim.acceleration = is_sound ? rounded<T>(acceleration) : Vec2<T>{};
    member.velocity_offset = is_sound ? rounded<T>(start.velocity - velocity) : Vec2<T>{};
    phase.solution.motions[member.slot] = {is_sound ? rounded<T>(end_velocity) : Vec2<T>{}, {}};
    member.until = member.end_knot == last ? phase.step.dt : static_cast<T>(records.time(index, member.end_knot));
    if (member.end_knot == last) return true;
    phase.work.queue.push(
        member.until,
        {member.slot, member.slot, sim.segment, sim.segment, {}, member.until - sim.clock, ToiKind::knot});
    return false;
}

/// Flies a member along its leg for `elapsed` seconds, to `time`. Only one that is struck counts an impact.
template <Scalar T> void end_member_leg(ImpactPhase<T>& phase, u32 slot, T elapsed, T time, bool is_struck) {
    BodySim<T>& sim = phase.state.sims[slot];
    if (phase.step.logs_paths) phase.work.paths.add(slot, sim);
    sim.position = sim.trajectory().position_at(elapsed);
    sim.clock = time;
    sim.segment += is_struck || sim.glances() >= tuning::most_path_glances ? 1 : BodySim<T>::one_glance;
}

template <Scalar T> CAROM_NOINLINE void resolve_knot(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    const u32 member = phase.rigs.member_at(phase.state, event.a);
    const u32 rig = phase.rigs.layout.members[member].rig;
    end_member_leg(phase, event.a, event.delay, time, false);
    begin_member_leg(phase, rig, member - phase.rigs.layout.rigs[rig].first_member,
                     phase.rigs.members[member].end_knot);
    cover_trajectory(phase, event.a);
    find_impacts_around(phase, event.a, none);
}

/// A joint holds its circle as a contact would, so the circle may be pushed anywhere, and may rest under gravity. But
/// it bounces as a free one does, so its `contact_dv` is only a token.
template <Scalar T> void hold_member(ImpactPhase<T>& phase, u32 slot) {
    State<T>& state = phase.state;
    BodySim<T>& sim = state.sims[slot];
    sim.flags |= sim_in_rig;
    sim.contact_dv = greater(sim.contact_dv, tuning::held_dv<T>);
    state.has_contact_dv = true;
    if (phase.solution.is_constrained(slot)) return;
    phase.solution.constrain(slot, {});
    // Integration leaves the brake on a constrained sim's spin to the solver.
    if (state.features.spin_braked > 0)
        sim.spin =
            toward_zero(sim.spin, mul(state.traits[state.sims.bodies[slot]].angular_deceleration, phase.step.dt));
}

/// As the phase begins: puts every member on its path. It appends to `uncovered` those whose listed pairs may not be
/// all that they meet, by the same two tests as chords.hpp.
template <Scalar T> CAROM_NOINLINE void follow_rigs(ImpactPhase<T>& phase, Buffer<u32>& uncovered) {
    State<T>& state = phase.state;
    RigRecords<T>& records = phase.rigs;
    const T dt = phase.step.dt;
    for (const u32 index : records.loaded) {
        const Rig& rig = records.layout.rigs[index];
        for (u32 node = 0; node < rig.members; ++node) {
            const MemberRecord<T>& member = records.members[rig.first_member + node];
            const BodySim<T>& sim = state.sims[member.slot];
            hold_member(phase, member.slot);
            state.sims.tiers[member.slot] = member.tier;
            const bool is_one_leg = begin_member_leg(phase, index, node, 0);

            const Capsule<T> path = sim.trajectory().swept(sim.radius, dt);
            const Disc<T> bounds = state.sims.fat_bounds[member.slot];
            const T room = bounds.radius - path.radius +
                           lesser(mul(tuning::query_margin_share<T>, sim.radius), state.pair_status.query_margin);
            const bool stays_inside = room > 0 && greater(length_squared(path.a - bounds.center),
                                                          length_squared(path.b - bounds.center)) <= square(room);
            const Vec2<T> jolt = path.b - path.a - (sim.velocity + member.velocity_offset) * dt;
            if (!is_one_leg || !stays_inside || length_squared(jolt) > square(sim.radius))
                uncovered.push_back(member.slot);
        }
    }
}

/// After a rig has been given new knots from `time` on. The members in `struck` have ended their legs already.
template <Scalar T>
CAROM_NOINLINE void follow_new_knots(ImpactPhase<T>& phase, u32 index, T time, const u32 (&struck)[2]) {
    const Rig& rig = phase.rigs.layout.rigs[index];
    for (u32 node = 0; node < rig.members; ++node) {
        const MemberRecord<T>& member = phase.rigs.members[rig.first_member + node];
        if (member.is_loose || is_consumed(phase.state.sims[member.slot])) continue;
        if (member.slot != struck[0] && member.slot != struck[1])
            end_member_leg(phase, member.slot, time - phase.state.sims[member.slot].clock, time, false);
        begin_member_leg(phase, index, node, 0);
        cover_trajectory(phase, member.slot);
    }
}

/// Once every path that an impact has changed is covered.
template <Scalar T> CAROM_NOINLINE void find_impacts_of_rig(ImpactPhase<T>& phase, u32 index) {
    const Rig& rig = phase.rigs.layout.rigs[index];
    for (const MemberRecord<T>& member : phase.rigs.members.view().subspan(rig.first_member, rig.members))
        if (!member.is_loose && !is_consumed(phase.state.sims[member.slot]))
            find_impacts_around(phase, member.slot, none);
}

} // namespace carom::detail::inline CAROM_ABI
