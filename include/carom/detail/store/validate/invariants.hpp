// The validator of a whole State, for tests and for debugging. No public header includes it.
//
// The invariants hold whenever a game can see the world: between calls, and inside the callbacks of a step. They do not
// hold between the phases of a step.
#pragma once

#include <carom/detail/store/validate/joints.hpp>
#include <carom/detail/store/validate/neighbours.hpp>
#include <carom/detail/store/validate/outlines.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Where a state may have come from.
enum class Origin : u8 {
    genuine, // calls on a World, and saves that `save` wrote
    forged,  // also any other bytes that `load` accepts, which are safe to use but may move wrongly
};

/// Returns the name of the first invariant that is broken, or null. Each invariant comes after those that it relies on,
/// so a damaged index is named before anything follows it.
template <Scalar T> const char* first_broken_invariant(const State<T>& state, Origin origin = Origin::genuine) {
    struct Invariant {
        const char* name;
        bool (*holds)(const State<T>&);
        bool survives_forgery = true;
    };
    constexpr bool only_if_genuine = false;
    static constexpr Invariant invariants[] = {
        {"column sizes", columns_fit<T>},
        {"free and retired ids", ids_have_one_use<T>},
        {"slots and the registry", slots_match_registry<T>},
        {"geometry and the registry", pools_match_registry<T>},
        {"collider chains", colliders_form_chains<T>},
        {"consumed flags", nothing_is_consumed<T>},
        {"filters and masses", entries_match_bodies<T>},
        {"collider flags and poses", colliders_match_bodies<T>},
        {"sim flags", sim_flags_match_filters<T>},
        {"inverse masses", inverse_masses_match<T>},
        {"awake lanes and counts", awake_lanes_match<T>},
        {"sleeper rings", sleepers_form_rings<T>},
        {"sleepers at rest", sleepers_are_at_rest<T>},
        {"joint ids", joint_ids_have_one_use<T>},
        {"joint counts", joint_counts_match<T>},
        {"joint ends", joints_have_ends<T>},
        {"joint lists", joint_lists_match<T>},
        {"joint loads", joint_loads_are_sound<T>},
        {"drags", drags_match_bodies<T>},
        {"islands of rigs", has_safe_rig_islands<T>},
        {"body lists", has_safe_body_lists<T>},
        {"body list bits", list_bits_match<T>},
        {"bodies missing from lists", lists_are_complete<T>},
        {"leftover traits and targets", nothing_is_left_behind<T>},
        {"feature counts", feature_counts_match<T>},
        {"filter summary", filter_summary_covers_sims<T>},
        {"solver values of sims", has_safe_sims<T>},
        {"marks", has_safe_marks<T>},
        {"unlisted marks", marks_are_listed<T>},
        {"times and margins", has_safe_measures<T>},
        {"broadphase structure", has_safe_broadphase<T>},
        {"broadphase lookups", broadphase_lookups_match<T>},
        {"proxy sets", proxies_are_in_their_sets<T>},
        {"proxy bounds", proxies_hold_bodies<T>, only_if_genuine},
        {"outlines", outlines_match_chains<T>},
        {"buried sims", buried_sims_are_listed<T>, only_if_genuine},
        {"pair lists", has_safe_pair_lists<T>},
        {"contacts", has_safe_contacts<T>},
        {"ball pair count", ball_pair_count_matches<T>, only_if_genuine},
        {"repeated ball pairs", pairs_are_distinct<PairKind::ball, T>, only_if_genuine},
        {"repeated wall pairs", pairs_are_distinct<PairKind::wall, T>, only_if_genuine},
        {"awake ball batches", awake_batches_are_listed<PairKind::ball, T>, only_if_genuine},
        {"awake wall batches", awake_batches_are_listed<PairKind::wall, T>, only_if_genuine},
        {"has_contact_dv", contact_dv_is_flagged<T>, only_if_genuine},
        {"overlap order", overlaps_are_sorted<T>},
        {"overlapped flags", overlaps_pin_their_ids<T>, only_if_genuine},
        {"event delivery", delivery_is_in_range<T>},
    };
    for (const Invariant& invariant : invariants)
        if ((origin == Origin::genuine || invariant.survives_forgery) && !invariant.holds(state)) return invariant.name;
    return nullptr;
}

} // namespace carom::detail::inline CAROM_ABI
