// A sim that rolls over a seam leaves one pair for another, and the new one has no force. The solver would take its
// overlap for one that nothing explains, lift it out and let it sink again, at every seam. So the force is handed over.
#pragma once

#include <carom/detail/step/narrow/lane_geometry.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class ForceHandover {
public:
    CAROM_INLINE void begin_slice() { dropped_.clear(); }
    [[nodiscard]] CAROM_INLINE bool is_empty() const { return dropped_.empty(); }

    /// Drops the forces of a wall pair whose sim has passed the end of its segment, and keeps them for the next one.
    CAROM_NOINLINE void take(const State<T>& state, Batch<T>& batch, u32 lane) {
        const BodySim<T>& sim = state.sims[batch.a[lane]];
        const SweptCapsule<T> wall = state.geometry.colliders[batch.b[lane]].wall.straightened_at(sim.position);
        const Vec2<T> front = perp(wall.direction);
        const Vec2<T> normal = dot(sim.position - wall.origin, front) > 0 ? -front : front;
        Dropped* const earlier = dropped_.find(batch.a[lane]);
        if (earlier == nullptr || earlier->normal_force < batch.normal_force[lane])
            dropped_.set(batch.a[lane], {normal, batch.normal_force[lane], batch.tangent_force[lane]});
        batch.drop_forces(lane);
    }

    /// For a solver contact that is in touch. It is given what its sim has dropped, if that faced the same way.
    CAROM_INLINE void give(Batch<T>& batch, u32 lane, Vec2<T> normal) {
        Dropped* const dropped = dropped_.find(batch.a[lane]);
        if (dropped == nullptr || dot(dropped->normal, normal) < tuning::handover_cosine<T>) return;
        batch.normal_force[lane] += dropped->normal_force;
        batch.tangent_force[lane] += dropped->tangent_force;
        dropped->normal_force = dropped->tangent_force = 0;
    }

private:
    struct Dropped {
        Vec2<T> normal; // from the sim to the face that it was on
        T normal_force, tangent_force;
    };

    PairTable<Dropped> dropped_; // by slot
};

} // namespace carom::detail::inline CAROM_ABI
