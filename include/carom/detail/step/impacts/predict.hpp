// Finds the next impact of a pair along the known paths, and schedules it unless it is slow enough for the next solve.
#pragma once

#include <carom/detail/geometry/approach.hpp>
#include <carom/detail/rules/joints.hpp>
#include <carom/detail/step/impacts/agenda.hpp>
#include <carom/detail/step/impacts/budget.hpp>
#include <carom/detail/step/lanes.hpp>
#include <carom/detail/step/leash.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A held mover's true velocity, less that of its path. Undoing overlap moves a body but must not bounce it.
template <Scalar T> CAROM_INLINE Vec2<T> hidden_velocity(const Slice<T>& slice, u32 slot) {
    return slice.held(slot) ? slice.scratch.solver.velocity[slot].xy - slice.state.movers[slot].velocity : Vec2<T>{};
}

/// A projectile is spent by overlap, and by resting on something, but not by a surface that it is just leaving.
template <Scalar T> bool touches_already(const Separation<T>& apart, Vec2<T> velocity, T tolerance) {
    return apart.gap < -tolerance || (apart.gap <= tolerance && dot(velocity, apart.normal) >= 0);
}

template <Scalar T> CAROM_NOINLINE void predict_balls(Slice<T>& slice, u32 first, u32 second, T now) {
    const Mover<T>& a = slice.state.movers[first];
    const Mover<T>& b = slice.state.movers[second];
    if (((a.flags | b.flags) & mover_gone) != 0 || !slice.state.movers_collide(first, second)) return;
    const Course<T> relative = a.course_from(now) - b.course_from(now);
    const bool fatal = ((a.flags | b.flags) & mover_projectile) != 0;
    const T reach = a.radius + b.radius;
    const T tolerance = mul(Limits<T>::touch, lesser(a.radius, b.radius));
    std::optional<Approach<T>> touch;
    if (fatal) [[unlikely]] {
        const Separation<T> apart = separation_of_circles(-relative.position, reach);
        if (touches_already(apart, relative.velocity, tolerance)) touch = Approach<T>{0, apart, 0};
    }
    if (!touch) touch = approach_circle(relative, reach, tolerance, slice.dt - now);
    if (!touch) return;

    if (!fatal) {
        const Meeting<T> meeting = Meeting<T>::of(slice, a, b);
        const T closing = touch->closing +
                          dot(hidden_velocity(slice, first) - hidden_velocity(slice, second), touch->separation.normal);
        if (!meeting.rebounds(slice, closing) && mul(closing, slice.dt) <= soft_depth<T>(meeting.load, meeting.radius))
            return;
        if (meeting.spent(slice, PairKind::ball)) return static_cast<void>(++slice.stats.impacts_over_budget);
    }
    const bool was_apart = length_squared(relative.position) > square(reach + tolerance);
    schedule(slice, now,
             {first, second, a.hits, b.hits, touch->separation.normal, touch->delay, EventKind::ball, was_apart});
}

/// One mover, from its own clock, against the `others` but itself and `except`. It overwrites the spare end of
/// `others`.
template <Scalar T> CAROM_INLINE void predict_many_balls(Slice<T>& slice, u32 slot, u32 except, Buffer<u32>& others) {
    if (others.empty()) return;
    const Movers<T>& movers = slice.state.movers;
    const Mover<T>& mover = movers[slot];
    const T now = mover.clock;
    Wide<u32>(slot).store(others.end());
    slice.work_left -= others.size() - 1;
    for (u32 first = 0; first < others.size(); first += width) {
        const Wide<u32> slots = Wide<u32>::load(&others[first]);
        const u32 lanes = all_lanes ^ (equal_bits(slots, slot) | equal_bits(slots, except));
        if (lanes == 0) continue;
        const Records<T> records = movers.records(&others[first]);
        const Quads<T> shape = records.load(shape_record);
        const Quads<T> path = records.load(path_record);
        const Wide<T> elapsed = Wide<T>(now) - path.c;
        const WideVec<T> velocity(records.load(motion_record));
        const WideVec<T> gained = WideVec<T>(path) * elapsed;
        const Which<T> close = may_touch(WideVec<T>(shape) + (velocity + gained * T(0.5)) * elapsed - mover.position,
                                         velocity + gained - mover.velocity, WideVec<T>(path) - mover.acceleration,
                                         shape.c + mover.radius, slice.dt - now);
        for (const u32 lane : EachBit{close.bits() & lanes}) predict_balls(slice, slot, others[first + lane], now);
    }
}

