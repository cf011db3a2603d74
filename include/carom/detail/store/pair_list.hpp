// The neighbour list, also known as a Verlet list: every pair that can meet while the sims stay in their fat bounds,
// with the forces that its contact had last.
#pragma once

#include <carom/detail/core/pair_table.hpp>
#include <carom/detail/simd/lane_bits.hpp>
#include <carom/detail/store/contacts.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Side a of a pair is a sim. Side b is another sim in a ball pair, and a collider in a wall pair.
enum class PairKind { ball, wall };

/// The same for a pair whichever way round it is listed.
template <PairKind Kind> CAROM_INLINE u64 pair_key(u32 a, u32 b) {
    return Kind == PairKind::ball ? unordered_key(a, b) : ordered_key(a, b);
}

/// One side of eight pairs, as slots or as colliders.
struct Side {
    /// Twice each index. An x86 address can multiply by 8 for free, but not by the 16 bytes of a solver record.
    u32 doubled[width];

    CAROM_ALWAYS_INLINE u32 operator[](u32 lane) const { return doubled[lane] / 2; }
    CAROM_INLINE void set(u32 lane, u32 index) { doubled[lane] = 2 * index; }
    CAROM_INLINE void fill(u32 index) { Wide<u32>(2 * index).store(doubled); }
    [[nodiscard]] CAROM_INLINE u32 lanes_of(u32 index) const { return equal_bits(Wide<u32>::load(doubled), 2 * index); }

    /// The same as `array[side[lane]]`, with no division.
    template <class Struct> [[nodiscard]] CAROM_INLINE Struct& element(Struct* array, u32 lane) const {
        using Byte = std::conditional_t<std::is_const_v<Struct>, const char, char>;
        return *reinterpret_cast<Struct*>(reinterpret_cast<Byte*>(array) + sizeof(Struct) / 2 * doubled[lane]);
    }

    /// The eight structs of an array that this side names, read as numbers.
    template <Scalar T, class Struct> [[nodiscard]] CAROM_INLINE Gather<T> gather(const Struct* array) const {
        static_assert(sizeof(Struct) % 2 == 0);
        return {reinterpret_cast<const T*>(array), sizeof(Struct) / 2, doubled};
    }
};

/// Eight pairs that share no sim, so that they can be solved at once.
///
/// An empty lane still names a sim, whose records are read and written back unchanged. It is either one that no other
/// lane uses, or side a of lane 0, which is always stored last. Side b of an empty lane is that same sim, or collider
/// 0.
template <Scalar T> struct alignas(tuning::cache_line) Batch {
    Side a, b;
    T normal_force[width];  // forces, unlike impulses, outlast a change of the step
    T tangent_force[width]; // neither force changes sign if a and b swap

    template <PairKind Kind> [[nodiscard]] CAROM_INLINE u32 live_lanes() const {
        const Wide<u32> empty = Kind == PairKind::ball ? Wide<u32>::load(a.doubled) : Wide<u32>(0);
        return all_lanes ^ equal_bits(Wide<u32>::load(b.doubled), empty);
    }
    /// There is no friction without a normal force.
    [[nodiscard]] CAROM_INLINE u32 pushing_lanes() const { return (Wide<T>::load(normal_force) > T(0)).bits(); }

    void drop_forces(u32 lane) { normal_force[lane] = tangent_force[lane] = 0; }

    CAROM_INLINE void drop_all_forces() {
        Wide<T>(0).store(normal_force);
        Wide<T>(0).store(tangent_force);
    }

    template <PairKind Kind> void empty_lane(u32 lane) {
        b.set(lane, Kind == PairKind::ball ? a[lane] : 0);
        drop_forces(lane);
    }

    /// Empties every lane. `slot` is to be side a of lane 0.
    template <PairKind Kind> CAROM_INLINE void empty_all(u32 slot) {
        a.fill(slot);
        b.fill(Kind == PairKind::ball ? slot : 0);
        drop_all_forces();
    }
};

/// The batches are blocks and then a tail. A block is a slab of space that shares sims only with the blocks next to
/// it, so all the even ones can be solved at once, and then all the odd ones. The tail is solved last, in order.
template <Scalar T> struct PairList {
    Buffer<Batch<T>> batches;
    Buffer<LaneContacts> contacts; // by batch
    Buffer<u32> block_ends;
    u32 built = 0; // batches that the last rebuild made; those after them are patches

    /// The batches that hold an awake sim, in order. Patches always count.
    Buffer<u32> awake;

    [[nodiscard]] CAROM_INLINE Batch<T>& awake_batch(u32 nth) { return batches[awake[nth]]; }
    [[nodiscard]] CAROM_INLINE const Batch<T>& awake_batch(u32 nth) const { return batches[awake[nth]]; }
};

/// What is left of the time in which a small world needs no pairs. See step/motion/coast.hpp.
template <Scalar T> struct Coast {
    T seconds = 0; // whatever changes a velocity or an acceleration must set it to 0
    u32 slices = 0;
    bool has_left_lists = false; // the sims have coasted since the last rebuild
};

/// How fresh the two pair lists are, which decides when they are rebuilt rather than patched.
template <Scalar T> struct PairListStatus {
    tuning::Fattening<T> fattening = tuning::small_world_fattening<T>; // of the last rebuild
    T query_margin = 0; // a length: how far a sim may stick out of its proxy in the broadphase
    T spacing = 0;      // a length: between neighbouring sims at the last rebuild, or 0 if they are too few to tell
    u32 age = 0;        // slices since the last rebuild
    u32 impacts = 0;    // likewise
    u64 patch_cost = 0; // of all the patches since then, in about nanoseconds
    u32 disorder = 0;   // sims added or removed since they were last sorted, plus some for each slice
    u32 ball_pairs = 0; // at the last rebuild, plus those patched in
    Coast<T> coast;
    bool has_edited_sims = false; // since the lists were last updated
    bool missing_pairs = true;    // some were never listed: in a new world, past `max_pairs` or in a clump

    void count_impacts(u32 more) {
        impacts = static_cast<u32>(lesser(u64{impacts} + more, u64{tuning::most_list_impacts}));
    }
};

} // namespace carom::detail::inline CAROM_ABI
