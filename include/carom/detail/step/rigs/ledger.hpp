// Ends the slice of each rig: checks its energy, and writes its joints back to the state.
//
// A rig on its own keeps its energy. But a wall that wins over a joint, a soft contact that lifts a member or a substep
// that fails can leave it with more. So it earns only what it had, plus the work that others did on it, each part of
// that floored at 0. Any more is a debt, which later losses pay off. Once that is over a small bound, its speeds and
// its springs are scaled down.
#pragma once

#include <carom/detail/edit/joints.hpp>
#include <carom/detail/rules/stillness.hpp>
#include <carom/detail/step/rigs/records.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class RigLedger {
public:
    RigLedger(const StepContext<T>& step, State<T>& state, RigRecords<T>& records, u32 index)
        : step_(step), state_(state), records_(records), record_(records.rigs[index]), rig_(records.layout.rigs[index]),
          shape_(records.layout.shape_of(rig_)), members_(&records.members[rig_.first_member], rig_.members),
          terms_(&records.terms[rig_.first_link]), loads_(&records.loads[rig_.first_link]) {}

    /// After integration, which may have deactivated a member.
    void close() {
        bool is_whole = true;
        for (const MemberRecord<T>& member : members_) {
            state_.sims[member.slot].flags &= ~u32{sim_in_rig};
            is_whole = is_whole && state_.sims.is_awake(member.slot);
        }
        if (!is_whole) return;
        if ((record_.traits & rig_has_moving_anchor) != 0) record_.allowance += work_of_anchors();
        const u32 first_joint = records_.layout.links[rig_.first_link].joint;
        const double debt = limit_energy(precise(state_.joints[first_joint].load.debt));
        for (u32 link = 0; link < rig_.links; ++link) write_back(link);
        if (state_.joints[first_joint].is_live()) state_.joints[first_joint].load.debt = stored(debt);
    }

