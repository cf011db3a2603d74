// Adding, reading and changing circles. The caller has checked the values.
#pragma once

#include <carom/detail/edit/joints.hpp>
#include <carom/detail/store/departed.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Adds a sim to the feature counts, or with a `sign` of -1 takes it out.
template <Scalar T> void count_sim(State<T>& state, u32 body, int sign) {
    const Entry<T>& entry = state.registry[body];
    const Traits<T> traits = state.traits_of(body);
    const auto count = [&](u32& total, bool has) { total += has ? static_cast<u32>(sign) : 0; };
    count(state.features.damped, !traits.has_default_flight());
    count(state.features.with_friction, state.sims[entry.where].friction > 0);
    count(state.features.odd_inertia,
          entry.filter.fixed_rotation || traits.inertia_factor != Traits<T>{}.inertia_factor);
    count(state.features.spin_braked, traits.brakes_spin());
    count(state.features.projectiles, entry.filter.projectile);
    count(state.features.kickers, traits.kick > 0);
}

template <Scalar T> CAROM_INLINE void note_steering(State<T>& state, u32 body, BodySim<T>& sim) {
    sim.flags |= sim_velocity_set;
    state.has_steering = true;
    state.registry[body].calm_checks = 0;
}

/// When the game sets the velocity of a dynamic sim. Slowing it along its way, as a drag or a speed cap does, is not
/// steering: that keeps each bounce, and drives it into nothing.
template <Scalar T>
CAROM_INLINE void note_velocity_set(State<T>& state, u32 body, BodySim<T>& sim, Vec2<T> before, Vec2<T> after) {
    const T along = dot(before, after);
    if (magnitude(cross(before, after)) <= mul(tuning::braking_slope<T>, along) && length_squared(after) <= along)
        return;
    note_steering(state, body, sim);
}

/// True if a new velocity is so far from only slowing the old one that `note_velocity_set` takes it for steering,
/// whatever floating-point mode this test runs in. For velocities in range, it raises no trap.
template <Scalar T> CAROM_INLINE bool is_plainly_steering(Vec2<T> before, Vec2<T> after) {
    const T along = dot(before, after);
    const T doubt = mul(twice(tuning::braking_slope<T>), magnitude(along)) + tuning::flushed_speed2<T>;
    return greater(magnitude(cross(before, after)), length_squared(after) - along) > doubt;
}

template <Scalar T> void teleport_sim(State<T>& state, u32 slot, Vec2<T> position) {
    BodySim<T>& sim = state.sims[slot];
    if (position == sim.position) return;
    disturb(state, slot);
    if (length_squared(position - sim.position) > square(mul(sim.radius, tuning::teleport_distance<T>))) {
        state.sims.marks.add(slot, mark_impulses_stale);
        sim.contact_dv = 0;
        state.sims.tiers[slot] = 0;
    }
    sim.position = position;
    state.sims.set_start(slot, position);
    update_sim_proxy(state, slot);
}

/// Writes all but the position to a sim, and adds it to the feature counts.
template <Scalar T> void fill_sim(State<T>& state, u32 body, const CircleBody<T>& circle) {
    Entry<T>& entry = state.registry[body];
    BodySim<T>& sim = state.sims[entry.where];
    CAROM_ASSERT(state.sims.is_awake(entry.where), "a sleeper must be woken before it is written");
    Traits<T> traits;
    traits.force = state.traits_of(body).force;
    traits.torque = state.traits_of(body).torque;
    if (circle.angle != state.sims.angles[entry.where]) state.sims.start_angles[entry.where] = circle.angle;
    store_circle(circle, entry, sim, traits, state.sims.angles[entry.where]);
    if (!state.traits.empty() || traits != Traits<T>{}) {
        state.traits.extend(state.registry.entries.size(), {});
        state.traits[body] = traits;
    }
    sim.inverse_mass = circle.mass > 0 ? 1 / circle.mass : 0;
    sim.flags = (circle.mass == 0 ? u32{sim_massless} : sim.flags & sim_steering) |
                (circle.remove_on_hit ? u32{sim_projectile} : 0) | (circle.kick > 0 ? u32{sim_kicks} : 0);
    entry.calm_checks = 0;
    count_sim(state, body, 1);
    state.features.admit(entry.filter);
    if (entry.filter.sensed() != 0) state.registry.add_to(sensing_list, body);
    if (!moves(circle)) state.registry.add_to(driven_list, body);
}

template <Scalar T> void insert_sim(State<T>& state, u32 body, const CircleBody<T>& circle) {
    Entry<T>& entry = state.registry[body];
    const u32 slot = entry.where = state.sims.claim();
    entry.storage = StorageKind::sim;
    state.sims.bodies[slot] = body;
    fill_sim(state, body, circle);
    state.sims[slot].position = circle.position;
    state.sims.set_start(slot, circle.position);
    state.sims.start_angles[slot] = circle.angle;
    ++state.pair_status.disorder;
    update_sim_proxy(state, slot);
}

