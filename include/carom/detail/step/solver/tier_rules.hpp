// Which tier an island is solved in. It takes the higher of two:
//
// - What its load needs. A sim's strain is the acceleration that its strongest contact gives it, in radii/s^2. Between
//   equal balls that contact overlaps by 2 s strain / (b / h) radii, which gives the substeps for `aimed_overlap`.
// - Its share of an allowance, if it is strained or jolted. Substeps cost a small island next to nothing, and a dead
// hit
//   needs far more of them than its load does before its ringing dies out within a slice.
//
// A change of tier is a change of stiffness, which moves a pile. So a tier rises at once, but falls only with care.
#pragma once

#include <carom/detail/store/body_sims.hpp>

#include <bit>

namespace carom::detail::inline CAROM_ABI {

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

    /// The most that need alone can give.
    [[nodiscard]] u32 most_need() const { return greater(budget / tuning::need_divisor, tuning::most_need); }
};

/// What the sims of one island bear.
template <Scalar T> struct IslandLoad {
    u32 size = 0;
    u32 pressed = 0;  // sims that were in lasting contact in the last slice
    u32 tier_sum = 0; // of those
    T strain_sum = 0, squared_strain_sum = 0;
    T least_inverse_mass = Limits<T>::huge;
    bool strained = false, jolted = false;
    bool pulled = false;       // gravity or a force acts on it
    bool touches_bulk = false; // so it is part of the bulk, and the sums are not of the whole island
    u8 tier = 0;               // the one that is chosen

    void add(const BodySim<T>& sim, u32 last_tier, T inverse_dt) {
        ++size;
        least_inverse_mass = lesser(least_inverse_mass, sim.inverse_mass);
        pulled |= sim.external_dv > 0;
        if (!(sim.contact_dv > 0)) return;
        ++pressed;
        tier_sum += last_tier;
        const T strain = lesser(mul(sim.contact_dv, inverse_dt) / sim.radius, Limits<T>::range);
        const T counted = sim.is_steered() ? mul(strain, tuning::steered_strain_share<T>) : strain;
        strain_sum += counted;
        squared_strain_sum += square(counted);
        strained |= sim.contact_dv > mul(tuning::strained_weights<T>, sim.external_dv) &&
                    strain > (last_tier > 0 ? half(tuning::least_strain<T>) : tuning::least_strain<T>);
    }

    /// The mean, so that one ball that joins a pile does not bring its tier along.
    [[nodiscard]] u32 last_tier() const { return pressed > 0 ? (tier_sum + pressed / 2) / pressed : 0; }

    [[nodiscard]] u32 size_class() const {
        return lesser(static_cast<u32>(std::bit_width(size / 2)) / 2, tuning::size_classes - 1);
    }

    /// Substeps a frame. The typical strain is the mean that is weighted by strain, so that the bottom of a pile counts
    /// for more than the top.
    [[nodiscard]] T need() const {
        constexpr T overlap_per_strain = 2 * tuning::softness<T> / tuning::bias_factor<T>; // over h^2
        const T typical = squared_strain_sum / (strain_sum + Limits<T>::tiny);
        return root(mul(typical, overlap_per_strain / tuning::aimed_overlap<T>)) / tuning::frame_rate<T>;
    }
};

/// Counts the sims that share each allowance. A lone sim has no other to ring against, and asks for none.
class Allowances {
public:
    template <Scalar T> void add(const IslandLoad<T>& island) {
        if (island.size < 2 || island.touches_bulk) return;
        if (island.strained) strained_[island.size_class()] += island.size;
        if (island.jolted) jolted_[island.size_class()] += island.size;
    }

    /// Substeps a frame.
    template <Scalar T> [[nodiscard]] u32 share_of(const IslandLoad<T>& island) const {
        if (island.size < 2) return 0;
        const auto share = [&](bool asks, const u32* sims) {
            return asks ? tuning::substep_allowance / sims[island.size_class()] : 0;
        };
        return greater(share(island.strained, strained_), share(island.jolted, jolted_));
    }

private:
    u32 strained_[tuning::size_classes] = {};
    u32 jolted_[tuning::size_classes] = {};
};

template <Scalar T>
u32 choose_tier(const IslandLoad<T>& island, const Allowances& allowances, TierLadder ladder, bool is_review) {
    if (island.touches_bulk) return 0;
    const u32 last = lesser(island.last_tier(), ladder.tier_within(ladder.budget));

    const T need = island.need();
    const bool has_need = need >= (last > 0 ? tuning::least_lasting_need<T> : tuning::least_need<T>);
    const T granted =
        clamp(mul(need, tuning::tier_rounding<T>), tuning::least_need<T>, static_cast<T>(ladder.most_need()));
    const u32 needed = has_need ? ladder.tier_within(static_cast<u32>(granted)) : 0;
    const u32 share = allowances.share_of(island);
    const bool has_share = share >= (last > 0 ? tuning::least_allowance / 2 : tuning::least_allowance);
    const u32 wanted = greater(needed, has_share ? ladder.tier_within(share) : 0);

    const u32 highest = wanted > 0 ? wanted + tuning::tier_band : 0;
    // A light load hardly sags, so its island comes down at once.
    if (last <= highest || !has_need) return clamp(last, wanted, highest);
    return is_review ? last - 1 : last;
}

} // namespace carom::detail::inline CAROM_ABI
