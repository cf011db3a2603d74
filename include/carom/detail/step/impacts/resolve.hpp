// Carries out one impact: flies its sims to that instant, applies the impulse, and searches for their next impacts.
#pragma once

#include <carom/detail/edit/waking.hpp>
#include <carom/detail/step/events/post.hpp>
#include <carom/detail/step/impacts/search.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_INLINE ImpactBody<T> impact_body(const State<T>& state, u32 slot, Vec2<T> velocity) {
    const BodySim<T>& sim = state.sims[slot];
    return {velocity, mul(sim.spin, sim.radius), sim.inverse_mass, state.inverse_inertia_factor(slot)};
}

/// Integration turns each sim at its final spin for the whole slice, so the angle makes up here for the time before the
/// change.
template <Scalar T> CAROM_INLINE void set_rim_speed(State<T>& state, u32 slot, T rim_speed) {
    BodySim<T>& sim = state.sims[slot];
    const T change = rim_speed - mul(sim.spin, sim.radius);
    if (change == 0) return;
    sim.spin += change / sim.radius;
    state.sims.angles[slot] -= mul(change / sim.radius, sim.clock);
}

/// What one impact did.
template <Scalar T> struct ImpactOutcome {
    T speed, impulse;
    bool ends_touch; // the two bounced, or one was consumed; otherwise they stay in contact
};

/// Counts an impact, and records its Hit. One that leaves the two in contact is a Hit only if it begins that contact.
template <Scalar T>
CAROM_INLINE void report_impact(ImpactPhase<T>& phase, const ToiEvent<T>& event, u32 other_body,
                                const ImpactOutcome<T>& outcome, T time) {
    State<T>& state = phase.state;
    ++phase.result.count;
    const u32 body = state.sims.bodies[event.a];
    if (!outcome.ends_touch) {
        if (!(event.was_apart && outcome.speed > 0)) return;
        phase.work.new_contacts.push_back({state.registry.id_at(body), state.registry.id_at(other_body)});
    }
    if (!phase.step.listeners.hits) return;
    const BodySim<T>& sim = state.sims[event.a];
    post_event(phase.step, state, outcome.ends_touch ? EventKind::bounce : EventKind::touch, body, other_body,
               {.point = sim.trajectory_from(time).position + event.normal * sim.radius,
                .normal = event.normal,
                .speed = greater(outcome.speed, 0),
                .impulse = outcome.impulse,
                .time = time});
}

/// A projectile that entered a sensor on its way to an impact is gone by then. This halts the first such side of the
/// event, and returns true if there was one, so that the impact is off.
template <Scalar T> CAROM_NOINLINE bool try_intercept(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    State<T>& state = phase.state;
    const Part sides[] = {{event.a, PartKind::sim},
                          {event.b, event.kind == ToiKind::ball ? PartKind::sim : PartKind::collider}};
    for (const Part side : sides) {
        if (!phase.projectiles.enters_sensor_before(phase.step, state, phase.work.paths, side, time)) continue;
        Vec2<T> velocity{};
        if (side.kind == PartKind::sim)
            velocity = end_segment(phase, side.index, time - state.sims[side.index].clock, time);
        phase.projectiles.intercept(state, side, velocity);
        return true;
    }
    return false;
}

template <Scalar T> CAROM_INLINE void resolve_ball_impact(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    State<T>& state = phase.state;
    const u32 sides[] = {event.a, event.b};
    const BodySim<T>& a = state.sims[event.a];
    const BodySim<T>& b = state.sims[event.b];
    const bool consumes = ball_verdict(a, b) == Verdict::consumed;
    if (consumes && try_intercept(phase, event, time)) [[unlikely]]
        return;
    if (((a.flags | b.flags) & sim_asleep) != 0) [[unlikely]] {
        wake(state, event.a);
        wake(state, event.b);
        phase.result.woke_sleepers = true;
    }
    const auto pair = ImpactPair<T>::of(state.settings, a, b);
    if (pair.is_pressed()) phase.budget.spend_pressed_impact();

    // A kinematic circle goes on as it was, so it stays on its segment, and the events that were found for it stand.
    const auto is_affected = [&](u32 slot) {
        return !state.sims[slot].is(sim_massless) || is_projectile(state.sims[slot]);
    };
    ImpactBody<T> bodies[2];
    for (u32 side = 0; side < 2; ++side) {
        const u32 slot = sides[side];
        const Vec2<T> velocity = is_affected(slot) ? end_segment(phase, slot, time - state.sims[slot].clock, time)
                                                   : state.sims[slot].velocity;
        bodies[side] = impact_body(state, slot, velocity);
    }
    const T closing = dot(bodies[0].velocity - bodies[1].velocity, event.normal);
    const bool bounces = pair.bounces(phase.step, closing);
    const T impulse = exchange_impulse(bodies[0], bodies[1], event.normal, bounces ? pair.restitution : 0,
                                       mix(state.settings.friction_mix, a.friction, b.friction));

    for (u32 side = 0; side < 2; ++side) {
        const u32 slot = sides[side];
        if (is_projectile(state.sims[slot])) {
            phase.projectiles.consume(state, {slot, PartKind::sim});
        } else if (is_affected(slot)) {
            set_rim_speed(state, slot, bodies[side].rim_speed);
            launch(phase, slot, bodies[side].velocity);
            cover_trajectory(phase, slot);
        }
    }
    report_impact(phase, event, state.sims.bodies[event.b], {closing, impulse, bounces || consumes}, time);

    // With equal accelerations the two can only part. Otherwise they may meet again, and one of the two searches for
    // that.
    const auto searches = [](const BodySim<T>& sim) { return !sim.is(sim_massless) && !is_consumed(sim); };
    if (searches(a)) find_impacts_around(phase, event.a, a.acceleration == b.acceleration ? event.b : none);
    if (searches(b)) find_impacts_around(phase, event.b, a.is(sim_massless) ? none : event.a);
}

