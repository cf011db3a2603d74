// A vector for plain data, made for lane-wise access and for rollback.
#pragma once

#include <carom/detail/core/assert.hpp>
#include <carom/detail/core/memory.hpp>

#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

namespace carom::detail::inline CAROM_ABI {

/// Unlike std::vector: resizing leaves new elements unspecified, `overrun_of` elements past the end may be read and
/// written once it holds any, and assignment is one memcpy into the memory that it already has.
template <class Element> class Buffer {
    static_assert(std::is_trivially_copyable_v<Element> && alignof(Element) <= AlignedMemory::alignment);

public:
    Buffer() = default;
    Buffer(const Buffer& other) { *this = other; }
    Buffer(Buffer&& other) noexcept { swap(other); }
    ~Buffer() = default;

    Buffer& operator=(const Buffer& other) {
        if (this == &other) return *this;
        if (other.size_ > capacity_) grow(other.size_);
        size_ = other.size_;
        if (size_ > 0) std::memcpy(memory_.bytes(), other.memory_.bytes(), size_ * sizeof(Element));
        return *this;
    }
    Buffer& operator=(Buffer&& other) noexcept {
        swap(other);
        return *this;
    }
    void swap(Buffer& other) noexcept {
        memory_.swap(other.memory_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

    [[nodiscard]] CAROM_ALWAYS_INLINE u32 size() const { return size_; }
    [[nodiscard]] CAROM_ALWAYS_INLINE bool empty() const { return size_ == 0; }
    [[nodiscard]] CAROM_ALWAYS_INLINE Element* data() { return static_cast<Element*>(memory_.bytes()); }
    [[nodiscard]] CAROM_ALWAYS_INLINE const Element* data() const { return static_cast<Element*>(memory_.bytes()); }
    CAROM_ALWAYS_INLINE Element& operator[](u32 index) {
        CAROM_ASSERT(index < size_, "an index is out of range");
        return data()[index];
    }
    CAROM_ALWAYS_INLINE const Element& operator[](u32 index) const {
        CAROM_ASSERT(index < size_, "an index is out of range");
        return data()[index];
    }
    [[nodiscard]] Element* begin() { return data(); }
    [[nodiscard]] Element* end() { return data() + size_; }
    [[nodiscard]] const Element* begin() const { return data(); }
    [[nodiscard]] const Element* end() const { return data() + size_; }
    [[nodiscard]] Element& back() { return (*this)[size_ - 1]; }

    /// Valid until the buffer next grows.
    [[nodiscard]] std::span<const Element> view() const { return {data(), size_}; }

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
    CAROM_INLINE void push_back(const Element& value) {
        if (size_ == capacity_) grow_to_push();
        data()[size_++] = value;
    }
    Element pop_back() {
        CAROM_ASSERT(size_ > 0, "the buffer is empty");
        --size_;
        return data()[size_];
    }

    /// Keeps the elements for which `keep` is true, in order.
    template <class Predicate> void keep_if(Predicate keep) {
        u32 kept = 0;
        for (Element& element : *this)
            if (keep(element)) data()[kept++] = element;
        size_ = kept;
    }

private:
    static constexpr u64 least_spare = 16 / sizeof(Element), most_spare = 4096 / sizeof(Element);

    // Small buffers get room to spare, so that a steady world stops allocating. Large ones stay close to their need,
    // but for the largest, which take too long to copy.
    CAROM_NOINLINE void grow(u32 count) {
        const u32 share = count / (count > tuning::cached_bodies ? 4 : 20);
        const u64 if_small = least_spare + (capacity_ > 0 ? count : count / 4); // one that grows again may go on
        reallocate(count + greater(u64{share}, lesser(if_small, most_spare)));
    }

    // A short list of numbers costs little, and its length varies much from step to step, so it triples.
    CAROM_NOINLINE void grow_to_push() {
        const u64 more = overrun_of<Element> > 0 ? lesser(2 * u64{size_} + least_spare, most_spare) : 1;
        reallocate(u64{size_} + greater(more, u64{size_} / 2 + 1));
    }

    CAROM_NOINLINE void reallocate(u64 count) {
        constexpr u64 overrun = overrun_of<Element>;
        const u64 wanted = lesser(count, u64{none} - overrun);
        // An impossible size must fail to allocate. It must not wrap when the alignment is added.
        const u64 bytes = lesser((wanted + overrun) * sizeof(Element), u64{~std::size_t{127}});
        memory_.reallocate(static_cast<std::size_t>(bytes), size_ * sizeof(Element), alignof(Element));
        capacity_ = static_cast<u32>(wanted);
    }

    AlignedMemory memory_;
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
    void remove(u32 index) {
        CAROM_ASSERT(index < size(), "the pool has no such record");
        vacant.push_back(index);
    }
    void clear() {
        records.clear();
        vacant.clear();
    }
};

} // namespace carom::detail::inline CAROM_ABI
