// Keeps the broadphase and the pair lists valid for the coming slice, by whichever way is cheapest.
#pragma once

#include <carom/detail/step/pairs/collider_sets.hpp>
#include <carom/detail/step/pairs/margins.hpp>
#include <carom/detail/step/pairs/patch.hpp>
#include <carom/detail/step/pairs/rebuild.hpp>

namespace carom::detail::inline CAROM_ABI {

/// About the nanoseconds that each way would add to this slice. A patch leaves half-empty batches, which go on costing.
struct ListCosts {
    u64 rebuild, patch;

    template <Scalar T> ListCosts(const State<T>& state, u32 escaped) {
        const u64 batches = state.ball_pairs.batches.size() + state.wall_pairs.batches.size();
        const u64 patches = batches - state.ball_pairs.built - state.wall_pairs.built;
        rebuild = tuning::rebuild_cost + state.sims.size() * tuning::rebuild_cost_per_slot +
                  batches * tuning::rebuild_cost_per_batch;
        const u64 search = state.features.sims_may_meet() ? tuning::patch_cost_per_search : 0;
        patch = escaped * (tuning::patch_cost_per_escape + search) +
                state.geometry.marks.marked.size() * tuning::patch_cost_per_collider +
                patches * tuning::patch_cost_per_batch;
    }
};

template <Scalar T> bool should_rebuild(const State<T>& state, u32 escaped, const ListCosts& costs, T dt) {
    const PairListStatus<T>& status = state.pair_status;
    const u32 slot_count = state.sims.size();
    if (status.missing_pairs || status.coast.has_left_lists || escaped > slot_count / tuning::slots_per_escape)
        return true;
    if (escaped > 0 && slot_count <= tuning::flat_grid_size) return true;
    // A patched slice would cost more than the mean slice since the last rebuild, that rebuild included.
    if (costs.patch * status.age > costs.rebuild + status.patch_cost) return true;
    // The world has calmed down, so a thinner skin would give shorter lists.
    return status.age % tuning::skin_check_slices == 0 &&
           choose_margins(state, dt).fattening.skin < mul(tuning::calmed_skin_share<T>, status.fattening.skin);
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
        const Margins<T> margins = choose_margins(state, step.dt);
        status.fattening = margins.fattening;
        status.query_margin = margins.query_margin;
        status.age = status.impacts = 0;
        status.coast = {};
        status.patch_cost = 0;
        rebuild_lists(phase, {step.dt, margins.fattening}, arena);
    } else {
        status.patch_cost += costs.patch;
        if (escapes > 0 || any_marked) {
            patch_lists(phase, escaped, {step.dt, fattening_after_escape(status.fattening)});
            CAROM_STAGE_DONE("pairs: patch");
        }
    }
    state.sims.marks.clear();
    state.geometry.marks.clear();
    status.has_edited_sims = false;
    return {work.uncovered.view(), phase.refused};
}

} // namespace carom::detail::inline CAROM_ABI
