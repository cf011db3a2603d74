// The laws of motion hold in any unit of length or time, and whichever way is up. A View is one such choice: it turns
// a scene written in plain doubles into the numbers that a world is given, and the world's answers back.
#pragma once

#include <carom/carom.hpp>

#include <cmath>

namespace test {

using Vec = carom::Vec2<double>;
using Circle = carom::CircleBody<double>;
using Line = carom::LineBody<double>;

inline Vec heading(double angle) { return {std::cos(angle), std::sin(angle)}; }

// The product of two vectors as complex numbers: `v` turned by the angle of `by`, and stretched by its length.
inline Vec turned(Vec v, Vec by) { return {v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x}; }

class View {
public:
    View(double scale, double pace, double turn) : scale_(scale), pace_(pace), turn_(turn), axis_(heading(turn)) {}

    [[nodiscard]] View inverse() const { return {1 / scale_, 1 / pace_, -turn_}; }

    template <class T, class From> T time(From seconds) const { return times<T>(seconds, 1 / pace_); }
    template <class T, class From> T rate(From per_second) const { return times<T>(per_second, pace_); }
    template <class T, class From> T length(From value) const { return times<T>(value, scale_); }
    template <class T, class From> T speed(From value) const { return times<T>(value, scale_ * pace_); }

    template <class T, class V> carom::Vec2<T> direction(V v) const { return turn<T>(v, 1); }
    template <class T, class V> carom::Vec2<T> point(V v) const { return turn<T>(v, scale_); }
    template <class T, class V> carom::Vec2<T> velocity(V v) const { return turn<T>(v, scale_ * pace_); }
    template <class T, class V> carom::Vec2<T> acceleration(V v) const { return turn<T>(v, scale_ * pace_ * pace_); }

    template <class T, class From> carom::CircleBody<T> body(const carom::CircleBody<From>& from) const {
        auto to = shared_fields<T, carom::CircleBody<T>>(from);
        to.mass = static_cast<T>(from.mass);
        to.inertia_factor = static_cast<T>(from.inertia_factor);
        to.rolling_resistance = static_cast<T>(from.rolling_resistance);
        to.gravity_scale = static_cast<T>(from.gravity_scale);
        to.linear_damping = rate<T>(from.linear_damping);
        to.angular_damping = rate<T>(from.angular_damping);
        to.deceleration = times<T>(from.deceleration, scale_ * pace_ * pace_);
        to.fixed_rotation = from.fixed_rotation;
        to.remove_on_hit = from.remove_on_hit;
        to.sense_mask = from.sense_mask;
        to.angular_deceleration = times<T>(from.angular_deceleration, pace_ * pace_);
        return to;
    }

    template <class T, class From> carom::LineBody<T> body(const carom::LineBody<From>& from) const {
        auto to = shared_fields<T, carom::LineBody<T>>(from);
        to.a = point<T>(from.a);
        to.b = point<T>(from.b);
        to.surface_speed = speed<T>(from.surface_speed);
        to.infinite = from.infinite;
        to.one_way = from.one_way;
        return to;
    }

private:
    template <class T, class From> static T times(From value, double factor) {
        return static_cast<T>(static_cast<double>(value) * factor);
    }

    template <class T, class V> carom::Vec2<T> turn(V v, double factor) const {
        const Vec result = turned({static_cast<double>(v.x), static_cast<double>(v.y)}, axis_);
        return {times<T>(result.x, factor), times<T>(result.y, factor)};
    }

    template <class T, class To, class From> To shared_fields(const From& from) const {
        To to;
        to.position = point<T>(from.position);
        to.radius = length<T>(from.radius);
        to.angle = static_cast<T>(from.angle);
        to.velocity = velocity<T>(from.velocity);
        to.angular_velocity = rate<T>(from.angular_velocity);
        to.restitution = static_cast<T>(from.restitution);
        to.friction = static_cast<T>(from.friction);
        to.sensor = from.sensor;
        to.active = from.active;
        to.category = from.category;
        to.mask = from.mask;
        to.tag = from.tag;
        return to;
    }

    double scale_; // world lengths to one of the scene's
    double pace_;  // how many times faster the world runs
    double turn_;
    Vec axis_;
};

} // namespace test
