// The solver's view of the sims, and its passes over them. soft_constraint.hpp has the notation.
#pragma once

#include <carom/detail/core/arena.hpp>
#include <carom/detail/step/passes.hpp>
#include <carom/detail/step/solver/soft_constraint.hpp>
#include <carom/detail/store/sim_lanes.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A velocity, or b times a displacement, with the same for the turning of the rim. The last number lets a constraint
/// read all that it needs of a body in one load.
template <Scalar T> struct SolverMotion {
    Vec2<T> linear;
    T rim;          // the angular part times the radius
    T inverse_mass; // w, which is less than the true one while the sim borrows inertia; 0 in a displacement
};

/// What the constraints have done to a body, other than through its velocity.
template <Scalar T> struct SolverEffects {
    Vec2<T> correction;  // a displacement that undoes overlap, and adds no velocity
    T strongest_impulse; // of any one constraint in any substep; 0 if the body has felt none
    T padding;
};

template <Scalar T> struct SolverMotionLanes {
    WideVec<T> linear;
    Wide<T> rim, inverse_mass;

    static_assert(offsetof(SolverMotion<T>, linear) == place_in_record<T>(0, 0) &&
                  offsetof(SolverMotion<T>, rim) == place_in_record<T>(0, 2) &&
                  offsetof(SolverMotion<T>, inverse_mass) == place_in_record<T>(0, 3) &&
                  sizeof(SolverMotion<T>) == place_in_record<T>(1, 0));

    CAROM_INLINE static SolverMotionLanes load(const Gather<T>& from) {
        const auto [x, y, each_rim, each_inverse_mass] = from.load();
        return {{x, y}, each_rim, each_inverse_mass};
    }
    CAROM_INLINE void store(const Gather<T>& to) const { to.store({linear.x, linear.y, rim, inverse_mass}); }
};

template <Scalar T> struct SolverEffectLanes {
    WideVec<T> correction;
    Wide<T> strongest_impulse;

    static_assert(offsetof(SolverEffects<T>, correction) == place_in_record<T>(0, 0) &&
                  offsetof(SolverEffects<T>, strongest_impulse) == place_in_record<T>(0, 2) &&
                  sizeof(SolverEffects<T>) == place_in_record<T>(1, 0));

    CAROM_INLINE static SolverEffectLanes load(const Gather<T>& from) {
        const auto [x, y, each_impulse, padding] = from.load();
        return {{x, y}, each_impulse};
    }
    CAROM_INLINE void store(const Gather<T>& to) const {
        to.store({correction.x, correction.y, strongest_impulse, T(0)});
    }
};

/// The eight records of one group of slots.
template <Scalar T, class Record> CAROM_INLINE Gather<T> gather_group(const Record* by_slot, u32 group) {
    return {reinterpret_cast<const T*>(by_slot + group * width), sizeof(Record)};
}

/// One sim in a solve, for a constraint that works on one body at a time.
template <Scalar T> class SolverBody {
public:
    SolverBody(SolverMotion<T>& biased_velocity, const SolverMotion<T>& scaled_displacement, SolverEffects<T>& effects)
        : biased_velocity_(biased_velocity), scaled_displacement_(scaled_displacement), effects_(effects) {}

    /// 0 for a sim that is massless or asleep.
    [[nodiscard]] T inverse_mass() const { return biased_velocity_.inverse_mass; }
    /// q.
    [[nodiscard]] Vec2<T> biased_velocity() const { return biased_velocity_.linear; }
    [[nodiscard]] T biased_rim_speed() const { return biased_velocity_.rim; }
    /// v.
    [[nodiscard]] Vec2<T> velocity() const { return biased_velocity_.linear - scaled_displacement_.linear; }
    /// x: how far it has moved since the slice began.
    [[nodiscard]] Vec2<T> displacement(const StepContext<T>& step) const {
        return scaled_displacement_.linear / bias_rate(step.inverse_dt);
    }

    // Whatever these two add is added again in every later substep of the slice. So a constraint keeps its impulse, and
    // applies only the change in it.
    void apply_impulse(Vec2<T> impulse) const { biased_velocity_.linear += impulse * inverse_mass(); }
    void add_rim_speed(T change) const { biased_velocity_.rim += change; }

    /// Tells the body the size of an impulse that it took in one substep, which makes its `contact_dv`. A body that is
    /// never told of one keeps its exact parabola, and all that the solver did to it is discarded.
    void mark_constrained(T impulse) const {
        CAROM_ASSERT(!(impulse < 0), "pass the size of the impulse");

        effects_.strongest_impulse = greater(effects_.strongest_impulse, impulse);
    }

private:
    SolverMotion<T>& biased_velocity_;
    const SolverMotion<T>& scaled_displacement_;
    SolverEffects<T>& effects_;
};

/// The groups of sims that get solver bodies: the awake ones, and any others that a constraint reads.
class SolverGroups {
public:
    template <Scalar T> void reset(const BodySims<T>& sims, const SimGroups& awake) {
        groups_ = awake;
        has_all_ = awake.size() == sims.groups();
        if (!has_all_) listed_ = sims.awake_lanes;
    }

    /// If so, there is no need to `add` anything.
    [[nodiscard]] bool has_all() const { return has_all_; }

