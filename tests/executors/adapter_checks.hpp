// What every adapter to a scheduler must do.
#pragma once

#include "scenes/carom_engine.hpp"
#include "scenes/pile.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <thread>
#include <vector>

namespace test {

inline bool runs_each_piece_once(carom::Executor executor, std::size_t count) {
    std::vector<std::atomic<int>> runs(count);
    const auto work = [&](std::size_t index) { ++runs.at(index); };
    executor(count, carom::Task(work));
    return std::all_of(runs.begin(), runs.end(), [](const std::atomic<int>& times) { return times == 1; });
}

// Each of two pieces waits to see the other begin, which one thread cannot bring about.
inline bool runs_pieces_side_by_side(carom::Executor executor) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    std::atomic<int> begun = 0, met = 0;
    const auto work = [&](std::size_t) {
        ++begun;
        while (begun < 2 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
        met += begun == 2;
    };
    executor(2, carom::Task(work));
    return met == 2;
}

// A pile that is large enough for the step to split it up.
inline std::uint64_t hash_of_pile(carom::Executor executor) {
    scenes::Pile<scenes::Carom<float>> pile({.size = 1.5}, {.executor = executor});
    scenes::run(pile, 40);
    return pile.stage.engine().world.hash();
}

// Call it with the scheduler set to `threads`.
inline void check_adapter(carom::Executor executor, int threads) {
    static const std::uint64_t serial = hash_of_pile({});
    CAPTURE(threads);
    for (const std::size_t count : {0U, 1U, 2U, 1000U}) CHECK(runs_each_piece_once(executor, count));
    if (threads > 1) CHECK(runs_pieces_side_by_side(executor));
    CHECK(hash_of_pile(executor) == serial);
}

} // namespace test
