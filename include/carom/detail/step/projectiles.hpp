// Projectiles: the circles with `remove_on_hit`, which end at the instant of their first Hit or SensorEnter. All that
// is particular to them is here, and the phases call it at five points.
//
//   1. The narrow phase keeps their pairs from the solver, since any touch, however slow, must be an exact impact.
//   2. An impact consumes one. It stays where it is for the rest of the slice, and meets nothing more.
//   3. Sensors are swept after the impacts, so before an impact one looks back along its path. If it has entered a
//      sensor, it is intercepted: the impact is off, and it waits as if consumed.
//   4. The sensor phase consumes one at its first enter, and cancels its later enters and exits.
//   5. After integration the consumed ones are removed.
#pragma once

#include <carom/detail/core/sort.hpp>
#include <carom/detail/edit/bodies.hpp>
#include <carom/detail/rules/surface.hpp>
#include <carom/detail/shapes/approach.hpp>
#include <carom/detail/step/context.hpp>
#include <carom/detail/step/events/sweep.hpp>
#include <carom/detail/store/sim_lanes.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_INLINE bool is_projectile(const BodySim<T>& sim) { return sim.is(sim_projectile); }
template <Scalar T> CAROM_INLINE bool is_projectile(const Collider<T>& collider) {
    return collider.is(collider_projectile);
}
template <Scalar T> CAROM_INLINE bool is_consumed(const BodySim<T>& sim) { return sim.is(sim_consumed); }
template <Scalar T> CAROM_INLINE bool is_consumed(const Collider<T>& collider) {
    return collider.is(collider_consumed);
}

template <Scalar T> CAROM_INLINE Surface surface_of(const BodySim<T>& sim, const Collider<T>& collider) {
    return {collider.is(collider_one_way), is_projectile(sim) || is_projectile(collider)};
}

/// The verdict on two sims, neither of which can be one-way.
template <Scalar T> CAROM_INLINE Verdict ball_verdict(const BodySim<T>& a, const BodySim<T>& b) {
    return surface_verdict({.projectile = ((a.flags | b.flags) & sim_projectile) != 0}, [] { return Clearance<T>{}; });
}

/// The lanes of a batch that have a projectile on either side. Empty lanes may be among them.
template <PairKind Kind, Scalar T> CAROM_INLINE u32 projectile_lanes(const State<T>& state, const Batch<T>& batch) {
    if (state.features.projectiles == 0) return 0;
    const BodySim<T>* const sims = state.sims.by_slot.data();
    const u32 on_side_b = Kind == PairKind::ball
                              ? lanes_with_flags(sims, batch.b, sim_projectile)
                              : lanes_with_flags(state.geometry.colliders.records.data(), batch.b, collider_projectile);
    return lanes_with_flags(sims, batch.a, sim_projectile) | on_side_b;
}

/// The search for a time of impact finds only a pair that closes. A projectile also ends at once if it overlaps
/// something or rests on it, though not on a surface that it is just leaving.
template <Scalar T>
std::optional<Approach<T>> projectile_touch_now(const Separation<T>& apart, Vec2<T> velocity, T tolerance) {
    const bool touches = apart.gap < -tolerance || (apart.gap <= tolerance && dot(velocity, apart.normal) >= 0);
    return touches ? std::optional(Approach<T>{0, apart, 0}) : std::nullopt;
}

