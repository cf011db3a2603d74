// Values to and from little-endian bytes. An archive is a Writer or a Reader, and `archive(a, b, c)` writes or reads
// each value in turn. A struct has one `transfer(archive, value)` for both, so its two layouts cannot disagree.
#pragma once

#include <carom/detail/core/buffer.hpp>
#include <carom/id.hpp>
#include <carom/tag.hpp>
#include <carom/vec2.hpp>

#include <span>

namespace carom::detail::inline CAROM_ABI {

/// A Writer that is given no memory only counts the bytes.
class Writer {
public:
    explicit Writer(std::byte* to = nullptr) : to_(to) {}

    template <class... Values> void operator()(const Values&... values) { (write(values), ...); }

    /// Writes the elements without their count, for a reader that knows it already.
    template <class Range> void each(const Range& elements) {
        for (const auto& element : elements) write(element);
    }

    /// Only a Reader can fail. This lets one `transfer` serve both.
    static bool require(bool condition) { return condition; }
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    template <class Element> void write(const Buffer<Element>& buffer) {
        write(buffer.size());
        each(buffer);
    }

    template <class Value> void write(const Value& value) {
        if constexpr (std::is_unsigned_v<Value>) {
            if (std::byte* const to = to_ != nullptr ? to_ + size_ : nullptr) {
                CAROM_UNROLL
                for (u32 byte = 0; byte < sizeof value; ++byte)
                    to[byte] = static_cast<std::byte>(u64{value} >> 8 * byte);
            }
            size_ += sizeof value;
        } else if constexpr (Scalar<Value>) {
            write(bits_of(value));
        } else if constexpr (std::is_enum_v<Value>) {
            write(static_cast<u8>(value));
        } else if constexpr (is_id<Value>) {
            write(value.to_bits());
        } else if constexpr (std::is_same_v<Value, Tag>) {
            write(value.template as<u64>());
        } else if constexpr (std::is_array_v<Value>) {
            each(value);
        } else {
            transfer(*this, const_cast<Value&>(value)); // with a Writer, `transfer` changes nothing
        }
    }

    std::byte* to_;
    std::size_t size_ = 0;
};

/// After its first failure a Reader gives only zeros, so the caller need not look for one until the end.
class Reader {
public:
    explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

    template <class... Values> void operator()(Values&... values) { (read(values), ...); }

    template <class Range> void each(Range& elements) {
        for (auto& element : elements) read(element);
    }

    /// Makes the reader fail unless the condition holds. Returns the condition.
    bool require(bool condition) {
        if (!condition) {
            failed_ = true;
            rest_ = {};
        }
        return condition;
    }

    /// Takes the next `count` bytes. If fewer are left, the reader fails and the result is empty.
    std::span<const std::byte> take(u64 count) {
        if (!require(count <= rest_.size())) return {};
        const auto size = static_cast<std::size_t>(count);
        const std::span<const std::byte> taken = rest_.first(size);
        rest_ = rest_.subspan(size);
        return taken;
    }

    [[nodiscard]] bool failed() const { return failed_; }
    [[nodiscard]] bool at_end() const { return rest_.empty(); }

    /// Returns true if the reader has used all of its bytes, and was not asked for more.
    [[nodiscard]] bool finished() const { return at_end() && !failed(); }

private:
    // Memory is allocated for a list only if the bytes for all of its elements are there.
    template <class Element> void read(Buffer<Element>& buffer) {
        Writer one;
        one(Element{});
        u32 count = 0;
        read(count);
        buffer.assign(require(count <= rest_.size() / one.size()) ? count : 0, Element{});
        each(buffer);
    }

    template <class Word> CAROM_INLINE Word word() {
        if (!require(rest_.size() >= sizeof(Word))) return 0;
        u64 value = 0;
        CAROM_UNROLL
        for (u32 byte = 0; byte < sizeof(Word); ++byte) value |= static_cast<u64>(rest_[byte]) << 8 * byte;
        rest_ = rest_.subspan(sizeof(Word));
        return static_cast<Word>(value);
    }

    template <class Value> void read(Value& value) {
        if constexpr (std::is_same_v<Value, bool>) {
            const u8 byte = word<u8>();
            require(byte <= 1);
            value = byte == 1;
        } else if constexpr (std::is_unsigned_v<Value>) {
            value = word<Value>();
        } else if constexpr (Scalar<Value>) {
            const auto bits = word<BitsOf<Value>>();
            std::memcpy(&value, &bits, sizeof value);
        } else if constexpr (std::is_enum_v<Value>) {
            value = static_cast<Value>(word<u8>());
        } else if constexpr (is_id<Value>) {
            value = Value::from_bits(word<u64>());
        } else if constexpr (std::is_same_v<Value, Tag>) {
            value = word<u64>();
        } else if constexpr (std::is_array_v<Value>) {
            each(value);
        } else {
            transfer(*this, value);
        }
    }

    std::span<const std::byte> rest_;
    bool failed_ = false;
};

template <class Archive, Scalar T> void transfer(Archive& archive, Vec2<T>& vector) { archive(vector.x, vector.y); }

} // namespace carom::detail::inline CAROM_ABI
