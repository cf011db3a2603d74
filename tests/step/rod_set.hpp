// A constraint set that the library does not have: soft rods between the centres of circles. It follows the recipe in
// docs/architecture.md, and shows that the step needs no change for a new kind of constraint.
#pragma once

#include <carom/carom.hpp>

#include <vector>

namespace test {

namespace detail = carom::detail;

template <class T> class RodSet {
public:
    struct Rod {
        carom::BodyId a, b; // both must be sims
        T length;
        T force = 0; // positive if it pushes
    };

    // A real set would keep these in the State, so that they are copied, hashed and saved.
    std::vector<Rod> rods;

    [[nodiscard]] bool may_act(const detail::StepContext<T>&, const detail::State<T>& state,
                               const detail::Plan<T>&) const {
        return any_awake(state);
    }
    [[nodiscard]] bool has_work(const detail::SolverInput<T>& input) const { return any_awake(input.state); }

    template <class Visit> void each_solved_link(const detail::SolverInput<T>& input, const Visit& visit) const {
        each_link_to_sleeper(input.step, input.state, visit);
    }

    void gather(const detail::SolverInput<T>& input, detail::SolverGroups& groups) {
        rows_.clear();
        for (Rod& rod : rods) {
            const detail::u32 a = slot_of(input.state, rod.a), b = slot_of(input.state, rod.b);
            if (!is_awake(input.state, rod) || !input.tier.holds(a, b)) continue;
            rows_.push_back({&rod, a, b, detail::mul(rod.force, input.tier.soft.h)});
            groups.add(a);
            groups.add(b);
        }
    }

    void prepare(const detail::SolverInput<T>& input, const detail::SolverBodies<T>& bodies, detail::Arena::Scope&) {
        for (Row& row : rows_) {
            row.start_offset = input.state.sims[row.b].position - input.state.sims[row.a].position;
            row.effective_mass = 1 / (bodies[row.a].inverse_mass() + bodies[row.b].inverse_mass());
            apply(row, bodies, normalized(row.start_offset));
        }
    }

    // P <- (1 - s) P - m (C' + b C), which is a contact's equation without the clamp at 0. A rod may turn far in a
    // slice, so it finds its direction afresh in each substep, and first turns the impulse that its bodies are
    // repeating.
    void solve(const detail::SolverInput<T>& input, const detail::SolverBodies<T>& bodies, detail::u32) {
        const detail::SoftStep<T>& soft = input.tier.soft;
        const T bias_rate = detail::mul(stiffening, soft.bias_rate);
        for (Row& row : rows_) {
            const detail::SolverBody<T> a = bodies[row.a], b = bodies[row.b];
            const carom::Vec2<T> offset = row.start_offset + b.displacement(soft) - a.displacement(soft);
            const carom::Vec2<T> direction = normalized(offset);
            apply(row, bodies, direction);
            const T error =
                dot(b.velocity() - a.velocity(), direction) + detail::mul(bias_rate, length(offset) - row.rod->length);
            row.impulse =
                detail::mul(1 - soft.softness, row.impulse) - detail::mul(soft.relaxation, row.effective_mass, error);
            apply(row, bodies, direction);
            a.mark_constrained(detail::magnitude(row.impulse));
            b.mark_constrained(detail::magnitude(row.impulse));
        }
    }

    void finish(const detail::SolverInput<T>& input, const detail::SolverBodies<T>&, detail::u32) {
        for (const Row& row : rows_) row.rod->force = detail::mul(row.impulse, input.tier.soft.inverse_h);
    }

    // A massless end is never still, and nothing moves it, so it links nothing.
    template <class Visit> void each_link(const detail::State<T>& state, const Visit& visit) const {
        for (const Rod& rod : rods)
            if (has_mass(state, rod.a) && has_mass(state, rod.b)) visit(slot_of(state, rod.a), slot_of(state, rod.b));
    }

    template <class Visit>
    void each_link_to_sleeper(const detail::StepContext<T>&, const detail::State<T>& state, const Visit& visit) const {
        for (const Rod& rod : rods)
            if (is_awake(state, rod)) visit(slot_of(state, rod.a), slot_of(state, rod.b));
    }

private:
    static constexpr T stiffening = 10; // its bias rate over that of a contact

    struct Row {
        Rod* rod;
        detail::u32 a, b; // slots, which last only for the slice
        T impulse;        // P
        carom::Vec2<T> start_offset{}, applied{};
        T effective_mass = 0;
    };

    static detail::u32 slot_of(const detail::State<T>& state, carom::BodyId id) {
        return state.registry[id.index()].where;
    }
    static bool has_mass(const detail::State<T>& state, carom::BodyId id) {
        return state.registry[id.index()].mass > 0;
    }
    static bool is_awake(const detail::State<T>& state, const Rod& rod) {
        return state.sims.is_awake(slot_of(state, rod.a)) || state.sims.is_awake(slot_of(state, rod.b));
    }

    [[nodiscard]] bool any_awake(const detail::State<T>& state) const {
        for (const Rod& rod : rods)
            if (is_awake(state, rod)) return true;
        return false;
    }

    // Makes the impulse that the bodies repeat in each substep the rod's present one.
    static void apply(Row& row, const detail::SolverBodies<T>& bodies, carom::Vec2<T> direction) {
        const carom::Vec2<T> impulse = direction * row.impulse;
        bodies[row.a].apply_impulse(row.applied - impulse);
        bodies[row.b].apply_impulse(impulse - row.applied);
        row.applied = impulse;
    }

    std::vector<Row> rows_;
};

} // namespace test
