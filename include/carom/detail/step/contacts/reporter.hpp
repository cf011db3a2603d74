// Posts the events of contacts: Hit, ContactBegin and ContactEnd. It is used only in a slice that somebody listens to.
//
// A bounce is posted at once. The Hit with which a pair meets is held until the slice ends, since the solver, an impact
// and the last look at the pair may each know a part of it.
#pragma once

#include <carom/detail/shapes/approach.hpp>
#include <carom/detail/step/contacts/table.hpp>
#include <carom/detail/step/events/post.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A Hit with no ids or tags yet, and with its time in the slice.
template <Scalar T> struct Meeting {
    u32 a, b; // bodies
    Hit<T> hit;
};

/// A soft meeting's impulse is what it takes to stop the approach of those two bodies alone.
template <Scalar T>
Meeting<T> soft_meeting(const State<T>& state, u32 a, u32 b, Vec2<T> point, Vec2<T> normal, T closing, T time) {
    const auto inverse_mass = [&](u32 body) {
        return state.registry[body].mass > 0 ? 1 / state.registry[body].mass : 0;
    };
    const T speed = greater(closing, 0);
    const T impulse = speed / (inverse_mass(a) + inverse_mass(b));
    return {a, b, {.point = point, .normal = normal, .speed = speed, .impulse = impulse, .time = time}};
}

/// The solver does not know when in the slice a pair met, or how fast, so this works it out from the planned paths.
/// `other` is the trajectory of the other body's surface.
template <Scalar T>
Meeting<T> planned_meeting(const State<T>& state, u32 slot, u32 other_body, const Separation<T>& apart,
                           const Trajectory<T>& other, T dt) {
    const BodySim<T>& sim = state.sims[slot];
    const Trajectory<T> relative = sim.trajectory() - other;
    const T closing = dot(relative.velocity, apart.normal);
    const T normal_acceleration = dot(relative.acceleration, apart.normal);
    const T time = apart.gap > mul(tuning::touch_tolerance<T>, sim.radius)
                       ? lesser(time_to_close(apart.gap, closing, normal_acceleration), dt)
                       : 0;
    const Vec2<T> point = sim.trajectory().position_at(time) + apart.normal * (sim.radius + half(lesser(apart.gap, 0)));
    return soft_meeting(state, state.sims.bodies[slot], other_body, point, apart.normal,
                        closing + mul(normal_acceleration, time), time);
}

/// When a pair's gap was `then`, going back from the end of the slice at its present speed.
template <Scalar T> T time_of_gap(const PairGap<T>& now, T then, T dt) {
    const T ago = now.closing != 0 ? (then - now.gap) / now.closing : 0;
    return ago > 0 ? dt - lesser(ago, dt) : dt;
}

/// For a pair that is found to have met as the slice ends.
template <Scalar T> Meeting<T> past_meeting(const State<T>& state, u32 a, u32 b, const PairGap<T>& now, T dt) {
    return soft_meeting(state, a, b, now.point, now.normal, now.closing, time_of_gap(now, T(0), dt));
}

/// Either id of the pair may be stale. `time` is in the slice.
template <Scalar T>
void post_end(const StepContext<T>& step, State<T>& state, const TrackedPair<T>& pair, Tag a_tag, Tag b_tag, T time) {
    if (!step.listeners.contacts) return;
    const bool removed = state.registry.find(pair.a) == nullptr || state.registry.find(pair.b) == nullptr;
    const Hit<T> details{.a = pair.a, .b = pair.b, .a_tag = a_tag, .b_tag = b_tag, .time = step.step_time(time)};
    state.events.queue.push_back({details, EventKind::end, removed});
}

/// Whether a touch is the first of its contact.
enum class Novelty : u8 {
    known,
    first,
    unless_in_lane, // of two sims, whose lane has not been asked yet
};

