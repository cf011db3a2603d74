// Finds the pairs of a sensor and another body in which something has changed, and sweeps each.
#pragma once

#include <carom/detail/step/leash.hpp>
#include <carom/detail/step/spans.hpp>

namespace carom::detail::inline CAROM_ABI {

/// True if a body moved in this slice, or was added or changed before it.
template <Scalar T> CAROM_INLINE bool is_stirred(const State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    if (state.registry.on(roster_edited, body)) return true;
    if (entry.home == Home::line) return state.fixtures.pieces[state.first_piece(entry)].rail.moves();
    if (entry.home != Home::mover) return false;
    const Mover<T>& mover = state.movers[entry.where];
    return mover.hits > 0 || mover.velocity != Vec2<T>{} || mover.acceleration != Vec2<T>{};
}

template <Scalar T> class SensorSearch {
public:
    explicit SensorSearch(const Slice<T>& slice)
        : slice_(slice), state_(slice.state),
          visits_left_(2 * std::int64_t{greater(state_.settings.max_pairs, Settings<T>{}.max_pairs)}) {}

    /// Fills `scratch.spans`. False if it was cut short.
    bool run() {
        slice_.scratch.spans.clear();
        for (const u32 body : state_.registry.rosters[roster_edited]) from_fixture(body);
        for (const u32 body : state_.registry.rosters[roster_driven])
            if (!state_.registry.on(roster_edited, body)) from_fixture(body);
        if (!fixture_stirred_ && !any_mover_stirred()) return true;
        for (const u32 body : state_.registry.rosters[roster_sensing]) from_sensing_mover(body);
        from_fixed_sensors();
        return has_room();
    }

private:
    [[nodiscard]] bool has_room() const {
        return visits_left_ > 0 && slice_.scratch.spans.size() <= state_.settings.max_pairs;
    }
    [[nodiscard]] bool stirred(Part part) const { return is_stirred(state_, body_of(state_, part)); }
    void sweep(Part sensor, Part other) const { sweep_pair(slice_, sensor, other, slice_.dt); }

    [[nodiscard]] bool any_mover_stirred() const {
        for (const u32 group : slice_.scratch.groups)
            for (const u32 lane : EachBit{state_.movers.awake_lanes[group]})
                if (stirred({group * width + lane, false})) return true;
        return false;
    }

    template <class Visit>
    void each(const SpatialIndex<T>& set, const Capsule<T>& region, Groups groups, const Visit& visit) {
        if (set.size == 0 || !has_room()) return;
        const bool pieces = &set != &state_.moving;
        set.search(Probe<T>(pieces ? region : region.widened(state_.list.slack), groups), [&](u32 index) {
            --visits_left_;
            visit(Part{index, pieces});
            return has_room();
        });
    }

    [[nodiscard]] Capsule<T> path_of(u32 slot) const { return state_.moving.extent(slot).widened(state_.list.slack); }
    [[nodiscard]] Capsule<T> path_of(u32 piece, const SpatialIndex<T>& among) const {
        const Box<T> world = Box<T>{{}, {}}.widened(Limits<T>::range);
        return state_.fixtures.pieces[piece].rail.swept(slice_.dt, world.holds(among.bounds) ? among.bounds : world);
    }

    // A line or a static circle that changed, against the other fixtures and the movers that did not.
    void from_fixture(u32 body) {
        const Entry<T>& entry = state_.registry[body];
        if (entry.home == Home::mover || !state_.active(entry) || !is_stirred(state_, body)) return;
        fixture_stirred_ = true;
        const Groups sensed = all_groups(entry.role.sensed());
        state_.each_piece(entry, [&](u32 piece) {
            const Part self{piece, true};
            each(state_.fixed_sensors, path_of(piece, state_.fixed_sensors), all_groups(entry.role.mask),
                 [&](Part other) {
                     sweep(other, self);
                     if (!stirred(other)) sweep(self, other);
                 });
            if (sensed == 0) return;
            each(state_.fixed_solids, path_of(piece, state_.fixed_solids), sensed, [&](Part other) {
                if (!stirred(other)) sweep(self, other);
            });
            each(state_.moving, path_of(piece, state_.moving), sensed, [&](Part other) {
                if (!stirred(other)) sweep(self, other);
            });
        });
    }

    void from_sensing_mover(u32 body) {
        const Entry<T>& entry = state_.registry[body];
        const Part self{entry.where, false};
        const bool self_stirred = stirred(self);
        const auto visit = [&](Part other) {
            if (self_stirred || stirred(other)) sweep(self, other);
        };
        const Capsule<T> path = path_of(entry.where);
        each(state_.moving, path, all_groups(entry.role.sensed()), visit);
        if (!self_stirred && !fixture_stirred_) return;
        each(state_.fixed_solids, path, all_groups(entry.role.sensed()), visit);
        each(state_.fixed_sensors, path, all_groups(entry.role.sensed()), visit);
    }

    void from_fixed_sensors() {
        if (list_pieces_among_movers(state_, state_.fixed_sensors, state_.movers.awake / 4, slice_.scratch.indices)) {
            for (const u32 piece : slice_.scratch.indices)
                each(state_.moving, path_of(piece, state_.moving), all_groups(state_.piece_role(piece).sensed()),
                     [&](Part other) {
                         if (stirred(other)) sweep({piece, true}, other);
                     });
            return;
        }
        slice_.each_awake([&](u32 slot) {
            if (!stirred({slot, false})) return;
            each(state_.fixed_sensors, path_of(slot), all_groups(state_.mover_role(slot).mask), [&](Part sensor) {
                sweep(sensor, {slot, false});
            });
        });
    }

    const Slice<T>& slice_;
    const State<T>& state_;
    std::int64_t visits_left_;
    bool fixture_stirred_ = false;
};

/// After a search that was cut short, so that an overlap that it missed does not seem to have ended.
template <Scalar T> void sweep_open_overlaps(const Slice<T>& slice) {
    const State<T>& state = slice.state;
    const auto each_part = [&](u32 body, FunctionRef<void(Part)> visit) {
        const Entry<T>& entry = state.registry[body];
        if (entry.home == Home::mover) return visit({entry.where, false});
        if (state.active(entry)) state.each_piece(entry, [&](u32 piece) { visit({piece, true}); });
    };
    for (const u64 pair : state.overlaps)
        if (is_stirred(state, first_of(pair)) || is_stirred(state, second_of(pair)))
            each_part(first_of(pair), [&](Part sensor) {
                each_part(second_of(pair), [&](Part other) { sweep_pair(slice, sensor, other, slice.dt); });
            });
}

} // namespace carom::detail::inline CAROM_ABI
