// A vector for plain data, made for lane-wise access and for rollback.
#pragma once

#include <carom/detail/math/scalar.hpp>

#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace carom::detail::inline CAROM_ABI {

/// Memory that starts on a cache line. It is not a template, so that growing is compiled once.
class Storage {
public:
    Storage() = default;
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage() { release(bytes_); }

    [[nodiscard]] CAROM_ALWAYS_INLINE void* bytes() const { return bytes_; }
    void swap(Storage& other) noexcept { std::swap(bytes_, other.bytes_); }

    /// Keeps the first `kept` bytes and zeroes the rest. If the allocation fails, nothing changes.
    CAROM_NOINLINE void reallocate(std::size_t size, std::size_t kept) {
        void* const larger = obtain(size);
        prefer_huge_pages(larger, size);
        if (kept > 0) std::memcpy(larger, bytes_, kept);
        std::memset(static_cast<char*>(larger) + kept, 0, size - kept);
        release(std::exchange(bytes_, larger));
    }

private:
    // Aligned by hand, since the aligned operator new is several times slower, and a new world makes dozens of these.
    // The byte before the memory holds its distance from the start of the block.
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

    static constexpr std::size_t alignment = 64;
    void* bytes_ = nullptr;
};

/// Unlike std::vector: resizing leaves new elements unspecified, eight elements past the end may be read and written
/// once it holds any, and assignment is one memcpy into the memory that it already has.
template <class Element> class Buffer {
    static_assert(std::is_trivially_copyable_v<Element> && alignof(Element) <= 64);

public:
    Buffer() = default;
    Buffer(const Buffer& other) { *this = other; }
    Buffer(Buffer&& other) noexcept { swap(other); }
    ~Buffer() = default;

    Buffer& operator=(const Buffer& other) {
        if (this == &other) return *this;
        if (other.size_ > capacity_) grow(other.size_);
        size_ = other.size_;
        if (size_ > 0) std::memcpy(storage_.bytes(), other.storage_.bytes(), size_ * sizeof(Element));
        return *this;
    }
    Buffer& operator=(Buffer&& other) noexcept {
        swap(other);
        return *this;
    }
    void swap(Buffer& other) noexcept {
        storage_.swap(other.storage_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

    [[nodiscard]] CAROM_ALWAYS_INLINE u32 size() const { return size_; }
    [[nodiscard]] CAROM_ALWAYS_INLINE bool empty() const { return size_ == 0; }
    [[nodiscard]] CAROM_ALWAYS_INLINE Element* data() { return static_cast<Element*>(storage_.bytes()); }
    [[nodiscard]] CAROM_ALWAYS_INLINE const Element* data() const { return static_cast<Element*>(storage_.bytes()); }
    CAROM_ALWAYS_INLINE Element& operator[](u32 index) { return data()[index]; }
    CAROM_ALWAYS_INLINE const Element& operator[](u32 index) const { return data()[index]; }
    [[nodiscard]] Element* begin() { return data(); }
    [[nodiscard]] Element* end() { return data() + size_; }
    [[nodiscard]] const Element* begin() const { return data(); }
    [[nodiscard]] const Element* end() const { return data() + size_; }
    [[nodiscard]] Element& back() { return data()[size_ - 1]; }

    void clear() { size_ = 0; }
    CAROM_INLINE void reserve(u32 count) {
        if (count > capacity_) grow(count);
    }
    CAROM_INLINE void resize(u32 count) {
        reserve(count);
        size_ = count;
    }
    /// Grows to at least `count` elements, with the new ones set to `value`.
    void extend(u32 count, const Element& value) {
        reserve(count);
        while (size_ < count) data()[size_++] = value;
    }
    void assign(u32 count, const Element& value) {
        resize(count);
        Element* const elements = data();
        for (u32 index = 0; index < count; ++index) elements[index] = value;
    }
    /// `value` must not be one of its own elements.
    CAROM_INLINE Element& push_back(const Element& value) {
        if (size_ == capacity_) grow(size_ + 1 + lesser(size_ / 2, none - size_ - 1));
        return data()[size_++] = value;
    }
    Element pop_back() { return data()[--size_]; }

    /// Keeps the elements for which `keep` is true, in order.
    template <class Predicate> void keep_if(Predicate keep) {
        u32 kept = 0;
        for (Element& element : *this)
            if (keep(element)) data()[kept++] = element;
        size_ = kept;
    }

private:
    // Small buffers get room to spare, so that a steady world stops allocating. Large ones stay close to their need.
    CAROM_NOINLINE void grow(u32 count) {
        constexpr u64 overrun = 8;
        const u64 spare = greater(u64{count} / 16, lesser(u64{count} + 24, u64{4096 / sizeof(Element)}));
        const u64 wanted = lesser(count + spare, u64{none} - overrun);
        // An impossible size must fail to allocate. It must not wrap when the alignment is added.
        const u64 bytes = lesser((wanted + overrun) * sizeof(Element), u64{~std::size_t{127}});
        storage_.reallocate(static_cast<std::size_t>(bytes), size_ * sizeof(Element));
        capacity_ = static_cast<u32>(wanted);
    }

    Storage storage_;
    u32 size_ = 0;
    u32 capacity_ = 0;
};

/// Records that keep their index while others come and go.
template <class Record> struct Pool {
    Buffer<Record> records;
    Buffer<u32> vacant;

    CAROM_ALWAYS_INLINE Record& operator[](u32 index) { return records[index]; }
    CAROM_ALWAYS_INLINE const Record& operator[](u32 index) const { return records[index]; }
    [[nodiscard]] u32 size() const { return records.size(); }

    u32 add(const Record& record) {
        if (vacant.empty()) {
            records.push_back(record);
            return records.size() - 1;
        }
        const u32 index = vacant.pop_back();
        records[index] = record;
        return index;
    }
    void remove(u32 index) { vacant.push_back(index); }
};

} // namespace carom::detail::inline CAROM_ABI
