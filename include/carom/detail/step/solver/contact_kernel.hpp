// The solver's work on one batch of eight contacts. soft_constraint.hpp derives the normal impulse P, and has the
// notation.
//
// With n the normal from a to b, t = perp(n), u a body's biased rim speed and k its inverse inertia factor, friction is
//
//     Pt <- clamp(Pt - mt (t . (qb - qa) - ua - ub), +-friction P),   where mt = 1 / (wa (1 + ka) + wb (1 + kb)),
//
// and a change in the two impulses is applied as
//
//     qa -= wa (P n + Pt t);   qb += wb (P n + Pt t);   ua -= wa ka Pt;   ub -= wb kb Pt.
//
// Since q and u include displacement, friction also undoes the slip so far in the slice, which keeps a pile from
// creeping.
#pragma once

#include <carom/detail/step/narrow/classify.hpp>
#include <carom/detail/step/solver/bodies.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The rest of eight contacts whose bodies do not both turn like discs.
template <Scalar T> struct FrictionRows { Wide<T> tangent_mass, a_inverse_inertia_factor, b_inverse_inertia_factor; };

/// The cheapest kernel that is right for a list.
enum class KernelKind {
    frictionless, // ball pairs, where no sim has friction
    discs,        // ball pairs, where every sim turns like a disc, so that k = 2 and mt = m / 3
    general,      // any ball pairs
    wall,         // wall pairs, whose side b is never pushed
};

/// A batch that holds contacts of the tier that is being solved.
struct ActiveBatch {
    u32 index;        // in the list's batches. Looking it up by `nth` in every substep cost 7% of a pile's step.
    u32 nth;          // its position among the list's awake batches
    u8 lanes;         // the pairs that need the solver, and are this tier's
    u8 corrected = 0; // those that have overlap to undo
};

