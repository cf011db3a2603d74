// What the step asks of a kind of constraint. A constraint set is all the constraints of one kind. The step knows
// nothing else about it, and calls it directly, with no virtual function.
//
// The constraints themselves belong in the State. A set object holds only working memory, and no result may depend on
// what it held before a slice.
#pragma once

#include <carom/detail/step/motion/plan.hpp>
#include <carom/detail/step/narrow/classify.hpp>
#include <carom/detail/step/solver/bodies.hpp>

#include <concepts>

namespace carom::detail::inline CAROM_ABI {

/// What a set is given throughout one solve.
template <Scalar T> struct SolverInput {
    const StepContext<T>& step;
    State<T>& state; // a set writes only what its own constraints keep, such as their forces
    const SimGroups& awake;
    NarrowPhase<T>& pairs; // the contact set completes its rows, and notes the pairs that it pushes
    Tier<T> tier{};        // the one that is being solved, from `gather` to `finish`
};

enum class LinkKind : u8 {
    plain,
    jolt,  // a blow is landing on it
    curve, // a contact with a still segment that is shorter than the sim's radius
};

/// Stands in the concept for any callable that takes the slots of two sims. A set must take its visitor as a template
/// parameter.
struct AnyLinkVisitor {
    void operator()(u32 a, u32 b, LinkKind kind = LinkKind::plain) const;
};

template <class Set, class T>
concept ConstraintSet = requires(Set& set, const Set& const_set, const StepContext<T>& step, const State<T>& state,
                                 const Plan<T>& plan, const SolverInput<T>& input, SolverGroups& groups,
                                 const SolverBodies<T>& bodies, Arena::Scope& memory, u32 substep,
                                 AnyLinkVisitor visit) {
    // False if no constraint can act in this slice while every sim flies its plan. If every set says so, the slice
    // skips the narrow phase, the solver and the impacts.
    { const_set.may_act(step, state, plan) } -> std::same_as<bool>;
    // After the narrow phase: true if the solver must run. If any set says so, all of them take part.
    { const_set.has_work(input) } -> std::same_as<bool>;
    // Calls `visit(a, b)` or `visit(a, b, kind)` for the sims of each constraint that is to be solved, with a = b if it
    // has only one. It may skip a constraint whose sims are all `in_bulk`.
    const_set.each_solved_link(input, visit);

    // These four are called for each tier in turn. The first chooses the constraints that `input.tier` holds, and adds
    // their sims to `groups`.
    set.gather(input, groups);
    // Works out what stays constant in the slice, and applies the warm start. `memory` lasts until after `finish`.
    set.prepare(input, bodies, memory);
    // One pass over the constraints. It must call `mark_constrained` for each body that it pushes.
    set.solve(input, bodies, substep);
    // After the last substep: keeps what the next slice or the game needs. It is told how many substeps ran, since a
    // firm tier stops early if it is quiet.
    set.finish(input, bodies, substep);

    // Calls `visit(a, b)` for each two sims that must sleep and wake together. It may also name sleepers.
    const_set.each_link(state, visit);
    // Calls `visit(a, b)` for each awake sim and sleeper that may act on each other in this slice. `visit` wakes the
    // sleeper.
    const_set.each_link_to_sleeper(step, state, visit);
};

/// A set that moves its bodies itself, and not by the solver's equations.
template <class Set, class T>
concept LeadingSet = requires(Set& set, const Set& const_set, const SolverInput<T>& input,
                              const SolverBodies<T>& bodies, u32 substep) {
    // In each substep, before any set's `solve`: gives its solver bodies their velocities and displacements.
    set.lead(input, bodies, substep);
    // After `gather`: true if the tier must not stop early, though its solver bodies are quiet.
    { const_set.needs_every_substep() } -> std::same_as<bool>;
};

/// A fixed list of sets, in the order in which they are solved. The last has the last word in each substep.
template <Scalar T, ConstraintSet<T>... Sets> struct SetList : Sets... {};

template <Scalar T, class... Sets, class Visit>
CAROM_INLINE void each_set(SetList<T, Sets...>& sets, const Visit& visit) {
    (visit(static_cast<Sets&>(sets)), ...);
}
template <Scalar T, class... Sets, class Visit>
CAROM_INLINE void each_set(const SetList<T, Sets...>& sets, const Visit& visit) {
    (visit(static_cast<const Sets&>(sets)), ...);
}
template <Scalar T, class... Sets, class Visit>
CAROM_INLINE void each_leading_set(SetList<T, Sets...>& sets, const Visit& visit) {
    each_set(sets, [&]<class Set>(Set& set) {
        if constexpr (LeadingSet<Set, T>) visit(set);
    });
}
template <Scalar T, class... Sets, class Test>
CAROM_INLINE bool any_set(const SetList<T, Sets...>& sets, const Test& test) {
    return (test(static_cast<const Sets&>(sets)) || ...);
}

} // namespace carom::detail::inline CAROM_ABI
