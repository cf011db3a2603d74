// The solver's contacts with arcs. The solver keeps a contact's direction for a whole slice, so it would carry a sim
// along the tangent, and the sim would lose speed at the corner that this makes in every slice.
//
// So the solver works in coordinates in which the arc is straight, and a centrifugal force stands for its curve.
// impacts/rides.hpp then wraps the result round the arc. If nothing but the arc has pushed a sim, the result is
// discarded, and the sim rides exactly. A fast sim always rides, and takes only the push of other contacts from here.
#pragma once

#include <carom/detail/step/narrow/arc_motion.hpp>
#include <carom/detail/step/narrow/classify.hpp>
#include <carom/detail/step/solver/solution.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> struct ArcContact {
    u32 collider;
    ArcMotion<T> motion; // as the slice began
    Vec2<T> planned_acceleration;
    T gap;
    u32 nth, lane;           // in the awake wall batches
    bool rides;              // it lies on the arc, and is pressed to it
    bool is_crowded = false; // some other contact has pushed it

    [[nodiscard]] bool takes_legs() const { return rides && (motion.is_fast || !is_crowded); }
};

/// At most one for each sim. Any other arc that it meets is a plain contact.
template <Scalar T> class ArcContacts {
public:
    CAROM_INLINE void clear() { by_slot_.clear(); }
    [[nodiscard]] CAROM_INLINE bool empty() const { return by_slot_.empty(); }
    [[nodiscard]] CAROM_INLINE const ArcContact<T>* find(u32 slot) const { return by_slot_.find(slot); }

    /// Calls `visit(slot, contact)` for each.
    template <class Visit> void each(const Visit& visit) const {
        by_slot_.each([&](u64 slot, const ArcContact<T>& contact) { visit(static_cast<u32>(slot), contact); });
    }

    /// Between the narrow phase and the solver.
    CAROM_NOINLINE void prepare(State<T>& state, const ClassifiedPairs<T>& walls, T dt) {
        for (u32 nth = 0; nth < walls.classes.size(); ++nth)
            if (const u32 solved = walls.classes[nth].solver; solved != 0)
                for (const u32 lane :
                     EachBit{solved & collider_lanes_with(state, state.wall_pairs.awake_batch(nth), collider_arc_face)})
                    consider(state, walls, nth, lane, dt);
        each([&](u32 slot, const ArcContact<T>& contact) {
            if (contact.motion.is_fast) {
                Wide<T>& friction = walls.rows[contact.nth].friction;
                friction = keep(LaneMask<T>::from_bits(all_lanes ^ 1U << contact.lane), friction);
                state.wall_pairs.awake_batch(contact.nth).tangent_force[contact.lane] = 0;
            } else {
                // It is a weight like any other, and no strain that would call for a firmer tier.
                const Vec2<T> centrifugal = rounded<T>(contact.motion.point.outward) * contact.motion.centrifugal;
                BodySim<T>& sim = state.sims[slot];
                sim.acceleration += centrifugal;
                sim.external_dv = greater(sim.external_dv, mul(length(contact.motion.pull + centrifugal), dt));
            }
        });
        if (!empty()) drop_speculation(state, walls);
    }

    /// Straight after the solver. It puts the sims back on their planned parabolas.
    CAROM_NOINLINE void conclude(State<T>& state, const NarrowPhase<T>& narrow, const SolverBodies<T>& bodies,
                                 Arena::Scope& memory) {
        u8* const crowded = memory.borrow<u8>(state.sims.size());
        std::memset(crowded, 0, state.sims.size());
        for (u32 nth = 0; nth < narrow.balls.classes.size(); ++nth) {
            const Batch<T>& batch = state.ball_pairs.awake_batch(nth);
            for (const u32 lane : EachBit{narrow.balls.classes[nth].touches.pushed})
                crowded[batch.a[lane]] = crowded[batch.b[lane]] = 1;
        }
        for (u32 nth = 0; nth < narrow.walls.classes.size(); ++nth) {
            const Batch<T>& batch = state.wall_pairs.awake_batch(nth);
            for (const u32 lane : EachBit{narrow.walls.classes[nth].touches.pushed})
                if (const ArcContact<T>* const contact = find(batch.a[lane]);
                    contact != nullptr && contact->collider != batch.b[lane])
                    crowded[batch.a[lane]] = 1;
        }
        each([&](u32 slot, const ArcContact<T>&) {
            ArcContact<T>& contact = *by_slot_.find(slot);
            state.sims[slot].acceleration = contact.planned_acceleration;
            contact.is_crowded = crowded[slot] != 0;
            if (contact.rides && !contact.is_crowded) bodies.effects[slot] = {};
        });
    }

private:
    void consider(State<T>& state, const ClassifiedPairs<T>& walls, u32 nth, u32 lane, T dt) {
        Batch<T>& batch = state.wall_pairs.awake_batch(nth);
        const u32 slot = batch.a[lane];
        if (state.registry.is_on(buried_list, state.sims.bodies[slot])) return; // a ride would discard its ejection
        if (state.joints.holds(state.sims.bodies[slot])) return;                // and it knows nothing of joints
        const BodySim<T>& sim = state.sims[slot];
        const Wall<T>& arc = state.geometry.colliders[batch.b[lane]].wall;
        const ArcMotion<T> motion(state, slot, arc, sim.position, sim.velocity, dt);
        const T gained_angle = mul(length(sim.acceleration), square(dt)) / static_cast<T>(motion.point.distance);
        if (!(motion.angle + gained_angle > tuning::least_bend_angle<T>)) return;

        const T gap = walls.gaps[nth].gap[lane];
        const T slop = mul(tuning::ride_gap<T>, sim.radius) +
                       mul(tuning::rounding_error<T>, taxicab(sim.position) + arc.bend.radius);
        const bool rides = gap <= slop && mul(magnitude(motion.radial_speed), dt) <= slop && motion.may_ride();
        // The impacts find out exactly where a sim that is free, or fast, lands.
        if (!rides && (motion.is_fast || (motion.glides() && sim.contact_dv == 0)))
            return take_from_solver(walls.classes[nth], batch, lane);
        const ArcContact<T>* const other = find(slot);
        if (other == nullptr || (rides != other->rides ? rides : gap < other->gap))
            by_slot_.set(slot, {batch.b[lane], motion, sim.acceleration, gap, nth, lane, rides});
    }

    // A speculative contact goes by a straight path, so it would push a rider that is only curving past its wall.
    void drop_speculation(State<T>& state, const ClassifiedPairs<T>& walls) const {
        for (u32 nth = 0; nth < walls.classes.size(); ++nth) {
            if (walls.classes[nth].solver == 0) continue;
            Batch<T>& batch = state.wall_pairs.awake_batch(nth);
            for (const u32 lane : EachBit{walls.classes[nth].solver & (walls.gaps[nth].gap > T(0)).bits()})
                if (const ArcContact<T>* const contact = find(batch.a[lane]);
                    contact != nullptr && contact->rides && contact->collider != batch.b[lane])
                    take_from_solver(walls.classes[nth], batch, lane);
        }
    }

    static void take_from_solver(PairClasses& classes, Batch<T>& batch, u32 lane) {
        classes.solver &= static_cast<u8>(~(1U << lane));
        classes.needs_solver = classes.solver | classes.overlapped;
        batch.drop_forces(lane);
    }

    PairTable<ArcContact<T>> by_slot_;
};

} // namespace carom::detail::inline CAROM_ABI
