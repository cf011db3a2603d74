// A world to and from bytes, for files and networks. For rollback, a copy of the world is far quicker.
#pragma once

#include <carom/carom.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace carom::inline CAROM_WORLD_ABI {

/// Returns the whole world except its error handler, in the format of docs/save-format.md. A callback may call it.
/// Tags are saved as their eight bytes, so a pointer in one means nothing to another process.
template <class T> [[nodiscard]] std::vector<std::byte> save(const World<T>& world);

/// Replaces the world with a saved one of the same `T`, as assignment does, but keeps its error handler.
/// "What `load` gives" in docs/save-format.md says how closely the world then follows the one that was saved.
///
/// Any bytes are safe to pass. If they are refused, it reports the cause as `ErrorCode::bad_save`, changes nothing and
/// returns false.
template <class T> bool load(World<T>& world, std::span<const std::byte> bytes);

} // namespace carom::inline CAROM_WORLD_ABI

#if !defined(CAROM_OPAQUE_WORLD)
CAROM_BEGIN_INCLUDES
#include <carom/detail/save/world.hpp>
CAROM_END_INCLUDES
#endif
