// Carries out one impact of a sim on a collider. The sim bounces, slides on along the wall, rides an arc, or
// is wedged. resolve_hinge.hpp has the walls that give way.
#pragma once

#include <carom/detail/step/impacts/resolve.hpp>
#include <carom/detail/step/impacts/rides.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A wall that turns or bends curves into a circle that slides along it, by a little more between each two weak hits.
/// Once the circle is past `max_penetration`, this speed of parting wins that much back: v^2 = 2 a depth, where a is
/// the Coriolis and centrifugal acceleration in the wall's frame.
template <Scalar T>
CAROM_NOINLINE T lift_from_curving(const Wall<T>& wall, const BodySim<T>& sim, Vec2<T> velocity,
                                   const Separation<T>& apart) {
    const T depth = clamp(-apart.gap - mul(tuning::max_penetration<T>, sim.radius), 0,
                          mul(tuning::most_turning_lift<T>, sim.radius));
    // Near the centre of an arc that has no room for the circle, a has no bound.
    if (wall.is_arc())
        return lesser(root(mul(twice(greater(wall.centrifugal(sim.position, sim.velocity), 0)), depth)),
                      greater(length(velocity - wall.capsule.velocity), length(sim.velocity - wall.capsule.velocity)));
    const T spin = magnitude(wall.capsule.spin);
    const T acceleration = mul(spin, twice(length(velocity - wall.velocity_at(sim.position))) +
                                         mul(spin, length(sim.position - wall.capsule.pivot)));
    return root(mul(twice(acceleration), depth));
}

