// A list that lives on the stack while it is short, for the results of a query.
#pragma once

#include <carom/detail/core/sort.hpp>

namespace carom::detail::inline CAROM_ABI {

template <class Element> class SmallList {
public:
    SmallList() {} // NOLINT(modernize-use-equals-default): the elements are left unmade

    [[nodiscard]] Element* begin() { return spilled_.empty() ? local_ : spilled_.begin(); }
    [[nodiscard]] Element* end() { return begin() + size_; }

    CAROM_INLINE void push_back(const Element& element) {
        if (size_ < capacity && spilled_.empty()) {
            new (local_ + size_++) Element(element);
            return;
        }
        for (u32 index = spilled_.size(); index < size_; ++index) spilled_.push_back(local_[index]);
        spilled_.push_back(element);
        ++size_;
    }

    template <class Less> void sort(Less less) {
        spilled_.empty() ? insertion_sort(local_, size_, less) : stable_sort(spilled_, less);
    }

    /// Keeps an element unless `repeats(earlier, element)` for one that was kept from its run. A run is a series of
    /// elements that are in the `same_run`.
    template <class SameRun, class Repeats> void unique(SameRun same_run, Repeats repeats) {
        Element* const elements = begin();
        u32 kept = 0;
        for (u32 index = 0; index < size_; ++index) {
            bool is_repeat = false;
            for (u32 earlier = kept; earlier > 0 && same_run(elements[earlier - 1], elements[index]); --earlier)
                is_repeat = is_repeat || repeats(elements[earlier - 1], elements[index]);
            if (!is_repeat) elements[kept++] = elements[index];
        }
        size_ = kept;
        if (!spilled_.empty()) spilled_.resize(size_);
    }

    /// Keeps the first element of each run.
    template <class SameRun> void unique(SameRun same_run) {
        unique(same_run, [](const Element&, const Element&) { return true; });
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
