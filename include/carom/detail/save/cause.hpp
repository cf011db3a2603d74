// Why a save is refused.
#pragma once

#include <carom/detail/math/scalar.hpp>

#include <cstdio>

namespace carom::detail::inline CAROM_ABI {

/// A function that finds a fault ends with `return cause.refuse(...)`.
struct Cause {
    char text[280] = {};

    /// Records the problem, and returns false.
    bool refuse(const char* problem) { return refuse("%s", problem); }

    /// The same with a printf pattern, in which every number must be %llu.
    template <class... Values> CAROM_NOINLINE bool refuse(const char* pattern, Values... values) {
        static_cast<void>(std::snprintf(text, sizeof text, pattern, printable(values)...));
        return false;
    }

    /// Adds the index of a body or a joint to the problem that is recorded, and returns false.
    bool blame(u32 index) {
        const Cause problem = *this;
        return refuse("%.230s (id %llu)", problem.text, index);
    }

private:
    static unsigned long long printable(u64 number) { return number; }
    static const char* printable(const char* words) { return words; }
};

} // namespace carom::detail::inline CAROM_ABI
