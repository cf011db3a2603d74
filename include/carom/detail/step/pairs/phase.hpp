// What the files of the pair phase share. pairs/update.hpp is the entry.
#pragma once

#include <carom/detail/core/arena.hpp>
#include <carom/detail/step/pairs/colouring.hpp>
#include <carom/detail/step/pairs/fat_bounds.hpp>
#include <carom/detail/step/passes.hpp>
#include <carom/detail/store/departed.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A run of the grid's strips, whose pairs one task finds and lays out.
struct Block {
    u32 begin = 0, end = 0; // ranks in the grid
    u32 halo_end = 0;       // its pairs also reach into the next strip, which ends at this rank
    u32 first_pair = 0, capacity = 0, found = 0;
    u32 first_mask = 0;
    u32 first_batch = 0;
    Colouring colouring;

    [[nodiscard]] u32 kept() const { return lesser(found, capacity); }
};

/// Pairs as two arrays.
struct PairColumns {
    Buffer<u32> a, b;

    void clear() { a.clear(), b.clear(); }
    CAROM_INLINE void add(u32 first, u32 second) { a.push_back(first), b.push_back(second); }
};

template <Scalar T> struct PairWorkspace {
    GridBuilder<T> grid_builder;
    DiscColumns<T> collider_discs; // by collider, while a static set is rebuilt
    Buffer<bool> collider_in_set;  // likewise
    Buffer<u32> nearby_colliders;  // those that lie among the sims
    Buffer<Block> blocks;
    u32 pair_room = tuning::first_pair_room; // pairs for each 16 sims of a block
    PairColumns tail;
    PairTable<u32> old_places; // by pair: where it is among the OldContacts, counting lanes from the start
    PairTable<bool> patched;   // the pairs of the marked bodies that are listed
    Buffer<u32> displaced;     // the escaped sims that cannot keep their ranks in the grid
    Buffer<u32> uncovered;
};

struct PairUpdate {
    std::span<const u32> uncovered; // slots of the sims whose listed pairs may not be all that they meet in this slice
    u32 refused = 0;                // for `StepStats::pairs_refused`
};

/// One run of the phase.
template <Scalar T> struct PairPhase {
    const StepContext<T>& step;
    State<T>& state;
    PairWorkspace<T>& work;
    DepartedBodies<T>& departed;
    u32 refused = 0;

    /// Counts pairs that could not be listed, or searches that were cut short.
    void refuse(u32 count) {
        refused += count;
        state.pair_status.missing_pairs = true;
    }

    /// Makes a sim's proxy in the broadphase its fat bounds. A very fast sim would be paired with all along its path,
    /// so it gets bounds that hold only its start, and is left uncovered. Its proxy still holds the whole path.
    void put_sim_proxy(u32 slot) {
        const BodySim<T>& sim = state.sims[slot];
        const CollisionFilter& filter = state.sim_filter(slot);
        if (length_squared(sim.velocity * step.dt) <= square(mul(tuning::fast_sim_travel<T>, sim.radius))) {
            const Disc<T> bounds = state.sims.fat_bounds[slot];
            state.sim_proxies.put(slot, bounds, bounds.box(), filter.bits());
            return;
        }
        const T reach = mul(tuning::fast_sim_reach<T>, sim.radius);
        state.sim_proxies.put(slot, sim.trajectory().swept(reach, step.dt), filter.bits());
        if (state.sims.fat_bounds.radius[slot] == reach) return; // it is uncovered already
        if (filter.struck() != 0) return uncover(slot);
        state.sims.fat_bounds.set(slot, {sim.position, reach});
    }

    /// Gives a sim fat bounds that hold only its start, and leaves it to search for its own impacts.
    void uncover(u32 slot) {
        const BodySim<T>& sim = state.sims[slot];
        state.sims.fat_bounds.set(slot, {sim.position, mul(tuning::fast_sim_reach<T>, sim.radius)});
        work.uncovered.push_back(slot);
    }
};

} // namespace carom::detail::inline CAROM_ABI
