// A state to and from the sections of a save.
#pragma once

#include <carom/detail/save/audit.hpp>
#include <carom/detail/save/cache.hpp>
#include <carom/detail/save/describe.hpp>
#include <carom/detail/save/envelope.hpp>
#include <carom/detail/save/restore.hpp>
#include <carom/detail/save/validate.hpp>

#include <optional>
#include <vector>

namespace carom::detail::inline CAROM_ABI {

inline constexpr const char* cache_section = "CACH";

template <Scalar T> std::vector<std::byte> write_save(const State<T>& state) {
    Contents<T> contents = describe(state);
    const Placement placement = placement_of(state, contents);
    SaveHeader header{.precision = sizeof(T)};
    const auto write = [&](Writer writer) {
        writer(header);
        contents.each_section([&](const char* name, const auto&... parts) {
            write_section(writer, name, false, [&](Writer& data) { data(parts...); });
        });
        write_section(writer, cache_section, true, [&](Writer& data) { data(placement, state); });
        return writer.size();
    };
    const std::size_t size = write(Writer());
    std::vector<std::byte> save(size + SaveHeader::checksum_size);
    header.length = save.size();
    write(Writer(save.data()));
    Writer{save.data() + size}(checksum({save.data(), size}));
    return save;
}

/// Leaves `data` empty if there is no such section. False if there are two.
inline bool find_section(std::span<const std::byte> sections, const char* name,
                         std::optional<std::span<const std::byte>>& data, Cause& cause) {
    for (Reader reader(sections); !reader.at_end();) {
        const Section section = read_section(reader);
        if (section.name != spell(name)) continue;
        if (data) return cause.format("the save has two %s sections", name);
        data = section.data;
    }
    return true;
}

/// True if the sections fill the save exactly, and each is either known or skippable.
template <Scalar T> bool check_sections(std::span<const std::byte> sections, Contents<T>& contents, Cause& cause) {
    for (Reader reader(sections); !reader.at_end();) {
        const Section section = read_section(reader);
        if (reader.failed()) return cause.is("a section of the save has a bad heading, or runs past the end");
        bool known = section.name == spell(cache_section);
        contents.each_section([&](const char* name, const auto&...) { known |= section.name == spell(name); });
        if (!known && !section.skippable)
            return cause.is("the save has a section that cannot be skipped, and is newer than this library");
    }
    return true;
}

template <Scalar T> bool read_contents(std::span<const std::byte> sections, Contents<T>& contents, Cause& cause) {
    const auto read = [&](const char* name, auto&... parts) {
        std::optional<std::span<const std::byte>> data;
        if (!find_section(sections, name, data, cause)) return false;
        if (!data) return cause.format("the save has no %s section", name);
        Reader reader(*data);
        reader(parts...);
        return reader.finished() ||
               cause.format("the save's %s section has a bad flag, or a count that does not fit its length", name);
    };
    bool good = check_sections(sections, contents, cause);
    contents.each_section([&](const char* name, auto&... parts) { good = good && read(name, parts...); });
    return good && Validator<T>(contents, cause).run();
}

template <Scalar T>
bool restore_warm(State<T>& state, const Contents<T>& contents, std::span<const std::byte> cache, Cause& cause) {
    Reader reader(cache);
    Placement placement;
    reader(placement);
    if (reader.failed() || !storage_fits(placement, contents) || !islands_fit(placement, contents))
        return cause.is("the save's cache does not fit its bodies");
    Restorer<T>(state, contents, &placement).run();
    state.sims.marks.clear();
    state.geometry.marks.clear();
    reader(state);
    if (!reader.finished()) return cause.is("the save's cache has a bad field, or does not fit its length");
    const char* const unsound = audit(state);
    return unsound == nullptr || cause.format("the save's cache has impossible %s", unsound);
}

/// `state` must be new, and is of no use after a failure.
template <Scalar T> bool read_save(std::span<const std::byte> save, State<T>& state, Cause& cause) {
    SaveHeader header;
    Contents<T> contents;
    if (!open_envelope(save, sizeof(T), header, cause) || !read_contents(sections_of(save), contents, cause))
        return false;
    std::optional<std::span<const std::byte>> cache;
    if (header.simulation == simulation_version && !find_section(sections_of(save), cache_section, cache, cause))
        return false;
    if (cache) return restore_warm(state, contents, *cache, cause);
    Restorer<T>(state, contents, nullptr).run();
    return true;
}

} // namespace carom::detail::inline CAROM_ABI