/// An arc does no work in lifting a circle, so the circle's own speed pays for that: v^2 loses lift^2.
template <Scalar T> CAROM_NOINLINE Vec2<T> less_lift(Vec2<T> velocity, Vec2<T> arc_velocity, T lift) {
    const Vec2<T> relative = velocity - arc_velocity;
    return arc_velocity + relative * root(greater(1 - square(lift) / (length_squared(relative) + Limits<T>::tiny), 0));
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
///
/// Two bounds keep a level floor from changing the speed along it. A chord includes the undoing of overlap, whose
/// height must not turn into speed, so the last term is at most what it is for the true mean velocity. And no more
/// speed is taken than the pull and the solver can have given along the wall.
template <Scalar T> void bend_chord(ImpactPhase<T>& phase, u32 slot, const Slide<T>& hit, bool wall_moves) {
    BodySim<T>& sim = phase.state.sims[slot];
    TrueMotion<T>& motion = phase.solution.motions[slot];
    const T remaining = phase.step.dt - sim.clock;
    const Vec2<T> chord = without_approach(sim.velocity, hit.wall_velocity, hit.normal);
    const Vec2<T> pull = free_pull(phase.state, sim, flight_traits(phase.state, slot));
    const Vec2<T> mean = (hit.before + motion.end_velocity) * T(0.5);
    const T power = lesser(dot(pull, chord - sim.velocity),
                           dot(pull, without_approach(mean, hit.wall_velocity, hit.normal) - mean));
    const T speed2 = length_squared(motion.end_velocity) - (length_squared(hit.before) - length_squared(hit.after)) +
                     mul(twice(power), remaining);

    // The new chord neither meets the wall nor leaves it, so the velocity must not either.
    const Vec2<T> change = motion.steady_change - hit.normal * dot(motion.steady_change, hit.normal);
    const Vec2<T> end_velocity = hit.after + change * mul(remaining, phase.step.inverse_dt);
    const T most_taken =
        mul(magnitude(cross(pull, hit.normal)), phase.step.dt) + magnitude(cross(motion.steady_change, hit.normal));
    const T least_speed2 = square(greater(length(end_velocity) - most_taken, 0));
    const T scale = wall_moves || pull == Vec2<T>{}
                        ? 1
                        : root(lesser(greater(speed2, least_speed2) / (length_squared(end_velocity) + Limits<T>::tiny),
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
/// The face of an arc that only turns is static too, so a sim that meets one while it rides stands still.
template <Scalar T> CAROM_NOINLINE void ride_to_the_end(ImpactPhase<T>& phase, u32 slot, const Wall<T>& wall) {
    BodySim<T>& sim = phase.state.sims[slot];
    if (sim.impacts() > phase.budget.all_impacts() && !wall.face_moves()) return ride_wall(phase, slot, {});
    sim.segment += greater(phase.budget.all_impacts(), sim.impacts()) - sim.impacts();
    ride_wall(phase, slot, wall.capsule);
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

/// Rounding alone can carry a centre through the wall that it hits along `normal`: after a long flight, or if it was
/// deep in the wall already. This moves it toward touching on the side that it came from. Another wall may be in the
/// way, so it goes no farther than rounding can have moved it. The sim's segment must have just ended.
template <Scalar T>
CAROM_NOINLINE void put_back(BodySim<T>& sim, const Wall<T>& wall, const Separation<T>& apart, Vec2<T> normal) {
    const T reach = sim.radius + wall.capsule.radius;
    const Vec2<T> to_touching = apart.normal * (apart.gap + reach) - normal * reach;
    const T speed =
        taxicab(sim.velocity) + mul(taxicab(sim.acceleration), sim.clock) + taxicab(wall.velocity_at(sim.position));
    const T size = taxicab(sim.position) + taxicab(sim.position - wall.capsule.origin) + mul(speed, sim.clock);
    const T rounding = twice(mul(tuning::rounding_error<T>, size)); // once in the search, and once in the flight
    sim.position += to_touching * lesser(rounding / (length(to_touching) + Limits<T>::tiny), 1);
}

/// A sim that has been flown to its impact on a collider.
template <Scalar T> struct WallHit {
    u32 slot, collider;
    Vec2<T> normal;
    ImpactPair<T> pair;      // as it was before
    Vec2<T> velocity;        // the sim's true one
    Wall<T> wall;            // as it stands now
    SweptCapsule<T> surface; // that wall, straightened where the sim is
    Separation<T> apart{};
    T friction;

    CAROM_INLINE WallHit(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time)
        : slot(event.a), collider(event.b), normal(event.normal),
          pair(ImpactPair<T>::of(phase.state, slot, phase.state.geometry.colliders[collider])),
          velocity(end_segment(phase, slot, event.delay, time)),
          wall(phase.state.geometry.colliders[collider].wall.after(time)),
          surface(wall.straightened_at(phase.state.sims[slot].position)) {
        BodySim<T>& sim = phase.state.sims[slot];
        friction =
            mix(phase.state.settings.friction_mix, sim.friction, phase.state.geometry.colliders[collider].friction);
        apart = surface.separation(sim.position, sim.radius);
        if (dot(apart.normal, normal) <= 0) [[unlikely]]
            put_back(sim, wall, apart, normal);
    }
};

/// True if a bounce off the inside of an arc would be so low that the sim had better ride. It would hop by
/// v^2 / (2 a), where v is its speed of parting and a is the centrifugal acceleration.
template <Scalar T> CAROM_NOINLINE bool is_low_hop(const ImpactPhase<T>& phase, const WallHit<T>& hit, T closing) {
    const BodySim<T>& sim = phase.state.sims[hit.slot];
    const ArcMotion<T> motion(phase.state, hit.slot, hit.wall, sim.position, hit.velocity, phase.step.dt);
    const T parting = mul(hit.pair.restitution, closing) + hit.pair.kick;
    return motion.side > 0 && square(parting) < twice(mul(tuning::least_hop<T>, sim.radius, motion.centrifugal)) &&
           hit.pair.kick == 0 && starts_ride(phase, hit.slot, hit.collider, motion);
}

/// After a dead hit on the face of an arc. Returns false if the sim does not ride. One that `keeps_speed` was denied a
/// lossless bounce.
template <Scalar T>
CAROM_NOINLINE bool try_mount(ImpactPhase<T>& phase, const WallHit<T>& hit, Vec2<T> velocity, bool keeps_speed) {
    const State<T>& state = phase.state;
    ArcMotion<T> motion(state, hit.slot, hit.wall, state.sims[hit.slot].position, velocity, phase.step.dt);
    if (!starts_ride(phase, hit.slot, hit.collider, motion)) return false;
    if (keeps_speed)
        motion.point.speed =
            mul(length(precise(hit.velocity) - precise(hit.wall.capsule.velocity)), motion.point.speed < 0 ? -1 : 1);
    mount(phase, hit.slot, hit.collider,
          lone_ride_forces(phase, hit.slot, state.geometry.colliders[hit.collider], motion), motion.point);
    return true;
}

/// After a hit that did not bounce. Returns false if the sim has no impacts left, and has been searched round.
template <Scalar T>
bool stay_on_wall(ImpactPhase<T>& phase, const WallHit<T>& hit, const Slide<T>& slide, bool keeps_speed) {
    BodySim<T>& sim = phase.state.sims[hit.slot];
    // A sim can go far along an arc, and meet it again, within the slice.
    if (hit.wall.is_arc() && phase.step.listeners.touches())
        phase.contacts.reporter.tell_now(phase.step, phase.state, phase.state.sims.bodies[hit.slot],
                                         phase.state.geometry.colliders[hit.collider].body);
    const Vec2<T> relative = hit.velocity - hit.surface.velocity_at(sim.position);
    if (phase.work.pinches.note_dead_hit(phase.state, hit.slot, hit.collider, hit.normal, length(relative))) {
        if (hit.wall.capsule.spin != 0) {
            ride_to_the_end(phase, hit.slot, hit.wall);
            return false;
        }
        ride_wall(phase, hit.slot, hit.wall.capsule);
        return true;
    }
    // The count comes first, since the events of the new segment must name it.
    if (hit.surface.spin == 0 && is_glance(phase, sim, hit.normal, relative)) sim.segment += BodySim<T>::one_glance - 1;
    if (!hit.wall.is_arc() || !try_mount(phase, hit, slide.after, keeps_speed))
        slide_along(phase, hit.slot, slide, hit.surface.moves());
    return true;
}

/// False if the impact is off, because a projectile in it has ended already.
template <Scalar T> CAROM_INLINE bool is_still_due(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    const Collider<T>& collider = phase.state.geometry.colliders[event.b];
    return !surface_of(phase.state.sims[event.a], collider).projectile ||
           !(is_consumed(collider) || try_intercept(phase, event, time));
}

template <Scalar T> CAROM_NOINLINE void resolve_wall_impact(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    if (!is_still_due(phase, event, time)) [[unlikely]]
        return;
    State<T>& state = phase.state;
    const u32 slot = event.a;
    const BodySim<T>& sim = state.sims[slot];
    const Collider<T>& collider = state.geometry.colliders[event.b];
    const bool consumes = surface_of(sim, collider).projectile;
    const WallHit<T> hit(phase, event, time);
    const ImpactPair<T>& pair = hit.pair;

    ImpactBody<T> circle = impact_body(state, slot, hit.velocity);
    ImpactBody<T> wall{collider.surface_velocity(hit.surface, sim.position + hit.normal * sim.radius, hit.normal)};
    const T closing = dot(circle.velocity - wall.velocity, hit.normal);
    const bool is_hop = hit.wall.is_arc() && !consumes && is_low_hop(phase, hit, closing);
    bool bounces = pair.bounces(phase.step, closing) && !is_hop;
    if (bounces && phase.budget.is_over(pair, PairKind::wall)) {
        ++phase.result.over_budget;
        bounces = false;
    }
    const bool curves = hit.wall.is_arc() ? !bounces : hit.surface.spin != 0;
    const T lift = curves ? lift_from_curving(hit.wall, sim, circle.velocity, hit.apart) : 0;
    wall.velocity -= hit.normal * lift;
    const T impulse = exchange_impulse(circle, wall, hit.normal, bounces ? pair.restitution : 0, hit.friction,
                                       bounces ? pair.kick : 0);
    if (lift > 0 && hit.wall.is_arc()) circle.velocity = less_lift(circle.velocity, hit.wall.capsule.velocity, lift);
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
        return ride_to_the_end(phase, slot, hit.wall);
    }
    const bool keeps_speed = is_hop && pair.restitution == 1 && hit.friction == 0;
    if (bounces) {
        launch(phase, slot, circle.velocity, hit.normal);
    } else if (!stay_on_wall(phase, hit, {hit.normal, wall.velocity, hit.velocity, circle.velocity}, keeps_speed)) {
        return;
    }
    cover_trajectory(phase, slot);
    find_impacts_around(phase, slot, none);
}

} // namespace carom::detail::inline CAROM_ABI
