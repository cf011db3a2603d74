// A stack of working memory that the phases of a step share, so that the hungriest phase alone sets its size.
#pragma once

#include <carom/detail/core/assert.hpp>
#include <carom/detail/core/memory.hpp>

#include <type_traits>

namespace carom::detail::inline CAROM_ABI {

class Arena {
public:
    /// A loan of memory, which ends with the scope. Scopes nest, and no array moves while it is on loan.
    class Scope {
    public:
        explicit Scope(Arena& arena) : arena_(arena), depth_(arena.open_scopes_ + 1), start_(arena.used_) {
            arena.open_scopes_ = depth_;
        }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() {
            give_back();
            arena_.open_scopes_ = depth_ - 1;
        }

        /// An array of unspecified values, which starts on a cache line. `overrun_of` more may be read and written
        /// past its end.
        template <class Element> [[nodiscard]] CAROM_INLINE Element* borrow(std::size_t count) {
            static_assert(std::is_trivially_copyable_v<Element> && alignof(Element) <= line);
            CAROM_ASSERT(arena_.open_scopes_ == depth_, "an inner scope would take this array with it when it ends");
            const std::size_t bytes = ((count + overrun_of<Element>)*sizeof(Element) + line - 1) / line * line;
            const std::size_t start = arena_.used_;
            arena_.used_ += bytes;
            const bool fits = arena_.used_ <= arena_.size_ && arena_.wanted_ <= arena_.size_;
            void* const array = fits ? static_cast<char*>(arena_.block_.bytes()) + start : make_room(start, bytes);
            return static_cast<Element*>(array);
        }

        /// Ends the life of this scope's arrays.
        CAROM_INLINE void give_back() {
            CAROM_ASSERT(arena_.open_scopes_ == depth_, "scopes must end in the reverse order of their start");
            arena_.used_ = start_;
            while (overflow_.bytes() != nullptr) free_newest_overflow();
        }

        [[nodiscard]] Arena& arena() const { return arena_; }

    private:
        // The arena's block can be replaced only while nothing is on loan. Until then, an array that does not fit gets
        // a block of its own, whose first cache line owns the block before it.
        CAROM_NOINLINE void* make_room(std::size_t start, std::size_t bytes) {
            arena_.wanted_ = greater(arena_.wanted_, start + bytes);
            if (start == 0) arena_.grow();
            if (start + bytes <= arena_.size_) return static_cast<char*>(arena_.block_.bytes()) + start;
            AlignedMemory block;
            block.reallocate(line + bytes, 0);
            (new (block.bytes()) AlignedMemory)->swap(overflow_);
            overflow_.swap(block);
            return static_cast<char*>(overflow_.bytes()) + line;
        }

        CAROM_NOINLINE void free_newest_overflow() {
            AlignedMemory older;
            older.swap(*static_cast<AlignedMemory*>(overflow_.bytes()));
            overflow_.swap(older);
        }

        Arena& arena_;
        u32 depth_;
        std::size_t start_;
        AlignedMemory overflow_;
    };

private:
    static constexpr std::size_t line = AlignedMemory::alignment;

    // As a rule an arena doubles, so that a steady world soon stops allocating. That of a few balls stays small. A
    // large one stays close to its need, but for the largest, which take too long to clear.
    void grow() {
        constexpr std::size_t least_doubled = 4096, most_doubled = 65536, slow_to_clear = 1U << 24U; // bytes
        const std::size_t if_small = wanted_ < least_doubled ? wanted_ / 4 : lesser(wanted_, most_doubled);
        const std::size_t size = wanted_ + greater(wanted_ / (wanted_ > slow_to_clear ? 4 : 64), if_small);
        size_ = 0;
        AlignedMemory().swap(block_);
        block_.reallocate(size, 0);
        size_ = size;
    }

    AlignedMemory block_;
    std::size_t size_ = 0;   // bytes in the block
    std::size_t used_ = 0;   // bytes on loan, in the block or not
    std::size_t wanted_ = 0; // the most that did not fit
    u32 open_scopes_ = 0;
};

} // namespace carom::detail::inline CAROM_ABI
