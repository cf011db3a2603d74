// Decides which touches are impacts. One that is slow enough is not: the two sink in a little, and the next slice's
// solver takes them.
//
// Why no centre crosses a static solid. The argument is about one sim and one collider, so it depends on nothing that
// moves, on no other segment and on no segment's length.
//
//   1. A sim moves only along its trajectory, which includes all that the solver did. No later phase moves it.
//   2. Each segment of that trajectory is searched against every collider that it can sink into by more than
//      `query_margin_share`. `find_listed_wall_impacts` skips only pairs that pass a stricter test than `may_sink`.
//   3. A capsule lies behind its tangent plane, and shapes/approach_arc.hpp has a bound for an arc, so the search never
//      steps over a touch. A sim that rides an arc keeps to its face, and is not searched against it. A touch has three
//      rulings.
//      - An impact takes away the approach, and the search starts again on the new segment.
//      - A touch is ignored only if `may_sink` shows that the sim stays within `max_penetration` of that plane for a
//        whole slice, or goes no deeper if it is past that already.
//      - A seam puts the touch off until the sim may be `seam_search_depth` deep, and by then it is no seam.
//   4. All three depths are under one radius.
//   5. No budget drops an impact on a static wall: a sim that has run out of them is wedged, and stands still. And
//      `put_back` returns a centre that rounding has carried through. No search sees that move, so it is no longer than
//      the rounding, which the margins of 4 absorb as they do any other.
#pragma once

#include <carom/detail/rules/seams.hpp>
#include <carom/detail/shapes/approach.hpp>
#include <carom/detail/step/impacts/segments.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A jam is a load. Raising `contact_dv` gives a jammed pair to the next slice's solver, however fast or bouncy it
/// is.
template <Scalar T> void note_jam(State<T>& state, BodySim<T>& sim, T closing) {
    if (sim.is(sim_massless | sim_asleep)) return;
    sim.contact_dv = greater(sim.contact_dv, closing);
    state.has_contact_dv = true;
}

/// The bulk is large and soft, and would spend a slice's budget on overlap that it has anyway.
template <Scalar T> CAROM_INLINE bool is_bulk_pair(const BodySims<T>& sims, u32 first, u32 second) {
    return ((sims.tiers[first] | sims.tiers[second]) & in_bulk) != 0;
}

/// An impact on a rig flies all of it again, so the solver takes what it can.
template <Scalar T> CAROM_INLINE bool is_rig_pair(const BodySims<T>& sims, u32 first, u32 second) {
    return ((sims[first].flags | sims[second].flags) & sim_in_rig) != 0;
}

/// False for a sleeper, for a member of a rig, and for a sim that has stalled too often or is wedged.
template <Scalar T> bool can_stall(const ImpactBudget& budget, const BodySim<T>& sim) {
    return !sim.is(sim_asleep | sim_in_rig) && sim.impacts() < tuning::most_stall_impacts &&
           !budget.is_wedged(sim.impacts());
}

/// The acceleration with which forces or joints drive two sims together, as far as their paths still have it. Gravity
/// is left out, since it is too weak to matter before the next slice's solver answers it.
template <Scalar T> CAROM_INLINE T forced_closing(const State<T>& state, u32 first, u32 second, Vec2<T> normal) {
    const bool is_in_rig = is_rig_pair(state.sims, first, second);
    if (!is_in_rig && state.registry.lists[forced_list].empty()) [[likely]]
        return 0;
    const T on_paths = dot(state.sims[first].acceleration - state.sims[second].acceleration, normal);
    if (is_in_rig) return greater(on_paths - length(state.settings.gravity), 0);
    const auto forced = [&](u32 slot) {
        return state.traits[state.sims.bodies[slot]].force * state.sims[slot].inverse_mass;
    };
    return greater(lesser(dot(forced(first) - forced(second), normal), on_paths), 0);
}

/// For two sims that will have no impact: one of them stalls, or they sink into each other.
template <Scalar T>
CAROM_NOINLINE std::optional<ToiKind> rule_on_stall(const ImpactPhase<T>& phase, u32 first, u32 second,
                                                    const ImpactPair<T>& pair, const Approach<T>& touch, T now) {
    const BodySims<T>& sims = phase.state.sims;
    const T remaining = phase.step.dt - now - touch.delay;
    const T depth =
        mul(touch.closing + mul(forced_closing(phase.state, first, second, touch.separation.normal), half(remaining)),
            remaining);
    const T least_depth =
        greater(is_rig_pair(sims, first, second) ? tuning::rig_stall_depth<T> : phase.budget.template stall_depth<T>(),
                pair.fewest_impacts >= tuning::late_stall_impacts ? tuning::late_stall_depth<T> : T(0));
    if (!(depth > mul(least_depth, pair.radius)) || is_bulk_pair(sims, first, second)) return std::nullopt;
    if (!phase.budget.has_pair_tests()) return std::nullopt;
    if (sims[first].is(sim_massless) || sims[second].is(sim_massless)) return std::nullopt;
    if (can_stall(phase.budget, sims[first]) || can_stall(phase.budget, sims[second])) return ToiKind::stall;
    return std::nullopt;
}

