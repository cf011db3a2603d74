// drag_to. A drag asks for the velocity that closes its distance d in a slice, but for no more than it could brake
// from:
//
//     v^2 / (2 a) + v dt / 2 <= d,   where a is most of the acceleration that its force has left over from the weight.
//
// It then gives the impulse that comes nearest to that, within its force.
#pragma once

#include <carom/detail/edit/circles.hpp>
#include <carom/detail/step/context.hpp>
#include <carom/detail/step/rigs/projection.hpp>

namespace carom::detail::inline CAROM_ABI {

/// `strength` is the drag's force over the mass that it moves, and `pull` is from gravity and forces.
inline Vec2<double> drag_velocity(Vec2<double> to_target, double strength, Vec2<double> pull, double dt) {
    const double braking = greater(mul(tuning::drag_braking_share, strength) - length(pull),
                                   mul(tuning::least_drag_braking_share, strength));
    const double distance = length(to_target);
    const double lag = half(mul(braking, dt));
    const double room = twice(mul(braking, distance));
    return normalized(to_target) *
           lesser(distance / dt, room / (root(square(lag) + room) + lag + Limits<double>::tiny));
}

/// The drags on circles that are in no rig. Each holds its circle's weight as a force, and gives the rest as an impulse
/// when the slice begins. So the circle keeps up with its target, and bounces off others however hard it is jerked.
///
/// One that has just met something gets it all as a force, or each slice's impulse would start a new bounce.
template <Scalar T> class LoneDrags {
public:
    /// Before the plan. `is_member(body)` is true for one that a rig takes care of.
    CAROM_NOINLINE void apply(State<T>& state, T dt, FunctionRef<bool(u32)> is_member) {
        forces_.clear();
        for (const Drag<T>& drag : state.joints.drags) {
            const u32 body = drag.body.index();
            disturb(state, state.registry[body].where);
            state.sims[state.registry[body].where].flags |= sim_dragged;
            if (!is_member(body)) apply(state, drag, precise(dt));
        }
    }

    /// Before any body can have gone. The game's own forces last for the whole step.
    CAROM_NOINLINE void withdraw(State<T>& state) const {
        for (const Drag<T>& drag : state.joints.drags)
            state.sims[state.registry[drag.body.index()].where].flags &= ~u32{sim_dragged};
        for (const OwnForce& own : forces_)
            if (state.joints.drag_of(own.body) != nullptr) state.traits[own.body].force = own.force;
    }

private:
    struct OwnForce {
        u32 body;
        Vec2<T> force;
    };

    void apply(State<T>& state, const Drag<T>& drag, double dt) {
        const u32 body = drag.body.index();
        BodySim<T>& sim = state.sims[state.registry[body].where];
        const double mass = precise(state.registry[body].mass);
        const double strength = precise(drag.max_force) / mass;
        const Vec2<double> pull = precise(state.pull_on(state.traits_of(body), sim.inverse_mass));
        const bool is_opposed = sim.contact_dv > 0 || sim.segment > 0;
        // Under a force it keeps half of its old velocity for this slice, and half of its new one for the next.
        const Vec2<double> place = precise(sim.position) + precise(sim.velocity) * (is_opposed ? half(dt) : 0);
        const Vec2<double> change =
            drag_velocity(precise(drag.target) - place, strength, pull, dt) - precise(sim.velocity);
        const double share = lesser(strength / (length(change / dt - pull) + Limits<double>::tiny), 1);

        note_steering(state, body, sim);

        if (!is_opposed) sim.velocity = in_range(precise(sim.velocity) + change * share);
        const Vec2<double> acceleration = ((is_opposed ? change / dt : Vec2<double>{}) - pull) * share;
        if (acceleration == Vec2<double>{}) return;
        state.traits.extend(state.registry.entries.size(), {});
        state.registry.add_to(forced_list, body);
        forces_.push_back({body, state.traits[body].force});
        state.traits[body].force += in_range(acceleration) * state.registry[body].mass;
    }

    static Vec2<T> in_range(Vec2<double> vector) {
        const double range = precise(Limits<T>::range);
        return rounded<T>(vector * (range / greater(greater(magnitude(vector.x), magnitude(vector.y)), range)));
    }

    Buffer<OwnForce> forces_;
};

/// How a member gives way to an impulse P through its joints: its velocity changes by W P, where W is symmetric.
struct Give {
    Vec2<double> to_x, to_y; // the columns of W

