// "Allocates nothing" is worth checking only with a counter that is known to count.
#include "support/allocations.hpp"

#include <doctest/doctest.h>

#include <new>

namespace {

// A call by name, unlike a new-expression, is never optimised away.
bool can_allocate(std::size_t size) {
    constexpr std::align_val_t alignment{64};
    try {
        ::operator delete(::operator new(size, alignment), alignment);
        return true;
    } catch (const std::bad_alloc&) {
        return false;
    }
}

} // namespace

TEST_CASE("the allocation counter sees each allocation and can fail the nth") {
    const test::AllocationCounter counter;
    const test::AllocationFailure failure(2);
    const bool first = can_allocate(10) && !failure.happened();
    const bool second = can_allocate(200);
    const bool third = can_allocate(3000) && failure.happened();
    const std::size_t count = counter.count();
    const std::size_t bytes = counter.bytes();

    CHECK(first);
    CHECK_FALSE(second);
    CHECK(third);
    CHECK(count == 3);
    CHECK(bytes == 3210);
}
