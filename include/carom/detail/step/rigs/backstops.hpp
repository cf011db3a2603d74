// A contact is only as stiff as its circle is heavy, so a light rope under a heavy load would sink into a post. A
// backstop is what holds it then: a link in the rig's own matrix, which lets a member sink only so far into a still
// wall.
//
// It is a long rope from the member to a point straight out from the wall, aimed afresh for each substep. So all that
// handles ropes handles it. It has no friction, and takes only the load that the contact leaves.
#pragma once

#include <carom/detail/shapes/response.hpp>
#include <carom/detail/step/rigs/records.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Gives a member a backstop at a wall that the narrow phase has found solid, if it will not bounce there and is near
/// enough. Of more walls than it has room for, it keeps the nearest.
template <Scalar T>
void offer_backstop(const State<T>& state, RigRecords<T>& records, u32 slot, u32 index, bool is_solver_contact, T dt) {
    const BodySim<T>& sim = state.sims[slot];
    const Collider<T>& collider = state.geometry.colliders[index];
    if (collider.wall.moves() || collider.is(collider_hinged)) return;
    if (!is_solver_contact && mix(state.settings.restitution_mix, sim.restitution, collider.restitution) > 0) return;
    const auto gap_to = [&](u32 wall) {
        return wall == none ? Limits<T>::huge
                            : state.geometry.colliders[wall].wall.separation(sim.position, sim.radius).gap;
    };
    const T gap = gap_to(index);
    if (gap > mul(length(sim.velocity) + sim.external_dv, dt) + sim.radius) return;

    const u32 member = records.member_at(state, slot);
    records.rigs[records.layout.members[member].rig].traits |= rig_has_backstops | rig_has_ropes;
    for (u32& wall : records.members[member].backstops)
        if (index != none && gap_to(index) < gap_to(wall)) std::swap(wall, index);
}

/// The backstops of a batch. Each is a link and an anchor, after those of the rigs' shape.
template <RigNumber N, Scalar T> class Backstops {
public:
    /// `shape` is the rigs' own, and is given the backstops that any of them has.
    Backstops(const RigRecords<T>& records, std::span<const u32> rigs, u32 traits, RigShape& shape,
              Arena::Scope& memory)
        : first_link_(shape.link_count) {
        if ((traits & rig_has_backstops) == 0) return;
        LinkPlace* const links = memory.borrow<LinkPlace>(shape.link_count + shape.members * backstops_per_member);
        std::memcpy(links, shape.links, shape.link_count * sizeof(LinkPlace));
        shape.links = links;
        for (u32 node = 0; node < shape.members; ++node) {
            u32 most = 0;
            for (const u32 rig : rigs)
                while (most < backstops_per_member &&
                       records.members[records.layout.rigs[rig].first_member + node].backstops[most] != none)
                    ++most;
            for (u32 nth = 0; nth < most; ++nth)
                links[shape.link_count++] = {node, shape.nodes++, none, shape.blocks, 0};
        }
    }

    /// Sets their terms for the rig in one lane, whose first member is `members`.
    void board(const State<T>& state, RigModel<N>& model, u32 lane, const MemberRecord<T>* members) const {
        each(state, model, members, [&](u32 link, const Wall<T>* wall, double radius) {
            const double span = mul(tuning::backstop_length, radius);
            put_lane(model.terms[link], lane, LinkTerms<double>{{}, span, 1 / span, 0, 0, 1, 0, 0, 1});
            put_lane(model.loads[link], lane, LinkLoad<double>{{}, 0, wall != nullptr ? never : -1});
            put_lane(model.nodes[model.shape.links[link].b].position, lane, Vec2<double>{});
            put_lane(model.nodes[model.shape.links[link].b].velocity, lane, Vec2<double>{});
        });
    }

    /// For the present places. One whose member is deeper than it allows holds it there, and draws it out a little if
    /// it is mended. If `is_close_held`, so does one whose member only touches.
    void aim(const State<T>& state, RigModel<N>& model, u32 lane, const MemberRecord<T>* members,
             bool is_close_held) const {
        each(state, model, members, [&](u32 link, const Wall<T>* wall, double radius) {
            if (wall == nullptr) return;
            const LinkPlace& place = model.shape.links[link];
            const Vec2<double> position = lane_of<Vec2<double>>(model.nodes[place.a].position, lane);
            const Separation<T> apart = wall->separation(rounded<T>(position), static_cast<T>(radius));
            const double depth = mul(tuning::backstop_depth, radius);
            double slack = greater(precise(apart.gap) + depth, mul(-tuning::backstop_recovery, radius));
            if (is_close_held && slack < twice(depth)) slack = lesser(slack, 0);
            const double distance = greater(mul(tuning::backstop_length, radius) - slack, 0);
            put_lane(model.nodes[place.b].position, lane, position - normalized(precise(apart.normal)) * distance);
        });
        model.is_locked = false;
    }

    /// After the members were moved with no regard for slack ropes: takes back any move past a backstop.
    void clip(RigModel<N>& model) const {
        for (u32 link = first_link_; link < model.shape.link_count; ++link) {
            const VectorOf<N> offset = model.offset_of(link);
            const N distance = length(offset) + tuning::least_distance;
            const N allowed = mul(model.terms[link].length, 1 + tuning::backstop_recovery / tuning::backstop_length);
            VectorOf<N>& position = model.nodes[model.shape.links[link].a].position;
            position = position + offset * keep(model.is_whole(link), greater(distance - allowed, 0) / distance);
        }
    }

private:
    // Calls `visit(link, wall, radius)`. The wall is null if this lane's member lacks that backstop.
    template <class Visit>
    void each(const State<T>& state, const RigModel<N>& model, const MemberRecord<T>* members,
              const Visit& visit) const {
        for (u32 link = first_link_, nth = 0; link < model.shape.link_count; ++link) {
            const u32 node = model.shape.links[link].a;
            nth = link > first_link_ && model.shape.links[link - 1].a == node ? nth + 1 : 0;
            const u32 wall = members[node].backstops[nth];
            visit(link, wall != none ? &state.geometry.colliders[wall].wall : nullptr,
                  precise(state.sims[members[node].slot].radius));
        }
    }

    u32 first_link_;
};

} // namespace carom::detail::inline CAROM_ABI
