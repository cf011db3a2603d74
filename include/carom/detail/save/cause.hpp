// Why a save is refused.
#pragma once

#include <carom/detail/math/scalar.hpp>

#include <cstdio>

namespace carom::detail::inline CAROM_ABI {

/// Each setter returns false, so that a test reads `is_good || cause.is("...")`.
struct Cause {
    char text[280] = {};

    bool is(const char* problem) { return format("%s", problem); }

    template <class... Values> CAROM_NOINLINE bool format(const char* pattern, Values... values) {
        static_cast<void>(std::snprintf(text, sizeof text, pattern, printable(values)...));
        return false;
    }

private:
    // Every number is printed with %llu.
    static unsigned long long printable(u64 number) { return number; }
    static const char* printable(const char* words) { return words; }
};

} // namespace carom::detail::inline CAROM_ABI
