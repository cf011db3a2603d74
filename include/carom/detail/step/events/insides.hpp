// The inside of a filled chain, for sensors.
//
// A centre gets in or out only while its circle overlaps an edge, and those spans are swept as for any chain. So
// between two of them a circle is either wholly inside or wholly outside, and one look tells which. A pair that starts
// the slice inside needs a first span to go on from, and is given one that ends before the slice. If
// it is open and touches no edge, it is held instead.
#pragma once

#include <carom/detail/step/events/outline_lanes.hpp>
#include <carom/detail/step/events/sensor_search.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> bool is_filled(const State<T>& state, u32 body) {
    return state.registry[body].storage == StorageKind::line && state.line_of(body).body.filled;
}

/// The one part of an active circle, or the inside of an active filled chain.
template <Scalar T> Part whole_of(const State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    if (entry.storage == StorageKind::sim) return {entry.where, PartKind::sim};
    return {state.first_collider(entry), entry.storage == StorageKind::line ? PartKind::inside : PartKind::collider};
}

/// True if a pair of bodies is a filled chain and a circle, and both are active.
template <Scalar T> bool has_inside(const State<T>& state, u64 pair) {
    const Entry<T>& first = state.registry[first_of(pair)];
    const Entry<T>& second = state.registry[second_of(pair)];
    return (first.storage == StorageKind::line) != (second.storage == StorageKind::line) &&
           (is_filled(state, first_of(pair)) || is_filled(state, second_of(pair))) && state.active(first) &&
           state.active(second);
}

struct InsideWorkspace {
    Buffer<u8> needs_sweep; // by open overlap
    Buffer<u32> sim_slots;  // by body, or `none`; empty unless there are more overlaps than bodies
    Buffer<u32> bodies, overlaps;
};

template <Scalar T> CAROM_INLINE u32 slot_of(const Entry<T>& entry) {
    return entry.storage == StorageKind::sim ? entry.where : none;
}

/// Marks the open overlaps of filled chains that cannot be held: those that touch an edge, and those that the filters
/// have ended.
template <Scalar T>
void mark_unsure_insides(const State<T>& state, const Buffer<OverlapSpan<T>>& spans, InsideWorkspace& work) {
    work.needs_sweep.assign(state.overlaps.size(), 0);
    for (const OverlapSpan<T>* span = spans.begin(); span != spans.end();) {
        const u32 sensor = first_of(span->pair);
        work.bodies.clear();
        for (; span != spans.end() && first_of(span->pair) == sensor; ++span)
            work.bodies.push_back(second_of(span->pair));
        if (!is_filled(state, sensor)) continue;
        OverlapRun::of(state, sensor).find(state, work.bodies, work.overlaps);
        for (const u32 overlap : work.overlaps)
            if (overlap != none) work.needs_sweep[overlap] = 1;
    }
    if (!has_new_filters(state)) return;
    for (u32 overlap = 0; overlap < state.overlaps.size(); ++overlap) {
        const u64 pair = state.overlaps[overlap];
        if (!senses(state.registry[first_of(pair)].filter, state.registry[second_of(pair)].filter))
            work.needs_sweep[overlap] = 1;
    }
}

/// Lists the unmarked overlaps of one filled chain with the sims that start the slice inside it.
template <Scalar T>
void list_sims_inside(const State<T>& state, PathBounds<T>& paths, OverlapRun run, const HeldOverlaps& held,
                      InsideWorkspace& work) {
    paths.prepare();
    // Where each body is looked up several times, it pays to have the slots side by side.
    if (work.sim_slots.empty() && state.overlaps.size() > state.registry.entries.size())
        for (const Entry<T>& entry : state.registry.entries) work.sim_slots.push_back(slot_of(entry));
    const OutlineLanes<T> outline(state, run.sensor);
    work.overlaps.resize(run.size());
    u32 count = 0;
    for (u32 first = run.begin; first < run.end; first += width) {
        u32 sim_slots[width];
        u32 lanes = first_lanes(run.end - first);
        CAROM_UNROLL
        for (u32 lane = 0; lane < width; ++lane) {
            const u32 other = second_of(state.overlaps[lesser(first + lane, run.end - 1)]);
            sim_slots[lane] = work.sim_slots.empty() ? slot_of(state.registry[other]) : work.sim_slots[other];
            if (sim_slots[lane] == none) [[unlikely]] {
                sim_slots[lane] = 0;
                lanes &= ~(1U << lane);
            }
        }
        lanes &= ~(set_lanes(work.needs_sweep, first) | held.lanes_from(first));
        if (lanes == 0) continue;
        const PathLanes<T> path = paths.of(sim_slots, width);
        lanes = outline.lanes_inside(path.start, path.stray, lanes);
        count += list_lanes(work.overlaps.data() + count, lanes, first);
    }
    work.overlaps.resize(count);
}

