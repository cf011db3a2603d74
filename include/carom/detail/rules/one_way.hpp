// When a one-way line is solid.
#pragma once

#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A circle within this share of its radius of being clear has cleared the line.
template <Scalar T> inline constexpr T clearance_slop = T(0.01);

/// True if a circle is clear of the front of a rail, or is coming down on an end from where it was clear.
template <Scalar T>
bool comes_from_clear(const Rail<T>& rail, const Course<T>& course, T radius, const Separation<T>& apart) {
    const T height = cross(rail.direction, course.position - rail.origin);
    const T missing = rail.radius + radius - mul(clearance_slop<T>, radius) - height;
    if (missing <= 0) return true;
    if (height <= 0 || apart.gap < -mul(clearance_slop<T>, radius)) return false;
    const T sinking = -cross(rail.direction, course.velocity - rail.velocity_at(course.position));
    return sinking > 0 && square(sinking) >= -mul(twice(missing), cross(rail.direction, course.acceleration));
}

/// Contacts are soft, so a circle that has cleared a line goes on to overlap it. These are the circles that have.
template <Scalar T> class Supports {
public:
    /// Takes over the last step's. Those of sleepers and of parked circles last; the others must be confirmed by
    /// `holds`. A circle that was displaced keeps only its depth, so it is held where it lies as deep as it did.
    void begin(State<T>& state) {
        known_.clear();
        confirmed_.clear();
        state.supports.keep_if([&](const Support<T>& support) {
            const Entry<T>* circle = state.registry.find(support.circle);
            if (circle == nullptr || state.registry.find(support.line) == nullptr) return false;
            if (circle->home != Home::mover) return true;
            if (state.movers.marks.of[circle->where] & mark_unloaded) return note_depth(support), false;
            note(support);
            return state.movers[circle->where].is(mover_asleep) && confirmed_.add_if_new(key_of(support), true);
        });
    }

    /// True if a one-way piece, standing as `rail`, is solid for a mover that is at the start of `course`.
    bool holds(State<T>& state, u32 slot, u32 piece, const Rail<T>& rail, const Course<T>& course) {
        const T radius = state.movers[slot].radius;
        const Separation<T> apart = rail.separation(course.position, radius);
        const Support<T> support{state.mover_id(slot), state.piece_id(piece), apart.gap};
        if (cross(rail.direction, apart.normal) >= 0) return false;
        // Rolling on to the next line, it is as deep in that as it was in the last.
        const T* const deepest = known_.find(ordered_key(support.circle.index(), none));
        const bool rolls_on = deepest != nullptr && *deepest < 0 && apart.beyond == 0 &&
                              magnitude(apart.gap - *deepest) <= mul(5 * clearance_slop<T>, radius);
        if (known_.find(key_of(support)) == nullptr && !rolls_on && !comes_from_clear(rail, course, radius, apart))
            return false;
        if (confirmed_.add_if_new(key_of(support), true)) state.supports.push_back(support);
        note(support);
        return true;
    }

private:
    static u64 key_of(const Support<T>& support) { return ordered_key(support.circle.index(), support.line.index()); }

    void note(const Support<T>& support) {
        known_.add_if_new(key_of(support), support.gap);
        note_depth(support);
    }

    void note_depth(const Support<T>& support) {
        const u64 any_line = ordered_key(support.circle.index(), none);
        if (!known_.add_if_new(any_line, support.gap))
            *known_.find(any_line) = lesser(*known_.find(any_line), support.gap);
    }

    PairTable<T> known_;
    PairTable<bool> confirmed_;
};

} // namespace carom::detail::inline CAROM_ABI
