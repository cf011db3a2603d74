// Carries out one impact of a sim on a collider. The sim bounces, slides on along the wall, or is wedged.
#pragma once

#include <carom/detail/step/impacts/resolve.hpp>

namespace carom::detail::inline CAROM_ABI {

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

/// A dead hit on a wall.
template <Scalar T> struct Slide {
    Vec2<T> normal;
    Vec2<T> wall_velocity;
    Vec2<T> before, after; // the sim's true velocity
};

/// A constrained sim stays on its chord, less the part that leads into the wall. It then ends at another height than
/// the solver gave it its speed for, which on a curve would be energy from nowhere. So on a static wall its final speed
/// is
///
///     v^2 = (the solver's v)^2 - (what the hit took of v^2) + 2 pull . (change in the end of the chord).
template <Scalar T> void bend_chord(ImpactPhase<T>& phase, u32 slot, const Slide<T>& hit, bool wall_moves) {
    BodySim<T>& sim = phase.state.sims[slot];
    TrueMotion<T>& motion = phase.solution.motions[slot];
    const T remaining = phase.step.dt - sim.clock;
    const Vec2<T> chord = without_approach(sim.velocity, hit.wall_velocity, hit.normal);
    const Vec2<T> pull = free_pull(phase.state, sim, flight_traits(phase.state, slot));
    const T speed2 = length_squared(motion.end_velocity) - (length_squared(hit.before) - length_squared(hit.after)) +
                     mul(twice(dot(pull, chord - sim.velocity)), remaining);

    const Vec2<T> change = without_approach(motion.steady_change, {}, hit.normal);
    const Vec2<T> end_velocity = hit.after + change * mul(remaining, phase.step.inverse_dt);
    const T scale = wall_moves || pull == Vec2<T>{}
                        ? 1
                        : root(clamp(speed2 / (length_squared(end_velocity) + Limits<T>::tiny), 0,
                                     square(tuning::most_speed_refund<T>)));
    motion = {end_velocity * scale, change};
    sim.velocity = chord;
}

/// After a hit that did not bounce, the rest of the sim's trajectory runs along the wall.
template <Scalar T> void slide_along(ImpactPhase<T>& phase, u32 slot, const Slide<T>& hit, bool wall_moves) {
    BodySim<T>& sim = phase.state.sims[slot];
    if (phase.solution.is_constrained(slot)) {
        bend_chord(phase, slot, hit, wall_moves);
    } else {
        launch(phase, slot, hit.after, hit.normal);
        sim.velocity = without_approach(sim.velocity, hit.wall_velocity, hit.normal);
    }
    sim.acceleration = without_approach(sim.acceleration, {}, hit.normal);
}

/// A wedged sim moves as a part of its wall for the rest of the slice, so it ends inside any container that it is in.
/// On a turning wall it goes straight to that place.
template <Scalar T> CAROM_NOINLINE void ride_wall(ImpactPhase<T>& phase, u32 slot, const SweptCapsule<T>& wall) {
    BodySim<T>& sim = phase.state.sims[slot];
    const T remaining = phase.step.dt - sim.clock;
    if (phase.solution.is_constrained(slot)) phase.solution.release(slot);
    sim.velocity = wall.velocity_at(sim.position);
    sim.acceleration = {};
    if (wall.spin == 0 || !(remaining > mul(tuning::time_tolerance<T>, phase.step.dt))) return;
    const Vec2<T> arm = sim.position - wall.pivot;
    const Vec2<T> last_arm = rotate(arm, rotation(mul(wall.spin, remaining)));
    sim.velocity = wall.velocity + (last_arm - arm) / remaining;
    phase.solution.constrain(slot, {wall.velocity + perp(last_arm) * wall.spin, {}});
}

/// A sim that has no impacts left rides its wall, and only a static wall can stop it. Other sims stall against it.
template <Scalar T> CAROM_NOINLINE void ride_to_the_end(ImpactPhase<T>& phase, u32 slot, const SweptCapsule<T>& wall) {
    BodySim<T>& sim = phase.state.sims[slot];
    sim.segment += greater(phase.budget.all_impacts(), sim.impacts()) - sim.impacts();
    ride_wall(phase, slot, wall);
    if (!wall.moves()) return;
    cover_trajectory(phase, slot);
    find_impacts_around(phase, slot, none, Walls::static_only);
}

/// True if a dead hit is so shallow that the sim is only following a curve.
template <Scalar T>
bool is_glance(const ImpactPhase<T>& phase, const BodySim<T>& sim, Vec2<T> normal, Vec2<T> velocity) {
    return follows_corners(phase, sim) &&
           magnitude(dot(velocity, normal)) < mul(tuning::glance_slope<T>, magnitude(cross(normal, velocity)));
}

template <Scalar T> CAROM_NOINLINE void resolve_wall_impact(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    State<T>& state = phase.state;
    const u32 slot = event.a;
    BodySim<T>& sim = state.sims[slot];
    const Collider<T>& collider = state.geometry.colliders[event.b];
    const bool consumes = surface_of(sim, collider).projectile;
    if (consumes && (is_consumed(collider) || try_intercept(phase, event, time))) [[unlikely]]
        return;
    const auto pair = ImpactPair<T>::of(state, slot, collider);
    const Vec2<T> velocity = end_segment(phase, slot, event.delay, time);
    ImpactBody<T> circle = impact_body(state, slot, velocity);

    // After a long flight, rounding alone can carry a centre through the wall. It is put back on the side that it came
    // from.
    const SweptCapsule<T> capsule = collider.wall.after(time).straightened_at(sim.position);
    const Separation<T> apart = capsule.separation(sim.position, sim.radius);
    if (dot(apart.normal, event.normal) <= 0) [[unlikely]]
        sim.position +=
            apart.normal * (apart.gap + sim.radius + capsule.radius) - event.normal * (sim.radius + capsule.radius);

    ImpactBody<T> wall{collider.surface_velocity(capsule, sim.position + event.normal * sim.radius, event.normal)};
    const T closing = dot(circle.velocity - wall.velocity, event.normal);
    bool bounces = pair.bounces(phase.step, closing);
    if (bounces && phase.budget.is_over(pair, PairKind::wall)) {
        ++phase.result.over_budget;
        bounces = false;
    }
    if (capsule.spin != 0) wall.velocity -= event.normal * lift_from_turning(capsule, sim, circle.velocity, apart);
    const T impulse =
        exchange_impulse(circle, wall, event.normal, bounces ? pair.restitution : 0,
                         mix(state.settings.friction_mix, sim.friction, collider.friction), bounces ? pair.kick : 0);
    ++phase.result.count;
    report_impact(phase, event, {closing, impulse, bounces || consumes}, time);
    if (is_projectile(collider)) phase.projectiles.consume(state, {event.b, PartKind::collider});
    if (is_projectile(sim)) {
        phase.projectiles.consume(state, {slot, PartKind::sim});
        return;
    }

    set_rim_speed(state, slot, circle.rim_speed);
    if (phase.budget.is_wedged(sim.impacts())) {
        ++phase.result.over_budget;
        return ride_to_the_end(phase, slot, capsule);
    }
    if (bounces) {
        launch(phase, slot, circle.velocity, event.normal);
    } else {
        const Vec2<T> relative = velocity - capsule.velocity_at(sim.position);
        if (!phase.work.pinches.note_dead_hit(state, slot, event.b, event.normal, length(relative))) {
            slide_along(phase, slot, {event.normal, wall.velocity, velocity, circle.velocity}, capsule.moves());
            if (capsule.spin == 0 && is_glance(phase, sim, event.normal, relative))
                sim.segment += BodySim<T>::one_glance - 1;
        } else if (capsule.spin == 0) {
            ride_wall(phase, slot, capsule);
        } else {
            return ride_to_the_end(phase, slot, capsule);
        }
    }
    cover_trajectory(phase, slot);
    find_impacts_around(phase, slot, none);
}

} // namespace carom::detail::inline CAROM_ABI
