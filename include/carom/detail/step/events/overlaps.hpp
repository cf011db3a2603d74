// The sensor phase. It compares the spans of this slice with the overlaps that were open, which gives the enters and
// the exits.
#pragma once

#include <carom/detail/step/events/insides.hpp>
#include <carom/detail/step/events/post.hpp>
#include <carom/detail/step/projectiles.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> struct SensorWorkspace {
    SensorFindings<T> found;
    InsideWorkspace insides;
    Buffer<Transition<T>> transitions; // in the order of their pairs, and then of time
    Buffer<u64> next_overlaps;
    PairTable<Tag> parting_tags; // by body
};

/// Appends the transitions of one pair, given its spans in order. The spans of a chain's segments overlap, and are
/// joined.
template <Scalar T>
void add_transitions(std::span<const OverlapSpan<T>> spans, bool open, T dt, Buffer<Transition<T>>& transitions) {
    const u64 pair = spans.front().pair;
    const T rounding = mul(tuning::time_tolerance<T>, dt);
    T until = 0;
    for (const OverlapSpan<T>& span : spans) {
        if (!open && span.from < 0 && span.to <= rounding) continue; // it left at the very end of the last slice
        if (open && span.from > until + rounding) {
            transitions.push_back({.pair = pair, .time = until, .enters = false});
            open = false;
        }
        if (!open)
            transitions.push_back({.pair = pair, .time = greater(span.from, 0), .enters = true, .point = span.point});
        open = true;
        until = greater(until, span.to);
    }
    if (open && until < OverlapSpan<T>::after_slice)
        transitions.push_back({.pair = pair, .time = until, .enters = false});
}

/// An open overlap with no span has ended, unless nothing in it has changed.
template <Scalar T> bool has_ended(const StepContext<T>& step, const State<T>& state, u64 pair) {
    if (!has_changed(state, first_of(pair)) && !has_changed(state, second_of(pair))) return false;
    // If an earlier slice removed or deactivated one of the two, the exit waits for the next step, as it does after an
    // edit.
    return step.first_slice ||
           (state.active(state.registry[first_of(pair)]) && state.active(state.registry[second_of(pair)]));
}

/// Merges the sorted spans with the sorted open overlaps. Returns how many new overlaps were refused because of
/// `max_pairs`.
template <Scalar T> u32 find_transitions(const StepContext<T>& step, const State<T>& state, SensorWorkspace<T>& work) {
    const Buffer<OverlapSpan<T>>& spans = work.found.sweeper.spans;
    const HeldOverlaps& held = work.found.held;
    u32 overlaps = state.overlaps.size();
    u32 refused = 0;
    // About one for each new overlap. With millions, growing by stages would ask for several times the memory.
    const u32 wanted = static_cast<u32>(lesser(work.found.size(), u64{state.settings.max_pairs}));
    work.transitions.clear();
    work.transitions.reserve(wanted - lesser(wanted, overlaps));

    u32 open = 0;
    // Passes the open overlaps before a pair, which have no spans.
    const auto close_before = [&](u64 pair) {
        const u32 end = skip_below(state.overlaps, open, pair);
        for (open = held.next_unheld(open, end); open < end; open = held.next_unheld(open + 1, end)) {
            if (!has_ended(step, state, state.overlaps[open])) continue;
            work.transitions.push_back({.pair = state.overlaps[open], .time = 0, .enters = false});
            --overlaps;
        }
    };
    for (const OverlapSpan<T>* span = spans.begin(); span != spans.end();) {
        close_before(span->pair);
        const bool was_open = open < state.overlaps.size() && state.overlaps[open] == span->pair;
        const OverlapSpan<T>* const first = span;
        while (span != spans.end() && span->pair == first->pair) ++span;
        if (was_open) {
            const bool is_held = held.has(open);
            ++open;
            if (is_held) continue; // by another segment of a chain
        } else if (overlaps < state.settings.max_pairs) {
            ++overlaps;
        } else {
            ++refused;
            continue;
        }
        add_transitions<T>({first, span}, was_open, step.dt, work.transitions);
    }
    close_before(~u64{0});
    return refused;
}

/// Each transition opens or closes its overlap, and makes an event.
template <Scalar T> void apply_transitions(const StepContext<T>& step, State<T>& state, SensorWorkspace<T>& work) {
    Buffer<u64>& next = work.next_overlaps;
    next.clear();
    next.reserve(state.overlaps.size());
    // In one go, with room to sort them: growing by stages would hold two copies of millions of events at once.
    const u64 events = u64{state.events.queue.size()} + work.transitions.size();
    if (step.listeners.overlaps) state.events.queue.reserve(static_cast<u32>(lesser(events + events / 2, u64{none})));
    u32 open = 0;
    const auto keep_before = [&](u64 pair) {
        const u32 count = skip_below(state.overlaps, open, pair) - open;
        if (count == 0) return;
        next.resize(next.size() + count);
        std::memcpy(next.end() - count, state.overlaps.data() + open, count * sizeof(u64));
        open += count;
    };
    for (const Transition<T>& transition : work.transitions) {
        if (transition.cancelled) continue;
        keep_before(transition.pair + 1);
        if (transition.enters) {
            next.push_back(transition.pair);
        } else {
            CAROM_ASSERT(!next.empty() && next.back() == transition.pair, "an exit needs an open overlap");
            next.pop_back();
        }
        const u32 sensor = first_of(transition.pair);
        const u32 other = second_of(transition.pair);
        state.registry[sensor].overlapped = state.registry[other].overlapped = true;
        if (step.listeners.overlaps)
            post_event(step, state, transition.enters ? EventKind::enter : EventKind::exit, sensor, other,
                       {.point = transition.point, .time = transition.time});
    }
    keep_before(~u64{0});
    state.overlaps = next;
}