/// What a touch of two solid sims is, if anything. It was found `now` seconds into the slice.
template <Scalar T>
CAROM_INLINE std::optional<ToiKind> rule_on_ball_touch(ImpactPhase<T>& phase, u32 first, u32 second,
                                                       const Approach<T>& touch, T now) {
    const BodySims<T>& sims = phase.state.sims;
    const auto pair = ImpactPair<T>::of(phase.state, first, second);
    const T closing = touch.closing + dot(true_velocity_offset(phase, first) - true_velocity_offset(phase, second),
                                          touch.separation.normal);
    if (!pair.bounces(phase.step, closing)) {
        const T pressed_depth = is_bulk_pair(sims, first, second) || (is_rig_pair(sims, first, second) && !pair.dragged)
                                    ? tuning::pressed_soft_depth<T>
                                    : tuning::unsolved_soft_depth<T>;
        const T depth = soft_depth<T>(pair.contact_dv, pair.radius, tuning::free_ball_soft_depth<T>, pressed_depth);
        // A slow pair is left to the next slice's solver, but one that trades hits on every slice would never get
        // there.
        const bool is_slow = mul(touch.closing, phase.step.dt) <= depth;
        // And one that is driven together would be deep by then. That drive is a load, as a jam is.
        const T forced_dv = mul(forced_closing(phase.state, first, second, touch.separation.normal), phase.step.dt);
        const bool is_driven =
            mul(forced_dv, half(phase.step.dt)) > lesser(depth, mul(tuning::rig_stall_depth<T>, pair.radius));
        if (is_slow && pair.fewest_impacts == 0 && !is_driven) return std::nullopt;
        if (is_driven) {
            note_jam(phase.state, phase.state.sims[first], forced_dv);
            note_jam(phase.state, phase.state.sims[second], forced_dv);
        }
        // The paths may also meet after the solver has taken the speed out of the hit.
        if (is_slow || mul(closing, phase.step.dt) <= depth)
            return rule_on_stall(phase, first, second, pair, touch, now);
    }
    if (!phase.budget.is_over(pair, PairKind::ball)) return ToiKind::ball;
    ++phase.result.over_budget;
    if (phase.budget.jams(pair)) {
        note_jam(phase.state, phase.state.sims[first], closing);
        note_jam(phase.state, phase.state.sims[second], closing);
    }
    return rule_on_stall(phase, first, second, pair, touch, now);
}

CAROM_INLINE u32 glances_allowed(const ImpactBudget& budget) {
    return budget.has_pair_tests() ? tuning::most_glances : tuning::last_glances;
}

/// True while a sim that runs along a chain meets its corners in impacts that no budget counts.
template <Scalar T> bool follows_corners(const ImpactPhase<T>& phase, const BodySim<T>& sim) {
    return sim.glances() < glances_allowed(phase.budget);
}

/// A length. A sim that follows a curve has an impact at each corner that would take it this deep in a slice. If its
/// glances come so fast that they would not last the slice, it merges more and more corners into each.
template <Scalar T> T corner_depth(const ImpactPhase<T>& phase, const BodySim<T>& sim) {
    const T spent = static_cast<T>(sim.glances()) / static_cast<T>(glances_allowed(phase.budget));
    const T ahead = greater(spent - mul(sim.clock, phase.step.inverse_dt), 0);
    return mul(tuning::resting_travel<T> + mul(square(ahead), tuning::corner_merging<T>), sim.radius);
}

/// True if a hit on a wall goes no farther in than `depth` in a slice, and stays within `max_penetration`.
/// `centrifugal` is the wall's. It counts only where an arc falls away: an impact now would not keep the inside of one
/// from curving into the sim, so that is left to the next touch.
template <Scalar T>
bool may_sink(const StepContext<T>& step, const BodySim<T>& sim, const Approach<T>& touch, T centrifugal, T depth) {
    const T normal_acceleration = greater(dot(sim.acceleration, touch.separation.normal) + lesser(centrifugal, 0), 0);
    const T travel = mul(touch.closing + mul(normal_acceleration, half(step.dt)), step.dt);
    const T penetration = sim.is_steered() ? tuning::steered_penetration<T> : tuning::max_penetration<T>;
    const T depth_left = greater(touch.separation.gap + mul(penetration, sim.radius), 0);
    const T rounding = mul(tuning::touch_tolerance<T>, greater(touch.separation.gap + sim.radius, 0));
    return travel <= lesser(depth, depth_left + rounding);
}

