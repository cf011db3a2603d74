// Finds the next time of impact of a pair along the present trajectories, and queues it. rulings.hpp says which touches
// count.
#pragma once

#include <carom/detail/step/impacts/rulings.hpp>
#include <carom/detail/step/narrow/classify.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Two sims, from `now` seconds into the slice.
template <Scalar T> CAROM_NOINLINE void find_ball_impact(ImpactPhase<T>& phase, u32 first, u32 second, T now) {
    const StepContext<T>& step = phase.step;
    const BodySim<T>& a = phase.state.sims[first];
    const BodySim<T>& b = phase.state.sims[second];
    const bool consumes = ball_verdict(a, b) == Verdict::consumed;
    if ((consumes && (is_consumed(a) || is_consumed(b))) || !phase.state.sims_collide(first, second)) return;
    const Trajectory<T> relative = a.trajectory_from(now) - b.trajectory_from(now);
    const T reach = a.radius + b.radius;
    const T tolerance = mul(tuning::touch_tolerance<T>, lesser(a.radius, b.radius));
    std::optional<Approach<T>> touch;
    if (consumes) [[unlikely]]
        touch = projectile_touch_now(separation_of_circles(-relative.position, reach), relative.velocity, tolerance);
    else if (((a.flags | b.flags) & sim_kicks) != 0) [[unlikely]]
        touch = kick_touch_now(separation_of_circles(-relative.position, reach), relative.velocity, tolerance);
    if (!touch) touch = approach_circle(relative, reach, tolerance, step.dt - now);
    if (!touch) return;

    const std::optional<ToiKind> kind =
        consumes ? ToiKind::ball : rule_on_ball_touch(phase, first, second, *touch, now);
    if (kind) {
        phase.schedule(now, {first, second, a.segment, b.segment, touch->separation.normal, touch->delay, *kind});
    } else {
        phase.contacts.note_sinking(step, first);
        phase.contacts.note_sinking(step, second);
    }
}

/// True if a rider cannot meet a collider, though its leg may seem to. That is so of its own arc, and of a face round
/// the same centre that it just touches, such as the other side of a lane that is as wide as the rider.
template <Scalar T>
CAROM_NOINLINE bool rides_past(const State<T>& state, const BodySim<T>& sim, const Ride<T>& ride,
                               const Collider<T>& collider) {
    const Collider<T>& ridden = state.geometry.colliders[ride.collider];
    const Wall<T>& wall = collider.wall;
    if (ridden.body == collider.body) return true;
    if (!wall.is_arc() || wall.capsule.origin != ridden.wall.capsule.origin ||
        wall.capsule.velocity != ridden.wall.capsule.velocity || ride.ending == LegEnd::waits)
        return false;
    const T gap = wall.ring_separation(rounded<T>(ride.end.offset()), sim.radius).gap;
    return magnitude(gap) < mul(tuning::ride_gap<T>, sim.radius);
}

