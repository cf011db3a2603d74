// Finds which of many discs meet which discs of a grid. It does the work of one search for each, without their
// branches.
#pragma once

#include <carom/detail/broadphase/strip_grid.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Appends an index in `queries` to `a`, and a rank in the layer to `b`, for each pair that meets. The rank may
/// be that of a removed item.
template <Scalar T>
CAROM_NOINLINE void join_layer(const StripGrid<T>& grid, const GridLayer<T> layer, const DiscColumns<T>& queries,
                               Buffer<u32>& a, Buffer<u32>& b) {
    const u32* const starts = grid.starts.data() + layer.first_cell + GridLayer<T>::padding;
    // Copies, which the stores below cannot be suspected of changing.
    const T* const x = grid.discs.x.data();
    const T* const y = grid.discs.y.data();
    const T* const radii = grid.discs.radius.data();
    u32* a_out = nullptr;
    u32* b_out = nullptr;
    u32 count = a.size();
    u32 room = count;
    for (u32 first = 0; first < queries.size(); first += width) {
        const WideVec<T> center = queries.centers(first);
        const Wide<T> radius = queries.radii(first);
        const LaneMask<T> inside =
            (center.x + radius >= layer.bounds.low.x) & (center.x - radius <= layer.bounds.high.x) &
            (center.y + radius >= layer.bounds.low.y) & (center.y - radius <= layer.bounds.high.y);
        const u32 lanes = inside.bits() & first_lanes(queries.size() - first);
        if (lanes == 0) continue;
        const WideVec<T> place = layer.oriented(center);
        const Wide<T> reach = radius + layer.reach;
        u32 first_column[width], last_column[width], first_strip[width], last_strip[width];
        layer.column_at(place.x - reach).store_truncated(first_column);
        layer.column_at(place.x + reach).store_truncated(last_column);
        layer.strip_at(place.y - reach).store_truncated(first_strip);
        layer.strip_at(place.y + reach).store_truncated(last_strip);

        for (const u32 lane : EachBit{lanes}) {
            const WideVec<T> query = queries[first + lane].center;
            const Wide<T> query_radius = queries.radius[first + lane];
            // Never fewer than two strips, so that the loop is predictable.
            for (u32 strip = first_strip[lane], last = greater(last_strip[lane], strip + 1); strip <= last; ++strip) {
                u32 rank = starts[strip * layer.columns + first_column[lane]];
                const u32 end = starts[strip * layer.columns + last_column[lane] + 1];
                do {
                    if (count + width > room) [[unlikely]] {
                        room = count + count / 4 + 64;
                        a.resize(room), b.resize(room);
                        a_out = a.data(), b_out = b.data();
                    }
                    const WideVec<T> offset = WideVec<T>{Wide<T>::load(x + rank), Wide<T>::load(y + rank)} - query;
                    const LaneMask<T> meets =
                        length_squared(offset) <= square(Wide<T>::load(radii + rank) + query_radius);
                    Wide<u32>(first + lane).store(a_out + count);
                    count += list_lanes(b_out + count, meets.bits() & first_lanes(end - rank), rank);
                    rank += width;
                } while (rank < end);
            }
        }
    }
    a.resize(count), b.resize(count);
}

} // namespace carom::detail::inline CAROM_ABI
