// The work of a firm tier on one batch of eight contacts. It differs from contact_kernel.hpp in four ways.
//
// A contact may take back what it has pushed. The first tier clamps each substep's impulse at 0, so an overshoot is for
// good, and a ball hops off a stack that it should have landed dead on. Here the clamps are on the sums S and St of the
// slice so far, so the ringing dies out within the slice:
//
//     P  <- max(-S, (1 - s) P - m (normal speed + bias));          S  <- S + P;
//     Pt <- clamp(Pt - mt slip speed, +-friction S - St);          St <- St + Pt.
//
// An oblique hit waits for its time. A speculative contact starts to push as the slice begins, which does no harm if
// the pair meets head on, and leaves the most substeps for the ringing. Off centre it would push the struck ball out
// of the way before the hit has landed.
//
// The contacts of a clump take smaller steps. The warm start makes the passes an accelerated iteration, which is stable
// only while each contact acts on few others. A crash can give a sim dozens, and over many substeps their ringing would
// grow without bound. So they share its mass, as in mass splitting: with c the larger crowding of a contact's
// two bodies, which is a weighted count of their contacts,
//
//     m <- m / (1 + crowding_softening max(c - most_crowding, 0)),   and likewise mt.
//
// And overlap is undone by several passes, in which a correction is handed on from contact to contact.
#pragma once

#include <carom/detail/step/solver/contact_kernel.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The impulses of eight firm contacts. They are 0 in a lane that is not solved.
template <Scalar T> struct FirmRows {
    Wide<T> normal_impulse, tangent_impulse; // P and Pt
    Wide<T> normal_sum, tangent_sum;         // S and St
    Wide<T> first_substep;                   // in which the contact may push
};

/// What the passes that undo overlap need of eight contacts.
template <Scalar T> struct SpreadRows {
    Wide<T> a_inverse_mass, b_inverse_mass, effective_mass;
    Wide<T> parting; // a length: how far the pair is to part, or if negative how far it may close
    Wide<T> amount;  // the distance that it has been moved apart so far, times the effective mass
};

