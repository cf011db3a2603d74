// The handles by which a game names bodies and joints.
#pragma once

#include <carom/detail/core/config.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional> // the lightest header that declares std::hash

namespace carom {
namespace detail {

/// What every kind of id can do. `Id` derives from it.
template <class Id> class Handle {
public:
    CAROM_ALWAYS_INLINE constexpr Handle() = default;

    /// False for the null id. A stale id is still true: ask the world.
    CAROM_ABI_TAG constexpr explicit operator bool() const { return bits_ != 0; }

    /// A small number that no other live id of its kind has, for indexing the game's own arrays. It is reused after a
    /// removal.
    [[nodiscard]] CAROM_ABI_TAG constexpr std::uint32_t index() const { return static_cast<std::uint32_t>(bits_); }

    /// The id as an integer, to store or send: the generation in the high half and the index in the low half.
    [[nodiscard]] CAROM_ABI_TAG constexpr std::uint64_t to_bits() const { return bits_; }

    /// The inverse of `to_bits`.
    [[nodiscard]] CAROM_ABI_TAG static constexpr Id from_bits(std::uint64_t bits) {
        Id id;
        id.bits_ = bits;
        return id;
    }

    CAROM_ALWAYS_INLINE friend constexpr bool operator==(Id a, Id b) { return a.bits_ == b.bits_; }
    CAROM_ALWAYS_INLINE friend constexpr std::strong_ordering operator<=>(Id a, Id b) { return a.bits_ <=> b.bits_; }

private:
    std::uint64_t bits_ = 0;
};

template <class Id> struct HandleHash {
    [[nodiscard]] CAROM_ABI_TAG std::size_t operator()(Id id) const noexcept {
        const std::uint64_t mixed = id.to_bits() * 0x9e3779b97f4a7c15U;
        return static_cast<std::size_t>(mixed ^ (mixed >> 32U));
    }
};

} // namespace detail

/// Names one body of one world, and of that world's copies. Null by default. Once its body is removed it is stale, and
/// never names another. Any value is safe to pass to a world.
class BodyId : public detail::Handle<BodyId> {
public:
    CAROM_ALWAYS_INLINE constexpr BodyId() = default;
};

/// Likewise for a joint. Joints have indices of their own, so adding one changes no body's id.
class JointId : public detail::Handle<JointId> {
public:
    CAROM_ALWAYS_INLINE constexpr JointId() = default;
};

} // namespace carom

template <> struct std::hash<carom::BodyId> : carom::detail::HandleHash<carom::BodyId> {};
template <> struct std::hash<carom::JointId> : carom::detail::HandleHash<carom::JointId> {};
