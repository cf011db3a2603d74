// Sets of lanes as bits, and turning them into lists without a branch.
#pragma once

#include <carom/detail/simd/wide.hpp>

#include <bit>

namespace carom::detail::inline CAROM_ABI {

inline constexpr u32 all_lanes = (1U << width) - 1;

CAROM_INLINE u32 first_lanes(u32 count) { return (1U << lesser(count, width)) - 1; }
CAROM_INLINE u32 lowest_bit(u32 bits) { return static_cast<u32>(std::countr_zero(bits)); }
CAROM_INLINE bool has_lane(u32 bits, u32 lane) { return ((bits >> lane) & 1U) != 0; }

/// Bit 0 of each byte of a word. The product gathers them in its top byte.
CAROM_INLINE u32 low_bits_of_bytes(u64 bytes) {
    return static_cast<u32>((bytes & 0x0101010101010101U) * 0x0102040810204080U >> 56U);
}

/// Eight bytes as one word, with the first lowest.
CAROM_INLINE u64 word_of(const u8* bytes) {
    u64 word = 0;
    CAROM_UNROLL
    for (u32 lane = 0; lane < width; ++lane) word |= u64{bytes[lane]} << 8 * lane;
    return word;
}

/// The set bits of a word, for a range-based for.
struct EachBit {
    u32 bits;

    [[nodiscard]] CAROM_INLINE EachBit begin() const { return *this; }
    [[nodiscard]] CAROM_INLINE static EachBit end() { return {0}; }
    CAROM_INLINE u32 operator*() const { return lowest_bit(bits); }
    CAROM_INLINE void operator++() { bits &= bits - 1; }
    CAROM_INLINE bool operator!=(EachBit other) const { return bits != other.bits; }
};

struct LaneLists {
    u32 lanes[all_lanes + 1][width] = {};
    u8 count[all_lanes + 1] = {};

    constexpr LaneLists() {
        for (u32 bits = 0; bits <= all_lanes; ++bits)
            for (u32 lane = 0; lane < width; ++lane)
                if (((bits >> lane) & 1U) != 0) lanes[bits][count[bits]++] = lane;
    }
};
alignas(64) inline constexpr LaneLists lane_lists;

CAROM_INLINE u32 count_lanes(u32 bits) { return lane_lists.count[bits]; }

/// Writes `first + lane` for each set lane and returns how many. It always writes eight entries.
CAROM_INLINE u32 list_lanes(u32* to, u32 bits, u32 first) {
    (Wide<u32>::load(lane_lists.lanes[bits]) + first).store(to);
    return count_lanes(bits);
}

} // namespace carom::detail::inline CAROM_ABI
