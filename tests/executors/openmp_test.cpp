#include "executors/adapter_checks.hpp"

#include <carom/executors/openmp.hpp>

#include <omp.h>

#include <array>

TEST_CASE("openmp_executor gives the serial step's bits on any number of threads") {
    for (const int threads : {1, 2, 4}) {
        omp_set_num_threads(threads);
        test::check_adapter(carom::openmp_executor(), threads);
    }
}

TEST_CASE("openmp_executor works inside the game's own parallel loop") {
    std::array<std::uint64_t, 3> hashes{};
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 3; ++i) hashes[static_cast<std::size_t>(i)] = test::hash_of_pile(carom::openmp_executor());
    const std::uint64_t serial = test::hash_of_pile({});
    for (const std::uint64_t hash : hashes) CHECK(hash == serial);
}
