// What surrounds the data of a save: a header, a name and a length before each section, and a checksum.
#pragma once

#include <carom/detail/save/archive.hpp>
#include <carom/detail/save/cause.hpp>
#include <carom/detail/save/checksum.hpp>
#include <carom/detail/store/field_table.hpp>
#include <carom/version.hpp>

namespace carom::detail::inline CAROM_ABI {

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

/// Writes a section's heading, and calls `write(writer)` for its data.
template <class Write> void write_section(Writer& writer, const char* name, bool skippable, const Write& write) {
    writer(spell(name), skippable);
    Writer length = writer; // stays at the length, to fill it in once the data is written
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

/// Returns the bytes between the header and the checksum.
inline std::span<const std::byte> sections_of(std::span<const std::byte> save) {
    return save.subspan(SaveHeader::size, save.size() - SaveHeader::size - SaveHeader::checksum_size);
}

/// Reads the header. Returns true if the bytes are one whole, undamaged save of this format and precision.
inline bool open_envelope(std::span<const std::byte> save, u32 precision, SaveHeader& header, Cause& cause) {
    constexpr SaveHeader ours;
    if (save.size() < SaveHeader::size + SaveHeader::checksum_size)
        return cause.refuse("the save is cut short: %llu bytes are too few for its header", save.size());
    Reader{save}(header);
    if (header.magic[0] != ours.magic[0] || header.magic[1] != ours.magic[1])
        return cause.refuse("these bytes are not a carom save: the magic number is wrong");
    if (header.format > ours.format)
        return cause.refuse("the save has format version %llu, which is newer than this library's %llu", header.format,
                            ours.format);
    if (header.format == 0) return cause.refuse("the save has format version 0, which does not exist");
    if (header.length != save.size())
        return cause.refuse("the save is %s: it has %llu bytes, but its header gives a length of %llu",
                            header.length > save.size() ? "cut short" : "too long", save.size(), header.length);

    u32 sum = 0;
    Reader{save.last(SaveHeader::checksum_size)}(sum);
    if (sum != checksum(save.first(save.size() - SaveHeader::checksum_size)))
        return cause.refuse("the save is damaged: its checksum does not match");
    const auto type = [](u32 bytes) { return bytes == 4 ? "float" : bytes == 8 ? "double" : "unknown"; };
    if (header.precision != precision)
        return cause.refuse("the save's precision is %s, but the world's is %s", type(header.precision),
                            type(precision));
    return true;
}

} // namespace carom::detail::inline CAROM_ABI
