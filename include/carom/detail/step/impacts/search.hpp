// Finds the next time of impact of a pair along the present trajectories, and queues it. rulings.hpp says which touches
// count.
#pragma once

#include <carom/detail/step/impacts/rulings.hpp>
#include <carom/detail/step/impacts/stretches.hpp>
#include <carom/detail/step/narrow/classify.hpp>
#include <carom/detail/step/pairs/fat_bounds.hpp>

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

/// A sim that is searching for the others that it will hit, but for `except`.
struct Seeker {
    u32 slot, except;
};

/// One or two sims against `others`, for `span` seconds from `now`. It overwrites the spare elements past the end
/// of `others`.
template <Scalar T>
CAROM_INLINE void find_ball_impacts(ImpactPhase<T>& phase, std::span<const Seeker> seekers, Buffer<u32>& others, T now,
                                    T span) {
    if (others.empty()) return;
    const BodySims<T>& sims = phase.state.sims;
    Wide<u32>(seekers[0].slot).store(others.end()); // fills up the last eight with lanes that are skipped
    phase.budget.spend_pair_tests(others.size() - 1);
    for (u32 first = 0; first < others.size(); first += width) {
        const Wide<u32> eight = Wide<u32>::load(&others[first]);
        u32 wanted[2] = {};
        for (u32 nth = 0; nth < seekers.size(); ++nth)
            wanted[nth] = first_lanes(others.size() - first) &
                          ~(equal_bits(eight, seekers[nth].slot) | equal_bits(eight, seekers[nth].except));
        if ((wanted[0] | wanted[1]) == 0) continue;
        const SimLanes<T> lanes(sims, &others[first]);
        const ShapeLanes<T> shape = lanes.shape();
        const SegmentLanes<T> segment = lanes.segment();
        const Wide<T> elapsed = Wide<T>(now) - segment.clock;
        const WideVec<T> gained = segment.acceleration * elapsed;
        const WideVec<T> first_velocity = lanes.motion().velocity;
        const WideVec<T> position = shape.position + (first_velocity + gained * T(0.5)) * elapsed;
        const WideVec<T> velocity = first_velocity + gained;
        u32 close = 0; // eight bits for each seeker
        for (u32 nth = 0; nth < seekers.size(); ++nth) {
            const u32 slot = seekers[nth].slot;
            const Trajectory<T> own = sims[slot].trajectory_from(now);
            const LaneMask<T> touches =
                may_touch(position - own.position, velocity - own.velocity, segment.acceleration - own.acceleration,
                          shape.radius + sims[slot].radius, span);
            close |= (touches.bits() & wanted[nth]) << nth * width;
        }
        for (const u32 bit : EachBit{close})
            find_ball_impact(phase, seekers[bit / width].slot, others[first + bit % width], now);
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

enum class Walls { all, static_only, one_way_only };

template <Scalar T> CAROM_INLINE bool is_among(Walls which, const Collider<T>& collider) {
    return which == Walls::all ||
           (which == Walls::static_only ? !collider.wall.face_moves() : collider.is(collider_one_way));
}

/// A sim against the colliders along its `path`, which is that of the next `span` seconds. Returns true if it will hit
/// one sooner than that.
template <Scalar T>
CAROM_NOINLINE bool find_wall_impacts_around(ImpactPhase<T>& phase, u32 slot, const Capsule<T>& path, T span,
                                             Walls which) {
    const State<T>& state = phase.state;
    T horizon = span;
    state.solid_colliders.search_inline(QueryVolume<T>(path, state.struck_bits(slot)), [&](u32 collider) {
        phase.budget.spend_pair_tests(1);
        const Collider<T>& found = state.geometry.colliders[collider];
        if (is_among(which, found) && !found.wall.misses(path, phase.step.dt) &&
            state.sim_collides_with(slot, collider))
            horizon = find_wall_impact(phase, slot, collider, horizon);
        return true;
    });
    return horizon < span;
}

/// A sim that is following a curve will meet its next corner soon, so a short search spares it the rest of its path.
template <Scalar T> CAROM_NOINLINE bool find_next_corner(ImpactPhase<T>& phase, u32 slot) {
    const BodySim<T>& sim = phase.state.sims[slot];
    const T span = mul(tuning::corner_foresight<T>, sim.clock) / static_cast<T>(sim.glances());
    return span < half(phase.step.dt - sim.clock) &&
           find_wall_impacts_around(phase, slot, sim.trajectory().swept(sim.radius, span), span, Walls::all);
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

/// The seekers against the sims that are found in a region, which holds their paths from `now` on.
template <Scalar T>
CAROM_NOINLINE void find_ball_impacts_in(ImpactPhase<T>& phase, std::span<const Seeker> seekers,
                                         const Capsule<T>& region, T now, T span) {
    const State<T>& state = phase.state;
    const FilterBits wanted = state.struck_bits(seekers.front().slot) | state.struck_bits(seekers.back().slot);
    if ((wanted & state.features.solid_categories) == 0) return;
    list_neighbours(phase, seekers[0].slot, region.widened(state.pair_status.query_margin), wanted);
    find_ball_impacts(phase, seekers, phase.work.neighbours, now, span);
}

/// Searches one stretch of a long path from `now` seconds into the slice, and queues the look at the next.
template <Scalar T>
CAROM_NOINLINE void search_stretch(ImpactPhase<T>& phase, Seeker seeker, const Stretch<T>& stretch, T now) {
    const BodySim<T>& sim = phase.state.sims[seeker.slot];
    if (!phase.budget.has_pair_tests()) {
        ++phase.result.over_budget;
        return;
    }
    find_ball_impacts_in<T>(phase, {&seeker, 1}, stretch.region, now,
                            greater(sim.clock + stretch.end - now, 0) + stretch.margin);
    if (stretch.end < segment_span(phase, seeker.slot))
        phase.schedule(sim.clock, {seeker.slot, seeker.slot, sim.segment, sim.segment, {}, stretch.end, ToiKind::look});
}

template <Scalar T> CAROM_NOINLINE void look_further(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    const Stretch<T> stretch = stretch_of(phase, event.a, event.delay);
    cover_stretch(phase, event.a, stretch);
    search_stretch(phase, {event.a, none}, stretch, time);
}

/// `path` is that of the sim's present segment.
template <Scalar T>
CAROM_INLINE void find_walls_ahead(ImpactPhase<T>& phase, u32 slot, const Capsule<T>& path, Walls which) {
    const BodySim<T>& sim = phase.state.sims[slot];
    if (sim.glances() > 0 && !sim.is(sim_riding | sim_in_rig) && which == Walls::all && find_next_corner(phase, slot))
        return;
    find_wall_impacts_around(phase, slot, path, segment_span(phase, slot), which);
}

/// Searches the broadphase for the impacts of a sim whose listed pairs do not cover its trajectory. It skips the sim
/// `except`.
template <Scalar T>
CAROM_NOINLINE void find_impacts_around(ImpactPhase<T>& phase, u32 slot, u32 except, Walls which = Walls::all) {
    const BodySim<T>& sim = phase.state.sims[slot];
    const Capsule<T> path = sim.trajectory().swept(sim.radius, segment_span(phase, slot));
    const Seeker seeker{slot, except};
    if (is_long(phase.state, sim, path)) [[unlikely]] {
        search_stretch(phase, seeker, stretch_of(phase, slot, T(0)), sim.clock);
    } else {
        find_ball_impacts_in<T>(phase, {&seeker, 1}, path, sim.clock, phase.step.dt - sim.clock);
    }
    find_walls_ahead(phase, slot, path, which);
}

/// The same for two free sims that have just hit each other. If their paths are short and alike, they have nearly the
/// same neighbours, and one search serves both.
template <Scalar T> CAROM_INLINE void find_impacts_around_both(ImpactPhase<T>& phase, Seeker first, Seeker second) {
    const BodySim<T>& a = phase.state.sims[first.slot];
    const BodySim<T>& b = phase.state.sims[second.slot];
    const T span = phase.step.dt - a.clock;
    const Capsule<T> a_path = a.trajectory().swept(a.radius, span);
    const Capsule<T> b_path = b.trajectory().swept(b.radius, span);
    const auto reach = [](const Capsule<T>& path) { return path.radius + half(taxicab(path.b - path.a)); };
    const Capsule<T> both{(a_path.a + a_path.b) * T(0.5), (b_path.a + b_path.b) * T(0.5),
                          greater(reach(a_path), reach(b_path))};
    if (!(both.radius <= mul(tuning::shared_search_reach<T>, lesser(a.radius, b.radius)))) {
        find_impacts_around(phase, first.slot, first.except);
        return find_impacts_around(phase, second.slot, second.except);
    }
    const bool has_walls =
        !phase.state.solid_colliders.search_inline(QueryVolume<T>(both, solid_bits(~0U)), [&](u32 collider) {
            return phase.state.geometry.colliders[collider].wall.misses(both, phase.step.dt);
        });
    const Seeker seekers[] = {first, second};
    find_ball_impacts_in<T>(phase, seekers, both, a.clock, span);
    if (!has_walls) return;
    find_walls_ahead(phase, first.slot, a_path, Walls::all);
    find_walls_ahead(phase, second.slot, b_path, Walls::all);
}

/// A chord may stray a little from its fat bounds, and so into a wall that it is not listed with. A solid one pushes
/// the sim out in the next slice, but a one-way line must see it come.
template <Scalar T> CAROM_NOINLINE void find_stray_wall_impacts(ImpactPhase<T>& phase) {
    const BodySims<T>& sims = phase.state.sims;
    const T dt = phase.step.dt;
    for (u32 group = 0; group < sims.groups(); ++group) {
        const u32 constrained = phase.solution.constrained_lanes(group);
        if (constrained == 0) continue;
        const SimLanes<T> lanes(sims, group);
        const ShapeLanes<T> shape = lanes.shape();
        const u32 strays = lanes_escaping(sims, group, shape.position, lanes.motion().velocity * dt, shape.radius);
        for (const u32 lane : EachBit{constrained & strays}) {
            const u32 slot = group * width + lane;
            find_wall_impacts_around(phase, slot, sims[slot].trajectory().swept(sims[slot].radius, dt), dt,
                                     Walls::one_way_only);
        }
    }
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
