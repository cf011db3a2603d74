// Finds the pairs of a sensor and another body in which something has changed, and sweeps each.
#pragma once

#include <carom/detail/step/events/sweep.hpp>
#include <carom/detail/step/passes.hpp>

namespace carom::detail::inline CAROM_ABI {

/// True if a body moved in this slice, or was added or edited before it. An overlap of two unchanged bodies stays as it
/// is.
template <Scalar T> CAROM_INLINE bool has_changed(const State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    if (state.registry.is_on(edited_list, body)) return true;
    if (entry.storage == StorageKind::line) return state.geometry.colliders[state.first_collider(entry)].wall.moves();
    if (entry.storage != StorageKind::sim) return false;
    const BodySim<T>& sim = state.sims[entry.where];
    return sim.segment > 0 || sim.velocity != Vec2<T>{} || sim.acceleration != Vec2<T>{};
}

template <Scalar T> class SensorSearch {
public:
    SensorSearch(T dt, const State<T>& state, const SimGroups& awake, const PathLog<T>* paths,
                 OverlapSweeper<T>& sweeper, Buffer<u32>& nearby_sensors)
        : dt_(dt), state_(state), awake_(awake), paths_(paths), sweeper_(sweeper), nearby_sensors_(nearby_sensors),
          visits_left_(std::int64_t{greater(state.settings.max_pairs, Settings<T>{}.max_pairs)} *
                       tuning::sensor_visits_per_pair) {}

    /// Fills the sweeper's spans.
    void run() {
        sweeper_.spans.clear();
        for (const u32 body : state_.registry.lists[edited_list]) from_changed_geometry(body);
        for (const u32 body : state_.registry.lists[driven_list])
            if (!state_.registry.is_on(edited_list, body)) from_changed_geometry(body);
        if (!geometry_changed_ && !any_sim_changed()) return;
        for (const u32 body : state_.registry.lists[sensing_list]) from_sensing_sim(body);
        from_sensor_colliders();
        cut_short_ = !has_room();
        if (cut_short_) from_open_overlaps();
    }

    /// True if `run` ran into `max_pairs`, and so may have missed new overlaps.
    [[nodiscard]] bool was_cut_short() const { return cut_short_; }

private:
    [[nodiscard]] bool has_room() const {
        return visits_left_ > 0 && sweeper_.spans.size() <= state_.settings.max_pairs;
    }
    [[nodiscard]] bool changed(Part part) const { return has_changed(state_, body_of(state_, part)); }
    void sweep(Part sensor, Part other) const { sweeper_.sweep(state_, paths_, sensor, other, dt_); }

    [[nodiscard]] bool any_sim_changed() const {
        for (const u32 group : awake_)
            for (const u32 lane : EachBit{state_.sims.awake_lanes[group]})
                if (changed({group * width + lane, PartKind::sim})) return true;
        return false;
    }

    template <class Visit>
    void each_part_in(const SpatialIndex<T>& set, const Capsule<T>& region, FilterBits wanted, const Visit& visit) {
        if (set.size == 0 || !has_room()) return;
        const PartKind kind = &set == &state_.sim_proxies ? PartKind::sim : PartKind::collider;
        set.search(
            QueryVolume<T>(kind == PartKind::sim ? region.widened(state_.pair_status.query_margin) : region, wanted),
            [&](u32 index) {
                --visits_left_;
                visit(Part{index, kind});
                return has_room();
            });
    }

    // An infinite line is cut to the part that can meet the set that is to be searched.
    [[nodiscard]] Capsule<T> region_of_collider(u32 collider, const SpatialIndex<T>& among) const {
        const Box<T> world = Box<T>{{}, {}}.widened(Limits<T>::range);
        return state_.geometry.colliders[collider].wall.swept(dt_, world.holds(among.bounds) ? among.bounds : world);
    }

    // A line or a static circle that changed: against the other colliders, and against the sims that did not change.
    void from_changed_geometry(u32 body) {
        const Entry<T>& entry = state_.registry[body];
        if (entry.storage == StorageKind::sim || !state_.active(entry) || !has_changed(state_, body)) return;
        geometry_changed_ = true;
        const FilterBits sensed = solid_and_sensor_bits(entry.filter.sensed());
        state_.each_collider(entry, [&](u32 collider) {
            const Part self{collider, PartKind::collider};
            const auto sense_if_unchanged = [&](Part other) {
                if (!changed(other)) sweep(self, other);
            };
            each_part_in(state_.sensor_colliders, region_of_collider(collider, state_.sensor_colliders),
                         solid_and_sensor_bits(entry.filter.mask), [&](Part other) {
                             sweep(other, self);
                             sense_if_unchanged(other);
                         });
            if (sensed == 0) return;
            for (const SpatialIndex<T>* set : {&state_.solid_colliders, &state_.sim_proxies})
                each_part_in(*set, region_of_collider(collider, *set), sensed, sense_if_unchanged);
        });
    }

    void from_sensing_sim(u32 body) {
        const Entry<T>& entry = state_.registry[body];
        const Part self{entry.where, PartKind::sim};
        const bool self_changed = changed(self);
        const auto visit = [&](Part other) {
            if (self_changed || changed(other)) sweep(self, other);
        };
        const Capsule<T> region = state_.sim_region(entry.where);
        const FilterBits sensed = solid_and_sensor_bits(entry.filter.sensed());
        each_part_in(state_.sim_proxies, region, sensed, visit);
        if (!self_changed && !geometry_changed_) return;
        each_part_in(state_.solid_colliders, region, sensed, visit);
        each_part_in(state_.sensor_colliders, region, sensed, visit);
    }

    // The colliders that sense, against the sims that changed. Whichever side has fewer does the searching.
    void from_sensor_colliders() {
        if (state_.list_colliders_among_sims(state_.sensor_colliders,
                                             state_.sims.awake / tuning::sims_per_sensor_search, nearby_sensors_)) {
            for (const u32 collider : nearby_sensors_)
                each_part_in(state_.sim_proxies, region_of_collider(collider, state_.sim_proxies),
                             solid_and_sensor_bits(state_.collider_filter(collider).sensed()), [&](Part other) {
                                 if (changed(other)) sweep({collider, PartKind::collider}, other);
                             });
            return;
        }
        each_awake(state_.sims, awake_, [&](u32 slot) {
            const Part self{slot, PartKind::sim};
            if (!changed(self)) return;
            each_part_in(state_.sensor_colliders, state_.sim_region(slot),
                         solid_and_sensor_bits(state_.sim_filter(slot).mask),
                         [&](Part sensor) { sweep(sensor, self); });
        });
    }

    // An open overlap that a search has missed would seem to have ended, so after one that was cut short they are all
    // swept.
    void from_open_overlaps() const {
        const auto each_part_of = [&](u32 body, FunctionRef<void(Part)> visit) {
            const Entry<T>& entry = state_.registry[body];
            if (entry.storage == StorageKind::sim) {
                visit({entry.where, PartKind::sim});
            } else if (state_.active(entry)) {
                state_.each_collider(entry, [&](u32 collider) { visit({collider, PartKind::collider}); });
            }
        };
        for (const u64 pair : state_.overlaps)
            if (has_changed(state_, first_of(pair)) || has_changed(state_, second_of(pair)))
                each_part_of(first_of(pair), [&](Part sensor) {
                    each_part_of(second_of(pair), [&](Part other) { sweep(sensor, other); });
                });
    }

    T dt_;
    const State<T>& state_;
    const SimGroups& awake_;
    const PathLog<T>* paths_;
    OverlapSweeper<T>& sweeper_;
    Buffer<u32>& nearby_sensors_;
    std::int64_t visits_left_;
    bool geometry_changed_ = false;
    bool cut_short_ = false;
};

} // namespace carom::detail::inline CAROM_ABI
