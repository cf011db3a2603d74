// Keeps the standard library's code for carom's values apart between files built for different instruction sets.
//
// A standard function that copies a `CircleBody` has the same name in every file, so the linker keeps one, and that one
// may hold AVX instructions. Given an `Unshared<CircleBody>`, the function has CAROM_ABI in its name.
#pragma once

#include <carom/detail/core/config.hpp>

#include <optional>
#include <utility>

namespace carom::detail::inline CAROM_ABI {

/// A public struct, under a name that belongs to this instruction set.
template <class Value> struct Unshared : Value {};

/// The way to put a public struct into an optional.
template <class Value> CAROM_INLINE constexpr std::optional<Value> optional_of(const Value& value) {
    return std::optional<Value>(std::in_place, Unshared<Value>{value});
}

} // namespace carom::detail::inline CAROM_ABI
