// The islands of one solve: the sets of dynamic sims that its constraints link.
#pragma once

#include <carom/detail/step/islands/union_find.hpp>
#include <carom/detail/step/solver/constraint_set.hpp>
#include <carom/detail/step/solver/tier_rules.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The dynamic sims outside the bulk that have a constraint, and their islands.
template <Scalar T> class SolverIslands {
public:
    SolverIslands(const BodySims<T>& sims, Arena::Scope& memory)
        : sims_(sims), parents_(memory.borrow<u32>(sims.size())), notes_(memory.borrow<u8>(sims.size())),
          members_(memory.borrow<u32>(sims.size())), island_of_(memory.borrow<u32>(sims.size())),
          loads_(memory.borrow<IslandLoad<T>>(sims.size())) {
        std::memset(notes_, 0, sims.size());
    }

    CAROM_INLINE void link(u32 a, u32 b, LinkKind kind) {
        const u32 a_note = meet(a);
        const u32 b_note = meet(b);
        if ((a_note & b_note & member) != 0) unite(parents_, a, b);
        const u32 either = a_note | b_note;
        const u32 shared = (kind == LinkKind::jolt ? u32{jolted} : 0) | (kind != LinkKind::curve ? u32{off_curve} : 0) |
                           ((either & bulk) != 0 ? u32{touches_bulk} : 0) |
                           (a == b || (either & immovable) != 0 ? u32{anchored} : 0);
        notes_[a] |= static_cast<u8>(shared);
        notes_[b] |= static_cast<u8>(shared);
    }

    /// After the last link.
    std::span<IslandLoad<T>> weigh(T inverse_dt) {
        u32 islands = 0;
        for (const u32 slot : members())
            if (parents_[slot] == slot) {
                island_of_[slot] = islands;
                loads_[islands++] = {};
            }
        for (const u32 slot : members()) {
            island_of_[slot] = island_of_[find_root(parents_, slot)];
            IslandLoad<T>& load = loads_[island_of_[slot]];
            load.add(sims_[slot], sims_.tiers[slot], inverse_dt);
            load.jolted |= (notes_[slot] & jolted) != 0;
            load.anchors += (notes_[slot] & anchored) != 0 ? 1U : 0U;
            load.touches_bulk |= (notes_[slot] & touches_bulk) != 0;
        }
        return {loads_, islands};
    }

    [[nodiscard]] std::span<const u32> members() const { return {members_, member_count_}; }
    [[nodiscard]] const IslandLoad<T>& island_of(u32 slot) const { return loads_[island_of_[slot]]; }
    [[nodiscard]] bool rides_curve(u32 slot) const { return (notes_[slot] & off_curve) == 0; }

private:
    // A sim that has been met is exactly one of the first three.
    enum Note : u8 {
        member = 1,
        bulk = 2,
        immovable = 4,
        jolted = 8,
        touches_bulk = 16,
        anchored = 32,
        off_curve = 64
    };

    CAROM_INLINE u32 meet(u32 slot) {
        if (notes_[slot] != 0) return notes_[slot];
        notes_[slot] = !(sims_[slot].inverse_mass > 0) ? immovable : sims_.tiers[slot] == in_bulk ? bulk : member;
        parents_[slot] = slot;
        if (notes_[slot] == member) members_[member_count_++] = slot;
        return notes_[slot];
    }

    const BodySims<T>& sims_;
    u32* parents_; // by slot
    u8* notes_;    // by slot
    u32* members_;
    u32 member_count_ = 0;
    u32* island_of_; // by slot: an index in `loads_`
    IslandLoad<T>* loads_;
};

} // namespace carom::detail::inline CAROM_ABI
