// Fills the permanent sections of a save from a world's state.
#pragma once

#include <carom/detail/save/contents.hpp>
#include <carom/detail/store/read.hpp>
#include <carom/detail/store/validate/safety.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> void describe_body(const State<T>& state, u32 body, Contents<T>& contents) {
    const Entry<T>& entry = state.registry[body];
    const Vec2<T> start = start_position(state, entry);
    if (entry.storage == StorageKind::line) {
        const Line<T>& line = state.geometry.lines[entry.where];
        const u32 before = contents.points.size();
        state.each_collider(entry, [&](u32 collider) {
            if (collider != line.first_collider) contents.points.push_back(state.geometry.colliders[collider].b);
        });
        contents.lines.push_back({body, read_line(state, entry), start, line.chain, contents.points.size() - before});
    } else {
        contents.circles.push_back({body, read_circle(state, body), start, state.traits_of(body).force});
    }
    if (body >= state.targets.size()) return;
    const auto& [position, angle, max_spin, moves, turns, arriving] = state.targets[body];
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

template <PairKind Kind, Scalar T> void describe_touching(const State<T>& state, Buffer<SavedPair>& contacts) {
    constexpr bool balls = Kind == PairKind::ball;
    for (const Batch<T>& batch : state.template pairs<Kind>().batches)
        for (const u32 lane : EachBit{batch.touching_lanes() & batch.template live_lanes<Kind>()}) {
            const u32 a = batch.a[lane];
            const u32 b = batch.b[lane];
            if (!is_replaced_pair<Kind>(state, a, b))
                contacts.push_back(
                    {state.sims.bodies[a], balls ? state.sims.bodies[b] : state.geometry.colliders[b].body});
        }
}

/// Without the contacts, every resting pair would give a Hit after a cold start, and circles would fall through the
/// one-way lines that they rest on.
template <Scalar T> void describe_contacts(const State<T>& state, Contents<T>& contents) {
    for (const IdPair& pair : state.previous_contacts)
        if (state.registry.find(pair.a) != nullptr && state.registry.find(pair.b) != nullptr)
            contents.contacts.push_back({pair.a.index(), pair.b.index()});
    describe_touching<PairKind::ball>(state, contents.contacts);
    describe_touching<PairKind::wall>(state, contents.contacts);
    for (const auto& [circle, line, gap] : state.one_way_contacts)
        contents.one_way_contacts.push_back({circle, line, gap});
}

template <Scalar T> void describe_events(EventQueue<T> events, Contents<T>& contents) {
    events.keep_pending();
    const auto& [queue, delivered, dropped, revived] = events;
    for (const auto& [hit, kind, removed, a_ended_in_step, b_ended_in_step] : queue) {
        const SavedEventKind saved_kind = kind == EventKind::enter  ? SavedEventKind::enter
                                          : kind == EventKind::exit ? SavedEventKind::exit
                                                                    : SavedEventKind::hit;
        contents.events.push_back({saved_kind, hit, removed, a_ended_in_step, b_ended_in_step});
    }
    dropped.each([&](u64 pair, bool is_dropped) {
        if (is_dropped) contents.dropped_enters.push_back({first_of(pair), second_of(pair)});
    });
}

template <Scalar T> Contents<T> describe(const State<T>& state) {
    Contents<T> contents;
    contents.settings = state.settings;
    describe_bodies(state, contents);
    for (const u64 pair : state.overlaps) contents.overlaps.push_back({first_of(pair), second_of(pair)});
    for (const auto& [body, tag] : state.registry.parting_tags) contents.parting_tags.push_back({body, tag});
    describe_contacts(state, contents);
    describe_events(state.events, contents);
    return contents;
}

} // namespace carom::detail::inline CAROM_ABI
