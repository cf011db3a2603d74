// A circle that rides an arc: it slides or rolls along the face, for as long as the face presses on it.
//
// With d for its distance from the centre, v for its speed from +x toward +y, u for its rim speed, k for its inverse
// inertia factor, and s = 1 inside and -1 outside, the face presses with the acceleration
//
//     N = s (v^2 / d + pull . outward).
//
// A span of t seconds is taken by the midpoint rule, so that the change of speed is just the work of the pull:
//
//     angle = (v0 + v1) t / (2 d);
//     v1 = v0 + t pull . tangent(angle / 2) sinc(angle / 2);
//     j = clamp((v1 + s u - surface speed) / (1 + k), +-friction N t);   v1 -= j;   u -= s k j.
//
// It is in double in any world, since a fast ride takes hundreds of spans in a slice.
#pragma once

#include <carom/detail/math/precise.hpp>
#include <carom/detail/math/rotation.hpp>
#include <carom/detail/shapes/decay.hpp>
#include <carom/detail/tuning.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Where a rider is and how it moves, as seen from the arc's centre.
struct RidePoint {
    Vec2<double> outward{}; // of length 1
    double distance = 0, speed = 0, rim_speed = 0;

    [[nodiscard]] Vec2<double> offset() const { return outward * distance; }
    [[nodiscard]] Vec2<double> velocity() const { return perp(outward) * speed; }
};

/// What stays the same throughout a ride.
struct RideForces {
    double side = 1; // s
    Vec2<double> pull{};
    double push = 0;                    // the acceleration along the arc that other contacts give
    double drift = 0, radial_drift = 0; // speeds along and across it that undo overlap, and are no true velocity
    double friction = 0, inverse_inertia_factor = 0, surface_speed = 0;
    double damping = 0, deceleration = 0, rolling_resistance = 0, rim_deceleration = 0;

    /// N.
    [[nodiscard]] double press(const RidePoint& at) const {
        return mul(side, square(at.speed) / at.distance + dot(pull, at.outward));
    }

    [[nodiscard]] CAROM_NOINLINE RidePoint after(const RidePoint& start, double time) const {
        const Decay<double> decayed = damping > 0 ? decay<double>(mul(damping, time)) : Decay<double>{1, 1, 0.5};
        RidePoint end = start;
        RidePoint middle = start;
        end.distance += mul(radial_drift, time);
        middle.distance = half(start.distance + end.distance);
        for (int round = 0;; ++round) {
            const double half_angle = half(mul(middle.speed + drift, time)) / middle.distance;
            const Vec2<double> half_turn = rotation(half_angle);
            middle.outward = rotate(start.outward, half_turn);
            const double sinc = half_angle != 0 ? half_turn.y / half_angle : 1;
            const double gain = mul(mul(cross(middle.outward, pull), sinc) + push, time, decayed.mean);
            end.speed = toward_zero(mul(start.speed, decayed.left) + gain, mul(deceleration, time, decayed.mean));

            const double pressed = mul(greater(press(middle), 0), time);
            const double braked =
                mul(rolling_resistance, inverse_inertia_factor, pressed) + mul(rim_deceleration, time);
            end.rim_speed = toward_zero(start.rim_speed, braked);
            const double slip = end.speed + mul(side, end.rim_speed) - surface_speed;
            const double grip =
                clamp(slip / (1 + inverse_inertia_factor), -mul(friction, pressed), mul(friction, pressed));
            end.speed -= grip;
            end.rim_speed -= mul(side, inverse_inertia_factor, grip);

            const double mean_speed = half(start.speed + end.speed);
            if (mean_speed == middle.speed || round + 1 == tuning::leg_rounds) {
                end.outward = rotate(middle.outward, half_turn);
                return end;
            }
            middle.speed = mean_speed;
        }
    }
};

} // namespace carom::detail::inline CAROM_ABI
