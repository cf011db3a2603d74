// Sorts each listed pair into cold (lasting contact, for the solver), hot (to be predicted exactly) or neither.
// A cold pair need not touch: with a gap it is a speculative contact, which only acts if the gap would close.
#pragma once

#include <carom/detail/geometry/response.hpp>
#include <carom/detail/rules/hand_over.hpp>
#include <carom/detail/rules/joints.hpp>
#include <carom/detail/step/lanes.hpp>

namespace carom::detail::inline CAROM_ABI {

/// What the rule needs to know of eight pairs.
template <Scalar T> struct Encounter {
    WideVec<T> normal;   // from a to b
    WideVec<T> velocity; // of a, seen from b
    Wide<T> distance, gap;
    Wide<T> radius; // the smaller
    Wide<T> restitution, friction, load, fall;
    Which<T> solid;
    Which<T> curved; // b is round where it is closest
};

template <Scalar T> struct ScreenRule {
    T dt, per_second, drag_sag;
    Mix restitution_mix, friction_mix;

    explicit ScreenRule(const Slice<T>& slice)
        : dt(slice.dt), per_second(slice.per_second), drag_sag(slice.drag_sag),
          restitution_mix(slice.state.settings.restitution_mix), friction_mix(slice.state.settings.friction_mix) {}

    CAROM_INLINE Verdict judge(const Encounter<T>& pair, Batch<T>& batch, Rows<T>& rows) const {
        const Wide<T> closing = dot(pair.velocity, pair.normal);
        const Wide<T> travel = closing * dt;
        // A free body that has a gap still to fall will arrive faster than it is now.
        const Wide<T> speed =
            magnitude(closing) + keep((pair.load <= T(0)) & (pair.gap > pair.radius * Limits<T>::touch), pair.fall);
        const Which<T> bounces = pair.restitution * speed > rest_speed(pair.fall, pair.load, pair.radius, per_second);
        const Which<T> fast = travel > soft_depth<T>(pair.load, pair.radius);
        // The solver's tangent plane would kick a pair that is only passing.
        const Wide<T> speed2 = length_squared(pair.velocity);
        const Which<T> misses =
            square(cross(pair.velocity, pair.normal) * pair.distance) > square(pair.distance - pair.gap) * speed2;
        const Which<T> skims = pair.curved & misses & (pair.gap < travel * T(1.25)) &
                               (speed2 > square(pair.radius * mul(T(0.1), per_second)));

        const Which<T> cold = without(pair.solid, bounces | fast | skims);
        const Which<T> overlapped = pair.solid & (pair.gap < pair.radius * -overlap_slop<T>);
        const Which<T> in_reach =
            (pair.load > T(0)) | (pair.gap < travel + pair.fall * dt + pair.radius * T(0.001) + drag_sag);

        const Wide<T> old_push = Wide<T>::load(batch.normal);
        const Wide<T> old_drag = Wide<T>::load(batch.tangent);
        const Which<T> touched = old_push >= T(0);
        const Which<T> meets =
            overlapped | (pair.solid & (pair.gap <= pair.radius * Limits<T>::touch) & (closing >= T(0)));
        const Wide<T> push = keep(cold & touched, old_push);
        const Which<T> touches = meets | (touched & ((pair.gap <= pair.radius * contact_margin<T>) | (push > T(0))));
        select(pair.solid, select(touches, push, Batch<T>::apart), old_push).store(batch.normal);
        select(pair.solid, keep(cold, old_drag), old_drag).store(batch.tangent);

        const Verdict verdict{.cold = static_cast<u8>(cold.bits()),
                              .hot = static_cast<u8>(without(pair.solid & in_reach, cold).bits()),
                              .overlapped = static_cast<u8>(overlapped.bits()),
                              .urgent = static_cast<u8>(((cold & in_reach) | overlapped).bits()),
                              .began = static_cast<u8>(without(meets, touched).bits()),
                              .touching = static_cast<u8>((pair.solid & touches).bits())};
        if (verdict.urgent != 0) rows = {pair.normal, pair.gap, pair.radius, pair.friction, T(0)};
        return verdict;
    }
};

/// Two centres on one point have no normal, so each pair is given a direction of its own.
template <Scalar T> CAROM_NOINLINE WideVec<T> arbitrary_directions(const Batch<T>& batch) {
    T x[width];
    T y[width];
    for (u32 lane = 0; lane < width; ++lane) {
        const Vec2<T> direction = rotation(static_cast<T>((batch.a[lane] * 73U + batch.b[lane] * 151U) % 710U));
        x[lane] = direction.x, y[lane] = direction.y;
    }
    return {Wide<T>::load(x), Wide<T>::load(y)};
}

template <Scalar T> CAROM_NOINLINE void screen_balls(const Slice<T>& slice, u32 begin, u32 end) {
    const Movers<T>& movers = slice.state.movers;
    const ScreenRule<T> rule(slice);
    const bool projectiles = slice.state.census.projectiles > 0;
    Batch<T>* const batches = slice.state.ball_pairs.batches.data();
    const u32* const awake = slice.state.ball_pairs.awake.data();
    Verdict* const verdicts = slice.scratch.balls.verdicts.data();
    Rows<T>* const rows = slice.scratch.balls.rows;

    for (u32 position = begin; position < end; ++position) {
        Batch<T>& batch = batches[awake[position]];
        const u32 live = batch.template live_lanes<PairKind::ball>();
        u32 fatal = 0; // any touch ends a projectile, so it is never the solver's
        for (const u32 lane : EachBit{projectiles ? live : 0})
            if (movers[batch.a[lane]].is(mover_projectile) || movers[batch.b[lane]].is(mover_projectile))
                fatal |= 1U << lane;

        const Records<T> a = movers.records(batch.a);
        const Records<T> b = movers.records(batch.b);
        Encounter<T> pair;
        const Quads<T> a_shape = a.load(shape_record);
        const Quads<T> b_shape = b.load(shape_record);
        const WideVec<T> offset = WideVec<T>(b_shape) - WideVec<T>(a_shape);
        pair.distance = length(offset);
        const Which<T> distinct = pair.distance > T(0);
        pair.normal = keep(distinct, offset * (Wide<T>(1) / pair.distance));
        if ((live & ~distinct.bits()) != 0) [[unlikely]]
            pair.normal = select(distinct, pair.normal, arbitrary_directions(batch));
        pair.gap = pair.distance - (a_shape.c + b_shape.c);
        pair.radius = lesser(a_shape.c, b_shape.c);
        pair.friction = mix(rule.friction_mix, a_shape.d, b_shape.d);

        const Quads<T> a_motion = a.load(motion_record);
        const Quads<T> b_motion = b.load(motion_record);
        pair.velocity = WideVec<T>(a_motion) - WideVec<T>(b_motion);
        pair.solid = pair.curved = Which<T>::from_bits(live & ~fatal) & (a_motion.d + b_motion.d > T(0));

        const Quads<T> a_contact = a.load(contact_record);
        const Quads<T> b_contact = b.load(contact_record);
        pair.restitution = mix(rule.restitution_mix, a_contact.a, b_contact.a);
        pair.load = greater(a_contact.b, b_contact.b);
        pair.fall = greater(a_contact.c, b_contact.c);

        Verdict verdict = rule.judge(pair, batch, rows[position]);
        verdict.hot |= static_cast<u8>(fatal);
        verdicts[position] = verdict;
    }
}

/// False for a pair that the solver must leave alone: a covered end, the back of a one-way line, or a projectile.
template <Scalar T> bool wall_holds(const Slice<T>& slice, u32 slot, u32 index, T beyond) {
    State<T>& state = slice.state;
    const Mover<T>& mover = state.movers[slot];
    const Piece<T>& piece = state.fixtures.pieces[index];
    if (mover.is(mover_projectile) || piece.is(piece_projectile)) return false;
    if (piece.is(piece_one_way) && !slice.scratch.supports.holds(state, slot, index, piece.rail, mover.course()))
        return false;
    return beyond == 0 || piece.is(piece_round) ||
           !end_is_covered(state, state.mover_role(slot), mover.disc(), index, beyond, T(0));
}

template <Scalar T> CAROM_NOINLINE void screen_walls(const Slice<T>& slice) {
    State<T>& state = slice.state;
    const ScreenRule<T> rule(slice);
    ListWork<T>& work = slice.scratch.walls;
    const bool special = state.census.projectiles > 0 || state.census.one_ways > 0;

    for (u32 position = 0; position < state.wall_pairs.awake.size(); ++position) {
        Batch<T>& batch = state.wall_pairs.batches[state.wall_pairs.awake[position]];
        const Records<T> movers = state.movers.records(batch.a);
        const Records<T> pieces = state.fixtures.records(batch.b);
        const Quads<T> shape = movers.load(shape_record);
        const Quads<T> motion = movers.load(motion_record);
        const Quads<T> contact = movers.load(contact_record);
        const Quads<T> surface = pieces.load(surface_record);
        const WallLanes<T> wall(pieces, shape);
        const Which<T> curved = magnitude(wall.beyond) > T(0);
        const WideVec<T> velocity = WideVec<T>(motion) - wall.velocity;

        u32 solid = batch.template live_lanes<PairKind::wall>() & (motion.d > T(0)).bits();
        const u32 segment_ends = (curved & (pieces.load(extent_record).b > T(0))).bits();
        if (const u32 doubtful = special ? solid : solid & segment_ends; doubtful != 0) {
            // An end that is out of reach is left to the impacts, which saves the search for what covers it.
            const Wide<T> reach =
                (greater(dot(velocity, wall.normal), T(0)) + contact.c) * slice.dt + shape.c * contact_margin<T>;
            const u32 distant = (wall.gap > reach).bits() & segment_ends;
            for (const u32 lane : EachBit{doubtful}) {
                if (!has_lane(distant, lane) && wall_holds(slice, batch.a[lane], batch.b[lane], wall.beyond[lane]))
                    continue;
                solid ^= 1U << lane;
                batch.normal[lane] = has_lane(distant, lane) ? Batch<T>::apart : lesser(batch.normal[lane], 0);
                batch.tangent[lane] = 0;
            }
        }

        const Encounter<T> pair{wall.normal,
                                velocity,
                                wall.distance,
                                wall.gap,
                                shape.c,
                                mix(rule.restitution_mix, contact.a, surface.a),
                                mix(rule.friction_mix, shape.d, surface.b),
                                contact.b,
                                contact.c,
                                Which<T>::from_bits(solid),
                                curved};
        work.verdicts[position] = rule.judge(pair, batch, work.rows[position]);
        work.more[position].wall_normal_speed = dot(wall.velocity, wall.normal);
        work.more[position].wall_tangent_speed = cross(wall.normal, wall.velocity + wall.direction * surface.c);
    }
}

template <Scalar T> void screen_pairs(const Slice<T>& slice) {
    const State<T>& state = slice.state;
    Scratch<T>& scratch = slice.scratch;
    const u32 balls = state.ball_pairs.awake.size();
    const u32 walls = state.wall_pairs.awake.size();
    const u32 slots = state.movers.size();
    SolverBodies<T>& solver = scratch.solver;
    scratch.balls.verdicts.resize(balls);
    scratch.walls.verdicts.resize(walls);
    scratch.arena.carve(detail::slice(scratch.balls.rows, balls),
                        detail::slice(scratch.balls.more, state.census.odd_inertia > 0 ? balls : 0),
                        detail::slice(scratch.walls.rows, walls), detail::slice(scratch.walls.more, walls),
                        detail::slice(solver.probe, slots), detail::slice(solver.drift, slots),
                        detail::slice(solver.velocity, slots), detail::slice(solver.shift, slots));
    slice.in_chunks(balls, [&](u32 begin, u32 end, u32) { screen_balls(slice, begin, end); });
    if (walls > 0) screen_walls(slice);
}

} // namespace carom::detail::inline CAROM_ABI
