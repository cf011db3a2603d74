// Finds the pairs of a sensor and another body in which something has changed, and sweeps those that may have
// begun or ceased to overlap.
#pragma once

#include <carom/detail/step/events/held.hpp>
#include <carom/detail/step/events/screen.hpp>
#include <carom/detail/step/events/sweep.hpp>
#include <carom/detail/step/passes.hpp>

namespace carom::detail::inline CAROM_ABI {

/// True if a body moved in this slice, or was added or edited before it. An overlap of two unchanged bodies stays as it
/// is.
template <Scalar T> CAROM_NOINLINE bool has_changed(const State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    if (state.registry.is_on(edited_list, body)) return true;
    if (entry.storage == StorageKind::line) return state.geometry.colliders[state.first_collider(entry)].wall.moves();
    if (entry.storage != StorageKind::sim) return false;
    const BodySim<T>& sim = state.sims[entry.where];
    return sim.segment > 0 || sim.velocity != Vec2<T>{} || sim.acceleration != Vec2<T>{};
}

/// The sims that one search is for.
enum class Among : u8 { all, changed, unchanged };

/// One part of a sensor, and a sim that its search has found.
struct SensedSim {
    Part sensor;
    u32 slot;
    Among among;
};

/// What the search finds, and its working memory.
template <Scalar T> struct SensorFindings {
    OverlapSweeper<T> sweeper;
    HeldOverlaps held;
    Buffer<u32> nearby_sensors;   // colliders
    PairTable<bool> done_sensors; // by collider: it has searched for the sims that changed
    Buffer<u32> sim_slots;        // the sims that one sensor may overlap
    Buffer<typename PathBounds<T>::Record> path_table;
    Screened screened;
    Buffer<SensedSim> waiting;  // to be swept, once their bodies have been fetched
    bool was_reordered = false; // some pairs were swept out of the order in which a plain search finds them

    /// What counts toward `max_pairs`.
    [[nodiscard]] u64 size() const { return u64{sweeper.spans.size()} + held.count(); }
    [[nodiscard]] bool took_short_cuts() const { return was_reordered || held.count() > 0; }
};

template <Scalar T> class SensorSearch {
public:
    /// Without `short_cuts` it holds no overlap, and sweeps every pair that it finds, in the order of finding.
    SensorSearch(T dt, const State<T>& state, const SimGroups& awake, const PathLog<T>* paths, PathBounds<T>& bounds,
                 SensorFindings<T>& found, bool short_cuts)
        : dt_(dt), state_(state), awake_(awake), paths_(paths), bounds_(bounds), found_(found),
          visits_left_(std::int64_t{greater(state.settings.max_pairs, Settings<T>{}.max_pairs)} *
                       tuning::sensor_visits_per_pair),
          takes_short_cuts_(short_cuts) {}

    /// Fills the sweeper's spans, and the held overlaps. Returns false if it ran into `max_pairs`, and so may have
    /// missed new overlaps.
    bool run() {
        found_.sweeper.spans.clear();
        found_.held.begin_slice(state_.overlaps.size());
        found_.done_sensors.clear();
        found_.waiting.clear();
        found_.was_reordered = false;
        for (const u32 body : state_.registry.lists[edited_list]) from_changed_geometry(body);
        for (const u32 body : state_.registry.lists[driven_list])
            if (!state_.registry.is_on(edited_list, body)) from_changed_geometry(body);
        if (!geometry_changed_ && !any_sim_changed()) return true;
        const Buffer<u32>& sensing = state_.registry.lists[sensing_list];
        for (u32 nth = 0; nth < sensing.size(); ++nth) {
            fetch_beyond(sensing, nth);
            from_sensing_sim(sensing[nth]);
        }
        from_sensor_colliders();
        sweep_waiting();
        if (has_room()) return true;
        from_open_overlaps();
        return false;
    }

private:
    [[nodiscard]] bool has_room() const { return visits_left_ > 0 && found_.size() <= state_.settings.max_pairs; }
    [[nodiscard]] bool changed(Part part) const { return has_changed(state_, body_of(state_, part)); }
    void sweep(Part sensor, Part other) const { found_.sweeper.sweep(state_, paths_, sensor, other, dt_); }

    [[nodiscard]] bool any_sim_changed() const {
        for (const u32 group : awake_)
            for (const u32 lane : EachBit{state_.sims.awake_lanes[group]})
                if (changed({group * width + lane, PartKind::sim})) return true;
        bool any_sleeper = false;
        each_edited_sleeper([&](u32) { any_sleeper = true; });
        return any_sleeper;
    }

    // An edit wakes its sim, but a dropped enter counts as one and does not.
    void each_edited_sleeper(FunctionRef<void(u32)> visit) const {
        if (state_.sims.asleep == 0) return;
        for (const u32 body : state_.registry.lists[edited_list]) {
            const Entry<T>& entry = state_.registry[body];
            if (entry.storage == StorageKind::sim && !state_.sims.is_awake(entry.where)) visit(entry.where);
        }
    }

    template <class Visit>
    void each_collider_in(const SpatialIndex<T>& set, const Capsule<T>& region, FilterBits wanted, const Visit& visit) {
        if (set.size == 0 || !has_room()) return;
        set.search(QueryVolume<T>(region, wanted), [&](u32 collider) {
            --visits_left_;
            visit(Part{collider, PartKind::collider});
            return has_room();
        });
    }

    CAROM_INLINE void sweep_if_wanted(const SensedSim& pair) const {
        const Part other{pair.slot, PartKind::sim};
        if (pair.among == Among::all || changed(other) == (pair.among == Among::changed)) sweep(pair.sensor, other);
    }

    // The other body is seldom in the cache, and the next searches need not wait for it.
    CAROM_INLINE void sweep_soon(const SensedSim& pair) {
        const Entry<T>& other = state_.registry[state_.sims.bodies[pair.slot]];
        CAROM_PREFETCH(&other.filter);
        CAROM_PREFETCH(&other.lists);
        found_.waiting.push_back(pair);
        found_.was_reordered = true;
        if (found_.waiting.size() == tuning::most_waiting_sweeps) sweep_waiting();
    }

    // The segments of a chain keep their order, which decides the point of an enter into two at once.
    CAROM_NOINLINE void sweep_now(const SensedSim& pair) {
        sweep_waiting();
        sweep_if_wanted(pair);
    }

    CAROM_NOINLINE void sweep_waiting() {
        for (const SensedSim& pair : found_.waiting) sweep_if_wanted(pair);
        found_.waiting.clear();
    }

    // One part of a sensor against the sims in `region`.
    CAROM_NOINLINE void sense_sims(Part self, const Capsule<T>& region, const SensorReach<T>& reach, Among among) {
        if (!has_room()) return;
        const u32 body = body_of(state_, self);
        const CollisionFilter& filter = state_.registry[body].filter;
        Buffer<u32>& sim_slots = found_.sim_slots;
        state_.sim_proxies.collect(
            QueryVolume<T>(region.widened(state_.pair_status.query_margin), solid_and_sensor_bits(filter.sensed())),
            sim_slots);
        if (sim_slots.empty()) return;
        // Close to the limits, the sims are taken one by one until there is no room.
        if (!takes_short_cuts_ || sim_slots.size() >= visits_left_ ||
            found_.size() + sim_slots.size() > state_.settings.max_pairs) {
            for (u32 position = 0; position < sim_slots.size() && has_room(); ++position, --visits_left_)
                sweep_now({self, sim_slots[position], among});
            return;
        }
        visits_left_ -= sim_slots.size();
        pad_slots(sim_slots);
        screen_sims(reach, bounds_, sim_slots, found_.screened);
        for (const u32 position : found_.screened.near_outline) sweep_soon({self, sim_slots[position], among});
        sense_deep_sims(self, body, among);
    }

    // Holds the open overlaps with the sims that the screen found deep inside, and sweeps the others.
    CAROM_INLINE void sense_deep_sims(Part self, u32 body, Among among) {
        Buffer<u32>& others = found_.screened.deep_inside;
        for (u32& each : others) each = state_.sims.bodies[found_.sim_slots[each]]; // from here on, they are bodies
        const CollisionFilter& filter = state_.registry[body].filter;
        const auto is_sensed = [&](u32 other) {
            return other != body && senses(filter, state_.registry[other].filter);
        };
        if (has_new_filters(state_)) others.keep_if(is_sensed);
        // One alone is not worth the search for the overlaps. It is often the sensor itself.
        if (others.size() > 1) found_.held.hold_bodies(state_, OverlapRun::of(state_, body), others);
        for (const u32 other : others)
            if (is_sensed(other)) sweep_now({self, state_.registry[other].where, among});
    }

    void sense_sims(u32 collider, Among among) {
        if (state_.sim_proxies.size == 0) return;
        const Capsule<T> region = region_of_collider(collider, state_.sim_proxies);
        sense_sims({collider, PartKind::collider}, region,
                   SensorReach<T>::of_wall(state_.geometry.colliders[collider].wall, region, dt_), among);
    }

    // All that a sim has swept. After an impact its proxy is as good a bound as any.
    [[nodiscard]] Capsule<T> region_of_sim(u32 slot) const {
        const BodySim<T>& sim = state_.sims[slot];
        if (sim.clock > 0) return state_.sim_region(slot);
        const Capsule<T> path = sim.trajectory().swept(sim.radius, dt_);
        return path.widened(mul(twice(tuning::sensor_chord_error<T>), sim.radius) +
                            mul(tuning::screen_rounding<T>, taxicab(path.a) + taxicab(path.b) + path.radius));
    }

    // An infinite line is cut to the part that can meet the set that is to be searched.
    [[nodiscard]] Capsule<T> region_of_collider(u32 collider, const SpatialIndex<T>& among) const {
        const Box<T> world = Box<T>{{}, {}}.widened(Limits<T>::range);
        return state_.geometry.colliders[collider].wall.swept(dt_, world.holds(among.bounds) ? among.bounds : world);
    }

    // A body of one collider may search for the sims that changed before its turn. A chain may not: see `sweep_now`.
    [[nodiscard]] bool may_search_early(const Entry<T>& entry) const {
        const u32 collider = state_.first_collider(entry);
        return takes_short_cuts_ && state_.sensor_colliders.has(collider) &&
               state_.geometry.colliders[collider].next == none;
    }
    [[nodiscard]] bool is_done(u32 collider) const { return found_.done_sensors.find(collider) != nullptr; }
    void note_done(u32 collider) {
        found_.done_sensors.add(collider, true);
        found_.was_reordered = true;
    }

    // A line or a static circle that changed: against the other colliders, and against the sims that did not change.
    // If it may, it takes the other sims in the same search.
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
            each_collider_in(state_.sensor_colliders, region_of_collider(collider, state_.sensor_colliders),
                             solid_and_sensor_bits(entry.filter.mask), [&](Part other) {
                                 sweep(other, self);
                                 sense_if_unchanged(other);
                             });
            if (sensed == 0) return;
            each_collider_in(state_.solid_colliders, region_of_collider(collider, state_.solid_colliders), sensed,
                             sense_if_unchanged);
            sense_sims(collider, may_search_early(entry) ? Among::all : Among::unchanged);
            if (may_search_early(entry)) note_done(collider);
        });
    }

    // A search is a chain of loads that each wait for the last, so those of the next few searches are begun early.
    CAROM_INLINE void fetch_beyond(const Buffer<u32>& sensing, u32 nth) const {
        const auto entry = [&](u32 ahead) -> const Entry<T>& {
            return state_.registry[sensing[lesser(nth + ahead, sensing.size() - 1)]];
        };
        CAROM_PREFETCH(&entry(4));
        CAROM_PREFETCH(&state_.sims[entry(3).where]);
        state_.sim_proxies.grid.fetch_cells(state_.sims[entry(2).where].position);
        state_.sim_proxies.grid.fetch_discs(state_.sims[entry(1).where].position);
    }

    void from_sensing_sim(u32 body) {
        const Entry<T>& entry = state_.registry[body];
        const Part self{entry.where, PartKind::sim};
        const bool self_changed = changed(self);
        const auto visit = [&](Part other) {
            if (self_changed || changed(other)) sweep(self, other);
        };
        const Capsule<T> region = region_of_sim(entry.where);
        sense_sims(self, region, SensorReach<T>::of_circle(state_.sims[entry.where].radius, region),
                   self_changed ? Among::all : Among::changed);
        if (!self_changed && !geometry_changed_) return;
        const FilterBits sensed = solid_and_sensor_bits(entry.filter.sensed());
        each_collider_in(state_.solid_colliders, region, sensed, visit);
        each_collider_in(state_.sensor_colliders, region, sensed, visit);
    }

    // The colliders that sense, against the sims that changed. Whichever side has fewer does the searching.
    void from_sensor_colliders() {
        if (state_.list_colliders_among_sims(
                state_.sensor_colliders, state_.sims.awake / tuning::sims_per_sensor_search, found_.nearby_sensors)) {
            for (const u32 collider : found_.nearby_sensors)
                if (!is_done(collider)) sense_sims(collider, Among::changed);
            return;
        }
        from_crowded_sensors();
        const auto search_from = [&](u32 slot) {
            const Part self{slot, PartKind::sim};
            if (!changed(self)) return;
            each_collider_in(state_.sensor_colliders, region_of_sim(slot),
                             solid_and_sensor_bits(state_.sim_filter(slot).mask), [&](Part sensor) {
                                 if (!is_done(sensor.index)) sweep(sensor, self);
                             });
        };
        each_awake(state_.sims, awake_, search_from);
        each_edited_sleeper(search_from);
    }

    // A circle or a capsule that holds many sims does its own searching in any case, unless most sims are asleep.
    void from_crowded_sensors() {
        if (state_.sims.awake < state_.sims.asleep) return;
        const Buffer<u64>& overlaps = state_.overlaps;
        for (u32 first = 0; first + tuning::crowded_sensor_overlaps <= overlaps.size(); ++first) {
            const u32 body = first_of(overlaps[first]);
            if (first_of(overlaps[first + tuning::crowded_sensor_overlaps - 1]) != body) continue;
            first = OverlapRun::of(state_, body).end - 1;
            const u32 collider = state_.first_collider(state_.registry[body]);
            if (!may_search_early(state_.registry[body]) || is_done(collider)) continue;
            sense_sims(collider, Among::changed);
            note_done(collider);
        }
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
    PathBounds<T>& bounds_;
    SensorFindings<T>& found_;
    std::int64_t visits_left_;
    bool takes_short_cuts_;
    bool geometry_changed_ = false;
};

} // namespace carom::detail::inline CAROM_ABI
