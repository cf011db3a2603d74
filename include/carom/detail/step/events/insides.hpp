// The inside of a filled chain, for sensors.
//
// A centre gets in or out only while its circle overlaps an edge, and those spans are swept as for any chain. So
// between two of them a circle is either wholly inside or wholly outside, and one look tells which. A pair that starts
// the slice inside needs a first span to go on from, and is given one that ends before the slice.
#pragma once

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

/// Adds a span for each pair that has changed, and starts the slice inside. Such a pair is either open or newly edited.
/// Returns false if it ran into `max_pairs`, and so may have missed new overlaps.
template <Scalar T>
CAROM_NOINLINE bool sweep_insides(const State<T>& state, const PathLog<T>* paths, OverlapSweeper<T>& sweeper) {
    for (const u64 pair : state.overlaps)
        if (has_inside(state, pair) && (has_changed(state, first_of(pair)) || has_changed(state, second_of(pair))))
            sweeper.sweep(state, paths, whole_of(state, first_of(pair)), whole_of(state, second_of(pair)), T(0));

    for (const u32 body : state.registry.lists[edited_list]) {
        const Entry<T>& entry = state.registry[body];
        if (!state.active(entry) || (entry.storage == StorageKind::line && !is_filled(state, body))) continue;
        if (sweeper.spans.size() > state.settings.max_pairs) return false;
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
