// The constraint set of the brakes on spin: rolling resistance, which acts on a sim that is in lasting contact, and
// angular deceleration. With u the biased rim speed, a brake's change of rim speed in one substep is
//
//     B <- clamp(B - u, +-(resistance * inverse inertia factor * contact_dv + deceleration * radius * dt) / substeps).
//
// The set also adds the torques that the brakes work against. A sim that the solver leaves free gets both from
// motion/ instead.
#pragma once

#include <carom/detail/step/motion/torque.hpp>
#include <carom/detail/step/solver/constraint_set.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class RollingResistanceSet {
public:
    // A brake acts only beside a contact, so it is never a reason to solve. For the same reason it leaves marking its
    // body as constrained to that contact.
    [[nodiscard]] bool may_act(const StepContext<T>&, const State<T>&, const Plan<T>&) const { return false; }
    [[nodiscard]] bool has_work(const SolverInput<T>&) const { return false; }

    void gather(const SolverInput<T>& input, SolverGroups& groups) {
        const State<T>& state = input.state;
        brakes_.clear();
        torqued_.clear();
        each_torqued(state, [&](u32 slot) {
            if (!input.tier.holds(slot)) return;
            torqued_.push_back(slot);
            groups.add(slot);
        });
        if (state.features.spin_braked == 0) return;
        each_awake(state.sims, input.awake, [&](u32 slot) {
            const BodySim<T>& sim = state.sims[slot];
            if (sim.is(sim_massless) || !input.tier.holds(slot)) return;
            const Traits<T>& traits = state.traits[state.sims.bodies[slot]];
            // A contact that is new will bear about its weight.
            const T contact_dv = sim.contact_dv > 0 ? sim.contact_dv : sim.external_dv;
            const T limit = mul(traits.rolling_resistance, state.inverse_inertia_factor(slot), contact_dv) +
                            mul(traits.angular_deceleration, sim.radius, input.step.dt);
            if (!(limit > 0)) return;
            brakes_.push_back({slot, limit / static_cast<T>(input.tier.soft.substeps)});
            groups.add(slot);
        });
    }

    /// Its warm start is one pass from B = 0, which answers the torque of the contacts' warm start. So a ball that the
    /// brake holds begins the slice in balance.
    void prepare(const SolverInput<T>& input, const SolverBodies<T>& bodies, Arena::Scope&) {
        for (const u32 slot : torqued_)
            bodies[slot].add_rim_speed(mul(rim_acceleration(input.state, slot), input.tier.soft.h));
        solve(input, bodies, 0);
    }

    void solve(const SolverInput<T>&, const SolverBodies<T>& bodies, u32) {
        for (Brake& brake : brakes_) {
            const SolverBody<T> body = bodies[brake.slot];
            const T applied = clamp(brake.applied - body.biased_rim_speed(), -brake.limit, brake.limit);
            body.add_rim_speed(applied - brake.applied);
            brake.applied = applied;
        }
    }

    void finish(const SolverInput<T>&, const SolverBodies<T>&, u32) {}

    // A brake has one body, so it links none.
    template <class Visit> void each_solved_link(const SolverInput<T>&, const Visit&) const {}
    template <std::invocable<u32, u32> Visit> void each_link(const State<T>&, const Visit&) const {}
    template <std::invocable<u32, u32> Visit>
    void each_link_to_sleeper(const StepContext<T>&, const State<T>&, const Visit&) const {}

private:
    struct Brake {
        u32 slot;
        T limit;
        T applied = 0; // B
    };

    Buffer<Brake> brakes_;
    Buffer<u32> torqued_; // slots
};

} // namespace carom::detail::inline CAROM_ABI
