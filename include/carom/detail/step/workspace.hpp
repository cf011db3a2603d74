// The working memory of the phases. It is kept from step to step only so that a steady world stops allocating. No
// result depends on what it holds between slices, so a copy of a world leaves it out.
#pragma once

#include <carom/detail/step/events/overlaps.hpp>
#include <carom/detail/step/impacts/phase.hpp>
#include <carom/detail/step/islands/sleep.hpp>
#include <carom/detail/step/motion/integrate.hpp>
#include <carom/detail/step/motion/plan.hpp>
#include <carom/detail/step/pairs/phase.hpp>
#include <carom/detail/step/solver/chords.hpp>
#include <carom/detail/step/solver/solve.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Only step.hpp sees the whole. `Sets` is a parameter so that a test can add a constraint set. It must have a
/// RigSet.
template <Scalar T, class Sets = ConstraintSets<T>> struct StepWorkspace {
    // Each of these belongs to one phase.
    PlanWorkspace<T> plan;
    PairWorkspace<T> pairs;
    ForceHandover<T> handover;
    SolverWorkspace<T> solver;
    ChordWorkspace chords;
    ImpactWorkspace<T> impacts;
    SensorWorkspace<T> sensors;
    IntegrateWorkspace integrate;
    SleepWorkspace sleep;
    LoneDrags<T> drags;

    // These serve several, and step.hpp passes them by name.
    Arena arena;
    SimGroups awake;
    Sets sets;
    ArcContacts<T> arc_contacts;
    OneWayTracker<T> one_way;
    ContactTracker<T> contacts;
    Projectiles<T> projectiles;
};

} // namespace carom::detail::inline CAROM_ABI
