// The contacts of one pair list in one tier, and the passes over them.
#pragma once

#include <carom/detail/step/solver/constraint_set.hpp>
#include <carom/detail/step/solver/firm_kernel.hpp>

namespace carom::detail::inline CAROM_ABI {

struct ContactPass {
    // The first tier has only `prepare` and `solve`. Only ball pairs have `share_mass`.
    enum Kind : u8 { prepare, share_mass, spread, solve, finish };

    Kind kind;
    u32 substep = 0; // for `finish`, the number that ran
};

template <PairKind Kind, Scalar T> class ContactList {
public:
    static bool has_work(const SolverInput<T>& input) {
        for (const PairClasses& classes : classified(input).classes)
            if (classes.needs_solver != 0) return true;
        return false;
    }

    template <class Visit> static void each_solved_link(const SolverInput<T>& input, const Visit& visit) {
        const PairList<T>& list = input.state.template pairs<Kind>();
        const u8* const tiers = input.state.sims.tiers.data();
        for (u32 nth = 0; nth < list.awake.size(); ++nth) {
            PairClasses& classes = classified(input).classes[nth];
            if (classes.needs_solver == 0) continue;
            const Batch<T>& batch = list.awake_batch(nth);
            const Side& b = second_sims(batch);
            u64 common = 0; // a byte for each lane
            CAROM_UNROLL
            for (u32 lane = 0; lane < width; ++lane)
                common |= u64{u32{tiers[batch.a[lane]]} & tiers[b[lane]]} << 8 * lane;
            classes.may_be_firm = static_cast<u8>(classes.needs_solver & ~bulk_lanes(common));
            for (const u32 lane : EachBit{classes.may_be_firm}) visit(batch.a[lane], b[lane], link_kind(classes, lane));
        }
    }

    /// Lists the active batches in the order in which they are solved: even blocks, odd blocks, and then the tail.
    void gather(const SolverInput<T>& input, SolverGroups& groups) {
        const PairList<T>& list = input.state.template pairs<Kind>();
        const u32 blocks = list.block_ends.size();
        const auto block_start = [&](u32 block) {
            return block > 0 ? lower_bound(list.awake, list.block_ends[block - 1]) : 0;
        };
        active_.clear();
        active_.reserve(list.awake.size());
        block_ends_.clear();
        for (const u32 parity : {0U, 1U})
            for (u32 block = parity; block < blocks; block += 2) {
                list_active(input, block_start(block), block_start(block + 1));
                block_ends_.push_back(active_.size());
            }
        list_active(input, block_start(blocks), list.awake.size());
        add_sims(input, groups);
    }

    void borrow_rows(const SolverInput<T>& input, Arena::Scope& memory) {
        if (Kind == PairKind::wall || input.state.features.odd_inertia > 0)
            friction_rows_ = memory.borrow<FrictionRows<T>>(active_.size());
        if (!input.tier.is_firm()) return;
        firm_rows_ = memory.borrow<FirmRows<T>>(active_.size());
        spread_rows_ = memory.borrow<SpreadRows<T>>(active_.size());
    }

    /// After `prepare`.
    [[nodiscard]] bool has_overlap_to_undo() const {
        for (const ActiveBatch& active : active_)
            if (active.corrected != 0) return true;
        return false;
    }

    /// The order is the same with any number of threads, since blocks of one parity share no sim.
    template <KernelKind KindOfKernel>
    void run(const SolverInput<T>& input, const SolverBodies<T>& bodies, ContactPass pass) {
        const auto run_range = [&](u32 begin, u32 end) {
            if (begin == end) return;
            input.tier.is_firm() ? run_firm<KindOfKernel>(input, bodies, pass, begin, end)
                                 : run_first<KindOfKernel>(input, bodies, pass, begin, end);
        };
        u32 done = 0;
        if (chunk_count(input.step.executor, active_.size()) > 1 && !block_ends_.empty()) {
            const auto run_blocks = [&](u32 first, u32 end) {
                in_parallel(input.step.executor, end - first, [&](u32 index) {
                    run_range(first + index > 0 ? block_ends_[first + index - 1] : 0, block_ends_[first + index]);
                });
            };
            const u32 even_blocks = (block_ends_.size() + 1) / 2;
            run_blocks(0, even_blocks);
            run_blocks(even_blocks, block_ends_.size());
            done = block_ends_.back();
        }
        run_range(done, active_.size());
    }

private:
    static const ClassifiedPairs<T>& classified(const SolverInput<T>& input) {
        return Kind == PairKind::ball ? input.pairs.balls : input.pairs.walls;
    }

    static LinkKind link_kind(PairClasses classes, u32 lane) {
        if (has_lane(classes.jolts, lane)) return LinkKind::jolt;
        return has_lane(classes.on_curve, lane) ? LinkKind::curve : LinkKind::plain;
    }

    // A wall pair has only one sim, which then stands for both.
    static const Side& second_sims(const Batch<T>& batch) { return Kind == PairKind::ball ? batch.b : batch.a; }

    void list_active(const SolverInput<T>& input, u32 begin, u32 end) {
        const PairClasses* const classes = classified(input).classes.data();
        const PairList<T>& list = input.state.template pairs<Kind>();
        const Tier<T> tier = input.tier;
        ActiveBatch* const active = active_.data();
        u32 count = active_.size();
        for (u32 nth = begin; nth < end; ++nth) {
            const u32 doubtful = tier.of_slot != nullptr ? classes[nth].may_be_firm : 0U;
            u32 lanes = tier.is_firm() ? 0 : classes[nth].needs_solver & ~doubtful;
            for (const u32 lane : EachBit{doubtful}) {
                const Batch<T>& batch = list.awake_batch(nth);
                lanes |= u32{tier.holds(batch.a[lane], second_sims(batch)[lane])} << lane;
            }
            active[count] = {list.awake[nth], nth, static_cast<u8>(lanes)};
            count += lanes != 0 ? 1U : 0U;
        }
        active_.resize(count);
    }

    // A batch is read whole, with any sleepers and vacant slots that it names.
    void add_sims(const SolverInput<T>& input, SolverGroups& groups) const {
        // With more batches than groups, few groups would be left out.
        if (active_.size() > input.awake.size()) groups.add_groups(input.awake);
        for (u32 index = 0; !groups.has_all() && index < active_.size(); ++index) {
            const Batch<T>& batch = input.state.template pairs<Kind>().batches[active_[index].index];
            const auto add = [&](const Side& side) {
                for (const u32 lane : EachBit{active_[index].lanes}) groups.add(side[lane]);
                for (const u32 lane : EachBit{all_lanes ^ active_[index].lanes}) groups.add_bystander(side[lane]);
            };
            add(batch.a);
            if constexpr (Kind == PairKind::ball) add(batch.b);
        }
    }

    // Calls `work(kernel, index)` for the active batches from `begin` to `end`.
    template <KernelKind KindOfKernel, class Work>
    CAROM_INLINE void each_kernel(const SolverInput<T>& input, u32 begin, u32 end, const Work& work) {
        using Kernel = ContactKernel<KindOfKernel, T>;
        PairList<T>& list = input.state.template pairs<Kind>();
        // Copies, so that the compiler need not read them again after every store.
        const auto kernel_at = [batches = list.batches.data(), active = active_.data(),
                                classes = classified(input).classes.data(), rows = classified(input).rows,
                                wall_speeds = input.pairs.wall_speeds, friction_rows = friction_rows_](u32 index)
                                   CAROM_INLINE_LAMBDA {
                                       const u32 nth = active[index].nth;
                                       return Kernel{batches[active[index].index],
                                                     active[index],
                                                     classes[nth],
                                                     Kernel::two_sided ? nullptr : wall_speeds + nth,
                                                     rows[nth],
                                                     Kernel::has_friction_rows ? friction_rows + index : nullptr};
                                   };
        const u32 prefetch_end = input.state.sims.size() > tuning::cached_bodies ? end : 0;
        for (u32 index = begin; index < end; ++index) {
            if (index + tuning::batch_prefetch_lead < prefetch_end) [[unlikely]]
                kernel_at(index + tuning::batch_prefetch_lead).prefetch();
            work(kernel_at(index), index);
        }
    }

    template <KernelKind KindOfKernel>
    CAROM_NOINLINE void run_first(const SolverInput<T>& input, const SolverBodies<T> bodies, ContactPass pass,
                                  u32 begin, u32 end) {
        using Kernel = ContactKernel<KindOfKernel, T>;
        const SoftStep<T> soft = input.tier.soft;
        if (pass.kind == ContactPass::prepare) {
            each_kernel<KindOfKernel>(
                input, begin, end,
                [&, gaps = classified(input).gaps, inverse_dt = input.step.inverse_dt](const Kernel& kernel, u32)
                    CAROM_INLINE_LAMBDA {
                        kernel.prepare(input.state, bodies, gaps[kernel.active.nth], soft, inverse_dt);
                    });
            return;
        }
        // Each batch is finished straight after its last substep, while it is still in the cache.
        each_kernel<KindOfKernel>(
            input, begin, end,
            [&, softness = soft.softness, wall_velocity_scale = soft.wall_velocity_scale(pass.substep),
             is_last = pass.substep + 1 == soft.substeps](const Kernel& kernel, u32) CAROM_INLINE_LAMBDA {
                kernel.solve(bodies, softness, wall_velocity_scale);
                if (is_last) kernel.finish(bodies, soft.inverse_h);
            });
    }

    template <KernelKind KindOfKernel>
    CAROM_NOINLINE void run_firm(const SolverInput<T>& input, const SolverBodies<T> bodies, ContactPass pass, u32 begin,
                                 u32 end) {
        using Kernel = FirmKernel<KindOfKernel, T>;
        const SoftStep<T> soft = input.tier.soft;
        const auto each = [&, firm = firm_rows_, spread = spread_rows_](const auto& work) CAROM_INLINE_LAMBDA {
            each_kernel<KindOfKernel>(input, begin, end,
                                      [&](const typename Kernel::Shared& shared, u32 index) CAROM_INLINE_LAMBDA {
                                          work(Kernel{shared, firm[index], spread[index]});
                                      });
        };
        switch (pass.kind) {
        case ContactPass::prepare:
            each([&](const Kernel& firm) CAROM_INLINE_LAMBDA {
                firm.prepare(input.state, bodies, classified(input).gaps[firm.kernel.active.nth], soft,
                             input.step.inverse_dt);
            });
            break;
        case ContactPass::share_mass:
            if constexpr (Kind == PairKind::ball)
                each([&](const Kernel& firm) CAROM_INLINE_LAMBDA { firm.share_mass(bodies); });
            break;
        case ContactPass::spread: each([&](const Kernel& firm) CAROM_INLINE_LAMBDA { firm.spread(bodies); }); break;
        case ContactPass::solve:
            each([&, softness = soft.softness, wall_velocity_scale = soft.wall_velocity_scale(pass.substep),
                  substep = static_cast<T>(pass.substep)](const Kernel& firm)
                     CAROM_INLINE_LAMBDA { firm.solve(bodies, softness, wall_velocity_scale, substep); });
            break;
        case ContactPass::finish:
            each([&](const Kernel& firm) CAROM_INLINE_LAMBDA { firm.finish(bodies, soft.inverse_h, pass.substep); });
            break;
        }
    }

    Buffer<ActiveBatch> active_;
    Buffer<u32> block_ends_; // in `active_`

    // By index in `active_`.
    FrictionRows<T>* friction_rows_ = nullptr;
    FirmRows<T>* firm_rows_ = nullptr;
    SpreadRows<T>* spread_rows_ = nullptr;
};

} // namespace carom::detail::inline CAROM_ABI
