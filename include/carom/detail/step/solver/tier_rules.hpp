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

/// The substeps a frame at which a contact between equal balls under a strain overlaps by `overlap` radii.
template <Scalar T> T substeps_for(T strain, T overlap) {
    constexpr T overlap_per_strain = 2 * tuning::softness<T> / tuning::bias_factor<T>; // over h^2
    return root(mul(strain, overlap_per_strain / overlap)) / tuning::frame_rate<T>;
}

/// What the sims of one island bear.
template <Scalar T> struct IslandLoad {
    u32 size = 0;
    u32 pressed = 0;  // sims that were in lasting contact in the last slice
    u32 tier_sum = 0; // of those
    T strain_sum = 0, squared_strain_sum = 0;
    T least_inverse_mass = Limits<T>::huge;
    T weight_strain = 0; // the most that gravity and forces alone put on any one sim
    bool strained = false, jolted = false;
    bool anchored = false;     // it touches a wall, or another body that nothing can push
    bool touches_bulk = false; // so it is part of the bulk, and the sums are not of the whole island

    // What is chosen for it.
    u8 tier = 0;
    T most_inverse_mass = Limits<T>::huge;

    void add(const BodySim<T>& sim, u32 last_tier, T inverse_dt) {
        ++size;
        least_inverse_mass = lesser(least_inverse_mass, sim.inverse_mass);
        const T strain_per_dv = inverse_dt / sim.radius;
        weight_strain = greater(weight_strain, mul(sim.external_dv, strain_per_dv));
        if (!(sim.contact_dv > 0)) return;
        ++pressed;
        tier_sum += last_tier;
        const T strain = lesser(mul(sim.contact_dv, strain_per_dv), Limits<T>::range);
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
        return substeps_for(squared_strain_sum / (strain_sum + Limits<T>::tiny), tuning::aimed_overlap<T>);
    }
    [[nodiscard]] T fine_need() const { return substeps_for(weight_strain, tuning::fine_overlap<T>); }

    /// A lone sim has no other to ring against.
    [[nodiscard]] bool is_strained() const { return strained && size > 1; }
    [[nodiscard]] bool is_jolted() const { return jolted && size > 1; }

    /// The most that the solver lets the heaviest sim outweigh another by, in a tier of `substeps` a frame. A contact
    /// is only as stiff as its lighter body is heavy, so it is the ratio at which one would overlap by `heavy_overlap`.
    [[nodiscard]] T most_mass_ratio(u32 substeps) const {
        const T held = square(static_cast<T>(substeps) / substeps_for(weight_strain, tuning::heavy_overlap<T>));
        return lesser(greater(held, static_cast<T>(size) / tuning::added_mass_share<T>), tuning::most_mass_ratio<T>);
    }
};

/// Counts the sims that share the allowance. An island with no anchor asks for none: it gives way to a blow as a whole.
class Allowances {
public:
    template <Scalar T> void add(const IslandLoad<T>& island) {
        if (island.touches_bulk || !island.anchored) return;
        const u32 size_class = island.size_class();
        (island.is_strained() ? strained_ : weighted_)[size_class] += island.size;
        if (island.is_jolted()) jolted_[size_class] += island.size;
        if (island.is_strained() || island.is_jolted()) busy_classes_ |= 1U << size_class;
    }

    /// Substeps a frame.
    template <Scalar T> [[nodiscard]] u32 share_of(const IslandLoad<T>& island) const {
        if (!island.anchored) return 0;
        const u32 allowance = tuning::substep_allowance / greater(count_lanes(busy_classes_), 1U);
        const auto share = [&](const u32* sims) { return allowance / sims[island.size_class()]; };
        const u32 for_jolt = island.is_jolted() ? share(jolted_) : 0;
        if (island.is_strained()) return greater(for_jolt, share(strained_));
        return greater(for_jolt, static_cast<u32>(lesser(island.fine_need(), static_cast<T>(share(weighted_)))));
    }

private:
    u32 strained_[tuning::size_classes] = {};
    u32 jolted_[tuning::size_classes] = {};
    u32 weighted_[tuning::size_classes] = {};
    u32 busy_classes_ = 0; // a bit for each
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
