// Compares the spans of this slice with the overlaps that were open, which gives the enters and the exits.
#pragma once

#include <carom/detail/step/sensors/search.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The transitions of one pair, given its spans in order. The spans of a chain's segments overlap, and are joined.
template <Scalar T> void add_transitions(const Slice<T>& slice, const Span<T>* span, const Span<T>* end, bool open) {
    Buffer<Transition<T>>& transitions = slice.scratch.transitions;
    const u64 pair = span->pair;
    const T rounding = mul(Limits<T>::touch, slice.dt);
    T until = 0;
    for (; span != end; ++span) {
        if (!open && span->from < 0 && span->to <= rounding) continue; // it left at the very end of the last slice
        if (open && span->from > until + rounding) {
            transitions.push_back({pair, until, {}, false, false});
            open = false;
        }
        if (!std::exchange(open, true)) transitions.push_back({pair, greater(span->from, 0), span->point, true, false});
        until = greater(until, span->to);
    }
    if (open && until < Limits<T>::huge) transitions.push_back({pair, until, {}, false, false});
}

/// An open overlap with no span has ended, unless nothing in it has changed.
template <Scalar T> bool has_ended(const Slice<T>& slice, u64 pair) {
    const State<T>& state = slice.state;
    if (!is_stirred(state, first_of(pair)) && !is_stirred(state, second_of(pair))) return false;
    // The exit of a body that an earlier slice retired waits for the next step.
    return slice.first ||
           (state.active(state.registry[first_of(pair)]) && state.active(state.registry[second_of(pair)]));
}

/// In the order of their pairs.
template <Scalar T> void find_transitions(const Slice<T>& slice) {
    const State<T>& state = slice.state;
    Buffer<Span<T>>& spans = slice.scratch.spans;
    stable_sort(
        spans, [](const Span<T>& a, const Span<T>& b) { return a.pair != b.pair ? a.pair < b.pair : a.from < b.from; });
    slice.scratch.transitions.clear();
    u32 held = state.overlaps.size();
    // About one for each new overlap. With millions, growing by stages would ask for several times the memory.
    const u32 wanted = lesser(spans.size(), state.settings.max_pairs);
    slice.scratch.transitions.reserve(wanted - lesser(wanted, held));
    const u64* open = state.overlaps.begin();
    for (const Span<T>* span = spans.begin(); span != spans.end() || open != state.overlaps.end();) {
        if (span == spans.end() || (open != state.overlaps.end() && *open < span->pair)) {
            if (has_ended(slice, *open)) slice.scratch.transitions.push_back({*open, 0, {}, false, false}), --held;
            ++open;
            continue;
        }
        const bool was_open = open != state.overlaps.end() && *open == span->pair;
        const Span<T>* const first = span;
        while (span != spans.end() && span->pair == first->pair) ++span;
        if (was_open) {
            ++open;
        } else if (held++ >= state.settings.max_pairs) {
            --held, ++slice.stats.pairs_refused;
            continue;
        }
        add_transitions(slice, first, span, was_open);
    }
}

/// A projectile is gone at its first enter, so whatever would have followed is cancelled.
template <Scalar T> void stop_projectiles(const Slice<T>& slice) {
    const State<T>& state = slice.state;
    Scratch<T>& scratch = slice.scratch;
    Buffer<Transition<T>>& transitions = scratch.transitions;
    const auto is_projectile = [&](u32 body) { return state.registry[body].role.projectile; };
    scratch.indices.clear();
    for (u32 index = 0; index < transitions.size(); ++index)
        if (is_projectile(first_of(transitions[index].pair)) || is_projectile(second_of(transitions[index].pair)))
            scratch.indices.push_back(index);
    stable_sort(scratch.indices, [&](u32 a, u32 b) { return transitions[a].time < transitions[b].time; });

    PairTable<u32>& stopped_by = scratch.reported; // from a projectile to its first enter
    stopped_by.clear();
    for (const u32 index : scratch.indices) {
        Transition<T>& transition = transitions[index];
        const u32 bodies[] = {first_of(transition.pair), second_of(transition.pair)};
        const bool opens_pair = transition.enters && (index == 0 || transitions[index - 1].pair != transition.pair);
        for (const u32 body : bodies) {
            const u32* const cause = stopped_by.find(body);
            // Two sensors enter each other at the same instant.
            transition.cancelled |=
                cause != nullptr && !(opens_pair && transitions[*cause].pair == ordered_key(bodies[1], bodies[0]));
        }
        for (const u32 body : bodies)
            if (transition.enters && !transition.cancelled && is_projectile(body) && stopped_by.add_if_new(body, index))
                scratch.spent_bodies.push_back(body);
    }
}

