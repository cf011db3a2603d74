// A pair with a kick parts at any touch, however slow, so like a projectile's it is kept from the solver. That holds
// only while the kick alone is a bounce: a ball rests on one that is too weak to lift it for a slice.
#pragma once

#include <carom/detail/rules/bounce.hpp>
#include <carom/detail/shapes/approach.hpp>
#include <carom/detail/step/narrow/lane_geometry.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The solid lanes of a batch whose kick is a bounce.
template <PairKind Kind, Scalar T>
CAROM_NOINLINE u32 kicking_lanes(const State<T>& state, const Batch<T>& batch, u32 solid, T inverse_dt) {
    u32 lanes = 0;
    for (const u32 lane : EachBit{solid}) {
        const BodySim<T>& a = state.sims[batch.a[lane]];
        // A wall pair has only one sim, which then stands for both.
        const BodySim<T>& b = Kind == PairKind::ball ? state.sims[batch.b[lane]] : a;
        const T other_kick = Kind == PairKind::ball ? state.sim_kick(batch.b[lane])
                                                    : state.kick_of(state.geometry.colliders[batch.b[lane]]);
        const T kick = greater(state.sim_kick(batch.a[lane]), other_kick);
        const bool bounces =
            kick > 0 && a.inverse_mass + b.inverse_mass > 0 &&
            kick > rest_speed(greater(a.external_dv, b.external_dv), greater(a.contact_dv, b.contact_dv),
                              lesser(a.radius, b.radius), inverse_dt);
        lanes |= u32{bounces} << lane;
    }
    return lanes;
}

/// The search for a time of impact finds only a pair that closes. One with a kick also parts if it only lies in touch.
template <Scalar T>
std::optional<Approach<T>> kick_touch_now(const Separation<T>& apart, Vec2<T> velocity, T tolerance) {
    const T closing = dot(velocity, apart.normal);
    return apart.gap <= tolerance && closing >= 0 ? std::optional(Approach<T>{0, apart, closing}) : std::nullopt;
}

} // namespace carom::detail::inline CAROM_ABI
