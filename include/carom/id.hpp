// The handles by which a game names bodies and joints.
#pragma once

#include <carom/detail/core/config.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional> // the lightest header that declares std::hash
#include <type_traits>

namespace carom {

// The two classes share no base. One in `detail` would open that namespace to argument-dependent lookup, and any base
// would change the type of `&BodyId::index`.

/// Names one body of one world, and of that world's copies. Null by default. Once its body is removed it is stale, and
/// never names another. Any value is safe to pass to a world.
class BodyId {
public:
    CAROM_ALWAYS_INLINE constexpr BodyId() = default;

    /// False for the null id. A stale id is still true: ask the world.
    CAROM_ABI_TAG constexpr explicit operator bool() const { return bits_ != 0; }

    /// A small number that no other live id of its kind has, for indexing the game's own arrays. It is reused after a
    /// removal.
    [[nodiscard]] CAROM_ABI_TAG constexpr std::uint32_t index() const { return static_cast<std::uint32_t>(bits_); }

    /// The id as an integer, to store or send: the generation in the high half and the index in the low half.
    [[nodiscard]] CAROM_ABI_TAG constexpr std::uint64_t to_bits() const { return bits_; }

    /// The inverse of `to_bits`.
    [[nodiscard]] CAROM_ABI_TAG static constexpr BodyId from_bits(std::uint64_t bits) {
        BodyId id;
        id.bits_ = bits;
        return id;
    }

    CAROM_ALWAYS_INLINE friend constexpr bool operator==(BodyId a, BodyId b) { return a.bits_ == b.bits_; }
    CAROM_ALWAYS_INLINE friend constexpr std::strong_ordering operator<=>(BodyId a, BodyId b) {
        return a.bits_ <=> b.bits_;
    }

private:
    std::uint64_t bits_ = 0;
};

/// Likewise for a joint. Joints have indices of their own, so adding one changes no body's id.
class JointId {
public:
    CAROM_ALWAYS_INLINE constexpr JointId() = default;

    CAROM_ABI_TAG constexpr explicit operator bool() const { return bits_ != 0; }
    [[nodiscard]] CAROM_ABI_TAG constexpr std::uint32_t index() const { return static_cast<std::uint32_t>(bits_); }
    [[nodiscard]] CAROM_ABI_TAG constexpr std::uint64_t to_bits() const { return bits_; }
    [[nodiscard]] CAROM_ABI_TAG static constexpr JointId from_bits(std::uint64_t bits) {
        JointId id;
        id.bits_ = bits;
        return id;
    }

    CAROM_ALWAYS_INLINE friend constexpr bool operator==(JointId a, JointId b) { return a.bits_ == b.bits_; }
    CAROM_ALWAYS_INLINE friend constexpr std::strong_ordering operator<=>(JointId a, JointId b) {
        return a.bits_ <=> b.bits_;
    }

private:
    std::uint64_t bits_ = 0;
};

namespace detail {

template <class Value> inline constexpr bool is_id = std::is_same_v<Value, BodyId> || std::is_same_v<Value, JointId>;

template <class Id> struct IdHash {
    [[nodiscard]] CAROM_ABI_TAG std::size_t operator()(Id id) const noexcept {
        const std::uint64_t mixed = id.to_bits() * 0x9e3779b97f4a7c15U;
        return static_cast<std::size_t>(mixed ^ (mixed >> 32U));
    }
};

} // namespace detail
} // namespace carom

template <> struct std::hash<carom::BodyId> : carom::detail::IdHash<carom::BodyId> {};
template <> struct std::hash<carom::JointId> : carom::detail::IdHash<carom::JointId> {};
