// Where a circle on a straight path first touches the face of an arc. Its round ends are capsules of their own.
//
// From outside, the face is part of a disc. From inside, the centre is free within the hole, whose radius is the arc's
// less the reach, and it touches where it leaves that.
#pragma once

#include <carom/detail/shapes/cast.hpp>
#include <carom/detail/shapes/wall.hpp>

namespace carom::detail::inline CAROM_ABI {

/// True if a cast starts deeper in a wall than its skin.
template <Scalar T> CAROM_NOINLINE bool starts_inside(const Capsule<T>& cast, const Wall<T>& wall) {
    return -wall.separation(cast.a, cast.radius).gap > CapsuleCast<T>(cast, wall.capsule).skin();
}

template <Scalar T> class ArcCast {
public:
    ArcCast(const Capsule<T>& cast, const Wall<T>& arc)
        : cast_(cast), arc_(arc), start_(cast.a - arc.capsule.origin), travel_(cast.b - cast.a),
          hole_(arc.bend.radius - (arc.capsule.radius + cast.radius)),
          rounding_(mul(tuning::rounding_error<T>, taxicab(cast.a) + taxicab(start_) + arc.bend.radius)) {}

    /// Nothing if the circle starts inside, or first touches after the fraction `limit`. A one-way arc lets it in from
    /// outside, and may then stop it on the far side.
    [[nodiscard]] CAROM_NOINLINE std::optional<CastTouch<T>> first_touch(T limit, bool one_way) const {
        if (length_squared(travel_) < Limits<T>::tiny || starts_inside(cast_, arc_)) return std::nullopt;
        const bool starts_within = length_squared(start_) < square(arc_.bend.radius);
        if (!starts_within && !one_way) {
            const SweptCapsule<T> disc =
                capsule_of(Disc<T>{arc_.capsule.origin, arc_.bend.radius + arc_.capsule.radius});
            const std::optional<CastTouch<T>> touch = CapsuleCast<T>(cast_, disc).first_touch(limit);
            if (touch && is_in_span(touch->fraction)) return touch;
            if (is_in_span(0) && gap_at(0) <= rounding_) return std::nullopt; // it slides off the outside
        }
        const T closest = -dot(start_, travel_) / length_squared(travel_);
        if (hole_ <= 0 || (!starts_within && closest <= 0)) return std::nullopt;
        return touch_from_inside(greater(closest, 0), limit);
    }

private:
    // From the centre, as the game will work it out.
    [[nodiscard]] Vec2<T> offset_at(T fraction) const { return cast_.a + travel_ * fraction - arc_.capsule.origin; }
    [[nodiscard]] T gap_at(T fraction) const { return arc_.ring_separation(offset_at(fraction), cast_.radius).gap; }

    // Without the margin, a ray could slip between the arc and a line that shares its end.
    [[nodiscard]] bool is_in_span(T fraction) const { return arc_.past_end(offset_at(fraction)) <= rounding_; }

    // The first fraction from `from` on at which the centre crosses the radius through an end, or `huge`.
    [[nodiscard]] T span_entry(T from) const {
        T entry = Limits<T>::huge;
        for (const T side : {T(-1), T(1)}) {
            const Vec2<T> end = arc_.toward_end(side);
            const T rate = cross(end, travel_);
            if (!(mul(rate, side) < 0)) continue;
            const T fraction = -cross(end, start_) / rate;
            if (fraction >= from && dot(end, start_ + travel_ * fraction) > 0) entry = lesser(entry, fraction);
        }
        return entry;
    }

    // The centre moves outward from the fraction `closest` on. A path that only skims the hole touches there, so that
    // it gets no deeper.
    [[nodiscard]] std::optional<CastTouch<T>> touch_from_inside(T closest, T limit) const {
        const T leave = greater(cross_disc(start_, travel_, hole_).leave, closest);
        if (leave > limit) return std::nullopt;
        T fraction = leave;
        if (is_in_span(leave)) {
            // As in CapsuleCast, the fraction is shortened until rounding leaves the centre clear.
            const auto is_clear = [&] { return length_squared(offset_at(fraction)) < square(hole_); };
            for (T share = Limits<T>::epsilon; fraction > closest && !is_clear(); share = twice(share))
                fraction = greater(mul(leave, 1 - share), closest);
        } else {
            // It may come on to the face over an end that is a seam.
            fraction = span_entry(leave);
            if (fraction > limit) return std::nullopt;
        }
        const Vec2<T> offset = offset_at(fraction);
        if (fraction > 0 && length(offset) > arc_.bend.radius + rounding_) return std::nullopt;
        const Vec2<T> out = arc_.outward(offset, length(offset));
        const T depth = length(offset) - hole_;
        return CastTouch<T>{fraction, cast_.a + travel_ * fraction + out * (cast_.radius - greater(depth, 0)),
                            -leaning(out, travel_ * (1 - fraction), depth)};
    }

    // No slide along the tangent is free inside a ring. So if a circle that touches the face sets off level with it,
    // the normal leans back until the slide is a chord. What is `left` of the cast goes s along the face and p into it,
    // and becomes a slide of s cos a - p sin a at an angle a. The chord at that angle is 2 hole sin a long, so
    //
    //     tan a = s / (2 hole + p),
    //
    // and a little more climbs out of the depth that rounding has left.
    [[nodiscard]] Vec2<T> leaning(Vec2<T> out, Vec2<T> left, T depth) const {
        const Vec2<T> out_at_start = normalized(start_);
        const T level = mul(tuning::most_cast_lean<T>, length(travel_)) + rounding_;
        const bool is_slide = cast_.radius > 0 && magnitude(dot(out_at_start, travel_)) <= level &&
                              gap_at(0) <= CapsuleCast<T>(cast_, arc_.capsule).skin();
        const T along = cross(out, left);
        if (!is_slide || along == 0) return out;
        const T climb =
            clamp((greater(depth, 0) + rounding_) / along, -tuning::most_cast_lean<T>, tuning::most_cast_lean<T>);
        return normalized(out + perp(out) * (along / (twice(hole_) + greater(dot(out, left), 0)) + climb));
    }

    Capsule<T> cast_;
    const Wall<T>& arc_;
    Vec2<T> start_, travel_; // from the centre
    T hole_;                 // the distance from the centre at which the circle touches the inside
    T rounding_;             // a length: how far rounding may have moved the centre
};

/// `CapsuleCast::first_touch` for a wall of any shape.
template <Scalar T>
CAROM_INLINE std::optional<CastTouch<T>> cast_at_wall(const Capsule<T>& cast, const Wall<T>& wall, T limit,
                                                      bool one_way) {
    if (wall.is_arc()) [[unlikely]]
        return ArcCast<T>(cast, wall).first_touch(limit, one_way);
    return CapsuleCast<T>(cast, wall.capsule).first_touch(limit);
}

} // namespace carom::detail::inline CAROM_ABI
