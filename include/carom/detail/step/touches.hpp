// Turns the start of lasting contact into a Hit, once for each pair of bodies.
#pragma once

#include <carom/detail/geometry/approach.hpp>
#include <carom/detail/step/slice.hpp>

namespace carom::detail::inline CAROM_ABI {

/// `other` is the course of the other body's surface.
template <Scalar T>
void post_touch(const Slice<T>& slice, u32 slot, u32 other_body, const Separation<T>& apart, const Course<T>& other,
                T other_inverse_mass) {
    const Mover<T>& mover = slice.state.movers[slot];
    const Course<T> relative = mover.course() - other;
    const T closing = dot(relative.velocity, apart.normal);
    const T press = dot(relative.acceleration, apart.normal);
    const T time = apart.gap > 0 ? lesser(time_to_close(apart.gap, closing, press), slice.dt) : 0;
    const T speed = greater(closing + mul(press, time), 0);
    const Vec2<T> point = mover.course().position_at(time) + apart.normal * (mover.radius + half(lesser(apart.gap, 0)));
    slice.post_hit(NoticeKind::touch, slice.state.movers.bodies[slot], other_body, point, apart.normal, speed,
                   speed / (mover.inverse_mass + other_inverse_mass), time);
}

/// Counts the contacts and records those that began. The movers must still have the velocities that they came in with.
template <Scalar T> CAROM_NOINLINE void note_touches(const Slice<T>& slice) {
    const State<T>& state = slice.state;
    u32 contacts = 0;
    for (u32 position = 0; position < state.ball_pairs.awake.size(); ++position) {
        const Verdict verdict = slice.scratch.balls.verdicts[position];
        contacts += count_lanes(verdict.touching);
        for (const u32 lane : EachBit{slice.audience.hits ? verdict.began : 0U}) {
            const Batch<T>& batch = state.ball_pairs.batches[state.ball_pairs.awake[position]];
            const Mover<T>& a = state.movers[batch.a[lane]];
            const Mover<T>& b = state.movers[batch.b[lane]];
            post_touch(slice, batch.a[lane], state.movers.bodies[batch.b[lane]],
                       separation_of_circles(b.position - a.position, a.radius + b.radius), b.course(), b.inverse_mass);
        }
    }
    for (u32 position = 0; position < state.wall_pairs.awake.size(); ++position) {
        const Verdict verdict = slice.scratch.walls.verdicts[position];
        const Batch<T>& batch = state.wall_pairs.batches[state.wall_pairs.awake[position]];
        contacts += count_lanes(verdict.touching);
        for (const u32 lane : EachBit{slice.audience.hits ? verdict.began : 0U}) {
            const Mover<T>& mover = state.movers[batch.a[lane]];
            const Piece<T>& piece = state.fixtures.pieces[batch.b[lane]];
            const Separation<T> apart = piece.rail.separation(mover.position, mover.radius);
            post_touch(slice, batch.a[lane], piece.body, apart,
                       {{}, piece.rail.velocity_at(apart.point(mover.position, mover.radius)), {}}, T(0));
        }
        // Going on to the next segment of a chain is no new touch.
        for (const u32 lane : EachBit{state.census.chains > 0 ? verdict.touching : 0U})
            slice.scratch.joined.push_back({state.mover_id(batch.a[lane]), state.piece_id(batch.b[lane])});
    }
    slice.stats.contacts = contacts;
}

/// Drops each touch of a pair that was in contact already or has a Hit in this slice, and makes one Hit of the two
/// bounces in a corner of a chain. `soft` counts the notices, at the start of the slice's, that came from the solver.
template <Scalar T> CAROM_NOINLINE void drop_repeated_hits(const Slice<T>& slice, u32 soft) {
    State<T>& state = slice.state;
    Buffer<Notice<T>>& queue = state.notices.queue;
    bool any_touch = false;
    for (u32 index = slice.first_notice; index < queue.size(); ++index)
        any_touch |= queue[index].kind == NoticeKind::touch;
    if (!any_touch && state.census.chains == 0) return;

    PairTable<u32>& reported = slice.scratch.reported;
    reported.clear();
    for (const IdPair& pair : state.joined)
        if (state.registry.find(pair.a) != nullptr && state.registry.find(pair.b) != nullptr)
            reported.add_if_new(unordered_key(pair.a.index(), pair.b.index()), none);

    const auto is_repeat = [&](u32 index) {
        const Hit<T>& hit = queue[index].hit;
        const u64 key = unordered_key(hit.a.index(), hit.b.index());
        u32* const earlier = reported.find(key);
        if (earlier == nullptr) return reported.add(key, index), false;
        if (queue[index].kind == NoticeKind::touch) return true;
        const u32 before = std::exchange(*earlier, index);
        const Entry<T>& other = state.registry[hit.b.index()];
        if (before == none || other.home != Home::line || !state.fixtures.lines[other.where].chain) return false;
        Hit<T>& first = queue[before].hit;
        const T radius = state.movers[state.registry[hit.a.index()].where].radius;
        if (mul(hit.time - first.time, hit.speed) > mul(T(0.01), radius)) return false;
        const Vec2<T> impulse = first.normal * first.impulse + hit.normal * hit.impulse;
        if (dot(first.normal, hit.normal) < T(-0.99)) return false;
        first.normal = normalized(impulse);
        first.impulse = length(impulse);
        *earlier = before;
        return true;
    };
    // An exact impact knows more about a touch than the solver does, so the impacts go first.
    const u32 count = queue.size() - slice.first_notice;
    for (u32 step = 0; step < count; ++step) {
        const u32 index = slice.first_notice + (step + soft < count ? step + soft : step + soft - count);
        queue[index].removed = is_repeat(index);
    }
    queue.keep_if([](const Notice<T>& notice) { return notice.kind == NoticeKind::exit || !notice.removed; });
}

} // namespace carom::detail::inline CAROM_ABI
