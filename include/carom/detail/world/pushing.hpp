// World's members that push and drive bodies.
#pragma once

#include <carom/detail/core/float_mode.hpp>
#include <carom/detail/edit/bodies.hpp>
#include <carom/detail/edit/check.hpp>
#include <carom/detail/math/precise.hpp>
#include <carom/detail/query/regions.hpp>
#include <carom/world.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The moment of inertia of a body that a push can turn, or else 0. In float it would not fit for every circle.
template <Scalar T> double free_inertia(const State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    if (is_hinge(state, entry)) return precise(state.line_of(body).body.hinge.inertia);
    if (!is_dynamic(entry) || entry.filter.fixed_rotation) return 0;
    return mul(precise(state.traits_of(body).inertia_factor), precise(entry.mass),
               square(precise(state.sims[entry.where].radius)));
}

/// `amount` over a `free_inertia`. A result that is out of range stays so.
template <Scalar T> T per_inertia(T amount, double inertia) {
    const double huge = precise(Limits<T>::huge);
    return inertia > 0 ? static_cast<T>(clamp(precise(amount) / inertia, -huge, huge)) : 0;
}

/// The body must be a sim or an active hinged line. Unlike a setter, a push does not end the hold of rotate_to.
template <Scalar T> void set_pushed_spin(State<T>& state, u32 body, T spin) {
    Pose<T> pose = read_pose(state, state.registry[body]);
    pose.angular_velocity = spin;
    write_pose(state, body, pose);
}

template <Scalar T> void set_sim_velocity(State<T>& state, u32 slot, Vec2<T> velocity) {
    if (velocity == state.sims[slot].velocity) return;
    if (state.sims[slot].is(sim_asleep)) wake(state, slot);
    state.sims[slot].velocity = velocity;
    state.pair_status.coast.seconds = 0;
    state.registry[state.sims.bodies[slot]].calm_checks = 0;
}

} // namespace carom::detail::inline CAROM_ABI

namespace carom::inline CAROM_WORLD_ABI {

template <class T> bool World<T>::apply_impulse(BodyId id, Vec2<T> impulse) {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "apply_impulse"};
    const detail::Entry<T>* const entry = check.body(id);
    if (entry == nullptr || !check.vector("impulse", impulse, detail::Limits<T>::most_impulse)) return false;
    if (!detail::is_dynamic(*entry)) return true;
    const Vec2<T> velocity = state_.sims[entry->where].velocity + impulse / entry->mass;
    if (!check.vector("after this impulse, velocity", velocity)) return false;
    detail::set_sim_velocity(state_, entry->where, velocity);
    return true;
}

template <class T> bool World<T>::apply_impulse_at(BodyId id, Vec2<T> impulse, Vec2<T> point) {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "apply_impulse_at"};
    const detail::Entry<T>* const entry = check.body(id);
    if (entry == nullptr || !check.vector("impulse", impulse, detail::Limits<T>::most_impulse) ||
        !check.vector("point", point))
        return false;
    const bool has_mass = detail::is_dynamic(*entry);
    const detail::Pose<T> pose = detail::read_pose(state_, *entry);
    const Vec2<T> velocity = has_mass ? pose.velocity + impulse / entry->mass : pose.velocity;
    const T spin = pose.angular_velocity +
                   detail::per_inertia(cross(point - pose.position, impulse), detail::free_inertia(state_, id.index()));
    if (!check.vector("after this impulse, velocity", velocity) ||
        !check.number("after this impulse, angular_velocity", spin))
        return false;
    if (has_mass) detail::set_sim_velocity(state_, entry->where, velocity);
    if (spin != pose.angular_velocity) detail::set_pushed_spin(state_, id.index(), spin);
    return true;
}

