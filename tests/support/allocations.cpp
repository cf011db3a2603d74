// Replaces every form of operator new and delete. A sanitizer brings its own version of each, so one form left out
// would pair its allocation with our release. It still checks the memory, which comes from malloc.
#include "support/allocations.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace {

struct Ledger {
    std::atomic<std::size_t> count = 0;
    std::atomic<std::size_t> bytes = 0;
    std::atomic<std::size_t> failing_count = 0; // 0: none
};

Ledger& ledger() {
    static Ledger instance;
    return instance;
}

#ifdef _WIN32
void* obtain(std::size_t size, std::size_t alignment) { return _aligned_malloc(size, alignment); }
void release(void* memory) { _aligned_free(memory); }
#else
void* obtain(std::size_t size, std::size_t alignment) {
    void* memory = nullptr;
    return posix_memalign(&memory, std::max(alignment, sizeof(void*)), size) == 0 ? memory : nullptr;
}
void release(void* memory) { std::free(memory); }
#endif

constexpr std::align_val_t usual_alignment{alignof(std::max_align_t)};

void* try_allocate(std::size_t size, std::align_val_t alignment = usual_alignment) noexcept {
    // Relaxed, so that counting never hides a data race from ThreadSanitizer.
    ledger().bytes.fetch_add(size, std::memory_order_relaxed);
    const std::size_t count = ledger().count.fetch_add(1, std::memory_order_relaxed) + 1;
    if (count == ledger().failing_count.load(std::memory_order_relaxed)) return nullptr;
    return obtain(std::max<std::size_t>(size, 1), static_cast<std::size_t>(alignment));
}

void* allocate(std::size_t size, std::align_val_t alignment = usual_alignment) {
    void* memory = try_allocate(size, alignment);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

} // namespace

namespace test {

AllocationCounter::AllocationCounter() : first_count_(ledger().count), first_bytes_(ledger().bytes) {}
std::size_t AllocationCounter::count() const { return ledger().count - first_count_; }
std::size_t AllocationCounter::bytes() const { return ledger().bytes - first_bytes_; }

AllocationFailure::AllocationFailure(std::size_t nth) : failing_count_(ledger().count + nth) {
    ledger().failing_count = failing_count_;
}
AllocationFailure::~AllocationFailure() { ledger().failing_count = 0; }
bool AllocationFailure::happened() const { return ledger().count >= failing_count_; }

} // namespace test

using std::align_val_t;
using std::nothrow_t;
using std::size_t;

void* operator new(size_t size) { return allocate(size); }
void* operator new(size_t size, align_val_t alignment) { return allocate(size, alignment); }
void* operator new(size_t size, const nothrow_t&) noexcept { return try_allocate(size); }
void* operator new(size_t size, align_val_t align, const nothrow_t&) noexcept { return try_allocate(size, align); }
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, size_t) noexcept { release(memory); }
void operator delete(void* memory, align_val_t) noexcept { release(memory); }
void operator delete(void* memory, size_t, align_val_t) noexcept { release(memory); }
void operator delete(void* memory, const nothrow_t&) noexcept { release(memory); }
void operator delete(void* memory, align_val_t, const nothrow_t&) noexcept { release(memory); }

void* operator new[](size_t size) { return allocate(size); }
void* operator new[](size_t size, align_val_t alignment) { return allocate(size, alignment); }
void* operator new[](size_t size, const nothrow_t&) noexcept { return try_allocate(size); }
void* operator new[](size_t size, align_val_t align, const nothrow_t&) noexcept { return try_allocate(size, align); }
void operator delete[](void* memory) noexcept { release(memory); }
void operator delete[](void* memory, size_t) noexcept { release(memory); }
void operator delete[](void* memory, align_val_t) noexcept { release(memory); }
void operator delete[](void* memory, size_t, align_val_t) noexcept { release(memory); }
void operator delete[](void* memory, const nothrow_t&) noexcept { release(memory); }
void operator delete[](void* memory, align_val_t, const nothrow_t&) noexcept { release(memory); }