private:
    [[nodiscard]] Vec2<double> end_position(u32 node) const {
        return node < rig_.members ? precise(state_.sims[members_[node].slot].position)
                                   : anchor(node).position_at(precise(step_.dt));
    }
    [[nodiscard]] const Anchor& anchor(u32 node) const {
        return records_.anchors[rig_.first_anchor + node - rig_.members];
    }

    // A bound on the work that the anchors have done.
    [[nodiscard]] double work_of_anchors() const {
        double work = 0;
        for (u32 link = 0; link < rig_.links; ++link) {
            if (shape_.links[link].b < rig_.members) continue;
            const Anchor& end = anchor(shape_.links[link].b);
            const double speed = length(end.velocity) + mul(magnitude(end.spin), length(end.arm));
            work += mul(speed, greater(magnitude(loads_[link].history.impulse),
                                       mul(magnitude(loads_[link].tension), precise(step_.dt))));
        }
        return work;
    }

    // Of a spring: all of its length that its substeps have not given it.
    [[nodiscard]] double misfit_of(u32 link) const {
        const LinkPlace& place = shape_.links[link];
        return length(end_position(place.b) - end_position(place.a)) - terms_[link].length -
               loads_[link].history.stretch;
    }

    // A spring that is too stiff for a substep to follow gives back no more than one of k = 1 / (h^2 W) would.
    [[nodiscard]] double elastic_energy_of(u32 link) const {
        if (terms_[link].stiffness == 0 || loads_[link].break_time < never) return 0;
        const LinkPlace& place = shape_.links[link];
        const double ease = 1 / members_[place.a].mass + (place.b < rig_.members ? 1 / members_[place.b].mass : 0);
        const double followed = square(records_.substeps / precise(step_.dt)) / ease;
        return elastic_energy(terms_[link], lesser(terms_[link].stiffness, followed), loads_[link].history.stretch);
    }

    // The velocity that scaling must leave alone: a rig that nothing holds keeps its momentum.
    [[nodiscard]] Vec2<double> kept_velocity() const {
        if (rig_.anchors > 0 || (record_.traits & rig_has_backstops) != 0) return {};
        Vec2<double> momentum{};
        for (const MemberRecord<T>& member : members_)
            momentum += precise(state_.sims[member.slot].velocity) * member.mass;
        return momentum / record_.mass;
    }

    // Takes up to `excess` from the `present` kinetic and elastic energy.
    void take_energy(double excess, double present) {
        const Vec2<double> common = kept_velocity();
        const double scalable = present - half(mul(record_.mass, length_squared(common)));
        const double kept = scalable > excess ? root(1 - excess / scalable) : 0;
        for (const MemberRecord<T>& member : members_) {
            BodySim<T>& sim = state_.sims[member.slot];
            sim.velocity = rounded<T>(common + (precise(sim.velocity) - common) * kept);
            if (state_.inverse_inertia_factor(member.slot) > 0) sim.spin = mul(sim.spin, static_cast<T>(kept));
        }
        for (u32 link = 0; link < rig_.links; ++link)
            if (elastic_energy_of(link) > 0) loads_[link].history.stretch = mul(loads_[link].history.stretch, kept);
    }

    // `debt` is the energy that the rig had gained, and not yet lost again. Returns the new one.
    double limit_energy(double debt) {
        const double dt = precise(step_.dt);
        double earned = record_.allowance; // of kinetic and elastic energy
        double present = 0;
        double most_debt = 0;
        bool is_still = true;
        for (const MemberRecord<T>& member : members_) {
            const BodySim<T>& sim = state_.sims[member.slot];
            const Vec2<double> position = precise(sim.position);
            const Vec2<double> pull = member.forces.pull;
            const double spin = spin_energy(state_, member.slot, member.mass);
            const double speed2 = length_squared(precise(sim.velocity));
            const double rounding = mul(precise(Limits<T>::epsilon),
                                        magnitude(mul(pull.x, position.x)) + magnitude(mul(pull.y, position.y)));
            present += half(mul(member.mass, speed2)) + spin;
            earned += mul(member.mass, dot(pull, position - member.origin) + rounding);
            if (member.is_worked_on) earned += greater(spin - member.spin_energy, 0);
            // A contact is soft, so it may lift a member by about what that would fall in a slice.
            most_debt += mul(member.mass, length_squared(pull), square(dt));
            is_still = is_still && speed2 <= square(precise(still_speed(state_, sim)));
        }
        // A check for rest could find a spring at the end of its swing every time.
        if (!is_still) state_.registry[state_.sims.bodies[members_[0].slot]].calm_checks = 0;

        for (u32 link = 0; (record_.traits & rig_has_springs) != 0 && link < rig_.links; ++link)
            present += elastic_energy_of(link);
        most_debt += mul(tuning::most_debt_share, present);
        const double new_debt = lesser(debt, most_debt) + present - earned;
        if (new_debt > most_debt) take_energy(new_debt - most_debt, present);
        return clamp(new_debt, 0, most_debt);
    }

    static T stored(double value) {
        const double most = precise(Limits<T>::most_impulse);
        return is_finite(value) ? static_cast<T>(clamp(value, -most, most)) : 0;
    }

    // Twice the mean age of what is left of the carried impulse and of this slice's, which is exact for a steady force.
    [[nodiscard]] double recent_span(u32 link) const {
        const double dt = precise(step_.dt);
        const double left = mul(terms_[link].carried, terms_[link].carried_share(dt));
        const double share_left =
            magnitude(left) / (magnitude(left) + magnitude(loads_[link].history.recent - left) + Limits<double>::tiny);
        const double oldest = lesser(terms_[link].carried_span + dt, tuning::break_window);
        return lesser(dt + mul(share_left, oldest), tuning::break_window);
    }

    // A pin is written by its first link.
    void write_back(u32 link) {
        const LinkName name = records_.layout.links[rig_.first_link + link];
        if (name.axis == LinkAxis::pin_y) return;
        const LinkLoad<double>& load = loads_[link];
        const LinkHistory<double> twin =
            name.axis == LinkAxis::pin_x ? loads_[link + 1].history : LinkHistory<double>{};
        double impulse = name.axis == LinkAxis::pin_x ? length(Vec2<double>{load.history.impulse, twin.impulse})
                                                      : load.history.impulse;
        // A projection may take back what a rope pulled in the slice before.
        if (terms_[link].rope > 0) impulse = greater(impulse, 0);
        JointLoad<T>& kept = state_.joints[name.joint].load;
        const T unpaid = kept.unpaid;
        const double before = mul(precise(kept.tension), precise(step_.start_time));
        kept = {stored(load.tension), stored((before + impulse) / (precise(step_.start_time) + precise(step_.dt))),
                terms_[link].stiffness > 0 && name.axis == LinkAxis::along ? stored(misfit_of(link)) : 0};
        if (step_.end_time < mul(step_.step_length, 1 - tuning::time_tolerance<T>))
            kept.unpaid = greater(unpaid - stored(mul(terms_[link].payout, precise(step_.dt))), 0);
        if (terms_[link].inverse_limit > 0) {
            kept.recent = {stored(load.history.recent), stored(twin.recent)};
            kept.recent_span = stored(recent_span(link));
        }
        if (load.break_time < never) snap(name.joint, static_cast<T>(load.break_time));
    }

    CAROM_NOINLINE void snap(u32 index, T time) {
        const Joint<T>& joint = state_.joints[index].joint;
        const Tag b_tag = joint.b ? state_.registry[joint.b.index()].tag : Tag{};
        const Hit<T> bodies{.a = joint.a,
                            .b = joint.b,
                            .a_tag = state_.registry[joint.a.index()].tag,
                            .b_tag = b_tag,
                            .time = step_.step_time(time)};
        if (step_.listeners.breaks)
            state_.events.queue.push_back({.hit = bodies,
                                           .kind = EventKind::joint_break,
                                           .joint = state_.joints.id_at(index),
                                           .joint_tag = joint.tag});
        erase_joint(state_, index);
    }

    const StepContext<T>& step_;
    State<T>& state_;
    const RigRecords<T>& records_;
    RigRecord& record_;
    const Rig& rig_;
    const RigShape shape_;
    const std::span<const MemberRecord<T>> members_;
    const LinkTerms<double>* terms_;
    LinkLoad<double>* loads_;
};

/// It adds the joints of the loaded rigs to the stats.
template <Scalar T>
CAROM_NOINLINE void close_rigs(const StepContext<T>& step, State<T>& state, RigRecords<T>& records, StepStats& stats) {
    for (const u32 index : records.loaded) {
        RigLedger<T>(step, state, records, index).close();
        records.rigs[index].is_loaded = false;
        stats.joints += records.layout.rigs[index].joints;
        stats.joints_softened += records.layout.rigs[index].joints_softened;
    }
    records.loaded.clear();
}

} // namespace carom::detail::inline CAROM_ABI
