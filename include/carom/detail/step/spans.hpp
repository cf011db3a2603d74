// When, along their real paths, a sensor and another body overlap.
//
// Between impacts the relative path is cut into chords that stay within a thousandth of a radius of it, and each chord
// is crossed with the shape in closed form.
#pragma once

#include <carom/detail/geometry/crossing.hpp>
#include <carom/detail/step/slice.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A mover or a piece.
struct Part {
    u32 index;
    bool piece;
};

template <Scalar T> CAROM_INLINE u32 body_of(const State<T>& state, Part part) {
    return part.piece ? state.fixtures.pieces[part.index].body : state.movers.bodies[part.index];
}

/// The legs of a part that a sweep has still to pass, the next one last. A piece is one leg that stands still.
template <Scalar T> class Track {
public:
    Track(const Slice<T>& slice, Part part, Buffer<Leg<T>>& storage) {
        if (part.piece) {
            const Piece<T>& piece = slice.state.fixtures.pieces[part.index];
            rail = piece.rail;
            round = piece.is(piece_round);
            if (round) only_.course.position = std::exchange(rail.origin, {});
            return;
        }
        const Mover<T>& mover = slice.state.movers[part.index];
        rail.radius = mover.radius;
        only_ = {mover.course(), mover.clock, none};
        if (mover.is(mover_gone)) end = mover.clock;
        if (mover.hits == 0) return;
        storage.clear();
        storage.push_back(only_);
        for (u32 leg = slice.scratch.last_leg[part.index]; leg != none; leg = storage.back().previous)
            storage.push_back(slice.scratch.legs[leg]);
        legs_ = storage.data();
        current_ = storage.size() - 1;
    }

    /// Its course from `time`, which must not go back. Lowers `until` to the end of that leg.
    Course<T> course_from(T time, T& until) {
        if (legs_ == nullptr) return only_.course.from(time);
        while (current_ > 0 && legs_[current_ - 1].start <= time) --current_;
        if (current_ > 0) until = lesser(until, legs_[current_ - 1].start);
        return legs_[current_].course.from(time - legs_[current_].start);
    }

    Rail<T> rail; // relative to its course
    bool round = true;
    T end = Limits<T>::huge;

private:
    Leg<T> only_{};
    const Leg<T>* legs_ = nullptr;
    u32 current_ = 0;
};

/// Appends the spans of one circle against one other shape, up to `horizon`.
template <Scalar T> void sweep_tracks(Track<T>& circle, Track<T>& other, u64 pair, T horizon, Buffer<Span<T>>& spans) {
    const Rail<T>& rail = other.rail;
    const T radius = circle.rail.radius;
    horizon = lesser(horizon, lesser(circle.end, other.end));
    bool inside = false;
    Vec2<T> last;
    for (T start = 0, until = horizon;; start = std::exchange(until, horizon)) {
        const Course<T> course = circle.course_from(start, until);
        const Course<T> relative = course - other.course_from(start, until);
        const T span = until - start;
        const auto local_at = [&](T delay) {
            const Rail<T> now = rail.moves() ? rail.after(start + delay) : rail;
            return now.in_frame(relative.position_at(delay) - now.origin);
        };
        const auto holds = [&](Vec2<T> local) { return rail.distance_squared(local) < square(radius + rail.radius); };
        const auto open = [&](T from, T delay) {
            const Separation<T> apart = rail.after(start + delay).separation(relative.position_at(delay), radius);
            spans.push_back({pair, from, Limits<T>::huge, apart.point(course.position_at(delay), radius)});
        };
        if (start == 0 && (inside = holds(last = local_at(0)))) open(-1, 0);

        T bulge = relative.bulge(span);
        if (rail.spin != 0) {
            const T turn = mul(magnitude(rail.spin), span);
            const T travel = mul(length(relative.velocity - rail.velocity), span);
            bulge += mul(turn, twice(travel) + mul(turn, length(relative.position - rail.pivot) + travel), T(0.125));
        }
        const u32 chords = 1 + static_cast<u32>(clamp(root(bulge / mul(T(0.001), radius)), 0, 255));
        const T each = span / static_cast<T>(chords);
        for (u32 chord = 0; chord < chords; ++chord) {
            const T before = mul(each, static_cast<T>(chord));
            const Vec2<T> from = std::exchange(last, local_at(chord + 1 == chords ? span : before + each));
            const bool was_inside = std::exchange(inside, holds(last));
            if (was_inside && inside) continue;
            const Crossing<T> crossing = cross_rail(rail, from, last - from, radius);
            if (!was_inside && !inside &&
                !(0 < crossing.enter && crossing.enter < crossing.leave && crossing.leave < 1))
                continue;
            const T entered = before + mul(each, clamp(crossing.enter, 0, 1));
            if (!was_inside) open(start + entered, entered);
            if (!inside) spans.back().to = start + before + mul(each, clamp(crossing.leave, 0, 1));
        }
        if (!(until < horizon)) return;
    }
}

/// Appends to `scratch.spans` if the first part senses the second.
template <Scalar T> CAROM_NOINLINE void sweep_pair(const Slice<T>& slice, Part sensor, Part other, T horizon) {
    const u32 sensor_body = body_of(slice.state, sensor);
    const u32 other_body = body_of(slice.state, other);
    if (sensor_body == other_body ||
        !senses(slice.state.registry[sensor_body].role, slice.state.registry[other_body].role))
        return;
    Track<T> first(slice, sensor, slice.scratch.tracks[0]);
    Track<T> second(slice, other, slice.scratch.tracks[1]);
    if (first.round || second.round)
        sweep_tracks(first.round ? first : second, first.round ? second : first, ordered_key(sensor_body, other_body),
                     horizon, slice.scratch.spans);
}

template <Scalar T> bool is_open(const State<T>& state, u64 pair) {
    const u32 index = lower_bound(state.overlaps, pair);
    return index < state.overlaps.size() && state.overlaps[index] == pair;
}

/// True if a mover or a static circle has a SensorEnter before `time`.
template <Scalar T> bool enters_any_sensor(const Slice<T>& slice, Part self, T time) {
    const State<T>& state = slice.state;
    Buffer<Span<T>>& spans = slice.scratch.spans;
    spans.clear();
    const Capsule<T> region = self.piece ? state.fixtures.pieces[self.index].rail.swept(0, {})
                                         : state.moving.extent(self.index).widened(state.list.slack);
    const Groups groups = all_groups(state.registry[body_of(state, self)].role.mask);
    const auto sweep = [&](Part other) { sweep_pair(slice, other, self, time), sweep_pair(slice, self, other, time); };
    state.each_mover_near(region, groups, [&](u32 other) { sweep({other, false}); });
    for (const SpatialIndex<T>* set : {&state.fixed_sensors, &state.fixed_solids})
        set->each(region, groups, [&](u32 piece) { sweep({piece, true}); });
    for (const Span<T>& span : spans)
        if (span.from > 0 || !is_open(state, span.pair)) return true;
    return false;
}

} // namespace carom::detail::inline CAROM_ABI
