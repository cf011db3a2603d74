// A world to and from bytes, for files and networks. For rollback, a copy of the world is far quicker.
#pragma once

#include <carom/carom.hpp>
#include <carom/detail/save/sections.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace carom::inline CAROM_ABI {

/// The whole world, but for its error handler, in the format of docs/save-format.md. It may be called from a callback.
/// Tags are saved as their eight bytes, so a pointer in one means nothing to another process.
template <class T> [[nodiscard]] std::vector<std::byte> save(const World<T>& world) {
    return detail::write_save(detail::WorldAccess::state(world));
}

/// Replaces the world with a saved one of the same `T`, as assignment does, but keeps its error handler.
///
/// A save of the same `simulation_version` goes on bit for bit. Any other keeps its settings, bodies, ids and pending
/// events, and starts with every body awake and the solver's caches cold.
///
/// Any bytes are safe to pass. If they are refused, it reports the cause as `ErrorCode::bad_save`, changes nothing and
/// returns false.
template <class T> bool load(World<T>& world, std::span<const std::byte> bytes) {
    const detail::State<T>& present = detail::WorldAccess::state(world);
    detail::State<T> loaded;
    if (detail::Cause cause; !detail::read_save(bytes, loaded, cause))
        return detail::Check(present, "load").fail(ErrorCode::bad_save, cause.text);
    loaded.settings.on_error = present.settings.on_error;
    loaded.settings.error_context = present.settings.error_context;
    detail::WorldAccess::replace(world, std::move(loaded));
    return true;
}

} // namespace carom::inline CAROM_ABI
