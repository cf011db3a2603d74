// A mover's path in a slice is a series of legs, one from each impact to the next.
#pragma once

#include <carom/detail/geometry/flight.hpp>
#include <carom/detail/step/slice.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The steady acceleration of a held mover, as on a slope. Zero if the solver gave it a jolt, which has no time.
template <Scalar T> Vec2<T> held_acceleration(const Slice<T>& slice, u32 slot) {
    const Quad<T>& solved = slice.scratch.solver.velocity[slot];
    return Vec2<T>{solved.z, solved.w} * slice.per_second;
}

/// Sets an awake dynamic mover on its way from its own clock. Returns how soon table friction stops it.
template <Scalar T> CAROM_INLINE T begin_leg(const Slice<T>& slice, u32 slot, Vec2<T> velocity) {
    const State<T>& state = slice.state;
    Mover<T>& mover = slice.state.movers[slot];
    const T remaining = slice.dt - mover.clock;
    const bool plain = state.flies_plainly();
    const Traits<T> traits = plain ? Traits<T>{} : state.traits[state.movers.bodies[slot]];
    Vec2<T> pull = plain ? state.settings.gravity : state.pull_on(traits, mover.inverse_mass);
    // What held it up still does, unless it was knocked clear of that.
    if (const bool held = slice.held(slot); held || (mover.load > 0 && mover.hits > 0)) {
        const bool dragged = traits.linear_damping > 0 || traits.deceleration > 0;
        const Vec2<T> steady = dragged ? Vec2<T>{} : held ? held_acceleration(slice, slot) : mover.acceleration;
        const Vec2<T> support = steady - pull;
        if (dot(velocity, support) <= mul(length_squared(support), remaining)) pull = steady;
        if (held) slice.scratch.held[slot / width] &= static_cast<u8>(~(1U << (slot % width)));
    }
    mover.velocity = velocity;
    mover.acceleration = pull;
    if (plain) return Limits<T>::huge;
    plan_flight<T>(mover.velocity, mover.acceleration, pull, traits.linear_damping, traits.deceleration, remaining);
    return time_to_stop(mover.course(), traits.deceleration);
}

/// Flies a mover for `elapsed` seconds to `time`, and returns its true velocity there.
template <Scalar T> CAROM_INLINE Vec2<T> end_leg(const Slice<T>& slice, u32 slot, T elapsed, T time) {
    State<T>& state = slice.state;
    Scratch<T>& scratch = slice.scratch;
    Mover<T>& mover = state.movers[slot];
    const Course<T> course = mover.course();
    if (slice.sensing) {
        scratch.legs.push_back({course, mover.clock, mover.hits > 0 ? scratch.last_leg[slot] : none});
        scratch.last_leg[slot] = scratch.legs.size() - 1;
    }
    const T span = slice.dt - std::exchange(mover.clock, time);
    mover.position = course.position_at(elapsed);
    ++mover.hits;
    if (slice.held(slot)) return scratch.solver.velocity[slot].xy - held_acceleration(slice, slot) * (slice.dt - time);
    if (state.census.dragged == 0 || mover.is(mover_massless)) return course.velocity_at(elapsed);
    return true_velocity(course, state.traits[state.movers.bodies[slot]].linear_damping, lesser(elapsed, span),
                         greater(span, Limits<T>::tiny));
}

/// A projectile that has struck stays where it is until the slice ends, and meets nothing more.
template <Scalar T> void halt_projectile(Mover<T>& mover) {
    mover.flags |= mover_gone;
    mover.velocity = mover.acceleration = {};
}

template <Scalar T> void spend_projectile(const Slice<T>& slice, u32 slot) {
    halt_projectile(slice.state.movers[slot]);
    slice.scratch.spent_bodies.push_back(slice.state.movers.bodies[slot]);
}

} // namespace carom::detail::inline CAROM_ABI
