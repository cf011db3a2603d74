// One block of scratch memory that the stages of a step use in turn, so that the largest alone sets its size.
#pragma once

#include <carom/detail/container/buffer.hpp>

namespace carom::detail::inline CAROM_ABI {

class Arena {
public:
    /// A request to point `array` at `count` elements, with eight more that may be read and written.
    template <class Element> struct Slice {
        Element*& array;
        std::size_t count;

        [[nodiscard]] std::size_t bytes() const { return ((count + 8) * sizeof(Element) + 63) / 64 * 64; }
    };

    /// Ends the life of all earlier slices. The new ones hold unspecified values.
    template <class... Elements> void carve(Slice<Elements>... slices) {
        const std::size_t needed = (slices.bytes() + ...);
        if (needed > size_) {
            const std::size_t larger = needed + greater(needed / 64, lesser(needed, std::size_t{1} << 16U));
            storage_.reallocate(larger, 0);
            size_ = larger;
        }
        char* next = static_cast<char*>(storage_.bytes());
        ((slices.array = reinterpret_cast<Elements*>(next), next += slices.bytes()), ...);
    }

private:
    Storage storage_;
    std::size_t size_ = 0;
};

template <class Element> Arena::Slice<Element> slice(Element*& array, std::size_t count) { return {array, count}; }

} // namespace carom::detail::inline CAROM_ABI
