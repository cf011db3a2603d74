// When, along their real paths, a sensor and another body overlap.
//
// Between impacts the relative path is cut into short chords, and each chord is crossed with the shape in closed form.
#pragma once

#include <carom/detail/shapes/crossing_arc.hpp>
#include <carom/detail/step/impacts/path_log.hpp>
#include <carom/detail/store/outline.hpp>

namespace carom::detail::inline CAROM_ABI {

enum class PartKind : u8 { sim, collider, inside };

/// One shape of a body. The inside of a filled chain is one, and is named by its first collider.
struct Part {
    u32 index; // a slot or a collider
    PartKind kind;
};

template <Scalar T> CAROM_INLINE u32 body_of(const State<T>& state, Part part) {
    return part.kind == PartKind::sim ? state.sims.bodies[part.index] : state.geometry.colliders[part.index].body;
}

/// The face of an arc is swept with its ends, so their own colliders add nothing.
template <Scalar T> CAROM_INLINE bool is_arc_end(const State<T>& state, Part part) {
    return part.kind == PartKind::collider && state.geometry.colliders[part.index].is(collider_arc_end);
}

/// A time for which a sensor and another body overlap.
template <Scalar T> struct OverlapSpan {
    static constexpr T before_slice = -1;
    static constexpr T after_slice = Limits<T>::huge;

    u64 pair;      // the ordered key of (sensor, other)
    T from, to;    // seconds into the slice, or one of the two values above
    Vec2<T> point; // where they met
};

/// The path of a part through the slice, read forward in time. A collider's is one segment that stands still, since its
/// wall holds its motion.
template <Scalar T> class Track {
public:
    /// `paths` may be null if the part is on its first segment.
    Track(const State<T>& state, const PathLog<T>* paths, Part part, Buffer<FinishedSegment<T>>& storage) {
        CAROM_ASSERT(part.kind != PartKind::inside, "an inside has no shape to sweep");
        if (part.kind == PartKind::collider) {
            const Collider<T>& collider = state.geometry.colliders[part.index];
            wall = collider.wall;
            if (wall.bend.is_closed()) wall.capsule.spin = 0; // a ring covers the same points however it turns
            round = collider.is(collider_round);
            if (round) {
                only_.trajectory.position = wall.capsule.origin;
                wall.capsule.origin = {};
            }
            return;
        }
        const BodySim<T>& sim = state.sims[part.index];
        wall.capsule.radius = sim.radius;
        only_ = {sim.trajectory(), sim.clock, none};
        if (sim.is(sim_consumed)) end = sim.clock;
        if (sim.segment == 0) return;
        CAROM_ASSERT(paths != nullptr, "only the impact phase ends a segment");
        storage.clear();
        storage.push_back(only_);
        paths->each_finished(part.index, sim, [&](const FinishedSegment<T>& segment) { storage.push_back(segment); });
        segments_ = storage.data();
        current_ = storage.size() - 1;
    }

    /// Its trajectory from `time`, which must not go back. Lowers `until` to the end of that segment.
    Trajectory<T> trajectory_from(T time, T& until) {
        if (segments_ == nullptr) return only_.trajectory.from(time);
        while (current_ > 0 && segments_[current_ - 1].start <= time) --current_;
        if (current_ > 0) until = lesser(until, segments_[current_ - 1].start);
        return segments_[current_].trajectory.from(time - segments_[current_].start);
    }

    Wall<T> wall; // relative to its trajectory
    bool round = true;
    T end = Limits<T>::huge; // seconds into the slice at which it is gone

private:
    FinishedSegment<T> only_{};
    const FinishedSegment<T>* segments_ = nullptr; // the latest first; null if there is only one
    u32 current_ = 0;
};

/// How many chords keep within `sensor_chord_error` of a circle's path over `span` seconds, as seen from a capsule.
template <Scalar T>
CAROM_INLINE u32 chords_needed(const Trajectory<T>& relative, const SweptCapsule<T>& capsule, T radius, T span) {
    // A path strays from its chord by at most a span^2 / 8. In a turning frame, a gains a Coriolis and a centrifugal
    // term.
    T bulge = relative.bulge(span);
    if (capsule.spin != 0) {
        const T turn = mul(magnitude(capsule.spin), span);
        const T travel = mul(length(relative.velocity - capsule.velocity), span);
        bulge +=
            mul(turn, twice(travel) + mul(turn, length(relative.position - capsule.pivot) + travel), parabola_bulge<T>);
    }
    return 1 + static_cast<u32>(
                   clamp(root(bulge / mul(tuning::sensor_chord_error<T>, radius)), 0, tuning::most_sensor_chords - 1));
}

/// Appends the spans of one circle against one other shape, up to `horizon`.
template <Scalar T>
void sweep_tracks(Track<T>& circle, Track<T>& other, u64 pair, T horizon, Buffer<OverlapSpan<T>>& spans) {
    const Wall<T>& wall = other.wall;
    const SweptCapsule<T>& capsule = wall.capsule;
    const T radius = circle.wall.capsule.radius;
    horizon = lesser(horizon, lesser(circle.end, other.end));
    bool inside = false; // at the end of the last chord
    Vec2<T> last{};      // that end, in the capsule's frame
    for (T start = 0;;) {
        T until = horizon;
        const Trajectory<T> trajectory = circle.trajectory_from(start, until);
        const Trajectory<T> relative = trajectory - other.trajectory_from(start, until);
        const T span = until - start;
        const auto local_at = [&](T delay) {
            const SweptCapsule<T> now = capsule.moves() ? capsule.after(start + delay) : capsule;
            return now.in_frame(relative.position_at(delay) - now.origin);
        };
        const auto open = [&](T from, T delay) {
            const Separation<T> apart =
                Wall<T>{wall.bend, capsule.after(start + delay)}.separation(relative.position_at(delay), radius);
            spans.push_back(
                {pair, from, OverlapSpan<T>::after_slice, apart.point(trajectory.position_at(delay), radius)});
        };
        if (start == 0) {
            last = local_at(0);
            inside = overlaps_wall(wall, last, radius);
            if (inside) open(OverlapSpan<T>::before_slice, 0);
        }

        const u32 chords = chords_needed(relative, capsule, radius, span);
        const T each = span / static_cast<T>(chords);
        for (u32 chord = 0; chord < chords; ++chord) {
            const T before = mul(each, static_cast<T>(chord));
            const Vec2<T> from = last;
            const bool was_inside = inside;
            last = local_at(chord + 1 == chords ? span : before + each);
            inside = overlaps_wall(wall, last, radius);
            cross_wall(wall, {from, last - from, was_inside, inside}, radius, [&](T fraction, bool enters) {
                const T delay = mul(each, fraction);
                if (enters) {
                    open(start + (before + delay), before + delay);
                } else {
                    spans.back().to = start + before + delay;
                }
            });
        }
        if (!(until < horizon)) return;
        start = until;
    }
}

/// Sweeps pairs of parts, and collects their spans.
template <Scalar T> class OverlapSweeper {
public:
    Buffer<OverlapSpan<T>> spans;

    /// Appends the spans up to `horizon` seconds into the slice, if the first part senses the second. An inside gives
    /// only a span that ends before the slice, if it holds the other part then: see insides.hpp.
    CAROM_NOINLINE void sweep(const State<T>& state, const PathLog<T>* paths, Part sensor, Part other, T horizon) {
        const u32 sensor_body = body_of(state, sensor);
        const u32 other_body = body_of(state, other);
        if (sensor_body == other_body || !senses(state.registry[sensor_body].filter, state.registry[other_body].filter))
            return;
        if (is_arc_end(state, sensor) || is_arc_end(state, other)) return;
        if (sensor.kind == PartKind::inside || other.kind == PartKind::inside) {
            if (is_inside(state, paths, sensor, other, T(0)))
                spans.push_back({ordered_key(sensor_body, other_body), OverlapSpan<T>::before_slice,
                                 OverlapSpan<T>::before_slice,
                                 center_at(state, paths, sensor.kind == PartKind::inside ? other : sensor, T(0))});
            return;
        }
        Track<T> first(state, paths, sensor, sensor_segments_);
        Track<T> second(state, paths, other, other_segments_);
        if (!first.round && !second.round) return; // two lines never meet
        sweep_tracks(first.round ? first : second, first.round ? second : first, ordered_key(sensor_body, other_body),
                     horizon, spans);
    }

    /// Where a circle is, `time` seconds into the slice.
    CAROM_NOINLINE Vec2<T> center_at(const State<T>& state, const PathLog<T>* paths, Part circle, T time) {
        T until = time;
        return Track<T>(state, paths, circle, other_segments_).trajectory_from(time, until).position;
    }

    /// Of two parts one must be an inside, and the other a circle. True if the centre is in there at `time`.
    CAROM_NOINLINE bool is_inside(const State<T>& state, const PathLog<T>* paths, Part first, Part second, T time) {
        const bool is_first = first.kind == PartKind::inside;
        const Vec2<T> center = center_at(state, paths, is_first ? second : first, time);
        return Outline<T>(state, body_of(state, is_first ? first : second), time).place_of(center) == Place::inside;
    }

private:
    Buffer<FinishedSegment<T>> sensor_segments_, other_segments_;
};

/// An overlap beginning or ending.
template <Scalar T> struct Transition {
    u64 pair;
    T time;
    bool enters;
    Vec2<T> point{};        // of an enter
    bool cancelled = false; // it comes after the end of a projectile
};

} // namespace carom::detail::inline CAROM_ABI
