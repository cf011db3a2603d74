// The contact tracker's look at the start of a slice: at what edits have done, and at what the narrow phase measured
// and the solver pushed.
#pragma once

#include <carom/detail/step/contacts/tracker.hpp>
#include <carom/detail/step/narrow/classify.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_INLINE bool is_edited(const State<T>& state, BodyId id) {
    return state.registry.find(id) == nullptr || state.registry.is_on(edited_list, id.index());
}

/// What is found as a slice begins is an event, unless it is left over from a slice that nobody listened to.
template <Scalar T> bool is_news(const StepContext<T>& step, const State<T>& state, BodyId a, BodyId b) {
    return step.listeners.touches() && (!state.contacts.unheard || is_edited(state, a) || is_edited(state, b));
}

template <Scalar T>
CAROM_NOINLINE void end_at_start(const StepContext<T>& step, State<T>& state, const TrackedPair<T>& pair,
                                 const ContactTracker<T>& tracker) {
    if (is_news(step, state, pair.a, pair.b))
        post_end(step, state, pair, tracker.departed.tag_of(state, pair.a), tracker.departed.tag_of(state, pair.b),
                 T(0));
}

/// Ends each tracked pair that an edit has parted, or that has come from a lane and proves to have parted.
template <Scalar T>
CAROM_NOINLINE void review_edited_pairs(const StepContext<T>& step, State<T>& state, ContactTracker<T>& tracker) {
    recall_dormant(state.contacts);
    tracker.table.merge_repeats(state);
    const bool any_edit = !state.registry.lists[edited_list].empty() || !state.contacts.departures.empty();
    state.contacts.pairs.keep_if([&](TrackedPair<T>& pair) {
        const bool edited = any_edit && (is_edited(state, pair.a) || is_edited(state, pair.b));
        if (pair.side_count > 0 && !edited) return true;
        // A wall that pushed from across a gap in the last slice has met its sim, and may yet be reached.
        const bool is_fresh = pair.sides[0].fresh && !edited && may_touch(state, pair);
        if (is_fresh) pair.side_count = 1;
        if (may_touch(state, pair) && tracker.surveyor.survey(state, pair).is_close) return true;
        if (is_fresh) {
            pair.open = false;
            return true;
        }
        if (pair.open) end_at_start(step, state, pair, tracker);
        return false;
    });
}

/// While nobody listens, the contacts with walls are left to their lanes. A dead hit makes a tracked pair all the same,
/// since its lane cannot know of it before the next slice.
template <Scalar T> CAROM_NOINLINE void drop_wall_pairs(State<T>& state) {
    const auto stays = [&](const TrackedPair<T>& pair) { return are_both_sims(state, pair); };
    state.contacts.pairs.keep_if(stays);
    if (!state.contacts.unheard) state.contacts.dormant.keep_if(stays);
}

template <Scalar T> CAROM_NOINLINE void adopt_wall_lanes(State<T>& state, const DepartedBodies<T>& departed) {
    departed.template each_lane_contact<PairKind::wall>(
        state, [&](const TrackedPair<T>& pair) { state.contacts.pairs.push_back(pair); });
}

/// Before the pairs are updated, while the lanes of departed bodies are still there.
template <Scalar T> CAROM_INLINE void prepare_tracking(State<T>& state, bool is_heard, ContactTracker<T>& tracker) {
    tracker.departed.index(state);
    if (is_heard && state.contacts.unheard) adopt_wall_lanes(state, tracker.departed);
    if (!is_heard && (!state.contacts.unheard || !state.contacts.pairs.empty())) drop_wall_pairs(state);
}