/// The first tier's kernel, and the parts that the firm one shares.
template <KernelKind Kind, Scalar T> struct ContactKernel {
    using Lanes = SolverMotionLanes<T>;
    static constexpr bool two_sided = Kind != KernelKind::wall;
    static constexpr bool has_friction = Kind != KernelKind::frictionless;
    static constexpr bool has_friction_rows = Kind == KernelKind::general || Kind == KernelKind::wall;
    static constexpr T disc_factor = disc_inverse_inertia_factor<T>;

    Batch<T>& batch;
    ActiveBatch& active;
    PairClasses& classes;
    const WallSpeeds<T>* wall_speeds; // for walls
    ContactRows<T>& rows;
    FrictionRows<T>* friction_rows; // if has_friction_rows

    /// How the two bodies of each contact move against each other.
    struct Speeds {
        Wide<T> normal; // n . (qb - qa)
        Wide<T> slip;   // t . (qb - qa) - ua - ub
    };

    /// What `warm_start` found.
    struct Start {
        Wide<T> normal_impulse, tangent_impulse;
        Wide<T> a_inverse_mass, b_inverse_mass, effective_mass;
        Wide<T> parting; // a length: how far each pair is to be moved apart, with no velocity
    };

    /// Hints that its turn is coming.
    CAROM_INLINE void prefetch() const {
        prefetch_whole(batch);
        prefetch_whole(rows);
    }

    /// Until `finish`, the solved lanes of the batch hold impulses in place of their forces.
    CAROM_INLINE void prepare(const State<T>& state, const SolverBodies<T>& bodies, const ContactGaps<T>& gaps,
                              const SoftStep<T>& soft, T inverse_dt) const {
        const Start start = warm_start<false>(state, bodies, gaps, soft, inverse_dt);
        store_solved(start.normal_impulse, start.tangent_impulse);
        if (active.corrected != 0)
            move_apart(bodies, start.a_inverse_mass, start.b_inverse_mass, start.parting * start.effective_mass);
    }

    /// One substep. `wall_velocity_scale` turns a wall's velocity into its biased velocity.
    CAROM_INLINE void solve(const SolverBodies<T>& bodies, T softness, T wall_velocity_scale) const {
        Lanes a = load_a(bodies);
        Lanes b = load_b(bodies);
        const Speeds speeds = speeds_of(a, b, wall_velocity_scale);

        // A lane that is not solved gets a change of 0, and so keeps what it holds.
        const LaneMask<T> solved = rows.effective_mass > T(0);
        const Wide<T> stored_normal = Wide<T>::load(batch.normal_force);
        const Wide<T> old_normal = keep(solved, stored_normal);
        const Wide<T> normal_change =
            greater(free_change(old_normal, softness, rows.effective_mass, speeds.normal), -old_normal);
        const Wide<T> normal_impulse = old_normal + normal_change;
        (stored_normal + normal_change).store(batch.normal_force);

        // Pt <- clamp(Pt - mt slip speed, +-friction P).
        Wide<T> tangent_change = T(0);
        if constexpr (has_friction) {
            const Wide<T> limit = rows.friction * normal_impulse;
            const Wide<T> stored_tangent = Wide<T>::load(batch.tangent_force);
            const Wide<T> old_tangent = keep(solved, stored_tangent);
            tangent_change = clamp(-(tangent_mass() * speeds.slip), -limit - old_tangent, limit - old_tangent);
            (stored_tangent + tangent_change).store(batch.tangent_force);
        }
        apply_impulses(a, b, normal_change, tangent_change);
        store(bodies.biased_velocity, a, b);
        rows.strongest_impulse = greater(rows.strongest_impulse, normal_impulse);
    }

    /// After the last substep.
    CAROM_INLINE void finish(const SolverBodies<T>& bodies, T inverse_h) const {
        conclude(bodies, Wide<T>::load(batch.normal_force) * inverse_h, Wide<T>::load(batch.tangent_force) * inverse_h);
    }

    /// Applies the warm start, and sets the rows.
    template <bool Firm>
    CAROM_INLINE Start warm_start(const State<T>& state, const SolverBodies<T>& bodies, const ContactGaps<T>& gaps,
                                  const SoftStep<T>& soft, T inverse_dt) const {
        Lanes a = load_a(bodies);
        Lanes b = load_b(bodies);
        if constexpr (has_friction_rows) prepare_friction(state, a, b);
        const LaneMask<T> solved = LaneMask<T>::from_bits(classes.solver & active.lanes);
        const Wide<T> normal_impulse = keep(solved, Wide<T>::load(batch.normal_force) * soft.h);
        const Wide<T> tangent_impulse = has_friction ? keep(solved, Wide<T>::load(batch.tangent_force) * soft.h) : T(0);
        apply_impulses(a, b, normal_impulse, tangent_impulse);
        store(bodies.biased_velocity, a, b);

        // A spring on all of a deep overlap would throw the bodies apart. So C0 is at most a little more than the
        // overlap that the contact's impulse explains, s P / (m b), and the excess is moved out with no velocity.
        const Wide<T> inverse_mass_sum = a.inverse_mass + b.inverse_mass;
        const Wide<T> effective_mass = keep(LaneMask<T>::from_bits(active.lanes), Wide<T>(1) / inverse_mass_sum);
        Wide<T> spring_gap = greater(gaps.gap, normal_impulse * inverse_mass_sum * soft.gap_per_speed());
        if constexpr (Firm) spring_gap = greater(spring_gap, gaps.radius * -tuning::yield_overlap<T>);
        rows.bias = spring_gap * select(gaps.gap > T(0), Wide<T>(soft.gap_rate(Firm, inverse_dt)), soft.bias_rate);
        rows.effective_mass = keep(solved, effective_mass * soft.relaxation);

        const Wide<T> excess = spring_gap - gaps.gap;
        const LaneMask<T> corrected = LaneMask<T>::from_bits(classes.overlapped & active.lanes) &
                                      (excess > gaps.radius * tuning::overlap_slop<T>);
        active.corrected = static_cast<u8>(corrected.bits());
        // A correction is no impulse, but its bodies must count as constrained, or it would be discarded.
        rows.strongest_impulse = keep(corrected, tuning::token_impulse<T>);
        return {normal_impulse, tangent_impulse, a.inverse_mass,
                b.inverse_mass, effective_mass,  keep(corrected, excess * tuning::correction_share<T>)};
    }

    [[nodiscard]] CAROM_INLINE Lanes load_a(const SolverBodies<T>& bodies) const {
        return Lanes::load(side_a(bodies.biased_velocity));
    }
    [[nodiscard]] CAROM_INLINE Lanes load_b(const SolverBodies<T>& bodies) const {
        return two_sided ? Lanes::load(side_b(bodies.biased_velocity)) : Lanes{Vec2<T>{}, T(0), T(0)};
    }

    [[nodiscard]] CAROM_INLINE Speeds speeds_of(const Lanes& a, const Lanes& b, T wall_velocity_scale) const {
        if constexpr (two_sided) {
            const WideVec<T> relative = b.linear - a.linear;
            return {dot(relative, rows.normal), cross(rows.normal, relative) - (a.rim + b.rim)};
        } else {
            return {wall_speeds->normal * wall_velocity_scale - dot(a.linear, rows.normal),
                    wall_speeds->tangent * wall_velocity_scale - cross(rows.normal, a.linear) - a.rim};
        }
    }

    /// The change in P before any clamp: -s P - m (normal speed + bias). The speed comes in last, since it must wait
    /// for the batch before.
    [[nodiscard]] CAROM_INLINE Wide<T> free_change(const Wide<T>& impulse, T softness, const Wide<T>& effective_mass,
                                                   const Wide<T>& normal_speed) const {
        return (impulse * -softness - effective_mass * rows.bias) - effective_mass * normal_speed;
    }

    [[nodiscard]] CAROM_INLINE Wide<T> tangent_mass() const {
        return has_friction_rows ? friction_rows->tangent_mass : rows.effective_mass * (1 / (1 + disc_factor));
    }

    /// Keeps the forces, notes which pairs were pushed, and marks their bodies as constrained.
    CAROM_INLINE void conclude(const SolverBodies<T>& bodies, const Wide<T>& normal_force,
                               const Wide<T>& tangent_force) const {
        classes.touches.pushed |= static_cast<u8>((rows.strongest_impulse > T(0)).bits());
        store_solved(normal_force, tangent_force);

        // SolverBody::mark_constrained for each lane, with the cheaper addresses of a gather.
        T impulses[width];
        rows.strongest_impulse.store(impulses);
        const auto mark_constrained = [&](const Side& side, u32 lane) CAROM_INLINE_LAMBDA {
            T& strongest = side.element(bodies.effects, lane).strongest_impulse;
            strongest = greater(strongest, impulses[lane]);
        };
        CAROM_UNROLL
        for (u32 lane = 0; lane < width; ++lane) {
            mark_constrained(batch.a, lane);
            if constexpr (two_sided) mark_constrained(batch.b, lane);
        }
    }

    /// Writes the solved lanes of the batch.
    CAROM_INLINE void store_solved(const Wide<T>& normal, const Wide<T>& tangent) const {
        const LaneMask<T> solved = rows.effective_mass > T(0);
        select(solved, normal, Wide<T>::load(batch.normal_force)).store(batch.normal_force);
        select(solved, tangent, Wide<T>::load(batch.tangent_force)).store(batch.tangent_force);
    }

    template <class Record> CAROM_INLINE static void prefetch_whole(const Record& record) {
        for (std::size_t at = 0; at < sizeof record; at += tuning::cache_line)
            CAROM_PREFETCH(reinterpret_cast<const char*>(&record) + at);
    }

    template <class Record> [[nodiscard]] CAROM_INLINE Gather<T> side_a(const Record* by_slot) const {
        return batch.a.template gather<T>(by_slot);
    }
    template <class Record> [[nodiscard]] CAROM_INLINE Gather<T> side_b(const Record* by_slot) const {
        return batch.b.template gather<T>(by_slot);
    }

    // Side a goes last, as the empty lanes of a Batch require.
    template <class Record, class RecordLanes>
    CAROM_INLINE void store(Record* by_slot, const RecordLanes& a, const RecordLanes& b) const {
        if constexpr (two_sided) b.store(side_b(by_slot));
        a.store(side_a(by_slot));
    }

    CAROM_INLINE void apply_impulses(Lanes& a, Lanes& b, const Wide<T>& normal_impulse,
                                     const Wide<T>& tangent_impulse) const {
        WideVec<T> impulse = rows.normal * normal_impulse;
        if constexpr (has_friction) {
            impulse = {impulse.x - rows.normal.y * tangent_impulse, impulse.y + rows.normal.x * tangent_impulse};
            a.rim = a.rim -
                    a.inverse_mass *
                        (tangent_impulse * (has_friction_rows ? friction_rows->a_inverse_inertia_factor : disc_factor));
            if constexpr (two_sided)
                b.rim = b.rim -
                        b.inverse_mass * (tangent_impulse *
                                          (has_friction_rows ? friction_rows->b_inverse_inertia_factor : disc_factor));
        }
        a.linear = a.linear - impulse * a.inverse_mass;
        if constexpr (two_sided) b.linear = b.linear + impulse * b.inverse_mass;
    }

    CAROM_INLINE void prepare_friction(const State<T>& state, const Lanes& a, const Lanes& b) const {
        const auto factors = [&](const Side& side) {
            if (state.features.odd_inertia == 0) return Wide<T>(disc_factor);
            T each[width];
            for (u32 lane = 0; lane < width; ++lane) each[lane] = state.inverse_inertia_factor(side[lane]);
            return Wide<T>::load(each);
        };
        const Wide<T> a_factor = factors(batch.a);
        const Wide<T> b_factor = two_sided ? factors(batch.b) : T(0);
        const Wide<T> inverse_tangent_mass = a.inverse_mass * (a_factor + T(1)) + b.inverse_mass * (b_factor + T(1));
        *friction_rows = {Wide<T>(1) / greater(inverse_tangent_mass, Limits<T>::tiny), a_factor, b_factor};
    }

    /// Moves the two apart by mass ratio, with no velocity. `amount` is the distance times the effective mass.
    CAROM_INLINE void move_apart(const SolverBodies<T>& bodies, const Wide<T>& a_inverse_mass,
                                 const Wide<T>& b_inverse_mass, const Wide<T>& amount) const {
        const WideVec<T> along_normal = rows.normal * amount;
        auto a_effects = SolverEffectLanes<T>::load(side_a(bodies.effects));
        auto b_effects = two_sided ? SolverEffectLanes<T>::load(side_b(bodies.effects)) : a_effects;
        a_effects.correction = a_effects.correction - along_normal * a_inverse_mass;
        b_effects.correction = b_effects.correction + along_normal * b_inverse_mass;
        store(bodies.effects, a_effects, b_effects);
    }
};

} // namespace carom::detail::inline CAROM_ABI
