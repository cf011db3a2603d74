// What a slice knows of its rigs, from when each is loaded from the state until ledger.hpp writes it back.
//
// A rig's motion is a row of knots: the place and the velocity of each member at the start, and after each substep of
// the first tier. An impact replaces them with a new row, from its own time on.
#pragma once

#include <carom/detail/step/motion/plan.hpp>
#include <carom/detail/step/rigs/layout.hpp>
#include <carom/detail/step/rigs/model.hpp>
#include <carom/detail/step/solver/soft_constraint.hpp>

namespace carom::detail::inline CAROM_ABI {

struct RigRecord {
    bool is_loaded = false;
    bool is_touched = false; // the solver has a contact on some member
    u32 traits = 0;
    u32 knots = 0;
    double mass = 0;
    double allowance = 0; // the energy that it may end the slice with; see ledger.hpp
};

/// What a backstop holds a member out of: a collider, or the slot of a kinematic circle. See backstops.hpp.
struct Obstacle {
    u32 index = none;
    bool is_sim = false;

    friend bool operator==(const Obstacle&, const Obstacle&) = default;
};

/// Two are enough for a corner.
inline constexpr u32 backstops_per_member = 2;

template <Scalar T> struct MemberRecord {
    double mass = 0;
    NodeForces<double> forces{};
    Vec2<double> origin{};  // where its potential energy is 0
    double spin_energy = 0; // as it was loaded
    u32 slot = 0;

    Obstacle backstops[backstops_per_member] = {{none, false}, {none, false}}; // the nearest first
    bool is_touched = false;                                                   // the solver has a contact on it
    bool is_worked_on = false; // by a torque, or by a contact with something that can give it energy
    bool is_loose = false;     // it has left its knots, and its joints must make up for that in the next slice
    u8 tier = 0;               // as in BodySims, before the solver forgets it

    // Of the leg of its path that it is on. See impacts/rig_paths.hpp.
    u32 end_knot = 0;
    T until = 0;
    Vec2<T> velocity_offset{}; // its true velocity, less that of its path

    [[nodiscard]] bool has_backstop(Obstacle obstacle) const {
        return backstops[0] == obstacle || backstops[1] == obstacle;
    }
};

template <Scalar T> double spin_energy(const State<T>& state, u32 slot, double mass) {
    const double rim_speed = mul(precise(state.sims[slot].spin), precise(state.sims[slot].radius));
    if (rim_speed == 0) return 0;
    const double factor = precise(state.inverse_inertia_factor(slot));
    return factor > 0 ? half(mul(mass, square(rim_speed))) / factor : 0;
}

/// What a link of this stiffness stores at a stretch.
CAROM_INLINE double elastic_energy(const LinkTerms<double>& terms, double stiffness, double stretch) {
    return terms.rope > 0 && stretch < 0 ? 0 : half(mul(stiffness, square(stretch)));
}

// What lies `share` of the way from one knot to the next.
inline NodeMotion<double> between(const NodeMotion<double>& from, const NodeMotion<double>& to, double share) {
    return {from.position + (to.position - from.position) * share,
            from.velocity + (to.velocity - from.velocity) * share};
}
inline LinkHistory<double> between(const LinkHistory<double>& from, const LinkHistory<double>& to, double share) {
    return {from.impulse + mul(to.impulse - from.impulse, share), from.recent + mul(to.recent - from.recent, share),
            from.stretch + mul(to.stretch - from.stretch, share)};
}

template <Scalar T> class RigRecords {
public:
    RigLayout layout;
    Buffer<u32> loaded; // rigs

    Buffer<RigRecord> rigs; // these five run beside the lists of the layout
    Buffer<MemberRecord<T>> members;
    Buffer<LinkTerms<double>> terms;
    Buffer<LinkLoad<double>> loads; // as the last knot left them
    Buffer<Anchor> anchors;

    u32 substeps = 0; // of the first tier, in this slice

    void begin_slice(const StepContext<T>& step, State<T>& state) {
        if (!state.joints.layout.holds()) {
            layout.build(state);
            state.joints.layout.set(true);
            rigs.assign(layout.rigs.size(), {});
            loaded.clear();
            members.resize(layout.members.size());
            terms.resize(layout.links.size());
            loads.resize(layout.links.size());
            anchors.resize(layout.anchors.size());
        }
        CAROM_ASSERT(loaded.empty(), "the last slice has written its rigs back");
        substeps = SoftStep<T>::of(tuning::tier_substeps[0], step.dt).substeps;
        inverse_time_left_ = 1 / precise(greater(step.step_length - step.start_time, step.dt));
        times_.resize(rigs.size() * (substeps + 1));
        motions_.resize(members.size() * (substeps + 1));
        histories_.resize(loads.size() * (substeps + 1));
    }

    /// An index in `members`, or `none`.
    [[nodiscard]] CAROM_INLINE u32 member_at(const State<T>& state, u32 slot) const {
        return layout.member_of(state.sims.bodies[slot]);
    }
    [[nodiscard]] CAROM_INLINE u32 first_slot(const State<T>& state, const Rig& rig) const {
        return state.registry[layout.members[rig.first_member].body].where;
    }

    /// Seconds into the slice.
    CAROM_INLINE double& time(u32 rig, u32 knot) { return times_[rig * (substeps + 1) + knot]; }
    /// By node.
    CAROM_INLINE NodeMotion<double>* motions(const Rig& rig, u32 knot) {
        return &motions_[rig.first_member * (substeps + 1) + knot * rig.members];
    }
    /// By link.
    CAROM_INLINE LinkHistory<double>* histories(const Rig& rig, u32 knot) {
        return &histories_[rig.first_link * (substeps + 1) + knot * rig.links];
    }

    /// The last knot that is not after a time.
    u32 knot_before(u32 rig, double now) {
        u32 knot = 0;
        while (knot + 1 < rigs[rig].knots && time(rig, knot + 1) <= now) ++knot;
        return knot;
    }

    /// The share of the way from that knot to the next, or 0 if it is the last.
    double share_past(u32 rig, u32 knot, double now) {
        return knot + 1 < rigs[rig].knots ? (now - time(rig, knot)) / (time(rig, knot + 1) - time(rig, knot)) : 0;
    }

    /// Gives an awake rig its records, and one knot. That is at the start of the slice, or else `now` seconds into it,
    /// for a rig that has slept until then.
    CAROM_NOINLINE void load(const State<T>& state, u32 index, T now) {
        const Rig& rig = layout.rigs[index];
        CAROM_ASSERT(!rigs[index].is_loaded, "a rig is loaded once in a slice");
        rigs[index] = {.is_loaded = true, .knots = 1};
        loaded.push_back(index);
        time(index, 0) = precise(now);
        load_members(state, rig, rigs[index], now);
        for (u32 anchor = rig.first_anchor; anchor < rig.first_anchor + rig.anchors; ++anchor) {
            const AnchorName& name = layout.anchors[anchor];
            anchors[anchor] = end_on(state, state.joints[name.joint].joint, name.body);
            if (anchors[anchor].moves()) rigs[index].traits |= rig_has_moving_anchor;
        }
        load_links(state, rig, rigs[index], precise(now));
    }

private:
    void load_members(const State<T>& state, const Rig& rig, RigRecord& record, T now) {
        NodeMotion<double>* const start = motions(rig, 0);
        for (u32 node = 0; node < rig.members; ++node) {
            const u32 body = layout.members[rig.first_member + node].body;
            const u32 slot = state.registry[body].where;
            const BodySim<T>& sim = state.sims[slot];
            CAROM_ASSERT(state.sims.is_awake(slot), "a rig sleeps and wakes whole");
            const Traits<T> traits = flight_traits(state, slot);
            const Trajectory<T> path = now > 0 ? sim.trajectory_from(now) : sim.trajectory();
            const double mass = precise(state.registry[body].mass);
            start[node] = {precise(path.position), precise(path.velocity)};
            MemberRecord<T>& member = members[rig.first_member + node];
            member = {};
            member.slot = slot;
            member.mass = mass;
            member.forces = {precise(free_pull(state, sim, traits)), precise(traits.linear_damping),
                             precise(traits.deceleration)};
            member.origin = precise(path.position);
            member.spin_energy = spin_energy(state, slot, mass);
            member.is_worked_on = traits.torque != 0;
            record.mass += mass;
            record.allowance += half(mul(mass, length_squared(start[node].velocity))) + member.spin_energy;
            if (traits.linear_damping > 0) record.traits |= rig_has_damping;
            if (traits.deceleration > 0) record.traits |= rig_has_table_friction;
            if (state.joints.drag_of(body) != nullptr) record.traits |= rig_is_dragged;
        }
    }

    void load_links(const State<T>& state, const Rig& rig, RigRecord& record, double now) {
        const RigShape shape = layout.shape_of(rig);
        const NodeMotion<double>* const start = motions(rig, 0);
        for (u32 link = 0; link < rig.links; ++link) {
            const LinkPlace& place = shape.links[link];
            const LinkName name = layout.links[rig.first_link + link];
            const JointEntry<T>& entry = state.joints[name.joint];
            const Vec2<double> other_end = place.b < rig.members
                                               ? start[place.b].position
                                               : anchors[rig.first_anchor + place.b - rig.members].position_at(now);
            const Vec2<double> offset = other_end - start[place.a].position;
            const double distance = length(offset);
            const double radius = precise(state.sims[members[rig.first_member + place.a].slot].radius);

            LinkTerms<double>& own = terms[rig.first_link + link];
            set_terms(own, entry, name.axis, distance, radius);
            if (place.is_softened()) soften(own, rig, place);
            const double force = name.axis == LinkAxis::along ? precise(entry.load.force) : 0;
            const double stretch = name.axis == LinkAxis::along ? distance - own.length - precise(entry.load.misfit)
                                                                : length(offset + own.extension) - own.length;
            histories(rig, 0)[link] = {mul(force, now), own.carried, stretch};
            loads[rig.first_link + link] = {histories(rig, 0)[link], force, never};

            if (own.rope > 0) record.traits |= rig_has_ropes;
            if (own.inverse_limit > 0) record.traits |= rig_can_break;
            if (own.stiffness == 0) continue;
            record.traits |= rig_has_springs;

            record.allowance += elastic_energy(own, own.stiffness, stretch);
        }
    }

    CAROM_INLINE void set_terms(LinkTerms<double>& own, const JointEntry<T>& entry, LinkAxis axis, double distance,
                                double radius) const {
        const Joint<T>& joint = entry.joint;
        own = {};
        if (joint.break_force > 0) {
            own.inverse_limit = 1 / mul(tuning::break_window, precise(joint.break_force));
            own.carried = precise(axis == LinkAxis::pin_y ? entry.load.recent.y : entry.load.recent.x);
            own.carried_span = clamp(precise(entry.load.recent_span), Limits<double>::tiny, tuning::break_window);
        }
        if (axis != LinkAxis::along) {
            own.length = mul(tuning::pin_rod_length, greater(radius, distance));
            own.inverse_span = 1 / own.length;
            (axis == LinkAxis::pin_x ? own.extension.x : own.extension.y) = own.length;
            return;
        }
        own.length = precise(joint.length) - precise(entry.load.unpaid);
        own.payout = mul(precise(entry.load.unpaid), inverse_time_left_);
        own.inverse_span = 1 / greater(greater(own.length, distance), mul(tuning::least_span, radius));
        own.stiffness = precise(joint.stiffness);
        own.damping = is_rigid(joint) ? 0 : precise(joint.damping);
        own.rope = joint.rope ? 1 : 0;
    }

    // A link that is not in the matrix is a damped spring, so weak that iterating it converges: k h^2 W, summed over
    // all such links of a member, stays under 1.
    void soften(LinkTerms<double>& own, const Rig& rig, const LinkPlace& place) const {
        constexpr double rate = tuning::tier_substeps[0] * tuning::frame_rate<double>; // 1 / h
        const double mass = lesser(members[rig.first_member + place.a].mass, members[rig.first_member + place.b].mass);
        const double most_stiffness = half(mul(mass, square(rate))) / place.crowd;
        const double most_damping = half(most_stiffness) / rate;
        const bool is_too_stiff = own.stiffness == 0 || own.stiffness > most_stiffness;
        own.stiffness = is_too_stiff ? most_stiffness : own.stiffness;
        own.damping = is_too_stiff ? most_damping : lesser(own.damping, most_damping);
    }

    double inverse_time_left_ = 0; // of the step, from the start of this slice
    Buffer<double> times_;
    Buffer<NodeMotion<double>> motions_;
    Buffer<LinkHistory<double>> histories_;
};

} // namespace carom::detail::inline CAROM_ABI
