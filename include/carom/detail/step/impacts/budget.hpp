// The bounds on a slice's impacts. A pair that is past them is spent: it is lasting contact until the slice ends.
#pragma once

#include <carom/detail/geometry/response.hpp>
#include <carom/detail/rules/hand_over.hpp>
#include <carom/detail/step/slice.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_INLINE u32 hit_budget(const Slice<T>& slice) {
    return lesser(slice.state.settings.impact_budget, 1U << 30U);
}

template <Scalar T> void open_budgets(Slice<T>& slice) {
    const std::int64_t budget = hit_budget(slice);
    const std::int64_t awake = slice.state.movers.awake;
    slice.work_left = greater(budget / 4, 1) * (awake + 64);
    slice.pressed_left = budget / 2 + budget * awake / 2048;
}

/// One pair at one touch: a circle, and either another or something that cannot be pushed.
template <Scalar T> struct Meeting {
    T restitution, radius, load, fall;
    u32 fewest_hits, most_hits;

    CAROM_INLINE static Meeting of(const Slice<T>& slice, const Mover<T>& a, const Mover<T>& b) {
        const u32 a_hits = a.is(mover_massless) ? b.hits : a.hits;
        const u32 b_hits = b.is(mover_massless) ? a.hits : b.hits;
        return {mix(slice.state.settings.restitution_mix, a.restitution, b.restitution),
                lesser(a.radius, b.radius),
                greater(a.load, b.load),
                greater(a.fall, b.fall),
                lesser(a_hits, b_hits),
                greater(a_hits, b_hits)};
    }
    CAROM_INLINE static Meeting of(const Slice<T>& slice, const Mover<T>& a, const Piece<T>& b) {
        return {mix(slice.state.settings.restitution_mix, a.restitution, b.restitution),
                a.radius,
                a.load,
                a.fall,
                a.hits,
                a.hits};
    }

    /// As it was a number of hits ago.
    [[nodiscard]] Meeting before(u32 hits) const {
        return {restitution,
                radius,
                load,
                fall,
                fewest_hits - lesser(fewest_hits, hits),
                most_hits - lesser(most_hits, hits)};
    }

    [[nodiscard]] CAROM_INLINE bool rebounds(const Slice<T>& slice, T closing) const {
        return mul(restitution, closing) > rest_speed(fall, load, radius, slice.per_second);
    }

    /// Impacts on walls are cheap, and losing one costs energy, so the bounds on the whole slice's work spare them
    /// longer.
    [[nodiscard]] CAROM_INLINE bool spent(const Slice<T>& slice, PairKind kind) const {
        if (most_hits == 0) return false;
        const u32 budget = hit_budget(slice);
        // Lossy balls in a row would otherwise hit each other infinitely often in a finite time.
        const bool collapses =
            mul(static_cast<T>(fewest_hits), 1 - restitution) >= static_cast<T>(greater(budget / 128, 2U));
        const bool shaken = slice.pressed_left <= 0 && load > 0 && fewest_hits > 0;
        return most_hits >= budget || collapses || shaken ||
               (slice.work_left <= 0 && most_hits >= (kind == PairKind::wall ? 16 : 4));
    }
};

/// Records a spent mover's hit on a wall.
template <Scalar T> CAROM_NOINLINE void note_pin(const Slice<T>& slice, u32 slot, u32 body, Vec2<T> normal) {
    Pin<T>* const last = slice.scratch.pins.find(slot);
    if (last == nullptr) return slice.scratch.pins.add(slot, {body, normal, false});
    *last = {body, normal, last->crushed || (last->body != body && dot(last->normal, normal) < T(-0.1))};
}

/// True if a moving wall should pass over a mover, so that in a crush the static one wins. A few dead hits come first,
/// which take away the speed that the crush gave. A mover that has somewhere to go is pushed for as long as it takes.
template <Scalar T> bool is_crushed(const Slice<T>& slice, u32 slot, const Meeting<T>& meeting) {
    const Pin<T>* const pin = slice.scratch.pins.find(slot);
    return pin != nullptr && pin->crushed && meeting.before(4).spent(slice, PairKind::wall);
}

/// A static wall is never given up. A circle that goes on hitting them after it is spent is wedged, and stops.
template <Scalar T> bool is_wedged(const Slice<T>& slice, const Mover<T>& mover) {
    return mover.hits > 32 + (slice.work_left > 0 ? hit_budget(slice) : 16);
}

} // namespace carom::detail::inline CAROM_ABI
