// A constraint set that the library does not have: soft rods between the centres of circles. It follows the recipe in
// docs/architecture.md, and shows that the step needs no change for a new kind of constraint.
#pragma once

#include <carom/carom.hpp>

#include <vector>

namespace test {

namespace inside = carom::detail;

template <class T> class RodSet {
public:
    struct Rod {
        carom::BodyId a, b; // both must be sims
        T length;
        T impulse = 0; // P: in one substep, and positive if it pushes
    };

    // A real set would keep these in the State, so that they are copied, hashed and saved.
    std::vector<Rod> rods;

    [[nodiscard]] bool may_act(const inside::StepContext<T>&, const inside::State<T>& state,
                               const inside::Plan<T>&) const {
        return any_awake(state);
    }
    [[nodiscard]] bool has_work(const inside::SolverInput<T>& input) const { return any_awake(input.state); }

    void select(const inside::SolverInput<T>& input, inside::SolverGroups& groups) {
        rows_.clear();
        for (Rod& rod : rods) {
            if (!is_awake(input.state, rod)) continue;
            rows_.push_back({&rod, slot_of(input.state, rod.a), slot_of(input.state, rod.b)});
            groups.add(rows_.back().a);
            groups.add(rows_.back().b);
        }
    }

    void prepare(const inside::SolverInput<T>& input, const inside::SolverBodies<T>& bodies, inside::Arena::Scope&) {
        for (Row& row : rows_) {
            const carom::Vec2<T> offset = input.state.sims[row.b].position - input.state.sims[row.a].position;
            row.direction = normalized(offset);
            row.bias = inside::mul(inside::bias_rate(input.step.inverse_dt), length(offset) - row.rod->length);
            row.effective_mass = 1 / (bodies[row.a].inverse_mass() + bodies[row.b].inverse_mass());
            apply(row, bodies, row.rod->impulse);
        }
    }

    // P <- (1 - s) P - m (n . (qb - qa) + b C0). It is a contact's equation, but for the clamp at 0.
    void solve(const inside::SolverInput<T>&, const inside::SolverBodies<T>& bodies, inside::Substep) {
        for (const Row& row : rows_) {
            const T speed = dot(bodies[row.b].biased_velocity() - bodies[row.a].biased_velocity(), row.direction);
            const T change = -inside::mul(inside::tuning::softness<T>, row.rod->impulse) -
                             inside::mul(row.effective_mass, speed + row.bias);
            apply(row, bodies, change);
            row.rod->impulse += change;
            for (const inside::u32 slot : {row.a, row.b})
                bodies[slot].mark_constrained(inside::magnitude(row.rod->impulse));
        }
    }

    void finish(const inside::SolverInput<T>&, const inside::SolverBodies<T>&) {}

    // A massless end is never still, and nothing moves it, so it links nothing.
    template <class Visit> void each_link(const inside::State<T>& state, const Visit& visit) const {
        for (const Rod& rod : rods)
            if (has_mass(state, rod.a) && has_mass(state, rod.b)) visit(slot_of(state, rod.a), slot_of(state, rod.b));
    }

    template <class Visit>
    void each_link_to_sleeper(const inside::StepContext<T>&, const inside::State<T>& state, const Visit& visit) const {
        for (const Rod& rod : rods)
            if (is_awake(state, rod)) visit(slot_of(state, rod.a), slot_of(state, rod.b));
    }

private:
    struct Row {
        Rod* rod;
        inside::u32 a, b; // slots, which last only for the slice
        carom::Vec2<T> direction{};
        T bias = 0, effective_mass = 0;
    };

    static inside::u32 slot_of(const inside::State<T>& state, carom::BodyId id) {
        return state.registry[id.index()].where;
    }
    static bool has_mass(const inside::State<T>& state, carom::BodyId id) {
        return state.registry[id.index()].mass > 0;
    }
    static bool is_awake(const inside::State<T>& state, const Rod& rod) {
        return state.sims.is_awake(slot_of(state, rod.a)) || state.sims.is_awake(slot_of(state, rod.b));
    }

    [[nodiscard]] bool any_awake(const inside::State<T>& state) const {
        for (const Rod& rod : rods)
            if (is_awake(state, rod)) return true;
        return false;
    }

    static void apply(const Row& row, const inside::SolverBodies<T>& bodies, T impulse) {
        bodies[row.a].apply_impulse(row.direction * -impulse);
        bodies[row.b].apply_impulse(row.direction * impulse);
    }

    std::vector<Row> rows_;
};

} // namespace test
