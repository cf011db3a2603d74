// What the solver leaves for the later phases.
//
// A sim that felt a constraint is constrained. Its trajectory for the slice is the chord, the straight line to where
// the solver left it, flown at a constant speed. That speed is a mean, and includes the undoing of overlap, so it is
// not the sim's true velocity. The true one is kept here until the slice ends. Every other sim keeps the exact parabola
// of the plan.
#pragma once

#include <carom/detail/step/solver/bodies.hpp>

namespace carom::detail::inline CAROM_ABI {

struct GroupLanes {
    u32 group, lanes;
};

template <Scalar T> struct SolvedTier {
    SoftStep<T> soft;
    T jolt_distance; // radii
    u32 members_end; // in `Solved::members`, where they follow those of the tier before
};

/// A sim that touches nothing but a finely cut curve, as the slice began. See curve_energy.hpp.
template <Scalar T> struct CurveRider {
    u32 slot;
    Vec2<T> acceleration;
    T twice_energy; // kinetic, over its mass
};

/// The bodies as the last substep of each one's tier left them.
template <Scalar T> struct Solved {
    SolverBodies<T> bodies;
    std::span<const SolvedTier<T>> tiers;
    std::span<const GroupLanes> members;
    const u8* lanes; // by group: the members of any tier
    std::span<const CurveRider<T>> curve_riders;
    u32 most_substeps;
};

template <Scalar T> struct TrueMotion {
    Vec2<T> end_velocity;  // at the end of the slice
    Vec2<T> steady_change; // of velocity over the slice, as on a slope; it leaves out a jolt, whose time is not known
};

/// By default the slice was free flight, and no sim is constrained.
template <Scalar T> struct Solution {
    u8* constrained = nullptr;        // by group: lanes
    TrueMotion<T>* motions = nullptr; // by slot; set for the constrained sims
    T* spin_changes = nullptr; // likewise: the steady change of spin, all of which the sim has been given already
    std::span<const u32> uncovered{}; // slots of those whose chords are too far from the plan for their listed pairs

    [[nodiscard]] CAROM_INLINE u32 constrained_lanes(u32 group) const {
        return constrained != nullptr ? constrained[group] : 0;
    }
    [[nodiscard]] CAROM_INLINE bool is_constrained(u32 slot) const {
        return has_lane(constrained_lanes(slot / width), slot % width);
    }

    /// Keeps a free sim's true motion apart from its trajectory, for the rest of the slice.
    void constrain(u32 slot, const TrueMotion<T>& motion) {
        CAROM_ASSERT(!is_constrained(slot), "the sim is constrained already");
        constrained[slot / width] |= static_cast<u8>(1U << (slot % width));
        motions[slot] = motion;
        spin_changes[slot] = 0;
    }

    /// After an impact has put a constrained sim on a parabola again.
    void release(u32 slot) {
        CAROM_ASSERT(is_constrained(slot), "the sim is free already");
        constrained[slot / width] ^= static_cast<u8>(1U << (slot % width));
    }

    [[nodiscard]] CAROM_INLINE Vec2<T> steady_acceleration(const StepContext<T>& step, u32 slot) const {
        CAROM_ASSERT(is_constrained(slot), "a free sim's acceleration is its own");
        return motions[slot].steady_change * step.inverse_dt;
    }

    /// The true velocity of a constrained sim, `time` seconds into the slice.
    [[nodiscard]] CAROM_INLINE Vec2<T> true_velocity(const StepContext<T>& step, u32 slot, T time) const {
        return motions[slot].end_velocity - steady_acceleration(step, slot) * (step.dt - time);
    }

    static_assert(offsetof(TrueMotion<T>, end_velocity) == place_in_record<T>(0, 0) &&
                  offsetof(TrueMotion<T>, steady_change) == place_in_record<T>(0, 2) &&
                  sizeof(TrueMotion<T>) == place_in_record<T>(1, 0));

    [[nodiscard]] CAROM_INLINE WideVec<T> end_velocities(u32 group) const {
        const auto [x, y, change_x, change_y] = gather_group<T>(motions, group).load();
        return {x, y};
    }

    /// Writes the `chosen` lanes of a group. The others are kept only if an earlier tier has constrained any of them.
    CAROM_INLINE void store_motions(u32 group, const LaneMask<T>& chosen, WideVec<T> end_velocity,
                                    WideVec<T> steady_change, Wide<T> spin_change) {
        const Gather<T> records = gather_group<T>(motions, group);
        if (constrained[group] != 0) [[unlikely]] {
            const auto [x, y, change_x, change_y] = records.load();
            end_velocity = select(chosen, end_velocity, WideVec<T>{x, y});
            steady_change = select(chosen, steady_change, WideVec<T>{change_x, change_y});
            spin_change = select(chosen, spin_change, Wide<T>::load(spin_changes + group * width));
        }
        records.store({end_velocity.x, end_velocity.y, steady_change.x, steady_change.y});
        spin_change.store(spin_changes + group * width);
        constrained[group] |= static_cast<u8>(chosen.bits());
    }
};

} // namespace carom::detail::inline CAROM_ABI
