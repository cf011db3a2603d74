// Where two segments meet, a ball must feel one surface. No topology is kept, so loose segments work as chains do.
#pragma once

#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// True if the end of a segment that is closest to a circle is no obstacle, because it lies on another segment that has
/// a closer point. `time` is in seconds into the step.
/// Only segments of these `categories` for which `counts(piece)` is true can cover it.
template <Scalar T>
CAROM_NOINLINE bool end_is_covered_by(const State<T>& state, u32 categories, FunctionRef<bool(u32)> counts,
                                      const Disc<T>& circle, u32 piece, T beyond, T time) {
    const Piece<T>& own = state.fixtures.pieces[piece];
    if (own.is(piece_round)) return false;
    const Rail<T> rail = own.rail.after(time);
    const Vec2<T> end = beyond < 0 ? rail.origin : rail.origin + rail.direction * rail.high;
    const T slop = mul(T(0.005), circle.radius) + mul(4 * Limits<T>::epsilon, taxicab(end));
    const T own_gap = length(circle.center - end) - rail.radius - circle.radius;

    return !state.fixed_solids.search(Probe<T>({end, end, slop}, solid_groups(categories)), [&](u32 index) {
        const Piece<T>& other = state.fixtures.pieces[index];
        if (index == piece || other.is(piece_round) || !counts(index)) return true;
        const Rail<T> there = other.rail.after(time);
        if (there.separation(end, 0).gap + rail.radius > slop) return true;
        const Separation<T> apart = there.separation(circle.center, circle.radius);
        if (other.is(piece_one_way) && (!own.is(piece_one_way) || cross(there.direction, apart.normal) >= 0))
            return true;
        if (apart.beyond == 0) return apart.gap > own_gap + slop;
        const Vec2<T> other_end = apart.beyond < 0 ? there.origin : there.origin + there.direction * there.high;
        // At a shared end both segments say the same, so the first speaks for the two.
        return length(other_end - end) > twice(slop) ? apart.gap > own_gap + slop : index > piece;
    });
}

/// The same for a circle of this role, among the segments that it collides with.
template <Scalar T>
bool end_is_covered(const State<T>& state, const Role& role, const Disc<T>& circle, u32 piece, T beyond, T time) {
    return end_is_covered_by(
        state, role.struck(), [&](u32 other) { return collides(role, state.piece_role(other)); }, circle, piece, beyond,
        time);
}

} // namespace carom::detail::inline CAROM_ABI
