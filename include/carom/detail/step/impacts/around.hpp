// Searches the broadphase round a sim that its listed pairs do not cover, and hands what it finds to search.hpp.
#pragma once

#include <carom/detail/step/impacts/search.hpp>
#include <carom/detail/step/impacts/stretches.hpp>
#include <carom/detail/step/pairs/fat_bounds.hpp>

namespace carom::detail::inline CAROM_ABI {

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

} // namespace carom::detail::inline CAROM_ABI
