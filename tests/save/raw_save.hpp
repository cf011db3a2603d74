// A save taken apart as docs/save-format.md describes it, with none of the library's code, so that a test can change it
// and seal it again.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace test {

using Bytes = std::vector<std::byte>;

inline std::uint64_t number_at(std::span<const std::byte> bytes, std::size_t offset, std::size_t size) {
    std::uint64_t value = 0;
    while (size > 0) value = value << 8U | static_cast<std::uint64_t>(bytes[offset + --size]);
    return value;
}

// Grows the bytes if the number reaches past their end.
inline void put_number(Bytes& bytes, std::size_t offset, std::size_t size, std::uint64_t value) {
    bytes.resize(std::max(bytes.size(), offset + size));
    for (std::size_t i = 0; i < size; ++i) bytes[offset + i] = static_cast<std::byte>(value >> 8 * i);
}

inline std::uint32_t crc32(std::span<const std::byte> bytes) {
    std::uint32_t crc = ~0U;
    for (const std::byte byte : bytes) {
        crc ^= static_cast<std::uint32_t>(byte);
        for (int bit = 0; bit < 8; ++bit) crc = (crc & 1U) != 0 ? (crc >> 1U) ^ 0xedb88320U : crc >> 1U;
    }
    return ~crc;
}

struct RawSave {
    struct Section {
        std::string name;
        bool skippable = false;
        Bytes data;
    };

    static constexpr std::size_t simulation_version_at = 16, length_at = 20, header_size = 28;

    Bytes header;
    std::vector<Section> sections;

    // The save must be whole.
    explicit RawSave(const Bytes& save) : header(save.data(), save.data() + header_size) {
        for (std::size_t at = header_size; at + 4 < save.size(); at += 13 + sections.back().data.size()) {
            const std::byte* const data = save.data() + at + 13;
            sections.push_back({std::string(reinterpret_cast<const char*>(&save[at]), 4),
                                number_at(save, at + 4, 1) != 0, Bytes(data, data + number_at(save, at + 5, 8))});
        }
    }

    std::vector<Section>::iterator find(const std::string& name) {
        return std::find_if(sections.begin(), sections.end(), [&](const Section& each) { return each.name == name; });
    }

    // With the length and the checksum made right.
    [[nodiscard]] Bytes sealed() const {
        Bytes save = header;
        for (const Section& section : sections) {
            for (const char letter : section.name) save.push_back(static_cast<std::byte>(letter));
            put_number(save, save.size(), 1, section.skippable ? 1 : 0);
            put_number(save, save.size(), 8, section.data.size());
            save.insert(save.end(), section.data.begin(), section.data.end());
        }
        put_number(save, length_at, 8, save.size() + 4);
        put_number(save, save.size(), 4, crc32(save));
        return save;
    }
};

} // namespace test
