// How a hinge turns in one substep, with no world.
//
// With I for its inertia, w0 and w for its spin before and after a substep of h seconds, and `left` and `mean` for its
// damping as in Decay, the new spin solves
//
//     I (w - left w0) / mean = h (spring + gravity + applied torque) + motor + stop + contacts(w).
//
// The impulse of the contacts can only fall as w rises, so there is one answer. The motor is whatever gives its speed,
// within +-h max_torque, and a stop is whatever keeps the angle from passing it.
//
// It is in double in any world, so that a spring keeps its energy.
#pragma once

#include <carom/detail/math/precise.hpp>
#include <carom/detail/math/rotation.hpp>
#include <carom/detail/shapes/decay.hpp>
#include <carom/detail/tuning.hpp>

#include <concepts>

namespace carom::detail::inline CAROM_ABI {

struct HingeMotion {
    double turn = 0; // radians from the angle of its HingeDrive
    double spin = 0;
};

/// The impulse of the contacts on a hinge at some spin.
struct HingeImpulse {
    double impulse = 0;
    double inertia = 0; // how fast that falls as the spin rises
    double size = 0;    // the sum of the sizes of its terms
};

/// All that turns a hinge but its contacts. Angles are turns from where it is now.
struct HingeDrive {
    static constexpr double no_limit = Limits<double>::huge;

    double inertia = 1, damping = 0;
    double least_turn = -no_limit, most_turn = no_limit; // to its stops
    double stiffness = 0, rest_turn = 0;
    double torque = 0;                   // that is applied
    Vec2<double> imbalance{}, gravity{}; // in the world
    double max_torque = 0, motor_speed = 0;
    bool holds = false; // rotate_to has given it a goal, and `motor_speed` is the top speed
    double goal_turn = 0;
    /// The solver's substeps move at their final speed, which is the leapfrog method if they start half a substep of
    /// turning ahead. A spring that did not see this lead would gain energy.
    double lead = 0;

    /// Of the spring, gravity and the applied torque.
    [[nodiscard]] double torque_at(double turn) const {
        const double weight = imbalance != Vec2<double>{} ? cross(rotate(imbalance, rotation(turn)), gravity) : 0;
        return mul(stiffness, rest_turn - turn) + weight + torque;
    }

    /// The speed that the motor wants in the next `h` seconds. On its way to a goal it keeps to the speed from which it
    /// can brake in time, v^2 + v a h = 2 a distance, and never asks to pass the goal.
    [[nodiscard]] double wanted_speed(double turn, double h) const {
        if (!holds) return motor_speed;
        const double distance = magnitude(goal_turn - turn);
        const double braking = mul(tuning::servo_braking<double>, max_torque / inertia);
        const double step = half(mul(braking, h));
        const double speed =
            lesser(lesser(root(square(step) + twice(mul(braking, distance))) - step, distance / h), motor_speed);
        return goal_turn < turn ? -speed : speed;
    }

    /// True if a motion has come to a stop since it began, or will within `h` seconds.
    [[nodiscard]] bool arrives_at_stop(const HingeMotion& motion, double h) const {
        const double turn = mul(motion.turn + mul(motion.spin, h), 1 + tuning::stop_shortfall<double>);
        return (most_turn > 0 && turn >= most_turn) || (least_turn < 0 && turn <= least_turn);
    }

    /// One substep with no contacts, by the midpoint rule, which keeps the energy of a spring of any stiffness.
    [[nodiscard]] CAROM_NOINLINE HingeMotion fly(const HingeMotion& from, double h) const {
        const double middle = from.turn + half(mul(from.spin, h));
        // The spring acts at turn + h (w0 + w) / 4, which is `middle` + h (w - w0) / 4.
        const double spring = mul(stiffness, square(h), 0.25);
        const double spin =
            solve(from, middle, h, spring, mul(spring, from.spin), [](double) { return HingeImpulse{}; });
        return {middle + half(mul(spin, h)), spin};
    }

    /// One substep in the solver, which like a sim's moves at its final speed. `contacts` is last called with that.
    /// A spring that is too stiff for the substep acts nearer to the end of it, which is stable.
    template <std::invocable<double> Contacts>
    [[nodiscard]] HingeMotion bear(const HingeMotion& from, double h, const Contacts& contacts) const {
        const double spring = greater(mul(stiffness, square(h)) - inertia, 0);
        const double spin = solve(from, from.turn, h, spring, 0, contacts);
        return {from.turn + mul(spin, h), spin};
    }

private:
    // The torques are taken at the turn `at`, and the spring adds the impulse `spring_offset` - `spring` w.
    template <class Contacts>
    [[nodiscard]] double solve(const HingeMotion& from, double at, double h, double spring, double spring_offset,
                               const Contacts& contacts) const {
        const Decay<double> decayed = damping > 0 ? decay<double>(mul(damping, h)) : Decay<double>{1, 1, 0.5};
        const double slope = inertia / decayed.mean + spring;
        const double known =
            mul(inertia / decayed.mean, decayed.left, from.spin) + mul(h, torque_at(at + lead)) + spring_offset;
        const double lowest = lesser((least_turn - at) / h, 0);
        const double highest = greater((most_turn - at) / h, 0);
        if (max_torque == 0) return balance(slope, known, {lowest, highest, from.spin}, contacts);

        const double wanted = clamp(wanted_speed(at, h), lowest, highest);
        const double needed = mul(slope, wanted) - known - contacts(wanted).impulse;
        const double most = mul(max_torque, h);
        if (magnitude(needed) <= most) return wanted;
        if (needed > 0) return balance(slope, known + most, {lowest, wanted, from.spin}, contacts);
        return balance(slope, known - most, {wanted, highest, from.spin}, contacts);
    }

    struct Search {
        double low, high, first;
    };

    // The spin in a range at which slope w - known - contacts(w) is nearest to 0. That is piecewise linear, so Newton's
    // method ends as soon as it is on the right piece. A step that leaves the bracket is replaced by halving it.
    template <class Contacts>
    [[nodiscard]] static double balance(double slope, double known, Search range, const Contacts& contacts) {
        double below = -no_limit; // spins that are known to be too low and too high
        double above = no_limit;
        double spin = clamp(range.first, range.low, range.high);
        for (int pass = 1;; ++pass) {
            const HingeImpulse load = contacts(spin);
            const double excess = mul(slope, spin) - known - load.impulse;
            const double tolerance = mul(tuning::hinge_imbalance<double>, magnitude(known) + load.size);
            if (!(magnitude(excess) > tolerance) || pass == tuning::most_hinge_passes) return spin;
            (excess > 0 ? above : below) = spin;
            double next = clamp(spin - excess / (slope + load.inertia), range.low, range.high);
            if (next == spin) return spin;
            if (next <= below || next >= above) next = half(below + above);
            spin = next;
        }
    }
};

} // namespace carom::detail::inline CAROM_ABI
