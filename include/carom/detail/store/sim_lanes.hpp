// Eight sims at once, with each field filling the lanes. A struct is read as records of four numbers, which one load a
// lane and a transpose turn into four fields. This file alone knows which field is where.
#pragma once

#include <carom/detail/store/body_sims.hpp>
#include <carom/detail/store/pair_list.hpp>

#include <cstddef>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> struct ShapeLanes {
    WideVec<T> position;
    Wide<T> radius, friction;
};

template <Scalar T> struct MotionLanes {
    WideVec<T> velocity;
    Wide<T> spin, inverse_mass;

    /// The sims that have mass and are awake.
    [[nodiscard]] CAROM_INLINE LaneMask<T> dynamic() const { return inverse_mass > T(0); }
};

template <Scalar T> struct ContactLanes { Wide<T> restitution, contact_dv, external_dv; };

template <Scalar T> struct SegmentLanes {
    WideVec<T> acceleration;
    Wide<T> clock;
};

/// The fields of eight BodySims.
template <Scalar T> class SimLanes {
public:
    /// The slots of one group.
    CAROM_INLINE SimLanes(const BodySims<T>& sims, u32 group) : at_(&sims[group * width].position.x, sizeof(Sim)) {}
    /// One side of a batch.
    CAROM_INLINE SimLanes(const BodySims<T>& sims, const Side& side) : at_(side.gather<T>(sims.by_slot.data())) {}
    /// Any eight slots.
    CAROM_INLINE SimLanes(const BodySims<T>& sims, const u32* eight_slots)
        : at_(&sims[0].position.x, sizeof(Sim), eight_slots) {}

    [[nodiscard]] CAROM_INLINE ShapeLanes<T> shape() const {
        const auto [x, y, radius, friction] = at_.load(shape_record);
        return {{x, y}, radius, friction};
    }
    [[nodiscard]] CAROM_INLINE MotionLanes<T> motion() const {
        const auto [x, y, spin, inverse_mass] = at_.load(motion_record);
        return {{x, y}, spin, inverse_mass};
    }
    [[nodiscard]] CAROM_INLINE ContactLanes<T> contact() const {
        const auto [restitution, contact_dv, external_dv, flag_bits] = at_.load(contact_record);
        return {restitution, contact_dv, external_dv};
    }
    [[nodiscard]] CAROM_INLINE SegmentLanes<T> segment() const {
        const auto [x, y, clock, segment_bits] = at_.load(segment_record);
        return {{x, y}, clock};
    }

    CAROM_INLINE void store(const ShapeLanes<T>& shape) const {
        at_.store({shape.position.x, shape.position.y, shape.radius, shape.friction}, shape_record);
    }
    CAROM_INLINE void store(const MotionLanes<T>& motion) const {
        at_.store({motion.velocity.x, motion.velocity.y, motion.spin, motion.inverse_mass}, motion_record);
    }

    /// Sets the acceleration, and sets `clock` and `segment` to 0. The integer can be stored as a number, since a zero
    /// of either has no bit set.
    CAROM_INLINE void start_first_segment(const WideVec<T>& acceleration) const {
        at_.store({acceleration.x, acceleration.y, T(0), T(0)}, segment_record);
    }

private:
    using Sim = BodySim<T>;
    enum Record : u32 { shape_record, motion_record, contact_record, segment_record };

    static_assert(offsetof(Sim, position) == place_in_record<T>(shape_record, 0) &&
                  offsetof(Sim, radius) == place_in_record<T>(shape_record, 2) &&
                  offsetof(Sim, friction) == place_in_record<T>(shape_record, 3));
    static_assert(offsetof(Sim, velocity) == place_in_record<T>(motion_record, 0) &&
                  offsetof(Sim, spin) == place_in_record<T>(motion_record, 2) &&
                  offsetof(Sim, inverse_mass) == place_in_record<T>(motion_record, 3));
    static_assert(offsetof(Sim, restitution) == place_in_record<T>(contact_record, 0) &&
                  offsetof(Sim, contact_dv) == place_in_record<T>(contact_record, 1) &&
                  offsetof(Sim, external_dv) == place_in_record<T>(contact_record, 2));
    static_assert(offsetof(Sim, acceleration) == place_in_record<T>(segment_record, 0) &&
                  offsetof(Sim, clock) == place_in_record<T>(segment_record, 2) &&
                  offsetof(Sim, segment) == place_in_record<T>(segment_record, 3));

    Gather<T> at_;
};

/// The lanes of a side whose sim or collider has any of these flags.
template <class Flagged> CAROM_INLINE u32 lanes_with_flags(const Flagged* array, const Side& side, u32 any_of) {
    u32 lanes = 0;
    CAROM_UNROLL
    for (u32 lane = 0; lane < width; ++lane) lanes |= u32{side.element(array, lane).is(any_of)} << lane;
    return lanes;
}

template <Scalar T> struct FlightLanes { Wide<T> gravity_scale, linear_damping, deceleration, angular_damping; };

/// The Traits of one group of sims.
template <Scalar T> class TraitLanes {
public:
    CAROM_INLINE TraitLanes(const Buffer<Traits<T>>& traits, const BodySims<T>& sims, u32 group)
        : at_(&traits[0].gravity_scale, sizeof(Traits<T>), &sims.bodies[group * width]) {}

    [[nodiscard]] CAROM_INLINE FlightLanes<T> flight() const {
        const auto [gravity_scale, linear_damping, deceleration, angular_damping] = at_.load(flight_record);
        return {gravity_scale, linear_damping, deceleration, angular_damping};
    }
    [[nodiscard]] CAROM_INLINE WideVec<T> force() const {
        const auto [x, y, inertia_factor, rolling_resistance] = at_.load(force_record);
        return {x, y};
    }

    /// It is in no record, so it is read one lane at a time.
    [[nodiscard]] CAROM_INLINE static Wide<T> angular_deceleration(const Buffer<Traits<T>>& traits,
                                                                   const BodySims<T>& sims, u32 group) {
        T each[width];
        for (u32 lane = 0; lane < width; ++lane)
            each[lane] = traits[sims.bodies[group * width + lane]].angular_deceleration;
        return Wide<T>::load(each);
    }

private:
    enum Record : u32 { flight_record, force_record };

    static_assert(offsetof(Traits<T>, gravity_scale) == place_in_record<T>(flight_record, 0) &&
                  offsetof(Traits<T>, linear_damping) == place_in_record<T>(flight_record, 1) &&
                  offsetof(Traits<T>, deceleration) == place_in_record<T>(flight_record, 2) &&
                  offsetof(Traits<T>, angular_damping) == place_in_record<T>(flight_record, 3));
    static_assert(offsetof(Traits<T>, force) == place_in_record<T>(force_record, 0) &&
                  sizeof(Traits<T>) >= place_in_record<T>(force_record, 4));

    Gather<T> at_;
};

} // namespace carom::detail::inline CAROM_ABI
