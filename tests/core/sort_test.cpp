// The sorts and searches, against those of the standard library.
#include "support/random.hpp"

#include <carom/detail/core/sort.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <vector>

using namespace carom::detail;

namespace {

constexpr u32 sizes[] = {0, 1, 2, 3, 6, 7, 8, 12, 13, 14, 31, 100, 257, 1500};

enum Order { shuffled, rising, falling, level, few_values, orders };

// The high half of a key is what the sorts compare. The low half is its first position, which shows their stability.
Buffer<u64> make_keys(u32 size, int order, test::Random& random) {
    Buffer<u64> keys;
    for (u32 index = 0; index < size; ++index) {
        const u64 by_order[orders] = {random.below(size), index, size - index, 0, random.below(3)};
        keys.push_back(by_order[order] << 32U | index);
    }
    return keys;
}

bool by_high_half(u64 a, u64 b) { return a >> 32U < b >> 32U; }

Buffer<u64> sorted(Buffer<u64> keys) {
    std::sort(keys.begin(), keys.end());
    return keys;
}

bool same_keys(const Buffer<u64>& a, const Buffer<u64>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

} // namespace

TEST_CASE("insertion_sort, merge_sort and stable_sort order any input, and keep ties as they were") {
    test::Random random(1);
    for (const u32 size : sizes) {
        for (int order = 0; order < orders; ++order) {
            INFO("size ", size, ", order ", order);
            const Buffer<u64> keys = make_keys(size, order, random);
            Buffer<u64> inserted = keys;
            Buffer<u64> merged = keys;
            Buffer<u64> in_place = keys;
            std::vector<u64> spare(size);
            insertion_sort(inserted.data(), size, by_high_half);
            merge_sort(merged.data(), size, spare.data(), by_high_half);
            stable_sort(in_place, by_high_half);
            CHECK(same_keys(inserted, sorted(keys)));
            CHECK(same_keys(merged, sorted(keys)));
            CHECK(same_keys(in_place, sorted(keys)));
        }
    }
}

TEST_CASE("merge_sort compares each neighbour once in sorted input") {
    test::Random random(2);
    Buffer<u64> keys = make_keys(1000, rising, random);
    u32 comparisons = 0;
    stable_sort(keys, [&](u64 a, u64 b) {
        ++comparisons;
        return a < b;
    });
    CHECK(comparisons == 999);
}

TEST_CASE("the steps of a counting sort give the counts, a bound on the fullest bucket and the running totals") {
    test::Random random(3);
    for (const u32 size : sizes) {
        CAPTURE(size);
        // One bucket lies past `size`. It is counted, but it must not raise the bound or be summed.
        Buffer<u32> buckets;
        buckets.assign(100, size);
        for (u32 draw = 0; draw < 4 * size; ++draw) buckets.push_back(static_cast<u32>(random.below(size)));
        std::vector<u32> expected(size + 1);
        for (const u32 bucket : buckets) ++expected[bucket];
        const u32 fullest = size == 0 ? 0 : *std::max_element(expected.begin(), expected.end() - 1);

        std::vector<u32> counts(size + 1);
        const u32 bound = count_buckets(buckets, counts.data(), size);
        CHECK((counts == expected));
        CHECK(bound >= fullest);
        CHECK(bound < std::max(2 * fullest, 1U));

        running_totals(counts.data(), size, 17);
        if (size > 0) expected[0] += 17;
        std::partial_sum(expected.begin(), expected.end() - 1, expected.begin());
        CHECK((counts == expected));
    }
}

TEST_CASE("lower_bound agrees with std::lower_bound for present, repeated and absent keys") {
    test::Random random(4);
    for (const u32 size : sizes) {
        Buffer<u64> keys;
        for (u32 index = 0; index < size; ++index) keys.push_back(u64{1 + random.below(size)} << 31U);
        keys = sorted(keys);
        for (u64 key = 0; key <= u64{size + 1} << 31U; key += 1U << 30U)
            REQUIRE(lower_bound(keys, key) == std::lower_bound(keys.begin(), keys.end(), key) - keys.begin());
    }
}

TEST_CASE("partition_lowest puts the smallest keys first, and loses none") {
    test::Random random(5);
    for (const u32 size : sizes) {
        for (int order = 0; order < orders; ++order) {
            const Buffer<u64> keys = make_keys(size, order, random);
            const Buffer<u64> expected = sorted(keys);
            for (u32 step = 0, steps = std::clamp(size, 1U, 14U); step <= steps; ++step) {
                const u32 lowest = size * step / steps;
                Buffer<u64> parted = keys;
                partition_lowest(parted.data(), size, lowest);
                std::sort(parted.begin(), parted.begin() + lowest);
                std::sort(parted.begin() + lowest, parted.end());
                INFO("the lowest ", lowest, " of ", size, ", order ", order);
                REQUIRE(same_keys(parted, expected));
            }
        }
    }
}
