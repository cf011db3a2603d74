// The game's own label on a body.
#pragma once

#include <carom/detail/core/config.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace carom {

/// Eight bytes that carom hands back in events and queries and never reads: an integer, an enum or a pointer.
class Tag {
public:
    CAROM_ALWAYS_INLINE constexpr Tag() = default;
    CAROM_ALWAYS_INLINE constexpr Tag(std::nullptr_t) {}

    template <class U>
    requires std::is_integral_v<U> || std::is_enum_v<U> CAROM_ALWAYS_INLINE constexpr Tag(U value)
        : bits_(static_cast<std::uint64_t>(value)) {}

    template <class U> CAROM_ALWAYS_INLINE Tag(U* pointer) : bits_(reinterpret_cast<std::uintptr_t>(pointer)) {}

    /// The value as the type that it was made from.
    template <class U>
    requires std::is_integral_v<U> || std::is_enum_v<U> || std::is_pointer_v<U>
    [[nodiscard]] CAROM_ABI_TAG constexpr U as() const {
        if constexpr (std::is_pointer_v<U>) {
            return reinterpret_cast<U>(static_cast<std::uintptr_t>(bits_)); // NOLINT(performance-no-int-to-ptr)
        } else {
            return static_cast<U>(bits_);
        }
    }

    CAROM_ALWAYS_INLINE friend constexpr bool operator==(Tag, Tag) = default;

private:
    std::uint64_t bits_ = 0;
};

} // namespace carom
