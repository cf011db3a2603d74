// Chooses how roomy the fat bounds are, from a sample of the sims. Roomy bounds make the pair lists last, but make them
// longer.
#pragma once

#include <carom/detail/step/pairs/fat_bounds.hpp>

namespace carom::detail::inline CAROM_ABI {

/// What a rebuild chooses.
template <Scalar T> struct Margins {
    tuning::Fattening<T> fattening;
    T query_margin = 0;
};

/// For a fast world, in which the median sim has this radius and goes `travel` radii in a slice. The bounds should last
/// until many sims have been turned by impacts, as far as there is room for that: discs of radius R at a spacing s have
/// 2 pi R^2 / s^2 pairs each.
template <Scalar T> tuning::Fattening<T> fast_fattening(const State<T>& state, T radius, T travel) {
    const PairListStatus<T>& status = state.pair_status;
    const T sim_slices = mul(static_cast<T>(state.sims.awake), static_cast<T>(status.age));
    const T until_turned = mul(tuning::flight_impacts<T>, sim_slices) / (static_cast<T>(status.impacts) + 1);
    const T pairs = state.features.sims_may_meet() ? tuning::flight_pairs<T> : tuning::ignored_flight_pairs<T>;
    const T room = mul(status.spacing, root(pairs / full_turn<T>)) / radius - 1; // radii
    const T slices =
        lesser(lesser(until_turned, tuning::most_flight_slices<T>), room / (half(travel) + tuning::flight_skin<T>));
    if (!(slices >= tuning::least_flight_slices<T>)) return tuning::fast_world_fattening<T>;
    return {mul(tuning::flight_skin<T>, slices), slices, twice(mul(travel, slices)), true};
}

template <Scalar T> Margins<T> choose_margins(const State<T>& state, T dt) {
    const BodySims<T>& sims = state.sims;
    // A world that has been coasting will most likely do so again after this slice.
    if (sims.size() <= tuning::flat_grid_size)
        return {state.pair_status.coast.has_left_lists ? tuning::fast_world_fattening<T>
                                                       : tuning::small_world_fattening<T>};
    const Sample<T> radii(sims.size(),
                          [&](u32 slot) { return sims[slot].is(sim_vacant) ? Limits<T>::huge : sims[slot].radius; });
    const Sample<T> travel(sims.size(), [&](u32 slot) { // radii a slice
        return sims[slot].is(sim_vacant) ? Limits<T>::huge : mul(length(sims[slot].velocity), dt) / sims[slot].radius;
    });
    const T query_margin = mul(tuning::query_margin_share<T>, radii.lower_quartile());
    if (travel.median() > tuning::fast_world_travel<T>)
        return {fast_fattening(state, radii.median(), travel.median()), query_margin};
    tuning::Fattening<T> slow = tuning::slow_world_fattening<T>;
    slow.skin = clamp(mul(tuning::slow_skin_slices<T>, travel.top_octile()), tuning::least_slow_skin<T>, slow.skin);
    return {slow, query_margin};
}

/// `built` is that of the last rebuild.
template <Scalar T> tuning::Fattening<T> fattening_after_escape(const tuning::Fattening<T>& built) {
    if (built.is_for_flight && built.slices > 1) return built;
    tuning::Fattening<T> patch = tuning::patch_fattening<T>;
    patch.skin = greater(built.skin, patch.skin);
    return patch;
}

} // namespace carom::detail::inline CAROM_ABI
