// Finds the sims that are caught between two walls that face each other.
//
// If the walls close on each other, the sim is crushed. A moving wall must then give way, so that a static one holds.
// If they move as one, as two static walls or the sides of a container do, nothing has to give way. The sim is in a
// wedge, where it would take dead hits from each side in turn for ever, and end at rest against both.
#pragma once

#include <carom/detail/step/impacts/budget.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class PinchDetector {
public:
    void clear() { last_hits_.clear(); }

    /// Records a dead hit on a collider, which has ended the sim's segment. `travel_speed` is the sim's speed relative
    /// to it, just before. Returns true if the sim is in a wedge.
    CAROM_NOINLINE bool note_dead_hit(const State<T>& state, u32 slot, u32 collider, Vec2<T> normal, T travel_speed) {
        const BodySim<T>& sim = state.sims[slot];
        const DeadHit* const last = last_hits_.find(slot);
        bool crushed = last != nullptr && last->crushed;
        bool wedged = false;
        if (last != nullptr && dot(last->normal, normal) < tuning::crush_cosine<T>) {
            const auto velocity_of = [&](u32 index) {
                return state.geometry.colliders[index].wall.after(sim.clock).velocity_at(sim.position);
            };
            const Vec2<T> velocity = velocity_of(collider);
            const Vec2<T> closing = velocity - velocity_of(last->collider);
            const T tolerance = mul(tuning::rigid_tolerance<T>, length(velocity));
            crushed |= dot(closing, last->normal - normal) > tolerance;
            wedged = length(closing) <= tolerance &&
                     mul(travel_speed, sim.clock - last->time) <= mul(tuning::wedge_travel<T>, sim.radius);
        }
        last_hits_.set(slot, {collider, normal, sim.clock, crushed});
        return wedged;
    }

    /// True if a dead hit on this collider began the sim's present segment.
    [[nodiscard]] bool has_just_hit(u32 slot, u32 collider, T clock) {
        const DeadHit* const last = last_hits_.find(slot);
        return last != nullptr && last->collider == collider && last->time == clock;
    }

    /// True if a moving wall should pass over the sim. One that has somewhere to go is pushed for as long as it takes.
    [[nodiscard]] bool is_crushed(u32 slot, const ImpactPair<T>& pair, const ImpactBudget& budget) {
        const DeadHit* const last = last_hits_.find(slot);
        return last != nullptr && last->crushed && budget.is_over(pair.before(tuning::crush_impacts), PairKind::wall);
    }

private:
    struct DeadHit {
        u32 collider;
        Vec2<T> normal;
        T time;
        bool crushed; // two of the sim's dead hits in a row were on walls that close on each other
    };

    PairTable<DeadHit> last_hits_; // by slot
};

} // namespace carom::detail::inline CAROM_ABI
