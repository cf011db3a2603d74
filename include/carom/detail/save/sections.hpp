// Writes a state as the sections of a save, and reads it back.
//
// A `Sections` type is Contents<T>, or a type that is derived from it and whose `each_section` lists more.
#pragma once

#include <carom/detail/save/audit.hpp>
#include <carom/detail/save/cache.hpp>
#include <carom/detail/save/check_contents.hpp>
#include <carom/detail/save/describe.hpp>
#include <carom/detail/save/envelope.hpp>
#include <carom/detail/save/restore.hpp>

#include <optional>
#include <vector>

namespace carom::detail::inline CAROM_ABI {

inline constexpr const char* cache_section = "CACH";

/// Counts the sections that this library knows by a name, the cache included.
template <class Sections> u32 count_known(Sections& contents, u32 name) {
    u32 count = name == spell(cache_section) ? 1 : 0;
    contents.each_section([&](auto known, const auto&...) { count += name == spell(known.letters) ? 1U : 0U; });
    return count;
}

/// A reader that does not know a section refuses the save as newer, unless the section is skippable.
template <class Sections> void write_contents(Writer& writer, Sections& contents) {
    contents.each_section([&]<class Name>(Name name, const auto&... parts) {
        CAROM_ASSERT(count_known(contents, spell(name.letters)) == 1, "two sections have the same name");
        if constexpr (Name::presence == Presence::optional) {
            if ((has_nothing_to_save(parts) && ...)) return;
        }
        write_section(writer, name.letters, name.skippable, [&](Writer& data) { data(parts...); });
    });
}

/// `contents` must describe `state`.
template <Scalar T, class Sections> std::vector<std::byte> write_save(const State<T>& state, Sections contents) {
    const Placement placement = placement_of(state, contents);
    SaveHeader header{.precision = sizeof(T)};
    const auto write = [&](Writer writer) {
        writer(header);
        write_contents(writer, contents);
        write_section(writer, cache_section, true, [&](Writer& data) { data(placement, state); });
        return writer.size();
    };
    const std::size_t size = write(Writer()); // the first pass only measures
    std::vector<std::byte> save(size + SaveHeader::checksum_size);
    header.length = save.size();
    write(Writer(save.data()));
    Writer{save.data() + size}(checksum({save.data(), size}));
    return save;
}

/// Sets `data` to the data of a section, or leaves it empty if there is no such section. Refuses a repeated one.
inline bool find_section(std::span<const std::byte> sections, const char* name,
                         std::optional<std::span<const std::byte>>& data, Cause& cause) {
    for (Reader reader(sections); !reader.at_end();) {
        const Section section = read_section(reader);
        if (section.name != spell(name)) continue;
        if (data) return cause.refuse("the save has two %s sections", name);
        data = section.data;
    }
    return true;
}

inline bool has_section(std::span<const std::byte> sections, const char* name) {
    for (Reader reader(sections); !reader.at_end();)
        if (read_section(reader).name == spell(name)) return true;
    return false;
}

inline bool refuse_as_missing(const char* name, Cause& cause) {
    return cause.refuse("the save has no %s section", name);
}

/// Returns true if the sections fill the save exactly, and each is either known or skippable.
template <class Sections> bool check_headings(std::span<const std::byte> sections, Sections& contents, Cause& cause) {
    for (Reader reader(sections); !reader.at_end();) {
        const Section section = read_section(reader);
        if (reader.failed()) return cause.refuse("a section of the save has a bad heading, or runs past the end");
        if (!section.skippable && count_known(contents, section.name) == 0)
            return cause.refuse("the save has a section that cannot be skipped, and is newer than this library");
    }
    return true;
}

/// If the section is absent and need not be there, its parts keep their defaults.
template <class Name, class... Parts>
bool read_parts(std::span<const std::byte> sections, Name name, Cause& cause, Parts&... parts) {
    std::optional<std::span<const std::byte>> data;
    if (!find_section(sections, name.letters, data, cause)) return false;
    if (!data && Name::presence == Presence::required) return refuse_as_missing(name.letters, cause);
    if (!data) return true;
    Reader reader(*data);
    reader(parts...);
    if (reader.finished()) return true;
    return cause.refuse("the save's %s section has a bad %s, or a count that does not fit its length", name.letters,
                        Name::presence == Presence::optional ? "flag or index" : "flag");
}

/// Returns true if some id is in use, but is not accounted for as a body, a free id or a retired id.
template <Scalar T> bool lacks_bodies(const Contents<T>& contents) {
    u64 in_use = 0;
    for (const SavedId& id : contents.ids) in_use += id.generation != 0 ? 1 : 0;
    return in_use > u64{contents.circles.size()} + contents.lines.size() + contents.free_ids.size() +
                        contents.retired_ids.size();
}

/// Returns true if some pending SensorEnter has no pending SensorExit after it, so that its overlap must still be open.
template <Scalar T> bool has_unmatched_enter(const Contents<T>& contents) {
    PairTable<bool> is_open;
    for (const QueuedEvent<T>& event : contents.events)
        if (event.kind != EventKind::hit) is_open.set(event.pair(), event.kind == EventKind::enter);
    bool found = false;
    is_open.each([&](u64, bool open) { found = found || open; });
    return found;
}

/// An absent section is read as empty. This refuses the save if its other sections show that it cannot have been.
template <Scalar T>
bool check_absences(std::span<const std::byte> sections, const Contents<T>& contents, Cause& cause) {
    for (const char* name : {"CIRC", "LINE"})
        if (!has_section(sections, name) && lacks_bodies(contents)) return refuse_as_missing(name, cause);
    if (!has_section(sections, "OVLP") && has_unmatched_enter(contents)) return refuse_as_missing("OVLP", cause);
    if (!has_section(sections, "JIDS") && !(contents.joints.empty() && contents.breaks.empty()))
        return refuse_as_missing("JIDS", cause);
    return true;
}

/// The same test for a state that was read with its cache, which has its own record of the touching pairs.
template <Scalar T> bool check_absences(std::span<const std::byte> sections, const State<T>& state, Cause& cause) {
    if (has_section(sections, "CONT")) return true;
    Contents<T> cached;
    describe_contacts(state, cached);
    if (!cached.contacts.empty()) return refuse_as_missing("CONT", cause);
    return true;
}

template <class Sections> bool read_contents(std::span<const std::byte> sections, Sections& contents, Cause& cause) {
    bool good = check_headings(sections, contents, cause);
    contents.each_section([&](auto name, auto&... parts) {
        if (good) good = read_parts(sections, name, cause, parts...);
    });
    return good && check_absences(sections, contents, cause);
}

template <Scalar T>
bool restore_warm(State<T>& state, const Contents<T>& contents, std::span<const std::byte> cache, Cause& cause) {
    Reader reader(cache);
    Placement placement;
    reader(placement);
    if (reader.failed() || !storage_fits(placement, contents) || !islands_fit(placement, contents))
        return cause.refuse("the save's cache does not fit its bodies");
    Restorer<T>(state, contents, &placement).run();
    state.sims.marks.clear();
    state.geometry.marks.clear();
    reader(state);
    if (!reader.finished()) return cause.refuse("the save's cache has a bad field, or does not fit its length");
    if (const char* const part = first_unsafe_part(state))
        return cause.refuse("the save's cache has impossible %s", part);
    derive_uncached(state);
    return true;
}

/// `contents` and `state` must be newly constructed, and are of no use after a failure.
template <Scalar T, class Sections>
bool read_save(std::span<const std::byte> save, Sections& contents, State<T>& state, Cause& cause) {
    SaveHeader header;
    if (!open_envelope(save, sizeof(T), header, cause)) return false;
    const std::span<const std::byte> sections = sections_of(save);
    if (!read_contents(sections, contents, cause) || !ContentsChecker<T>(contents, cause).run()) return false;

    std::optional<std::span<const std::byte>> cache;
    if (header.simulation == simulation_version && !find_section(sections, cache_section, cache, cause)) return false;
    if (cache) return restore_warm(state, contents, *cache, cause) && check_absences(sections, state, cause);
    Restorer<T>(state, contents, nullptr).run();
    return true;
}

} // namespace carom::detail::inline CAROM_ABI
