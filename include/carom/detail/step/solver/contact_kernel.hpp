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

template <KernelKind Kind, Scalar T> struct ContactKernel {
    static constexpr bool two_sided = Kind != KernelKind::wall;
    static constexpr bool has_friction = Kind != KernelKind::frictionless;
    static constexpr bool has_friction_rows = Kind == KernelKind::general || Kind == KernelKind::wall;

    Batch<T>& batch;
    PairClasses& classes;
    const WallSpeeds<T>* wall_speeds; // for walls
    ContactRows<T>& rows;
    FrictionRows<T>* friction_rows; // if has_friction_rows

    /// Hints that its turn is coming.
    CAROM_INLINE void prefetch() const {
        prefetch_whole(batch);
        prefetch_whole(rows);
    }

    /// Applies the warm start, sets the rows, starts to undo overlap, and lends inertia for the next slice.
    CAROM_INLINE void prepare(State<T>& state, const SolverBodies<T>& bodies, const ContactGaps<T>& gaps,
                              T inverse_dt) const {
        Lanes a = Lanes::load(side_a(bodies.biased_velocity));
        Lanes b = two_sided ? Lanes::load(side_b(bodies.biased_velocity)) : Lanes{Vec2<T>{}, T(0), T(0)};
        if constexpr (has_friction_rows) prepare_friction(state, a, b);
        const LaneMask<T> solved = LaneMask<T>::from_bits(classes.solver);
        const Wide<T> stored_impulse = Wide<T>::load(batch.normal_impulse);
        const Wide<T> normal_impulse = keep(solved, greater(stored_impulse, T(0)));
        select(solved, normal_impulse, stored_impulse).store(batch.normal_impulse);
        if constexpr (!has_friction) Wide<T>(0).store(batch.tangent_impulse);
        apply_impulses(a, b, normal_impulse, keep(solved, Wide<T>::load(batch.tangent_impulse)));
        store(bodies.biased_velocity, a, b);

        // A spring on all of a deep overlap would throw the bodies apart. So C0 is at most a little more than the
        // overlap that the contact's impulse explains, s P / (m b), and the excess is moved out with no velocity. A
        // speculative contact may close its whole gap in the slice.
        const T rate = bias_rate(inverse_dt);
        const Wide<T> gap = gaps.gap;
        const Wide<T> radius = gaps.radius;
        const Wide<T> inverse_mass_sum = a.inverse_mass + b.inverse_mass;
        const Wide<T> effective_mass = Wide<T>(1) / inverse_mass_sum;
        const Wide<T> explained_gap =
            normal_impulse * inverse_mass_sum * (-tuning::spring_headroom<T> * tuning::softness<T> / rate);
        const Wide<T> spring_gap = greater(gap, explained_gap);
        rows.bias = spring_gap * select(gap > T(0), Wide<T>(inverse_dt), rate);
        rows.effective_mass = keep(solved, effective_mass);

        const Wide<T> excess = spring_gap - gap;
        const LaneMask<T> corrected =
            LaneMask<T>::from_bits(classes.overlapped) & (excess > radius * tuning::overlap_slop<T>);
        // A correction is no impulse, but its bodies must count as constrained, or it would be discarded.
        rows.strongest_impulse = keep(corrected, tuning::token_impulse<T>);
        if (any(corrected))
            correct_overlap(bodies, a, b, keep(corrected, excess * effective_mass * tuning::correction_share<T>));

        if constexpr (two_sided) {
            const Wide<T> bearable_dv = radius * (mul(tuning::borrowing_overlap<T>, rate) / tuning::softness<T>);
            lend_inertia(state.sims, a, b, normal_impulse, bearable_dv);
        }
    }

    /// One substep. `wall_velocity_scale` turns a wall's velocity into its biased velocity.
    CAROM_INLINE void solve(const SolverBodies<T>& bodies, T wall_velocity_scale) const {
        Lanes a = Lanes::load(side_a(bodies.biased_velocity));
        Lanes b = a;
        Wide<T> normal_speed; // n . (qb - qa)
        Wide<T> slip_speed;   // t . (qb - qa) - ua - ub
        if constexpr (two_sided) {
            b = Lanes::load(side_b(bodies.biased_velocity));
            const WideVec<T> relative = b.linear - a.linear;
            normal_speed = dot(relative, rows.normal);
            slip_speed = cross(rows.normal, relative) - (a.rim + b.rim);
        } else {
            normal_speed = wall_speeds->normal * wall_velocity_scale - dot(a.linear, rows.normal);
            slip_speed = wall_speeds->tangent * wall_velocity_scale - cross(rows.normal, a.linear) - a.rim;
        }

        // P <- max(0, (1 - s) P - m (normal speed + bias)). The lanes that are not solved keep what they hold.
        const LaneMask<T> solved = rows.effective_mass > T(0);
        const Wide<T> stored_normal = Wide<T>::load(batch.normal_impulse);
        const Wide<T> old_normal = keep(solved, stored_normal);
        const Wide<T> normal_impulse =
            greater(old_normal * (1 - tuning::softness<T>)-rows.effective_mass * (normal_speed + rows.bias), T(0));
        select(solved, normal_impulse, stored_normal).store(batch.normal_impulse);

        // Pt <- clamp(Pt - mt slip speed, +-friction P).
        Wide<T> tangent_change = T(0);
        if constexpr (has_friction) {
            const Wide<T> limit = rows.friction * normal_impulse;
            const Wide<T> tangent_mass =
                has_friction_rows ? friction_rows->tangent_mass : rows.effective_mass * (1 / (1 + disc_factor));
            const Wide<T> stored_tangent = Wide<T>::load(batch.tangent_impulse);
            const Wide<T> old_tangent = keep(solved, stored_tangent);
            const Wide<T> tangent_impulse = clamp(old_tangent - tangent_mass * slip_speed, -limit, limit);
            select(solved, tangent_impulse, stored_tangent).store(batch.tangent_impulse);
            tangent_change = tangent_impulse - old_tangent;
        }
        apply_impulses(a, b, normal_impulse - old_normal, tangent_change);
        store(bodies.biased_velocity, a, b);
        rows.strongest_impulse = greater(rows.strongest_impulse, normal_impulse);
    }

    /// After the last substep: notes which pairs now touch, and marks their bodies as constrained.
    CAROM_INLINE void finish(const SolverBodies<T>& bodies) const {
        const u32 pushed = (rows.strongest_impulse > T(0)).bits();
        classes.began |= static_cast<u8>(pushed & ~u32{classes.touching});
        classes.touching |= static_cast<u8>(pushed);
        const LaneMask<T> stayed_apart = LaneMask<T>::from_bits(classes.solver & ~u32{classes.touching});
        select(stayed_apart, Batch<T>::not_touching, Wide<T>::load(batch.normal_impulse)).store(batch.normal_impulse);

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

private:
    using Lanes = SolverMotionLanes<T>;
    static constexpr T disc_factor = disc_inverse_inertia_factor<T>;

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

    // Moves the two apart by mass ratio. `amount` is the distance times the effective mass.
    CAROM_INLINE void correct_overlap(const SolverBodies<T>& bodies, const Lanes& a, const Lanes& b,
                                      const Wide<T>& amount) const {
        const WideVec<T> along_normal = rows.normal * amount;
        auto a_effects = SolverEffectLanes<T>::load(side_a(bodies.effects));
        auto b_effects = two_sided ? SolverEffectLanes<T>::load(side_b(bodies.effects)) : a_effects;
        a_effects.correction = a_effects.correction - along_normal * a.inverse_mass;
        b_effects.correction = b_effects.correction + along_normal * b.inverse_mass;
        store(bodies.effects, a_effects, b_effects);
    }

    // A contact is only as stiff as its lighter body is heavy: at rest it overlaps by s P w / b. So a light sim under a
    // much heavier one would be crushed. It borrows inertia instead, which here means mass: for the next slice the
    // solver takes its w to be just small enough that P w is `bearable_dv`. Its weight stays true, and impacts use its
    // true mass.
    //
    // A change of mass does not keep momentum. So a pair may borrow only if gravity or a force acts on one of the two,
    // when its momentum is not kept anyway.
    CAROM_INLINE void lend_inertia(BodySims<T>& sims, const Lanes& a, const Lanes& b, const Wide<T>& normal_impulse,
                                   const Wide<T>& bearable_dv) const {
        const Wide<T> least_inverse_mass = lesser(a.inverse_mass, b.inverse_mass) * tuning::borrowed_mass_ratio<T>;
        const Wide<T> light_inverse_mass = greater(a.inverse_mass, b.inverse_mass) * tuning::borrowing_hysteresis<T>;
        const LaneMask<T> borrows = (least_inverse_mass > T(0)) & (least_inverse_mass < light_inverse_mass) &
                                    (bearable_dv < light_inverse_mass * normal_impulse);
        for (const u32 lane : EachBit{borrows.bits()}) {
            if (sims[batch.a[lane]].external_dv + sims[batch.b[lane]].external_dv == 0) continue;
            const u32 lighter = a.inverse_mass[lane] > b.inverse_mass[lane] ? batch.a[lane] : batch.b[lane];
            T& inverse_mass = sims.solver_inverse_masses[lighter];
            inverse_mass =
                lesser(inverse_mass, greater(bearable_dv[lane] / normal_impulse[lane], least_inverse_mass[lane]));
        }
    }
};

} // namespace carom::detail::inline CAROM_ABI
