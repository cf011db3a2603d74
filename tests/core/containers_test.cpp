// Buffer, Pool, PairTable, SmallList and FunctionRef. Each container is checked against a standard one.
#include "support/allocations.hpp"
#include "support/random.hpp"

#include <carom/detail/core/function_ref.hpp>
#include <carom/detail/core/pair_table.hpp>
#include <carom/detail/core/small_list.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <new>
#include <vector>

using namespace carom::detail;

namespace {

template <class A, class B> bool same_elements(A& a, const B& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

struct Item {
    u32 run, value;
    friend bool operator==(const Item&, const Item&) = default;
};

constexpr u32 local_items = 2048 / sizeof(Item); // the most that a SmallList holds before it spills
constexpr u32 list_sizes[] = {0, 1, 2, 50, local_items - 1, local_items, local_items + 1, 3 * local_items};

void append(SmallList<Item>& list, std::vector<Item>& expected, u32 count, test::Random& random) {
    for (u32 index = 0; index < count; ++index) {
        const Item item{static_cast<u32>(random.below(5)), static_cast<u32>(random.below(4))};
        list.push_back(item);
        expected.push_back(item);
    }
}

bool in_same_run(const Item& a, const Item& b) { return a.run == b.run; }

} // namespace

TEST_CASE("a Buffer follows a std::vector through random edits") {
    test::Random random(1);
    Buffer<u32> buffer;
    std::vector<u32> expected;
    for (u32 edit = 0; edit < 4000; ++edit) {
        const auto count = static_cast<u32>(random.below(edit + 2));
        const auto is_odd = [](u32 value) { return value % 2 != 0; };
        const std::size_t kind = random.below(12);
        switch (kind) {
        case 0: buffer.assign(count, edit), expected.assign(count, edit); break;
        case 1:
            buffer.extend(count, edit);
            expected.resize(std::max<std::size_t>(count, expected.size()), edit);
            break;
        case 2:
            buffer.resize(count);
            for (auto index = static_cast<u32>(expected.size()); index < count; ++index) buffer[index] = edit;
            expected.resize(count, edit);
            break;
        case 3: buffer.reserve(2 * count); break;
        case 4: buffer.keep_if(is_odd), std::erase_if(expected, [&](u32 value) { return !is_odd(value); }); break;
        case 5: buffer = Buffer<u32>(buffer); break; // the copy has little room, so growth is tested again
        case 6: buffer.clear(), expected.clear(); break;
        case 7:
            if (expected.empty()) break;
            REQUIRE(buffer.back() == expected.back());
            REQUIRE(buffer.pop_back() == expected.back());
            expected.pop_back();
            break;
        default:
            for (u32 value = 0; value < count % 64; ++value) buffer.push_back(value), expected.push_back(value);
        }
        INFO("edit ", edit, " of kind ", kind);
        REQUIRE(same_elements(expected, buffer.view()));
        REQUIRE(buffer.empty() == expected.empty());
        const bool is_large = buffer.size() * sizeof(u32) >= tuning::least_aligned_bytes;
        REQUIRE(reinterpret_cast<std::uintptr_t>(buffer.data()) % (is_large ? 64 : alignof(u32)) == 0);
    }
}

TEST_CASE("a Buffer of numbers owns eight elements past its end, however full it is") {
    Buffer<u64> buffer;
    std::size_t bytes = 0;
    for (u32 size = 1; size < 2000; ++size) {
        const test::AllocationCounter allocations;
        buffer.push_back(size);
        if (allocations.count() > 0)
            bytes = allocations.bytes() -
                    (allocations.bytes() < tuning::least_aligned_bytes + 8 ? 8 : AlignedMemory::alignment);
        REQUIRE(bytes >= (size + 8) * sizeof(u64));
        std::fill_n(buffer.end(), 8, 0);
    }
}

TEST_CASE("a Buffer is copied into the memory that it has, and moved without a copy") {
    Buffer<u32> source;
    Buffer<u32> target;
    source.assign(100, 7);
    target.assign(500, 9);
    const u32* const memory = target.data();
    target = source;
    source[0] = 8;
    const Buffer<u32>& itself = target;
    target = itself;
    const Buffer<u32> moved(std::move(target));
    CHECK(moved.data() == memory);
    CHECK(same_elements(moved, std::vector<u32>(100, 7)));
    source = Buffer<u32>();
    CHECK(source.empty());
}

TEST_CASE("a Buffer that fails to grow is unchanged") {
    Buffer<u32> buffer;
    buffer.assign(10, 3);
    {
        const test::AllocationFailure failure(1);
        CHECK_THROWS_AS(buffer.resize(5000), std::bad_alloc);
    }
    CHECK(same_elements(buffer, std::vector<u32>(10, 3)));
    buffer.extend(5000, 3);
    CHECK(same_elements(buffer, std::vector<u32>(5000, 3)));
}

TEST_CASE("a Pool keeps each record at its index, and reuses the index that was freed last") {
    test::Random random(2);
    Pool<u32> pool;
    std::map<u32, u32> live;
    std::vector<u32> freed;
    for (u32 edit = 0; edit < 2000; ++edit) {
        const auto index = static_cast<u32>(random.below(pool.size() + 1));
        if (random.chance(0.6) && live.erase(index) > 0) {
            pool.remove(index);
            freed.push_back(index);
        } else {
            const u32 expected = freed.empty() ? static_cast<u32>(live.size()) : freed.back();
            if (!freed.empty()) freed.pop_back();
            REQUIRE(pool.add(edit) == expected);
            live[expected] = edit;
        }
    }
    CHECK(std::all_of(live.begin(), live.end(), [&](const auto& each) { return pool[each.first] == each.second; }));
    pool.remove(live.begin()->first);
    pool.clear();
    CHECK(pool.add(5) == 0);
    CHECK(pool.size() == 1);
}

TEST_CASE("a key holds both indices of a pair") {
    CHECK(first_of(ordered_key(none, 3)) == none);
    CHECK(second_of(ordered_key(3, none)) == none);
    CHECK(ordered_key(1, none) < ordered_key(2, 0));
    CHECK(unordered_key(none, 3) == ordered_key(3, none));
    CHECK(unordered_key(3, none) == ordered_key(3, none));
}

TEST_CASE("a PairTable follows a std::map as it grows, and after it is cleared") {
    test::Random random(3);
    PairTable<u32> table;
    for (const u32 edits : {1U, 150U, 5000U, 20U, 3000U}) {
        std::map<u64, u32> expected;
        std::vector<u64> order;
        REQUIRE(table.empty());
        for (u32 edit = 0; edit < edits; ++edit) {
            const u64 key = random.bits() & ordered_key(0x8000001f, 0x8000001f);
            const u32* const found = table.find(key);
            const bool is_new = !expected.contains(key);
            REQUIRE((is_new ? found == nullptr : found != nullptr && *found == expected[key]));
            if (is_new) order.push_back(key);
            if (random.chance(0.5)) {
                table.set(key, edit);
                expected[key] = edit;
            } else {
                REQUIRE(table.add_if_new(key, edit) == is_new);
                if (is_new) expected[key] = edit;
            }
        }
        std::vector<u64> visited;
        table.each([&](u64 key, u32 value) {
            if (value == expected[key]) visited.push_back(key);
        });
        CHECK(same_elements(visited, order));
        table.clear();
    }
}

TEST_CASE("a SmallList allocates only when it spills") {
    const test::AllocationCounter allocations;
    SmallList<Item> list;
    for (u32 index = 0; index < local_items; ++index) list.push_back({index, 0});
    const std::size_t while_local = allocations.count();
    list.push_back({});
    const std::size_t once_spilled = allocations.count();
    CHECK(while_local == 0);
    CHECK(once_spilled > 0);
}

TEST_CASE("a SmallList sorts stably, keeps the first of each run and grows again, whether or not it has spilled") {
    test::Random random(4);
    for (const u32 size : list_sizes) {
        CAPTURE(size);
        SmallList<Item> list;
        std::vector<Item> expected;
        append(list, expected, size, random);
        REQUIRE(same_elements(list, expected));

        const auto by_run = [](const Item& a, const Item& b) { return a.run < b.run; };
        list.sort(by_run);
        std::stable_sort(expected.begin(), expected.end(), by_run);
        REQUIRE(same_elements(list, expected));

        for (const u32 more : {3U, 2 * local_items}) {
            list.unique(in_same_run);
            expected.erase(std::unique(expected.begin(), expected.end(), in_same_run), expected.end());
            REQUIRE(same_elements(list, expected));
            append(list, expected, more, random);
            REQUIRE(same_elements(list, expected));
        }
    }
}

TEST_CASE("a SmallList drops what repeats any element that was kept from the same run") {
    test::Random random(5);
    for (const u32 size : list_sizes) {
        SmallList<Item> list;
        std::vector<Item> expected;
        for (u32 index = 0; index < size; ++index) {
            const Item item{index / 7, static_cast<u32>(random.below(4))};
            list.push_back(item);
            if (std::find(expected.begin(), expected.end(), item) == expected.end()) expected.push_back(item);
        }
        list.unique(in_same_run, [](const Item& a, const Item& b) { return a.value == b.value; });
        CAPTURE(size);
        CHECK(same_elements(list, expected));
    }
}

TEST_CASE("a FunctionRef calls the callable itself, and passes references on") {
    struct Scale {
        int factor;
        int operator()(int& value, int offset) const { return (value *= factor) + offset; }
    } scale{2};
    const FunctionRef<int(int&, int)> reference = scale;
    const FunctionRef<int(int&, int)> copy = reference;
    int value = 5;
    CHECK(reference(value, 1) == 11);
    scale.factor = 3;
    CHECK(copy(value, 2) == 32);
    CHECK(value == 30);
}
