// Where a circle on a straight path first touches a capsule. A ray is a circle of radius 0.
#pragma once

#include <carom/detail/shapes/crossing.hpp>

#include <optional>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> struct CastTouch {
    T fraction;
    Vec2<T> point;  // on the capsule
    Vec2<T> normal; // out of it
};

template <Scalar T> class CapsuleCast {
public:
    CapsuleCast(const Capsule<T>& cast, const SweptCapsule<T>& capsule)
        : cast_(cast), capsule_(capsule), start_(capsule.in_frame(cast.a - capsule.origin)),
          travel_(capsule.in_frame(cast.b - cast.a)), reach_(capsule.radius + cast.radius) {}

    /// As the game will work it out.
    [[nodiscard]] Vec2<T> center_at(T fraction) const { return cast_.a + (cast_.b - cast_.a) * fraction; }

    /// Nothing if the circle starts inside, or first touches after the fraction `limit`.
    [[nodiscard]] std::optional<CastTouch<T>> first_touch(T limit) const {
        if (reach_ == 0 && !capsule_.axis_is_point()) return ray_on_thin_line(limit);
        const Crossing<T> crossing = cross_capsule(capsule_, start_, travel_, cast_.radius);
        if (crossing.empty() || crossing.leave <= 0) return std::nullopt;
        if (capsule_.distance_squared(start_) <= square(reach_ + rounding())) return touch_at_start();
        if (crossing.enter > limit) return std::nullopt;
        const T fraction = greater(crossing.enter, 0);
        const Vec2<T> center = start_ + travel_ * fraction;
        return left_outside(fraction, normalized(center - Vec2<T>{clamp(center.x, capsule_.low, capsule_.high), 0}));
    }

    /// For a circle that has passed over an end of the capsule: where it comes beside the face, if it is sinking into
    /// it there.
    [[nodiscard]] std::optional<CastTouch<T>> first_touch_on_face(T limit) const {
        const Crossing<T> crossing = cross_slab(start_.y, travel_.y, -reach_, reach_)
                                         .within(cross_slab(start_.x, travel_.x, capsule_.low, capsule_.high))
                                         .within({0, limit});
        if (crossing.empty()) return std::nullopt;
        const T height = start_.y + mul(travel_.y, crossing.enter);
        const Vec2<T> outward{0, height < 0 ? T(-1) : T(1)};
        if (!leads_inward(outward, reach_ - magnitude(height))) return std::nullopt;
        return touch(crossing.enter, outward, reach_ - magnitude(height));
    }

    /// A length. A start that is no deeper only touches.
    [[nodiscard]] T skin() const {
        return lesser(mul(tuning::cast_skin<T>, cast_.radius) + mul(T(4), rounding()), half(reach_));
    }

private:
    // A length: how far rounding may have moved the start toward or away from the capsule.
    [[nodiscard]] T rounding() const { return mul(tuning::rounding_error<T>, taxicab(cast_.a) + taxicab(start_)); }

    // A slide along a surface is worked out from a rounded normal and added to a rounded position, so it is never quite
    // level. But the roundings of a long one add up, and must not take it through the skin.
    [[nodiscard]] bool leads_inward(Vec2<T> outward, T depth) const {
        T level = mul(tuning::rounding_error<T>, taxicab(cast_.a) + cast_.radius + twice(taxicab(travel_)));
        if (depth <= skin()) level = clamp(mul(tuning::cast_skin_share<T>, skin()) - depth, 0, level);
        return -dot(travel_, outward) > level;
    }

    // `depth` is how far in the circle is, having started that way. Once that is more than rounding, the normal leans
    // back, so that a slide along it climbs out by as much as rounding can take it in.
    [[nodiscard]] CastTouch<T> touch(T fraction, Vec2<T> outward, T depth) const {
        const Vec2<T> point = center_at(fraction) - rotate(outward, capsule_.direction) * (cast_.radius - depth);
        const T slide = cross(outward, travel_);
        if (depth > rounding() && fraction == 0 && slide != 0) {
            const T most = lesser(tuning::most_cast_lean<T>, magnitude(slide) / taxicab(travel_));
            outward = normalized(outward - perp(outward) * clamp(rounding() / slide, -most, most));
        }
        return {fraction, point, rotate(outward, capsule_.direction)};
    }

    [[nodiscard]] std::optional<CastTouch<T>> touch_at_start() const {
        const Vec2<T> away = start_ - Vec2<T>{clamp(start_.x, capsule_.low, capsule_.high), 0};
        const T depth = reach_ - length(away);
        if (depth > skin() || !leads_inward(normalized(away), depth)) return std::nullopt;
        return touch(0, normalized(away), depth);
    }

    // A point on a line with no thickness is on neither side, so a ray that starts exactly there is free.
    [[nodiscard]] std::optional<CastTouch<T>> ray_on_thin_line(T limit) const {
        // Each segment rounds in its own frame, so without this margin a ray could slip through a seam.
        const T margin = mul(tuning::rounding_error<T>, taxicab(capsule_.origin) + capsule_.high + taxicab(start_));
        const Crossing<T> crossing =
            cross_slab(start_.y, travel_.y, T(0), T(0))
                .within(cross_slab(start_.x, travel_.x, capsule_.low - margin, capsule_.high + margin));
        if (crossing.empty() || !(crossing.enter > 0) || crossing.enter > limit) return std::nullopt;
        const Vec2<T> outward = travel_.y != 0 ? Vec2<T>{0, travel_.y < 0 ? T(1) : T(-1)} : -normalized(travel_);
        return left_outside(crossing.enter, outward);
    }

    // Shortens the fraction, by about the rounding of the coordinates, until the centre that the game works out from it
    // lies outside.
    [[nodiscard]] CastTouch<T> left_outside(T fraction, Vec2<T> outward) const {
        const auto is_outside = [&](Vec2<T> center) {
            const Vec2<T> local = capsule_.in_frame(center - capsule_.origin);
            if (reach_ == 0) return local.y != 0 ? (local.y > 0) == (start_.y > 0) : start_.y == 0;
            return capsule_.distance_squared(local) >= square(reach_);
        };
        const T exact = fraction;
        for (T share = Limits<T>::epsilon; fraction > 0 && !is_outside(center_at(fraction)); share = twice(share))
            fraction = mul(exact, greater(1 - share, 0));
        return touch(fraction, outward, 0);
    }

    Capsule<T> cast_;
    const SweptCapsule<T>& capsule_;
    Vec2<T> start_, travel_; // in the capsule's frame
    T reach_;                // the distance from the axis at which the two touch
};

} // namespace carom::detail::inline CAROM_ABI
