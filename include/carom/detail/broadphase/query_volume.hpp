// The region that a search of the broadphase covers.
#pragma once

#include <carom/detail/shapes/bounds.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Categories, with those of solids in the low half and those of sensors in the high half. Whole branches of a tree are
/// skipped by them, so a clump of bodies that ignore each other costs nothing.
using FilterBits = u64;

CAROM_INLINE FilterBits solid_bits(u32 categories) { return categories; }
CAROM_INLINE FilterBits sensor_bits(u32 categories) { return FilterBits{categories} << 32U; }
CAROM_INLINE FilterBits solid_and_sensor_bits(u32 categories) {
    return solid_bits(categories) | sensor_bits(categories);
}

/// A search finds everything in `filter_bits` whose bounds meet the capsule. It may find more.
template <Scalar T> struct QueryVolume {
    Vec2<T> start, travel;
    T radius;
    Box<T> box;
    FilterBits filter_bits;

    CAROM_INLINE QueryVolume(const Capsule<T>& capsule, FilterBits wanted)
        : start(capsule.a), travel(capsule.b - capsule.a),
          // The margin covers the rounding of the tests along a long capsule.
          radius(lesser(capsule.radius + mul(taxicab(travel) + capsule.radius, 2 * tuning::rounding_error<T>),
                        Limits<T>::huge / 4)),
          box(Capsule<T>{capsule.a, capsule.b, radius}.box()), filter_bits(wanted) {}

    /// True if the box is a poor bound for it.
    [[nodiscard]] CAROM_INLINE bool slanted() const {
        return lesser(magnitude(travel.x), magnitude(travel.y)) > mul(tuning::slanted_travel<T>, radius);
    }
};

} // namespace carom::detail::inline CAROM_ABI