/// Gives the exits that edits caused, from event `first` on, the tags that their bodies had before the first such edit.
template <Scalar T> void restore_parting_tags(State<T>& state, u32 first, PairTable<Tag>& earliest) {
    earliest.clear();
    for (const PartingTag& parting : state.registry.parting_tags) earliest.add_if_new(parting.body, parting.tag);
    for (u32 index = first; index < state.events.queue.size(); ++index) {
        QueuedEvent<T>& event = state.events.queue[index];
        if (event.kind != EventKind::exit || event.hit.time > 0) continue;
        if (const Tag* const tag = earliest.find(event.hit.a.index())) event.hit.a_tag = *tag;
        if (const Tag* const tag = earliest.find(event.hit.b.index())) event.hit.b_tag = *tag;
    }
}

/// Takes off the sensing list the bodies that are no longer sims that sense.
template <Scalar T> void prune_sensing_list(State<T>& state) {
    state.registry.prune(sensing_list, [&](u32 body) {
        return state.registry[body].storage == StorageKind::sim && state.registry[body].filter.sensed() != 0;
    });
}

/// The edits have now given their exits, so they are forgotten, and the ids of removed bodies can be used again. A body
/// that an earlier slice of this step removed or deactivated is kept for the next step.
template <Scalar T> CAROM_INLINE void forget_edits(const StepContext<T>& step, State<T>& state) {
    Registry<T>& registry = state.registry;
    registry.prune(edited_list, [&](u32 body) { return !step.first_slice && !state.active(registry[body]); });
    if (!step.first_slice) return;
    for (const u32 body : registry.retired) registry.recycle(body);
    registry.retired.clear();
    registry.parting_tags.clear();
}

/// With no sensor left there are only exits to give, and no paths have been logged.
template <Scalar T> bool senses_insides(const StepContext<T>& step, const State<T>& state) {
    return step.has_sensors && state.features.filled_chains > 0;
}

/// Fills `work.found`. Returns false if it ran into `max_pairs`, and so may have missed new overlaps.
template <Scalar T>
CAROM_NOINLINE bool find_overlaps(const StepContext<T>& step, const State<T>& state, const SimGroups& awake,
                                  const PathLog<T>* paths, SensorWorkspace<T>& work, bool short_cuts) {
    PathBounds<T> bounds(state, paths, step.dt, work.found.path_table);
    const bool searched_all = SensorSearch<T>(step.dt, state, awake, paths, bounds, work.found, short_cuts).run();
    if (!senses_insides(step, state)) return searched_all;
    if (short_cuts) hold_insides(state, bounds, work.found, work.insides);
    return sweep_insides(state, paths, work.found) && searched_all;
}

template <Scalar T>
CAROM_NOINLINE u32 update_overlaps(const StepContext<T>& step, State<T>& state, const SimGroups& awake,
                                   const PathLog<T>* paths, Projectiles<T>& projectiles, SensorWorkspace<T>& work) {
    bool found_all = find_overlaps(step, state, awake, paths, work, true);
    // Which overlaps are missed follows the order of the search, and the short cuts must not change that.
    if (!found_all && work.found.took_short_cuts()) found_all = find_overlaps(step, state, awake, paths, work, false);
    stable_sort(work.found.sweeper.spans, [](const OverlapSpan<T>& a, const OverlapSpan<T>& b) {
        return a.pair != b.pair ? a.pair < b.pair : a.from < b.from;
    });
    if (senses_insides(step, state)) bridge_insides(state, paths, step.dt, work.found.sweeper);
    const u32 refused = find_transitions(step, state, work);
    projectiles.consume_at_first_enter(state, work.transitions);
    const u32 first_event = state.events.queue.size();
    if (!work.transitions.empty()) apply_transitions(step, state, work);
    if (!state.registry.parting_tags.empty()) restore_parting_tags(state, first_event, work.parting_tags);
    return refused + (found_all ? 0 : 1);
}

/// Updates `State::overlaps`, and posts the enters and the exits. `paths` is the impact phase's. Returns how many
/// overlaps were refused, with a search that was cut short counting as one.
template <Scalar T>
CAROM_INLINE u32 sense_overlaps(const StepContext<T>& step, State<T>& state, const SimGroups& awake,
                                const PathLog<T>* paths, Projectiles<T>& projectiles, SensorWorkspace<T>& work) {
    const bool has_work = step.has_sensors || !state.overlaps.empty();
    const u32 refused = has_work ? update_overlaps(step, state, awake, paths, projectiles, work) : 0;
    forget_edits(step, state);
    return refused;
}

} // namespace carom::detail::inline CAROM_ABI