template <class T> bool World<T>::apply_torque(BodyId id, T torque) {
    const detail::StandardFloatMode mode;
    constexpr T most = detail::Limits<T>::most_impulse;
    const detail::Check check{state_, "apply_torque"};
    if (check.body(id) == nullptr || !check.between("torque", torque, -most, most)) return false;
    const double inertia = detail::free_inertia(state_, id.index());
    if (inertia == 0 || torque == 0) return true;
    const T total = detail::torque_on(state_, id.index()) + torque;
    if (!check.between("with this torque, their sum", total, -most, most) ||
        !check.number("with this torque, angular acceleration", detail::per_inertia(total, inertia)))
        return false;
    detail::add_torque(state_, id.index(), torque);
    return true;
}

template <class T> bool World<T>::apply_force(BodyId id, Vec2<T> force) {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "apply_force"};
    const detail::Entry<T>* const entry = check.body(id);
    if (entry == nullptr || !check.vector("force", force, detail::Limits<T>::most_impulse)) return false;
    if (!detail::is_dynamic(*entry) || force == Vec2<T>{}) return true;
    if (!check.vector("with this force, acceleration", (state_.traits_of(id.index()).force + force) / entry->mass))
        return false;
    detail::add_force(state_, id.index(), force);
    return true;
}

template <class T> bool World<T>::apply_radial_impulse(Vec2<T> center, T radius, T impulse, QueryFilter filter) {
    const detail::StandardFloatMode mode;
    constexpr T most = detail::Limits<T>::most_impulse;
    const detail::Check check{state_, "apply_radial_impulse"};
    if (!check.vector("center", center) || !check.amount("radius", radius) ||
        !check.between("impulse", impulse, -most, most))
        return false;
    struct Change {
        detail::u32 slot;
        Vec2<T> velocity;
    };
    detail::SmallList<Change> changes;
    detail::each_in_disc<T>(state_, {center, radius}, filter, [&](BodyId id) {
        const detail::Entry<T>& entry = state_.registry[id.index()];
        if (!detail::is_dynamic(entry)) return;
        const detail::BodySim<T>& sim = state_.sims[entry.where];
        const T distance = length(sim.position - center);
        if (distance < radius)
            changes.push_back(
                {entry.where, sim.velocity + normalized(sim.position - center) *
                                                 (detail::mul(impulse, 1 - distance / radius) / entry.mass)});
    });
    for (const Change& change : changes)
        if (!check.vector("after this impulse, a velocity", change.velocity)) return false;
    for (const Change& change : changes) detail::set_sim_velocity(state_, change.slot, change.velocity);
    return true;
}

template <class T> bool World<T>::drag_to(BodyId id, Vec2<T> target, T max_force) {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "drag_to"};
    const detail::Entry<T>* const entry = check.body(id);
    if (entry == nullptr || !check.vector("target", target) ||
        !check.between("max_force", max_force, 0, detail::Limits<T>::most_impulse))
        return false;
    if (detail::is_dynamic(*entry)) detail::add_drag<T>(state_, {id, target, max_force});
    return true;
}

template <class T> bool World<T>::move_to(BodyId id, Vec2<T> target) {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "move_to"};
    if (!check.massless_body(id) || !check.vector("target", target)) return false;
    detail::KinematicTarget<T>& pending = detail::target_for(state_, id.index());
    pending.position = target;
    pending.moves = true;
    return true;
}

template <class T> bool World<T>::rotate_to(BodyId id, T angle, T max_speed) {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "rotate_to"};
    if (!check.massless_body(id) || !check.number("angle", angle) ||
        !check.between("max_speed", max_speed, detail::Limits<T>::least_radius, detail::Limits<T>::range))
        return false;
    detail::KinematicTarget<T>& pending = detail::target_for(state_, id.index());
    detail::Entry<T>& entry = state_.registry[id.index()];
    if (detail::is_hinge(state_, entry) && !(pending.turns && pending.angle == angle && pending.max_spin == max_speed))
        detail::disturb_hinge(state_, id.index());
    entry.has_new_angle =
        entry.has_new_angle || angle != (pending.turns ? pending.angle : read_pose(state_, entry).angle);
    pending.angle = angle;
    pending.max_spin = max_speed;
    pending.turns = true;
    return true;
}

} // namespace carom::inline CAROM_WORLD_ABI
