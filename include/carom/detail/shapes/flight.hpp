// Free flight under a steady pull, damping and table friction, for one body or for eight. The pull is the acceleration
// from gravity and forces, and the equation of motion is dv/dt = pull - damping * v - deceleration * v / |v|.
//
// Every path is a parabola, so that one impact test serves all. With damping it is the parabola that starts at the true
// velocity and ends at the true place, and the true velocity is recovered from it by a gain on the acceleration.
#pragma once

#include <carom/detail/shapes/decay.hpp>
#include <carom/detail/shapes/trajectory.hpp>

namespace carom::detail::inline CAROM_ABI {

/// How the parabola of one time span stands to the net acceleration at its start.
template <class Number> struct DampingFit {
    Number curve; // the parabola's acceleration, over the net acceleration
    Number jump;  // heavy damping would make it overshoot, so this share of net * span is taken at once
    Number gain;  // the true change of velocity over the parabola's, at the end
};

/// With n for the net acceleration at the start, the true motion gains n span mean in velocity and n span^2 second in
/// place (see Decay). A parabola gains a span^2 / 2 in place, so a = 2 second n. Once mean is under a half, that
/// parabola would turn round within the span. The fit then takes a jump first, and chooses a so that the parabola's
/// velocity ends at the terminal one.
template <Scalar T, class Number>
CAROM_INLINE DampingFit<Number> fit_damping(const Number& damping, const Number& span) {
    const Number x = mul(damping, span);
    const Decay<Number> decayed = decay<T>(x);
    DampingFit<Number> fit{mul(decayed.second, T(2)), T(0), T(0)};
    fit.gain = decayed.mean / fit.curve;
    const auto heavy = decayed.mean < T(0.5);
    if (any(heavy)) [[unlikely]] {
        const Number divisor = greater(x, T(1));
        fit.jump = select(heavy, (Number(T(1)) - mul(decayed.mean, T(2))) / divisor, fit.jump);
        fit.curve = select(heavy, mul(decayed.mean, T(2)) / divisor, fit.curve);
        fit.gain = select(heavy, Number(T(1)) - decayed.left / mul(decayed.mean, T(2)), fit.gain);
    }
    return fit;
}

/// Sets the start velocity and the acceleration of the parabola for the next `span` seconds. `fit` is that of the
/// damping and the span.
template <Scalar T, class Vector, class Number>
CAROM_INLINE void plan_flight(Vector& velocity, Vector& acceleration, const Vector& pull, const Number& damping,
                              const Number& deceleration, const Number& span, const DampingFit<Number>& fit) {
    const Vector zero = Vec2<T>{};
    const auto moving = length_squared(velocity) > Limits<T>::tiny;
    velocity = select(moving, velocity, zero);
    Vector net = pull - velocity * damping;
    const bool braked = any(deceleration > T(0));
    if (braked) {
        // Table friction opposes the motion, or at rest as much of the pull as it can.
        const Vector opposed = select(moving, velocity, pull);
        const Number size = greater(length(opposed), Limits<T>::tiny);
        net = net - opposed * select(moving, deceleration / size, lesser(deceleration / size, T(1)));
    }
    const Vector jumped = velocity + net * mul(fit.jump, span);
    acceleration = net * fit.curve;
    if (!braked) {
        velocity = jumped;
        return;
    }
    const auto overbraked = mul(dot(jumped, velocity), deceleration) < T(0);
    velocity = select(overbraked, zero, jumped);
    acceleration = select(overbraked, zero, acceleration);
}

/// The same for one body.
template <Scalar T>
CAROM_INLINE void plan_flight(Vec2<T>& velocity, Vec2<T>& acceleration, Vec2<T> pull, T damping, T deceleration,
                              T span) {
    plan_flight<T>(velocity, acceleration, pull, damping, deceleration, span, fit_damping<T>(damping, span));
}

/// The true velocity `elapsed` seconds into a flight that was planned for `span` seconds.
template <Scalar T> CAROM_INLINE Vec2<T> true_velocity(const Trajectory<T>& trajectory, T damping, T elapsed, T span) {
    if (damping == 0 || elapsed == 0) return trajectory.velocity_at(elapsed);
    const DampingFit<T> fit = fit_damping<T>(damping, span);
    const T start_gain = lesser(1 / fit.curve, tuning::most_start_gain<T>);
    return trajectory.velocity_at(mul(elapsed, start_gain + mul(fit.gain - start_gain, elapsed / span)));
}

/// When table friction has used up the speed, or `huge`. The parabola is wrong from there on.
template <Scalar T> CAROM_INLINE T time_to_stop(const Trajectory<T>& trajectory, T deceleration) {
    const T braking = -dot(trajectory.acceleration, trajectory.velocity);
    return deceleration > 0 && braking > 0 ? length_squared(trajectory.velocity) / braking : Limits<T>::huge;
}

/// The velocity at that time: none, unless a pull that is stronger than the friction has carried it sideways. `segment`
/// counts the parabolas that the body has finished in this slice.
template <Scalar T>
Vec2<T> velocity_after_stop(const Trajectory<T>& trajectory, Vec2<T> pull, T deceleration, T delay, u32 segment) {
    if (segment > tuning::most_sideways_stops || length_squared(pull) <= square(deceleration)) return {};
    const Vec2<T> sideways = perp(normalized(trajectory.velocity));
    return sideways * dot(sideways, trajectory.velocity_at(delay));
}

} // namespace carom::detail::inline CAROM_ABI
