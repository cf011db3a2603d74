#include "executors/adapter_checks.hpp"

#include <carom/executors/tbb.hpp>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_group.h>

#include <array>

TEST_CASE("tbb_executor gives the serial step's bits in an arena of any size") {
    const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 4); // even on one core
    for (const int threads : {1, 2, 4}) {
        tbb::task_arena(threads).execute([&] { test::check_adapter(carom::tbb_executor(), threads); });
    }
}

TEST_CASE("tbb_executor steps more worlds at once than the arena has threads") {
    std::array<std::uint64_t, 3> hashes{};
    tbb::task_arena(2).execute([&] {
        tbb::parallel_for(std::size_t{0}, hashes.size(),
                          [&](std::size_t i) { hashes[i] = test::hash_of_pile(carom::tbb_executor()); });
    });
    const std::uint64_t serial = test::hash_of_pile({});
    for (const std::uint64_t hash : hashes) CHECK(hash == serial);
}

TEST_CASE("tbb_executor finishes a step inside a cancelled task group") {
    std::uint64_t hash = 0;
    tbb::task_group group;
    group.run_and_wait([&] {
        group.cancel();
        hash = test::hash_of_pile(carom::tbb_executor());
    });
    CHECK(hash == test::hash_of_pile({}));
}