/// After the pairs are updated.
template <Scalar T>
CAROM_INLINE void begin_tracking(const StepContext<T>& step, State<T>& state, ContactTracker<T>& tracker) {
    tracker.table.forget();
    tracker.has_drifting_lanes = false;
    if (step.listeners.touches()) {
        tracker.reporter.begin_slice();
        tracker.sinking.clear();
    }
    if (!state.contacts.pairs.empty() || state.contacts.any_woke) {
        review_edited_pairs(step, state, tracker);
        tracker.table.attach_to_lanes(state, [](u64) {});
    }
    state.contacts.departures.clear();
}

/// A step of no time only ends the contacts that edits have broken.
template <Scalar T> void track_instant(const StepContext<T>& step, State<T>& state, ContactTracker<T>& tracker) {
    if (state.contacts.departures.empty() && state.registry.lists[edited_list].empty()) return;
    prepare_tracking(state, true, tracker);
    detach_lanes(state, tracker.departed,
                 [&](BodyId a, BodyId b) { return is_edited(state, a) || is_edited(state, b); });
    review_edited_pairs(step, state, tracker);
    state.contacts.unheard =
        false; // the list of edits ends here, and a pair that was placed in touch must still be news
}

/// Before a step: closes each contact whose ContactBegin was dropped, so that no ContactEnd follows it. If the two are
/// still in touch, it begins again.
template <Scalar T> CAROM_NOINLINE void close_dropped_contacts(State<T>& state, ContactTracker<T>& tracker) {
    const auto is_dropped = [&](BodyId a, BodyId b) { return state.events.dropped_begins.has(key_of(a, b)); };
    tracker.departed.index(state);
    detach_lanes(state, tracker.departed, is_dropped);
    recall_dormant(state.contacts);
    for (TrackedPair<T>& pair : state.contacts.pairs) pair.open = pair.open && !is_dropped(pair.a, pair.b);
    state.events.dropped_begins.clear();
}

/// Reports how the contacts of a batch have changed from `before`. A pair that is in touch is not opened until the
/// slice ends, since it may yet bounce apart.
template <Scalar T>
CAROM_NOINLINE void report_lanes(const StepContext<T>& step, State<T>& state, u32 index, LaneContacts before,
                                 u32 first_touches, ContactTracker<T>& tracker) {
    const Batch<T>& batch = state.ball_pairs.batches[index];
    LaneContacts& contacts = state.ball_pairs.contacts[index];
    for (const u32 lane : EachBit{before.open & ~u32{contacts.open}})
        end_at_start(step, state, pair_in_lane(state, batch, lane), tracker);
    const u32 opening = contacts.open & ~u32{before.open};
    for (const u32 lane : EachBit{first_touches | opening}) {
        const u32 first = batch.a[lane];
        const u32 second = batch.b[lane];
        if (has_lane(opening, lane)) {
            if (!is_news(step, state, state.sim_id(first), state.sim_id(second))) continue;
            contacts.open ^= static_cast<u8>(1U << lane);
        }
        if (!has_lane(first_touches, lane)) continue;
        const BodySim<T>& a = state.sims[first];
        const BodySim<T>& b = state.sims[second];
        const Separation<T> apart = separation_of_circles(b.position - a.position, a.radius + b.radius);
        tracker.reporter.meet(planned_meeting(state, first, state.sims.bodies[second], apart, b.trajectory(), step.dt),
                              Novelty::first);
    }
}

/// Brings the contacts of a batch up to date. Returns the lanes that had met before, and still have.
CAROM_INLINE u32 apply_touches(LaneContacts& contacts, LaneTouches touches) {
    const u32 kept = (u32{contacts.met} & touches.close) | contacts.fresh;
    const u32 at_start = kept | touches.meets;
    contacts = {static_cast<u8>(at_start | touches.touched()), static_cast<u8>(at_start & touches.close),
                static_cast<u8>(touches.touched() & ~at_start)};
    return kept;
}

