// For how long nothing can touch in a small world, by a bound on every pair of its bodies, listed or not.
//
// Two convex shapes lie on the two sides of a plane, across which they have a gap and a closing speed c. If their
// accelerations are at most A in all, they cannot touch before gap = c t + A t^2 / 2. The code takes the largest
//
//     1 / t = (c + sqrt(c^2 + 2 A gap)) / (2 gap).
#pragma once

#include <carom/detail/step/narrow/lane_geometry.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class ClearTime {
public:
    /// The world must have at most `flat_grid_size` slots, no forces and no arcs, and its walls must stand still.
    CAROM_INLINE explicit ClearTime(const State<T>& state) : state_(state), slots_(state.sims.size()) {
        for (u32 group = 0; group < state.sims.groups(); ++group) load(group);
    }

    /// Seconds, up to `longest_coast`. It gives up, and returns 0, once it finds that they are under `least`.
    [[nodiscard]] CAROM_INLINE T seconds(T least) {
        const auto is_too_soon = [&] { return any(rate_ * least > T(1)); };
        for (const Collider<T>& collider : state_.geometry.colliders.records)
            for (u32 first = 0; first < slots_ && collider.is(collider_active); first += width)
                bound_wall(collider.wall.capsule, first);
        // Round a ring of the slots, every pair is at most half of them apart.
        for (u32 apart = 1; apart <= slots_ / 2 && !is_too_soon(); ++apart)
            for (u32 first = 0; first < slots_; first += width) bound_pairs(first, first + apart);
        return is_too_soon() ? 0 : 1 / largest_lane(rate_);
    }

    /// No sim goes faster than this, in that time.
    [[nodiscard]] CAROM_INLINE T top_speed() const { return largest_lane(top_speed_); }

private:
    // A number for each slot, and then for each again.
    struct Column {
        T values[2 * tuning::flat_grid_size];

        CAROM_INLINE Wide<T> operator[](u32 first) const { return Wide<T>::load(values + first); }
    };

    CAROM_INLINE void load(u32 group) {
        const BodySims<T>& sims = state_.sims;
        const SimLanes<T> lanes(sims, group);
        const ShapeLanes<T> shape = lanes.shape();
        const MotionLanes<T> motion = lanes.motion();
        const Wide<T> speed = length(motion.velocity);
        Wide<T> acceleration = taxicab(state_.settings.gravity);
        if (state_.features.damped > 0) {
            // The net of pull and damping only fades, but table friction may turn round, and so counts twice.
            const FlightLanes<T> flight = TraitLanes<T>(state_.traits, sims, group).flight();
            acceleration = acceleration * magnitude(flight.gravity_scale) + flight.linear_damping * speed +
                           keep(speed + acceleration > T(0), flight.deceleration * T(2));
            // Nor may table friction stop a sim, which is an event.
            const LaneMask<T> may_stop = motion.dynamic() & (flight.deceleration > T(0)) & (speed > T(0));
            rate_ = greater(rate_, keep(may_stop, acceleration / greater(speed, Limits<T>::tiny)));
        }
        acceleration = keep(motion.dynamic(), acceleration);
        const Wide<T> top_speed = speed + acceleration * tuning::longest_coast<T>;
        const Wide<T> extent = taxicab(shape.position) + top_speed * tuning::longest_coast<T>;
        top_speed_ = greater(top_speed_, top_speed);
        rate_ = select((extent + top_speed < half(Limits<T>::range)) & (magnitude(motion.spin) <= Limits<T>::range),
                       rate_, Limits<T>::huge);

        u32 asleep = 0;
        for (u32 lane = 0; sims.asleep > 0 && lane < width; ++lane)
            asleep |= u32{sims[group * width + lane].is(sim_asleep)} << lane;
        const auto put = [&](Column& column, const Wide<T>& eight) CAROM_INLINE_LAMBDA {
            eight.store(column.values + group * width);
            eight.store(column.values + group * width + slots_);
        };
        put(x_, shape.position.x), put(y_, shape.position.y);
        put(velocity_x_, motion.velocity.x), put(velocity_y_, motion.velocity.y);
        put(acceleration_, acceleration);
        // Each slice rounds a position once.
        put(reach_, shape.radius * (1 + twice(tuning::reach_margin<T>)) +
                        extent * mul(Limits<T>::epsilon, static_cast<T>(tuning::most_coast_slices)));
        put(liveliness_, select(LaneMask<T>::from_bits(sims.awake_lanes[group]), T(1),
                                select(LaneMask<T>::from_bits(asleep), T(0), T(-1))));
    }

    [[nodiscard]] CAROM_INLINE WideVec<T> position(u32 first) const { return {x_[first], y_[first]}; }
    [[nodiscard]] CAROM_INLINE WideVec<T> velocity(u32 first) const { return {velocity_x_[first], velocity_y_[first]}; }

    // `offset` leads from the circles to the other shapes, and `velocity` is theirs as those see them.
    CAROM_INLINE void bound(const Wide<T>& liveliness, const WideVec<T>& offset, const WideVec<T>& velocity,
                            const Wide<T>& reach, const Wide<T>& acceleration) {
        const Wide<T> distance = length(offset);
        const Wide<T> gap = distance - reach;
        // Above and below are both multiplied by the distance, which spares a division.
        const Wide<T> closing = dot(velocity, offset);
        const Wide<T> below = greater((gap + gap) * distance, Limits<T>::tiny);
        const Wide<T> above = closing + root(square(closing) + acceleration * below * distance);
        rate_ = greater(rate_, keep(liveliness > T(0), select(gap > T(0), above / below, Limits<T>::huge)));
    }

    CAROM_INLINE void bound_wall(const SweptCapsule<T>& wall, u32 first) {
        const WideVec<T> offset = position(first) - wall.origin;
        const Wide<T> along = clamp(dot(offset, wall.direction), wall.low, wall.high);
        const T rounding = mul(tuning::rounding_error<T>, taxicab(wall.origin));
        bound(liveliness_[first], WideVec<T>(wall.direction) * along - offset, velocity(first),
              reach_[first] + (wall.radius + rounding), acceleration_[first]);
    }

    CAROM_INLINE void bound_pairs(u32 a, u32 b) {
        bound(liveliness_[a] + liveliness_[b], position(b) - position(a), velocity(a) - velocity(b),
              reach_[a] + reach_[b], acceleration_[a] + acceleration_[b]);
    }

    const State<T>& state_;
    u32 slots_;
    Wide<T> rate_ = 1 / tuning::longest_coast<T>; // the largest 1 / t so far, in each lane
    Wide<T> top_speed_ = T(0);
    Column x_, y_, velocity_x_, velocity_y_;
    Column reach_;        // its radius, and the margin within which the step must look at it
    Column acceleration_; // at most
    Column liveliness_;   // 1 if awake, 0 if asleep and -1 if vacant, so a pair counts if its sum is above 0
};

} // namespace carom::detail::inline CAROM_ABI
