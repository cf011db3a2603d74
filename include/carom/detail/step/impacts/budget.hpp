// The bounds on a slice's impacts, which are why a step always ends. A pair that is over budget no longer bounces. Two
// sims then stall or sink into each other until the next slice's solver takes them, and a sim slides along a wall.
#pragma once

#include <carom/detail/rules/bounce.hpp>
#include <carom/detail/shapes/response.hpp>
#include <carom/detail/step/context.hpp>

namespace carom::detail::inline CAROM_ABI {

/// One pair at one touch: a sim, and either another or a collider.
template <Scalar T> struct ImpactPair {
    T restitution;                    // mixed
    T radius;                         // the smaller
    T contact_dv, external_dv;        // the larger of each
    u32 fewest_impacts, most_impacts; // that either has had in this slice
    T kick;                           // the larger
    bool steered = false;             // either of two sims is
    bool dragged = false;             // likewise

    CAROM_INLINE static ImpactPair of(const State<T>& state, u32 first, u32 second) {
        const BodySim<T>& a = state.sims[first];
        const BodySim<T>& b = state.sims[second];
        // No impact changes a massless sim's trajectory, so its partner counts for both.
        const u32 a_impacts = a.is(sim_massless) ? b.impacts() : a.impacts();
        const u32 b_impacts = b.is(sim_massless) ? a.impacts() : b.impacts();
        const bool dragged = ((a.flags | b.flags) & sim_dragged) != 0;
        T restitution = mix(state.settings.restitution_mix, a.restitution, b.restitution);
        if (dragged) [[unlikely]]
            restitution = lesser(
                restitution, lesser(most_restitution(state, first, second), most_restitution(state, second, first)));
        return {restitution,
                lesser(a.radius, b.radius),
                greater(a.contact_dv, b.contact_dv),
                greater(a.external_dv, b.external_dv),
                lesser(a_impacts, b_impacts),
                greater(a_impacts, b_impacts),
                greater(state.sim_kick(first), state.sim_kick(second)),
                a.is_steered() || b.is_steered(),
                dragged};
    }
    CAROM_INLINE static ImpactPair of(const State<T>& state, u32 slot, const Collider<T>& b) {
        const BodySim<T>& a = state.sims[slot];
        return {a.is(sim_dragged) ? 0 : mix(state.settings.restitution_mix, a.restitution, b.restitution),
                a.radius,
                a.contact_dv,
                a.external_dv,
                a.impacts(),
                a.impacts(),
                greater(state.sim_kick(slot), state.kick_of(b))};
    }

    /// A dragged circle never rebounds, or its drag would drive it back in for ever. So its restitution is at most its
    /// mass over the other's.
    static T most_restitution(const State<T>& state, u32 own, u32 other) {
        if (!state.sims[own].is(sim_dragged)) return 1;
        const T other_mass = state.registry[state.sims.bodies[other]].mass;
        return other_mass > 0 ? state.registry[state.sims.bodies[own]].mass / other_mass : 0;
    }

    /// As it was a number of impacts ago.
    [[nodiscard]] ImpactPair before(u32 impacts) const {
        ImpactPair earlier = *this;
        earlier.fewest_impacts -= lesser(fewest_impacts, impacts);
        earlier.most_impacts -= lesser(most_impacts, impacts);
        return earlier;
    }

    /// True if it is in a pile, or otherwise in lasting contact.
    [[nodiscard]] CAROM_INLINE bool is_pressed() const { return contact_dv > 0; }

    [[nodiscard]] CAROM_INLINE bool bounces(const StepContext<T>& step, T closing) const {
        return mul(restitution, closing) + kick > rest_speed(external_dv, contact_dv, radius, step.inverse_dt);
    }
};

/// What is left of one slice's budgets. All are made from `Settings::impact_budget`.
class ImpactBudget {
public:
    ImpactBudget(u32 impact_budget, u32 awake_sims)
        : per_sim_(lesser(impact_budget, tuning::most_impact_budget)),
          pair_tests_(Count{greater(per_sim_ / tuning::pair_test_divisor, 1U)} *
                      (tuning::pair_test_base + bodies_with_tests(awake_sims))),
          pressed_impacts_(per_sim_ + Count{per_sim_} * awake_sims / tuning::pressed_body_divisor),
          all_pressed_impacts_(pressed_impacts_) {}

