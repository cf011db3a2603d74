// The library's validator, compiled once in invariants.cpp.
#pragma once

#include "support/compiled_worlds.hpp"

#include <stdexcept>

namespace test {

struct BrokenInvariant : std::logic_error {
    using std::logic_error::logic_error;
};

// Throws a BrokenInvariant that names the invariant and the moment, such as "after an edit".
template <class T> void require_invariants(const carom::World<T>& world, const char* moment);

} // namespace test
