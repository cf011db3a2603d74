// Puts each island of a solve in a tier, so that effort goes only to the bodies that need it. tier_rules.hpp has the
// rules.
//
// Finding the islands of a large pile in every slice would cost a fifth of its step. So a large island in the first
// tier is marked as the bulk, and is passed over, with whatever comes to touch it, until it is found to need more.
#pragma once

#include <carom/detail/step/solver/curve_energy.hpp>
#include <carom/detail/step/solver/islands.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A sim that the solver takes to be heavier than it is, while it bears a far heavier one.
template <Scalar T> struct MassFloor {
    u32 slot;
    T inverse_mass;
};

template <Scalar T> struct TierWorkspace {
    Buffer<u8> of_slot;
    Buffer<MassFloor<T>> mass_floors;
    Buffer<CurveRider<T>> curve_riders;
};

/// It lives in the workspace.
template <Scalar T> struct Tiers {
    u32 used = 1;                // a bit for each tier that may have work
    const u8* of_slot = nullptr; // as in Tier
    std::span<const MassFloor<T>> mass_floors{};
    std::span<const CurveRider<T>> curve_riders{};
};

/// True if the awake sims of the bulk in every `stride`th slot need more than the first tier.
template <Scalar T> CAROM_NOINLINE bool has_bulk_need(const BodySims<T>& sims, u32 stride, T inverse_dt) {
    IslandLoad<T> bulk;
    for (u32 slot = 0; slot < sims.size(); slot += stride)
        if (sims.tiers[slot] == in_bulk && sims.is_awake(slot)) bulk.add(sims[slot], 0, inverse_dt);
    return bulk.need() >= tuning::least_need<T>;
}

/// Advances the clock of reviews, and returns true if this slice has one.
///
/// It takes the awake sims out of the bulk if its load has grown, and now and then anyway, since parts of it may have
/// come loose. A crash cannot wait for a review, so between them a sample of the bulk is watched.
template <Scalar T> bool try_review(const SolverInput<T>& input) {
    BodySims<T>& sims = input.state.sims;
    T& clock = input.state.review_clock;
    const auto reviews = [&] { return static_cast<u32>(clock / tuning::review_interval<T>); };
    const u32 before = reviews();
    clock += input.step.dt;
    const bool is_review = reviews() != before;
    const bool is_last = reviews() >= tuning::reviews_per_bulk;
    if (is_last) clock = 0;
    if (sims.size() <= tuning::least_bulk && !is_review) return false;

    const T inverse_dt = input.step.inverse_dt;
    const bool is_suspect = is_review || has_bulk_need(sims, (sims.size() / tuning::bulk_samples) | 1U, inverse_dt);
    if (is_last || (is_suspect && has_bulk_need(sims, 1, inverse_dt)))
        each_awake(sims, input.awake, [&](u32 slot) { sims.tiers[slot] &= static_cast<u8>(~in_bulk); });
    return is_review;
}

template <Scalar T> bool any_wall_contact_outside_bulk(const SolverInput<T>& input) {
    const std::span<const PairClasses> classes = input.pairs.walls.classes;
    for (u32 nth = 0; nth < classes.size(); ++nth)
        for (const u32 lane : EachBit{u32{classes[nth].needs_solver} | classes[nth].hinged})
            if (input.state.sims.tiers[input.state.wall_pairs.awake_batch(nth).a[lane]] != in_bulk) return true;
    return false;
}

