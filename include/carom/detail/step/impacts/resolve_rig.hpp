// Carries out one impact on a rig: the rig is brought to that instant, takes the impulse, and is flown again.
//
// That has three ways out, which bound its work and keep every wall solid.
//
// - A wall wins over the joints of a member that they brace against it, drive deep into it or keep bringing back. The
//   impact is then a plain one, the member is loose for the rest of the slice, and its joints stretch until they are
//   mended.
// - Once the slice has no work left for large rigs, a wall wins at once, unless a backstop has foreseen the hit.
// - A ball then stalls against the member, and the next slice's solver takes the two.
#pragma once

#include <carom/detail/step/impacts/rig_paths.hpp>
#include <carom/detail/step/impacts/rig_strike.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class RigImpact {
public:
    RigImpact(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time)
        : phase_(phase), state_(phase.state), records_(phase.rigs), event_(event), time_(time),
          collider_(event.kind == ToiKind::wall ? &phase.state.geometry.colliders[event.b] : nullptr),
          slots_{event.a, collider_ == nullptr ? event.b : none}, memory_(phase.work.rig_memory) {}

    /// Returns false if it is to be a plain impact.
    bool resolve() {
        if (!find_rigs()) return leave_plain();
        if (is_off()) return true;
        const ImpactPair<T> pair = collider_ != nullptr ? ImpactPair<T>::of(state_, event_.a, *collider_)
                                                        : ImpactPair<T>::of(state_, event_.a, event_.b);
        const bool is_dead = pair.restitution == 0 && pair.kick == 0;
        if (collider_ != nullptr) {
            take_wall();
            if (wall_wins(pair)) return leave_plain();
            // A new backstop spares the rig many more hits, so it is worth as much work as a bounce.
            const bool is_braced = !consumes() && (is_dead || has_stopped_bouncing(pair)) &&
                                   add_backstop(state_, records_, event_.a, {event_.b}, time_, phase_.step.dt);
            const bool is_foreseen =
                is_dead && !is_braced && !consumes() && member_record(phase_, event_.a).has_backstop({event_.b});
            if (!spend_work(is_dead && !is_braced)) return is_foreseen ? skirt_wall() : leave_plain();
        } else if (!spend_work(is_dead)) {
            return give_up();
        }

        for (u32 side = 0; side < 2; ++side) take_rig(side);
        const Vec2<double> normal = normalized(precise(event_.normal));
        const double ease = strike_.ease_along(normal);
        if (ease < tuning::least_rig_give / records_.rigs[rigs_[0] != none ? rigs_[0] : rigs_[1]].mass)
            return give_up();
        if (collider_ != nullptr && !(closing() > 0) && !pair.bounces(phase_.step, closing())) return skirt_wall();

        for (u32 side = 0; side < 2; ++side) end_path(side);
        exchange(pair, normal, ease);
        go_on();
        return true;
    }

