// Where all of carom's memory comes from.
#pragma once

#include <carom/detail/math/scalar.hpp>
#include <carom/detail/tuning.hpp>

#include <cstddef>
#include <cstring>
#include <new>
#include <utility>

#if defined(CAROM_ALLOCATE) != defined(CAROM_FREE)
#error "define both CAROM_ALLOCATE(bytes, alignment) and CAROM_FREE(pointer, bytes, alignment), or neither"
#endif

#if defined(CAROM_ALLOCATE)
#include <cstdlib>

// The game's macros expand outside `carom`, so that none of carom's names hides one of the game's. This namespace is as
// private as `carom::detail`.
namespace carom_detail::inline CAROM_ABI {

inline void* call_carom_allocate([[maybe_unused]] std::size_t size, [[maybe_unused]] std::size_t boundary) {
    return CAROM_ALLOCATE(size, boundary);
}
inline void call_carom_free([[maybe_unused]] void* block, [[maybe_unused]] std::size_t size,
                            [[maybe_unused]] std::size_t boundary) {
    CAROM_FREE(block, size, boundary);
}

} // namespace carom_detail::inline CAROM_ABI
#endif

namespace carom::detail::inline CAROM_ABI {

// <sys/mman.h> would give the game macros such as MAP_FILE and MAP_TYPE, so madvise is declared here. The assembler
// label names the C library's function without redeclaring it, so it cannot clash with that header's own declaration,
// which is noexcept in glibc and not in musl or Android's Bionic.
#if defined(__linux__) && defined(__GNUC__) && !defined(CAROM_NO_HUGE_PAGES) && !defined(CAROM_ALLOCATE)
[[gnu::visibility("default")]] int advise_kernel(void* start, std::size_t size, int advice) noexcept __asm__("madvise");

/// Asks for huge pages, as a hint that may be ignored. With a million bodies, much of a step would otherwise go to
/// translating addresses.
inline void prefer_huge_pages(void* bytes, std::size_t size) {
    constexpr int madv_hugepage = 14; // fixed by the kernel's ABI
    constexpr std::size_t page = std::size_t{1} << 21U;
    const std::size_t skipped = (page - reinterpret_cast<std::uintptr_t>(bytes) % page) % page;
    if (size < skipped + page) return;
    static_cast<void>(
        advise_kernel(static_cast<char*>(bytes) + skipped, (size - skipped) / page * page, madv_hugepage));
}
#else
inline void prefer_huge_pages(void* /*bytes*/, std::size_t /*size*/) {}
#endif

// `allocate` gives memory that starts on a multiple of `alignment`, a power of two up to a cache line, and `release`
// takes it back. It also takes null.
#if defined(CAROM_ALLOCATE)
/// What CAROM_FREE must be told. It lies right before the memory, and the block starts `alignment` bytes before that
/// memory.
struct AllocationHeader {
    std::size_t size, alignment;
};

inline void* allocate(std::size_t size, std::size_t alignment) {
    const std::size_t boundary = greater(alignment, sizeof(AllocationHeader));
    const AllocationHeader header{boundary + size, boundary};
    void* const block = carom_detail::call_carom_allocate(header.size, header.alignment);
#if defined(__cpp_exceptions)
    if (block == nullptr) throw std::bad_alloc();
#else
    if (block == nullptr) std::abort();
#endif
    u8* const first = static_cast<u8*>(block) + boundary;
    std::memcpy(first - sizeof header, &header, sizeof header);
    return first;
}

inline void release(void* bytes) {
    if (bytes == nullptr) return;
    u8* const first = static_cast<u8*>(bytes);
    AllocationHeader header{};
    std::memcpy(&header, first - sizeof header, sizeof header);
    carom_detail::call_carom_free(first - header.alignment, header.size, header.alignment);
}
#else
// Aligned by hand, since a new world makes dozens of blocks, and the plain operator new is the allocator's fast path.
// The byte before the memory holds its distance from the start of the block.
inline void* allocate(std::size_t size, std::size_t alignment) {
    u8* const block = static_cast<u8*>(::operator new(size + alignment));
    const std::size_t skipped = alignment - (reinterpret_cast<std::uintptr_t>(block) & (alignment - 1));
    block[skipped - 1] = static_cast<u8>(skipped);
    return block + skipped;
}

inline void release(void* bytes) {
    if (u8* const first = static_cast<u8*>(bytes)) ::operator delete(first - first[-1]);
}
#endif

/// Elements past the end of an array that may be read and written, so that numbers can always be taken eight at a time.
template <class Element> inline constexpr std::size_t overrun_of = sizeof(Element) <= sizeof(double) ? 8 : 0;

/// Memory that starts on a cache line, unless it is small and need not. It is not a template, so that growing is
/// compiled once.
class AlignedMemory {
public:
    static constexpr std::size_t alignment = tuning::cache_line;

    AlignedMemory() = default;
    AlignedMemory(const AlignedMemory&) = delete;
    AlignedMemory& operator=(const AlignedMemory&) = delete;
    ~AlignedMemory() { release(bytes_); }

    [[nodiscard]] CAROM_ALWAYS_INLINE void* bytes() const { return bytes_; }
    void swap(AlignedMemory& other) noexcept { std::swap(bytes_, other.bytes_); }

    /// Keeps the first `kept` bytes and zeroes the rest. If the allocation fails, nothing changes.
    CAROM_NOINLINE void reallocate(std::size_t size, std::size_t kept, std::size_t least_alignment = alignment) {
        void* const larger = allocate(size, size < tuning::least_aligned_bytes ? least_alignment : alignment);
        prefer_huge_pages(larger, size);
        if (kept > 0) std::memcpy(larger, bytes_, kept);
        std::memset(static_cast<char*>(larger) + kept, 0, size - kept);
        release(std::exchange(bytes_, larger));
    }

private:
    void* bytes_ = nullptr;
};

} // namespace carom::detail::inline CAROM_ABI
