// A vector in each lane, with the operations of Vec2.
#pragma once

#include <carom/detail/simd/wide.hpp>

namespace carom::detail::inline CAROM_ABI {

using carom::cross, carom::dot, carom::length, carom::length_squared, carom::perp;

template <class T> struct WideVec {
    Wide<T> x, y;

    WideVec() = default;
    CAROM_INLINE WideVec(const Wide<T>& each_x, const Wide<T>& each_y) : x(each_x), y(each_y) {}
    CAROM_INLINE WideVec(Vec2<T> each) : x(each.x), y(each.y) {}

    CAROM_INLINE friend WideVec operator+(const WideVec& a, const WideVec& b) { return {a.x + b.x, a.y + b.y}; }
    CAROM_INLINE friend WideVec operator-(const WideVec& a, const WideVec& b) { return {a.x - b.x, a.y - b.y}; }
    CAROM_INLINE friend WideVec operator*(const WideVec& a, const Wide<T>& scale) { return {a.x * scale, a.y * scale}; }
};

template <class T> CAROM_INLINE Wide<T> dot(const WideVec<T>& a, const Exactly<WideVec<T>>& b) {
    return a.x * b.x + a.y * b.y;
}
template <class T> CAROM_INLINE Wide<T> cross(const WideVec<T>& a, const Exactly<WideVec<T>>& b) {
    return a.x * b.y - a.y * b.x;
}
template <class T> CAROM_INLINE WideVec<T> perp(const WideVec<T>& a) { return {-a.y, a.x}; }
template <class T> CAROM_INLINE Wide<T> length_squared(const WideVec<T>& a) { return dot(a, a); }
template <class T> CAROM_INLINE Wide<T> length(const WideVec<T>& a) { return root(dot(a, a)); }
template <class T> CAROM_INLINE WideVec<T> keep(const LaneMask<T>& mask, const WideVec<T>& a) {
    return {keep(mask, a.x), keep(mask, a.y)};
}
template <class T> CAROM_INLINE WideVec<T> select(const LaneMask<T>& mask, const WideVec<T>& a, const WideVec<T>& b) {
    return {select(mask, a.x, b.x), select(mask, a.y, b.y)};
}

} // namespace carom::detail::inline CAROM_ABI
