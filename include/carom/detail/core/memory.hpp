// Where all of carom's memory comes from.
#pragma once

#include <carom/detail/tuning.hpp>

#include <cstddef>
#include <cstring>
#include <new>
#include <utility>

namespace carom::detail::inline CAROM_ABI {

// <sys/mman.h> would give the game macros such as MAP_FILE and MAP_TYPE, so madvise is declared here. The assembler
// label names the C library's function without redeclaring it, so it cannot clash with that header's own declaration,
// which is noexcept in glibc and not in musl or Android's Bionic.
#if defined(__linux__) && defined(__GNUC__) && !defined(CAROM_NO_HUGE_PAGES)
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
        void* const larger = obtain(size, size < tuning::least_aligned_bytes ? least_alignment : alignment);
        prefer_huge_pages(larger, size);
        if (kept > 0) std::memcpy(larger, bytes_, kept);
        std::memset(static_cast<char*>(larger) + kept, 0, size - kept);
        release(std::exchange(bytes_, larger));
    }

private:
    // Aligned by hand, since a new world makes dozens of these, and the plain operator new is the allocator's fast
    // path. The byte before the memory holds its distance from the start of the block.
    static void* obtain(std::size_t size, std::size_t boundary) {
        u8* const block = static_cast<u8*>(::operator new(size + boundary));
        const std::size_t skipped = boundary - (reinterpret_cast<std::uintptr_t>(block) & (boundary - 1));
        block[skipped - 1] = static_cast<u8>(skipped);
        return block + skipped;
    }

    static void release(void* bytes) {
        if (u8* const first = static_cast<u8*>(bytes)) ::operator delete(first - first[-1]);
    }

    void* bytes_ = nullptr;
};

} // namespace carom::detail::inline CAROM_ABI
