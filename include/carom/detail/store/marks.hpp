// The sims or colliders whose listed pairs need another look before the next slice uses them.
#pragma once

#include <carom/detail/core/buffer.hpp>

namespace carom::detail::inline CAROM_ABI {

enum Mark : u8 {
    mark_moved = 1,          // its neighbours may have changed
    mark_replaced = 2,       // its pairs belong to a body that is gone
    mark_impulses_stale = 4, // its pairs' impulses no longer mean anything
};

struct Marks {
    Buffer<u8> of;      // by slot or by collider
    Buffer<u32> marked; // those that have any
    u8 kinds = 0;       // the union of all the marks

    void add(u32 index, u8 mark) {
        if (of[index] == 0) marked.push_back(index);
        of[index] |= mark;
        kinds |= mark;
    }
    void clear() {
        for (const u32 index : marked) of[index] = 0;
        marked.clear();
        kinds = 0;
    }
};

} // namespace carom::detail::inline CAROM_ABI
