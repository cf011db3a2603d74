// Makes an assertion that fails, and says what came of it.
#include <carom/detail/core/assert.hpp>

#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace {

int evaluations = 0;

bool evaluate(bool result) {
    ++evaluations;
    return result;
}

// CTest fails a program that dies of a signal, whatever it printed. The signal comes only from abort, so it cannot
// interrupt the C library.
void report_abort(int) {
    std::fprintf(stderr, "aborted after %d evaluations\n", evaluations); // NOLINT(bugprone-signal-handler)
    std::_Exit(0);
}

} // namespace

int main() {
    std::signal(SIGABRT, report_abort);
    CAROM_ASSERT(evaluate(true), "this one holds");
    CAROM_ASSERT(evaluate(false), "the reason");
    std::fprintf(stderr, "went on after %d evaluations\n", evaluations);
}
