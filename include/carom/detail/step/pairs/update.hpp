// Keeps the broadphase and the pair lists valid for the coming slice, by whichever way is cheapest.
#pragma once

#include <carom/detail/edit/colliders.hpp>
#include <carom/detail/step/pairs/patch.hpp>
#include <carom/detail/step/pairs/rebuild.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Edited colliders gather in the forest of their set, which is slower to search than its grid.
template <Scalar T> bool has_many_edits(const SpatialIndex<T>& set) {
    return set.forest.live > set.built_forest + greater(tuning::flat_grid_size, set.size / tuning::colliders_per_edit);
}

/// Sorts a set of colliders into a grid again. Those that are infinite or moving stay in the forest.
template <Scalar T> CAROM_NOINLINE void rebuild_collider_set(const PairPhase<T>& phase, SpatialIndex<T>& set) {
    const Pool<Collider<T>>& colliders = phase.state.geometry.colliders;
    PairWorkspace<T>& work = phase.work;
    work.collider_discs.resize(colliders.size());
    work.collider_in_set.resize(colliders.size());
    for (u32 index = 0; index < colliders.size(); ++index) {
        const Wall<T>& wall = colliders[index].wall;
        const bool for_grid = set.has(index) && !wall.infinite() && !wall.moves();
        work.collider_in_set[index] = set.has(index);
        work.collider_discs.set(index, for_grid ? wall.swept(0, {}).disc() : Disc<T>{{}, -1});
    }
    set.build(work.collider_discs, work.grid_builder, [&](u32 index) {
        if (work.collider_in_set[index])
            put_proxy(set, index, colliders[index].wall, phase.step.dt, phase.state.collider_filter(index).bits());
    });
}

/// A thick skin makes the lists last but makes them longer, so it suits only a world that is small or mostly slow.
template <Scalar T> tuning::Fattening<T> choose_fattening(const BodySims<T>& sims, T dt) {
    if (sims.size() <= tuning::flat_grid_size) return tuning::small_world_fattening<T>;
    const Sample<T> travel(sims.size(), [&](u32 slot) { // radii a slice
        return sims[slot].is(sim_vacant) ? Limits<T>::huge : mul(length(sims[slot].velocity), dt) / sims[slot].radius;
    });
    if (travel.median() > tuning::fast_world_travel<T>) return tuning::fast_world_fattening<T>;
    tuning::Fattening<T> slow = tuning::slow_world_fattening<T>;
    slow.skin = clamp(mul(tuning::slow_skin_slices<T>, travel.top_octile()), tuning::least_slow_skin<T>, slow.skin);
    return slow;
}

template <Scalar T> T choose_query_margin(const BodySims<T>& sims) {
    if (sims.size() <= tuning::flat_grid_size) return 0;
    const Sample<T> radii(sims.size(),
                          [&](u32 slot) { return sims[slot].is(sim_vacant) ? Limits<T>::huge : sims[slot].radius; });
    return mul(tuning::query_margin_share<T>, radii.lower_quartile());
}

/// About the nanoseconds that each way would add to this slice. A patch leaves half-empty batches, which go on costing.
struct ListCosts {
    u64 rebuild, patch;

    template <Scalar T> ListCosts(const State<T>& state, u32 escaped) {
        const u64 batches = state.ball_pairs.batches.size() + state.wall_pairs.batches.size();
        const u64 patches = batches - state.ball_pairs.built - state.wall_pairs.built;
        rebuild = tuning::rebuild_cost + state.sims.size() * tuning::rebuild_cost_per_slot +
                  batches * tuning::rebuild_cost_per_batch;
        patch = escaped * tuning::patch_cost_per_escape +
                state.geometry.marks.marked.size() * tuning::patch_cost_per_collider +
                patches * tuning::patch_cost_per_batch;
    }
};

template <Scalar T> bool should_rebuild(const State<T>& state, u32 escaped, const ListCosts& costs, T dt) {
    const PairListStatus<T>& status = state.pair_status;
    const u32 slot_count = state.sims.size();
    if (status.missing_pairs || escaped > slot_count / tuning::slots_per_escape) return true;
    if (escaped > 0 && slot_count <= tuning::flat_grid_size) return true;
    // A patched slice would cost more than the mean slice since the last rebuild, that rebuild included.
    if (costs.patch * status.age > costs.rebuild + status.patch_cost) return true;
    // The world has calmed down, so a thinner skin would give shorter lists.
    return status.age % tuning::skin_check_slices == 0 &&
           choose_fattening(state.sims, dt).skin < mul(tuning::calmed_skin_share<T>, status.skin);
}

/// A rebuild may move the sims to other slots, and leaves the awake lists stale.
template <Scalar T>
CAROM_NOINLINE PairUpdate update_pairs(const StepContext<T>& step, State<T>& state, const SimSelection& escaped,
                                       DepartedBodies<T>& departed, PairWorkspace<T>& work, Arena& arena) {
    PairPhase<T> phase{step, state, work, departed};
    for (SpatialIndex<T>* set : {&state.solid_colliders, &state.sensor_colliders})
        if (has_many_edits(*set)) rebuild_collider_set(phase, *set);

    const bool any_marked = (state.sims.marks.kinds | state.geometry.marks.kinds) != 0;
    if (state.sims.awake == 0 && !any_marked) return {};
    PairListStatus<T>& status = state.pair_status;
    status.age = lesser(status.age + 1, tuning::most_list_age);
    status.disorder = lesser(status.disorder + state.sims.awake / tuning::slices_to_disorder, tuning::most_disorder);

    work.uncovered.clear();
    const u32 escapes = escaped.count();
    const ListCosts costs(state, escapes);
    if (should_rebuild(state, escapes, costs, step.dt)) {
        const FatBoundsStyle<T> style{step.dt, choose_fattening(state.sims, step.dt)};
        status.skin = style.fattening.skin;
        status.query_margin = choose_query_margin(state.sims);
        status.age = 0;
        status.patch_cost = 0;
        rebuild_lists(phase, style, arena);
    } else {
        status.patch_cost += costs.patch;
        if (escapes > 0 || any_marked) {
            FatBoundsStyle<T> style{step.dt, tuning::patch_fattening<T>};
            style.fattening.skin = greater(status.skin, style.fattening.skin);
            patch_lists(phase, escaped, style);
            CAROM_STAGE_DONE("pairs: patch");
        }
    }
    state.sims.marks.clear();
    state.geometry.marks.clear();
    return {work.uncovered.view(), phase.refused};
}

} // namespace carom::detail::inline CAROM_ABI
