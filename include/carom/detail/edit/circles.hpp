// Adding, reading and changing circles. The caller has checked the values.
#pragma once

#include <carom/detail/edit/pieces.hpp>
#include <carom/detail/query/contacts.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> bool moves(const CircleBody<T>& circle) {
    return circle.active && (circle.mass > 0 || circle.velocity != Vec2<T>{} || circle.angular_velocity != 0);
}

template <Scalar T> Role role_of(const CircleBody<T>& circle) {
    return {circle.category,  circle.mask,          circle.sense_mask,    circle.sensor,
            circle.mass == 0, circle.remove_on_hit, circle.fixed_rotation};
}

template <Scalar T> CircleBody<T> read_circle(const State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    if (entry.home == Home::parked) {
        CircleBody<T> circle = state.fixtures.circles[entry.where].body;
        circle.tag = entry.tag;
        return circle;
    }
    const Mover<T>& mover = state.movers[entry.where];
    const Traits<T> traits = state.traits_of(body);
    return {.position = mover.position,
            .radius = mover.radius,
            .angle = state.movers.angles[entry.where],
            .velocity = mover.velocity,
            .angular_velocity = mover.spin,
            .mass = entry.mass,
            .inertia_factor = traits.inertia_factor,
            .restitution = mover.restitution,
            .friction = mover.friction,
            .rolling_resistance = traits.rolling_resistance,
            .gravity_scale = traits.gravity_scale,
            .linear_damping = traits.linear_damping,
            .angular_damping = traits.angular_damping,
            .deceleration = traits.deceleration,
            .sensor = entry.role.sensor,
            .active = true,
            .fixed_rotation = entry.role.fixed_rotation,
            .remove_on_hit = entry.role.projectile,
            .category = entry.role.category,
            .mask = entry.role.mask,
            .sense_mask = entry.role.sense_mask,
            .tag = entry.tag};
}

/// Adds a mover to the census, or with a `sign` of -1 takes it out.
template <Scalar T> void count_mover(State<T>& state, u32 body, int sign) {
    const Entry<T>& entry = state.registry[body];
    const Traits<T> traits = state.traits_of(body);
    const auto count = [&](u32& total, bool has) { total += has ? static_cast<u32>(sign) : 0; };
    count(state.census.dragged, !traits.flies_plainly());
    count(state.census.gripping, state.movers[entry.where].friction > 0);
    count(state.census.odd_inertia, entry.role.fixed_rotation || traits.inertia_factor != T(0.5));
    count(state.census.rolling, traits.rolling_resistance > 0);
    count(state.census.projectiles, entry.role.projectile);
}

/// After a mover was added, teleported, resized or refiltered.
template <Scalar T> void refile_mover(State<T>& state, u32 slot) {
    const Disc<T> disc = state.movers[slot].disc();
    state.moving.put(slot, disc, disc.box(), state.mover_role(slot).groups());
    state.moving.settle();
    state.movers.leashes.radius[slot] = -1;
    state.registry.enrol(roster_edited, state.movers.bodies[slot]);
}

template <Scalar T> void teleport_mover(State<T>& state, u32 slot, Vec2<T> position) {
    Mover<T>& mover = state.movers[slot];
    if (position == mover.position) return;
    disturb(state, slot);
    if (length_squared(position - mover.position) > square(half(mover.radius))) {
        state.movers.marks.add(slot, mark_unloaded);
        mover.load = 0;
    }
    mover.position = position;
    state.movers.start_x[slot] = position.x;
    state.movers.start_y[slot] = position.y;
    refile_mover(state, slot);
}

/// Writes all but the position to an awake mover that is not in the census.
template <Scalar T> void fill_mover(State<T>& state, u32 body, const CircleBody<T>& circle) {
    Entry<T>& entry = state.registry[body];
    Mover<T>& mover = state.movers[entry.where];
    const Traits<T> traits{circle.gravity_scale,     circle.linear_damping,       circle.deceleration,
                           circle.angular_damping,   state.traits_of(body).force, circle.inertia_factor,
                           circle.rolling_resistance};
    if (!state.traits.empty() || traits != Traits<T>{}) {
        state.traits.extend(state.registry.entries.size(), {});
        state.traits[body] = traits;
    }
    mover.radius = circle.radius;
    mover.friction = circle.friction;
    mover.velocity = circle.velocity;
    mover.spin = circle.angular_velocity;
    mover.inverse_mass = circle.mass > 0 ? 1 / circle.mass : 0;
    mover.restitution = circle.restitution;
    mover.flags = (circle.mass == 0 ? u32{mover_massless} : 0) | (circle.remove_on_hit ? u32{mover_projectile} : 0);
    state.movers.angles[entry.where] = circle.angle;
    entry.role = role_of(circle);
    entry.mass = circle.mass;
    entry.calm_checks = 0;
    count_mover(state, body, 1);
    state.census.admit(entry.role);
    if (entry.role.sensed() != 0) state.registry.enrol(roster_sensing, body);
    if (!moves(circle)) state.registry.enrol(roster_driven, body);
}