template <Scalar T> class ContactReporter {
public:
    void begin_slice() {
        held_.clear();
        latest_.clear();
    }

    /// True if two bodies have met in this slice, on the side of this normal from a to b.
    [[nodiscard]] bool has_heard_of(u32 a, u32 b, Vec2<T> normal) {
        return find({a, b, {.normal = normal}}) != nullptr;
    }

    /// Of two accounts of one meeting the faster is kept: once the solver has slowed a pair, an impact sees only the
    /// rest.
    CAROM_NOINLINE void meet(const Meeting<T>& meeting, Novelty novelty) {
        Held* const held = find(meeting);
        if (held != nullptr && !held->is_told) {
            if (meeting.hit.speed >= held->meeting.hit.speed) held->meeting = meeting;
        } else if (novelty != Novelty::known) {
            hold({meeting, novelty, false});
        }
    }

    /// The pair's lane says that it had met before.
    void had_met(u64 pair) {
        if (const u32* const index = latest_.find(pair))
            held_[*index].is_told |= held_[*index].novelty == Novelty::unless_in_lane;
    }

    /// A bounce stands for any meeting on the same side before it. If the pair `was_touching` before it bounced, it
    /// also stands for the overlap that may be left.
    CAROM_INLINE void bounce(const StepContext<T>& step, State<T>& state, const Meeting<T>& meeting,
                             bool was_touching) {
        if (step.listeners.hits) post_event(step, state, EventKind::hit, meeting.a, meeting.b, meeting.hit);
        if (Held* const held = find(meeting)) {
            held->is_told = true;
        } else if (was_touching) {
            hold({meeting, Novelty::first, true});
        }
    }

    /// Posts the meeting of two bodies at once, so that no later account or bounce stands for it.
    CAROM_NOINLINE void tell_now(const StepContext<T>& step, State<T>& state, u32 a, u32 b) {
        if (const u32* const index = latest_.find(unordered_key(a, b))) tell(step, state, held_[*index]);
    }

    /// As the slice ends. `pair` is in event order, and `now` is how it stands.
    CAROM_NOINLINE void begin(const StepContext<T>& step, State<T>& state, const TrackedPair<T>& pair,
                              const PairGap<T>& now) {
        Hit<T> details{.point = now.point, .normal = now.normal, .time = step.dt};
        if (const u32* const index = latest_.find(key_of(pair.a, pair.b))) {
            const Meeting<T>& meeting = held_[*index].meeting;
            const Vec2<T> normal = meeting.a == pair.a.index() ? meeting.hit.normal : -meeting.hit.normal;
            details = {.point = meeting.hit.point, .normal = normal, .time = meeting.hit.time};
            tell(step, state, held_[*index]);
        }
        if (step.listeners.contacts) post_event(step, state, EventKind::begin, pair.a.index(), pair.b.index(), details);
    }

    void end_slice(const StepContext<T>& step, State<T>& state) {
        for (Held& held : held_) tell(step, state, held);
    }

private:
    struct Held {
        Meeting<T> meeting;
        Novelty novelty;
        bool is_told; // or needs no telling
    };

    // The pair's latest meeting, if that was on the same side.
    CAROM_INLINE Held* find(const Meeting<T>& meeting) {
        const u32* const index = latest_.find(unordered_key(meeting.a, meeting.b));
        if (index == nullptr) return nullptr;
        const Meeting<T>& last = held_[*index].meeting;
        const Vec2<T> normal = last.a == meeting.a ? last.hit.normal : -last.hit.normal;
        return is_same_side(normal, meeting.hit.normal) ? &held_[*index] : nullptr;
    }

    CAROM_NOINLINE void hold(const Held& held) {
        latest_.set(unordered_key(held.meeting.a, held.meeting.b), held_.size());
        held_.push_back(held);
    }

    static void tell(const StepContext<T>& step, State<T>& state, Held& held) {
        if (!std::exchange(held.is_told, true) && step.listeners.hits)
            post_event(step, state, EventKind::hit, held.meeting.a, held.meeting.b, held.meeting.hit);
    }

    Buffer<Held> held_;
    PairTable<u32> latest_; // by pair of bodies: an index in `held_`
};

} // namespace carom::detail::inline CAROM_ABI
