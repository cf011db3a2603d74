// The constraint set of lasting contacts: those of the listed pairs that the narrow phase gave to the solver.
#pragma once

#include <carom/detail/step/solver/contact_list.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class ContactSet {
public:
    /// A pair that cannot touch has no impact either, so this answers for the impacts too.
    [[nodiscard]] bool may_act(const StepContext<T>& step, const State<T>& state, const Plan<T>&) const {
        return any_pair_may_touch(state, step.dt) || (state.features.one_way_lines > 0 && any_pair_is_one_way(state));
    }

    [[nodiscard]] bool has_work(const SolverInput<T>& input) const {
        return balls_.has_work(input) || walls_.has_work(input);
    }

    template <class Visit> void each_solved_link(const SolverInput<T>& input, const Visit& visit) const {
        balls_.each_solved_link(input, visit);
        walls_.each_solved_link(input, visit);
    }

    void gather(const SolverInput<T>& input, SolverGroups& groups) {
        balls_.gather(input, groups);
        walls_.gather(input, groups);
    }

    void prepare(const SolverInput<T>& input, const SolverBodies<T>& bodies, Arena::Scope& memory) {
        balls_.borrow_rows(input, memory);
        walls_.borrow_rows(input, memory);
        run_pass(input, bodies, {ContactPass::prepare});
        if (!input.tier.is_firm()) return;
        run_pass(input, bodies, {ContactPass::share_mass});
        if (!balls_.has_overlap_to_undo() && !walls_.has_overlap_to_undo()) return;
        const u32 spreads = clamp(input.tier.soft.substeps / tuning::substeps_per_spread, 1, tuning::most_spreads);
        for (u32 spread = 0; spread < spreads; ++spread) run_pass(input, bodies, {ContactPass::spread});
    }

    void solve(const SolverInput<T>& input, const SolverBodies<T>& bodies, u32 substep) {
        run_pass(input, bodies, {ContactPass::solve, substep});
    }

    void finish(const SolverInput<T>& input, const SolverBodies<T>& bodies, u32 substeps) {
        if (input.tier.is_firm()) run_pass(input, bodies, {ContactPass::finish, substeps});
    }

    /// A wall links nothing.
    template <std::invocable<u32, u32> Visit> void each_link(const State<T>& state, const Visit& visit) const {
        for (const u32 index : state.ball_pairs.awake) {
            const Batch<T>& batch = state.ball_pairs.batches[index];
            for (const u32 lane : EachBit{linked_lanes(state.sims, batch, state.last_slice)})
                visit(batch.a[lane], batch.b[lane]);
        }
    }

    template <std::invocable<u32, u32> Visit>
    void each_link_to_sleeper(const StepContext<T>& step, const State<T>& state, const Visit& visit) const {
        const BodySim<T>* const sims = state.sims.by_slot.data();
        for (const u32 index : state.ball_pairs.awake) {
            const Batch<T>& batch = state.ball_pairs.batches[index];
            const u32 one_asleep =
                lanes_with_flags(sims, batch.a, sim_asleep) ^ lanes_with_flags(sims, batch.b, sim_asleep);
            if (one_asleep == 0) continue;
            for (const u32 lane :
                 EachBit{one_asleep & near_lanes(state.sims, batch, step.dt, tuning::contact_margin<T>)})
                visit(batch.a[lane], batch.b[lane]);
        }
    }

private:
    // The walls go last, so that they have the last word.
    void run_pass(const SolverInput<T>& input, const SolverBodies<T>& bodies, ContactPass pass) {
        const FeatureCounts& features = input.state.features;
        if (features.with_friction == 0) {
            balls_.template run<KernelKind::frictionless>(input, bodies, pass);
        } else if (features.odd_inertia == 0) {
            balls_.template run<KernelKind::discs>(input, bodies, pass);
        } else {
            balls_.template run<KernelKind::general>(input, bodies, pass);
        }
        walls_.template run<KernelKind::wall>(input, bodies, pass);
    }

    ContactList<PairKind::ball, T> balls_;
    ContactList<PairKind::wall, T> walls_;
};

} // namespace carom::detail::inline CAROM_ABI
