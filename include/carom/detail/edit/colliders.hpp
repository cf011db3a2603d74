// Keeping the colliders' proxies, their bounds in the broadphase, up to date.
#pragma once

#include <carom/detail/edit/waking.hpp>
#include <carom/detail/store/read.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T>
void put_proxy(SpatialIndex<T>& index, u32 collider, const Wall<T>& wall, T time, FilterBits filter_bits) {
    const Disc<T> disc = wall.infinite() ? Disc<T>{wall.capsule.origin, Limits<T>::huge} : wall.swept(time, {}).disc();
    index.put(collider, disc, wall.swept_box(time), filter_bits, wall.swept_slab(time));
}

/// Makes a collider's proxy hold all that it sweeps in the next `time` seconds. Call `settle_collider_proxies` after
/// any number of these.
template <Scalar T> void update_collider_proxy(State<T>& state, u32 index, T time) {
    const Collider<T>& collider = state.geometry.colliders[index];
    const CollisionFilter& filter = state.collider_filter(index);
    const auto update = [&](SpatialIndex<T>& set, bool belongs) {
        if (belongs && collider.is(collider_active)) {
            put_proxy(set, index, collider.wall, time, filter.bits());
        } else {
            set.remove(index);
        }
    };
    update(state.solid_colliders, !filter.sensor);
    update(state.sensor_colliders, filter.sensor || filter.sense_mask != 0);
    state.geometry.marks.add(index, mark_moved);
    disturb_sims_near(state, index, time);
}

template <Scalar T> void settle_collider_proxies(State<T>& state) {
    state.solid_colliders.settle();
    state.sensor_colliders.settle();
}

template <Scalar T> void remove_colliders(State<T>& state, const Entry<T>& entry) {
    state.each_collider(entry, [&](u32 collider) {
        disturb_sims_near(state, collider, T(0));
        state.solid_colliders.remove(collider);
        state.sensor_colliders.remove(collider);
        state.geometry.remove_collider(collider);
    });
    settle_collider_proxies(state);
}

/// After a sim was added, teleported, resized or refiltered.
template <Scalar T> void update_sim_proxy(State<T>& state, u32 slot) {
    const Disc<T> disc = state.sims[slot].disc();
    state.sim_proxies.put(slot, disc, disc.box(), state.sim_filter(slot).bits());
    state.sim_proxies.settle_for_now();
    state.sims.fat_bounds.radius[slot] = no_fat_bounds<T>;
    state.pair_status.has_edited_sims = true;
    state.registry.add_to(edited_list, state.sims.bodies[slot]);
    if (state.features.filled_chains > 0) state.registry.add_to(buried_list, state.sims.bodies[slot]);
}

} // namespace carom::detail::inline CAROM_ABI
