// Checks that a list of indices names nothing twice and nothing that is not there.
#pragma once

#include <carom/detail/core/buffer.hpp>

namespace carom::detail::inline CAROM_ABI {

class Checklist {
public:
    explicit Checklist(u32 size) { ticked_.assign(size, false); }

    /// False if the index is out of range or was ticked before.
    [[nodiscard]] bool tick(u32 index) { return index < ticked_.size() && !std::exchange(ticked_[index], true); }

    [[nodiscard]] bool tick_each(const Buffer<u32>& indices) {
        for (const u32 index : indices)
            if (!tick(index)) return false;
        return true;
    }

    [[nodiscard]] bool has(u32 index) const { return index < ticked_.size() && ticked_[index]; }

private:
    Buffer<bool> ticked_;
};

} // namespace carom::detail::inline CAROM_ABI
