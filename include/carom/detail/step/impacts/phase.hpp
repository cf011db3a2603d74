// What the files of the impact phase share. impacts/run.hpp is the entry.
#pragma once

#include <carom/detail/step/contacts/tracker.hpp>
#include <carom/detail/step/impacts/budget.hpp>
#include <carom/detail/step/impacts/path_log.hpp>
#include <carom/detail/step/impacts/pinch.hpp>
#include <carom/detail/step/impacts/toi_queue.hpp>
#include <carom/detail/step/narrow/one_way.hpp>
#include <carom/detail/step/projectiles.hpp>
#include <carom/detail/step/rigs/records.hpp>
#include <carom/detail/step/solver/arc_contacts.hpp>
#include <carom/detail/step/solver/solution.hpp>

namespace carom::detail::inline CAROM_ABI {

/// How the present leg of a ride ends.
enum class LegEnd : u8 {
    rides_on,
    lifts_off, // the arc no longer presses
    runs_out,  // at an end of the arc
    waits,     // it has had all its legs, and keeps its place on the arc until the slice ends
};

/// A sim that has the flag `sim_riding`. See impacts/rides.hpp.
template <Scalar T> struct Ride {
    u32 collider;
    RideForces forces;
    RidePoint start, end; // of the leg
    T until = 0;          // seconds into the slice
    LegEnd ending = LegEnd::rides_on;
};

template <Scalar T> struct ImpactWorkspace {
    ToiQueue<T> queue;
    PinchDetector<T> pinches;
    PathLog<T> paths;
    PairTable<Ride<T>> rides; // by slot
    Buffer<u32> neighbours;   // of the sim that is being searched round
    Buffer<u32> diverted;     // the sims that arcs and joints have taken away from their listed pairs
    Buffer<u32> roamers;      // the sims that have the flag `sim_roams`
    Arena rig_memory;         // for the rigs of one impact
};

template <Scalar T> struct Impacts {
    u32 count = 0;
    u32 over_budget = 0;
    const PathLog<T>* paths = nullptr; // null if the phase did not run, so that every sim is on its first segment
};

/// One run of the phase.
template <Scalar T> struct ImpactPhase {
    const StepContext<T> step;
    State<T>& state;
    Solution<T>
        solution; // a view, through which an impact may change a constrained sim's true motion, or release the sim
    OneWayTracker<T>& one_way;
    Projectiles<T>& projectiles;
    ContactTracker<T>& contacts;
    const ArcContacts<T>& arc_contacts;
    RigRecords<T>& rigs;
    ImpactWorkspace<T>& work;
    ImpactBudget budget;
    Impacts<T> result{};

    /// Queues an event that was found `now` seconds into the slice.
    CAROM_INLINE void schedule(T now, const ToiEvent<T>& event) {
        work.queue.push(lesser(now + event.delay, step.dt), event);
    }
};

} // namespace carom::detail::inline CAROM_ABI
