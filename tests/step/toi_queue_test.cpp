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

const auto keep_all = [](const auto&) { return false; };

} // namespace

TEST_CASE_TEMPLATE("waiting events come out in order of time, and ties in the order of pushing", T, float, double) {
    test::Random random(1);
    ToiQueue<T> queue;
    constexpr u32 dealt = tuning::least_bucket_sort;
    for (const u32 count : {0U, 1U, 2U, dealt - 1, dealt, dealt + 1, 1000U, 2 * dealt}) {
        for (int round = 0; round < 2 * spreads; ++round) {
            INFO("count ", count, ", round ", round);
            const u32 windows = round < spreads ? 1 : 7;
            queue.begin_slice(static_cast<T>(1 / slice), windows);
            std::vector<T> times;
            for (u32 index = 0; index < count; ++index) {
                times.push_back(draw_time<T>(round % spreads, index, random));
                queue.push(times.back(), numbered<T>(index));
            }

            std::vector<u32> order(count);
            std::iota(order.begin(), order.end(), 0U);
            std::sort(order.begin(), order.end(),
                      [&](u32 a, u32 b) { return times[a] != times[b] ? times[a] < times[b] : a < b; });
            for (u32 position = 0; position < count; ++position) {
                REQUIRE(queue.has_next(keep_all));
                const ToiEvent<T>* const ahead = queue.peek(3);
                if (ahead != nullptr || windows == 1)
                    REQUIRE((ahead != nullptr ? ahead->a : none) ==
                            (position + 3 < count ? order[position + 3] : none));
                const auto [time, event] = queue.pop();
                REQUIRE(event.a == order[position]);
                REQUIRE((time == times[event.a] && event.b == ~event.a));
            }
            REQUIRE_FALSE(queue.has_next(keep_all));
        }
    }
}

TEST_CASE_TEMPLATE("later events merge with the first ones, which win a tie", T, float, double) {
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
        queue.begin_slice(static_cast<T>(1 / slice), 1 + round * 5 % tuning::most_queue_windows);
        while (times.size() < initial) push(0);

        while (!waiting.empty()) {
            const u32 soonest =
                *std::min_element(waiting.begin(), waiting.end(), [&](u32 a, u32 b) { return times[a] < times[b]; });
            REQUIRE(queue.has_next(keep_all));
            const auto [time, event] = queue.pop();
            REQUIRE(time == times[soonest]);
            // The order of two later events at one time is the heap's to choose.
            REQUIRE((soonest < initial ? event.a == soonest : times.at(event.a) == time));
            REQUIRE(std::erase(waiting, event.a) == 1);
            while (times.size() < 300 && random.chance(0.7)) push(time);
        }
        REQUIRE_FALSE(queue.has_next(keep_all));
    }
}

TEST_CASE("a window drops the events that are out of date as it opens") {
    ToiQueue<float> queue;
    queue.begin_slice(1, 4);
    for (u32 number = 0; number < 12; ++number) queue.push(static_cast<float>(number) / 12, numbered<float>(number));
    const auto is_stale = [](const ToiEvent<float>& event) { return event.a < 4 || event.a % 2 == 1; };
    std::vector<u32> taken;
    while (queue.has_next(is_stale)) taken.push_back(queue.pop().event.a);
    CHECK(taken == std::vector<u32>{4, 6, 8, 10});
}

TEST_CASE("a long chain of impacts reuses the memory of those that were taken") {
    ToiQueue<float> queue;
    queue.begin_slice(1, 1);
    queue.push(0, {});
    REQUIRE(queue.has_next(keep_all));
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