/// The fence: a slow hit on a wall may sink in, but never past `fence_depth`. The paths include the undoing of overlap,
/// and impacts have the last word, so this one rule keeps every centre on its side of every wall.
template <Scalar T> bool may_sink(const Slice<T>& slice, const Mover<T>& mover, const Approach<T>& touch) {
    const T press = greater(dot(mover.acceleration, touch.separation.normal), 0);
    const T travel = mul(touch.closing + mul(press, half(slice.dt)), slice.dt);
    const T to_fence = greater(touch.separation.gap + mul(fence_depth<T>, mover.radius), 0);
    const T rounding = mul(Limits<T>::touch, greater(touch.separation.gap + mover.radius, 0));
    return travel <= lesser(soft_depth<T>(mover.load, mover.radius), to_fence + rounding);
}

/// From the mover's own clock.
template <Scalar T> CAROM_NOINLINE void predict_wall(Slice<T>& slice, u32 slot, u32 index) {
    State<T>& state = slice.state;
    const Mover<T>& mover = state.movers[slot];
    const Piece<T>& piece = state.fixtures.pieces[index];
    if (piece.is(piece_gone) || mover.is(mover_gone | mover_asleep) ||
        !collides(state.mover_role(slot), state.piece_role(index)))
        return;
    const bool fatal = mover.is(mover_projectile) || piece.is(piece_projectile);
    const Course<T> course = mover.course();
    const T now = mover.clock;

    const auto rule = [&](const Approach<T>& touch, const Rail<T>& rail) {
        const Course<T> then = course.from(touch.delay);
        const T beyond = touch.separation.beyond;
        if (piece.is(piece_one_way) && !slice.scratch.supports.holds(state, slot, index, rail, then))
            return Ruling::sink;
        if (fatal) return Ruling::impact;
        const Meeting<T> meeting = Meeting<T>::of(slice, mover, piece);
        const bool spent = meeting.spent(slice, PairKind::wall);
        const bool bounces = !spent && meeting.rebounds(slice, touch.closing + dot(hidden_velocity(slice, slot),
                                                                                   touch.separation.normal));
        if (!bounces && may_sink(slice, mover, touch)) return Ruling::sink;
        if (spent && rail.moves() && is_crushed(slice, slot, meeting))
            return ++slice.stats.impacts_over_budget, Ruling::sink;
        const bool covered = beyond != 0 && end_is_covered(state, state.mover_role(slot), {then.position, mover.radius},
                                                           index, beyond, now + touch.delay);
        return covered ? Ruling::covered : Ruling::impact;
    };

    const Rail<T> rail = piece.rail.moves() ? piece.rail.after(now) : piece.rail;
    std::optional<Approach<T>> touch = approach_rail(course, mover.radius, rail, slice.dt - now, rule);
    if (fatal) [[unlikely]] {
        const Approach<T> at_once{0, rail.separation(mover.position, mover.radius), 0};
        const Vec2<T> velocity = mover.velocity - rail.velocity_at(mover.position);
        if (touches_already(at_once.separation, velocity, mul(Limits<T>::touch, mover.radius)) &&
            rule(at_once, rail) == Ruling::impact)
            touch = at_once;
    }
    if (touch)
        schedule(
            slice, now,
            {slot, index, mover.hits, 0, touch->separation.normal, touch->delay, EventKind::wall, touch->delay > 0});
}

