// Ordering that gives the same result with every standard library, and allocates nothing of its own.
#pragma once

#include <carom/detail/core/buffer.hpp>

namespace carom::detail::inline CAROM_ABI {

template <class Element, class Less> void insertion_sort(Element* elements, u32 count, Less less) {
    for (u32 next = 1; next < count; ++next) {
        const Element moving = elements[next];
        u32 hole = next;
        for (; hole > 0 && less(moving, elements[hole - 1]); --hole) elements[hole] = elements[hole - 1];
        elements[hole] = moving;
    }
}

/// A stable merge sort, which is linear on sorted input. `spare` has room for `count` elements.
template <class Element, class Less> void merge_sort(Element* elements, u32 count, Element* spare, Less less) {
    if (count <= 6) return insertion_sort(elements, count, less);
    const u32 middle = count / 2;
    merge_sort(elements, middle, spare, less);
    merge_sort(elements + middle, count - middle, spare, less);
    if (!less(elements[middle], elements[middle - 1])) return;

    std::memcpy(static_cast<void*>(spare), elements, middle * sizeof(Element));
    const Element* left = spare;
    const Element* right = elements + middle;
    Element* out = elements;
    while (left < spare + middle && right < elements + count) {
        const bool from_right = less(*right, *left);
        *out++ = *(from_right ? right : left);
        right += from_right;
        left += !from_right;
    }
    while (left < spare + middle) *out++ = *left++;
}

/// Sorts in the buffer's own spare capacity.
template <class Element, class Less> void stable_sort(Buffer<Element>& elements, Less less) {
    const u32 count = elements.size();
    elements.reserve(count + count / 2);
    merge_sort(elements.data(), count, elements.data() + count, less);
}

/// The middle step of a counting sort. It turns each count into the sum of `first` and the counts up to its own.
CAROM_INLINE void running_totals(u32* counts, std::size_t size, u32 first) {
    u32 total = first;
    CAROM_UNROLL
    for (u32* count = counts; count != counts + size; ++count) {
        total += *count;
        *count = total;
    }
}

/// The first step of a counting sort. It adds 1 to `counts[bucket]` for each of `buckets`, and returns an upper bound
/// on the largest of the first `size` counts that is less than twice it.
CAROM_INLINE u32 count_buckets(const Buffer<u32>& buckets, u32* counts, std::size_t size) {
    CAROM_UNROLL
    for (const u32 bucket : buckets) ++counts[bucket];
    u32 fullest = 0;
    CAROM_UNROLL
    for (std::size_t bucket = 0; bucket < size; ++bucket) fullest |= counts[bucket];
    return fullest;
}

/// The index of the first element that is not below `key`, in a sorted buffer.
template <class Key> u32 lower_bound(const Buffer<Key>& sorted, Exactly<Key> key) {
    u32 low = 0;
    for (u32 high = sorted.size(); low < high;) {
        const u32 middle = low + (high - low) / 2;
        if (sorted[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/// Moves the `lowest` smallest of `count` distinct keys to the front.
inline void partition_lowest(u64* keys, u32 count, u32 lowest) {
    for (u32 random = 1; lowest > 0 && lowest < count;) {
        random = random * 1664525U + 1013904223U;
        std::swap(keys[(u64{random} * count) >> 32U], keys[count - 1]);
        const u64 pivot = keys[count - 1];
        u32 below = 0;
        for (u32 index = 0; index < count; ++index) {
            const u64 key = keys[index];
            keys[index] = keys[below];
            keys[below] = key;
            below += key <= pivot ? 1 : 0;
        }
        if (below > lowest) {
            count = below - 1;
        } else {
            keys += below;
            count -= below;
            lowest -= below;
        }
    }
}

} // namespace carom::detail::inline CAROM_ABI
