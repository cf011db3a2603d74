// Keeps each sim's proxy in the broadphase round the path that it is on, so that the searches of others find it.
//
// As a rule the proxy only grows. But a very fast sim in a crowd will hit something long before its path ends, and a
// proxy round all of that path would turn up in every search. So such a sim roams: its proxy and its own search cover
// one stretch of the path, and at the end of that it looks again. Each stretch is as long as all those before it.
//
// No impact is lost. Until two sims touch, each has searched a stretch that reaches that instant. Whichever did so
// later found the other's proxy.
#pragma once

#include <carom/detail/step/impacts/segments.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A part of a sim's present segment.
template <Scalar T> struct Stretch {
    Capsule<T> region;
    T end;    // seconds into the segment
    T margin; // seconds by which a search must look past that, since times are rounded
};

/// True if a sim with this path is to roam.
template <Scalar T> CAROM_INLINE bool is_long(const State<T>& state, const BodySim<T>& sim, const Capsule<T>& path) {
    const T travel = taxicab(path.b - path.a);
    return travel > mul(sim.radius, tuning::fast_sim_travel<T>) && state.lets_sims_roam() &&
           travel > state.stretch_length(sim.radius) && !sim.is(sim_riding | sim_in_rig);
}

/// The stretch of a long path that starts `from` seconds into the segment.
template <Scalar T> CAROM_NOINLINE Stretch<T> stretch_of(const ImpactPhase<T>& phase, u32 slot, T from) {
    const BodySim<T>& sim = phase.state.sims[slot];
    const T whole = segment_span(phase, slot);
    const T share = phase.state.stretch_length(sim.radius) / length(sim.trajectory().position_at(whole) - sim.position);
    const T span = greater(from, mul(whole, greater(share, tuning::least_stretch_share<T>)));
    const T end = lesser(from + span, whole);
    const T margin = mul(phase.step.dt, tuning::rounding_error<T>);
    return {sim.trajectory().from(from).swept(sim.radius, end - from + margin), end, margin};
}

/// Once the slice has used up its pair tests, a roaming sim searches no more, and so passes through others.
template <Scalar T> CAROM_NOINLINE void cover_stretch(ImpactPhase<T>& phase, u32 slot, const Stretch<T>& stretch) {
    State<T>& state = phase.state;
    if (!state.sims[slot].is(sim_roams)) phase.work.roamers.push_back(slot);
    state.sims[slot].flags |= sim_roams;
    if (!phase.budget.has_pair_tests()) return;
    phase.budget.spend_pair_tests(tuning::stretch_tests);
    const Capsule<T>& region = stretch.region;
    state.sim_proxies.put(slot, region.disc(), region.box(), state.sim_filter(slot).bits(), region.slab());
    state.sim_proxies.settle();
}

template <Scalar T> CAROM_INLINE void cover_region(State<T>& state, u32 slot, const Capsule<T>& region) {
    if (!state.sim_proxies.covers(slot, region, state.pair_status.query_margin))
        state.sim_proxies.grow(slot, region, state.sim_filter(slot).bits());
}

/// Makes sure that the broadphase finds a sim all along its present segment, or along the first stretch of it. The sim
/// must then search for its impacts.
template <Scalar T> CAROM_INLINE void cover_trajectory(ImpactPhase<T>& phase, u32 slot) {
    const BodySim<T>& sim = phase.state.sims[slot];
    const Capsule<T> path = sim.trajectory().swept(sim.radius, segment_span(phase, slot));
    if (is_long(phase.state, sim, path)) [[unlikely]]
        return cover_stretch(phase, slot, stretch_of(phase, slot, T(0)));
    cover_region(phase.state, slot, path);
}

/// After the last impact. The pair lists need each proxy to hold its fat bounds, and sensors need its whole path.
template <Scalar T> CAROM_NOINLINE void restore_proxies(const ImpactPhase<T>& phase) {
    State<T>& state = phase.state;
    for (const u32 slot : phase.work.roamers) {
        BodySim<T>& sim = state.sims[slot];
        sim.flags &= ~u32{sim_roams};
        Box<T> box = state.sims.fat_bounds[slot].box();
        box.include(sim.trajectory().swept(sim.radius, phase.step.dt - sim.clock).box());
        T end = sim.clock;
        if (phase.step.has_sensors)
            phase.work.paths.each_finished(slot, sim, [&](const FinishedSegment<T>& segment) {
                box.include(segment.trajectory.swept(sim.radius, end - segment.start).box());
                end = segment.start;
            });
        state.sim_proxies.put(slot, capsule_around(box).disc(), box, state.sim_filter(slot).bits());
    }
    state.sim_proxies.settle();
}

} // namespace carom::detail::inline CAROM_ABI
