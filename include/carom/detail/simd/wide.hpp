// Eight lanes on every back end, so that the order of all work, and with it every bit, is the same everywhere.
// Each operation is lane-wise and rounds as its scalar twin does. Negation is 0 - a, so unlike its twin it leaves +0 as
// it is.
#pragma once

#include <carom/detail/simd/avx2.hpp>
#include <carom/detail/simd/neon.hpp>
#include <carom/detail/simd/scalar.hpp>
#include <carom/detail/simd/sse2.hpp>
#include <carom/detail/simd/wasm.hpp>
#include <carom/vec2.hpp>

// Runs a statement for each register of the eight lanes. A loop would compile more slowly, and run slowly in a debug
// build.
#define CAROM_PART(number, ...)                                                                                        \
    if constexpr (constexpr u32 part = (number); part < width / Native<T>::lanes) {                                    \
        __VA_ARGS__;                                                                                                   \
    }
#define CAROM_PARTS_FROM(first, ...)                                                                                   \
    CAROM_PART(first, __VA_ARGS__)                                                                                     \
    CAROM_PART((first) + 1, __VA_ARGS__) CAROM_PART((first) + 2, __VA_ARGS__) CAROM_PART((first) + 3, __VA_ARGS__)
#define CAROM_EACH_PART(...) CAROM_PARTS_FROM(0, __VA_ARGS__) CAROM_PARTS_FROM(4, __VA_ARGS__) static_cast<void>(0)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name templates
#define CAROM_LANEWISE(Result, name, Argument, operation)                                                              \
    template <class T> CAROM_ALWAYS_INLINE Result<T> name(const Argument<T>& a, const Exactly<Argument<T>>& b) {       \
        Result<T> result;                                                                                              \
        CAROM_EACH_PART(result.parts[part] = Native<T>::operation(a.parts[part], b.parts[part]));                      \
        return result;                                                                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)

