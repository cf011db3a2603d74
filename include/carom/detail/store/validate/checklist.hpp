// Checks that a list of indices names nothing twice and nothing that is not there.
#pragma once

#include <carom/detail/core/buffer.hpp>

namespace carom::detail::inline CAROM_ABI {

class Checklist {
public:
    explicit Checklist(u32 size) { ticked_.assign(size, false); }

    /// Ticks an index off. Returns false if it is out of range or was ticked before.
    [[nodiscard]] bool tick(u32 index) {
        if (index >= ticked_.size() || ticked_[index]) return false;
        ticked_[index] = true;
        ++count_;
        return true;
    }

    [[nodiscard]] bool tick_each(const Buffer<u32>& indices) {
        for (const u32 index : indices)
            if (!tick(index)) return false;
        return true;
    }

    [[nodiscard]] bool has(u32 index) const { return index < ticked_.size() && ticked_[index]; }
    [[nodiscard]] u32 count() const { return count_; }
    [[nodiscard]] bool is_complete() const { return count_ == ticked_.size(); }

private:
    Buffer<bool> ticked_;
    u32 count_ = 0;
};

} // namespace carom::detail::inline CAROM_ABI