private:
    StrikeSide<T>& strike_side(u32 side) { return side == 0 ? strike_.a : strike_.b; }
    [[nodiscard]] bool consumes() const {
        const BodySim<T>& sim = state_.sims[event_.a];
        return collider_ != nullptr ? surface_of(sim, *collider_).projectile
                                    : ball_verdict(sim, state_.sims[event_.b]) == Verdict::consumed;
    }

    // Wakes the two, and returns true if either is held by a rig. A projectile is as good as gone, so it is not.
    bool find_rigs() {
        for (u32 side = 0; side < 2 && slots_[side] != none; ++side) {
            const u32 member = records_.member_at(state_, slots_[side]);
            if (member == none) continue;
            const u32 index = records_.layout.members[member].rig;
            if (!records_.rigs[index].is_loaded) wake_rig(index);
            if (!records_.members[member].is_loose && !is_projectile(state_.sims[slots_[side]])) rigs_[side] = index;
        }
        return rigs_[0] != none || rigs_[1] != none;
    }

    // Its members stand still until the impact gives them knots.
    void wake_rig(u32 index) {
        const Rig& rig = records_.layout.rigs[index];
        wake(state_, records_.first_slot(state_, rig));
        records_.load(state_, index, time_);
        for (MemberRecord<T>& member : std::span(&records_.members[rig.first_member], rig.members)) {
            member.until = phase_.step.dt;
            hold_member(phase_, member.slot);
        }
    }

    // True if a projectile in it has ended, or a hinge has changed its path.
    bool is_off() {
        if (collider_ == nullptr) return consumes() && try_intercept(phase_, event_, time_);
        return collider_->is(collider_hinged) ? !is_hinge_impact_due(phase_, event_, time_)
                                              : !is_still_due(phase_, event_, time_);
    }

    bool spend_work(bool may_wait) {
        u32 cost = 0;
        for (const u32 rig : rigs_)
            if (rig != none) cost = greater(cost, records_.layout.shape_of(records_.layout.rigs[rig]).cost);
        if (cost <= tuning::cheap_rig) {
            phase_.budget.spend_pair_tests(cost * tuning::pair_tests_per_member);
            return true;
        }
        if (phase_.budget.try_spend_rig_work(cost, may_wait)) return true;
        ++phase_.result.over_budget;
        return false;
    }

    [[nodiscard]] bool has_stopped_bouncing(const ImpactPair<T>& pair) const {
        return collider_ != nullptr &&
               (pair.most_impacts >= tuning::most_rig_bounces || phase_.budget.is_over(pair, PairKind::wall));
    }

    [[nodiscard]] bool wall_wins(const ImpactPair<T>& pair) const {
        return is_deep_ || pair.most_impacts >= tuning::most_rig_hits || phase_.budget.is_wedged(pair.most_impacts) ||
               (collider_->is(collider_hinged) && is_hinge_over(phase_, state_.line_of(collider_->body).hinge.slice));
    }

    // The ledger cannot tell what a plain impact gives a rig, unless it is with a wall that does no work.
    bool leave_plain() {
        if (collider_ != nullptr && !collider_->does_work() && state_.sim_kick(event_.a) == 0) return false;
        for (const u32 slot : slots_)
            if (const u32 member = slot != none ? records_.member_at(state_, slot) : none; member != none)
                records_.rigs[records_.layout.members[member].rig].allowance = Limits<double>::huge;
        return false;
    }

    // Two members sink into each other. Their rigs cannot tell that they have not, so they would stretch.
    bool give_up() {
        if (collider_ != nullptr || consumes()) return leave_plain();
        BodySim<T>& a = state_.sims[event_.a];
        BodySim<T>& b = state_.sims[event_.b];
        if (a.is(sim_massless) || b.is(sim_massless)) return leave_plain();
        const T closing = dot(a.trajectory_from(time_).velocity - b.trajectory_from(time_).velocity, event_.normal);
        for (const u32 slot : slots_) {
            wake(state_, slot);
            note_jam(state_, state_.sims[slot], closing);
            phase_.contacts.note_sinking(phase_.step, slot);
        }
        if (can_stall(phase_.budget, a) || can_stall(phase_.budget, b)) resolve_stall(phase_, event_, time_);
        return true;
    }

    void take_rig(u32 side) {
        if (slots_[side] == none) return;
        wake(state_, slots_[side]);
        const BodySim<T>& sim = state_.sims[slots_[side]];
        StrikeSide<T>& own = strike_side(side);
        own.rim_speed = precise(mul(sim.spin, sim.radius));
        own.rim_ease = precise(mul(sim.inverse_mass, state_.inverse_inertia_factor(slots_[side])));
        if (rigs_[side] == none) {
            own.inverse_mass = precise(sim.inverse_mass);
            return;
        }
        if (side == 0 || rigs_[1] != rigs_[0]) struck_[side].emplace(phase_, rigs_[side], time_, memory_);
        own.rig = &(struck_[side] ? struck_[side] : struck_[0])->batch.model;
        own.node = records_.member_at(state_, slots_[side]) - records_.layout.rigs[rigs_[side]].first_member;
    }

    void take_wall() {
        const BodySim<T>& sim = state_.sims[event_.a];
        const Vec2<T> position = sim.trajectory().position_at(event_.delay);
        const Vec2<T> point = position + event_.normal * sim.radius;
        const SweptCapsule<T> surface = collider_->wall.after(time_).straightened_at(position);
        const Separation<T> apart = surface.separation(position, sim.radius);
        is_deep_ = apart.gap < mul(tuning::penetration_margin<T> - tuning::max_penetration<T>, sim.radius) ||
                   dot(apart.normal, event_.normal) <= 0;
        strike_.b.own_velocity = precise(collider_->surface_velocity(surface, point, event_.normal));
        if (collider_->is(collider_hinged))
            strike_.b.hinge = &hinge_.emplace(hinge_body(phase_, *collider_, surface, point, event_.normal, time_));
    }

    [[nodiscard]] T closing() const {
        return static_cast<T>(dot(strike_.a.velocity() - strike_.b.velocity(), precise(event_.normal)));
    }

    // The member needs no impulse: only its path closes on the wall, or its backstop has stopped it already. It goes
    // straight on to its last knot, or as near as the wall lets it.
    bool skirt_wall() {
        BodySim<T>& sim = state_.sims[event_.a];
        MemberRecord<T>& member = member_record(phase_, event_.a);
        const Vec2<T> velocity = sim.trajectory().velocity_at(event_.delay) + member.velocity_offset;
        end_member_leg(phase_, event_.a, event_.delay, time_, true);
        const Vec2<T> wall_velocity = collider_->wall.after(time_).velocity_at(sim.position);
        const Vec2<T> chord = chord_to_last_knot(phase_, event_.a);
        sim.velocity = without_approach(chord, wall_velocity, event_.normal);
        sim.acceleration = {};
        member.velocity_offset = without_approach(velocity, wall_velocity, event_.normal) - sim.velocity;
        member.until = phase_.step.dt;
        Vec2<T>& end_velocity = phase_.solution.motions[event_.a].end_velocity;
        if (sim.velocity != chord) end_velocity = without_approach(end_velocity, wall_velocity, event_.normal);
        const T speed = greater(dot(velocity - wall_velocity, event_.normal), 0);
        report_impact(phase_, event_, {speed, speed / sim.inverse_mass, false}, time_);
        cover_trajectory(phase_, event_.a);
        find_impacts_around(phase_, event_.a, none);
        return true;
    }

    // A kinematic circle goes on as it was.
    [[nodiscard]] bool is_affected(u32 slot) const {
        return slot != none && (!state_.sims[slot].is(sim_massless) || is_projectile(state_.sims[slot]));
    }

    void end_path(u32 side) {
        const u32 slot = slots_[side];
        if (slot == none) return;
        const T elapsed = collider_ != nullptr ? event_.delay : time_ - state_.sims[slot].clock;
        if (rigs_[side] != none) return end_member_leg(phase_, slot, elapsed, time_, true);
        if (records_.member_at(state_, slot) != none) leave_plain();
        strike_side(side).own_velocity = precise(is_affected(slot) ? end_segment_outlined(phase_, slot, elapsed, time_)
                                                                   : state_.sims[slot].velocity);
    }

    // Of a side's rig, with the spin of that side's member.
    double energy_of(u32 side) {
        const StrikeSide<T>& own = strike_side(side);
        return struck_[side]->kinetic_energy() + (own.rim_ease > 0 ? half(square(own.rim_speed)) / own.rim_ease : 0);
    }

    void exchange(const ImpactPair<T>& pair, Vec2<double> normal, double ease) {
        const T speed = closing();
        const bool bounces = pair.bounces(phase_.step, speed) && !has_stopped_bouncing(pair);
        const T other_friction = collider_ != nullptr ? collider_->friction : state_.sims[event_.b].friction;
        const T friction = mix(state_.settings.friction_mix, state_.sims[event_.a].friction, other_friction);
        const bool is_worked_on =
            pair.kick > 0 || (collider_ != nullptr ? collider_->does_work() : rigs_[0] != rigs_[1]);
        const double before[] = {struck_[0] ? energy_of(0) : 0, struck_[1] ? energy_of(1) : 0};

        const double change = bounce_change(dot(strike_.a.velocity() - strike_.b.velocity(), normal),
                                            bounces ? pair.restitution : 0, bounces ? pair.kick : 0);
        const double impulse = strike_.bounce(normal, ease, change, precise(time_));
        if (friction > 0) strike_.rub(normal, mul(precise(friction), impulse));
        for (u32 side = 0; side < 2; ++side)
            if (struck_[side] && is_worked_on)
                records_.rigs[rigs_[side]].allowance += greater(energy_of(side) - before[side], 0);

        ++phase_.result.count;
        const T size = static_cast<T>(lesser(impulse, precise(Limits<T>::most_impulse)));
        report_impact(phase_, event_, {speed, size, bounces || consumes()}, time_);
        if (hinge_) take_hinge_spin(phase_, collider_->body, *hinge_, event_.a, size, time_);
        if (collider_ != nullptr && is_projectile(*collider_))
            phase_.projectiles.consume(state_, {event_.b, PartKind::collider});
    }

    // Every new path is covered before any is searched.
    void go_on() {
        for (u32 side = 0; side < 2; ++side) {
            const u32 slot = slots_[side];
            if (!is_affected(slot)) continue;
            if (is_projectile(state_.sims[slot])) {
                phase_.projectiles.consume(state_, {slot, PartKind::sim});
                continue;
            }
            set_rim_speed(state_, slot, static_cast<T>(strike_side(side).rim_speed));
            if (rigs_[side] != none) continue;
            launch(phase_, slot, rounded<T>(strike_side(side).own_velocity));
            cover_trajectory(phase_, slot);
        }
        for (std::optional<StruckRig<T>>& struck : struck_) {
            if (!struck) continue;
            struck->batch.write_knot(0, precise(time_));
            struck->batch.fly_to_end(precise(time_), precise(phase_.step.dt), false);
            records_.rigs[struck->index].is_touched = false;
            follow_new_knots(phase_, struck->index, time_, slots_);
        }
        for (u32 side = 0; side < 2; ++side) {
            if (struck_[side]) find_impacts_of_rig(phase_, rigs_[side]);
            if (rigs_[side] == none && is_affected(slots_[side]) && !is_consumed(state_.sims[slots_[side]]))
                find_impacts_around(phase_, slots_[side], none);
        }
    }

    ImpactPhase<T>& phase_;
    State<T>& state_;
    RigRecords<T>& records_;
    const ToiEvent<T>& event_;
    const T time_;
    const Collider<T>* const collider_; // null for two circles
    const u32 slots_[2];                // the second is `none` for a wall
    u32 rigs_[2] = {none, none};        // that hold them
    Arena::Scope memory_;
    std::optional<StruckRig<T>> struck_[2]; // the second is empty if one rig holds both
    std::optional<HingeBody<T>> hinge_;
    RigStrike<T> strike_;
    bool is_deep_ = false; // in the wall: as deep as a circle may be, where only a plain impact is sure to hold it
};

/// For an event of two sims, or of a sim and a wall. Returns false if it is a plain impact.
template <Scalar T>
CAROM_NOINLINE bool try_resolve_rig_impact(ImpactPhase<T>& phase, const ToiEvent<T>& event, T time) {
    const auto is_member = [&](u32 slot) { return phase.rigs.member_at(phase.state, slot) != none; };
    if (!is_member(event.a) && (event.kind == ToiKind::wall || !is_member(event.b))) return false;
    return RigImpact<T>(phase, event, time).resolve();
}

} // namespace carom::detail::inline CAROM_ABI
