// The handle by which a game names a body.
#pragma once

#include <carom/detail/core/config.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional> // the lightest header that declares std::hash

namespace carom {

/// Names one body of one world, and of that world's copies. Null by default. Once its body is removed it is stale, and
/// never names another. Any value is safe to pass to a world.
class BodyId {
public:
    CAROM_ALWAYS_INLINE constexpr BodyId() = default;

    /// False for the null id. A stale id is still true: ask `World::contains`.
    CAROM_ABI_TAG constexpr explicit operator bool() const { return bits_ != 0; }

    /// A small number that no other live body has, for indexing the game's own arrays. It is reused after a removal.
    [[nodiscard]] CAROM_ABI_TAG constexpr std::uint32_t index() const { return static_cast<std::uint32_t>(bits_); }

    /// The id as an integer, to store or send: the generation in the high half and the index in the low half.
    [[nodiscard]] CAROM_ABI_TAG constexpr std::uint64_t to_bits() const { return bits_; }

    /// The inverse of `to_bits`.
    [[nodiscard]] CAROM_ABI_TAG static constexpr BodyId from_bits(std::uint64_t bits) {
        BodyId id;
        id.bits_ = bits;
        return id;
    }

    CAROM_ALWAYS_INLINE friend constexpr bool operator==(BodyId, BodyId) = default;
    CAROM_ALWAYS_INLINE friend constexpr std::strong_ordering operator<=>(BodyId a, BodyId b) {
        return a.bits_ <=> b.bits_;
    }

private:
    std::uint64_t bits_ = 0;
};

} // namespace carom

template <> struct std::hash<carom::BodyId> {
    [[nodiscard]] CAROM_ABI_TAG std::size_t operator()(carom::BodyId id) const noexcept {
        const std::uint64_t mixed = id.to_bits() * 0x9e3779b97f4a7c15U;
        return static_cast<std::size_t>(mixed ^ (mixed >> 32U));
    }
};
