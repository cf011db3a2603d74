// Runs the impacts of a slice in order of time. They use no pair list and keep nothing for each pair.
#pragma once

#include <carom/detail/edit/waking.hpp>
#include <carom/detail/step/impacts/predict.hpp>
#include <carom/detail/step/legs.hpp>
#include <carom/detail/step/spans.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_INLINE Party<T> party_of(const State<T>& state, u32 slot, Vec2<T> velocity) {
    const Mover<T>& mover = state.movers[slot];
    return {velocity, mul(mover.spin, mover.radius), mover.inverse_mass, state.spin_ease(slot)};
}

/// The slice ends by turning each body at its last spin for the whole time, so the angle makes up for the change here.
template <Scalar T> CAROM_INLINE void take_spin(State<T>& state, u32 slot, T rim_speed) {
    Mover<T>& mover = state.movers[slot];
    const T change = rim_speed - mul(mover.spin, mover.radius);
    if (change == 0) return;
    mover.spin += change / mover.radius;
    state.movers.angles[slot] -= mul(change / mover.radius, mover.clock);
}

template <Scalar T> CAROM_INLINE void depart(Slice<T>& slice, u32 slot, Vec2<T> velocity) {
    const T stop = begin_leg(slice, slot, velocity);
    const Mover<T>& mover = slice.state.movers[slot];
    if (stop <= slice.dt - mover.clock)
        schedule(slice, mover.clock, {slot, slot, mover.hits, mover.hits, {}, stop, EventKind::stop, false});
}

/// A projectile that entered a sensor on its way here is gone already, so the impact is off.
template <Scalar T> CAROM_NOINLINE bool was_intercepted(Slice<T>& slice, u32 slot, T time) {
    Mover<T>& mover = slice.state.movers[slot];
    if (!slice.sensing || !mover.is(mover_projectile) || !enters_any_sensor(slice, {slot, false}, time)) return false;
    const Vec2<T> velocity = end_leg(slice, slot, time - mover.clock, time);
    slice.scratch.interceptions.push_back({slice.state.movers.bodies[slot], velocity});
    halt_projectile(mover);
    return true;
}

/// The same for a static one.
template <Scalar T> CAROM_NOINLINE bool was_piece_intercepted(Slice<T>& slice, u32 index, T time) {
    if (!slice.sensing || !enters_any_sensor(slice, {index, true}, time)) return false;
    Piece<T>& piece = slice.state.fixtures.pieces[index];
    slice.scratch.interceptions.push_back({piece.body, {}});
    piece.flags |= piece_gone;
    return true;
}

/// What one impact did, for its Hit.
template <Scalar T> struct Outcome {
    T speed, impulse;
    bool bounced, fatal;
};

/// A hit that does not bounce is reported only if it begins the contact.
template <Scalar T>
CAROM_INLINE void report(Slice<T>& slice, const Event<T>& event, u32 other_body, const Outcome<T>& outcome, T time) {
    const State<T>& state = slice.state;
    ++slice.stats.impacts;
    const u32 body = state.movers.bodies[event.a];
    const bool always = outcome.bounced || outcome.fatal;
    if (!always && !(event.was_apart && outcome.speed > 0)) return;
    if (!always) slice.scratch.joined.push_back({state.registry.id_at(body), state.registry.id_at(other_body)});
    if (!slice.audience.hits) return;
    const Mover<T>& mover = state.movers[event.a];
    slice.post_hit(always ? NoticeKind::bounce : NoticeKind::touch, body, other_body,
                   mover.course_from(time).position + event.normal * mover.radius, event.normal,
                   greater(outcome.speed, 0), outcome.impulse, time);
}

