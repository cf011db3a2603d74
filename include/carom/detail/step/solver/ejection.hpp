// The constraint set that takes buried sims out of filled solids. See rules/burial.hpp.
//
// It acts as an overlapping contact with the edge of the exit does. With n for the way out and u for the speed of the
// wall along it, a sim may not sink deeper, so its change of speed in one substep is
//
//     P <- max(0, P - (v . n - u)).
//
// And a share of the overlap is moved out with no velocity. That move is part of the sim's chord, so the impacts stop
// it at any other wall.
#pragma once

#include <carom/detail/rules/burial.hpp>
#include <carom/detail/step/solver/constraint_set.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class EjectionSet {
public:
    [[nodiscard]] bool may_act(const StepContext<T>&, const State<T>& state, const Plan<T>&) const {
        return any_buried(state);
    }
    [[nodiscard]] bool has_work(const SolverInput<T>& input) const { return any_buried(input.state); }

    template <class Visit> void each_solved_link(const SolverInput<T>& input, const Visit& visit) const {
        if (any_buried(input.state)) each_awake_buried(input.state, [&](u32 slot) { visit(slot, slot); });
    }

    CAROM_INLINE void gather(const SolverInput<T>& input, SolverGroups& groups) {
        ejections_.clear();
        if (any_buried(input.state)) find_exits(input, groups);
    }

    void prepare(const SolverInput<T>&, const SolverBodies<T>&, Arena::Scope&) {}

    CAROM_INLINE void solve(const SolverInput<T>&, const SolverBodies<T>& bodies, u32) {
        if (!ejections_.empty()) stop_sinking(bodies);
    }

    CAROM_INLINE void finish(const SolverInput<T>& input, const SolverBodies<T>& bodies, u32) {
        if (!ejections_.empty()) move_out(bodies, input.tier.soft.bias_rate);
    }

    // A wall links nothing.
    template <std::invocable<u32, u32> Visit> void each_link(const State<T>&, const Visit&) const {}
    template <std::invocable<u32, u32> Visit>
    void each_link_to_sleeper(const StepContext<T>&, const State<T>&, const Visit&) const {}

private:
    struct Ejection {
        u32 slot;
        Vec2<T> normal; // n
        T overlap;
        T wall_speed;  // u
        T applied = 0; // P
    };

    CAROM_INLINE static bool any_buried(const State<T>& state) { return !state.registry.lists[buried_list].empty(); }

    CAROM_NOINLINE static void each_awake_buried(const State<T>& state, FunctionRef<void(u32)> visit) {
        for (const u32 body : state.registry.lists[buried_list]) {
            const Entry<T>& entry = state.registry[body];
            if (entry.storage == StorageKind::sim && state.sims[entry.where].inverse_mass > 0) visit(entry.where);
        }
    }

    CAROM_NOINLINE void find_exits(const SolverInput<T>& input, SolverGroups& groups) {
        const State<T>& state = input.state;
        each_awake_buried(state, [&](u32 slot) {
            if (!input.tier.holds(slot)) return;
            const BodySim<T>& sim = state.sims[slot];
            const Exit<T> exit = way_out(state, Digger<T>::of_sim(state, slot));
            if (exit.collider == none) return;
            const Vec2<T> wall_velocity = state.geometry.colliders[exit.collider].wall.velocity_at(sim.position);
            ejections_.push_back({slot, exit.normal, exit.depth + sim.radius, dot(wall_velocity, exit.normal)});
            groups.add(slot);
        });
    }

    CAROM_NOINLINE void stop_sinking(const SolverBodies<T>& bodies) {
        for (Ejection& ejection : ejections_) {
            const SolverBody<T> body = bodies[ejection.slot];
            const T mass = 1 / body.inverse_mass();
            const T parting = dot(body.velocity(), ejection.normal) - ejection.wall_speed;
            const T applied = greater(ejection.applied - parting, 0);
            body.apply_impulse(ejection.normal * mul(applied - ejection.applied, mass));
            body.mark_constrained(greater(mul(applied, mass), tuning::token_impulse<T>));
            ejection.applied = applied;
        }
    }

    // `SolverEffects::correction` is capped at a radius, which would take a sim that is deep inside hundreds of slices.
    // Adding the same to q and to b x moves a body, and leaves v = q - b x as it is.
    CAROM_NOINLINE void move_out(const SolverBodies<T>& bodies, T bias_rate) const {
        for (const Ejection& ejection : ejections_) {
            const Vec2<T> shift = ejection.normal * mul(tuning::correction_share<T>, ejection.overlap, bias_rate);
            bodies.biased_velocity[ejection.slot].linear += shift;
            bodies.scaled_displacement[ejection.slot].linear += shift;
        }
    }

    Buffer<Ejection> ejections_;
};

} // namespace carom::detail::inline CAROM_ABI
