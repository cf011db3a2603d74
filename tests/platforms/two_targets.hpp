#pragma once

#include <carom/bodies.hpp>

#include <cstdint>

struct Outcome {
    const char* backend;
    std::uint64_t hash; // 0 if a call gave a wrong answer
};

// The same calls, from two_targets_part.cpp. The parameter is a public type, so its name must be the same in each file.
Outcome play_on_baseline(const carom::CircleBody<>& ball);
Outcome play_on_avx2(const carom::CircleBody<>& ball);
