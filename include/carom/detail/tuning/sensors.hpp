// The short cuts of the sensor phase. They decide which pairs are swept, and change no event.
#pragma once

#include <carom/detail/math/scalar.hpp>

namespace carom::detail::tuning {

/// Share of the coordinates and lengths in a pair. A sweep is skipped only if its answer is sure by this much, which
/// covers the rounding in both the sweep and the test that stands in for it.
template <Scalar T> inline constexpr T screen_rounding = 32 * Limits<T>::epsilon;

/// Open overlaps of a sensor that one pass goes through in the time of a binary search for one of them.
inline constexpr u32 overlaps_per_look_up = 16;

/// Sims for each open overlap. With no more than this, the paths of all the sims are bounded once, in a table, since
/// each would otherwise be bounded again for every sensor that it is in.
inline constexpr u32 most_sims_per_overlap_for_table = 2;

/// Open overlaps. A sensor with this many searches for its own sims, even where the sims search for the other sensors.
inline constexpr u32 crowded_sensor_overlaps = 32;

/// Pairs that wait to be swept while their bodies are fetched. They must all still be in the cache at the end.
inline constexpr u32 most_waiting_sweeps = 64;

} // namespace carom::detail::tuning
