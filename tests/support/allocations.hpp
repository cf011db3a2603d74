// Counts the calls to operator new, on every thread, and can make one of them fail.
#pragma once

#include <cstddef>

namespace test {

// Watches from its construction on. Read it before a CHECK, which may itself allocate.
class AllocationCounter {
public:
    AllocationCounter();
    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::size_t bytes() const; // asked for, whether or not they were given back

private:
    std::size_t first_count_;
    std::size_t first_bytes_;
};

// While it lives, the nth allocation from now (1 is the next) throws std::bad_alloc. One at a time.
class AllocationFailure {
public:
    explicit AllocationFailure(std::size_t nth);
    AllocationFailure(const AllocationFailure&) = delete;
    AllocationFailure& operator=(const AllocationFailure&) = delete;
    ~AllocationFailure();

    [[nodiscard]] bool happened() const;

private:
    std::size_t failing_count_;
};

} // namespace test
