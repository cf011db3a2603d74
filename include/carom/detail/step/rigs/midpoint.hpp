// One substep of a rig, by the midpoint rule. model.hpp has the notation.
//
// A link has the offset d0 before the substep and d1 after it, and its tension acts along d0 + d1. Its work is then
// exactly f (l1 - l0), so a rod does none, and a spring does what it stores, at any stiffness and any speed. The
// unknowns are the members' displacements s. With p = f h^2 / 2 for a link's pull, they solve
//
//     m (s - h v - h kick / 2) = sum over the member's links of +-p (d0 + lean (d1 - d0)) 2 / (l0 + l1),
//     p = hardness (l1 - l0 + lead) + held,
//
// and then v <- 2 s / h - v. The lean is 1/2, unless a sideways vibration is too quick for the substep. It is then
// damped, by  lean = 1 - l / (2 f h^2 W).
//
// A rod holds most of its last pull without growing, so that it does not creep under a load.
//
// Newton's method solves that. Besides its hardness along g, each link puts  p lean / l  in the matrix across g. That
// is its geometric stiffness, without which a light chain could not carry a heavy load.
#pragma once

#include <carom/detail/step/rigs/projection.hpp>

namespace carom::detail::inline CAROM_ABI {

template <RigNumber N> class Midpoint {
public:
    /// `share` is the part of each kick that falls in this substep.
    Midpoint(RigModel<N>& rig, double h, double share) : rig_(rig), shape_(rig.shape), h_(h), share_(share) {}

    /// Finds each node's `step`, and returns the lanes in which it has not converged. It changes no place or velocity.
    CAROM_NOINLINE MaskOf<N> find_steps() {
        begin();
        for (u32 round = 0;; ++round) {
            const bool is_last = round + 1 == tuning::most_newton_rounds;
            assemble(round < tuning::settling_rounds);
            rig_.matrix.factor(rig_.inertias);
            rig_.matrix.solve();
            const Mask unsettled = update(round < tuning::settling_rounds, is_last ? tuning::last_round_leniency : 1);
            // A softened link is not in the matrix, so only a second round answers what the first did to it.
            if (is_last || (!any(unsettled) && (round > 0 || shape_.softened == 0))) return unsettled;
        }
    }

    /// Takes the steps. A lane that has `failed` goes on at its mean velocity, which loses energy.
    CAROM_NOINLINE void take_steps(const MaskOf<N>& failed) const {
        const N gain = select(failed, N(1 / h_), N(2 / h_));
        const N lost = select(failed, N(0), N(1));
        for (u32 index = 0; index < shape_.nodes; ++index) {
            Node& node = rig_.nodes[index];
            const Vector velocity = index < shape_.members ? node.step * gain - node.velocity * lost
                                                           : node.velocity + node.kick * N(share_);
            node.position = node.position + node.step;
            node.last_change = (velocity - node.velocity) * mul(lost, 1 / share_);
            node.velocity = velocity;
        }

        for (u32 link = 0; link < shape_.link_count; ++link) {
            LinkLoad<N>& load = rig_.loads[link];
            load.tension = mul(rig_.rows[link].pull, 2 / square(h_));
            rig_.add_impulse(link, mul(load.tension, h_));
            if (rig_.has(rig_has_springs)) take_stretch(link);
        }
        rig_.clock += h_;
    }

private:
    using Vector = VectorOf<N>;
    using Mask = MaskOf<N>;
    using Node = typename RigModel<N>::Node;
    using Row = typename RigModel<N>::Row;

    [[nodiscard]] CAROM_INLINE Vector step_across(const LinkPlace& place) const {
        return rig_.nodes[place.b].step - rig_.nodes[place.a].step;
    }

    [[nodiscard]] CAROM_INLINE N misfit_of(u32 link, const N& distance) const {
        return distance - rig_.full_length(link) - rig_.stretch_at(link, distance);
    }
    [[nodiscard]] double kept_misfit() const { return greater(1 - mul(tuning::misfit_rate, h_), 0); }

    // A spring that is gripped more for its damper than for its stiffness keeps its mean speed.
    CAROM_INLINE void take_stretch(u32 link) const {
        Row& row = rig_.rows[link];
        const LinkTerms<N>& terms = rig_.terms[link];
        const N distance = length(rig_.offset_of(link));
        rig_.loads[link].history.stretch = distance - terms.length - mul(misfit_of(link, row.length), kept_misfit());
        row.free_speed =
            select(terms.damping > mul(terms.stiffness, h_), mul(distance - row.length, 1 / h_), terms.payout);
    }

    // The first guess is that each member goes on as it did, and that each link keeps its tension.
    void begin() const {
        rig_.tune(h_);
        rig_.is_locked = false;
        for (u32 index = 0; index < shape_.nodes; ++index) {
            Node& node = rig_.nodes[index];
            node.step =
                (node.velocity + (index < shape_.members ? node.last_change : node.kick) * N(half(share_))) * N(h_);
        }
        for (u32 link = 0; link < shape_.link_count; ++link) {
            Row& row = rig_.rows[link];
            const LinkLoad<N>& load = rig_.loads[link];
            row.offset = rig_.offset_of(link);
            row.length = length(row.offset);
            row.pull = mul(load.tension, half(square(h_)));
            row.held = link < shape_.own_links
                           ? keep(without(rig_.is_whole(link), rig_.is_spring(link)), mul(row.pull, tuning::rod_memory))
                           : N(0);
            row.lean = N(0.5);
            row.lead = N(0);
            row.taut = rig_.is_whole(link);
            if (!rig_.has(rig_has_springs | rig_has_ropes)) continue;

            N stretch = row.length - rig_.full_length(link);
            if (rig_.has(rig_has_springs)) stretch = stretch - mul(misfit_of(link, row.length), kept_misfit());
            const Mask is_slack = rig_.is_slack(link, stretch);
            row.lead = mul(stretch, select(is_slack, greater(row.lead_share, 1), row.lead_share)) -
                       mul(rig_.terms[link].payout, h_);
            const Mask pulls =
                either(without(row.pull > 0, is_slack), would_pull(row, step_across(shape_.links[link])));
            row.taut = without(row.taut, without(rig_.is_rope(link), pulls));
        }
    }

    // True if l1 > l0 - lead, with no root.
    [[nodiscard]] CAROM_INLINE static Mask would_pull(const Row& row, const Vector& step) {
        return length_squared(row.offset + step) >
               mul(square(greater(row.length - row.lead, 0)), 1 + tuning::rope_overrun);
    }

    void assemble(bool is_settling) const {
        const RigMatrix<N> matrix = rig_.matrix;
        matrix.clear(rig_.inertias);
        for (u32 index = 0; index < shape_.nodes; ++index) {
            const Node& node = rig_.nodes[index];
            matrix[index] = ((node.velocity + node.kick * N(half(share_))) * N(h_) - node.step) * rig_.inertias[index];
        }
        for (u32 link = 0; link < shape_.link_count; ++link) {
            const LinkPlace place = shape_.links[link];
            Row& row = rig_.rows[link];
            const Vector step = step_across(place);
            const Vector offset = row.offset + step;
            const N end_length = length(offset) + tuning::least_distance;
            const N length_sum = row.length + end_length;
            const N inverse = N(1) / mul(end_length, length_sum);
            const N inverse_sum = mul(inverse, end_length);
            const Vector direction = offset * mul(inverse, length_sum);
            // l1 - l0 as (l1^2 - l0^2) / (l0 + l1), whose rounding a rod's hardness does not blow up.
            const N growth = mul(dot(step, row.offset + offset), inverse_sum);

            const N hardness = keep(row.taut, row.hardness);
            const N pull = keep(row.taut, row.pull);
            const N pull_per_length = mul(pull + pull, inverse_sum);
            const N quickness = mul(pull_per_length + pull_per_length, row.ease); // f h^2 W / l
            if (is_settling && any(quickness > 1)) row.lean = greater(row.lean, N(1) - N(0.5) / greater(quickness, 1));
            row.direction = direction;
            row.base = mul(hardness, growth + row.lead) + keep(row.taut, row.held);
            matrix.pull(place, (row.offset + step * row.lean) * pull_per_length + direction * (row.base - pull));
            const N sideways = mul(greater(pull_per_length, 0), row.lean);
            if (!place.is_softened()) matrix.stiffen(place, direction, hardness - sideways, sideways);
        }
    }

    // Applies a round's corrections. Returns the lanes in which what the linear model missed is over the tolerance.
    // With `swing` for a link's sideways correction and `bend` for all of its sideways step, both over its span, it
    // missed swing^2 of the length, swing bend of the direction of the force, and bend^2 of the work of the change in
    // its pull.
    Mask update(bool is_settling, double leniency) const {
        const Mask is_coarse = rig_.coarseness > 0;
        const N tolerance = mul(select(is_coarse, N(tuning::coarse_tolerance), N(tuning::fine_tolerance)), leniency);
        const N turn_tolerance = mul(select(is_coarse, N(tuning::coarse_turn), N(tuning::fine_tolerance)), leniency);
        const RigMatrix<N> matrix = rig_.matrix;
        Mask unsettled = in_all_lanes<N>(false);
        N widest(0);
        for (u32 link = 0; link < shape_.link_count; ++link) {
            const LinkPlace place = shape_.links[link];
            Row& row = rig_.rows[link];
            const Vector change = matrix.across(place);
            const Vector step = step_across(place) + change;
            const N inverse_span = keep(row.taut, rig_.terms[link].inverse_span);
            const N swing = mul(magnitude(cross(row.direction, change)), inverse_span);
            N bend = mul(magnitude(cross(row.direction, step)), inverse_span);
            if (rig_.has(rig_has_springs)) {
                // The ends of a short spring can pass each other, which turns it right round.
                const Vector end = row.offset + step;
                bend = select(both(row.taut, lesser(dot(end, row.offset), dot(end, row.direction)) < 0), N(1), bend);
            }
            const N old_pull = row.pull;
            row.pull = place.is_softened() ? row.base
                                           : row.base + mul(keep(row.taut, row.hardness), dot(row.direction, change));
            widest = greater(widest, swing);
            const Mask misses = either(
                either(square(swing) > tolerance, mul(swing, bend) > turn_tolerance),
                mul(square(bend), magnitude(row.pull - old_pull)) >
                    mul(magnitude(row.pull) + magnitude(old_pull), mul(turn_tolerance, tuning::pull_tolerance_ratio)));
            if (!place.is_softened()) unsettled = either(unsettled, misses);
            if (!rig_.has(rig_has_ropes)) continue;

            // A rope is let go only in the first rounds, lest it go in and out for ever.
            const Mask pushes = both(rig_.is_rope(link), row.pull < 0);
            const Mask tightens = both(without(rig_.is_whole(link), row.taut), would_pull(row, step));
            const Mask slackens = both(pushes, in_all_lanes<N>(is_settling));
            row.pull = select(pushes, N(0), row.pull);
            row.taut = either(without(row.taut, slackens), tightens);
            unsettled = either(unsettled, either(tightens, slackens));
        }
        const N trust = N(tuning::most_newton_swing) / greater(widest, tuning::most_newton_swing);
        for (u32 index = 0; index < shape_.members; ++index)
            rig_.nodes[index].step = rig_.nodes[index].step + matrix[index] * trust;
        return unsettled;
    }

    RigModel<N>& rig_;
    const RigShape shape_;
    double h_, share_;
};

} // namespace carom::detail::inline CAROM_ABI