template <Scalar T> CAROM_INLINE void resolve_balls(Slice<T>& slice, const Event<T>& event, T time) {
    State<T>& state = slice.state;
    const u32 slots[] = {event.a, event.b};
    Mover<T>& a = state.movers[event.a];
    Mover<T>& b = state.movers[event.b];
    const bool fatal = ((a.flags | b.flags) & mover_projectile) != 0;
    if (((a.flags | b.flags) & (mover_projectile | mover_asleep)) != 0) [[unlikely]] {
        if (was_intercepted(slice, event.a, time) || was_intercepted(slice, event.b, time)) return;
        wake(state, event.a), wake(state, event.b);
    }
    const Meeting<T> meeting = Meeting<T>::of(slice, a, b);
    if (meeting.load > 0) --slice.pressed_left;

    // Nothing changes a kinematic circle's path, so what was predicted for it stands.
    const auto changes = [&](u32 slot) {
        return (state.movers[slot].flags & (mover_massless | mover_projectile)) != mover_massless;
    };
    Party<T> parties[2];
    for (u32 side = 0; side < 2; ++side) {
        const Mover<T>& mover = state.movers[slots[side]];
        parties[side] =
            party_of(state, slots[side],
                     changes(slots[side]) ? end_leg(slice, slots[side], time - mover.clock, time) : mover.velocity);
    }
    const T closing = dot(parties[0].velocity - parties[1].velocity, event.normal);
    const bool bounces = meeting.rebounds(slice, closing);
    const T impulse = exchange_impulse(parties[0], parties[1], event.normal, bounces ? meeting.restitution : 0,
                                       mix(state.settings.friction_mix, a.friction, b.friction));

    for (u32 side = 0; side < 2; ++side) {
        if (!changes(slots[side])) continue;
        if (state.movers[slots[side]].is(mover_projectile)) {
            spend_projectile(slice, slots[side]);
            continue;
        }
        take_spin(state, slots[side], parties[side].rim_speed);
        depart(slice, slots[side], parties[side].velocity);
        cover_path(slice, slots[side]);
    }
    report(slice, event, state.movers.bodies[event.b], {closing, impulse, bounces, fatal}, time);
    // On straight paths the two can only part, but different curves may bring them together again.
    if (!a.is(mover_massless | mover_gone))
        predict_surroundings(slice, event.a, a.acceleration == b.acceleration ? event.b : none);
    if (!b.is(mover_massless | mover_gone)) predict_surroundings(slice, event.b, a.is(mover_massless) ? none : event.a);
}

/// After a hit on a wall that did not bounce: the rest of the path runs along the wall.
template <Scalar T>
void slide_along(Slice<T>& slice, u32 slot, Vec2<T> normal, Vec2<T> wall_velocity, Vec2<T> velocity) {
    Mover<T>& mover = slice.state.movers[slot];
    if (slice.held(slot)) {
        Vec2<T> change = held_acceleration(slice, slot) * slice.dt;
        change -= normal * greater(dot(change, normal), 0);
        slice.scratch.solver.velocity[slot] = {velocity + change * (1 - mul(mover.clock, slice.per_second)), change.x,
                                               change.y};
    } else {
        depart(slice, slot, velocity);
    }
    mover.velocity -= normal * greater(dot(mover.velocity - wall_velocity, normal), 0);
    mover.acceleration -= normal * greater(dot(mover.acceleration, normal), 0);
}

/// A turning wall curves into a circle that slides along it, by a little more between each two weak hits. Past the
/// fence, this speed of parting wins that much back.
template <Scalar T>
T lift_from_turning(const Rail<T>& rail, const Mover<T>& mover, Vec2<T> velocity, const Separation<T>& apart) {
    const T excess = clamp(-apart.gap - mul(fence_depth<T>, mover.radius), 0, mul(T(0.04), mover.radius));
    const T spin = magnitude(rail.spin);
    const T press = mul(spin, twice(length(velocity - rail.velocity_at(mover.position))) +
                                  mul(spin, length(mover.position - rail.pivot)));
    return root(mul(twice(press), excess));
}