/// Makes sure that the broadphase finds a mover all along the rest of its path.
template <Scalar T> CAROM_INLINE void cover_path(const Slice<T>& slice, u32 slot) {
    State<T>& state = slice.state;
    const Mover<T>& mover = state.movers[slot];
    const Capsule<T> path = mover.course().swept(mover.radius, slice.dt - mover.clock);
    if (!state.moving.covers(slot, path, state.list.slack))
        state.moving.grow(slot, path, state.mover_role(slot).groups());
}

/// Predicts a mover whose path has changed against everything near that path, but for one other mover.
template <Scalar T> CAROM_NOINLINE void predict_surroundings(Slice<T>& slice, u32 slot, u32 except) {
    const State<T>& state = slice.state;
    const Mover<T>& mover = state.movers[slot];
    const Capsule<T> path = mover.course().swept(mover.radius, slice.dt - mover.clock);
    const Groups groups = solid_groups(state.census.shared_bits != 0 ? ~0U : state.mover_role(slot).struck());

    if ((groups & state.census.solid_categories) != 0) {
        const Probe<T> probe(path.widened(state.list.slack), groups);
        Buffer<u32>& others = slice.scratch.indices;
        // In a clump, undoing overlap throws everything off course, though nothing is really moving.
        const bool idles_in_clump =
            state.list.incomplete &&
            length_squared((mover.velocity + hidden_velocity(slice, slot)) * slice.dt) < square(mover.radius);
        if (slice.work_left <= 0 || idles_in_clump) [[unlikely]] {
            constexpr u32 most_others = 32;
            others.clear();
            const bool whole = state.moving.search(
                probe, [&](u32 other) { return others.push_back(other), others.size() < most_others; });
            if (!whole && !idles_in_clump) ++slice.stats.impacts_over_budget;
        } else {
            state.moving.collect(probe, others);
        }
        predict_many_balls(slice, slot, except, others);
    }
    state.fixed_solids.search_inline(Probe<T>(path, groups), [&](u32 piece) {
        --slice.work_left;
        return predict_wall(slice, slot, piece), true;
    });
}

template <Scalar T> CAROM_NOINLINE void predict_listed_balls(Slice<T>& slice) {
    const PairList<T>& list = slice.state.ball_pairs;
    for (u32 position = 0; position < list.awake.size(); ++position) {
        const u32 hot = slice.scratch.balls.verdicts[position].hot;
        if (hot == 0) continue;
        const Batch<T>& batch = list.batches[list.awake[position]];
        const Records<T> a = slice.state.movers.records(batch.a);
        const Records<T> b = slice.state.movers.records(batch.b);
        const auto difference = [&](MoverRecord record) CAROM_INLINE_LAMBDA {
            return WideVec<T>(a.load(record)) - WideVec<T>(b.load(record));
        };
        const Which<T> close = may_touch(difference(shape_record), difference(motion_record), difference(path_record),
                                         a.load(shape_record).c + b.load(shape_record).c, slice.dt);
        for (const u32 lane : EachBit{hot & close.bits()}) predict_balls(slice, batch.a[lane], batch.b[lane], T(0));
    }
}

/// Every listed wall pair is predicted, cold ones too, unless its tangent plane shows that it stays clear or within the
/// fence.
template <Scalar T> CAROM_NOINLINE void predict_listed_walls(Slice<T>& slice) {
    const State<T>& state = slice.state;
    for (u32 position = 0; position < state.wall_pairs.awake.size(); ++position) {
        const Batch<T>& batch = state.wall_pairs.batches[state.wall_pairs.awake[position]];
        const WallReach<T> reach(state, batch, slice.dt);
        const Which<T> shallow =
            (reach.travel <= reach.radius * T(0.001)) & (reach.gap > reach.radius * (T(0.01) - fence_depth<T>));
        const u32 rests = shallow.bits() & slice.scratch.walls.verdicts[position].cold & ~reach.turning;
        for (const u32 lane : EachBit{batch.template live_lanes<PairKind::wall>() & ~(reach.clear | rests)})
            predict_wall(slice, batch.a[lane], batch.b[lane]);
    }
}

} // namespace carom::detail::inline CAROM_ABI
