// Eight colliders at once, read as store/sim_lanes.hpp reads sims. This file alone knows which field is where.
#pragma once

#include <carom/detail/store/geometry.hpp>
#include <carom/detail/store/pair_list.hpp>

#include <cstddef>

namespace carom::detail::inline CAROM_ABI {

/// The fields of eight SweptCapsules.
template <Scalar T> struct CapsuleLanes {
    WideVec<T> origin, direction;
    Wide<T> low, high, radius, spin;
    WideVec<T> velocity, pivot;
};

template <Scalar T> struct MaterialLanes { Wide<T> restitution, friction, surface_speed; };

/// The fields of the eight Colliders on side b of a batch of wall pairs.
template <Scalar T> class ColliderLanes {
public:
    CAROM_INLINE ColliderLanes(const Geometry<T>& geometry, const Side& side)
        : at_(&geometry.colliders.records.data()->wall.capsule.origin.x, sizeof(Collider<T>) / 2, side.doubled) {}

    /// Eight in a row.
    CAROM_INLINE explicit ColliderLanes(const Collider<T>* eight)
        : at_(&eight->wall.capsule.origin.x, sizeof(Collider<T>)) {}

    [[nodiscard]] CAROM_INLINE CapsuleLanes<T> capsule() const {
        const auto [origin_x, origin_y, direction_x, direction_y] = at_.load(axis_record);
        const auto [low, high, radius, spin] = at_.load(extent_record);
        const auto [velocity_x, velocity_y, pivot_x, pivot_y] = at_.load(motion_record);
        return {{origin_x, origin_y},     {direction_x, direction_y}, low, high, radius, spin,
                {velocity_x, velocity_y}, {pivot_x, pivot_y}};
    }
    [[nodiscard]] CAROM_INLINE MaterialLanes<T> material() const {
        const auto [restitution, friction, surface_speed, flag_bits] = at_.load(material_record);
        return {restitution, friction, surface_speed};
    }

private:
    using Shape = SweptCapsule<T>;
    enum Record : u32 { axis_record, extent_record, motion_record, material_record };

    static constexpr std::size_t first = offsetof(Collider<T>, wall) + offsetof(Wall<T>, capsule);
    static_assert(offsetof(Shape, origin) == place_in_record<T>(axis_record, 0) &&
                  offsetof(Shape, direction) == place_in_record<T>(axis_record, 2));
    static_assert(offsetof(Shape, low) == place_in_record<T>(extent_record, 0) &&
                  offsetof(Shape, high) == place_in_record<T>(extent_record, 1) &&
                  offsetof(Shape, radius) == place_in_record<T>(extent_record, 2) &&
                  offsetof(Shape, spin) == place_in_record<T>(extent_record, 3));
    static_assert(offsetof(Shape, velocity) == place_in_record<T>(motion_record, 0) &&
                  offsetof(Shape, pivot) == place_in_record<T>(motion_record, 2));
    static_assert(offsetof(Collider<T>, restitution) == first + place_in_record<T>(material_record, 0) &&
                  offsetof(Collider<T>, friction) == first + place_in_record<T>(material_record, 1) &&
                  offsetof(Collider<T>, surface_speed) == first + place_in_record<T>(material_record, 2) &&
                  sizeof(Collider<T>) >= first + place_in_record<T>(material_record, 4));

    Gather<T> at_;
};

} // namespace carom::detail::inline CAROM_ABI
