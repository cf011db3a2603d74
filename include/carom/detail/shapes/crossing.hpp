// Where a straight path enters and leaves a shape, in closed form.
#pragma once

#include <carom/detail/shapes/swept_capsule.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The part of the whole line start + t * travel that lies in a convex shape. Empty by default.
template <Scalar T> struct Crossing {
    T enter = Limits<T>::huge;
    T leave = -Limits<T>::huge;

    [[nodiscard]] bool empty() const { return !(enter <= leave); }
    static Crossing always() { return {-Limits<T>::huge, Limits<T>::huge}; }
    [[nodiscard]] Crossing within(const Crossing& other) const {
        return {greater(enter, other.enter), lesser(leave, other.leave)};
    }
    void include(const Crossing& other) {
        if (other.empty()) return;
        enter = lesser(enter, other.enter);
        leave = greater(leave, other.leave);
    }
};

template <Scalar T> CAROM_INLINE Crossing<T> cross_slab(T start, T travel, T low, T high) {
    if (travel == 0) return low <= start && start <= high ? Crossing<T>::always() : Crossing<T>{};
    const T first = (low - start) / travel;
    const T second = (high - start) / travel;
    return {lesser(first, second), greater(first, second)};
}

/// The disc is centred on zero. Working from the miss distance keeps a long path past a small disc accurate.
template <Scalar T> CAROM_INLINE Crossing<T> cross_disc(Vec2<T> start, Vec2<T> travel, T radius) {
    const T travel2 = length_squared(travel);
    if (travel2 < Limits<T>::tiny)
        return length_squared(start) <= square(radius) ? Crossing<T>::always() : Crossing<T>{};
    const T room = mul(travel2, square(radius)) - square(cross(start, travel));
    if (!(room >= 0)) return {};
    const T closest = -dot(start, travel);
    return {(closest - root(room)) / travel2, (closest + root(room)) / travel2};
}

/// For a circle's centre, with `start` and `travel` in the capsule's frame.
template <Scalar T>
Crossing<T> cross_capsule(const SweptCapsule<T>& capsule, Vec2<T> start, Vec2<T> travel, T circle_radius) {
    const T reach = capsule.radius + circle_radius;
    if (capsule.axis_is_point()) return cross_disc(start, travel, reach);
    const Crossing<T> beside = cross_slab(start.y, travel.y, -reach, reach);
    if (capsule.infinite() || beside.empty()) return beside;
    Crossing<T> crossing;
    crossing.include(beside.within(cross_slab(start.x, travel.x, capsule.low, capsule.high)));
    crossing.include(cross_disc(start, travel, reach));
    crossing.include(cross_disc(start - Vec2<T>{capsule.high, 0}, travel, reach));
    return crossing;
}

} // namespace carom::detail::inline CAROM_ABI
