// A contact is only as stiff as its circle is heavy, so a light rope under a heavy load would sink into a post. A
// backstop is what holds it then: a link in the rig's own matrix, which lets a member sink only so far into a wall or a
// kinematic circle.
//
// It is a long rope from the member to a point straight out from the wall, aimed afresh for each substep. So all that
// handles ropes handles it. It has no friction, and takes only the load that the contact leaves.
#pragma once

#include <carom/detail/shapes/response.hpp>
#include <carom/detail/step/rigs/records.hpp>

namespace carom::detail::inline CAROM_ABI {

/// How a circle stands to an obstacle `time` seconds into the slice.
template <Scalar T> struct Standoff {
    Separation<T> apart{};
    Vec2<T> velocity{}; // of the obstacle there

    CAROM_NOINLINE Standoff(const State<T>& state, Obstacle obstacle, const Disc<T>& circle, T time) {
        if (obstacle.is_sim) {
            const BodySim<T>& sim = state.sims[obstacle.index];
            apart =
                separation_of_circles(sim.trajectory_from(time).position - circle.center, sim.radius + circle.radius);
            velocity = sim.velocity;
        } else if (const Wall<T>& wall = state.geometry.colliders[obstacle.index].wall; wall.moves()) {
            const Wall<T> then = wall.after(time);
            apart = then.separation(circle.center, circle.radius);
            velocity = then.velocity_at(circle.center);
        } else {
            apart = wall.separation(circle.center, circle.radius);
        }
    }
};

/// Gives a member a backstop, if it is near enough to need one after `time`. It keeps the nearest that it has room for.
/// Returns true if it has a new one.
template <Scalar T>
CAROM_NOINLINE bool add_backstop(const State<T>& state, RigRecords<T>& records, u32 slot, Obstacle obstacle, T time,
                                 T dt) {
    if (!obstacle.is_sim && state.geometry.colliders[obstacle.index].is(collider_hinged)) return false;
    const u32 member = records.member_at(state, slot);
    if (records.members[member].has_backstop(obstacle)) return false;
    const BodySim<T>& sim = state.sims[slot];
    const Trajectory<T> path = sim.trajectory_from(time);
    const Standoff<T> standoff(state, obstacle, {path.position, sim.radius}, time);
    if (standoff.apart.gap > mul(length(path.velocity - standoff.velocity) + sim.external_dv, dt) + sim.radius)
        return false;

    records.rigs[records.layout.members[member].rig].traits |= rig_has_backstops | rig_has_ropes;
    bool is_kept = false;
    for (Obstacle& known : records.members[member].backstops) {
        is_kept = is_kept || known.index == none ||
                  standoff.apart.gap < Standoff<T>(state, known, {path.position, sim.radius}, time).apart.gap;
        if (is_kept) std::swap(known, obstacle);
    }
    return is_kept;
}

/// The backstops of a batch. Each is a link and an anchor, after those of the rigs' shape.
template <RigNumber N, Scalar T> class Backstops {
public:
    /// `shape` is the rigs' own, and is given the backstops that any of them has.
    Backstops(const State<T>& state, const RigRecords<T>& records, std::span<const u32> rigs, u32 traits,
              RigShape& shape, Arena::Scope& memory)
        : state_(&state) {
        if ((traits & rig_has_backstops) == 0) return;
        LinkPlace* const links = memory.borrow<LinkPlace>(shape.link_count + shape.members * backstops_per_member);
        std::memcpy(links, shape.links, shape.link_count * sizeof(LinkPlace));
        shape.links = links;
        for (u32 node = 0; node < shape.members; ++node) {
            u32 most = 0;
            for (const u32 rig : rigs) {
                const MemberRecord<T>& member = records.members[records.layout.rigs[rig].first_member + node];
                while (most < backstops_per_member && member.backstops[most].index != none) ++most;
            }
            for (u32 nth = 0; nth < most; ++nth)
                links[shape.link_count++] = {node, shape.nodes++, none, shape.blocks, 0};
        }
    }

    /// Sets their terms for the rig in one lane, whose first member is `members`. One that it lacks counts as broken.
    void board(RigModel<N>& model, u32 lane, const MemberRecord<T>* members) const {
        each(model, members, [&](u32 link, Obstacle obstacle, T radius) {
            const double span = mul(tuning::backstop_length, precise(radius));
            put_lane(model.terms[link], lane, LinkTerms<double>{.length = span, .inverse_span = 1 / span, .rope = 1});
            put_lane(model.loads[link], lane, LinkLoad<double>{{}, 0, obstacle.index != none ? never : -1});
            put_lane(model.nodes[model.shape.links[link].b].position, lane, Vec2<double>{});
            put_lane(model.nodes[model.shape.links[link].b].velocity, lane, Vec2<double>{});
        });
    }

    /// For the places at `time`. One whose member is deeper than it allows holds it there, and draws it out a little if
    /// it is mended. If `is_close_held`, so does one whose member only touches.
    CAROM_NOINLINE void aim(RigModel<N>& model, u32 lane, const MemberRecord<T>* members, double time,
                            bool is_close_held) const {
        each(model, members, [&](u32 link, Obstacle obstacle, T radius) {
            if (obstacle.index == none) return;
            const LinkPlace& place = model.shape.links[link];
            const Vec2<double> position = lane_of<Vec2<double>>(model.nodes[place.a].position, lane);
            const Standoff<T> standoff(*state_, obstacle, {rounded<T>(position), radius}, static_cast<T>(time));
            const double depth = mul(tuning::backstop_depth, precise(radius));
            double slack =
                greater(precise(standoff.apart.gap) + depth, mul(-tuning::backstop_recovery, precise(radius)));
            if (is_close_held && slack < twice(depth)) slack = lesser(slack, 0);
            const double distance = greater(mul(tuning::backstop_length, precise(radius)) - slack, 0);
            const Vec2<double> normal = normalized(precise(standoff.apart.normal));
            put_lane(model.nodes[place.b].position, lane, position - normal * distance);
            put_lane(model.nodes[place.b].velocity, lane, normal * dot(normal, precise(standoff.velocity)));
        });
        model.is_locked = false;
    }

    /// After the members were moved with no regard for slack ropes: takes back any move past a backstop.
    void clip(RigModel<N>& model) const {
        for (u32 link = model.shape.own_links; link < model.shape.link_count; ++link) {
            const VectorOf<N> offset = model.offset_of(link);
            const N distance = length(offset) + tuning::least_distance;
            const N allowed = mul(model.terms[link].length, 1 + tuning::backstop_recovery / tuning::backstop_length);
            VectorOf<N>& position = model.nodes[model.shape.links[link].a].position;
            position = position + offset * keep(model.is_whole(link), greater(distance - allowed, 0) / distance);
        }
    }

    /// A bound on the work that moving walls have done through them, since they were boarded.
    [[nodiscard]] N work(const RigModel<N>& model) const {
        N total(0);
        for (u32 link = model.shape.own_links; link < model.shape.link_count; ++link)
            total = total + mul(magnitude(model.loads[link].history.impulse),
                                length(model.nodes[model.shape.links[link].b].velocity));
        return total;
    }

private:
    // Calls `visit(link, obstacle, radius of its member)`.
    template <class Visit>
    void each(const RigModel<N>& model, const MemberRecord<T>* members, const Visit& visit) const {
        const RigShape& shape = model.shape;
        for (u32 link = shape.own_links, nth = 0; link < shape.link_count; ++link) {
            const u32 node = shape.links[link].a;
            nth = link > shape.own_links && shape.links[link - 1].a == node ? nth + 1 : 0;
            visit(link, members[node].backstops[nth], state_->sims[members[node].slot].radius);
        }
    }

    const State<T>* state_;
};

} // namespace carom::detail::inline CAROM_ABI
