#pragma once

#include <cstdint>

struct Outcome {
    const char* backend;
    std::uint64_t hash;
};

// The same scene, from two_targets_part.cpp.
Outcome play_on_baseline();
Outcome play_on_avx2();
