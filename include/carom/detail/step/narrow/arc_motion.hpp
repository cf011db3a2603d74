// How a sim moves along an arc that it is beside. The solver and the impacts both go by this to tell who rides.
#pragma once

#include <carom/detail/shapes/ride.hpp>
#include <carom/detail/step/motion/plan.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> struct ArcMotion {
    RidePoint point;
    double side; // 1 inside, and -1 outside
    Vec2<T> pull{};
    T running_radius; // the distance from the centre at which the sim just touches
    T radial_speed;   // outward
    T angle;          // that it goes round in a slice, either way
    T centrifugal;    // v^2 / d
    bool is_fast;     // too fast for the solver to carry it round

    /// `arc` is the wall as it stands when the sim has this position and true velocity.
    CAROM_NOINLINE ArcMotion(const State<T>& state, u32 slot, const Wall<T>& arc, Vec2<T> position, Vec2<T> velocity,
                             T dt) {
        const BodySim<T>& sim = state.sims[slot];
        const Vec2<double> offset = precise(position) - precise(arc.capsule.origin);
        const Vec2<double> relative = precise(velocity) - precise(arc.capsule.velocity);
        const double distance = greater(length(offset), precise(Limits<T>::least_radius));
        const Vec2<double> outward = offset / distance;
        point = {outward, distance, cross(outward, relative), precise(mul(sim.spin, sim.radius))};
        side = distance <= precise(arc.bend.radius) ? 1 : -1;
        pull = free_pull(state, sim, flight_traits(state, slot));
        running_radius = arc.bend.radius - mul(static_cast<T>(side), arc.capsule.radius + sim.radius);
        radial_speed = static_cast<T>(dot(outward, relative));
        angle = mul(static_cast<T>(magnitude(point.speed) / distance), dt);
        centrifugal = static_cast<T>(square(point.speed) / distance);
        is_fast = angle > tuning::longest_leg<T> ||
                  mul(centrifugal, square(dt)) > mul(tuning::fast_ride_depth<T>, sim.radius);
    }

    [[nodiscard]] bool glides() const { return angle > tuning::least_ride_angle<T>; }

    /// True if it would ride, were it lying on the arc.
    [[nodiscard]] bool may_ride() const { return glides() && running_radius > 0 && forces().press(point) > 0; }

    /// Those of a ride with no friction.
    [[nodiscard]] RideForces forces() const { return {.side = side, .pull = precise(pull)}; }
};

} // namespace carom::detail::inline CAROM_ABI