    CAROM_INLINE void spend_pair_tests(u32 count) { pair_tests_ -= count; }
    CAROM_INLINE void spend_pressed_impact() { --pressed_impacts_; }
    [[nodiscard]] CAROM_INLINE bool has_pair_tests() const { return pair_tests_ > 0; }

    [[nodiscard]] CAROM_INLINE bool has_pressed_impacts() const { return pressed_impacts_ > 0; }

    /// For an impact that flies a large rig again. Returns false if the slice has no such work left.
    bool try_spend_rig_work(u32 cost, bool is_dead_hit) {
        const Count all = Count{per_sim_} * tuning::rig_work_per_impact;
        if (rig_work_ >= (is_dead_hit ? all / tuning::dead_hit_work_divisor : all)) return false;
        rig_work_ += cost;
        return true;
    }

    /// Radii. A pair that would sink deeper stalls. It grows as the pressed impacts are spent, and goes on growing
    /// once they are gone, so a deep pair can always stall.
    template <Scalar T> [[nodiscard]] T stall_depth() const {
        const T spent = 1 - static_cast<T>(pressed_impacts_) / static_cast<T>(all_pressed_impacts_);
        return tuning::least_stall_depth<T> + mul(square(spent), tuning::stall_depth_growth<T>);
    }

    /// Inelastic collapse: lossy balls in a row would hit each other infinitely often in a finite time.
    template <Scalar T> [[nodiscard]] CAROM_INLINE bool collapses(const ImpactPair<T>& pair) const {
        const u32 collapse = greater(per_sim_ / tuning::collapse_divisor, tuning::least_collapse);
        return mul(static_cast<T>(pair.fewest_impacts), 1 - pair.restitution) >= static_cast<T>(collapse) ||
               (pair.steered && pair.fewest_impacts >= tuning::steered_collapse) ||
               (pair.dragged && pair.fewest_impacts >= tuning::dragged_collapse);
    }

    /// True if a pair that is over budget has collapsed, or is in a pile that has run out of impacts. With nothing to
    /// press them together, bodies are a gas and not a pile.
    template <Scalar T> [[nodiscard]] CAROM_INLINE bool jams(const ImpactPair<T>& pair) const {
        return collapses(pair) || (!has_pressed_impacts() && pair.external_dv > 0);
    }

    /// True if a pair may bounce no more. A sim's first impact is always allowed.
    template <Scalar T> [[nodiscard]] CAROM_INLINE bool is_over(const ImpactPair<T>& pair, PairKind kind) const {
        if (pair.most_impacts == 0) return false;
        const bool shakes_a_pile = !has_pressed_impacts() && pair.is_pressed() && pair.fewest_impacts > 0 &&
                                   (kind == PairKind::ball || pair.external_dv > 0);
        const u32 last_impacts = kind == PairKind::wall ? tuning::last_wall_impacts : tuning::last_ball_impacts;
        return pair.most_impacts >= per_sim_ || collapses(pair) || shakes_a_pile ||
               (!has_pair_tests() && pair.most_impacts >= last_impacts);
    }

    /// A wall is given up only in a crush. So a sim that goes on hitting walls long after it is over budget is wedged.
    [[nodiscard]] bool is_wedged(u32 impacts) const {
        return impacts > tuning::wedge_impacts + (has_pair_tests() ? per_sim_ : tuning::last_wall_impacts);
    }

    /// A count of impacts at which a sim is wedged, whatever else happens in the slice.
    [[nodiscard]] u32 all_impacts() const {
        return tuning::wedge_impacts + greater(per_sim_, tuning::last_wall_impacts) + 1;
    }

private:
    using Count = std::int64_t; // it may go below 0

    static Count bodies_with_tests(u32 awake_sims) {
        const u32 full = lesser(awake_sims, tuning::fully_tested_bodies);
        return Count{full} + (awake_sims - full) / tuning::further_body_divisor;
    }

    u32 per_sim_; // impacts
    Count pair_tests_;
    Count pressed_impacts_, all_pressed_impacts_;
    Count rig_work_ = 0; // that has been spent
};

} // namespace carom::detail::inline CAROM_ABI
