// Just enough of PNG (RFC 2083) and deflate (RFC 1951) for screenshots: each byte is stored as its difference from the
// pixel to its left, which turns flat colour into runs of zeros, and runs are coded with deflate's fixed table.

#include "window/png.hpp"

#include <fstream>

namespace window {
namespace {

using Bytes = std::string;

std::uint32_t value_of(char byte) { return static_cast<unsigned char>(byte); }

Bytes big_endian(std::uint32_t value) {
    Bytes bytes;
    for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
    return bytes;
}

std::uint32_t crc32(const Bytes& bytes) {
    std::uint32_t crc = ~0u;
    for (const char byte : bytes) {
        crc ^= value_of(byte);
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xedb88320);
    }
    return ~crc;
}

std::uint32_t adler32(const Bytes& bytes) {
    constexpr std::uint32_t modulus = 65521;
    std::uint32_t low = 1;
    std::uint32_t high = 0;
    for (const char byte : bytes) {
        low = (low + value_of(byte)) % modulus;
        high = (high + low) % modulus;
    }
    return high << 16 | low;
}

struct BitWriter {
    Bytes bytes;
    int used = 0; // bits of the last byte, which fills from its lowest

    /// Writes the highest bit first, as Huffman codes are.
    void put(std::uint32_t code, int count) {
        while (count-- > 0) {
            if (used == 0) bytes += '\0';
            bytes.back() = static_cast<char>(value_of(bytes.back()) | ((code >> count) & 1) << used);
            used = (used + 1) % 8;
        }
    }
};

Bytes zlib_stream(const Bytes& data) {
    BitWriter out{.bytes = "\x78\x01"};
    out.put(0b110, 3); // the last block, with fixed codes
    for (std::size_t at = 0; at < data.size();) {
        std::uint32_t run = 0;
        while (at > 0 && run < 258 && at + run < data.size() && data[at + run] == data[at - 1]) ++run;
        if (run < 3) {
            const std::uint32_t byte = value_of(data[at++]);
            out.put(byte < 144 ? 0x30 + byte : 0x100 + byte, byte < 144 ? 8 : 9);
            continue;
        }
        // The lengths 3 to 10 and 258 are the ones that need no extra bits.
        run = run == 258 ? run : std::min(run, 10u);
        out.put(run == 258 ? 0xc5 : run - 2, run == 258 ? 8 : 7);
        out.put(0, 5); // from one byte back
        at += run;
    }
    out.put(0, 7); // end of block
    return out.bytes + big_endian(adler32(data));
}

Bytes filtered_rows(std::span<const std::uint32_t> pixels) {
    Bytes rows;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const bool starts_row = i % Canvas::width == 0;
        if (starts_row) rows += '\1'; // the "Sub" filter
        const std::uint32_t left = starts_row ? 0 : pixels[i - 1];
        for (int shift = 16; shift >= 0; shift -= 8) rows += static_cast<char>((pixels[i] >> shift) - (left >> shift));
    }
    return rows;
}

Bytes chunk(const char* type, const Bytes& data) {
    const Bytes body = type + data;
    return big_endian(static_cast<std::uint32_t>(data.size())) + body + big_endian(crc32(body));
}

} // namespace

bool save_png(const Canvas& canvas, const std::string& path) {
    const Bytes eight_bit_rgb{8, 2, 0, 0, 0};
    std::ofstream file(path, std::ios::binary);
    file << "\x89PNG\r\n\x1a\n"
         << chunk("IHDR", big_endian(Canvas::width) + big_endian(Canvas::height) + eight_bit_rgb)
         << chunk("IDAT", zlib_stream(filtered_rows(canvas.pixels()))) << chunk("IEND", {});
    file.close();
    return !file.fail();
}

} // namespace window