/// False if no island can be firm, which spares most slices of a large world the search. One that is firm has a sim in
/// lasting contact, and either a need or an anchor. A review searches anyway, to add to the bulk.
template <Scalar T> bool may_have_firm_island(const SolverInput<T>& input, bool is_review) {
    const BodySims<T>& sims = input.state.sims;
    // A sim that was firm in the last slice settles it, and finding one reads only the tiers.
    constexpr u64 bulk_bits = ~u64{0} / 0xff * in_bulk;
    for (const u32 group : input.awake)
        for (const u32 lane : EachBit{(sims.eight_tiers(group) & ~bulk_bits) != 0 ? sims.awake_lanes[group] : 0U})
            if (const u8 tier = sims.tiers[group * width + lane]; tier > 0 && tier != in_bulk) return true;

    const T least_strain = square(tuning::least_need<T> / substeps_for(T(1), tuning::aimed_overlap<T>));
    const T least_dv_per_radius = mul(least_strain, input.step.dt);
    bool any_pressed = false, any_massless = false;
    for (const u32 group : input.awake) {
        const u32 outside = sims.awake_lanes[group] & ~bulk_lanes(sims.eight_tiers(group));
        if (outside == 0) continue;
        const SimLanes<T> lanes(sims, group);
        const Wide<T> contact_dv = lanes.contact().contact_dv;
        if (((contact_dv >= lanes.shape().radius * least_dv_per_radius).bits() & outside) != 0) return true;
        any_pressed |= ((contact_dv > T(0)).bits() & outside) != 0;
        any_massless |= (~lanes.motion().dynamic().bits() & outside) != 0;
    }
    return any_pressed && (is_review || any_massless || any_wall_contact_outside_bulk(input));
}

/// Writes each island's tier to its sims.
template <Scalar T>
Tiers<T> assign_tiers(const SolverInput<T>& input, const SolverIslands<T>& islands, TierLadder ladder,
                      TierWorkspace<T>& work) {
    BodySims<T>& sims = input.state.sims;
    Tiers<T> tiers;
    work.mass_floors.clear();
    work.curve_riders.clear();
    for (const u32 slot : islands.members()) {
        if (islands.rides_curve(slot)) work.curve_riders.push_back(curve_rider(input.state, slot));
        const IslandLoad<T>& island = islands.island_of(slot);
        const bool is_large = island.touches_bulk || island.pressed > tuning::least_bulk;
        sims.tiers[slot] = island.tier == 0 && is_large ? in_bulk : island.tier;
        if (island.tier == 0) continue;
        if (tiers.of_slot == nullptr) {
            work.of_slot.assign(sims.size(), 0);
            tiers.of_slot = work.of_slot.data();
        }
        work.of_slot[slot] = island.tier;
        tiers.used |= 1U << island.tier;
        const T inverse_mass =
            island.solver_inverse_mass(sims[slot], ladder.substeps(island.tier), input.step.inverse_dt);
        if (inverse_mass < sims[slot].inverse_mass) work.mass_floors.push_back({slot, inverse_mass});
    }
    tiers.mass_floors = work.mass_floors.view();
    tiers.curve_riders = work.curve_riders.view();
    return tiers;
}

template <Scalar T, class... Sets>
CAROM_NOINLINE Tiers<T> choose_tiers(const SolverInput<T>& input, const SetList<T, Sets...>& sets,
                                     TierWorkspace<T>& work, Arena& arena) {
    BodySims<T>& sims = input.state.sims;
    const bool is_review = try_review(input);
    if (!may_have_firm_island(input, is_review)) return {};

    Arena::Scope memory(arena);
    SolverIslands<T> islands(sims, memory);
    const auto link = [&](u32 a, u32 b, LinkKind kind = LinkKind::plain)
                          CAROM_INLINE_LAMBDA { islands.link(a, b, kind); };
    each_set(sets, [&](const auto& set) { set.each_solved_link(input, link); });

    const std::span<IslandLoad<T>> loads = islands.weigh(input.step.inverse_dt);
    const TierLadder ladder{input.state.settings.substep_budget};
    const Allowances<T> allowances(loads, ladder, input.step.inverse_dt);
    for (IslandLoad<T>& island : loads)
        island.tier = static_cast<u8>(choose_tier(island, allowances, ladder, is_review));
    return assign_tiers(input, islands, ladder, work);
}

} // namespace carom::detail::inline CAROM_ABI
