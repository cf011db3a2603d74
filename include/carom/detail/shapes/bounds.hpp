// The plain shapes that bound things.
#pragma once

#include <carom/detail/simd/wide_vec.hpp>
#include <carom/detail/tuning.hpp>
#include <carom/vec2.hpp>

namespace carom::detail::inline CAROM_ABI {

/// An upper bound on the length that needs no square root.
template <class Vector> CAROM_INLINE auto taxicab(const Vector& a) { return magnitude(a.x) + magnitude(a.y); }

/// Aligned with the axes. Empty by default.
template <Scalar T> struct Box {
    Vec2<T> low{Limits<T>::huge, Limits<T>::huge};
    Vec2<T> high{-Limits<T>::huge, -Limits<T>::huge};

    [[nodiscard]] bool empty() const { return !(low.x <= high.x && low.y <= high.y); }
    [[nodiscard]] CAROM_INLINE Vec2<T> center() const { return (low + high) * T(0.5); }
    [[nodiscard]] CAROM_INLINE Vec2<T> size() const { return high - low; }
    [[nodiscard]] CAROM_INLINE Box widened(T margin) const {
        return {low - Vec2<T>{margin, margin}, high + Vec2<T>{margin, margin}};
    }
    [[nodiscard]] CAROM_INLINE bool meets(const Box& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
    }
    [[nodiscard]] bool holds(const Box& other) const {
        return low.x <= other.low.x && other.high.x <= high.x && low.y <= other.low.y && other.high.y <= high.y;
    }
    /// Ignores a NaN in `other`.
    CAROM_INLINE void include(const Box& other) {
        low = {lesser(other.low.x, low.x), lesser(other.low.y, low.y)};
        high = {greater(other.high.x, high.x), greater(other.high.y, high.y)};
    }
};

template <Scalar T> struct Disc {
    Vec2<T> center;
    T radius;

    [[nodiscard]] CAROM_INLINE Box<T> box() const { return Box<T>{center, center}.widened(radius); }
    [[nodiscard]] CAROM_INLINE bool meets(const Disc& other) const {
        return length_squared(center - other.center) <= square(radius + other.radius);
    }
};

/// The points p with |normal . p - offset| <= reach. It bounds what is long and slanted, which a box cannot. By default
/// it holds every point.
template <Scalar T> struct Slab {
    Vec2<T> normal{};
    T offset = 0, reach = 0;

    [[nodiscard]] bool holds(const Disc<T>& disc) const {
        return normal == Vec2<T>{} || magnitude(dot(normal, disc.center) - offset) + disc.radius <= reach;
    }
};

/// The least disc that holds both.
template <Scalar T> Disc<T> enclosing(const Disc<T>& a, const Disc<T>& b) {
    const T distance = length(b.center - a.center);
    if (distance + b.radius <= a.radius) return a;
    if (distance + a.radius <= b.radius) return b;
    const T radius = half(distance + a.radius + b.radius);
    return {a.center + (b.center - a.center) * ((radius - a.radius) / distance), radius};
}

/// The points within `radius` of the segment from a to b.
template <Scalar T> struct Capsule {
    Vec2<T> a, b;
    T radius;

    [[nodiscard]] CAROM_INLINE Box<T> box() const {
        return Box<T>{{lesser(a.x, b.x), lesser(a.y, b.y)}, {greater(a.x, b.x), greater(a.y, b.y)}}.widened(radius);
    }
    [[nodiscard]] CAROM_INLINE Disc<T> disc() const { return {(a + b) * T(0.5), radius + half(length(b - a))}; }
    [[nodiscard]] Slab<T> slab() const {
        const Vec2<T> normal = perp(normalized(b - a));
        return {normal, dot(normal, a), radius + mul(taxicab(a) + taxicab(b), twice(tuning::rounding_error<T>))};
    }
    [[nodiscard]] CAROM_INLINE Capsule widened(T margin) const { return {a, b, radius + margin}; }
};

template <Scalar T> CAROM_INLINE Capsule<T> capsule_around(const Disc<T>& disc) {
    return {disc.center, disc.center, disc.radius};
}

template <Scalar T> Capsule<T> capsule_around(const Box<T>& box) {
    const Vec2<T> middle = box.center();
    const Vec2<T> size = box.size();
    if (size.x >= size.y) return {{box.low.x, middle.y}, {box.high.x, middle.y}, half(size.y)};
    return {{middle.x, box.low.y}, {middle.x, box.high.y}, half(size.x)};
}

} // namespace carom::detail::inline CAROM_ABI
