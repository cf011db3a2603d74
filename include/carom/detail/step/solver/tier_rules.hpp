// Which tier an island is solved in. It takes the higher of two:
//
// - What its load needs. A sim's strain is the acceleration that its strongest contact gives it, in radii/s^2. Between
//   equal balls that contact overlaps by 2 s strain / (b / h) radii, which gives the substeps for `aimed_overlap`.
// - Its share of an allowance, since substeps cost a small island next to nothing. One that is strained or jolted takes
//   all of its share: a dead hit needs far more substeps than its load does before its ringing dies out in a slice. One
//   that bears only its own weight takes what brings its overlap down to `fine_overlap`.
//
// A change of tier is a change of stiffness, which moves a pile. So a tier rises at once, but falls only with care.
#pragma once

#include <carom/detail/store/body_sims.hpp>
#include <carom/settings.hpp>

#include <bit>
#include <span>

namespace carom::detail::inline CAROM_ABI {

static_assert(Settings<float>().substep_budget == tuning::default_substep_budget);

/// The tiers that `Settings::substep_budget` allows.
struct TierLadder {
    u32 budget;

    /// In a frame.
    [[nodiscard]] u32 substeps(u32 tier) const { return lesser(tuning::tier_substeps[tier], budget); }

    /// The highest tier that takes no more substeps than `most`, or else the first.
    [[nodiscard]] u32 tier_within(u32 most) const {
        u32 tier = 0;
        while (tier + 1 < tuning::tier_count && substeps(tier) < budget && substeps(tier + 1) <= most) ++tier;
        return tier;
    }

