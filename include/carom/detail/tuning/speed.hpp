// The thresholds that decide only speed. No result depends on them.
#pragma once

#include <carom/detail/math/scalar.hpp>

#include <cstddef>

namespace carom::detail::tuning {

/// Awake sims. With fewer, moving them between the cores' caches costs more than threads save.
inline constexpr u32 least_sims_for_threads = 12000;

/// A pass is cut into at most `most_chunks` tasks of at least `least_chunk` groups or batches, to outweigh a dispatch.
inline constexpr u32 most_chunks = 32;
inline constexpr u32 least_chunk = 256;

/// How far ahead a large world prefetches, in groups of sims, in batches and in discs, sims or colliders. Each covers a
/// miss to memory.
inline constexpr u32 group_prefetch_lead = 8;
inline constexpr u32 batch_prefetch_lead = 12;
inline constexpr u32 disc_prefetch_lead = 16;

/// Likewise in batches of wall pairs, each of which names sixteen places in memory.
inline constexpr u32 wall_prefetch_lead = 3;

/// Sims. In a world of more, the jumps from one impact to the next miss the nearer caches.
inline constexpr u32 cached_impact_bodies = 16384;

/// Impacts. A chain of three dependent misses leads to an impact's neighbours, and each link is fetched this far ahead
/// of the next.
inline constexpr u32 impact_prefetch_lead = 4;

/// Impacts. From the first number up to the second, which a float still counts exactly, they are dealt into buckets
/// before they are sorted. If a bucket gets the first number of them, insertion sort would be too slow to finish.
inline constexpr u32 least_bucket_sort = 32;
inline constexpr u32 most_bucket_sort = 1U << 22U;

/// Pairs for each 16 sims that a block makes room for: at first, which suits a pile, and at most. A block that
/// overflows is scanned again, and next time gets `pair_room_growth` sixteenths of what it needed.
inline constexpr u32 first_pair_room = 56;
inline constexpr u32 most_pair_room = 256;
inline constexpr u32 pair_room_growth = 18;
inline constexpr u32 spare_block_pairs = 64;

/// Sims. With fewer than one pair for this many, testing eight sims at once for any partner spares most their own scan.
inline constexpr u32 sims_per_sparse_pair = 2;

/// Bytes in a cache line.
inline constexpr std::size_t cache_line = 64;

/// Bytes. A smaller array is not moved up to a cache line, since a small world has dozens, and each would waste one.
inline constexpr std::size_t least_aligned_bytes = 256;

} // namespace carom::detail::tuning
