// What the narrow phase does for hinges, before and after it classifies the pairs.
#pragma once

#include <carom/detail/step/hinges/paths.hpp>
#include <carom/detail/step/narrow/classify.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Calls `visit(batch, nth, lanes)` for each awake batch of wall pairs that has some with a hinge.
template <class AnyState, class Visit> void each_hinge_batch(AnyState& state, const Visit& visit) {
    for (u32 nth = 0; state.features.hinges > 0 && nth < state.wall_pairs.awake.size(); ++nth) {
        auto& batch = state.wall_pairs.awake_batch(nth);
        if (const u32 lanes = collider_lanes_with(state, batch, collider_hinged); lanes != 0) visit(batch, nth, lanes);
    }
}

/// Wakes each hinge that an awake sim may touch, and shows the narrow phase the true spin of them all.
template <Scalar T> CAROM_NOINLINE void present_hinges(State<T>& state, T dt) {
    each_hinge_batch(state, [&](const Batch<T>& batch, u32, u32 lanes) {
        const u32 clear = WallReach<T>(state, batch, dt).clear;
        for (const u32 lane : EachBit{lanes})
            if (state.sims.is_awake(batch.a[lane]) &&
                (!has_lane(clear, lane) || state.sims[batch.a[lane]].contact_dv > 0))
                plan_hinge(state, state.geometry.colliders[batch.b[lane]].body, dt);
    });
    each_hinge(state, [&](u32 body, Line<T>& line) {
        if (line.hinge.slice.is_planned)
            set_hinge_path(state, body, line.hinge.slice.start_angle, line.hinge.slice.spin);
    });
}

/// Takes the pairs on hinges from the wide solver, since many sims share one hinge. It gives each hinge a new load.
template <Scalar T> CAROM_NOINLINE void set_hinge_pairs_aside(State<T>& state, const ClassifiedPairs<T>& walls, T dt) {
    each_hinge(state, [](u32, Line<T>& line) {
        if (line.hinge.slice.is_planned) line.hinge = {.torque = line.hinge.torque, .slice = line.hinge.slice};
    });
    each_hinge_batch(state, [&](const Batch<T>& batch, u32 nth, u32 lanes) {
        PairClasses& classes = walls.classes[nth];
        classes.hinged = static_cast<u8>(classes.needs_solver & lanes);
        classes.needs_solver ^= classes.hinged;
        for (const u32 lane : EachBit{classes.hinged}) {
            const u32 body = state.geometry.colliders[batch.b[lane]].body;
            plan_hinge(state, body, dt);
            if (has_lane(classes.touches.close, lane)) state.line_of(body).hinge.load = state.sim_id(batch.a[lane]);
        }
    });
}

} // namespace carom::detail::inline CAROM_ABI
