// A rig as its solver sees it: plain numbers, with no world. midpoint.hpp flies it, and projection.hpp holds it rigid.
//
//     h  the length of a substep            d  a link's offset, from a to b         l  its length, |d|
//     m  a member's mass                    g  its direction, d / l                 L  the length that it should have
//     W  1 / ma + 1 / mb                    f  its tension                          k, c  its stiffness and damping
#pragma once

#include <carom/detail/step/rigs/matrix.hpp>

namespace carom::detail::inline CAROM_ABI {

template <RigNumber N> struct NodeMotion { VectorOf<N> position, velocity; };

/// What moves a member but for its links and contacts.
template <RigNumber N> struct NodeForces {
    VectorOf<N> pull;
    N damping, deceleration;
};

/// What stays the same of a link in a slice.
template <RigNumber N> struct LinkTerms {
    // It is added to d. A pin is two long rods at right angles, whose ends are displaced by their length.
    VectorOf<N> extension{};
    N length = 0;                    // L, as the slice begins
    N payout = 0;                    // the speed at which a rope is let out
    N inverse_span = 0;              // 1 over the length that its tolerances are shares of
    N stiffness = 0, damping = 0;    // 0 for a rod
    N rope = 0;                      // 1 or 0
    N inverse_limit = 0;             // 1 over the impulse in 1/60 s that breaks it, or 0
    N carried = 0, carried_span = 1; // `recent` and `recent_span` of its JointLoad

    /// The share of `carried` that is still recent, `time` seconds into the slice.
    [[nodiscard]] CAROM_INLINE N carried_share(double time) const {
        return clamp(N(tuning::break_window - time) / carried_span, 0, 1);
    }
};

/// What is kept of a link at each knot.
template <RigNumber N> struct LinkHistory {
    N impulse; // since the slice began
    N recent;  // its impulse in the last 1/60 s
    N stretch; // of a spring. Only a substep changes it, so any other change of its length is misfit.
};

/// What changes.
template <RigNumber N> struct LinkLoad {
    LinkHistory<N> history;
    N tension; // f

    N break_time; // seconds into the slice, or `never`
};

inline constexpr double never = Limits<double>::huge;

/// The kinds of link and member in a rig, or in any of eight. The solver spends nothing on the others.
enum RigTrait : u32 {
    rig_has_springs = 1,
    rig_has_ropes = 2,
    rig_can_break = 4,
    rig_has_damping = 8,
    rig_has_moving_anchor = 16,
    rig_is_dragged = 32,
    rig_has_backstops = 64,
    rig_has_table_friction = 128,
};

template <RigNumber N> struct RigModel {
    using Vector = VectorOf<N>;
    using Mask = MaskOf<N>;

    struct Node {
        Vector position, velocity;
        Vector push;        // the change of velocity in the next substep from contacts and drags, or that of an anchor
        Vector kick;        // the same with the pull and the brakes
        Vector step;        // its displacement in the substep
        Vector last_change; // of velocity, in the substep before
    };

    /// What the solver works out for a link.
    struct Row {
        Vector offset, direction; // d and g
        N length;                 // l, as the substep begins
        N lead;                   // a length: its force goes by this plus its growth in the substep
        N hardness;               // a mass: its stiffness in a substep, times h^2 / 2
        N lead_share;             // `lead` over its stretch
        N grip;                   // a mass: how hard the projection holds it
        N free_speed; // along it, which the projection leaves: that of a damper, or of a rope that is let out
        N ease;       // W
        N wanted;     // a length: by how much `mend` is to shorten it; else 0
        N pull, held, base, lean; // see midpoint.hpp
        Mask taut;                // neither broken nor a slack rope
    };

    RigShape shape;
    u32 traits = 0;
    N total_mass;
    N coarseness;             // 1 if Newton's method may take the coarse tolerances, and else 0
    double clock = 0;         // seconds into the slice
    double tuned_h = 0;       // that `hardness`, `lead_share` and `grip` are for
    bool is_locked = false;   // `matrix` holds the factors of projection.hpp, for the present places and taut links
    Node* nodes;              //
    N* masses;                // by node; 0 for an anchor
    N* inertias;              // the same as the midpoint rule takes them, with table friction
    NodeForces<N>* forces;    // by member
    LinkTerms<N>* terms;      // by link
    LinkLoad<N>* loads;       //
    Row* rows;                //
    RigMatrix<N> matrix;      //
    Node* saved_nodes;        // from before a substep, in case a link breaks in it
    LinkLoad<N>* saved_loads; //

    RigModel(const RigShape& of, u32 with_traits, Arena::Scope& memory)
        : shape(of), traits(with_traits), total_mass(0), coarseness(0), nodes(memory.borrow<Node>(of.nodes)),
          masses(memory.borrow<N>(of.nodes)),
          inertias(has(rig_has_table_friction) ? memory.borrow<N>(of.nodes) : masses),
          forces(memory.borrow<NodeForces<N>>(of.members)), terms(memory.borrow<LinkTerms<N>>(of.link_count)),
          loads(memory.borrow<LinkLoad<N>>(of.link_count)), rows(memory.borrow<Row>(of.link_count)), matrix(of, memory),
          saved_nodes(has(rig_can_break) ? memory.borrow<Node>(of.nodes) : nullptr),
          saved_loads(has(rig_can_break) ? memory.borrow<LinkLoad<N>>(of.link_count) : nullptr) {}

    [[nodiscard]] CAROM_INLINE bool has(u32 any_of) const { return (traits & any_of) != 0; }

    [[nodiscard]] CAROM_INLINE Vector offset_of(u32 link) const {
        return nodes[shape.links[link].b].position - nodes[shape.links[link].a].position + terms[link].extension;
    }
    [[nodiscard]] CAROM_INLINE Vector velocity_across(u32 link) const {
        return nodes[shape.links[link].b].velocity - nodes[shape.links[link].a].velocity;
    }
    [[nodiscard]] CAROM_INLINE Mask is_rope(u32 link) const { return terms[link].rope > 0; }
    [[nodiscard]] CAROM_INLINE Mask is_spring(u32 link) const { return terms[link].stiffness > 0; }
    [[nodiscard]] CAROM_INLINE Mask is_whole(u32 link) const { return loads[link].break_time >= never; }

    [[nodiscard]] CAROM_INLINE N full_length(u32 link) const {
        return terms[link].length + mul(terms[link].payout, clock);
    }

    /// How much longer than L a link is at length l, net of misfit.
    [[nodiscard]] CAROM_INLINE N stretch_at(u32 link, const N& length) const {
        return select(is_spring(link), loads[link].history.stretch, length - full_length(link));
    }
    [[nodiscard]] CAROM_INLINE Mask is_slack(u32 link, const N& stretch) const {
        return both(is_rope(link), mul(stretch, terms[link].inverse_span) < -tuning::rope_slack);
    }

    CAROM_INLINE void add_impulse(u32 link, const N& impulse) const {
        LinkHistory<N>& history = loads[link].history;
        history.impulse = history.impulse + impulse;
        history.recent = history.recent + impulse;
    }

    /// Call it once the masses are set.
    CAROM_NOINLINE void begin() {
        const Vector zero = Vec2<double>{};
        total_mass = N(0);
        N lightest = masses[0];
        N heaviest = masses[0];
        for (u32 node = 0; node < shape.members; ++node) {
            total_mass = total_mass + masses[node];
            lightest = lesser(lightest, masses[node]);
            heaviest = greater(heaviest, masses[node]);
        }
        coarseness = keep(heaviest < mul(lightest, tuning::heavy_load), N(shape.cost > tuning::cheap_rig ? 1 : 0));
        for (u32 node = 0; node < shape.nodes; ++node) {
            const bool is_member = node < shape.members;
            masses[node] = is_member ? greater(masses[node], mul(total_mass, tuning::least_mass_share)) : N(0);
            matrix[node].x = is_member ? N(1) / masses[node] : N(0);
            inertias[node] = masses[node];
            nodes[node].push = nodes[node].last_change = zero;
        }
        for (u32 link = 0; link < shape.link_count; ++link) {
            rows[link].ease = matrix[shape.links[link].a].x + matrix[shape.links[link].b].x;
            rows[link].wanted = N(0);
            rows[link].free_speed = terms[link].payout;
        }
    }

    /// A spring takes the mean of its force before and after a substep, which keeps its energy. If it is too stiff for
    /// the substep to follow, by the share  o = max(0, 1 - 1 / (k h^2 W)),  it leans toward the force after, which
    /// damps it, and the projection grips it:
    ///
    ///     k' = k (1 + o) / 2 + c / h;    force = k' (growth + stretch k / k');    grip = o k h^2 + max(0, c h - 2 /
    ///     W).
    ///
    /// A rod is the limit of a damper: it resists any growth, and `mend` sees to its length.
    CAROM_NOINLINE void tune(double h) {
        if (tuned_h == h) return;
        tuned_h = h;
        is_locked = false;

        for (u32 link = 0; link < shape.link_count; ++link) {
            Row& row = rows[link];
            const N rod = mul(total_mass, link < shape.own_links ? tuning::rod_hardness : tuning::backstop_hardness);
            row.hardness = row.grip = rod;
            row.lead_share = N(0);
            if (!has(rig_has_springs)) continue;
            const N mass = N(1) / row.ease;
            const N spring = mul(terms[link].stiffness, square(h));
            const N damper = mul(terms[link].damping, h);
            const N excess = greater(spring - mass, 0); // o k h^2
            const N hardness = mul(spring + excess, 0.25) + mul(damper, 0.5);
            row.hardness = select(is_spring(link), lesser(hardness, rod), rod);
            row.grip = select(is_spring(link), lesser(excess + greater(damper - mul(mass, 2), 0), rod), rod);
            row.lead_share = mul(spring, 0.5) / (hardness + Limits<double>::tiny);
        }
    }
};

} // namespace carom::detail::inline CAROM_ABI
