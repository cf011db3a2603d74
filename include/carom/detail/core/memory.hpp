// Where all of carom's memory comes from.
#pragma once

#include <carom/detail/tuning.hpp>

#include <cstddef>
#include <cstring>
#include <new>
#include <utility>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace carom::detail::inline CAROM_ABI {

/// Memory that starts on a cache line. It is not a template, so that growing is compiled once.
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
    CAROM_NOINLINE void reallocate(std::size_t size, std::size_t kept) {
        void* const larger = obtain(size);
        prefer_huge_pages(larger, size);
        if (kept > 0) std::memcpy(larger, bytes_, kept);
        std::memset(static_cast<char*>(larger) + kept, 0, size - kept);
        release(std::exchange(bytes_, larger));
    }

private:
    // Aligned by hand, since a new world makes dozens of these, and the plain operator new is the allocator's fast
    // path. The byte before the memory holds its distance from the start of the block.
    static void* obtain(std::size_t size) {
        u8* const block = static_cast<u8*>(::operator new(size + alignment));
        const std::size_t skipped = alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
        block[skipped - 1] = static_cast<u8>(skipped);
        return block + skipped;
    }

    static void release(void* bytes) {
        if (u8* const first = static_cast<u8*>(bytes)) ::operator delete(first - first[-1]);
    }

    // With a million bodies, much of a step would go to translating addresses. It is only a hint.
    static void prefer_huge_pages([[maybe_unused]] void* bytes, [[maybe_unused]] std::size_t size) {
#if defined(MADV_HUGEPAGE)
        constexpr std::size_t page = std::size_t{1} << 21U;
        const std::size_t skipped = (page - reinterpret_cast<std::uintptr_t>(bytes) % page) % page;
        if (size >= skipped + page)
            static_cast<void>(
                madvise(static_cast<char*>(bytes) + skipped, (size - skipped) / page * page, MADV_HUGEPAGE));
#endif
    }

    void* bytes_ = nullptr;
};

} // namespace carom::detail::inline CAROM_ABI