/// Writes a static circle. It has a collider if and only if `circle` is active.
template <Scalar T> void fill_static_circle(State<T>& state, u32 body, const CircleBody<T>& circle) {
    Entry<T>& entry = state.registry[body];
    StaticCircle<T>& stored = state.geometry.circles[entry.where];
    state.features.projectiles += u32{circle.remove_on_hit} - u32{stored.body.remove_on_hit};
    state.features.kickers += u32{circle.kick > 0} - u32{stored.body.kick > 0};
    stored.body = circle;
    entry.filter = filter_of(circle);
    entry.mass = circle.mass;
    state.registry.add_to(edited_list, body);
    if (stored.collider == none) return;
    Collider<T>& collider = state.geometry.colliders[stored.collider];
    collider.wall = wall_of(Disc<T>{circle.position, circle.radius});
    collider.restitution = circle.restitution;
    collider.friction = circle.friction;
    collider.flags = collider_flags_of(circle);
    collider.body = body;
    update_collider_proxy(state, stored.collider, T(0));
    settle_collider_proxies(state);
}

/// Puts a claimed id in the storage that suits the circle.
template <Scalar T> void insert_circle(State<T>& state, u32 body, const CircleBody<T>& circle) {
    Entry<T>& entry = state.registry[body];
    entry.tag = circle.tag;
    if (moves(circle)) return insert_sim(state, body, circle);
    entry.where = state.geometry.circles.add({{}, circle.active ? state.geometry.add_collider({}) : none});
    entry.storage = StorageKind::static_circle;
    fill_static_circle(state, body, circle);
}

template <Scalar T> void erase_circle(State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    if (entry.storage == StorageKind::static_circle) {
        remove_colliders(state, entry);
        state.features.projectiles -= entry.filter.projectile;
        state.features.kickers -= u32{state.geometry.circles[entry.where].body.kick > 0};
        state.geometry.circles.remove(entry.where);
        return;
    }
    disturb(state, entry.where);
    count_sim(state, body, -1);
    if (!state.traits.empty()) state.traits[body] = {};
    state.sim_proxies.remove(entry.where);
    state.sim_proxies.settle_for_now();
    state.sims.release(entry.where);
    ++state.pair_status.disorder;
}

/// Moves a circle between the sets.
template <Scalar T> void reinsert_circle(State<T>& state, u32 body, const CircleBody<T>& circle) {
    note_departure(state, body);
    erase_circle(state, body);
    insert_circle(state, body, circle);
    // It may have been moved while it was static, so a one-way line that held it must look again.
    if (const Entry<T>& entry = state.registry[body];
        entry.storage == StorageKind::sim && !state.one_way_contacts.empty())
        state.sims.marks.add(entry.where, mark_impulses_stale);
}

/// A kinematic circle that stops stays a sim until the next step, since games often set it moving again at once.
template <Scalar T> void write_circle(State<T>& state, u32 body, const CircleBody<T>& wanted) {
    Entry<T>& entry = state.registry[body];
    CircleBody<T> present = read_circle(state, body);
    if (present.active && (!wanted.active || filter_of(wanted) != entry.filter)) note_parting(state, body);
    present.tag = entry.tag = wanted.tag;
    if (wanted == present) return;
    if (wanted.active && !present.active) state.events.note_revived(body);
    if (state.joints.holds(body)) {
        if (wanted.active != present.active) unload_joints_of(state, body);
        disturb_joints_of(state, body,
                          wanted.active != present.active || (wanted.mass > 0) != (present.mass > 0) ||
                              wanted.radius != present.radius);
    }
    if (state.joints.drag_of(body) != nullptr && (!wanted.active || wanted.mass == 0)) drop_drag(state.joints, body);
    if (wanted.active != present.active || (entry.storage == StorageKind::static_circle && moves(wanted)))
        return reinsert_circle(state, body, wanted);
    if (entry.storage == StorageKind::static_circle) {
        state.each_collider(entry, [&](u32 collider) { disturb_sims_near(state, collider, T(0)); });
        return fill_static_circle(state, body, wanted);
    }

    const u32 slot = entry.where;
    disturb(state, slot);
    count_sim(state, body, -1);
    fill_sim(state, body, wanted);
    if (mul(wanted.mass, tuning::mass_drop<T>) < present.mass) state.sims.marks.add(slot, mark_impulses_stale);
    if (wanted.mass > 0) note_velocity_set(state, body, state.sims[slot], present.velocity, wanted.velocity);
    teleport_sim(state, slot, wanted.position);
    if (wanted.radius != present.radius || entry.filter != filter_of(present)) update_sim_proxy(state, slot);
}

} // namespace carom::detail::inline CAROM_ABI
