// A list that lives on the stack while it is short, for the results of a query.
#pragma once

#include <carom/detail/container/sort.hpp>

namespace carom::detail::inline CAROM_ABI {

template <class Element> class SmallList {
public:
    SmallList() {} // NOLINT(modernize-use-equals-default): the elements are left unmade

    [[nodiscard]] Element* begin() { return spilled_.empty() ? local_ : spilled_.begin(); }
    [[nodiscard]] Element* end() { return begin() + size_; }

    CAROM_INLINE void push_back(const Element& element) {
        if (size_ < capacity) {
            new (local_ + size_++) Element(element);
            return;
        }
        for (u32 index = spilled_.size(); index < capacity; ++index) spilled_.push_back(local_[index]);
        spilled_.push_back(element);
        ++size_;
    }

    template <class Less> void sort(Less less) {
        spilled_.empty() ? insertion_sort(local_, size_, less) : stable_sort(spilled_, less);
    }

    /// Keeps the first of each run of elements that are the `same`.
    template <class Same> void unique(Same same) {
        Element* const elements = begin();
        u32 kept = 0;
        for (u32 index = 0; index < size_; ++index)
            if (kept == 0 || !same(elements[kept - 1], elements[index])) elements[kept++] = elements[index];
        cut_at(elements + kept);
    }

    void cut_at(const Element* new_end) {
        size_ = static_cast<u32>(new_end - begin());
        if (!spilled_.empty()) spilled_.resize(size_);
    }

private:
    static constexpr u32 capacity = 2048 / sizeof(Element);

    union {
        Element local_[capacity];
    };
    u32 size_ = 0;
    Buffer<Element> spilled_;
};

} // namespace carom::detail::inline CAROM_ABI