/// Holds the overlaps of filled chains with the sims that start the slice inside, and touch no edge.
template <Scalar T>
CAROM_NOINLINE void hold_insides(const State<T>& state, PathBounds<T>& paths, SensorFindings<T>& found,
                                 InsideWorkspace& work) {
    mark_unsure_insides(state, found.sweeper.spans, work);
    work.sim_slots.clear();
    const u32 end = state.overlaps.size();
    for (u32 overlap = found.held.next_unheld(0, end); overlap < end;) {
        const u32 sensor = first_of(state.overlaps[overlap]);
        const OverlapRun run{sensor, overlap, skip_below(state.overlaps, overlap, ordered_key(sensor, none))};
        if (run.size() > 1 && is_filled(state, sensor) && state.active(state.registry[sensor])) {
            list_sims_inside(state, paths, run, found.held, work);
            found.held.hold(work.overlaps);
        }
        overlap = found.held.next_unheld(run.end, end);
    }
}

/// Adds a span for each pair that has changed, starts the slice inside and is not held. Such a pair is either open or
/// newly edited. Returns false if it ran into `max_pairs`, and so may have missed new overlaps.
template <Scalar T>
CAROM_NOINLINE bool sweep_insides(const State<T>& state, const PathLog<T>* paths, SensorFindings<T>& found) {
    OverlapSweeper<T>& sweeper = found.sweeper;
    const HeldOverlaps& held = found.held;
    const u32 end = state.overlaps.size();
    for (u32 overlap = held.next_unheld(0, end); overlap < end; overlap = held.next_unheld(overlap + 1, end)) {
        const u64 pair = state.overlaps[overlap];
        if (has_inside(state, pair) && (has_changed(state, first_of(pair)) || has_changed(state, second_of(pair))))
            sweeper.sweep(state, paths, whole_of(state, first_of(pair)), whole_of(state, second_of(pair)), T(0));
    }

    for (const u32 body : state.registry.lists[edited_list]) {
        const Entry<T>& entry = state.registry[body];
        if (!state.active(entry) || (entry.storage == StorageKind::line && !is_filled(state, body))) continue;
        if (found.size() > state.settings.max_pairs) return false;
        const Part self = whole_of(state, body);
        const auto sweep_if_new = [&](Part other) {
            const u32 other_body = body_of(state, other);
            if (!state.is_overlap_open(ordered_key(body, other_body))) sweeper.sweep(state, paths, self, other, T(0));
            if (!state.is_overlap_open(ordered_key(other_body, body))) sweeper.sweep(state, paths, other, self, T(0));
        };
        const FilterBits wanted = solid_and_sensor_bits(entry.filter.mask);
        if (self.kind != PartKind::inside) {
            const Vec2<T> center = sweeper.center_at(state, paths, self, T(0));
            each_filled_near(state, {center, center, 0}, wanted,
                             [&](u32 chain) { sweep_if_new(whole_of(state, chain)); });
            continue;
        }
        // A circle that was edited too finds the chain itself.
        const auto sweep_if_unedited = [&](Part other) {
            if (!state.registry.is_on(edited_list, body_of(state, other))) sweep_if_new(other);
        };
        const Capsule<T> region = capsule_around(Outline<T>(state, body).bounds());
        state.each_sim_near(region, wanted, [&](u32 slot) { sweep_if_unedited({slot, PartKind::sim}); });
        for (const SpatialIndex<T>* set : {&state.solid_colliders, &state.sensor_colliders})
            set->each(region, wanted, [&](u32 index) {
                if (state.geometry.colliders[index].is(collider_round)) sweep_if_unedited({index, PartKind::collider});
            });
    }
    return true;
}

/// Lengthens the sorted spans over the times for which a circle is wholly inside a filled chain.
template <Scalar T>
CAROM_NOINLINE void bridge_insides(const State<T>& state, const PathLog<T>* paths, T dt, OverlapSweeper<T>& sweeper) {
    Buffer<OverlapSpan<T>>& spans = sweeper.spans;
    T until = OverlapSpan<T>::before_slice; // the latest end of the pair's spans so far
    for (u32 index = 0; index < spans.size(); ++index) {
        OverlapSpan<T>& span = spans[index];
        const bool is_last = index + 1 == spans.size() || spans[index + 1].pair != span.pair;
        const T next = is_last ? OverlapSpan<T>::after_slice : spans[index + 1].from;
        until = greater(until, span.to);
        if (until < next && has_inside(state, span.pair) &&
            (until < 0 || sweeper.is_inside(state, paths, whole_of(state, first_of(span.pair)),
                                            whole_of(state, second_of(span.pair)), half(until + lesser(next, dt)))))
            span.to = next;
        if (is_last) until = OverlapSpan<T>::before_slice;
    }
}

} // namespace carom::detail::inline CAROM_ABI
