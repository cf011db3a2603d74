// The impulses of one impact in which a side is a member of a rig. It has the mass that its joints give it.
//
// For a direction n from a to b, a unit impulse gives every member a change of velocity, and the pair an inverse mass
// W_n. The impulse is then the wanted change of closing speed over W_n. Friction goes by the velocities after that, so
// neither can add energy.
#pragma once

#include <carom/detail/step/impacts/resolve_hinge.hpp>
#include <carom/detail/step/rigs/batch.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A rig at the instant of an impact.
template <Scalar T> struct StruckRig {
    u32 index;
    RigBatch<double, T> batch;

    /// It changes no record. Between the knots of a rig that had no contact it flies part of a substep, since
    /// interpolating the velocities would lose a little energy at every impact.
    CAROM_NOINLINE StruckRig(ImpactPhase<T>& phase, u32 rig, T time, Arena::Scope& memory)
        : index(rig), batch(phase.state, phase.rigs, {&index, 1}, memory) {
        RigRecords<T>& records = phase.rigs;
        const double now = precise(time), dt = precise(phase.step.dt);
        const u32 knot = records.knot_before(rig, now);
        const double since = now - records.time(rig, knot);
        const bool flies = !records.rigs[rig].is_touched && since > mul(tuning::shortest_flight, dt);
        batch.board(knot, flies ? 0 : records.share_past(rig, knot, now), flies ? now - since : now);
        batch.model.begin();
        batch.model.tune(dt / records.substeps);
        if (flies) batch.advance_from(now - since, since, dt, false);
        batch.model.tune(dt / records.substeps);
        find_taut(batch.model);
        release_springs(batch.model);
        project(batch.model, dt / records.substeps); // a velocity along a link would let the impulse do work
    }
    StruckRig(const StruckRig&) = delete;
    StruckRig& operator=(const StruckRig&) = delete;
    ~StruckRig() = default;

    [[nodiscard]] double kinetic_energy() const {
        double twice_energy = 0;
        for (u32 node = 0; node < batch.model.shape.members; ++node)
            twice_energy += mul(batch.model.masses[node], length_squared(batch.model.nodes[node].velocity));
        return half(twice_energy);
    }
};

/// One side of the impact: a member, a free circle, a hinge or a wall.
template <Scalar T> struct StrikeSide {
    RigModel<double>* rig = nullptr;
    u32 node = 0;
    HingeBody<T>* hinge = nullptr;
    Vec2<double> own_velocity{}; // of a free circle or a wall
    double inverse_mass = 0;     // of a free circle
    double rim_speed = 0;
    double rim_ease = 0; // the change of rim speed for a unit impulse of friction

    [[nodiscard]] Vec2<double> velocity() const {
        return rig != nullptr ? rig->nodes[node].velocity : hinge != nullptr ? hinge->surface_velocity() : own_velocity;
    }
};

template <Scalar T> class RigStrike {
public:
    StrikeSide<T> a, b;

    /// Works out the response to an impulse along a direction, which pushes b that way and a the other. Returns W_n.
    CAROM_NOINLINE double ease_along(Vec2<double> direction) {
        each_rig([&](RigModel<double>& rig) {
            respond(rig, true, [&] {
                if (a.rig == &rig) rig.matrix[a.node] = -direction;
                if (b.rig == &rig) rig.matrix[b.node] = direction;
            });
        });
        double ease = a.rig != nullptr ? -dot(a.rig->matrix[a.node], direction) : a.inverse_mass;
        ease += b.rig != nullptr ? dot(b.rig->matrix[b.node], direction) : b.inverse_mass;
        if (b.hinge != nullptr) ease += mul(b.hinge->give(direction, 1), cross(b.hinge->arm, direction));
        return greater(ease, Limits<double>::tiny);
    }

    /// Returns the normal impulse. `ease` is the last result of `ease_along`, for the same normal. A joint that could
    /// not carry its share breaks first, at `time`.
    CAROM_NOINLINE double bounce(Vec2<double> normal, double ease, double change, double time) {
        for (u32 round = 0; round < tuning::most_break_rounds; ++round) {
            bool any_broke = false;
            each_rig([&](RigModel<double>& rig) {
                const auto share = [&](u32 link) { return mul(response_impulse(rig, link), change / ease); };
                if (!rig.has(rig_can_break) || !break_overloaded(rig, round, time, rig.loads, share)) return;
                any_broke = true;
                rig.is_locked = false;
                for (u32 link = 0; link < rig.shape.link_count; ++link)
                    rig.rows[link].taut = both(rig.rows[link].taut, rig.is_whole(link));
            });
            if (!any_broke) break;
            ease = ease_along(normal);
        }
        apply(normal, change / ease);
        return change / ease;
    }

    /// Coulomb friction, with an impulse of at most `limit`.
    CAROM_NOINLINE void rub(Vec2<double> normal, double limit) {
        const double slip = cross(normal, a.velocity() - b.velocity()) + a.rim_speed + b.rim_speed;
        const double sign = slip < 0 ? -1 : 1;
        const Vec2<double> direction = perp(normal) * sign;
        const double impulse = lesser(magnitude(slip) / (ease_along(direction) + a.rim_ease + b.rim_ease), limit);
        apply(direction, impulse);
        a.rim_speed -= mul(a.rim_ease, impulse, sign);
        b.rim_speed -= mul(b.rim_ease, impulse, sign);
    }

private:
    template <class Visit> void each_rig(const Visit& visit) const {
        if (a.rig != nullptr) visit(*a.rig);
        if (b.rig != nullptr && b.rig != a.rig) visit(*b.rig);
    }

    void apply(Vec2<double> direction, double impulse) {
        each_rig([&](RigModel<double>& rig) {
            for (u32 node = 0; node < rig.shape.members; ++node) rig.nodes[node].velocity += rig.matrix[node] * impulse;
            for (u32 link = 0; link < rig.shape.link_count; ++link)
                rig.add_impulse(link, mul(response_impulse(rig, link), impulse));
        });
        a.own_velocity -= direction * mul(a.inverse_mass, impulse);
        b.own_velocity += direction * mul(b.inverse_mass, impulse);
        if (b.hinge != nullptr) b.hinge->spin += mul(b.hinge->give(direction, 1), impulse);
    }
};

} // namespace carom::detail::inline CAROM_ABI