    /// Solves (W + slack I) P = change.
    [[nodiscard]] Vec2<double> impulse_for(Vec2<double> change, double slack) const {
        const double xx = to_x.x + slack, xy = to_x.y, yy = to_y.y + slack;
        return Vec2<double>{mul(yy, change.x) - mul(xy, change.y), mul(xx, change.y) - mul(xy, change.x)} /
               (mul(xx, yy) - square(xy));
    }

    /// The impulse of at most `limit` that comes nearest to a change of velocity. More slack makes it smaller, and the
    /// least that will do is found by Newton's method on 1 / |P|.
    [[nodiscard]] Vec2<double> limited_impulse(Vec2<double> change, double slack, double limit) const {
        Vec2<double> impulse = impulse_for(change, slack);
        for (u32 round = 0; round < tuning::most_drag_rounds && length(impulse) > limit; ++round) {
            const Vec2<double> heading = normalized(impulse);
            slack += (length(impulse) / limit - 1) / dot(heading, impulse_for(heading, slack));
            impulse = impulse_for(change, slack);
        }
        return impulse * lesser(limit / (length(impulse) + Limits<double>::tiny), 1);
    }
};

/// A drag on a member of a rig.
struct MemberDrag {
    u32 node;
    Vec2<double> to_target; // as the slice began
    double max_force;
};

/// Adds a drag to its member's push for the next substep of `h` seconds, and returns a bound on its work. It leaves out
/// the member's contacts and backstops, so it does not strain against a wall with all its force.
inline double add_drag(RigModel<double>& rig, const MemberDrag& drag, bool sees_joints, double h, double dt) {
    auto& node = rig.nodes[drag.node];
    const Vec2<double> pull = rig.forces[drag.node].pull;
    const double mass = rig.masses[drag.node];
    const double limit = mul(drag.max_force, h);
    if (!(limit > Limits<double>::tiny)) return 0;
    const Vec2<double> wanted =
        drag_velocity(drag.to_target, drag.max_force / rig.total_mass, pull, dt) - node.velocity;

    Give give{{1 / mass, 0}, {0, 1 / mass}};
    Vec2<double> fall = pull * h;
    if (sees_joints) {
        // The rods are taken as they stand in the middle of the substep, where the midpoint rule holds their growth to
        // nothing. A first try with the member's own mass shows which ropes it would slacken.
        const Vec2<double> trial = (wanted - fall) * mass;
        find_taut(rig);
        for (u32 link = 0; link < rig.shape.link_count; ++link) {
            const Vec2<double> velocity = rig.velocity_across(link);
            auto& row = rig.rows[link];
            const Vec2<double> middle = normalized(rig.offset_of(link) + velocity * half(h));
            row.wanted = dot(middle + middle - row.direction, velocity) - row.free_speed;
            row.direction = middle;
            row.taut = row.taut && link < rig.shape.own_links;
        }
        respond(rig, true, [&] {
            for (u32 index = 0; index < rig.shape.members; ++index)
                rig.matrix[index] = rig.forces[index].pull * mul(rig.masses[index], h);
            for (u32 link = 0; link < rig.shape.link_count; ++link) {
                const auto& row = rig.rows[link];
                const double spring = row.grip == 0 ? mul(rig.loads[link].tension, h) : 0;
                rig.matrix.pull(rig.shape.links[link], row.direction * (mul(grip_of(rig, link), row.wanted) + spring));
            }
            rig.matrix[drag.node] += trial;
        });
        fall = rig.matrix[drag.node];
        for (Vec2<double>* column : {&give.to_x, &give.to_y}) {
            respond(rig, false, [&] { rig.matrix[drag.node] = normalized(*column); });
            *column = rig.matrix[drag.node];
        }
        fall -= give.to_x * trial.x + give.to_y * trial.y;
        for (u32 link = 0; link < rig.shape.link_count; ++link) rig.rows[link].wanted = 0;
        find_taut(rig);
    }
    const Vec2<double> impulse = give.limited_impulse(wanted - fall, tuning::least_drag_give / rig.total_mass, limit);
    node.push += impulse / mass;
    return mul(length(impulse), greater(length(node.velocity), length(node.velocity + wanted)));
}

} // namespace carom::detail::inline CAROM_ABI