    void add(u32 slot) {
        if (has_all_ || listed_[slot / width] != 0) return;
        listed_[slot / width] = all_lanes;
        groups_.push_back(slot / width);
    }

    [[nodiscard]] const SimGroups& list() const { return groups_; }

private:
    SimGroups groups_;
    Buffer<u8> listed_; // by group: not 0 if it is in `groups_`
    bool has_all_ = false;
};

/// All the solver bodies, by slot. Only those of the SolverGroups are set.
template <Scalar T> struct SolverBodies {
    SolverMotion<T>* biased_velocity;     // q
    SolverMotion<T>* scaled_displacement; // b x
    SolverEffects<T>* effects;

    SolverBodies(u32 count, Arena::Scope& memory)
        : biased_velocity(memory.borrow<SolverMotion<T>>(count)),
          scaled_displacement(memory.borrow<SolverMotion<T>>(count)), effects(memory.borrow<SolverEffects<T>>(count)) {}

    SolverBody<T> operator[](u32 slot) const {
        return {biased_velocity[slot], scaled_displacement[slot], effects[slot]};
    }
};

/// The passes below treat every number of a record alike, so they take two whole records at a time, with no transpose.
inline constexpr u32 records_per_wide = width / 4;

/// Starts each body at its sim's velocity plus one substep of its planned acceleration. It also repays borrowed
/// inertia.
template <Scalar T>
CAROM_NOINLINE void begin_bodies(const StepContext<T>& step, BodySims<T>& sims, const SimGroups& groups,
                                 const SolverBodies<T>& bodies, SolverMotion<T>* previous_velocity) {
    each_group(step.executor, groups,
               [&sims, bodies, previous_velocity, h = step.dt / tuning::substeps](u32 group, u32) CAROM_INLINE_LAMBDA {
                   sims.prefetch_beyond(group);
                   const SimLanes<T> lanes(sims, group);
                   const MotionLanes<T> motion = lanes.motion();
                   const LaneMask<T> dynamic = motion.dynamic();
                   T* const stored = &sims.solver_inverse_masses[group * width];
                   const Wide<T> stored_inverse_mass = Wide<T>::load(stored);
                   const Wide<T> inverse_mass = keep(dynamic, stored_inverse_mass);
                   select(dynamic, lesser(motion.inverse_mass, inverse_mass * tuning::inertia_repayment<T>),
                          stored_inverse_mass)
                       .store(stored);

                   // Borrowed inertia must not add weight or force, so the whole planned acceleration shrinks as the
                   // mass grows.
                   const WideVec<T> gained =
                       lanes.segment().acceleration * keep(dynamic, inverse_mass / motion.inverse_mass * h);
                   const Wide<T> rim_speed = motion.spin * lanes.shape().radius;
                   SolverMotionLanes<T>{motion.velocity, rim_speed, inverse_mass}.store(
                       gather_group<T>(previous_velocity, group));
                   SolverMotionLanes<T>{motion.velocity + gained, rim_speed, inverse_mass}.store(
                       gather_group<T>(bodies.biased_velocity, group));
                   for (u32 lane = 0; lane < width; lane += records_per_wide) {
                       Wide<T>(0).store(&bodies.scaled_displacement[group * width + lane].linear.x);
                       Wide<T>(0).store(&bodies.effects[group * width + lane].correction.x);
                   }
               });
}

/// Between two substeps: moves each body, and repeats its last change of velocity. `previous_velocity` holds, by slot,
/// each body's v from before the substep that has just ended.
template <Scalar T>
CAROM_NOINLINE void advance_bodies(const StepContext<T>& step, const SimGroups& groups, const SolverBodies<T>& bodies,
                                   SolverMotion<T>* previous_velocity) {
    // b h for each number of two records. With 0 for the inverse mass w, the equations give w + (w - w) + 0, and so
    // leave it as it is.
    constexpr T bh = tuning::bias_factor<T>;
    constexpr T each_bh[width] = {bh, bh, bh, 0, bh, bh, bh, 0};
    const auto advance = [bodies, previous_velocity, bias_factor = Wide<T>::load(each_bh)](u32 group,
                                                                                           u32) CAROM_INLINE_LAMBDA {
        CAROM_UNROLL
        for (u32 lane = 0; lane < width; lane += records_per_wide) {
            const u32 slot = group * width + lane;
            const Wide<T> old_scaled_displacement = Wide<T>::load(&bodies.scaled_displacement[slot].linear.x);
            const Wide<T> velocity = Wide<T>::load(&bodies.biased_velocity[slot].linear.x) - old_scaled_displacement;
            const Wide<T> scaled_displacement = old_scaled_displacement + velocity * bias_factor;
            const Wide<T> last_change = velocity - Wide<T>::load(&previous_velocity[slot].linear.x);
            (velocity + last_change + scaled_displacement).store(&bodies.biased_velocity[slot].linear.x);
            scaled_displacement.store(&bodies.scaled_displacement[slot].linear.x);
            velocity.store(&previous_velocity[slot].linear.x);
        }
    };
    each_group(step.executor, groups, advance);
}

} // namespace carom::detail::inline CAROM_ABI