template <Scalar T> CAROM_NOINLINE void resolve_wall(Slice<T>& slice, const Event<T>& event, T time) {
    State<T>& state = slice.state;
    Mover<T>& mover = state.movers[event.a];
    Piece<T>& piece = state.fixtures.pieces[event.b];
    if (piece.is(piece_gone) || (mover.is(mover_projectile) && was_intercepted(slice, event.a, time)) ||
        (piece.is(piece_projectile) && was_piece_intercepted(slice, event.b, time)))
        return;
    const Meeting<T> meeting = Meeting<T>::of(slice, mover, piece);
    Party<T> circle = party_of(state, event.a, end_leg(slice, event.a, event.delay, time));

    // From far away, rounding alone can carry a centre through.
    const Rail<T> rail = piece.rail.moves() ? piece.rail.after(time) : piece.rail;
    const Separation<T> apart = rail.separation(mover.position, mover.radius);
    if (dot(apart.normal, event.normal) <= 0) [[unlikely]]
        mover.position +=
            apart.normal * (apart.gap + mover.radius + rail.radius) - event.normal * (mover.radius + rail.radius);

    Party<T> wall{piece.surface_velocity(rail, mover.position + event.normal * mover.radius, event.normal)};
    const T closing = dot(circle.velocity - wall.velocity, event.normal);
    const bool spent = meeting.spent(slice, PairKind::wall);
    const bool bounces = !spent && meeting.rebounds(slice, closing);
    if (rail.spin != 0) wall.velocity -= event.normal * lift_from_turning(rail, mover, circle.velocity, apart);
    if (spent) note_pin(slice, event.a, piece.body, event.normal);
    if (spent && meeting.rebounds(slice, closing)) ++slice.stats.impacts_over_budget;
    const T impulse = exchange_impulse(circle, wall, event.normal, bounces ? meeting.restitution : 0,
                                       mix(state.settings.friction_mix, mover.friction, piece.friction));
    report(slice, event, piece.body,
           {closing, impulse, bounces, mover.is(mover_projectile) || piece.is(piece_projectile)}, time);
    if (piece.is(piece_projectile)) piece.flags |= piece_gone, slice.scratch.spent_bodies.push_back(piece.body);
    if (mover.is(mover_projectile)) return spend_projectile(slice, event.a);

    take_spin(state, event.a, circle.rim_speed);
    if (is_wedged(slice, mover)) {
        ++slice.stats.impacts_over_budget;
        begin_leg(slice, event.a, Vec2<T>{});
        mover.velocity = mover.acceleration = {};
        return;
    }
    bounces ? depart(slice, event.a, circle.velocity)
            : slide_along(slice, event.a, event.normal, wall.velocity, circle.velocity);
    cover_path(slice, event.a);
    predict_surroundings(slice, event.a, none);
}

template <Scalar T> CAROM_NOINLINE void resolve_stop(Slice<T>& slice, const Event<T>& event, T time) {
    const State<T>& state = slice.state;
    const Mover<T>& mover = state.movers[event.a];
    const Traits<T>& traits = state.traits[state.movers.bodies[event.a]];
    // With a sideways pull the stops come ever closer, so after a few the rest of the speed goes too.
    const Vec2<T> velocity = mover.hits > 4
                                 ? Vec2<T>{}
                                 : velocity_after_stop(mover.course(), state.pull_on(traits, mover.inverse_mass),
                                                       traits.deceleration, event.delay);
    end_leg(slice, event.a, event.delay, time);
    depart(slice, event.a, velocity);
    cover_path(slice, event.a);
    predict_surroundings(slice, event.a, none);
}

template <Scalar T> CAROM_NOINLINE void run_impacts(Slice<T>& slice) {
    const State<T>& state = slice.state;
    Scratch<T>& scratch = slice.scratch;
    scratch.foreseen.clear(), scratch.agenda.clear(), scratch.events.records.clear(), scratch.events.vacant.clear(),
        scratch.legs.clear(), scratch.pins.clear();
    if (slice.sensing) scratch.last_leg.resize(state.movers.size());
    open_budgets(slice);

    for (const u32 body : scratch.stopping)
        if (const u32 slot = state.registry[body].where; !slice.held(slot))
            depart(slice, slot, state.movers[slot].velocity);
    for (const u32 slot : scratch.off_course) cover_path(slice, slot);
    for (const u32 slot : scratch.off_course) predict_surroundings(slice, slot, none);
    predict_listed_balls(slice);
    predict_listed_walls(slice);
    CAROM_STAGE_DONE("predict");

    for (Agenda<T> agenda(slice); !agenda.empty();) {
        const Due<T> due = agenda.take();
        const Event<T> event = scratch.events[due.event];
        scratch.events.remove(due.event);
        if (state.movers[event.a].hits != event.a_hits) continue;
        if (event.kind == EventKind::ball) {
            if (state.movers[event.b].hits == event.b_hits) resolve_balls(slice, event, due.time);
        } else {
            event.kind == EventKind::wall ? resolve_wall(slice, event, due.time) : resolve_stop(slice, event, due.time);
        }
    }
}

} // namespace carom::detail::inline CAROM_ABI
