// Plays a test twice: in plain worlds, and in worlds with every part.
#pragma once

#include "support/parts.hpp"

#include <doctest/doctest.h>

namespace test {

// Call it once, at the start of a test. Each run must reach the test's counts by itself.
inline Parts either_parts() {
    Parts parts = Parts::plain;
    SUBCASE("plain") { parts = Parts::plain; }
    SUBCASE("all parts") { parts = Parts::all; }
    return parts;
}

} // namespace test
