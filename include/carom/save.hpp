// A world to and from bytes, for files and networks. For rollback, a copy of the world is far quicker.
#pragma once

#include <carom/carom.hpp>
#include <carom/detail/save/sections.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace carom::inline CAROM_ABI {

/// Returns the whole world except its error handler, in the format of docs/save-format.md. A callback may call it.
/// Tags are saved as their eight bytes, so a pointer in one means nothing to another process.
template <class T> [[nodiscard]] std::vector<std::byte> save(const World<T>& world) {
    const detail::State<T>& state = detail::WorldAccess::state(world);
    return detail::write_save(state, detail::describe(state));
}

/// Replaces the world with a saved one of the same `T`, as assignment does, but keeps its error handler.
/// "What `load` gives" in docs/save-format.md says how closely the world then follows the one that was saved.
///
/// Any bytes are safe to pass. If they are refused, it reports the cause as `ErrorCode::bad_save`, changes nothing and
/// returns false.
template <class T> bool load(World<T>& world, std::span<const std::byte> bytes) {
    const detail::State<T>& present = detail::WorldAccess::state(world);
    detail::Contents<T> contents;
    detail::State<T> loaded;
    if (detail::Cause cause; !detail::read_save(bytes, contents, loaded, cause))
        return detail::Check(present, "load").fail(ErrorCode::bad_save, cause.text);
    loaded.settings.on_error = present.settings.on_error;
    loaded.settings.error_context = present.settings.error_context;
    detail::WorldAccess::replace(world, std::move(loaded));
    return true;
}

} // namespace carom::inline CAROM_ABI
