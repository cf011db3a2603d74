// The standard library's array and nothrow forms of new and delete call the ones that are replaced here.
#include "heap_meter.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

bench::HeapMeter& bench::heap_meter() {
    static HeapMeter meter;
    return meter;
}

namespace {

/// Stands just before each allocation.
struct Header {
    void* block;
    std::size_t size;
};

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size, std::align_val_t alignment) {
    bench::HeapMeter& meter = bench::heap_meter();
    if (size > bench::HeapMeter::cap - meter.live) throw std::bad_alloc();
    std::size_t space = size + static_cast<std::size_t>(alignment);
    const Header header{std::malloc(sizeof(Header) + space), size};
    if (header.block == nullptr) throw std::bad_alloc();

    void* memory = static_cast<char*>(header.block) + sizeof header;
    std::align(static_cast<std::size_t>(alignment), size, memory, space);
    std::memcpy(static_cast<char*>(memory) - sizeof header, &header, sizeof header);
    meter.live += size;
    meter.peak = std::max(meter.peak, meter.live);
    return memory;
}

void operator delete(void* memory) noexcept {
    if (memory == nullptr) return;
    Header header{};
    std::memcpy(&header, static_cast<char*>(memory) - sizeof header, sizeof header);
    bench::heap_meter().live -= header.size;
    std::free(header.block);
}

void* operator new(std::size_t size) { return operator new (size, std::align_val_t{alignof(std::max_align_t)}); }
void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { operator delete(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { operator delete(memory); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
