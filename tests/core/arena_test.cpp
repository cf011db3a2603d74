// The Arena. Each array is filled with a mark of its own, which is lost if the array moves or overlaps another.
#include "core/heap_use.hpp"
#include "support/allocations.hpp"
#include "support/random.hpp"

#include <carom/detail/core/arena.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <new>

using namespace carom::detail;

namespace {

class Loan {
public:
    Loan() = default;
    Loan(Arena::Scope& scope, std::size_t count, u64 mark)
        : array_(scope.borrow<u64>(count)), usable_(count + 8), mark_(mark) {
        std::fill_n(array_, usable_, mark_);
    }

    [[nodiscard]] const u64* array() const { return array_; }
    [[nodiscard]] bool intact() const {
        return reinterpret_cast<std::uintptr_t>(array_) % 64 == 0 &&
               std::all_of(array_, array_ + usable_, [&](u64 value) { return value == mark_; });
    }

private:
    u64* array_ = nullptr;
    std::size_t usable_ = 0;
    u64 mark_ = 0;
};

// Borrows arrays before, between and after nested scopes, and counts those that were damaged while on loan.
u32 damaged_loans(Arena::Scope& scope, test::Random& random, int depth) {
    Loan loans[3];
    u32 damaged = 0;
    for (Loan& loan : loans) {
        if (depth > 0 && random.chance(0.6)) {
            Arena::Scope inner(scope.arena());
            damaged += damaged_loans(inner, random, depth - 1);
        }
        const auto count = static_cast<std::size_t>(random.log_uniform(0.5, 5000));
        loan = Loan(scope, count, random.bits());
    }
    for (const Loan& loan : loans) damaged += loan.intact() ? 0 : 1;
    return damaged;
}

u32 play_pattern(Arena& arena, u64 seed) {
    test::Random random(seed);
    Arena::Scope scope(arena);
    return damaged_loans(scope, random, 3);
}

} // namespace

TEST_CASE("arrays on loan are aligned, and never move or overlap, in a new arena or a used one") {
    Arena used;
    for (u64 seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        Arena fresh;
        CHECK(play_pattern(fresh, seed) == 0);
        CHECK(play_pattern(used, seed) == 0);
    }
}

TEST_CASE("a scope gives back its own arrays, and no others") {
    Arena arena;
    Arena::Scope outer(arena);
    static_cast<void>(outer.borrow<u64>(100)); // sizes the arena, so that no array below gets a block of its own
    outer.give_back();
    const Loan kept(outer, 10, 1);
    const u64* reused = nullptr;
    {
        Arena::Scope inner(outer.arena());
        reused = Loan(inner, 10, 2).array();
        inner.give_back();
        CHECK(Loan(inner, 20, 3).array() == reused);
    }
    CHECK(Loan(outer, 0, 4).array() == reused);
    CHECK(kept.intact());
}

TEST_CASE("a steady pattern of loans stops allocating after its second round") {
    for (u64 seed = 0; seed < 50; ++seed) {
        Arena arena;
        play_pattern(arena, seed);
        play_pattern(arena, seed);
        const test::AllocationCounter allocations;
        play_pattern(arena, seed);
        const std::size_t count = allocations.count();
        CAPTURE(seed);
        CHECK(count == 0);
    }
}

TEST_CASE("every overflow block is freed when its scope ends" * doctest::skip(!test::knows_heap_use)) {
    constexpr std::size_t bytes = 1U << 18U;
    Arena arena;
    Arena::Scope outer(arena);
    const Loan pinned(outer, 1, 1); // while it is on loan, the arena cannot replace its block
    const std::size_t before = test::heap_use();
    std::size_t during = 0;
    {
        Arena::Scope inner(arena);
        for (int block = 0; block < 4; ++block) static_cast<void>(inner.borrow<u8>(bytes));
        during = test::heap_use();
    }
    const std::size_t after = test::heap_use();
    CHECK(during >= before + 4 * bytes);
    CHECK(after < before + bytes);
    CHECK(pinned.intact());
}

TEST_CASE("an arena is usable after any one of its allocations fails") {
    u32 failures = 0;
    for (u64 seed = 0; seed < 10; ++seed) {
        for (std::size_t nth = 1;; ++nth) {
            Arena arena;
            try {
                // The first round makes overflow blocks, and the second replaces the arena's own.
                const test::AllocationFailure failure(nth);
                play_pattern(arena, seed);
                play_pattern(arena, seed);
                break;
            } catch (const std::bad_alloc&) {
                ++failures;
            }
            INFO("seed ", seed, ", allocation ", nth);
            REQUIRE(play_pattern(arena, seed) == 0);
        }
    }
    CHECK(failures > 30);
}

TEST_CASE("a scope keeps its arrays, and can borrow more, after a loan fails") {
    Arena arena;
    Arena::Scope scope(arena);
    const Loan in_block(scope, 10, 1);
    const Loan in_overflow(scope, 5000, 2);
    {
        const test::AllocationFailure failure(1);
        CHECK_THROWS_AS(Loan(scope, 5000, 3), std::bad_alloc);
    }
    const Loan later(scope, 5000, 4);
    CHECK((in_block.intact() && in_overflow.intact() && later.intact()));
}

TEST_CASE("a scope can borrow after the arena has freed its block and failed to get a larger one") {
    Arena arena;
    Arena::Scope scope(arena);
    const Loan in_block(scope, 10, 1);
    const Loan in_overflow(scope, 5000, 2);
    scope.give_back();
    {
        const test::AllocationFailure failure(1);
        CHECK_THROWS_AS(Loan(scope, 10, 3), std::bad_alloc);
    }
    CHECK(Loan(scope, 10, 4).intact());
}
