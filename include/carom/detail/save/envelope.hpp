// What surrounds the data of a save: a header, a name and a length before each section, and a checksum.
#pragma once

#include <carom/detail/save/archive.hpp>
#include <carom/detail/save/cause.hpp>
#include <carom/detail/save/checksum.hpp>
#include <carom/version.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Four letters as the number whose bytes spell them.
constexpr u32 spell(const char* letters) {
    u32 word = 0;
    for (u32 index = 0; index < 4; ++index) word |= u32{static_cast<u8>(letters[index])} << 8 * index;
    return word;
}

struct SaveHeader {
    static constexpr std::size_t size = 28;
    static constexpr std::size_t checksum_size = 4;

    u32 magic[2] = {spell("CARO"), spell("MSAV")};
    u32 format = 1;
    u32 precision = 0; // bytes in a number
    u32 simulation = simulation_version;
    u64 length = 0; // of the whole save
};

template <class Archive> void transfer(Archive& archive, SaveHeader& header) {
    auto& [magic, format, precision, simulation, length] = header;
    archive(magic, format, precision, simulation, length);
}

/// `write(writer)` makes the section's data.
template <class Write> void write_section(Writer& writer, const char* name, bool skippable, const Write& write) {
    writer(spell(name), skippable);
    Writer length = writer;
    writer(u64{0});
    const std::size_t start = writer.size();
    write(writer);
    length(u64{writer.size() - start});
}

struct Section {
    u32 name = 0;
    bool skippable = false;
    std::span<const std::byte> data;
};

inline Section read_section(Reader& reader) {
    Section section;
    u64 length = 0;
    reader(section.name, section.skippable, length);
    section.data = reader.take(length);
    return section;
}

/// The bytes between the header and the checksum.
inline std::span<const std::byte> sections_of(std::span<const std::byte> save) {
    return save.subspan(SaveHeader::size, save.size() - SaveHeader::size - SaveHeader::checksum_size);
}

/// True if the bytes are one whole, undamaged save of this format and precision.
inline bool open_envelope(std::span<const std::byte> save, u32 precision, SaveHeader& header, Cause& cause) {
    constexpr SaveHeader ours;
    if (save.size() < SaveHeader::size + SaveHeader::checksum_size)
        return cause.format("the save is cut short: %llu bytes are too few for its header", save.size());
    Reader{save}(header);
    if (header.magic[0] != ours.magic[0] || header.magic[1] != ours.magic[1])
        return cause.is("these bytes are not a carom save: the magic number is wrong");
    if (header.format > ours.format)
        return cause.format("the save has format version %llu, which is newer than this library's %llu", header.format,
                            ours.format);
    if (header.format == 0) return cause.is("the save has format version 0, which does not exist");
    if (header.length != save.size())
        return cause.format("the save is %s: it has %llu bytes, but its header gives a length of %llu",
                            header.length > save.size() ? "cut short" : "too long", save.size(), header.length);

    u32 sum = 0;
    Reader{save.last(SaveHeader::checksum_size)}(sum);
    if (sum != checksum(save.first(save.size() - SaveHeader::checksum_size)))
        return cause.is("the save is damaged: its checksum does not match");
    const auto type = [](u32 bytes) { return bytes == 4 ? "float" : bytes == 8 ? "double" : "unknown"; };
    return header.precision == precision ||
           cause.format("the save's precision is %s, but the world's is %s", type(header.precision), type(precision));
}

} // namespace carom::detail::inline CAROM_ABI