/// The projectiles that have ended in this slice.
template <Scalar T> class Projectiles {
public:
    void begin_slice() {
        consumed_.clear();
        intercepted_.clear();
        ends_.clear();
    }

    void consume(State<T>& state, Part part) {
        halt(state, part);
        consumed_.push_back(body_of(state, part));
    }

    /// True if the part is a projectile that a SensorEnter has ended before `time`. A sensor that is a projectile too
    /// may have been used up first, by one that may have been used up itself. So this follows those links, and puts
    /// what it finds to the rule of the sensor phase.
    [[nodiscard]] bool enters_sensor_before(const StepContext<T>& step, const State<T>& state, const PathLog<T>& paths,
                                            Part self, T time) {
        const u32 body = body_of(state, self);
        if (!step.has_sensors || !state.registry[body].filter.projectile) return false;
        enters_.clear();
        visited_.clear();
        visited_.add(body, true);
        unvisited_.assign(1, self);
        while (!unvisited_.empty() && ends_.find(body) == nullptr)
            list_enters(state, paths, unvisited_.pop_back(), time);
        stable_sort(enters_, [](const Transition<T>& a, const Transition<T>& b) {
            return a.pair != b.pair ? a.pair < b.pair : a.time < b.time;
        });
        find_first_enters(state, enters_);
        // No path changes before `time` any more, so these ends are final.
        first_enter_.each([&](u64 ended, u32 enter) { ends_.add_if_new(ended, enters_[enter].time); });
        return ends_.find(body) != nullptr;
    }

    /// Halts a projectile that has entered a sensor. `velocity` is its true one.
    void intercept(State<T>& state, Part part, Vec2<T> velocity) {
        halt(state, part);
        intercepted_.push_back({body_of(state, part), velocity});
    }

    /// Goes over the slice's transitions, which are in the order of their pairs, and cancels those that come after a
    /// projectile's first enter.
    void consume_at_first_enter(const State<T>& state, Buffer<Transition<T>>& transitions) {
        if (state.features.projectiles == 0) return;
        find_first_enters(state, transitions);
        first_enter_.each([&](u64 body, u32) { consumed_.push_back(static_cast<u32>(body)); });
    }

    /// Removes the consumed ones, which may wake sleepers.
    void end_slice(State<T>& state) {
        for (const u32 body : consumed_)
            if (state.registry[body].storage != StorageKind::vacant) remove_body(state, body);
        for (const Interception& interception : intercepted_) resume(state, interception);
    }

private:
    struct Interception {
        u32 body;
        Vec2<T> velocity;
    };

    // Appends to `enters_` those of one projectile before `time`, and queues the other projectiles in them.
    void list_enters(const State<T>& state, const PathLog<T>& paths, Part self, T time) {
        const Capsule<T> region = self.kind == PartKind::collider
                                      ? state.geometry.colliders[self.index].wall.swept(0, {})
                                      : state.sim_region(self.index);
        const FilterBits wanted = solid_and_sensor_bits(state.registry[body_of(state, self)].filter.mask);
        const auto sweep = [&](Part other) {
            const u32 body = body_of(state, other);
            sweeper_.spans.clear();
            sweeper_.sweep(state, &paths, other, self, time);
            sweeper_.sweep(state, &paths, self, other, time);
            for (const OverlapSpan<T>& span : sweeper_.spans) {
                const T* const end = ends_.find(body);
                const T from = greater(span.from, 0);
                if ((from == 0 && state.is_overlap_open(span.pair)) || (end != nullptr && *end < from)) continue;
                enters_.push_back({.pair = span.pair, .time = from, .enters = true});
                if (state.registry[body].filter.projectile && visited_.add_if_new(body, true))
                    unvisited_.push_back(other);
            }
        };
        state.each_sim_near(region, wanted, [&](u32 slot) { sweep({slot, PartKind::sim}); });
        for (const SpatialIndex<T>* set : {&state.sensor_colliders, &state.solid_colliders})
            set->each(region, wanted, [&](u32 collider) { sweep({collider, PartKind::collider}); });
        if (state.features.filled_chains > 0)
            each_filled_near(state, region, wanted, [&](u32 chain) {
                sweep({state.line_of(chain).first_collider, PartKind::inside});
            });
    }

    // Fills `first_enter_`, and cancels the transitions that come after one.
    void find_first_enters(const State<T>& state, Buffer<Transition<T>>& transitions) {
        const auto ends_on_enter = [&](u32 body) { return state.registry[body].filter.projectile; };
        const auto is_removed = [&](u32 body) { return state.registry[body].storage == StorageKind::vacant; };
        by_time_.clear();
        for (u32 index = 0; index < transitions.size(); ++index)
            if (ends_on_enter(first_of(transitions[index].pair)) || ends_on_enter(second_of(transitions[index].pair)))
                by_time_.push_back(index);
        stable_sort(by_time_, [&](u32 a, u32 b) { return transitions[a].time < transitions[b].time; });

        first_enter_.clear();
        for (const u32 index : by_time_) {
            Transition<T>& transition = transitions[index];
            const u32 bodies[] = {first_of(transition.pair), second_of(transition.pair)};
            // The exit of a body that the game has removed cannot wait, since its index is about to be free again.
            if (is_removed(bodies[0]) || is_removed(bodies[1])) continue;
            const bool opens_pair = transition.enters && (index == 0 || transitions[index - 1].pair != transition.pair);
            for (const u32 body : bodies) {
                const u32* const end = first_enter_.find(body);
                // Two sensors enter each other at the same instant, so neither enter cancels the other.
                const bool mutual =
                    end != nullptr && opens_pair && transitions[*end].pair == ordered_key(bodies[1], bodies[0]);
                transition.cancelled |= end != nullptr && !mutual;
            }
            if (!transition.enters || transition.cancelled) continue;
            for (const u32 body : bodies)
                if (ends_on_enter(body)) first_enter_.add_if_new(body, index);
        }
    }

    static void halt(State<T>& state, Part part) {
        CAROM_ASSERT(state.registry[body_of(state, part)].filter.projectile, "only a projectile ends in a step");
        if (part.kind == PartKind::collider) {
            state.geometry.colliders[part.index].flags |= collider_consumed;
        } else {
            BodySim<T>& sim = state.sims[part.index];
            sim.flags |= sim_consumed;
            sim.velocity = sim.acceleration = {};
        }
    }

    // An intercepted projectile is removed by now, unless its enter was refused because of `max_pairs`. It then gets
    // its velocity back, so that its hit happens in the next slice.
    static void resume(State<T>& state, const Interception& interception) {
        const Entry<T>& entry = state.registry[interception.body];
        state.each_collider(entry,
                            [&](u32 index) { state.geometry.colliders[index].flags &= ~u32{collider_consumed}; });
        if (entry.storage != StorageKind::sim) return;
        BodySim<T>& sim = state.sims[entry.where];
        sim.flags &= ~u32{sim_consumed};
        sim.velocity = {within_range(interception.velocity.x), within_range(interception.velocity.y)};
    }

    Buffer<u32> consumed_; // bodies
    Buffer<Interception> intercepted_;
    OverlapSweeper<T> sweeper_;
    PairTable<T> ends_;            // by body: when an enter is known to have ended it
    Buffer<Transition<T>> enters_; // of one projectile, and of those that are linked to it
    Buffer<Part> unvisited_;
    PairTable<bool> visited_;    // by body
    Buffer<u32> by_time_;        // indices of the transitions that involve a projectile
    PairTable<u32> first_enter_; // by body: an index of a transition
};

} // namespace carom::detail::inline CAROM_ABI
