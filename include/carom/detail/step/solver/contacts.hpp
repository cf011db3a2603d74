// The constraint set of lasting contacts: those of the listed pairs that the narrow phase gave to the solver.
#pragma once

#include <carom/detail/step/solver/constraint_set.hpp>
#include <carom/detail/step/solver/contact_kernel.hpp>

#include <optional>

namespace carom::detail::inline CAROM_ABI {

/// The contacts of one pair list in one solve.
template <PairKind Kind, Scalar T> struct ContactList {
    Buffer<u32> active;     // the positions, among the list's awake batches, of those that need the solver
    Buffer<u32> block_ends; // in `active`
    FrictionRows<T>* friction_rows = nullptr; // by index in `active`

    static const ClassifiedPairs<T>& classified(const SolverInput<T>& input) {
        return Kind == PairKind::ball ? input.pairs.balls : input.pairs.walls;
    }

    static bool has_work(const SolverInput<T>& input) {
        for (const PairClasses& classes : classified(input).classes)
            if (classes.needs_solver != 0) return true;
        return false;
    }

    void gather(const SolverInput<T>& input, SolverGroups& groups) {
        const PairList<T>& list = input.state.template pairs<Kind>();
        const PairClasses* const classes = classified(input).classes.data();
        active.resize(list.awake.size());
        block_ends.resize(list.block_ends.size());
        u32* const active_batches = active.data();
        u32 count = 0;
        u32 nth = 0;
        for (u32 block = 0; block <= list.block_ends.size(); ++block) {
            const u32 end = block < list.block_ends.size() ? list.block_ends[block] : none; // the tail comes last
            for (; nth < list.awake.size() && list.awake[nth] < end; ++nth) {
                active_batches[count] = nth;
                count += classes[nth].needs_solver != 0 ? 1U : 0U;
            }
            if (end != none) block_ends[block] = count;
        }
        active.resize(count);

        // A batch is read whole, with any sleepers and vacant slots that it names.
        for (u32 index = 0; !groups.has_all() && index < count; ++index) {
            const Batch<T>& batch = list.awake_batch(active[index]);
            for (u32 lane = 0; lane < width; ++lane) {
                groups.add(batch.a[lane]);
                if constexpr (Kind == PairKind::ball) groups.add(batch.b[lane]);
            }
        }
    }

    void borrow_friction_rows(Arena::Scope& memory) { friction_rows = memory.borrow<FrictionRows<T>>(active.size()); }

    /// Calls `work(kernel, nth)` for the active batches from `begin` to `end`.
    template <KernelKind KindOfKernel, class Work>
    CAROM_INLINE void each_kernel(const SolverInput<T>& input, u32 begin, u32 end, const Work& work) const {
        using Kernel = ContactKernel<KindOfKernel, T>;
        PairList<T>& list = input.state.template pairs<Kind>();
        // Copies, so that the compiler need not read them again after every store.
        const auto kernel_at = [batches = list.batches.data(), awake = list.awake.data(),
                                active_batches = active.data(), classes = classified(input).classes.data(),
                                rows = classified(input).rows, wall_speeds = input.pairs.wall_speeds,
                                all_friction_rows = friction_rows](u32 index) CAROM_INLINE_LAMBDA {
            const u32 nth = active_batches[index];
            return Kernel{batches[awake[nth]], classes[nth], Kernel::two_sided ? nullptr : wall_speeds + nth, rows[nth],
                          Kernel::has_friction_rows ? all_friction_rows + index : nullptr};
        };
        const u32* const active_batches = active.data();
        const u32 prefetch_end = input.state.sims.size() > tuning::cached_bodies ? end : 0;
        for (u32 index = begin; index < end; ++index) {
            if (index + tuning::batch_prefetch_lead < prefetch_end) [[unlikely]]
                kernel_at(index + tuning::batch_prefetch_lead).prefetch();
            work(kernel_at(index), active_batches[index]);
        }
    }

    /// Prepares a range of the active batches if `substep` is empty, and otherwise solves them.
    template <KernelKind KindOfKernel>
    CAROM_NOINLINE void run(const SolverInput<T>& input, const SolverBodies<T> bodies, std::optional<Substep> substep,
                            u32 begin, u32 end) const {
        using Kernel = ContactKernel<KindOfKernel, T>;
        if (!substep) {
            each_kernel<KindOfKernel>(
                input, begin, end,
                [&, gaps = classified(input).gaps, inverse_dt = input.step.inverse_dt](const Kernel& kernel, u32 nth)
                    CAROM_INLINE_LAMBDA { kernel.prepare(input.state, bodies, gaps[nth], inverse_dt); });
            return;
        }
        each_kernel<KindOfKernel>(input, begin, end,
                                  [&, wall_velocity_scale = substep->wall_velocity_scale<T>(),
                                   is_last = substep->is_last()](const Kernel& kernel, u32) CAROM_INLINE_LAMBDA {
                                      kernel.solve(bodies, wall_velocity_scale);
                                      if (is_last) kernel.finish(bodies);
                                  });
    }
};

template <Scalar T> class ContactSet {
public:
    /// Only the awake batches are scaled, so a sleeper wakes with impulses for the slice length at which it fell
    /// asleep.
    void rescale_impulses(State<T>& state, T scale) const {
        for (PairList<T>* list : {&state.ball_pairs, &state.wall_pairs})
            for (const u32 index : list->awake) {
                Batch<T>& batch = list->batches[index];
                const Wide<T> normal_impulse = Wide<T>::load(batch.normal_impulse);
                select(normal_impulse > T(0), normal_impulse * scale, normal_impulse).store(batch.normal_impulse);
                (Wide<T>::load(batch.tangent_impulse) * scale).store(batch.tangent_impulse);
            }
    }

    /// A pair that cannot touch has no impact either, so this answers for the impacts too.
    [[nodiscard]] bool may_act(const StepContext<T>& step, const State<T>& state, const Plan<T>& plan) const {
        return any_pair_may_touch(state, step.dt) ||
               (state.features.one_way_lines > 0 && any_pair_needs_narrow_phase(state, step.dt, plan.damping_sag));
    }

    [[nodiscard]] bool has_work(const SolverInput<T>& input) const {
        return balls_.has_work(input) || walls_.has_work(input);
    }

    void gather(const SolverInput<T>& input, SolverGroups& groups) {
        balls_.gather(input, groups);
        walls_.gather(input, groups);
    }

    void prepare(const SolverInput<T>& input, const SolverBodies<T>& bodies, Arena::Scope& memory) {
        if (input.state.features.odd_inertia > 0) balls_.borrow_friction_rows(memory);
        walls_.borrow_friction_rows(memory);
        run_pass(input, bodies, std::nullopt);
    }

    void solve(const SolverInput<T>& input, const SolverBodies<T>& bodies, Substep substep) {
        run_pass(input, bodies, substep);
    }

    /// Each batch has been finished already, straight after its last substep, while it was still in the cache.
    void finish(const SolverInput<T>&, const SolverBodies<T>&) {}

    /// Two sims are linked while they are within the contact margin. A wall links nothing.
    template <std::invocable<u32, u32> Visit> void each_link(const State<T>& state, const Visit& visit) const {
        for (const u32 index : state.ball_pairs.awake) {
            const Batch<T>& batch = state.ball_pairs.batches[index];
            for (const u32 lane : EachBit{near_lanes(state.sims, batch, T(0))}) visit(batch.a[lane], batch.b[lane]);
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
            for (const u32 lane : EachBit{one_asleep & near_lanes(state.sims, batch, step.dt)})
                visit(batch.a[lane], batch.b[lane]);
        }
    }

private:
    // The order is the same with any number of threads: even blocks, odd blocks, the tail, and last the walls, so that
    // walls have the last word.
    void run_pass(const SolverInput<T>& input, const SolverBodies<T>& bodies, std::optional<Substep> substep) const {
        const FeatureCounts& features = input.state.features;
        const auto run_balls = [&](u32 begin, u32 end) {
            if (begin == end) return;
            if (features.with_friction == 0) {
                balls_.template run<KernelKind::frictionless>(input, bodies, substep, begin, end);
            } else if (features.odd_inertia == 0) {
                balls_.template run<KernelKind::discs>(input, bodies, substep, begin, end);
            } else {
                balls_.template run<KernelKind::general>(input, bodies, substep, begin, end);
            }
        };
        const Buffer<u32>& ends = balls_.block_ends;
        for (const u32 parity : {0U, 1U})
            in_parallel(input.step.executor, (ends.size() + 1 - parity) / 2, [&](u32 index) {
                const u32 block = 2 * index + parity;
                run_balls(block > 0 ? ends[block - 1] : 0, ends[block]);
            });
        run_balls(ends.empty() ? 0 : ends[ends.size() - 1], balls_.active.size());
        if (!walls_.active.empty())
            walls_.template run<KernelKind::wall>(input, bodies, substep, 0, walls_.active.size());
    }

    ContactList<PairKind::ball, T> balls_;
    ContactList<PairKind::wall, T> walls_;
};

} // namespace carom::detail::inline CAROM_ABI
