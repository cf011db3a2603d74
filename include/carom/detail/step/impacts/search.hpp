// Finds the next time of impact of a pair along the present trajectories, and queues it. A touch that is slow enough is
// not queued: the two sink in a little, and the next slice's solver takes them.
#pragma once

#include <carom/detail/rules/seams.hpp>
#include <carom/detail/shapes/approach.hpp>
#include <carom/detail/step/impacts/segments.hpp>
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
    if (!touch) touch = approach_circle(relative, reach, tolerance, step.dt - now);
    if (!touch) return;

    if (!consumes) {
        const auto pair = ImpactPair<T>::of(phase.state.settings, a, b);
        const T closing = touch->closing + dot(true_velocity_offset(phase, first) - true_velocity_offset(phase, second),
                                               touch->separation.normal);
        if (!pair.bounces(step, closing) && mul(closing, step.dt) <= soft_depth<T>(pair.contact_dv, pair.radius))
            return;
        if (phase.budget.is_over(pair, PairKind::ball)) {
            ++phase.result.over_budget;
            return;
        }
    }
    const bool was_apart = length_squared(relative.position) > square(reach + tolerance);
    phase.schedule(
        now, {first, second, a.segment, b.segment, touch->separation.normal, touch->delay, ToiKind::ball, was_apart});
}

/// One sim, from the start of its present segment, against `others` but for itself and `except`. It overwrites the
/// spare elements past the end of `others`.
template <Scalar T>
CAROM_INLINE void find_ball_impacts(ImpactPhase<T>& phase, u32 slot, u32 except, Buffer<u32>& others) {
    if (others.empty()) return;
    const BodySims<T>& sims = phase.state.sims;
    const BodySim<T>& sim = sims[slot];
    const T now = sim.clock;
    Wide<u32>(slot).store(others.end()); // fills up the last eight with lanes that are skipped
    phase.budget.spend_pair_tests(others.size() - 1);
    for (u32 first = 0; first < others.size(); first += width) {
        const Wide<u32> eight = Wide<u32>::load(&others[first]);
        const u32 wanted = all_lanes ^ (equal_bits(eight, slot) | equal_bits(eight, except));
        if (wanted == 0) continue;
        const SimLanes<T> lanes(sims, &others[first]);
        const ShapeLanes<T> shape = lanes.shape();
        const SegmentLanes<T> segment = lanes.segment();
        const WideVec<T> velocity = lanes.motion().velocity;
        const Wide<T> elapsed = Wide<T>(now) - segment.clock;
        const WideVec<T> gained = segment.acceleration * elapsed;
        const LaneMask<T> close = may_touch(shape.position + (velocity + gained * T(0.5)) * elapsed - sim.position,
                                            velocity + gained - sim.velocity, segment.acceleration - sim.acceleration,
                                            shape.radius + sim.radius, phase.step.dt - now);
        for (const u32 lane : EachBit{close.bits() & wanted}) find_ball_impact(phase, slot, others[first + lane], now);
    }
}

/// True if a hit on a wall is slow enough to sink in, and stays within `max_penetration`.
///
/// This is what keeps every centre on its side of every static wall: the trajectories include all that the solver did,
/// every wall near one is searched, and nothing moves a sim after the impacts. `find_listed_wall_impacts` skips only
/// pairs that pass a stricter test, and `resolve_wall_impact` puts back a centre that rounding has carried through.
template <Scalar T> bool may_sink(const StepContext<T>& step, const BodySim<T>& sim, const Approach<T>& touch) {
    const T normal_acceleration = greater(dot(sim.acceleration, touch.separation.normal), 0);
    const T travel = mul(touch.closing + mul(normal_acceleration, half(step.dt)), step.dt);
    const T depth_left = greater(touch.separation.gap + mul(tuning::max_penetration<T>, sim.radius), 0);
    const T rounding = mul(tuning::touch_tolerance<T>, greater(touch.separation.gap + sim.radius, 0));
    return travel <= lesser(soft_depth<T>(sim.contact_dv, sim.radius), depth_left + rounding);
}

/// Decides whether a touch of a collider, which stands as `wall` by then, is an impact. It confirms a one-way contact
/// at once, even if an earlier impact then keeps the touch from happening.
template <Scalar T>
CAROM_INLINE Ruling rule_on_wall_touch(ImpactPhase<T>& phase, u32 slot, u32 index, const Approach<T>& touch,
                                       const SweptCapsule<T>& wall) {
    State<T>& state = phase.state;
    const BodySim<T>& sim = state.sims[slot];
    const Trajectory<T> then = sim.trajectory().from(touch.delay);
    switch (phase.one_way.judge_and_confirm(state, slot, index, wall, then)) {
    case Verdict::passes: return Ruling::ignore;
    case Verdict::consumed: return Ruling::impact;
    case Verdict::solid: break;
    }
    const auto pair = ImpactPair<T>::of(state.settings, sim, state.geometry.colliders[index]);
    const bool over_budget = phase.budget.is_over(pair, PairKind::wall);
    const T closing = touch.closing + dot(true_velocity_offset(phase, slot), touch.separation.normal);
    const bool bounces = !over_budget && pair.bounces(phase.step, closing);
    if (!bounces && may_sink(phase.step, sim, touch)) return Ruling::ignore;
    if (over_budget && wall.moves() && phase.work.crushes.is_crushed(slot, pair, phase.budget)) {
        ++phase.result.over_budget;
        return Ruling::ignore;
    }
    const EndTouch<T> end{{then.position, sim.radius}, index, touch.separation.beyond, sim.clock + touch.delay};
    return is_seam(state, state.sim_filter(slot), end) ? Ruling::seam : Ruling::impact;
}