/// A sim and a collider that it collides with, between `from` and `horizon` seconds into the sim's present segment.
/// Returns the horizon for the sim's other colliders, since an impact puts all its later ones out of date.
template <Scalar T>
CAROM_NOINLINE T find_wall_impact(ImpactPhase<T>& phase, u32 slot, u32 index, T horizon, T from = 0) {
    const State<T>& state = phase.state;
    const BodySim<T>& sim = state.sims[slot];
    const Collider<T>& collider = state.geometry.colliders[index];
    if (is_consumed(collider) || is_consumed(sim) || sim.is(sim_asleep)) return horizon;
    if (sim.is(sim_riding | sim_in_rig)) [[unlikely]] {
        horizon = lesser(horizon, segment_span(phase, slot));
        if (sim.is(sim_riding) && rides_past(state, sim, *phase.work.rides.find(slot), collider)) return horizon;
    }
    const T now = sim.clock;
    const auto rule = [&](const Approach<T>& touch, const Wall<T>& wall) {
        const Ruling ruling = rule_on_wall_touch(phase, slot, index, touch, wall);
        if (ruling == Ruling::ignore) phase.contacts.note_sinking(phase.step, slot);
        return ruling;
    };

    // Most walls are static, and need no copy.
    const std::optional<Wall<T>> moved = collider.wall.moves() ? std::optional(collider.wall.after(now)) : std::nullopt;
    const Wall<T>& wall = moved ? *moved : collider.wall;
    std::optional<Approach<T>> touch = approach_wall(sim.trajectory(), sim.radius, wall, horizon, rule, from);
    if (!touch && collider.is(collider_one_way) && !wall.is_arc()) [[unlikely]] {
        // A sim that is let through may clear the line and come down on it, all within the slice.
        const T clear = time_to_clear(wall.capsule, sim.trajectory(), sim.radius);
        if (from <= clear && clear <= horizon)
            touch = approach_capsule(sim.trajectory(), sim.radius, wall, horizon, rule, clear);
    }
    const bool consumes = surface_of(sim, collider).projectile;
    if ((consumes || collider.is(collider_kicks) || sim.is(sim_kicks)) && from == 0) [[unlikely]] {
        const Separation<T> apart = wall.separation(sim.position, sim.radius);
        const Vec2<T> velocity = sim.velocity - wall.velocity_at(sim.position);
        const T tolerance = mul(tuning::touch_tolerance<T>, sim.radius);
        const std::optional<Approach<T>> at_once =
            consumes ? projectile_touch_now(apart, velocity, tolerance) : kick_touch_now(apart, velocity, tolerance);
        if (at_once && !is_off_face(collider, apart) && rule(*at_once, wall) == Ruling::impact) touch = at_once;
    }
    if (!touch) return horizon;
    const bool is_hinged = collider.is(collider_hinged);
    const u32 wall_segment = is_hinged ? state.line_of(collider.body).hinge.slice.segment : 0;
    phase.schedule(now,
                   {slot, index, sim.segment, wall_segment, touch->separation.normal, touch->delay, ToiKind::wall});
    // A projectile may be gone before its turn, and a hinge may have changed its path.
    return consumes || is_hinged ? horizon : touch->delay;
}

/// The listed ball pairs that the narrow phase gave to the impacts.
template <Scalar T>
CAROM_NOINLINE void find_listed_ball_impacts(ImpactPhase<T>& phase, std::span<const PairClasses> classes) {
    const State<T>& state = phase.state;
    for (u32 nth = 0; nth < classes.size(); ++nth) {
        const u32 wanted = classes[nth].toi;
        if (wanted == 0) continue;
        const Batch<T>& batch = state.ball_pairs.awake_batch(nth);
        const SimLanes<T> a(state.sims, batch.a);
        const SimLanes<T> b(state.sims, batch.b);
        const ShapeLanes<T> a_shape = a.shape();
        const ShapeLanes<T> b_shape = b.shape();
        const LaneMask<T> close = may_touch(
            a_shape.position - b_shape.position, a.motion().velocity - b.motion().velocity,
            a.segment().acceleration - b.segment().acceleration, a_shape.radius + b_shape.radius, phase.step.dt);
        for (const u32 lane : EachBit{wanted & close.bits()})
            find_ball_impact(phase, batch.a[lane], batch.b[lane], T(0));
    }
}

/// Every listed wall pair, solver contacts too, since the solver is soft and a wall must hold. It skips only a sim that
/// stays clear of its wall, or that rests on it no deeper than any sim may.
template <Scalar T>
CAROM_NOINLINE void find_listed_wall_impacts(ImpactPhase<T>& phase, std::span<const PairClasses> classes) {
    const State<T>& state = phase.state;
    const T penetration = state.has_steering ? tuning::steered_penetration<T> : tuning::max_penetration<T>;
    for (u32 nth = 0; nth < classes.size(); ++nth) {
        const Batch<T>& batch = state.wall_pairs.awake_batch(nth);
        prefetch_walls_beyond(state, nth);
        const WallReach<T> reach(state, batch, phase.step.dt);
        const LaneMask<T> shallow = (reach.travel <= reach.radius * tuning::resting_travel<T>)&(
            reach.gap > reach.radius * (tuning::penetration_margin<T> - penetration));
        const u32 rests = shallow.bits() & classes[nth].solver & ~reach.unbounded;
        for (const u32 lane : EachBit{batch.template live_lanes<PairKind::wall>() & ~(reach.clear | rests)})
            find_wall_impact(phase, batch.a[lane], batch.b[lane], phase.step.dt);
    }
}

} // namespace carom::detail::inline CAROM_ABI
