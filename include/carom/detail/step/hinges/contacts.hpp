// The constraint set of lasting contacts on hinges. solver/soft_constraint.hpp has the notation.
//
// Each is a contact with a wall whose surface moves at w (arm x n) along the normal and w (arm . n) along the tangent,
// where w is the hinge's spin. Its impulses put the torque P (arm x n) + Pt (arm . n) on the hinge.
//
// Passing over them one by one would need as many passes as the sims outweigh the hinge. But given w, each contact is
// on its own. So every substep finds the w at which all their impulses balance the hinge, as shapes/hinge.hpp does, and
// a contact is as stiff as on a static wall, whatever the masses.
#pragma once

#include <carom/detail/step/hinges/pairs.hpp>
#include <carom/detail/step/solver/constraint_set.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> struct HingeRow {
    u32 body, slot;
    u32 nth, lane; // in the awake wall batches
    Vec2<T> normal{};
    T normal_arm = 0, tangent_arm = 0;
    T normal_speed = 0, tangent_speed = 0; // of the surface, were the hinge not turning
    T bias = 0, mass = 0, tangent_mass = 0, friction = 0, inverse_inertia_factor = 0;
    T normal_impulse = 0, tangent_impulse = 0; // P and Pt
    T normal_sum = 0, strongest_impulse = 0;
    // For the substep under way: the two impulses at w = 0, before any clamp, and their limits.
    double free_normal = 0, free_tangent = 0, least_normal = 0, most_tangent = 0;

    [[nodiscard]] double normal_at(double spin) const {
        return greater(free_normal - mul(precise(mul(mass, normal_arm)), spin), least_normal);
    }
    [[nodiscard]] double tangent_at(double spin) const {
        return clamp(free_tangent - mul(precise(mul(tangent_mass, tangent_arm)), spin), -most_tangent, most_tangent);
    }

    /// Sets the two impulses, and gives the sim their change.
    void apply(const SolverBody<T>& sim, T new_normal, T new_tangent) {
        const T tangent_change = new_tangent - tangent_impulse;
        sim.apply_impulse(normal * (normal_impulse - new_normal) - perp(normal) * tangent_change);
        sim.add_rim_speed(-mul(sim.inverse_mass(), inverse_inertia_factor, tangent_change));
        normal_impulse = new_normal;
        tangent_impulse = new_tangent;
    }
};

