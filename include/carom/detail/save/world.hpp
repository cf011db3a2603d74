// The definitions of `save` and `load`, which save.hpp declares.
#pragma once

#include <carom/detail/core/float_mode.hpp>
#include <carom/detail/save/sections.hpp>
#include <carom/world.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace carom::inline CAROM_WORLD_ABI {

template <class T> std::vector<std::byte> save(const World<T>& world) {
    const detail::StandardFloatMode mode;
    const detail::State<T>& state = detail::WorldAccess::state(world);
    return detail::write_save(state, detail::describe(state));
}

template <class T> bool load(World<T>& world, std::span<const std::byte> bytes) {
    const detail::StandardFloatMode mode;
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

} // namespace carom::inline CAROM_WORLD_ABI
