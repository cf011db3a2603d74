// The thresholds of the pair lists, the broadphase and the queries. See ../tuning.hpp.
#pragma once

#include <carom/detail/math/scalar.hpp>

namespace carom::detail::tuning {

// The pair lists. These trade one cost for another, but they also decide the order of the pairs, and so the last bits.

/// How fat bounds are fitted: see `FatBoundsStyle`. Larger bounds last longer, but make more pairs.
template <Scalar T> struct Fattening {
    T skin;                     // radii on every side
    T slices;                   // of travel that the bounds should hold
    T most_lead;                // radii; the cap on that travel
    bool is_for_flight = false; // the bounds hold the fall of all those slices, and not just of the first
};

/// A world of up to `flat_grid_size` sims has few pairs whatever its bounds, so they are made to last.
template <Scalar T> inline constexpr Fattening<T> small_world_fattening{T(0.25), 10, 24};

/// A fast world that is dense, or full of impacts, rebuilds on every slice, so its bounds are tight.
template <Scalar T> inline constexpr Fattening<T> fast_world_fattening{T(0.03), 1, 3, true};

/// Slices. The bounds of any other fast world last for a time between these. Under the first they would not pay.
template <Scalar T> inline constexpr T least_flight_slices = T(2.5);
template <Scalar T> inline constexpr T most_flight_slices = T(8);

/// Impacts for each sim in that time, at most. Most sims that have one escape from their bounds.
template <Scalar T> inline constexpr T flight_impacts = T(0.15);

/// Other bounds that those of each sim may meet. Where sims ignore each other, that costs only sensors and queries.
template <Scalar T> inline constexpr T flight_pairs = T(0.5);
template <Scalar T> inline constexpr T ignored_flight_pairs = T(6);

/// Radii of skin for each slice of that time.
template <Scalar T> inline constexpr T flight_skin = T(0.015);

/// A slow world's skin is `slow_skin_slices` of the travel of its faster bodies, from `least_slow_skin` up to this one.
template <Scalar T> inline constexpr Fattening<T> slow_world_fattening{T(0.12), 4, T(0.5)};
template <Scalar T> inline constexpr T slow_skin_slices = T(6);
template <Scalar T> inline constexpr T least_slow_skin = T(0.025);

/// A body that escaped its bounds is likely to again, and a patch is dear, so it gets at least this.
template <Scalar T> inline constexpr Fattening<T> patch_fattening{T(0.15), 6, 3};

/// Radii a slice. A world whose median body is faster is a fast world.
template <Scalar T> inline constexpr T fast_world_travel = T(0.1);

/// Every `skin_check_slices` slices the lists are rebuilt if the skin could shrink to under this share of itself.
template <Scalar T> inline constexpr T calmed_skin_share = T(0.7);
inline constexpr u32 skin_check_slices = 16;

/// Radii. How far the solver may move a sim out of its fat bounds unnoticed. Every search is widened by this share of
/// a small radius to make up for it.
template <Scalar T> inline constexpr T query_margin_share = T(0.25);

/// Radii a slice. A faster sim that does not fit the grid would be paired with all along its path. It is paired only
/// with what lies within `fast_sim_reach` radii of its centre now, and searches for its own impacts.
template <Scalar T> inline constexpr T fast_sim_travel = T(4);
template <Scalar T> inline constexpr T fast_sim_reach = T(1.25);

/// Circles. A centre that lies inside this many others is in a clump, since no real packing does that.
inline constexpr u32 clump_depth = 8;

/// Ratio. A circle that is smaller by more than this does not count toward a clump, as dust may lie inside a big one.
template <Scalar T> inline constexpr T clump_radius_ratio = T(2);

/// Nanoseconds, roughly; only their ratios matter. They decide whether the lists are patched or rebuilt.
inline constexpr u64 rebuild_cost = 200;
inline constexpr u64 rebuild_cost_per_slot = 18;
inline constexpr u64 rebuild_cost_per_batch = 60;
inline constexpr u64 patch_cost_per_escape = 30;
inline constexpr u64 patch_cost_per_search = 220; // for the partners of an escaped sim
inline constexpr u64 patch_cost_per_collider = 100;
inline constexpr u64 patch_cost_per_batch = 100;

/// Slots. If more than one in this many has escaped, a rebuild is cheaper whatever the history.
inline constexpr u32 slots_per_escape = 20;

/// Slices, impacts and sims. The counts of `PairListStatus` stop here, so that they and their products cannot overflow.
inline constexpr u32 most_list_age = 1U << 20U;
inline constexpr u32 most_list_impacts = 1U << 30U;
inline constexpr u32 most_disorder = 1U << 30U;

/// Slices in which an awake sim is taken to drift out of its place in the sorted order. A world of fewer sims than this
/// never drifts.
inline constexpr u32 slices_to_disorder = 64;

/// Quarters of the sims that must be out of place before sorting them pays.
inline constexpr u32 quarters_to_sort = 3;

/// Slots. If more than one in this many is vacant, the sims are sorted too, which closes the gaps.
inline constexpr u32 slots_per_vacancy = 2;

/// A static set is sorted into a grid again once one in this many of its colliders has been edited.
inline constexpr u32 colliders_per_edit = 4;

/// Sims that can search for their colliders in the time that one collider searches for its sims: for walls, where the
/// sims search in bulk, and for sensors. Up to `few_colliders` more always do their own searching.
inline constexpr u32 sims_per_wall_search = 16;
inline constexpr u32 sims_per_sensor_search = 4;
inline constexpr u32 few_colliders = 6;

/// Strips and sims in a block, at least. Thin blocks make the solver less stable, and small ones waste lanes.
inline constexpr u32 least_block_strips = 8;
inline constexpr u32 least_block_sims = 768;
inline constexpr u32 least_last_block_sims = least_block_sims / 2;

/// Pairs that find no colour each take a batch of their own, so their number is bounded: this many, plus one for every
/// `sims_per_block_overflow` sims of a block, or `tail_overflow_per_slot` for each slot in the tail, where a big circle
/// has many partners.
inline constexpr u32 overflow_pairs = 1024;
inline constexpr u32 sims_per_block_overflow = 2;
inline constexpr u32 tail_overflow_per_slot = 2;

/// Batches with an empty lane that a patch tries before it starts a new one.
inline constexpr u32 patch_window = 12;

// Coasting

/// Seconds, and slices. A small world measures its gaps again after this long, which bounds what rounding can add up
/// to.
template <Scalar T> inline constexpr T longest_coast = T(0.5);
inline constexpr u32 most_coast_slices = 32;

/// Slices that must be clear for a world to start coasting.
template <Scalar T> inline constexpr T least_coast_slices = T(2);

/// Colliders times groups of sims. With more, measuring every gap costs more than coasting saves.
inline constexpr u32 most_coast_wall_tests = 96;

// The broadphase

/// Discs. Up to this many are one flat run, which is quicker to scan than to sort. A world of no more sims also counts
/// as small for its pair lists, since rebuilding them is that cheap.
inline constexpr u32 flat_grid_size = 32;

/// Bodies that stay in a processor's cache from step to step. Larger worlds prefetch, and keep their sims sorted.
inline constexpr u32 cached_bodies = 50000;

/// Layers in a grid, and the discs that must be left over to be worth another. Each layer adds to every search.
inline constexpr u32 most_grid_layers = 4;
inline constexpr u32 least_layer_discs = 128;

/// Discs deep. A segment stays out of the grid if the discs round a whole set of its length would lie this deep.
template <Scalar T> inline constexpr T most_disc_cover = T(4);

/// Discs that can be sorted into a layer in the time that it takes to plant one in the forest.
inline constexpr u32 sorted_discs_per_planted = 32;

/// Discs that the spacing of a grid is measured round.
inline constexpr u32 spacing_samples = 32;

/// A layer that would take fewer than one in this many of the discs is not built.
inline constexpr u32 discs_per_layer_disc = 8;

/// Discs in one cell at which a tree does better.
inline constexpr u32 crowded_cell = 64;

/// Radii of the largest disc. A strip is a little thicker than that disc, so rounding cannot hide a neighbour.
template <Scalar T> inline constexpr T strip_thickness = T(2.002);

/// Ratios. A layer takes radii up to the first times the seventh octile, and up to the second times the median, so that
/// a few giants do not coarsen it.
template <Scalar T> inline constexpr T layer_radius_over_octile = T(1.2);
template <Scalar T> inline constexpr T layer_radius_over_median = T(4);

/// A sparse layer has a square for each disc and `spare_squares` more. A long, thin one has at most one for every
/// `discs_per_edge_square` along its edges. Both keep the table in proportion to the discs.
inline constexpr u32 spare_squares = 64;
template <Scalar T> inline constexpr T discs_per_edge_square = T(4);

/// Width over height from which strips run along y. Many short strips make more blocks for threads to share.
template <Scalar T> inline constexpr T upright_aspect = T(1.5);

/// Radii of the query. One that travels farther along both axes is poorly bounded by its box.
template <Scalar T> inline constexpr T slanted_travel = T(4);

/// Margins for rounding in a search along a slanted query: a ratio for boxes, and a share of the thickness for strips.
template <Scalar T> inline constexpr T slanted_box_margin = T(1.001);
template <Scalar T> inline constexpr T slanted_strip_margin = T(0.01);

/// Boxes that wait in the forest's flat list before they become a tree: three tests of eight.
inline constexpr u32 most_waiting_boxes = 24;

/// Between steps, one in this many of the sims may wait there, since the next step takes most of them out again.
inline constexpr u32 items_per_waiting_box = 64;

/// Ratio. A new tree absorbs the trees that are up to this many times its size, which keeps their number logarithmic.
inline constexpr u32 tree_merge_ratio = 4;

/// Edges in a leaf of a filled chain's tree. More make the tree smaller, and a box is then one leaf.
inline constexpr u32 most_leaf_edges = 8;

// Queries

/// Cosine. Touches of one chain whose normals are over 60 degrees apart are the separate sides of a corner.
template <Scalar T> inline constexpr T corner_cosine = T(0.499);

/// Share of a cast. Its first stretch is at least this long, so about twenty doublings reach the end.
template <Scalar T> inline constexpr T least_cast_stretch = T(1e-6);

/// Share of its thickness by which the search for `overlap_box` is widened, to cover rounding.
template <Scalar T> inline constexpr T box_query_margin = T(0.001);

/// Ratio by which `nearest` widens an empty search.
template <Scalar T> inline constexpr T nearest_growth = T(3);

/// Seconds. `predict` flies in slices like the last one, or at 60 Hz if that was so short that it would take too many.
template <Scalar T> inline constexpr T least_predict_slice = T(0.001);
template <Scalar T> inline constexpr T default_predict_slice = T(1) / 60;

/// Radii. `predict` copies what lies this far beyond the ball's reach, so that it need not search in every slice.
template <Scalar T> inline constexpr T predict_lookaround = T(8);

} // namespace carom::detail::tuning