template <KernelKind Kind, Scalar T> struct FirmKernel {
    using Shared = ContactKernel<Kind, T>;

    Shared kernel;
    FirmRows<T>& firm;
    SpreadRows<T>& spread_rows;

    CAROM_INLINE void prepare(const State<T>& state, const SolverBodies<T>& bodies, const ContactGaps<T>& gaps,
                              const SoftStep<T>& soft, T inverse_dt) const {
        const auto start = kernel.template warm_start<true>(state, bodies, gaps, soft, inverse_dt);
        firm = {start.normal_impulse, start.tangent_impulse, T(0), T(0), T(0)};
        if (Shared::two_sided && (kernel.classes.jolts & kernel.active.lanes) != 0 &&
            soft.substeps >= tuning::least_delay_substeps)
            delay_oblique_hits(state.sims, gaps.gap, soft);
        spread_rows = {start.a_inverse_mass, start.b_inverse_mass, start.effective_mass,
                       select(gaps.gap > T(0), -gaps.gap, start.parting), T(0)};
        if constexpr (Shared::two_sided) count_crowding(bodies, gaps);
    }

    /// A delayed contact has the bias b C0, where C0 is what the pair closes by while it waits. That is its whole gap,
    /// unless the hit is too late in the slice to ring out.
    CAROM_INLINE void delay_oblique_hits(const BodySims<T>& sims, const Wide<T>& gap, const SoftStep<T>& soft) const {
        ContactRows<T>& rows = kernel.rows;
        const WideVec<T> velocity =
            SimLanes<T>(sims, kernel.batch.a).motion().velocity - SimLanes<T>(sims, kernel.batch.b).motion().velocity;
        const Wide<T> closing = dot(velocity, rows.normal);
        const LaneMask<T> delayed = LaneMask<T>::from_bits(kernel.classes.jolts & kernel.active.lanes) & (gap > T(0)) &
                                    (firm.normal_impulse <= T(0)) &
                                    (magnitude(cross(rows.normal, velocity)) > closing * tuning::oblique_slope<T>);
        const Wide<T> travel = greater(closing * soft.h, Limits<T>::tiny); // in a substep
        const Wide<T> wait = lesser(gap / travel, static_cast<T>(soft.substeps - tuning::ringing_substeps));
        firm.first_substep = keep(delayed, wait);
        rows.bias = select(delayed, wait * travel * soft.bias_rate, rows.bias);
    }

    /// Adds each contact to the crowding of its bodies. It counts for less on a body that it hardly moves.
    CAROM_INLINE void count_crowding(const SolverBodies<T>& bodies, const ContactGaps<T>& gaps) const {
        const LaneMask<T> deep = gaps.gap < gaps.radius * -tuning::yield_overlap<T>;
        const Wide<T> weight =
            keep(kernel.rows.effective_mass > T(0), select(deep, Wide<T>(1), tuning::shallow_crowding<T>));
        const Wide<T> mass = spread_rows.effective_mass * T(2); // that of either body, if they are equal
        auto a = SolverEffectLanes<T>::load(kernel.side_a(bodies.effects));
        auto b = SolverEffectLanes<T>::load(kernel.side_b(bodies.effects));
        a.crowding = a.crowding + weight * lesser(mass * spread_rows.a_inverse_mass, T(1));
        b.crowding = b.crowding + weight * lesser(mass * spread_rows.b_inverse_mass, T(1));
        kernel.store(bodies.effects, a, b);
    }

    /// After every batch has been counted.
    CAROM_INLINE void share_mass(const SolverBodies<T>& bodies) const {
        const Wide<T> crowding = greater(SolverEffectLanes<T>::load(kernel.side_a(bodies.effects)).crowding,
                                         SolverEffectLanes<T>::load(kernel.side_b(bodies.effects)).crowding);
        const Wide<T> excess = greater(crowding - tuning::most_crowding<T>, T(0));
        const Wide<T> share = Wide<T>(1) / (excess * tuning::crowding_softening<T> + T(1));
        kernel.rows.effective_mass = kernel.rows.effective_mass * share;
        if constexpr (Shared::has_friction_rows)
            kernel.friction_rows->tangent_mass = kernel.friction_rows->tangent_mass * share;
    }

    /// One pass of undoing overlap. A pair is never pulled together, so its amount is clamped at 0.
    CAROM_INLINE void spread(const SolverBodies<T>& bodies) const {
        SpreadRows<T>& rows = spread_rows;
        WideVec<T> closed = SolverEffectLanes<T>::load(kernel.side_a(bodies.effects)).correction;
        if constexpr (Shared::two_sided)
            closed = closed - SolverEffectLanes<T>::load(kernel.side_b(bodies.effects)).correction;
        const Wide<T> change =
            greater(rows.effective_mass * (rows.parting + dot(closed, kernel.rows.normal)), -rows.amount);
        rows.amount = rows.amount + change;
        kernel.move_apart(bodies, rows.a_inverse_mass, rows.b_inverse_mass, change);
    }

    /// One substep. The other arguments are those of ContactKernel::solve.
    CAROM_INLINE void solve(const SolverBodies<T>& bodies, T softness, T wall_velocity_scale, T substep) const {
        const ContactRows<T>& rows = kernel.rows;
        auto a = kernel.load_a(bodies);
        auto b = kernel.load_b(bodies);
        const auto speeds = kernel.speeds_of(a, b, wall_velocity_scale);
        const Wide<T> old_normal = firm.normal_impulse;
        const Wide<T> effective_mass = keep(firm.first_substep <= substep, rows.effective_mass);
        const Wide<T> normal_change = greater(kernel.free_change(old_normal, softness, effective_mass, speeds.normal),
                                              -firm.normal_sum - old_normal);
        const Wide<T> normal_impulse = old_normal + normal_change;
        const Wide<T> normal_sum = greater(firm.normal_sum + normal_impulse, T(0));
        firm.normal_impulse = normal_impulse;
        firm.normal_sum = normal_sum;

        Wide<T> tangent_change = T(0);
        if constexpr (Shared::has_friction) {
            // Both limits admit 0. If S shrinks, friction that was forced to take back St would add energy.
            const Wide<T> limit = rows.friction * normal_sum;
            const Wide<T> old_tangent = firm.tangent_impulse;
            const Wide<T> tangent_sum = firm.tangent_sum;
            const Wide<T> tangent_impulse =
                clamp(old_tangent - kernel.tangent_mass() * speeds.slip, lesser(-limit - tangent_sum, T(0)),
                      greater(limit - tangent_sum, T(0)));
            firm.tangent_impulse = tangent_impulse;
            firm.tangent_sum = tangent_sum + tangent_impulse;
            tangent_change = tangent_impulse - old_tangent;
        }
        kernel.apply_impulses(a, b, normal_change, tangent_change);
        kernel.store(bodies.biased_velocity, a, b);
    }

    /// After the last of `substeps`. A contact that was taking back keeps no force.
    CAROM_INLINE void finish(const SolverBodies<T>& bodies, T inverse_h, u32 substeps) const {
        ContactRows<T>& rows = kernel.rows;
        // One that has taken back all of its push may still have moved its bodies, or left them its friction.
        const LaneMask<T> acted = (spread_rows.amount > T(0)) | (magnitude(firm.tangent_sum) > T(0));
        const Wide<T> token = greater(rows.strongest_impulse, keep(acted, tuning::token_impulse<T>));
        rows.strongest_impulse = greater(firm.normal_sum * (1 / static_cast<T>(substeps)), token);
        const Wide<T> normal_force = greater(firm.normal_impulse, T(0)) * inverse_h;
        const Wide<T> limit = rows.friction * normal_force;
        kernel.conclude(bodies, normal_force, clamp(firm.tangent_impulse * inverse_h, -limit, limit));
    }
};

} // namespace carom::detail::inline CAROM_ABI