/// A turning wall curves into a circle that slides along it, by a little more between each two weak hits. Once the
/// circle is past `max_penetration`, this speed of parting wins that much back: v^2 = 2 a depth, where a is the
/// Coriolis and centrifugal acceleration in the wall's frame.
template <Scalar T>
T lift_from_turning(const SweptCapsule<T>& wall, const BodySim<T>& sim, Vec2<T> velocity, const Separation<T>& apart) {
    const T depth = clamp(-apart.gap - mul(tuning::max_penetration<T>, sim.radius), 0,
                          mul(tuning::most_turning_lift<T>, sim.radius));
    const T spin = magnitude(wall.spin);
    const T acceleration = mul(spin, twice(length(velocity - wall.velocity_at(sim.position))) +
                                         mul(spin, length(sim.position - wall.pivot)));
    return root(mul(twice(acceleration), depth));
}

template <Scalar T> CAROM_NOINLINE void resolve_wall_impact(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    State<T>& state = phase.state;
    const u32 slot = event.a;
    BodySim<T>& sim = state.sims[slot];
    const Collider<T>& collider = state.geometry.colliders[event.b];
    const bool consumes = surface_of(sim, collider).projectile;
    if (consumes && (is_consumed(collider) || try_intercept(phase, event, time))) [[unlikely]]
        return;
    const auto pair = ImpactPair<T>::of(state.settings, sim, collider);
    ImpactBody<T> circle = impact_body(state, slot, end_segment(phase, slot, event.delay, time));

    // After a long flight, rounding alone can carry a centre through the wall. It is put back on the side that it came
    // from.
    const SweptCapsule<T> capsule = collider.capsule.moves() ? collider.capsule.after(time) : collider.capsule;
    const Separation<T> apart = capsule.separation(sim.position, sim.radius);
    if (dot(apart.normal, event.normal) <= 0) [[unlikely]]
        sim.position +=
            apart.normal * (apart.gap + sim.radius + capsule.radius) - event.normal * (sim.radius + capsule.radius);

    ImpactBody<T> wall{collider.surface_velocity(capsule, sim.position + event.normal * sim.radius, event.normal)};
    const T closing = dot(circle.velocity - wall.velocity, event.normal);
    bool bounces = pair.bounces(phase.step, closing);
    if (phase.budget.is_over(pair, PairKind::wall)) {
        phase.work.crushes.note_wall_hit(slot, collider.body, event.normal);
        if (bounces) ++phase.result.over_budget;
        bounces = false;
    }
    if (capsule.spin != 0) wall.velocity -= event.normal * lift_from_turning(capsule, sim, circle.velocity, apart);
    const T impulse = exchange_impulse(circle, wall, event.normal, bounces ? pair.restitution : 0,
                                       mix(state.settings.friction_mix, sim.friction, collider.friction));
    report_impact(phase, event, collider.body, {closing, impulse, bounces || consumes}, time);
    if (is_projectile(collider)) phase.projectiles.consume(state, {event.b, PartKind::collider});
    if (is_projectile(sim)) {
        phase.projectiles.consume(state, {slot, PartKind::sim});
        return;
    }

    set_rim_speed(state, slot, circle.rim_speed);
    if (phase.budget.is_wedged(sim.segment)) {
        ++phase.result.over_budget;
        begin_segment(phase, slot, Vec2<T>{});
        sim.velocity = sim.acceleration = {};
        return;
    }
    if (bounces) {
        launch(phase, slot, circle.velocity);
    } else {
        slide_along(phase, slot, event.normal, wall.velocity, circle.velocity);
    }
    cover_trajectory(phase, slot);
    find_impacts_around(phase, slot, none);
}

/// Table friction has used up a sim's speed.
template <Scalar T> CAROM_NOINLINE void resolve_stop(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    const State<T>& state = phase.state;
    const BodySim<T>& sim = state.sims[event.a];
    const Traits<T>& traits = state.traits[state.sims.bodies[event.a]];
    const Vec2<T> velocity = velocity_after_stop(sim.trajectory(), state.pull_on(traits, sim.inverse_mass),
                                                 traits.deceleration, event.delay, sim.segment);
    end_segment(phase, event.a, event.delay, time);
    launch(phase, event.a, velocity);
    cover_trajectory(phase, event.a);
    find_impacts_around(phase, event.a, none);
}

} // namespace carom::detail::inline CAROM_ABI
