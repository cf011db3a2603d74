// Flies every awake mover to the end of the slice.
#pragma once

#include <carom/detail/edit/bodies.hpp>
#include <carom/detail/geometry/flight.hpp>
#include <carom/detail/step/slice.hpp>

namespace carom::detail::inline CAROM_ABI {

template <bool Dragged, Scalar T> CAROM_INLINE void move_groups(const Slice<T>& slice) {
    Movers<T>& movers = slice.state.movers;
    slice.each_group([&movers, &slice, dt = slice.dt](u32 group, u32 position) CAROM_INLINE_LAMBDA {
        const u32 first = group * width;
        movers.fetch_beyond(group);
        const Records<T> records = movers.group_records(group);
        const Quads<T> shape = records.load(shape_record);
        const Quads<T> motion = records.load(motion_record);
        const Quads<T> path = records.load(path_record);
        const Wide<T> span = Wide<T>(dt) - path.c;
        const WideVec<T> place = WideVec<T>(shape) + (WideVec<T>(motion) + WideVec<T>(path) * (span * T(0.5))) * span;

        Wide<T> accelerated = span;
        Wide<T> turned = motion.c * dt;
        Wide<T> spin = motion.c;
        if constexpr (Dragged) {
            const Which<T> dynamic = motion.d > T(0);
            const Quads<T> drag =
                Records<T>(&slice.state.traits[0].gravity_scale, sizeof(Traits<T>), &movers.bodies[first]).load();
            accelerated = span * fit_drag<T>(keep(dynamic, drag.b), span).gain;
            if (any(drag.d > T(0))) {
                const Decay<Wide<T>> decayed = decay<T>(keep(dynamic, drag.d) * dt);
                turned = turned * decayed.mean;
                spin = keep(square(spin) > Limits<T>::tiny, spin * decayed.left);
            }
        }
        WideVec<T> velocity = WideVec<T>(motion) + WideVec<T>(path) * accelerated;
        if (const u32 held = slice.solved ? slice.scratch.held[group] : 0; held != 0) {
            const Records<T> set_aside(&slice.scratch.solver.velocity[first].xy.x, sizeof(Quad<T>));
            velocity = select(Which<T>::from_bits(held), WideVec<T>(set_aside.load()), velocity);
        }

        const auto fits = [](const Wide<T>& value) CAROM_INLINE_LAMBDA { return magnitude(value) <= Limits<T>::range; };
        const Which<T> in_range = fits(place.x) & fits(place.y) & fits(velocity.x) & fits(velocity.y) & fits(motion.c);
        slice.scratch.lane_bits[position] = static_cast<u8>(all_lanes ^ in_range.bits());
        records.store({select(in_range, place.x, shape.a), select(in_range, place.y, shape.b), shape.c, shape.d},
                      shape_record);
        records.store({velocity.x, velocity.y, spin, motion.d}, motion_record);
        (Wide<T>::load(&movers.angles[first]) + keep(in_range, turned)).store(&movers.angles[first]);
    });
}

template <Scalar T> T within_range(T value) {
    return is_finite(value) ? clamp(value, -Limits<T>::range, Limits<T>::range) : 0;
}

/// Deactivates a body that has drifted out of range, with values that a setter would accept.
template <Scalar T> CAROM_NOINLINE void retire_runaway(const Slice<T>& slice, u32 body) {
    Pose<T> pose = read_pose(slice.state, slice.state.registry[body]);
    for (T* value : {&pose.position.x, &pose.position.y, &pose.velocity.x, &pose.velocity.y, &pose.angular_velocity})
        *value = within_range(*value);
    if (!is_finite(pose.angle)) pose.angle = 0;
    pose.active = false;
    write_pose(slice.state, body, pose);
    ++slice.stats.bodies_out_of_range;
}

template <Scalar T> CAROM_NOINLINE void move_bodies(const Slice<T>& slice) {
    slice.scratch.lane_bits.resize(slice.scratch.groups.size());
    slice.state.census.dragged > 0 ? move_groups<true>(slice) : move_groups<false>(slice);
    slice.each_flagged(slice.scratch.lane_bits,
                       [&](u32 slot) { retire_runaway(slice, slice.state.movers.bodies[slot]); });
}

template <Scalar T> void remove_spent_projectiles(const Slice<T>& slice) {
    for (const u32 body : slice.scratch.spent_bodies)
        if (slice.state.registry[body].home != Home::vacant) remove_body(slice.state, body);
    slice.scratch.spent_bodies.clear();

    // One that is still here found its sensor spent by an earlier comer. It goes on, and hits in the next slice.
    State<T>& state = slice.state;
    for (const Interception<T>& interception : slice.scratch.interceptions) {
        const Entry<T>& entry = state.registry[interception.body];
        state.each_piece(entry, [&](u32 piece) { state.fixtures.pieces[piece].flags &= ~u32{piece_gone}; });
        if (entry.home != Home::mover) continue;
        const Vec2<T> velocity = interception.velocity;
        state.movers[entry.where].flags &= ~u32{mover_gone};
        state.movers[entry.where].velocity = {within_range(velocity.x), within_range(velocity.y)};
    }
}

} // namespace carom::detail::inline CAROM_ABI
