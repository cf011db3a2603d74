// A rig is solved in double in any world. Its code is written once for a `RigNumber`, which is either one double or
// eight: the same number of eight rigs of one shape.
#pragma once

#include <carom/detail/simd/wide_vec.hpp>

namespace carom::detail::inline CAROM_ABI {

template <class Number>
concept RigNumber = std::is_same_v<Number, double> || std::is_same_v<Number, Wide<double>>;

template <RigNumber N> inline constexpr u32 lanes_of = sizeof(N) / sizeof(double);
template <RigNumber N> using VectorOf = std::conditional_t<lanes_of<N> == 1, Vec2<double>, WideVec<double>>;
template <RigNumber N> using MaskOf = std::conditional_t<lanes_of<N> == 1, bool, LaneMask<double>>;

// What simd/wide.hpp does not already have for one lane and for eight.
CAROM_INLINE bool both(bool a, bool b) { return a && b; }
CAROM_INLINE bool either(bool a, bool b) { return a || b; }
CAROM_INLINE bool without(bool a, bool b) { return a && !b; }
CAROM_INLINE double keep(bool chosen, double a) { return chosen ? a : 0; }
template <class T> CAROM_INLINE LaneMask<T> both(const LaneMask<T>& a, const LaneMask<T>& b) { return a & b; }
template <class T> CAROM_INLINE LaneMask<T> either(const LaneMask<T>& a, const LaneMask<T>& b) { return a | b; }

/// The same answer in every lane.
template <RigNumber N> CAROM_INLINE MaskOf<N> in_all_lanes(bool answer) { return N(answer ? 1 : 0) > 0; }

/// Copies a struct of doubles into one lane of its twin, which has a RigNumber in place of each double.
template <class Lanes, class One> CAROM_INLINE void put_lane(Lanes& to, u32 lane, const One& from) {
    constexpr std::size_t lanes = std::is_same_v<Lanes, One> ? 1 : width;
    static_assert(sizeof(Lanes) == lanes * sizeof(One));
    CAROM_UNROLL
    for (std::size_t at = 0; at < sizeof(One); at += sizeof(double))
        std::memcpy(reinterpret_cast<char*>(&to) + at * lanes + lane * sizeof(double),
                    reinterpret_cast<const char*>(&from) + at, sizeof(double));
}

/// The inverse.
template <class One, class Lanes> CAROM_INLINE One lane_of(const Lanes& from, u32 lane) {
    constexpr std::size_t lanes = std::is_same_v<Lanes, One> ? 1 : width;
    static_assert(sizeof(Lanes) == lanes * sizeof(One));
    One to{};
    CAROM_UNROLL
    for (std::size_t at = 0; at < sizeof(One); at += sizeof(double))
        std::memcpy(reinterpret_cast<char*>(&to) + at,
                    reinterpret_cast<const char*>(&from) + at * lanes + lane * sizeof(double), sizeof(double));
    return to;
}

} // namespace carom::detail::inline CAROM_ABI
