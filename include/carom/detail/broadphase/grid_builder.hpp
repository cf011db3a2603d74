// Sorts discs into the layers of a strip grid.
//
// Each layer is fitted to the commonest size in the densest cluster, so that a giant, a straggler or a second arena
// does not coarsen it. What it leaves out goes to the next layer, and in the end to the caller.
#pragma once

#include <carom/detail/broadphase/strip_grid.hpp>
#include <carom/detail/core/sort.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A few values from all over an array, in order.
template <Scalar T> struct Sample {
    static constexpr u32 capacity = 32;

    T values[capacity] = {};
    u32 count = 0;

    /// `value_at(index)` gives a value, or `huge` to skip that index.
    template <class ValueAt> Sample(u32 population, const ValueAt& value_at) {
        const u32 wanted = lesser(capacity, population / 4 + 4);
        for (u32 draw = 0; draw < 8 * wanted && count < wanted && population > 0; ++draw) {
            const T value = value_at(static_cast<u32>((u64{draw * 2654435769U} * population) >> 32U));
            if (value < Limits<T>::huge) values[count++] = value;
        }
        sort();
    }

    /// The values that a quarter, a half and seven eighths lie below. Each is 0 if there are no values.
    [[nodiscard]] T lower_quartile() const { return values[count / 4]; }
    [[nodiscard]] T median() const { return values[count / 2]; }
    [[nodiscard]] T top_octile() const { return values[count * 7 / 8]; }

    /// Narrows a range to the densest cluster: the tightest third of the values, and all that no wide gap parts from
    /// it.
    void trim(T& low, T& high) const {
        if (count < 8) return;
        u32 first = 0;
        const u32 third = count / 3;
        for (u32 index = 1; index + third < count; ++index)
            if (values[index + third] - values[index] < values[first + third] - values[first]) first = index;
        u32 last = first + third;
        for (u32 before = none; before != last - first;) {
            before = last - first;
            const T widest_gap = twice(values[last] - values[first]);
            if (first > 0 && values[first] - values[first - 1] <= widest_gap) --first;
            if (last + 1 < count && values[last + 1] - values[last] <= widest_gap) ++last;
        }
        const T margin = half(values[last] - values[first]);
        low = greater(low, values[first] - margin);
        high = lesser(high, values[last] + margin);
    }

private:
    // Puts each value at the count of the smaller ones, which takes no branch. Equal values leave gaps after them.
    void sort() {
        T drawn[capacity];
        for (u32 index = 0; index < capacity; ++index) drawn[index] = index < count ? values[index] : Limits<T>::huge;
        for (u32 index = 0; index < count; ++index) values[index] = -Limits<T>::huge;
        for (u32 index = 0; index < count; ++index) {
            u32 smaller = 0;
            for (u32 first = 0; first < capacity; first += width)
                smaller += count_lanes((Wide<T>::load(drawn + first) < drawn[index]).bits());
            values[smaller] = drawn[index];
        }
        for (u32 index = 1; index < count; ++index) values[index] = greater(values[index - 1], values[index]);
    }
};

