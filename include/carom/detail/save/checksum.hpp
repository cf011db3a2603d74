// The CRC-32 of zlib and PNG, eight bytes at a time.
#pragma once

#include <carom/detail/math/scalar.hpp>

#include <cstddef>
#include <span>

namespace carom::detail::inline CAROM_ABI {

struct CrcTable {
    u32 after[8][256] = {}; // [n][b]: the remainder of byte b with n zero bytes after it

    constexpr CrcTable() {
        for (u32 byte = 0; byte < 256; ++byte) {
            u32 remainder = byte;
            for (u32 bit = 0; bit < 8; ++bit) remainder = (remainder >> 1U) ^ ((remainder & 1U) * 0xedb88320U);
            after[0][byte] = remainder;
        }
        for (u32 zeros = 1; zeros < 8; ++zeros)
            for (u32 byte = 0; byte < 256; ++byte)
                after[zeros][byte] = (after[zeros - 1][byte] >> 8U) ^ after[0][after[zeros - 1][byte] & 0xffU];
    }
};
inline constexpr CrcTable crc_table;

inline u32 checksum(std::span<const std::byte> bytes) {
    u32 crc = ~0U;
    const std::byte* next = bytes.data();
    std::size_t left = bytes.size();
    for (; left >= 8; left -= 8, next += 8) {
        const u64 before = crc;
        crc = 0;
        CAROM_UNROLL
        for (u32 byte = 0; byte < 8; ++byte)
            crc ^= crc_table.after[7 - byte][static_cast<u8>(static_cast<u64>(next[byte]) ^ (before >> 8 * byte))];
    }
    for (; left > 0; --left, ++next) crc = (crc >> 8U) ^ crc_table.after[0][(crc ^ static_cast<u32>(*next)) & 0xffU];
    return ~crc;
}

} // namespace carom::detail::inline CAROM_ABI
