// A circle is buried if its centre is within a filled solid that it collides with. The edges of that solid then let it
// pass, and it is moved out as from any overlap. Every other wall still holds it.
#pragma once

#include <carom/detail/shapes/cast_arc.hpp>
#include <carom/detail/store/outline.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A circle that may be buried. The ball of `predict` has no body, and so no joints.
template <Scalar T> struct Digger {
    Disc<T> circle;
    CollisionFilter filter;
    u32 body = none;

    static Digger of_sim(const State<T>& state, u32 slot) {
        return {state.sims[slot].disc(), state.sim_filter(slot), state.sims.bodies[slot]};
    }
    [[nodiscard]] bool collides_with(const State<T>& state, u32 other) const {
        return collides(filter, state.registry[other].filter) && !state.joints.separate(body, other);
    }
};

/// Calls `visit(body)` for each solid that buries a circle, in no fixed order.
template <Scalar T>
CAROM_NOINLINE void each_burying(const State<T>& state, const Digger<T>& digger, FunctionRef<void(u32)> visit) {
    const Vec2<T> center = digger.circle.center;
    each_filled_near(state, {center, center, 0}, solid_bits(digger.filter.struck()), [&](u32 body) {
        if (digger.collides_with(state, body) && Outline<T>(state, body).place_of(center) != Place::outside)
            visit(body);
    });
}

/// True if a wall that holds a buried circle stands between its centre and where this exit would leave that.
template <Scalar T>
CAROM_NOINLINE bool is_blocked(const State<T>& state, const Digger<T>& digger, const Exit<T>& exit) {
    const Disc<T>& circle = digger.circle;
    const Capsule<T> ray{circle.center, circle.center + exit.normal * (exit.depth + circle.radius), 0};
    const u32 own_body = state.geometry.colliders[exit.collider].body;
    return !state.solid_colliders.search(QueryVolume<T>(ray, solid_bits(digger.filter.struck())), [&](u32 index) {
        const Collider<T>& wall = state.geometry.colliders[index];
        if (wall.body == own_body || wall.is(collider_one_way) || !digger.collides_with(state, wall.body)) return true;
        if (!cast_at_wall(ray, wall.wall, T(1), false)) return true;
        return wall.is(collider_filled) && Outline<T>(state, wall.body).place_of(circle.center) != Place::outside;
    });
}

/// The nearest exit of a buried circle that no other wall blocks, so that it leaves a row of tiles by the top and not
/// by a joint. Its collider is `none` if the circle is not buried, or is walled in.
template <Scalar T> CAROM_NOINLINE Exit<T> way_out(const State<T>& state, const Digger<T>& digger) {
    Exit<T> best;
    each_burying(state, digger, [&](u32 body) {
        const Outline<T> outline(state, body);
        Exit<T> exit;
        for (u32 tries = 0; tries < tuning::most_exits; ++tries) {
            exit = outline.nearest_exit(digger.circle.center, exit);
            if (exit.collider == none) return;
            if (is_blocked(state, digger, exit)) continue;
            const bool is_nearer = exit.depth != best.depth ? exit.depth < best.depth : exit.collider < best.collider;
            if (best.collider == none || is_nearer) best = exit;
            return;
        }
    });
    return best;
}

/// True if a body is a sim that the next slice will move out of a filled solid.
template <Scalar T> bool has_way_out(const State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    return entry.storage == StorageKind::sim && way_out(state, Digger<T>::of_sim(state, entry.where)).collider != none;
}

} // namespace carom::detail::inline CAROM_ABI
