// A leash is a disc that holds a mover for a step or more. The listed pairs are those whose leashes meet.
#pragma once

#include <carom/detail/step/slice.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The lanes in which a disc of radius `reach`, moved by `travel`, does not stay on its leash.
template <Scalar T>
CAROM_INLINE u32 off_leash(const Movers<T>& movers, u32 first, const WideVec<T>& position, const WideVec<T>& travel,
                           const Wide<T>& reach) {
    const WideVec<T> from = position - movers.leashes.centers(first);
    const Wide<T> room = movers.leashes.radii(first) - reach;
    return all_lanes ^ (greater(length_squared(from), length_squared(from + travel)) <= room * magnitude(room)).bits();
}

/// How leashes are cut.
template <Scalar T> struct LeashStyle {
    T dt;
    T room;  // in radii, on every side
    T steps; // of travel that it should last, as far as that is under `most_lead` radii

    T most_lead = 3;

    template <class Vector, class Number>
    CAROM_INLINE void cut(Vector& center, Number& radius, const Vector& velocity, const Vector& acceleration) const {
        const Number speed = length(velocity);
        const Number lead = clamp(mul(radius, most_lead) / (speed + Limits<T>::tiny), dt, mul(dt, steps));
        center = center + velocity * mul(lead, T(0.5));
        radius = mul(radius, 1 + room) + mul(speed, mul(lead, T(0.5))) +
                 mul(taxicab(acceleration), mul(square(dt), T(0.625)));
    }
};

/// Files a mover under its leash. A very fast one would be paired with all along its path, so it is paired only with
/// what it touches now, and finds the rest itself.
template <Scalar T> void file_leash(const Slice<T>& slice, u32 slot) {
    State<T>& state = slice.state;
    const Mover<T>& mover = state.movers[slot];
    const Groups groups = state.mover_role(slot).groups();
    if (length_squared(mover.velocity * slice.dt) <= square(mul(T(4), mover.radius))) {
        const Disc<T> leash = state.movers.leashes[slot];
        return state.moving.put(slot, leash, leash.box(), groups);
    }
    const T reach = mul(T(1.25), mover.radius);
    state.movers.leashes.set(slot, {mover.position, reach});
    state.moving.put(slot, mover.course().swept(reach, slice.dt), groups);
    if (state.mover_role(slot).struck() != 0) slice.scratch.off_course.push_back(slot);
}

/// True if a piece can reach a leash in this slice.
template <Scalar T> CAROM_INLINE bool reaches(const Rail<T>& rail, const Disc<T>& leash, T dt) {
    const Vec2<T> local = rail.in_frame(leash.center - rail.origin);
    const T travel = rail.moves() ? rail.travel(dt, length(leash.center - rail.pivot) + leash.radius) : 0;
    return rail.distance_squared(local) <= square(leash.radius + rail.radius + travel);
}

/// Cuts short the search round a body in a clump. No real packing puts more than a few centres inside each other.
template <Scalar T> struct ClumpGuard {
    u32 left = 8;

    /// False once the search should stop.
    CAROM_INLINE bool allows(const Disc<T>& own, const Disc<T>& other) {
        const bool inside =
            length_squared(own.center - other.center) < square(other.radius) && twice(other.radius) >= own.radius;
        return !inside || --left > 0;
    }
};

/// Lists the pieces of a fixed set, or of its forest, that lie among the movers. False if there are many more than
/// `worthwhile`, when the movers had better look for the pieces. Pieces far from every mover cost nothing either way.
template <Scalar T, class Set>
bool list_pieces_among_movers(const State<T>& state, const Set& fixed, u32 worthwhile, Buffer<u32>& pieces) {
    pieces.clear();
    if (state.moving.size == 0) return true;
    const Box<T> region = state.moving.bounds.widened(state.list.slack);
    Probe<T> probe(capsule_round(region), ~Groups{0});
    probe.box = region;
    probe.radius = twice(probe.radius);
    return fixed.search(probe, [&](u32 piece) { return pieces.push_back(piece), pieces.size() <= worthwhile + 6; });
}

} // namespace carom::detail::inline CAROM_ABI
