// Disjoint sets of slots. `parents[slot]` leads toward the root of a slot's set, and a root is its own parent.
#pragma once

#include <carom/detail/math/scalar.hpp>

namespace carom::detail::inline CAROM_ABI {

/// It halves the path as it goes.
CAROM_INLINE u32 find_root(u32* parents, u32 slot) {
    while (parents[slot] != slot) {
        parents[slot] = parents[parents[slot]];
        slot = parents[slot];
    }
    return slot;
}

CAROM_INLINE void unite(u32* parents, u32 a, u32 b) {
    const u32 a_root = find_root(parents, a);
    const u32 b_root = find_root(parents, b);
    parents[greater(a_root, b_root)] = lesser(a_root, b_root);
}

} // namespace carom::detail::inline CAROM_ABI
