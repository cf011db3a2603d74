// With sleep off, a world that has come to rest would go on solving the same contacts to the same end. Once a step has
// moved no sim by more than rounding, the next are skipped until the game acts.
#pragma once

#include <carom/detail/query/rest.hpp>
#include <carom/detail/step/motion/coast.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_NOINLINE bool has_nothing_moved(const BodySims<T>& sims) {
    for (u32 group = 0; group < sims.groups(); ++group) {
        const u32 first = group * width;
        const WideVec<T> start{Wide<T>::load(&sims.start_x[first]), Wide<T>::load(&sims.start_y[first])};
        const Wide<T> turn = Wide<T>::load(&sims.angles[first]) - Wide<T>::load(&sims.start_angles[first]);
        const ShapeLanes<T> shape = SimLanes<T>(sims, group).shape();
        const Wide<T> change = taxicab(shape.position - start) + magnitude(turn) * shape.radius;
        if (((change > shape.radius * tuning::standstill_distance<T>).bits() & sims.awake_lanes[group]) != 0)
            return false;
    }
    return true;
}

template <Scalar T> CAROM_INLINE bool stands_still(const State<T>& state) {
    return state.has_contact_dv && !state.settings.sleep && state.undisturbed_checks >= tuning::calm_checks &&
           !state.has_steering && is_left_alone(state) && has_nothing_moved(state.sims) && is_at_rest(state);
}

} // namespace carom::detail::inline CAROM_ABI
