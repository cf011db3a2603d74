// Solves the lasting contacts for the whole slice, which gives every mover a known path.
#pragma once

#include <carom/detail/step/contacts/solver_bodies.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Impulses and loads are per step, so they follow its length. A large rise would turn one impact into a lasting force.
template <Scalar T> void rescale_impulses(State<T>& state, T dt) {
    const T before = std::exchange(state.last_slice, dt);
    if (before == dt || before == 0) return;
    const T scale = lesser(dt / before, T(2));
    for (PairList<T>* list : {&state.ball_pairs, &state.wall_pairs})
        for (const u32 index : list->awake) {
            Batch<T>& batch = list->batches[index];
            const Wide<T> push = Wide<T>::load(batch.normal);
            select(push > T(0), push * scale, push).store(batch.normal);
            (Wide<T>::load(batch.tangent) * scale).store(batch.tangent);
        }
    for (u32 group = 0; state.loaded && group < state.movers.groups(); ++group)
        for (const u32 lane : EachBit{state.movers.awake_lanes[group]}) {
            T& load = state.movers[group * width + lane].load;
            load = mul(load, scale);
        }
}

template <Scalar T> bool needs_solver(const ListWork<T>& work) {
    for (const Verdict& verdict : work.verdicts)
        if (verdict.urgent != 0) return true;
    return false;
}

template <Scalar T> void list_active_batches(const PairList<T>& list, ListWork<T>& work) {
    work.active.resize(list.awake.size());
    work.block_ends.resize(list.block_ends.size());
    u32* const active = work.active.data();
    u32 count = 0;
    u32 position = 0;
    for (u32 block = 0; block <= list.block_ends.size(); ++block) {
        const u32 end = block < list.block_ends.size() ? list.block_ends[block] : none;
        for (; position < list.awake.size() && list.awake[position] < end; ++position) {
            active[count] = position;
            count += work.verdicts[position].urgent != 0 ? 1U : 0U;
        }
        if (end != none) work.block_ends[block] = count;
    }
    work.active.resize(count);
}

/// The active batches also read sleepers, and vacant slots, so their groups need solver records too.
template <Scalar T> void add_idle_groups(const Slice<T>& slice) {
    const State<T>& state = slice.state;
    Scratch<T>& scratch = slice.scratch;
    if (scratch.groups.size() == state.movers.groups()) return;
    scratch.held = state.movers.awake_lanes;
    const auto add = [&](const Side& slots) {
        for (u32 lane = 0; lane < width; ++lane)
            if (std::exchange(scratch.held[slots[lane] / width], u8{1}) == 0)
                scratch.groups.push_back(slots[lane] / width);
    };
    for (const u32 position : scratch.balls.active) {
        const Batch<T>& batch = state.ball_pairs.batches[state.ball_pairs.awake[position]];
        add(batch.a), add(batch.b);
    }
    for (const u32 position : scratch.walls.active) add(state.wall_pairs.batches[state.wall_pairs.awake[position]].a);
}

enum class Pass { prepare, relax, last };

template <Grip G, Scalar T>
CAROM_NOINLINE void run_batches(const Slice<T>& slice, Pass pass, T wall_scale, u32 begin, u32 end) {
    PairList<T>& list = G == Grip::wall ? slice.state.wall_pairs : slice.state.ball_pairs;
    ListWork<T>& work = G == Grip::wall ? slice.scratch.walls : slice.scratch.balls;
    const SolverBodies<T> bodies = slice.scratch.solver;
    const auto kernel_at = [batches = list.batches.data(), awake = list.awake.data(), rows = work.rows,
                            more = work.more, verdicts = work.verdicts.data()](u32 position) {
        return Kernel<G, T>{batches[awake[position]], rows[position],
                            Kernel<G, T>::has_more ? more + position : nullptr, verdicts[position]};
    };
    const u32* const active = work.active.data();

    constexpr u32 lead = 12; // batches
    const u32 fetch_end = slice.state.movers.size() > cached_bodies ? end : 0;
    if (pass == Pass::prepare) {
        for (u32 index = begin; index < end; ++index) {
            if (index + lead < fetch_end) kernel_at(active[index + lead]).fetch();
            kernel_at(active[index]).prepare(slice, bodies);
        }
        return;
    }
    for (u32 index = begin; index < end; ++index) {
        if (index + lead < fetch_end) [[unlikely]]
            kernel_at(active[index + lead]).fetch();
        const Kernel<G, T> kernel = kernel_at(active[index]);
        kernel.relax(bodies.probe, wall_scale);
        if (pass == Pass::last) kernel.conclude(bodies.shift);
    }
}

/// The order is the same with any number of threads: even blocks, odd blocks, the tail, and last the walls.
template <Scalar T> void run_pass(const Slice<T>& slice, Pass pass, u32 substep) {
    const Census& census = slice.state.census;
    const auto run_balls = census.gripping == 0      ? run_batches<Grip::slick, T>
                           : census.odd_inertia == 0 ? run_batches<Grip::discs, T>
                                                     : run_batches<Grip::general, T>;
    const Buffer<u32>& ends = slice.scratch.balls.block_ends;
    for (const u32 parity : {0U, 1U})
        slice.in_parallel((ends.size() + 1 - parity) / 2, [&](u32 index) {
            const u32 block = 2 * index + parity;
            run_balls(slice, pass, 0, block > 0 ? ends[block - 1] : 0, ends[block]);
        });
    run_balls(slice, pass, 0, ends.empty() ? 0 : ends[ends.size() - 1], slice.scratch.balls.active.size());
    run_batches<Grip::wall>(slice, pass, 1 + mul(Spring<T>::recovery, static_cast<T>(substep)), 0,
                            slice.scratch.walls.active.size());
}

/// Leaves the movers as they were: `take_solution` changes them.
template <Scalar T> CAROM_NOINLINE void solve_contacts(Slice<T>& slice) {
    Scratch<T>& scratch = slice.scratch;
    slice.solved = needs_solver(scratch.balls) || needs_solver(scratch.walls);
    if (!slice.solved) return;
    list_active_batches(slice.state.ball_pairs, scratch.balls);
    list_active_batches(slice.state.wall_pairs, scratch.walls);
    const RollingBrakes<T> brakes(slice);
    add_idle_groups(slice);
    begin_bodies(slice);
    run_pass(slice, Pass::prepare, 0);
    CAROM_STAGE_DONE("prepare");
    for (u32 substep = 0; substep < Spring<T>::substeps; ++substep) {
        if (substep > 0) next_substep(slice);
        run_pass(slice, substep + 1 < Spring<T>::substeps ? Pass::relax : Pass::last, substep);
        brakes.relax();
    }
    CAROM_STAGE_DONE("solve");
}

template <Scalar T> void take_solution(const Slice<T>& slice) {
    if (slice.solved) finish_bodies(slice);
    if (std::exchange(slice.state.loaded, slice.solved) && !slice.solved) unload_bodies(slice);
}

} // namespace carom::detail::inline CAROM_ABI
