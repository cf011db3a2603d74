// Which sims are buried in which filled solids as a slice begins. See rules/burial.hpp.
//
// A static wall keeps every centre on its side, so a sim is buried only by an edit or by a chain that moves. Those put
// it on `buried_list`, and no other sim is looked at.
#pragma once

#include <carom/detail/edit/waking.hpp>
#include <carom/detail/rules/burial.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class Burials {
public:
    /// Leaves on `buried_list` only the sims that are buried, and wakes those that can get out.
    CAROM_INLINE void begin_slice(State<T>& state) {
        if (!pairs_.empty() || !state.registry.lists[buried_list].empty()) [[unlikely]]
            find(state, true);
    }

    /// A sim that has got out is in touch with the edge that it came through, which the contact tracker must see.
    CAROM_INLINE void end_slice(State<T>& state) {
        if (any()) [[unlikely]]
            find(state, false);
    }

    [[nodiscard]] CAROM_INLINE bool any() const { return !pairs_.empty(); }

    /// True if a collider is an edge of a solid that buries the sim.
    [[nodiscard]] CAROM_INLINE bool lets_out(const State<T>& state, u32 slot, const Collider<T>& collider) const {
        return collider.is(collider_filled) && has(state.sims.bodies[slot], collider.body);
    }

private:
    [[nodiscard]] CAROM_NOINLINE bool has(u32 circle, u32 solid) const {
        return pairs_.find(ordered_key(circle, solid)) != nullptr;
    }

    CAROM_NOINLINE void find(State<T>& state, bool wakes) {
        pairs_.clear();
        state.registry.prune(buried_list, [&](u32 body) {
            const Entry<T>& entry = state.registry[body];
            if (entry.storage != StorageKind::sim) return false;
            bool is_buried = false;
            each_burying(state, Digger<T>::of_sim(state, entry.where), [&](u32 solid) {
                is_buried = true;
                // A projectile ends on the edge instead.
                if (!entry.filter.projectile) pairs_.add(ordered_key(body, solid), true);
            });
            if (wakes && is_buried && state.sims[entry.where].is(sim_asleep) && has_way_out(state, body))
                wake(state, entry.where);
            return is_buried;
        });
    }

    PairTable<bool> pairs_; // (circle, solid)
};

} // namespace carom::detail::inline CAROM_ABI