template <Scalar T> void house_mover(State<T>& state, u32 body, const CircleBody<T>& circle) {
    Entry<T>& entry = state.registry[body];
    const u32 slot = entry.where = state.movers.claim();
    entry.home = Home::mover;
    state.movers.bodies[slot] = body;
    fill_mover(state, body, circle);
    state.movers[slot].position = circle.position;
    state.movers.start_x[slot] = circle.position.x;
    state.movers.start_y[slot] = circle.position.y;
    state.movers.gives[slot] = state.movers[slot].inverse_mass;
    ++state.list.disorder;
    refile_mover(state, slot);
}

/// Writes a parked circle. It has a piece if and only if `circle` is active.
template <Scalar T> void fill_parked(State<T>& state, u32 body, const CircleBody<T>& circle) {
    Entry<T>& entry = state.registry[body];
    ParkedCircle<T>& parked = state.fixtures.circles[entry.where];
    state.census.projectiles += u32{circle.remove_on_hit} - u32{parked.body.remove_on_hit};
    parked.body = circle;
    entry.role = role_of(circle);
    entry.mass = circle.mass;
    state.registry.enrol(roster_edited, body);
    if (parked.piece == none) return;
    Piece<T>& piece = state.fixtures.pieces[parked.piece];
    piece.rail = rail_of(Disc<T>{circle.position, circle.radius});
    piece.restitution = circle.restitution;
    piece.friction = circle.friction;
    piece.flags = piece_active | piece_round | (circle.remove_on_hit ? u32{piece_projectile} : 0);
    piece.body = body;
    file_piece(state, parked.piece, T(0));
    settle_pieces(state);
}

/// Puts a claimed id in the home that suits the circle.
template <Scalar T> void house_circle(State<T>& state, u32 body, const CircleBody<T>& circle) {
    Entry<T>& entry = state.registry[body];
    entry.tag = circle.tag;
    if (moves(circle)) return house_mover(state, body, circle);
    entry.where = state.fixtures.circles.add({{}, circle.active ? state.fixtures.add_piece({}) : none});
    entry.home = Home::parked;
    fill_parked(state, body, circle);
}

template <Scalar T> void evict_circle(State<T>& state, u32 body) {
    const Entry<T>& entry = state.registry[body];
    if (entry.home == Home::parked) {
        remove_pieces(state, entry);
        state.census.projectiles -= entry.role.projectile;
        state.fixtures.circles.remove(entry.where);
        return;
    }
    disturb(state, entry.where);
    count_mover(state, body, -1);
    if (!state.traits.empty()) state.traits[body] = {};
    state.moving.remove(entry.where);
    state.moving.settle();
    state.movers.release(entry.where);
    ++state.list.disorder;
}

/// Moves a circle between the sets. Its pairs are lost, so its contacts are noted, or they would seem to begin again.
template <Scalar T> void rehouse_circle(State<T>& state, u32 body, const CircleBody<T>& circle) {
    const BodyId id = state.registry.id_at(body);
    if (circle.active && !state.registry.on(roster_edited, body))
        each_touch<T>(state, body, [&](const Touch<T>& touch) { state.joined.push_back({id, touch.other}); });
    evict_circle(state, body);
    house_circle(state, body, circle);
    // It may have been moved while it was parked, so a one-way line that held it must look again.
    if (const Entry<T>& entry = state.registry[body]; entry.home == Home::mover && !state.supports.empty())
        state.movers.marks.add(entry.where, mark_unloaded);
}

/// A kinematic circle that stops stays a mover until the next step, since games often set it moving again at once.
template <Scalar T> void write_circle(State<T>& state, u32 body, const CircleBody<T>& wanted) {
    Entry<T>& entry = state.registry[body];
    CircleBody<T> present = read_circle(state, body);
    if (present.active && (!wanted.active || role_of(wanted) != entry.role)) state.registry.note_parting(body);
    present.tag = entry.tag = wanted.tag;
    if (wanted == present) return;
    if (wanted.active && !present.active) state.notices.note_revived(body);
    if (wanted.active != present.active || (entry.home == Home::parked && moves(wanted)))
        return rehouse_circle(state, body, wanted);
    if (entry.home == Home::parked) {
        state.each_piece(entry, [&](u32 piece) { wake_round_piece(state, piece, T(0)); });
        return fill_parked(state, body, wanted);
    }

    const u32 slot = entry.where;
    disturb(state, slot);
    count_mover(state, body, -1);
    fill_mover(state, body, wanted);
    if (wanted.mass != present.mass) {
        state.movers.gives[slot] = state.movers[slot].inverse_mass;
        if (twice(wanted.mass) < present.mass) state.movers.marks.add(slot, mark_unloaded);
    }
    teleport_mover(state, slot, wanted.position);
    if (wanted.radius != present.radius || entry.role != role_of(present)) refile_mover(state, slot);
}

} // namespace carom::detail::inline CAROM_ABI