template <Scalar T> class GridBuilder {
public:
    /// Item i is disc i. Afterward `grid.items` also lists, past the last layer's end, the items that were left out,
    /// which include all with a negative radius. Returns that end. It works in `spare`.
    u32 build(StripGrid<T>& grid, const DiscColumns<T>& discs, Buffer<u32>& spare) {
        grid.layers.clear(), grid.starts.clear();
        grid.resize(discs.size());
        if (discs.size() == 0) return 0;
        if (discs.size() <= tuning::flat_grid_size) return lay_flat(grid, discs);

        return add_layers(grid, add_layer(grid, discs, nullptr, 0, spare));
    }

    /// Sorts the discs from rank `end` on, which are in no layer, into more layers. The result is as for `build`.
    u32 add_layers(StripGrid<T>& grid, u32 end) {
        while (grid.layers.size() < tuning::most_grid_layers && grid.items.size() - end >= tuning::least_layer_discs) {
            const u32 left = grid.items.size() - end;
            left_over_.resize(left), left_items_.resize(left);
            for (u32 index = 0; index < left; ++index) {
                left_over_.set(index, grid.discs[end + index]);
                left_items_[index] = grid.items[end + index];
            }
            const u32 before = std::exchange(end, add_layer(grid, left_over_, left_items_.data(), end, left_cells_));
            if (end == before) break;
        }
        return end;
    }

private:
    // The discs that a layer takes.
    struct Choice {
        Box<T> centers{{-Limits<T>::huge, -Limits<T>::huge}, {Limits<T>::huge, Limits<T>::huge}};
        T largest_radius = Limits<T>::huge;

        [[nodiscard]] CAROM_INLINE LaneMask<T> holds(const DiscColumns<T>& discs, u32 first) const {
            const WideVec<T> center = discs.centers(first);
            const LaneMask<T> inside = (discs.radii(first) >= T(0)) & (center.x >= centers.low.x) &
                                       (center.x <= centers.high.x) & (center.y >= centers.low.y) &
                                       (center.y <= centers.high.y);
            return first + width <= discs.size() ? inside
                                                 : inside & LaneMask<T>::from_bits(first_lanes(discs.size() - first));
        }

        // Shrinks to fit the centres in it and the radii that it takes, and counts those.
        u32 tighten(const DiscColumns<T>& discs) {
            const Box<T> nothing;
            WideVec<T> low = nothing.low;
            WideVec<T> high = nothing.high;
            Wide<T> largest = T(0);
            u32 count = 0;
            for (u32 first = 0; first < discs.size(); first += width) {
                const WideVec<T> center = discs.centers(first);
                const LaneMask<T> inside = holds(discs, first);
                const LaneMask<T> taken = inside & (discs.radii(first) <= largest_radius);
                low = {lesser(select(inside, center.x, nothing.low.x), low.x),
                       lesser(select(inside, center.y, nothing.low.y), low.y)};
                high = {greater(select(inside, center.x, nothing.high.x), high.x),
                        greater(select(inside, center.y, nothing.high.y), high.y)};
                largest = greater(keep(taken, discs.radii(first)), largest);
                count += count_lanes(taken.bits());
            }
            centers = nothing;
            largest_radius = 0;
            for (u32 lane = 0; lane < width; ++lane) {
                centers.include({{low.x[lane], low.y[lane]}, {high.x[lane], high.y[lane]}});
                largest_radius = greater(largest_radius, largest[lane]);
            }
            return count;
        }

        [[nodiscard]] T least_thickness() const {
            return greater(mul(tuning::strip_thickness<T>, largest_radius), Limits<T>::least_radius);
        }

        // The thickness at which the table has about one square for each disc.
        [[nodiscard]] T sparse_thickness(u32 count) const {
            const Vec2<T> size = centers.size();
            const auto squares = static_cast<T>(count + tuning::spare_squares);
            return greater(root(mul(size.x / squares, size.y)),
                           mul(tuning::discs_per_edge_square<T>, size.x + size.y) / squares);
        }
    };

    static u32 lay_flat(StripGrid<T>& grid, const DiscColumns<T>& discs) {
        GridLayer<T> layer;
        u32 last = discs.size();
        for (u32 item = 0; item < discs.size(); ++item) {
            const bool taken = discs.radius[item] >= 0;
            const u32 rank = taken ? layer.end++ : --last;
            if (taken) layer.bounds.include(discs[item].box());
            grid.discs.set(rank, discs[item]);
            grid.items[rank] = item;
            grid.cells[rank] = GridLayer<T>::padding;
        }
        grid.starts.assign(layer.cells() + 1, layer.end);
        for (u32 cell = 0; cell <= GridLayer<T>::padding; ++cell) grid.starts[cell] = 0;
        if (layer.end > 0) grid.layers.push_back(layer);
        return layer.end;
    }

    static u32 choose(const DiscColumns<T>& discs, Choice& choice) {
        const auto sample = [&](const Buffer<T>& values) {
            return Sample<T>(discs.size(), [&](u32 index) {
                const Disc<T> disc = discs[index];
                const bool taken = disc.radius >= 0 && disc.radius <= choice.largest_radius &&
                                   choice.centers.holds({disc.center, disc.center});
                return taken ? values[index] : Limits<T>::huge;
            });
        };
        const Sample<T> radii = sample(discs.radius);
        if (radii.count == 0) return 0;
        choice.largest_radius = lesser(mul(tuning::layer_radius_over_octile<T>, radii.top_octile()),
                                       mul(tuning::layer_radius_over_median<T>, radii.median()));
        u32 count = choice.tighten(discs);
        if (count > 0 && choice.sparse_thickness(count) > twice(choice.least_thickness())) {
            sample(discs.x).trim(choice.centers.low.x, choice.centers.high.x);
            sample(discs.y).trim(choice.centers.low.y, choice.centers.high.y);
            count = choice.tighten(discs);
        }
        return count;
    }

    static GridLayer<T> shape(Choice& choice, u32 count) {
        GridLayer<T> layer;
        layer.thickness = greater(choice.least_thickness(), choice.sparse_thickness(count));
        layer.per_strip = 1 / layer.thickness;
        choice.largest_radius = greater(choice.largest_radius, layer.thickness / tuning::strip_thickness<T>);
        layer.bounds = choice.centers.widened(choice.largest_radius);
        layer.upright = choice.centers.size().x > mul(tuning::upright_aspect<T>, choice.centers.size().y);
        layer.origin = layer.oriented(choice.centers.low);
        const Vec2<T> squares = layer.oriented(choice.centers.size()) * layer.per_strip;
        layer.columns += static_cast<u32>(twice(squares.x));
        layer.strips += static_cast<u32>(squares.y);
        return layer;
    }

    // Gives each disc its cell, and those left out the cell after the last.
    static void assign_cells(GridLayer<T>& layer, const Choice& choice, const DiscColumns<T>& discs, u32* cells) {
        const GridLayer<T> grid = layer;
        Wide<T> largest = T(0);
        for (u32 first = 0; first < discs.size(); first += width) {
            const WideVec<T> center = grid.oriented(discs.centers(first));
            const LaneMask<T> taken = choice.holds(discs, first) & (discs.radii(first) <= choice.largest_radius);
            largest = greater(keep(taken, discs.radii(first)), largest);
            u32 column[width];
            u32 strip[width];
            keep(taken, grid.column_at(center.x)).store_truncated(column);
            select(taken, grid.strip_at(center.y), static_cast<T>(grid.strips + 1)).store_truncated(strip);
            for (u32 lane = 0; lane < width; ++lane)
                cells[first + lane] = strip[lane] * grid.columns + column[lane] + GridLayer<T>::padding;
        }
        for (u32 lane = 0; lane < width; ++lane) layer.reach = greater(layer.reach, largest[lane]);
    }

    // Counts into starts[cell + 2], and returns an upper bound on the fullest cell.
    static u32 count_cells(const Buffer<u32>& cells, u32* starts, u32 outside) {
        std::memset(starts, 0, (outside + 3) * sizeof(u32));
        return count_buckets(cells, starts + 2, outside);
    }

    CAROM_NOINLINE static u32 add_layer(StripGrid<T>& grid, const DiscColumns<T>& discs, const u32* items, u32 begin,
                                        Buffer<u32>& cell_of) {
        Choice choice;
        const u32 count = choose(discs, choice);
        if (count < discs.size() / tuning::discs_per_layer_disc) {
            for (u32 index = 0; items == nullptr && index < discs.size(); ++index)
                grid.items[index] = index, grid.discs.set(index, discs[index]);
            return begin;
        }
        GridLayer<T> layer = shape(choice, count);
        cell_of.resize(discs.size());
        assign_cells(layer, choice, discs, cell_of.data());

        const u32 outside = layer.cells() + GridLayer<T>::padding;
        layer.first_cell = grid.starts.size();
        grid.starts.resize(layer.first_cell + outside + 3);
        u32* const starts = grid.starts.data() + layer.first_cell;
        if (count_cells(cell_of, starts, outside) >= tuning::crowded_cell) {
            for (u32& cell : cell_of) cell = starts[cell + 2] >= tuning::crowded_cell ? outside : cell;
            count_cells(cell_of, starts, outside);
        }
        running_totals(starts, outside + 3, begin);

        const u32* const cells = cell_of.data();
        u32* const sorted_items = grid.items.data();
        u32* const sorted_cells = grid.cells.data();
        for (u32 index = 0, size = discs.size(); index < size; ++index) {
            if (size > tuning::cached_bodies && index + 2 * tuning::disc_prefetch_lead < size) {
                CAROM_PREFETCH(starts + cells[index + 2 * tuning::disc_prefetch_lead]);
                grid.fetch_rank(starts[cells[index + tuning::disc_prefetch_lead] + 1]);
            }
            const u32 rank = starts[cells[index] + 1]++;
            grid.discs.set(rank, discs[index]);
            sorted_items[rank] = items != nullptr ? items[index] : index;
            sorted_cells[rank] = cells[index];
        }
        layer.begin = begin;
        layer.end = starts[outside];
        if (layer.end > begin) grid.layers.push_back(layer);
        return layer.end;
    }

    DiscColumns<T> left_over_;
    Buffer<u32> left_items_, left_cells_;
};

} // namespace carom::detail::inline CAROM_ABI
