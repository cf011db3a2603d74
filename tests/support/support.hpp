// What every test file includes: doctest, the library and the shared helpers.
#pragma once

#include "support/allocations.hpp"
#include "support/compiled_worlds.hpp"
#include "support/fixture.hpp"
#include "support/near.hpp"
#include "support/random.hpp"

#include <doctest/doctest.h>

#include <ostream>

namespace carom {

// doctest finds these by argument-dependent lookup, and prints them when a check fails.
template <class T> doctest::String toString(const Vec2<T>& v) { return test::describe(test::widen(v)); }

inline doctest::String toString(BodyId id) { return doctest::String("body ") + doctest::toString(id.to_bits()); }
inline doctest::String toString(JointId id) { return doctest::String("joint ") + doctest::toString(id.to_bits()); }

} // namespace carom