namespace carom::detail::inline CAROM_ABI {

// Keeps the scalar twins visible beside the overloads below.
using detail::any, detail::clamp, detail::greater, detail::lesser, detail::magnitude, detail::mul, detail::root,
    detail::select, detail::square;

inline constexpr u32 width = 8;

/// A yes or no in each lane.
template <class T> struct LaneMask {
    typename Native<T>::Flags parts[width / Native<T>::lanes];

    CAROM_ALWAYS_INLINE static LaneMask from_bits(u32 bits) {
        LaneMask result;
        CAROM_EACH_PART(result.parts[part] = Native<T>::from_bits(bits >> (part * Native<T>::lanes)));
        return result;
    }
    [[nodiscard]] CAROM_ALWAYS_INLINE u32 bits() const {
        u32 result = 0;
        CAROM_EACH_PART(result |= Native<T>::to_bits(parts[part]) << (part * Native<T>::lanes));
        return result;
    }
};

/// A number in each lane.
template <class T> struct Wide {
    typename Native<T>::Reg parts[width / Native<T>::lanes];

    Wide() = default;
    CAROM_ALWAYS_INLINE Wide(T each) { CAROM_EACH_PART(parts[part] = Native<T>::splat(each)); }

    CAROM_ALWAYS_INLINE static Wide load(const T* from) {
        Wide result;
        CAROM_EACH_PART(result.parts[part] = Native<T>::load(from + part * Native<T>::lanes));
        return result;
    }
    CAROM_ALWAYS_INLINE void store(T* to) const {
        CAROM_EACH_PART(Native<T>::store(to + part * Native<T>::lanes, parts[part]));
    }
    /// Every lane must lie in [0, 2^31).
    CAROM_ALWAYS_INLINE void store_truncated(u32* to) const {
        CAROM_EACH_PART(Native<T>::store_truncated(to + part * Native<T>::lanes, parts[part]));
    }
    /// For rare paths: it goes through memory. With a local array here, clang 14 can give two calls the same one.
    T operator[](u32 lane) const {
        T value;
        std::memcpy(&value, reinterpret_cast<const char*>(parts) + lane * sizeof(T), sizeof value);
        return value;
    }
};

CAROM_LANEWISE(Wide, operator+, Wide, add)
CAROM_LANEWISE(Wide, operator-, Wide, subtract)
CAROM_LANEWISE(Wide, operator/, Wide, divide)
CAROM_LANEWISE(Wide, lesser, Wide, lesser)
CAROM_LANEWISE(Wide, greater, Wide, greater)
CAROM_LANEWISE(LaneMask, operator<, Wide, less)
CAROM_LANEWISE(LaneMask, operator<=, Wide, at_most)
CAROM_LANEWISE(LaneMask, operator&, LaneMask, both)
CAROM_LANEWISE(LaneMask, operator|, LaneMask, either)
CAROM_LANEWISE(LaneMask, without, LaneMask, without)

template <class T> CAROM_ALWAYS_INLINE Wide<T> operator*(const Wide<T>& a, const Exactly<Wide<T>>& b) {
    Wide<T> result;
    CAROM_EACH_PART(typename Native<T>::Reg product = Native<T>::multiply(a.parts[part], b.parts[part]);
                    CAROM_KEEP_UNFUSED(product); result.parts[part] = product);
    return result;
}
template <class T> CAROM_ALWAYS_INLINE Wide<T> root(const Wide<T>& a) {
    Wide<T> result;
    CAROM_EACH_PART(result.parts[part] = Native<T>::root(a.parts[part]));
    return result;
}
/// `a` in the chosen lanes, and 0 in the others.
template <class T> CAROM_ALWAYS_INLINE Wide<T> keep(const LaneMask<T>& mask, const Exactly<Wide<T>>& a) {
    Wide<T> result;
    CAROM_EACH_PART(result.parts[part] = Native<T>::keep(mask.parts[part], a.parts[part]));
    return result;
}
template <class T>
CAROM_ALWAYS_INLINE Wide<T> select(const LaneMask<T>& mask, const Exactly<Wide<T>>& a, const Exactly<Wide<T>>& b) {
    Wide<T> result;
    CAROM_EACH_PART(result.parts[part] = Native<T>::select(mask.parts[part], a.parts[part], b.parts[part]));
    return result;
}

template <class T> CAROM_INLINE LaneMask<T> operator>(const Wide<T>& a, const Exactly<Wide<T>>& b) { return b < a; }
template <class T> CAROM_INLINE LaneMask<T> operator>=(const Wide<T>& a, const Exactly<Wide<T>>& b) { return b <= a; }
template <class T> CAROM_INLINE Wide<T> operator-(const Wide<T>& a) { return Wide<T>(0) - a; }
template <class T> CAROM_INLINE Wide<T> mul(const Wide<T>& a, const Exactly<Wide<T>>& b) { return a * b; }
template <class T> CAROM_INLINE Wide<T> square(const Wide<T>& a) { return a * a; }
template <class T> CAROM_INLINE Wide<T> magnitude(const Wide<T>& a) { return greater(a, -a); }
template <class T> CAROM_INLINE bool any(const LaneMask<T>& mask) { return mask.bits() != 0; }
template <class T>
CAROM_INLINE Wide<T> clamp(const Wide<T>& a, const Exactly<Wide<T>>& low, const Exactly<Wide<T>>& high) {
    return lesser(greater(a, low), high);
}

template <class T> CAROM_INLINE T largest_lane(const Wide<T>& a) {
    T each[width];
    a.store(each);
    return greater(greater(greater(each[0], each[1]), greater(each[2], each[3])),
                   greater(greater(each[4], each[5]), greater(each[6], each[7])));
}

/// One bit for each lane in which two indices are the same.
template <class T> CAROM_INLINE u32 equal_bits(const Wide<T>& a, const Exactly<Wide<T>>& b) {
    u32 result = 0;
    CAROM_EACH_PART(result |= Native<T>::equal_bits(a.parts[part], b.parts[part]) << (part * Native<T>::lanes));
    return result;
}

/// The offset in bytes of one of the four numbers of a record, in a struct that is a series of records.
template <class T> constexpr std::size_t place_in_record(u32 record, u32 number) {
    return (4 * record + number) * sizeof(T);
}

/// Eight records of four numbers each, turned so that each number fills the lanes. Its users give the four their names.
template <class T> struct Transposed { Wide<T> a, b, c, d; };

/// Where eight records lie. Plain loads and a transpose beat the hardware's gather.
template <class T> class Gather {
public:
    /// The same field of eight structs, `stride` bytes apart times each index.
    CAROM_ALWAYS_INLINE Gather(const T* first, std::size_t stride, const u32* index)
        : Gather(first, stride, index[0], index[1], index[2], index[3], index[4], index[5], index[6], index[7]) {}
    /// The same field of eight structs in a row.
    CAROM_ALWAYS_INLINE Gather(const T* first, std::size_t stride)
        : Gather(first, stride, 0U, 1U, 2U, 3U, 4U, 5U, 6U, 7U) {}

    /// The first field of one record.
    CAROM_ALWAYS_INLINE T& operator[](u32 lane) const { return *at_[lane]; }

    /// Reads the record that lies `skip` records after each one.
    [[nodiscard]] CAROM_ALWAYS_INLINE Transposed<T> load(u32 skip = 0) const {
        Transposed<T> q;
        CAROM_EACH_PART(Native<T>::load_quads(at_ + part * Native<T>::lanes, 4 * skip, q.a.parts[part], q.b.parts[part],
                                              q.c.parts[part], q.d.parts[part]));
        return q;
    }
    /// Where lanes share a record, the lowest lane wins.
    CAROM_ALWAYS_INLINE void store(const Transposed<T>& q, u32 skip = 0) const {
        CAROM_EACH_PART(constexpr u32 back = width / Native<T>::lanes - 1 - part;
                        Native<T>::store_quads(at_ + back * Native<T>::lanes, 4 * skip, q.a.parts[back],
                                               q.b.parts[back], q.c.parts[back], q.d.parts[back]));
    }

private:
    template <class... Indices>
    CAROM_ALWAYS_INLINE Gather(const T* first, std::size_t stride, u32 index, Indices... more)
        : at_{offset(first, stride * index), offset(first, stride * more)...} {}

    CAROM_ALWAYS_INLINE static T* offset(const T* first, std::size_t bytes) {
        return reinterpret_cast<T*>(reinterpret_cast<char*>(const_cast<T*>(first)) + bytes);
    }

    T* at_[width];
};

} // namespace carom::detail::inline CAROM_ABI

#undef CAROM_LANEWISE
#undef CAROM_EACH_PART
#undef CAROM_PARTS_FROM
#undef CAROM_PART