    /// A cap on substeps, raised in proportion if the budget is above its default.
    [[nodiscard]] u32 scaled(u32 cap) const { return greater(cap, budget / (tuning::default_substep_budget / cap)); }
};

/// The substeps a frame at which a contact between equal balls under a strain overlaps by `overlap` radii.
template <Scalar T> T substeps_for(T strain, T overlap) {
    constexpr T overlap_per_strain = 2 * tuning::softness<T> / tuning::bias_factor<T>; // over h^2
    return root(mul(strain, overlap_per_strain / overlap)) / tuning::frame_rate<T>;
}

/// What the sims of one island bear.
template <Scalar T> struct IslandLoad {
    u32 size = 0;
    u32 members = 0;                          // sims in rigs
    u32 pressed = 0;                          // sims that were in lasting contact in the last slice
    u32 anchors = 0;                          // sims that touch a wall, or another body that nothing can push
    u32 tier_sum = 0;                         // of the pressed sims
    T strain_sum = 0, squared_strain_sum = 0; // each term is times the square of the sim's radius
    T least_inverse_mass = Limits<T>::huge;
    T heaviest_dv = 0;   // the `external_dv` of that sim
    T weight = 0;        // of all the sims, as an impulse in a slice
    T most_yield = 0;    // the most strain that a unit of that puts on any one sim
    T weight_strain = 0; // the most that gravity and forces alone put on any one sim
    bool strained = false, jolted = false;
    bool touches_bulk = false; // so it is part of the bulk, and the sums are not of the whole island
    u8 tier = 0;               // the one that is chosen

    void add(const BodySim<T>& sim, u32 last_tier, T inverse_dt) {
        ++size;
        members += sim.is(sim_in_rig) ? 1U : 0U;
        if (sim.inverse_mass < least_inverse_mass) least_inverse_mass = sim.inverse_mass, heaviest_dv = sim.external_dv;
        const T strain_per_dv = inverse_dt / sim.radius;
        weight_strain = greater(weight_strain, mul(sim.external_dv, strain_per_dv));
        weight += sim.external_dv / sim.inverse_mass;
        most_yield = greater(most_yield, mul(sim.inverse_mass, strain_per_dv));
        if (!(sim.contact_dv > 0)) return;
        ++pressed;
        tier_sum += last_tier;
        const T strain = lesser(mul(sim.contact_dv, strain_per_dv), Limits<T>::range);
        const T counted = sim.is_steered() ? mul(strain, tuning::steered_strain_share<T>) : strain;
        const T acceleration = lesser(mul(counted, sim.radius), Limits<T>::range);
        strain_sum += mul(acceleration, sim.radius);
        squared_strain_sum += square(acceleration);
        strained |= sim.contact_dv > mul(tuning::strained_weights<T>, sim.external_dv) &&
                    strain > (last_tier > 0 ? half(tuning::least_strain<T>) : tuning::least_strain<T>);
    }

    /// The mean, so that one ball that joins a pile does not bring its tier along.
    [[nodiscard]] u32 last_tier() const { return pressed > 0 ? (tier_sum + pressed / 2) / pressed : 0; }

    /// Islands of about one size and need share a pool.
    [[nodiscard]] u32 pool() const {
        const auto halvings = [](u32 number) { return static_cast<u32>(std::bit_width(number / 2)); };
        const auto whole_need = static_cast<u32>(lesser(need(), tuning::least_need<T>));
        return lesser(halvings(size) / 2, tuning::size_classes - 1) * tuning::need_classes +
               lesser(halvings(whole_need), tuning::need_classes - 1);
    }

    /// Substeps a frame. The typical strain is the mean that is weighted by strain and by area. So the bottom of a
    /// pile counts for more than the top, and the balls that make up its height for more than the grit between them.
    [[nodiscard]] T need() const {
        return substeps_for(squared_strain_sum / (strain_sum + Limits<T>::tiny), tuning::aimed_overlap<T>);
    }
    [[nodiscard]] T fine_need() const { return substeps_for(weight_strain, tuning::fine_overlap<T>); }

    /// What the need may be once the island is at rest, judged by its weight and not by the forces of one slice. The
    /// anchors share the weight, but one sim may bear all of the heaviest.
    [[nodiscard]] T standing_need() const {
        const T load = greater(weight / static_cast<T>(greater(anchors, 1U)), heaviest_dv / least_inverse_mass);
        return substeps_for(mul(load, most_yield), tuning::aimed_overlap<T>);
    }

    /// A lone sim has no other to ring against.
    [[nodiscard]] bool is_strained() const { return strained && size > 1; }
    [[nodiscard]] bool is_jolted() const { return jolted && size > 1; }

    /// What the solver takes a sim's inverse mass to be, in a tier of `substeps` a frame. A contact is only as stiff as
    /// its lighter body is heavy. So one that bears the heaviest is made heavy enough to overlap by `heavy_overlap`.
    [[nodiscard]] T solver_inverse_mass(const BodySim<T>& sim, u32 substeps, T inverse_dt) const {
        const T least_ratio = lesser(static_cast<T>(size) / tuning::added_mass_share<T>, tuning::most_mass_ratio<T>);
        const bool is_light = sim.inverse_mass > mul(least_inverse_mass, least_ratio);
        if (!(is_light && heaviest_dv > 0 && sim.contact_dv > mul(tuning::heavy_load_weights<T>, heaviest_dv)))
            return sim.inverse_mass;
        const T strain = mul(heaviest_dv, inverse_dt) / sim.radius;
        const T held_ratio = square(static_cast<T>(substeps) / substeps_for(strain, tuning::heavy_overlap<T>));
        const T ratio = clamp(held_ratio, least_ratio, tuning::most_mass_ratio<T>);
        return lesser(sim.inverse_mass, mul(least_inverse_mass, ratio));
    }
};

/// Shares out the allowance. An island with no anchor asks for none: it gives way to a blow as a whole.
template <Scalar T> class Allowances {
public:
    Allowances(std::span<const IslandLoad<T>> islands, TierLadder ladder, T inverse_dt)
        : most_share_(ladder.scaled(tuning::most_share)),
          most_jolt_share_(greater(most_share_, substeps_a_frame(tuning::most_share, inverse_dt))) {
        u32 busy_pools = 0; // a bit for each
        for (const IslandLoad<T>& island : islands) {
            if (island.touches_bulk || island.anchors == 0) continue;
            const u32 pool = island.pool();
            const u32 cost = island.size + tuning::island_overhead + island.members * tuning::member_cost;
            (island.is_strained() ? pools_[pool].strained : pools_[pool].others) += cost;
            if (island.is_jolted()) pools_[pool].jolted += cost;
            if (island.is_strained() || island.is_jolted()) busy_pools |= 1U << pool;
        }
        pool_allowance_ = tuning::substep_allowance / greater(static_cast<u32>(std::popcount(busy_pools)), 1U);
    }

    /// Substeps a frame.
    [[nodiscard]] u32 share_of(const IslandLoad<T>& island) const {
        if (island.anchors == 0) return 0;
        const Pool& pool = pools_[island.pool()];
        const u32 for_jolt = island.is_jolted() ? lesser(pool_allowance_ / pool.jolted, most_jolt_share_) : 0;
        const u32 share = pool_allowance_ / (island.is_strained() ? pool.strained : pool.others);
        const u32 for_load =
            island.is_strained() ? share : static_cast<u32>(lesser(island.fine_need(), static_cast<T>(share)));
        return greater(for_jolt, lesser(for_load, most_share_));
    }

private:
    // Costs, in sims. The islands of each kind share the pool's allowance.
    struct Pool {
        u32 strained = 0, jolted = 0, others = 0;
    };

    static u32 substeps_a_frame(u32 a_slice, T inverse_dt) {
        const T slices = lesser(inverse_dt / tuning::frame_rate<T>, static_cast<T>(tuning::tier_count));
        return static_cast<u32>(mul(static_cast<T>(a_slice), slices + tuning::substep_slack<T>));
    }

    Pool pools_[tuning::size_classes * tuning::need_classes];
    u32 pool_allowance_;
    u32 most_share_, most_jolt_share_;
};

template <Scalar T>
u32 choose_tier(const IslandLoad<T>& island, const Allowances<T>& allowances, TierLadder ladder, bool is_review) {
    // `may_have_firm_island` does not look for an island with no lasting contact, so its tier would depend on the
    // others.
    if (island.touches_bulk || island.pressed == 0) return 0;
    const u32 last = lesser(island.last_tier(), ladder.tier_within(ladder.budget));

    const T need = island.need();
    const bool has_need = need >= (last > 0 ? tuning::least_lasting_need<T> : tuning::least_need<T>);
    const u32 most_need = lesser(ladder.scaled(tuning::most_need),
                                 greater(tuning::member_substep_allowance / greater(island.members, 1U), 1U) *
                                     greater(ladder.budget / tuning::default_substep_budget, 1U));
    const T granted = clamp(mul(need, tuning::tier_rounding<T>), tuning::least_need<T>, static_cast<T>(most_need));
    const u32 needed = has_need ? ladder.tier_within(static_cast<u32>(granted)) : 0;
    const u32 share = allowances.share_of(island);
    const bool has_share = share >= (last > 0 ? tuning::least_allowance / 2 : tuning::least_allowance);
    const u32 wanted = greater(needed, has_share ? ladder.tier_within(share) : 0);

    const u32 highest = wanted > 0 ? wanted + tuning::tier_band : 0;
    // A light load hardly sags, so its island comes down at once. But a stack that bobs only seems light, and a tier
    // that followed each bob would pump it.
    const bool may_sag = has_need || island.standing_need() >= tuning::least_lasting_need<T>;
    if (last <= highest || !may_sag) return clamp(last, wanted, highest);
    return is_review ? last - 1 : last;
}

} // namespace carom::detail::inline CAROM_ABI