/// Each transition opens or closes its overlap, and makes an event.
template <Scalar T> void apply_transitions(const Slice<T>& slice) {
    State<T>& state = slice.state;
    Buffer<u64>& next = slice.scratch.overlaps;
    next.clear();
    // In one go, with room to sort them: growing by stages would hold two copies of millions of events at once.
    const u64 events = u64{state.notices.queue.size()} + slice.scratch.transitions.size();
    if (slice.audience.anyone) state.notices.queue.reserve(static_cast<u32>(lesser(events + events / 2, u64{none})));
    const u64* open = state.overlaps.begin();
    for (const Transition<T>& transition : slice.scratch.transitions) {
        if (transition.cancelled) continue;
        while (open != state.overlaps.end() && *open <= transition.pair) next.push_back(*open++);
        transition.enters ? next.push_back(transition.pair) : next.pop_back();

        Entry<T>& sensor = state.registry[first_of(transition.pair)];
        Entry<T>& other = state.registry[second_of(transition.pair)];
        sensor.overlapped = other.overlapped = true;
        if (!slice.audience.anyone) continue;
        slice.post_hit(transition.enters ? NoticeKind::enter : NoticeKind::exit, first_of(transition.pair),
                       second_of(transition.pair), transition.point, {}, 0, 0, transition.time);
        state.notices.queue.back().removed = sensor.home == Home::vacant || other.home == Home::vacant;
    }
    while (open != state.overlaps.end()) next.push_back(*open++);
    state.overlaps = next;
}

/// Gives the exits that edits caused, from notice `first` on, the tags that their bodies had before.
template <Scalar T> void restore_parting_tags(const Slice<T>& slice, u32 first) {
    const Buffer<PartingTag>& tags = slice.state.registry.parting_tags;
    PairTable<u32>& earliest = slice.scratch.reported;
    earliest.clear();
    for (u32 index = 0; index < tags.size(); ++index) earliest.add_if_new(tags[index].body, index);
    for (u32 index = first; index < slice.state.notices.queue.size(); ++index) {
        Notice<T>& notice = slice.state.notices.queue[index];
        if (notice.kind != NoticeKind::exit || notice.hit.time > 0) continue;
        if (const u32* const found = earliest.find(notice.hit.a.index())) notice.hit.a_tag = tags[*found].tag;
        if (const u32* const found = earliest.find(notice.hit.b.index())) notice.hit.b_tag = tags[*found].tag;
    }
}

/// True if the slice must record paths for `sense_overlaps`.
template <Scalar T> bool has_sensors(State<T>& state) {
    state.registry.review(roster_sensing, [&](u32 body) {
        return state.registry[body].home == Home::mover && state.registry[body].role.sensed() != 0;
    });
    return state.fixed_sensors.size > 0 || !state.registry.rosters[roster_sensing].empty();
}

template <Scalar T> CAROM_NOINLINE void sense_overlaps(const Slice<T>& slice) {
    State<T>& state = slice.state;
    if (slice.sensing || !state.overlaps.empty()) {
        if (!SensorSearch<T>(slice).run()) ++slice.stats.pairs_refused, sweep_open_overlaps(slice);
        find_transitions(slice);
        if (state.census.projectiles > 0) stop_projectiles(slice);
        const u32 first_notice = state.notices.queue.size();
        if (!slice.scratch.transitions.empty()) apply_transitions(slice);
        if (!state.registry.parting_tags.empty()) restore_parting_tags(slice, first_notice);
    }
    state.registry.review(roster_edited, [&](u32 body) { return !slice.first && !state.active(state.registry[body]); });
    if (!slice.first) return;
    for (const u32 body : state.registry.retired) state.registry.recycle(body);
    state.registry.retired.clear();
    state.registry.parting_tags.clear();
}

} // namespace carom::detail::inline CAROM_ABI
