// Values to and from little-endian bytes. `archive(a, b, c)` writes or reads each in turn, and a struct takes part
// through one `transfer(archive, value)`, which therefore cannot disagree with itself.
#pragma once

#include <carom/detail/core/buffer.hpp>
#include <carom/id.hpp>
#include <carom/tag.hpp>
#include <carom/vec2.hpp>

#include <span>

namespace carom::detail::inline CAROM_ABI {

/// With nowhere to write, it only measures.
class Writer {
public:
    explicit Writer(std::byte* to = nullptr) : to_(to) {}

    template <class... Values> void operator()(const Values&... values) { (write(values), ...); }

    /// The elements without their count, which the reader knows already.
    template <class Range> void each(const Range& elements) {
        for (const auto& element : elements) write(element);
    }

    static bool require(bool condition) { return condition; }
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    template <class Element> void write(const Buffer<Element>& buffer) { write(buffer.size()), each(buffer); }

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
        } else if constexpr (std::is_same_v<Value, BodyId>) {
            write(value.to_bits());
        } else if constexpr (std::is_same_v<Value, Tag>) {
            write(value.template as<u64>());
        } else if constexpr (std::is_array_v<Value>) {
            each(value);
        } else {
            transfer(*this, const_cast<Value&>(value)); // it only hands the fields back
        }
    }

    std::byte* to_;
    std::size_t size_ = 0;
};

/// After its first failure it reads only zeros, so the caller need not check until the end.
class Reader {
public:
    explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

    template <class... Values> void operator()(Values&... values) { (read(values), ...); }

    template <class Range> void each(Range& elements) {
        for (auto& element : elements) read(element);
    }

    /// Fails unless the condition holds, and returns it.
    bool require(bool condition) {
        if (!condition) failed_ = true, rest_ = {};
        return condition;
    }

    /// Empty, and a failure, if there are not so many.
    std::span<const std::byte> take(u64 count) {
        if (!require(count <= rest_.size())) return {};
        const auto size = static_cast<std::size_t>(count);
        return std::exchange(rest_, rest_.subspan(size)).first(size);
    }

    [[nodiscard]] bool failed() const { return failed_; }
    [[nodiscard]] bool at_end() const { return rest_.empty(); }

    /// True if it has read all of its bytes, and wanted no more.
    [[nodiscard]] bool finished() const { return at_end() && !failed(); }

private:
    // A count is believed only if the bytes for it are there.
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
            value = require(byte <= 1) && byte == 1;
        } else if constexpr (std::is_unsigned_v<Value>) {
            value = word<Value>();
        } else if constexpr (Scalar<Value>) {
            const auto bits = word<BitsOf<Value>>();
            std::memcpy(&value, &bits, sizeof value);
        } else if constexpr (std::is_enum_v<Value>) {
            value = static_cast<Value>(word<u8>());
        } else if constexpr (std::is_same_v<Value, BodyId>) {
            value = BodyId::from_bits(word<u64>());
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
