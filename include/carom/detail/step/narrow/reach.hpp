// Cheap bounds on which listed pairs can touch within a slice. Most slices of a small game are free flight, and finding
// that out costs much less than the phases that it saves.
//
// `near_lanes` and `WallReach` go by the planned parabolas, and decide what may touch. `within_reach` is wider: it
// decides what the solver and the impacts are told of, and the solver may take a sim off its parabola.
#pragma once

#include <carom/detail/shapes/approach_arc.hpp>
#include <carom/detail/step/narrow/lane_geometry.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The lanes of a batch of ball pairs that are within `margin` radii, or may be within `time` seconds.
template <Scalar T> CAROM_INLINE u32 near_lanes(const BodySims<T>& sims, const Batch<T>& batch, T time, T margin) {
    const SimLanes<T> a(sims, batch.a);
    const SimLanes<T> b(sims, batch.b);
    const ShapeLanes<T> a_shape = a.shape();
    const ShapeLanes<T> b_shape = b.shape();
    const WideVec<T> offset = b_shape.position - a_shape.position;
    const Wide<T> distance2 = length_squared(offset);
    const Wide<T> reach = a_shape.radius + b_shape.radius + lesser(a_shape.radius, b_shape.radius) * margin;
    // `least` is the least distance along the present normal. It and the two terms below are all multiplied by the
    // present distance, which spares a root and a division.
    const Wide<T> closing = dot(a.motion().velocity - b.motion().velocity, offset);
    const Wide<T> normal_acceleration = dot(a.segment().acceleration - b.segment().acceleration, offset);
    const Wide<T> least =
        greater(distance2 - greater(closing + greater(normal_acceleration, T(0)) * time, T(0)) * time, T(0));
    return (square(least) <= square(reach) * distance2).bits() & batch.template live_lanes<PairKind::ball>();
}

/// The lanes in which either sim, falling freely from rest, would be `near_lanes` of the other, with room to spare. Two
/// such sims must sleep together, or they would wake each other in turn for ever.
template <Scalar T> CAROM_INLINE u32 linked_lanes(const BodySims<T>& sims, const Batch<T>& batch, T dt) {
    const SimLanes<T> a(sims, batch.a);
    const SimLanes<T> b(sims, batch.b);
    const ShapeLanes<T> a_shape = a.shape();
    const ShapeLanes<T> b_shape = b.shape();
    const Wide<T> reach = a_shape.radius + b_shape.radius +
                          lesser(a_shape.radius, b_shape.radius) * twice(tuning::contact_margin<T>) +
                          greater(a.contact().external_dv, b.contact().external_dv) * dt;
    return (length_squared(b_shape.position - a_shape.position) <= square(reach)).bits() &
           batch.template live_lanes<PairKind::ball>();
}

/// Of the lanes with the face of an arc, those whose sim stays off its ring for `dt` seconds.
template <Scalar T>
CAROM_NOINLINE u32 lanes_clear_of_arcs(const State<T>& state, const Batch<T>& batch, u32 faces, T dt) {
    u32 clear = 0;
    for (const u32 lane : EachBit{faces}) {
        const BodySim<T>& sim = state.sims[batch.a[lane]];
        const Wall<T>& arc = state.geometry.colliders[batch.b[lane]].wall;
        const Trajectory<T> relative = sim.trajectory() - Trajectory<T>{arc.capsule.origin, arc.capsule.velocity, {}};
        const Separation<T> apart =
            arc.ring_separation(relative.position, mul(sim.radius, 1 + tuning::reach_margin<T>));
        clear |= u32{apart.gap > 0 && time_to_ring(relative, apart, apart.gap, dt) > dt} << lane;
    }
    return clear;
}

/// How far each sim of a batch goes toward its wall in `dt` seconds. A capsule lies wholly behind its tangent plane, so
/// a sim that stays clear of that plane stays clear of the wall.
template <Scalar T> struct WallReach {
    Wide<T> radius, gap, travel;
    u32 unbounded; // the lanes whose wall turns or is an arc, so that the plane is no bound
    u32 clear;     // the lanes that cannot touch

    CAROM_INLINE WallReach(const State<T>& state, const Batch<T>& batch, T dt) {
        const SimLanes<T> sims(state.sims, batch.a);
        const ShapeLanes<T> shape = sims.shape();
        const WallLanes<T> walls(state, batch);
        const CapsuleLanes<T> capsule = walls.capsule();
        const WallSeparation<T> apart(capsule, shape);
        const Wide<T> closing = dot(sims.motion().velocity - apart.velocity, apart.normal);
        const Wide<T> normal_acceleration = greater(dot(sims.segment().acceleration, apart.normal), T(0));
        radius = shape.radius;
        gap = apart.gap;
        travel = greater((closing + normal_acceleration * half(dt)) * dt, T(0));
        unbounded = (magnitude(capsule.spin) > T(0)).bits() | walls.faces;
        clear = (gap - travel > radius * tuning::reach_margin<T>).bits() & ~unbounded;
        if (walls.faces != 0) clear |= lanes_clear_of_arcs(state, batch, walls.faces, dt);
    }
};

/// The pairs that the narrow phase does not dismiss: those with a sim in lasting contact, which may be pushed anywhere,
/// and those whose gap could close in the slice. `travel` is how far each closes at its present velocity.
template <Scalar T>
CAROM_INLINE LaneMask<T> within_reach(const ContactGeometry<T>& pair, const Wide<T>& travel, T dt, T damping_sag) {
    const Wide<T> reach = travel + pair.external_dv * dt + pair.radius * tuning::reach_margin<T> + damping_sag;
    return (pair.contact_dv > T(0)) | (pair.gap < reach);
}

/// The pairs that keep their distance, but in which one sim would run into the other if that one stopped. A landing
/// pile stops several layers in one slice, and the solver can pass that on only through the contacts that it is given.
template <Scalar T>
CAROM_INLINE LaneMask<T> follows_closely(const ContactGeometry<T>& pair, const Wide<T>& travel, T dt) {
    const LaneMask<T> keeps_distance = travel * tuning::speculative_horizon<T> < pair.gap;
    const Wide<T> depth_if_stopped = (pair.closing_if_stopped + pair.external_dv) * dt - pair.gap;
    return keeps_distance & (depth_if_stopped > pair.radius * tuning::following_depth<T>);
}

/// True if a listed pair touches, or may come to touch in the next `dt` seconds if every sim flies its planned
/// parabola.
template <Scalar T> CAROM_NOINLINE bool any_pair_may_touch(const State<T>& state, T dt) {
    for (const u32 index : state.ball_pairs.awake) {
        const Batch<T>& batch = state.ball_pairs.batches[index];
        if (near_lanes(state.sims, batch, dt, tuning::reach_margin<T>) != 0) return true;
    }
    for (const u32 index : state.wall_pairs.awake) {
        const Batch<T>& batch = state.wall_pairs.batches[index];
        const u32 near_walls = ~WallReach<T>(state, batch, dt).clear & batch.template live_lanes<PairKind::wall>();
        if (near_walls != 0) return true;
    }
    return false;
}

/// True if a sim is listed with a one-way line. The narrow phase must see every such pair, to note who has cleared it.
template <Scalar T> CAROM_NOINLINE bool any_pair_is_one_way(const State<T>& state) {
    for (const u32 index : state.wall_pairs.awake) {
        const Batch<T>& batch = state.wall_pairs.batches[index];
        if (collider_lanes_with(state, batch, collider_one_way) != 0) return true;
    }
    return false;
}

} // namespace carom::detail::inline CAROM_ABI