template <Scalar T> class HingeSet {
public:
    /// A hinge that bore a load must find out whether it still does, and a stop is an event of the impacts.
    [[nodiscard]] bool may_act(const StepContext<T>& step, const State<T>& state, const Plan<T>&) const {
        bool acts = false;
        if (state.features.hinges == 0) return false;
        each_hinge(state, [&](u32, const Line<T>& line) {
            acts |= line.hinge.slice.is_planned &&
                    (line.hinge.load || line.hinge.is_pushed ||
                     time_of_stop(line.body.hinge, line.body.angle, line.body.angular_velocity) <= step.dt);
        });
        return acts;
    }

    [[nodiscard]] bool has_work(const SolverInput<T>& input) const {
        bool any_row = false;
        each_row(input, [&](const HingeRow<T>&) { any_row = true; });
        return any_row;
    }

    /// All the sims on one hinge must be in one tier, so each is linked to the first.
    template <class Visit> void each_solved_link(const SolverInput<T>& input, const Visit& visit) const {
        each_row(input, [&](const HingeRow<T>& row) {
            u32& first = input.state.line_of(row.body).hinge.slice.first_slot;
            if (first == none) first = row.slot;
            visit(row.slot, row.slot);
            visit(first, row.slot);
        });
    }

    CAROM_NOINLINE void gather(const SolverInput<T>& input, SolverGroups& groups) {
        rows_.clear();
        hinges_.clear();
        each_row(input, [&](const HingeRow<T>& row) {
            if (!input.tier.holds(row.slot)) return;
            rows_.push_back(row);
            groups.add(row.slot);
        });
        if (rows_.empty()) return;
        stable_sort(rows_, [](const HingeRow<T>& a, const HingeRow<T>& b) {
            return ordered_key(a.body, a.slot) < ordered_key(b.body, b.slot);
        });
        for (u32 index = 0; index < rows_.size(); ++index) {
            const u32 body = rows_[index].body;
            const HingeSlice<T>& slice = input.state.line_of(body).hinge.slice;
            if (index == 0 || rows_[index - 1].body != body)
                hinges_.push_back(
                    {body, index, 0, drive_of(input.state, body, slice.start_angle), {0, precise(slice.spin)}});
            ++hinges_.back().row_count;
        }
    }

    /// The rows of one sim on one hinge are solved at once, so they share its mass.
    CAROM_NOINLINE void prepare(const SolverInput<T>& input, const SolverBodies<T>& bodies, Arena::Scope&) {
        for (u32 first = 0, end = 0; first < rows_.size(); first = end) {
            while (end < rows_.size() && rows_[end].body == rows_[first].body && rows_[end].slot == rows_[first].slot)
                ++end;
            for (u32 index = first; index < end; ++index)
                prepare_row(input, bodies, rows_[index], static_cast<T>(end - first));
        }
    }

    CAROM_INLINE void solve(const SolverInput<T>& input, const SolverBodies<T>& bodies, u32 substep) {
        for (SolvedHinge& hinge : hinges_) solve_hinge(input.tier, bodies, hinge, substep);
    }

    CAROM_INLINE void finish(const SolverInput<T>& input, const SolverBodies<T>& bodies, u32 substeps) {
        for (const SolvedHinge& hinge : hinges_) finish_hinge(input, bodies, hinge, substeps);
    }

    /// The sims that touch a hinge sleep together.
    template <std::invocable<u32, u32> Visit> void each_link(const State<T>& state, const Visit& visit) const {
        each_hinge_batch(state, [&](const Batch<T>& batch, u32, u32 lanes) {
            for (const u32 lane : EachBit{lanes}) {
                const Collider<T>& collider = state.geometry.colliders[batch.b[lane]];
                const BodySim<T>& sim = state.sims[batch.a[lane]];
                const u32 load = slot_of_load(state, state.line_of(collider.body).hinge);
                if (load != none && is_close<T>(collider.wall.separation(sim.position, sim.radius).gap, sim.radius))
                    visit(load, batch.a[lane]);
            }
        });
    }

    template <std::invocable<u32, u32> Visit>
    void each_link_to_sleeper(const StepContext<T>&, const State<T>& state, const Visit& visit) const {
        if (state.features.hinges == 0) return;
        each_hinge(state, [&](u32, const Line<T>& line) {
            if (const u32 load = slot_of_load(state, line.hinge); line.hinge.slice.is_planned && load != none)
                visit(load, load);
        });
    }

private:
    struct SolvedHinge {
        u32 body, first_row, row_count;
        HingeDrive drive;
        HingeMotion motion;
    };

    template <class Visit> static void each_row(const SolverInput<T>& input, const Visit& visit) {
        const std::span<const PairClasses> classes = input.pairs.walls.classes;
        for (u32 nth = 0; input.state.features.hinges > 0 && nth < classes.size(); ++nth)
            for (const u32 lane : EachBit{classes[nth].hinged}) {
                const Batch<T>& batch = input.state.wall_pairs.awake_batch(nth);
                visit(HingeRow<T>{input.state.geometry.colliders[batch.b[lane]].body, batch.a[lane], nth, lane});
            }
    }

    [[nodiscard]] std::span<HingeRow<T>> rows_of(const SolvedHinge& hinge) {
        return {rows_.data() + hinge.first_row, hinge.row_count};
    }

    // The scalar twin of WallGeometry and ContactKernel::warm_start, which give the reasons.
    static void prepare_row(const SolverInput<T>& input, const SolverBodies<T>& bodies, HingeRow<T>& row, T sharers) {
        const State<T>& state = input.state;
        const SoftStep<T>& soft = input.tier.soft;
        const Batch<T>& batch = state.wall_pairs.awake_batch(row.nth);
        const Collider<T>& collider = state.geometry.colliders[batch.b[row.lane]];
        const SweptCapsule<T>& wall = collider.wall.capsule;
        const BodySim<T>& sim = state.sims[row.slot];
        const SolverBody<T> body = bodies[row.slot];
        const Separation<T> apart = wall.separation(sim.position, sim.radius);
        const Vec2<T> arm = sim.position + apart.normal * (sim.radius + apart.gap) - wall.pivot;
        const T lead = apart.beyond == 0 ? lesser(tuning::most_hinge_lead<T> / (magnitude(wall.spin) + Limits<T>::tiny),
                                                  half(input.step.dt))
                                         : 0;
        row.normal = normalized(apart.normal + perp(apart.normal) * mul(wall.spin, lead));
        // The lever changes as the sim slides along the wall, and not as the two turn together.
        const T sliding = cross(apart.normal, sim.velocity - wall.velocity_at(sim.position));
        row.normal_arm = cross(arm, apart.normal) - mul(sliding, lead);
        row.tangent_arm = dot(arm, apart.normal);
        row.normal_speed = dot(wall.velocity, row.normal);
        row.tangent_speed = cross(row.normal, wall.velocity + wall.direction * collider.surface_speed);
        row.friction = mix(state.settings.friction_mix, sim.friction, collider.friction);
        row.inverse_inertia_factor = state.inverse_inertia_factor(row.slot);

        const T inverse_mass = mul(body.inverse_mass(), sharers);
        if (has_lane(input.pairs.walls.classes[row.nth].solver, row.lane)) {
            row.mass = soft.relaxation / inverse_mass;
            row.tangent_mass = 1 / mul(inverse_mass, 1 + row.inverse_inertia_factor);
            row.apply(body, mul(batch.normal_force[row.lane], soft.h), mul(batch.tangent_force[row.lane], soft.h));
        }
        T spring_gap = greater(apart.gap, mul(row.normal_impulse, inverse_mass, soft.gap_per_speed()));
        if (input.tier.is_firm()) spring_gap = greater(spring_gap, mul(sim.radius, -tuning::yield_overlap<T>));
        row.bias = mul(spring_gap,
                       apart.gap > 0 ? soft.gap_rate(input.tier.is_firm(), input.step.inverse_dt) : soft.bias_rate);
        if (const T excess = spring_gap - apart.gap; excess > mul(tuning::overlap_slop<T>, sim.radius)) {
            bodies.effects[row.slot].correction -= row.normal * (mul(excess, tuning::correction_share<T>) / sharers);
            row.strongest_impulse = tuning::token_impulse<T>;
        }
    }

    // Friction is limited by the normal impulse of the substep before, so that it too falls as the spin rises. In a
    // firm tier a contact may take back what it has pushed, but a sim that a stop throws clear must keep that.
    CAROM_NOINLINE void solve_hinge(const Tier<T>& tier, const SolverBodies<T>& bodies, SolvedHinge& hinge,
                                    u32 substep) {
        const SoftStep<T>& soft = tier.soft;
        if (substep == 0) hinge.drive.lead = half(mul(hinge.motion.spin, precise(soft.h)));
        const bool takes_back = tier.is_firm() && !hinge.drive.arrives_at_stop(hinge.motion, precise(soft.h));
        const T wall_scale = soft.wall_velocity_scale(substep);
        const auto turned = static_cast<T>(mul(precise(soft.bias_rate), hinge.motion.turn));
        for (HingeRow<T>& row : rows_of(hinge)) {
            const SolverBody<T> body = bodies[row.slot];
            const T parting = mul(row.normal_speed, wall_scale) + mul(row.normal_arm, turned) -
                              dot(row.normal, body.biased_velocity());
            const T slip = mul(row.tangent_speed, wall_scale) + mul(row.tangent_arm, turned) -
                           cross(row.normal, body.biased_velocity()) - body.biased_rim_speed();
            row.free_normal = precise(mul(row.normal_impulse, 1 - soft.softness) - mul(row.mass, parting + row.bias));
            row.free_tangent = precise(row.tangent_impulse - mul(row.tangent_mass, slip));
            row.least_normal = takes_back ? -precise(row.normal_sum) : 0;
            row.most_tangent = precise(mul(row.friction, greater(row.normal_impulse, 0)));
        }
        hinge.motion = hinge.drive.bear(hinge.motion, precise(soft.h),
                                        [&](double spin) { return impulse_at(rows_of(hinge), spin); });
        for (HingeRow<T>& row : rows_of(hinge)) {
            row.apply(bodies[row.slot], static_cast<T>(row.normal_at(hinge.motion.spin)),
                      static_cast<T>(row.tangent_at(hinge.motion.spin)));
            row.normal_sum = greater(row.normal_sum + row.normal_impulse, 0);
            row.strongest_impulse =
                greater(row.strongest_impulse,
                        tier.is_firm() ? lesser(row.normal_impulse, tuning::token_impulse<T>) : row.normal_impulse);
        }
    }

    CAROM_NOINLINE static HingeImpulse impulse_at(std::span<const HingeRow<T>> rows, double spin) {
        HingeImpulse total;
        const auto add = [&](double impulse, T arm, T mass, bool is_clamped) {
            total.impulse += mul(impulse, precise(arm));
            total.size += magnitude(mul(impulse, precise(arm)));
            if (!is_clamped) total.inertia += mul(precise(mul(mass, arm)), precise(arm));
        };
        for (const HingeRow<T>& row : rows) {
            const double normal = row.normal_at(spin);
            const double tangent = row.tangent_at(spin);
            add(normal, row.normal_arm, row.mass, normal == row.least_normal);
            add(tangent, row.tangent_arm, row.tangent_mass, magnitude(tangent) == row.most_tangent);
        }
        return total;
    }

    // A hinge that no contact has pushed keeps its plan. Otherwise its path is found as a sim's chord is.
    CAROM_NOINLINE void finish_hinge(const SolverInput<T>& input, const SolverBodies<T>& bodies,
                                     const SolvedHinge& hinge, u32 substeps) {
        const SoftStep<T>& soft = input.tier.soft;
        HingeState<T>& kept = input.state.line_of(hinge.body).hinge;
        const T end_spin = bounded_spin<T>(hinge.motion.spin);
        const T change = end_spin - kept.slice.spin;
        bool is_steady = true;
        for (const HingeRow<T>& row : rows_of(hinge)) {
            Batch<T>& batch = input.state.wall_pairs.awake_batch(row.nth);
            const T normal_force = mul(greater(row.normal_impulse, 0), soft.inverse_h);
            const T limit = mul(row.friction, normal_force);
            batch.normal_force[row.lane] = normal_force;
            batch.tangent_force[row.lane] = clamp(mul(row.tangent_impulse, soft.inverse_h), -limit, limit);
            const T strongest = greater(row.strongest_impulse, row.normal_sum / static_cast<T>(substeps));
            if (!(strongest > 0)) continue;
            bodies[row.slot].mark_constrained(strongest);
            input.pairs.walls.classes[row.nth].touches.pushed |= static_cast<u8>(1U << row.lane);
            kept.is_pushed = true;
            kept.load_torque += mul(normal_force, row.normal_arm) + mul(batch.tangent_force[row.lane], row.tangent_arm);
            is_steady &= magnitude(mul(change, row.normal_arm)) <=
                         mul(tuning::steady_dv_ratio<T>, input.state.sims[row.slot].external_dv);
        }
        if (!kept.is_pushed) return;
        const T lead = (is_steady ? half(change) : 0) - mul(end_spin, static_cast<T>(soft.substeps - substeps));
        kept.slice.mean_spin =
            bounded_spin<T>((hinge.motion.turn - precise(mul(lead, soft.h))) / precise(input.step.dt));
        kept.slice.end_spin = end_spin;
        if (!is_steady) kept.slice.spin = end_spin; // the time of a jolt is not known
    }

    Buffer<HingeRow<T>> rows_; // by hinge, and then by sim
    Buffer<SolvedHinge> hinges_;
};

} // namespace carom::detail::inline CAROM_ABI
