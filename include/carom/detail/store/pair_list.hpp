// The neighbour list: every pair that can meet while the movers stay on their leashes, with what its contact remembers.
#pragma once

#include <carom/detail/container/buffer.hpp>
#include <carom/detail/simd/lane_bits.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Side a of a pair is a mover. Side b is another mover in a ball pair, and a piece in a wall pair.
enum class PairKind { ball, wall };

/// One side of eight pairs. The indices are kept doubled: an address can scale by 8 for free, but not by the 16 bytes
/// of a solver record.
struct Side {
    u32 doubled[width];

    CAROM_ALWAYS_INLINE u32 operator[](u32 lane) const { return doubled[lane] / 2; }
    CAROM_INLINE void set(u32 lane, u32 index) { doubled[lane] = 2 * index; }
    CAROM_INLINE void fill(u32 index) { Wide<u32>(2 * index).store(doubled); }
    [[nodiscard]] CAROM_INLINE u32 lanes_of(u32 index) const { return equal_bits(Wide<u32>::load(doubled), 2 * index); }

    /// `field` is a field of the first of an array of structs, each `size` bytes long.
    template <Scalar T> [[nodiscard]] CAROM_INLINE Records<T> records(const T& field, std::size_t size) const {
        return {&field, size / 2, doubled};
    }
};

/// Eight pairs that share no mover, so that they can be solved at once.
///
/// An empty lane still names a mover, whose records are read and written back unchanged. It is either one that no other
/// lane uses, or side a of lane 0, which is always stored last.
template <Scalar T> struct alignas(64) Batch {
    static constexpr T apart = -1;

    Side a, b;
    T normal[width];  // the impulse in each substep, or `apart` if the two do not touch
    T tangent[width]; // likewise for friction; neither changes sign if a and b swap

    template <PairKind Kind> [[nodiscard]] CAROM_INLINE u32 live_lanes() const {
        const Wide<u32> empty = Kind == PairKind::ball ? Wide<u32>::load(a.doubled) : Wide<u32>(0);
        return all_lanes ^ equal_bits(Wide<u32>::load(b.doubled), empty);
    }
    [[nodiscard]] CAROM_INLINE u32 touching_lanes() const { return (Wide<T>::load(normal) >= T(0)).bits(); }

    template <PairKind Kind> void empty_lane(u32 lane) {
        b.set(lane, Kind == PairKind::ball ? a[lane] : 0);
        normal[lane] = apart;
        tangent[lane] = 0;
    }

    /// Empties every lane. `mover` is to be side a of lane 0.
    template <PairKind Kind> CAROM_INLINE void empty_all(u32 mover) {
        a.fill(mover);
        b.fill(Kind == PairKind::ball ? mover : 0);
        Wide<T>(apart).store(normal);
        Wide<T>(0).store(tangent);
    }
};

/// The batches are blocks and then a tail. A block is a slab of space that shares movers only with the blocks next to
/// it, so all the even ones can be solved at once, and then all the odd ones. The tail is solved last, in order.
template <Scalar T> struct PairList {
    Buffer<Batch<T>> batches;
    Buffer<u32> block_ends;
    u32 built = 0; // batches that the last rebuild made; those after them are patches

    /// The batches that hold an awake mover, in order. Patches always count.
    Buffer<u32> awake;
};

} // namespace carom::detail::inline CAROM_ABI
