// The first phase: gives every awake mover its free parabola, and finds those that it takes off their leashes.
#pragma once

#include <carom/detail/geometry/flight.hpp>
#include <carom/detail/step/leash.hpp>

namespace carom::detail::inline CAROM_ABI {

// Returns the largest acceleration that is not gravity or a force.
template <bool Plain, Scalar T> CAROM_INLINE T plan_groups(const Slice<T>& slice, u32 begin, u32 end) {
    Movers<T>& movers = slice.state.movers;
    const T dt = slice.dt;
    const WideVec<T> gravity = slice.state.settings.gravity;
    const Wide<T> plain_fall = mul(length(slice.state.settings.gravity), dt);
    const bool forced = !slice.state.registry.rosters[roster_forced].empty();
    Wide<T> strongest_drag = T(0);

    for (u32 position = begin; position < end; ++position) {
        const u32 group = slice.scratch.groups[position];
        const u32 first = group * width;
        movers.fetch_beyond(group);
        const Records<T> records = movers.group_records(group);
        const Quads<T> shape = records.load(shape_record);
        const Quads<T> motion = records.load(motion_record);
        const Which<T> dynamic = motion.d > T(0);
        WideVec<T> velocity(motion);
        WideVec<T> acceleration = keep(dynamic, gravity);
        Wide<T> fall = keep(dynamic, plain_fall);

        if constexpr (!Plain) {
            const Records<T> traits(&slice.state.traits[0].gravity_scale, sizeof(Traits<T>), &movers.bodies[first]);
            const Quads<T> drag = traits.load(0);
            WideVec<T> pull = acceleration * drag.a;
            if (forced) pull = pull + WideVec<T>(traits.load(1)) * motion.d;
            const Wide<T> deceleration = keep(dynamic, drag.c);
            const WideVec<T> given = velocity;
            plan_flight<T>(velocity, acceleration, pull, keep(dynamic, drag.b), deceleration, Wide<T>(dt));
            velocity = select(dynamic, velocity, given);
            records.store({velocity.x, velocity.y, motion.c, motion.d}, motion_record);
            fall = length(pull) * dt;
            strongest_drag = greater(taxicab(acceleration - pull), strongest_drag);
            u32 stops = (deceleration > T(0)).bits();
            if (stops != 0) {
                const Wide<T> speed2 = length_squared(velocity);
                stops &= ((speed2 > T(0)) & (speed2 + dot(velocity, acceleration) * dt <= T(0))).bits();
            }
            slice.scratch.more_lane_bits[position] = static_cast<u8>(stops);
        }

        T falls[width];
        fall.store(falls);
        Mover<T>* const slots = &movers[first];
        CAROM_UNROLL
        for (u32 lane = 0; lane < width; ++lane) slots[lane].fall = falls[lane];
        records.store({acceleration.x, acceleration.y, T(0), T(0)}, path_record);
        if (slice.first) shape.a.store(&movers.start_x[first]), shape.b.store(&movers.start_y[first]);

        const WideVec<T> travel = (velocity + acceleration * half(dt)) * dt;
        const Wide<T> reach = shape.c + taxicab(acceleration) * mul(square(dt), T(0.125));
        const u32 strays = off_leash(movers, first, WideVec<T>(shape), travel, reach);
        slice.scratch.lane_bits[position] = static_cast<u8>(strays & movers.awake_lanes[group]);
    }
    if constexpr (Plain) return 0;
    T lanes[width];
    strongest_drag.store(lanes);
    T strongest = 0;
    for (const T drag : lanes) strongest = greater(drag, strongest);
    return strongest;
}

/// Leaves the strays in `scratch.lane_bits`.
template <Scalar T> CAROM_NOINLINE void plan_paths(Slice<T>& slice) {
    Scratch<T>& scratch = slice.scratch;
    scratch.lane_bits.resize(scratch.groups.size());
    scratch.stopping.clear();
    if (slice.state.flies_plainly()) {
        slice.in_chunks(scratch.groups.size(), [&](u32 begin, u32 end, u32) { plan_groups<true>(slice, begin, end); });
        return;
    }

    scratch.more_lane_bits.resize(scratch.groups.size());
    T drags[Slice<T>::most_chunks];
    const u32 chunks = slice.in_chunks(scratch.groups.size(), [&](u32 begin, u32 end, u32 chunk) {
        drags[chunk] = plan_groups<false>(slice, begin, end);
    });
    for (u32 chunk = 0; chunk < chunks; ++chunk)
        slice.drag_sag = greater(mul(drags[chunk], square(slice.dt)), slice.drag_sag);

    // The solver must not see table friction turn a body round, so it gets an even stop. The impacts make it exact.
    slice.each_flagged(scratch.more_lane_bits, [&](u32 slot) {
        Mover<T>& mover = slice.state.movers[slot];
        const u32 body = slice.state.movers.bodies[slot];
        const Vec2<T> heading = normalized(mover.velocity);
        const T excess = -dot(mover.velocity * slice.per_second + mover.acceleration, heading);
        mover.acceleration += heading * lesser(excess, twice(slice.state.traits[body].deceleration));
        scratch.stopping.push_back(body);
    });
}

} // namespace carom::detail::inline CAROM_ABI
