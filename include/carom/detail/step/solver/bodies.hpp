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
    T inverse_mass; // w, which `make_heavier` may make less than the true one; 0 in a displacement
};

/// What the constraints have done to a body, other than through its velocity.
template <Scalar T> struct SolverEffects {
    Vec2<T> correction;  // a displacement that undoes overlap, and adds no velocity
    T strongest_impulse; // of any one constraint in any substep; 0 if the body has felt none
    T crowding;          // a weighted count of its contacts, in a firm tier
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
    Wide<T> strongest_impulse, crowding;

    static_assert(offsetof(SolverEffects<T>, correction) == place_in_record<T>(0, 0) &&
                  offsetof(SolverEffects<T>, strongest_impulse) == place_in_record<T>(0, 2) &&
                  offsetof(SolverEffects<T>, crowding) == place_in_record<T>(0, 3) &&
                  sizeof(SolverEffects<T>) == place_in_record<T>(1, 0));

    CAROM_INLINE static SolverEffectLanes load(const Gather<T>& from) {
        const auto [x, y, each_impulse, each_crowding] = from.load();
        return {{x, y}, each_impulse, each_crowding};
    }
    CAROM_INLINE void store(const Gather<T>& to) const {
        to.store({correction.x, correction.y, strongest_impulse, crowding});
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
    [[nodiscard]] Vec2<T> displacement(const SoftStep<T>& soft) const {
        return scaled_displacement_.linear / soft.bias_rate;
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

/// The groups of sims that get solver bodies in one tier.
class SolverGroups {
public:
    void reset(u32 groups) {
        uses_.assign(groups, Use::unused);
        read_.clear();
        moved_.clear();
    }

    /// If so, there is no need to add anything.
    [[nodiscard]] bool has_all() const { return moved_.size() == uses_.size(); }

    /// For a sim that a constraint of the tier acts on.
    CAROM_INLINE void add(u32 slot) {
        add_bystander(slot);
        if (std::exchange(uses_[slot / width], Use::moved) != Use::moved) moved_.push_back(slot / width);
    }

    /// For every sim of these groups.
    void add_groups(const SimGroups& groups) {
        if (!read_.empty()) {
            for (const u32 group : groups) add(group * width);
            return;
        }
        read_ = moved_ = groups;
        for (Use* const uses = uses_.data(); const u32 group : groups) uses[group] = Use::moved;
    }

    /// For a sim that is only read and written back, because it shares a batch with one that is acted on.
    CAROM_INLINE void add_bystander(u32 slot) {
        if (uses_[slot / width] != Use::unused) return;
        uses_[slot / width] = Use::read;
        read_.push_back(slot / width);
    }

    [[nodiscard]] const SimGroups& read() const { return read_; } // all of them
    [[nodiscard]] const SimGroups& moved() const { return moved_; }

private:
    enum class Use : u8 { unused, read, moved };

    Buffer<Use> uses_; // by group
    SimGroups read_, moved_;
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

/// What the passes below work on. The tiers take turns at the same bodies, so each must spare those of the ones before.
template <Scalar T> struct BodyPass {
    SolverBodies<T> bodies;
    SolverMotion<T>* previous_velocity; // by slot: v from before the substep that has just ended
    const u8* solved_lanes;             // by group: the sims of earlier tiers
};

/// Starts each body at its sim's velocity plus one substep of its planned acceleration.
template <Scalar T>
CAROM_NOINLINE void begin_bodies(const Executor& executor, const BodySims<T>& sims, const SimGroups& groups,
                                 const BodyPass<T>& pass, T h) {
    each_group(executor, groups, [&sims, pass, h](u32 group, u32) CAROM_INLINE_LAMBDA {
        const SolverBodies<T>& bodies = pass.bodies;
        if (pass.solved_lanes[group] != 0) [[unlikely]] {
            for (const u32 lane : EachBit{all_lanes ^ pass.solved_lanes[group]}) {
                const u32 slot = group * width + lane;
                const BodySim<T>& sim = sims[slot];
                pass.previous_velocity[slot] = {sim.velocity, mul(sim.spin, sim.radius), sim.inverse_mass};
                bodies.biased_velocity[slot] = pass.previous_velocity[slot];
                bodies.biased_velocity[slot].linear += sim.acceleration * h;
                bodies.scaled_displacement[slot] = {};
                bodies.effects[slot] = {};
            }
            return;
        }
        sims.prefetch_beyond(group);
        const SimLanes<T> lanes(sims, group);
        const MotionLanes<T> motion = lanes.motion();
        const Wide<T> rim_speed = motion.spin * lanes.shape().radius;
        SolverMotionLanes<T>{motion.velocity, rim_speed, motion.inverse_mass}.store(
            gather_group<T>(pass.previous_velocity, group));
        SolverMotionLanes<T>{motion.velocity + lanes.segment().acceleration * h, rim_speed, motion.inverse_mass}.store(
            gather_group<T>(bodies.biased_velocity, group));
        for (u32 lane = 0; lane < width; lane += records_per_wide) {
            Wide<T>(0).store(&bodies.scaled_displacement[group * width + lane].linear.x);
            Wide<T>(0).store(&bodies.effects[group * width + lane].correction.x);
        }
    });
}

/// Starts a body again with a lower inverse mass than its sim's. Its weight and the forces on it stay what they are.
template <Scalar T> void make_heavier(const BodySim<T>& sim, u32 slot, T inverse_mass, const BodyPass<T>& pass, T h) {
    pass.bodies.biased_velocity[slot].linear =
        sim.velocity + sim.acceleration * mul(h, inverse_mass / sim.inverse_mass);
    pass.bodies.biased_velocity[slot].inverse_mass = pass.previous_velocity[slot].inverse_mass = inverse_mass;
}

/// Advances the two records from `slot` on. If `Spares`, it leaves alone those whose bit is set in `spared`.
template <bool Spares, Scalar T>
CAROM_INLINE void advance_records(const BodyPass<T>& pass, u32 slot, const Wide<T>& bias_factor, u32 spared) {
    T* const biased_at = &pass.bodies.biased_velocity[slot].linear.x;
    T* const moved_at = &pass.bodies.scaled_displacement[slot].linear.x;
    T* const previous_at = &pass.previous_velocity[slot].linear.x;
    const Wide<T> old_biased = Wide<T>::load(biased_at);
    const Wide<T> old_moved = Wide<T>::load(moved_at);
    const Wide<T> velocity = old_biased - old_moved;
    Wide<T> moved = old_moved + velocity * bias_factor;
    Wide<T> biased = velocity + (velocity - Wide<T>::load(previous_at)) + moved;
    if constexpr (Spares) {
        const auto numbers =
            LaneMask<T>::from_bits((has_lane(spared, 0) ? 0x0fU : 0) | (has_lane(spared, 1) ? 0xf0U : 0));
        moved = select(numbers, old_moved, moved);
        biased = select(numbers, old_biased, biased);
    }
    biased.store(biased_at);
    moved.store(moved_at);
    velocity.store(previous_at);
}

/// Between two substeps: moves each body, and repeats its last change of velocity.
template <Scalar T>
CAROM_NOINLINE void advance_bodies(const Executor& executor, const SimGroups& groups, const BodyPass<T>& pass, T bh) {
    // b h for each number of two records. With 0 for the inverse mass w, the equations give w + (w - w) + 0, and so
    // leave it as it is.
    const T each_bh[width] = {bh, bh, bh, 0, bh, bh, bh, 0};
    each_group(executor, groups, [pass, bias_factor = Wide<T>::load(each_bh)](u32 group, u32) CAROM_INLINE_LAMBDA {
        if (const u32 spared = pass.solved_lanes[group]; spared != 0) [[unlikely]] {
            for (u32 lane = 0; spared != all_lanes && lane < width; lane += records_per_wide)
                advance_records<true>(pass, group * width + lane, bias_factor, spared >> lane);
            return;
        }
        CAROM_UNROLL
        for (u32 lane = 0; lane < width; lane += records_per_wide)
            advance_records<false>(pass, group * width + lane, bias_factor, 0);
    });
}

} // namespace carom::detail::inline CAROM_ABI
