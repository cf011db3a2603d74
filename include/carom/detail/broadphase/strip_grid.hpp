// The fast part of the broadphase: discs of about one size, sorted into strips, so that the neighbours of a point lie
// in two or three contiguous runs that are tested eight at a time.
#pragma once

#include <carom/detail/broadphase/query_volume.hpp>
#include <carom/detail/core/buffer.hpp>
#include <carom/detail/simd/lane_bits.hpp>

namespace carom::detail::inline CAROM_ABI {

/// One grid. A strip is at least as thick as the largest disc, and a cell is half as long. Two empty cells pad each end
/// of a strip and an empty strip follows the last, so the cells round any disc exist.
template <Scalar T> struct GridLayer {
    static constexpr u32 padding = 2;

    Vec2<T> origin{}; // as (along, across)
    T thickness = 0;  // of a strip; 0 in a flat layer, which is a single cell
    T per_strip = 0;  // 1 / thickness
    T reach = 0;      // how far any disc sticks out of its cell
    Box<T> bounds;    // of all its discs
    u32 columns = 2 * padding + 1;
    u32 strips = 1;
    u32 first_cell = 0;
    u32 begin = 0, end = 0; // its ranks
    bool upright = false;   // strips run along y

    [[nodiscard]] CAROM_INLINE bool flat() const { return thickness == 0; }
    [[nodiscard]] u32 cells() const { return columns * (strips + 1); }

    template <class Vector> [[nodiscard]] CAROM_INLINE Vector oriented(const Vector& a) const {
        return upright ? Vector{a.y, a.x} : a;
    }
    /// Both are clamped to the grid, and still to be truncated.
    template <class Number> [[nodiscard]] CAROM_INLINE Number column_at(const Number& along) const {
        return clamp(mul(along - origin.x, twice(per_strip)), T(0),
                     static_cast<T>(static_cast<int>(columns - 2 * padding - 1)));
    }
    template <class Number> [[nodiscard]] CAROM_INLINE Number strip_at(const Number& across) const {
        return clamp(mul(across - origin.y, per_strip), T(0), static_cast<T>(static_cast<int>(strips - 1)));
    }
    [[nodiscard]] CAROM_INLINE u32 column(T along) const {
        return static_cast<u32>(static_cast<int>(column_at(along))) + padding;
    }
    [[nodiscard]] CAROM_INLINE u32 strip(T across) const {
        return static_cast<u32>(static_cast<int>(strip_at(across)));
    }

    /// How far a disc sticks out of a cell.
    [[nodiscard]] T overhang(u32 cell, const Disc<T>& disc) const {
        const u32 cell_strip = cell / columns;
        const Vec2<T> middle{half(static_cast<T>(cell % columns) - T(padding) + T(0.5)),
                             static_cast<T>(cell_strip) + T(0.5)};
        const Vec2<T> offset = oriented(disc.center) - origin - middle * thickness;
        const T outside = greater(magnitude(offset.x) - mul(thickness, T(0.25)), magnitude(offset.y) - half(thickness));
        return disc.radius + greater(outside, 0);
    }
};

/// Discs as three arrays, and the item that each stands for.
template <Scalar T> struct DiscColumns {
    Buffer<T> x, y, radius;

    void resize(u32 count) { x.resize(count), y.resize(count), radius.resize(count); }
    [[nodiscard]] u32 size() const { return x.size(); }
    [[nodiscard]] CAROM_INLINE Disc<T> operator[](u32 index) const { return {{x[index], y[index]}, radius[index]}; }
    CAROM_INLINE void set(u32 index, const Disc<T>& disc) {
        x[index] = disc.center.x, y[index] = disc.center.y, radius[index] = disc.radius;
    }
    [[nodiscard]] CAROM_INLINE WideVec<T> centers(u32 first) const {
        return {Wide<T>::load(x.data() + first), Wide<T>::load(y.data() + first)};
    }
    [[nodiscard]] CAROM_INLINE Wide<T> radii(u32 first) const { return Wide<T>::load(radius.data() + first); }
};

/// Layers of discs in cell order. A disc's position in that order is its rank.
template <Scalar T> struct StripGrid {
    Buffer<GridLayer<T>> layers;
    DiscColumns<T> discs;
    Buffer<u32> items;  // by rank; `none` once removed
    Buffer<u32> cells;  // by rank
    Buffer<u32> starts; // by cell: its first rank

    void resize(u32 ranks) { discs.resize(ranks), items.resize(ranks), cells.resize(ranks); }

    /// Drops every layer but the first. The discs that they still hold close up, and follow it in no layer.
    void dissolve_later_layers() {
        if (layers.size() > 1) starts.resize(layers[1].first_cell);
        layers.resize(1);
        u32 end = layers[0].end;
        for (u32 rank = end; rank < items.size(); ++rank) {
            discs.set(end, discs[rank]);
            items[end] = items[rank];
            end += items[rank] != none ? 1U : 0U;
        }
        resize(end);
    }

    /// The root of the area that each disc has round a typical one, by a sample of the first layer. It is 0 if there is
    /// no such layer, or a flat one.
    [[nodiscard]] T spacing() const {
        if (layers.empty() || layers[0].flat()) return 0;
        const GridLayer<T>& layer = layers[0];
        constexpr u32 side = GridLayer<T>::padding;
        const u32* const first = starts.data() + layer.first_cell;
        u32 samples = 0, neighbours = 1; // the 1 keeps it above 0
        for (u32 rank = 0; rank < layer.end; rank += layer.end / tuning::spacing_samples + 1, ++samples)
            neighbours += first[cells[rank] + side + 1] - first[cells[rank] - side] - 1;
        const T squares = half(static_cast<T>(samples * (2 * side + 1))); // a cell is half of one
        return mul(layer.thickness, root(squares / static_cast<T>(neighbours)));
    }

    [[nodiscard]] GridLayer<T>& layer_of(u32 rank) {
        CAROM_ASSERT(rank < items.size(), "no layer holds this rank");
        GridLayer<T>* layer = layers.data();
        while (rank >= layer->end) ++layer;
        return *layer;
    }

    /// Of the eight ranks from `first`, those before `end` that were not removed.
    [[nodiscard]] CAROM_INLINE u32 live_lanes(u32 first, u32 end) const {
        return first_lanes(end - first) & ~equal_bits(Wide<u32>::load(items.data() + first), none);
    }

    void remove(u32 rank) { items[rank] = none; }

    /// Changes a disc where it is, unless it would stick out so far that every search became slow.
    bool rewrite(u32 rank, const Disc<T>& disc) {
        GridLayer<T>& layer = layer_of(rank);
        if (!layer.flat()) {
            const T overhang = layer.overhang(cells[rank], disc);
            if (!(overhang <= layer.thickness)) return false;
            layer.reach = greater(layer.reach, overhang);
        }
        layer.bounds.include(disc.box());
        discs.set(rank, disc);
        return true;
    }

    /// Calls `visit(rank)` until it returns false.
    template <class Visit> CAROM_INLINE bool search(const QueryVolume<T>& volume, const Visit& visit) const {
        return scan(volume, [&](u32 first, u32 hits) CAROM_INLINE_LAMBDA {
            for (const u32 lane : EachBit{hits})
                if (!visit(first + lane)) return false;
            return true;
        });
    }

    /// Calls `visit(first rank, lanes found)` for each run of eight, until it returns false.
    template <class Visit> CAROM_INLINE bool scan(const QueryVolume<T>& volume, const Visit& visit) const {
        for (const GridLayer<T>& layer : layers)
            if (layer.bounds.meets(volume.box) && !scan_layer(layer, volume, visit)) return false;
        return true;
    }

    /// Hints that a rank is about to be written.
    CAROM_INLINE void fetch_rank(u32 rank) const {
        for (const T* column : {discs.x.data(), discs.y.data(), discs.radius.data()}) CAROM_PREFETCH(column + rank);
        CAROM_PREFETCH(items.data() + rank), CAROM_PREFETCH(cells.data() + rank);
    }

    /// Hints that a search round a point is coming: first to fetch the cells, and a little later their discs.
    CAROM_INLINE void fetch_cells(Vec2<T> point) const {
        each_run_round(point, [](const u32* start) CAROM_INLINE_LAMBDA { CAROM_PREFETCH(start); });
    }
    CAROM_INLINE void fetch_discs(Vec2<T> point) const {
        each_run_round(point, [&](const u32* start) CAROM_INLINE_LAMBDA {
            for (const T* column : {discs.x.data(), discs.y.data(), discs.radius.data()})
                CAROM_PREFETCH(column + *start), CAROM_PREFETCH(column + *start + width);
            CAROM_PREFETCH(items.data() + *start), CAROM_PREFETCH(items.data() + *start + width);
        });
    }

private:
    template <class Visit> CAROM_INLINE void each_run_round(Vec2<T> point, const Visit& visit) const {
        if (layers.empty()) return;
        const GridLayer<T>& layer = layers[0];
        const Vec2<T> place = layer.oriented(point);
        const u32 strip = greater(layer.strip(place.y), 1U) - 1;
        const u32* const first = starts.data() + layer.first_cell + layer.column(place.x) - GridLayer<T>::padding;
        for (u32 step = 0; step < 3; ++step) visit(first + lesser(strip + step, layer.strips) * layer.columns);
    }

    template <class Visit>
    CAROM_INLINE bool scan_layer(const GridLayer<T>& layer, const QueryVolume<T>& volume, const Visit& visit) const {
        const Box<T> centers = volume.box.widened(layer.reach);
        const Vec2<T> low = layer.oriented(centers.low);
        const Vec2<T> high = layer.oriented(centers.high);
        const u32 first_strip = layer.strip(low.y);
        const u32 last_strip = layer.strip(high.y);
        u32 first_column = layer.column(low.x);
        u32 last_column = layer.column(high.x);
        const bool narrows = last_strip - first_strip > 3 && volume.slanted();
        const Vec2<T> per_travel = volume.travel * (1 / (length_squared(volume.travel) + Limits<T>::tiny));

        for (u32 strip = first_strip; strip <= last_strip; ++strip) {
            if (narrows) narrow(layer, volume, strip, first_column, last_column);
            const u32* const row = starts.data() + layer.first_cell + strip * layer.columns;
            u32 rank = row[first_column];
            const u32 end = row[last_column + 1];
            do { // testing an empty run costs less than a mispredicted branch
                const WideVec<T> offset = discs.centers(rank) - volume.start;
                const WideVec<T> away = offset - WideVec<T>(volume.travel) * clamp(dot(offset, per_travel), T(0), T(1));
                const u32 hits = (length_squared(away) <= square(discs.radii(rank) + volume.radius)).bits();
                if (!visit(rank, hits & live_lanes(rank, end))) return false;
                rank += width;
            } while (rank < end);
        }
        return true;
    }

    // The columns in which a slanted query volume passes one strip.
    static void narrow(const GridLayer<T>& layer, const QueryVolume<T>& volume, u32 strip, u32& first_column,
                       u32& last_column) {
        const Vec2<T> start = layer.oriented(volume.start);
        const Vec2<T> travel = layer.oriented(volume.travel);
        const T margin = volume.radius + layer.reach + mul(layer.thickness, tuning::slanted_strip_margin<T>);
        const T edge = layer.origin.y + mul(static_cast<T>(strip), layer.thickness) - start.y;
        const T from = start.x + mul(travel.x, clamp((edge - margin) / travel.y, 0, 1));
        const T to = start.x + mul(travel.x, clamp((edge + layer.thickness + margin) / travel.y, 0, 1));
        first_column = layer.column(lesser(from, to) - margin);
        last_column = greater(layer.column(greater(from, to) + margin), first_column);
    }
};

} // namespace carom::detail::inline CAROM_ABI