/// A sim and a collider, from the start of the sim's present segment.
template <Scalar T> CAROM_NOINLINE void find_wall_impact(ImpactPhase<T>& phase, u32 slot, u32 index) {
    const State<T>& state = phase.state;
    const BodySim<T>& sim = state.sims[slot];
    const Collider<T>& collider = state.geometry.colliders[index];
    if (is_consumed(collider) || is_consumed(sim) || sim.is(sim_asleep) ||
        !collides(state.sim_filter(slot), state.collider_filter(index)))
        return;
    const T now = sim.clock;
    const auto rule = [&](const Approach<T>& touch, const SweptCapsule<T>& wall) {
        return rule_on_wall_touch(phase, slot, index, touch, wall);
    };

    const SweptCapsule<T> wall = collider.capsule.moves() ? collider.capsule.after(now) : collider.capsule;
    std::optional<Approach<T>> touch = approach_capsule(sim.trajectory(), sim.radius, wall, phase.step.dt - now, rule);
    if (surface_of(sim, collider).projectile) [[unlikely]] {
        const std::optional<Approach<T>> at_once = projectile_touch_now(wall.separation(sim.position, sim.radius),
                                                                        sim.velocity - wall.velocity_at(sim.position),
                                                                        mul(tuning::touch_tolerance<T>, sim.radius));
        if (at_once && rule(*at_once, wall) == Ruling::impact) touch = at_once;
    }
    if (touch)
        phase.schedule(now, {slot, index, sim.segment, 0, touch->separation.normal, touch->delay, ToiKind::wall,
                             touch->delay > 0});
}

/// Lists in `work.neighbours` the sims that may meet a sim's trajectory. If the slice is short of pair tests, it lists
/// only a few.
template <Scalar T>
CAROM_INLINE void list_neighbours(ImpactPhase<T>& phase, u32 slot, const Capsule<T>& region, FilterBits wanted) {
    const State<T>& state = phase.state;
    const BodySim<T>& sim = state.sims[slot];
    Buffer<u32>& neighbours = phase.work.neighbours;
    // In a clump, undoing overlap leaves every sim uncovered, though none is really moving. A few neighbours are enough
    // for those.
    const bool idles_in_clump = state.pair_status.missing_pairs &&
                                length_squared((sim.velocity + true_velocity_offset(phase, slot)) * phase.step.dt) <
                                    square(mul(sim.radius, tuning::clump_idle_travel<T>));
    if (phase.budget.has_pair_tests() && !idles_in_clump) [[likely]] {
        state.sim_proxies.collect(QueryVolume<T>(region, wanted), neighbours);
        return;
    }
    neighbours.clear();
    const bool whole = state.sim_proxies.search(QueryVolume<T>(region, wanted), [&](u32 other) {
        neighbours.push_back(other);
        return neighbours.size() < tuning::most_hurried_neighbours;
    });
    if (!whole && !idles_in_clump) ++phase.result.over_budget;
}

/// Searches the broadphase for the impacts of a sim whose listed pairs do not cover its trajectory. It skips the sim
/// `except`.
template <Scalar T> CAROM_NOINLINE void find_impacts_around(ImpactPhase<T>& phase, u32 slot, u32 except) {
    const State<T>& state = phase.state;
    const BodySim<T>& sim = state.sims[slot];
    const Capsule<T> path = sim.trajectory().swept(sim.radius, phase.step.dt - sim.clock);
    const FilterBits wanted = solid_bits(state.features.shared_bits != 0 ? ~0U : state.sim_filter(slot).struck());
    if ((wanted & state.features.solid_categories) != 0) {
        list_neighbours(phase, slot, path.widened(state.pair_status.query_margin), wanted);
        find_ball_impacts(phase, slot, except, phase.work.neighbours);
    }
    state.solid_colliders.search_inline(QueryVolume<T>(path, wanted), [&](u32 collider) {
        phase.budget.spend_pair_tests(1);
        find_wall_impact(phase, slot, collider);
        return true;
    });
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
/// stays clear of its wall, or that rests on it within `max_penetration`.
template <Scalar T>
CAROM_NOINLINE void find_listed_wall_impacts(ImpactPhase<T>& phase, std::span<const PairClasses> classes) {
    const State<T>& state = phase.state;
    for (u32 nth = 0; nth < classes.size(); ++nth) {
        const Batch<T>& batch = state.wall_pairs.awake_batch(nth);
        const WallReach<T> reach(state, batch, phase.step.dt);
        const LaneMask<T> shallow = (reach.travel <= reach.radius * tuning::resting_travel<T>)&(
            reach.gap > reach.radius * (tuning::penetration_margin<T> - tuning::max_penetration<T>));
        const u32 rests = shallow.bits() & classes[nth].solver & ~reach.turning;
        for (const u32 lane : EachBit{batch.template live_lanes<PairKind::wall>() & ~(reach.clear | rests)})
            find_wall_impact(phase, batch.a[lane], batch.b[lane]);
    }
}

} // namespace carom::detail::inline CAROM_ABI