template <Scalar T>
CAROM_INLINE void track_ball_lanes(const StepContext<T>& step, State<T>& state, u32 index, LaneTouches touches,
                                   ContactTracker<T>& tracker) {
    LaneContacts& contacts = state.ball_pairs.contacts[index];
    const LaneContacts before = contacts;
    const u32 kept = apply_touches(contacts, touches);
    if (step.listeners.touches() && (contacts.met != kept || contacts.open != before.open))
        report_lanes(step, state, index, before, contacts.met & ~kept, tracker);
}

/// In a slice that somebody listens to: a wall pair that is in touch as it begins, or else that the solver has pushed.
template <Scalar T>
void track_wall_lane(const StepContext<T>& step, State<T>& state, u32 slot, u32 index, bool meets,
                     ContactTracker<T>& tracker) {
    const Collider<T>& collider = state.geometry.colliders[index];
    const u32 body = state.sims.bodies[slot];
    if (tracker.table.touches(state, body, index)) return;
    const BodySim<T>& sim = state.sims[slot];
    const Separation<T> apart = collider.wall.separation(sim.position, sim.radius);
    if (!tracker.touch(state, body, collider.body, {index, apart.normal, !meets})) return;
    if (meets && !is_news(step, state, state.sim_id(slot), state.collider_id(index))) {
        tracker.table.find(state, body, collider.body)->open = true; // it met as the last slice ended
        return;
    }
    const Vec2<T> wall_velocity = collider.wall.velocity_at(apart.point(sim.position, sim.radius));
    tracker.reporter.meet(planned_meeting(state, slot, collider.body, apart, {{}, wall_velocity, {}}, step.dt),
                          Novelty::first);
}

/// After the solver, while the sims are still on their planned parabolas. Returns the number of lasting contacts.
template <Scalar T>
CAROM_NOINLINE u32 track_solved_pairs(const StepContext<T>& step, State<T>& state, const NarrowPhase<T>& narrow,
                                      ContactTracker<T>& tracker) {
    u32 count = 0;
    const StepContext<T> own = step; // a copy, so that the compiler need not read it again after every store
    const u32* awake = state.ball_pairs.awake.data();
    for (const PairClasses& classes : narrow.balls.classes) {
        count += count_lanes(u32{classes.touches.meets} | classes.touches.pushed);
        track_ball_lanes(own, state, *awake++, classes.touches, tracker);
    }
    for (u32 nth = 0; nth < narrow.walls.classes.size(); ++nth) {
        const LaneTouches touches = narrow.walls.classes[nth].touches;
        const Batch<T>& batch = state.wall_pairs.awake_batch(nth);
        count += count_lanes(u32{touches.meets} | touches.pushed);
        apply_touches(state.wall_pairs.contacts[state.wall_pairs.awake[nth]], touches);
        for (const u32 lane : EachBit{step.listeners.touches() ? touches.meets | touches.touched() : 0})
            track_wall_lane(step, state, batch.a[lane], batch.b[lane], has_lane(touches.meets, lane), tracker);
    }
    return count;
}

/// In free flight, a contact lasts for as long as its two sims stay close.
template <Scalar T>
CAROM_NOINLINE void track_drifting_lanes(const StepContext<T>& step, State<T>& state, u32 index,
                                         ContactTracker<T>& tracker) {
    const u32 close = near_lanes(state.sims, state.ball_pairs.batches[index], T(0), tuning::contact_margin<T>);
    track_ball_lanes(step, state, index, {.close = static_cast<u8>(close)}, tracker);
    tracker.has_drifting_lanes = true;
}

/// In place of `track_solved_pairs`, in a slice in which no listed pair can touch.
template <Scalar T>
CAROM_INLINE void track_free_flight(const StepContext<T>& step, State<T>& state, ContactTracker<T>& tracker) {
    for (const u32 index : state.ball_pairs.awake)
        if (state.ball_pairs.contacts[index].met != 0) track_drifting_lanes(step, state, index, tracker);
    for (const u32 index : state.wall_pairs.awake) state.wall_pairs.contacts[index] = {};
}

} // namespace carom::detail::inline CAROM_ABI
