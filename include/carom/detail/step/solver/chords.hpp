// Turns the solver bodies into a Solution, and puts the constrained sims on their chords.
#pragma once

#include <carom/detail/step/pairs/fat_bounds.hpp>
#include <carom/detail/step/solver/solution.hpp>

#include <optional>

namespace carom::detail::inline CAROM_ABI {

struct ChordWorkspace {
    Buffer<u8> uncovered_lanes; // by position in the awake groups
    Buffer<u32> uncovered;
};

/// Sets `contact_dv` for the awake sims of a group. A sleeper keeps the one that it will wake with.
template <Scalar T> CAROM_INLINE void store_contact_dv(BodySims<T>& sims, u32 group, const Wide<T>& contact_dv) {
    T each_dv[width];
    contact_dv.store(each_dv);
    BodySim<T>* const group_sims = &sims[group * width];
    if (sims.awake_lanes[group] == all_lanes) {
        CAROM_UNROLL
        for (u32 lane = 0; lane < width; ++lane) group_sims[lane].contact_dv = each_dv[lane];
    } else {
        for (const u32 lane : EachBit{sims.awake_lanes[group]}) group_sims[lane].contact_dv = each_dv[lane];
    }
}

/// Returns the lanes that are left uncovered.
template <Scalar T>
CAROM_INLINE u32 follow_chords(BodySims<T>& sims, const SolverBodies<T>& bodies, Solution<T>& solution, u32 group, T dt,
                               T inverse_dt, T query_margin) {
    constexpr T bh = tuning::bias_factor<T>;
    sims.prefetch_beyond(group);
    const auto biased = SolverMotionLanes<T>::load(gather_group<T>(bodies.biased_velocity, group));
    const auto effects = SolverEffectLanes<T>::load(gather_group<T>(bodies.effects, group));
    const LaneMask<T> constrained = (effects.strongest_impulse > T(0)) & (biased.inverse_mass > T(0));
    // The largest impulse counts, as if it lasted all slice. A body that is hit in the last substep is then in contact
    // as much as one that was hit in the first.
    store_contact_dv(sims, group, effects.strongest_impulse * biased.inverse_mass * T(tuning::substeps));
    solution.constrained[group] = static_cast<u8>(constrained.bits());
    if (!any(constrained)) return 0;

    const SimLanes<T> lanes(sims, group);
    const ShapeLanes<T> shape = lanes.shape();
    const MotionLanes<T> motion = lanes.motion();
    const auto moved = SolverMotionLanes<T>::load(gather_group<T>(bodies.scaled_displacement, group));
    const WideVec<T> end_velocity = biased.linear - moved.linear;
    const WideVec<T> change = end_velocity - motion.velocity;
    const LaneMask<T> steady =
        length_squared(change) <= square(lanes.contact().external_dv * tuning::steady_dv_ratio<T>);
    solution.store_motions(group, end_velocity, keep(steady, change));

    // The chord's velocity is the whole displacement over dt: (b x + b h v) / (b dt), with the last substep's move
    // added. Each substep moves at its final velocity, which under a steady acceleration runs ahead by half a substep,
    // so that is taken off. Last comes the correction of overlap, which is capped.
    const WideVec<T> correction =
        effects.correction *
        lesser(shape.radius * tuning::most_correction<T> / (taxicab(effects.correction) + Limits<T>::tiny), T(1));
    const WideVec<T> chord = (moved.linear + end_velocity * bh) * (1 / (bh * tuning::substeps)) -
                             keep(steady, change * (T(0.5) / tuning::substeps)) + correction * inverse_dt;
    // The angle has no chord: integration turns a sim at its final spin.
    const Wide<T> spin_change = keep(constrained, (biased.rim - moved.rim - motion.spin * shape.radius) / shape.radius);
    const WideVec<T> acceleration = select(constrained, WideVec<T>(Vec2<T>{}), lanes.segment().acceleration);
    lanes.store(
        MotionLanes<T>{select(constrained, chord, motion.velocity), motion.spin + spin_change, motion.inverse_mass});
    lanes.start_first_segment(acceleration);

    // The pairs were listed and classified for the planned path. They do not cover a chord that ends far from where its
    // first velocity led, or that leaves the fat bounds by more than the query margin.
    const u32 jolted =
        (length_squared((chord - motion.velocity) * dt) > square(shape.radius * tuning::jolt_distance<T>)).bits();
    const Wide<T> reach = shape.radius - lesser(shape.radius * tuning::query_margin_share<T>, query_margin);
    return (jolted | lanes_escaping(sims, group, shape.position, chord * dt, reach)) & constrained.bits();
}

/// With no solve, no sim is in lasting contact, and none needs borrowed inertia.
template <Scalar T> void free_all_sims(BodySims<T>& sims, const SimGroups& awake) {
    each_awake(sims, awake, [&](u32 slot) {
        sims[slot].contact_dv = 0;
        sims.solver_inverse_masses[slot] = sims[slot].inverse_mass;
    });
}

/// `bodies` is empty if the solver had nothing to do. The result lives in `memory` and in `work`.
template <Scalar T>
CAROM_NOINLINE Solution<T> apply_solution(const StepContext<T>& step, State<T>& state, const SimGroups& awake,
                                          const std::optional<SolverBodies<T>>& bodies, ChordWorkspace& work,
                                          Arena::Scope& memory) {
    BodySims<T>& sims = state.sims;
    if (!bodies && state.has_contact_dv) free_all_sims(sims, awake);
    state.has_contact_dv = bodies.has_value();
    if (!bodies) return {};

    Solution<T> solution{memory.borrow<u8>(sims.groups()), memory.borrow<TrueMotion<T>>(sims.size())};
    std::memset(solution.constrained, 0, sims.groups());
    work.uncovered_lanes.resize(awake.size());
    const auto follow = [&sims, solved = *bodies, &solution, dt = step.dt, inverse_dt = step.inverse_dt,
                         margin = state.pair_status.query_margin,
                         uncovered = work.uncovered_lanes.data()](u32 group, u32 nth) CAROM_INLINE_LAMBDA {
        uncovered[nth] = static_cast<u8>(follow_chords(sims, solved, solution, group, dt, inverse_dt, margin));
    };
    each_group(step.executor, awake, follow);
    work.uncovered.clear();
    SimSelection{awake, work.uncovered_lanes}.each([&](u32 slot) { work.uncovered.push_back(slot); });
    solution.uncovered = work.uncovered.view();
    return solution;
}

} // namespace carom::detail::inline CAROM_ABI
