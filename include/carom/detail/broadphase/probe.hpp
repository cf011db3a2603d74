// The region that a search of the broadphase covers.
#pragma once

#include <carom/detail/geometry/shapes.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Categories, with those of solids in the low half and those of sensors in the high half. Whole branches of a tree are
/// skipped by them, so a clump of bodies that ignore each other costs nothing.
using Groups = u64;

CAROM_INLINE Groups solid_groups(u32 categories) { return categories; }
CAROM_INLINE Groups sensor_groups(u32 categories) { return Groups{categories} << 32U; }
CAROM_INLINE Groups all_groups(u32 categories) { return solid_groups(categories) | sensor_groups(categories); }

/// A search finds everything in `groups` whose bounds meet the capsule. It may find more.
template <Scalar T> struct Probe {
    Vec2<T> start, travel;
    T radius;
    Box<T> box;
    Groups groups;

    CAROM_INLINE Probe(const Capsule<T>& capsule, Groups wanted)
        : start(capsule.a), travel(capsule.b - capsule.a),
          // The margin covers the rounding of the tests along a long capsule.
          radius(lesser(capsule.radius + mul(taxicab(travel) + capsule.radius, 8 * Limits<T>::epsilon),
                        Limits<T>::huge / 4)),
          box(Capsule<T>{capsule.a, capsule.b, radius}.box()), groups(wanted) {}

    /// True if the box is a poor bound for it.
    [[nodiscard]] CAROM_INLINE bool slanted() const {
        return lesser(magnitude(travel.x), magnitude(travel.y)) > mul(T(4), radius);
    }
};

} // namespace carom::detail::inline CAROM_ABI
