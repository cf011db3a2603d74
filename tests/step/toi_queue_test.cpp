// The queue of times of impact, against a stable sort and a plain search for the soonest.
#include "support/allocations.hpp"
#include "support/random.hpp"

#include <carom/detail/step/impacts/toi_queue.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <vector>

using namespace carom::detail;

namespace {

constexpr double slice = 1.0 / 60; // seconds

// Even times leave the buckets to an insertion sort. Bunched ones fill a bucket, and so need the merge sort.
enum Spread { even, bunched, falling, few_times, at_the_ends, all_at_once, spreads };

template <class T> T draw_time(int spread, u32 index, test::Random& random) {
    const double share = random.uniform(0, 1);
    const double by_spread[spreads] = {
        share, 0.5 + share / 1e4, 1 / (1.0 + index), static_cast<int>(share * 200) / 200.0, share < 0.5 ? 0.0 : 1.0, 0};
    return static_cast<T>(slice * by_spread[spread]);
}

// An event is known by its number, which is the order of pushing.
template <class T> ToiEvent<T> numbered(std::size_t number) {
    ToiEvent<T> event;
    event.a = static_cast<u32>(number);
    event.b = ~event.a;
    return event;
}

} // namespace

TEST_CASE_TEMPLATE("initial events come out in order of time, and ties in the order of pushing", T, float, double) {
    test::Random random(1);
    ToiQueue<T> queue;
    constexpr u32 dealt = tuning::least_bucket_sort;
    for (const u32 count : {0U, 1U, 2U, dealt - 1, dealt, dealt + 1, 1000U, 2 * dealt}) {
        for (int spread = 0; spread < spreads; ++spread) {
            INFO("count ", count, ", spread ", spread);
            queue.clear();
            std::vector<T> times;
            for (u32 index = 0; index < count; ++index) {
                times.push_back(draw_time<T>(spread, index, random));
                queue.push(times.back(), numbered<T>(index));
            }
            queue.start(static_cast<T>(1 / slice));

            std::vector<u32> order(count);
            std::iota(order.begin(), order.end(), 0U);
            std::sort(order.begin(), order.end(),
                      [&](u32 a, u32 b) { return times[a] != times[b] ? times[a] < times[b] : a < b; });
            for (u32 position = 0; position < count; ++position) {
                const ToiEvent<T>* const ahead = queue.peek_initial(3);
                REQUIRE((ahead != nullptr ? ahead->a : none) == (position + 3 < count ? order[position + 3] : none));
                REQUIRE_FALSE(queue.empty());
                const auto [time, event] = queue.pop();
                REQUIRE(event.a == order[position]);
                REQUIRE((time == times[event.a] && event.b == ~event.a));
            }
            REQUIRE(queue.empty());
        }
    }
}

TEST_CASE_TEMPLATE("later events merge with the initial ones, which win a tie", T, float, double) {
    test::Random random(2);
    ToiQueue<T> queue;
    for (u32 round = 0; round < 60; ++round) {
        CAPTURE(round);
        const int spread = static_cast<int>(round % spreads);
        const u32 initial = round / spreads * 11;
        std::vector<T> times;
        std::vector<u32> waiting;
        const auto push = [&](T earliest) {
            waiting.push_back(static_cast<u32>(times.size()));
            times.push_back(std::max(earliest, draw_time<T>(spread, waiting.back(), random)));
            queue.push(times.back(), numbered<T>(waiting.back()));
        };
        queue.clear();
        while (times.size() < initial) push(0);
        queue.start(static_cast<T>(1 / slice));
        for (u32 later = 0; later <= round; ++later) push(0);

        while (!waiting.empty()) {
            const u32 soonest =
                *std::min_element(waiting.begin(), waiting.end(), [&](u32 a, u32 b) { return times[a] < times[b]; });
            REQUIRE_FALSE(queue.empty());
            const auto [time, event] = queue.pop();
            REQUIRE(time == times[soonest]);
            // The order of two later events at one time is the heap's to choose.
            REQUIRE((soonest < initial ? event.a == soonest : times.at(event.a) == time));
            REQUIRE(std::erase(waiting, event.a) == 1);
            while (times.size() < 300 && random.chance(0.5)) push(time);
        }
        REQUIRE(queue.empty());
    }
}

TEST_CASE_TEMPLATE("clear drops the events of both kinds, and starts a new slice", T, float, double) {
    ToiQueue<T> queue;
    for (u32 number = 0; number < 2; ++number) queue.push(0, numbered<T>(number));
    queue.start(1);
    queue.push(0, numbered<T>(2));
    CHECK(queue.pop().event.a == 0);
    queue.clear();
    CHECK(queue.empty());
    queue.push(1, numbered<T>(3));
    queue.start(1);
    CHECK(queue.peek_initial(0) != nullptr);
    CHECK(queue.pop().event.a == 3);
    CHECK(queue.empty());
}

TEST_CASE("a long chain of impacts reuses the memory of those that were taken") {
    ToiQueue<float> queue;
    queue.start(1);
    queue.push(0, {});
    queue.push(0, queue.pop().event);
    const test::AllocationCounter allocations;
    for (int impact = 0; impact < 5000; ++impact) queue.push(0, queue.pop().event);
    const std::size_t count = allocations.count();
    CHECK(count == 0);
}

TEST_CASE("an event is out of date once one of its sims starts a new segment") {
    BodySims<float> sims;
    sims.by_slot.assign(2, {});
    for (const ToiKind kind : {ToiKind::ball, ToiKind::wall, ToiKind::stop}) {
        const ToiEvent<float> event{0, 1, 4, 7, {}, 0, kind};
        sims[0].segment = 4, sims[1].segment = 7;
        CHECK_FALSE(event.is_out_of_date(sims));
        sims[1].segment = 8;
        CHECK(event.is_out_of_date(sims) == (kind == ToiKind::ball));
        sims[0].segment = 5, sims[1].segment = 7;
        CHECK(event.is_out_of_date(sims));
    }
}