/// True if a sim is still on the chord that the solver's contact with this arc gave it.
template <Scalar T> bool is_on_solved_arc(const ImpactPhase<T>& phase, u32 slot, u32 index) {
    const ArcContact<T>* const contact = phase.arc_contacts.find(slot);
    return contact != nullptr && contact->collider == index && phase.state.sims[slot].segment == 0 &&
           phase.solution.is_constrained(slot);
}

/// True if a dead hit on the face of an arc starts a ride. A slow sim that bears others is left to the solver, since a
/// ride knows nothing of them.
template <Scalar T>
CAROM_NOINLINE bool starts_ride(const ImpactPhase<T>& phase, u32 slot, u32 index, const ArcMotion<T>& motion) {
    const BodySim<T>& sim = phase.state.sims[slot];
    const bool bears_others =
        sim.impacts() >= tuning::crowded_impacts ||
        sim.contact_dv > mul(tuning::strained_weights<T>, sim.external_dv + mul(motion.centrifugal, phase.step.dt));
    return motion.may_ride() && !phase.state.joints.holds(phase.state.sims.bodies[slot]) &&
           (motion.is_fast || !(bears_others || is_on_solved_arc(phase, slot, index)));
}

/// Decides whether a touch of a collider, which stands as `wall` by then, is an impact. It confirms a one-way contact
/// at once, even if an earlier impact then keeps the touch from happening.
template <Scalar T>
CAROM_NOINLINE Ruling rule_on_wall_touch(ImpactPhase<T>& phase, u32 slot, u32 index, const Approach<T>& touch,
                                         const Wall<T>& wall) {
    State<T>& state = phase.state;
    const Collider<T>& collider = state.geometry.colliders[index];
    const BodySim<T>& sim = state.sims[slot];
    const Trajectory<T> then = sim.trajectory().from(touch.delay);
    switch (phase.one_way.judge_and_confirm(state, slot, index, wall, then, sim.clock + touch.delay,
                                            touch.separation.normal)) {
    case Verdict::passes: return Ruling::ignore;
    case Verdict::consumed: return Ruling::impact;
    case Verdict::solid: break;
    }
    const EndTouch<T> end{{then.position, sim.radius}, index, touch.separation.beyond, sim.clock + touch.delay};
    if (is_seam(state, slot, end)) return Ruling::seam;

    const auto pair = ImpactPair<T>::of(state, slot, collider);
    const bool over_budget = phase.budget.is_over(pair, PairKind::wall);
    const T closing = touch.closing + dot(true_velocity_offset(phase, slot), touch.separation.normal);
    // The hit itself decides on a ride, by the velocity that it leaves. If it has just decided against one, a second
    // hit at the same instant would only do so again.
    const bool rides = wall.is_arc() &&
                       !(touch.delay == 0 && phase.work.pinches.has_just_hit(slot, index, sim.clock)) &&
                       starts_ride(phase, slot, index,
                                   {state, slot, wall, then.position, then.velocity + true_velocity_offset(phase, slot),
                                    phase.step.dt});
    if (!rides && (over_budget || !pair.bounces(phase.step, closing))) {
        // The solver's own contacts are soft, and a turning wall always curves into what lies on it. Any other touch
        // is an impact unless it all but rests, or a ball would cut through the corners of a curve and be lifted out.
        const bool solved = (sim.segment == 0 && touch.delay == 0 && phase.solution.is_constrained(slot)) ||
                            (wall.is_arc() && is_on_solved_arc(phase, slot, index));
        const bool soft =
            solved || sim.is(sim_in_rig) || (wall.capsule.spin != 0 && !wall.is_arc()) || !follows_corners(phase, sim);
        const T depth = soft ? soft_depth<T>(sim.contact_dv, sim.radius) : corner_depth(phase, sim);
        if (may_sink(phase.step, sim, touch, wall.centrifugal(then.position, then.velocity), depth))
            return Ruling::ignore;
    }
    // A hinge does not pass over what it crushes, but stops, unless its pivot is driven on.
    const bool is_driven = collider.is(collider_hinged) ? wall.capsule.spin == 0 && wall.moves() : wall.face_moves();
    if (over_budget && is_driven && phase.work.pinches.is_crushed(slot, pair, phase.budget)) {
        ++phase.result.over_budget;
        return Ruling::ignore;
    }
    return Ruling::impact;
}

} // namespace carom::detail::inline CAROM_ABI
