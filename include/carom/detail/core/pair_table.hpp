// A hash table from a pair of indices to a value, for the few pairs that a phase has to look up.
#pragma once

#include <carom/detail/core/buffer.hpp>

namespace carom::detail::inline CAROM_ABI {

CAROM_INLINE u64 ordered_key(u32 first, u32 second) { return u64{first} << 32U | second; }
CAROM_INLINE u64 unordered_key(u32 a, u32 b) { return ordered_key(lesser(a, b), greater(a, b)); }
CAROM_INLINE u32 first_of(u64 key) { return static_cast<u32>(key >> 32U); }
CAROM_INLINE u32 second_of(u64 key) { return static_cast<u32>(key); }

template <class Value> class PairTable {
public:
    [[nodiscard]] bool empty() const { return entries_.empty(); }

    void clear() {
        for (const Entry& entry : entries_) buckets_[bucket_of(entry.key)] = none;
        entries_.clear();
    }

    [[nodiscard]] CAROM_INLINE Value* find(u64 key) { return const_cast<Value*>(std::as_const(*this).find(key)); }
    [[nodiscard]] CAROM_INLINE const Value* find(u64 key) const {
        if (entries_.empty()) return nullptr;
        for (u32 index = buckets_[bucket_of(key)]; index != none; index = entries_[index].next)
            if (entries_[index].key == key) return &entries_[index].value;
        return nullptr;
    }

    CAROM_NOINLINE void add(u64 key, Value value) {
        CAROM_ASSERT(find(key) == nullptr, "the key is there already; use add_if_new or set");
        if (entries_.size() >= buckets_.size() / 4 * 3) {
            buckets_.assign(greater(2 * buckets_.size(), 16U), none);
            for (u32 index = 0; index < entries_.size(); ++index) link(index);
        }
        entries_.push_back({key, none, value});
        link(entries_.size() - 1);
    }

    /// False, and nothing changes, if the key is there already.
    CAROM_NOINLINE bool add_if_new(u64 key, Value value) {
        if (find(key) != nullptr) return false;
        add(key, value);
        return true;
    }

    /// Adds the key, or replaces its value.
    CAROM_NOINLINE void set(u64 key, Value value) {
        Value* const present = find(key);
        if (present == nullptr) {
            add(key, value);
        } else {
            *present = value;
        }
    }

    /// Calls `visit(key, value)` in the order of adding.
    template <class Visit> void each(const Visit& visit) const {
        for (const Entry& entry : entries_) visit(entry.key, entry.value);
    }

private:
    struct Entry {
        u64 key;
        u32 next;
        Value value;
    };

    [[nodiscard]] u32 bucket_of(u64 key) const {
        return static_cast<u32>((u64{first_of(key * 0x9e3779b97f4a7c15U)} * buckets_.size()) >> 32U);
    }
    void link(u32 index) { entries_[index].next = std::exchange(buckets_[bucket_of(entries_[index].key)], index); }

    Buffer<Entry> entries_;
    Buffer<u32> buckets_;
};

} // namespace carom::detail::inline CAROM_ABI
