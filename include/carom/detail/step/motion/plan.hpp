// Gives every awake sim the parabola that it would fly if it met nothing.
#pragma once

#include <carom/detail/step/motion/common_damping.hpp>
#include <carom/detail/step/pairs/fat_bounds.hpp>
#include <carom/detail/step/passes.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> struct PlanWorkspace {
    CommonDamping<T> damping;
    Buffer<u8> escaped_lanes, stopping_lanes; // by position in the awake groups
    Buffer<u32> stopping;
};

template <Scalar T> struct Plan {
    SimSelection escaped; // the sims whose parabolas leave their fat bounds; it lasts only until the pairs are updated
    std::span<const u32> stopping; // the bodies that table friction will stop; not slots, which a rebuild may change
    const CommonDamping<T>& damping;
    T damping_sag = 0; // a length: how far damping and table friction can bend any pair's path
};

// One sim at a time, for a sim that wakes or has an impact.

/// The defaults if no sim has anything else, which spares the look-up.
template <Scalar T> CAROM_INLINE Traits<T> flight_traits(const State<T>& state, u32 slot) {
    return state.flies_plainly() ? Traits<T>{} : state.traits[state.sims.bodies[slot]];
}

/// The acceleration that gravity and forces give a dynamic sim.
template <Scalar T>
CAROM_INLINE Vec2<T> free_pull(const State<T>& state, const BodySim<T>& sim, const Traits<T>& traits) {
    return state.flies_plainly() ? state.settings.gravity : state.pull_on(traits, sim.inverse_mass);
}

/// Sets the parabola that a dynamic sim flies for the next `span` seconds, from its true velocity.
template <Scalar T>
CAROM_INLINE void plan_segment(const State<T>& state, BodySim<T>& sim, Vec2<T> velocity, Vec2<T> pull,
                               const Traits<T>& traits, T span) {
    sim.velocity = velocity;
    sim.acceleration = pull;
    if (!state.flies_plainly())
        plan_flight<T>(sim.velocity, sim.acceleration, pull, traits.linear_damping, traits.deceleration, span);
}

// All the awake sims, eight at a time.

template <Scalar T>
CAROM_INLINE void choose_common_damping(const State<T>& state, const SimGroups& awake, T dt,
                                        CommonDamping<T>& damping) {
    if (awake.empty()) return;
    const u32 first_awake = awake[0] * width + lowest_bit(state.sims.awake_lanes[awake[0]]);
    damping.choose(state.traits[state.sims.bodies[first_awake]].linear_damping, dt);
}

/// Sets the velocity and the acceleration of the dynamic lanes' parabolas.
template <Scalar T>
CAROM_INLINE void plan_damped(MotionLanes<T>& motion, WideVec<T>& acceleration, const WideVec<T> pull,
                              const FlightLanes<T>& flight, const DampingFit<Wide<T>>& fit, T dt) {
    const LaneMask<T> dynamic = motion.dynamic();
    WideVec<T> velocity = motion.velocity;
    plan_flight<T>(velocity, acceleration, pull, keep(dynamic, flight.linear_damping),
                   keep(dynamic, flight.deceleration), Wide<T>(dt), fit);
    motion.velocity = select(dynamic, velocity, motion.velocity);
}

/// Keeps where the step began, for interpolation.
template <Scalar T> CAROM_INLINE void note_start(BodySims<T>& sims, u32 group, const WideVec<T>& position) {
    position.x.store(&sims.start_x[group * width]);
    position.y.store(&sims.start_y[group * width]);
    Wide<T>::load(&sims.angles[group * width]).store(&sims.start_angles[group * width]);
}

