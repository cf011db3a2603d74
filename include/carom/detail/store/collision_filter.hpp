// Which bodies collide with or sense which others.
#pragma once

#include <carom/detail/broadphase/query_volume.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The fields of a body that decide whether and how it meets another. A change to any of them ends its overlaps.
struct CollisionFilter {
    u32 category = 0, mask = 0, sense_mask = 0, group = 0;
    bool sensor = false;
    bool massless = false;
    bool projectile = false;
    bool fixed_rotation = false;

    [[nodiscard]] CAROM_INLINE FilterBits bits() const { return sensor ? sensor_bits(category) : solid_bits(category); }
    /// The categories that it senses.
    [[nodiscard]] CAROM_INLINE u32 sensed() const { return sensor ? mask : sense_mask; }
    /// The categories that it may touch.
    [[nodiscard]] CAROM_INLINE u32 struck() const { return sensor ? 0 : mask & ~sense_mask; }

    friend bool operator==(const CollisionFilter&, const CollisionFilter&) = default;
};

CAROM_INLINE bool accept_each_other(const CollisionFilter& a, const CollisionFilter& b) {
    return (a.category & b.mask) != 0 && (b.category & a.mask) != 0 && (a.group == 0 || a.group != b.group);
}
CAROM_INLINE bool senses(const CollisionFilter& sensor, const CollisionFilter& other) {
    return (sensor.sensor || (sensor.sense_mask & other.category) != 0) && accept_each_other(sensor, other);
}
CAROM_INLINE bool collides(const CollisionFilter& a, const CollisionFilter& b) {
    const bool sensing = a.sensor || b.sensor || ((a.sense_mask & b.category) | (b.sense_mask & a.category)) != 0;
    return !sensing && accept_each_other(a, b) && !(a.massless && b.massless);
}

} // namespace carom::detail::inline CAROM_ABI
