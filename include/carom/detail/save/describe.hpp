// Fills the permanent sections of a save from a world's state.
#pragma once

#include <carom/detail/save/contents.hpp>
#include <carom/detail/store/departed.hpp>
#include <carom/detail/store/read.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> void describe_body(const State<T>& state, u32 body, Contents<T>& contents) {
    const Entry<T>& entry = state.registry[body];
    const Vec2<T> start = start_position(state, entry);
    if (entry.storage == StorageKind::line) {
        const Line<T>& line = state.geometry.lines[entry.where];
        const u32 before = contents.points.size();
        state.each_collider(entry, [&](u32 collider) {
            if (collider != line.first_collider && !line.is_arc)
                contents.points.push_back(state.geometry.colliders[collider].b);
        });
        contents.lines.push_back({body, read_line(state, entry), start, line.chain, contents.points.size() - before});
        if (line.is_arc) contents.arcs.push_back({body, line.arc});
    } else {
        contents.circles.push_back({body, read_circle(state, body), start, state.traits_of(body).force});
    }
    if (const T torque = torque_on(state, body); torque != 0) contents.torques.push_back({body, torque});
    if (body >= state.targets.size()) return;
    const auto& [position, angle, max_spin, moves, turns, is_stroke, arriving] = state.targets[body];
    if (moves) contents.moves.push_back({body, position});
    if (turns) contents.turns.push_back({body, angle, max_spin});
}

template <Scalar T> void describe_bodies(const State<T>& state, Contents<T>& contents) {
    const Registry<T>& registry = state.registry;
    contents.ids.reserve(registry.entries.size());
    contents.circles.reserve(state.sims.size() + state.geometry.circles.size());
    for (u32 body = 0; body < registry.entries.size(); ++body) {
        contents.ids.push_back(
            {registry[body].generation, registry[body].overlapped, registry.is_on(edited_list, body)});
        if (registry[body].storage != StorageKind::vacant) describe_body(state, body, contents);
    }
    contents.free_ids = registry.vacant;
    for (const u32 body : registry.retired) contents.retired_ids.push_back({body, registry[body].tag});
}

/// The bindings stop compiling if a field is added. Those that are not used here follow from the others.
template <Scalar T> void describe_joints(const Joints<T>& joints, Contents<T>& contents) {
    const auto& [entries, vacant, first_ends, live, claims, separating, layout, drags, drag_places] = joints;
    contents.joints.reserve(live);
    for (u32 index = 0; index < entries.size(); ++index) {
        const auto& [joint, load, generation, claim, ends] = entries[index];
        contents.joint_generations.push_back(generation);
        if (entries[index].is_live()) contents.joints.push_back({index, joint, load});
    }
    contents.free_joint_ids = vacant;
    contents.drags = drags;
}

/// Without the contacts, every resting pair would give a Hit after a cold start, and circles would fall through the
/// one-way lines that they rest on. Departures are left out of a world that has never listened for their ContactEnd, so
/// that release 1.0 can still open it.
template <Scalar T> void describe_contacts(const State<T>& state, Contents<T>& contents) {
    // A cold start takes every saved contact as open, so it must not be given one whose ContactBegin is still to come.
    const bool ever_heard = state.contacts.ever_heard;
    DepartedBodies<T> departed;
    departed.index(state);
    const auto describe_pair = [&](const TrackedPair<T>& pair) {
        if (ever_heard && !pair.open) return;
        const BodyId a = pair.a;
        const BodyId b = pair.b;
        const SavedDeparture departure{a, b, departed.tag_of(state, a), departed.tag_of(state, b)};
        if (ever_heard && (has_lost_tag(state, a, departure.a_tag) || has_lost_tag(state, b, departure.b_tag))) {
            contents.departures.push_back(departure);
        } else if (state.registry.find(a) != nullptr && state.registry.find(b) != nullptr) {
            contents.contacts.push_back({a.index(), b.index()});
        }
    };
    for (const Buffer<TrackedPair<T>>* pairs : {&state.contacts.pairs, &state.contacts.dormant})
        for (const TrackedPair<T>& pair : *pairs) describe_pair(pair);
    departed.template each_lane_contact<PairKind::ball>(state, describe_pair);
    if (state.contacts.unheard) departed.template each_lane_contact<PairKind::wall>(state, describe_pair);
    for (const auto& [circle, line, gap] : state.one_way_contacts)
        contents.one_way_contacts.push_back({circle, line, gap});
}

template <Scalar T> void describe_events(EventQueue<T> events, Contents<T>& contents) {
    events.keep_pending();
    const auto& [queue, delivered, dropped_enters, dropped_begins, revived] = events;
    for (const QueuedEvent<T>& event : queue) {
        if (event.kind == EventKind::joint_break) {
            const Hit<T>& hit = event.hit;
            contents.breaks.push_back({contents.events.size() + contents.contact_events.size(),
                                       {event.joint, event.joint_tag, hit.a, hit.b, hit.a_tag, hit.b_tag, hit.time}});
        } else if (event.is_of_contact()) {
            contents.contact_events.push_back({contents.events.size(), event});
        } else {
            contents.events.push_back(event);
        }
    }
    dropped_enters.each([&](u64 pair) { contents.dropped_enters.push_back({first_of(pair), second_of(pair)}); });
    dropped_begins.each([&](u64 pair) { contents.dropped_begins.push_back({first_of(pair), second_of(pair)}); });
}

template <Scalar T> Contents<T> describe(const State<T>& state) {
    Contents<T> contents;
    contents.settings = state.settings;
    describe_bodies(state, contents);
    describe_joints(state.joints, contents);
    for (const u64 pair : state.overlaps) contents.overlaps.push_back({first_of(pair), second_of(pair)});
    for (const auto& [body, tag] : state.registry.parting_tags) contents.parting_tags.push_back({body, tag});
    describe_contacts(state, contents);
    describe_events(state.events, contents);
    return contents;
}

} // namespace carom::detail::inline CAROM_ABI