/// Plans the awake groups from `begin` to `end`. If `Plain`, gravity alone moves every sim. Returns, for each lane, the
/// largest acceleration that damping and table friction gave.
template <bool Plain, Scalar T>
CAROM_INLINE Wide<T> plan_groups(const StepContext<T>& step, State<T>& state, const SimGroups& awake,
                                 PlanWorkspace<T>& work, u32 begin, u32 end) {
    BodySims<T>& sims = state.sims;
    const T dt = step.dt;
    const WideVec<T> gravity = state.settings.gravity;
    const Wide<T> gravity_dv = mul(length(state.settings.gravity), dt);
    const bool any_force = !state.registry.lists[forced_list].empty();
    Wide<T> strongest_braking = T(0);

    for (u32 nth = begin; nth < end; ++nth) {
        const u32 group = awake[nth];
        const u32 first = group * width;
        sims.prefetch_beyond(group);
        const SimLanes<T> lanes(sims, group);
        const ShapeLanes<T> shape = lanes.shape();
        MotionLanes<T> motion = lanes.motion();
        const LaneMask<T> dynamic = motion.dynamic();
        const WideVec<T>& velocity = motion.velocity;
        WideVec<T> acceleration = keep(dynamic, gravity);
        Wide<T> external_dv = keep(dynamic, gravity_dv);

        if constexpr (!Plain) {
            const TraitLanes<T> traits(state.traits, sims, group);
            const FlightLanes<T> flight = traits.flight();
            WideVec<T> pull = acceleration * flight.gravity_scale;
            if (any_force) pull = pull + traits.force() * motion.inverse_mass;
            plan_damped(motion, acceleration, pull, flight, work.damping.fit(dynamic, flight.linear_damping, dt), dt);
            lanes.store(motion);
            external_dv = length(pull) * dt;
            strongest_braking = greater(taxicab(acceleration - pull), strongest_braking);

            // Table friction stops a sim whose velocity would turn round: v . (v + a dt) <= 0.
            u32 stops = (dynamic & (flight.deceleration > T(0))).bits();
            if (stops != 0) {
                const Wide<T> speed2 = length_squared(velocity);
                stops &= ((speed2 > T(0)) & (speed2 + dot(velocity, acceleration) * dt <= T(0))).bits();
            }
            work.stopping_lanes[nth] = static_cast<u8>(stops);
        }

        T each_dv[width];
        external_dv.store(each_dv);
        BodySim<T>* const group_sims = &sims[first];
        CAROM_UNROLL
        for (u32 lane = 0; lane < width; ++lane) group_sims[lane].external_dv = each_dv[lane];
        lanes.start_first_segment(acceleration);
        if (step.first_slice) note_start(sims, group, shape.position);

        const WideVec<T> travel = (velocity + acceleration * half(dt)) * dt;
        const Wide<T> bulge = taxicab(acceleration) * mul(square(dt), parabola_bulge<T>);
        const u32 escaped = lanes_escaping(sims, group, shape.position, travel, shape.radius + bulge);
        work.escaped_lanes[nth] = static_cast<u8>(escaped & sims.awake_lanes[group]);
    }
    return strongest_braking;
}

/// The solver must not see table friction turn a sim round, so the sim is planned to stop evenly, just as the slice
/// ends. If the solver leaves it free, the impacts plan it again and stop it at the true time.
template <Scalar T> void ease_to_a_stop(const StepContext<T>& step, State<T>& state, u32 slot) {
    BodySim<T>& sim = state.sims[slot];
    const Vec2<T> heading = normalized(sim.velocity);
    const T excess = -dot(sim.velocity * step.inverse_dt + sim.acceleration, heading);
    const T deceleration = state.traits[state.sims.bodies[slot]].deceleration;
    sim.acceleration += heading * lesser(excess, mul(deceleration, tuning::most_stop_easing<T>));
}

template <Scalar T>
CAROM_NOINLINE Plan<T> plan_trajectories(const StepContext<T>& step, State<T>& state, const SimGroups& awake,
                                         PlanWorkspace<T>& work) {
    work.escaped_lanes.resize(awake.size());
    const SimSelection escaped{awake, work.escaped_lanes};
    if (state.flies_plainly()) {
        in_chunks(step.executor, awake.size(),
                  [&](u32 begin, u32 end, u32) { plan_groups<true>(step, state, awake, work, begin, end); });
        return {escaped, {}, work.damping};
    }

    choose_common_damping(state, awake, step.dt, work.damping);
    work.stopping_lanes.resize(awake.size());
    T strongest_braking[tuning::most_chunks];
    in_chunks(step.executor, awake.size(), [&](u32 begin, u32 end, u32 chunk) {
        strongest_braking[chunk] = largest_lane(plan_groups<false>(step, state, awake, work, begin, end));
    });
    T damping_sag = 0;
    for (u32 chunk = 0; chunk < chunk_count(step.executor, awake.size()); ++chunk)
        damping_sag = greater(mul(strongest_braking[chunk], square(step.dt)), damping_sag);

    work.stopping.clear();
    SimSelection{awake, work.stopping_lanes}.each([&](u32 slot) {
        ease_to_a_stop(step, state, slot);
        work.stopping.push_back(state.sims.bodies[slot]);
    });
    return {escaped, work.stopping.view(), work.damping, damping_sag};
}

} // namespace carom::detail::inline CAROM_ABI
