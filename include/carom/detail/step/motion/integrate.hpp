// Flies every awake sim along the last segment of its trajectory, to the end of the slice.
#pragma once

#include <carom/detail/edit/bodies.hpp>
#include <carom/detail/step/motion/common_damping.hpp>
#include <carom/detail/step/passes.hpp>
#include <carom/detail/step/solver/solution.hpp>
#include <carom/detail/store/sim_lanes.hpp>

namespace carom::detail::inline CAROM_ABI {

struct IntegrateWorkspace {
    Buffer<u8> out_of_range_lanes; // by position in the awake groups
};

template <Scalar T> struct Turning { Wide<T> angle, spin; };

/// A spin w under damping d and an angular deceleration b, for t seconds or until b alone would have stopped it. In the
/// terms of Decay,
///
///     |w'| = |w| left - b t mean,   and   |angle| = |w| t mean - b t^2 second.
template <Scalar T>
CAROM_NOINLINE Turning<T> brake_spin(const Wide<T>& spin, const Wide<T>& damping, const Wide<T>& deceleration, T dt) {
    const Wide<T> size = magnitude(spin);
    const LaneMask<T> goes_on = deceleration * dt <= size;
    const Wide<T> time = select(goes_on, Wide<T>(dt), size / greater(deceleration, Limits<T>::tiny));
    const Decay<Wide<T>> decayed = decay<T>(damping * time);
    const Wide<T> lost = deceleration * time;
    const Wide<T> sign = select(spin < T(0), Wide<T>(-1), T(1));
    const Wide<T> left = greater(size * decayed.left - lost * decayed.mean, T(0));
    return {sign * time * greater(size * decayed.mean - lost * decayed.second, T(0)),
            keep(goes_on & (square(spin) > Limits<T>::tiny), sign * left)};
}

/// How a group turns in a slice. The solver has braked the spin of the constrained sims already.
template <Scalar T>
CAROM_INLINE Turning<T> braked_turning(const State<T>& state, const Solution<T>& solution, u32 group,
                                       const MotionLanes<T>& motion, const FlightLanes<T>& flight, T dt) {
    Wide<T> deceleration = T(0);
    if (state.features.spin_braked > 0)
        deceleration = keep(without(motion.dynamic(), LaneMask<T>::from_bits(solution.constrained_lanes(group))),
                            TraitLanes<T>::angular_deceleration(state.traits, state.sims, group));
    if (!any(flight.angular_damping + deceleration > T(0))) return {motion.spin * dt, motion.spin};
    return brake_spin(motion.spin, keep(motion.dynamic(), flight.angular_damping), deceleration, dt);
}

/// Returns the lanes that would leave the range of coordinates or speeds. Those keep their positions.
template <bool Damped, Scalar T>
CAROM_INLINE u32 integrate_group(State<T>& state, const CommonDamping<T>& damping, const Solution<T>& solution,
                                 u32 group, T dt) {
    BodySims<T>& sims = state.sims;
    sims.prefetch_beyond(group);
    const SimLanes<T> lanes(sims, group);
    const ShapeLanes<T> shape = lanes.shape();
    const MotionLanes<T> motion = lanes.motion();
    const SegmentLanes<T> segment = lanes.segment();
    const Wide<T> span = Wide<T>(dt) - segment.clock;
    const WideVec<T> position = shape.position + (motion.velocity + segment.acceleration * (span * T(0.5))) * span;

    // With damping the parabola ends at the true place, and a gain on its acceleration gives the true velocity.
    Wide<T> gained_span = span;
    Turning<T> turning{motion.spin * dt, motion.spin};
    if constexpr (Damped) {
        const FlightLanes<T> flight = TraitLanes<T>(state.traits, sims, group).flight();
        gained_span = span * damping.fit(motion.dynamic(), flight.linear_damping, span).gain;
        turning = braked_turning(state, solution, group, motion, flight, dt);
    }
    WideVec<T> velocity = motion.velocity + segment.acceleration * gained_span;
    if (const u32 constrained = solution.constrained_lanes(group); constrained != 0)
        velocity = select(LaneMask<T>::from_bits(constrained), solution.end_velocities(group), velocity);

    const auto fits = [](const Wide<T>& value) CAROM_INLINE_LAMBDA { return magnitude(value) <= Limits<T>::range; };
    const LaneMask<T> in_range =
        fits(position.x) & fits(position.y) & fits(velocity.x) & fits(velocity.y) & fits(motion.spin);
    lanes.store(ShapeLanes<T>{select(in_range, position, shape.position), shape.radius, shape.friction});
    lanes.store(MotionLanes<T>{velocity, turning.spin, motion.inverse_mass});
    T* const angles = &sims.angles[group * width];
    (Wide<T>::load(angles) + keep(in_range, turning.angle)).store(angles);
    return all_lanes ^ in_range.bits();
}

template <bool Damped, Scalar T>
CAROM_INLINE void integrate_groups(const StepContext<T>& step, State<T>& state, const SimGroups& awake,
                                   const CommonDamping<T>& damping, const Solution<T>& solution,
                                   Buffer<u8>& out_of_range) {
    each_group(step.executor, awake,
               [&state, &damping, solution, dt = step.dt, lanes = out_of_range.data()](u32 group, u32 nth)
                   CAROM_INLINE_LAMBDA {
                       lanes[nth] = static_cast<u8>(integrate_group<Damped>(state, damping, solution, group, dt));
                   });
}

/// Deactivates a body that has drifted out of range, with values that a setter would accept.
template <Scalar T> CAROM_NOINLINE void deactivate_runaway(State<T>& state, u32 body) {
    Pose<T> pose = read_pose(state, state.registry[body]);
    for (T* value : {&pose.position.x, &pose.position.y, &pose.velocity.x, &pose.velocity.y, &pose.angular_velocity})
        *value = within_range(*value);
    if (!is_finite(pose.angle)) pose.angle = 0;
    pose.active = false;
    write_pose(state, body, pose);
}

/// Returns how many sims were deactivated for leaving the range.
template <Scalar T>
CAROM_NOINLINE u32 integrate_sims(const StepContext<T>& step, State<T>& state, const SimGroups& awake,
                                  const CommonDamping<T>& damping, const Solution<T>& solution,
                                  IntegrateWorkspace& work) {
    work.out_of_range_lanes.resize(awake.size());
    if (state.features.damped > 0) {
        integrate_groups<true>(step, state, awake, damping, solution, work.out_of_range_lanes);
    } else {
        integrate_groups<false>(step, state, awake, damping, solution, work.out_of_range_lanes);
    }
    u32 out_of_range = 0;
    SimSelection{awake, work.out_of_range_lanes}.each([&](u32 slot) {
        deactivate_runaway(state, state.sims.bodies[slot]);
        ++out_of_range;
    });
    return out_of_range;
}

} // namespace carom::detail::inline CAROM_ABI
