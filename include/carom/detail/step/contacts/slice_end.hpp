// The contact tracker's look at the end of a slice, once every body has been moved there.
#pragma once

#include <carom/detail/query/shapes_near.hpp>
#include <carom/detail/step/contacts/tracker.hpp>
#include <carom/detail/step/narrow/classify.hpp>
#include <carom/detail/step/pairs/fat_bounds.hpp>
#include <carom/detail/step/solver/solution.hpp>

namespace carom::detail::inline CAROM_ABI {

/// One look.
template <Scalar T> struct LastLook {
    const StepContext<T>& step;
    State<T>& state;
    const OneWayTracker<T>& one_way;
    ContactTracker<T>& tracker;

    /// False for a projectile, which has no contacts, and for a slot that a runaway has just left.
    [[nodiscard]] bool is_solid(u32 slot) const { return !state.sims[slot].is(sim_vacant | sim_projectile); }

    /// A bounce that left the two in overlap was their Hit.
    void meet(u32 a_body, u32 b_body, const PairGap<T>& now, u32 collider) const {
        if (tracker.reporter.has_heard_of(a_body, b_body, now.normal)) {
            tracker.touch(state, a_body, b_body, {collider, now.normal});
        } else {
            tracker.meet(step, state, past_meeting(state, a_body, b_body, now, step.dt), collider);
        }
    }

    /// Begins or ends a contact that has met, if it is not as open as it is close.
    CAROM_NOINLINE void report(const TrackedPair<T>& pair, const PairGap<T>& now, bool is_close) const {
        if (is_close) return tracker.reporter.begin(step, state, pair, now);
        post_end(step, state, pair, state.registry[pair.a.index()].tag, state.registry[pair.b.index()].tag,
                 time_of_gap(now, mul(tuning::contact_margin<T>, now.radius), step.dt));
    }
};

template <Scalar T> CAROM_NOINLINE void look_at_wall(const LastLook<T>& look, u32 slot, u32 index) {
    State<T>& state = look.state;
    const Collider<T>& collider = state.geometry.colliders[index];
    const BodySim<T>& sim = state.sims[slot];
    const u32 body = state.sims.bodies[slot];
    if (!look.is_solid(slot) || sim.inverse_mass == 0 || !collider.is(collider_active) ||
        look.tracker.table.touches(state, body, index))
        return;
    const Separation<T> apart = collider.wall.separation(sim.position, sim.radius);
    const PairGap<T> now = gap_to_wall(read_pose(state, state.registry[body]), collider.wall, apart);
    if (now.meets(look.step.dt) && !is_off_face(collider, apart) &&
        look.one_way.judge(state, slot, index, collider.wall, sim.trajectory(), T(0)) == Verdict::solid &&
        !is_seam(state, slot, {sim.disc(), index, apart.beyond, T(0)}))
        look.meet(body, collider.body, now, index);
}

template <Scalar T> CAROM_NOINLINE void look_at_wall_pairs(const LastLook<T>& look) {
    const State<T>& state = look.state;
    for (const u32 index : state.wall_pairs.awake) {
        const Batch<T>& batch = state.wall_pairs.batches[index];
        const ShapeLanes<T> shape = SimLanes<T>(state.sims, batch.a).shape();
        const WallSeparation<T> apart(WallLanes<T>(state, batch).capsule(), shape);
        const u32 touching = meets<T>(apart.gap, shape.radius, Wide<T>(0)).bits();
        for (const u32 lane : EachBit{touching & batch.template live_lanes<PairKind::wall>()})
            look_at_wall(look, batch.a[lane], batch.b[lane]);
    }
}

template <Scalar T> CAROM_NOINLINE void look_at_lane(const LastLook<T>& look, u32 index, u32 lane) {
    State<T>& state = look.state;
    const Batch<T>& batch = state.ball_pairs.batches[index];
    const u32 first = batch.a[lane];
    const u32 second = batch.b[lane];
    if (!look.is_solid(first) || !look.is_solid(second) ||
        state.sims[first].inverse_mass + state.sims[second].inverse_mass == 0)
        return;
    const TrackedPair<T> pair = pair_in_lane(state, batch, lane);
    const u32 a = pair.a.index();
    const u32 b = pair.b.index();
    const PairGap<T> now = gap_of_circles(state, a, b);
    LaneContacts& contacts = state.ball_pairs.contacts[index];
    if (!has_lane(contacts.met, lane)) {
        if (!now.meets(look.step.dt)) return;
        if (!look.tracker.reporter.has_heard_of(a, b, now.normal))
            look.tracker.reporter.meet(past_meeting(state, a, b, now, look.step.dt), Novelty::first);
    }
    const bool is_close = now.is_close();
    if (is_close != has_lane(contacts.open, lane)) look.report(pair, now, is_close);
    if (is_close || !has_lane(contacts.fresh, lane))
        contacts.set_stage(lane, is_close ? contact_met | contact_open : 0);
}

template <Scalar T> CAROM_NOINLINE void look_at_ball_pairs(const LastLook<T>& look) {
    const State<T>& state = look.state;
    for (const u32 index : state.ball_pairs.awake) {
        const Batch<T>& batch = state.ball_pairs.batches[index];
        const ShapeLanes<T> a = SimLanes<T>(state.sims, batch.a).shape();
        const ShapeLanes<T> b = SimLanes<T>(state.sims, batch.b).shape();
        const Wide<T> gap = length(b.position - a.position) - (a.radius + b.radius);
        const Wide<T> radius = lesser(a.radius, b.radius);
        const LaneContacts contacts = state.ball_pairs.contacts[index];
        const u32 unchanged = contacts.open & is_close<T>(gap, radius).bits();
        const u32 doubtful = (contacts.met | meets<T>(gap, radius, Wide<T>(0)).bits()) & ~unchanged;
        for (const u32 lane : EachBit{doubtful & batch.template live_lanes<PairKind::ball>()})
            look_at_lane(look, index, lane);
    }
}

/// A sim that has left its fat bounds may touch something that it is not listed with.
template <Scalar T> CAROM_NOINLINE void look_round_stray(const LastLook<T>& look, u32 slot) {
    const State<T>& state = look.state;
    const CollisionFilter& filter = state.sim_filter(slot);
    const u32 body = state.sims.bodies[slot];
    const QueryFilter others{filter.struck(), state.sim_id(slot), false};
    each_shape_near(state, capsule_around(state.sims[slot].disc()), others, [&](const Found<T>& other) {
        if (!state.bodies_collide(body, other.body)) return;
        if (other.collider != none) return look_at_wall(look, slot, other.collider);
        const u32 other_slot = other.entry.where;
        if (state.sims.fat_bounds[slot].meets(state.sims.fat_bounds[other_slot]) || !look.is_solid(other_slot)) return;
        const PairGap<T> now = gap_of_circles(state, body, other.body);
        if (now.meets(look.step.dt)) look.meet(body, other.body, now, none);
    });
}

/// The impacts saw every touch of a sim that is on a parabola. So only one that they let sink, or one that is on a
/// chord, can have met something unseen.
template <Scalar T>
void look_round_strays(const LastLook<T>& look, const SimGroups& awake, const Solution<T>& solution) {
    const BodySims<T>& sims = look.state.sims;
    const auto strays = [&](u32 group) {
        const ShapeLanes<T> shape = SimLanes<T>(sims, group).shape();
        return lanes_escaping<T>(sims, group, shape.position, Vec2<T>{}, shape.radius);
    };
    for (const u32 group : awake)
        if (const u32 constrained = solution.constrained_lanes(group); constrained != 0)
            for (const u32 lane : EachBit{constrained & strays(group)})
                if (look.is_solid(group * width + lane)) look_round_stray(look, group * width + lane);
    for (const u32 slot : look.tracker.sinking)
        if (!solution.is_constrained(slot) && has_lane(strays(slot / width), slot % width) && look.is_solid(slot))
            look_round_stray(look, slot);
}

/// Measures each tracked pair, and forgets those that have parted. Those of sleepers become dormant.
template <Scalar T> CAROM_NOINLINE void review_tracked_pairs(const LastLook<T>& look) {
    State<T>& state = look.state;
    const auto is_awake = [&](BodyId id) {
        const Entry<T>& entry = state.registry[id.index()];
        return entry.storage == StorageKind::sim && state.sims.is_awake(entry.where);
    };
    recall_dormant(state.contacts);
    state.contacts.pairs.keep_if([&](TrackedPair<T>& pair) {
        if (!may_touch(state, pair)) return true; // one of the two has run out of range, and the next slice ends it
        if (!is_awake(pair.a) && !is_awake(pair.b)) {
            state.contacts.dormant.push_back(pair);
            return false;
        }
        const PairSurvey<T> survey = look.tracker.surveyor.survey(state, pair);
        if (survey.is_close == pair.open) return pair.side_count > 0;
        if (look.step.listeners.touches()) {
            look.report(pair, survey.gap, survey.is_close);
        } else if (survey.is_close && are_both_sims(state, pair)) {
            return true; // its lane may be open already, and the next slice will ask
        }
        pair.open = survey.is_close;
        return pair.side_count > 0;
    });
}

/// `solution` is empty after free flight, in which nothing can have met.
template <Scalar T>
CAROM_INLINE void finish_tracking(const LastLook<T>& look, const SimGroups& awake, const Solution<T>& solution) {
    State<T>& state = look.state;
    ContactTracker<T>& tracker = look.tracker;
    const bool is_heard = look.step.listeners.touches();
    if (is_heard && solution.constrained != nullptr) {
        look_round_strays(look, awake, solution);
        tracker.table.attach_to_lanes(state, [&](u64 pair) { tracker.reporter.had_met(pair); });
        look_at_ball_pairs(look);
        look_at_wall_pairs(look);
    } else if (is_heard && tracker.has_drifting_lanes) {
        look_at_ball_pairs(look);
    }
    if (!state.contacts.pairs.empty() || state.contacts.any_woke) review_tracked_pairs(look);
    if (is_heard) tracker.reporter.end_slice(look.step, state);
    state.contacts.unheard = !is_heard;
}

} // namespace carom::detail::inline CAROM_ABI
